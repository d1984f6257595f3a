"""What `catch` makes of an error."""

import re

from octport.runtime import output
from octport.runtime.errors import NotSupported, OctaveError, locate_calls, undefined

# What a port's `try` catches: Octave's errors, and those that native NumPy raises in their place.
catchable = (
    OctaveError,
    LookupError,
    ValueError,
    NameError,
    TypeError,
    AttributeError,
    RecursionError,
    MemoryError,
)

last_error = OctaveError("")


def caught(error: Exception) -> OctaveError:
    """The Octave error that stands for `error`; `lasterr` remembers it."""
    global last_error
    if isinstance(error, NotSupported):
        output.warn(f"{error.message} (caught here, where Octave would go on)", error.identifier)
    if isinstance(error, OctaveError):
        last_error = error
    elif isinstance(error, NameError) and (name := re.search(r"'(\w+)'", str(error))):
        last_error = undefined(name[1])
    elif isinstance(error, IndexError):
        last_error = OctaveError(str(error), "Octave:index-out-of-bounds")
    elif isinstance(error, ValueError) and re.search("broadcast|matmul", str(error)):
        last_error = OctaveError(str(error), "Octave:nonconformant-args")
    else:
        last_error = OctaveError(str(error))
    last_error.locations = last_error.locations or locate_calls(error.__traceback__)
    return last_error
