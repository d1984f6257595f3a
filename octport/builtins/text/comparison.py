"""Comparing and searching strings."""

from collections.abc import Callable
from contextlib import suppress
from itertools import repeat

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.builtins.rules.queries import text_comparison
from octport.builtins.rules.text import text_positions
from octport.runtime import builtin_index
from octport.runtime.argument_kinds import EMPTY, reject_arguments
from octport.runtime.errors import OctaveError
from octport.runtime.strings import (
    is_cell,
    is_char,
    items_of,
    map_cells,
    rows_of,
    split_bytes,
    texts_of,
)
from octport.runtime.values import (
    Array,
    Value,
    cell_array,
    encode,
    from_array,
    shape_of,
    to_array,
    to_float,
    to_int,
    to_text,
)
from octport.types import value_type as t


def _bytes(chars: Value) -> bytes:
    return encode(chars) if isinstance(chars, str) else chars.tobytes(order="F")


def _compare(left: Value, right: Value, key: Callable[[bytes], bytes], whole: bool) -> Value:
    """Compare by `key`; with `whole`, the shapes must agree too."""

    def same(a: Value, b: Value) -> bool:
        if not (is_char(a) and is_char(b)) or key(_bytes(a)) != key(_bytes(b)):
            return False
        return not whole or shape_of(a) == shape_of(b) or (in_cell and not _bytes(a))

    if is_cell(right) and (not is_cell(left) or np.size(left) == 1):
        left, right = right, left
    if not (in_cell := is_cell(left)):
        return same(left, right)
    shape, items = shape_of(left), items_of(left)
    if is_cell(right):
        others = items_of(right)
        if len(others) != 1 and shape_of(right) != shape:
            raise OctaveError("strcmp: nonconformant cell arrays")
    elif is_char(right):
        others = rows_of(right)
        if len(items) == 1:
            shape, items = (len(others), 1), items * len(others)
        elif len(others) not in (1, len(items)):
            return False
    else:
        return False
    if (ours := _keys(items, key)) is not None and (theirs := _keys(others, key)) is not None:
        return from_array((ours == theirs).reshape(shape, order="F"))
    results = map(same, items, repeat(others[0]) if len(others) == 1 else others, strict=False)
    return from_array(np.fromiter(results, bool).reshape(shape, order="F"))


def _keys(items: list[Value], key: Callable[[bytes], bytes]) -> Array | None:
    """The key of each item, found in bulk; None unless all are `str` with no NUL."""
    try:
        pieces = encode("\0".join(items)).split(b"\0")
    except TypeError:
        return None
    if len(pieces) != len(items):
        return None
    return np.fromiter(pieces if key is bytes else map(key, pieces), object, len(items))


@builtin(type_rule=text_comparison, effects=ALLOCATES)
def strcmp(left: Value, right: Value) -> Value:
    """Whether strings, or the strings in cell arrays, are the same."""
    if type(left) is str and type(right) is str:
        return left == right
    if type(left) is str:
        left, right = right, left
    if type(right) is str and right and type(left) is np.ndarray and left.dtype.kind == "O":
        with suppress(TypeError):
            "".join(left.ravel().tolist())  # the quickest proof that every item is a `str`
            return from_array(to_array(left) == np.array(right, object))
    return _compare(left, right, bytes, True)


@builtin(type_rule=text_comparison, effects=ALLOCATES)
def strcmpi(left: Value, right: Value) -> Value:
    """Whether strings are the same, ignoring case."""
    return _compare(left, right, bytes.lower, True)


def _length(count: Value, who: str) -> int:
    if (length := to_int(count, who)) <= 0:
        raise OctaveError(f"{who}: N must be greater than 0")
    return length


@builtin(type_rule=text_comparison, effects=ALLOCATES)
def strncmp(left: Value, right: Value, count: Value) -> Value:
    """Whether the first `count` characters of strings are the same."""
    length = _length(count, "strncmp")
    return _compare(left, right, lambda data: data[:length], False)


@builtin(type_rule=text_comparison, effects=ALLOCATES)
def strncmpi(left: Value, right: Value, count: Value) -> Value:
    """Whether the first `count` characters of strings are the same, ignoring case."""
    length = _length(count, "strncmpi")
    return _compare(left, right, lambda data: data[:length].lower(), False)


def occurrences(text: str, pattern: str, overlaps: bool = True) -> list[int]:
    """The 0-based positions of `pattern` in `text`."""
    found: list[int] = []
    at = text.find(pattern) if pattern else -1
    while at >= 0:
        found.append(at)
        at = text.find(pattern, at + (1 if overlaps else len(pattern)))
    return found


def read_switches(options: tuple[Value, ...], who: str, **defaults: bool) -> dict[str, bool]:
    """Pairs of a name and true or false, over their defaults."""
    if len(options) % 2:
        raise OctaveError(f"{who}: each option needs a value")
    for name, value in zip(options[::2], options[1::2], strict=True):
        name = to_text(name, who).lower()
        if not (meant := [known for known in defaults if name and known.startswith(name)]):
            raise OctaveError(f"{who}: unknown option: {name}")
        defaults[meant[0]] = bool(to_float(value, who))
    return defaults


