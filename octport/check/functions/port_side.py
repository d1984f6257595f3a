"""Calling a port. This runs in the worker's process, unless the port was given as a function."""

import copy
import dis
import io
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from types import SimpleNamespace, TracebackType
from typing import Any, NamedTuple

import numpy as np

from octport.check.compare import compare
from octport.check.functions.conventions import Convention
from octport.check.functions.handles import (
    UntranslatableHandle,
    bind_handles,
    sample_port_handles,
)
from octport.check.functions.loading import load_function
from octport.check.results import Verdict
from octport.check.rounding import LeafPath
from octport.check.scripts.handles import HandleSample, SampledHandles
from octport.runtime.calls import takes_nargout
from octport.runtime.errors import AssumptionError, NotSupported
from octport.runtime.values import Value


class Target(NamedTuple):
    """Where a port is. `module` is its dotted name if it belongs to a package under `root`."""

    file: Path
    name: str
    root: Path
    module: str = ""


Port = Target | Callable[..., Any]


class PortCall(NamedTuple):
    convention: Convention
    args: Sequence[Value]
    nargout: int
    declared_nargout: int
    sampled_handles: SampledHandles


class ErrorKind(Enum):
    ASSUMPTION = auto()  # the input is outside what a generated port states
    RAISE_STATEMENT = auto()  # the port's own `raise` or `assert`
    ZERO_DIVISION = auto()  # of Python's own numbers
    INTEGER_REQUIRED = auto()  # a float as an index or a count
    UNTRANSLATABLE_HANDLE = auto()
    TIMEOUT = auto()


@dataclass
class CallResult:
    value: Value = None
    printed: str = ""
    mutated_positions: list[int] = field(
        default_factory=list
    )  # of arguments that the port wrote to
    handle_samples: dict[LeafPath, list[HandleSample]] = field(default_factory=dict)
    error: str = ""
    error_kind: ErrorKind | None = None
    error_location: tuple[str, int] | None = None  # the innermost file and line in the port


def check_port_loads(port: Port) -> CallResult:
    try:
        load_port(port)
    except (Exception, SystemExit) as error:
        return _describe_error(error, port)
    return CallResult()


def call_port(port: Port, call: PortCall) -> CallResult:
    original_args = call.convention.convert(call.args)
    args = [copy_argument(arg) for arg in original_args]
    try:
        value = invoke_port(load_port(port), bind_handles(args, call.convention), call)
        handle_samples = sample_port_handles(value, call.sampled_handles, call.convention)
    except UntranslatableHandle as error:
        return CallResult(error=str(error), error_kind=ErrorKind.UNTRANSLATABLE_HANDLE)
    except (Exception, SystemExit) as error:
        return _describe_error(error, port)
    pairs = enumerate(zip(args, original_args, strict=True))
    mutated_positions = [position for position, pair in pairs if is_mutated(*pair)]
    return CallResult(value, mutated_positions=mutated_positions, handle_samples=handle_samples)


def call_port_batch(port: Port, calls: Sequence[PortCall]) -> CallResult:
    """The value lists the results up to the first error, or those that two seconds allow."""
    results, deadline = [], time.monotonic() + 2
    for call in calls:
        with redirect_stdout(io.StringIO()) as printed:
            results.append(call_port(port, call))
        results[-1].printed = printed.getvalue()
        if results[-1].error or time.monotonic() > deadline:
            break
    return CallResult(results)


def invoke_port(function: Callable[..., Any], args: Sequence[Value], call: PortCall) -> Any:
    """A tuple of `call.nargout` values, or of as many as the port returns if that differs."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        has_nargout = takes_nargout(function)
        value = function(*args, nargout=call.nargout) if has_nargout else function(*args)
    if call.nargout == 0:
        return ()
    returns_requested = has_nargout and not call.convention.returns_all_outputs
    if (call.nargout if returns_requested else call.declared_nargout) == 1:
        return (value,)
    values = tuple(value) if isinstance(value, tuple | list) else (value,)
    return values if call.nargout == call.declared_nargout else values[: call.nargout]


def copy_argument(value: Value) -> Value:
    """A writable copy, in row-major order as a Python caller's arrays are."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.copy(order="C")
    return value if callable(value) else copy.deepcopy(value)


def is_mutated(after: Value, before: Value) -> bool:
    if isinstance(before, np.ndarray) and not before.dtype.hasobject:
        return after.shape != before.shape or after.tobytes() != before.tobytes()
    if isinstance(before, int | float | str | None) or callable(before):
        return False
    if type(before) is SimpleNamespace:
        return is_mutated(vars(after), vars(before))
    if type(before) is dict:
        return list(after) != list(before) or is_mutated([*after.values()], [*before.values()])
    if type(before) is list:
        return len(after) != len(before) or any(map(_is_item_changed, after, before, strict=True))
    return compare(after, before).verdict not in (Verdict.IDENTICAL, Verdict.UNCHECKED)


def _is_item_changed(after: Value, before: Value) -> bool:
    if type(after) is not type(before):
        return True
    if isinstance(before, int | float | str):
        return repr(after) != repr(before)  # NaN equals itself
    return is_mutated(after, before)


def load_port(port: Port) -> Callable[..., Any]:
    return load_function(port.file, port.name) if isinstance(port, Target) else port


def _describe_error(error: BaseException, port: Port) -> CallResult:
    result = CallResult(error=f"{type(error).__name__}: {error}".removesuffix(": "))
    if isinstance(error, SyntaxError) and error.filename:
        result.error_location = error.filename, error.lineno or 1
    traceback, is_own_raise = error.__traceback__, False
    while traceback:
        code = traceback.tb_frame.f_code
        if is_own_raise := _is_port_code(traceback, port):
            result.error_location = code.co_filename, traceback.tb_lineno
        is_own_raise &= dis.opname[code.co_code[traceback.tb_lasti]] == "RAISE_VARARGS"
        traceback = traceback.tb_next
    if isinstance(error, AssumptionError | NotSupported):
        result.error_kind = ErrorKind.ASSUMPTION
    elif isinstance(error, ZeroDivisionError):
        result.error_kind = ErrorKind.ZERO_DIVISION
    elif is_own_raise or (isinstance(error, np.linalg.LinAlgError) and "ingular" in str(error)):
        result.error_kind = ErrorKind.RAISE_STATEMENT
    elif isinstance(
        error, TypeError | IndexError | ValueError | OverflowError
    ) and "integer" in str(error):
        result.error_kind = ErrorKind.INTEGER_REQUIRED
    return result


def _is_port_code(traceback: TracebackType, port: Port) -> bool:
    module = traceback.tb_frame.f_globals.get("__name__", "")
    if module.startswith(
        ("octport.runtime", "octport.builtins", "octport.check", "octport.bridge")
    ):
        return False
    if module.startswith("octport.course"):  # a copied exercise still uses its helpers
        return True
    if isinstance(port, Target) and not port.module:
        return Path(traceback.tb_frame.f_code.co_filename).is_relative_to(port.root)
    package = port.module if isinstance(port, Target) else getattr(port, "__module__", "")
    return bool(module.partition(".")[0] == package.partition(".")[0])
