"""Conversions between Cartesian, polar and spherical coordinates."""

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.runtime.argument_kinds import (
    LOGICAL,
    NON_FLOAT,
    NON_NUMERIC,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import (
    invalid_call,
    outputs,
    same_precision,
    to_floating,
)
from octport.runtime.values import Array, Value


def _coordinates(args: tuple[Value, ...], counts: tuple[int, ...], who: str) -> list[Array]:
    """Coordinates of one size, from separate arguments or from the columns of a single one."""
    arrays = same_precision(*map(to_floating, args))
    if len(arrays) == 1:
        arrays = np.hsplit(arrays[0], arrays[0].shape[1])
    if len(arrays) not in counts:
        raise invalid_call(who)
    if len({array.shape for array in arrays if array.size != 1}) > 1:
        raise OctaveError(f"{who}: the coordinates must be the same size or scalars")
    return [array.copy() for array in np.broadcast_arrays(*arrays)]


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: array real, y: array real", ("np.arctan2({y}, {x})", "np.hypot({x}, {y})"))],
)
def cart2pol(*args: Value, nargout: int = 1) -> Value:
    """Cartesian coordinates as polar or cylindrical ones."""
    reject_arguments("cart2pol", NON_NUMERIC, *args[:2])
    x, y, *z = _coordinates(args, (2, 3), "cart2pol")
    return outputs(nargout, np.arctan2(y, x), np.sqrt(x**2 + y**2), *z)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: array, y: array", ("{y} * np.cos({x})", "{y} * np.sin({x})"))],
)
def pol2cart(*args: Value, nargout: int = 1) -> Value:
    """Polar or cylindrical coordinates as Cartesian ones."""
    decline_arguments("pol2cart", NON_FLOAT, *args[:2])
    theta, r, *z = _coordinates(args, (2, 3), "pol2cart")
    return outputs(nargout, r * np.cos(theta), r * np.sin(theta), *z)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "x: array real, y: array real, z: array real",
            (
                "np.arctan2({y}, {x})",
                "np.arctan2({z}, np.hypot({x}, {y}))",
                "np.sqrt({x}**2 + {y}**2 + {z}**2)",
            ),
            example="[1 2], [3 4], [5 6]",
        )
    ],
)
def cart2sph(*args: Value, nargout: int = 1) -> Value:
    """Cartesian coordinates as azimuth, elevation and radius."""
    reject_arguments("cart2sph", LOGICAL, *args[:1])
    x, y, z = _coordinates(args, (3,), "cart2sph")
    elevation = np.arctan2(z, np.sqrt(x**2 + y**2))
    return outputs(nargout, np.arctan2(y, x), elevation, np.sqrt(x**2 + y**2 + z**2))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "a: array real, b: array real, r: array real",
            (
                "{r} * np.cos({b}) * np.cos({a})",
                "{r} * np.cos({b}) * np.sin({a})",
                "{r} * np.sin({b})",
            ),
            example="[1 2], [3 4], [5 6]",
        )
    ],
)
def sph2cart(*args: Value, nargout: int = 1) -> Value:
    """Azimuth, elevation and radius as Cartesian coordinates."""
    decline_arguments("sph2cart", NON_FLOAT, *args[:1])
    theta, phi, r = _coordinates(args, (3,), "sph2cart")
    in_plane = r * np.cos(phi)
    return outputs(nargout, in_plane * np.cos(theta), in_plane * np.sin(theta), r * np.sin(phi))
