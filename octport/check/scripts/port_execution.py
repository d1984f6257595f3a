"""Running a port against Octave's recording. This runs in a process of its own."""

import os
import sys
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from octport.check.policy import ComparisonPolicy
from octport.check.results import Finding
from octport.check.rounding import LeafPath, iterate_leaves
from octport.check.scripts import replay_log, stubs
from octport.check.scripts.execution_trace import (
    MAX_SNAPSHOTS,
    ExecutionTrace,
    FigureSnapshot,
    TracedCall,
)
from octport.check.scripts.handles import HandleSample, SampledHandles, sample_port_handle
from octport.check.scripts.internal_errors import InternalError, catch_internal_errors
from octport.check.scripts.lockstep_replay import LockstepReplay, Mismatch
from octport.check.scripts.numpy_random import replay_numpy_random
from octport.check.scripts.python_clocks import replay_clocks
from octport.check.scripts.solvers import replay_solvers
from octport.check.scripts.step_replay import ReplaySummary, StepLog, StepReplay
from octport.check.scripts.variable_tracer import VariableTracer
from octport.execution import describe_error
from octport.runtime import figures
from octport.runtime.values import Value
lazy from octport.check.scripts import pyplot, scipy_solvers

# The variables of this process's run, including the functions that cannot be sent back.
_final_variables: dict[str, Value] = {}


class PortJob(NamedTuple):
    port: Path  # in the sandbox
    policy: ComparisonPolicy
    uses_pyplot: bool
    variable_names: list[str]  # Octave's final variables
    logs: dict[str, list[Value]]
    snapshot_limit: int | None
    calls: dict[int, TracedCall] | None = None  # to replay; also traces top-level assignments
    steps: StepLog | None = None  # to replay
    assigned_names: frozenset[str] = frozenset()  # in the Octave code
    display_keys: frozenset[int] = frozenset()  # of the calls that may print in another layout


@dataclass
class PortRun(ExecutionTrace):
    error: str = ""
    internal_error: str = ""  # a traceback
    other_variables: dict[str, Value] = field(default_factory=dict)  # that Octave does not have
    handles: dict[LeafPath, list[HandleSample]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)  # about solvers and seeds
    mismatches: list[Mismatch] = field(default_factory=list)
    steps: ReplaySummary = field(default_factory=ReplaySummary)
    replayed_call_count: int = 0
    solver_call_count: int = 0
    input_call_count: int = 0
    has_unused_draws: bool = False
    executed_files: set[tuple[str, str]] = field(default_factory=set)


def run_port(job: PortJob) -> PortRun:
    try:
        return _run_with_hooks(job)
    except Exception, InternalError:
        return PortRun(internal_error=traceback.format_exc())


def _run_with_hooks(job: PortJob) -> PortRun:
    result, directory = PortRun(), job.port.parent
    log = replay_log.ReplayLog(job.logs, directory)
    warnings.simplefilter("ignore")
    if not job.policy.entry:  # migrated code must itself display every element
        np.set_printoptions(threshold=sys.maxsize)
    sys.argv, sys.stderr = [str(job.port)], MergedStderr()
    replay_log.replay_builtins(log)
    replay_solvers(log)
    if job.policy.allows_python_libraries:
        replay_clocks(log, has_counterparts=bool(job.policy.entry))
        replay_numpy_random(log)
        if job.logs.keys() & set(stubs.SOLVERS):
            scipy_solvers.replay_scipy_solvers(log)
    take_snapshot = install_figure_hooks(result.snapshots, job)
    if job.steps:
        os.environ["OCTPORT_COMPILE"] = "never"
        steps = StepReplay(job.steps, job.assigned_names)
        steps.install(directory)
        result.steps = steps.summary
    if job.policy.entry:
        _monitor_executed_files(result.executed_files, directory)
    lockstep = LockstepReplay(job.calls or {}, log, job.policy, job.display_keys)
    lockstep.install(directory)
    may_rename = job.policy.allows_other_variables or bool(job.policy.entry)
    renamed = job.policy.entry.renamed if job.policy.entry else {}
    tracer = VariableTracer(job.port, may_rename, job.calls is not None, renamed)
    try:
        tracer.run_script()
    except InternalError:
        raise
    except BaseException as error:
        if not (isinstance(error, SystemExit) and not error.code):
            result.error = describe_error(error)
    take_snapshot("end")
    _final_variables.update(tracer.get_variables(job.variable_names))
    result.variables, result.assignments = _final_variables, tracer.assignments
    if may_rename:
        result.other_variables = tracer.get_other_variables(job.variable_names)
    result.findings, result.has_unused_draws = log.findings, log.has_unused_draws()
    result.solver_call_count = sum(log.positions.get(name, 0) for name in stubs.SOLVERS)
    result.input_call_count = log.positions.get("input", 0)
    result.mismatches, result.replayed_call_count = lockstep.mismatches, lockstep.call_count
    return result


def _monitor_executed_files(files: set[tuple[str, str]], directory: Path) -> None:
    """Collect the files of `directory` whose top level or functions run."""

    def record_code(code: CodeType, offset: int) -> object:
        file = Path(code.co_filename)
        if file.absolute().parent == directory and code.co_name != "__annotate__":
            files.add((file.name, "script" if code.co_name == "<module>" else "function"))
        return monitoring.DISABLE

    monitoring = sys.monitoring
    monitoring.use_tool_id(monitoring.COVERAGE_ID, "octport")
    monitoring.register_callback(monitoring.COVERAGE_ID, monitoring.events.PY_START, record_code)
    monitoring.set_events(monitoring.COVERAGE_ID, monitoring.events.PY_START)


def sample_port_handles(
    expected: SampledHandles, policy: ComparisonPolicy
) -> dict[LeafPath, list[HandleSample]]:
    """Evaluate the function handles that `run_port` left in this process."""
    functions = {
        path: leaf
        for name in _final_variables.keys() & {path[0] for path in expected}
        for path, leaf in iterate_leaves(_final_variables[name], (name,))
    }
    takes_1d = policy.allows_other_calling_convention or bool(policy.entry)
    return {
        path: sample_port_handle(functions[path], handle, takes_1d)
        for path, handle in expected.items()
        if callable(functions.get(path))
    }


class MergedStderr:
    """Octave's `evalc` merges the two streams, so the port's are merged too, without warnings."""

    def write(self, text: str) -> int:
        return 0 if text.startswith(("warning: ", "octport: ")) else sys.stdout.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.__stderr__, name)


def install_figure_hooks(snapshots: list[FigureSnapshot], job: PortJob) -> Callable[[str], None]:
    """Returns the function that appends to `snapshots`."""
    readers = [figures.snapshot]
    limit = job.snapshot_limit or MAX_SNAPSHOTS
    if job.uses_pyplot or job.policy.allows_other_figure_style:
        limit *= 4  # such a port may have several events for one of Octave's

    def take_snapshot(event: str) -> None:
        if event == "end" or len(snapshots) < limit:
            with catch_internal_errors(job.port.parent):
                if open_figures := [figure for read in readers for figure in read()]:
                    snapshots.append(FigureSnapshot(event, open_figures))

    def call_after_snapshot(event: str, function: Any, *args: Value, **kwargs: Value) -> Value:
        take_snapshot(event)
        return function(*args, **kwargs)

    figures.configure(enabled=False)
    for name in (*stubs.FIGURE_EVENTS, *stubs.FIGURE_WRITERS):
        replay_log.replace_builtin(name, partial(call_after_snapshot, name))
    if job.uses_pyplot:
        pyplot.install_hooks(take_snapshot)
        readers.append(pyplot.snapshot)
    return take_snapshot
