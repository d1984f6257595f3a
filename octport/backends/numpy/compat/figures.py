"""Figure operations that depend on the run, histograms and colour maps."""

import re

import matplotlib.colors
import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike


def replace_axes(projection: str | None = None) -> plt.Axes:
    """Put an empty axes in the position of the current one and of its colour bar."""
    old = plt.gca()
    for plot in [*old.images, *old.collections]:
        if plot.colorbar:
            plot.colorbar.remove()
    cell, box = old.get_subplotspec(), old.get_position().bounds
    old.remove()
    if cell:
        return plt.gcf().add_subplot(cell, projection=projection)
    return plt.axes(box, projection=projection)


def clear_subplot(*cell: int | tuple[int, int]) -> None:
    """Remove each axes that partly overlaps `plt.subplot(*cell)`, as Octave's `subplot` does."""
    figure = plt.gcf()
    probe = figure.add_subplot(*cell)
    box = probe.get_position()
    probe.remove()
    for axes in figure.axes:
        if spec := axes.get_subplotspec():
            other = spec.get_topmost_subplotspec().get_position(figure)
            if other.overlaps(box) and not np.allclose(other, box):
                axes.remove()


def get_limits(axes: plt.Axes, letter: str) -> np.ndarray:
    """The limits of the axis "x" or "y". Automatic ones end at round numbers, as Octave's do."""
    span = axes.dataLim.intervalx if letter == "x" else axes.dataLim.intervaly
    if not getattr(axes, f"get_autoscale{letter}_on")() or not span[0] < span[1]:
        return np.sort(getattr(axes, f"get_{letter}lim")())
    if getattr(axes, f"get_{letter}scale")() == "log":
        return 10 ** np.array([np.floor(np.log10(span[0])), np.ceil(np.log10(span[1]))])
    for _ in range(2):  # the first limits may call for a longer step
        fifth = span[1] / 5 - span[0] / 5
        power = 10 ** np.floor(np.log10(fifth))
        step = power * [1, 2, 5, 10][np.searchsorted([2, 10, 50], (fifth / power) ** 2, "right")]
        span = step * np.array([np.floor(span[0] / step), np.ceil(span[1] / step)])
    return span


def get_plots(axes: plt.Axes) -> list:
    """The plots of `axes` that a legend can name, oldest first."""
    owners = {part: plot for plot in axes.containers for part in plot.get_children()}
    artists = [*axes.lines, *axes.patches, *axes.collections]
    ordered = [artist for artist in axes.get_children() if artist in artists]
    plots = {id(plot): plot for plot in (owners.get(artist, artist) for artist in ordered)}
    return [plot for plot in plots.values() if not hasattr(plot, "levels")]


def set_colormap(colors: np.ndarray) -> None:
    """Use the RGB rows of `colors` for the current image and for later ones."""
    name = f"custom {len(plt.colormaps)}"
    plt.colormaps.register(matplotlib.colors.ListedColormap(colors, name))
    plt.set_cmap(name)


def convert_tex(label: str) -> str:
    r"""Turn TeX symbols such as `\theta_0` into mathtext, and keep `$` as text."""
    letters = "alpha beta gamma delta epsilon zeta theta eta kappa lambda mu nu xi pi rho sigma tau"
    names = f"{letters} phi chi psi omega Gamma Delta Theta Lambda Sigma Phi Psi Omega"
    names += " infty pm times cdot leq geq neq approx circ partial nabla"
    symbol = rf"\\(?:{names.replace(' ', '|')})"
    script = r"[_^](?:\{[\w+-]+\}|[A-Za-z0-9](?![A-Za-z0-9]))"
    label = re.sub(rf"{symbol}(?:{script})?", r"$\g<0>$", label.replace("$", r"\$"))
    return re.sub(r"(?<!\\)\$\$", " ", label)


def break_curve(y: np.ndarray) -> np.ndarray:
    """`y` with NaN where `ezplot` draws nothing: at poles and at values that are not real."""
    curve = np.where(np.isfinite(y) & np.isreal(y), np.real(y), np.nan)
    ordered = np.sort(curve[~np.isnan(curve)])
    if len(ordered) >= 8:
        low, high = ordered[len(ordered) // 8 - 1], ordered[7 * len(ordered) // 8 - 1]
        sides = (curve > 2 * high - low).astype(int) - (curve < 2 * low - high)
        poles = np.flatnonzero((sides[:-1] * sides[1:] < 0) & (high > low))
        curve[poles] = curve[poles + 1] = np.nan
    return curve


def hist(
    values: ArrayLike, bins: ArrayLike = 10, total: float | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Counts and centres. `bins` is their number or the centres; an edge is in the bin below."""
    values = np.ravel(values).astype(float)
    values, centers = values[~np.isnan(values)], np.sort(np.ravel(bins))
    if centers.size == 1:
        count, finite = int(centers[0]), values[np.isfinite(values)]
        low, high = finite.min(), finite.max()
        centers = ((high - low) * np.arange(1, 2 * count, 2) + 2 * count * low) / (2 * count)
        if low == high:
            centers = low + np.arange(count) - (count - 1) // 2
    indices = np.searchsorted((centers[:-1] + centers[1:]) / 2, values)
    counts = np.bincount(indices, minlength=centers.size)
    return (counts if total is None else counts * total / counts.sum()), centers


def jet(count: int) -> np.ndarray:
    """The RGB rows of Octave's colour map from blue through cyan and yellow to red."""
    step = -(-count // 4)
    starts = -(-step // 2) - (count % 4 == 1) + np.array([step, 0, -step])
    ramps = (np.arange(1, count + 1)[:, None] - starts) / step
    return ramps.clip(0, 1) - (ramps - 2).clip(0, 1)


def hot(count: int) -> np.ndarray:
    """The RGB rows of Octave's colour map from black through red and yellow to white."""
    step = 3 * count // 8
    lengths = np.maximum([step, step, count - 2 * step], 1)
    return ((np.arange(1, count + 1)[:, None] - step * np.arange(3)) / lengths).clip(0, 1)


def line_colors(count: int) -> np.ndarray:
    """The RGB rows of the colours that Octave gives to successive lines."""
    red = [0, 0.85, 0.929, 0.494, 0.466, 0.301, 0.635]
    green = [0.447, 0.325, 0.694, 0.184, 0.674, 0.745, 0.078]
    blue = [0.741, 0.098, 0.125, 0.556, 0.188, 0.933, 0.184]
    colors = np.column_stack([red, green, blue])[np.arange(count) % len(red)]
    return colors if count != 1 else np.array([[0.0, 0.0, 1.0]])
