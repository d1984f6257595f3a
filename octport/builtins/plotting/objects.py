"""Graphics objects by handle: their properties, and finding them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value, returns
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import handles, model, properties
from octport.runtime.figures.converters import strings
from octport.runtime.figures.model import Node
from octport.runtime.figures.schema import GROUPS, SCHEMA
from octport.runtime.values import (
    Struct,
    Value,
    cell_array,
    class_of,
    from_array,
    to_array,
    to_float,
    to_text,
)
from octport.types import value_type as t

_PRIMITIVE_TYPES = {kind: [type_] for kind, type_ in GROUPS.items()}
_PRIMITIVE_TYPES |= {"legend": ["line", "text", "patch"], "colorbar": ["image"]}
_SINGLE_PRIMITIVE_KINDS = ("area", "bar", "rectangle", "stair")
# These differ between a plot and the primitive object that Octave draws it with.
_GROUP_PROPERTIES = ("type", "parent", "xdata", "ydata", "zdata")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def get(handle: Value, name: Value = None) -> Value:
    """A property of graphics objects, or all the properties of one."""
    nodes = handles.nodes_of(handle, "get")
    if not nodes:
        return np.empty((0, 0))
    if name is None:
        if len(nodes) > 1:
            raise NotSupported("get of all the properties of several objects")
        everything = Struct()
        for known in SCHEMA[nodes[0].kind]:
            with suppress(NotSupported):
                everything[known] = properties.get(nodes[0], known)
        return everything
    is_cell = class_of(name) == "cell"
    names = strings(name) if is_cell else [to_text(name, "get")]
    for node, word in product(nodes, names):
        if "_represents_primitive" in node.props and word.lower() in _GROUP_PROPERTIES:
            raise NotSupported(f"get of {word} of a {node.kind} object that findobj has returned")
    values = [properties.get(node, name) for name in names for node in nodes]
    return cell_array(values, (len(nodes), len(names))) if is_cell or len(nodes) > 1 else values[0]


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def set_(handle: Value, *args: Value) -> None:
    """Change properties of graphics objects."""
    nodes = handles.nodes_of(handle, "set")
    if not args or (len(args) == 1 and isinstance(args[0], str)):
        raise NotSupported("set without values, which lists the choices,")
    if len(args) >= 2 and class_of(args[0]) == class_of(args[1]) == "cell":
        names, table = strings(args[0]), to_array(args[1])
        if table.shape[1] != len(names) or len(table) not in (1, len(nodes)):
            raise OctaveError("set: number of graphics handles must match number of value rows")
        for position, node in enumerate(nodes):
            properties.assign(node, zip(names, table[position % len(table)], strict=True))
        args = args[2:]
    for node in nodes:
        properties.assign(node, properties.pairs(args, "set"))


def _are(value: Value, wanted: str | None) -> Value:
    if class_of(value) != "double":
        return False
    array = to_array(value)
    found = (model.nodes.get(number) for number in array.ravel().tolist())
    flags = [node is not None and wanted in (None, node.type) for node in found]
    return from_array(np.array(flags, bool).reshape(array.shape))


@builtin("ishghandle", type_rule=returns(t.LOGICALS), effects=Effect.GRAPHICS)
def ishandle(value: Value) -> Value:
    """Which elements are handles of graphics objects."""
    return _are(value, None)


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def isgraphics(value: Value, kind: Value = None) -> Value:
    """Which elements are handles of graphics objects, of the given type if there is one."""
    return _are(value, None if kind is None else arguments.word(kind, "isgraphics"))


@builtin(type_rule=returns(t.LOGICALS), effects=Effect.GRAPHICS)
def isfigure(value: Value) -> Value:
    """Which elements are handles of figures."""
    return _are(value, "figure")


@builtin(type_rule=returns(t.LOGICALS), effects=Effect.GRAPHICS)
def isaxes(value: Value) -> Value:
    """Which elements are handles of axes."""
    return _are(value, "axes")


def _matches(node: Node, name: str, wanted: Value) -> bool:
    if name not in SCHEMA[node.kind]:
        return False
    value = properties.get(node, name)
    if isinstance(value, str) or isinstance(wanted, str):
        return isinstance(value, str) and isinstance(wanted, str) and value == wanted
    return np.array_equal(to_array(value), to_array(wanted))


def _search(args: arguments.Args, who: str, hidden: bool) -> Value:
    def below(node: Node) -> list[Node]:
        if hidden and node.kind == "figure" and node.parts:
            raise NotSupported("findall in a figure with annotations", "use findobj")
        if hidden and node.kind == "axes":
            for label_name in ("xlabel", "ylabel", "zlabel", "title"):
                model.label_of(node, label_name)  # in Octave they exist from the start
        shown = [] if node.kind in GROUPS else properties.relatives(node, "children") or []
        others = [*node.children, *(part for part in node.parts.values() if part.kind == "text")]
        return shown + [other for other in others if hidden and other not in shown]

    def levels(nodes: list[Node], depth: float) -> Iterator[tuple[Node, float]]:
        while nodes and depth >= 0:
            yield from ((node, depth) for node in nodes)
            nodes, depth = [child for node in nodes for child in below(node)], depth - 1

    start, depth = [model.root], np.inf
    if args and not isinstance(args[0], str):
        start, args = handles.nodes_of(args[0], who), args[1:]
    if args and isinstance(args[0], str) and args[0] == "flat":
        depth, args = 0, args[1:]
    tests = []
    args = [arg for arg in args if not (isinstance(arg, str) and arg == "-and")]
    for name, value in zip(args[::2], [*args[1::2], None], strict=False):
        name = arguments.word(name, who)
        if name.startswith("-") and name not in ("-depth", "-property"):
            raise NotSupported(f'the option "{name}" of {who}')
        if value is None:
            raise OctaveError(f"{who}: inconsistent number of arguments")
        if name == "-depth":
            depth = to_float(value, who)
        else:
            tests.append((name, value))
    matches = []
    for node, remaining_depth in levels(start, depth):
        if all(
            value.lower() in SCHEMA[node.kind]
            if name == "-property"
            else _matches(node, name, value)
            for name, value in tests
        ) | (remaining_depth > 0 and _match_primitive(node, tests, who)):
            matches.append(node)
    return properties.handles_of(matches)


def _match_primitive(node: Node, tests: list[tuple[str, Value]], who: str) -> bool:
    """Whether `tests` select the only primitive object in `node`, which then represents it.

    Octave builds plots, legends and color bars from primitive objects that do not exist here.
    """
    types = _PRIMITIVE_TYPES.get(node.kind, [])
    if node.kind == "bar" and who == "findall":
        types = [*types, "line"]  # the baseline
    for name, value in tests:
        if name == "type":
            types = [type_ for type_ in types if isinstance(value, str) and value == type_]
        elif name in ("tag", "displayname") and to_array(value).size:
            return False
    if not types:
        return False
    is_single = node.kind in _SINGLE_PRIMITIVE_KINDS and types == [GROUPS[node.kind]]
    if not is_single or {name for name, _ in tests} != {"type"}:
        raise NotSupported(
            f"{who} of the {types[0]} objects inside a {node.kind} object",
            'use the handle that created it, or limit the search with "-depth"',
        )
    node.props["_represents_primitive"] = True
    return True


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def findobj(*args: Value) -> Value:
    """The handles of the graphics objects that have the given property values."""
    return _search(args, "findobj", hidden=False)


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def findall(*args: Value) -> Value:
    """Like `findobj`, with hidden objects such as titles too."""
    return _search(args, "findall", hidden=True)


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def groot() -> Value:
    """The handle of the root object, which holds the default properties."""
    return np.float64(0)


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def ancestor(handle: Value, kind: Value) -> Value:
    """The nearest object of a type among a graphics object and those that hold it."""
    nodes = handles.nodes_of(handle, "ancestor")
    if len(nodes) > 1:
        raise NotSupported("ancestor of several objects")
    while nodes and nodes[0].type not in map(str.lower, strings(kind)):
        nodes = properties.relatives(nodes[0], "parent") or []
    return properties.handles_of(nodes) if nodes else np.empty((0, 0))


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def isprop(handle: Value, name: Value) -> Value:
    """Whether a graphics object has a property."""
    if to_array(handle).size != 1 or class_of(handle) != "double":
        raise NotSupported("isprop of anything but one graphics object")
    if (node := handles.node_of(handle)) is None:
        return False
    word = arguments.word(name, "isprop")
    try:
        return word == properties.full_name(node.kind, word, "isprop")
    except NotSupported:
        raise
    except OctaveError:
        return False
