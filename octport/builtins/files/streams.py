"""Opening files, moving in them, and reading lines and formatted text."""

import os
import re
import sys
from itertools import count

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.builtins.rules.text import LINE, opened_file, scanned_values
from octport.runtime import disk, scanning, streams
from octport.runtime.calls import select_outputs
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import is_char
from octport.runtime.values import (
    EMPTY_ROW,
    Value,
    decode,
    from_array,
    to_array,
    to_float,
    to_int,
    to_text,
)
from octport.types import value_type as t

_MODE = re.compile(r"([rwaWA])([bt]?)(\+?)([bt]?)")
_LINE = re.compile(rb"([^\r\n]*)(?:\r\n|\r|\n)?")
_ORIGINS = {"bof": 0, "cof": 1, "eof": 2}


@builtin(type_rule=opened_file, effects=Effect.READS_FILES | Effect.WRITES_FILES | Effect.STATE)
def fopen(name: Value, mode: Value = None, order: Value = "native", *, nargout: int = 1) -> Value:
    """Open a file and give its file id, or -1."""
    if not is_char(name) and not isinstance(name, os.PathLike):
        if not (stream := streams.table.get(to_int(name, "fopen"))):
            return select_outputs(("", "", ""), nargout)
        return select_outputs(
            (stream.name, stream.mode, f"ieee-{'le' if stream.order == '<' else 'be'}"), nargout
        )
    path = disk.to_path(name, "fopen")
    if path == "all" and mode is None and nargout < 2:
        fids = sorted(streams.table)[3:]
        return from_array(np.array(fids, float).reshape(len(fids), min(1, len(fids))))
    mode = "r" if mode is None else to_text(mode, "fopen")
    if "z" in mode:
        raise NotSupported("fopen of a compressed file")
    if not (parts := _MODE.fullmatch(mode)):
        raise OctaveError("invalid mode specified")
    access, kind = parts[1].lower() + parts[3], parts[2] or parts[4] or "b"
    byte_order = streams.to_byte_order(order, "fopen")
    try:
        file = open(disk.find(path) if access == "r" else path, access + "b")  # noqa: SIM115
    except (OSError, ValueError) as error:
        return select_outputs((np.float64(-1), getattr(error, "strerror", str(error))), nargout)
    fid = next(number for number in count(3) if number not in streams.table)
    streams.table[fid] = streams.Stream(path, access + kind, file, byte_order)
    if access[0] == "a":
        streams.table[fid].position = file.tell()
    return select_outputs((np.float64(fid), ""), nargout)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.WRITES_FILES | Effect.CONSOLE | Effect.STATE)
def fclose(fid: Value) -> Value:
    """Close a file, or `"all"` of them."""
    if isinstance(fid, str) and fid == "all":
        for number in sorted(streams.table)[3:]:
            fclose(number)
    elif file := streams.find(fid, "fclose").file:
        del streams.table[to_int(fid, "fclose")]
        file.close()
    else:
        raise OctaveError(f"fclose: invalid stream number = {to_int(fid, 'fclose')}")
    return np.float64(0)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.WRITES_FILES | Effect.CONSOLE | Effect.STATE)
def fflush(fid: Value) -> Value:
    """Send on any output that is waiting."""
    if not streams.find(fid, "fflush").file:
        sys.stdout.flush()
    return np.float64(0)


@builtin(type_rule=returns(t.NUMBER), effects=PURE)
def stdin() -> Value:
    """The file id of standard input."""
    return np.float64(0)


@builtin(type_rule=returns(t.NUMBER), effects=PURE)
def stdout() -> Value:
    """The file id of standard output."""
    return np.float64(1)


@builtin(type_rule=returns(t.NUMBER), effects=PURE)
def stderr() -> Value:
    """The file id of standard error."""
    return np.float64(2)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.READS_FILES | Effect.STATE)
def feof(fid: Value) -> Value:
    """Whether a read has met the end of a file."""
    return np.float64(streams.find(fid, "feof").at_end)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.READS_FILES | Effect.STATE)
def ftell(fid: Value) -> Value:
    """The position in a file, in bytes."""
    stream = streams.find(fid, "ftell")
    return np.float64(stream.position if stream.file else -1)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.READS_FILES | Effect.STATE)
def fseek(fid: Value, offset: Value, origin: Value = "bof") -> Value:
    """Move in a file, from `"bof"`, `"cof"` or `"eof"`; 0 if that worked, else -1."""
    stream = streams.find(fid, "fseek")
    whence = _ORIGINS.get(origin, -1) if isinstance(origin, str) else to_int(origin, "fseek") + 1
    if whence not in _ORIGINS.values() or not stream.file:
        raise OctaveError(
            "fseek: invalid value for origin" if stream.file else "fseek: invalid operation"
        )
    size = os.fstat(stream.file.fileno()).st_size
    position = (0, stream.position, size)[whence] + to_int(offset, "fseek")
    stream.at_end = False
    if not 0 <= position <= size:
        return np.float64(-1)
    stream.position = position
    return np.float64(0)


