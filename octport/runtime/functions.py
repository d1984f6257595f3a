"""The entry to a ported function: `@oc.function`, and the kinds of argument that it enforces."""

import sys
from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

import numpy as np

from octport.runtime import calls
from octport.runtime.errors import AssumptionError, OctaveError
from octport.runtime.spelling import octave_name
from octport.runtime.values import (
    DOUBLE,
    Array,
    Struct,
    Value,
    cast,
    cell_array,
    class_of,
    from_array,
    shape_of,
    to_array,
)
lazy from octport.runtime.boundary import conversion, origins, python_calls

Converter = Callable[[Value], Value]  # gives None for a value of another kind


class Matrix:
    """A 2-D array of real doubles."""


class Column:
    """An m x 1 array of real doubles."""


class Row:
    """A 1 x n array of real doubles."""


class ColumnOrMatrix:
    """A `Matrix`, for which a 1-D argument is a column."""


class RowOrMatrix:
    """A `Matrix`, for which a 1-D argument is a row."""


class AnyClass:
    """Any value. An integer or single array from Python keeps its class."""


class NDArray:
    """An array of real doubles, with two or more dimensions."""


class ComplexMatrix:
    """A 2-D array of real or complex doubles."""


class ComplexColumn:
    """An m x 1 array of real or complex doubles."""


class ComplexRow:
    """A 1 x n array of real or complex doubles."""


class ComplexNDArray:
    """An array of real or complex doubles, with two or more dimensions."""


class Mask:
    """A 2-D logical array."""


class Cell:
    """A cell array."""


def _doubles(value: Value, kinds: str) -> Array | None:
    if class_of(value) not in ("double", "logical"):
        return None
    array = cast(to_array(value), "double")
    return array if array.dtype.kind in kinds else None


def _array(kinds: str, side: int | None = None, flat: bool = True) -> Converter:
    def convert(value: Value) -> Value:
        array = value
        if not (type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim == 2):
            array = _doubles(value, kinds)
            if array is None or (flat and array.ndim > 2):
                return None
            if side == 0 and np.ndim(value) == 1:
                array = array.T
        return array if side is None or array.shape[side] == 1 else None

    return convert


def _number(kinds: str) -> Converter:
    def convert(value: Value) -> Value:
        if type(value) is np.float64:
            return value
        if type(value) is float or type(value) is int:
            return np.float64(value)
        array = _doubles(value, kinds)
        return array[0, 0] if array is not None and array.shape == (1, 1) else None

    return convert


_real = _number("f")


def _whole(value: Value) -> Value:
    if type(value) is int:
        return value
    number = _real(value)
    return int(number) if number is not None and number.is_integer() else None


def _truth(value: Value) -> Value:
    return bool(number) if (number := _real(value)) in (0, 1) else None


def _of_class(name: str, form: type, prepare: Converter = lambda value: value) -> Converter:
    def convert(value: Value) -> Value:
        if type(value) is not form or form is np.ndarray:
            value = prepare(_plain(value))
        return value if isinstance(value, form) and class_of(value) == name else None

    return convert


def _single_form(value: Value) -> Value:
    return from_array(value) if isinstance(value, np.ndarray) else value


def _mask(value: Value) -> Value:
    return to_array(value) if class_of(value) == "logical" and len(shape_of(value)) == 2 else None


def _handle(value: Value) -> Value:
    return (
        value if type(value) is calls.Handle else calls.Handle(value) if callable(value) else None
    )


def _plain(value: Value) -> Value:
    """What a Python caller may pass, in the form that ports use."""
    if type(value) is np.ndarray:
        return value if value.ndim == 2 and value.dtype is DOUBLE else to_array(value)
    if isinstance(value, list | range | np.int64 | np.ndarray):
        return from_array(to_array(value))
    return Struct(**value) if isinstance(value, dict) else value


_KINDS: dict[Any, tuple[Converter, str]] = {
    float: (_real, "a real number"),
    complex: (_number("fc"), "a number"),
    int: (_whole, "a whole number"),
    bool: (_truth, "true or false"),
    str: (_of_class("char", str, _single_form), "a string"),
    Struct: (_of_class("struct", Struct, _single_form), "a 1x1 struct"),
    Cell: (_of_class("cell", np.ndarray), "a cell array"),
    Mask: (_mask, "a logical matrix"),
    calls.Handle: (_handle, "a function handle"),
    Matrix: (_array("f"), "a real matrix"),
    Column: (_array("f", 1), "a real column vector"),
    Row: (_array("f", 0), "a real row vector"),
    NDArray: (_array("f", flat=False), "a real array"),
    ComplexMatrix: (_array("fc"), "a matrix"),
    ComplexColumn: (_array("fc", 1), "a column vector"),
    ComplexRow: (_array("fc", 0), "a row vector"),
    ComplexNDArray: (_array("fc", flat=False), "an array"),
}
_ANYTHING = (_plain, "")


