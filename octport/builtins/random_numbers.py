"""Random numbers. After the same seed they are Octave's own."""

import math
import sys
from typing import Any

import numpy as np

from octport.builtins.effects import ALLOCATES, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.constructors import filled, permutation, random_integers
from octport.runtime import dimensions
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import as_row, flat, invalid_call, is_whole, to_real
from octport.runtime.random_streams import Congruential, Twister, Ziggurat
from octport.runtime.values import (
    DTYPES,
    Struct,
    Value,
    cast,
    cell_array,
    from_array,
    to_float,
    to_int,
    to_text,
)
from octport.types import value_type as t

_FLINTMAX = 2**53


class _Streams(dict[str, Any]):
    """The twister behind each of rand, randn and rande, made on first use."""

    def __missing__(self, name: str) -> Twister:
        stream = self[name] = Twister() if name == "rand" else Ziggurat(is_normal=name == "randn")
        return stream


_twisters = _Streams()
# Takes the place of rand's twister from `rand("seed", s)` until a state is next set.
_congruential: Congruential | None = None


def seed_all(seed: int) -> None:
    """Act as `rand("state", seed); randn("state", seed)`."""
    rand("state", seed)
    randn("state", seed)


def stream_of(who: str) -> Any:
    return _congruential if _congruential and who == "rand" else _twisters[who]


def _control(who: str, keyword: str, setting: Value = None) -> Value:
    """Query or set a generator's state."""
    global _congruential
    if keyword not in ("state", "twister", "seed"):
        raise OctaveError(f"{who}: unrecognized string argument")
    if setting is None:
        if keyword != "seed":
            return _twisters[who].get_state()
        if _congruential and who == "rand":
            return _congruential.get_seed()
        raise NotSupported(f'{who}("seed") as a query', f'save and restore {who}("state")')
    if isinstance(setting, str) and setting == "reset":
        _twisters.pop(who, None)
        _congruential = None
    elif keyword != "seed":
        _twisters[who].set_state(flat(to_real(setting, who)))
        _congruential = None
    elif who == "rand":
        _congruential = Congruential(to_float(setting, who))
    else:
        # Repeatable, though not the numbers of Octave's old generators.
        _twisters[who].set_state(np.array([to_float(setting, who)]).view(np.uint32))
    return None


def _draw(who: str, args: tuple[Value, ...]) -> Value:
    if 0 < len(args) < 3 and type(args[0]) is type(args[-1]) is int and args[0] == args[-1] == 1:
        return np.float64(stream_of(who).one())
    precision = "double"
    if args and isinstance(args[-1], str) and args[-1] in ("single", "double"):
        precision, args = args[-1], args[:-1]
    if args and isinstance(args[0], str):
        return _control(who, *args)
    shape, stream = dimensions.parse(args, who), stream_of(who)
    count = math.prod(shape)
    numbers = stream.many(count) if precision == "double" else stream.many_single(count)
    return from_array(numbers.reshape(shape, order="F"))


@builtin(
    type_rule=filled(t.make_doubles(sys.float_info.min, 1, may_be_nan=False), is_random=True),
    effects=ALLOCATES | Effect.RANDOM,
)
def rand(*args: Value) -> Value:
    """Uniform random numbers between 0 and 1; or get or set the generator's state."""
    if args or _congruential:
        return _draw("rand", args)
    return np.float64(_twisters["rand"].uniform())


@builtin(
    type_rule=filled(t.make_doubles(-100, 100, may_be_nan=False), is_random=True),
    effects=ALLOCATES | Effect.RANDOM,
)
def randn(*args: Value) -> Value:
    """Standard normal random numbers; or get or set the generator's state."""
    return _draw("randn", args) if args else np.float64(_twisters["randn"].one())


@builtin(
    type_rule=filled(t.make_doubles(0, may_be_nan=False), is_random=True),
    effects=ALLOCATES | Effect.RANDOM,
)
def rande(*args: Value) -> Value:
    """Exponential random numbers with mean 1; or get or set the generator's state."""
    return _draw("rande", args)


