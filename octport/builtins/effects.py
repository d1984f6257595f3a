"""What a call to a builtin does besides computing its result."""

from enum import IntFlag, auto
from functools import cache
from typing import TYPE_CHECKING


class Effect(IntFlag):
    PURE = 0  # the result may be an argument, or a view of one
    ALLOCATES = auto()  # every output is in memory of its own
    RETAINS_ARGUMENTS = auto()  # puts an argument, uncopied, into a container or into hidden state
    FORWARDS_ARGUMENTS = auto()  # an output may keep an argument's form, such as a 1x1 array
    PRESERVES_ARRAY = auto()  # the first output is an array, even if 1x1, if the first argument is
    DISTINGUISHES_STATEMENT = auto()  # its nargout defaults to 1, but 0 gives another value
    DISPLAYS_ARGUMENTS = auto()  # reveals a handle's text, or that a matrix is stored compactly
    # The side effects.
    CONSOLE = auto()
    RANDOM = auto()
    READS_FILES = auto()
    WRITES_FILES = auto()
    GRAPHICS = auto()
    STATE = auto()  # settings, the clock, the last error, a `containers.Map`
    READS_LAST_ERROR = auto()  # and so reveals the message of an error that was caught
    CHANGES_PATH = auto()  # makes other function files visible
    CHANGES_DIRECTORY = auto()  # the working directory
    CALLS_FUNCTION = auto()  # given as a handle or by name
    RUNS_SCRIPT = auto()  # the file that its first argument names
    READS_VARIABLES = auto()  # by name, in the workspace of the call
    LISTS_VARIABLES = auto()  # reveals which variables exist
    WRITES_VARIABLES = auto()
    REMOVES_VARIABLES = auto()
    USES_CALLER_WORKSPACE = auto()

    if not TYPE_CHECKING:  # uncached, these take a tenth of the time of porting
        __and__, __or__ = cache(IntFlag.__and__), cache(IntFlag.__or__)


PURE, ALLOCATES = Effect.PURE, Effect.ALLOCATES
# A call with none of these can be repeated, or left out, unnoticed.
SIDE_EFFECTS = Effect(2 * max(Effect) - Effect.CONSOLE)
CHANGES_VARIABLES = Effect.WRITES_VARIABLES | Effect.REMOVES_VARIABLES
USES_VARIABLES = Effect.READS_VARIABLES | CHANGES_VARIABLES
# What code that is only known at run time may do, other than to its caller's variables.
# A port does not expect it to change the path, so a function that it makes visible is an error.
UNKNOWN_EFFECTS = ~(
    Effect.ALLOCATES
    | Effect.PRESERVES_ARRAY
    | Effect.READS_LAST_ERROR
    | Effect.RUNS_SCRIPT
    | USES_VARIABLES
    | Effect.LISTS_VARIABLES
    | Effect.USES_CALLER_WORKSPACE
    | Effect.CHANGES_PATH
    | Effect.CHANGES_DIRECTORY
)
