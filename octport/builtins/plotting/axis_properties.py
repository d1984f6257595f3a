"""The look of an axes: limits, ticks, aspect, grid, box and point of view."""

import math

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, invalid_call
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value, setting
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import converters, handles, limits, model, properties
from octport.runtime.figures.model import Node
from octport.runtime.values import Value, to_float

_SAME = (1.0, 1.0, 1.0)
_PLAIN_OPTIONS: dict[str, arguments.Props] = {
    "on": {"visible": "on"},
    "off": {"visible": "off"},
    "ij": {"ydir": "reverse"},
    "xy": {"ydir": "normal"},
    "normal": {"dataaspectratiomode": "auto", "plotboxaspectratiomode": "auto"}
    | {"plotboxaspectratio": _SAME},
    "square": {"dataaspectratiomode": "auto", "plotboxaspectratiomode": "manual"}
    | {"plotboxaspectratio": _SAME},
}


def _letters(axes: Node) -> str:
    return "xyz" if model.is_3d(axes) else "xy"


def tighten(axes: Node, letters: str) -> None:
    """Fix the limits at those of the data."""
    for letter in letters:
        axes.update(**{letter + "lim": limits.tight(axes, letter), letter + "limmode": "manual"})


def apply_option(axes: Node, option: str) -> None:
    """Do what `axis OPTION` does."""
    stem = option.rstrip("xyz")
    chosen = option[len(stem) :] or "xyz"
    if option in _PLAIN_OPTIONS:
        axes.update(**_PLAIN_OPTIONS[option])
    elif option == "equal":
        size = properties.read(axes, "position")[2:]
        width, height = np.multiply(size, axes.figure["position"][2:]).tolist()
        box = _SAME if model.is_3d(axes) else (width, height, min(width, height))
        axes.update(dataaspectratio=_SAME, dataaspectratiomode="manual")
        axes.update(plotboxaspectratio=box, plotboxaspectratiomode="manual")
    elif option == "image":
        axes.update(dataaspectratio=_SAME, dataaspectratiomode="manual")
        axes.update(plotboxaspectratio=_SAME, plotboxaspectratiomode="auto")
        tighten(axes, _letters(axes))
    elif option == "tight":
        tighten(axes, _letters(axes))
    elif option == "manual":
        properties.assign(axes, [(letter + "limmode", "manual") for letter in "xyz"])
    elif option == "vis3d":
        axes.update(plotboxaspectratiomode="manual")
    elif stem.strip() == "auto":
        axes.update(**{letter + "limmode": "auto" for letter in chosen})
    elif stem in ("tic", "label", "nolabel"):
        name = "tick" if stem == "tic" else "ticklabel"
        for letter in "xyz":
            is_kept = letter in chosen and stem != "nolabel"
            setting = (letter + name + "mode", "auto") if is_kept else (letter + name, [])
            properties.assign(axes, [setting])
    elif option == "fill":
        raise NotSupported("axis fill")
    else:
        raise OctaveError(f"axis: unknown option '{option}'")


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def axis(*args: Value, nargout: int = 0) -> Value:
    """Set the limits, aspect or visibility of the axes, or return its limits."""
    axes, rest = arguments.target(args)
    if not rest:
        return np.array([[end for letter in _letters(axes) for end in limits.limits(axes, letter)]])
    if nargout:
        raise invalid_call("axis")
    for arg in rest:
        if isinstance(arg, str):
            apply_option(axes, arg.lower())
            continue
        ends = arguments.data(arg, "axis").ravel("F")
        if ends.size not in (2, 4, 6, 8):
            raise OctaveError("axis: LIMITS vector must have 2, 4, 6, or 8 elements")
        for at in range(0, ends.size, 2):
            if ends[at] >= ends[at + 1]:
                raise OctaveError(f"axis: LIMITS({at + 1}) must be less than LIMITS({at + 2})")
        properties.assign(
            axes, zip(("xlim", "ylim", "zlim", "clim"), ends.reshape(-1, 2), strict=False)
        )
    return None


