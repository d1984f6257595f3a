"""Writing many numbers at once, by working out their digits with array arithmetic."""

import numpy as np

from octport.runtime.display.numbers import Format
from octport.runtime.values import Array

_MOST_DIGITS = 9
_SPACE, _ZERO, _MINUS, _PLUS, _POINT, _E = b" 0-+.e"


def fields(numbers: Array, field: Format) -> Array | None:
    """The characters of `field.text` for a vector of numbers, a row each.

    None if the format has too many digits for this method, or a number overflows its field.
    """
    width, style = field.width, field.conversion[-1]
    places = int(field.conversion[1:-1]) if style in "ef" else 0
    end = width - 4 if style == "e" else width
    if end - 1 - bool(places) > _MOST_DIGITS:
        return None
    characters = np.full((width, numbers.size), _SPACE, np.uint8)
    sizes = np.abs(numbers, dtype=float)
    zeros = sizes == 0
    with np.errstate(all="ignore"):
        exponents = np.floor(np.log10(sizes + zeros)) if style == "e" else 0
        scaled = sizes * 10.0 ** (places - exponents)
        whole = np.rint(scaled)
        # Scaling rounds, so whatever is close to a tie or a limit is left to the exact method.
        sure = abs(scaled - whole) < 0.4999
        sure &= whole < 10 ** (places + 1 if style == "e" else end - 1 - bool(places))
        if style == "e":
            sure &= (scaled >= 10**places) & (abs(exponents) < 100)
            _write_exponents(characters[end:], np.where(sure, exponents, 0).astype(np.int8))
        elif not places:
            sure &= scaled == whole
    _write_digits(characters[:end], np.where(sure, whole, 0).astype(np.uint32), places, numbers < 0)
    characters[:-1] = np.where(zeros, np.uint8(_SPACE), characters[:-1])
    for at in np.flatnonzero(~(sure | zeros)):
        if len(text := field.text(float(numbers[at]))) > width:
            return None
        characters[:, at] = np.frombuffer(text.encode(), np.uint8)
    return characters.T


def _write_exponents(characters: Array, exponents: Array) -> None:
    characters[0] = _E
    characters[1] = np.where(exponents < 0, _MINUS, _PLUS)
    characters[2] = abs(exponents) // 10 + _ZERO
    characters[3] = abs(exponents) % 10 + _ZERO


def _write_digits(characters: Array, rest: Array, places: int, negative: Array) -> None:
    """Fill from the right: the digits, with a point before the last `places`, then the sign."""
    units = places + bool(places)
    sign = np.where(negative, np.uint8(_MINUS), np.uint8(_SPACE))
    for position, column in enumerate(characters[::-1]):
        if places and position == places:
            column[:] = _POINT
            continue
        higher = rest // 10
        column[:] = rest - higher * 10 + _ZERO
        if position > units:
            finished = rest == 0
            column[:] = np.where(finished, sign, column)
            sign = np.where(finished, np.uint8(_SPACE), sign)
        rest = higher
