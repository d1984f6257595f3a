"""Three-way merges of text files and notebooks, which keep the form of the user's file."""

import codecs
import copy
import difflib
import json
import re
import uuid
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, NamedTuple

lazy from merge3 import Merge3

_EDITED_LABEL, _GENERATED_LABEL = "your edits", "migrated again"
_CONFLICT_MARKER = re.compile(rf"^(<{{7}} {_EDITED_LABEL}|>{{7}} {_GENERATED_LABEL})", re.M)
_LINE = re.compile(".*\n")  # `str.splitlines` also splits at a form feed
_CELL_SEPARATOR = re.compile(r"^\0(\w+)\n", re.MULTILINE)


class UnmergeableFile(ValueError):
    """The file is not UTF-8 text, or not a notebook."""


class _Cell(NamedTuple):
    type: str
    source: str


def normalize_content(path: PurePath, data: bytes) -> str:
    """The text that is compared and merged. Editors and Jupyter change the rest on their own.

    It has no BOM and no CRLF. Of a notebook it has only each cell's type and source.
    """
    try:
        text = data.decode("utf-8-sig")
        if path.suffix == ".ipynb":
            cells = _list_cells(json.loads(text))
            text = "".join(f"\0{cell.type}\n{cell.source}\n" for cell in cells)
    except (ValueError, LookupError, TypeError) as error:
        raise UnmergeableFile(str(error)) from None
    text = text.replace("\r\n", "\n")
    return text if text.endswith("\n") or not text else text + "\n"


def extract_code(path: PurePath, text: str) -> str:
    """The Python in a normalized module or notebook."""
    if path.suffix != ".ipynb":
        return text
    return "\n".join(cell.source for cell in _split_cells(text) if cell.type == "code")


def has_conflict_markers(text: str) -> bool:
    return bool(_CONFLICT_MARKER.search(text))


def merge_texts(base: str, edited: str, generated: str) -> str:
    """Both sides of a conflict are kept, between markers."""
    merge = Merge3(_LINE.findall(base), _LINE.findall(edited), _LINE.findall(generated))
    return "".join(merge.merge_lines(_EDITED_LABEL, _GENERATED_LABEL))


def measure_similarity(first: str, second: str) -> float:
    """From 0 to 1, by words."""
    return difflib.SequenceMatcher(None, first.split(), second.split()).ratio()


def encode_like(path: PurePath, text: str, original: bytes) -> bytes:
    """The inverse of `normalize_content`, with the BOM, newlines and outputs of `original`."""
    if path.suffix == ".ipynb":
        notebook = json.loads(original)
        notebook["cells"] = list(_update_cells(notebook, _split_cells(text)))
        text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    if 2 * original.count(b"\r\n") > original.count(b"\n"):
        text = text.replace("\n", "\r\n")
    return text.encode("utf-8-sig" if original.startswith(codecs.BOM_UTF8) else "utf-8")


def _list_cells(notebook: dict[str, Any]) -> list[_Cell]:
    return [_Cell(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]


def _split_cells(text: str) -> list[_Cell]:
    leading_text, *parts = _CELL_SEPARATOR.split(text)
    parts = ["code", leading_text, *parts] if leading_text else parts
    return [
        _Cell(cell_type, source.removesuffix("\n"))
        for cell_type, source in zip(parts[::2], parts[1::2], strict=True)
    ]


def _update_cells(notebook: dict[str, Any], merged: list[_Cell]) -> Iterable[dict[str, Any]]:
    """A cell keeps its id, metadata and attachments, and its outputs if it is unchanged."""
    matcher = difflib.SequenceMatcher(None, _list_cells(notebook), merged, autojunk=False)
    for tag, start, end, merged_start, merged_end in matcher.get_opcodes():
        originals = notebook["cells"][start:end]
        if tag == "equal":
            yield from originals
            continue
        for cell_type, source in merged[merged_start:merged_end]:
            cell = {"cell_type": cell_type, "id": uuid.uuid4().hex[:8], "metadata": {}}
            if candidates := [other for other in originals if other["cell_type"] == cell_type]:
                original = max(candidates, key=lambda other: _compare_sources(other, source))
                originals.remove(original)
                cell = copy.copy(original)
            cell["source"] = source.splitlines(keepends=True)
            yield cell | ({"execution_count": None, "outputs": []} if cell_type == "code" else {})


def _compare_sources(cell: dict[str, Any], source: str) -> float:
    return measure_similarity("".join(cell["source"]), source)
