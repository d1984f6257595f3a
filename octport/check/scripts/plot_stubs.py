"""No-op plotting functions for scripts that show thousands of figures, at 0.1 s each in Octave.

They replace the real ones after the last snapshot, and only if that cannot change another result.
"""

from pathlib import Path

from octport.check.scripts.octave_source import find_names, parse_reachable_sources
from octport.runtime import builtin_index
from octport.syntax import nodes as n

MAX_PAUSES = 100  # that wait for a key: a slide show, as opposed to an animation
_RETURN_HANDLES = {"image", "imagesc", "imshow", "plot", "plot3", "scatter", "surf", "mesh"}
_RETURN_HANDLES |= {"title", "xlabel", "ylabel", "zlabel", "legend"}
_RETURN_SETTINGS = {"axis", "colormap", "xlim", "ylim", "zlim", "grid", "hold"}
_INDEPENDENT = {"figure", "subplot", "close", "clf", "drawnow", "gray", "hsv", "jet"}
_DYNAMIC = {"eval", "evalc", "evalin", "feval", "str2func", "addpath", "cd", "run", "source"}
_NOOP = "function handle = {} (varargin)\n  if nargout, handle = -1.5; end\nend\n"


def is_plotting(name: str) -> bool:
    return ".plotting" in builtin_index.get_module_name(name)


def write_noop_functions(script: Path, output_directory: Path) -> None:
    """Create `output_directory` and fill it, unless `script` could observe the replacement."""
    trees = parse_reachable_sources(script)
    names = find_names(*trees)
    replaced = names & (_RETURN_HANDLES | _RETURN_SETTINGS)
    if not replaced or names & {"delete", *_DYNAMIC}:
        return
    nodes = list(n.walk(*trees))
    commands = {_get_callee(node.value) for node in nodes if isinstance(node, n.ExprStmt)}
    references = [node for node in nodes if isinstance(node, n.Name | n.HandleRef)]
    if any(node.name in _RETURN_SETTINGS and node not in commands for node in references):
        return
    if not any(map(is_plotting, names - replaced - _INDEPENDENT)):
        output_directory.mkdir()
        for name in replaced:
            (output_directory / f"{name}.m").write_text(_NOOP.format(name), encoding="utf-8")


def _get_callee(value: n.Expr) -> n.Expr:
    return value.base if isinstance(value, n.Index) else value
