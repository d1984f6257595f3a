"""Kinds of characters and of strings, and case."""

import string
from collections.abc import Callable

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.queries import class_test
from octport.builtins.rules.text import character_test, edited_text
from octport.runtime.errors import OctaveError
from octport.runtime.strings import (
    WHITESPACE,
    char_matrix,
    is_cell,
    is_cellstr,
    is_char,
    map_cells,
    rows_of,
)
from octport.runtime.values import (
    Value,
    class_of,
    decode,
    encode,
    from_array,
    to_array,
    to_numeric,
    to_text,
)


def _change_case(text: Value, change: Callable[[str], str], who: str) -> Value:
    if class_of(text) == "logical":
        return from_array(to_numeric(text))
    if isinstance(text, str):
        return change(text) if text else text
    if is_cell(text):
        return map_cells(lambda item: _change_case(item, change, who), text)
    if class_of(text) in ("struct", "function_handle"):
        raise OctaveError(f"{who}: wrong type argument '{class_of(text)}'")
    if not is_char(text) or not text.size:
        return text
    lines = np.moveaxis(text, 1, -1)
    changed = char_matrix([change(line) for line in rows_of(lines.reshape(-1, text.shape[1]))])
    return from_array(np.moveaxis(to_array(changed).reshape(*lines.shape[:-1], -1), -1, 1))


@builtin("tolower", type_rule=edited_text, effects=PURE)
def lower(text: Value) -> Value:
    """Convert to lower case."""
    return text.lower() if type(text) is str else _change_case(text, str.lower, "lower")


@builtin("toupper", type_rule=edited_text, effects=PURE)
def upper(text: Value) -> Value:
    """Convert to upper case."""
    return text.upper() if type(text) is str else _change_case(text, str.upper, "upper")


def _classify(text: Value, test: Callable[[str], bool]) -> Value:
    """Apply `test` to each character. All the bytes of a character get its answer."""
    if isinstance(text, str) and len(text) == 1 and text.isascii():
        return test(text)
    if is_cell(text):
        return map_cells(lambda item: _classify(item, test), text)
    chars = to_array(text)
    if chars.dtype.kind != "S":
        codes = to_numeric(chars).real
        members = [code for code in range(128) if test(chr(code))]
        return from_array(np.isin(codes, members))
    found: list[bool] = []
    for each in decode(chars.tobytes()):
        is_stray = "\udc80" <= each <= "\udcff"  # a byte that is not UTF-8 is like the one before
        found += [any(found[-1:]) if is_stray else test(each)] * len(encode(each))
    return from_array(np.array(found, bool).reshape(chars.shape))


@builtin(type_rule=character_test, effects=PURE)
def isspace(text: Value) -> Value:
    """Which characters are whitespace."""
    return _classify(text, lambda c: c in WHITESPACE or (c > "\xa0" and c.isspace()))


@builtin("isletter", type_rule=character_test, effects=PURE)
def isalpha(text: Value) -> Value:
    """Which characters are letters."""
    return _classify(text, str.isalpha)


@builtin(type_rule=character_test, effects=PURE)
def isdigit(text: Value) -> Value:
    """Which characters are decimal digits."""
    return _classify(text, string.digits.__contains__)


@builtin(type_rule=character_test, effects=PURE)
def isxdigit(text: Value) -> Value:
    """Which characters are hexadecimal digits."""
    return _classify(text, string.hexdigits.__contains__)


@builtin(type_rule=character_test, effects=PURE)
def isupper(text: Value) -> Value:
    """Which characters are capital letters."""
    return _classify(text, str.isupper)


@builtin(type_rule=character_test, effects=PURE)
def islower(text: Value) -> Value:
    """Which characters are small letters."""
    return _classify(text, str.islower)


@builtin(type_rule=character_test, effects=PURE)
def isalnum(text: Value) -> Value:
    """Which characters are letters or digits."""
    return _classify(text, str.isalnum)


@builtin(type_rule=character_test, effects=PURE)
def ispunct(text: Value) -> Value:
    """Which characters are punctuation."""
    return _classify(text, lambda c: c.isprintable() and not (c.isalnum() or c == " "))


@builtin(type_rule=character_test, effects=PURE)
def iscntrl(text: Value) -> Value:
    """Which characters are control codes."""
    return _classify(text, lambda c: c < " " or "\x7f" <= c < "\xa0")


@builtin(type_rule=character_test, effects=PURE)
def isprint(text: Value) -> Value:
    """Which characters are printable, including the space."""
    return _classify(text, str.isprintable)


@builtin(type_rule=character_test, effects=PURE)
def isgraph(text: Value) -> Value:
    """Which characters are printable, other than the space."""
    return _classify(text, lambda c: c.isprintable() and c != " ")


@builtin(type_rule=character_test, effects=PURE)
def isascii(text: Value) -> Value:
    """Which characters are ASCII."""
    return _classify(text, str.isascii)


@builtin(type_rule=dynamic, effects=PURE)
def isstrprop(text: Value, kind: Value) -> Value:
    """Which characters are of a kind, such as "alpha" or "digit"."""
    tests = (isalpha, isalnum, isascii, iscntrl, isdigit, isgraph)
    tests += (islower, isprint, ispunct, isspace, isupper, isxdigit)  # type: ignore[assignment]
    known = {test.__name__[2:]: test for test in tests}
    known |= {"alphanum": isalnum, "wspace": isspace, "graphic": isgraph}
    if (name := to_text(kind, "isstrprop")) not in known:
        raise OctaveError(f"isstrprop: invalid string property '{name}'")
    return known[name](text)


@builtin(type_rule=dynamic, effects=PURE)
def toascii(text: Value) -> Value:
    """The 7-bit codes of characters."""
    return from_array(to_numeric(text) % 128)


@builtin(
    type_rule=class_test,
    effects=ALLOCATES,
    numpy=[Pattern("c: cell", "all(isinstance(item, str) for item in {c})", "scalar bool")],
)
def iscellstr(value: Value) -> bool:
    """Whether a value is a cell array that holds only strings."""
    return is_cellstr(value)


@builtin(type_rule=class_test, effects=ALLOCATES)
def isstring(value: Value) -> bool:
    """Always false: Octave's strings are char arrays, not string objects."""
    return False
