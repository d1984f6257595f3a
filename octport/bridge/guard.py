"""A temporary directory and a process that do not outlive Python, even when it is killed.

Run as a script, this file is the watcher: it cleans up when its standard input closes.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import weakref
from dataclasses import dataclass
from pathlib import Path

lazy import psutil


@dataclass
class _Resources:
    directory: Path
    watched_pid: int = 0

    def kill_process(self) -> None:
        if self.watched_pid:
            _kill_process_tree(self.watched_pid)

    def release(self) -> None:
        self.kill_process()
        # A process that is still exiting can add a file, or on Windows hold one open.
        for _ in range(40):
            shutil.rmtree(self.directory, ignore_errors=True)
            if not self.directory.exists():
                return
            time.sleep(0.05)


class Guard:
    """Owns a new `directory` under `parent_directory`, and the process given to `watch_process`."""

    def __init__(self, parent_directory: Path | None = None) -> None:
        if parent_directory:
            parent_directory.mkdir(parents=True, exist_ok=True)
        self.directory = Path(tempfile.mkdtemp(prefix="octport-", dir=parent_directory)).resolve()
        # In its own session, so that Ctrl-C or a closed terminal does not end the watcher too.
        self._watcher = subprocess.Popen(
            [sys.executable, "-P", __file__, self.directory],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._resources = _Resources(self.directory)
        arguments = (os.getpid(), self._resources, self._watcher)
        self.close = weakref.finalize(self, _release_resources, *arguments)

    def watch_process(self, pid: int) -> None:
        """Kill this process at the end, in place of the one watched so far. 0 means none."""
        self._resources.watched_pid = pid
        assert self._watcher.stdin
        if not self._watcher.stdin.closed:
            self._watcher.stdin.write(b"%d\n" % pid)

    def kill_process(self) -> None:
        """Kill the watched process and its descendants."""
        self._resources.kill_process()
        self.watch_process(0)


def _kill_process_tree(pid: int) -> None:
    try:
        root = psutil.Process(pid)
        processes = [root, *root.children(recursive=True)]
    except psutil.NoSuchProcess:
        return
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def _release_resources(
    owner_pid: int, resources: _Resources, watcher: subprocess.Popen[bytes]
) -> None:
    if os.getpid() == owner_pid:  # a forked child leaves them to its parent
        resources.release()
        with watcher:
            _kill_process_tree(watcher.pid)


if __name__ == "__main__":
    _Resources(Path(sys.argv[1]), int(["0", *sys.stdin.read().split()][-1])).release()
