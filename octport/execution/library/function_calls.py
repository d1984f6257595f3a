"""Calling functions, asking about the present call, and the search path."""

import os
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path
from types import FrameType

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import STRING_COLUMN, dynamic, never_returns, no_value, returns
from octport.builtins.rules.callbacks import forwarded_call
from octport.runtime import calls, output, search_path, workspace
from octport.runtime.errors import CallLocation, NotSupported, OctaveError, locate_calls
from octport.runtime.spelling import octave_name
from octport.runtime.values import Value, cell_array, from_array, struct_dtype, to_float, to_text
from octport.types import value_type as t
lazy from octport.execution.loader import import_sources
lazy from octport.execution.tracebacks import source_line


@builtin(type_rule=forwarded_call, effects=Effect.CALLS_FUNCTION | Effect.FORWARDS_ARGUMENTS)
def feval(function: Value, *args: Value, nargout: int = 1) -> Value:
    """Call a function by its handle or name."""
    if isinstance(function, str) and not calls.find_function(function):
        caller = workspace.caller().f_globals.get("__file__")
        if source := search_path.find_unported(function, caller):
            with import_sources(Path(source)):
                return feval(calls.to_function(function, "feval"), *args, nargout=nargout)
    return calls.call(calls.to_function(function, "feval"), *args, nargout=nargout)


@builtin(type_rule=returns(t.STRING), effects=ALLOCATES | Effect.DISPLAYS_ARGUMENTS)
def func2str(function: Value) -> str:
    """The name or text of a handle."""
    if not callable(function):
        raise OctaveError("func2str: FCN_HANDLE argument must be a valid function handle")
    return calls.handle_text(function)


@builtin(type_rule=returns(t.STRING), effects=ALLOCATES | Effect.DISPLAYS_ARGUMENTS)
def formula(function: Value) -> str:
    """The text of an inline function."""
    return function.formula if isinstance(function, calls.Inline) else func2str(function)


@builtin(type_rule=returns(STRING_COLUMN), effects=ALLOCATES)
def argnames(function: Value) -> Value:
    """The arguments of an inline function."""
    return cell_array(function.names, (len(function.names), 1))


def _count_declared(function: Value, function_name: str) -> Value:
    if function is None:
        raise OctaveError(f"'{function_name}' undefined", "Octave:undefined-function")
    target = calls.to_function(function, function_name)
    while isinstance(target, calls.Handle):
        target = target.function
    if function_name == "nargout" or target.__module__ and target.__module__.startswith("octport."):
        raise NotSupported(f"{function_name} of this function")
    code = getattr(target, "__wrapped__", target).__code__
    return np.float64(-code.co_argcount - 1 if code.co_flags & 0x04 else code.co_argcount)


@builtin(type_rule=returns(t.make_integers(-256, 256).as_scalar()), effects=PURE)
def nargin(function: Value = None) -> Value:
    """How many arguments a function declares."""
    return _count_declared(function, "nargin")


@builtin(type_rule=dynamic, effects=PURE)
def nargout(function: Value = None) -> Value:
    """Inside a function, how many outputs are requested."""
    return _count_declared(function, "nargout")


def _check_count(name: str, low: Value, high: Value, too_few: str, too_many: str) -> None:
    count = workspace.caller().f_locals[name]
    if not to_float(low, name) <= count <= to_float(high, name):
        raise OctaveError(f"{name}chk: {too_few if count < low else too_many}")


@builtin(type_rule=no_value, effects=Effect.READS_VARIABLES)
def narginchk(low: Value, high: Value) -> None:
    """Raise unless the number of arguments is in this range."""
    _check_count("nargin", low, high, "not enough input arguments", "too many input arguments")


@builtin(type_rule=no_value, effects=Effect.READS_VARIABLES)
def nargoutchk(low: Value, high: Value) -> None:
    """Raise unless the number of outputs is in this range."""
    _check_count("nargout", low, high, "Not enough output arguments.", "Too many output arguments.")


