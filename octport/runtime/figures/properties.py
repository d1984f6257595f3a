"""Reading and writing properties by name, as `get` and `set` do."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import colormaps, contours, limits, model, state
from octport.runtime.figures.model import Node
from octport.runtime.figures.schema import GROUPS, SCHEMA, UNSUPPORTED
from octport.runtime.values import Struct, Value, cell_array, class_of, copy, from_array, to_array

_LABELS = ("title", "xlabel", "ylabel", "zlabel")
_HOLDERS = ("root", "figure", "axes")  # of defaults for what is put in them
# Lengths that mean something else in other units, which Octave would convert.
_UNITS = ("units", "fontunits")


@cache
def full_name(kind: str, name: str, who: str = "set") -> str:
    """Property names ignore case, and may be cut short."""
    table, word = SCHEMA[kind], name.lower()
    if kind == "figure" and word == "outerposition":
        word = "position"
    matches = [word] if word in table else [known for known in table if known.startswith(word)]
    if len(matches) == 1:
        return matches[0]
    what = "hggroup" if kind in GROUPS else kind
    if matches:
        raise OctaveError(
            f"{who}: ambiguous {what} property name {name}; possible matches: {', '.join(matches)}"
        )
    if re.fullmatch(UNSUPPORTED, word) or (
        kind in ("legend", "colorbar") and word in SCHEMA["axes"]
    ):
        raise NotSupported(f'the {kind} property "{name}"')
    raise OctaveError(f"{who}: unknown {what} property {name}")


def pairs(args: Sequence[Value], who: str) -> list[tuple[str, Value]]:
    """Names and values, from arguments that alternate or from structs."""
    found: list[tuple[str, Value]] = []
    position = 0
    while position < len(args):
        name = args[position]
        if isinstance(name, Struct):
            found += vars(name).items()
            position += 1
        elif isinstance(name, str) and position + 1 < len(args):
            found.append((name, args[position + 1]))
            position += 2
        else:
            raise OctaveError(f"{who}: properties must appear followed by a value")
    return found


def checked(kind: str, settings: Iterable[tuple[str, Value]]) -> dict[str, Any]:
    """What to store for these settings of a `kind` of object."""
    props: dict[str, Any] = {}
    table = SCHEMA[kind]
    for spelling, value in settings:
        name = full_name(kind, spelling)
        if (convert := table[name][1]) is None:
            raise NotSupported(f'setting the {kind} property "{name}"')
        try:
            props[name] = convert(value, name)
        except OctaveError:
            if name in _UNITS and isinstance(value, str):
                raise NotSupported(f'"{value}" as the {name} of {kind} objects') from None
            raise
        if name + "mode" in table:
            props[name + "mode"] = "manual"
        if name == "position" and kind == "legend":
            props["location"] = "none"
    return props


def assign(node: Node, settings: Iterable[tuple[str, Value]]) -> None:
    for spelling, value in settings:
        if node.kind in _HOLDERS and spelling.lower().startswith("default"):
            kind, name = _default_name(spelling, "set")
            _defaults(node).setdefault(kind, {}).update(checked(kind, [(name, value)]))
            continue
        name = full_name(node.kind, spelling)
        if name in ("currentfigure", "currentaxes"):
            state.select(model.find(to_array(value).item(), "set"))
        elif name in _LABELS and class_of(value) in ("char", "cell"):
            assign(model.label_of(node, name), [("string", value)])
        else:
            props = checked(node.kind, [(name, value)])
            _follow(node, name, props)
            node.update(**props)


def _follow(node: Node, name: str, props: dict[str, Any]) -> None:
    """What else changes when the property `name` is about to."""
    if node.kind == "axes":
        if name[1:] in ("lim", "scale"):
            limits.mark_recomputed(node, name[0])
    elif name in ("xdata", "ydata") or (name == "position" and node.kind == "rectangle"):
        limits.mark_recomputed(node.parent, "xy" if name == "position" else name[0])
    elif name == "visible" and "xdata" in node.props and props[name] != node[name] == "on":
        limits.mark_removed(node.parent, [node.clone(node.parent)])
    if node.kind == "axes":
        if name.endswith("mode") and props[name] == "manual":
            props[name[:-4]] = read(node, name[:-4])
        elif name == "position":
            node.props.pop("_cell", None)
            if colorbar := node.parts.get("colorbar"):
                colorbar.props["_keeps_axes_position"] = True
        elif name == "fontsize" or name.endswith("multiplier"):
            node.props.update(props)
            for part in _LABELS:
                if part in node.parts and not node.parts[part].props.get("_sized"):
                    node.parts[part].update(fontsize=model.label_size(node, part))
        elif name == "titlefontweight" and "title" in node.parts:
            node.parts["title"].update(fontweight=props[name])
    elif node.kind == "annotation" and name in ("x", "y"):
        place, (start, end) = list(node["position"]), props.pop(name)
        place[name == "y" :: 2] = start, end - start
        props["position"] = tuple(place)
    elif node.kind == "text" and name == "fontsize":
        props["_sized"] = True
    elif node.kind == "text" and name == "units" and props[name] != node[name]:
        if "position" in node.props:
            props["position"] = _in_other_units(node)
    elif node.kind == "figure" and name == "units":
        old, new = map(model.get_pixels_per_unit, (node["units"], props[name]))
        ratios = np.divide(old, new)
        props["position"] = tuple((np.tile(ratios, 2) * node["position"]).tolist())
    elif node.kind == "figure" and name == "colormap":
        for axes in node.children:
            axes.props.pop("colormap", None)
    elif name == "displayname" and (legend := node.parent.parts.get("legend")):
        labels = zip(legend.props["_items"], legend["string"], strict=False)
        legend.update(string=[props[name] if at == node.handle else old for at, old in labels])


def _in_other_units(text: Node) -> tuple[float, ...]:
    """The position of a text in normalized units if it is in data units, and the reverse."""
    axes, place = text.parent, []
    if model.is_3d(axes) or "log" in (axes["xscale"], axes["yscale"]):
        raise NotSupported("changing the units of text in a 3-D or logarithmic plot")
    for letter, at in zip("xy", text["position"], strict=False):
        low, high = limits.limits(axes, letter)[:: -1 if axes[letter + "dir"] == "reverse" else 1]
        place.append(
            (at - low) / (high - low) if text["units"] == "data" else low + at * (high - low)
        )
    return *place, 0.0


def _defaults(node: Node) -> Any:
    return model.defaults if node.kind == "root" else node.props.setdefault("_defaults", {})


def _default_name(spelling: str, who: str) -> tuple[str, str]:
    rest = spelling.lower().removeprefix("default")
    for kind in SCHEMA:
        if rest.startswith(kind):
            return kind, full_name(kind, rest.removeprefix(kind), who)
    raise NotSupported(f'the property "{spelling}"')


def read(node: Node, name: str) -> Any:
    """A property in its stored form, worked out first if it is automatic."""
    if name == "type":
        return node.type
    if name == "colormap":
        return colormaps.of(node)
    if name == "contourmatrix":
        x, y, z = (node[letter + "data"] for letter in "xyz")
        return contours.matrix(x, y, z, node["levellist"], closed=node["fill"] == "on")
    if node.kind == "annotation" and name in ("x", "y"):
        return tuple(np.cumsum(node["position"][name == "y" :: 2]).tolist())
    is_placed_by_us = node.kind in ("legend", "colorbar") or node.props.keys() & {
        "_is_label",
        "_angles",
    }
    if name == "position" and is_placed_by_us and name not in node.props:
        raise NotSupported("the automatic position of a label, legend, colour bar or light")
    if name == "number":
        return node.handle
    if node.kind == "axes":
        if name == "clim" and node["climmode"] == "auto" and limits.is_uncolored_chart(node):
            raise NotSupported("the automatic clim of a chart without colour data")
        if name[1:] == "lim":
            return limits.color_limits(node) if name == "clim" else limits.limits(node, name[0])
        if name[1:] == "tick":
            return limits.ticks(node, name[0])
        if name[1:] == "ticklabel":
            return limits.tick_labels(node, name[0])
        if name == "position":
            return _get_axes_position(node)
        if name == "dataaspectratio":
            return limits.data_aspect(node)
    if node.kind == "image" and name in ("xdata", "ydata"):
        return limits.pixel_centers(node, name[0])
    return node[name]


def _get_axes_position(axes: Node) -> tuple[float, ...]:
    """A colour bar outside the axes takes a fifth of its width or height."""
    position, colorbar = list(axes["position"]), axes.parts.get("colorbar")
    if colorbar and not colorbar.props.keys() & {"position", "_keeps_axes_position"}:
        side, is_outside, _ = colorbar["location"].partition("outside")
        index = int(side in ("north", "south"))
        if is_outside:
            position[index] += 0.2 * position[index + 2] * (side in ("west", "south"))
            position[index + 2] *= 0.8
    return tuple(position)


def relatives(node: Node, name: str) -> list[Node] | None:
    """The objects that a property names, or None when it is not of that sort."""
    if name == "children":
        if node.kind in GROUPS:
            raise NotSupported(f"the children of a {node.kind}", "set its own properties")
        children = []
        for child in node.children:
            children.append(child)
            children += [
                child.parts[part] for part in ("legend", "colorbar") if part in child.parts
            ]
        return [child for child in reversed(children) if child["handlevisibility"] == "on"]
    if name in _LABELS or name == "label":
        return [model.label_of(node, "ylabel" if name == "label" else name)]
    if name == "parent":
        related = node.figure if node.kind in ("legend", "colorbar") else node.parent
    elif name == "currentfigure":
        related = node.children[-1] if node.children else None
    elif name == "currentaxes":
        related = state.axes_in_use(node)
    elif name == "legend":
        related = node.parts.get(name)
    else:
        return None
    return [related] if related else []


def handles_of(nodes: Sequence[Node]) -> Value:
    """A column of handles."""
    return from_array(to_array([node.handle for node in nodes]))


def get(node: Node, spelling: str) -> Value:
    """A property as an Octave value."""
    if node.kind in _HOLDERS and spelling.lower().startswith("default"):
        kind, name = _default_name(spelling, "get")
        chosen = model.defaults.get(kind, {}) | _defaults(node.figure).get(kind, {})
        stored = read(Node(kind, node, chosen | _defaults(node).get(kind, {}), 0.0), name)
    else:
        name = full_name(node.kind, spelling, "get")
        if name == "children" and node.kind == "figure" and node.parts:
            raise NotSupported("the children of a figure with annotations", "use findobj")
        if name == "parent" and node.kind == "annotation":
            raise NotSupported("the parent of an annotation", "use ancestor(h, 'figure')")
        if (related := relatives(node, name)) is not None:
            return handles_of(related)
        stored = read(node, name)
    if name == "userdata":
        return copy(stored)
    if isinstance(stored, list):
        is_row = node.kind == "legend" or (node.kind == "axes" and node[name + "mode"] == "auto")
        return cell_array(stored, None if is_row else (len(stored), 1))
    return stored if isinstance(stored, str) else from_array(np.array(stored, ndmin=2))