def _mismatch(subject: str, expected: str, value: Value) -> AssumptionError:
    is_complex = np.iscomplexobj(value) and np.any(np.imag(value))
    found = (
        f"{'x'.join(map(str, shape_of(value)))} {'complex ' * bool(is_complex)}{class_of(value)}"
    )
    shown = f" ({value})" if isinstance(value, float) else ""
    return AssumptionError(
        f"{subject} must be {expected}, not a {found}{shown}. The port was written for the values "
        "that the code in its folder uses: add a use like this one to a script, and port again"
    )


def checked(value: Value, kind: Any, subject: str) -> Value:
    convert, expected = _KINDS.get(kind, _ANYTHING)
    if (converted := convert(value)) is None:
        raise _mismatch(subject, expected, value)
    return converted


def expect(value: Value, *kinds: Any) -> Value:
    """A value, or several, in the form that the code after it is written for. None takes any."""
    if len(kinds) == 1:
        return checked(value, kinds[0], "this value")
    return tuple(checked(one, kind, "this value") for one, kind in zip(value, kinds, strict=True))


def scalar(value: Value) -> Value:
    """A 1x1 value as a NumPy scalar."""
    if type(value) is float or type(value) is int:
        return np.float64(value)
    return value if isinstance(value, np.generic) else to_array(value)[0, 0]


# Octave divides by zero and overflows in silence. True while NumPy has been told to as well.
is_quiet = False


def _get_annotation(body: Callable[..., Any], name: str) -> Any:
    """A parameter's annotation, without `| None`."""
    annotation = body.__annotations__.get(name)
    return getattr(annotation, "__args__", [annotation])[0]


def kind_of(body: Callable[..., Any], name: str) -> Any:
    """What a parameter's annotation asks for, if that is enforced; otherwise None."""
    kind = _get_annotation(body, name)
    if kind in (ColumnOrMatrix, RowOrMatrix):
        return Matrix
    return kind if is_enforced(kind) else None


_NON_NUMERIC_KINDS = (None, str, Struct, Cell, Mask, calls.Handle)
_FORMS: dict[Any, Any] = {
    **dict.fromkeys([float, complex, int, bool], "scalar"),
    **dict.fromkeys([Column, ComplexColumn, ColumnOrMatrix], "column"),
    **dict.fromkeys([Row, ComplexRow, RowOrMatrix], "row"),
}


def _describe_parameter(body: Callable[..., Any], name: str) -> python_calls.Parameter:
    annotation, kind = _get_annotation(body, name), kind_of(body, name)
    return python_calls.Parameter(
        name,
        is_numeric=kind not in _NON_NUMERIC_KINDS,
        keeps_class=annotation is AnyClass,
        form=_FORMS.get(annotation),
        is_form_enforced=kind in _FORMS,
    )


def _is_python_container(value: Any) -> bool:
    """Whether a value that is no plain `ndarray` can only have come from Python code."""
    if isinstance(value, np.ndarray):
        return value.ndim == 1 or hasattr(value, "mask")
    return isinstance(value, dict) or hasattr(type(value), "to_numpy")


def is_enforced(kind: Any) -> bool:
    return kind in _KINDS


_ABSENT = object()
_IS_MATRIX = "type({0}) is np.ndarray and {0}.dtype is DOUBLE and {0}.ndim == 2"
_AS_GIVEN = frozenset(
    [np.float64, float, int, str, bool, np.bool_, Struct, FunctionType, calls.Handle]
)
# Ports make no 1-D arrays. Inlined, since calls between ports make this test too.
_IS_FROM_PYTHON = (
    "{0}.ndim == 1 if type({0}) is np.ndarray "
    "else type({0}) not in _AS_GIVEN and _is_python_container({0})"
)
# For the usual kinds, when an argument is already in its form.
_IS_READY = {
    None: "type({0}) in _AS_GIVEN or " + _IS_MATRIX,
    float: "type({0}) is np.float64",
    int: "type({0}) is int",
    str: "type({0}) is str",
    Struct: "type({0}) is Struct",
    calls.Handle: "type({0}) is calls.Handle",
    Matrix: _IS_MATRIX,
    Column: _IS_MATRIX + " and {0}.shape[1] == 1",
    Row: _IS_MATRIX + " and len({0}) == 1",
}
_CHECK = """
        if not ({is_ready}):
            if {is_from_python}:
                return general({arguments}nargout=nargout)
            {name} = converted({index}, {name})"""
_ENTRY = """
def make(body, general, converted):
    def port({parameters}*more, nargout=None, **named):
        if {is_short}more or named or not is_quiet{wants_count}:
            given = [one for one in ({arguments}) if one is not _ABSENT]
            return general(*given, *more, nargout=nargout, **named){checks}
        if nargout is None:
            return body({arguments})
        return calls.select_outputs(body({arguments}), nargout)
    return port
"""


