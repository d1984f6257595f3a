"""`fread` and `fwrite`."""

import re

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.runtime import scanning, streams
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.values import (
    CHAR,
    DTYPES,
    INTEGER_CLASSES,
    Value,
    cast,
    from_array,
    to_array,
    to_int,
    to_numeric,
    to_text,
)
from octport.types import value_type as t

_PRECISION = re.compile(r"(\*)?(?:([0-9]{1,9})\*)?(.+?)(?:=>(.+))?")
_CLASSES = {name: name for name in (*INTEGER_CLASSES, "double", "single", "logical")}
_CLASSES |= {"uchar": "uint8", "unsignedchar": "uint8", "char": "int8", "char*1": "int8"}
_CLASSES |= {"schar": "int8", "signedchar": "int8", "short": "int16", "ushort": "uint16"}
_CLASSES |= {"unsignedshort": "uint16", "int": "int32", "uint": "uint32", "unsignedint": "uint32"}
_CLASSES |= {"long": "int64", "ulong": "uint64", "unsignedlong": "uint64"}
_CLASSES |= {"integer*1": "int8", "integer*2": "int16", "integer*4": "int32"}
_CLASSES |= {"float": "single", "float32": "single", "real*4": "single"}
_CLASSES |= {"float64": "double", "real*8": "double"}


def _precision(precision: Value, who: str) -> tuple[int, str, str]:
    """The values in a block, the class in the file, and the class of the result."""
    found = _PRECISION.fullmatch(to_text(precision, who).lower().replace(" ", ""))
    if found:
        star, block, stored, result = found.groups()
        result = stored if star else result or "double"
    if not found or stored not in _CLASSES or result not in _CLASSES:
        raise OctaveError(f"{who}: invalid PRECISION specified")
    return int(block or 1) or 1, _CLASSES[stored], "char" if "char" in result else _CLASSES[result]


def _skip_and_order(
    stream: streams.Stream, skip: Value, order: Value, who: str
) -> tuple[int, streams.ByteOrder]:
    if isinstance(skip, str):
        skip, order = 0, skip
    if to_int(skip, who) < 0:
        raise OctaveError(f"{who}: SKIP must not be negative")
    return to_int(skip, who), stream.order if order is None else streams.to_byte_order(order, who)


@builtin(type_rule=dynamic, effects=Effect.READS_FILES | Effect.STATE)
def fread(
    fid: Value,
    size: Value = None,
    precision: Value = None,
    skip: Value = None,
    order: Value = None,
    *,
    nargout: int = 1,
) -> Value:
    """Read binary values from a file."""
    if isinstance(size, str):
        size, precision, skip, order = None, size, precision, skip
    stream = streams.find(fid, "fread")
    block, stored, result = _precision("uchar" if precision is None else precision, "fread")
    gap, byte_order = _skip_and_order(stream, 0 if skip is None else skip, order, "fread")
    dtype = DTYPES[stored].newbyteorder(byte_order)
    rows, columns = scanning.to_size(size, "fread")
    wanted = scanning.element_count(rows, columns) * dtype.itemsize
    data, start = stream.contents("fread"), stream.position
    if gap:
        length = block * dtype.itemsize
        starts = range(start, len(data), length + gap)
        starts = starts if np.isinf(wanted) else starts[: -(-int(wanted) // length)]
        taken = b"".join([data[at : at + length] for at in starts])
        taken = taken[: int(min(wanted, len(taken)))]
        stream.position = min(len(data), start + len(taken) + len(taken) // length * gap)
    else:
        stream.position = int(min(len(data), start + wanted))
        taken = data[start : stream.position]
    stream.at_end = len(taken) < wanted
    flat = np.frombuffer(taken, dtype, len(taken) // dtype.itemsize).astype(DTYPES[stored])
    flat = (
        flat.view(CHAR) if result == "char" and dtype.itemsize == 1 else cast(flat, result).ravel()
    )
    value = from_array(scanning.in_columns(flat, rows) if flat.size else flat.reshape(0, 0))
    return (value, np.float64(flat.size)) if nargout > 1 else value


@builtin(type_rule=returns(t.NUMBER), effects=Effect.WRITES_FILES | Effect.CONSOLE | Effect.STATE)
def fwrite(
    fid: Value, data: Value, precision: Value = "uchar", skip: Value = 0, order: Value = None
) -> Value:
    """Write binary values to a file, and give how many."""
    stream = streams.find(fid, "fwrite")
    gap, byte_order = _skip_and_order(stream, skip, order, "fwrite")
    if gap:
        raise NotSupported("fwrite with SKIP")
    stored, array = _precision(precision, "fwrite")[1], to_array(data)
    if array.dtype.kind != "S" or DTYPES[stored].itemsize > 1:
        array = cast(to_numeric(array).real, stored).astype(DTYPES[stored].newbyteorder(byte_order))
    stream.write(array.tobytes("F"))
    return np.float64(array.size)
