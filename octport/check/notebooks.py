"""A migrated script that was written as a notebook, as Python source."""

import json
import re
from pathlib import Path

NOTEBOOK_SUFFIX = ".ipynb"
_IPYTHON_COMMAND = re.compile(r"(?m)^[%!].*")
_KEEPS_FIGURES = re.compile(r"(?m)^%config InlineBackend\.close_figures *= *False")


def read_port_code(port: Path, shows_figures: bool = False) -> bytes:
    """With `shows_figures`, each cell of a notebook ends by showing its figures, as in Jupyter."""
    if port.suffix != NOTEBOOK_SUFFIX:
        return port.read_bytes()
    cells = json.loads(port.read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    closes_figures = not any(map(_KEEPS_FIGURES.search, sources))
    ending = f"__import__('matplotlib.pyplot').pyplot.show(block={closes_figures})\n"
    lines = (f"{_IPYTHON_COMMAND.sub('', source)}\n{ending * shows_figures}" for source in sources)
    return "".join(lines).encode()
