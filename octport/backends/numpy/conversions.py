"""Changing the representation of a value, but not the Octave value that it stands for."""

import keyword
from collections.abc import Sequence

from octport.analysis.type_table import Callee
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.types import value_type as t

_CONSTRUCTORS = ("np.array", "np.zeros", "np.ones", "np.full", "np.arange", "np.eye", "np.empty")
_MAX_SPELLED_FLOAT_COUNT = 6  # in a longer list `dtype=float` is shorter than each `.0`
_FILLED_CONSTRUCTORS = ("np.zeros", "np.ones")


def get_callee_name(code: Code) -> str:
    """The `np.sum` of `np.sum(x)`; empty for any other code."""
    is_call = code.kind == "call" and code.text == "()" and code.parts[0].kind == "atom"
    return code.parts[0].text if is_call else ""


def replace(value: TypedExpression, code: Code, **changes: str) -> TypedExpression:
    """The same Octave value as `code`, with `changes` to its representation."""
    return value._replace(code=code, representation=value.representation._replace(**changes))  # type: ignore[arg-type]


def to_sequence(value: TypedExpression) -> Code:
    """For a use that takes a list as well as an array: `losses` for `np.array(losses)`."""
    code = py.ungroup(value.code)
    return code.parts[1] if get_callee_name(code) == "np.array" and value.is_vector else code


def get_items(code: Code) -> Sequence[Code]:
    """Of a list display that spells out each item; none for other code."""
    is_open = any(item.kind == "generator" or item[:2] == ("prefix", "*") for item in code.parts)
    return code.parts if code[:2] == ("sequence", "[]") and not is_open else ()


def split_offset(code: Code) -> tuple[Code, int]:
    """`x` and 1 for `x + 1`, which is how an array of 0-based indices is read."""
    code = py.ungroup(code)
    if code[:2] == ("binary", "+") and py.get_integer_value(code.parts[1]) == 1:
        return py.ungroup(code.parts[0]), 1
    return code, 0


def drop_offset(value: TypedExpression) -> TypedExpression:
    """An array of the same size, for code that only measures it."""
    return value._replace(code=split_offset(value.code)[0]) if value.is_numeric else value


def transpose(code: Code) -> Code:
    code = py.ungroup(code)
    return code.parts[0] if code[:2] == ("attribute", "T") else py.attribute(code, "T")


def is_starred(value: TypedExpression) -> bool:
    """Whether it is a comma-separated list."""
    return value.code[:2] == ("prefix", "*")


def emit_dtype(dtype: str) -> Code:
    return py.atom(dtype if dtype in ("bool", "int", "float", "complex") else f"np.{dtype}")


def _emit_floats(items: Code) -> Code | None:
    """`np.zeros(4)` or `np.array([2.0, -1.0])`, for a list of integer literals."""
    values = list(map(py.get_integer_value, get_items(items)))
    if not values or None in values:
        return None
    if len(values) > 2 and set(values) in ({0}, {1}):
        return py.call("np.ones" if values[0] else "np.zeros", py.integer(len(values)))
    if len(values) > _MAX_SPELLED_FLOAT_COUNT:
        return None
    return py.call("np.array", py.list_of(fill(f"{value}.0") for value in values))


def cast_array(code: Code, dtype: str) -> Code:
    """A new array of `dtype`."""
    code = py.ungroup(code)
    if get_callee_name(code) not in _CONSTRUCTORS:
        return py.method(code, "astype", emit_dtype(dtype))
    parts = tuple(part for part in code.parts if part[:2] != ("keyword", "dtype="))
    if dtype == "float" and get_callee_name(code) in _FILLED_CONSTRUCTORS:
        return code._replace(parts=parts)
    if (
        dtype == "float"
        and get_callee_name(code) == "np.array"
        and (literal := _emit_floats(parts[1]))
    ):
        return literal
    return code._replace(parts=(*parts, py.keyword("dtype", emit_dtype(dtype))))


