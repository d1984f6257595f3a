"""A script's port as a Jupyter notebook, with a cell for each `%%` section."""

import ast
import json
import re
from pathlib import Path

lazy from nbformat import NotebookNode, v4

from octport.backends.python.modules import PythonModule
from octport.porting.origins import compute_fingerprint


def create_notebook(text: str) -> NotebookNode:
    cells = []
    for section in _split_sections(text):
        if heading := re.match(r"# %%(.*)\n", section):
            title, section = heading[1].strip(" =-%#"), section[heading.end() :]
            # Escaped, so that a comment stays text and cannot become markup.
            escaped = re.sub(r"[\\`*_\[\]<>$&|~]", lambda match: f"&#{ord(match[0])};", title)
            cells += [v4.new_markdown_cell("## " + escaped)] if title else []
        cells += [v4.new_code_cell(section.strip("\n"))] if section.strip() else []
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _split_sections(text: str) -> list[str]:
    """Split at each `# %%` line that is outside every statement and string."""
    statements = ast.parse(text).body
    sections = [""]
    for number, line in enumerate(re.findall(".*\n|.+", text), 1):
        if re.match("# %%( |$)", line) and not any(
            statement.lineno < number <= (statement.end_lineno or 0) for statement in statements
        ):
            sections.append("")
        sections[-1] += line
    return sections


def serialize_notebook(notebook: NotebookNode) -> str:
    return v4.writes(notebook) + "\n"


def format_notebook(port: PythonModule) -> str:
    notebook = create_notebook(port.text)
    fingerprint = _fingerprint_cells([cell.source for cell in notebook.cells])
    notebook.metadata["octport"] = {"source": port.source.name, "fingerprint": fingerprint}
    return serialize_notebook(notebook)


def _fingerprint_cells(sources: list[str]) -> str:
    return compute_fingerprint("\0".join(sources))


def find_protection(path: Path) -> str | None:
    """Why an existing notebook must not be overwritten, if it must not."""
    try:
        notebook = json.loads(path.read_bytes())
        mark = notebook["metadata"]["octport"]["fingerprint"]
        cells = notebook["cells"]
        if any(cell.get("outputs") for cell in cells):
            return "it holds the results of a run"
        return (
            None
            if _fingerprint_cells(["".join(cell["source"]) for cell in cells]) == mark
            else "it has been edited"
        )
    except ValueError, LookupError, TypeError:
        return "octport did not write it"
