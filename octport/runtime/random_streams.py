"""Random number streams that give Octave's numbers for a seed."""

import math
from functools import cache
from typing import Any

import numpy as np

from octport.runtime.errors import NotSupported
from octport.runtime.values import Array, cast

_WORDS = 624
_LAYERS = 256
_CHUNK = 1 << 15
_FEW = 24


class Twister:
    """Uniform numbers from a Mersenne Twister. Each distribution has its own, as in Octave."""

    def __init__(self) -> None:
        self.bits = np.random.MT19937()
        self.legacy = np.random.RandomState(self.bits)
        self.uniform = self.legacy.random_sample
        self.is_seeded = False

    def get_state(self) -> Array:
        state: Any = self.bits.state["state"]
        return np.append(state["key"], _WORDS + 1 - state["pos"]).astype(float).reshape(-1, 1)

    def set_state(self, numbers: Array) -> None:
        """Restore what `get_state` gave, or start afresh from any other numbers."""
        self.is_seeded = True
        words = cast(np.where(np.isfinite(numbers), numbers, 0), "uint32").ravel()[: _WORDS + 1]
        if len(words) > _WORDS and 0 < words[_WORDS] <= _WORDS:
            position = _WORDS + 1 - int(words[_WORDS])
            self.legacy.set_state(("MT19937", words[:_WORDS], position, 0, 0.0))
        else:
            self.legacy.seed(words.tolist() or [0])

    def one(self) -> float:
        return self.uniform()

    def many(self, count: int) -> Array:
        return self.uniform(count)

    def many_single(self, count: int) -> Array:
        mantissas = self.bits.random_raw(count) & 0xFFFFFF
        while not mantissas.all():
            kept = mantissas[mantissas != 0]
            mantissas = np.append(kept, self.bits.random_raw(count - len(kept)) & 0xFFFFFF)
        return (mantissas / 2.0**24).astype(np.float32)


class Ziggurat(Twister):
    """Normal or exponential numbers by Marsaglia and Tsang's ziggurat (2000), with 53-bit draws.

    An attempt takes two words of the stream, and the few that fall near the curve take more.
    """

    def __init__(self, is_normal: bool) -> None:
        super().__init__()
        self.is_normal = is_normal
        self.tail, self.widths, self.limits, self.heights = _layers(is_normal)
        self.tables = [np.array(table) for table in (self.widths, self.limits, self.heights)]

    def _split(self, low: Any, high: Any) -> tuple[Any, Any]:
        """The mantissa and the sign that two words stand for."""
        if self.is_normal:
            return (high & 0x3FFFFF) << 31 | low >> 1, 1 - 2 * (low & 1)
        return (high & 0x1FFFFF) << 32 | low, 1

    def _settle(self, mantissa: int, x: float, uniform: Any) -> float | None:
        """The result of an attempt outside its layer's core; None if it is rejected."""
        if layer := mantissa % _LAYERS:
            below, above = self.heights[layer], self.heights[layer - 1]
            return x if (above - below) * uniform() + below < _density(x, self.is_normal) else None
        if not self.is_normal:
            return self.tail - math.log(uniform())
        while True:
            excess = -(1 / self.tail) * math.log(uniform())
            if -2 * math.log(uniform()) > excess * excess:
                return -self.tail - excess if mantissa & _LAYERS else self.tail + excess

    def one(self) -> float:
        while True:
            mantissa, sign = self._split(*self.bits.random_raw(2).tolist())
            x = sign * mantissa * self.widths[mantissa % _LAYERS]
            if mantissa < self.limits[mantissa % _LAYERS]:
                return x
            if (settled := self._settle(mantissa, x, self.uniform)) is not None:
                return settled

    def many(self, count: int) -> Array:
        if count < _FEW:
            return np.array([self.one() for _ in range(count)])
        result, done = np.empty(count), 0
        while done < count:
            # No more attempts than numbers wanted, so the stream never runs ahead of Octave's.
            accepted = self._attempt(min(count - done, _CHUNK))
            result[done : done + len(accepted)] = accepted
            done += len(accepted)
        return result

    def many_single(self, count: int) -> Array:
        if self.is_seeded:  # Octave has a separate 32-bit ziggurat, with other numbers
            name = "randn" if self.is_normal else "rande"
            raise NotSupported(f'seeded {name}(..., "single")', f"use single({name}(...))")
        return self.many(count).astype(np.float32)

    def _attempt(self, count: int) -> Array:
        widths, limits, heights = self.tables
        words = self.bits.random_raw(2 * count).view(np.int64)
        low, high = words[0::2], words[1::2]
        mantissas, signs = self._split(low, high)
        layers = mantissas & (_LAYERS - 1)
        results = signs * mantissas * widths.take(layers)
        kept = mantissas < limits.take(layers)
        is_spent = np.zeros(count, bool)
        position = -1

        def uniform() -> float:
            nonlocal position
            position += 1
            if position >= count:
                return self.uniform()
            is_spent[position] = True
            return _fraction(low.item(position), high.item(position))

        # A doubtful attempt spends the words after its own. Where those are not simply one sure
        # attempt, the order matters; the rest can be settled all at once.
        doubtful = np.flatnonzero(~kept)
        is_close = np.diff(doubtful, prepend=-2, append=count) == 1
        in_turn = is_close[:-1] | is_close[1:] | (layers[doubtful] == 0)
        for attempt in doubtful[in_turn].tolist():
            if attempt > position:
                position = attempt
                settled = self._settle(mantissas.item(attempt), results.item(attempt), uniform)
                if settled is not None:
                    results[attempt], kept[attempt] = settled, True
        alone = doubtful[~in_turn & ~is_spent[doubtful]]
        below, above = heights[layers[alone]], heights[layers[alone] - 1]
        levels = (above - below) * _fraction(low[alone + 1], high[alone + 1]) + below
        kept[alone] = levels < _density(results[alone], self.is_normal)
        is_spent[alone + 1] = True
        return results[kept & ~is_spent]


