"""Drawing what is in an axes: lines, patches, surfaces, images, contours and scattered points."""

# ruff: noqa: SIM905

from itertools import groupby
from typing import Any

import numpy as np
from matplotlib import cm, collections, colors, lines, patches
lazy from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from octport.runtime import output
from octport.runtime.figures import colormaps, contours, limits, shapes
from octport.runtime.figures.model import Node
from octport.runtime.figures.render import lighting, text
from octport.runtime.figures.schema import WHITE
from octport.runtime.values import Array

_MARKERS = {"*": (8, 2, 0), "p": "*", "pentagram": "*", "h": (6, 1, 0), "hexagram": (6, 1, 0)}
_MARKERS |= {"d": "D", "diamond": "D", "square": "s"}
_OPEN_MARKERS = "+x*_|"
# Octave's default of half a point is a whole pixel on the screen.
_THINNEST = 0.9
# In a longer run of lines, those of one style are joined into one: far quicker to draw.
_FEW_LINES = 30
_LINE_STYLE = (
    "color linestyle linewidth marker markersize markeredgecolor markerfacecolor clipping".split()
)


class Scene:
    """An axes being drawn: matplotlib's side of it, and how its values turn into colours."""

    def __init__(self, axes: Node, plot: Any) -> None:
        self.axes = axes
        self.plot = plot
        self.is_3d = plot.name == "3d"
        self.layer = 1.0
        self.colors: Any = cm.ScalarMappable(
            colors.Normalize(*limits.widened(*limits.color_limits(axes))),
            colors.ListedColormap(colormaps.of(axes)),
        )

    def rgba(self, data: Array, is_direct: bool = False) -> Array:
        """The colours of colour data: RGB planes, indices into the map, or values to scale."""
        if data.ndim == 3:
            scale = np.iinfo(data.dtype).max if data.dtype.kind in "iu" else 1
            return np.dstack([np.nan_to_num(data / scale).clip(0, 1), np.ones(data.shape[:2])])
        if is_direct:
            index = np.nan_to_num(data.astype(float)) - (data.dtype.kind == "f")
            return self.colors.cmap(index.clip(0, self.colors.cmap.N - 1).astype(int))
        return self.colors.cmap(self.colors.norm(np.ma.masked_invalid(data.astype(float))))

    def above(self) -> float:
        """A z-order over all that is drawn so far, and under the axis lines."""
        self.layer += 1e-6
        return self.layer


def draw(scene: Scene) -> None:
    visible = [child for child in scene.axes.children if child["visible"] == "on"]
    for kind in sorted({child.kind for child in visible if not shapes.is_consistent(child)}):
        output.warn(f"the x, y and z data of a {kind} differ in size, so it is not drawn")
    pieces = [piece for child in visible for piece in shapes.pieces(child)]
    for kind, run in groupby(pieces, lambda piece: piece.kind):
        if kind == "line":
            _lines(list(run), scene)
        else:
            for piece in run:
                _PAINTERS[kind](piece, scene)


def _width(node: Node) -> float:
    return max(node["linewidth"], _THINNEST)


def _line_style(node: Node, color: Any) -> dict[str, Any]:
    edge, face, marker = node["markeredgecolor"], node["markerfacecolor"], node["marker"]
    edge, face = (color if part in ("auto", "flat") else part for part in (edge, face))
    is_dot = marker == "."
    return {
        "color": color,
        "linestyle": node["linestyle"],
        "linewidth": _width(node),
        "marker": _MARKERS.get(marker, marker),
        "markersize": node["markersize"] * (2 / 3 if is_dot else 1),
        "markeredgewidth": 0 if is_dot else _width(node),
        "markeredgecolor": edge,
        "markerfacecolor": edge if is_dot else face,
        "clip_on": node["clipping"] == "on",
    }


def _points(node: Node, scene: Scene) -> list[Array]:
    data = shapes.vectors(node, "xdata", "ydata", *["zdata"] * bool(node["zdata"].size))
    return [*data, np.zeros_like(data[0])][: 2 + scene.is_3d]


def _lines(run: list[Node], scene: Scene) -> None:
    styles: dict[Any, list[Node]] = {}
    for position, node in enumerate(run):
        key = tuple(map(node.props.get, _LINE_STYLE)) if len(run) > _FEW_LINES else position
        styles.setdefault(key, []).append(node)
    gap = [np.full(1, np.nan)] * 3
    for group in styles.values():
        parts = [part for node in group for part in (_points(node, scene), gap)]
        data = map(np.concatenate, zip(*parts, strict=False))
        scene.plot.plot(*data, zorder=scene.above(), **_line_style(group[0], group[0]["color"]))


