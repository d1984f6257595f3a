"""The tree of graphics objects and their handles. Nothing here draws."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from octport.runtime.errors import OctaveError
from octport.runtime.figures.schema import GROUPS, SCHEMA

# Handles of everything but figures are negative and not whole, as in Octave. This fraction makes
# it unlikely that data is mistaken for one.
_HANDLE_FRACTION = 0.3819660112501051
_serial = count(1)
# As the name of a part: there may be any number of them.
UNNAMED = "*"
_NO_LINKS: dict[str, tuple[float, ...]] = {}


class Node:
    """A figure, an axes, or something in one. `node["color"]` is a stored property or its default.

    `parts` holds what is not among the children: an axes' title, labels, legend and colour bar,
    a figure's annotations, and the root's wait bars.
    Keys of `props` that start with an underscore are not Octave's, and users cannot reach them.
    """

    __slots__ = ("children", "figure", "handle", "kind", "parent", "parts", "props", "version")

    def __init__(self, kind: str, parent: Any, props: dict[str, Any], handle: float) -> None:
        self.kind = kind
        self.parent = parent
        self.props = props
        self.handle = handle
        self.figure: Node = self if kind in ("root", "figure") else parent.figure
        self.children: list[Node] = []
        self.parts: dict[str, Node] = {}
        self.version = 0

    def __getitem__(self, name: str) -> Any:
        return self.props[name] if name in self.props else SCHEMA[self.kind][name][0]

    def update(self, **props: Any) -> None:
        self.props.update(props)
        self.touch()
        for name, linked in self.props.get("_links", _NO_LINKS).items():
            shared = {key: props[key] for key in (name, name + "mode") if key in props}
            for other in filter(None, map(nodes.get, linked)) if shared else ():
                other.props.update(shared)
                other.touch()

    def touch(self) -> None:
        """Note that the figure has changed since it was last shown."""
        self.figure.version += 1

    @property
    def type(self) -> str:
        if self.kind in GROUPS or self.kind == "annotation":
            return "hggroup"
        return "axes" if self.kind in ("legend", "colorbar") else self.kind

    def family(self) -> Iterator[Node]:
        """This object and everything in it."""
        yield self
        for node in (*self.children, *self.parts.values()):
            yield from node.family()

    def clone(self, parent: Any = None) -> Node:
        """A copy that later changes do not reach. It shares the arrays, which never change."""
        twin = Node(self.kind, parent, dict(self.props), self.handle)
        twin.children = [child.clone(twin) for child in self.children]
        twin.parts = {name: part.clone(twin) for name, part in self.parts.items()}
        return twin


root = Node("root", None, {}, 0.0)
nodes: dict[float, Node] = {0.0: root}
# What `set(0, "defaultlinelinewidth", 2)` asked for, by kind.
defaults: dict[str, dict[str, Any]] = {}


def add(kind: str, parent: Node, props: dict[str, Any], part: str = "", number: int = 0) -> Node:
    """A new child or part of `parent`. It takes over `props`, whose values are already checked."""
    handle = float(number) if number else -next(_serial) - _HANDLE_FRACTION
    for holder in (parent, parent.figure):
        if "_defaults" in holder.props:
            props = holder.props["_defaults"].get(kind, {}) | props
    if kind in defaults:
        props = defaults[kind] | props
    node = nodes[handle] = Node(kind, parent, props, handle)
    if part:
        parent.parts[str(handle) if part == UNNAMED else part] = node
    else:
        parent.children.append(node)
        parent.props.pop("_removed", None)  # see limits.mark_removed
    node.figure.version += 1
    return node


def remove(node: Node) -> None:
    parent = node.parent
    parent.children = [child for child in parent.children if child is not node]
    parent.parts = {name: part for name, part in parent.parts.items() if part is not node}
    forget(node)


def remove_children(node: Node) -> None:
    for child in node.children:
        forget(child)
    node.children = []


def forget(node: Node) -> None:
    """Make the handles of `node` and of everything in it invalid."""
    for member in node.family():
        nodes.pop(member.handle, None)
    node.touch()


def find(handle: float, who: str) -> Node:
    if handle not in nodes:
        raise OctaveError(f"{who}: invalid handle (= {handle:g})")
    return nodes[handle]


def was_handle(number: float) -> bool:
    return number < -1 and -(-number // 1) - _HANDLE_FRACTION == number


def label_of(axes: Node, name: str) -> Node:
    """The text object of a title or an axis label, made on first use."""
    if name not in axes.parts:
        props = {"fontsize": label_size(axes, name), "horizontalalignment": "center"}
        if name == "title":
            props["fontweight"] = axes.props.get("titlefontweight", "bold")
        elif name == "ylabel":
            props["rotation"] = 90.0
        add("text", axes, props | {"_is_label": True}, part=name)
    return axes.parts[name]


def label_size(axes: Node, name: str) -> Any:
    multiplier = ("title" if name == "title" else "label") + "fontsizemultiplier"
    return axes["fontsize"] * axes.props.get(multiplier, 1.1)


def figures() -> list[Node]:
    """The open figures, by number."""
    return sorted(root.children, key=lambda figure: figure.handle)


def has_content(figure: Node) -> bool:
    return bool(figure.parts) or any(axes.children or axes.parts for axes in figure.children)


def is_3d(axes: Node) -> bool:
    return bool(axes["view"] != (0.0, 90.0))


def get_pixels_per_unit(unit: str) -> tuple[float, float]:
    """The width and height of one of a figure's units."""
    if unit == "normalized":
        return root["screensize"][2:]
    size = {"pixels": 1, "inches": 96, "centimeters": 96 / 2.54, "points": 96 / 72}[unit]
    return size, size
