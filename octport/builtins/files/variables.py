"""`load` and `save`."""

import os
from collections.abc import Iterable
from itertools import chain

from octport.builtins.effects import ALLOCATES, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, setting
from octport.runtime import disk, formats, output, workspace
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.formats import mat_reader
from octport.runtime.values import Struct, Value, decode, to_text
lazy from octport.runtime.formats import mat_writer, text_writer

SAVE_FORMATS = {"-text": "text", "-ascii": "ascii", "-7": "v7", "-v7": "v7", "-mat7-binary": "v7"}
SAVE_FORMATS |= {"-6": "v6", "-v6": "v6", "-mat": "v6", "-mat-binary": "v6"}
_FLAGS = {"-append", "-double", "-tabs", "-struct"}


@builtin(type_rule=dynamic, effects=ALLOCATES | Effect.WRITES_VARIABLES | Effect.READS_FILES)
def load(*args: Value) -> Value:
    """Read a table of numbers as a matrix, or a file of variables as a struct."""
    variables = formats.read_file(*args)[-1]
    return variables[formats.TABLE] if formats.TABLE in variables else Struct(**variables)


@builtin(type_rule=setting, effects=Effect.READS_VARIABLES | Effect.WRITES_FILES | Effect.CONSOLE)
def save(*args: Value, nargout: int = 0) -> Value:
    """Write the named variables to a file, as text, `-ascii`, `-v6` or `-v7`."""
    words = [os.fspath(a) if isinstance(a, os.PathLike) else to_text(a, "save") for a in args]
    options = [word.lower() for word in words if word.startswith("-") and word != "-"]
    names = [word for word in words if word.lower() not in options]
    for option in options:
        if option not in SAVE_FORMATS and option not in _FLAGS:
            raise NotSupported(f"save {option}", "use -v7, -v6, -text or -ascii")
    if len(names) < 1 + ("-struct" in options):
        raise OctaveError("Invalid call to save", "Octave:invalid-fun-call")
    form = next(
        (SAVE_FORMATS[option] for option in reversed(options) if option in SAVE_FORMATS), "text"
    )
    path, variables = os.path.expanduser(names[0]), _chosen(names[1:], "-struct" in options)
    append = "-append" in options and os.path.isfile(path) and os.path.getsize(path) > 0
    if append:
        with open(path, "rb") as earlier:
            if mat_reader.is_mat(earlier.read(mat_reader.HEADER_SIZE)) != (form in ("v6", "v7")):
                raise OctaveError(f"save: cannot append to '{path}', which is in another format")
    header, parts = _contents(variables, form, options)
    if path != "-":
        disk.replace_file(path, chain([] if append else [header], parts), "save", append)
        return None
    text = decode(header + b"".join(parts))
    if nargout:
        return text
    output.write(text)
    return None


def _chosen(patterns: list[str], from_struct: bool) -> dict[str, Value]:
    available, kind = workspace.caller_variables(), "variable '"
    if from_struct:
        name, *patterns = patterns
        if not isinstance(available.get(name), Struct):
            raise OctaveError(f"save: '{name}' is not a scalar structure")
        available, kind = dict(vars(available[name])), f"field '{name}."
    chosen = {}
    for pattern in patterns or ["*"]:
        found = sorted(name for name in available if formats.matches(name, pattern))
        if patterns and not found:
            output.warn(f"save: no such {kind}{pattern}'")
        chosen.update({name: available[name] for name in found})
    if patterns and not chosen:
        # Octave would replace the file by an empty one.
        raise OctaveError(f"save: no such {kind}{patterns[0]}', so nothing is written")
    return chosen


def _contents(
    variables: dict[str, Value], form: str, options: list[str]
) -> tuple[bytes, Iterable[bytes]]:
    frame = workspace.caller()
    candidates = () if "-struct" in options else variables
    global_names = {name for name in candidates if workspace.is_global(frame, name)}
    if form == "ascii":
        return b"", text_writer.write_ascii(variables, "-double" in options, "-tabs" in options)
    if form == "text":
        return text_writer.HEADER, text_writer.write_text(variables, global_names)
    return mat_writer.HEADER, mat_writer.write_mat(variables, form == "v7", global_names)