@builtin(type_rule=dynamic, effects=PURE)
def nargchk(low: Value, high: Value, count: Value) -> Value:
    """A message if `count` is outside the range, else empty."""
    if count < low or count > high:
        return "Not enough input arguments." if count < low else "Too many input arguments."
    return np.zeros((0, 0))


@builtin(type_rule=never_returns, effects=Effect.STATE)
def print_usage() -> None:
    """Raise the error for an invalid call to the present function."""
    name = octave_name(workspace.caller().f_code.co_name)
    raise OctaveError(f"Invalid call to {name}", "Octave:invalid-fun-call")


def _describe_call(location: CallLocation) -> tuple[str, str, Value]:
    """The .m file, function name and line."""
    if not (source := source_line(location.port_file, location.port_line)):
        raise NotSupported(f"the call stack without the .m file of {location.port_file}")
    path, line = source
    name = location.function_name or path.stem
    if not (location.is_script or name in (path.stem, "@<anonymous>")):
        name = f"{path.stem}>{name}"
    return os.path.abspath(path), name, np.float64(line)


def _get_source_stem(frame: FrameType) -> str:
    return os.path.splitext(frame.f_globals.get("__file__") or "")[0]


@builtin(type_rule=returns(t.STRING), effects=Effect.STATE)
def mfilename(option: Value = None) -> str:
    """The name of the running file."""
    path = _get_source_stem(workspace.caller())
    return {"fullpath": path, "fullpathext": path + ".m"}.get(option, os.path.basename(path))


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def dbstack(
    skip: Value = 0, *, nargout: int = 0, locations: Sequence[CallLocation] | None = None
) -> Value:
    """The calls in progress, or those at `locations`, innermost first, with their .m lines."""
    locations = locate_calls() if locations is None else locations
    entries = list(map(_describe_call, locations[int(to_float(skip, "dbstack")) :]))
    if nargout == 0:
        output.write(
            "stopped in:\n\n" + "".join(f"  {name} at line {line:g}\n" for _, name, line in entries)
        )
        return None
    stack = np.array(entries, struct_dtype(["file", "name", "line"])).reshape(-1, 1)
    return (from_array(stack), np.float64(1)) if nargout > 1 else from_array(stack)


def _parse_directories(args: tuple[Value, ...], function_name: str) -> list[str]:
    texts = [
        to_text(arg, function_name)
        for arg in args
        if isinstance(arg, str) and arg not in ("-begin", "-end")
    ]
    return [
        os.path.abspath(os.path.expanduser(path))
        for text in texts
        for path in text.split(os.pathsep)
        if path
    ]


@builtin(type_rule=no_value, effects=Effect.CHANGES_PATH)
def addpath(*args: Value) -> None:
    """Look for functions in these directories too."""
    directories = _parse_directories(args, "addpath")
    for directory in filterfalse(os.path.isdir, directories):
        output.warn(f"addpath: {directory}: No such file or directory")
    others = [path for path in search_path.added if path not in directories]
    at_end = bool(args) and (
        args[-1] == "-end" or (not isinstance(args[-1], str) and args[-1] == 1)
    )
    search_path.added[:] = [*others, *directories] if at_end else [*directories, *others]


@builtin(type_rule=no_value, effects=Effect.CHANGES_PATH)
def rmpath(*args: Value) -> None:
    """Stop looking for functions in these directories."""
    directories = _parse_directories(args, "rmpath")
    search_path.added[:] = [path for path in search_path.added if path not in directories]


@builtin(type_rule=no_value, effects=Effect.CHANGES_PATH)
def restoredefaultpath() -> None:
    """Stop looking for functions in any directory that `addpath` added."""
    search_path.added.clear()


@builtin(type_rule=dynamic, effects=Effect.READS_FILES)
def genpath(directory: Value) -> str:
    """A directory and all those inside it, for `addpath`."""
    paths = []
    for path, subdirectories, _ in os.walk(to_text(directory, "genpath")):
        subdirectories[:] = sorted(
            name for name in subdirectories if name[0] not in ".@+" and name != "private"
        )
        paths.append(path)
    return os.pathsep.join(paths)