def _setting(args: Args, name: str, who: str) -> Value:
    """Read or write an axes property that has an automatic mode."""
    axes, rest = arguments.target(args)
    if len(rest) > 1:
        raise invalid_call(who)
    if not rest:
        return properties.get(axes, name)
    word = rest[0].lower() if isinstance(rest[0], str) else None
    if word == "mode":
        return axes[name + "mode"]
    if word in ("auto", "manual"):
        properties.assign(axes, [(name + "mode", word)])
    elif name.endswith("ticklabel"):
        labels = converters.strings(rest[0])
        blanks = [""] * (limits.ticks(axes, name[0]).size - len(labels))
        properties.assign(axes, [(name[0] + "tickmode", "manual")])
        axes.update(**{name: labels + blanks, name + "mode": "manual"})
    elif word is not None:
        raise OctaveError(f'{who}: unrecognized argument "{word}"')
    elif name.endswith("lim") and np.ptp(converters.interval(rest[0], who)) == 0:
        raise OctaveError(f"{who}: axis limits must be increasing")
    else:
        properties.assign(axes, [(name, rest[0])])
    return None


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def xlim(*args: Value) -> Value:
    """Set or return the limits of the x axis."""
    return _setting(args, "xlim", "xlim")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def ylim(*args: Value) -> Value:
    """Set or return the limits of the y axis."""
    return _setting(args, "ylim", "ylim")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def zlim(*args: Value) -> Value:
    """Set or return the limits of the z axis."""
    return _setting(args, "zlim", "zlim")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def xticks(*args: Value) -> Value:
    """Set or return where the ticks of the x axis are."""
    return _setting(args, "xtick", "xticks")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def yticks(*args: Value) -> Value:
    """Set or return where the ticks of the y axis are."""
    return _setting(args, "ytick", "yticks")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def zticks(*args: Value) -> Value:
    """Set or return where the ticks of the z axis are."""
    return _setting(args, "ztick", "zticks")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def xticklabels(*args: Value) -> Value:
    """Set or return the labels at the ticks of the x axis."""
    return _setting(args, "xticklabel", "xticklabels")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def yticklabels(*args: Value) -> Value:
    """Set or return the labels at the ticks of the y axis."""
    return _setting(args, "yticklabel", "yticklabels")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def zticklabels(*args: Value) -> Value:
    """Set or return the labels at the ticks of the z axis."""
    return _setting(args, "zticklabel", "zticklabels")


@builtin("clim", type_rule=dynamic, effects=Effect.GRAPHICS)
def caxis(*args: Value) -> Value:
    """Set or return the values at the ends of the colour map."""
    return _setting(args, "clim", "caxis")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def daspect(*args: Value) -> Value:
    """Set or return the relative lengths of one unit along x, y and z."""
    return _setting(args, "dataaspectratio", "daspect")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def pbaspect(*args: Value) -> Value:
    """Set or return the relative lengths of the sides of the plot box."""
    return _setting(args, "plotboxaspectratio", "pbaspect")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def xtickangle(*args: Value) -> Value:
    """Set or return the rotation of the labels at the ticks of the x axis."""
    return _setting(args, "xticklabelrotation", "xtickangle")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def ytickangle(*args: Value) -> Value:
    """Set or return the rotation of the labels at the ticks of the y axis."""
    return _setting(args, "yticklabelrotation", "ytickangle")


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def linkaxes(handle: Value, option: Value = "xy") -> None:
    """Keep the limits of several axes the same, starting from those of the first."""
    nodes, letters = handles.nodes_of(handle, "linkaxes"), arguments.word(option, "linkaxes")
    if any(node.kind != "axes" for node in nodes):
        raise OctaveError("linkaxes: HAX must be a vector of axes handles")
    if letters not in ("x", "y", "xy", "off"):
        raise OctaveError(f"linkaxes: unrecognized OPTSTR '{letters}'")
    names = [] if letters == "off" else [letter + "lim" for letter in letters]
    for node in nodes:
        node.update(_links=dict.fromkeys(names, tuple(each.handle for each in nodes)))
    for name in names if nodes else ():
        nodes[0].update(**{key: nodes[0][key] for key in (name, name + "mode")})


def _switch(words: Args, current: str, who: str) -> str:
    """The word given, "on" or "off", or else the opposite of `current`."""
    if not words:
        return "off" if current == "on" else "on"
    if len(words) > 1 or (word := arguments.word(words[0], who)) not in ("on", "off"):
        raise invalid_call(who)
    return word


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def grid(*args: Value) -> None:
    """Show or hide the grid lines."""
    axes, rest = arguments.target(args)
    is_minor = bool(rest) and arguments.word(rest[0], "grid") == "minor"
    name = "minorgrid" if is_minor else "grid"
    wanted = _switch(rest[is_minor:], axes["x" + name], "grid")
    axes.update(**{letter + name: wanted for letter in "xyz"})
    for letter in "xyz":
        if not is_minor and (wanted == "off" or axes[letter + "scale"] == "log"):
            axes.update(**{letter + "minorgrid": wanted})


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def box(*args: Value) -> None:
    """Show or hide the frame around the axes."""
    axes, rest = arguments.target(args)
    axes.update(box=_switch(rest, axes["box"], "box"))


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def view(*args: Value, nargout: int = 0) -> Value:
    """Set or return the azimuth and elevation from which the axes is seen."""
    axes, rest = arguments.target(args)
    if not rest:
        azimuth, elevation = map(np.float64, axes["view"])
        return (azimuth, elevation) if nargout == 2 else np.array([[azimuth, elevation]])
    if len(rest) == 1:
        given = arguments.data(rest[0], "view").ravel().tolist()
    else:
        given = [to_float(arg, "view") for arg in rest]
    if given in ([2], [3]):
        given = [0.0, 90.0] if given == [2] else [-37.5, 30.0]
    elif len(given) == 3:
        x, y, z = given
        turn = math.degrees(math.atan2(x, -y)) if x or y else 0.0
        given = [turn, math.degrees(math.atan2(z, math.hypot(x, y)))]
    elif len(given) != 2:
        raise invalid_call("view")
    axes.update(view=tuple(given))
    return None