@builtin(type_rule=text_positions, effects=PURE)
def strfind(text: Value, pattern: Value, *options: Value) -> Value:
    """Where a pattern starts in a string."""
    chosen = read_switches(options, "strfind", overlaps=True, forcecelloutput=False)

    def find(chars: Value, wanted: Value) -> Value:
        if not is_char(chars):
            raise OctaveError("strfind: STR must be a string or cell array of strings")
        if not is_char(wanted):
            raise OctaveError("strfind: PATTERN must be a string or cell array of strings")
        chars, wanted = (_bytes(each).decode("latin-1") for each in (chars, wanted))
        found = occurrences(chars, wanted, chosen["overlaps"])
        return from_array(np.array([found], float) + 1) if found else np.zeros((0, 0))

    if is_cell(text):
        return map_cells(lambda item: find(item, pattern), text)
    if is_cell(pattern):
        return map_cells(lambda item: find(text, item), pattern)
    return cell_array([find(text, pattern)]) if chosen["forcecelloutput"] else find(text, pattern)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("s: text, part: text", "{s}.find({part}) + 1", "scalar int")],
)
def index_(text: Value, pattern: Value, direction: Value = "first") -> Value:
    """Where a pattern first starts in a string, or 0."""
    if (search := {"first": str.find, "last": str.rfind}.get(to_text(direction, "index"))) is None:
        raise OctaveError('index: DIRECTION must be either "first" or "last"')
    wanted = split_bytes(to_text(pattern, "index"))
    texts = map(split_bytes, texts_of(text, "index"))
    found = np.array([search(each, wanted) + 1.0 if wanted else 0.0 for each in texts])
    return from_array(found.reshape(shape_of(text), order="F") if is_cell(text) else found)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("s: text, part: text", "{s}.rfind({part}) + 1", "scalar int")],
)
def rindex(text: Value, pattern: Value) -> Value:
    """Where a pattern last starts in a string, or 0."""
    return index_(text, pattern, "last")


@builtin(type_rule=dynamic, effects=PURE)
def findstr(first: Value, second: Value, overlaps: Value = True) -> Value:
    """Where the shorter of two strings starts in the longer."""
    pair = (to_text(each, "findstr") for each in (second, first))
    pattern, text = sorted(pair, key=lambda each: len(encode(each)))
    return strfind(text, pattern, "overlaps", overlaps)


@builtin(type_rule=dynamic, effects=PURE)
def strchr(text: Value, wanted: Value, *options: Value, nargout: int = 1) -> Value:
    """Where any of some characters are in a string, as `find` would give it."""
    if not (is_char(text) and is_char(wanted)):
        raise OctaveError("strchr: STR and CHARS must be strings")
    found = np.isin(to_array(text), to_array(wanted))
    return builtin_index.get_attribute("find")(found, *options, nargout=nargout)


@builtin(type_rule=dynamic, effects=PURE)
def strmatch(start: Value, candidates: Value, exact: Value = None) -> Value:
    """Which rows or cells begin with a string, or with "exact" are that string."""
    if is_cell(start) and np.size(start) == 1:
        start = items_of(start)[0]
    wanted = to_text(start, "strmatch").rstrip(" \0")
    texts = texts_of(candidates, "strmatch")
    if exact is None and wanted:
        found = [at for at, text in enumerate(texts, 1) if text.startswith(wanted)]
    else:
        found = [at for at, text in enumerate(texts, 1) if text.rstrip(" \0") == wanted]
    return from_array(np.array(found, float)) if found else np.zeros((0, 0))


def _has_affix(
    test: Callable[..., bool], who: str, text: Value, pattern: Value, *options: Value
) -> Value:
    fold = str.lower if read_switches(options, who, ignorecase=False)["ignorecase"] else str
    affixes = tuple(map(fold, texts_of(pattern, who)))
    found = np.array([test(fold(each), affixes) for each in texts_of(text, who)], bool)
    return from_array(found.reshape(shape_of(text), order="F") if is_cell(text) else found)


@builtin(
    type_rule=returns(t.LOGICALS),
    effects=PURE,
    numpy=[Pattern("s: text, prefix: text", "{s}.startswith({prefix})", "scalar bool")],
)
def startsWith(text: Value, pattern: Value, *options: Value) -> Value:
    """Whether strings start with any of the patterns."""
    reject_arguments("startsWith", EMPTY, pattern)
    return _has_affix(str.startswith, "startsWith", text, pattern, *options)


@builtin(
    type_rule=returns(t.LOGICALS),
    effects=PURE,
    numpy=[Pattern("s: text, suffix: text", "{s}.endswith({suffix})", "scalar bool")],
)
def endsWith(text: Value, pattern: Value, *options: Value) -> Value:
    """Whether strings end with any of the patterns."""
    reject_arguments("endsWith", EMPTY, pattern)
    return _has_affix(str.endswith, "endsWith", text, pattern, *options)


@builtin(type_rule=dynamic, effects=PURE)
def validatestring(text: Value, choices: Value, *context: Value) -> str:
    """The one choice that a string abbreviates, ignoring case."""
    text, choices = to_text(text, "validatestring"), texts_of(choices, "validatestring")
    matches = [choice for choice in choices if choice.lower().startswith(text.lower())]
    shortest = min(matches, key=len, default="")
    if matches and all(match.lower().startswith(shortest.lower()) for match in matches):
        return shortest
    names = [item for item in context if isinstance(item, str)]
    subject = names[1] if len(names) > 1 else f"'{text}'"
    problem = "matches multiple possible values:" if matches else "does not match any of"
    listed = ", ".join(f"'{choice}'" for choice in matches or choices)
    raise OctaveError(f"{names[0] if names else 'validatestring'}: {subject} {problem}\n{listed}")
