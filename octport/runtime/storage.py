"""How Octave would store a value: the type names in its messages, and its special matrices."""

import numpy as np

from octport.runtime.values import (
    INTEGER_CLASSES,
    Array,
    Value,
    class_of,
    form_of,
    shape_of,
    to_array,
    with_form,
)


def matrix_form(value: Value) -> str | None:
    """Whether Octave holds `value` as a "diagonal" or "permutation" matrix, or neither."""
    form = form_of(value)
    if form == "diagonal":
        fits = np.count_nonzero(value) == np.count_nonzero(value.diagonal())
    elif form == "permutation":
        ones = value == 1
        fits = np.count_nonzero(value) == len(value) and ones.any(0).all() and ones.any(1).all()
    else:
        return None
    return form if fits else None


def keep_form(result: Value, form: str | None) -> Value:
    """Mark `result` with `form`, unless it has none or is a scalar."""
    return with_form(result, form) if form and type(result) is np.ndarray else result


def diagonal_matrix(entries: Array, shape: tuple[int, ...]) -> Array:
    """A full matrix with `entries` down its diagonal."""
    matrix = np.zeros(shape, entries.dtype)
    along = np.arange(entries.size)
    matrix[along, along] = entries.ravel()
    return matrix


def type_name(value: Value) -> str:
    """What Octave's `typeinfo` says."""
    name, scalar = class_of(value), shape_of(value) == (1, 1)
    layout = "scalar" if scalar else "matrix"
    if name in ("double", "single"):
        form = matrix_form(value)
        if type(form_of(value)) is tuple:
            return "double_range"
        precision = "float " if name == "single" else ""
        domain = "complex " if to_array(value).dtype.kind == "c" else ""
        return precision + domain + (f"{form} matrix" if form else layout)
    if name in INTEGER_CLASSES:
        return f"{name} {layout}"
    return {
        "logical": "bool" if scalar else "bool matrix",
        "char": "string",
        "cell": "cell",
        "struct": "scalar struct" if scalar else "struct",
        "function_handle": "function handle",
    }.get(name, "object")