def to_numeric(value: TypedExpression) -> TypedExpression:
    """With the characters of a `str` as their codes."""
    if value.is_numeric:
        return value
    if value.kind is Kind.TEXT and value.shape is Shape.MATRIX:
        code = fill("np.array([list(line.encode()) for line in {text}])", text=value)
        codes = value._replace(code=code, representation=r.MATRIX.with_dtype("int"))
        return to_shape(codes, Shape.COLUMN) if value.type.is_column else codes
    if not value.is_text:
        raise NoStandaloneForm(f"arithmetic on a value of kind {value.kind}")
    if value.type.is_scalar or value.observed.is_scalar:
        return value._replace(code=py.call("ord", value.code), representation=r.INT)
    code = fill("np.array(list({text}.encode()))", text=value)
    return value._replace(code=code, representation=r.ROW.with_dtype("int"))


def to_dtype(value: TypedExpression, dtype: str) -> TypedExpression:
    """The value must be one that `dtype` holds exactly."""
    value = to_numeric(value)
    if value.dtype == dtype:
        return value
    code = py.ungroup(value.code)
    if not value.is_scalar:
        return replace(value, cast_array(code, dtype), dtype=dtype)
    is_widening = value.dtype in ("int", "float") and r.join_dtypes(value.dtype, dtype) == dtype
    if is_widening:  # Python's numbers mix
        return replace(value, value.code, dtype=dtype)
    if dtype == "int" and is_integer_quotient(code):
        return replace(value, code._replace(text="//"), dtype=dtype)
    is_sum = code.kind == "binary" and code.text in ("+", "-")
    if dtype == "int" and is_sum and py.get_integer_value(code.parts[1]) is not None:
        term = to_int(TypedExpression(code.parts[0], value.representation)).code
        return replace(value, code._replace(parts=(term, code.parts[1])), dtype=dtype)
    if code.text in ("True", "False") and code.kind == "atom" and dtype in ("int", "float"):
        return replace(value, py.integer(int(code.text == "True")), dtype=dtype)
    return replace(value, py.call(emit_dtype(dtype), code), dtype=dtype)


def is_integer_quotient(code: Code) -> bool:
    """Whether `code` divides one `int` by another."""
    return code[:2] == ("binary", "/") and code.function == "int"


def to_int(value: TypedExpression) -> TypedExpression:
    """For a length, a count or a subscript."""
    return to_dtype(value, "int")


def to_number(value: TypedExpression) -> TypedExpression:
    """For arithmetic: NumPy adds two logical values with `or`, and cannot negate one."""
    value = to_numeric(value)
    return (
        to_dtype(value, "int" if value.is_scalar else "float") if value.dtype == "bool" else value
    )


def to_scalar(value: TypedExpression) -> TypedExpression:
    """The code raises unless the value has one element."""
    value = to_numeric(value)
    if value.is_scalar:
        return value
    array, offset = split_offset(value.code)
    if len(items := get_items(to_sequence(value))) == 1:
        return replace(value, items[0], shape=Shape.SCALAR)
    code = py.method(array, "item")
    return replace(value, py.add_offset(code, offset) if offset else code, shape=Shape.SCALAR)


def to_first_element(value: TypedExpression) -> TypedExpression:
    """What a range makes of a bound that is an array, as in `1:size(v)`."""
    value = to_numeric(value)
    if value.is_scalar:
        return value
    elements = to_sequence(to_1d(value))
    if items := get_items(elements):
        code = items[0]
    else:
        array, offset = split_offset(elements)
        code = py.add_offset(py.subscript(array, py.integer(0)), offset)
    first_type, first_observed = (
        known.items[0] if known.items else known.as_scalar()
        for known in (value.type, value.observed)
    )
    first = value._replace(type=first_type, observed=first_observed)
    return replace(first, code, shape=Shape.SCALAR)


def to_1d(value: TypedExpression) -> TypedExpression:
    """The elements in Octave's order. What is not a vector yet becomes a column."""
    value = to_numeric(value)
    if value.is_vector:
        return value
    code = py.ungroup(value.code)
    if value.is_scalar:
        return replace(value, fill("np.array([{x}])", x=code), shape=Shape.COLUMN)
    if code[:2] == ("attribute", "T"):
        return replace(value, py.method(code.parts[0], "ravel"), shape=Shape.COLUMN)
    return replace(value, fill('{x}.ravel(order="F")', x=code), shape=Shape.COLUMN)


