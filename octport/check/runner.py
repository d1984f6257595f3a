"""Checking many pairs: scripts in parallel, and a directory's functions on shared processes."""

import contextlib
import ctypes
import os
import queue
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path

from octport.bridge import Call, OctaveNotFound, require_octave
from octport.bridge.locate import get_major_version, require_command
from octport.check.functions import FunctionChecker
from octport.check.manifest import find_entry
from octport.check.oracle import Oracle
from octport.check.pairs import Pair, get_kind
from octport.check.policy import select_policy
from octport.check.results import DEFAULT_TIMEOUT, Result, Verdict
from octport.check.scripts import check_script, check_through_scripts, record_calls

_MAX_JOB_COUNT = 4  # each has an Octave and a Python, and both hold the data
_RECORDING_TIMEOUT_FRACTION = 2 / 3  # of a function's timeout, for recording its scripts' calls
ProgressCallback = Callable[[Pair, Result | None], None]


class Checker:
    """Checks any of `pairs`, one at a time. Functions of one directory share their processes."""

    def __init__(
        self, pairs: Sequence[Pair], timeout: float = DEFAULT_TIMEOUT, args: Sequence[str] = ()
    ) -> None:
        self._pairs, self._timeout, self._args = pairs, timeout, args
        self._calls: dict[Path, dict[str, list[Call]]] = {}
        self._function_checker: FunctionChecker | None = None

    def __enter__(self) -> Checker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        checker, self._function_checker = self._function_checker, None
        if checker:
            checker.close()

    def check(self, pair: Pair) -> Result:
        started, kind = time.monotonic(), get_kind(pair.source)
        try:
            if pair.port is None:
                result = Result(pair.source, None, Verdict.UNCHECKED, pair.unpaired_reason)
            elif (entry := find_entry(pair.port)) and entry.checked_by and not self._args:
                scripts = entry.checked_by
                result = check_through_scripts(pair.source, pair.port, scripts, kind, self._timeout)
            elif kind == "function":
                result = self._check_function(pair.source, pair.port)
            else:
                result = check_script(pair.source, pair.port, self._timeout)
        except OctaveNotFound:
            raise
        except Exception as error:  # such as a full disk; the other pairs may still be checked
            self.close()
            reason = f"the check itself failed: {type(error).__name__}: {error}"
            result = Result(pair.source, pair.port, Verdict.UNCHECKED, reason)
            result.traceback = traceback.format_exc()
        if result.verdict is Verdict.DIFFERS and pair.port:
            result.notes += _get_version_notes(pair.port)
        result.name, result.kind, result.seconds = pair.name, kind, time.monotonic() - started
        return result

    def _check_function(self, source: Path, port: Path) -> Result:
        directory, entry = source.parent.resolve(), find_entry(port)
        if self._function_checker is None or self._function_checker.folder != directory:
            self.close()
            self._function_checker = FunctionChecker(directory)
        if self._args:
            return self._function_checker.check(source, port, self._args, timeout=self._timeout)
        started, recording_timeout = time.monotonic(), self._timeout * _RECORDING_TIMEOUT_FRACTION
        if directory not in self._calls:
            ported = [pair.source for pair in self._pairs if pair.port]
            siblings = [file for file in ported if file.parent == source.parent]
            names = [file.stem for file in siblings if get_kind(file) == "function"]
            oracle = Oracle(input_lines=entry.input_lines if entry else ())
            self._calls = {directory: record_calls(directory, names, recording_timeout, oracle)}
        calls = self._calls[directory].get(source.stem, [])
        elapsed = min(time.monotonic() - started, recording_timeout)
        return self._function_checker.check(source, port, calls, timeout=self._timeout - elapsed)


def _get_version_notes(port: Path) -> list[str]:
    if not select_policy(port).is_generated:
        return []
    if (major := get_major_version(require_command())) in (0, 7):
        return []
    return [f"this is Octave {major}; generated ports follow 7.3, where a few results differ"]


def check_pairs(
    pairs: Sequence[Pair],
    timeout: float = DEFAULT_TIMEOUT,
    args: Sequence[str] = (),
    report: ProgressCallback = lambda pair, result: None,
    jobs: int | None = None,
) -> list[Result]:
    """A result for each pair, in order. `report` is called at each start (None) and result."""
    require_octave()
    results: dict[Pair, Result] = {}

    def check_group(group: list[Pair]) -> None:
        with Checker(group, timeout, args) as checker:
            for pair in group:
                report(pair, None)
                results[pair] = checker.check(pair)
                report(pair, results[pair])

    functions = [pair for pair in pairs if get_kind(pair.source) == "function"]
    groups = [list(group) for _, group in groupby(functions, lambda pair: pair.source.parent)]
    groups += [[pair] for pair in pairs if pair not in functions]
    # A directory's scripts go first, as its functions get their inputs from those runs.
    groups.sort(key=lambda group: (group[0].source.parent, group[0] in functions))
    in_parallel(check_group, groups, jobs or get_job_count())
    return [results[pair] for pair in pairs]


def get_job_count() -> int:
    return min(os.cpu_count() or 1, _MAX_JOB_COUNT)


def in_parallel[Task](run_task: Callable[[Task], None], tasks: Iterable[Task], jobs: int) -> None:
    """Threads are enough, as they wait for other processes. Ctrl-C reaches every one of them."""
    pending_tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    for task in tasks:
        pending_tasks.put(task)
    thread_outcomes: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def run_tasks() -> None:
        try:
            while True:
                try:
                    task = pending_tasks.get_nowait()
                except queue.Empty:
                    return thread_outcomes.put(None)
                run_task(task)
        except BaseException as error:
            thread_outcomes.put(error)

    threads = [threading.Thread(target=run_tasks, daemon=True) for _ in range(jobs)]
    try:
        for thread in threads:
            thread.start()
        running_count = len(threads)
        while running_count:
            with contextlib.suppress(queue.Empty):  # Windows delivers Ctrl-C only between waits
                if error := thread_outcomes.get(timeout=0.1):
                    raise error
                running_count -= 1
    except BaseException:
        live_threads = [thread for thread in threads if thread.is_alive()]
        for thread in live_threads:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(KeyboardInterrupt)
            )
        for thread in live_threads:
            thread.join(2)
        raise
