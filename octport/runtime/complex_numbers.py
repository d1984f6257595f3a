"""Complex arithmetic with the rounding, infinities and signed zeros of Octave's.

Octave uses C++'s `std::complex`. NumPy fuses and reorders its steps, which leaves `z .* conj(z)`
with a stray imaginary part. It also converts a real operand to complex, and omits the recovery of
infinities in C's Annex G: both turn an overflow into NaN.

Operands have one precision. Those of `multiply` and `divide` may both be real.
"""

import operator
from typing import Any

import numpy as np

from octport.runtime import libm
from octport.runtime.values import Array

_LOOP_LENGTH = 40  # up to this length a Python loop is faster than calls to NumPy
_BLOCK_LENGTH = 4096  # the temporaries of one block fit the processor's cache


def from_parts(real: Array, imaginary: Array) -> Array:
    """A complex array from real arrays of one precision."""
    result = np.empty(np.broadcast(real, imaginary).shape, np.result_type(real, np.complex64))
    result.real, result.imag = real, imaginary
    return result


def add(x: Array, y: Array) -> Array:
    if x.dtype.kind == y.dtype.kind:
        return x + y
    return from_parts(x.real + y.real, (x if x.dtype.kind == "c" else y).imag)


def subtract(x: Array, y: Array) -> Array:
    return x - y if y.dtype.kind != "c" or x.dtype.kind == "c" else from_parts(x - y.real, -y.imag)


def multiply(x: Array, y: Array) -> Array:
    if x.dtype.kind != "c" and y.dtype.kind != "c":
        return x * y
    if x.dtype.kind != "c":
        x, y = y, x
    if y.dtype.kind != "c":
        return from_parts(x.real * y, x.imag * y)
    real, imaginary = _multiply_parts(x.real, x.imag, y.real, y.imag)
    result = from_parts(real, imaginary)
    if (is_lost := _find_nan_pairs(real, imaginary)) is not None:
        result[is_lost] = _recover_product(*_select_parts(x, y, is_lost))
    return result


def _multiply_parts(a: Array, b: Array, c: Array, d: Array) -> tuple[Array, Array]:
    real, imaginary = a * c, a * d
    real -= b * d
    imaginary += b * c
    return real, imaginary


def _find_nan_pairs(real: Array, imaginary: Array) -> Array | None:
    """The mask of the elements whose parts are both NaN, or None if there are none."""
    mask = np.isnan(real)
    return mask if mask.any() and np.logical_and(mask, np.isnan(imaginary), mask).any() else None


def _select_parts(x: Array, y: Array, mask: Array) -> list[Array]:
    selected = (np.broadcast_to(operand, mask.shape)[mask] for operand in (x, y))
    return [part for operand in selected for part in (operand.real, operand.imag)]


def _to_unit(part: Array) -> Array:
    """1 for an infinite part and 0 for any other, with the part's sign."""
    return np.copysign(np.isinf(part), part)


def _recover_product(a: Array, b: Array, c: Array, d: Array) -> Array:
    """(a + bi)(c + di) where the plain formula gives two NaNs: infinite if any term is."""
    is_left_infinite, is_right_infinite = np.isinf(a) | np.isinf(b), np.isinf(c) | np.isinf(d)
    overflows = np.isinf(a * c) | np.isinf(b * d) | np.isinf(a * d) | np.isinf(b * c)

    def normalize_part(part: Array, is_infinite: Array) -> Array:
        return np.where(is_infinite, _to_unit(part), np.where(np.isnan(part), 0, part))

    a, b = normalize_part(a, is_left_infinite), normalize_part(b, is_left_infinite)
    c, d = normalize_part(c, is_right_infinite), normalize_part(d, is_right_infinite)
    scale = np.where(is_left_infinite | is_right_infinite | overflows, np.inf, np.nan)
    return multiply(from_parts(*_multiply_parts(a, b, c, d)), scale.astype(a.dtype))


def divide(x: Array, y: Array) -> Array:
    if y.dtype.kind != "c":
        return from_parts(x.real / y, x.imag / y) if x.dtype.kind == "c" else x / y
    if y.dtype == np.complex64:
        return _divide_with_scaling(x, y)
    if x.shape == y.shape and y.size <= _BLOCK_LENGTH:
        if y.size <= _LOOP_LENGTH:
            dividends, divisors = x.ravel().tolist(), y.ravel().tolist()
            if all(map(_is_moderate, dividends + divisors)):
                quotients = map(operator.truediv, map(complex, dividends), divisors, strict=True)
                return np.fromiter(quotients, complex, y.size).reshape(y.shape)
        return _divide_block(x, y, np.empty(y.shape, complex))
    flags: Any = ["external_loop", "buffered", "zerosize_ok"]
    operands: Any = [x, y, None]
    with np.nditer(operands, flags, buffersize=_BLOCK_LENGTH) as blocks:
        for block in blocks:
            _divide_block(*block)
        return blocks.operands[2]


