"""Running a user's code with a timeout and scripted input, and telling how it ended."""

import _thread
import contextlib
import io
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from traceback import walk_tb

from octport.execution import describe_error, tracebacks
from octport.migration.recording.results import ScriptOutcome, Status

WALL_TIME_FACTOR = 5  # times the timeout, which is in CPU seconds
_POLL_SECONDS = 0.05


class _InputExhausted(BaseException):
    """Not an `Exception`, so that a `try` in a retry loop does not catch it."""


class _ScriptedInput(io.TextIOBase):
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines, self.line_count = lines, 0

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        if self.line_count == len(self._lines):
            if sys._getframe(1).f_locals.get("nargout") == 0:  # `input` only waits for Enter
                return "\n"
            raise _InputExhausted
        self.line_count += 1
        return self._lines[self.line_count - 1] + "\n"

    def read(self, size: int | None = -1, /) -> str:
        """A key press reads nothing, as when there is no terminal."""
        return ""


class _DiscardedOutput(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        return len(data)


@contextlib.contextmanager
def _interrupt_after(seconds: float) -> Iterator[None]:
    """Raises `KeyboardInterrupt` in this, the main thread, once it has used that much CPU time."""
    is_over, cpu_start, wall_start = threading.Event(), time.process_time(), time.monotonic()

    def watch_clocks() -> None:
        while not is_over.wait(_POLL_SECONDS):
            # The wall clock bounds a script that sleeps, and the CPU time of a threaded BLAS.
            elapsed = time.monotonic() - wall_start
            used = min(time.process_time() - cpu_start, elapsed)
            if used > seconds or elapsed > WALL_TIME_FACTOR * seconds:
                _thread.interrupt_main()
                return

    threading.Thread(target=watch_clocks, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def run_limited[T](
    run: Callable[[], T], timeout: float, input_lines: Sequence[str]
) -> tuple[ScriptOutcome, T | None]:
    """This replaces the standard streams for good, so it is for a worker process."""
    sys.stdin = answers = _ScriptedInput(input_lines)
    sys.stdout = io.TextIOWrapper(_DiscardedOutput(), "utf-8", "surrogateescape")  # type: ignore[type-var]
    result = None
    try:
        with _interrupt_after(timeout):
            result = run()
        outcome = ScriptOutcome(Status.FINISHED)
    except BaseException as error:
        outcome = _describe_failure(error, timeout)
    return outcome._replace(input_count=answers.line_count), result


def _describe_failure(error: BaseException, timeout: float) -> ScriptOutcome:
    if isinstance(error, SystemExit) and not error.code:
        return ScriptOutcome(Status.FINISHED)
    if isinstance(error, KeyboardInterrupt):
        status, message = Status.TIMED_OUT, f"did not finish within {timeout:.3g} s"
    elif isinstance(error, _InputExhausted):
        status, message = Status.WAITS_FOR_INPUT, "give the answers with --input"
    else:
        status, message = (
            Status.RAISED,
            describe_error(error).partition("\n")[0].removeprefix("error: "),
        )
    locations = [
        location
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_code.co_filename in tracebacks.source_maps
        and (location := tracebacks.source_line(frame.f_code.co_filename, line))
    ]
    if not locations:
        return ScriptOutcome(status, message)
    (path, line), (_, script_line) = locations[-1], locations[0]
    return ScriptOutcome(status, message, path.name, line, script_line)
