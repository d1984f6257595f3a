"""Naming, reading and safely replacing a user's file."""

import os
from collections.abc import Iterable
lazy import shutil
lazy from pathlib import Path

from octport.runtime import search_path
from octport.runtime.errors import OctaveError
from octport.runtime.values import Value, to_text


def to_path(value: Value, who: str) -> str:
    """An argument of the function `who` that names a file."""
    name = os.fspath(value) if isinstance(value, os.PathLike) else to_text(value, who)
    return os.path.expanduser(name)


def places(name: str) -> list[str]:
    """Where a file that is to be read may be: here, then in the folders given to `addpath`."""
    is_bare = not os.path.isabs(name) and not name.startswith(("./", "../", ".\\", "..\\"))
    return [name, *(os.path.join(folder, name) for folder in search_path.added if is_bare)]


def find(name: str) -> str:
    return next(filter(os.path.isfile, places(name)), name)


def read_bytes(path: str, who: str) -> bytes:
    try:
        with open(find(path), "rb") as file:
            return file.read()
    except OSError as error:
        raise OctaveError(f"{who}: unable to open file '{path}': {error.strerror}") from None


def replace_file(path: str, parts: Iterable[bytes], who: str, append: bool = False) -> None:
    """Write `parts` to `path`. If that fails or is interrupted, the earlier file stays whole."""
    target = os.path.realpath(path)  # so that a link stays a link
    draft = os.path.join(os.path.dirname(target), f".octport-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(target) and not os.path.isfile(target):
            draft = ""  # a device cannot be replaced, and a folder fails to open
            with open(path, "wb") as file:
                return file.writelines(parts)
        with open(draft, "xb") as file:
            if os.path.exists(target):
                with open(target, "r+b") as earlier:  # refused if the file is read-only
                    shutil.copymode(target, draft)
                    if append:
                        shutil.copyfileobj(earlier, file)
            file.writelines(parts)
        os.replace(draft, target)
    except OSError as error:
        raise OctaveError(f"{who}: unable to write file '{path}': {error.strerror}") from None
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def create_backup(path: Path, command_name: str) -> Path:
    """Copy `path` to the first unused name of `f.py.bak`, `f.py.2.bak` and so on."""
    data, backup, number = path.read_bytes(), path.with_name(f"{path.name}.bak"), 1
    while os.path.lexists(backup):
        number += 1
        backup = path.with_name(f"{path.name}.{number}.bak")
    replace_file(str(backup), [data], command_name)
    return backup
