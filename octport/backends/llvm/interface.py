"""What `execution` exchanges with this back end. Importing it imports no compiler.

    plan = compiler.compile_loop(function, variables, remaining, ...)  # or UnsupportedError
    kernel = kernel.Kernel(plan, resolve_handle)  # a plan is plain data, and can be cached
    result = kernel.run(variables, remaining)  # None if the types differ: try another kernel

`function` is an outlined loop, which is compiled from the start of an iteration: before the test of
a `while`, before the body of a `do`. Its parameters are the variables that it may read, and its
outputs those that must be handed back. `variables` has the former, and any persistent variables.
The `values` of an `ir.For` are not evaluated: `remaining` replaces them.
"""

import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from octport.runtime.values import DOUBLE, Array, Value

type Variables = Mapping[str, Value]  # by Octave name; an undefined one is absent or None
# What is left of a `for` loop's values: a `range` or a 1-D array of doubles. None for other loops.
type LoopValues = range | Array | None


class HandleTarget(NamedTuple):
    key: Hashable  # a builtin's name, or plain data that identifies the user's function
    captured: Sequence[Value] = ()


type HandleResolver = Callable[[Value], HandleTarget | None]


class LoopResult(NamedTuple):
    """If the loop is neither left nor exhausted, a guard failed and its iteration was rolled back.

    A lower tier must run that iteration, and may then run the kernel again.
    """

    # The outputs that were assigned, as `from_array` gives them. No two share memory. An array
    # that the loop stores into is updated in place, so at entry it must own its memory.
    variables: dict[str, Value]
    iteration_count: int  # of `remaining`; 0 for other loops
    has_exited: bool  # by `break` or by its test, and not by running out of `remaining`
    saved_time: int  # estimated nanoseconds against Python; negative if the run did not pay
    # What a signal handler raised during the run. The caller assigns `variables`, then raises it.
    interruption: BaseException | None = None


class CompiledLoop(Protocol):
    def run(self, variables: Variables, remaining: LoopValues) -> LoopResult | None: ...


class UnsupportedError(Exception):
    """The loop, or one branch of it, is left to the lower tiers. The message says why."""

    line = 0  # of the statement that was not compiled


def can_iterate(values: range | Array | None) -> bool:
    """Whether `values` are `LoopValues`. A kernel would read any other array as doubles."""
    return values is None or isinstance(values, range) or (values.ndim, values.dtype) == (1, DOUBLE)


@cache
def is_available() -> bool:
    return sys.maxsize > 2**32 and find_spec("llvmlite") is not None
