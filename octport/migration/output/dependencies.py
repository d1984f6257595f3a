"""What each module of a migrated project imports or runs."""

import ast
import sys
import warnings
from collections.abc import Mapping
from pathlib import Path


class DependencyGraph:
    def __init__(self, modules: Mapping[Path, str]) -> None:
        self._local: dict[Path, set[Path]] = {path: set() for path in modules}
        self._external: dict[Path, set[str]] = {path: set() for path in modules}
        by_name: dict[str, set[Path]] = {}
        for path in modules:
            by_name.setdefault(path.stem, set()).add(path)
        for path, text in modules.items():
            imported, quoted = _find_module_names(text)
            self._external[path] = imported - by_name.keys()
            for name in (imported | quoted) & by_name.keys() - {path.stem}:
                sibling = path.with_stem(name)
                if sibling in modules or name in imported:
                    self._local[path] |= {sibling} & modules.keys() or by_name[name]

    def find_closure(self, path: Path) -> set[Path]:
        """`path` and the modules that it needs, also indirectly."""
        closure = [path]
        for module in closure:
            closure += self._local.get(module, set()) - set(closure)
        return set(closure)

    def find_packages(self, path: Path) -> set[str]:
        """The packages that the closure of `path` imports, the standard library's too."""
        return set().union(*(self._external.get(module, ()) for module in self.find_closure(path)))

    def find_third_party_packages(self) -> set[str]:
        return set().union(*self._external.values()) - sys.stdlib_module_names

    def has_dependents(self, path: Path) -> bool:
        return any(path in dependencies for dependencies in self._local.values())


def _find_module_names(text: str) -> tuple[set[str], set[str]]:
    """The top-level names that `text` imports, and those in strings, by which a script is run."""
    imported, quoted = set(), set()
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                imported |= {alias.name.partition(".")[0] for alias in aliases}
            case ast.ImportFrom(module=str(name), level=0):
                imported.add(name.partition(".")[0])
            case ast.Constant(value=str(value)):
                quoted.add(value.rpartition("/")[2].removesuffix(".py").removesuffix(".m"))
    return imported, quoted
