"""Installing a Python trace function for the duration of a block."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def set_trace(trace_function: Callable[..., Any] | None) -> Iterator[None]:
    previous = sys.gettrace()
    sys.settrace(trace_function)
    try:
        yield
    finally:
        sys.settrace(previous)
