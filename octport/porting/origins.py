"""The mark on a port: which .m file it came from, and whether it has been edited since."""

import hashlib
import re
from pathlib import Path

from octport.backends.common.printer import make_printable
from octport.backends.python.modules import PythonModule, create_port_policy, emit_module
from octport.backends.python.policy import EmissionPolicy
from octport.diagnostics import SourceError

SOURCE_NOTE = ".octport-source"  # in a directory written by -o: the path of the sources
_MARK = re.compile(r"# Ported from (.*) by octport \(([0-9a-f]{12})\)\.\n")


def compute_fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8")).hexdigest()[:12]


def add_mark(port: PythonModule) -> PythonModule:
    # Python would take "coding:" in a first line for the file's encoding.
    name = make_printable(port.source.name).replace("coding", "coding ")
    mark = f"# Ported from {name} by octport ({compute_fingerprint(port.text)}).\n"
    return port._replace(text=mark + port.text, source_lines=[0, *port.source_lines])


def _read_mark(path: Path) -> tuple[re.Match[str] | None, str]:
    text = path.read_text("utf-8", "replace")
    return _MARK.match(text), text


def find_protection(path: Path) -> str | None:
    """Why an existing .py file must not be overwritten, if it must not."""
    mark, text = _read_mark(path)
    if mark is None:
        return "octport did not write it"
    return None if compute_fingerprint(text[mark.end() :]) == mark[2] else "it has been edited"


def _find_source(path: Path) -> Path | None:
    mark, _ = _read_mark(path)
    note = path.with_name(SOURCE_NOTE)
    directory = path.parent / note.read_text("utf-8").strip() if note.exists() else path.parent
    return directory / mark[1] if mark and (directory / mark[1]).is_file() else None


def port_again(path: Path, policy: EmissionPolicy | None = None) -> PythonModule | None:
    """What porting the source of a generated file gives now."""
    try:
        if (source := _find_source(path)) is None:
            return None
        return add_mark(emit_module(policy or create_port_policy(source.parent), source.stem))
    except OSError, SourceError:
        return None


def find_current_source(path: Path, ports: list[Path]) -> Path | None:
    """The source of `path`, if each of `ports`, in its directory, is what `port` would write."""
    if any(map(find_protection, ports)) or (source := _find_source(path)) is None:
        return None
    policy = create_port_policy(source.parent)
    for port in ports:
        if (module := port_again(port, policy)) is None or module.text != _read_mark(port)[1]:
            return None
    return source.resolve()
