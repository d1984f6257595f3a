"""Where a function or script that is named at run time is looked for."""

import os
import sys
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from octport.runtime.port_files import find_port_file
from octport.runtime.spelling import module_name

added: list[str] = []  # by `addpath`
# While a .m file is run, this gives the loader that ports the files it reaches.
source_loader: Callable[[str], Any] | None = None
_found: dict[tuple[Any, ...], str | None] = {}
_loaded: dict[str, ModuleType] = {}


def folders(caller: str | None = None) -> list[str]:
    own = (
        [os.path.join(os.path.dirname(caller), "private"), os.path.dirname(caller)]
        if caller
        else []
    )
    return [*own[:1], os.getcwd(), *own[1:], *added]


def find(name: str, caller: str | None = None) -> str | None:
    """The port, or when running sources the .m file, that `name` means."""
    key = (name, caller, os.getcwd(), source_loader, *added)
    if _found.get(key) is None:  # solvers are given a name, and look it up at every step
        _found[key] = next(filter(None, (in_folder(one, name) for one in folders(caller))), None)
    return _found[key]


def in_folder(folder: str, name: str) -> str | None:
    if source_loader:
        return find_source(folder, name)
    path = find_port_file(Path(folder), name)
    return os.path.abspath(path) if os.path.isfile(path) else None


def find_source(directory: str, name: str) -> str | None:
    paths = (os.path.join(directory, name + suffix) for suffix in (".m", ".M"))
    return next(map(os.path.abspath, filter(os.path.isfile, paths)), None)


def find_unported(name: str, caller: str | None) -> str | None:
    """The .m file for `name` in a directory that `addpath` or `cd` reached, if it has no port."""
    if find(name, caller):
        return None
    directories = (one for one in folders() if one != os.path.dirname(caller or ""))
    return next(filter(None, (find_source(directory, name) for directory in directories)), None)


def spec_for(path: str) -> Any:
    stem = os.path.splitext(os.path.basename(path))[0]
    if source_loader and not path.endswith(".py"):
        return spec_from_file_location(module_name(stem), path, loader=source_loader(path))
    return spec_from_file_location(stem, path)


def is_script(path: str) -> bool:
    spec = spec_for(path)
    return "script" in spec.loader.get_code(spec.name).co_names


def load(path: str) -> ModuleType | None:
    """The module of a function file; None for a script, which must not run on being looked at."""
    if path not in _loaded:
        spec = spec_for(path)
        known = sys.modules.get(spec.name)
        if known and getattr(known, "__file__", None) == path:
            return known
        if is_script(path):
            return None
        module = module_from_spec(spec)
        sys.modules.setdefault(spec.name, module)
        sys.path.insert(0, os.path.dirname(path))  # for the functions that it imports
        try:
            spec.loader.exec_module(module)
        finally:
            sys.path.remove(os.path.dirname(path))
        _loaded[path] = module
    return _loaded[path]


def reset() -> None:
    added.clear()
    _found.clear()
    _loaded.clear()
