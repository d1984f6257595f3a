"""Formatting, parsing and editing text."""

import math
import re
from fractions import Fraction
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike


def sprintf(template: str, *args: ArrayLike) -> str:
    """Format like Octave: arrays are taken by column, and the template repeats until they end."""
    template = template.encode("ascii", "backslashreplace").decode("unicode_escape")
    parts = re.findall(r"(?s)%[-+ 0#]*\d*\.?\d*l?[a-zA-Z]|(?:[^%]|%%)+", template)
    pending = [arg if isinstance(arg, str) else np.ravel(arg, "F").real.tolist() for arg in args]
    text = ""
    for index, part in cycle(enumerate(parts, 1)):
        if re.match("%[^%]", part) and not pending:
            break
        text += _convert_next(part, pending) if re.match("%[^%]", part) else part % ()
        if index == len(parts) and not (pending and "%" in template.replace("%%", "")):
            break
    return text


def _convert_next(spec: str, pending: list) -> str:
    """Apply a conversion such as "%5d" to the next element, which is removed from `pending`."""
    values = pending.pop(0)
    if spec[-1] == "s" and isinstance(values, str):
        return spec % values
    if not values:
        return spec % "" if spec[-1] == "s" else ""
    if spec[-1] == "s" and all(code in range(256) for code in values):
        return spec % "".join(chr(int(code)) for code in values)
    if values[1:]:
        pending.insert(0, values[1:])
    number = ord(values[0]) if isinstance(values, str) else values[0]
    if not np.isfinite(number):
        return (spec[:-1].partition(".")[0] + "g") % number
    if spec[-1] == "s":
        return spec % chr(int(number)) if number in range(256) else ""
    if spec[-1] in "feEgG":
        return spec % number
    return (spec[:-1] + "g") % number if number % 1 else spec % int(number)


def num2str(x: float) -> str:
    """A number as text: an integer in full, any other to at least 4 decimals and 5 digits."""
    if not math.isfinite(x):
        return f"{x:g}".replace("inf", "Inf").replace("nan", "NaN")
    digits = min(len(str(int(abs(x)))) + 4, 16) if x % 1 else 16
    return f"{x:.{digits}g}"


def num2str_row(x: ArrayLike) -> str:
    """A row or a complex number as text. A string stays as it is."""
    return x if isinstance(x, str) else num2str_rows(np.reshape(x, (1, -1)))[0]


def num2str_rows(matrix: np.ndarray, digits: int = 0) -> list[str]:
    """The rows of a matrix as lines of one length, by default with the digits of `num2str`."""
    parts = np.array([matrix.real, matrix.imag], dtype=float)
    finite = parts[np.isfinite(parts)]
    length = len(f"{np.floor(np.abs(finite).max(initial=0)):.0f}")
    width = (digits or min(length + 4, 16)) + 7
    if not digits and length <= 16 and not np.any(finite % 1):
        digits, width = 16, max(length + 2, 0 if finite.size == parts.size else 5)
    digits = digits or width - 7
    cells = np.char.mod(f"%{width}.{digits}g", parts[0])
    if parts[1].any():
        cells = cells + np.char.ljust(np.char.mod(f"%+.{digits}gi", parts[1]), width + 1)
    return trim_rows(["".join(row).replace("inf", "Inf").replace("nan", "NaN") for row in cells])


def trim_rows(rows: list[str]) -> list[str]:
    """Lines of one length, without the columns at both ends that hold only spaces."""
    start = min(len(row) - len(row.lstrip()) for row in rows)
    stop = max(len(row.rstrip()) for row in rows)
    return [row.ljust(stop)[start:stop] for row in rows]


def mat2str(x: ArrayLike, digits: int = 15) -> str:
    """An array in Octave's syntax, such as "[1 2;3 4]"."""
    matrix = np.atleast_2d(x)
    spec = "" if matrix.dtype == bool else f".{digits}g"
    rows = [" ".join(format(value, spec) for value in row) for row in matrix.tolist()]
    text = ";".join(filter(None, rows)).lower().replace("inf", "Inf").replace("nan", "NaN")
    return text if matrix.size == 1 else f"[{text}]"


def rats(x: ArrayLike, length: int = 9) -> str:
    """A number or an array as fractions, each of fewer than `length` characters."""
    rows = np.atleast_2d(x).astype(float).tolist()
    return "\n".join(
        "".join(f"{_format_fraction(number, length):>{length + 2}}" for number in row)
        for row in rows
    )[2 if np.size(x) == 1 else 0 :]


def _format_fraction(number: float, length: int) -> str:
    """The best continued fraction of fewer than `length` characters, but for its sign."""
    terms, remainder, text = [], number, f"{number:.0f}"
    while np.isfinite(remainder) and abs(remainder) < 2**31:
        terms.append(int(remainder + np.copysign(0.5, remainder)))
        fraction = Fraction(terms[-1])
        for term in terms[-2::-1]:
            fraction = term + 1 / fraction
        if terms[1:] and len(str(abs(fraction))) >= length:
            break
        text = str(fraction)
        remainder = 1 / (remainder - terms[-1]) if remainder != terms[-1] else np.inf
    return text


def str2double(text: str) -> float:
    """The number that `text` writes, or NaN."""
    try:
        return float(text.replace(",", "").replace("_", "?"))
    except ValueError:
        return np.nan


def str2num(text: str) -> np.ndarray:
    """A matrix from text such as "[1 2; 3 1/4]". Any other expression raises ValueError."""
    rows = [row.replace(",", " ").split() for row in text.strip(" []\r\n").split(";")]
    return np.array(
        [[float(Fraction(word) if "/" in word else word) for word in row] for row in rows if row]
    )


def strtrim(text: str) -> str:
    """Like `str.strip`, but as in Octave a byte that is not UTF-8 is a space if it follows one."""
    return re.sub(r"^\s[\s\udc80-\udcff]*|\s[\s\udc80-\udcff]*$", "", text)


def strrep(text: str, old: str, new: str) -> str:
    """Replace each occurrence of `old`, also those that overlap, which `str.replace` skips."""
    starts = [index for index in range(len(text)) if old and text.startswith(old, index)]
    ends = [0] + [start + len(old) for start in starts]
    return new.join(text[end:start] for end, start in zip(ends, [*starts, None], strict=True))


def make_error(identifier: str, message: str) -> ValueError:
    """An exception with an `identifier` attribute, as Octave's errors have."""
    error = ValueError(message)
    vars(error)["identifier"] = identifier
    return error


def menu(title: str, choices: list[str]) -> int:
    """List `choices`, and ask for the number of one until the answer is valid."""
    while True:
        print(title)
        for number, choice in enumerate(choices, 1):
            print(f"  [{number:2}] {choice}")
        answer = input("\nSelect a number: ").strip()
        if answer.isdecimal() and 1 <= int(answer) <= len(choices):
            return int(answer)
        print("\nerror: input invalid or out of range\n")


def polyout(coefficients: np.ndarray, variable: str = "s") -> str:
    """A polynomial as text, such as "2*s^1 - 3"."""
    text = f"{coefficients[0]:.5g}"
    for power, term in zip(range(len(coefficients) - 1, 0, -1), coefficients[1:], strict=True):
        text += f"*{variable}^{power} {'-' if term < 0 else '+'} {abs(term):.5g}"
    return text
