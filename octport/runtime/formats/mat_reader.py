"""Reading MAT files of versions 5 to 7.

SciPy has a reader, but importing it takes longer than most course drivers run.
"""

import math
import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from octport.runtime.errors import NotSupported
from octport.runtime.formats.common import (
    MAX_NESTING,
    Description,
    Unreadable,
    Wanted,
    checked_shape,
    struct_of,
)
from octport.runtime.values import (
    CHAR,
    DTYPES,
    Array,
    Value,
    cell_array,
    decode,
    from_array,
    shape_of,
)

HEADER_SIZE = 128
MATRIX, COMPRESSED, UTF8, UTF16, UTF32 = 14, 15, 16, 17, 18
COMPLEX_FLAG, GLOBAL_FLAG, LOGICAL_FLAG = 0x800, 0x400, 0x200
STORAGE = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8"}
STORAGE |= {12: "i8", 13: "u8", UTF8: "u1", UTF16: "u2", UTF32: "u4"}
CLASSES = {1: "cell", 2: "struct", 4: "char", 6: "double", 7: "single", 8: "int8", 9: "uint8"}
CLASSES |= {10: "int16", 11: "uint16", 12: "int32", 13: "uint32", 14: "int64", 15: "uint64"}
_OTHER_CLASSES = {5: "a sparse matrix", 16: "a function handle"}
_HEAD_SIZE = 1024  # enough of a variable for its class, shape and name
_DAMAGED = "the MAT file is damaged or cut short"


class _Head(NamedTuple):
    name: str
    code: int
    class_name: str  # empty if it cannot be read
    shape: tuple[int, ...]
    is_complex: bool
    is_global: bool


def is_mat(data: bytes) -> bool:
    return data[124:HEADER_SIZE] in (b"\0\1IM", b"\1\0MI")


def read_mat(data: bytes, wanted: Wanted) -> dict[str, Value]:
    variables = {}
    for head, kind, body, order in _variables(data):
        if head.name and wanted(head.name):
            variables[head.name] = _Elements(_unpacked(kind, body, order), order).value(0)
    return variables


def find_global_names(data: bytes) -> set[str]:
    return {head.name for head, *_ in _variables(data) if head.is_global}


def describe_mat(data: bytes) -> dict[str, Description]:
    """From the headers alone. Text is read, since its length in bytes is in no header."""
    found = {}
    for head, kind, body, order in _variables(data):
        shape = head.shape
        if head.class_name == "char":
            value = _Elements(_unpacked(kind, body, order), order).value(0)
            shape = shape_of(value)
        if head.class_name and head.name:
            found[head.name] = (head.class_name, shape, head.is_complex)
    return found


def _variables(data: bytes) -> Iterator[tuple[_Head, int, memoryview, str]]:
    order = "<" if data[126:HEADER_SIZE] == b"IM" else ">"
    file = _Elements(memoryview(data)[HEADER_SIZE:], order)
    while file.position < len(file.data):
        kind, body = file.take()
        yield _Elements(_unpacked(kind, body, order, _HEAD_SIZE), order).head(), kind, body, order


def _unpacked(kind: int, body: memoryview, order: str, most: int = 0) -> memoryview:
    """What a variable's element holds; if it is compressed, perhaps only `most` bytes."""
    if kind == MATRIX:
        return body
    try:
        start = zlib.decompressobj().decompress(body[: 4 * _HEAD_SIZE], _HEAD_SIZE)
        inner, size = struct.unpack_from(order + "II", start)
        if kind != COMPRESSED or inner != MATRIX:
            raise Unreadable(_DAMAGED)
        if most:
            return memoryview(start)[8:]
        inflater = zlib.decompressobj()
        whole = inflater.decompress(body, size + 16)
    except zlib.error, struct.error:
        raise Unreadable(_DAMAGED) from None
    if not inflater.eof:  # only then has the checksum been tested
        raise Unreadable(_DAMAGED)
    return memoryview(whole)[8:]


