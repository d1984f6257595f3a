"""Contour levels, and the contour matrix with its lines in Octave's order.

contourpy finds the same crossings, but joins them differently at saddles and in another order,
and scripts read the matrix.
"""

from collections.abc import Iterator

import numpy as np

from octport.runtime.errors import NotSupported
from octport.runtime.values import Array

# The sides of a cell, and the step to the cell beyond each. Rows run from TOP to BOTTOM.
TOP, RIGHT, BOTTOM, LEFT = range(4)
_BEYOND = ((-1, 0), (0, 1), (1, 0), (0, -1))
# Where a line leaves a cell that has a choice, by the side at which it came in.
_TURNS = ((RIGHT, LEFT, BOTTOM), (TOP, BOTTOM, LEFT), (LEFT, RIGHT, TOP), (BOTTOM, TOP, RIGHT))
Cells = dict[tuple[int, int], set[int]]


def levels(z: Array, wanted: Array | None) -> Array:
    """The heights of the lines: those in `wanted`, or that many between the extremes of `z`."""
    if wanted is not None and wanted.size != 1:
        return np.unique(wanted)
    finite = z[np.isfinite(z)]
    count = 10 if wanted is None else max(int(np.ceil(wanted.item())), 0)
    return np.linspace(finite.min(), finite.max(), count + 2)[1:-1] if finite.size else np.empty(0)


def grid(x: Array, y: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """The x and y of every point of a grid, from vectors or matrices."""
    return (
        x if x.shape == shape else np.broadcast_to(x.reshape(1, -1), shape),
        y if y.shape == shape else np.broadcast_to(y.reshape(-1, 1), shape),
    )


def lines(x: Array, y: Array, z: Array, heights: Array) -> Iterator[tuple[float, Array]]:
    """Each line's height, and its points as two rows."""
    for height in heights.ravel().tolist():
        for path in _paths(_crossed_cells(z, height), z.shape[0] - 2, z.shape[1] - 2):
            row, column, side = np.array(path).T
            first = row + (side == BOTTOM), column + (side == RIGHT)
            second = row + (side != TOP), column + (side != LEFT)
            share = (height - z[first]) / (z[second] - z[first])
            yield height, np.array([g[first] + share * (g[second] - g[first]) for g in (x, y)])


def matrix(x: Array, y: Array, z: Array, heights: Array, closed: bool = False) -> Array:
    """Each line as a column with its height and length, followed by its points.

    `closed` lines run on along the border, round what lies above them.
    """
    if not np.isfinite(z).all():
        raise NotSupported("the contour matrix of heights with NaN or Inf", "ask for no output")
    x, y = grid(x, y, z.shape)
    if closed:
        x, y = np.pad(x, 1, "edge"), np.pad(y, 1, "edge")
        z = np.pad(z, 1, constant_values=-np.finfo(float).max / 4)
    blocks = [np.c_[[height, line.shape[1]], line] for height, line in lines(x, y, z, heights)]
    return np.hstack(blocks) if blocks else np.empty((2, 0))


def _crossed_cells(z: Array, height: float) -> Cells:
    """The sides that the level crosses, for each cell that it passes through, row by row."""
    above = z >= height
    across, down = above[:, :-1] != above[:, 1:], above[:-1] != above[1:]
    crossed = np.stack([across[:-1], down[:, 1:], across[1:], down[:, :-1]], axis=-1)
    cells: Cells = {}
    for row, column, side in np.argwhere(crossed).tolist():
        cells.setdefault((row, column), set()).add(side)
    return cells


def _paths(cells: Cells, last_row: int, last_column: int) -> Iterator[list[tuple[int, int, int]]]:
    """Lines that start at the border, then loops; each as the cell sides that it crosses."""
    starts = [
        start
        for column in range(last_column + 1)
        for start in ((0, column, TOP), (last_row, column, BOTTOM))
    ]
    starts += [
        start
        for row in range(last_row + 1)
        for start in ((row, 0, LEFT), (row, last_column, RIGHT))
    ]
    starts += [(*cell, side) for cell in cells for side in (LEFT, BOTTOM, RIGHT, TOP)]
    for row, column, side in starts:
        path = [(row, column, side)]
        while side in (sides := cells.get((row, column), set())):
            sides.remove(side)
            side = next(turn for turn in _TURNS[side] if turn in sides)
            sides.remove(side)
            path.append((row, column, side))
            row, column, side = row + _BEYOND[side][0], column + _BEYOND[side][1], (side + 2) % 4
        if len(path) > 1:
            yield path
