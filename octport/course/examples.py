"""Copying an exercise into a folder of its own, with its `.m` files, data and Python ports."""

import inspect
import re
from importlib import import_module
from pathlib import Path

from octport.course import DRIVERS, data_files, octave_folder

_SIBLING_IMPORT = re.compile(r"^from octport\.course\.\w+\.(\w+) import", re.MULTILINE)


def write_example(exercise: str, target: Path, data: Path | None = None) -> list[Path]:
    """Fill the new or empty folder `target`. With `data`, take the course's files from there."""
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise FileExistsError(f"{target} already exists and is not an empty folder: name a new one")
    sources = sorted(octave_folder(exercise).glob("*.m"))
    tables = data_files(exercise)
    if data is not None and tables:
        # Sample files never fill in for absent ones: their results would pass for the course's.
        names = [path.name for path in tables]
        tables = [data / name for name in names if (data / name).is_file()]
        if not tables:
            raise FileNotFoundError(f"{data} has none of {exercise}'s data: {', '.join(names)}")
    files = {path.name: path.read_bytes() for path in sources + tables}
    files |= {f"{path.stem}.py": _standalone_port(exercise, path.stem) for path in sources}

    target.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with open(target / name, "xb") as file:
            file.write(content)
    return [target / name for name in files]


def port_file(exercise: str, name: str) -> Path:
    """The port of an exercise's `NAME.m`. A function may be borrowed from another exercise."""
    if name in DRIVERS[exercise]:
        return Path(__file__).parent / exercise / f"{name}.py"
    function = getattr(import_module(f"octport.course.{exercise}"), name)
    return Path(inspect.getfile(inspect.unwrap(function)))


def _standalone_port(exercise: str, name: str) -> bytes:
    """A port that imports its neighbours in the folder, so that edits to them take effect."""
    source = port_file(exercise, name).read_text(encoding="utf-8")
    return _SIBLING_IMPORT.sub(r"from \1 import", source).encode()
