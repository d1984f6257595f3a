"""The types of the variables in the data files beside a program, as they are at translation."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from octport.builtins.effects import Effect
from octport.builtins.registry import get_builtin
from octport.frontend.source_files import SourceFiles
from octport.frontend.symbol_table import get_builtin_effects, get_called_name
from octport.runtime.errors import OctaveError
from octport.runtime.values import shape_of
from octport.syntax import nodes as syntax
from octport.syntax.coursework import is_coursework
from octport.types import value_type as t
from octport.types.value_type import ValueType
lazy from octport.runtime import formats

_MAX_TABLE_BYTES = 5_000_000  # a larger table is not worth reading for its shape
TABLE = ""  # the name of the one value in a file that holds a plain table


class DataFiles:
    def __init__(self, files: SourceFiles) -> None:
        self.files = files
        self._variables: dict[Path, dict[str, ValueType]] = {}
        self._tables: dict[tuple[str, Path], ValueType | None] = {}

    @property
    def paths(self) -> list[Path]:
        """The files that have been read."""
        return [*self._variables, *(path for _, path in self._tables)]

    @cached_property
    def _written_stems(self) -> set[str] | None:
        """Of the files that the code may write; None if that may be any file."""
        stems = set()
        for symbols in self.files.symbols.values():
            for node in symbols.nodes:
                if not isinstance(node, syntax.Index) or get_called_name(node) in symbols.variables:
                    continue
                effects = get_builtin_effects(get_called_name(node))
                if effects & Effect.WRITES_FILES and not effects & Effect.CALLS_FUNCTION:
                    texts = [arg.value for arg in node.args if isinstance(arg, syntax.String)]
                    if effects & Effect.READS_VARIABLES and len(texts) < len(node.args):
                        return None
                    stems |= {Path(text).stem for text in texts}
                elif effects & Effect.CHANGES_DIRECTORY:
                    return None
        return stems

    def _locate(self, name: str | None) -> Path | None:
        directory, written = self.files.directory, self._written_stems
        if not directory or not name or written is None or Path(name).stem in written:
            return None
        path = formats.locate(name, directory)
        return path if path and is_coursework(path) else None

    def is_absent(self, name: str) -> bool:
        """Whether a file is neither there nor written by the code."""
        directory, written = self.files.directory, self._written_stems
        is_written = written is None or Path(name).stem in written
        return bool(directory and not is_written and not formats.locate(name, directory))

    def describe_load(self, arguments: Sequence[str | None]) -> dict[str, ValueType] | None:
        """The variables that `load` gives for these literal arguments, if they are known."""
        names = [text for text in arguments if not (text or "").startswith("-")]
        if not names or None in names or (path := self._locate(names[0])) is None:
            return None
        if path not in self._variables:
            described = (formats.describe(path) or {}).items()
            self._variables[path] = {
                name: _make_type(*description) for name, description in described
            }
        variables = self._variables[path]
        if not variables or any(name not in variables for name in names[1:]):
            return None
        return {name: variables[name] for name in map(str, names[1:] or variables)}

    def describe_result(self, name: str, arguments: Sequence[str | None]) -> ValueType | None:
        """The value of a call to a builtin that reads a file, if it is known."""
        if name == "load":
            variables = self.describe_load(arguments)
            return variables and (variables.get(TABLE) or t.make_struct(variables))  # type: ignore[return-value]
        path = self._locate(arguments[0]) if name == "csvread" and len(arguments) == 1 else None
        if path is None or path.stat().st_size > _MAX_TABLE_BYTES:
            return None
        if (name, path) not in self._tables:
            try:
                table = get_builtin(name).implementation(str(path))  # type: ignore[union-attr]
                value_type = _make_type("double", shape_of(table), table.dtype.kind == "c")
            except OctaveError:
                value_type = None
            self._tables[name, path] = value_type
        return self._tables[name, path]


def _make_type(class_name: str, shape: tuple[int, ...], is_complex: bool) -> ValueType:
    elements = t.make_elements(t.CLASSES.get(class_name, t.ANY_CLASS), t.COMPLEX * is_complex)
    return elements.with_shape(t.make_extent(shape[0]), t.make_extent(shape[1]), len(shape) == 2)
