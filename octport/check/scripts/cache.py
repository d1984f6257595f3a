"""The oracle's runs of a script, each made once however many checks request it."""

import hashlib
import math
import pickle
import tempfile
import threading
import time
import weakref
from pathlib import Path

from octport.bridge import OctaveTimeout, require_octave
from octport.check.oracle import OCTAVE, Oracle
from octport.check.scripts.exact_recording import record_exactly
from octport.check.scripts.recording import Recording, RecordingOptions, record_script
from octport.sandbox import find_copy_root
from octport.syntax.coursework import find_files, is_source

_MAX_ENTRIES = 48
_MAX_TOTAL_BYTES = 2**29
_MAX_BYTES_IN_MEMORY = 2**21


class _CacheEntry:
    """A large recording is stored in an anonymous file, which is deleted with the process."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.byte_count = 0
        self.max_timeout = 0.0  # the longest timeout that the recording is valid for
        self.file = tempfile.SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self.file.close)


_entries: dict[tuple[object, ...], _CacheEntry] = {}
_entries_lock = threading.Lock()


def get_baseline_recording(
    script: Path, timeout: float, use_full_timeout: bool = True, oracle: Oracle = OCTAVE
) -> Recording:
    return get_recording(script, timeout, RecordingOptions(), None, oracle, use_full_timeout)


def get_recording(
    script: Path,
    timeout: float,
    options: RecordingOptions,
    baseline: Recording | None,
    oracle: Oracle,
    use_full_timeout: bool = True,
) -> Recording:
    """Without `use_full_timeout`, waiting for another thread's run counts against `timeout`."""
    deadline = time.monotonic() + timeout
    record = record_script if oracle.uses_octave else record_exactly
    if options.replayed_steps:
        return record(script, timeout, options, baseline, oracle)
    command = require_octave() if oracle.uses_octave else None
    run = options, oracle, baseline and baseline.cpu_seconds  # which tells two baselines apart
    key = (script, command, run, _compute_digest(script.parent))
    with _entries_lock:
        entry = _entries[key] = _entries.pop(key) if key in _entries else _CacheEntry()
        while len(_entries) > 1 and (
            len(_entries) > _MAX_ENTRIES
            or sum(item.byte_count for item in _entries.values()) > _MAX_TOTAL_BYTES
        ):
            del _entries[next(iter(_entries))]
    while not entry.lock.acquire(timeout=0.05):  # short waits let Ctrl-C through
        if not use_full_timeout and time.monotonic() > deadline:
            return Recording(error=OctaveTimeout(f"Octave did not finish within {timeout:g} s"))
    try:
        entry.file.seek(0)
        if timeout <= entry.max_timeout:
            return pickle.load(entry.file)
        remaining = timeout if use_full_timeout else max(deadline - time.monotonic(), 0)
        recording = record(script, remaining, options, baseline, oracle)
        pickle.dump(recording, entry.file, pickle.HIGHEST_PROTOCOL)
        entry.byte_count = entry.file.tell()
        entry.max_timeout = remaining if isinstance(recording.error, OctaveTimeout) else math.inf
        return recording
    finally:
        entry.lock.release()


def _compute_digest(source_directory: Path) -> bytes:
    """Changes with any file that Octave might read."""
    digest = hashlib.sha256()
    for file in find_files(find_copy_root(source_directory)):
        if file.suffix != ".py" and file.is_file():
            status = file.stat()
            digest.update(repr((file, status.st_size, status.st_mtime_ns)).encode())
            digest.update(file.read_bytes() if is_source(file) else b"")
    return digest.digest()
