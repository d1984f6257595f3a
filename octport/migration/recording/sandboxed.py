"""Recording a program in a scratch copy of its directory, in a confined process."""

import pickle
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from octport.analysis.call_graph import CallGraph
from octport.analysis.observations import Observations
from octport.frontend.program import Program, allow_deep_recursion
from octport.ir.queries import get_index
from octport.migration.recording import session
from octport.migration.recording.outcomes import WALL_TIME_FACTOR
from octport.migration.recording.results import Recording, ScriptOutcome, Status
from octport.migration.recording.serialization import deserialize
from octport.sandbox import Reply, Sandbox, Worker
from octport.transforms.eval_expansion import expand_constant_strings, expand_recorded_strings

# The worker interrupts a script itself. It is killed only if a library call does not return.
_GRACE_SECONDS = 10


class RecordingError(Exception):
    """A fault of the recorder's own."""


def record_program(
    program: Program,
    stems: Iterable[str] | None = None,
    *,
    timeout: float,
    input_lines: Sequence[str] = (),
    report_progress: Callable[[str], None] = lambda stem: None,
) -> Recording:
    """Run the scripts `stems`, by default all, then call each function that they did not.

    Each run starts from the directory's files as they are now, and has `timeout` CPU seconds.
    Expanding constant strings may rebuild the IR of `program`: take its nodes afterwards.
    """
    scripts = [module.stem for module in program.modules if module.script]
    stems = scripts if stems is None else list(stems)
    expand_constant_strings(program)
    record = partial(_record_once, program, stems, timeout, tuple(input_lines), report_progress)
    try:
        recording = record()
        return record() if expand_recorded_strings(program, recording.observations) else recording
    except RecordingError as error:  # the files can still be migrated, as exact ports
        reason = f"the recorder failed: {str(error).rpartition('\n')[2]}"
        return Recording(
            Observations(),
            dict.fromkeys(stems, ScriptOutcome(Status.RAISED, reason)),
            unexercised={item: reason for item in program.functions if not item.is_script},
        )


def _record_once(
    program: Program,
    scripts: list[str],
    timeout: float,
    input_lines: tuple[str, ...],
    report_progress: Callable[[str], None],
) -> Recording:
    directory = program.files.directory
    assert directory is not None
    jobs: dict[str, Callable[..., Any]] = dict.fromkeys(scripts, session.run_script)
    for stem in _order_function_files(program):
        jobs.setdefault(stem, session.exercise_function)
    with allow_deep_recursion():
        pickled = pickle.dumps(program)
    fatal: dict[str, Reply] = {}  # the runs that took the worker, and its observations, with them
    while True:
        with Sandbox(directory) as sandbox, sandbox.open_worker() as worker:
            _request(worker, timeout, session.start_session, pickled)
            replies = dict(fatal)
            for stem in (stem for stem in jobs if stem not in fatal):
                if stem in scripts:
                    report_progress(stem)
                sandbox.take_snapshot()
                limit = (1 if stem in scripts else 2) * (
                    WALL_TIME_FACTOR * timeout + _GRACE_SECONDS
                )
                replies[stem] = worker.run(jobs[stem], stem, timeout, input_lines, timeout=limit)
                if replies[stem].error:
                    fatal[stem] = replies[stem]
                    break
                _restore_files(sandbox, directory)
            else:
                data = _request(worker, timeout, session.finish_session)
                return _add_outcomes(deserialize(program, data), program, scripts, replies)


def _order_function_files(program: Program) -> list[str]:
    """Callers come first, since they give their callees natural arguments."""
    graph = CallGraph(program.functions)
    modules = [module for module in program.modules if not module.script]
    modules.sort(key=lambda module: -len(graph.find_reachable(get_index(module.main).nodes)))
    return [module.stem for module in modules]


def _add_outcomes(
    recording: Recording, program: Program, scripts: list[str], replies: dict[str, Reply]
) -> Recording:
    errors = {stem: reply.error.rpartition("\n")[2] for stem, reply in replies.items()}
    for stem in scripts:
        status = Status.TIMED_OUT if replies[stem].timed_out else Status.RAISED
        recording.outcomes[stem] = replies[stem].value or ScriptOutcome(status, errors[stem])
    for function in program.functions:
        if not function.is_script and function not in recording.samples:
            stem, reason = function.module.stem, ""
            if function is function.module.main and stem not in scripts:
                reason = errors[stem] or replies[stem].value
            recording.unexercised[function] = reason or "no call of it returned"
    return recording


def _request(
    worker: Worker, timeout: float, function: Callable[..., bytes | None], *arguments: object
) -> bytes:
    reply = worker.run(function, *arguments, timeout=10 * (timeout + _GRACE_SECONDS))
    if reply.error:
        raise RecordingError(reply.error)
    return reply.value  # type: ignore[no-any-return]


def _restore_files(sandbox: Sandbox, directory: Path) -> None:
    for name in sandbox.read_changes():
        original, copy = directory / name, sandbox.working_directory / name
        copy.unlink(missing_ok=True)
        if original.is_file():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
