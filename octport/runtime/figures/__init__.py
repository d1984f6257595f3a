"""Figures: a light model that the plotting builtins record into, drawn only when it must be seen.

Every run imports this package, so it loads neither matplotlib nor the code that reads the model.
"""

from octport.runtime.figures.viewer import configure, finish, render_png, reset, wait
lazy from octport.runtime.figures.data import snapshot
lazy from octport.runtime.figures.handles import is_handle

__all__ = ["configure", "finish", "is_handle", "render_png", "reset", "snapshot", "wait"]
