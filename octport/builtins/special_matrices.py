"""The named matrices of a linear algebra course."""

import math
from collections.abc import Callable

import numpy as np
lazy from scipy import linalg
lazy from scipy.linalg import invhilbert

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed
from octport.builtins.rules.base import dynamic
from octport.runtime import output
from octport.runtime.argument_kinds import (
    EMPTY,
    INTEGER,
    LOGICAL,
    NON_FLOAT,
    NON_NUMERIC,
    NULL,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import is_vector, to_vector
from octport.runtime.values import Array, Value, class_of, from_array, to_array, to_int
from octport.types import value_type as t


def _order(n: Value, who: str) -> int:
    if (order := to_int(n, who)) < 0:
        raise OctaveError(f"{who}: N must be non-negative")
    return order


def _table(n: int, entry: Callable[[int, int], int]) -> Array:
    """A square matrix of exactly computed whole numbers."""
    return np.array([entry(i, j) for i in range(n) for j in range(n)], float).reshape(n, n)


def _magic(n: int) -> Array:
    rows, columns = np.indices((n, n)) + 1
    if n % 2:
        return n * ((rows + columns - (n + 3) // 2) % n) + (rows + 2 * columns - 2) % n + 1
    if n % 4 == 0:
        counted = (rows - 1) * n + columns
        return np.where(rows % 4 // 2 == columns % 4 // 2, n * n + 1 - counted, counted)
    if n == 2:
        return np.array([[4, 3], [1, 2]])
    # Strachey's method: four odd squares, with some entries swapped between top and bottom.
    half, k = n // 2, (n - 2) // 4
    square = np.tile(_magic(half), (2, 2)) + np.kron(
        [[0, 2], [3, 1]], np.full((half, half), half**2)
    )
    left = np.where((rows - 1) % half == k, (columns > 1) & (columns <= k + 1), columns <= k)
    return np.where(left | (columns > n - k + 1), np.roll(square, half, 0), square)


@builtin(
    type_rule=computed(t.MATRIX),
    effects=ALLOCATES,
    numpy=[Pattern("n: int", "octave_compat.magic({n})", "matrix", example="6")],
)
def magic(n: Value) -> Value:
    """Magic square."""
    decline_arguments("magic", INTEGER, n)
    return from_array(_magic(_order(n, "magic")).astype(float))


@builtin(
    type_rule=computed(t.MATRIX),
    effects=ALLOCATES,
    numpy=[Pattern("n: int", "scipy.linalg.hilbert({n})", "matrix")],
)
def hilb(n: Value) -> Value:
    """Hilbert matrix."""
    decline_arguments("hilb", NON_FLOAT, n)
    steps = np.arange(to_int(n, "hilb"))
    return from_array(1 / (steps[:, None] + steps + 1))


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[Pattern("n: int", "scipy.linalg.invhilbert({n})", "matrix")],
)
def invhilb(n: Value) -> Value:
    """Exact inverse of the Hilbert matrix."""
    decline_arguments("invhilb", INTEGER, n)
    reject_arguments("invhilb", NON_NUMERIC, n)
    return from_array(invhilbert(_order(n, "invhilb"), exact=True).astype(float))


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[Pattern("n: int", "scipy.linalg.pascal({n}).astype(float)", "matrix")],
)
def pascal(n: Value, kind: Value = 0) -> Value:
    """Pascal matrix; kind -1 or 1 is a Cholesky factor, and 2 a cube root of the identity."""
    reject_arguments("pascal", NON_NUMERIC, n)
    order, variant = _order(n, "pascal"), to_int(kind, "pascal")
    if variant not in (-1, 0, 1, 2):
        raise OctaveError(f"pascal: T must be -1, 0, 1, or 2, found {variant}")
    if variant == 0:
        return from_array(_table(order, lambda i, j: math.comb(i + j, i)))
    lower = _table(order, lambda i, j: math.comb(i, j) * (-1 if variant > 0 and j % 2 else 1))
    return from_array(np.rot90(lower, -1) * (-1) ** (order + 1) if variant == 2 else lower)


@builtin(
    type_rule=computed(t.MATRIX),
    effects=ALLOCATES,
    numpy=[
        Pattern("x: 1d float", "np.vander({x})", "matrix"),
        Pattern("x: 1d float, n: int", "np.vander({x}, {n})", "matrix"),
    ],
)
def vander(c: Value, n: Value = None) -> Value:
    """Vandermonde matrix, with the highest power first."""
    decline_arguments("vander", NON_NUMERIC, c)
    reject_arguments("vander", NULL, c)
    reject_arguments("vander", NON_NUMERIC, n)
    points = to_vector(c, "vander", "polynomial C")
    return from_array(
        np.vander(points, n if n is None else _order(n, "vander")).astype(points.dtype)
    )


def _edge(x: Value, who: str) -> Array:
    if not is_vector(array := to_array(x)):
        raise OctaveError(f"{who}: C and R must be vectors")
    return array.ravel()


@builtin(
    type_rule=computed(t.MATRIX),
    effects=ALLOCATES,
    numpy=[
        Pattern("c: 1d real float", "scipy.linalg.toeplitz({c})", "matrix"),
        Pattern("c: 1d float, r: 1d float", "scipy.linalg.toeplitz({c}, {r})", "matrix"),
    ],
)
def toeplitz(c: Value, r: Value = None) -> Value:
    """Matrix with constant diagonals, from its first column and row."""
    if r is not None and class_of(c) != class_of(r):
        raise NotSupported("toeplitz of arguments of two classes")
    column = row = _edge(c, "toeplitz")
    if r is not None:
        row = _edge(r, "toeplitz")
        if column.dtype.kind != "O" and row[0] != column[0]:
            output.warn("toeplitz: column wins diagonal conflict")
    elif row.dtype.kind == "c":
        column = np.append(row[0], row[1:].conj())
    entries = np.concatenate([row[:0:-1], column])
    return from_array(entries[np.arange(len(column))[:, None] + np.arange(len(row))[::-1]])


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[
        Pattern("c: 1d real float", "scipy.linalg.hankel({c})", "matrix"),
        Pattern("c: 1d float, r: 1d float", "scipy.linalg.hankel({c}, {r})", "matrix"),
    ],
)
def hankel(c: Value, r: Value = None) -> Value:
    """Matrix with constant antidiagonals, from its first column and last row."""
    decline_arguments("hankel", LOGICAL, c)
    if r is not None and class_of(c) != class_of(r):
        raise NotSupported("hankel of arguments of two classes")
    column = _edge(c, "hankel")
    row = np.zeros_like(column) if r is None else _edge(r, "hankel")
    if r is not None and row[0] != column[-1]:
        output.warn("hankel: column wins anti-diagonal conflict")
    entries = np.concatenate([column, row[1:]])
    return from_array(entries[np.arange(len(column))[:, None] + np.arange(len(row))])


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[Pattern("p: vector", "scipy.linalg.companion({p})", "matrix")],
)
def compan(c: Value) -> Value:
    """Companion matrix of a polynomial."""
    reject_arguments("compan", EMPTY, c)
    coefficients = to_vector(c, "compan")
    matrix = np.eye(max(len(coefficients) - 1, 0), k=-1, dtype=coefficients.dtype)
    matrix[:1] = -coefficients[1:] / coefficients[:1]
    return from_array(matrix)


