"""Which colour map an axes or figure uses, and the maps that are defined by tables."""

import os

import numpy as np
lazy from matplotlib import colormaps

from octport.runtime.figures.model import Node
from octport.runtime.values import Array

DEFAULT_SIZE = 64


def chosen(node: Node) -> Array | None:
    """The map set for an axes or its figure, if any."""
    own = node.props.get("colormap")
    return node.figure.props.get("colormap") if own is None else own


def of(node: Node) -> Array:
    table = chosen(node)
    return resampled("viridis", DEFAULT_SIZE) if table is None else table


def resampled(name: str, size: int) -> Array:
    """`size` colours spread evenly over a table of 256."""
    if name == "viridis":
        table = np.loadtxt(os.path.join(os.path.dirname(__file__), "viridis.txt"))
    else:
        table = colormaps[name](np.arange(256))[:, :3]
    places = np.linspace(0, 255, size) if size != 1 else np.array([255.0])
    return np.column_stack([np.interp(places, np.arange(256), channel) for channel in table.T])
