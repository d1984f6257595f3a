"""The file name of a port, where several `.m` files have one module name."""

import re
from pathlib import Path

from octport.runtime.spelling import module_name

_SOURCE_NAME = re.compile(r"^# Ported from (.*) by octport \(", re.MULTILINE)


def read_source_stem(port: Path) -> str | None:
    """The stem of the `.m` file that the header of `port` names, if it has a header."""
    header = _SOURCE_NAME.search(port.read_text("utf-8", "replace")) if port.is_file() else None
    # The header has a space after "coding", so that Python finds no encoding declaration in it.
    return Path(header[1].replace("coding ", "coding")).stem if header else None


def find_port_file(directory: Path, source_stem: str) -> Path:
    """Where the port of `source_stem` is, or is to be written.

    `lab 1.m` and `lab-1.m` both map to `lab_1_.py`, so the second to be ported gets `lab_1__.py`.
    """
    name = module_name(source_stem)
    if source_stem.isidentifier():  # other ports import it by this name
        return directory / f"{name}.py"
    owners = {file: read_source_stem(file) for file in sorted(directory.glob(f"{name}*.py"))}
    for file, owner in owners.items():
        if owner == source_stem:
            return file
    while owner := owners.get(directory / f"{name}.py"):
        if module_name(owner).rstrip("_") != name.rstrip("_") or "\ufffd" in owner:
            break
        name += "_"
    return directory / f"{name}.py"
