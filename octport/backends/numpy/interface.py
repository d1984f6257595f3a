"""What the back end tells `migration` about the code that it emits."""

from pathlib import Path
from typing import NamedTuple

from octport.backends.numpy.representation import Representation


class Signature(NamedTuple):
    """One way to call a migrated function. It returns every output, several as a tuple."""

    parameters: tuple[Representation, ...]  # of the arguments that are passed
    results: tuple[Representation, ...]


class StandaloneModule(NamedTuple):
    source: Path
    name: str  # of the Python module
    text: str  # not yet formatted by ruff; `# %%` starts a cell
    is_script: bool
    imports: list[str]  # the stems of the other .m files that it needs
    packages: set[str]  # the top-level packages that it imports, the standard library's too
    helpers: set[str]  # the functions of `octave_compat` that it imports
    python_names: dict[str, str]  # of each function, and of each variable of a script
    signatures: dict[str, list[Signature]]  # by the Octave name of each function
    # Of a script: each variable's representation at the end, and those that are 1 less than
    # Octave's. A variable that is absent here was a dead store or a loop's unused counter.
    variables: dict[str, Representation]
    zero_based: set[str]


class ContainerLayout(NamedTuple):
    """How values are held within structs and cells, throughout a program.

    By default a value there has the representation of its own shape.
    """

    matrix_fields: frozenset[str] = frozenset()  # whose numeric values are always 2-D
    vector_fields: frozenset[str] = frozenset()  # whose numeric values are 1-D, even a scalar
    cells_hold_matrices: bool = False  # a numeric vector within a cell is 2-D
