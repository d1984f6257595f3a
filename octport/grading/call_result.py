"""The result of one call of a submission, in either language."""

from dataclasses import dataclass
from enum import Enum, auto

from octport.runtime.values import Array


class Failure(Enum):
    ERROR = auto()  # the submission raised it
    TIMEOUT = auto()
    CRASH = auto()
    UNSUPPORTED = auto()  # a limit of the translator's or the sandbox's, not the student's fault
    INTERNAL = auto()  # a fault of octport's; the message is its traceback


@dataclass
class CallResult:
    outputs: tuple[Array | None, ...] = ()  # None for an output that is not numeric
    failure: Failure | None = None
    message: str = ""  # of the failure
    is_unimplemented: bool = False  # a Python function that is `pass` or NotImplementedError
    mutated_index: int | None = None  # of an argument that a Python function overwrote

    @property
    def is_fatal(self) -> bool:
        """No further case is tried after this result."""
        return self.failure in (Failure.TIMEOUT, Failure.CRASH, Failure.INTERNAL)
