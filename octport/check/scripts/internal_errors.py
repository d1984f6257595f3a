"""Telling a bug in the checker's hooks from an error of the port that they run inside."""

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InternalError(BaseException):
    """Its message is a traceback. Not an `Exception`, so that the port does not catch it."""


@contextmanager
def catch_internal_errors(port_directory: Path) -> Iterator[None]:
    """Raise `InternalError` for an exception that did not pass through the port's code."""
    try:
        yield
    except Exception as error:
        files = (frame.filename for frame in traceback.extract_tb(error.__traceback__))
        if any(file.startswith(f"{port_directory}{os.sep}") for file in files):
            raise
        raise InternalError(traceback.format_exc()) from error
