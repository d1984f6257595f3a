"""Recording a script on octport's exact tier, in the form that `recording` gets from Octave.

Calls are not traced, so a difference is explained by step replay and perturbed runs alone.
"""

import io
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from octport.check.exact_session import ExactSession, export_error, export_value, prepare_process
from octport.check.forms import map_leaves
from octport.check.oracle import Oracle
from octport.check.policy import GENERATED
from octport.check.scripts import stubs
from octport.check.scripts.execution_trace import Assignment
from octport.check.scripts.handles import sample_octave_handles
from octport.check.scripts.instrument import HookOptions, instrument_directory
from octport.check.scripts.port_execution import MergedStderr, PortJob, install_figure_hooks
from octport.check.scripts.recording import MAX_LOGGED_ELEMENTS, Recording, RecordingOptions
from octport.check.scripts.replay_log import capture_stdout, replace_builtin
from octport.check.scripts.step_replay import MAX_ARRAY_SIZE, StepLog
from octport.execution import run_script
from octport.execution.tracebacks import source_line
from octport.runtime import calls, output, workspace
from octport.runtime.errors import OctaveError
from octport.runtime.spelling import octave_name
from octport.runtime.values import Struct, Value, cell_array, decode, encode
from octport.sandbox import Sandbox

_MAX_SIZES = (MAX_ARRAY_SIZE, MAX_ARRAY_SIZE, 1024)  # of a step in a loop, a script, a function
_MAX_STORED_BYTES = 2**20
_MAX_INPUT_COUNT = 200
Function = Callable[..., Value]


def record_exactly(
    script: Path,
    timeout: float,
    options: RecordingOptions,
    baseline: Recording | None,
    oracle: Oracle,
) -> Recording:
    """As `record_script`, but without Octave."""
    if options.replayed_steps:
        return Recording(error=OctaveError("only Octave replays its own steps"))
    step_helper = "octport_perturb" if options.perturbation else "octport_log_step"
    is_perturbed = bool(options.perturbation)
    hooks = HookOptions(
        is_perturbed, False, step_helper * (is_perturbed or options.logs_steps), False
    )
    with Sandbox(script.parent) as sandbox, ExactSession(sandbox) as session:
        copy = sandbox.working_directory / script.name
        instrument_directory(copy, hooks)
        readings = {name: baseline.logs.get(name, []) if baseline else [] for name in stubs.CLOCKS}
        readings["tempname"] = []
        sandbox.take_snapshot()
        arguments = (copy, script.parent, options.perturbation, readings, oracle)
        outcome = session.run_job(_record_run, *arguments, timeout=timeout)
        recording: Recording = outcome.outputs[0] if outcome.outputs else Recording()
        recording.error = recording.error or outcome.error
        recording.printed = decode(encode(outcome.printed))
        recording.violations, recording.files = sandbox.pop_violations(), sandbox.read_changes()
        stems = {PurePosixPath(name).stem for name in recording.figure_files}
        recording.figure_files = {name for name in recording.files if Path(name).stem in stems}
        if not (recording.error or options.logs_steps):
            recording.handles = sample_octave_handles(
                session, recording.variables, options.perturbation
            )
        recording.mask_directory(sandbox.directory)
    return recording


def _record_run(
    script: Path,
    source_directory: Path,
    perturbation: int,
    readings: dict[str, list[Value]],
    oracle: Oracle,
) -> Recording:
    recording = Recording(source_directory=source_directory)
    logger, steps = _BuiltinLogger(recording, readings), _StepLogger()
    prepare_process(
        {
            "octport_statement": partial(_log_statement, recording),
            "octport_log_step": steps.log_step,
            "octport_perturb": lambda value, *_: _perturb_value(value, perturbation, False),
            "octport_perturb_operand": lambda value: _perturb_value(value, perturbation, True),
        }
    )
    logger.install(oracle)
    sys.stderr = MergedStderr()
    job = PortJob(script, GENERATED, False, [], {}, None)
    take_snapshot = install_figure_hooks(recording.snapshots, job)
    try:
        variables = _list_variables(run_script(script, seed=1))
    except SystemExit:
        variables = {}
    except Exception as error:
        recording.error = export_error(error, script.parent)
        return recording
    take_snapshot("end")
    recording.variables = {name: export_value(value) for name, value in variables.items()}
    recording.logs, recording.steps = logger.get_logs(), steps.get_log()
    recording.cpu_seconds = time.process_time()
    return recording