def _scatter_colors(node: Node, scene: Scene) -> Array:
    data = node["cdata"]
    return data if data.shape[1] == 3 else scene.rgba(data.reshape(-1, 1))[:, 0]


def _scatter(node: Node, scene: Scene) -> None:
    own, marker = _scatter_colors(node, scene), node["marker"]
    edge, face = (
        colors.to_rgba_array(
            own if node[f"marker{part}color"] in ("flat", "auto") else node[f"marker{part}color"],
            node[f"marker{part}alpha"],
        )
        for part in ("edge", "face")
    )
    options: dict[str, Any] = {"facecolors": face, "edgecolors": edge}
    if marker in _OPEN_MARKERS or marker == ".":
        options = {"color": edge if edge.size else face}
    if scene.is_3d:
        options["depthshade"] = False
    scene.plot.scatter(
        *_points(node, scene),
        s=node["sizedata"].ravel(),
        marker=_MARKERS.get(marker, marker),
        linewidths=_width(node),
        zorder=scene.above(),
        **options,
    )


def _paint(node: Node, part: str, mapped: Any) -> Any:
    """The colours of the faces or edges of a patch or surface."""
    color = node[part + "color"]
    if color == "none" or (part == "edge" and node["linestyle"] == "none"):
        return np.zeros((1, 4))
    rgba = colors.to_rgba_array(mapped if isinstance(color, str) else color).copy()
    rgba[:, 3] *= node[part + "alpha"]
    return rgba


def _polygons(node: Node, scene: Scene, corners: Any, mapped: Any, width: float) -> None:
    """Draw `corners`, which is faces by corners by x, y and z."""
    is_whole = np.isfinite(corners).all(axis=(1, 2))
    if not is_whole.any():
        return
    paints = (
        lighting.shade(node, part, corners, _paint(node, part, mapped)) for part in ("face", "edge")
    )
    faces, edges = (paint[is_whole] if len(paint) > 1 else paint for paint in paints)
    options: dict[str, Any] = {"facecolors": faces, "edgecolors": edges, "linewidths": width}
    if node["linestyle"] not in ("-", "none"):
        options["linestyles"] = node["linestyle"]
    if not edges[:, 3].any() and node["facealpha"] == 1:
        options |= {"edgecolors": faces, "linewidths": 0.3}  # or seams show between the faces
    if scene.is_3d:
        drawn = Poly3DCollection(corners[is_whole], **options)
    else:
        drawn = collections.PolyCollection(corners[is_whole, :, :2], **options)
    drawn.set_zorder(scene.above())
    scene.plot.add_collection(drawn, autolim=False)
    if node["marker"] != "none":
        style = _line_style(node, tuple(edges[0])) | {"linestyle": "none"}
        scene.plot.plot(*corners.reshape(-1, 3).T[: 2 + scene.is_3d], zorder=scene.above(), **style)


def _patch_colors(node: Node, scene: Scene) -> Any:
    """A colour for each face of a patch: that of its first corner, or their mean."""
    data = node["cdata"]
    if not data.size:
        return "none"
    if data.shape[:2] == node["xdata"].shape:
        data = data.mean(axis=0, keepdims=True) if node["facecolor"] == "interp" else data[:1]
    return scene.rgba(data, node["cdatamapping"] == "direct").reshape(-1, 4)


def _patch(node: Node, scene: Scene) -> None:
    x, y, z = node["xdata"], node["ydata"], node["zdata"]
    if x.size:
        corners = np.array([x, y.reshape(x.shape), z.reshape(x.shape) if z.size else 0 * x]).T
        corners = corners.swapaxes(0, 1) if len(x) == 1 else corners  # a row is one polygon
        _polygons(node, scene, corners, _patch_colors(node, scene), node["linewidth"])


def _cells(grid: Array) -> Array:
    """The four corners of each cell of a grid, on a new second axis."""
    corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([corner.reshape(-1, *grid.shape[2:]) for corner in corners], axis=1)


def _surface(node: Node, scene: Scene) -> None:
    z, data = node["zdata"], node["cdata"]
    if data.shape[:2] != z.shape:  # Octave skips such a surface; its heights show it best
        data = z
    if min(z.shape) < 2:
        return
    corners = _cells(np.dstack([*contours.grid(node["xdata"], node["ydata"], z.shape), z]))
    shades = _cells(scene.rgba(data, node["cdatamapping"] == "direct"))
    mapped = shades.mean(axis=1) if node["facecolor"] == "interp" else shades[:, 0]
    if node["meshstyle"] != "both":
        _strips(node, scene, corners, mapped)
        return
    # The edges of a fine grid would hide its colours.
    _polygons(node, scene, corners, mapped, node["linewidth"] * min(1, 25 / max(z.shape)))