class _Elements:
    """A run of tagged elements."""

    def __init__(self, data: memoryview, order: str) -> None:
        self.data = data
        self.order = order
        self.position = 0

    def take(self) -> tuple[int, memoryview]:
        if self.position + 8 > len(self.data):
            raise Unreadable(_DAMAGED)
        kind, size = struct.unpack_from(self.order + "II", self.data, self.position)
        if kind >> 16:  # a small element shares eight bytes with its tag
            kind, size, start = kind & 0xFFFF, kind >> 16, self.position + 4
            self.position += 8
        else:
            start = self.position + 8
            self.position = start + size + (0 if kind == COMPRESSED else -size % 8)
        if start + size > min(self.position, len(self.data)):
            raise Unreadable(_DAMAGED)
        return kind, self.data[start : start + size]

    def numbers(self, count: int | None = None, kinds: str = "fiu") -> Array:
        kind, body = self.take()
        if kind not in STORAGE:
            raise Unreadable(_DAMAGED)
        dtype = np.dtype(self.order + STORAGE[kind])
        found, extra = divmod(len(body), dtype.itemsize)
        if extra or count not in (None, found) or dtype.kind not in kinds:
            raise Unreadable(_DAMAGED)
        return np.frombuffer(body, dtype)

    def head(self) -> _Head:
        flags = int(self.numbers(2, "iu")[0])
        code = flags & 0xFF
        # The objects of newer MATLABs have no dimensions.
        lengths = [1, 1] if code == 17 else self.numbers(kinds="iu").tolist()
        while len(lengths) > 2 and lengths[-1] == 1:
            lengths.pop()
        name = decode(bytes(self.take()[1])).rstrip("\0")
        class_name = "logical" if flags & LOGICAL_FLAG and 5 < code < 16 else CLASSES.get(code, "")
        is_complex, is_global = bool(flags & COMPLEX_FLAG), bool(flags & GLOBAL_FLAG)
        return _Head(name, code, class_name, checked_shape(lengths), is_complex, is_global)

    def value(self, depth: int) -> Value:
        if not self.data:
            return np.zeros((0, 0))
        if depth > MAX_NESTING:
            raise Unreadable(f"cells or structs are nested more than {MAX_NESTING} deep")
        name, code, class_name, shape, is_complex, _ = self.head()
        count = math.prod(shape)
        if not class_name:
            what = _OTHER_CLASSES.get(code, "an object")
            advice = "save the file again without it, or name the variables to load"
            raise NotSupported(f"loading {what}{f' ({name})' if name else ''}", advice)
        if class_name == "cell":
            return cell_array([self._inner(depth) for _ in range(count)], shape)
        if class_name == "struct":
            return self._struct(shape, depth)
        if class_name == "char":
            return self._text(shape)
        with np.errstate(all="ignore"):
            array = self.numbers(count).astype(DTYPES[class_name])
            if is_complex:
                if array.dtype.kind != "f":
                    raise NotSupported("loading complex integers", "save them as double")
                array = array.astype(np.result_type(array.dtype, np.complex64))
                array.imag = self.numbers(count)
        return from_array(array.reshape(shape, order="F"))

    def _inner(self, depth: int) -> Value:
        kind, body = self.take()
        if kind != MATRIX:
            raise Unreadable(_DAMAGED)
        return _Elements(body, self.order).value(depth + 1)

    def _struct(self, shape: tuple[int, ...], depth: int) -> Value:
        width = max(1, int(self.numbers(1, "iu")[0]))
        packed = bytes(self.take()[1])
        names = [
            decode(packed[start : start + width].partition(b"\0")[0])
            for start in range(0, len(packed), width)
        ]
        values = [self._inner(depth) for _ in range(math.prod(shape) * len(names))]
        fields = {name: cell_array(values[at :: len(names)]) for at, name in enumerate(names)}
        return struct_of(fields, shape)

    def _text(self, shape: tuple[int, ...]) -> Value:
        """The file counts characters, where Octave counts the bytes of their UTF-8."""
        codes = self.numbers()
        count = math.prod(shape)
        if codes.itemsize == 1 and codes.size != count:
            codes = np.array([ord(character) for character in decode(codes.tobytes())], np.uint32)
        if codes.size != count or (count and not 0 <= codes.min() <= codes.max() <= 0x10FFFF):
            raise Unreadable(_DAMAGED)
        if codes.itemsize == 1 or not count or codes.max() < 128:
            return from_array(codes.astype(np.uint8).view(CHAR).reshape(shape, order="F"))
        if len(shape) > 2:
            raise NotSupported("loading non-ASCII text with more than two dimensions")
        rows = []
        for row in codes.astype(int).reshape(shape, order="F").tolist():
            units = "".join(map(chr, row)).encode("utf-16-le", "surrogatepass")
            rows.append(units.decode("utf-16-le", "replace").encode())
        width = max(map(len, rows))
        padded = bytearray().join(row.ljust(width) for row in rows)
        return from_array(np.frombuffer(padded, CHAR).reshape(-1, width))
