"""Points in the plane, and rotations of space."""

import numpy as np
lazy from scipy import interpolate, spatial
lazy from scipy.spatial import ConvexHull, QhullError

from octport.builtins.effects import PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.runtime.argument_kinds import INTEGER, LOGICAL, decline_arguments, reject_arguments
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import flat, is_row, is_vector, outputs, to_real
from octport.runtime.values import Array, Value, from_array, to_float


def _points(x: Value, y: Value, who: str) -> Array:
    """A point in each row."""
    columns = list(to_real(x, who).T) if y is None else [flat(to_real(v, who)) for v in (x, y)]
    if len(columns) != 2:
        raise NotSupported(f"{who} in more than two dimensions")
    if columns[0].size != columns[1].size:
        raise OctaveError(f"{who}: X and Y must have the same size")
    return np.column_stack(columns)


@builtin(type_rule=dynamic, effects=PURE)
def convhull(x: Value, y: Value = None, *, nargout: int = 1) -> Value:
    """The indices of the points on the convex hull, anticlockwise, and its area."""
    reject_arguments("convhull", LOGICAL, y)
    points = _points(x, y, "convhull")
    try:
        hull = ConvexHull(points)
    except QhullError, ValueError:
        raise OctaveError("convhull: the points must be finite and not all on one line") from None
    corners = np.roll(hull.vertices, -np.lexsort(points[hull.vertices].T[::-1])[0])
    return outputs(nargout, np.append(corners, corners[0]) + 1.0, hull.volume)


@builtin(type_rule=dynamic, effects=PURE)
def inpolygon(x: Value, y: Value, xs: Value, ys: Value, *, nargout: int = 1) -> Value:
    """Which points are in a polygon or on its edge, and which are on its edge."""
    across, up = to_real(x, "inpolygon"), to_real(y, "inpolygon")
    if across.shape != up.shape:
        raise OctaveError("inpolygon: X and Y must be real arrays of the same size")
    corners = _points(xs, ys, "inpolygon")
    inside, on_edge = np.zeros(across.shape, bool), np.zeros(across.shape, bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, 0), strict=True):
        side = (x1 - x0) * (up - y0) - (y1 - y0) * (across - x0)
        inside ^= ((y0 <= up) != (y1 <= up)) & (side * (y1 - y0) > 0)
        is_between = ((across - x0) * (across - x1) <= 0) & ((up - y0) * (up - y1) <= 0)
        on_edge |= (side == 0) & is_between
    return outputs(nargout, inside | on_edge, on_edge)


def _rotation(degrees: Value, axis: int, who: str) -> Array:
    angle = to_float(degrees, who) * np.pi / 180
    cos, sin = np.cos(angle), np.sin(angle)
    return np.roll([[1, 0, 0], [0, cos, -sin], [0, sin, cos]], axis, (0, 1))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "a: scalar real",
            'scipy.spatial.transform.Rotation.from_euler("x", {a}, degrees=True).as_matrix()',
            "matrix",
        )
    ],
)
def rotx(degrees: Value) -> Value:
    """The matrix that rotates space about the x axis."""
    decline_arguments("rotx", INTEGER, degrees)
    return _rotation(degrees, 0, "rotx")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "a: scalar real",
            'scipy.spatial.transform.Rotation.from_euler("y", {a}, degrees=True).as_matrix()',
            "matrix",
        )
    ],
)
def roty(degrees: Value) -> Value:
    """The matrix that rotates space about the y axis."""
    decline_arguments("roty", INTEGER, degrees)
    return _rotation(degrees, 1, "roty")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "a: scalar real",
            'scipy.spatial.transform.Rotation.from_euler("z", {a}, degrees=True).as_matrix()',
            "matrix",
        )
    ],
)
def rotz(degrees: Value) -> Value:
    """The matrix that rotates space about the z axis."""
    decline_arguments("rotz", INTEGER, degrees)
    return _rotation(degrees, 2, "rotz")


@builtin(type_rule=dynamic, effects=PURE)
def griddata(x: Value, y: Value, z: Value, xi: Value, yi: Value, method: Value = "linear") -> Value:
    """Interpolate values at scattered points in the plane: "linear" or "nearest"."""
    if not isinstance(method, str) or method not in ("linear", "nearest"):
        raise NotSupported('griddata in three dimensions, or other than "linear" or "nearest"')
    xs, ys, values, across, up = (to_real(each, "griddata") for each in (x, y, z, xi, yi))
    if is_vector(xs) and values.shape == (ys.size, xs.size):
        xs, ys = np.meshgrid(xs, ys)
    if is_row(across) and is_row(up.T):
        across, up = np.meshgrid(across, up)
    elif is_vector(across) and is_vector(up):
        across, up = across.reshape(-1, 1), up.reshape(-1, 1)
    if not (xs.size == ys.size == values.size and across.shape == up.shape):
        raise OctaveError("griddata: the coordinates and values must have matching sizes")
    try:
        found = interpolate.griddata(
            _points(xs, ys, "griddata"), flat(values), (across, up), method
        )
    except spatial.QhullError:
        raise OctaveError("griddata: the points must not all lie on one line") from None
    return from_array(found)
