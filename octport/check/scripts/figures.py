"""The data of figures, in one form for both languages."""

from collections.abc import Iterator, Sequence
from functools import cmp_to_key
from typing import Any

import numpy as np

from octport.check.forms import as_characters, as_numbers, decode_lines
from octport.check.scripts.execution_trace import FigureSnapshot
from octport.runtime.values import Array, Struct, Value

Data = dict[str, Any]

LABELS = ("title", "xlabel", "ylabel", "zlabel")
TICK_LABELS = ("xticklabel", "yticklabel", "zticklabel")
_AXIS_SETTINGS = [letter + name for letter in "xyz" for name in ("grid", "scale", "dir")]
_LIMITS = ("xlim", "ylim", "zlim", "clim")
_STYLE = "color linestyle linewidth marker markersize"
_POINTS = "xdata ydata zdata"
_PROPERTIES_BY_KIND = {
    "line": f"{_POINTS} {_STYLE} markerfacecolor",
    "stair": f"xdata ydata {_STYLE}",
    "stem": f"{_POINTS} {_STYLE}",
    "scatter": f"{_POINTS} sizedata cdata",
    "bar": "xdata ydata",
    "area": "xdata ydata",
    "errorbar": "xdata ydata ldata udata",
    "quiver": f"{_POINTS} udata vdata wdata",
    "contour": f"{_POINTS} levellist",
    "surface": f"{_POINTS} cdata",
    "patch": _POINTS,
    "image": "cdata xdata ydata",
    "text": "string position",
    "rectangle": "position",
}
AXES_PROPERTIES = [*_AXIS_SETTINGS, *_LIMITS, *(f"{name}mode" for name in _LIMITS)]
AXES_PROPERTIES += [*TICK_LABELS, *(f"{name}mode" for name in TICK_LABELS), "position", "view"]
CHILD_PROPERTIES = sorted(
    {name for names in _PROPERTIES_BY_KIND.values() for name in names.split()}
    | {"displayname", "markeredgecolor"}
)
_VERTEX_NOISE = 1e-14  # relative to the largest coordinate
_TRANSIENT_EVENTS = ("pause", "drawnow")


def from_octave(figure: Struct) -> Data:
    """What the helper `octport_snapshot` read, in the form of the runtime's `snapshot`."""
    return {
        "number": int(figure["number"]),
        "axes": [_convert_axes(vars(axes)) for axes in figure["axes"].flat],
    }


def _convert_axes(axes: Data) -> Data:
    return _join_lines(axes, LABELS) | {
        **{
            name: _get_lines(axes[name])
            if axes[name + "mode"] == "manual" and np.size(axes[name])
            else []
            for name in TICK_LABELS
        },
        "legend": _get_lines(axes["legend"]),
        "children": [
            _join_lines(vars(child), ("string", "displayname")) for child in axes["children"].flat
        ],
    }


def _join_lines(data: Data, names: Sequence[str]) -> Data:
    return data | {name: "\n".join(_get_lines(data[name])) for name in names if name in data}


def _get_lines(text: Value) -> list[str]:
    if np.asarray(text).dtype.kind == "O":
        return [line for item in text.flat for line in _get_lines(item)]
    characters = as_characters(text)
    return [str(text)] if characters is None else [*map(str.rstrip, decode_lines(characters))]


def get_properties(figure: Data) -> dict[str, Value]:
    """Each value to compare, by its name in the report."""
    properties: dict[str, Value] = {}
    all_axes = in_reading_order(figure["axes"])
    for number, axes in enumerate(all_axes, 1):
        values = {
            "contents": ", ".join(child["kind"] for child in axes["children"]),
            "legend": " | ".join(map(str.rstrip, axes["legend"])),
            **{name: axes[name].rstrip() for name in LABELS},
            **{name: " | ".join(filter(None, map(str.strip, axes[name]))) for name in TICK_LABELS},
            **{name: axes[name] for name in [*_AXIS_SETTINGS, "view", "colorbar"]},
            **_get_manual_limits(axes),
        }
        for child_number, child in enumerate(axes["children"], 1):
            for name in _PROPERTIES_BY_KIND.get(child["kind"], "").split():
                values[f"{child['kind']} {child_number}, {name}"] = _get_property(child, name)
        prefix = f"axes {number}, " if len(all_axes) > 1 else ""
        properties |= {prefix + name: value for name, value in values.items()}
    return properties


