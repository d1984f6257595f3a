"""The rows and columns of a numeric or logical matrix."""

from collections.abc import Callable

import numpy as np

from octport.runtime.display import bulk, numbers, settings
from octport.runtime.display.numbers import Format
from octport.runtime.storage import matrix_form
from octport.runtime.values import Array, form_of

_SCREEN_WIDTH = 80
_BATCH_ROWS = 4096  # few enough to stay in the processor's cache


def gap() -> str:
    """The blank line that `format compact` leaves out."""
    return "" if settings.compact else "\n"


def element_text(array: Array) -> str:
    """The one number of a 1x1 array."""
    number, kind = array.item(), array.dtype.kind
    if kind == "c":
        if settings.style == "bank":
            return numbers.matrix_format(array.real).text(number.real)
        return numbers.complex_text(number, *numbers.complex_formats(array))
    if kind in "biu":
        return f"{number:.2f}" if settings.style == "bank" else str(int(number))
    return numbers.scalar_text(number.real, array.dtype == np.float32)


def integer_format(array: Array) -> Format:
    if array.dtype.kind == "i":
        # Octave measures no width for the most negative integer of a class.
        array = array[array != np.iinfo(array.dtype).min]
    low, high = int(array.min(initial=0)), int(array.max(initial=0))
    width = len(str(max(high, -low))) + (low < 0)
    return Format(width + 3, ".2f") if settings.style == "bank" else Format(width, "d")


def _stored_form(matrix: Array) -> str | None:
    """Whether the matrix was made as a "range", "diagonal" or "permutation", and still is one."""
    form = form_of(matrix)
    if matrix.ndim != 2:
        return None
    if isinstance(form, tuple) and len(matrix) == 1:
        base, step, _ = form
        expected = base + step * np.arange(matrix.size)
        return "range" if (abs(matrix - expected) <= 4 * np.spacing(abs(expected))).all() else None
    return matrix_form(matrix)


def matrix_text(matrix: Array, indent: str, chosen: Format | None = None) -> str:
    """The lines of a 2-D matrix, split into as many columns as fit the screen."""
    form = _stored_form(matrix)
    title = f"{form.title()} Matrix\n{gap()}" if form and form != "range" else ""
    sample = matrix.diagonal()[None] if form == "diagonal" else matrix
    if matrix.dtype.kind == "c" and settings.style != "bank":
        return title + _complex_text(matrix, sample, indent, form == "diagonal")
    if chosen is not None:
        field = chosen
    elif matrix.dtype.kind in "biu":
        field = integer_format(matrix)
    elif form == "range":
        field = numbers.range_format(*form_of(matrix))
    else:
        field = numbers.matrix_format(sample.real)
    return title + _split(
        matrix.shape[1],
        field.width + 2,
        indent,
        lambda at: _rows(matrix.real[:, at], field, indent),
    )


def _complex_text(matrix: Array, sample: Array, indent: str, diagonal: bool) -> str:
    real, imaginary = numbers.complex_formats(sample)
    width = real.width + imaginary.width + 4
    cells = [
        [
            "0".rjust(width) if diagonal and i != j else numbers.complex_text(z, real, imaginary)
            for j, z in enumerate(line)
        ]
        for i, line in enumerate(matrix.tolist())
    ]
    return _split(
        matrix.shape[1],
        width + 3,
        indent,
        lambda at: "".join(f"{indent}  {'  '.join(line[at])}\n" for line in cells),
    )


def _split(count: int, width: int, indent: str, rows: Callable[[slice], str]) -> str:
    fitting = max((_SCREEN_WIDTH - len(indent)) // width, 1)
    if count <= fitting or not settings.split_long_rows:
        return rows(slice(None))
    blocks = []
    for start in range(0, count, fitting):
        stop = min(start + fitting, count)
        if stop - start == 1:
            heading = f"Column {stop}"
        else:
            heading = f"Columns {start + 1} {'and' if stop - start == 2 else 'through'} {stop}"
        blocks.append(f"{indent} {heading}:\n{gap()}{rows(slice(start, stop))}")
    return gap().join(blocks)


def _rows(block: Array, field: Format, indent: str) -> str:
    height, count = block.shape
    if height > _BATCH_ROWS:
        batches = (block[at : at + _BATCH_ROWS] for at in range(0, height, _BATCH_ROWS))
        return "".join(_rows(batch, field, indent) for batch in batches)
    if block.size > 200 and settings.style in ("auto", "e"):
        characters = bulk.fields(block.ravel(), field)
        if characters is not None:
            page = np.full((height, len(indent) + count * (field.width + 2) + 1), 32, np.uint8)
            cells = page[:, len(indent) : -1].reshape(height, count, -1)
            cells[:, :, 2:] = characters.reshape(height, count, -1)
            page[:, -1] = ord("\n")
            return page.tobytes().decode()
    lines = ("  ".join(map(field.text, line)) for line in block.tolist())
    return "".join(f"{indent}  {line}\n" for line in lines)
