"""Running a script in real Octave, and recording what the port will need and be compared with."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from octport.bridge import Call
from octport.bridge.install import helpers_in
from octport.bridge.session import call_error
from octport.check.oracle import OCTAVE, Oracle
from octport.check.rounding import CHAOS, compute_relative_error
from octport.check.scripts import figures, plot_stubs, step_replay, stubs
from octport.check.scripts.execution_trace import (
    MAX_SNAPSHOTS,
    Assignment,
    ExecutionTrace,
    FigureSnapshot,
    TracedCall,
)
from octport.check.scripts.handles import SampledHandles, sample_octave_handles
from octport.check.scripts.instrument import HookOptions, Signature, instrument_directory
from octport.check.scripts.step_replay import StepLog
from octport.check.tolerances import TOLERANCE
from octport.runtime.values import Struct, Value, cell_array
from octport.sandbox import Sandbox

_MAX_TRACED_CALLS = 500  # of each function
MAX_LOGGED_ELEMENTS = 2**24
_HELPERS = Path(__file__).with_name("helpers")


class RecordingOptions(NamedTuple):
    """The default is the plain run that a port is compared with."""

    perturbation: int = 0  # which of the perturbed runs this is
    repeated_calls: tuple[str, ...] = ()  # the labels of calls to repeat on perturbed arguments
    min_repetitions: int = 2  # of each such call; a quick one gets more
    logs_steps: bool = False
    replayed_steps: StepLog | None = None  # each step starts from these values, as a port's does


@dataclass
class Recording(ExecutionTrace):
    source_directory: Path = Path()
    error: Exception | None = None
    cpu_seconds: float = 0.0
    calls: dict[int, TracedCall] = field(default_factory=dict)  # in the order they began
    logs: dict[str, list[Value]] = field(default_factory=dict)  # by the builtin that was called
    functions: dict[str, Signature] = field(default_factory=dict)  # the traced ones
    figure_files: set[str] = field(default_factory=set)  # those that `print` and `saveas` wrote
    handles: SampledHandles = field(default_factory=dict)
    steps: StepLog | None = None
    snapshot_limit: int | None = None  # set if later frames were dropped
    has_stopped_plotting: bool = False

    def is_timer_id(self, value: Value) -> bool:
        """Whether `tic` returned `value`."""
        entries = self.logs.get("tic", ())
        return isinstance(value, np.uint64) and any(value in entry.flat for entry in entries)

    def has_same_draws(self, other: Recording) -> bool:
        """False if the script reseeds from entropy, so that it varies whatever its inputs."""
        for name in {*stubs.DRAWS, "randi", "randperm"} & self.logs.keys() & other.logs.keys():
            first_draws = [recording.logs[name][0] for recording in (self, other)]
            if name in stubs.DRAWS:
                first_draws = [np.ravel(draws)[:1] for draws in first_draws]
            if compute_relative_error(*first_draws) > CHAOS:
                return False
        return True


def record_script(
    script: Path,
    timeout: float,
    options: RecordingOptions,
    baseline: Recording | None = None,
    oracle: Oracle = OCTAVE,
) -> Recording:
    """Run `script` in a sandbox, with the clock readings of `baseline` if it is given."""
    recording = Recording(source_directory=script.parent)
    step_helper = "octport_replay_step" if options.replayed_steps else ""
    hooks = HookOptions(
        bool(options.perturbation),
        bool(options.repeated_calls),
        "octport_log_step" if options.logs_steps else step_helper,
    )
    with Sandbox(script.parent) as sandbox:
        recording.functions = instrument_directory(sandbox.working_directory / script.name, hooks)
        settings = _create_settings(script, sandbox, options, baseline)
        settings["answers"] = cell_array(map(cell_array, stubs.get_input_answers(oracle)))
        sandbox.take_snapshot()
        with sandbox.open_octave(timeout) as octave:
            octave.override(helpers_in(_HELPERS))
            (outcome,) = octave.batch([Call("octport_settings", [settings], 0)], 60)
            if not outcome.error:
                octave.override(stubs.SOURCES)
                (outcome,) = octave.batch([Call("octport_run", [], 1)])
            recording.error, recording.printed = outcome.error, outcome.printed
            recording.violations = sandbox.pop_violations()
            if not outcome.error:
                _read_run(recording, outcome.outputs[0], sandbox)
            if not (recording.error or options.logs_steps or options.repeated_calls):
                recording.handles = sample_octave_handles(
                    octave, recording.variables, options.perturbation
                )
    return recording


def _create_settings(
    script: Path, sandbox: Sandbox, options: RecordingOptions, baseline: Recording | None
) -> Struct:
    readings = {name: baseline.logs.get(name, []) if baseline else [] for name in stubs.CLOCKS}
    readings["tempname"] = list(map(sandbox.relocate_path, readings["tempname"]))
    noop_directory = sandbox.directory / "noop"
    plot_stubs.write_noop_functions(script, noop_directory)
    return Struct(
        script=sandbox.working_directory / script.name,
        stubbed=cell_array(stubs.SOURCES),
        readings=Struct(**{name: cell_array(values) for name, values in readings.items()}),
        axes_properties=cell_array(figures.AXES_PROPERTIES),
        child_properties=cell_array(figures.CHILD_PROPERTIES),
        max_snapshots=MAX_SNAPSHOTS,
        max_pauses=plot_stubs.MAX_PAUSES,
        noop_directory=noop_directory if noop_directory.exists() else "",
        max_calls=_MAX_TRACED_CALLS,
        perturbation=options.perturbation,
        repeated_calls=cell_array(options.repeated_calls),
        min_repetitions=options.min_repetitions,
        max_repetitions=8,
        repetition_seconds=2,
        step_magnitudes=options.replayed_steps.magnitudes if options.replayed_steps else 0,
        step_limits=Struct(
            array_size=step_replay.MAX_ARRAY_SIZE,
            total_size=MAX_LOGGED_ELEMENTS,
            tolerance=step_replay.STEP_TOLERANCE,
            library_tolerance=TOLERANCE,
            relative_error=step_replay.MAX_RELATIVE_ERROR,
        ),
    )


def _read_run(recording: Recording, run: Struct, sandbox: Sandbox) -> None:
    def find_original(file: str) -> Path | None:
        is_source = Path(file).parent == sandbox.working_directory
        return recording.source_directory / Path(file).name if is_source else None

    if isinstance(run["failure"], Struct):
        failure: Value = run["failure"]
        failure.message = failure.message.replace(f"{sandbox.working_directory}{os.sep}", "")
        recording.error = call_error(failure)
    recording.cpu_seconds, recording.variables = run["seconds"], dict(vars(run["variables"]))
    recording.files = sandbox.read_changes()
    magnitudes, step_count, is_complete = run["steps"].flat
    recording.steps = StepLog(np.ravel(magnitudes), int(step_count), bool(is_complete))
    logs = recording.logs = {name: list(log.flat) for name, log in vars(run["logs"]).items()}
    recording.figure_files = {
        sandbox.get_relative_name(Path(file))
        for file in logs.pop("figure_file", [])
        if Path(file).is_relative_to(sandbox.directory)
    }
    for event, shown in (entry.flat for entry in logs.pop("snapshot", [])):
        recording.snapshots.append(FigureSnapshot(event, [*map(figures.from_octave, shown.flat)]))
    for limit, has_stopped in (entry.flat for entry in logs.pop("snapshot_limit", [])):
        recording.snapshot_limit, recording.has_stopped_plotting = int(limit), bool(has_stopped)
    for line, name, value in (entry.flat for entry in logs.pop("statement", [])):
        recording.assignments.append(Assignment(int(line), name, next(iter(value.flat), None)))
    for name in set(stubs.SOLVERS) & set(logs):
        for entry in logs[name]:
            entry.file = find_original(entry.file)
    for key, entry in enumerate(run["calls"].flat, 1):
        if isinstance(entry, np.ndarray):  # not a solver, nor a call that raised
            recording.calls[key] = _read_call(entry, find_original(entry.flat[-3]))
    recording.mask_directory(sandbox.directory)


def _read_call(entry: Value, file: Path | None) -> TracedCall:
    name, *numbers, args, is_omitted, outputs, printed, _, line, lengths = entry.flat
    ordinal, parent, perturbation, nargout = map(int, numbers)
    arguments = list(zip(args.flat, np.ravel(is_omitted), strict=True))
    return TracedCall(
        name,
        ordinal,
        parent,
        perturbation,
        nargout,
        args=tuple(None if omitted else value for value, omitted in arguments),
        samples={
            position: value
            for position, (value, omitted) in enumerate(arguments)
            if omitted and isinstance(value, np.ndarray)
        },
        outputs=tuple(outputs.flat),
        printed=printed,
        file=file,
        line=int(line),
        log_lengths={log: int(length) for log, length in vars(lengths).items()},
    )
