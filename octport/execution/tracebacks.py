"""An error for a student: its .m lines, a port's lines beside them, and none of octport's."""

import linecache
import os
from itertools import groupby, islice
from pathlib import Path
from types import FrameType
from typing import NamedTuple
lazy from difflib import SequenceMatcher
lazy from traceback import walk_tb

from octport.runtime.errors import AssumptionError, OctaveError, merge_tiers
lazy from octport.porting.origins import port_again

_MAX_FRAME_COUNT = 12
_HINTS: dict[type, str] = {
    ZeroDivisionError: "Octave gives Inf or NaN here: write the division as oc.rdivide(a, b)",
    IndexError: "if this assignment should grow the array, write it with oc.assign",
}


class SourceMap(NamedTuple):
    path: Path
    lines: list[int]  # for each line of the code, its line in the .m file, or 0


source_maps: dict[str, SourceMap] = {}  # of code that exists only in memory, by its `co_filename`


def describe_error(error: BaseException) -> str:
    is_own = isinstance(error, OctaveError | AssumptionError)
    rows = [f"error: {error}" if is_own else f"error: {type(error).__name__}: {error}"]
    stack = list(walk_tb(error.__traceback__))
    names = [frame.f_code.co_name for frame, _ in stack]
    start = names.index("run_script") if "run_script" in names else 0
    user_stack = merge_tiers(entry for entry in reversed(stack[start:]) if _is_user_code(entry[0]))
    # Recursion repeats a line.
    entries = groupby(_describe_frame(*entry) for entry in user_stack)
    blocks = [block for block, _ in islice(entries, _MAX_FRAME_COUNT)]
    rows += [row for block in blocks for row in block]
    hint = _HINTS.get(type(error))
    if hint and blocks and user_stack[0][0].f_code.co_filename not in source_maps:
        rows += [f"  help: {hint}"] * (type(error) is not IndexError or "] = " in blocks[0][-1])
    return "\n".join(rows)


def _is_user_code(frame: FrameType) -> bool:
    module, file = frame.f_globals.get("__name__", ""), frame.f_code.co_filename
    if module.startswith("octport.course") or file in source_maps:
        return True
    standard_library = "<frozen", os.path.dirname(os.__file__)
    is_library = "site-packages" in file or file.startswith(standard_library)
    return not is_library and module.partition(".")[0] != "octport"


def _describe_frame(frame: FrameType, line: int) -> list[str]:
    file, function = frame.f_code.co_filename, frame.f_code.co_name
    name = source_maps[file].path.name if file in source_maps else os.path.basename(file)
    pairs = []
    if source := source_line(file, line):
        path, number = source
        text = path.read_bytes().decode("utf-8-sig", "replace").splitlines()
        pairs.append((f"{path.name}:{number}", "".join(text[number - 1 : number]).strip()))
    if file not in source_maps:
        pairs.append((f"{name}:{line}", linecache.getline(file, line).strip()))
    width = max((len(label) for label, _ in pairs), default=0)
    heading = "  in " + (name if function == "<module>" else function)
    return [heading, *(f"    {label:<{width}}  {text}" for label, text in pairs)]


def source_line(file: str, line: int) -> tuple[Path, int] | None:
    """The .m file and line that a line of generated code came from, if that can be told."""
    if (source_map := source_maps.get(file)) is None:
        # A port carries no table of lines, which an edit would spoil: port again and compare.
        if (port := port_again(Path(file))) is None:
            return None
        source_map = SourceMap(port.source, port.source_lines)
        changes = SequenceMatcher(None, linecache.getlines(file), port.text.splitlines(True), False)
        for kind, start, stop, first, last in changes.get_opcodes():
            if start < line <= stop:
                line = 0 if kind == "delete" else min(first + line - start, last)
                break
    number = source_map.lines[line - 1] if 0 < line <= len(source_map.lines) else 0
    return (source_map.path, number) if number else None
