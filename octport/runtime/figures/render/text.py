"""Labels: their markup, font and colour."""

import re
from typing import Any

from octport.runtime.figures.model import Node
from octport.runtime.figures.render import fonts, tex

_VERTICAL = {"middle": "center", "cap": "top"}
_UNDRAWABLE = re.compile("[\ud800-\udfff\x00-\x09\x0b-\x1f\x7f]")


def styled(lines: str | list[str], owner: Node, interpreter: str) -> tuple[str, dict[str, Any]]:
    """The string to give matplotlib, and the font options that go with it."""
    source = lines if isinstance(lines, str) else "\n".join(lines)
    source = _UNDRAWABLE.sub(lambda match: " " if match[0] < "\x80" else "\ufffd", source)
    asked = tex.settings(source) if interpreter == "tex" else {}
    string = tex.convert(source, interpreter)
    options = {
        "family": fonts.families(string, asked.get("fontname", owner["fontname"])),
        "size": asked.get("fontsize", owner["fontsize"]),
        "weight": owner["fontweight"],
        "style": owner["fontangle"],
    }
    return string, options | ({"color": asked["color"]} if "color" in asked else {})


def appearance(node: Node) -> tuple[str, dict[str, Any]]:
    """The same for a text object, with its colour and frame."""
    string, options = styled(node["string"], node, node["interpreter"])
    options = {"color": node["color"], "visible": node["visible"] == "on"} | options
    if node["backgroundcolor"] != "none" or node["edgecolor"] != "none":
        options["bbox"] = {
            "facecolor": node["backgroundcolor"],
            "edgecolor": node["edgecolor"],
            "linewidth": node["linewidth"],
            "linestyle": node["linestyle"],
            "pad": node["margin"],
        }
    if "rotation" in node.props:
        options["rotation"] = node["rotation"]
    return string, options


def draw(node: Node, plot: Any) -> None:
    string, options = appearance(node)
    options |= {
        "horizontalalignment": node["horizontalalignment"],
        "verticalalignment": _VERTICAL.get(node["verticalalignment"], node["verticalalignment"]),
        "rotation_mode": "anchor",
        "clip_on": node["clipping"] == "on",
        "in_layout": False,
    }
    is_3d = plot.name == "3d"
    if node["units"] == "normalized":
        place = plot.text2D if is_3d else plot.text
        place(*node["position"][:2], string, transform=plot.transAxes, **options)
    else:
        plot.text(*node["position"][: 2 + is_3d], string, **options)


def draw_labels(owner: Node, plot: Any) -> None:
    """The title and axis labels of an axes or a colour bar."""
    for name in ("title", "xlabel", "ylabel", "zlabel"):
        if name in owner.parts and hasattr(plot, "set_" + name):
            label = owner.parts[name]
            if "position" in label.props:
                draw(label, plot)
                continue
            string, options = appearance(label)
            options["horizontalalignment"] = label["horizontalalignment"]
            # matplotlib would also break a line inside its mathtext.
            wraps = name == "title" and "$" not in string.replace(r"\$", "")
            getattr(plot, "set_" + name)(string, wrap=wraps, **options)
