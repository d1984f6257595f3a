"""Date vectors."""

import time

import numpy as np


def clock() -> np.ndarray:
    """The local time as [year, month, day, hour, minute, second]."""
    seconds = time.time()
    return np.array(time.localtime(seconds)[:6]) + [0, 0, 0, 0, 0, seconds % 1]


def etime(start: np.ndarray, stop: np.ndarray) -> float:
    """The seconds from the date vector `start` to the date vector `stop`."""
    first, last = (np.datetime64(f"{v[0]:04.0f}-{v[1]:02.0f}", "D") for v in (start, stop))
    return (last - first).astype(float) * 86400 + (stop - start)[2:] @ [86400, 3600, 60, 1]
