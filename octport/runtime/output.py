"""Where a port's text and warnings go."""

import sys

from octport.runtime.errors import OctaveError

# "on", "off" or "error" by warning identifier; "all" is for those that are not listed.
warning_states = {"all": "on"}
last_warning = ("", "")


def write(text: str) -> None:
    """Write to the current standard output. Surrogate escapes in `text` are raw bytes."""
    stream = sys.stdout
    if not text.isascii() and getattr(stream, "errors", None) != "surrogateescape":
        text = _printable(text)
    stream.write(text)


def warn(message: str, identifier: str = "") -> None:
    """Issue an Octave warning on standard error, unless `warning off` has silenced it."""
    global last_warning
    state = warning_states.get(identifier, warning_states["all"])
    if state == "error":
        raise OctaveError(message, identifier)
    if state == "on":
        last_warning = (message, identifier)
        sys.stdout.flush()
        sys.stderr.write(_printable(f"warning: {message}\n"))


def _printable(text: str) -> str:
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
