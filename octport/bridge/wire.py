"""Values to and from Octave's `save -binary` format, which keeps every class and shape."""

import math
import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from octport.bridge.tagged import TAG, Caller, from_tagged, to_tagged
from octport.runtime import values
from octport.runtime.values import Array, Struct, Value

HEADER = b"Octave-1-L\0"
_INT = struct.Struct("<i")
_DOUBLE = struct.Struct("<d")
ELEMENT = "<cell-element>"
# Floating-point data starts with one of these codes: large whole numbers are stored narrower.
_STORED = ["<u1", "<u2", "<u4", "<i1", "<i2", "<i4", "<f4", "<f8"]
_FLOATING = {"": "d", "complex": "D", "float": "f", "float complex": "F"}
_KIND_OF_FLOATING = {code: kind for kind, code in _FLOATING.items()}


class Writer:
    """Builds the bytes of saved variables. `tagged` says whether any needs reviving in Octave."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self.tagged = False

    def begin_cell(self, name: str, length: int) -> None:
        """A row of cells, whose contents are the next `length` variables."""
        self.parts.append(_named(name) + _counted("cell") + struct.pack("<3i", -2, 1, length))

    def variable(self, name: str, value: Value) -> None:
        self.parts.append(_named(name))
        if type(value) is not np.ndarray:
            if isinstance(value, float) or type(value) is int:
                self.parts.append(_counted("scalar") + b"\x07" + _DOUBLE.pack(value))
                return
            if tagged := to_tagged(value):
                self.tagged, value = True, tagged
            if isinstance(value, Struct | dict):
                return self._struct(value if isinstance(value, dict) else vars(value))
            if value is None:
                raise TypeError("None cannot be sent to Octave: use [] for an empty matrix")
            if hasattr(value, "__fspath__"):
                value = str(value)
            elif isinstance(value, bytes):
                value = values.decode(value)
            elif hasattr(value, "__array__") and not isinstance(value, np.generic):
                value = np.asarray(value)
        self._array(values.to_array(value))

    def _struct(self, fields: dict[str, Value]) -> None:
        self.parts.append(_counted("scalar struct") + _INT.pack(len(fields)))
        for name, item in fields.items():
            self.variable(name, item)

    def _array(self, array: Array) -> None:
        dtype = array.dtype
        shape = struct.pack(f"<{array.ndim + 1}i", -array.ndim, *array.shape)
        if dtype.kind == "O":
            self.parts.append(_counted("cell") + shape)
            for item in array.ravel("F"):
                self.variable(ELEMENT, item)
            return
        if dtype.names is not None:
            self.parts.append(_counted("struct") + shape + _INT.pack(len(dtype.names)))
            for name in dtype.names:
                self.variable(name, array[name].astype(object))
            return
        if dtype.char in _KIND_OF_FLOATING:
            kind = f"{_KIND_OF_FLOATING[dtype.char]} matrix".lstrip()
            shape += b"\x07" if dtype.char in "dD" else b"\x06"
        elif dtype.kind in "biu":
            kind = f"{dtype.name} matrix"
        elif dtype == values.CHAR:
            kind = "sq_string"
        else:
            raise TypeError(f"Octave has no class for an array of {dtype}")
        data = array.astype(dtype.newbyteorder("<"), copy=False).tobytes("F")
        self.parts += [_counted(kind) + shape, data]


@lru_cache(maxsize=256)
def _named(name: str) -> bytes:
    return _counted(name) + b"\0\0\0\0\0\xff"  # no help text, not global, and a type follows


@lru_cache(maxsize=256)
def _counted(text: str) -> bytes:
    data = values.encode(text)
    return _INT.pack(len(data)) + data


_USUAL = [
    (_named(ELEMENT) + _counted(kind), kind)
    for kind in ("scalar", "matrix", "string", "sq_string", "cell")
]


def read_variables(data: bytes, caller: Caller | None = None) -> Iterator[tuple[str, Value]]:
    """Each whole variable of a saved file, in order; Octave may have died writing the last."""
    reader = _Reader(data, caller)
    while reader.position < len(data):
        try:
            yield reader.variable()
        except EOFError:
            return


class _Reader:
    def __init__(self, data: bytes, caller: Caller | None) -> None:
        self.source, self.data = data, memoryview(data)
        self.position, self.caller = len(HEADER), caller

    def take(self, count: int) -> memoryview:
        start = self.position
        self.position += count
        if self.position > len(self.data):
            raise EOFError
        return self.data[start : self.position]

    def integer(self) -> int:
        return _INT.unpack(self.take(4))[0]

    def text(self) -> str:
        return values.decode(bytes(self.take(self.integer())))

    def shape(self) -> tuple[int, ...]:
        count = -self.integer()
        return struct.unpack(f"<{count}i", self.take(4 * count))

    def variable(self) -> tuple[str, Value]:
        # Most of a reply is these few headings, over and over.
        for heading, kind in _USUAL:
            if self.source.startswith(heading, self.position):
                self.position += len(heading)
                return ELEMENT, self.value(kind)
        name = self.text()
        self.take(self.integer() + 2)  # help text, and two flags
        return name, self.value(self.text())

    def value(self, kind: str) -> Value:
        if kind == "scalar":
            return np.float64(_DOUBLE.unpack(self.take(9)[1:])[0])
        if kind == "scalar struct":
            fields = dict(self.variable() for _ in range(self.integer()))
            return from_tagged(fields, self.caller) if TAG in fields else Struct(**fields)
        shape = (1, 1) if kind == "bool" or kind.endswith("scalar") else self.shape()
        if shape == (0, 0) and kind.endswith("string"):
            return ""
        if kind == "cell":
            return values.cell_array([self.variable()[1] for _ in range(math.prod(shape))], shape)
        if kind == "struct":
            columns = dict(self.variable() for _ in range(self.integer()))
            array = np.empty(shape, values.struct_dtype(columns))
            for name, column in columns.items():
                array[name] = column
            return values.from_array(array)
        return values.from_array(self.numbers(kind, math.prod(shape)).reshape(shape, order="F"))

    def numbers(self, kind: str, count: int) -> Array:
        base = kind.removeprefix("null_").removesuffix("matrix").removesuffix("scalar").strip()
        dtype: Any
        if base in _FLOATING:
            dtype = np.dtype(_FLOATING[base])
            stored = np.dtype(_STORED[self.take(1)[0]])
            data = self.take(count * stored.itemsize * (2 if dtype.kind == "c" else 1))
            return np.frombuffer(data, stored).astype(dtype.char.lower()).view(dtype)
        dtype = values.DTYPES[
            {"bool": "logical", "string": "char", "sq_string": "char"}.get(base, base)
        ]
        return np.frombuffer(self.take(count * dtype.itemsize), dtype).copy()
