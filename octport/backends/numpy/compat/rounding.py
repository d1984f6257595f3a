"""Rounding, remainders and conversion to integer classes."""

import numpy as np
from numpy.typing import DTypeLike


def round_half_away(x: np.ndarray | float) -> np.ndarray | float:
    """Round halves away from zero; NumPy rounds them to the even neighbour."""
    truncated = np.trunc(x)
    with np.errstate(invalid="ignore"):
        return truncated + np.sign(x) * (np.abs(x - truncated) >= 0.5)


def saturate(x: np.ndarray | float, dtype: DTypeLike) -> np.ndarray:
    """Round to an integer dtype and clip to its range. NaN becomes 0."""
    limits = np.iinfo(np.dtype(dtype).name)
    rounded = round_half_away(np.nan_to_num(np.asarray(x, dtype=np.longdouble)))
    return np.clip(rounded, limits.min, limits.max).astype(dtype)


def mod(x: np.ndarray | float, y: np.ndarray | float) -> np.ndarray:
    """`x % y`, but `x` where `y` is 0, and 0 where `y` divides `x` up to rounding error."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient = np.divide(x, y)
        is_near = np.abs(quotient / np.round(quotient) - 1) < np.finfo(float).eps
        remainder = x - np.floor(quotient) * y
    remainder = np.where(is_near & (np.round(y) != y), 0, np.copysign(remainder, y))
    return np.where(np.equal(y, 0), x, remainder)[()]


def rem(x: np.ndarray | float, y: np.ndarray | float) -> np.ndarray:
    """Like `mod`, but with the sign of `x`, and NaN where `y` is 0."""
    remainder = np.copysign(mod(np.abs(x), np.abs(y)), x)
    return np.where(np.equal(y, 0), np.nan, remainder)[()]
