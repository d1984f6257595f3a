"""The rules by which a port is compared with Octave, and the choice between them."""

import codecs
import contextlib
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from octport.check.manifest import ManifestEntry, find_entry

GENERATED_HEADER = "# Ported from "
_SPECIAL_NUMBER = re.compile(r"(?<![A-Za-z_])(?:(inf|INF)|nan|NAN)(?![A-Za-z_])")


@dataclass(frozen=True, kw_only=True)
class ComparisonPolicy:
    """Each field is a freedom that the port has. A generated port has none of them."""

    name: str
    # Scripts and functions
    allows_other_text_layout: bool = False  # printed values are compared, not characters
    allows_other_display_layout: bool = False  # the same, but only in the display of a value
    allows_other_figure_style: bool = False  # plotted data, labels and scales are compared
    allows_other_file_layout: bool = False  # a table's values are compared, not its characters
    allows_python_libraries: bool = False  # numpy.random, time and SciPy's solvers are replayed
    # Scripts
    allows_other_variables: bool = False  # variables may be renamed, omitted or local to `main`
    allows_zero_based_indices: bool = False  # a variable that Octave uses as an index may be 1 less
    allows_other_call_structure: bool = False  # functions may take other arguments, in any order
    # Functions
    allows_other_calling_convention: bool = False  # 1-D vectors, and `int` for counts
    allows_edge_case_differences: bool = False  # empty or unusually shaped arguments
    # Of a migrated file: its signatures, and the variables that are renamed, 0-based or absent
    entry: ManifestEntry | None = None

    @property
    def is_generated(self) -> bool:
        """Whether the port has a source map and follows Octave 7.3. No rule depends on this."""
        return self == GENERATED

    def normalize_text(self, text: str) -> str:
        """With Python's `inf` and `nan` as Octave spells them, if the port may print those."""
        if not (self.allows_other_text_layout or self.allows_other_display_layout):
            return text
        return _SPECIAL_NUMBER.sub(lambda match: "Inf" if match[1] else "NaN", text)


GENERATED = ComparisonPolicy(name="generated")
HAND_WRITTEN = ComparisonPolicy(
    name="hand-written",
    allows_other_text_layout=True,
    allows_other_figure_style=True,
    allows_other_file_layout=True,
    allows_python_libraries=True,
    allows_other_variables=True,
    allows_zero_based_indices=True,
    allows_other_call_structure=True,
    allows_other_calling_convention=True,
    allows_edge_case_differences=True,
)
MIGRATED = ComparisonPolicy(
    name="migrated", allows_other_display_layout=True, allows_python_libraries=True
)


def select_policy(port: Path | Callable[..., Any]) -> ComparisonPolicy:
    """The policy for a port's file, or for a function by the file that defines it.

    Only removing the header, or the manifest's entry, selects `HAND_WRITTEN`: no edit to the code
    does.
    """
    if isinstance(port, Path):
        if entry := find_entry(port):
            return replace(MIGRATED, entry=entry)
        return GENERATED if _has_generated_header(port) else HAND_WRITTEN
    with contextlib.suppress(OSError, TypeError):  # a builtin, or a function without a file
        if (policy := select_policy(Path(inspect.getfile(inspect.unwrap(port))))) != HAND_WRITTEN:
            return policy
    return GENERATED if getattr(port, "is_port", False) else HAND_WRITTEN


def _has_generated_header(file: Path) -> bool:
    """A shebang, a licence comment or a blank line may precede the header."""
    for line in file.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines():
        if line.startswith(GENERATED_HEADER.encode()):
            return True
        if line.strip() and not line.startswith(b"#"):
            break
    return False
