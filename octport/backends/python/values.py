"""An emitted expression, and its conversions between representations."""

from keyword import iskeyword
from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import representation as r
from octport.backends.python.representation import Representation
from octport.ir import nodes as ir
from octport.runtime.spelling import variable_name
from octport.types import value_type as t
from octport.types.value_type import ValueType


class TypedExpression(NamedTuple):
    code: Code
    type: ValueType = t.UNKNOWN
    representation: Representation = Representation()
    is_fresh: bool = False  # in memory of its own, even where the alias analysis cannot tell
    is_list: bool = False  # a Python list of any number of values
    outputs: tuple[Representation, ...] = ()  # of each output, if there are several

    @property
    def forms(self) -> int:
        return self.representation.forms

    def is_in(self, forms: int) -> bool:
        return not self.representation.forms & ~forms

    @property
    def is_matrix(self) -> bool:
        """A 2-D NumPy array."""
        return self.representation.forms == r.ARRAY and self.type.is_2d

    @property
    def argument(self) -> Code:
        return py.prefix("*", self.code) if self.is_list else self.code


def make_value(
    code: Code, value_type: ValueType, forms: int, magnitude: float = t.FLINTMAX
) -> TypedExpression:
    if forms & r.INT:
        magnitude = min(magnitude, max(value_type.magnitude, 0))
    return TypedExpression(code, value_type, Representation(forms, magnitude))


def make_runtime_value(code: Code, value_type: ValueType) -> TypedExpression:
    return make_value(code, value_type, r.get_runtime_forms(value_type))


def make_integer(value: int) -> TypedExpression:
    return make_value(py.integer(value), t.make_constant(value), r.INT)


def oc(name: str, /, *arguments: TypedExpression | Code, **keywords: Code) -> Code:
    """A call to the runtime."""
    codes = (item.argument if isinstance(item, TypedExpression) else item for item in arguments)
    return py.call(f"oc.{name}", *codes, **keywords)


def make_list(values: list[TypedExpression]) -> Code:
    return py.list_of(value.argument for value in values)


def make_nargout_keyword(nargout: int, default: int | None) -> dict[str, Code]:
    if nargout == ir.FORWARDED:
        return {"nargout": py.atom("nargout")}
    return {} if nargout == default else {"nargout": py.integer(nargout)}


def find_resolved_names(code: Code) -> list[str]:
    """The names that `code` looks up in its own frame when it runs."""
    calls = (part for part in py.walk(code) if part.parts[:1] == (py.atom("oc.resolve"),))
    return sorted({call.parts[1].text for call in calls})


def make_thunk(code: Code, *parameters: str) -> Code:
    """A lambda that defers `code`, and still sees the variables that `code` resolves by name."""
    names = find_resolved_names(code)
    keywords = [py.keyword(variable_name(name), oc("variables", py.text(name))) for name in names]
    return py.lambda_of([*map(py.atom, parameters), *keywords], code)


def access_field(struct: Code, name: str) -> Code:
    is_attribute = name.isidentifier() and not name.startswith("__") and not iskeyword(name)
    return py.attribute(struct, name) if is_attribute else py.subscript(struct, py.text(name))


def access_length(array: Code, axis: int) -> Code:
    shape = py.attribute(array, "shape")
    return py.subscript(shape, py.integer(axis)) if axis else py.call("len", array)


def copy_value(value: TypedExpression) -> TypedExpression:
    if value.is_fresh or not value.forms & r.MUTABLE:
        return value
    if value.is_list:
        return value._replace(code=oc("copy_each", value.code))
    is_plain = value.is_in(r.IEEE) and not value.type.storage_origins
    code = py.method(value.code, "copy") if is_plain else oc("copy", value)
    return value._replace(code=code, is_fresh=True)


def to_int(value: TypedExpression) -> Code:
    """An integer-valued scalar as a Python `int`."""
    return value.code if value.forms == r.INT else py.call("int", py.ungroup(value.code))


def to_float(value: TypedExpression) -> TypedExpression:
    """A value that is no longer an exact Python `int`."""
    if (integer := py.get_integer_value(value.code)) is not None:
        digits = py.atom(f"{abs(integer)}.0")
        return make_value(py.prefix("-", digits) if integer < 0 else digits, value.type, r.PYTHON)
    if value.type.is_real_scalar and value.is_in(r.SCALAR):
        return make_value(py.call("float", py.ungroup(value.code)), value.type, r.PYTHON)
    return make_value(oc("double", value), value.type, value.forms & ~r.INT | r.NUMPY)


def to_double(value: TypedExpression) -> TypedExpression:
    """A logical as a number. NumPy would add logicals as `or`, and scale them into integers."""
    if value.type.classes == t.DOUBLE:
        return value
    double = value.type._replace(classes=t.DOUBLE)
    if value.forms == r.ARRAY and double.complexity == t.REAL:
        return make_value(py.method(value.code, "astype", py.atom("float")), double, r.ARRAY)
    if value.type.classes == t.LOGICAL and value.is_in(r.SCALAR):
        return make_value(py.call("int", py.ungroup(value.code)), double, r.INT, 1)
    return make_runtime_value(oc("double", value), double)


def to_matrix(value: TypedExpression) -> TypedExpression:
    """A double or logical value as an array, even if it is 1x1."""
    if value.forms == r.ARRAY:
        return value
    value = to_float(value) if value.forms & r.INT else value
    code = py.call("np.atleast_2d", py.ungroup(value.code))
    return value._replace(code=code, representation=Representation(r.ARRAY))


def to_scalar(value: TypedExpression) -> TypedExpression:
    """A real value that is expected to be 1x1. `item` raises if it is not."""
    if value.type.is_scalar:
        return value
    array = value if value.is_in(r.IEEE) and value.type.classes == t.DOUBLE else to_matrix(value)
    return make_value(py.method(array.code, "item"), value.type.as_scalar(), r.PYTHON)
