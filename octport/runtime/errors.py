"""The errors that ports raise, and where they arose."""

import sys
from collections.abc import Iterable, Sequence
from types import FrameType, TracebackType
from typing import NamedTuple

# Under `octport run`: the local variable that holds a function's specialised code, and the first
# parameter of a specialised loop.
VARIANT, LOOP_RESULTS = "_variant", "_results"


class CallLocation(NamedTuple):
    """A line of a port that is being executed."""

    port_file: str  # as in its code object
    port_line: int
    function_name: str | None  # as Octave has it; None in a script
    is_script: bool  # of the file


def locate_calls(traceback: TracebackType | None = None) -> list[CallLocation]:
    """The ports' frames, innermost first: those of `traceback`, then their callers."""
    entries, caller = [], traceback.tb_frame.f_back if traceback else sys._getframe()
    while traceback:
        entries.append((traceback.tb_frame, traceback.tb_lineno))
        traceback = traceback.tb_next
    entries.reverse()
    while caller:
        entries.append((caller, caller.f_lineno))
        caller = caller.f_back
    return [
        CallLocation(
            frame.f_code.co_filename,
            line,
            _get_function_name(frame),
            "_is_script" in frame.f_globals,
        )
        for frame, line in merge_tiers(entry for entry in entries if "oc" in entry[0].f_globals)
        if frame.f_globals.get("__name__") != "eval"
    ]


def merge_tiers(stack: Iterable[tuple[FrameType, int]]) -> list[tuple[FrameType, int]]:
    """`stack`, innermost first, without the frames that have passed their work on to tier 1."""
    merged, is_delegating = [], False
    for frame, line in stack:
        names = frame.f_code.co_varnames
        if not (is_delegating or (VARIANT in names and frame.f_locals.get(VARIANT))):
            merged.append((frame, line))
        is_delegating = LOOP_RESULTS in names
    return merged


def _get_function_name(frame: FrameType) -> str | None:
    if (name := frame.f_code.co_name) != "<module>":
        return getattr(frame.f_globals.get(name), "octave_name", "@<anonymous>")
    return None


class OctaveError(Exception):
    """An error that Octave raises too. A port's `catch err` binds one of these."""

    class_name = "struct"  # what `class` says of it; later Octaves say "MException"
    locations: Sequence[CallLocation] = ()  # where it arose; the first `catch` sets them

    def __init__(self, message: str, identifier: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.identifier = identifier


class NotSupported(OctaveError):
    """Octave can do this and octport cannot."""

    def __init__(self, what: str, advice: str = "") -> None:
        message = f"{what} is not supported by octport"
        super().__init__(f"{message}: {advice}" if advice else message, "octport:not-supported")


class AssumptionError(Exception):
    """A value is not of the kind that the port was written for.

    Octave would have gone on, so no `catch` in a port may swallow this.
    """


def undefined(name: str) -> OctaveError:
    return OctaveError(f"'{name}' undefined", "Octave:undefined-function")


def nonconformant(operation: str, left: tuple[int, ...], right: tuple[int, ...]) -> OctaveError:
    first, second = ("x".join(map(str, shape)) for shape in (left, right))
    return OctaveError(
        f"{operation}: nonconformant arguments (op1 is {first}, op2 is {second})",
        "Octave:nonconformant-args",
    )