@builtin(type_rule=returns(t.NUMBER), effects=PURE)
def SEEK_SET() -> Value:
    """The origin of `fseek` that is the start of the file."""
    return np.float64(-1)


@builtin(type_rule=returns(t.NUMBER), effects=PURE)
def SEEK_CUR() -> Value:
    """The origin of `fseek` that is the present position."""
    return np.float64(0)


@builtin(type_rule=returns(t.NUMBER), effects=PURE)
def SEEK_END() -> Value:
    """The origin of `fseek` that is the end of the file."""
    return np.float64(1)


@builtin(type_rule=dynamic, effects=Effect.READS_FILES | Effect.STATE)
def frewind(fid: Value, *, nargout: int = 0) -> Value:
    """Go back to the start of a file."""
    status = fseek(fid, 0)
    return status if nargout else None


def _line(fid: Value, most: Value, part: int, who: str, nargout: int) -> Value:
    stream = streams.find(fid, who)
    data = stream.contents(who)
    if stream.position >= len(data):
        stream.at_end = True
        return select_outputs((np.float64(-1), np.float64(0)), nargout)
    found = _LINE.match(
        data, stream.position, len(data) if most is None else stream.position + to_int(most, who)
    )
    if not found:
        raise OctaveError(f"{who}: invalid maximum length specified")
    stream.position = found.end()
    stream.at_end = stream.position == len(data) and stream.file is not None
    text = decode(found[part])
    return (text, np.float64(len(found[part]))) if nargout > 1 else text


@builtin(type_rule=returns(LINE, t.COUNT), effects=Effect.READS_FILES | Effect.STATE)
def fgetl(fid: Value, most: Value = None, *, nargout: int = 1) -> Value:
    """Read a line without its line end; -1 at the end of the file."""
    return _line(fid, most, 1, "fgetl", nargout)


@builtin(type_rule=returns(LINE, t.COUNT), effects=Effect.READS_FILES | Effect.STATE)
def fgets(fid: Value, most: Value = None, *, nargout: int = 1) -> Value:
    """Read a line with its line end; -1 at the end of the file."""
    return _line(fid, most, 0, "fgets", nargout)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.READS_FILES | Effect.STATE)
def fskipl(fid: Value, lines: Value = 1) -> Value:
    """Skip lines, and give how many there were."""
    stream, most = streams.find(fid, "fskipl"), to_float(lines, "fskipl")
    data, skipped = stream.contents("fskipl"), 0
    while skipped < most and not stream.at_end:
        found = _LINE.match(data, stream.position)
        assert found
        stream.position, stream.at_end = found.end(), found[0] == found[1]
        skipped += not stream.at_end
    return np.float64(skipped)


@builtin(type_rule=scanned_values, effects=Effect.READS_FILES | Effect.STATE)
def fscanf(fid: Value, template: Value, size: Value = None, *, nargout: int = 1) -> Value:
    """Read formatted values from a file."""
    stream = streams.find(fid, "fscanf")
    data, template = stream.contents("fscanf"), to_text(template, "fscanf")
    values, scan = scanning.scan_values(data, stream.position, template, size, "fscanf")
    stream.position, stream.at_end = scan.position, scan.exhausted
    return select_outputs(tuple(values), nargout)


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def scanf(template: Value, size: Value = None, *, nargout: int = 1) -> Value:
    """Read formatted values from a line of standard input."""
    return fscanf(0, template, size, nargout=nargout)


@builtin(type_rule=scanned_values, effects=PURE)
def sscanf(text: Value, template: Value, size: Value = None, *, nargout: int = 1) -> Value:
    """Read formatted values from a string."""
    if not is_char(text):
        raise OctaveError("sscanf: argument STRING must be a string")
    data, template = to_array(text).tobytes("F"), to_text(template, "sscanf")
    values, scan = scanning.scan_values(data, 0, template, size, "sscanf")
    return select_outputs((*values, np.float64(scan.position + 1)), nargout)


@builtin(type_rule=returns(t.STRING), effects=Effect.READS_FILES)
def fileread(name: Value) -> Value:
    """The whole of a file as a string."""
    path = disk.to_path(name, "fileread")
    try:
        return decode(disk.read_bytes(path, "fileread")) or EMPTY_ROW
    except OctaveError:
        raise OctaveError(f"fileread: cannot open file {path}") from None
