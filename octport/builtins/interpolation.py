"""Interpolation and piecewise polynomials."""

from typing import Any

import numpy as np
lazy from scipy.interpolate import CubicSpline, PchipInterpolator, PPoly, RectBivariateSpline

from octport.builtins.effects import PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import interpolated
from octport.builtins.rules.base import dynamic
from octport.runtime import builtin_index
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT32,
    FLOAT64,
    INTEGER,
    LOGICAL,
    MATRIX,
    NON_FLOAT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    as_row,
    flat,
    invalid_call,
    is_row,
    is_vector,
    like_precision,
    outputs,
    refuse_if,
    to_floating,
    to_fractional,
    to_matrix,
    to_real,
    to_vector,
)
from octport.runtime.values import Array, Struct, Value, from_array, to_array, to_int

# Here a piecewise polynomial is its breaks and, as in SciPy, an array indexed by power (highest
# first), piece, and component of the value.
Pieces = tuple[Array, Array]


@builtin(type_rule=dynamic, effects=Effect.RETAINS_ARGUMENTS)
def mkpp(breaks: Value, coefs: Value, dim: Value = 1.0) -> Value:
    """Piecewise polynomial from its breaks and a row of coefficients for each piece."""
    reject_arguments("mkpp", MATRIX, breaks)
    edges, sizes = flat(to_real(breaks, "mkpp")), flat(to_real(dim, "mkpp"))
    if len(edges) < 2:
        raise OctaveError("mkpp: at least one interval is needed")
    table = to_floating(coefs).reshape((len(edges) - 1) * int(sizes.prod()), -1, order="F")
    return Struct(
        form="pp",
        breaks=as_row(edges.copy()),
        coefs=from_array(table.copy()),
        pieces=np.float64(len(edges) - 1),
        order=np.float64(table.shape[1]),
        dim=as_row(sizes),
    )


@builtin(type_rule=dynamic, effects=PURE)
def unmkpp(pp: Value, *, nargout: int = 1) -> Value:
    """The breaks, coefficients, count of pieces, order and dimension of a piecewise polynomial."""
    if not (isinstance(pp, Struct) and "form" in pp and pp["form"] == "pp"):
        raise OctaveError("unmkpp: PP must be a piecewise polynomial structure")
    return outputs(nargout, *(pp[name] for name in ("breaks", "coefs", "pieces", "order", "dim")))


def _to_struct(pieces: Pieces) -> Struct:
    breaks, c = pieces
    return mkpp(breaks, c.transpose(1, 2, 0).reshape(-1, len(c)), c.shape[2])


def _from_struct(pp: Value) -> Pieces:
    breaks, coefs, count, order, dim = unmkpp(pp, nargout=5)
    if to_array(dim).size > 1:
        raise NotSupported("a piecewise polynomial with matrix values")
    table = to_floating(coefs).reshape(int(count), -1, int(order))
    return to_floating(breaks).ravel(), table.transpose(2, 0, 1)


def _piece_at(breaks: Array, points: Array) -> Array:
    return np.searchsorted(breaks[1:-1], points, "right")


def _evaluate(pieces: Pieces, points: Array) -> Array:
    """The values at `points`, with a last axis for their components."""
    breaks, c = pieces
    piece = _piece_at(breaks, points)
    offsets, values = (points - breaks[piece])[..., None], c[0][piece]
    for coefficients in c[1:]:
        values = values * offsets + coefficients[piece]
    return values


def _components_last(values: Array) -> Value:
    if values.shape[-1] == 1:
        return from_array(values[..., 0])
    is_line = values.ndim == 3 and 1 in values.shape[:2]
    return from_array(values.reshape(-1, values.shape[-1]) if is_line else values)


@builtin(type_rule=dynamic, effects=PURE)
def ppval(pp: Value, x: Value) -> Value:
    """Value of a piecewise polynomial at each point."""
    values = _components_last(_evaluate(pieces := _from_struct(pp), to_real(x, "ppval")))
    if pieces[1].shape[2] == 1 or "orient" in pp:
        return values
    return from_array(np.moveaxis(values, -1, 0))


@builtin(type_rule=dynamic, effects=PURE)
def ppder(pp: Value, order: Value = 1) -> Value:
    """Derivative of a piecewise polynomial."""
    breaks, c = _from_struct(pp)
    return _to_struct((breaks, PPoly(c, breaks).derivative(to_int(order, "ppder")).c))


