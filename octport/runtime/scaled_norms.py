"""Vector norms by Hammarling's running scale, which avoids overflow and rounds as Octave does."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from octport.runtime import libm
from octport.runtime.operators import ONE
from octport.runtime.values import DOUBLE, Array

# Up to this length a Python loop is faster than calls to NumPy.
_LOOP_LENGTH = 64
# A rising vector has a new maximum at each element, so splitting at maxima must stop somewhere.
_MAX_SPLITS = 24
_subtract_all: Any = np.subtract.reduce


def compute_scaled_norm(vector: Array, p: float = 2) -> Any:
    """The `p`-norm of a 1-D array, for a finite `p` above 0."""
    if p == 2 and vector.dtype is DOUBLE and len(vector) <= _LOOP_LENGTH:
        scale, total = _accumulate_by_element(map(abs, vector.tolist()), p)
        return ONE * (scale * math.sqrt(total))
    if vector.dtype.kind == "c" and p == 2:
        vector = np.ascontiguousarray(vector).view(vector.real.dtype)
    magnitudes = np.hypot(vector.real, vector.imag) if vector.dtype.kind == "c" else abs(vector)
    scale, total = _accumulate(magnitudes, p, _MAX_SPLITS)
    total = vector.real.dtype.type(total)
    return scale * (np.sqrt(total) if p == 2 else total ** (1 / type(total)(p)))


def compute_scaled_norms(array: Array, p: float, axis: int) -> Array:
    """The `p`-norm of each line along `axis`, which stays with length 1."""
    lines = np.moveaxis(array, axis, 0)
    if array.size < 32 * len(lines) or p != 2:
        return np.expand_dims(np.apply_along_axis(compute_scaled_norm, axis, array, p), axis)
    # With many lines, each step is taken for all of them at once.
    parts = (lines.real, lines.imag) if array.dtype.kind == "c" else (lines,)
    scale, total = np.zeros_like(parts[0][0]), np.ones_like(parts[0][0])
    for size in (abs(part[index]) for index in range(len(lines)) for part in parts):
        peak = np.maximum(scale, size)
        squares = np.where(size == scale, 1, np.minimum(scale, size) / peak) ** 2
        scale, total = peak, np.where(size > scale, total * squares + 1, total + squares)
    return np.expand_dims(scale * np.sqrt(total), axis)


def _accumulate(magnitudes: Array, p: float, split_count: int) -> tuple[Any, Any]:
    """The largest magnitude, and the sum of the `p`-th powers of all relative to it.

    It overwrites `magnitudes`.
    """
    is_double = magnitudes.dtype is DOUBLE
    if not split_count and is_double and p == 2 and len(magnitudes) > _LOOP_LENGTH:
        return _accumulate_by_running_maximum(magnitudes)
    if len(magnitudes) <= _LOOP_LENGTH or not split_count:
        return _accumulate_by_element(magnitudes.tolist() if is_double else magnitudes, p)
    peak_index = int(magnitudes.argmax())
    peak = magnitudes.item(peak_index) if is_double else magnitudes[peak_index]
    if not 0 < peak < np.inf:
        return peak, 1.0
    # After the first maximum the scale is constant, so the rest is one ordered sum.
    scale, total = _accumulate(magnitudes[:peak_index], p, split_count - 1)
    terms = magnitudes[peak_index:]
    terms[0] = scale
    terms /= peak
    terms = np.square(terms, terms) if p == 2 else libm.raise_to_power(terms, p)
    terms[0] = -(total * terms[0] + 1)
    return peak, -_subtract_all(terms)


def _accumulate_by_running_maximum(magnitudes: Array) -> tuple[Any, Any]:
    """`_accumulate` for the 2-norm of doubles that have many successive maxima."""
    magnitudes = magnitudes[(magnitudes != 0).argmax() :]
    scales = np.maximum.accumulate(magnitudes)
    if not 0 < (peak := scales.item(-1)) < math.inf:
        return peak, 1.0
    factors, terms = np.square(scales[:-1] / scales[1:]), np.square(magnitudes / scales)[1:]
    total = 1.0
    for factor, term in zip(factors.data, terms.data, strict=True):
        total = total * factor + term
    return peak, total


def _accumulate_by_element(magnitudes: Iterable[Any], p: float) -> tuple[Any, Any]:
    scale, total, is_square = 0.0, 1.0, p == 2
    for size in magnitudes:
        if size < scale:
            ratio = size / scale
            total += ratio * ratio if is_square else ratio**p
        elif size == scale:
            total += 1
        elif size > scale:
            ratio, scale = scale / size, size
            total = total * (ratio * ratio if is_square else ratio**p) + 1
        else:
            return size, 1.0  # NaN
    return scale, total
