"""Generated code that is kept between runs, in the user's cache directory.

An entry is named after all that went into it, so it is never stale. It carries a checksum, and
appears atomically, so concurrent runs cannot corrupt it. Without a cache, runs are only slower.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

lazy import platformdirs

_MAX_ENTRY_COUNT = 1000


def get_cache_directory() -> Path:
    return Path(
        os.environ.get("OCTPORT_CACHE") or platformdirs.user_cache_dir("octport")
    ).absolute()


def get_entry_path(kind: str, *inputs: object) -> Path:
    return get_cache_directory() / kind / hashlib.sha256(ascii(inputs).encode()).hexdigest()


def read_entry(path: Path) -> bytes | None:
    with suppress(OSError):
        entry = path.read_bytes()
        if entry[:32] == hashlib.sha256(entry[32:]).digest():
            return entry[32:]
    return None


def write_entry(path: Path, content: bytes) -> None:
    temporary = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        temporary.write_bytes(hashlib.sha256(content).digest() + content)
        temporary.replace(path)
        if len(names := os.listdir(path.parent)) > _MAX_ENTRY_COUNT:
            entries = [path.parent / name for name in names if len(name) >= len(path.name)]
            for old in sorted(entries, key=os.path.getmtime)[: _MAX_ENTRY_COUNT // 2]:
                old.unlink(missing_ok=True)
