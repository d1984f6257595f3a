"""Pickling data that is keyed by IR nodes, for another process that has loaded the same program."""

import io
import pickle
from typing import Any

from octport.frontend.program import Program, allow_deep_recursion
from octport.ir import nodes as ir
from octport.ir.queries import get_index


def _list_keys(program: Program) -> list[ir.Node | ir.Function]:
    keys: list[ir.Node | ir.Function] = []
    for function in [*program.functions, *program.closures]:
        keys.append(function)
        for node in get_index(function).nodes:
            keys.append(node)
            if isinstance(node, ir.DynamicCall):
                base = getattr(node.as_variable, "base", None)
                keys += filter(None, [node.as_variable, base, node.as_function])
    return keys


def serialize(program: Program, data: Any) -> bytes:
    indices = {id(key): index for index, key in enumerate(_list_keys(program))}
    pickler = pickle.Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.persistent_id = lambda value: indices.get(id(value))  # type: ignore[method-assign]
    with allow_deep_recursion():
        pickler.dump(data)
    return stream.getvalue()


def deserialize(program: Program, data: bytes) -> Any:
    unpickler = pickle.Unpickler(io.BytesIO(data))
    unpickler.persistent_load = _list_keys(program).__getitem__  # type: ignore[method-assign, assignment]
    return unpickler.load()