def _strips(node: Node, scene: Scene, corners: Array, mapped: Array) -> None:
    """A surface with edges along its rows or its columns only."""
    faces, edges = node.clone(node.parent), node.clone(node.parent)
    faces.props["edgecolor"], edges.props["facecolor"] = "none", "none"
    if node["facecolor"] != WHITE:  # it would only hide the lines behind it
        _polygons(faces, scene, corners, mapped, 0)
    sides = ([0, 1], [3, 2]) if node["meshstyle"] == "row" else ([0, 3], [1, 2])
    for side in sides:
        _polygons(edges, scene, corners[:, side], mapped, node["linewidth"])


def _image(node: Node, scene: Scene) -> None:
    data = node["cdata"]
    if not data.size:
        return
    if scene.is_3d:
        output.warn("an image is drawn only in a 2-D view")
        return
    if data.ndim == 2 and data.dtype.kind == "f":
        data = np.nan_to_num(data, nan=-1e300, posinf=1e300, neginf=-1e300)
    if data.ndim == 3 and data.dtype == np.uint8:  # a photograph: large, and ready as it is
        rgb = data
    else:
        rgb = (scene.rgba(data, node["cdatamapping"] == "direct")[..., :3] * 255).round()
    opacity = np.broadcast_to(node["alphadata"].clip(0, 1) * 255, data.shape[:2])
    pixels = np.dstack([rgb.astype(np.uint8), opacity.astype(np.uint8)])
    extent = *limits.pixel_edges(node, "x"), *limits.pixel_edges(node, "y")
    scene.plot.imshow(pixels, extent=extent, origin="lower", aspect="auto", zorder=scene.above())


def _contour(node: Node, scene: Scene) -> None:
    z = np.ma.masked_invalid(node["zdata"])
    levels = np.unique(node["levellist"])
    levels = levels[np.isfinite(levels)]
    if not z.count() or not levels.size:
        return
    data = *contours.grid(node["xdata"], node["ydata"], z.shape), z
    flat = {"offset": node["zlevel"]} if scene.is_3d and node["zlevelmode"] != "auto" else {}
    shades = scene.rgba(levels[None])[0]
    if node["fill"] == "on":
        bounds = np.append(levels, max(z.max(), levels[-1]) + 1 + abs(levels[-1]))
        scene.plot.contourf(*data, bounds, colors=shades, zorder=scene.above(), **flat)
    if node["linecolor"] == "none" or node["linestyle"] == "none":
        return
    drawn = scene.plot.contour(
        *data,
        levels,
        colors=shades if node["linecolor"] == "auto" else [node["linecolor"]],
        linewidths=_width(node),
        linestyles=node["linestyle"],
        zorder=scene.above(),
        **flat,
    )
    if node["showtext"] == "on" and not scene.is_3d:
        wanted = levels[np.isin(levels, node["textlist"])] if node["textlist"].size else levels
        style = node.props.get("_labels", {})
        options = {"fontsize": style.get("fontsize", 8), "colors": [style.get("color", "black")]}
        drawn.clabel(wanted, fmt="%.4g", **options)


def legend_key(child: Node, scene: Scene) -> Any:
    """The sample that stands for `child` in a legend."""
    node, middle = shapes.pieces(child)[0], scene.colors.cmap(0.5)
    if node.kind == "line":
        style = _line_style(node, node["color"])
        return lines.Line2D([], [], **style | {"linestyle": child["linestyle"]})
    if node.kind == "scatter":
        own = _scatter_colors(node, scene)
        style = _line_style(node, tuple(own[0]) if own.size else middle)
        style["linestyle"] = "none"
        return lines.Line2D([], [], **style)
    if node.kind == "contour":
        color = middle if node["linecolor"] == "auto" else node["linecolor"]
        return lines.Line2D([], [], color=color, linewidth=_width(node), ls=node["linestyle"])
    mapped = _patch_colors(node, scene) if node.kind == "patch" else middle
    face, edge = (_paint(node, part, mapped) for part in ("face", "edge"))
    return patches.Patch(
        facecolor=face[0] if face.size else "none", edgecolor=edge[0] if edge.size else "none"
    )


_PAINTERS = {
    "contour": _contour,
    "image": _image,
    "patch": _patch,
    "scatter": _scatter,
    "surface": _surface,
    "text": lambda node, scene: text.draw(node, scene.plot),
}
