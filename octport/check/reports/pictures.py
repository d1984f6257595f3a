"""A figure's compared data, drawn. Both sides get the same pen, so only the data can differ."""

import contextlib
import io
import math
import warnings
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from octport.check.scripts.figures import Data, in_reading_order
from octport.runtime.figures.render.fonts import families

_LINE_STYLES = ("-", "--", ":", "-.")
_MARKERS = {"square": "s", "diamond": "D", "pentagram": "*", "hexagram": "h"}
_MARKERS |= {marker: marker for marker in "o+*.x^v<>sd"}


def draw(figure: Data) -> bytes:
    """A PNG of one figure of a `snapshot`."""
    plots = [axes for axes in in_reading_order(figure["axes"]) if axes["children"]]
    columns = math.ceil(math.sqrt(len(plots))) or 1
    canvas = Figure((6.4, 4.4), dpi=90, layout="constrained")
    png = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        for number, data in enumerate(plots, 1):
            is_3d = any(map(_is_3d, data["children"]))
            position = (math.ceil(len(plots) / columns), columns, number)
            _draw_axes(
                canvas.add_subplot(*position, projection="3d" if is_3d else None), data, is_3d
            )
        canvas.savefig(png, format="png")
    return png.getvalue()


def _is_3d(child: Data) -> bool:
    return child["kind"] in ("surface", "line", "scatter") and np.size(child.get("zdata", ())) > 0


def _draw_axes(axes: Any, data: Data, is_3d: bool) -> None:
    drawn = []
    for child in data["children"]:
        # A wrong port may plot anything; the findings say what, and the rest is still drawn.
        with contextlib.suppress(ValueError, TypeError, LookupError, AttributeError):
            drawn += _draw_child(axes, child, is_3d)
    for name in ("title", "xlabel", "ylabel", *["zlabel"] * is_3d):
        getattr(axes, f"set_{name}")(data[name], **_get_font_options(data[name]))
    for letter in "" if is_3d else "xy":
        if data.get(f"{letter}scale") == "log":
            getattr(axes, f"set_{letter}scale")("log")
        if data.get(f"{letter}grid") == "on":
            axes.grid(axis=letter)
        limits = np.ravel(data.get(f"{letter}lim", ()))
        if (
            data.get(f"{letter}limmode") == "manual"
            and not axes.images
            and np.isfinite(limits).all()
        ):
            getattr(axes, f"set_{letter}lim")(limits)
    if data["legend"] and drawn:
        for label in axes.legend(drawn[: len(data["legend"])], data["legend"]).get_texts():
            label.set(**_get_font_options(label.get_text()))


def _draw_child(axes: Any, child: Data, is_3d: bool) -> list[Any]:
    """The artists that a legend can name."""
    kind = child["kind"]
    x, y, z = (np.real(child.get(f"{letter}data", ())) for letter in "xyz")
    if kind == "image":
        image = np.asarray(child["cdata"])
        axes.imshow(image * 1.0 if image.ndim == 2 else image, cmap="gray")
    elif kind in ("surface", "contour"):
        if x.shape != z.shape:
            across = x.ravel() if x.size else np.arange(z.shape[1])
            x, y = np.meshgrid(across, y.ravel() if y.size else np.arange(z.shape[0]))
        if kind == "surface":
            axes.plot_surface(x, y, z, cmap="viridis")
        else:
            levels = np.unique(child.get("levellist", ()))
            axes.contour(x, y, z, levels=levels if levels.size else None)
    elif kind == "text":
        position = np.ravel(child["position"])[: 2 + is_3d]
        axes.text(*position, child["string"], **_get_font_options(child["string"]))
    elif kind == "bar":
        x = x.ravel() if x.size else np.arange(y.size)
        return [axes.bar(x, y.ravel(), 0.8 * np.abs(np.diff(x)).min(initial=np.ptp(x) or 1))]
    elif kind == "patch":
        return list(axes.fill(x, y, edgecolor="black", facecolor="C0"))[:1]
    elif kind == "quiver":
        axes.quiver(x, y, child["udata"], child["vdata"])
    elif x.size:
        return list(
            axes.plot(
                *(each.ravel() for each in (x, y, z) if each.size), **_get_line_options(child)
            )
        )
    return []


def _get_font_options(text: str) -> Data:
    return {"parse_math": False, "fontfamily": families(text)}


def _get_line_options(child: Data) -> Data:
    is_dots = child["kind"] == "scatter"
    style = "none" if is_dots else child.get("linestyle", "-")
    color = child.get("color", ())
    return {
        "linestyle": style if style in _LINE_STYLES else "none",
        "marker": "o" if is_dots else _MARKERS.get(child.get("marker", "")),
        "markerfacecolor": "none",
        "color": tuple(np.ravel(color)) if np.size(color) == 3 else None,
        "drawstyle": "steps-post" if child["kind"] == "stair" else "default",
    }
