"""`importdata`: a table with its header lines and text fields."""

import os
import re
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.runtime import disk
from octport.runtime.calls import select_outputs
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.formats.delimited import parse_table, select_rows, split_lines
from octport.runtime.strings import unescape
from octport.runtime.values import (
    EMPTY_ROW,
    MISSING,
    NA_BITS,
    Array,
    Struct,
    Value,
    cell_array,
    from_array,
    to_int,
    to_numeric,
    to_text,
)
lazy from octport.builtins.files.images import imread
lazy from octport.builtins.files.variables import load
lazy from octport.builtins.text.number_conversion import str2double

_IMAGE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".ppm")
_UNSUPPORTED_EXTENSIONS = (".xls", ".xlsx", ".ods", ".wav", ".flac", ".ogg", ".au", ".avi")
# One character, which may be repeated, between the end of a number and the start of another.
_DELIMITER = re.compile(r"[0-9][ij]?([^-+0-9.eEdDij])\1*+[-+]?\.?[0-9]")


class _Layout(NamedTuple):
    delimiter: str
    header_count: int
    label_count: int  # of text columns before the first number
    field_count: int  # in the first row of numbers


@builtin(type_rule=dynamic, effects=Effect.READS_FILES)
def importdata(
    file: Value, delimiter: Value = "", header_rows: Value = -1, *, nargout: int = 1
) -> Value:
    """Read a table with its header lines and row labels, a MAT file or an image."""
    path = disk.to_path(file, "importdata")
    extension = os.path.splitext(path)[1].lower()
    if extension in _UNSUPPORTED_EXTENSIONS:
        raise NotSupported(f"importdata of a {extension} file", "save it as CSV, or use audioread")
    if extension == ".mat":
        return select_outputs((load(path), np.float64("nan"), np.float64(0)), nargout)
    if extension in _IMAGE_EXTENSIONS:
        image = dict(zip(("cdata", "colormap", "alpha"), imread(path, nargout=3), strict=True))
        return select_outputs((Struct(**image), np.float64("nan"), np.float64(0)), nargout)
    delimiter = unescape(to_text(delimiter, "importdata"))
    if len(delimiter) > 1:
        raise OctaveError("importdata: DELIMITER must be a single character")
    lines = split_lines(disk.read_bytes(path, "importdata"), path, "importdata")
    _reject_byte_order_mark(lines, delimiter, path)
    header_count = to_int(header_rows, "importdata")
    if not (layout := _detect_layout(lines, delimiter, header_count)):
        lines = [line.removesuffix("\r") for line in lines[:1] + _drop_blank_lines(lines[1:])]
        cells = cell_array(lines, (len(lines), 1) if lines else (1, 0))
        return select_outputs((cells, "", np.float64(len(lines))), nargout)
    header_count = layout.header_count if header_count < 0 else header_count
    table = _import_table(lines, layout, header_count)
    return select_outputs((table, layout.delimiter, np.float64(header_count)), nargout)


def _reject_byte_order_mark(lines: list[str], delimiter: str, path: str) -> None:
    """Octave reads a number after a byte-order mark as text, and drops its row or column."""
    if lines and lines[0].startswith("\ufeff"):
        layout = _detect_layout([lines[0][1:]], delimiter, 0)
        if layout and not layout.label_count:
            raise NotSupported(
                f"importdata of a number after a byte-order mark ({path}, line 1)",
                "use load or dlmread, or save it as UTF-8 without the mark",
            )


def _split_fields(line: str, delimiter: str) -> list[str]:
    line = line.removesuffix("\r")
    if delimiter == " ":
        return re.split(" +", line.strip())
    return line.split(delimiter) if delimiter else [line]


def _detect_layout(lines: list[str], delimiter: str, min_header_count: int) -> _Layout | None:
    """Find the first line with a number in any field."""
    for index in range(max(min_header_count, 0), len(lines)):
        if not delimiter and (match := _DELIMITER.search(lines[index].rstrip("\r"))):
            delimiter = match[1]
        fields = _split_fields(lines[index], delimiter)
        is_number = ~np.isnan(to_numeric(str2double(cell_array(fields))))
        if is_number.any():
            return _Layout(delimiter, index, int(is_number.argmax()), len(fields))
    return None


def _import_table(lines: list[str], layout: _Layout, header_count: int) -> Value:
    delimiter, label_count = layout.delimiter, layout.label_count
    header = [line.removesuffix("\r") for line in lines[: layout.header_count]]
    separators = delimiter.strip(" ")
    data_lines = select_rows(lines[header_count:], separators)
    data = parse_table(data_lines, separators, MISSING)[:, label_count:]
    # Header lines beyond `header_count` are rows of NA, whose text is already in `header`.
    start = layout.header_count - header_count
    rows = _drop_blank_lines(lines)[layout.header_count :]
    if _mask_text(data[start + len(rows) :], label_count).any():
        # Blank lines misalign Octave's text with its numbers, here so far that it fails.
        data_lines = _drop_blank_lines(data_lines)
        data = parse_table(data_lines, separators, MISSING)[:, label_count:]
        rows = select_rows(_drop_blank_lines(lines[layout.header_count :]), separators)
        start = len(data) - len(rows)
    text_rows = _collect_text(rows, data[start:], layout)
    if not any(header) and not text_rows:
        return from_array(data)
    text_data = _stack_text([[line] for line in header] + text_rows)
    table = Struct(data=from_array(data), textdata=text_data)
    has_row_headers = label_count == 1
    if has_row_headers:
        labels = [_split_fields(row, delimiter)[0] or EMPTY_ROW for row in rows]
        table["rowheaders"] = cell_array(labels, (len(labels), 1))
    if header and (header[-1] or delimiter == " "):
        titles = _split_fields(header[-1], delimiter)
        if len(titles) == layout.field_count - has_row_headers:
            empty_title = "" if delimiter == " " else EMPTY_ROW
            table["colheaders"] = cell_array(title or empty_title for title in titles)
    return table


def _drop_blank_lines(lines: list[str]) -> list[str]:
    return [line for line in lines if line not in ("", "\r")]


def _stack_text(text_rows: list[list[str]]) -> Array:
    """A cell matrix of equally long rows. Others are padded and stacked into one column."""
    cells = [text for column in zip_longest(*text_rows, fillvalue="") for text in column]
    if len(set(map(len, text_rows))) == 1:
        return cell_array(cells, (len(text_rows), len(text_rows[0])))
    return cell_array((text.rstrip(" ") for text in cells), (len(cells), 1))


def _mask_text(data: Array, label_count: int) -> Array:
    is_missing = np.ascontiguousarray(data.real).view(np.uint64) == NA_BITS["double"]
    return np.hstack([np.ones((len(data), label_count), bool), is_missing])


def _collect_text(rows: list[str], data: Array, layout: _Layout) -> list[list[str]]:
    """For each row that has any, the non-empty fields that are labels or were read as NA."""
    is_text = _mask_text(data, layout.label_count)
    text_rows = []
    for index in np.flatnonzero(is_text.any(axis=1)).tolist():
        fields = _split_fields(rows[index], layout.delimiter)
        texts = [field for field, flag in zip(fields, is_text[index], strict=False) if flag]
        if texts := [text for text in texts if text and text != "NA"]:
            text_rows.append(texts)
    return text_rows
