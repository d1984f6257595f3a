"""Figures in windows, through whichever interactive backend matplotlib finds."""

import select
import sys
import time
from contextlib import suppress
from typing import Any
lazy import msvcrt

from matplotlib import pyplot
from matplotlib.backends import backend_registry

from octport.runtime.figures import model
from octport.runtime.figures.model import Node
from octport.runtime.figures.render import canvas, export

_SLICE_SECONDS = 0.02
# Each figure's window, and the version of the figure that it shows.
_open: dict[Node, tuple[Any, int]] = {}


def are_available() -> bool:
    framework = backend_registry.resolve_backend(pyplot.get_backend())[1]
    return framework not in (None, "headless")


def are_open() -> bool:
    return bool(_open)


def refresh(figures: list[Node]) -> None:
    for figure in [figure for figure in _open if figure not in figures]:
        pyplot.close(_open.pop(figure)[0])
    for figure in figures:
        window, version = _open.get(figure) or (_new_window(figure), -1)
        _open[figure] = window, figure.version
        if version != figure.version:
            number = f"Figure {figure.handle:.0f}" if figure["numbertitle"] == "on" else ""
            window.canvas.manager.set_window_title(
                ": ".join(filter(None, (number, figure["name"])))
            )
            window.clear()
            with canvas.style():
                canvas.draw(figure, window)
                window.canvas.draw()
    _handle_events()


def _handle_events() -> None:
    for window, _ in list(_open.values()):
        window.canvas.flush_events()


def _new_window(figure: Node) -> Any:
    def on_close(event: Any) -> None:
        # As in Octave, closing the window closes the figure.
        if _open.pop(figure, None) and model.nodes.get(figure.handle) is figure:
            model.remove(figure)

    window = pyplot.figure(figsize=export.inches(figure))
    window.canvas.mpl_connect("close_event", on_close)
    window.show()
    return window


def _key_is_waiting() -> bool:
    if not sys.stdin or not sys.stdin.isatty():
        return True
    if sys.platform == "win32":
        return msvcrt.kbhit()
    return bool(select.select([sys.stdin], [], [], 0)[0])


def wait(seconds: float | None) -> None:
    end = time.monotonic() + (float("inf") if seconds is None else seconds)
    while (left := end - time.monotonic()) > 0:
        if seconds is None and (not _open or _key_is_waiting()):
            return
        _handle_events()
        time.sleep(min(left, _SLICE_SECONDS))


def wait_until_closed() -> None:
    if _open:
        sys.stdout.flush()
        print("octport: close the figure windows to finish", file=sys.stderr)
    # Not the toolkit's own loop, which in Tk does not notice Ctrl-C.
    with suppress(KeyboardInterrupt):
        while _open:
            _handle_events()
            time.sleep(_SLICE_SECONDS)
