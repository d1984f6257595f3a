"""A source file's bytes to text."""

import codecs
from pathlib import Path

from octport.diagnostics import Diagnostic, SourceError
from octport.syntax.limits import MAX_SOURCE_SIZE

_MOST_BYTES = 4 * MAX_SOURCE_SIZE + 4  # no encoding takes more for the longest source


def read_source(path: Path, encoding: str | None = None) -> str:
    """The text of `path`, with line ends as LF.

    It is UTF-8 unless `encoding` says otherwise. Bytes that do not decode become U+FFFD, as they
    do in Octave.
    """
    with open(path, "rb") as file:
        data = file.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise too_long(str(path))
    if encoding is None and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    try:
        text = data.decode(encoding or "utf-8", "replace")
    except (UnicodeError, LookupError) as error:
        advice = "name the file's encoding with --encoding, or save it as UTF-8"
        message = f"cannot be read as {encoding}: {error}"
        raise SourceError([Diagnostic(str(path), 1, 0, message, advice)]) from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        advice = "if it is UTF-16 text, pass --encoding utf-16-le, or save it as UTF-8"
        raise SourceError([Diagnostic(str(path), line, 0, "the file holds NUL bytes", advice)])
    return text


def too_long(
    path: str, line: int = 1, limit: str = f"{MAX_SOURCE_SIZE:,} characters"
) -> SourceError:
    message = f"the file is longer than the limit of {limit}"
    advice = "keep data in a data file, and read it with load"
    return SourceError([Diagnostic(path, line, 0, message, advice)])
