"""The kinds of value that a port can enforce, in its annotations and with `oc.expect`."""

from collections.abc import Collection
from typing import NamedTuple

from octport.analysis import parameter_constraints as constraints
from octport.backends.common import code as py
from octport.backends.python import representation as r
from octport.backends.python.representation import Representation
from octport.backends.python.values import TypedExpression, oc
from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.lattice import meet
from octport.types.value_type import ValueType


class Kind(NamedTuple):
    type: ValueType
    representation: Representation


def _make_array_kinds(prefix: str, elements: ValueType) -> dict[str, Kind]:
    shapes = {
        "Column": elements.with_shape(t.ANY_EXTENT, t.ONE),
        "Row": elements.with_shape(t.ONE, t.ANY_EXTENT),
        "Matrix": elements.as_matrix(),
        "NDArray": elements,
    }
    return {
        f"oc.{prefix}{name}": Kind(shape, Representation(r.ARRAY)) for name, shape in shapes.items()
    }


KINDS: dict[str, Kind] = {
    "int": Kind(
        t.make_integers(-t.FLINTMAX, t.FLINTMAX).as_scalar(), Representation(r.INT, r.COUNTER)
    ),
    "float": Kind(t.NUMBER, Representation(r.NUMPY)),
    "complex": Kind(t.COMPLEX_NUMBER, Representation(r.NUMPY)),
    "bool": Kind(t.BOOLEAN, Representation(r.PYTHON)),
    "str": Kind(t.STRING, Representation(r.TEXT)),
    **_make_array_kinds("", t.make_doubles()),
    **_make_array_kinds("Complex", t.make_doubles(complexity=t.COMPLEX)),
    "oc.Mask": Kind(t.LOGICALS.as_matrix(), Representation(r.ARRAY)),
    "oc.Cell": Kind(t.CELLS, Representation(r.ARRAY)),
    "oc.Struct": Kind(t.RECORD, Representation(r.RECORD)),
    "oc.Handle": Kind(t.FUNCTION, Representation(r.CALLABLE)),
}


def choose_kind(
    observed: ValueType, function: ir.Function, name: str, callables: Collection[str] | None = None
) -> str | None:
    """The kind that covers every value `observed` in the variable `name`.

    `callables` names the parameters that may be handles; by default, their uses tell.
    """
    if observed.classes == t.LOGICAL and observed.is_scalar:
        return "bool"
    is_number = observed.classes and observed.is_a(t.DOUBLE_OR_LOGICAL)
    if observed.classes == t.DOUBLE or (
        is_number and constraints.treats_logical_as_number(function, name)
    ):
        is_real = observed.complexity == t.REAL
        if not observed.is_scalar:
            shape = "Column" if observed.is_column else "Row" if observed.is_row else "Matrix"
            return f"oc.{'' if is_real else 'Complex'}{shape if observed.is_2d else 'NDArray'}"
        if callables is None:
            callables = [
                other
                for other in function.parameters
                if constraints.may_be_callable(function, other)
            ]
        is_large = observed.low > r.COUNTER or observed.high < -r.COUNTER
        is_count = (
            observed.is_integer_valued
            and not is_large
            and constraints.is_count(function, name, callables)
        )
        return "complex" if not is_real else "int" if is_count else "float"
    if observed.classes == t.LOGICAL and observed.is_2d:
        return "oc.Mask"
    if observed.is_string:
        return "str"
    if observed.classes == t.STRUCT and observed.is_scalar:
        return "oc.Struct"
    return {t.CELL: "oc.Cell", t.HANDLE: "oc.Handle"}.get(observed.classes)


def narrow_to_kind(kind: str | None, value: ValueType) -> ValueType:
    """The type of `value` once it has passed for `kind`, which converts a logical to double."""
    if kind is None or not value.classes:
        return value
    declared = KINDS[kind].type
    if value.classes & t.LOGICAL and declared.classes == t.DOUBLE:
        value = value._replace(classes=value.classes | t.DOUBLE)
    narrowed = meet(declared, value)._replace(may_be_undefined=value.may_be_undefined)
    return narrowed._replace(text=value.text, symbol=value.symbol, upper_symbol=value.upper_symbol)


def apply_guard(value: TypedExpression, kind: str, narrowed: ValueType) -> TypedExpression:
    code = oc("expect", py.ungroup(value.code), py.atom(kind))
    return TypedExpression(code, narrowed, KINDS[kind].representation, value.is_fresh)
