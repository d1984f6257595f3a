"""A test mode in which generated code checks each value against its inferred type.

Set `OCTPORT_ASSERT_TYPES=1` for `run` or `port`. A failure is a fault in a type rule.
"""

import json
import os
from functools import cache
from typing import Any

import numpy as np

from octport.analysis.live_types import get_exact_type
from octport.analysis.type_table import TypeTable
from octport.backends.common import code as py
from octport.backends.python import representation as r
from octport.backends.python.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.printer import Printer
from octport.runtime.values import Struct, Value
from octport.types import value_type as t
from octport.types.formatting import format_type
from octport.types.lattice import get_field
from octport.types.value_type import Extent, ValueType

_FORMS = {int: r.INT, str: r.TEXT, Struct: r.RECORD, np.ndarray: r.ARRAY}
_FORMS |= dict.fromkeys((float, complex, bool), r.PYTHON)


class TypeAssertionError(BaseException):
    """Not an `Exception`, so that no handler in the code under test hides it."""


def is_enabled() -> bool:
    return os.environ.get("OCTPORT_ASSERT_TYPES") == "1"


def add_assertion(table: TypeTable, node: ir.Expression, value: TypedExpression) -> TypedExpression:
    is_literal = isinstance(node, ir.Constant | ir.String | ir.Colon | ir.End | ir.IsDefined)
    if is_literal or value.is_list or isinstance(node, ir.ShortCircuit):
        return value
    nargout = getattr(node, "nargout", 1)
    if nargout == ir.FORWARDED:
        return value
    types = table.outputs[node] if nargout > 1 and node in table.outputs else [value.type]
    forms = [output.forms for output in value.outputs] if nargout > 1 else [value.forms]
    if nargout == 0 and not table.values[node].classes:
        return value
    location = f"{table.function.module.path}:{node.line}: {Printer().format_expression(node)}"
    expected = json.dumps([list(map(_encode, types)), forms])
    function = py.attribute(
        py.call("__import__", py.text(__name__), fromlist=py.text("_")), "assert_types"
    )
    return value._replace(code=py.call(function, value.code, py.text(expected), py.text(location)))


def _encode(value_type: ValueType) -> list[Any]:
    content = value_type.content and _encode(value_type.content)
    fields = {name: _encode(field) for name, field in value_type.fields}
    shape = [value_type.rows[:2], value_type.columns[:2], value_type.is_2d]
    return [value_type[:6], content, fields, value_type.has_other_fields, shape, value_type.text]


def _decode(encoded: list[Any]) -> ValueType:
    elements, content, fields, has_other_fields, (rows, columns, is_2d), text = encoded
    return ValueType(
        *elements,
        content=content and _decode(content),
        fields=tuple((name, _decode(field)) for name, field in fields.items()),
        has_other_fields=has_other_fields,
        rows=Extent(*rows),
        columns=Extent(*columns),
        is_2d=is_2d,
        text=text,
    )  # type: ignore[misc]


@cache
def _parse(expected: str) -> tuple[list[ValueType], list[int]]:
    types, forms = json.loads(expected)
    return list(map(_decode, types)), forms


def assert_types(result: Value, expected: str, location: str) -> Value:
    types, forms = _parse(expected)
    for index, (value, value_type) in enumerate(
        zip(result if types[1:] else [result], types, strict=False)
    ):
        if value is None or isinstance(value, tuple):
            continue
        actual = get_exact_type(value)
        if not includes(value_type, actual):
            message = f"inferred {format_type(value_type)}, but it is {format_type(actual)}"
            raise TypeAssertionError(f"{location}: {message}")
        form = next((form for kind, form in _FORMS.items() if type(value) is kind), None)
        form = r.NUMPY if isinstance(value, np.generic) else form
        if form and forms[index:] and not form & forms[index]:
            raise TypeAssertionError(
                f"{location}: a {type(value).__name__} is none of the forms {forms[index]:#b}"
            )
    return result


def includes(general: ValueType, exact: ValueType) -> bool:
    """Whether `general` admits the values that `exact` describes."""
    if not exact.classes:
        return True
    extents = (general.rows, exact.rows), (general.columns, exact.columns)
    if not exact.is_a(general.classes) or general.is_2d > exact.is_2d:
        return False
    if not all(outer.low <= inner.low and inner.high <= outer.high for outer, inner in extents):
        return False
    if general.text is not None and general.text != exact.text:
        return False
    if exact.classes == t.CELL:
        return not (general.content and exact.content) or includes(general.content, exact.content)
    if exact.classes == t.STRUCT:
        return all(includes(get_field(general, name), field) for name, field in exact.fields)
    if not exact.is_a(t.NUMERIC) or not general.is_a(t.NUMERIC):
        return True
    if exact.complexity != t.REAL:
        return general.complexity != t.REAL
    is_bounded = exact.low > exact.high or general.low <= exact.low <= exact.high <= general.high
    return (
        is_bounded
        and general.may_be_nan >= exact.may_be_nan
        and general.is_integer_valued <= exact.is_integer_valued
    )
