"""Discrete Fourier transforms."""

import numpy as np
lazy from scipy.signal import resample

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed, fourier_transform
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.manipulation import reordered
from octport.runtime.argument_kinds import (
    EMPTY,
    INTEGER,
    NON_FLOAT,
    OTHER_EMPTY,
    SCALAR,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import along, flat, is_omitted, refuse_if, to_floating
from octport.runtime.values import Array, Value, from_array, to_array, to_int


def _mirror(array: Array, axes: list[int]) -> Array:
    """The conjugate at each negated frequency. The transform of a real signal is its own mirror."""
    return np.roll(np.flip(array, tuple(axes)), 1, axes).conj()


def _transform(array: Array, sizes: dict[int, Value], who: str) -> Value:
    """Transform along the axes in `sizes`, each padded or cut to its size if it has one."""
    shape = list(array.shape)
    for axis, size in sizes.items():
        shape[axis] = shape[axis] if is_omitted(size) else to_int(size, who)
    if min(shape) < 0:
        raise OctaveError(f"{who}: number of points N must be greater than zero")
    if not array.size or 0 in shape:
        return from_array(np.zeros(shape, array.real.dtype))
    axes, lengths = list(sizes), [shape[axis] for axis in sizes]
    is_real = array.dtype.kind == "f"
    result: Array = (np.fft.ifftn if who[0] == "i" else np.fft.fftn)(array, lengths, axes)
    # Rounding must not spoil the symmetries, or a round trip would not come back real.
    if list(array.shape) == shape and np.array_equal(array, _mirror(array, axes)):
        result = result.real.copy()
    if is_real and np.isfinite(result).all():
        result = (result + _mirror(result, axes)) / 2
    return from_array(result)


def _along_one(x: Value, n: Value, dim: Value, who: str) -> Value:
    reject_arguments(who, TEXT, x)
    array, axis = along(original := to_floating(x), dim, who)
    if array is not original:
        raise OctaveError(f"{who}: DIM must be a valid dimension along which to perform FFT")
    return _transform(array, {axis: n}, who)


def _along_all(x: Value, size: Value, who: str) -> Value:
    array = to_floating(x)
    sizes = [None] * array.ndim if size is None else list(flat(to_floating(size)))
    if len(sizes) != array.ndim:
        raise OctaveError(f"{who}: SIZE must be a vector of length ndims (A)")
    return _transform(array, dict(enumerate(sizes)), who)


@builtin(
    type_rule=fourier_transform,
    effects=ALLOCATES,
    numpy=[
        Pattern(
            "x: vector|matrix",
            "np.fft.fft({x}, axis={axis}).real",
            "x float",
            "fixed",
            example="[4 1 2 1]",
        ),
        Pattern("x: array", "np.fft.fft({x}, axis={axis})", "complex"),
        Pattern("x: vector|matrix, n: int", "np.fft.fft({x}, {n}, axis={axis})", "x complex"),
        Pattern("x: array, [], axis: int", "np.fft.fft({x}, axis={axis})", "complex"),
    ],
)
def fft(x: Value, n: Value = None, dim: Value = None) -> Value:
    """Discrete Fourier transform along a dimension."""
    decline_arguments("fft", NON_FLOAT & SCALAR, x)
    return _along_one(x, n, dim, "fft")


@builtin(
    type_rule=fourier_transform,
    effects=ALLOCATES,
    numpy=[
        Pattern(
            "x: vector|matrix",
            "np.fft.ifft({x}, axis={axis}).real",
            "x float",
            "fixed",
            example="[4 1 2 1]",
        ),
        Pattern("x: array", "np.fft.ifft({x}, axis={axis})", "complex"),
        Pattern("x: vector|matrix, n: int", "np.fft.ifft({x}, {n}, axis={axis})", "x complex"),
        Pattern("x: array, [], axis: int", "np.fft.ifft({x}, axis={axis})", "complex"),
    ],
)
def ifft(x: Value, n: Value = None, dim: Value = None) -> Value:
    """Inverse discrete Fourier transform along a dimension."""
    decline_arguments("ifft", NON_FLOAT & SCALAR, x)
    return _along_one(x, n, dim, "ifft")


@builtin(
    type_rule=computed(is_complex=True),
    effects=PURE,
    numpy=[Pattern("x: 2d", "np.fft.fft2({x})", "x complex")],
)
def fft2(x: Value, m: Value = None, n: Value = None) -> Value:
    """Two-dimensional Fourier transform."""
    decline_arguments("fft2", EMPTY | TEXT, x)
    reject_arguments("fft2", EMPTY | TEXT, m)
    return _transform(to_floating(x), {0: m, 1: n}, "fft2")


@builtin(
    type_rule=computed(is_complex=True),
    effects=PURE,
    numpy=[Pattern("x: 2d", "np.fft.ifft2({x})", "x complex")],
)
def ifft2(x: Value, m: Value = None, n: Value = None) -> Value:
    """Inverse two-dimensional Fourier transform."""
    decline_arguments("ifft2", EMPTY | TEXT, x)
    reject_arguments("ifft2", EMPTY | TEXT, m)
    return _transform(to_floating(x), {0: m, 1: n}, "ifft2")


@builtin(type_rule=dynamic, effects=PURE)
def fftn(x: Value, size: Value = None) -> Value:
    """Fourier transform along every dimension."""
    reject_arguments("fftn", OTHER_EMPTY | TEXT & ~EMPTY, x)
    reject_arguments("fftn", TEXT, size)
    return _along_all(x, size, "fftn")


@builtin(type_rule=dynamic, effects=PURE)
def ifftn(x: Value, size: Value = None) -> Value:
    """Inverse Fourier transform along every dimension."""
    reject_arguments("ifftn", OTHER_EMPTY | TEXT & ~EMPTY, x)
    reject_arguments("ifftn", TEXT, size)
    return _along_all(x, size, "ifftn")


@builtin(
    type_rule=reordered,
    effects=PURE,
    numpy=[Pattern("x: vector|matrix stored", "np.fft.fftshift({x})", "x same")],
)
def fftshift(x: Value, dim: Value = None) -> Value:
    """Move the zero frequency to the centre."""
    array, axis = along(to_array(x), dim, "fftshift")
    return from_array(np.fft.fftshift(array, None if dim is None else axis))


@builtin(
    type_rule=reordered,
    effects=PURE,
    numpy=[Pattern("x: vector|matrix stored", "np.fft.ifftshift({x})", "x same")],
)
def ifftshift(x: Value, dim: Value = None) -> Value:
    """Undo fftshift."""
    array, axis = along(to_array(x), dim, "ifftshift")
    return from_array(np.fft.ifftshift(array, None if dim is None else axis))


@builtin(type_rule=dynamic, effects=PURE)
def interpft(x: Value, n: Value, dim: Value = None) -> Value:
    """Resample periodic data at n points, through its Fourier transform."""
    reject_arguments("interpft", TEXT & ~SCALAR, x)
    decline_arguments("interpft", INTEGER, n)
    dim = 2 if dim is None and to_array(x).size == 1 else dim
    array, axis = along(to_floating(x), dim, "interpft")
    if (count := to_int(n, "interpft")) < 1:
        raise OctaveError("interpft: N must be a positive integer")
    refuse_if(not array.size, "interpft of no data")
    # Fewer points are picked from a finer curve, since resampling down would smooth it.
    stride = array.shape[axis] // count + 1
    fine = resample(array, count * stride, axis=axis)
    return from_array(fine.take(np.arange(count) * stride, axis))
