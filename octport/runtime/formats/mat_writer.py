"""Writing MAT files of versions 6 and 7."""

import struct
import zlib
from collections.abc import Container, Iterator

import numpy as np

from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.formats import mat_reader as mat
from octport.runtime.values import Array, Value, class_of, encode, to_array

HEADER = b"MATLAB 5.0 MAT-file, written by octport".ljust(124) + b"\0\1IM"
_CODES = {name: code for code, name in mat.CLASSES.items()} | {"logical": 9}
_KINDS = {storage: kind for kind, storage in mat.STORAGE.items() if kind < mat.UTF8} | {"b1": 2}
_NAME_SIZE = 64
_MOST_BYTES = 2**31 - 1


def write_mat(
    variables: dict[str, Value], compress: bool, global_names: Container[str] = ()
) -> Iterator[bytes]:
    """What follows `HEADER`."""
    for name, value in variables.items():
        element = _matrix(value, name, name in global_names)
        if compress:
            packed = zlib.compress(element, 1)
            element = struct.pack("<II", mat.COMPRESSED, len(packed)) + packed
        yield element


def _element(kind: int, data: bytes) -> bytes:
    if len(data) > _MOST_BYTES:
        raise OctaveError("save: a variable of more than 2 GB does not fit in a MAT file")
    if 0 < len(data) <= 4:
        return struct.pack("<HH4s", kind, len(data), data)
    return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)


def _numbers(array: Array) -> bytes:
    storage = array.dtype.str[1:]
    return _element(_KINDS[storage], array.astype("<" + storage, copy=False).tobytes("F"))


def _name(name: str) -> bytes:
    if len(data := encode(name)) >= _NAME_SIZE:
        raise OctaveError(f"save: the name '{name}' is too long for a MAT file")
    return data


def _matrix(value: Value, name: str = "", is_global: bool = False) -> bytes:
    class_name = class_of(value)
    if class_name not in _CODES:
        raise NotSupported(f"saving a {class_name} in a MAT file", "name the variables to save")
    array = to_array(value)
    shape, flags = array.shape, _CODES[class_name] | mat.GLOBAL_FLAG * is_global
    if class_name == "cell":
        parts = [_matrix(item) for item in array.ravel("F")]
    elif class_name == "struct":
        fields = array.dtype.names or ()
        packed = b"".join(_name(field).ljust(_NAME_SIZE, b"\0") for field in fields)
        parts = [_numbers(np.array(_NAME_SIZE, np.int32)), _element(1, packed)]
        parts += [_matrix(item[field]) for item in array.ravel("F") for field in fields]
    elif class_name == "char":
        kind, data = mat.UTF8, array.tobytes("F")
        text = data.decode("utf-8", "replace")
        if shape == (1, len(data)) and not data.isascii() and text.encode() == data:
            kind, data = mat.UTF16, text.encode("utf-16-le")
            shape = (1, len(data) // 2)
        parts = [_element(kind, data)]
    elif array.dtype.kind == "c":
        flags |= mat.COMPLEX_FLAG
        parts = [_numbers(array.real), _numbers(array.imag)]
    else:
        flags |= mat.LOGICAL_FLAG if class_name == "logical" else 0
        parts = [_numbers(array)]
    head = [_numbers(np.array([flags, 1], np.uint32)), _numbers(np.array(shape, np.int32))]
    return _element(mat.MATRIX, b"".join([*head, _element(1, _name(name)), *parts]))
