"""Reducing Octave's and NumPy's displays of a value to its elements, in row-major order."""

import re

from octport.check.scripts.text import NUMBER

_COLUMN_HEADER = re.compile(r" Columns? (\d+)(?: (?:through|and) \d+)?:")
_PAGES = re.compile(r"(?m)(?:^ans\(:,:,\d+\) =\n+(?: .*\n)+\n*)+")
_UNSIGNED = r"(?:\d+\.?\d*(?:e[-+]?\d+)?|Inf|inf|NaN|nan)"
_IMAGINARY_PART = re.compile(rf"(?<=[\d.fNn]) *([-+]) *({_UNSIGNED}) *[ij]\b")
_PURE_IMAGINARY = re.compile(rf"(?<![\w.])(-?{_UNSIGNED})j\b")
_ANNOTATION = re.compile(
    r"""(?mx)
    ^\ *ans\(:,:(?:,\d+)+\)(?=\ =)        # a page of an N-D array
    | ^\ *\[\d+(?:,\d+)+\](?=\ =)         # the index of a cell
    | (?<=[\]}"])\(\d+(?:x\d+)+\)         # the size of an empty value
    | \d+(?:x\d+)+(?=\ struct\ array)
    | (?:^|(?<==\ ))@\(.*                 # the text of a function handle
    | <function\ .*?>
    | \bnp\.\w+(?=\() | \b(?:array|namespace)(?=\() | \bdtype=\S+ | \bshape=\([\d,\ ]*\)
    """
)
_NOISE = 1e-12


def remove_layout(text: str, reorder_pages: bool = False) -> str:
    """With `reorder_pages`, a 3-D array's elements are put in the order that NumPy prints."""
    text = _join_column_blocks(text)
    if reorder_pages:
        text = _PAGES.sub(_reorder_pages, text)
    text = _IMAGINARY_PART.sub(_format_imaginary_part, _ANNOTATION.sub("", text))
    return _PURE_IMAGINARY.sub(lambda match: f"0 {match[1]}" if float(match[1]) else "0", text)


def _format_imaginary_part(match: re.Match[str]) -> str:
    """Octave displays a complex array as real if it can, and NumPy does not."""
    return "" if float(match[2]) < _NOISE else f" {match[1].strip('+')}{match[2]}"


def _join_column_blocks(text: str) -> str:
    """Octave splits a wide matrix into blocks of columns."""
    lines: list[str] = []
    first_row = row_count = 0
    row_index = None  # in the current block; None outside a split matrix
    is_first_block = False
    for line in text.split("\n"):
        if header := _COLUMN_HEADER.fullmatch(line):
            if is_first_block := header[1] == "1":
                first_row, row_count = len(lines), 0
            row_index = 0
        elif row_index is None:
            lines.append(line)
        elif not line:
            row_index = None if row_index else 0
        elif is_first_block:
            lines.append(line)
            row_count = row_index = row_index + 1
        elif row_index < row_count:
            lines[first_row + row_index] += line
            row_index += 1
        else:
            lines.append(line)
            row_index = None
    return "\n".join(lines)


def _reorder_pages(match: re.Match[str]) -> str:
    pages = [
        NUMBER.findall(page) for page in re.split(r"ans\(:,:,\d+\) =", match[0]) if page.strip()
    ]
    return " ".join(token for tokens in zip(*pages, strict=False) for token in tokens) + "\n"
