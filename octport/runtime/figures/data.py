"""What the open figures show, as plain data."""

# ruff: noqa: SIM905

from typing import Any

import numpy as np

from octport.runtime.figures import limits, model, properties
from octport.runtime.figures.model import Node
from octport.runtime.figures.schema import SCHEMA

_AXES = (
    "xgrid ygrid zgrid xscale yscale zscale xdir ydir zdir xlimmode ylimmode zlimmode climmode "
    "view position visible box"
).split()
_CHILD = (
    "xdata ydata zdata cdata udata vdata wdata ldata xldata xudata sizedata levellist displayname "
    "string position color linestyle linewidth marker markersize markeredgecolor markerfacecolor "
    "facecolor edgecolor linecolor fill visible"
).split()


def snapshot() -> list[dict[str, Any]]:
    """The data of each open figure, by number, under the names that Octave's `get` uses.

    A figure has `number`, `name` and `axes`, in creation order. Legends and colour bars are not
    among the axes. An axes has:

    - `title`, `xlabel`, `ylabel`, `zlabel`: strings, with a newline between lines;
    - `legend`: a list of strings, empty without a legend, and `colorbar`: a bool;
    - `xgrid`, `xscale`, `xdir`, `xlim`, `xlimmode`, and the same for y and z;
    - `xticklabel`, `yticklabel`, `zticklabel`: lists of strings, empty unless the script set them;
    - `clim`, `climmode`, `view`, `position`, `visible` and `box`;
    - `children`, oldest first.

    A child has `type`, which is "line", "text", "image", "surface", "patch", "light" or "hggroup",
    and `kind`, which says what an hggroup is: "area", "bar", "contour", "errorbar", "quiver",
    "rectangle", "scatter", "stair" or "stem". It has those of these that its kind has: `xdata`,
    `ydata`, `zdata`, `cdata`, `udata`, `vdata`, `wdata`, `ldata`, `xldata`, `xudata`, `sizedata`,
    `levellist`, `displayname`, `string`, `position`, and its colours, line style and marker.

    Numbers are floats or arrays of Octave's shape; switches are "on" or "off". All are copies.
    """
    return [
        {
            "number": int(figure.handle),
            "name": figure["name"],
            "axes": [*map(_axes, figure.children)],
        }
        for figure in model.figures()
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return "\n".join(value)
    return np.array(value, ndmin=2) if isinstance(value, tuple | np.ndarray) else value


def _axes(axes: Node) -> dict[str, Any]:
    found = {name: _plain(axes[name]) for name in _AXES}
    for name in ("title", "xlabel", "ylabel", "zlabel"):
        found[name] = _plain(axes.parts[name]["string"]) if name in axes.parts else ""
    return found | {
        **{letter + "lim": _plain(limits.limits(axes, letter)) for letter in "xyz"},
        **{
            name: list(axes[name]) if axes[name + "mode"] == "manual" else []
            for name in ("xticklabel", "yticklabel", "zticklabel")
        },
        "clim": _plain(limits.color_limits(axes)),
        "legend": list(axes.parts["legend"]["string"]) if "legend" in axes.parts else [],
        "colorbar": "colorbar" in axes.parts,
        "children": [_child(child) for child in axes.children],
    }


def _child(node: Node) -> dict[str, Any]:
    names = [name for name in _CHILD if name in SCHEMA[node.kind] and node.kind != "light"]
    data = {name: _plain(properties.read(node, name)) for name in names}
    return {"type": node.type, "kind": node.kind, **data}
