"""octport's exact tier behind the interface of an Octave session, for when there is no Octave."""

import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

import octport
from octport.bridge import (
    Call,
    CallError,
    FunctionHandle,
    Octave,
    OctaveCrashed,
    OctaveTimeout,
    Outcome,
)
from octport.bridge.errors import Frame
from octport.check.forms import map_leaves
from octport.check.translation import make_handle
from octport.execution import describe_error
from octport.execution.loader import import_sources
from octport.runtime import builtin_index, calls, dynamic, figures, functions, output, search_path
from octport.runtime.formats.closures import captured_by
from octport.runtime.values import Value, cell_array, copy
from octport.sandbox import Sandbox

type Session = Octave | ExactSession
_SHIELDED_CALL = re.compile(r'builtin\("(\w+)"(?:, )?')
_LOCATION = re.compile(r"(?m)^    (.+\.m):(\d+)  ")
_RECURSION_LIMIT = 4000  # Octave's 256 calls
_imports = ExitStack()  # in the worker: the loader of the working directory's .m files


class ExactSession:
    """A confined worker that runs the `.m` files of a sandbox, with `Octave`'s `batch`."""

    def __init__(self, sandbox: Sandbox, timeout: float = 60) -> None:
        self._directory, self._timeout = sandbox.working_directory, timeout
        self._worker = sandbox.open_worker()
        self._sources: dict[str, str] = {}
        self._is_stale = False

    def __enter__(self) -> ExactSession:
        self._worker.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._worker.close()

    def override(self, sources: dict[str, str]) -> None:
        """The translator must see which builtins a helper calls, so helpers are not shielded."""
        for name, source in sources.items() - self._sources.items():
            text = _SHIELDED_CALL.sub(r"\1(", source)
            (self._directory / f"{name}.m").write_text(text, encoding="utf-8")
            self._is_stale = True
        self._sources |= sources

    def batch(self, requests: Iterable[Call], timeout: float | None = None) -> list[Outcome]:
        return [self._call(call, timeout or self._timeout) for call in requests]

    def run_job(self, job: Callable[..., Any], *args: Any, timeout: float) -> Outcome:
        """Call `job` in the worker. Its value is the only output, and may hold handles."""
        reply = self._worker.run(_run_job, job, *args, timeout=timeout)
        if reply.timed_out:
            return Outcome(error=OctaveTimeout(f"octport {reply.error}"))
        if reply.error:
            return Outcome(error=OctaveCrashed(reply.error.splitlines()[-1]))
        return Outcome((pickle.loads(reply.value),), reply.printed)

    def _call(self, call: Call, timeout: float) -> Outcome:
        is_stale, self._is_stale = self._is_stale, False
        reply = self.run_job(_call_function, self._directory, is_stale, call, timeout=timeout)
        if reply.error:
            return reply
        outputs, error, warning = reply.outputs[0]
        return Outcome(outputs, reply.printed, error, warning)


def _run_job(job: Callable[..., Any], *args: Any) -> bytes:
    """The worker's own pickler would drop the handles."""
    return pickle.dumps(job(*args), pickle.HIGHEST_PROTOCOL)


def prepare_process(helpers: dict[str, Callable[..., Value]]) -> None:
    """Make `helpers` callable from `.m` files, and keep their code out of the user's cache."""
    os.environ["OCTPORT_CACHE"] = tempfile.mkdtemp()
    np.seterr(all="ignore")
    sys.setrecursionlimit(_RECURSION_LIMIT)
    functions.is_quiet = True
    figures.configure(enabled=False)

    def resolve(name: str, *args: Value, **kwargs: Any) -> Value:
        if name in helpers:
            return helpers[name](*args)
        return dynamic.resolve(name, *args, **kwargs)

    octport.resolve = resolve  # type: ignore[attr-defined]


def export_value(value: Value) -> Value:
    """A copy in the forms that the bridge gives."""

    def export_leaf(leaf: Value) -> Value:
        if isinstance(leaf, bool):
            return np.bool_(leaf)
        if isinstance(leaf, int | float):
            return np.float64(leaf)
        if callable(leaf) and not isinstance(leaf, FunctionHandle):
            text = calls.handle_text(leaf)
            captured = captured_by(leaf, text) if text.startswith("@") else {}
            return FunctionHandle(
                text, **{key: export_value(item) for key, item in captured.items()}
            )
        return copy(leaf)

    return map_leaves(value, export_leaf)


def export_error(error: BaseException, directory: Path) -> CallError:
    """With the `.m` lines, in the form of an error of Octave's."""
    heading, _, frames = describe_error(error).removeprefix("error: ").partition("\n  in ")
    stack = (Frame(directory / name, int(line), "") for name, line in _LOCATION.findall(frames))
    return CallError(heading, getattr(error, "identifier", ""), tuple(stack))


def _import_value(value: Value) -> Value:
    return map_leaves(
        value, lambda leaf: make_handle(leaf) if isinstance(leaf, FunctionHandle) else leaf
    )


def _call_function(directory: Path, is_stale: bool, call: Call) -> tuple[Any, ...]:
    if is_stale or search_path.source_loader is None:
        _reload_sources(directory)
    output.last_warning = ("", "")
    try:
        outputs = _invoke(call.name, call.nargout or 0, cell_array(map(_import_value, call.args)))
        return tuple(map(export_value, outputs.flat)), None, output.last_warning[0]
    except (Exception, SystemExit) as error:
        return (), export_error(error, directory), ""


def _reload_sources(directory: Path) -> None:
    if octport.resolve is dynamic.resolve:
        prepare_process(
            {"octport_invoke": _invoke, "builtin": _call_builtin, "mlock": lambda: None}
        )
    _imports.close()
    search_path.reset()
    for name, module in list(sys.modules.items()):
        if Path(getattr(module, "__file__", None) or "").parent == directory:
            del sys.modules[name]
    _imports.enter_context(import_sources(directory / "octport_probe.m"))


def _invoke(name: str, nargout: float, args: Value) -> Value:
    """The outputs of a call, as a cell array."""
    function = _call_builtin if name == "builtin" else calls.to_function(name, "feval")
    result = calls.call(function, *args.flat, nargout=int(nargout))
    return cell_array(result if nargout > 1 else [] if result is None else [result])


def _call_builtin(name: str, *args: Value) -> Value:
    return builtin_index.get_attribute(name)(*args)
