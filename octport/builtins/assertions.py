"""`assert` and `validateattributes`."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.errors import error
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value
from octport.runtime.calls import handle_text
from octport.runtime.dimensions import describe
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import is_char, items_of, texts_of
from octport.runtime.templates import special_text
from octport.runtime.values import (
    DTYPES,
    INTEGER_CLASSES,
    Array,
    Value,
    cast,
    class_of,
    shape_of,
    to_array,
    to_float,
    to_numeric,
)


@builtin(type_rule=no_value, effects=Effect.STATE)
def assert_(observed: Value, *args: Value) -> None:
    """Raise an error unless a condition holds, or a value is as expected within a tolerance."""
    if not args or (class_of(observed) == "logical" and is_char(args[0])):
        holds = class_of(observed) in DTYPES and not is_char(observed)
        if not (holds and to_array(observed).size and to_array(observed).all()):
            error(*args or ["assert (cond) failed"])
    elif len(args) > 2:
        raise OctaveError("Invalid call to assert", "Octave:invalid-fun-call")
    elif reason := _difference(observed, *args):
        raise OctaveError(f"ASSERT errors for:  assert (cond,expected,tol)\n\n  {reason}")


def _difference(observed: Value, expected: Value, tolerance: Value = None) -> str | None:
    """The first way in which `observed` is not `expected`."""
    got, wanted = class_of(observed), class_of(expected)
    if got != wanted and (tolerance is None or wanted == "char" or not {got, wanted} <= {*DTYPES}):
        return f"Class {got} != {wanted}"
    if shape_of(observed) != shape_of(expected):
        sizes = f"O({describe(shape_of(observed))}) E({describe(shape_of(expected))})"
        return f"{sizes} Dimensions don't match"
    if wanted == "function_handle":
        same = handle_text(observed) == handle_text(expected)
        return None if same else "Function handles don't match"
    observed, expected = to_array(observed), to_array(expected)
    if wanted == "char":
        return None if observed.tobytes() == expected.tobytes() else "Strings don't match"
    if wanted in DTYPES:
        with np.errstate(all="ignore"):
            return _numeric_difference(observed, expected, tolerance)
    pairs = [(observed, expected)]
    if wanted == "struct":
        if set(observed.dtype.names) != set(expected.dtype.names):
            return "Structure fieldname mismatch"
        pairs = [(observed[name], expected[name]) for name in expected.dtype.names]
    # Inside a cell or struct there is always a tolerance, so classes of numbers may differ.
    inner = 0 if tolerance is None else tolerance
    items = (item for left, right in pairs for item in zip(left.flat, right.flat, strict=True))
    return next(filter(None, (_difference(*item, inner) for item in items)), None)


def _numeric_difference(observed: Array, expected: Array, tolerance: Value) -> str | None:
    kinds = ["complex" if array.dtype.kind == "c" else "real" for array in (observed, expected)]
    if tolerance is None and kinds[0] != kinds[1]:
        return " != ".join(kinds)
    got, wanted = to_numeric(observed), to_numeric(expected)
    specials = [_specials(array) for array in (got, wanted)]
    if specials[0] != specials[1]:
        return "'NaN', 'NA' or 'Inf' mismatch"
    classes = [class_of(got), class_of(wanted)]
    common = next((name for name in (*INTEGER_CLASSES, "single") if name in classes), "double")
    got, wanted = (
        np.nan_to_num(cast(array, common), nan=0, posinf=0, neginf=0) for array in (got, wanted)
    )
    gap = abs(got.astype(object) - wanted.astype(object) if "int" in common else got - wanted)
    allowed = to_numeric(0 if tolerance is None else tolerance)
    limit = np.where((allowed < 0) & (wanted != 0), abs(allowed * wanted), abs(allowed))
    if not (wrong := np.argwhere(gap > limit)).size:
        return None
    at = tuple(wrong[0])
    place = ",".join(str(subscript + 1) for subscript in at)
    return f"({place}) O {got[at]} E {wanted[at]} Abs err {gap[at]:g} exceeds tol {limit[at]:g}"


def _specials(array: Array) -> list[tuple[int, str]]:
    parts = np.stack([array.real, array.imag]).ravel()
    return [(at, special_text(parts[at])) for at in np.flatnonzero(~np.isfinite(parts)).tolist()]


def _steps(array: Array) -> Array:
    return np.diff(array.ravel(order="F").astype(float))


_SHAPE_TESTS: dict[str, Callable[[tuple[int, ...]], bool]] = {
    "2d": lambda shape: len(shape) == 2,
    "3d": lambda shape: len(shape) <= 3,
    "column": lambda shape: shape[1:] == (1,),
    "row": lambda shape: len(shape) == 2 and shape[0] == 1,
    "scalar": lambda shape: shape == (1, 1),
    "vector": lambda shape: len(shape) == 2 and 1 in shape,
    "square": lambda shape: shape == (shape[0],) * 2,
    "nonempty": lambda shape: 0 not in shape,
    "nonsparse": lambda shape: True,
}
_VALUE_TESTS: dict[str, Callable[[Array], Any]] = {
    "binary": lambda x: (x == 0) | (x == 1),
    "even": lambda x: x % 2 == 0,
    "odd": lambda x: x % 2 == 1,
    "integer": lambda x: np.ceil(x) == x,
    "real": lambda x: x.dtype.kind != "c",
    "finite": np.isfinite,
    "nonnan": lambda x: x == x,
    "nonnegative": lambda x: ~(x < 0),
    "nonzero": lambda x: x != 0,
    "positive": lambda x: ~(x <= 0),
    "decreasing": lambda x: _steps(x) < 0,
    "increasing": lambda x: _steps(x) > 0,
    "nondecreasing": lambda x: _steps(x) >= 0,
    "nonincreasing": lambda x: _steps(x) <= 0,
}
_BOUNDS = {
    ">": (operator.gt, "greater than", "greater"),
    ">=": (operator.ge, "greater than or equal to", "greater-equal"),
    "<": (operator.lt, "less than", "less"),
    "<=": (operator.le, "less than or equal to", "less-equal"),
}
_COUNTS: dict[str, tuple[Callable[[tuple[int, ...]], Any], str, str]] = {
    "numel": (np.prod, "elements", "numel"),
    "ncols": (operator.itemgetter(1), "columns", "numcols"),
    "nrows": (operator.itemgetter(0), "rows", "numrows"),
    "ndims": (len, "dimensions", "numdims"),
}
_FAMILIES = {"float": ("double", "single"), "integer": INTEGER_CLASSES}
_FAMILIES["numeric"] = _FAMILIES["float"] + INTEGER_CLASSES


@builtin(type_rule=no_value, effects=Effect.STATE)
def validateattributes(value: Value, classes: Value, attributes: Value, *context: Value) -> None:
    """Raise an error unless a value is of one of the classes and has all the attributes."""
    names = [item for item in context if isinstance(item, str)]
    subject = names[1] if len(names) > 1 else "input"
    if len(context) > len(names):
        place = int(to_float(context[-1], "validateattributes"))
        subject += f" (argument #{place})" if len(names) > 1 else f" {place}"
    subject = f"{names[0]}: {subject}" if names and names[0] else subject
    allowed, name = texts_of(classes, "validateattributes"), class_of(value)
    if allowed and not any(name in _FAMILIES.get(each, (each,)) for each in allowed):
        listed = " ".join(allowed)
        message = f"{subject} must be of class:\n\n  {listed}\n\nbut was of class {name}"
        raise OctaveError(message, "Octave:invalid-type")
    pending = items_of(attributes)
    while pending:
        if failure := _unmet(value, pending.pop(0).lower(), pending):
            raise OctaveError(f"{subject} must {failure[0]}", f"Octave:{failure[1]}")


def _unmet(value: Value, name: str, pending: list[Value]) -> tuple[str, str] | None:
    """What the attribute `name` asks for, and its identifier, if `value` lacks it."""
    shape = shape_of(value)
    if name in _SHAPE_TESTS or name in _VALUE_TESTS:
        by_shape = _SHAPE_TESTS.get(name)
        holds = by_shape(shape) if by_shape else np.all(_VALUE_TESTS[name](to_numeric(value)))
        return None if holds else (f"be {name}", f"expected-{name}")
    if name in _BOUNDS:
        (test, words, tag), bound = _BOUNDS[name], to_float(pending.pop(0), "validateattributes")
        return (
            None
            if test(to_numeric(value), bound).all()
            else (f"be {words} {bound:f}", f"expected-{tag}")
        )
    if name in _COUNTS:
        (measure, noun, tag), count = _COUNTS[name], to_float(pending.pop(0), "validateattributes")
        return None if measure(shape) == count else (f"have {count:g} {noun}", f"incorrect-{tag}")
    if name != "size":
        raise NotSupported(f"the attribute '{name}' of validateattributes")
    sizes = to_numeric(pending.pop(0)).ravel()
    padded = shape + (1,) * (len(sizes) - len(shape))
    if len(padded) == len(sizes) and ((sizes == padded) | np.isnan(sizes)).all():
        return None
    wanted = "x".join("N" if np.isnan(size) else f"{size:g}" for size in sizes)
    return f"be of size {wanted} but was {describe(shape)}", "incorrect-size"
