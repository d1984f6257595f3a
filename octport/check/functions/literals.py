"""A call written out as Octave and as Python, to the last bit, so that it can be run again."""

from collections.abc import Sequence

import numpy as np

from octport.runtime.values import Array, Struct, Value

MAX_ENTRY_COUNT = 150


class LiteralTooLong(Exception):
    """The value cannot be written out, or has more than `MAX_ENTRY_COUNT` entries."""


def format_octave_arguments(args: Sequence[Value]) -> str:
    return ", ".join(map(_format_octave, args))


def format_python_arguments(args: Sequence[Value]) -> str:
    return ", ".join(map(_format_python, args))


def _format_octave(value: Value) -> str:
    if isinstance(value, str):
        return _quote_string(value)
    if isinstance(value, Struct):
        fields = (
            f"{_quote_string(name)}, {{{_format_octave(item)}}}"
            for name, item in vars(value).items()
        )
        return f"struct({', '.join(fields)})"
    if callable(value):
        text, captured = getattr(value, "text", None), getattr(value, "captured", {})
        if not text:
            raise LiteralTooLong
        text = text if text.startswith("@") else f"@{text}"
        names, values = ", ".join(captured), format_octave_arguments(list(captured.values()))
        return f"feval(@({names}) {text}, {values})" if captured else text
    array = _to_small_array(value)
    size = ", ".join(map(str, array.shape))
    if array.dtype.kind == "O":
        items = format_octave_arguments(array.ravel("F").tolist())
        return f"{{{items}}}" if array.shape[0] == 1 else f"reshape({{{items}}}, {size})"
    if array.size == 0:
        text = f"zeros({size})"
    elif array.ndim > 2:
        text = f"reshape([{' '.join(map(_format_number, array.ravel('F')))}], {size})"
    else:
        text = "; ".join(" ".join(map(_format_number, row)) for row in array)
        text = text if array.size == 1 else f"[{text}]"
    classes = {"b": "logical", "i": array.dtype.name, "u": array.dtype.name}
    name = "single" if array.dtype.char in "fF" else classes.get(array.dtype.kind)
    is_double = not name or (name == "int64" and not array.dtype.metadata)
    return text if is_double else f"{name}({text})"


def _quote_string(text: str) -> str:
    if len(text) > 10 * MAX_ENTRY_COUNT:
        raise LiteralTooLong
    data = text.encode("utf-8", "surrogateescape")
    characters = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in data
    )
    return f'"{"".join(characters)}"'


def _format_number(number: np.generic) -> str:
    if isinstance(number, np.complexfloating):
        return f"complex({_format_number(number.real)},{_format_number(number.imag)})"
    if not isinstance(number, np.floating):
        return str(int(number.item()))
    return repr(float(number)).removesuffix(".0").replace("inf", "Inf").replace("nan", "NaN")


def _format_python(value: Value) -> str:
    if isinstance(value, str | int):
        return repr(value)
    if isinstance(value, list):
        return f"[{format_python_arguments(value)}]"
    if isinstance(value, Struct):
        fields = ", ".join(
            f"{name!r}: {_format_python(item)}" for name, item in vars(value).items()
        )
        return f"oc.Struct(**{{{fields}}})"
    if callable(value):
        return f"oc.Octave().eval({_format_octave(value)!r}, nargout=1)"
    array = _to_small_array(value)
    if array.dtype.kind == "O":
        items = format_python_arguments(array.ravel().tolist())
        return f"np.fromiter([{items}], object).reshape({array.shape})"
    text = repr(np.asarray(value).tolist()).replace("inf", "np.inf").replace("nan", "np.nan")
    is_default_dtype = array.dtype.name in ("float64", "complex128", "bool", "int64")
    if np.ndim(value) == 0:
        return text if is_default_dtype else f"np.{array.dtype.name}({text})"
    text = text if array.size else str(value.shape)
    dtype = "" if is_default_dtype else f", np.{array.dtype.name}"
    return f"np.{'array' if array.size else 'zeros'}({text}{dtype})"


def _to_small_array(value: Value) -> Array:
    if not isinstance(value, np.ndarray | np.generic | int | float | complex):
        raise LiteralTooLong
    array = np.atleast_2d(value)
    if array.size > MAX_ENTRY_COUNT or array.dtype.kind not in "biufcO":
        raise LiteralTooLong
    return array