@builtin(type_rule=dynamic, effects=PURE)
def ppint(pp: Value, constant: Value = 0.0) -> Value:
    """Integral of a piecewise polynomial."""
    breaks, c = _from_struct(pp)
    integral = PPoly(c, breaks).antiderivative().c
    integral[-1] += flat(to_floating(constant))
    return _to_struct((breaks, integral))


def _in_order(x: Array, y: Array, who: str) -> tuple[Array, Array]:
    if len(x) != len(y):
        raise OctaveError(f"{who}: X and Y must have the same number of points")
    if len(x) < 2:
        raise OctaveError(f"{who}: minimum of 2 points required")
    order = np.argsort(x, kind="stable")
    return x[order], y[order]


def _cubic(x: Array, y: Array, method: str, ends: Any = "not-a-knot") -> Pieces:
    if not (np.diff(x) > 0).all():
        raise OctaveError(f"{method}: X must be distinct")
    if not np.isfinite(y).all():
        raise NotSupported(f"{method} through values that are not finite")
    if method == "pchip":
        if y.dtype.kind == "c":
            return x, _cubic(x, y.real, method)[1] + 1j * _cubic(x, y.imag, method)[1]
        return x, like_precision(PchipInterpolator(x, y).c, y)
    c = like_precision(CubicSpline(x, y, bc_type=ends).c, y)
    # Through two or three points the spline is one line or parabola.
    return (x[[0, -1]], c[-len(x) :, :1]) if len(x) < 4 and isinstance(ends, str) else (x, c)


def _fit(x: Value, y: Value, points: Value, who: str) -> Value:
    knots, table = to_vector(x, who, "X"), to_floating(y)
    if table.ndim > 2:
        raise NotSupported(f"{who} of an N-D array")
    refuse_if(knots.dtype.kind == "c", f"{who} through complex X")
    table = table.reshape(-1, 1) if is_vector(table) else table.T
    ends: Any = "not-a-knot"
    if who == "spline" and len(table) == len(knots) + 2:
        ends, table = ((1, table[0]), (1, table[-1])), table[1:-1]
    pp = _to_struct(_cubic(*_in_order(knots, table, who), who, ends))
    return pp if points is None else ppval(pp, points)


@builtin(type_rule=interpolated, effects=PURE)
def spline(x: Value, y: Value, points: Value = None) -> Value:
    """Cubic spline, or its values; two extra elements of y are the slopes at the ends."""
    decline_arguments("spline", INTEGER, y)
    decline_arguments("spline", NON_FLOAT | FLOAT32 & EMPTY, points)
    return _fit(x, y, points, "spline")


@builtin(type_rule=interpolated, effects=PURE)
def pchip(x: Value, y: Value, points: Value = None) -> Value:
    """Shape-preserving piecewise cubic, or its values."""
    reject_arguments("pchip", INTEGER, y)
    decline_arguments("pchip", NON_FLOAT | FLOAT32 & EMPTY, points)
    return _fit(x, y, points, "pchip")


def _pieces(x: Array, y: Array, method: str) -> Pieces:
    if method in ("spline", "pchip", "cubic"):
        return _cubic(x, y, "spline" if method == "spline" else "pchip")
    if method == "linear":
        # A repeated x is a jump.
        wide = np.flatnonzero(np.diff(x))
        slopes = (y[wide + 1] - y[wide]) / (x[wide + 1] - x[wide])[:, None]
        return np.append(x[wide], x[-1]), np.stack([slopes, y[wide]])
    if method == "nearest":
        return np.concatenate([x[:1], (x[:-1] + x[1:]) / 2, x[-1:]]), y[None]
    if method == "previous":
        return np.append(x, x[-1]), y[None]
    if method == "next":
        return np.append(x[0], np.nextafter(x, np.inf)), y[None]
    raise OctaveError(f"interp1: invalid METHOD '{method}'")


def _filled(values: Array, inside: Array, filler: Value) -> Array:
    if filler is None:
        filler = builtin_index.get_attribute("NA")(
            "single" if values.dtype.char in "fF" else "double"
        )
    return np.where(inside, values, like_precision(to_floating(filler), values).ravel())


