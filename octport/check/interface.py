"""What other packages may use of `check`. `lint-imports` holds `grading` to it.

The imports are lazy, so that a worker process loads only what it uses.
"""

lazy from octport.check.causes import Cause, Diagnosis
lazy from octport.check.compare import compare
lazy from octport.check.forms import as_numbers, fit_shape, to_octave_shape
lazy from octport.check.functions.conventions import Convention
lazy from octport.check.functions.literals import (
    LiteralTooLong,
    format_octave_arguments,
    format_python_arguments,
)
lazy from octport.check.reports.console import Screen
lazy from octport.check.results import EXIT_OK, EXIT_UNCHECKED, EXIT_WRONG, format_count
lazy from octport.check.runner import in_parallel

__all__ = [
    "EXIT_OK",
    "EXIT_UNCHECKED",
    "EXIT_WRONG",
    "Cause",
    "Convention",
    "Diagnosis",
    "LiteralTooLong",
    "Screen",
    "as_numbers",
    "compare",
    "fit_shape",
    "format_count",
    "format_octave_arguments",
    "format_python_arguments",
    "in_parallel",
    "to_octave_shape",
]
