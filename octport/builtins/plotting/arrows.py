"""Plots of directions."""

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments, lines
from octport.builtins.plotting.arguments import Args, result
from octport.builtins.registry import builtin
from octport.builtins.rules.base import setting
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import flat, is_vector, to_floating
from octport.runtime.values import Array, Value, to_int

# An arrow from 0 to 1 in the complex plane, as one line.
_ARROW = np.array([[0], [1], [0.8 + 0.2j / 3], [1], [0.8 - 0.2j / 3]])


def _arrows(args: Args, who: str) -> tuple[tuple[float, ...], Array, Value]:
    """The axes if given, an arrow from the origin in each column, and the line format."""
    given, args = arguments.split_axes(args)
    args, style = (args[:-1], args[-1]) if args and isinstance(args[-1], str) else (args, "-b")
    if len(args) not in (1, 2):
        raise arguments.invalid_call(who)
    tips, *rest = (flat(to_floating(arg)) for arg in args)
    if rest and rest[0].size != tips.size:
        raise OctaveError(f"{who}: U and V must have the same size")
    return arguments.leading(given), _ARROW * (tips + 1j * rest[0] if rest else tips), style


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def compass(*args: Value, nargout: int = 0) -> Value:
    """Draw vectors or complex numbers as arrows from the origin."""
    axes, arrows, style = _arrows(args, "compass")
    return lines.polar(*axes, np.angle(arrows), np.abs(arrows), style, nargout=nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def feather(*args: Value, nargout: int = 0) -> Value:
    """Draw vectors or complex numbers as arrows from points along the x axis."""
    axes, arrows, style = _arrows(args, "feather")
    starts = np.arange(1.0, arrows.shape[1] + 1)
    base = (np.array([[1.0, starts.size]]), np.zeros((1, 2)), style)
    data = (*axes, arrows.real + starts, arrows.imag, style, *base)
    return result(lines.draw(data, "feather", {"box": "on"})[1], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def rose(*args: Value, nargout: int = 0) -> Value:
    """Draw a histogram of angles, or return the angles and radii of its outline."""
    given, data = arguments.split_axes(args)
    (angles, *bins), rest = arguments.split_data(data, "rose", 1, 2)
    if rest or not is_vector(angles) or (bins and bins[0].size != 1):
        raise NotSupported("rose with anything but a vector and a number of bins")
    edges = np.linspace(0, 2 * np.pi, (to_int(bins[0], "rose") if bins else 20) + 1)
    counts = np.histogram(angles % (2 * np.pi), edges)[0]
    theta, radius = np.zeros((2, len(counts), 4))
    theta[:, 1], theta[:, 2], radius[:, 1:3] = edges[:-1], edges[1:], counts[:, None]
    outline = theta.reshape(-1, 1), radius.reshape(-1, 1)
    if nargout > 1:
        return arguments.outputs(nargout, *outline)
    return lines.polar(*arguments.leading(given), *outline, nargout=nargout)
