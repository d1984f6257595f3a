"""Numbers, strings, and what brackets and braces build.

[3 4; 2 2]        np.array([[3, 4], [2, 2]], dtype=float)
[ones(m, 1) X]    np.hstack([np.ones((m, 1)), X])
"""

import re
from functools import reduce
from itertools import pairwise

from octport.analysis.type_table import TypeTable
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.values import (
    TypedExpression,
    make_list,
    make_runtime_value,
    make_value,
    oc,
)
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t
from octport.types.value_type import ValueType


def emit_constant(node: ir.Constant, value_type: ValueType) -> TypedExpression:
    if node.text[:2].lower() in ("0x", "0b"):  # the parser has put a conversion around it
        return make_value(py.atom(node.text.replace("_", "")), value_type, r.INT)
    text = re.sub("[dD]", "e", node.text)
    if not re.fullmatch(r"(\d+(_\d+)*|[^_\d])*", text):
        text = text.replace("_", "")
    if isinstance(node.value, complex):
        return make_value(py.atom(text[:-1] + "j"), value_type, r.PYTHON)
    if not text.replace("_", "").isdigit():
        return make_value(py.atom(text), value_type, r.PYTHON)
    if node.value >= t.FLINTMAX:
        return make_value(py.atom(text + ".0"), value_type, r.PYTHON)
    return make_value(py.atom(text.lstrip("0_") or "0"), value_type, r.INT)


def emit_string(context: Context, node: ir.String) -> TypedExpression:
    code = py.text(node.value, node.quote)
    if node.quote == '"' and node.value not in ("", ":") and context.policy.tracks_quotes:
        code = oc("DoubleQuoted", code)
    return make_value(code, context.table[node], r.TEXT)


def emit_constant_matrix(node: ir.ConstantMatrix, value_type: ValueType) -> TypedExpression:
    rows = py.list_of(py.list_of(map(py.atom, row)) for row in node.rows)
    return make_value(py.call("np.array", rows, dtype=py.atom("float")), value_type, r.ARRAY)


def emit_cell_array(context: Context, node: ir.CellArray) -> TypedExpression:
    rows = [make_list(context.emit_values(row)) for row in node.rows]
    return make_value(oc("cells", *rows), context.table[node], r.ARRAY)


def get_rows(node: ir.CallBuiltin) -> list[list[ir.Expression]]:
    """The operands of a concatenation, as they are written in brackets."""
    if node.name == "horzcat":
        return [node.arguments]
    return [
        block.arguments
        if is_builtin_call(block, "horzcat") and block.is_syntax and block.arguments
        else [block]  # type: ignore[attr-defined]
        for block in node.arguments
    ]


def emit_concatenation(context: Context, node: ir.CallBuiltin) -> TypedExpression | None:
    """None for a call by name that only the runtime function can do."""
    result = context.table[node]
    if not node.arguments:
        return make_value(py.call("np.zeros", py.tuple_of([py.integer(0)] * 2)), result, r.ARRAY)
    if not node.is_syntax and not result.is_a(t.DOUBLE_OR_LOGICAL):
        return None
    operands = get_rows(node)
    rows = [context.emit_values(row) for row in operands]
    items = [value for row in rows for value in row]
    if not any(value.is_list for value in items):
        only = items[0]
        if (
            len(items) == 1
            and only.type.is_a(t.DOUBLE_LIKE)
            and not context.policy.shows_storage(node.arguments[0], only.type)
        ):
            return only._replace(
                type=result
            )  # the brackets matter only to how a range is displayed
        if node.name == "horzcat" and (text := _join_text(items)):
            return make_value(text, result, r.TEXT)
        if len(items) > 1 and (array := _stack_numbers(context, node, operands, rows)):
            return make_value(array, result, r.ARRAY)._replace(is_fresh=True)
    code = (
        oc("matrix", *map(make_list, rows))
        if node.is_syntax
        else oc(
            node.name,
            *(
                items
                if node.name == "horzcat"
                else [
                    row[0].argument if len(row) == 1 else oc("matrix", make_list(row))
                    for row in rows
                ]
            ),
        )
    )
    return make_runtime_value(code, result)._replace(is_fresh=node.is_syntax)


def _join_text(items: list[TypedExpression]) -> Code | None:
    if len(items) < 2 or any(value.forms != r.TEXT for value in items):
        return None
    # Two computed pieces side by side may be the halves of one character.
    is_literal = [value.code.kind.startswith("string") and value.code.text != "" for value in items]
    if not all(map(any, pairwise(is_literal))):
        return None
    return reduce(lambda left, right: py.binary("+", left, right), (value.code for value in items))


def _stack_numbers(
    context: Context,
    node: ir.CallBuiltin,
    operands: list[list[ir.Expression]],
    rows: list[list[TypedExpression]],
) -> Code | None:
    result, items = context.table[node], [value for row in rows for value in row]
    if result.classes not in (t.DOUBLE, t.LOGICAL) or not result.is_2d:
        return None
    if all(value.type.is_real_scalar for value in items):
        has_float = any(
            value.type.classes == t.DOUBLE and not value.forms & r.INT for value in items
        )
        keywords = {} if has_float or result.classes == t.LOGICAL else {"dtype": py.atom("float")}
        is_rectangular = len(set(map(len, rows))) == 1
        return (
            py.call("np.array", py.list_of(map(make_list, rows)), **keywords)
            if is_rectangular
            else None
        )
    is_horizontal = len(rows) == 1
    blocks = [operand for row in operands for operand in row]
    is_in_line = is_horizontal or len(rows) == len(items)
    sets_dtype = any(value.is_matrix and value.type.classes == result.classes for value in items)
    if not (
        is_in_line
        and sets_dtype
        and context.speculates(node, lambda types: _line_up(types, blocks, is_horizontal))
    ):
        return None
    horizontal = "hstack" if all(value.is_matrix for value in items) else "column_stack"
    return py.call(f"np.{horizontal if is_horizontal else 'vstack'}", make_list(items))


def _line_up(table: TypeTable, blocks: list[ir.Expression], is_horizontal: bool) -> bool:
    """Whether no block is an empty one that Octave would skip and NumPy refuse."""
    types = [table[block] for block in blocks]
    sides = [block.rows if is_horizontal else block.columns for block in types]
    return all(map(sides[0].matches, sides)) or not any(block.may_be_empty for block in types)