def _is_moderate(number: complex) -> bool:
    """Whether Python's division, which does not scale its operands, gives C's bits for `number`."""
    real, imaginary = abs(number.real), abs(number.imag)
    return (1e-70 < real < 1e70 and (1e-70 < imaginary < 1e70 or not imaginary)) or (
        not real and 1e-70 < imaginary < 1e70
    )


def _divide_block(x: Array, y: Array, result: Array) -> Array:
    try:
        _divide_without_scaling(x.real, x.imag, y.real, y.imag, result)
    except FloatingPointError:
        result[...] = _divide_with_scaling(x, y)
    return result


@np.errstate(all="raise")
def _divide_without_scaling(a: Array, b: Array, c: Array, d: Array, result: Array) -> None:
    """Smith's method. It raises `FloatingPointError` wherever scaling could change `result`."""
    c, d = c.copy(), d.copy()  # contiguous
    major = np.where(abs(c) < abs(d), d, c)
    # One of these is the method's ratio and the other is 1, so one formula serves both branches.
    p, q = c / major, d / major
    np.square(p * q)  # underflows for a subnormal ratio, which has a formula of its own
    denominator = c * p + d * q
    np.divide(a * p + b * q, denominator, result.real)
    np.divide(b * p - a * q, denominator, result.imag)
    if not np.vdot(result, result).real < np.inf:
        raise FloatingPointError


@np.errstate(all="ignore")
def _divide_with_scaling(x: Array, y: Array) -> Array:
    divide_parts = _divide_singles if y.dtype == np.complex64 else _divide_doubles
    real, imaginary = divide_parts(x.real, x.imag, y.real, y.imag)
    result = from_parts(real, imaginary)
    if (is_lost := _find_nan_pairs(real, imaginary)) is not None:
        result[is_lost] = _recover_quotient(*_select_parts(x, y, is_lost))
    return result


def _divide_singles(*parts: Array) -> tuple[Array, Array]:
    """Double precision has the range for the plain formula."""
    a, b, c, d = (part.astype(np.float64) for part in parts)
    real, imaginary = _multiply_parts(a, b, c, -d)
    denominator = c * c + d * d
    return (real / denominator).astype(np.float32), (imaginary / denominator).astype(np.float32)


def _divide_doubles(a: Array, b: Array, c: Array, d: Array) -> tuple[Array, Array]:
    """Smith's method, with Baudin and Smith's scaling at the ends of the range."""
    limits = np.finfo(np.float64)
    is_steep = abs(c) < abs(d)
    major, minor = np.where(is_steep, d, c), np.where(is_steep, c, d)
    size, safe_size = abs(major), limits.max / 2 * limits.eps
    has_tiny_part = np.minimum(abs(a), abs(b)) < limits.tiny
    has_tiny_part &= np.maximum(abs(a), abs(b)) < safe_size
    scales_up = (size < limits.eps) | (has_tiny_part & (size < safe_size))
    if scales_up.any() or (size >= limits.max / 2).any():
        scale = np.where(scales_up, 1 / limits.eps, np.where(size >= limits.max / 2, 0.5, 1))
        a, b, major, minor = a * scale, b * scale, major * scale, minor * scale
    ratio = minor / major
    denominator = minor * ratio + major
    scaled_a, scaled_b = a * ratio, b * ratio
    if not (is_normal := abs(ratio) > limits.tiny).all():
        scaled_a = np.where(is_normal, scaled_a, minor * (a / major))
        scaled_b = np.where(is_normal, scaled_b, minor * (b / major))
    real = np.where(is_steep, scaled_a + b, scaled_b + a)
    imaginary = np.where(is_steep, scaled_b - a, b - scaled_a)
    return real / denominator, imaginary / denominator


