"""The worker's side of `record_program`. One process holds one recorder."""

import pickle
import signal
import warnings
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from octport.migration.recording.outcomes import run_limited
from octport.migration.recording.recorder import Recorder
from octport.migration.recording.results import Recording, ScriptOutcome
from octport.migration.recording.serialization import serialize
lazy from octport.migration.recording import generated_calls

_recorder: Recorder


def start_session(pickled_program: bytes) -> None:
    global _recorder
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    warnings.simplefilter("ignore")
    _recorder = Recorder(pickle.loads(pickled_program), Path.cwd())


def run_script(stem: str, timeout: float, input_lines: Sequence[str]) -> ScriptOutcome:
    return run_limited(partial(_recorder.run_script, stem), timeout, input_lines)[0]


@cache
def _get_trial_recorder() -> Recorder:
    return Recorder(_recorder.program, _recorder.directory)


def exercise_function(stem: str, timeout: float, input_lines: Sequence[str]) -> str:
    """Unless a call of it has returned. Returns the reason if none does."""
    function = _recorder.program.get_module(stem).main
    if _recorder.policy.get_call_probe(function).has_returned:
        return ""
    return generated_calls.exercise_function(
        _recorder, _get_trial_recorder(), function, timeout, input_lines
    )


def finish_session() -> bytes:
    recording = Recording(_recorder.collect_observations())
    for function, probe in _recorder.policy.calls.items():
        if probe.has_returned:
            recording.samples[function] = probe.samples
    return serialize(_recorder.program, recording)
