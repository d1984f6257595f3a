"""When and where figures are seen: in windows, below a notebook cell, or in PNG files."""

import atexit
import os
import sys
import time
from pathlib import Path
from typing import Any

lazy from IPython.display import Image, display

from octport.runtime.errors import OctaveError
from octport.runtime.figures import model
from octport.runtime.figures.model import Node
lazy from octport.runtime.figures import windows
lazy from octport.runtime.figures.render import export

# A shorter pause is a step of an animation, not a picture to look at.
LOOKING_SECONDS = 1.0
# How many closed or drawn-over pictures are saved for one figure number.
EARLIER_LIMIT = 10


class _Session:
    def __init__(self) -> None:
        self.directory: Path | None = None
        self.enabled = True
        self.name = ""
        self.start: Path | None = None  # the folder that was current when the first figure opened
        self.earlier: dict[float, list[Node]] = {}
        self.left_out = 0
        self.windows: Any = None  # the windows module, once it is in use


_session = _Session()
_is_watching = False


def configure(directory: Path | None = None, enabled: bool = True, name: str = "figure") -> None:
    """Save figures in `directory` rather than show them, as `name`-1.png and so on.

    When not `enabled`, figures are recorded but neither shown nor saved; `print` still writes.
    """
    _session.directory = None if directory is None else Path(directory).absolute()
    _session.enabled, _session.name = enabled, name


def reset() -> None:
    """Forget every figure, default property and setting."""
    global _session
    for node in (*model.root.children, *model.root.parts.values()):
        model.remove(node)
    model.defaults.clear()
    if _session.windows:
        _session.windows.refresh([])
    _session = _Session()


def watch() -> None:
    """Arrange for figures to appear after each IPython cell, or else when Python exits."""
    global _is_watching
    _session.start = _session.start or Path.cwd()
    if not _is_watching:
        _is_watching = True
        if shell := _ipython():
            shell.events.register("post_execute", _after_cell)
        if not _in_notebook():
            atexit.register(finish)


def _after_cell() -> None:
    if _in_notebook():
        _show_inline(model.figures())
    else:
        refresh()


def _ipython() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _in_notebook() -> bool:
    return hasattr(_ipython(), "kernel") and _session.directory is None


def _wanted(figure: Node) -> bool:
    is_visible = figure["visible"] == "on" or _session.directory is not None
    return _session.enabled and is_visible and model.has_content(figure)


def _is_new(figure: Node) -> bool:
    """Whether a figure has changed since it was last shown inline or saved."""
    return _wanted(figure) and figure.props.get("_shown") != figure.version


def _show_inline(figures: list[Node]) -> None:
    for figure in filter(_is_new, figures):
        figure.props["_shown"] = figure.version
        sys.stdout.flush()
        width = round(export.inches(figure)[0] * 96)
        display(Image(export.to_bytes(figure, "png"), width=width))


def _windows() -> Any:
    """The module that shows windows, or None if figures go elsewhere."""
    if not _session.enabled or _session.directory is not None or _in_notebook():
        return None
    if _session.windows is None and any(figure["visible"] == "on" for figure in model.figures()):
        _session.windows = False
        has_server = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if has_server or sys.platform in ("win32", "darwin"):
            _session.windows = windows.are_available() and windows
    return _session.windows or None


def has_windows() -> bool:
    return _windows() is not None


def refresh() -> None:
    """Bring any windows up to date."""
    if windows := _windows():
        windows.refresh([figure for figure in model.figures() if figure["visible"] == "on"])


def wait(seconds: float | None) -> None:
    """Wait for `seconds`, or with None for Enter on a terminal, keeping any windows alive."""
    if seconds is None or seconds >= LOOKING_SECONDS:
        for figure in model.root.children:
            figure.props["_seen"] = True
    refresh()
    if (windows := _windows()) and windows.are_open():
        windows.wait(seconds)
    elif seconds:
        time.sleep(seconds)
    if seconds is None and sys.stdin and sys.stdin.isatty():
        sys.stdin.readline()


def before_erasing(node: Node) -> None:
    """Keep the picture of a figure before `node`, the figure or one of its axes, is emptied.

    A statement that erases a figure again and again is animating it, and its frames are not kept
    unless the script pauses on them. A notebook shows only the pictures that were paused on.
    """
    if not _session.enabled:
        return
    figure, statement = node.figure, _call_stack()
    erasers = figure.props.setdefault("_erasers", set())
    is_worth_keeping = figure.props.pop("_seen", False) or not (
        statement in erasers or _in_notebook()
    )
    erasers.add(statement)
    # Once the whole figure is kept, erasing its other subplots loses nothing more.
    erased = [node] if node.kind == "axes" else node.children
    if is_worth_keeping and any(len(a.children) > a.props.get("_kept", 0) for a in erased):
        before_closing(figure)
        for axes in figure.children:
            axes.props["_kept"] = len(axes.children)
    node.props.pop("_kept", None)


def _call_stack() -> int:
    frame: Any = sys._getframe()
    places = []
    while frame := frame.f_back:
        places.append((frame.f_code.co_filename, frame.f_lasti))
    return hash(tuple(places))


def before_closing(figure: Node) -> None:
    if _in_notebook():
        _show_inline([figure])
    elif _is_new(figure) and not _session.windows:
        pictures = _session.earlier.setdefault(figure.handle, [])
        if len(pictures) == EARLIER_LIMIT:
            pictures.pop()  # the newest picture matters more than those in the middle
            _session.left_out += 1
        pictures.append(figure.clone())


def finish() -> list[Path]:
    """Show the figures until their windows are closed, or save them. Returns the files written."""
    if _in_notebook():
        _show_inline(model.figures())
        return []
    pictures, _session.earlier = _session.earlier, {}
    for figure in filter(_is_new, model.figures()):
        pictures.setdefault(figure.handle, []).append(figure)
    if windows := _windows():
        refresh()
        windows.wait_until_closed()
        return []
    if not pictures or not _session.enabled:
        return []
    for figure in model.root.children:
        figure.props["_shown"] = figure.version
    return _save(pictures)


def _save(pictures: dict[float, list[Node]]) -> list[Path]:
    folder = _session.directory or (_session.start or Path.cwd()) / "figures"
    program = Path(sys.argv[0] if sys.argv else "")
    name = _session.name or (program.stem if program.suffix == ".py" else "figure")
    paths = []
    for number, series in sorted(pictures.items()):
        for position, figure in enumerate(series, 1):
            earlier = f"-{position:02}" if position < len(series) else ""
            try:
                paths.append(export.save_own(figure, folder, f"{name}-{number:.0f}{earlier}"))
            except OctaveError as error:
                _say(f"figure {number:.0f} was not saved: {error}")
    if not paths:
        return []
    what = f"{len(paths)} figures in {folder}" if len(paths) > 1 else f"1 figure as {paths[0]}"
    left_out, _session.left_out = _session.left_out, 0
    _say(f"saved {what}" + (f" ({left_out} more earlier pictures left out)" if left_out else ""))
    return paths


def _say(message: str) -> None:
    sys.stdout.flush()
    print(f"octport: {message}", file=sys.stderr)


def render_png(number: int) -> bytes:
    """The open figure `number` as a PNG image."""
    return export.to_bytes(model.find(number, "render_png").figure, "png")
