"""Reading the figures of a port that uses matplotlib directly, in the form of `snapshot`."""

import itertools
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

import matplotlib.animation
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.category import StrCategoryFormatter
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer, ErrorbarContainer, StemContainer
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import Wedge
from matplotlib.ticker import FixedFormatter, FuncFormatter
from mpl_toolkits.mplot3d import Axes3D

from octport.check.scripts.execution_trace import MAX_SNAPSHOTS
from octport.check.scripts.figures import Data

_DATA = "_octport_data"  # on an artist: the arguments that matplotlib does not keep
_ENTRIES = "_octport_entries"  # on a legend: each artist with its label
_LIMITS = "_octport_limits"  # on an axes: by the name of each pair of limits, the ends that are set
_LIMIT_KEYWORDS = ("left", "bottom", "xmin", "ymin"), ("right", "top", "xmax", "ymax")


def install_hooks(take_snapshot: Callable[[str], None]) -> None:
    """Take a snapshot whenever a figure is shown, saved or discarded. Nothing waits."""
    animations: list[Callable[[], None]] = []

    def hook(event: str, action: Callable[..., Any]) -> Callable[..., Any]:
        def stub(*args: Any, **kwargs: Any) -> Any:
            take_snapshot(event)
            return action(*args, **kwargs)

        return stub

    def show(*args: Any, **kwargs: Any) -> None:
        while animations:
            animations.pop(0)()
        take_snapshot("show")
        if kwargs.get("block", not args and not plt.isinteractive()):
            close("all")

    class Animation:
        def __init__(self, fig: Any, func: Any, frames: Any = None, **options: Any) -> None:
            def play() -> None:
                (options.get("init_func") or (lambda: None))()
                for frame in itertools.islice(_iterate_frames(frames), MAX_SNAPSHOTS):
                    func(frame, *options.get("fargs") or ())
                    take_snapshot("drawnow")

            animations.append(play)

        def save(self, *args: Any, **kwargs: Any) -> None:
            show(block=False)

    close, plt.show = plt.close, show
    matplotlib.animation.FuncAnimation = Animation  # type: ignore[misc, assignment]
    plt.pause = hook("pause", lambda interval: None)
    plt.draw = hook("drawnow", lambda: None)
    FigureCanvasBase.flush_events = hook("drawnow", lambda canvas: None)  # type: ignore[method-assign, assignment]
    Figure.savefig = hook("print", Figure.savefig)  # type: ignore[method-assign]
    plt.close, plt.clf, plt.cla = (hook("close", action) for action in (close, plt.clf, plt.cla))
    _record_legend_entries()
    for name in ("xlim", "ylim"):
        _record_limits(name)
    for name in ("contour", "contourf", "pcolor", "pcolormesh"):
        _record_arguments(Axes, name, _read_grid)
    for name in ("plot_surface", "plot_wireframe"):
        _record_arguments(Axes3D, name, _read_grid)
    _record_arguments(Axes3D, "scatter", lambda args: _create_series("scatter", args[:3]))
    _record_arguments(Axes, "fill", lambda args: _create_series("patch", args[:2]))
    _record_arguments(Axes, "fill_between", lambda args: _create_series("area", args[:2]))
    _record_arguments(Axes, "quiver", lambda args: _create_series("quiver", args[:4], "xyuv"))
    _record_arguments(Axes3D, "quiver", lambda args: _create_series("quiver", args[:6], "xyzuvw"))


def _iterate_frames(frames: Any) -> Iterator[Any]:
    if frames is None:
        return itertools.count()
    return iter(
        range(frames) if isinstance(frames, int) else frames() if callable(frames) else frames
    )


def _record_legend_entries() -> None:
    initialize = Legend.__init__

    @wraps(initialize)
    def record(legend: Any, parent: Any, handles: Any, labels: Any, **kwargs: Any) -> None:
        handles, labels = list(handles), list(labels)
        setattr(legend, _ENTRIES, list(zip(handles, labels, strict=False)))
        initialize(legend, parent, handles, labels, **kwargs)

    Legend.__init__ = record  # type: ignore[method-assign, assignment]


def _record_limits(name: str) -> None:
    set_limits = getattr(Axes, f"set_{name}")

    @wraps(set_limits)
    def record(axes: Any, *args: Any, **kwargs: Any) -> Any:
        if (args or kwargs) and kwargs.get("auto", False) is False:  # not by autoscaling
            pair = args[0] if args and np.ndim(args[0]) else (*args, None, None)[:2]
            ends = (
                next((kwargs[key] for key in keys if key in kwargs), value)
                for keys, value in zip(_LIMIT_KEYWORDS, pair, strict=True)
            )
            is_set = vars(axes).setdefault(_LIMITS, {}).setdefault(name, np.zeros(2, bool))
            is_set |= [end is not None for end in ends]
        return set_limits(axes, *args, **kwargs)

    setattr(Axes, f"set_{name}", record)


def _record_arguments(owner: type, name: str, read: Callable[[tuple[Any, ...]], Data]) -> None:
    draw = getattr(owner, name)

    @wraps(draw)
    def record(axes: Any, *args: Any, **kwargs: Any) -> Any:
        result = draw(axes, *args, **kwargs)
        if args:
            setattr(result[0] if isinstance(result, list) else result, _DATA, read(args))
        return result

    setattr(owner, name, record)


