"""Importing a user's Python files, with the packages of the repository that holds them."""

import ast
import importlib
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

lazy from octport.sandbox.slicing import slice_module

_MAX_ANCESTOR_COUNT = 4
_ROOT_MARKERS = (".git", ".hg", "pyproject.toml", "setup.py")


class RepositoryFinder:
    """The last finder on `sys.meta_path`: it looks for a module in the user's own repository.

    `directories` maps each directory of the scratch copy to the original of its Python files.
    Modules are read from the originals, since the copy may not reach that high.
    """

    def __init__(self, directories: Sequence[tuple[Path, Path]]) -> None:
        self._directories = directories

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if path is not None:
            return None
        return PathFinder.find_spec(name, [str(entry) for entry in self._list_search_path()])

    def find_original(self, path: Path) -> Path | None:
        for copy, original in self._directories:  # innermost first
            if path.is_relative_to(copy):
                return original / path.relative_to(copy)
        return None

    def _list_search_path(self) -> Iterator[Path]:
        """The original of each entry of `sys.path` in the copy, and then its ancestors."""
        for original in filter(
            None, (self.find_original(Path(path).resolve()) for path in sys.path)
        ):
            for ancestor in _list_repository_ancestors(original):
                yield from (ancestor, ancestor / "src")


def _list_repository_ancestors(directory: Path) -> Iterator[Path]:
    for ancestor in (directory, *directory.parents[:_MAX_ANCESTOR_COUNT]):
        yield ancestor
        if any((ancestor / marker).exists() for marker in _ROOT_MARKERS):
            return


def find_package_root(file: Path) -> Path | None:
    """The top directory of the package that holds `file`; None if it is a top-level module.

    A relative import makes a package of a directory that has no `__init__.py`.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(file.read_bytes()))
    except SyntaxError, ValueError:
        nodes = iter(())
    level = max((node.level for node in nodes if isinstance(node, ast.ImportFrom)), default=0)
    root = None
    for depth, directory in enumerate(file.parents[:-1]):
        is_package = (directory / "__init__.py").is_file() and directory.name.isidentifier()
        if depth >= level and not is_package:
            break
        root = directory
    return root


def import_file(
    file: Path, function_name: str | None = None, errors: list[BaseException] | None = None
) -> ModuleType:
    """Import `file` under its dotted name, in a sandbox's worker.

    With `function_name`, only the statements that this top-level function depends on are run, so
    a script that shares its file does not load data, plot or wait for input. With `errors`, a
    statement that raises is skipped, and its error is appended there.
    """
    for finder in sys.meta_path:
        original = finder.find_original(file) if isinstance(finder, RepositoryFinder) else None
        if original and original.is_file() and find_package_root(original):
            file = original  # the copy may hold only a part of the package
    package_root = find_package_root(file)
    import_root = (package_root or file).parent
    parts = file.relative_to(import_root).with_suffix("").parts
    module_name = ".".join(parts).removesuffix(".__init__")
    sys.path.insert(0, str(import_root))
    if package_root:
        sys.path.append(str(file.parent))  # for a script that imports its siblings by name
        sys.meta_path.append(RepositoryFinder([(import_root, import_root)]))
    if getattr(module := sys.modules.get(module_name), "__file__", None) == str(file):
        assert module
        return module
    if package_root and (not function_name or file.stem == "__init__"):
        return importlib.import_module(module_name)
    spec = spec_from_file_location(module_name, file)
    assert spec
    module = module_from_spec(spec)
    tree = ast.parse(file.read_bytes(), file)
    if function_name:
        tree = slice_module(tree, function_name)
    with _register_module(module, is_complete=not function_name):
        if errors is None:
            exec(compile(tree, file, "exec", dont_inherit=True), vars(module))
        else:
            errors += _execute_statements(tree, file, module)
    return module


def _execute_statements(
    tree: ast.Module, file: Path, module: ModuleType
) -> Iterator[BaseException]:
    """Run each top-level statement, and yield the errors that they raise."""
    futures = [node for node in tree.body if getattr(node, "module", None) == "__future__"]
    for statement in tree.body:
        code = compile(ast.Module([*futures, statement], []), file, "exec", dont_inherit=True)
        try:
            exec(code, vars(module))
        except (Exception, SystemExit) as error:
            yield error


@contextmanager
def _register_module(module: ModuleType, is_complete: bool) -> Iterator[None]:
    """Dataclasses look their module up while it runs. Other files must not import a slice."""
    is_registered = sys.modules.setdefault(module.__name__, module) is module
    is_kept = False
    try:
        yield
        is_kept = is_complete
    finally:
        if is_registered and not is_kept:
            del sys.modules[module.__name__]
