"""Whole numbers in other bases."""

import math
import re
import string

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.runtime.argument_kinds import (
    EMPTY,
    INTEGER,
    LOGICAL,
    NON_NUMERIC,
    SCALAR,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import OctaveError
from octport.runtime.strings import char_matrix, is_cell, is_char, items_of, texts_of
from octport.runtime.values import (
    Value,
    cell_array,
    from_array,
    shape_of,
    to_array,
    to_int,
    to_numeric,
    to_text,
)
from octport.types import value_type as t


def _symbols(base: Value, who: str) -> str:
    if is_char(base):
        symbols = to_text(base, who)
        if len(set(symbols)) != len(symbols):
            raise OctaveError(f"{who}: symbols representing digits must be unique")
        if len(symbols) > 1 and not any(map(str.isspace, symbols)):
            return symbols
    elif 2 <= (count := to_int(base, who)) <= 36:
        return (string.digits + string.ascii_uppercase)[:count]
    raise OctaveError(f"{who}: BASE must be between 2 and 36, or a string of symbols")


def _integers(value: Value, who: str) -> list[int]:
    parts = items_of(value) if is_cell(value) else [value]
    numbers = [number for part in parts for number in to_numeric(part).ravel(order="F").tolist()]
    if any(isinstance(number, complex) or number % 1 != 0 for number in numbers):
        raise OctaveError(f"{who}: input must be integers")
    return list(map(int, numbers))


def _spell(numbers: list[int], symbols: str, length: Value, who: str) -> Value:
    lines = []
    for number in numbers:
        if number < 0:
            raise OctaveError(f"{who}: input must be real non-negative integers")
        digits = ""
        while number or not digits:
            number, digit = divmod(number, len(symbols))
            digits = symbols[digit] + digits
        lines.append(digits)
    width = max([to_int(length, who), *map(len, lines)])
    return char_matrix([line.rjust(width, symbols[0]) for line in lines])


def _twos_complement(number: int) -> int:
    bits = next((bits for bits in (8, 16, 32, 64) if number >= -(2 ** (bits - 1))), None)
    return number + 2**bits if number < 0 and bits else number


@builtin(type_rule=returns(t.CHARS), effects=PURE)
def dec2base(value: Value, base: Value, length: Value = 0) -> Value:
    """Integers written in a base, a row for each."""
    reject_arguments("dec2base", EMPTY | TEXT, value)
    return _spell(_integers(value, "dec2base"), _symbols(base, "dec2base"), length, "dec2base")


@builtin(type_rule=returns(t.CHARS), effects=PURE)
def dec2bin(value: Value, length: Value = 0) -> Value:
    """Integers in binary; negative ones in two's complement."""
    reject_arguments("dec2bin", NON_NUMERIC & ~EMPTY, value)
    decline_arguments("dec2bin", EMPTY, value)
    numbers = list(map(_twos_complement, _integers(value, "dec2bin")))
    return _spell(numbers, "01", length, "dec2bin")


@builtin(type_rule=returns(t.CHARS), effects=PURE)
def dec2hex(value: Value, length: Value = 0) -> Value:
    """Integers in hexadecimal; negative ones in two's complement."""
    decline_arguments("dec2hex", INTEGER & ~SCALAR, value)
    reject_arguments("dec2hex", NON_NUMERIC & ~EMPTY, value)
    decline_arguments("dec2hex", EMPTY, value)
    decline_arguments("dec2hex", LOGICAL, length)
    numbers = list(map(_twos_complement, _integers(value, "dec2hex")))
    return _spell(numbers, _symbols(16, "dec2hex"), length, "dec2hex")


@builtin(type_rule=returns(t.MATRIX), effects=PURE)
def base2dec(text: Value, base: Value) -> Value:
    """The numbers that strings spell in a base, or NaN."""
    symbols = _symbols(base, "base2dec")

    def read(line: str) -> float:
        total = 0
        for symbol in "".join((line if is_char(base) else line.upper()).split()):
            if symbol not in symbols:
                return math.nan
            total = total * len(symbols) + symbols.index(symbol)
        return float(total)

    if isinstance(text, str) and shape_of(text) == (0, 0):
        return np.zeros((0, 1))
    return from_array(np.array([read(line) for line in texts_of(text, "base2dec")]))


@builtin(type_rule=returns(t.MATRIX), effects=PURE)
def bin2dec(text: Value) -> Value:
    """The numbers that binary strings spell."""
    return base2dec(text, 2)


@builtin(type_rule=returns(t.MATRIX), effects=PURE)
def hex2dec(text: Value) -> Value:
    """The numbers that hexadecimal strings spell."""
    return base2dec(text, 16)


@builtin(type_rule=dynamic, effects=PURE)
def num2hex(value: Value, form: Value = None) -> Value:
    """The bits of numbers, in hexadecimal."""
    array = to_array(value)
    if array.dtype.kind not in "fiuS":
        raise OctaveError("num2hex: N must be real")
    if form is not None and to_text(form, "num2hex") != "cell":
        raise OctaveError("num2hex: invalid second argument")
    data, size = array.astype(array.dtype.newbyteorder(">")).tobytes(order="F"), array.itemsize
    lines = [data[start : start + size].hex() for start in range(0, len(data), size)]
    return char_matrix(lines) if form is None else cell_array(lines, (len(lines), 1))


@builtin(type_rule=dynamic, effects=PURE)
def hex2num(text: Value) -> Value:
    """The doubles whose bits are written in hexadecimal."""
    decline_arguments("hex2num", EMPTY, text)
    texts = [each.strip().ljust(16, "0") for each in texts_of(text, "hex2num")]
    if not all(re.fullmatch("[0-9a-fA-F]{16}", each) for each in texts):
        raise OctaveError("hex2num: S must be at most 16 hexadecimal digits")
    numbers = np.frombuffer(bytes.fromhex("".join(texts)), ">f8").astype(float)
    return from_array(numbers.reshape(shape_of(text), order="F") if is_cell(text) else numbers)
