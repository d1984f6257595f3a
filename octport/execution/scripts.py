"""Starting a script: from `octport run`, from `python ex1.py`, or from another script."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from typing import Any

import numpy as np

from octport.execution.tracebacks import describe_error
from octport.runtime import calls, functions, search_path, workspace
from octport.runtime.errors import OctaveError
from octport.runtime.spelling import variable_name
from octport.syntax.coursework import has_source_suffix
lazy from octport.builtins.random_numbers import seed_all
lazy from octport.execution.hooks import ModuleSource
lazy from octport.execution.loader import import_sources

# Octave allows 256 nested calls, and each takes several of Python's frames.
_RECURSION_LIMIT = 4000


class Return(SystemExit):
    """`return` in a script, which ends that script alone."""


def script() -> None:
    """The first statement of a ported script. NumPy then divides by zero in silence, as Octave
    does; under `python`, errors are shown with their .m lines."""
    namespace = sys._getframe(1).f_globals
    is_main = namespace.get("__name__") == "__main__" and "__file__" in namespace
    is_started_by_python = is_main and not namespace.get("_is_script")
    namespace["_is_script"] = True
    np.seterr(all="ignore")
    functions.is_quiet = True
    if is_started_by_python:
        use_octave_streams()
        sys.excepthook = _show_error


def use_octave_streams() -> None:
    """Octave's strings are UTF-8 bytes, whatever the console is set to."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(encoding="utf-8", errors="surrogateescape")


def _show_error(kind: type[BaseException], error: BaseException, traceback: Any) -> None:
    sys.stdout.flush()
    print(describe_error(error) if isinstance(error, Exception) else "", file=sys.stderr)


def execute(path: str, namespace: dict[str, Any]) -> None:
    """Run the script at `path` in `namespace`."""
    spec = search_path.spec_for(path)
    namespace.update(__file__=path, _is_script=True)
    namespace.setdefault("__name__", "__main__")
    sys.path.insert(0, os.path.dirname(path))
    try:
        exec(compile_script(spec), namespace)
    except Return:
        pass
    finally:
        sys.path.remove(os.path.dirname(path))


def compile_script(spec: Any) -> Any:
    if has_source_suffix(spec.origin):
        return spec.loader.get_code(spec.name)
    return spec.loader.source_to_code(spec.loader.get_data(spec.origin), spec.origin)


class _PackageLoader(SourceFileLoader):
    """A run leaves no bytecode beside the user's files, but octport's own is still kept."""

    writes_bytecode = not sys.dont_write_bytecode

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        spec = PathFinder.find_spec(name, path) if name.startswith("octport.") else None
        if spec is None or type(spec.loader) is not SourceFileLoader or not cls.writes_bytecode:
            return None
        spec.loader = cls(name, str(spec.origin))
        return spec

    def get_code(self, name: str) -> Any:
        skipped_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, False
        try:
            return super().get_code(name)
        finally:
            sys.dont_write_bytecode = skipped_bytecode


@contextmanager
def _isolate_imports(
    path: Path, encoding: str | None = None, unit: ModuleSource | None = None
) -> Iterator[None]:
    """Imports come from the file's directory, and from no other directory that was used before."""
    modules, skipped_bytecode = dict(sys.modules), sys.dont_write_bytecode
    names = {port.stem for port in path.parent.glob("*.py")}
    for name, module in modules.items():
        if name in names and getattr(module, "oc", None) is sys.modules["octport"]:
            del sys.modules[name]
    sys.dont_write_bytecode = True
    sys.meta_path.insert(0, _PackageLoader)
    try:
        if has_source_suffix(path):
            with import_sources(path, encoding, unit):
                yield
        else:
            yield
    finally:
        sys.dont_write_bytecode = skipped_bytecode
        sys.meta_path.remove(_PackageLoader)
        for name in sys.modules.keys() - modules.keys():
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == path.parent:
                del sys.modules[name]


def run_script(
    path: Path,
    seed: int | None = None,
    encoding: str | None = None,
    directory: Path | None = None,
    unit: ModuleSource | None = None,
) -> dict[str, Any]:
    """Run a .py or .m file in `directory`, by default its own, and return its namespace."""
    path = Path(os.path.abspath(path))
    if seed is not None:
        seed_all(seed)
    search_path.reset()
    calls.script_functions.clear()
    vars(workspace.GLOBALS).clear()
    workspace.loaded_globals.clear()
    namespace: dict[str, Any] = {}
    was_quiet, recursion_limit = functions.is_quiet, sys.getrecursionlimit()
    sys.setrecursionlimit(max(recursion_limit, _RECURSION_LIMIT))
    try:
        with chdir(directory or path.parent), np.errstate(), _isolate_imports(path, encoding, unit):
            execute(str(path), namespace)
            main = namespace.get(variable_name(path.stem))
            if has_source_suffix(path) and callable(main) and not search_path.is_script(str(path)):
                main(nargout=0)  # as Octave does with a function file
    finally:
        functions.is_quiet = was_quiet
        sys.setrecursionlimit(recursion_limit)
    return namespace


def load_function(path: Path, unit: ModuleSource | None = None) -> Callable[..., Any]:
    """The function of a .py or .m file. One from a .m file takes whatever Octave's would."""
    path = Path(os.path.abspath(path))
    namespace = {"__name__": path.stem, "__file__": str(path)}
    with _isolate_imports(path, unit=unit):
        sys.path.insert(0, str(path.parent))
        try:
            exec(compile_script(search_path.spec_for(str(path))), namespace)
        finally:
            sys.path.remove(str(path.parent))
        loader = search_path.source_loader
    for name in (variable_name(path.stem), path.stem, path.stem.removesuffix("_")):
        if callable(function := namespace.get(name)):
            search_path.source_loader = loader  # for what it calls by name, later
            return function
    raise OctaveError(f"{path.name} defines no function called {path.stem}")
