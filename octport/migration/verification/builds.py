"""The Python files of one directory, for one choice of each file's style."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from octport.analysis.observations import Observations
from octport.backends.numpy import compat
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.interface import StandaloneModule
from octport.backends.numpy.representation import Kind
from octport.check.manifest import MANIFEST_NAME, ManifestEntry, format_manifest
from octport.frontend.program import Program
from octport.ir.queries import get_index
from octport.migration.exact_files import emit_exact_module, find_coupled_files
from octport.migration.formatting import format_modules
from octport.migration.results import Level
from octport.runtime.spelling import variable_name
lazy from octport.backends.numpy.project import StandaloneProject

_HELPERS_NAME = "octave_compat"
_emission_lock = Lock()  # the back ends' caches are shared by the threads of all directories


class Fallback(NamedTuple):
    """Why a file is not in a more idiomatic style, or is exact."""

    reason: str
    line: int | None = None


class BuiltFile(NamedTuple):
    module: StandaloneModule  # with its text formatted
    level: Level
    entry: ManifestEntry  # its path is relative to the directory


@dataclass
class Build:
    files: dict[str, BuiltFile] = field(default_factory=dict)  # by stem
    refusals: dict[str, Fallback] = field(default_factory=dict)  # of the stems that have no file
    support_modules: dict[str, str] = field(default_factory=dict)  # by file name

    def find_closure(self, stem: str) -> list[str]:
        """The files that `stem` needs, each after those that it needs, and then `stem`."""
        ordered: list[str] = []
        visited = set()

        def visit(current: str) -> None:
            if current not in visited and current in self.files:
                visited.add(current)
                for callee in sorted(self.files[current].module.imports):
                    visit(callee)
                ordered.append(current)

        visit(stem)
        return ordered

    def write_files(self, directory: Path) -> None:
        texts = {file.entry.path: file.module.text for file in self.files.values()}
        entries = (file.entry for file in self.files.values())
        texts |= self.support_modules | {MANIFEST_NAME: format_manifest(entries, "")}
        for name, text in texts.items():
            (directory / name).write_text(text, "utf-8", newline="\n")


class Builder:
    def __init__(
        self,
        program: Program,
        observations: Observations,
        directory: Path,
        input_lines: tuple[str, ...],
    ) -> None:
        """`directory` is that of the files within the project."""
        self._program, self._observations = program, observations
        self._directory, self._input_lines = directory, input_lines
        self._formatted: dict[tuple[str, str], str] = {}  # by file name and text
        self._file_names = _assign_file_names(program)

    def build(self, styles: Mapping[str, Style], exact: Mapping[str, Fallback]) -> Build:
        build = Build()
        with _emission_lock:
            project = StandaloneProject(self._program, self._observations, styles, exact)
            for module in self._program.modules:
                stem = module.stem
                try:
                    if stem in exact:
                        emitted = emit_exact_module(project, stem, *exact[stem])
                    else:
                        emitted = project.emit_module(stem)
                    build.files[stem] = self._describe_module(project, emitted, stem, exact)
                except NoStandaloneForm as refusal:
                    build.refusals[stem] = Fallback(refusal.reason, refusal.line or None)
                except Exception as error:  # a fault in one file's translation loses no other file
                    reason = f"the translator failed: {type(error).__name__}: {error}"
                    build.refusals[stem] = Fallback(reason)
            if shared := project.emit_shared_module():
                build.support_modules[f"{shared[0]}.py"] = shared[1]
        if helpers := {name for file in build.files.values() for name in file.module.helpers}:
            build.support_modules[f"{_HELPERS_NAME}.py"] = compat.render_helpers(helpers)
        return build

    def add_coupled_files(self, exact: Mapping[str, Fallback]) -> dict[str, Fallback]:
        """`exact`, and the files that no adapter can connect to one of those."""
        closure = dict(exact)
        with _emission_lock:
            while coupled := find_coupled_files(self._program, closure):
                closure |= {stem: Fallback(reason) for stem, reason in coupled.items()}
        return closure

    def format_build(self, build: Build) -> Build:
        texts = {file.entry.path: file.module.text for file in build.files.values()}
        texts |= build.support_modules
        if pending := {name for name, text in texts.items() if (name, text) not in self._formatted}:
            # The order of imports depends on which modules exist, but not on their texts.
            paths = {self._directory / name: texts[name] * (name in pending) for name in texts}
            formatted = format_modules(paths)
            for name in pending:
                self._formatted[name, texts[name]] = formatted[self._directory / name]
        texts = {name: self._formatted[name, text] for name, text in texts.items()}
        files = {
            stem: file._replace(module=file.module._replace(text=texts[file.entry.path]))
            for stem, file in build.files.items()
        }
        return Build(files, build.refusals, {name: texts[name] for name in build.support_modules})

    def _describe_module(
        self,
        project: StandaloneProject,
        module: StandaloneModule,
        stem: str,
        exact: Collection[str],
    ) -> BuiltFile:
        level = Level.EXACT if stem in exact else Level.HELPERS if module.helpers else Level.PURE
        main = self._program.get_module(stem).main
        entry = ManifestEntry(self._file_names[stem], module.source.name, level, self._input_lines)
        if not module.is_script:
            signatures = tuple(module.signatures.get(main.name, ()))
            entry = replace(entry, signatures=signatures, containers=project.containers)
        elif level is not Level.EXACT:
            present = {
                name for name, held in module.variables.items() if held.kind is not Kind.OPAQUE
            }
            names = {name: module.python_names.get(name, variable_name(name)) for name in present}
            entry = replace(
                entry,
                renamed={key: name for key, name in names.items() if name != variable_name(key)},
                zero_based=frozenset(module.zero_based & present),
                absent=frozenset(self._list_variables(stem) - present - {"ans"}),
            )
        return BuiltFile(module, level, entry)

    def _list_variables(self, stem: str) -> set[str]:
        """Those that the script assigns, and those that it was seen to load."""
        main = self._program.get_module(stem).main
        defined, nodes = self._observations.defined, set(get_index(main).nodes)
        return set(main.variables).union(
            *(names for node, names in defined.items() if node in nodes)
        )


def _assign_file_names(program: Program) -> dict[str, str]:
    """`lab 1.m` and `lab-1.m` have one module name. Nothing imports either, so one is renamed."""
    names: dict[str, str] = {}
    for module in sorted(program.modules, key=lambda module: not module.stem.isidentifier()):
        name = module.name
        while not module.stem.isidentifier() and f"{name}.py" in names.values():
            name += "_"
        names[module.stem] = f"{name}.py"
    return names
