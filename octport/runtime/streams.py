"""The open files, by Octave's file ids."""

import os
import sys
from typing import IO, Literal

from octport.runtime import output
from octport.runtime.errors import OctaveError
from octport.runtime.values import Value, class_of, encode, to_int, to_text

ByteOrder = Literal["<", ">"]


class Stream:
    """An open file. Writes go straight to disk; reads come from a copy of it in memory."""

    def __init__(
        self, name: str, mode: str, file: IO[bytes] | None, order: ByteOrder = "<"
    ) -> None:
        self.name = name
        self.mode = mode
        self.file = file  # None for the three standard streams
        self.order = order  # of bytes, as NumPy spells it
        self.position = 0
        self.at_end = False
        self._data = b""
        self._written_to = -1  # where the last write left the file, which saves seeking

    def contents(self, who: str) -> bytes:
        """All of the file, to read from `position`. Standard input comes a line at a time."""
        if self.mode[0] != "r" and "+" not in self.mode:
            raise OctaveError(f"{who}: invalid input stream")
        if self.file is None:
            if not self._data[self.position :].strip():
                sys.stdout.flush()
                self._data, self.position = encode(sys.stdin.readline()), 0
        elif self.position >= len(self._data):
            self._written_to = -1
            self.file.seek(len(self._data))
            self._data += self.file.read()
        return self._data

    def read_rest(self, who: str) -> bytes:
        rest = self.contents(who)[self.position :]
        self.position, self.at_end = self.position + len(rest), True
        return rest if self.file else rest + encode(sys.stdin.read())

    def write(self, data: bytes) -> None:
        if self.mode[0] == "r" and "+" not in self.mode:
            raise OctaveError(f"invalid output stream: '{self.name}' is open for reading")
        if self.file is None:
            if self.name == "stdout":
                return output.write(data.decode("utf-8", "surrogateescape"))
            sys.stdout.flush()
            sys.stderr.write(data.decode("utf-8", "replace"))
            return None
        if "t" in self.mode:
            data = data.replace(b"\n", os.linesep.encode())
        try:
            if self.position != self._written_to:
                self.file.seek(self.position)
            self.file.write(data)
            self.file.flush()
        except OSError as error:
            raise OctaveError(f"cannot write to '{self.name}': {error.strerror}") from None
        self.position = self.file.tell() if self.mode[0] == "a" else self.position + len(data)
        self._written_to, self._data = self.position, b""
        return None


table = {
    0: Stream("stdin", "r", None),
    1: Stream("stdout", "w", None),
    2: Stream("stderr", "w", None),
}


def find(fid: Value, who: str) -> Stream:
    """The stream of a file id, which is an argument of the function `who`."""
    if isinstance(fid, float) and fid in table:
        return table[int(fid)]
    if class_of(fid) in ("char", "cell", "struct"):
        raise OctaveError(f"{who}: file id must be a file object, std::string, or integer value")
    number = to_int(fid, who)
    if number not in table:
        raise OctaveError(f"{who}: invalid stream number = {number}")
    return table[number]


def write(fid: int, text: str, who: str = "fprintf") -> None:
    """Write `text` to an open file, or to standard error."""
    find(fid, who).write(encode(text))


def to_byte_order(name: Value, who: str) -> ByteOrder:
    """NumPy's spelling of an architecture such as `"ieee-be"`."""
    orders: dict[str, ByteOrder] = {"ieee-le": "<", "l": "<", "ieee-be": ">", "b": ">"}
    orders["native"] = orders["n"] = orders[sys.byteorder[0]]
    if (order := orders.get(to_text(name, who))) is None:
        raise OctaveError(f"{who}: invalid architecture type specified")
    return order