def _list_variables(namespace: dict[str, Any]) -> dict[str, Value]:
    names = [name for name in map(octave_name, namespace) if not name.startswith("octport_")]
    variables = {name: workspace.lookup(namespace, name) for name in names}
    return {name: value for name, value in variables.items() if value is not None}


def _log_statement(recording: Recording, line: float, names: Value) -> None:
    scope = workspace.caller().f_locals
    for name in names.flat if line else ():
        if (value := workspace.lookup(scope, name)) is not None:
            is_stored = getattr(value, "nbytes", 0) <= _MAX_STORED_BYTES and not callable(value)
            stored = export_value(value) if is_stored else None
            recording.assignments.append(Assignment(int(line), name, stored))


def _perturb_value(value: Value, run: int, moves_integers: bool) -> Value:
    """As `octport_perturb.m`: the last bit depends on the number alone, and on the run's parity."""

    def perturb_leaf(leaf: Value) -> Value:
        if not isinstance(leaf, float | np.ndarray) or np.asarray(leaf).dtype != np.float64:
            return leaf
        bits = np.array(leaf, ndmin=2).view(np.uint64)
        is_moved = (bits % 2**20 != 0) | (moves_integers and bits.size > 1) & (bits << 1 != 0)
        parity = np.bitwise_count((bits >> 1) * np.uint64(2 * ((run + 1) // 2) + 1)) + run
        moved = np.where(is_moved & np.isfinite(leaf), bits >> 1 << 1 | parity % 2, bits)
        return moved.view(np.float64).reshape(np.shape(leaf))[()]

    return map_leaves(value, perturb_leaf)


class _StepLogger:
    """As `octport_log_step.m`."""

    def __init__(self) -> None:
        self._scalars: list[float] = []
        self._arrays: list[Any] = []
        self._remaining_size, self._is_complete = MAX_LOGGED_ELEMENTS, True

    def log_step(self, value: Value, site: float, context: float) -> Value:
        is_scalar = isinstance(value, float)
        if not is_scalar and not (
            isinstance(value, complex | np.ndarray | np.generic)
            and np.asarray(value).dtype.kind in "fc"
        ):
            return value
        size = 1 if is_scalar else np.size(value)
        if size > _MAX_SIZES[int(context)]:
            self._is_complete &= bool(context)
        elif size > self._remaining_size:
            self._is_complete = False
        elif is_scalar:
            self._remaining_size -= 1
            self._scalars.append(value)
        else:
            self._remaining_size -= size
            parts = (value.real, value.imag) if np.iscomplexobj(value) else (value,)
            self._arrays += [np.abs(part, dtype=float).ravel("K") for part in parts]
        return value

    def get_log(self) -> StepLog:
        magnitudes = np.unique(np.concatenate([np.abs(self._scalars), *self._arrays]))
        step_count = len(self._scalars) + len(self._arrays)
        return StepLog(magnitudes[np.isfinite(magnitudes)], step_count, self._is_complete)


class _BuiltinLogger:
    """As `octport_stub.m`: logs what the script gets from generators, clocks, input and solvers."""

    def __init__(self, recording: Recording, readings: dict[str, list[Value]]) -> None:
        self._recording, self._readings = recording, readings
        self._logs: dict[str, list[Value]] = defaultdict(list)
        self._solver_depth, self._has_nested_solver = 0, False

    def install(self, oracle: Oracle) -> None:
        for names, stub in (
            ((*stubs.DRAWS, "randi", "randperm", "rng"), self._draw),
            (stubs.CLOCKS, self._read_clock),
            (stubs.SOLVERS, self._solve),
            (stubs.FIGURE_WRITERS, self._write_figure),
        ):
            for name in names:
                replace_builtin(name, partial(stub, name))
        answers = enumerate(cycle(zip(*stubs.get_input_answers(oracle), strict=True)))
        replace_builtin("input", partial(self._answer_input, answers))
        sys.stdin = io.StringIO()

    def get_logs(self) -> dict[str, list[Value]]:
        logs = dict(self._logs)
        for name in logs.keys() & set(stubs.DRAWS):
            logs[name] = [np.concatenate(logs[name]), np.array([*map(len, logs[name])])]
        return logs

    def _log(self, name: str, entry: Value) -> None:
        if not self._solver_depth:
            self._logs[name].append(entry)

    def _draw(self, name: str, original: Function, *args: Value, **kwargs: Value) -> Value:
        result = original(*args, **kwargs)
        if name == "rng" or (args and isinstance(args[0], str)):
            if len(args) > (name != "rng"):
                self._log("seed", export_value(cell_array(args)))
        elif name in stubs.DRAWS:
            self._log(name, np.array(result).ravel("F"))
        else:
            self._log(name, export_value(cell_array([cell_array(args), result])))
        return result

    def _read_clock(self, name: str, original: Function, *args: Value, **kwargs: Value) -> Value:
        prints_time = name == "toc" and not kwargs.get("nargout")
        result = original(*args, **({"nargout": 1} if prints_time else kwargs))
        values = result if isinstance(result, tuple) else () if result is None else (result,)
        if name == "clock":
            values[0].flat[5] -= values[0].flat[5] % stubs.CLOCK_STEP
        for reading in self._readings[name][len(self._logs.get(name, ())) :][:1]:
            values = tuple(reading.flat)
        self._log(name, cell_array(values))
        self._log("order", name)
        if prints_time:
            return output.write(f"Elapsed time is {values[0]:g} seconds.\n")
        return values if len(values) > 1 else next(iter(values), None)

    def _answer_input(self, answers: Any, original: Function, *args: Value) -> Value:
        index, choices = next(answers)
        if index == _MAX_INPUT_COUNT:
            raise OctaveError("the script keeps asking for input")
        self._log("input", answer := choices[len(args) > 1])
        sys.stdin = io.StringIO(f"{answer}\n")
        return original(*args)

    def _write_figure(self, name: str, original: Function, *args: Value) -> Value:
        self._recording.figure_files.update(arg for arg in args if isinstance(arg, str))
        return original(*args)

    def _solve(self, name: str, original: Function, *args: Value, **kwargs: Value) -> Value:
        self._has_nested_solver = bool(self._solver_depth)
        if self._solver_depth or len(args) < 2 or not isinstance(args[0], str | Callable):  # type: ignore[arg-type]
            return original(*args, **kwargs)
        samples = _ObjectiveSamples(target := calls.to_function(args[0], name))
        frame = workspace.caller()
        file, line = source_line(frame.f_code.co_filename, frame.f_lineno) or (Path(), 0)
        self._solver_depth += 1
        try:
            with capture_stdout() as printed:
                result = original(
                    calls.Handle(samples.evaluate, calls.handle_text(target)), *args[1:], **kwargs
                )
        finally:
            self._solver_depth -= 1
        sys.stdout.write(printed.getvalue())
        outputs = result if isinstance(result, tuple) else () if result is None else (result,)
        entry = Struct(
            args=export_value(cell_array(args[1:])),
            outputs=export_value(cell_array(outputs)),
            printed=printed.getvalue(),
            samples=samples.get_samples(),
            is_nested=self._has_nested_solver,
            file=self._recording.source_directory / file.name,
            line=line,
        )
        self._log(name, entry)
        self._log("order", name)
        return result


class _ObjectiveSamples:
    """Evaluations 1, 2, 4, 8 ... of a solver's function."""

    def __init__(self, target: Function) -> None:
        self._target = target
        self._samples: list[Value] = []
        self._count = 0

    def evaluate(self, *args: Value, nargout: int = 1) -> Value:
        result = calls.call(self._target, *args, nargout=nargout)
        self._count += 1
        if self._count.bit_count() == 1:
            outputs = cell_array(result if nargout > 1 else [result])
            self._samples.append(export_value(cell_array([cell_array(args), outputs])))
        return result

    def get_samples(self) -> Value:
        return cell_array(self._samples)
