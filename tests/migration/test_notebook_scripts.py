import json
from pathlib import Path

from octport.migration.notebook_scripts import format_notebook

DRAW = """\
import matplotlib.pyplot as plt


def draw(x):
    plt.figure()
    plt.plot(x)
"""
SCRIPT = """\
import sys

import matplotlib.pyplot as plt

from draw import draw

# %% Data
draw([1, 2])
plt.show(block=False)  # look at it
if sys.stdin.isatty():
    input()

# %% Fit
plt.plot([2, 1])
plt.show(block=False)

# %% Other
draw([3, 4])
"""


def list_cells(script, function):
    modules = {Path("main.py"): script, Path("draw.py"): function}
    notebook = json.loads(format_notebook(Path("main.py"), modules))
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def test_a_figure_is_drawn_within_one_cell():
    assert list_cells(SCRIPT, DRAW) == [
        "import matplotlib.pyplot as plt\n\nfrom draw import draw",
        "## Data",
        "draw([1, 2])\n# look at it\n\n# Fit\nplt.plot([2, 1])\nplt.show(block=False)",
        "## Other",
        "draw([3, 4])",
    ]


def test_figures_stay_open_if_a_function_shows_them():
    cells = list_cells(SCRIPT, DRAW + "    plt.show(block=False)\n")
    assert cells[0].endswith("%config InlineBackend.close_figures = False")
