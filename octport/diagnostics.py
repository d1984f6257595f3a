"""Problems found in a source file, each with its place, an excerpt and advice."""

from typing import NamedTuple


class Diagnostic(NamedTuple):
    path: str
    line: int  # from 1
    column: int  # from 0
    message: str
    advice: str = ""
    excerpt: str = ""  # the source line
    severity: str = "error"  # an "error" stops its file; a "warning" or "note" does not

    def __str__(self) -> str:
        lines = [f"{self.path}:{self.line}: {self.severity}: {self.message}"]
        if self.excerpt.strip():
            start = max(0, self.column - 60)
            shown = self.excerpt[start : start + 120].replace("\t", " ").rstrip()
            lines += [f"    {shown}", f"    {' ' * (self.column - start)}^"]
        if self.advice:
            lines.append(f"    help: {self.advice}")
        return "\n".join(lines)


class SourceError(Exception):
    """A file cannot be ported, for the reasons in `diagnostics`."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = diagnostics
