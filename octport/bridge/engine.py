"""An Octave process on pipes, with the interface that oct2py expects of its engine.

octave_kernel's engine does not serve: it waits for a prompt that `PS1` changes, swallows Ctrl-C,
cannot time out while Octave prints, changes `os.environ`, and deletes `octave-workspace` from the
current directory at exit.
"""

import contextlib
import queue
import secrets
import subprocess
import threading
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import IO

from octport.bridge.errors import OctaveCrashed, OctaveNotFound, OctaveTimeout
from octport.bridge.guard import Guard
from octport.bridge.locate import OctaveCommand

_OPTIONS = "--no-gui --interactive --quiet --no-init-file --no-line-editing --no-history".split()
_POLL_SECONDS = 0.05  # Windows delivers Ctrl-C only between waits
_OUTPUT_TAIL_BYTES = 1000


class Engine:
    """Octave in the directory of `guard`. Each change of `get_progress()` restarts `timeout`."""

    executable = ""  # given a path, oct2py would add to this process's PATH on Windows

    def __init__(self, command: OctaveCommand, guard: Guard) -> None:
        self._guard = guard
        self.timeout: float | None = None
        self.get_progress: Callable[[], int] = int
        self.repl = SimpleNamespace(terminate=self.stop, interrupt=str)  # Ctrl-C leads to `stop`
        try:
            # A new session keeps Ctrl-C from Octave, so that Python alone handles it.
            self._process = subprocess.Popen(
                command.build_argv(*_OPTIONS),
                cwd=guard.directory,
                env=command.build_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,  # a buffer has a lock, which a fork could inherit while it is held
                start_new_session=True,
            )
        except OSError as error:
            raise OctaveNotFound(f"{command} cannot be run: {error}") from None
        guard.watch_process(self._process.pid)
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        arguments = (self._process.stdout, self._chunks)
        threading.Thread(target=_forward_output, args=arguments, daemon=True).start()

    def eval(self, code: str, **ignored_options: object) -> None:
        """Run `code`, and wait for a marker on standard error, which no prompt or pager affects."""
        # The directory's name may hold any character, and it is Octave's current directory.
        code = code.replace(self._guard.directory.as_posix(), ".")
        marker = secrets.token_hex(8)
        # One line, since each prompt rescans the load path. `echo on` shows it, so it must not
        # contain the marker itself.
        request = f"try, {code} end; builtin ('fputs', 2, ['{marker[:8]}', '{marker[8:]}']);\n"
        assert self._process.stdin
        with contextlib.suppress(OSError):  # the end of the output reports a dead process
            self._process.stdin.write(request.encode())
        self._wait_for_marker(marker.encode(), self.timeout)

    def stop(self) -> None:
        """Kill Octave and whatever it started."""
        if self._process.returncode is None:
            self._guard.kill_process()
            self._process.wait()
            assert self._process.stdin
            self._process.stdin.close()

    def _cleanup(self) -> None:
        """oct2py removes this from `atexit`, where octave_kernel's engine registers it."""

    def _wait_for_marker(self, marker: bytes, timeout: float | None) -> None:
        output, progress, started = b"", self.get_progress(), time.monotonic()
        while marker not in output:
            with contextlib.suppress(queue.Empty):
                if not (chunk := self._chunks.get(timeout=_POLL_SECONDS)):
                    text = output[-_OUTPUT_TAIL_BYTES:].decode("utf-8", "replace").strip()
                    raise OctaveCrashed(f"Octave exited or crashed. {text}".strip())
                output = output[-_OUTPUT_TAIL_BYTES:] + chunk
            if (latest := self.get_progress()) != progress:
                progress, started = latest, time.monotonic()
            elif timeout is not None and time.monotonic() - started > timeout:
                raise OctaveTimeout(f"Octave did not finish within {timeout:g} s")


def _forward_output(stream: IO[bytes], chunks: queue.SimpleQueue[bytes]) -> None:
    with stream:
        while chunk := stream.read(2**16):
            chunks.put(chunk)
    chunks.put(b"")