def _recover_quotient(a: Array, b: Array, c: Array, d: Array) -> Array:
    """(a + bi) / (c + di) where the formula gives two NaNs: by zero, of infinity or by infinity."""
    infinity = np.full_like(c, np.inf)
    of_infinity = from_parts(*_multiply_parts(_to_unit(a), _to_unit(b), c, -d))
    by_infinity = from_parts(*_multiply_parts(a, b, _to_unit(c), -_to_unit(d)))
    return np.select(
        [
            (c == 0) & (d == 0),
            (np.isinf(a) | np.isinf(b)) & np.isfinite(c) & np.isfinite(d),
            (np.isinf(c) | np.isinf(d)) & np.isfinite(a) & np.isfinite(b),
        ],
        [
            multiply(from_parts(a, b), np.copysign(infinity, c)),
            multiply(of_infinity, infinity),
            multiply(by_infinity, np.zeros_like(c)),
        ],
        complex(np.nan, np.nan),
    )


def get_magnitude(array: Array) -> Array:
    """`abs` of a real or complex array. NumPy's complex `abs` is less accurate than `hypot`."""
    return np.hypot(array.real, array.imag) if array.dtype.kind == "c" else np.abs(array)


def accumulate_products(array: Array, axis: int) -> Array:
    """The running products along `axis`."""
    # Each step depends on the previous one, so NumPy takes its scalar loop, which does not fuse.
    result = np.multiply.accumulate(array, axis)
    if array.shape[axis] > 2 and np.isfinite(result).all():
        return result
    factors, products = np.moveaxis(array, axis, 0), np.moveaxis(result, axis, 0)
    for index in range(1, len(factors)):
        products[index] = multiply(products[index - 1], factors[index])
    return result


def raise_to_integer(base: Array, exponent: int) -> Array:
    """By repeated squaring."""
    count = abs(exponent)
    result = base.copy() if count % 2 else None
    while count := count // 2:
        base = _square(base)
        if count % 2:
            result = _multiply_by_one(base) if result is None else multiply(result, base)
    result = np.ones_like(base) if result is None else result
    return divide(np.ones(1, base.real.dtype), result) if exponent < 0 else result


def raise_scalar_to_integer(base: complex, exponent: int) -> complex:
    """As `raise_to_integer` for a positive `exponent`. Python's `**` raises on overflow."""
    result = base if exponent % 2 else 1 + 0j
    while exponent := exponent // 2:
        base *= base
        if exponent % 2:
            result *= base
    return result


def _square(array: Array) -> Array:
    """`multiply(array, array)`, in few steps even where most elements have overflowed."""
    result, a, b = np.empty_like(array), array.real.copy(), array.imag.copy()
    product = a * b
    np.add(product, product, result.imag)
    a *= a
    b *= b
    np.subtract(a, b, result.real)
    if np.isnan(product).any():  # an infinite square outweighs a NaN in the other part
        np.copyto(result.real, np.inf, where=(a == np.inf) & np.isnan(b))
        np.copyto(result.real, -np.inf, where=(b == np.inf) & np.isnan(a))
    return result


def _multiply_by_one(array: Array) -> Array:
    """(1 + 0i) times `array`, which changes only signed zeros and parts beside an Inf or NaN."""
    a, b = array.real, array.imag
    result = from_parts(a - 0 * b, b + 0 * a)
    for part, original in ((result.real, a), (result.imag, b)):
        np.copyto(part, original, where=np.isinf(original))
    return result


def _from_polar(magnitude: Any, angle: Any) -> Array:
    cosine, sine = (libm.get_ufunc(name)(angle) for name in ("cos", "sin"))
    return from_parts(magnitude * cosine, magnitude * sine)


def _to_complex(array: Array) -> Array:
    return array.astype(np.result_type(array, np.complex64), copy=False)


def raise_to_real(base: Array, exponent: Array) -> Array:
    """In polar form, for a real or complex `base`."""
    logarithm = np.log(_to_complex(base))
    magnitude = libm.get_ufunc("exp")(exponent * logarithm.real)
    result = _from_polar(magnitude, exponent * logarithm.imag)
    if (is_positive := (base.imag == 0) & (base.real > 0)).any():
        return np.where(is_positive, libm.raise_to_power(base.real, exponent), result)
    return result


def raise_to_complex(base: Array, exponent: Array) -> Array:
    """For a real or complex `base`, and an `exponent` that is taken as complex."""
    result = np.exp(multiply(_to_complex(exponent), np.log(_to_complex(base))))
    if base.dtype.kind == "c":
        return result
    angle = exponent.imag * libm.get_ufunc("log")(base)
    return np.where(base > 0, _from_polar(libm.raise_to_power(base, exponent.real), angle), result)
