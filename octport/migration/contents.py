"""Every file of a migrated project, by its path in the output directory."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from octport.check.manifest import MANIFEST_NAME
from octport.migration.entry_points import add_entry_points
from octport.migration.generated_tests.cases import propose_cases
from octport.migration.generated_tests.suite import Suite, generate_suite
from octport.migration.notebook_scripts import format_notebook
from octport.migration.output import metadata
from octport.migration.output.dependencies import DependencyGraph
from octport.migration.output.merge_base import Content
from octport.migration.results import Level, MigrationResult

README, GITIGNORE, PYPROJECT = map(Path, ("README.md", ".gitignore", "pyproject.toml"))


class Project(NamedTuple):
    contents: dict[Path, Content]
    paths: dict[Path, Path]  # for each source, its module or notebook
    data_files: list[Path]
    dependencies: DependencyGraph
    suite: Suite


def assemble_project(
    result: MigrationResult, name: str, data_files: list[Path], notebook: bool, timeout: float
) -> Project:
    """`data_files` are under `result.source_root`. `timeout` is for each generated test."""
    files = [file for file in result.files if file.text is not None]
    modules = {file.path: file.text or "" for file in files} | result.support_modules
    programs = add_entry_points(files, modules)
    modules |= programs
    dependencies = DependencyGraph(modules)
    data = {file.relative_to(result.source_root): file for file in data_files}
    original_readme = _pop_readme(data)
    contents: dict[Path, Content] = {**data, **modules}
    paths = {file.source: file.path for file in result.files}
    for file in result.files:
        if notebook and file.is_script:
            paths[file.source] = file.path.with_suffix(".ipynb")
            if file.text is not None:
                contents[paths[file.source]] = format_notebook(file.path, modules)
                if not dependencies.has_dependents(file.path):
                    del contents[file.path]
    cases = [
        case
        for file in files
        for case in propose_cases(file, paths[file.source], dependencies.find_packages(file.path))
    ]
    suite = generate_suite(cases, contents, result.oracle, timeout)
    # The scripts that are known to run come first.
    scripts = [file for file in files if file.is_script or file.path in programs]
    scripts.sort(key=lambda file: not file.verdict.passes)
    layout = metadata.ProjectLayout(
        name,
        dependencies.find_third_party_packages(),
        [paths[file.source] for file in scripts],
        [path for path in modules if path in contents],
        [paths[file.source] for file in files if file.level is Level.EXACT],
        [path for path in result.support_modules if path.stem == "octave_compat"],
        suite.directory if suite.contents else None,
    )
    contents |= suite.contents
    contents[PYPROJECT] = metadata.format_pyproject(layout)
    contents[README] = metadata.format_readme(layout, original_readme)
    contents[GITIGNORE] = metadata.GITIGNORE
    contents[Path(MANIFEST_NAME)] = result.manifest_text
    copied = [path for path in data if isinstance(contents[path], Path)]
    return Project(contents, paths, copied, dependencies, suite)


def _pop_readme(data: dict[Path, Path]) -> str:
    """Take the sources' README out of `data`, since the project's README starts with its text."""
    for path in list(data):
        if path.as_posix().lower() == README.name.lower():
            file = data.pop(path)
            with suppress(UnicodeDecodeError):
                return file.read_text("utf-8-sig")
            data[path.with_stem(f"{path.stem}-octave")] = file
    return ""