def to_2d(value: TypedExpression) -> TypedExpression:
    value = to_numeric(value)
    code = py.ungroup(value.code)
    if value.shape in (Shape.MATRIX, Shape.ND):
        return value
    if get_callee_name(code) in _FILLED_CONSTRUCTORS and value.representation.is_vector:
        lengths = [code.parts[1], py.integer(1)][:: 1 if value.shape is Shape.COLUMN else -1]
        code = code._replace(parts=(code.parts[0], py.tuple_of(lengths), *code.parts[2:]))
        return replace(value, code, shape=Shape.MATRIX)
    if value.representation.is_vector and (items := get_items(to_sequence(value))):
        is_row = value.shape is Shape.ROW
        rows = [py.list_of(items)] if is_row else [py.list_of([item]) for item in items]
        code = code._replace(parts=(code.parts[0], py.list_of(rows), *code.parts[2:]))
        return replace(value, code, shape=Shape.MATRIX)
    template = {
        Shape.EMPTY: "np.empty((0, 0))",
        Shape.SCALAR: "np.array([[{x}]])",
        Shape.ROW: "{x}[None, :]",
        Shape.COLUMN: "{x}[:, None]",
    }[value.shape]
    return replace(value, fill(template, x=code), shape=Shape.MATRIX)


def to_shape(value: TypedExpression, shape: Shape) -> TypedExpression:
    if value.shape is shape or shape is Shape.EMPTY:
        return value
    if shape is Shape.SCALAR:
        return to_scalar(value)
    if shape is Shape.MATRIX:
        return to_2d(value)
    if shape is Shape.ND:
        return replace(value, fill("np.atleast_3d({x})", x=to_2d(value)), shape=shape)
    if value.is_matrix:  # this raises if the matrix is not such a vector
        code = fill("{x}.squeeze(axis={axis})", x=value, axis=int(shape is Shape.COLUMN))
        return replace(value, code, shape=shape)
    return replace(value, to_1d(value).code, shape=shape)


def convert(value: TypedExpression, expected: Representation) -> TypedExpression:
    """`value` as `expected`, which must be able to hold it."""
    actual = value.representation
    if actual == expected or expected.kind is Kind.MIXED:
        return value
    if actual.kind is Kind.FUNCTION is expected.kind:
        return value._replace(code=_drop_outputs(value, expected), representation=expected)
    if actual.shape is Shape.EMPTY and (expected.kind is not Kind.NUMERIC or expected == r.EMPTY):
        is_list = expected.kind is not Kind.TEXT and expected.shape is not Shape.SCALAR
        code = py.text("") if expected == r.TEXT else py.list_of([]) if is_list else py.NONE
        return value._replace(code=code, representation=expected)
    if actual.shape is Shape.EMPTY and expected.shape is Shape.SCALAR:
        return value._replace(code=py.NONE, representation=expected)
    if expected.kind is Kind.NUMERIC and actual.kind in (Kind.NUMERIC, Kind.TEXT):
        if value.is_scalar and expected.shape is not Shape.SCALAR:
            value = to_shape(value, expected.shape)
            return replace(value, cast_array(value.code, expected.dtype), dtype=expected.dtype)
        return to_dtype(to_shape(to_numeric(value), expected.shape), expected.dtype)
    if actual.kind is Kind.MIXED or (actual.kind is expected.kind and _are_lists(actual, expected)):
        return value._replace(representation=expected)
    if actual == r.STRUCT and expected.kind is Kind.STRUCT and expected.is_vector:
        return value._replace(code=py.list_of([value.code]), representation=expected)
    if actual.kind is Kind.STRUCT and actual.is_vector and expected == r.STRUCT:
        return value._replace(code=fill("{x}[0]", x=value), representation=expected)
    if actual == r.TEXT and expected.kind is Kind.TEXT:
        return value._replace(code=py.list_of([value.code]), representation=expected)
    raise NoStandaloneForm(
        f"a value is both a {actual.kind} {actual.shape} and a {expected.kind} {expected.shape}"
    )


