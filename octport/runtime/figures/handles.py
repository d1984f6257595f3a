"""From the numbers that scripts hold to the objects that they stand for."""

import numpy as np

from octport.runtime.errors import OctaveError
from octport.runtime.figures import model
from octport.runtime.figures.model import Node
from octport.runtime.values import Value, class_of, to_array


def node_of(value: Value) -> Node | None:
    """The object whose handle `value` is, if it is a single live handle."""
    if type(value) is np.ndarray and value.size == 1 and value.dtype.kind == "f":
        value = value.item()
    return model.nodes.get(value) if isinstance(value, float) or type(value) is int else None


def is_handle(value: Value) -> bool:
    """Whether `value` holds only handles of axes or what is in them, even deleted ones.

    Octave picks these at random, so their values mean nothing outside one run.
    """
    if class_of(value) != "double" or not (array := to_array(value)).size:
        return False
    return all(map(model.was_handle, array.real.ravel().tolist()))


def nodes_of(value: Value, who: str) -> list[Node]:
    if class_of(value) != "double":
        raise OctaveError(f"{who}: H must be a graphics handle")
    return [model.find(handle, who) for handle in to_array(value).ravel("F").tolist()]
