"""Getting the function that ports an Octave function out of its file, in a sandbox's worker."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from octport.check.definitions import list_function_names, normalize_name, select_name
from octport.check.policy import select_policy
from octport.runtime.spelling import variable_name
from octport.sandbox import import_file


@cache
def load_function(file: Path, octave_name: str) -> Callable[..., Any]:
    """By Octave's name, or its snake_case, or else the only function that `file` defines.

    A file that is named after the function must import as a whole. Of any other file, only what
    the function depends on is run.
    """
    is_shared = normalize_name(file.stem) != normalize_name(octave_name)
    is_sliced = is_shared and not select_policy(file).is_generated
    defined_name = select_name(octave_name, list_function_names(file)) if is_sliced else None
    module = import_file(file, defined_name)
    functions = {name: value for name, value in vars(module).items() if callable(value)}
    if name := defined_name or select_name(octave_name, functions):
        return getattr(module, name)  # type: ignore[no-any-return]
    public_functions = [
        function
        for name, function in functions.items()
        if getattr(function, "__module__", None) == module.__name__ and not name.startswith("_")
    ]
    if len(public_functions) == 1 or public_functions and hasattr(public_functions[0], "is_port"):
        return public_functions[0]
    raise LookupError(f"{file.name} defines no function {variable_name(octave_name)}")