@builtin(type_rule=dynamic, effects=PURE)
def hadamard(n: Value) -> Value:
    """Hadamard matrix whose order is a power of two."""
    if (order := _order(n, "hadamard")).bit_count() != 1:
        raise NotSupported("hadamard of an order that is not a power of two")
    return from_array(linalg.hadamard(order, float))


@builtin(type_rule=dynamic, effects=PURE)
def wilkinson(n: Value) -> Value:
    """Wilkinson's tridiagonal matrix, whose eigenvalues come in close pairs."""
    decline_arguments("wilkinson", INTEGER, n)
    order = _order(n, "wilkinson")
    diagonal = np.abs(np.arange(order) - (order - 1) / 2)
    return from_array(np.diag(diagonal) + np.eye(order, k=1) + np.eye(order, k=-1))


@builtin(type_rule=dynamic, effects=PURE)
def rosser() -> Value:
    """Rosser's test matrix for eigenvalue routines."""
    return np.array(
        [
            [611, 196, -192, 407, -8, -52, -49, 29],
            [196, 899, 113, -192, -71, -43, -8, -44],
            [-192, 113, 899, 196, 61, 49, 8, 52],
            [407, -192, 196, 611, 8, 44, 59, -23],
            [-8, -71, 61, 8, 411, -599, 208, 208],
            [-52, -43, 49, 44, -599, 411, 208, 208],
            [-49, -8, 8, 59, 208, 208, 99, -911],
            [29, -44, 52, -23, 208, 208, -911, 99],
        ],
        float,
    )
