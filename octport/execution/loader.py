"""Importing .m files: each is translated in memory when it is first needed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from octport.diagnostics import SourceError
from octport.execution.hooks import ModuleSource
from octport.execution.units import TranslationUnit
from octport.runtime import search_path
from octport.runtime.errors import OctaveError
from octport.syntax.coursework import is_coursework


class _SourceFinder:
    """The .m files that one run reaches; also the finder that lets their code import them."""

    def __init__(self, root: Path, encoding: str | None, unit: ModuleSource | None) -> None:
        self.root, self.encoding = root, encoding
        self.units = [unit or TranslationUnit(root, encoding)]
        self.code: dict[str, CodeType] = {}
        self.importable: dict[str, str] = {}

    def get_code(self, file: str) -> CodeType:
        if file not in self.code:
            self.code[file], imports = self._load_module(Path(file))
            self.importable |= imports
        return self.code[file]

    def _load_module(self, path: Path) -> tuple[CodeType, dict[str, str]]:
        if not is_coursework(path):
            raise OctaveError(f"{path.name} is the course's uploader or is hidden: it is not run")
        unit = next((unit for unit in self.units if unit.has_module(path)), None)
        if unit is None:  # only the run has shown that this file is needed
            self.units.append(unit := TranslationUnit(path, self.encoding))
        try:
            return unit.load_module(path)
        except SourceError as error:
            if path == self.root:
                raise
            raise OctaveError(f"parse error:\n\n{error}", "Octave:syntax-error") from None

    def find_spec(self, name: str, *_: Any) -> Any:
        return search_path.spec_for(self.importable[name]) if name in self.importable else None


class _SourceLoader:
    def __init__(self, finder: _SourceFinder, file: str) -> None:
        self.finder, self.file = finder, file

    def get_code(self, name: str) -> CodeType:
        return self.finder.get_code(self.file)

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        is_installed = self.finder in sys.meta_path
        sys.meta_path[:0] = [] if is_installed else [self.finder]
        try:
            exec(self.get_code(module.__name__), vars(module))
        finally:
            if not is_installed:
                sys.meta_path.remove(self.finder)


@contextmanager
def import_sources(
    root: Path, encoding: str | None = None, unit: ModuleSource | None = None
) -> Iterator[None]:
    """Within this context, a name means a .m file and not its port.

    `unit` translates the files that it has, in place of the tiers.
    """
    finder = _SourceFinder(root, encoding, unit)
    outer_loader = search_path.source_loader
    search_path.source_loader = lambda file: _SourceLoader(finder, os.path.abspath(file))
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        search_path.source_loader = outer_loader