@cache
def _entry_maker(kinds: tuple[Any, ...], passes_nargout: bool) -> Callable[..., Any]:
    """The usual call, with every argument given by position, checked without a loop or a call."""
    names = [f"a{at}" for at in range(len(kinds))]
    arguments = "".join(f"{name}, " for name in names)
    checks = [
        _CHECK.format(
            is_ready=_IS_READY.get(kind, "False").format(name),
            is_from_python=_IS_FROM_PYTHON.format(name),
            arguments=arguments,
            name=name,
            index=index,
        )
        for index, (name, kind) in enumerate(zip(names, kinds, strict=True))
    ]
    source = _ENTRY.format(
        parameters="".join(f"{name}=_ABSENT, " for name in names) + "/, " * bool(names),
        arguments=arguments,
        is_short=f"{names[-1]} is _ABSENT or " if names else "",
        wants_count=" or nargout is not None" * passes_nargout,
        checks="".join(checks),
    )
    made: dict[str, Any] = {}
    exec(compile(source, "<oc.function>", "exec"), globals(), made)
    return made["make"]


def _entered(body: Callable[..., Any]) -> Callable[..., Any]:
    code = body.__code__
    names = code.co_varnames[: code.co_argcount]
    kinds = tuple(kind_of(body, name) for name in names)
    converters = [_KINDS.get(kind, _ANYTHING) for kind in kinds]
    passes_nargout = calls.takes_nargout(body)
    matrix_indices = {index for index, kind in enumerate(kinds) if kind in (None, Matrix)}

    @cache
    def get_python_entry() -> python_calls.PythonEntry:
        parameters = tuple(_describe_parameter(body, name) for name in names)
        return python_calls.PythonEntry(body, parameters, anonymous)

    def converted(index: int, value: Value) -> Value:
        if value is None:
            return None
        convert, expected = converters[index]
        if (result := convert(value)) is not None:
            return result
        subject = f"{body.__name__}: {names[index]}"
        # From a port, an int32 or single is that Octave class, and the body is written for doubles.
        if (
            kinds[index] not in _NON_NUMERIC_KINDS
            and isinstance(value, np.ndarray | np.generic)
            and origins.is_called_from_python(sys._getframe())
        ):
            value = conversion.to_double(conversion.to_ndarray(value, subject, is_numeric=True))
            if (result := convert(value)) is not None:
                return result
        raise _mismatch(subject, expected, value)

    def general(*args: Value, nargout: int | None = None, **named: Value) -> Any:
        global is_quiet
        if not is_quiet:
            is_quiet = True
            try:
                with np.errstate(all="ignore"):
                    return general(*args, nargout=nargout, **named)
            finally:
                is_quiet = False
        given = list(args)
        values = (*args, *map(named.get, names[len(args) :])) if named else args
        for index, value in enumerate(values):
            if type(value) is np.ndarray:
                if value.ndim == 2 and value.dtype is DOUBLE and index in matrix_indices:
                    continue
                is_from_python = value.ndim == 1
            else:
                is_from_python = type(value) not in _AS_GIVEN and _is_python_container(value)
            if is_from_python and not origins.is_called_from_port_function(sys._getframe()):
                return get_python_entry().call(entry, args, named, nargout)
            if index < len(names) and index < len(args):
                given[index] = converted(index, value)
        for name in named.keys() & names if named else ():
            named[name] = converted(names.index(name), named[name])
        if nargout is None:
            return body(*given, **named)
        if passes_nargout:
            named["nargout"] = nargout
        return calls.select_outputs(body(*given, **named), nargout)

    entry = wraps(body)(_entry_maker(kinds, passes_nargout)(body, general, converted))
    return entry


def function(body: Callable[..., Any]) -> Any:
    """Make a ported function check and convert its arguments, as its annotations say.

    A call returns all the declared outputs; with `nargout=`, the first so many.
    """
    port: Any = _entered(body)
    port.is_port = True
    if not hasattr(body, "octave_name"):
        port.octave_name = octave_name(body.__name__.removesuffix("_function") or body.__name__)
    calls.define(port)
    return port


def keep_name(body: Any) -> Any:
    """Mark a function whose Octave name ends in `_function`, the suffix of renamed functions."""
    body.octave_name = body.__name__
    return body


def anonymous(target: Any) -> Any:
    """`@oc.function` for `f = @(x) ...`; `@oc.anonymous("@(x) ...")` keeps its Octave text too."""
    if isinstance(target, str):
        return lambda body: calls.Handle(_entered(body), target)
    port = _entered(target)
    port.__name__ = "<lambda>"
    return port


def count_given(*args: Value) -> int:
    """`nargin`: a parameter that was not given is None."""
    return sum(value is not None for value in args)


def cell_row(values: tuple[Value, ...]) -> Array:
    """`varargin`."""
    return cell_array(map(_plain, values), None if values else (0, 0))


def cell_items(cell: Value) -> list[Value]:
    """The outputs in `varargout`."""
    if cell is not None and class_of(cell) != "cell":
        raise OctaveError("varargout must be a cell array object")
    return [] if cell is None else cell.ravel("F").tolist()
