"""Which Python file is the port of which `.m` file. Nothing here imports or runs user code."""

from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from octport.check.definitions import DefinitionIndex, list_function_names, select_name
from octport.check.manifest import ManifestError, find_entry, list_entries
from octport.diagnostics import SourceError
from octport.runtime.port_files import find_port_file, read_source_stem
from octport.runtime.spelling import module_name
from octport.syntax.coursework import find_sources, has_source_suffix, list_sources
lazy from octport.syntax.parser import parse
lazy from octport.syntax.source import read_source

NO_PORT = "there is no port"


class PairingError(ValueError):
    """PATH or PORT names nothing that can be checked."""


@dataclass(frozen=True)
class Pair:
    source: Path
    port: Path | None
    name: str
    unpaired_reason: str = NO_PORT  # why `port` is None


def find_pairs(path: Path, port: str | None = None) -> list[Pair]:
    """Each `.m` file at or under `path`, with its port in the file, directory or module `port`."""
    sources = find_sources(path)
    if not sources:
        if path.is_dir():
            raise PairingError(f"there are no .m files in {path}")
        if has_source_suffix(path):
            raise PairingError(f"{path} is the course's uploader or is hidden, and is never run")
        raise PairingError(f"{path} is not a .m file: name the Octave side first, then its port")
    root = path if path.is_dir() else path.parent
    port_path = (locate_port(port) if port else root).absolute()
    index = DefinitionIndex(port_path, is_recursive=bool(port) or path.is_dir())
    names = [source.relative_to(root) for source in sources]
    _find_migrated_file(sources[0], port_path)  # reports a damaged manifest, also for one file
    pairs = []
    for name in names:
        source = root.absolute() / name
        if port_path.is_file():
            is_port = (
                path.is_file() or _is_port_of(port_path, source) or _exports(port_path, source)
            )
            pairs.append(Pair(source, port_path if is_port else None, name.as_posix()))
        elif file := _find_named_port(source, port_path / name.parent):
            pairs.append(Pair(source, file, name.as_posix()))
        else:
            homonyms = [other for other in names if other.stem == name.stem]
            files = index.find_files(name, homonyms) if get_kind(source) == "function" else []
            if len(files) == 1:
                pairs.append(Pair(source, files[0], name.as_posix()))
            else:
                reason = _describe_ambiguity(source, files, port_path) if files else NO_PORT
                pairs.append(Pair(source, None, name.as_posix(), reason))
    return pairs


def get_kind(source: Path) -> str:
    """A file that does not parse is run as a script, so that Octave says what is wrong."""
    try:
        return "function" if parse(read_source(source), str(source)).is_function_file else "script"
    except SourceError, OSError:
        return "script"


def locate_port(port: str) -> Path:
    """The file or directory that `port` names, as a path or else as an importable module."""
    if (path := Path(port)).exists():
        if path.is_file() and path.suffix != ".py" and not _is_migrated_notebook(path):
            raise PairingError(f"the port {port} is not a .py file")
        return path
    package, *submodules = parts = port.split(".")
    if all(part.isidentifier() for part in parts) and not port.endswith(".py"):
        spec = PathFinder.find_spec(package, [str(Path.cwd())]) or find_spec(package)
        locations = spec and (spec.submodule_search_locations or [spec.origin or ""])
        for location in locations or []:
            path = Path(location, *submodules)
            for candidate in (path, path.with_suffix(".py") if path.name else path):
                if candidate.is_dir() or (candidate.suffix == ".py" and candidate.is_file()):
                    return candidate
    raise PairingError(f"the port {port} is neither a file, a directory nor an importable module")


def _is_migrated_notebook(path: Path) -> bool:
    try:
        return find_entry(path) is not None
    except ManifestError as error:
        raise PairingError(str(error)) from None


def _find_named_port(source: Path, directory: Path) -> Path | None:
    """The file in `directory` that is named after `source`, or a package that exports it."""
    if file := _find_migrated_file(source, directory):
        return file
    for file in (find_port_file(directory, source.stem), directory / f"{source.stem}.py"):
        if file.is_file() and _is_port_of(file, source):
            return file
    package = directory / "__init__.py"
    return package if _exports(package, source) else None


def _find_migrated_file(source: Path, directory: Path) -> Path | None:
    try:
        entries = list_entries(directory)
    except ManifestError as error:
        raise PairingError(str(error)) from None
    files = (entry.find_file(directory) for entry in entries if entry.source_name == source.name)
    return next(filter(Path.is_file, files), None)


def _is_port_of(file: Path, source: Path) -> bool:
    """`lab 1.m` and `lab-1.m` have one module name, so only a header assigns `lab_1_.py`."""
    name = module_name(source.stem)
    if file.stem == source.stem and source.stem.isidentifier():
        return True
    if file.stem != source.stem and file.stem.rstrip("_") != name.rstrip("_"):
        return False
    stems = {other.stem for other in list_sources(source.parent)}
    if (source_stem := read_source_stem(file)) in stems:
        return source_stem == source.stem
    homonyms = {stem for stem in stems if module_name(stem) == file.stem}
    return file.stem == source.stem or homonyms == {source.stem}


def _exports(file: Path, source: Path) -> bool:
    return bool(select_name(source.stem, list_function_names(file, include_aliases=True)))


def _describe_ambiguity(source: Path, files: list[Path], port_directory: Path) -> str:
    names = ", ".join(file.relative_to(port_directory).as_posix() for file in files)
    return (
        f"{len(files)} files define {source.stem} ({names}); "
        f"choose one with `octport check {source.name} FILE.py`"
    )
