"""All that the checker needs of the translator: running handles, and source maps."""

import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from octport.bridge import FunctionHandle
from octport.runtime import builtin_index, calls, search_path
from octport.runtime.spelling import module_name
from octport.runtime.values import Value
lazy from octport.execution import load_function
lazy from octport.execution.tracebacks import source_line


def find_source_line(port_file: str, port_line: int) -> tuple[Path, int] | None:
    """The `.m` file and line that a line of a generated port comes from."""
    return source_line(port_file, port_line)


def translate_handle(handle: FunctionHandle) -> Callable[..., Value]:
    """The user's functions come from their `.m` files, so faults in their ports have no effect."""
    text = handle.text or ""
    files = {word: Path(f"{word}.m").absolute() for word in re.findall(r"\w+", text)}
    bindings: dict[str, Value] = {
        word: calls.Handle(_translate_file(file), word)
        for word, file in files.items()
        if word not in handle.captured and file.is_file() and _is_called(word, text)
    }
    if (name := text.lstrip("@")) in bindings:
        return bindings[name]
    return _bind_names(handle, bindings, translate_handle)


def make_handle(handle: FunctionHandle) -> Callable[..., Value]:
    """In a process that runs `.m` files, where a name already means one."""
    return _bind_names(handle, {}, make_handle)


def _bind_names(
    handle: FunctionHandle, bindings: dict[str, Value], convert: Callable[[FunctionHandle], Value]
) -> Callable[..., Value]:
    text = handle.text or ""
    for name, value in handle.captured.items():
        bindings[name] = convert(value) if isinstance(value, FunctionHandle) else value
    factory = f"@({', '.join(bindings)}) @{text.removeprefix('@')}"
    return calls.call(builtin_index.get_attribute("str2func")(factory), *bindings.values())


def _is_called(word: str, text: str) -> bool:
    return text.lstrip("@") == word or bool(re.search(rf"(?<![\w.@]){word} ?\(", text))


@cache
def _translate_file(file: Path) -> Callable[..., Value]:
    # The modules that it imports have the same names as the ports, which must stay apart.
    names = {module_name(source.stem) for source in file.parent.glob("*.m")}
    ports = {name: sys.modules.pop(name) for name in names & sys.modules.keys()}
    loader = search_path.source_loader
    try:
        return load_function(file)
    finally:
        search_path.source_loader = loader
        sys.modules.update(ports)