def _read_grid(args: tuple[Any, ...]) -> Data:
    return _create_series("surface", args[:3], "xyz" if len(args) > 2 else "z")


def _create_series(kind: str, columns: Any, letters: str = "xyz") -> Data:
    pairs = zip(letters, columns, strict=False)
    return {"kind": kind, **{f"{letter}data": np.array(column) for letter, column in pairs}}


def snapshot() -> list[Data]:
    return [
        {
            "number": manager.num,
            "axes": [
                _read_axes(a) for a in manager.canvas.figure.axes if not hasattr(a, "_colorbar")
            ],
        }
        for manager in plt._pylab_helpers.Gcf.get_all_fig_managers()
    ]


def _read_axes(axes: Any) -> Data:
    is_3d = isinstance(axes, Axes3D)
    legends = filter(None, [axes.get_legend(), *axes.figure.legends])
    entries = [entry for legend in legends for entry in getattr(legend, _ENTRIES)]
    labels = {
        id(artist): str(label)
        for handle, label in entries
        for artist in (handle, *(handle if isinstance(handle, tuple) else ()))
    }
    artists = list(_iterate_artists(axes))
    # A legend skips contours, so an empty line may take the entry of each.
    proxies = (line for line in axes.lines if not np.size(line.get_xdata()) and id(line) in labels)
    contours = (artist for artist in axes.collections if isinstance(artist, ContourSet))
    labels |= {id(plot): labels[id(proxy)] for plot, proxy in zip(contours, proxies, strict=False)}
    # A legend that is made of proxy artists does not say which entry belongs to which series.
    default_label = "" if any(id(artist) in labels for artist, _ in artists) else None
    return {
        "title": axes.get_title() or axes.get_title("left") or axes.get_title("right"),
        "suptitle": axes.figure.get_suptitle(),
        "xlabel": axes.get_xlabel(),
        "ylabel": axes.get_ylabel(),
        "zlabel": axes.get_zlabel() if is_3d else "",
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "zscale": axes.get_zscale() if is_3d else "linear",
        **{f"{letter}ticklabel": _get_tick_labels(axes, letter) for letter in "xyz"},
        **_read_limits(axes),
        "legend": [str(label) for _, label in entries],
        "children": [
            data | {"displayname": labels.get(id(artist), default_label)}
            for artist, data in artists
        ],
    }


def _get_tick_labels(axes: Any, letter: str) -> list[str]:
    """Those that the port chose, or the names of its categories."""
    axis: Any = getattr(axes, f"{letter}axis", None)
    formatter = axis and axis.get_major_formatter()
    if not isinstance(formatter, FixedFormatter | FuncFormatter | StrCategoryFormatter):
        return []
    return list(formatter.format_ticks(axis.get_majorticklocs()))


def _read_limits(axes: Any) -> Data:
    """An end that the port left automatic is NaN. A polar axes sets its own limits."""
    limits: Data = {}
    for name, is_set in getattr(axes, _LIMITS, {}).items():
        if axes.name != "polar" and not getattr(axes, f"get_autoscale{name[0]}_on")():
            ends = np.where(is_set, getattr(axes, f"get_{name}")(), np.nan)
            limits |= {name: ends, f"{name}mode": "manual"}
    return limits


def _iterate_artists(axes: Any) -> Iterator[tuple[Any, Data]]:
    decorations: set[Any] = set()
    for container in axes.containers:
        if isinstance(container, BarContainer):
            axis = int(container.orientation == "horizontal")
            centers = [bar.get_center()[axis] for bar in container]
            yield container, _create_series("bar", [centers, container.datavalues])
        elif isinstance(container, ErrorbarContainer):
            decorations.update(container.lines[1])
            if container.has_yerr and (segments := container.lines[2][-1].get_segments()):
                bounds = np.array([segment[:, 1] for segment in segments if len(segment)])
                yield container, {"kind": "error bounds", "bounds": bounds}
        elif isinstance(container, StemContainer):
            decorations.add(container.baseline)
    for line in axes.lines:
        if line not in decorations:
            yield line, _create_series("line", _get_line_data(axes, line))
    for artist in (*axes.collections, *axes.patches):
        decorations.update(getattr(artist, "labelTexts", ()))  # of contours
        if hasattr(artist, _DATA):
            yield artist, getattr(artist, _DATA)
        elif isinstance(artist, PathCollection):
            yield artist, _create_series("scatter", np.transpose(artist.get_offsets()))
    if wedges := [patch for patch in axes.patches if isinstance(patch, Wedge)]:
        fractions = [(wedge.theta2 - wedge.theta1) / 360 for wedge in wedges]
        yield wedges[0], {"kind": "pie", "fractions": np.array(fractions)}
    for image in axes.images:
        yield image, {"kind": "image", "cdata": np.array(image.get_array())}
    for text in axes.texts:
        if text not in decorations:
            yield text, {"kind": "text", "string": text.get_text()}


def _get_line_data(axes: Any, line: Any) -> Any:
    if hasattr(line, "get_data_3d"):
        return line.get_data_3d()
    x, y = line.get_xydata().T
    return (y * np.cos(x), y * np.sin(x)) if axes.name == "polar" else (x, y)
