"""The Octave functions that are replaced while a script is checked."""

from octport.bridge.install import shield
from octport.check.oracle import Oracle

DRAWS = ("rand", "randn", "rande")
CLOCKS = ("tic", "toc", "time", "cputime", "clock", "now", "date", "tempname")
CLOCK_STEP = 2**-16  # seconds; with such readings of `clock`, no way to subtract them rounds
FIGURE_EVENTS = ("pause", "drawnow", "close", "clf")
FIGURE_WRITERS = ("print", "saveas")
MINIMIZERS = ("fminunc", "fminsearch", "fminbnd")
ROOT_FINDERS = ("fzero", "fsolve")
QUADRATURES = (
    *("quad", "quadv", "quadl", "quadgk", "quadcc", "quad2d", "dblquad", "triplequad"),
    *("integral", "integral2", "integral3"),
)
ODE_SOLVERS = ("ode45", "ode23", "ode23s", "ode15s", "lsode")
SOLVERS = (*MINIMIZERS, *ROOT_FINDERS, *QUADRATURES, *ODE_SOLVERS)

_NAMES_BY_KIND = {
    "random": ("randi", "randperm"),
    "seed": ("rng",),
    "clock": CLOCKS,
    "solver": SOLVERS,
    "input": ("input",),
    "snapshot": FIGURE_EVENTS,
    "figure_file": FIGURE_WRITERS,
    "exit": ("exit", "quit"),
    "noop": ("clc", "beep", "waitforbuttonpress", "kbhit"),
}
_STUB = """function varargout = {name} (varargin)
  varargout = octport_stub ("{kind}", "{name}", nargout, varargin);
end
"""
# Scripts draw random numbers in hot loops, so these stubs are as short as possible.
_DRAW_STUB = """function varargout = {name} (varargin)
  if (nargin && ischar (varargin{{1}}))
    varargout = octport_draw ("{name}", nargout, varargin);
  else
    varargout = {{builtin("{name}", varargin{{:}})}};
    octport_log ("{name}", varargout{{1}}(:));
  end
end
"""

SOURCES = {name: shield(_DRAW_STUB.format(name=name)) for name in DRAWS} | {
    name: _STUB.format(name=name, kind=kind)
    for kind, names in _NAMES_BY_KIND.items()
    for name in names
}
# What `input` returns, cyclically: as a number, and with "s". They are small, and end most menus.
INPUT_ANSWERS = (("3", "2", "4", "1", "5", "0"), ("3", "2", "n", "1", "q", "0"))


def get_input_answers(oracle: Oracle) -> tuple[tuple[str, ...], ...]:
    return (oracle.input_lines,) * 2 if oracle.input_lines else INPUT_ANSWERS
