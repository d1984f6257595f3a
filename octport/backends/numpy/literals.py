"""Numbers and strings, as their author wrote them."""

import re
from math import isfinite

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.types import value_type as t

_DECIMAL = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def _emit_number(value: float, text: str) -> TypedExpression:
    if not isfinite(value):
        return TypedExpression(py.atom("np.inf"), r.FLOAT)
    is_decimal = _DECIMAL.fullmatch(text)
    if value.is_integer() and value <= t.FLINTMAX and (text.isdigit() or not is_decimal):
        return TypedExpression(py.integer(int(value)), r.INT)
    return TypedExpression(
        py.atom(text if is_decimal and not text.isdigit() else repr(value)), r.FLOAT
    )


def _emit_table(rows: tuple[tuple[str, ...], ...]) -> TypedExpression:
    lists: list[Code] = [py.list_of(map(py.atom, row)) for row in rows]
    if len(rows) == 1 or len(rows[0]) == 1:
        items = py.list_of(item for row in lists for item in row.parts)
        representation = r.ROW if len(rows) == 1 else r.COLUMN
    else:
        items, representation = py.list_of(lists), r.MATRIX
    return TypedExpression(
        conversions.cast_array(py.call("np.array", items), "float"), representation
    )


def emit_literal(node: ir.Constant | ir.ConstantMatrix | ir.String | ir.Colon) -> TypedExpression:
    match node:
        case ir.Constant(complex() as value):
            return TypedExpression(py.atom(repr(value)), r.COMPLEX)
        case ir.Constant(value, text):
            return _emit_number(float(value.real), text)
        case ir.ConstantMatrix(rows):
            return _emit_table(rows)
        case ir.String(value, quote):
            if re.search("[\ud800-\udfff]", value):
                raise NoStandaloneForm("a string holds bytes that are not text")
            return TypedExpression(py.text(value, quote), r.TEXT)
    return TypedExpression(py.text(":"), r.TEXT)
