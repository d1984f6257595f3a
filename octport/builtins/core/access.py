"""Indexing and choosing, as functions."""

from typing import Any

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.runtime.assignment import assign, delete_at
from octport.runtime.control import is_true
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.indexing import Step, expand
from octport.runtime.operators import NUMERIC_CLASSES, truth
from octport.runtime.values import (
    Value,
    class_of,
    copy,
    from_array,
    shape_of,
    struct_dtype,
    to_array,
    to_text,
)


@builtin(type_rule=dynamic, effects=Effect.RETAINS_ARGUMENTS)
def substruct(*pairs: Value) -> Value:
    """Describe a chain of subscripts for `subsref` and `subsasgn`."""
    if not pairs or len(pairs) % 2:
        raise OctaveError("Invalid call to substruct", "Octave:invalid-fun-call")
    chain = np.empty((1, len(pairs) // 2), struct_dtype(["type", "subs"]))
    for position in range(chain.size):
        chain[0, position] = pairs[2 * position : 2 * position + 2]
    _steps(chain, "substruct")
    return from_array(chain)


def _steps(chain: Value, who: str) -> list[Step]:
    links: Any = to_array(chain).ravel("F")
    if set(links.dtype.names or ()) != {"type", "subs"}:
        raise OctaveError(
            f'{who}: IDX argument must be a struct array with fields "type" and "subs"'
        )
    steps: list[Step] = []
    for kind, subs in zip(links["type"], links["subs"], strict=True):
        brackets = to_text(kind, who)
        if brackets == ".":
            steps.append(to_text(subs, who))
        elif brackets in ("()", "{}"):
            items = to_array(subs).ravel("F").tolist() if class_of(subs) == "cell" else [subs]
            steps.append(tuple(items) if brackets == "()" else items)
        else:
            raise OctaveError(f'{who}: type string must be "()", "{{}}", or "."')
    return steps


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def subsref(value: Value, chain: Value) -> Value:
    """Index a value by a chain of subscripts from `substruct`."""
    found = expand(value, *_steps(chain, "subsref"))
    if len(found) != 1:
        raise NotSupported("subsref that gives a comma-separated list")
    return copy(found[0])


@builtin(type_rule=dynamic, effects=Effect.RETAINS_ARGUMENTS)
def subsasgn(value: Value, chain: Value, new: Value) -> Value:
    """A copy of a value with the part that a chain from `substruct` names replaced."""
    steps = _steps(chain, "subsasgn")
    if not steps:
        return copy(new)
    if shape_of(new) == (0, 0) and class_of(new) == "double":
        return delete_at(copy(value), *steps)
    return assign(copy(value), *steps, copy(new))


@builtin(
    "ifelse",
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "test: scalar logical, x: scalar, y: scalar",
            "{x} if {test} else {y}",
            "scalar number",
            example="true, 2, 3",
        ),
        Pattern(
            "test: vector|matrix logical, x: array, y: array",
            "np.where({test}, {x}, {y})",
            "test number",
            example="[true false], [1 2], 3",
        ),
    ],
)
def merge(mask: Value, if_true: Value, if_false: Value) -> Value:
    """Take each entry from one of two arrays, by a mask."""
    if class_of(mask) not in NUMERIC_CLASSES - {"char"}:
        raise OctaveError("merge: first argument must be logical")
    if shape_of(mask) == (1, 1):
        return copy(if_true if is_true(mask) else if_false)
    first, second = class_of(if_true), class_of(if_false)
    if first != second or first not in NUMERIC_CLASSES:
        raise OctaveError(f"merge: cannot merge {first} with {second} with array mask")
    if not {shape_of(if_true), shape_of(if_false)} <= {(1, 1), shape_of(mask)}:
        raise OctaveError("merge: MASK, TVAL, and FVAL dimensions must match")
    yes, no = to_array(if_true), to_array(if_false)
    chosen = np.where(truth(to_array(mask)), yes, no)
    return from_array(chosen.view(yes.dtype) if yes.dtype.metadata else chosen)
