"""Legends."""

# ruff: noqa: SIM905

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.registry import builtin
from octport.builtins.rules.base import statement
from octport.runtime import output
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import handles, model, properties, state
from octport.runtime.figures.converters import strings
from octport.runtime.figures.model import Node
from octport.runtime.figures.schema import SCHEMA
from octport.runtime.values import Value, class_of

COMMANDS = {
    "show": {"visible": "on"},
    "on": {"visible": "on"},
    "hide": {"visible": "off"},
    "boxon": {"box": "on"},
    "boxoff": {"box": "off"},
    "left": {"textposition": "left"},
    "right": {"textposition": "right"},
}
# Words that start the options even where they could be labels. "color" or "position" could not.
_OPTIONS = (
    "location orientation autoupdate numcolumns interpreter fontsize fontname fontweight "
    "fontangle textcolor edgecolor textposition"
).split()


def _legend_of(axes: Node) -> Node:
    return axes.parts.get("legend") or model.add("legend", axes, {"_items": []}, part="legend")


def show_named(axes: Node, nodes: list[Node]) -> None:
    """Add objects to the legend under their display names."""
    box = _legend_of(axes)
    box.update(
        _items=[*box.props["_items"], *(node.handle for node in nodes)],
        string=[*box["string"], *(node["displayname"] for node in nodes)],
    )


def split_options(args: arguments.Args) -> tuple[arguments.Args, arguments.Args]:
    for at, arg in enumerate(args[:-1]):
        if isinstance(arg, str) and arg.lower() in SCHEMA["legend"]:
            is_label = isinstance(args[at + 1], str) and (at == 0 or isinstance(args[at - 1], str))
            is_switch = arg.lower() == "box" and str(args[at + 1]) in ("on", "off")
            if arg.lower() in _OPTIONS or is_switch or not is_label:
                return args[:at], args[at:]
    return args, ()


def _candidates(axes: Node) -> list[Node]:
    """What a legend can describe, with what is on the other axes of `plotyy`."""
    twins = [other for other in axes.parent.children if other.props.get("_twin") == axes.handle]
    return [
        child
        for owner in (axes, *twins)
        for child in owner.children
        if child.kind not in ("text", "image", "light") and child["handlevisibility"] == "on"
    ]


@builtin(type_rule=statement, effects=Effect.GRAPHICS)
def legend(*args: Value, nargout: int = 0) -> Value:
    """Label what is plotted, or show, hide or move the legend."""
    if nargout > 1:
        raise NotSupported("legend with more than one output")
    axes, rest = arguments.split_axes(args, ("axes", "legend"))
    axes = axes.parent if axes and axes.kind == "legend" else axes or state.current_axes()
    box, items = axes.parts.get("legend"), _candidates(axes)
    if is_chosen := bool(rest) and class_of(rest[0]) == "double":
        items, rest = handles.nodes_of(rest[0], "legend"), rest[1:]
    rest, options = split_options(rest)
    props = arguments.settings(options, "legend", "legend")
    command = rest[0].lower() if len(rest) == 1 and isinstance(rest[0], str) else ""
    if command == "off":
        if box:
            model.remove(box)
        return arguments.result([], nargout)
    if command == "toggle":
        command = "hide" if box and box["visible"] == "on" else "show"
    if command in COMMANDS:
        props, rest = props | COMMANDS[command], ()
    if any(class_of(arg) not in ("char", "cell") for arg in rest):
        raise OctaveError("legend: expecting label to be a string")
    if not items and not box:
        output.warn("legend: plot data is empty; setting key labels has no effect")
        return arguments.result([], nargout)
    if rest or is_chosen or not box:
        labels = [label for arg in rest for label in strings(arg)]
        if not rest:
            items = [item for item in items if item.props.get("displayname")] or items
            labels = [item["displayname"] or f"data{at}" for at, item in enumerate(items, 1)]
        elif len(labels) > len(items):
            output.warn("legend: ignoring extra labels")
        entries = list(zip(items, labels, strict=False))
        for item, label in entries:
            item.props["displayname"] = label
        props |= {"_items": [item.handle for item, _ in entries], "string": labels[: len(entries)]}
    box = _legend_of(axes)
    box.update(**props)
    return properties.handles_of([box]) if nargout else None
