"""The worker's side of a call: loading a Python function or a translated `.m` file."""

import builtins
import io
import os
import random
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from octport.builtins.random_numbers import seed_all
from octport.check.interface import as_numbers
from octport.execution import describe_error, load_function
from octport.grading.call_result import CallResult, Failure
from octport.runtime import calls, figures
from octport.runtime.errors import AssumptionError, NotSupported
from octport.runtime.values import Array, Value
from octport.sandbox import import_file

_import_errors: defaultdict[tuple[Path, str], list[BaseException]] = defaultdict(list)


class CallTarget(NamedTuple):
    file: Path
    function_name: str
    nargout: int
    fixture_paths: Mapping[str, Path]  # by file name


def call_in_worker(target: CallTarget, args: Sequence[Value], is_first_call: bool) -> CallResult:
    try:
        figures.configure(None, False, "")
        with _redirect_open(target.fixture_paths):
            return _call_function(target, args, is_first_call)
    except Exception:
        return CallResult(failure=Failure.INTERNAL, message=traceback.format_exc())


@contextmanager
def _redirect_open(fixture_paths: Mapping[str, Path]) -> Iterator[None]:
    """Packages are imported from the student's own tree, so `__file__` can lead out of the copy."""
    original_open = builtins.open

    def open_fixture(file: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(file, str | os.PathLike):
            file = fixture_paths.get(os.path.basename(file), file)
        return original_open(file, *args, **kwargs)

    if fixture_paths:
        builtins.open = io.open = open_fixture
    try:
        yield
    finally:
        builtins.open = io.open = original_open


def _call_function(target: CallTarget, args: Sequence[Value], is_first_call: bool) -> CallResult:
    file, function_name, nargout, _ = target
    original_args = deepcopy(args)
    try:
        with np.errstate(all="ignore"):
            function = _load_function(file, function_name)
            if is_first_call:
                _seed_generators()
            is_port = getattr(function, "is_port", False)
            result = calls.call(function, *args, nargout=nargout) if is_port else function(*args)
    except (NotSupported, AssumptionError) as error:
        return CallResult(failure=Failure.UNSUPPORTED, message=_format_error(error))
    except NotImplementedError:
        return CallResult(is_unimplemented=True)
    except (Exception, SystemExit) as error:
        message = _format_error(error)
        if isinstance(error, NameError) and (causes := _import_errors[file, function_name]):
            message += f"\nperhaps because, as the file was loading: {causes[0]!r}"
        return CallResult(failure=Failure.ERROR, message=message)
    has_multiple_outputs = isinstance(result, tuple) or (isinstance(result, list) and nargout > 1)
    outputs = tuple(map(as_numbers, result[:nargout] if has_multiple_outputs else [result]))
    return CallResult(
        outputs,
        is_unimplemented=result is None,
        mutated_index=None if is_port else _find_mutated_index(args, original_args, outputs),
    )


def _find_mutated_index(
    args: Sequence[Value], original_args: Sequence[Value], outputs: Sequence[Array | None]
) -> int | None:
    """An argument that is updated in place and returned, as by `theta -= step`, does not count."""
    for index, (arg, original) in enumerate(zip(args, original_args, strict=True)):
        if isinstance(arg, np.ndarray) and not any(
            other is not None and np.array_equal(arg.ravel(), np.ravel(other))
            for other in (original, *outputs)
        ):
            return index
    return None


def _format_error(error: BaseException) -> str:
    return describe_error(error).removeprefix("error: ")


def _seed_generators() -> None:
    random.seed(1)
    np.random.seed(1)
    seed_all(1)


@cache
def _load_function(file: Path, function_name: str) -> Callable[..., Any]:
    if file.suffix != ".py":
        return load_function(file)
    # A submission often shares its file with a script, whose data or libraries may be absent.
    module = import_file(file, function_name, errors=_import_errors[file, function_name])
    return getattr(module, function_name)
