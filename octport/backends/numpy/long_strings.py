"""Splitting a string that is too long for a line into adjacent literals, as no formatter does."""

import re

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.printer import format_expression
from octport.backends.numpy.forms.concatenated_text import Piece, merge_literals, split_pieces

_INDENTATION = 4
_WORD = re.compile(r"[^ \n]+[ \n]*|[ \n]+")


def split_long_strings(lines: list[Line], width: int) -> list[Line]:
    """`width` is the number of columns that `lines` may take."""
    inner_width = width - _INDENTATION  # the formatter indents an argument on a line of its own
    return [
        line._replace(
            code=line.code and _split_within(line.code, inner_width),
            body=line.body and split_long_strings(line.body, inner_width),
        )
        for line in lines
    ]


def _split_within(code: Code, width: int) -> Code:
    """In a list, adjacent literals would read as a missing comma."""
    if code.kind == "fstring" or code.kind.startswith("string"):
        return _split_string(code, width)
    if code.kind not in ("call", "keyword", "binary"):
        return code
    return code._replace(parts=tuple(_split_within(part, width) for part in code.parts))


def _split_string(code: Code, width: int) -> Code:
    if len(format_expression(code)) <= width:
        return code
    rows: list[list[Piece]] = [[]]
    for piece in split_pieces(code):
        for word in _WORD.findall(piece) if isinstance(piece, str) else [piece]:
            is_full = len(format_expression(_join_row([*rows[-1], word]))) > width
            if is_full and rows[-1] and not str(word).isspace():
                rows.append([])
            rows[-1].append(word)
    return Code("adjacent", "", tuple(map(_join_row, rows))) if rows[1:] else code


def _join_row(row: list[Piece]) -> Code:
    return py.fstring(merge_literals(row))