def _fraction(first: Any, second: Any) -> Any:
    """The uniform number that two words of the twister stand for."""
    return ((first >> 5 << 26) + (second >> 6)) / 2**53


def _density(x: Any, is_normal: bool) -> Any:
    return (math.exp if type(x) is float else np.exp)(-0.5 * x * x if is_normal else -x)


@cache
def _layers(is_normal: bool) -> tuple[float, list[float], list[int], list[float]]:
    """Where the tail starts, and each layer's scale, core limit and height."""
    tail, area = (
        (3.6541528853610088, 0.00492867323399)
        if is_normal
        else (7.69711747013104972, 0.0039496598225815571993)
    )
    edges = [tail]
    while len(edges) < _LAYERS - 1:
        depth = -math.log(area / edges[0] + _density(edges[0], is_normal))
        edges.insert(0, math.sqrt(2 * depth) if is_normal else depth)
    outer = [area / _density(tail, is_normal), *edges]
    inner = [tail, 0.0, *edges[:-1]]
    limits = [int(core / edge * 2**53) for core, edge in zip(inner, outer, strict=True)]
    heights = [1.0, *(_density(edge, is_normal) for edge in edges)]
    return tail, [edge / 2**53 for edge in outer], limits, heights


class Congruential:
    """L'Ecuyer's combined generator (1988), which `rand("seed", s)` selects."""

    _MULTIPLIERS = (40014, 40692)
    _MODULI = (2147483563, 2147483399)

    def __init__(self, seed: float) -> None:
        halves = np.array([seed], "<f8").view("<i4").tolist()
        self.state = [
            (abs(half) % modulus if abs(half) > modulus else abs(half)) or 1
            for half, modulus in zip(halves, self._MODULI, strict=True)
        ]

    def get_seed(self) -> float:
        return np.array(self.state, "<i4").view("<f8")[0]

    def one(self) -> float:
        return self.many(1).item()

    def many(self, count: int) -> Array:
        return self.many_single(count).astype(float)

    def many_single(self, count: int) -> Array:
        first, second = (self._advance(which, count) for which in (0, 1))
        combined = (first - second - 1) % (self._MODULI[0] - 1) + 1
        return combined.astype(np.float32) * np.float32(4.656613057e-10)

    def _advance(self, which: int, count: int) -> Array:
        multiplier, modulus = self._MULTIPLIERS[which], self._MODULI[which]
        states = np.array([self.state[which]], np.int64)
        while len(states) <= count:
            states = np.append(states, states * pow(multiplier, len(states), modulus) % modulus)
        self.state[which] = states.item(count)
        return states[1 : count + 1]
