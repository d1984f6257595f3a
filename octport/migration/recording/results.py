"""What a recording gives."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from octport.analysis.observations import Observations
from octport.ir import nodes as ir
from octport.runtime.values import Value


class Status(StrEnum):
    FINISHED = "finished"
    RAISED = "raised"
    WAITS_FOR_INPUT = "waits for input"  # it asked for more lines than were given
    TIMED_OUT = "timed out"


class ScriptOutcome(NamedTuple):
    """The observations of a script that did not finish hold for the part that ran."""

    status: Status
    message: str = ""  # one line
    file_name: str = ""  # of the innermost .m file, where the script stopped
    line: int = 0
    script_line: int = 0  # of the script's own statement that was running
    input_count: int = 0  # of the lines that it read


class RecordedHandle(NamedTuple):
    """Stands for a function handle in a `CallSample`."""

    text: str  # `sin`, or `@(x) a * x`
    captured: dict[str, Value]


class CallSample(NamedTuple):
    """A call that returned. Values are in the runtime's forms (`runtime.values`)."""

    arguments: tuple[Value, ...]  # as many as were passed
    nargout: int
    origin: str  # "the call at ex1.m:52", or "generated inputs"
    global_values: dict[str, Value]  # of all global variables at the start of the call
    has_handles: bool = False  # there is a `RecordedHandle` in those values, at any depth


@dataclass
class Recording:
    observations: Observations
    outcomes: dict[str, ScriptOutcome] = field(default_factory=dict)  # by stem
    # Of named functions, subfunctions too: some calls of each signature and nargout, and those
    # that first reached a branch.
    samples: dict[ir.Function, list[CallSample]] = field(default_factory=dict)
    # The named functions of which no call returned, each with the reason.
    unexercised: dict[ir.Function, str] = field(default_factory=dict)
