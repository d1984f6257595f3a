"""Running Python in a confined child process, so that a hang or a crash costs only one call."""

import contextlib
import io
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

lazy import psutil

from octport.sandbox.imports import RepositoryFinder
from octport.sandbox.policy import SandboxPolicy
from octport.sandbox.python_hooks import confine_process
lazy from octport.bridge.guard import Guard

MAX_PRINTED_BYTES = 256 * 2**20
_POLL_SECONDS = 0.05  # Windows delivers Ctrl-C only between waits
_START_SECONDS = 60


@dataclass
class Reply:
    value: Any = None
    printed: str = ""
    error: str = ""  # empty if the function returned
    timed_out: bool = False


@dataclass
class Opaque:
    """What arrives in place of a function that the child returned."""

    text: str = ""

    def __call__(self, *args: Any) -> Any:
        raise TypeError("this function stayed in the process that made it")


class Worker:
    """One child Python that works in `directory`, and is replaced whenever it hangs or dies.

    `directory` is not put on the child's `sys.path`.
    """

    def __init__(self, directory: Path, policy: SandboxPolicy) -> None:
        self._directory, self._policy = directory, policy
        self._process: subprocess.Popen[bytes] | None = None
        self._is_ready = False

    def __enter__(self) -> Worker:
        self._start_process()  # now, so that it loads while the caller does something else
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(self, function: Callable[..., Any], /, *args: Any, timeout: float) -> Reply:
        """Call a module-level `function` in the child. Arguments and result travel by pickle."""
        request = pickle.dumps((function, args), pickle.HIGHEST_PROTOCOL)
        try:
            if self._process is None:
                self._start_process()
            if not self._is_ready:
                if (handshake := self._receive_reply(_START_SECONDS)).error:
                    return handshake
                self._is_ready = True
            assert self._process and self._process.stdin
            with contextlib.suppress(OSError):  # a dead child is reported below
                _write_message(request, self._process.stdin)
            return self._receive_reply(timeout)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """End the child and whatever it started. The next `run` starts a fresh one."""
        process, self._process = self._process, None
        if process is None:
            return
        if process.poll() is not None:
            self._guard.watch_process(0)
        self._guard.close()
        process.wait()
        with contextlib.suppress(OSError):
            assert process.stdin
            process.stdin.close()

    def _start_process(self) -> None:
        self._guard = Guard()
        environment = {
            **os.environ,
            "TMPDIR": str(self._policy.temporary_directory),
            "PYTHONPATH": os.pathsep.join(os.path.abspath(entry) for entry in sys.path),
            "PYTHONUTF8": "1",
            "MPLBACKEND": "Agg",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-P", "-c", f"import {__name__} as w; w._serve_requests()"],
            cwd=self._directory,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._guard.watch_process(self._process.pid)
        assert self._process.stdin
        _write_message(pickle.dumps(self._policy), self._process.stdin)
        self._is_ready = False
        self._replies: queue.Queue[bytes | None] = queue.Queue()
        arguments = (self._process.stdout, self._replies)
        threading.Thread(target=_forward_replies, args=arguments, daemon=True).start()

    def _receive_reply(self, timeout: float) -> Reply:
        process = self._process
        assert process
        deadline = time.monotonic() + timeout
        while True:
            try:
                data = self._replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if time.monotonic() > deadline:
                    self.close()
                    return Reply(error=f"did not finish within {timeout:.3g} s", timed_out=True)
                if _exceeds_memory_limit(process.pid):
                    self.close()
                    return Reply(error="took more than half of this computer's memory")
                continue
            if data is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(1)
                self.close()
                return Reply(error=f"Python crashed or quit, with status {process.returncode}")
            try:
                return pickle.loads(data)
            except Exception as error:
                return Reply(error=f"the result could not be read: {error}")


def _exceeds_memory_limit(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).memory_info().rss > psutil.virtual_memory().total / 2)
    except psutil.Error:
        return False


def _write_message(data: bytes, stream: IO[bytes]) -> None:
    stream.write(len(data).to_bytes(8))
    stream.write(data)
    stream.flush()


def _read_message(stream: IO[bytes]) -> bytes | None:
    size = int.from_bytes(stream.read(8))
    data = stream.read(size)
    return data if 0 < size == len(data) else None


def _forward_replies(stream: IO[bytes], replies: queue.Queue[bytes | None]) -> None:
    with stream:
        while data := _read_message(stream):
            replies.put(data)
    replies.put(None)


class _BoundedBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() > MAX_PRINTED_BYTES:
            raise MemoryError(f"printed more than {MAX_PRINTED_BYTES >> 20} MB")
        return super().write(data)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, float) and callable(value):  # a constant such as oc.pi
            return float, (float(value),)
        # Pickle's own constructors are callables too, and must go through.
        package = (getattr(value, "__module__", None) or "").partition(".")[0]
        is_constructor = package in ("builtins", "copyreg", "numpy", "pathlib")
        if callable(value) and not isinstance(value, type | Opaque) and not is_constructor:
            return Opaque, (getattr(value, "text", None) or getattr(value, "__name__", ""),)
        return NotImplemented


def _handle_request(request: bytes) -> bytes:
    reply, printed = Reply(), _BoundedBuffer()
    stream = io.TextIOWrapper(printed, "utf-8", "surrogateescape", "\n", write_through=True)
    try:
        with contextlib.redirect_stdout(stream):
            function, args = pickle.loads(request)
            reply.value = function(*args)
    except BaseException as error:
        lines = traceback.format_exception(type(error), error, error.__traceback__, limit=-3)
        reply.error = "".join(lines).rstrip()
    reply.printed = printed.getvalue().decode("utf-8", "surrogateescape")
    data = io.BytesIO()
    try:
        _Pickler(data, pickle.HIGHEST_PROTOCOL).dump(reply)
    except Exception as error:
        return pickle.dumps(Reply(None, reply.printed, f"the result is not plain data: {error}"))
    return data.getvalue()


def _serve_requests() -> None:
    # The port gets no way to read the requests or to print among the replies.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    null_device = os.open(os.devnull, os.O_RDWR)
    os.dup2(null_device, 0)
    os.dup2(null_device, 1)
    policy = pickle.loads(_read_message(requests) or b"")
    confine_process(policy)
    sys.meta_path.append(RepositoryFinder(policy.import_directories))
    _write_message(pickle.dumps(Reply()), replies)
    while request := _read_message(requests):
        _write_message(_handle_request(request), replies)
