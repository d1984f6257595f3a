"""One oct2py session, on an engine that can always be stopped and leaves nothing behind."""

import importlib.machinery
import importlib.util
import logging
import re
import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from octport.bridge.engine import Engine
from octport.bridge.errors import OctaveCrashed, OctaveNotFound
from octport.bridge.guard import Guard
from octport.bridge.locate import OctaveCommand

_START_TIMEOUT = 120
_starting_engine: ContextVar[Engine] = ContextVar("engine")


class Process:
    """An Octave whose current directory, between calls, is that of `guard`."""

    def __init__(self, command: OctaveCommand, guard: Guard) -> None:
        self._engine = Engine(command, guard)  # it loads while oct2py is imported
        self._engine.timeout = _START_TIMEOUT
        try:
            self._session = _open_session(self._engine, guard.directory)
        except BaseException as error:
            self._engine.stop()
            if not isinstance(error, OctaveCrashed | TimeoutError):
                raise
            raise OctaveNotFound(
                f"{command} did not start as Octave. Set OCTAVE_EXECUTABLE to a working "
                f"octave-cli.\n{error}"
            ) from None

    def call_helper(
        self, name: str, argument: str, timeout: float | None, get_progress: Callable[[], int]
    ) -> None:
        """`timeout` starts again whenever `get_progress()` changes."""
        self._engine.timeout, self._engine.get_progress = timeout, get_progress
        try:
            self._session.feval(name, argument)
        except _import_oct2py().Oct2PyError as error:
            raise OctaveCrashed(f"Octave could not answer: {error}") from None

    def stop(self) -> None:
        self._session.exit()


def _open_session(engine: Engine, directory: Path) -> Any:
    core = _import_oct2py()
    # A copy in the current directory precedes the load path, where a user's `load.m` may be.
    source = Path(core.HERE, "_pyeval.m").read_text(encoding="utf-8")
    shielded_source = re.sub(r"\b(load|save|length)\(", r"builtin('\1', ", source)
    (directory / "_pyeval.m").write_text(shielded_source, encoding="utf-8")
    with _starting_engine.set(engine):
        return core.Oct2Py(
            settings=core.Oct2PySettings.model_construct(),  # ignores the OCT2PY_* variables
            temp_dir=str(directory),
            backend="disable",
            logger=logging.getLogger(__name__),
        )


@cache
def _import_oct2py() -> Any:
    """A private import of `oct2py.core`, which uses `Engine`: `Oct2Py` has no parameter for one.

    The package's `__init__` starts an Octave that deletes `octave-workspace` at exit, so it is
    not run. A user's own `import oct2py` is unaffected.
    """
    spec = importlib.util.find_spec("oct2py")
    if spec is None:
        raise ModuleNotFoundError("oct2py is missing: pip install oct2py")
    package = importlib.machinery.ModuleSpec("_octport_oct2py", None, is_package=True)
    package.submodule_search_locations = spec.submodule_search_locations
    sys.modules.setdefault(package.name, importlib.util.module_from_spec(package))
    core_spec: Any = importlib.util.find_spec(f"{package.name}.core")
    core: Any = importlib.util.module_from_spec(core_spec)
    core.__lazy_modules__ = ["metakernel.pexpect", "octave_kernel.kernel"]  # these load IPython
    core_spec.loader.exec_module(core)
    core.OctaveEngine = lambda **ignored_options: _starting_engine.get()
    return core
