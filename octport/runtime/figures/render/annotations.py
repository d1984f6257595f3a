"""Drawing the lines, arrows, shapes and text boxes that lie over a whole figure."""

from typing import Any

from matplotlib import colors, lines, patches

from octport.runtime.figures.model import Node
from octport.runtime.figures.render import text

_HEADS = {"arrow": "-|>", "textarrow": "-|>", "doublearrow": "<|-|>"}
_ACROSS = {"left": 0, "center": 0.5, "right": 1}
_UP = {"bottom": 0, "baseline": 0, "middle": 0.5, "top": 1, "cap": 1}


def draw(note: Node, picture: Any) -> None:
    shape, (x, y, width, height) = note.props["_shape"], note["position"]
    style = {"linestyle": note["linestyle"], "linewidth": max(note["linewidth"], 0.9)}
    style |= {"transform": picture.transFigure, "in_layout": False}
    if shape == "line":
        drawn: Any = lines.Line2D([x, x + width], [y, y + height], color=note["color"], **style)
    elif shape in _HEADS:
        head = (
            f"{_HEADS[shape]},head_length={note['headlength']},head_width={note['headwidth'] / 2}"
        )
        drawn = patches.FancyArrowPatch(
            (x, y),
            (x + width, y + height),
            arrowstyle="-" if note["headstyle"] == "none" else head,
            color=note["color"],
            shrinkA=0,
            shrinkB=0,
            **style,
        )
    else:
        face = note["backgroundcolor" if shape == "textbox" else "facecolor"]
        is_outlined_in_color = shape != "textbox" and "edgecolor" not in note.props
        style["edgecolor"] = note["color" if is_outlined_in_color else "edgecolor"]
        style["facecolor"] = face if face == "none" else colors.to_rgba(face, note["facealpha"])
        if shape == "textbox" and note["fitboxtotext"] == "on":
            del style["transform"], style["in_layout"]
            _boxed_text(note, picture, style | {"pad": note["margin"]})
            return
        if shape == "ellipse":
            drawn = patches.Ellipse((x + width / 2, y + height / 2), width, height, **style)
        else:
            drawn = patches.Rectangle((x, y), width, height, **style)
    picture.add_artist(drawn)
    if shape == "textbox":
        _boxed_text(note, picture, None)
    elif shape == "textarrow":
        _text_at_tail(note, picture)


def _write(note: Node, picture: Any, x: float, y: float, **own: Any) -> None:
    string, options = text.styled(note["string"], note, note["interpreter"])
    picture.text(x, y, string, in_layout=False, **own | options)


def _boxed_text(note: Node, picture: Any, frame: Any) -> None:
    x, y, width, height = note["position"]
    across, up = note["horizontalalignment"], _UP[note["verticalalignment"]]
    place = x + _ACROSS[across] * width, y + up * height
    side = {0: "bottom", 0.5: "center", 1: "top"}[up]
    _write(note, picture, *place, color=note["color"], ha=across, va=side, bbox=frame)


def _text_at_tail(note: Node, picture: Any) -> None:
    x, y, width, height = note["position"]
    if abs(width) >= abs(height):
        sides = {"ha": "right" if width > 0 else "left", "va": "center"}
    else:
        sides = {"ha": "center", "va": "top" if height > 0 else "bottom"}
    frame = {"facecolor": note["textbackgroundcolor"], "edgecolor": note["textedgecolor"]}
    color = note["textcolor" if "textcolor" in note.props else "color"]
    _write(note, picture, x, y, color=color, rotation=note["textrotation"], bbox=frame, **sides)
