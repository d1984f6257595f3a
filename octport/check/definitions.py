"""Finding the Python definition of an Octave function by its name. Nothing here runs user code."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from octport.check.policy import select_policy
from octport.runtime.spelling import variable_name
from octport.syntax.coursework import find_files

_DEFINITION_HEADER = re.compile(rb"(?m)^def (\w+)")
_NUMBERED_WORD = re.compile(r"[a-z]+[-_ ]?\d+")


def normalize_name(name: str) -> str:
    """The key that `computeCost`, `compute_cost` and `ComputeCost` share."""
    return name.replace("_", "").lower()


def select_name(octave_name: str, python_names: Iterable[str]) -> str | None:
    """The name that stands for `octave_name`: the same one, or else one in another style."""
    matches = [name for name in python_names if normalize_name(name) == normalize_name(octave_name)]
    exact_names = (variable_name(octave_name), octave_name)
    return min(
        matches,
        key=lambda name: (name not in exact_names, name.startswith("_"), name.isupper()),
        default=None,
    )


def list_function_names(file: Path, include_aliases: bool = False) -> list[str]:
    """The functions that `file` defines at its top level. Aliases are imports and assignments."""
    try:
        source = file.read_bytes()
        with warnings.catch_warnings(action="ignore"):  # about another file's escape sequences
            return list(_walk_bindings(ast.parse(source).body, include_aliases))
    except OSError:
        return []
    except SyntaxError, ValueError:  # the port then fails with this error, and is not "missing"
        return [name.decode() for name in _DEFINITION_HEADER.findall(source)]


def _walk_bindings(statements: Sequence[ast.stmt], include_aliases: bool) -> Iterator[str]:
    for statement in statements:
        match statement:
            case ast.FunctionDef(name=name):
                yield name
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                if include_aliases or isinstance(value, ast.Lambda):
                    yield name
            case ast.ImportFrom(names=aliases) if include_aliases:
                yield from (alias.asname or alias.name for alias in aliases)
            case ast.If(test=test) if "__name__" in ast.unparse(test):
                pass  # an import does not run it
            case ast.Try(body=body, orelse=alternative) | ast.If(body=body, orelse=alternative):
                yield from _walk_bindings([*body, *alternative], include_aliases)


class DefinitionIndex:
    """The functions of the hand-written `.py` files in `directory`, read on first use."""

    def __init__(self, directory: Path, is_recursive: bool) -> None:
        self._directory, self._is_recursive = directory, is_recursive

    def find_files(self, source: Path, homonyms: Sequence[Path] = ()) -> list[Path]:
        """The best candidates for the port of `source`; more than one is an ambiguity.

        `source` and `homonyms`, the `.m` files of the same name, are relative to their root.
        A definition belongs to whichever of them it is nearest to.
        """
        ranks = {}
        for file in self._files_by_name.get(normalize_name(source.stem), []):
            proximity = _measure_proximity(source, file)
            if all(proximity >= _measure_proximity(other, file) for other in homonyms):
                is_named = normalize_name(file.stem) == normalize_name(source.stem)
                ranks[self._directory / file] = (proximity, is_named)
        return [file for file, rank in ranks.items() if rank == max(ranks.values())]

    @cached_property
    def _files_by_name(self) -> dict[str, list[Path]]:
        directory, files = self._directory, defaultdict(list)
        for file in find_files(directory) if self._is_recursive else sorted(directory.iterdir()):
            names = list_function_names(file) if file.suffix == ".py" else []
            # A generated file is the port of its own source, whose subfunctions are private.
            if names and not select_policy(file).is_generated:
                for name in set(map(normalize_name, names)):
                    files[name].append(file.relative_to(directory))
        return files


def _measure_proximity(source: Path, file: Path) -> tuple[int, int, bool]:
    """Higher for a shared ancestor, for names such as `ex2` in both paths, and for a sibling."""
    source_words, file_words = (
        {re.sub(r"[-_ ]", "", word) for word in _NUMBERED_WORD.findall(str(path).lower())}
        | {part.lower() for part in path.parts}
        for path in (source.parent, file.with_suffix(""))
    )
    ancestor_count = len(set(source.parents) & set(file.parents))
    return ancestor_count, len(source_words & file_words), source.parent == file.parent
