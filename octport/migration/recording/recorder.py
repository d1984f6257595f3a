"""Running a program's scripts with probes, in this process."""

from collections.abc import Iterable
from pathlib import Path
from types import CodeType
from typing import Any

from octport.analysis.observations import Observations
from octport.execution import run_script
from octport.frontend.program import Program, allow_deep_recursion
from octport.ir import nodes as ir
from octport.migration.recording.derived_types import derive_types
from octport.migration.recording.emitter import ProbePolicy
from octport.migration.recording.hot_code import ProbedUnit
from octport.migration.recording.node_probes import OutputsProbe
from octport.runtime import figures
from octport.runtime.spelling import module_name
from octport.transforms.eval_expansion import expand_constant_strings

SEED = 0


class Recorder:
    """Accumulates observations over any number of runs."""

    def __init__(self, program: Program, directory: Path | None = None) -> None:
        """`directory` is a copy of the program's own, in which to run it."""
        self.program = program
        self.directory = (directory or Path(program.modules[0].path).parent).resolve()
        with allow_deep_recursion():
            self.policy = ProbePolicy(program)
        self._unit = ProbedUnit(self.policy)
        self._modules: dict[Path, tuple[CodeType, dict[str, str]]] = {}

    def get_path(self, stem: str) -> Path:
        return self.directory / self.program.files.paths[stem].name

    def has_module(self, path: Path) -> bool:
        return path.parent == self.directory and self.program.has_read(path.stem)

    def load_module(self, path: Path) -> tuple[CodeType, dict[str, str]]:
        if path not in self._modules:
            code, stems = self._unit.translate_module(path)
            imports = {module_name(stem): str(self.get_path(stem)) for stem in stems}
            self._modules[path] = code, imports
        return self._modules[path]

    def run_script(self, stem: str) -> dict[str, Any]:
        """Returns the script's namespace. A function file is called with no arguments."""
        figures.configure(enabled=False)
        try:
            return run_script(self.get_path(stem), SEED, self.program.files.encoding, unit=self)
        finally:
            figures.reset()

    def collect_observations(self) -> Observations:
        policy, observations = self.policy, Observations()

        def add_outputs(node: ir.Node | None, probe: Any) -> None:
            is_multiple = isinstance(probe, OutputsProbe)
            outputs = probe.get_outputs() if is_multiple else (probe.get_alternatives(),)
            if node and any(outputs):
                observations.values[node] = outputs

        for node, probe in policy.values.items():
            add_outputs(node, probe)
        for call, resolution in policy.resolutions.items():
            add_outputs(getattr(call.as_variable, "base", None), resolution.variable)
            add_outputs(call.as_variable, resolution.as_variable)
            add_outputs(call.as_function, resolution.as_function)
        observations.growth = {node: store.growth for node, store in policy.stores.items()}
        for invalidation, workspace in policy.workspaces.items():
            if workspace.variables is not None:
                observations.defined[invalidation] = {
                    name: probe.get_alternatives() for name, probe in workspace.variables.items()
                }
        for function, calls in policy.calls.items():
            if observed := calls.get_calls():
                observations.calls[function] = observed
                observations.callbacks.update([function] * calls.is_callback)
        indices = set().union(*(calls.coverage.indices for calls in policy.calls.values()))
        reached = {node for node, index in policy.marked.items() if index in indices}
        with allow_deep_recursion():
            for function, calls in policy.calls.items():
                if function in observations.calls or calls.coverage.indices:
                    derive_types(function, observations, policy.values, reached)
        return observations


def record_in_process(program: Program, stems: Iterable[str]) -> Observations:
    """Run the scripts `stems` unconfined, in the program's directory. Their errors propagate.

    Expanding constant strings may rebuild the IR of `program`: take its nodes afterwards.
    """
    expand_constant_strings(program)
    recorder = Recorder(program)
    for stem in stems:
        recorder.run_script(stem)
    return recorder.collect_observations()