@builtin(type_rule=interpolated, effects=PURE)
def interp1(*args: Value) -> Value:
    """Interpolate: "linear", "nearest", "previous", "next", "pchip", "cubic" or "spline"."""
    reject_arguments("interp1", EMPTY, *args[:1])
    decline_arguments("interp1", LOGICAL | EMPTY & ~FLOAT64, *args[1:2])
    decline_arguments("interp1", EMPTY & ~FLOAT64, *args[2:3])
    reject_arguments("interp1", LOGICAL, *args[2:3])
    words = [arg.lower().lstrip("*") for arg in args if isinstance(arg, str)]
    arrays = [arg for arg in args if not isinstance(arg, str)]
    methods = [word for word in words if word not in ("pp", "extrap", "right", "-right")]
    if "left" in methods or "-left" in methods:
        raise NotSupported('the option "left" of interp1')
    if "pp" in words:
        arrays.append(None)
    if len(arrays) == 2 or (len(arrays) == 3 and isinstance(args[2], str) and "pp" not in words):
        arrays.insert(0, None)
    if not 3 <= len(arrays) <= 4 or len(methods) > 1:
        raise invalid_call("interp1")
    x, y, points, filler = (*arrays, None)[:4]
    table = to_fractional(y, "interp1")
    if table.ndim > 2:
        raise NotSupported("interp1 of an N-D array")
    table = table.T if is_row(table) else table
    knots = np.arange(1.0, len(table) + 1) if x is None else to_vector(x, "interp1", "X")
    knots, table = _in_order(knots, table, "interp1")
    pieces = _pieces(knots, table, methods[0] if methods else "linear")
    if points is None:
        return Struct(**vars(_to_struct(pieces)), orient="first")
    wanted = to_real(to_fractional(points, "interp1"), "interp1")
    values = like_precision(_evaluate(pieces, wanted), table)
    if "extrap" not in words:
        values = _filled(values, ((wanted >= knots[0]) & (wanted <= knots[-1]))[..., None], filler)
    return _components_last(values)


def _taps(grid: Array, points: Array, method: str) -> list[tuple[Array, Any]]:
    """The grid lines that make up each point, with their weights."""
    cell = _piece_at(grid, points)
    t = (points - grid[cell]) / (grid[cell + 1] - grid[cell])
    if method == "nearest":
        return [(cell + (t >= 0.5), 1.0)]
    return [(cell, 1 - t), (cell + 1, t)]


@builtin(type_rule=dynamic, effects=PURE)
def interp2(*args: Value) -> Value:
    """Interpolate on a grid: "linear", "nearest" or "spline"."""
    decline_arguments("interp2", NON_FLOAT, *args[:1])
    decline_arguments("interp2", INTEGER, *args[1:2])
    count = next((k for k, arg in enumerate(args) if isinstance(arg, str)), len(args))
    method, filler = (*args[count:], None)[:2] if count < len(args) else ("linear", None)
    if method not in ("linear", "nearest", "spline"):
        raise NotSupported(f'the method "{method}" of interp2')
    if count not in (1, 2, 3, 5):
        raise invalid_call("interp2")
    z = to_matrix(args[2 if count == 5 else 0], "interp2")
    if min(z.shape) < 2:
        raise OctaveError("interp2: Z must be a 2-D matrix, at least 2x2")
    y, x = (np.arange(1.0, length + 1) for length in z.shape)
    if count == 5:
        across, down = (to_real(arg, "interp2") for arg in args[:2])
        x = across.ravel() if is_vector(across) else across[0]
        y = down.ravel() if is_vector(down) else down[:, 0]
        if z.shape != (len(y), len(x)):
            raise OctaveError("interp2: X and Y size must match the dimensions of Z")
        x, y, z = np.sort(x), np.sort(y), z[np.ix_(y.argsort(), x.argsort())]
    if count <= 2:
        parts = 2 ** (to_int(args[1], "interp2") if count == 2 else 1)
        xi, yi = (np.linspace(1, n, (n - 1) * parts + 1)[None] for n in z.shape[::-1])
        yi = yi.T
    else:
        xi, yi = (to_real(arg, "interp2") for arg in args[count - 2 : count])
    if xi.shape != yi.shape:
        if not (is_vector(xi) and is_vector(yi)):
            raise OctaveError("interp2: XI and YI must be matrices of equal size")
        xi, yi = np.meshgrid(xi.ravel(), yi.ravel())
    if method == "spline":
        surface = RectBivariateSpline(y, x, z, kx=min(len(y) - 1, 3), ky=min(len(x) - 1, 3))
        values = surface.ev(yi, xi)
    else:
        rows, columns = _taps(y, yi, method), _taps(x, xi, method)
        values = sum(z[i, j] * a * b for i, a in rows for j, b in columns)
    inside = (xi >= x[0]) & (xi <= x[-1]) & (yi >= y[0]) & (yi <= y[-1])
    return from_array(_filled(like_precision(values, z), inside, filler))
