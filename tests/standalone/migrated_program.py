"""The standalone back end alone, in this process: record, emit, run."""

import contextlib
import io
import runpy
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from octport.backends.numpy import compat
from octport.backends.numpy.context import Style
from octport.frontend.program import load_program
from octport.migration.recording import record_in_process
lazy from octport.backends.numpy.project import StandaloneProject

SCRIPT_STEM = "main"


@dataclass
class MigratedProgram:
    directory: Path  # holds the .m files and the .py files
    project: StandaloneProject
    modules: dict  # each `StandaloneModule` by stem
    expected_output: str  # what the script printed in the exact tier

    @property
    def text(self):
        """The script's Python, not formatted."""
        return self.modules[SCRIPT_STEM].text

    @property
    def helpers(self):
        return set().union(*(module.helpers for module in self.modules.values()))

    def run(self):
        """The script's output and its final namespace."""
        output = io.StringIO()
        with self.import_modules(), contextlib.redirect_stdout(output):
            namespace = runpy.run_path(f"{SCRIPT_STEM}.py", run_name="__main__")
        return output.getvalue(), namespace

    @contextlib.contextmanager
    def import_modules(self):
        """Within this context, `import` finds the migrated modules."""
        sys.path.insert(0, str(self.directory))
        try:
            with contextlib.chdir(self.directory), np.errstate(all="ignore"):
                yield
        finally:
            sys.path.remove(str(self.directory))
            sys.path_importer_cache.pop(str(self.directory), None)
            for path in self.directory.glob("*.py"):
                sys.modules.pop(path.stem, None)


def migrate_text(directory, script, *, style=Style.IDIOMATIC, files=None, **functions):
    """Raises `NoStandaloneForm` if a file is refused. `files` maps data files' names to text."""
    directory.mkdir(parents=True, exist_ok=True)
    sources = {f"{stem}.m": text for stem, text in {SCRIPT_STEM: script, **functions}.items()}
    for name, text in (sources | (files or {})).items():
        (directory / name).write_text(text, encoding="utf-8")
    program = load_program(directory, is_speculative=True)
    with contextlib.redirect_stdout(output := io.StringIO()):
        observations = record_in_process(program, [SCRIPT_STEM])
    project = StandaloneProject(program, observations, defaultdict(lambda: style), ())
    modules = {module.stem: project.emit_module(module.stem) for module in program.modules}
    migrated = MigratedProgram(directory, project, modules, output.getvalue())
    texts = {module.name: module.text for module in modules.values()}
    texts.update(filter(None, [project.emit_shared_module()]))
    if migrated.helpers:
        texts["octave_compat"] = compat.render_helpers(migrated.helpers)
    for name, text in texts.items():
        (directory / f"{name}.py").write_text(text, encoding="utf-8")
    return migrated
