"""Matching and replacing by regular expression."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.text import edited_text, pattern_matches
from octport.builtins.text.regex_syntax import NAME_MARK, compile_pattern
from octport.runtime.errors import OctaveError
from octport.runtime.strings import is_cell, items_of, map_cells, texts_of, unescape
from octport.runtime.values import (
    DoubleQuoted,
    Value,
    cell_array,
    encode,
    from_array,
    shape_of,
    struct_dtype,
    to_text,
)

OUTPUTS = ("start", "end", "tokenextents", "match", "tokens", "names", "split")
# Each option that sets a flag, with the option that clears it.
_SWITCHES = (
    (re.IGNORECASE, "ignorecase", "matchcase"),
    (re.DOTALL, "dotall", "dotexceptnewline"),
    (re.MULTILINE, "lineanchors", "stringanchors"),
    (re.VERBOSE, "freespacing", "literalspacing"),
)
_OTHER_OPTIONS = ("once", "emptymatch", "noemptymatch", "warnings")


def read_options(options: tuple[Value, ...], who: str) -> tuple[int, list[str]]:
    """The flags that the options set, and the words that are left."""
    flags, words = re.DOTALL | (re.IGNORECASE if who == "regexpi" else 0), []
    for word in (to_text(option, who).lower() for option in options):
        for flag, on, off in _SWITCHES:
            if word in (on, off):
                flags = flags | flag if word == on else flags & ~flag
                break
        else:
            if word not in OUTPUTS + _OTHER_OPTIONS:
                raise OctaveError(f'{who}: unknown option "{word}"')
            words.append(word)
    return flags, words


def _token_spans(match: re.Match[str]) -> list[tuple[int, int]]:
    """Octave leaves out a group that took no part, or that repeats the one before."""
    spans = [match.span(group) for group in range(1, match.re.groups + 1)]
    before = [None, *spans]
    return [
        span for span, last in zip(spans, before, strict=False) if span[0] >= 0 and span != last
    ]


def _names(pattern: re.Pattern[str], matches: list[re.Match[str]]) -> Value:
    fields = dict.fromkeys(name.rstrip(NAME_MARK) for name in pattern.groupindex)
    records = np.empty((1, len(matches)) if matches else (0, 0), struct_dtype(fields))
    for field in fields:
        groups = [name for name in pattern.groupindex if name.rstrip(NAME_MARK) == field]
        for at, match in enumerate(matches):
            records[field][0, at] = next(filter(None, map(match.group, groups)), "")
    return from_array(records)


def _output(
    kind: str, text: str, pattern: re.Pattern[str], matches: list[re.Match[str]], once: bool
) -> Value:
    def offset(position: int) -> float:
        return np.float64(position if text.isascii() else len(encode(text[:position])))

    def describe(match: re.Match[str]) -> Value:
        if kind == "match":
            return match[0]
        if kind in ("start", "end"):
            return offset(match.start()) + 1 if kind == "start" else offset(match.end())
        spans = _token_spans(match)
        if kind == "tokens":
            tokens = [text[start:stop] for start, stop in spans]
            return cell_array(tokens, (len(tokens), int(bool(tokens))) if once else None)
        return np.array([(offset(start) + 1, offset(stop)) for start, stop in spans]).reshape(-1, 2)

    if kind == "names":
        return _names(pattern, matches)
    if kind == "split":
        edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
        pieces = [text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
        return text if once and not matches else cell_array(pieces)
    if once:
        if matches:
            return describe(matches[0])
        return "" if kind == "match" else np.empty((0, 0), object if kind == "tokens" else float)
    results = [describe(match) for match in matches]
    return (
        from_array(np.array([results], float)) if kind in ("start", "end") else cell_array(results)
    )


def _search(
    who: str, text: Value, pattern: Value, options: tuple[Value, ...], count: int
) -> list[Value]:
    if is_cell(text) or is_cell(pattern):
        texts, patterns = (items_of(arg) if is_cell(arg) else [arg] for arg in (text, pattern))
        shape = shape_of(text if is_cell(text) and len(patterns) == 1 else pattern)
        if len(texts) == 1:
            texts *= len(patterns)
        elif len(patterns) == 1:
            patterns *= len(texts)
        elif len(texts) != len(patterns):
            raise OctaveError(f"{who}: cell arguments must be scalar or equal size")
        found = [_search(who, *pair, options, count) for pair in zip(texts, patterns, strict=True)]
        return [cell_array((each[at] for each in found), shape) for at in range(count)]
    flags, words = read_options(options, who)
    text, compiled = to_text(text, who), compile_pattern(to_text(pattern, who), flags, who)
    matches = [match for match in compiled.finditer(text) if match[0] or "emptymatch" in words]
    once = "once" in words
    chosen = [word for word in words if word in OUTPUTS]
    kinds = [*chosen, *(kind for kind in OUTPUTS if kind not in chosen)][:count]
    return [_output(kind, text, compiled, matches[:1] if once else matches, once) for kind in kinds]


@builtin(type_rule=pattern_matches, effects=PURE)
def regexp(text: Value, pattern: Value, *options: Value, nargout: int = 1) -> Value:
    """Find the matches of a regular expression."""
    results = _search("regexp", text, pattern, options, max(nargout, 1))
    return tuple(results) if nargout > 1 else results[0]


@builtin(type_rule=pattern_matches, effects=PURE)
def regexpi(text: Value, pattern: Value, *options: Value, nargout: int = 1) -> Value:
    """Find the matches of a regular expression, ignoring case."""
    results = _search("regexpi", text, pattern, options, max(nargout, 1))
    return tuple(results) if nargout > 1 else results[0]


def _unescape_quoted(text: str) -> str:
    """A double-quoted replacement has only the escapes of the backslash and the dollar sign."""
    return re.sub(r"\\([\\$])", r"\1", text)


def parse_replacement(replacement: str) -> list[int | str]:
    """Literal text, and the number of the group for each `$1`."""
    read_escapes = _unescape_quoted if type(replacement) is DoubleQuoted else unescape
    return [
        int(part[1]) if re.fullmatch(r"\$\d", part) else read_escapes(part)
        for part in re.findall(r"\$\d|(?:\\.|(?!\$\d).)+", replacement, re.DOTALL)
    ]


@lru_cache(maxsize=256, typed=True)
def _replacer(pattern: str, replacement: str, *options: str) -> Callable[[str], str]:
    flags, words = read_options(options, "regexprep")
    compiled = compile_pattern(pattern, flags, "regexprep")
    parts = parse_replacement(replacement)
    constant = None if int in map(type, parts) else "".join(map(str, parts))
    skips_empty, once = "emptymatch" not in words, "once" in words

    def expand(match: re.Match[str]) -> str:
        if skips_empty and not match[0]:
            return ""
        if constant is not None:
            return constant
        spans = [match.span(), *_token_spans(match), *[(0, 0)] * 9]
        return "".join(
            match.string[slice(*spans[part])] if isinstance(part, int) else part for part in parts
        )

    def replace_first(text: str) -> str:
        for match in compiled.finditer(text):
            if match[0] or not skips_empty:
                return text[: match.start()] + expand(match) + text[match.end() :]
        return text

    return replace_first if once else lambda text: compiled.sub(expand, text)


@builtin(type_rule=edited_text, effects=PURE)
def regexprep(text: Value, pattern: Value, replacement: Value, *options: Value) -> Value:
    """Replace the matches of a regular expression; `$1` stands for its first group."""
    if type(text) is str and type(pattern) is str and type(replacement) is str and not options:
        return _replacer(pattern, replacement)(text)
    if is_cell(text):
        return map_cells(lambda item: regexprep(item, pattern, replacement, *options), text)
    patterns, replacements = texts_of(pattern, "regexprep"), texts_of(replacement, "regexprep")
    if len(replacements) == 1:
        replacements *= len(patterns)
    elif len(replacements) != len(patterns):
        raise OctaveError("regexprep: inconsistent number of cell array elements")
    words = [to_text(option, "regexprep") for option in options]
    result = to_text(text, "regexprep")
    for pair in zip(patterns, replacements, strict=True):
        result = _replacer(*pair, *words)(result)
    return result or ""


@builtin(type_rule=dynamic, effects=PURE)
def regexptranslate(operation: Value, text: Value) -> str:
    """Make a regular expression from plain text ("escape") or from a "wildcard" pattern."""
    operation, text = to_text(operation, "regexptranslate"), to_text(text, "regexptranslate")
    if operation.lower() == "escape":
        return re.sub(r"[][(){}.*+?^$|\\]", r"\\\g<0>", text)
    if operation.lower() == "wildcard":
        return text.replace(".", r"\.").replace("*", ".*").replace("?", ".")
    raise OctaveError("regexptranslate: invalid operation OP")
