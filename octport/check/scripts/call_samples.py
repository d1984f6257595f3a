"""Inputs for function checks, from the calls that a directory's scripts really make."""

import time
from pathlib import Path

from octport.bridge import Call
from octport.check.oracle import OCTAVE, Oracle
from octport.check.scripts.cache import get_baseline_recording
from octport.check.scripts.execution_trace import TracedCall
from octport.check.scripts.octave_source import find_possible_callees, parse_source
from octport.syntax.coursework import list_sources

_MAX_CALLS = 8  # of one function, from one script


def record_calls(
    source_directory: Path, names: list[str], timeout: float, oracle: Oracle = OCTAVE
) -> dict[str, list[Call]]:
    """A bounded sample of the calls that the scripts of `source_directory` make to `names`.

    The scripts share `timeout`, and one that hangs leaves some of it to those that follow.
    """
    samples: dict[str, list[Call]] = {name: [] for name in names}
    scripts = _find_calling_scripts(source_directory.resolve(), set(names))
    deadline = time.monotonic() + timeout
    for script in scripts:
        script_timeout = (deadline - time.monotonic()) * (1 if script == scripts[-1] else 2 / 3)
        if script_timeout <= 0:
            break
        recording = get_baseline_recording(
            script, script_timeout, use_full_timeout=False, oracle=oracle
        )
        by_name: dict[str, list[TracedCall]] = {}
        for call in recording.calls.values():
            if call.name in samples and all(argument is not None for argument in call.args):
                by_name.setdefault(call.name, []).append(call)
        for name, calls in by_name.items():
            samples[name] += [Call(name, call.args, call.nargout) for call in _sample_calls(calls)]
    return samples


def _sample_calls(calls: list[TracedCall]) -> list[TracedCall]:
    """The first call from each call site, and then others spaced evenly through the run."""
    first_indices: dict[object, int] = {}
    for index, call in enumerate(calls):
        first_indices.setdefault((call.file, call.line), index)
    spaced_indices = range(len(calls) - 1, -1, -max(1, len(calls) // 4))
    indices = list(dict.fromkeys([*first_indices.values(), *spaced_indices]))[:_MAX_CALLS]
    return [calls[index] for index in sorted(indices)]


def _find_calling_scripts(source_directory: Path, names: set[str]) -> list[Path]:
    callees, scripts = {}, []
    for path in list_sources(source_directory):
        if source := parse_source(path):
            callees[path.stem] = find_possible_callees(source.tree)
            scripts += [] if source.tree.is_function_file else [path]
    callers = set(names)
    while new_callers := {stem for stem, called in callees.items() if called & callers} - callers:
        callers |= new_callers
    return [script for script in scripts if script.stem in callers]
