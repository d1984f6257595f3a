"""Giving the port's calls of Python's `time` module the clock readings that Octave had."""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from octport.check.scripts.replay_log import ReplayLog

_EPOCH_DAY = 719529  # the serial date of 1 January 1970
_SECONDS_PER_DAY = 86400
# The functions of Octave that each stands for in migrated code.
_COUNTERPARTS = {
    "perf_counter": ("tic", "toc"),
    "monotonic": ("tic", "toc"),
    "process_time": ("cputime",),
    "time": ("time", "now", "clock"),
}


def replay_clocks(log: ReplayLog, has_counterparts: bool) -> None:
    """Without `has_counterparts`, the calls of any clock alternate as `tic` and `toc`."""

    def is_called_by_port() -> bool:
        return sys._getframe(2).f_code.co_filename.startswith(str(log.port_directory))

    def read_clock(original: Callable[[], float], names: tuple[str, ...]) -> float:
        name = is_called_by_port() and (log.find_next_name(names) or _find_alternating_name(log))
        return _read_seconds(log, name) if name else original()

    def format_time(original: Callable[..., str], template: str, *moment: object) -> str:
        if moment or not is_called_by_port():
            return original(template, *moment)
        name = log.find_next_name(("now", "clock", "date"))
        if name == "date":
            log.read_entry(name)
        seconds = _read_seconds(log, name) if name in ("now", "clock") else None
        return original(template, time.localtime(seconds))

    for name, names in _COUNTERPARTS.items():
        setattr(time, name, partial(read_clock, getattr(time, name), names * has_counterparts))
    time.strftime = partial(format_time, time.strftime)


def _find_alternating_name(log: ReplayLog) -> str | None:
    stop_count, start_count = (log.positions.get(name, 0) for name in ("toc", "tic"))
    names = ("tic",) * (start_count <= stop_count) + ("toc", "time", "cputime")
    return next(filter(log.has_entry, names), None)


def _read_seconds(log: ReplayLog, name: str) -> float:
    """Every timer starts at 0, so that each `toc` is its own difference."""
    entry: Any = log.read_entry(name)
    entry = entry.ravel()
    if name == "tic":
        return 0.0
    if name == "now":
        return float(entry[0] - _EPOCH_DAY) * _SECONDS_PER_DAY - time.localtime().tm_gmtoff
    if name == "clock":
        year, month, day, hour, minute, second = map(int, fields := np.ravel(entry[0]))
        seconds = time.mktime((year, month, day, hour, minute, second, 0, 0, -1))
        return seconds + float(fields[5] % 1)
    return float(entry[0])
