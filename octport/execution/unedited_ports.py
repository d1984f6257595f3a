"""An unedited port with loops runs from its .m file, whose loops can move to a higher tier."""

import re
from pathlib import Path

from octport.execution.translation_cache import TranslationCache, stamp_sources
lazy from octport.porting.origins import find_current_source

_LOOP = re.compile(rb"^ *(for|while) ", re.MULTILINE)
# These reach the ports of other directories, or reveal the running file's.
_PATH_USE = re.compile(rb"\boc\.(addpath|cd|chdir|run|source|mfilename)\(")


def choose_file(port: Path) -> Path:
    """The .m file of `port`, if porting again would give each .py file beside it; else `port`."""
    files = sorted(path for path in port.parent.glob("*.py") if path.is_file())
    texts = [file.read_bytes() for file in files]
    is_eligible = all(text.startswith(b"# Ported from ") for text in texts)
    if not is_eligible or any(map(_PATH_USE.search, texts)) or not any(map(_LOOP.search, texts)):
        return port
    cache = TranslationCache(port, texts)
    name, stamps = cache.entries.get("source", (None, None))
    if not (name and Path(name).exists() and stamps == stamp_sources(Path(name).parent)):
        if (source := find_current_source(port, files)) is None:
            return port
        cache.add("source", (name := str(source), stamp_sources(source.parent)))
    return Path(name)
