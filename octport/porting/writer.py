"""Porting a file or a tree to disk."""

import os
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from octport.backends.python.modules import PythonModule, create_port_policy, emit_module
from octport.backends.python.policy import EmissionPolicy
from octport.diagnostics import Diagnostic, SourceError
from octport.porting import notebooks, origins
from octport.runtime import disk
from octport.runtime.errors import OctaveError
from octport.runtime.port_files import find_port_file
from octport.syntax import coursework


class Summary(NamedTuple):
    written: list[Path]
    failed: list[Path]  # sources that have no port, or whose port could not be written
    diagnostics: list[Diagnostic]
    renamed: dict[str, str]
    data_files: list[Path]
    backups: dict[Path, Path]  # of each file that --force overwrote


class Options(NamedTuple):
    output: Path | None = None
    notebook: bool = False
    force: bool = False
    encoding: str | None = None


def port_path(path: Path, options: Options) -> Summary:
    """Port a tree, or a file with the files that it calls. One bad file does not stop the rest."""
    summary = Summary([], [], [], {}, [], {})
    root = path if path.is_dir() else path.parent
    files = coursework.find_sources(path, options.output)
    external_names = coursework.find_external_names(files)
    for directory, group in groupby(files, lambda file: file.parent):
        others = set().union(
            *(names for user, names in external_names.items() if user != directory)
        )
        policy = create_port_policy(
            directory, encoding=options.encoding, called_from_outside=others
        )
        target = options.output / directory.relative_to(root) if options.output else directory
        _port_directory(policy, [file.stem for file in group], target, options, summary)
    if options.output and not _is_same_path(options.output, root):
        _copy_data(path, root, options, summary)
    return summary


def _is_same_path(first: Path, second: Path) -> bool:
    return first.resolve() == second.resolve()


def _port_directory(
    policy: EmissionPolicy, stems: list[str], target: Path, options: Options, summary: Summary
) -> None:
    files, requested = policy.program.files, set(stems)
    used_names: dict[str, tuple[Path, Path]] = {}
    for stem in stems:  # grows with what each file needs
        source = files.paths[stem]
        try:
            port = emit_module(policy, stem)
        except SourceError as error:
            summary.diagnostics.extend(error.diagnostics)
            summary.failed.append(source)
            continue
        stems += [other for other in dict.fromkeys(port.imports) if other not in stems]
        summary.diagnostics.extend(port.warnings)
        summary.renamed.update(port.renamed)
        path = find_port_file(target, stem)
        while not stem.isidentifier() and path.stem.lower() in used_names:  # by a notebook, say
            path = path.with_stem(f"{path.stem}_")
        if path.stem != port.name:
            summary.renamed[source.name] = path.name
        other, its_path = used_names.setdefault(path.stem.lower(), (source, path))
        # Names that differ only in case are one file on most of Windows and macOS.
        if other is not source and path.exists() and its_path.exists() and path.samefile(its_path):
            message = f"its port would have the same name as that of {other.name}"
            _record_failure(summary, source, message, "rename one of them")
            continue
        as_notebook = options.notebook and port.is_script and stem in requested
        if as_notebook:
            text = notebooks.format_notebook(port)
            _write_port(
                port, path.with_suffix(".ipynb"), text, notebooks.find_protection, options, summary
            )
        if not as_notebook or files.modules[stem].main.exports_variables:
            text = origins.add_mark(port).text
            _write_port(port, path, text, origins.find_protection, options, summary)
    if files.directory and target.is_dir() and not _is_same_path(target, files.directory):
        _record_source(files.directory, target)


def _record_source(directory: Path, target: Path) -> None:
    is_same_drive = directory.resolve().drive == target.resolve().drive
    source_path = (
        os.path.relpath(directory.resolve(), target.resolve())
        if is_same_drive
        else directory.resolve()
    )
    try:
        disk.replace_file(
            str(target / origins.SOURCE_NOTE), [os.fsencode(source_path) + b"\n"], "port"
        )
    except OctaveError:
        return  # the ports of this directory have reported the same fault


def _record_failure(summary: Summary, source: Path, message: str, hint: str) -> None:
    summary.diagnostics.append(Diagnostic(str(source), 1, 0, message, hint))
    summary.failed.append(source)


def _write_port(
    port: PythonModule,
    path: Path,
    text: str,
    find_protection: Callable[[Path], str | None],
    options: Options,
    summary: Summary,
) -> None:
    data = text.encode("utf-8")
    try:
        if not (path.exists() and path.read_bytes() == data):
            if path.exists() and (reason := find_protection(path)):
                if not options.force:
                    hint = "move it away, write elsewhere with -o, or overwrite it with --force"
                    return _record_failure(
                        summary, port.source, f"{path} is kept, because {reason}", hint
                    )
                summary.backups[path] = disk.create_backup(path, "port")
            path.parent.mkdir(parents=True, exist_ok=True)
            disk.replace_file(str(path), [data], "port")
        summary.written.append(path)
    except (OSError, OctaveError) as error:
        _record_failure(
            summary,
            port.source,
            str(error).removeprefix("port: "),
            "choose another directory with -o",
        )


def _copy_data(path: Path, root: Path, options: Options, summary: Summary) -> None:
    assert options.output is not None
    for file in coursework.find_data_files(path, coursework.list_sources(root), options.output):
        copy = options.output / file.relative_to(root)
        try:
            data = file.read_bytes()
            if copy.exists() and copy.read_bytes() != data:
                if not options.force:
                    message = f"{copy} is kept, though it differs from this file"
                    hint = "--force overwrites it"
                    summary.diagnostics.append(
                        Diagnostic(str(file), 1, 0, message, hint, severity="warning")
                    )
                    continue
                summary.backups[copy] = disk.create_backup(copy, "port")
            copy.parent.mkdir(parents=True, exist_ok=True)
            disk.replace_file(str(copy), [data], "port")
            summary.data_files.append(copy)
        except (OSError, OctaveError) as error:
            _record_failure(
                summary, file, str(error).removeprefix("port: "), "choose another directory with -o"
            )
