"""Running one script and its port, as often as a check needs."""

from collections.abc import Sequence
from pathlib import Path

from octport.check.notebooks import read_port_code
from octport.check.oracle import OCTAVE, Oracle
from octport.check.policy import ComparisonPolicy
from octport.check.scripts.cache import get_baseline_recording, get_recording
from octport.check.scripts.differences import Differences, find_differences
from octport.check.scripts.execution_trace import TracedCall
from octport.check.scripts.port_execution import PortJob, PortRun, run_port, sample_port_handles
from octport.check.scripts.recording import Recording, RecordingOptions
from octport.check.scripts.source_analysis import SourceAnalysis
from octport.check.scripts.step_replay import StepLog
from octport.runtime.values import decode, encode
from octport.sandbox import Sandbox

_INSTRUMENTED_TIMEOUT_FACTOR = 2
_HANDLE_TIMEOUT = 30  # seconds: a function need not terminate on made-up arguments


class ScriptRunner:
    def __init__(
        self,
        script: Path,
        port: Path,
        timeout: float,
        policy: ComparisonPolicy | None = None,
        oracle: Oracle = OCTAVE,
    ) -> None:
        self.script, self.port, self._timeout = script, port, timeout
        self.analysis = SourceAnalysis(script, port, policy)
        entry = self.analysis.policy.entry
        self._oracle = oracle._replace(input_lines=entry.input_lines) if entry else oracle
        self.expected = get_baseline_recording(script, timeout, oracle=self._oracle)

    def compare(self, actual: PortRun, runs: Sequence[Recording] = ()) -> Differences:
        return find_differences(actual, self.expected, self.analysis, runs)

    def record(self, options: RecordingOptions, timeout_factor: int = 1) -> Recording:
        timeout = self._timeout * _INSTRUMENTED_TIMEOUT_FACTOR * timeout_factor
        return get_recording(self.script, timeout, options, self.expected, self._oracle)

    def record_steps(self) -> StepLog | None:
        """None if the run that logs it fails, or draws other random numbers."""
        recording = self.record(RecordingOptions(logs_steps=True))
        is_usable = not recording.error and recording.has_same_draws(self.expected)
        return recording.steps if is_usable else None

    def run_port(
        self, calls: dict[int, TracedCall] | None = None, steps: StepLog | None = None
    ) -> PortRun:
        """Run the port in a sandbox, in lockstep with Octave's `calls` and `steps` if given."""
        expected, analysis = self.expected, self.analysis
        with Sandbox(self.script.parent, self.port.parent) as sandbox:
            logs = dict(expected.logs)
            if "tempname" in logs:
                logs["tempname"] = list(map(sandbox.relocate_path, logs["tempname"]))
            port = sandbox.working_directory / self.port.name
            if analysis.is_notebook:
                port = port.with_suffix(".py")
                port.write_bytes(read_port_code(self.port, analysis.uses_pyplot))
            job = PortJob(
                port,
                analysis.policy,
                analysis.uses_pyplot,
                list(expected.variables),
                logs,
                expected.snapshot_limit,
                calls,
                steps,
                analysis.assigned_names if steps else frozenset(),
                frozenset(
                    key
                    for key, call in (calls or {}).items()
                    if analysis.may_have_other_displays(call.printed)
                ),
            )
            timeout = self._timeout * (
                _INSTRUMENTED_TIMEOUT_FACTOR if steps or calls is not None else 1
            )
            sandbox.take_snapshot()
            with sandbox.open_worker() as worker:
                reply = worker.run(run_port, job, timeout=timeout)
                run: PortRun = reply.value or PortRun(error=reply.error)
                changes = sandbox.read_changes()
                run.violations = sandbox.pop_violations()
                if expected.handles and not run.error:
                    arguments = (expected.handles, analysis.policy)
                    samples = worker.run(sample_port_handles, *arguments, timeout=_HANDLE_TIMEOUT)
                    run.handles = samples.value or {}
            run.printed = decode(encode(reply.printed))
            run.files = {name: data for name, data in changes.items() if not name.endswith(".py")}
            run.mask_directory(sandbox.directory)
        if run.internal_error:
            error = RuntimeError(run.internal_error.strip().splitlines()[-1])
            error.add_note(f"In the port's process:\n{run.internal_error}")
            raise error
        return run
