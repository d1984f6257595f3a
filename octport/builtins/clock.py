"""Timers and the current time."""

import os
import time

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import returns, returns_on_request, statement
from octport.runtime import output
from octport.runtime.calls import select_outputs
from octport.runtime.errors import OctaveError
from octport.runtime.values import Value, class_of, to_float
from octport.types import value_type as t
lazy from octport.builtins.dates import datenum, datestr

_started: float | None = None


@builtin(type_rule=statement, effects=Effect.STATE)
def tic(*, nargout: int = 0) -> Value:
    """Start the stopwatch, or give a start for `toc`."""
    global _started
    if nargout:
        return np.uint64(time.time() * 1e6)
    _started = time.perf_counter()
    return None


@builtin(type_rule=returns_on_request(t.NUMBER), effects=Effect.STATE | Effect.CONSOLE)
def toc(start: Value = None, *, nargout: int = 0) -> Value:
    """The seconds since `tic`."""
    if start is not None:
        if class_of(start) != "uint64":
            raise OctaveError("toc: invalid ID")
        seconds = time.time() - to_float(start, "toc") / 1e6
    elif _started is None:
        raise OctaveError("toc: function called before timer initialization with 'tic()'")
    else:
        seconds = time.perf_counter() - _started
    if nargout:
        return np.float64(seconds)
    output.write(f"Elapsed time is {seconds:g} seconds.\n")
    return None


@builtin(
    type_rule=returns(t.NUMBER), effects=Effect.STATE, numpy=[Pattern("", "time.time()", "scalar")]
)
def time_() -> Value:
    """The seconds since 1970."""
    return np.float64(time.time())


@builtin(
    type_rule=returns(t.NUMBER),
    effects=Effect.STATE,
    numpy=[Pattern("", "time.process_time()", "scalar")],
)
def cputime(*, nargout: int = 1) -> Value:
    """The processor seconds used: in all, by the program and by the system."""
    total, system = np.float64(time.process_time()), np.float64(os.times().system)
    return select_outputs((total, total - system, system), nargout)


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ONE, t.make_extent(6))),
    effects=Effect.STATE,
    numpy=[Pattern("", "octave_compat.clock()", "row")],
)
def clock(*, nargout: int = 1) -> Value:
    """The local time as `[year, month, day, hour, minute, second]`."""
    seconds = time.time()
    local = time.localtime(seconds)
    vector = np.array([[*local[:5], local.tm_sec + seconds % 1]])
    return select_outputs((vector, np.float64(local.tm_isdst)), nargout)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.STATE)
def now() -> Value:
    """The local time as a serial day."""
    return datenum(clock())


@builtin(
    type_rule=returns(t.STRING),
    effects=Effect.STATE,
    numpy=[Pattern("", 'time.strftime("%d-%b-%Y")', "text")],
)
def date_() -> Value:
    """Today as `dd-mmm-yyyy`."""
    return datestr(now(), 1)