def _name_parameters(function: TypedExpression) -> list[Code]:
    """Those of the anonymous function that a handle always was, or else `*arguments`."""
    used = {part.text for part in py.walk(function.code)} | {"~", *keyword.kwlist}
    match list(function.observed.targets):
        case [Callee(function=callee)] if callee.kind == "anonymous" and not callee.is_variadic:
            is_definite = function.type.targets != t.UNKNOWN.targets
            if is_definite and used.isdisjoint(callee.parameters):
                return list(map(py.atom, callee.parameters))
    return [py.prefix("*", py.atom("arguments"))]


def _drop_outputs(function: TypedExpression, expected: Representation) -> Code:
    """A function that returns only the first outputs of `function`."""
    code = py.ungroup(function.code)
    if not (function.dtype and expected.dtype):
        return code
    if int(function.dtype) <= max(count := int(expected.dtype), 1):
        return code
    if code.kind != "lambda":
        parameters = _name_parameters(function)
        code = py.lambda_of(parameters, py.call(code, *parameters))
    kept = py.slice_of(None, py.integer(count)) if count > 1 else py.integer(0)
    return code._replace(parts=(*code.parts[:-1], py.subscript(code.parts[-1], kept)))


def emit_field(struct: Code, name: str) -> Code:
    """Code that can be read or assigned. A field keeps its name, even if Python reserves it."""
    if name.isidentifier() and not keyword.iskeyword(name):
        return py.attribute(struct, name)
    return py.subscript(py.call("vars", struct), py.text(name))


def emit_field_argument(name: str, value: Code) -> Code:
    """An argument of `SimpleNamespace`."""
    if name.isidentifier() and not keyword.iskeyword(name):
        return py.keyword(name, value)
    return py.prefix("**", py.dict_of([(py.text(name), value)]))


def _are_lists(first: Representation, second: Representation) -> bool:
    return first.is_vector and second.is_vector


def _compare_shapes(test: Code) -> Code | None:
    """`a.shape == b.shape` for the condition `size(a) == size(b)`."""
    if test[:2] != ("binary", "=="):
        return None
    shapes = []
    for operand in test.parts:
        if get_callee_name(operand) != "np.array":
            return None
        items = operand.parts[1]
        is_pair = len(get_items(items)) == 2 and items.parts[0].kind != "sequence"
        if not is_pair and items[:2] != ("attribute", "shape"):
            return None
        shapes.append(py.tuple_of(items.parts) if is_pair else items)
    return py.binary("==", *shapes)


def _compare_strings(test: Code) -> Code | None:
    """For the condition `s == 'q'`, which compares each character of `s`."""
    if test[:2] != ("binary", "=="):
        return None
    literal = test.parts[1]
    strings = [
        operand.parts[1].parts[1]
        for operand in test.parts
        if get_callee_name(operand) == "np.array" and get_callee_name(operand.parts[1]) == "list"
    ]
    if len(strings) == 2 and strings[1].kind.startswith("string"):
        is_varied = len(set(strings[1].text)) > 1  # or one character would equal all of it
        return py.binary("==", *strings) if is_varied else None
    if len(strings) == 1 and literal.kind.startswith("string"):
        return py.binary("==", py.call("set", strings[0]), Code("sequence", "{}", (literal,)))
    return None


def to_condition(value: TypedExpression) -> Code:
    """The truth of a value in `if`: it is not empty, and has no zero."""
    code = py.ungroup(value.code)
    if value.is_scalar or value.is_text:
        return code
    if not value.is_numeric:
        raise NoStandaloneForm(f"a value of kind {value.kind} is a condition")
    if test := _compare_shapes(code) or _compare_strings(code):
        return test
    if value.type.may_be_empty:
        return fill("np.size({x}) > 0 and np.all({x})", x=code)
    return fill("np.all({x})", x=code)