def list_children(figure: Data) -> list[Data]:
    return [child for axes in in_reading_order(figure["axes"]) for child in axes["children"]]


def _get_manual_limits(axes: Data) -> Data:
    """Automatic limits are layout. Those of images are set by the library, not by the script."""
    has_image = any(child["kind"] == "image" for child in axes["children"])
    names = [] if has_image else ["xlim", "ylim"]
    names += ["zlim"] if np.ravel(axes["view"])[1] != 90 else []
    names += ["clim"] if any(map(_uses_colormap, axes["children"])) else []
    return {name: axes[name] for name in names if axes[name + "mode"] == "manual"}


def _uses_colormap(child: Data) -> bool:
    if child["kind"] == "image":
        return np.ndim(child["cdata"]) < 3
    return child["kind"] in ("surface", "contour", "scatter")


def _get_property(child: Data, name: str) -> Value:
    value = child.get(name, np.zeros((0, 0)))
    if child["kind"] == "scatter" and name == "cdata":
        # Octave stores a colour letter as the marker's colour, and leaves `cdata` empty.
        colors = (child[name] for name in ("markerfacecolor", "markeredgecolor"))
        value = value if np.size(value) else next((c for c in colors if np.size(c) == 3), value)
    if (array := as_numbers(value)) is None:
        return value.rstrip() if isinstance(value, str) else value
    if child["kind"] in ("contour", "surface") and name in ("xdata", "ydata"):
        array = get_grid_coordinates(array, name)
    elif child["kind"] in ("patch", "text"):
        # `pie` computes its vertices internally, where perturbing the inputs measures no noise.
        magnitudes = np.nan_to_num(np.abs(array), posinf=0)
        is_noise = (magnitudes > 0) & (magnitudes < _VERTEX_NOISE * magnitudes.max(initial=0))
        array = np.where(is_noise, 0, array)
    return array.ravel() if array.ndim < 2 or min(array.shape) <= 1 else array


def get_grid_coordinates(grid: Array, name: str) -> Array:
    """The vector that `meshgrid` expanded to `grid`, or else `grid`. `name` is its property."""
    if grid.ndim < 2 or min(grid.shape) < 2:
        return grid
    vector = grid[:1] if name == "xdata" else grid[:, :1]
    return vector if (grid == vector).all() else grid


def in_reading_order(all_axes: list[Data]) -> list[Data]:
    """Octave restacks axes as they are used, so their positions identify them."""
    has_positions = all("position" in axes for axes in all_axes)
    return sorted(all_axes, key=cmp_to_key(_compare_positions)) if has_positions else all_axes


def _compare_positions(first: Data, second: Data) -> int:
    centers = [
        np.ravel(axes["position"]) @ [[1, 0], [0, 1], [0.5, 0], [0, 0.5]]
        for axes in (first, second)
    ]
    dx, dy = centers[0] - centers[1]
    return -int(np.sign(dy)) if abs(dy) > 0.06 else int(np.sign(dx)) * (abs(dx) > 0.06)


def iterate_frames(snapshots: Sequence[FigureSnapshot]) -> Iterator[tuple[int, str, Data]]:
    """Each non-empty figure of each snapshot, with the snapshot's index and its reported name."""
    for index, snapshot in enumerate(snapshots):
        suffix = "" if snapshot.event == "end" else f" at {snapshot.event} (view {index + 1})"
        for figure in snapshot.figures:
            if any(axes["children"] for axes in figure["axes"]):
                yield index, f"figure {figure['number']}{suffix}", figure


def get_frames(snapshots: Sequence[FigureSnapshot]) -> dict[str, Data]:
    return {name: figure for _, name, figure in iterate_frames(snapshots)}


def get_final_frames(snapshots: Sequence[FigureSnapshot]) -> dict[str, Data]:
    """The figures as they were when closed, cleared, saved or left open."""
    return {
        name: figure
        for index, name, figure in iterate_frames(snapshots)
        if snapshots[index].event not in _TRANSIENT_EVENTS
    }
