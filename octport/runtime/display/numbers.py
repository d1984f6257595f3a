"""Choosing one format for all the numbers of a value, and writing a number in it."""

import math
from typing import Any

import numpy as np

from octport.runtime.display import settings
from octport.runtime.templates import special_text
from octport.runtime.values import Array


class Format:
    """A field of `width` characters, filled by the printf conversion `conversion`."""

    def __init__(self, width: int, conversion: str) -> None:
        self.width = width
        self.conversion = conversion
        self.spec = f"%{width}{conversion}"

    def text(self, number: float) -> str:
        if number == 0 and isinstance(number, float):
            return "0".rjust(self.width)
        if self.conversion == "rat":
            text = _ratio(number, self.width or 10 + (number > 0))
            too_long = "/" not in text and self.width and len(text.lstrip("-")) > self.width - 3
            return ("*" if text == "0" or too_long else text).rjust(self.width)
        if not math.isfinite(number):
            return special_text(number).rjust(self.width)
        return self.spec % number


def _ratio(number: float, length: int) -> str:
    """The best continued fraction for `number` in under `length` characters, sign apart."""
    if not math.isfinite(number):
        return "0/0" if number != number else "1/0" if number > 0 else "-1/0"
    nearest = _nearest(number)
    text = str(nearest)
    if abs(number) >= 2**31 or nearest == number:
        return text
    top, bottom, last_top, last_bottom, rest = nearest, 1, 1, 0, number - nearest
    while rest and abs(flipped := 1 / rest) <= 2**31 - 1:
        step = _nearest(flipped)
        rest = flipped - step
        top, last_top = top * step + last_top, top
        bottom, last_bottom = bottom * step + last_bottom, bottom
        candidate = f"{top if bottom > 0 else -top}/{abs(bottom)}"
        if max(abs(top), abs(bottom)) >= 2**31 - 1 or len(candidate.lstrip("-")) >= length:
            break
        text = candidate
    return text


def _nearest(number: float) -> int:
    return int(math.copysign(math.floor(abs(number) + 0.5), number))


def count_digits(magnitude: float) -> int:
    """The number of digits before the point; negative for leading zeros after it."""
    return math.floor(math.log10(magnitude)) + 1 if 0 < magnitude < math.inf else 0


def _extremes(array: Array) -> tuple[int, int, bool]:
    """The digits of the largest and smallest finite magnitudes, and whether any is not finite."""
    sizes = np.abs(array)
    special = not math.isfinite(largest := sizes.max())
    if special:
        sizes = sizes[np.isfinite(sizes)]
        if not sizes.size:
            return 0, 0, True
        largest = sizes.max()
    return count_digits(largest), count_digits(sizes.min()), special


def _looks_whole(array: Array) -> bool:
    # Octave asks this of a matrix in single precision.
    with np.errstate(all="ignore"):
        rounded = array.astype(np.float32)
        return bool(((np.floor(rounded + 0.5) == rounded) | np.isnan(rounded)).all())


def _places(digits: int, precision: int) -> tuple[int, int]:
    """Places before and after the point that show `precision` significant digits."""
    if digits > 0:
        return digits, precision - digits if precision > digits else precision
    return 1, precision - digits if digits < 0 else max(precision - 1, 1)


def _choose(
    most: int, least: int, whole: bool, special: bool, single: bool, in_matrix: bool = True
) -> Format:
    """The format for numbers of `least` to `most` digits; its width has room for a sign."""
    longest = 8 if single else 16
    precision = min(settings.precision, longest)
    style = settings.style
    if style == "rat":
        return Format(9, "rat")
    if style == "bank":
        return Format(max(most, 1) + 4, ".2f")
    if style == "g":
        return Format(precision + 6, f".{precision}g")
    if whole:
        width = max(most, 3 if special else 1) + 1
        needed, fixed = most + in_matrix, Format(width, f".{width}g" if in_matrix else ".0f")
    else:
        before, after = map(max, _places(most, precision), _places(least, precision), strict=False)
        needed, fixed = before + after, Format(before + after + 2, f".{after}f")
    if style == "e" or needed > min(precision * 3 // 2, longest):
        long_exponent = max(most, most - least) > 100
        return Format(precision + 6 + long_exponent, f".{precision - 1}e")
    return fixed


def scalar_text(number: float, single: bool = False) -> str:
    special = not math.isfinite(number)
    if special and settings.style not in ("g", "rat"):
        return special_text(number).rjust(3)
    digits = count_digits(abs(number))
    chosen = _choose(digits, digits, special or number % 1 == 0, special, single, in_matrix=False)
    kind = chosen.conversion[-1]
    width = chosen.width - 1 if kind == "e" else chosen.width - 6 if kind == "g" else 0
    return Format(3 if settings.style == "bank" else width, chosen.conversion).text(number)


def matrix_format(matrix: Array) -> Format:
    most, least, special = _extremes(matrix)
    return _choose(most, least, _looks_whole(matrix), special, matrix.dtype == np.float32)


def range_format(base: float, step: float, limit: float) -> Format:
    least, most = sorted((abs(base), abs(limit)))
    whole = base % 1 == 0 and step % 1 == 0
    chosen = _choose(count_digits(most), count_digits(least), whole, False, False)
    if settings.style in ("auto", "e") and chosen.conversion[-1] in "ef":
        return Format(chosen.width + 1, chosen.conversion)
    return chosen


def complex_formats(matrix: Array) -> tuple[Format, Format]:
    """The formats of the real and the imaginary parts."""
    real, imaginary = _extremes(matrix.real), _extremes(matrix.imag)
    most, special = max(real[0], imaginary[0]), real[2] or imaginary[2]
    if matrix.size == 1:
        least = min(real[1], imaginary[1])
        whole = special or not (matrix.real % 1 or matrix.imag % 1)
    else:
        least = max(real[1], imaginary[1])
        whole = _looks_whole(matrix.real) and _looks_whole(matrix.imag)
    chosen = _choose(most, least, whole, special, matrix.dtype == np.complex64, matrix.size > 1)
    if matrix.size == 1 and settings.style == "rat":
        chosen = Format(0, "rat")
    elif matrix.size == 1 and chosen.conversion == ".0f" and (np.round(matrix) != matrix).any():
        chosen = Format(chosen.width, ".1g")
    has_sign = settings.style not in ("g", "rat")
    return chosen, Format(chosen.width - has_sign, chosen.conversion)


def complex_text(number: Any, real: Format, imaginary: Format) -> str:
    negative = number.imag == number.imag and math.copysign(1, number.imag) < 0
    return (
        f"{real.text(number.real)} {'-' if negative else '+'} {imaginary.text(abs(number.imag))}i"
    )
