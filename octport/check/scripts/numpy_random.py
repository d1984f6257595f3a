"""Giving Octave's draws to a hand-written port that asks `numpy.random` for them."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from octport.check.scripts.replay_log import ReplayLog


class _ReplayedDraws:
    """NumPy's functions, by name. Each returns None if Octave made no matching draw."""

    def __init__(self, log: ReplayLog) -> None:
        self._log = log

    def _read_scaled(self, name: str, size: Any, offset: Any = 0.0, scale: Any = 1.0) -> Any:
        draws = self._log.read_draws(name, _get_shape(size))
        return None if draws is None else (offset + scale * draws)[()]

    def rand(self, *size: int) -> Any:
        return self._read_scaled("rand", size)

    def randn(self, *size: int) -> Any:
        return self._read_scaled("randn", size)

    def random(self, size: Any = None) -> Any:
        return self._read_scaled("rand", size)

    random_sample = random

    def standard_normal(self, size: Any = None) -> Any:
        return self._read_scaled("randn", size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return self._read_scaled("rand", size, low, high - low)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._read_scaled("randn", size, loc, scale)

    def integers(self, low: int, high: Any = None, size: Any = None, endpoint: bool = False) -> Any:
        low, high = (0, low) if high is None else (low, high)
        # A range from 0 is taken as subscripts, if Octave's ran from 1.
        for shift in (0, 1) if low == 0 else (0,):
            positions = dict(self._log.positions)
            bounds = (low + shift, high - 1 + endpoint + shift)
            if (draws := self._log.read_draws("randi", _get_shape(size), bounds)) is not None:
                return (draws.astype(int) - shift)[()]
            self._log.positions = positions
        return None

    randint = integers

    def permutation(self, x: Any) -> Any:
        return self.choice(x, x if np.ndim(x) == 0 else len(x), replace=False)

    def choice(self, a: Any, size: Any = None, replace: bool = True) -> Any:
        items = np.arange(a) if np.ndim(a) == 0 else np.asarray(a)
        if replace or np.ndim(size):
            indices = self.integers(len(items), size=size)
            return None if indices is None else items[indices]
        order = self._log.read_permutation(len(items), size or 1)
        return None if order is None else items[order.astype(int) - 1][() if size else 0]


def _get_shape(size: Any) -> tuple[int, ...]:
    return () if size is None else tuple(map(int, np.ravel(size)))


def _is_library_frame(frame: FrameType) -> bool:
    """The draws of SciPy or scikit-learn correspond to none of Octave's."""
    is_installed = "site-packages" in frame.f_code.co_filename
    return is_installed and not frame.f_globals.get("__name__", "").startswith("octport.course")


def _wrap_generator(replay: Callable[..., Any], original: Callable[..., Any]) -> Callable[..., Any]:
    def draw(*args: Any, **kwargs: Any) -> Any:
        fallback = original(*args, **kwargs)
        if _is_library_frame(sys._getframe(1)):
            return fallback
        try:
            draws = replay(*args, **kwargs)
        except TypeError:  # an option that Octave has no counterpart of
            return fallback
        return fallback if draws is None else draws

    return draw


def replay_numpy_random(log: ReplayLog) -> None:
    draws = _ReplayedDraws(log)
    names = [name for name in vars(_ReplayedDraws) if not name.startswith("_")]

    def patch(target: Any, original: Any) -> Any:
        for name in names:
            if hasattr(original, name):
                setattr(
                    target, name, _wrap_generator(getattr(draws, name), getattr(original, name))
                )
        return target

    class Generator(np.random.Generator):
        """Unlike NumPy's own, its instances take attributes."""

    def default_rng(seed: Any = None) -> Any:
        if isinstance(seed, np.random.Generator):
            return seed
        generator = Generator(original_default_rng(0 if seed is None else seed).bit_generator)
        return patch(generator, generator)

    original_default_rng = np.random.default_rng
    np.random.seed(0)
    patch(np.random, np.random)
    np.random.default_rng = default_rng