def _bounds(bounds: Value) -> tuple[int, int]:
    if isinstance(bounds, float | int) and bounds >= 1 and bounds % 1 == 0:
        return 1, int(bounds)
    ends = flat(to_real(bounds, "randi"))
    if not (ends.size and is_whole(ends) and np.isfinite(ends).all()):
        raise OctaveError("randi: IMIN and IMAX must be integer bounds")
    low, high = (1, ends[0]) if ends.size == 1 else ends[:2]
    if high < low:
        raise OctaveError(f"randi: require {'IMAX >= 1' if ends.size == 1 else 'IMIN <= IMAX'}")
    return int(low), int(high)


@builtin(type_rule=random_integers, effects=ALLOCATES | Effect.RANDOM)
def randi(bounds: Value, *args: Value) -> Value:
    """Random whole numbers from 1 to `bounds`, or between the two `bounds`."""
    low, high = _bounds(bounds)
    span = high - low + 1
    if max(-low, high, span) >= _FLINTMAX:
        raise OctaveError("randi: IMIN, IMAX and their range must be smaller than flintmax()")
    class_name = "double"
    if args and isinstance(args[-1], str):
        class_name, args = args[-1], args[:-1]
        if class_name not in DTYPES or class_name in ("char", "logical"):
            raise OctaveError(f"randi: unknown requested output CLASS '{class_name}'")
    shape = dimensions.parse(args, "randi") if args else (1, 1)
    count = math.prod(shape)
    # Rejection sampling, with ten standard deviations of spare draws: Octave takes as many.
    bucket = _FLINTMAX // span
    accepted_share = bucket * span / _FLINTMAX
    expected = count / accepted_share
    draws = math.ceil(expected + 10 * math.sqrt(expected - count))
    stream = stream_of("rand")
    if count == 1 and class_name == "double":
        for draw in stream.many(draws).tolist():
            if (offset := math.floor(math.floor(draw * _FLINTMAX) / bucket)) < span:
                return np.float64(low + offset)
    offsets = np.empty(0)
    while len(offsets) < count:
        offsets = np.floor(np.floor(stream.many(draws) * _FLINTMAX) / bucket)
        offsets = offsets[offsets < span]
    return from_array(cast((low + offsets[:count]).reshape(shape, order="F"), class_name))


@builtin(type_rule=permutation, effects=ALLOCATES | Effect.RANDOM)
def randperm(n: Value, m: Value = None) -> Value:
    """A random permutation of 1 to n, or its first m elements."""
    total = to_int(n, "randperm")
    count = total if m is None else to_int(m, "randperm")
    if total < 0 or count < 0:
        raise OctaveError("randperm: M and N must be non-negative")
    if count > total:
        raise OctaveError(f"randperm: M ({count}) must be no larger than N ({total})")
    places = np.arange(count)
    partners = places + (stream_of("rand").many(count) * (total - places)).astype(np.int64)
    # A Fisher-Yates shuffle that stores only what has moved, as n may be huge.
    moved: dict[int, int] = {}
    chosen = []
    for place, partner in enumerate(partners.tolist()):
        chosen.append(moved.get(partner, partner))
        moved[partner] = moved.pop(place, place)
    return as_row(np.array(chosen) + 1.0)


@builtin(type_rule=dynamic, effects=Effect.RANDOM)
def rng(seed: Value = None, generator: Value = "twister", *, nargout: int = 0) -> Value:
    """Seed rand and randn, or save and restore their state."""
    if to_text(generator, "rng") != "twister":
        raise NotSupported(f'the generator "{generator}" of rng')
    before = None
    if nargout or seed is None:
        if _congruential:
            raise NotSupported('saving the state with rng after rand("seed", ...)')
        states = cell_array([rand("state"), randn("state")])
        before = Struct(Type="twister", Seed="Not applicable", State=states)
    if isinstance(seed, Struct):
        for who, state in zip(("rand", "randn"), seed["State"].flat, strict=True):
            _control(who, "state", state)
    elif isinstance(seed, str):
        if seed not in ("default", "shuffle"):
            raise invalid_call("rng")
        for who in ("rand", "randn"):
            _control(who, "state", 0 if seed == "default" else "reset")
    elif seed is not None:
        if to_float(seed, "rng") < 0:
            raise OctaveError("rng: SEED must be a positive integer")
        seed_all(seed)
    return before
