"""Python text from `Line`s: parentheses by precedence, comments kept, long lines wrapped."""

import re
from collections.abc import Iterator

from octport.backends.common.code import Code, Line

WIDTH = 100
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in")
_LEVELS = [
    ("=", "+=", "-=", "*=", "/=", "as", "for in", "->"),
    (":=",),
    ("lambda",),
    ("conditional",),
    ("or",),
    ("and",),
    ("not ",),
    _COMPARISONS,
    ("|",),
    ("^",),
    ("&",),
    ("<<", ">>"),
    ("+", "-"),
    ("*", "/", "//", "@", "%"),
    ("unary",),
    ("**",),
]
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS) for op in ops}
_ARGUMENT, _PRIMARY = _PRECEDENCE["lambda"], len(_LEVELS)
_ASSIGNMENTS = [f" {op} " for op in _LEVELS[0]]

# A token is text, or the nesting depth at which the line may be broken.
Token = str | int


def _get_precedence(code: Code) -> int:
    if code.kind == "binary":
        return _PRECEDENCE[code.text]
    if code.kind == "prefix":
        return _PRECEDENCE["not " if code.text == "not " else "unary"]
    if code.kind == "group":
        return _get_precedence(code.parts[0])
    return _PRECEDENCE.get(code.kind, _PRIMARY)


def _emit(out: list[Token], code: Code, min_precedence: int, depth: int) -> None:
    kind, parts = code.kind, code.parts
    if kind == "atom":
        out.append(code.text)
    elif kind == "group":
        _emit(
            out,
            parts[0],
            _PRIMARY if min_precedence > _PRECEDENCE["not "] else min_precedence,
            depth,
        )
    elif _get_precedence(code) < min_precedence:
        out.append("(")
        _emit(out, code, 0, depth + _PRIMARY)
        out.append(")")
    elif kind == "binary":
        level = _PRECEDENCE[code.text]
        chains = code.text not in _COMPARISONS and code.text != "**"
        _emit(out, parts[0], level if chains else level + 1, depth)
        if level <= _PRECEDENCE[":="]:
            out.append(f" {code.text.removeprefix('for ')} ")
        else:
            out.extend([" ", depth + level, f"{code.text} "])
        chained = code.text == "=" == parts[1].text
        right = 0 if chained else _PRECEDENCE["unary"] if code.text == "**" else level + 1
        _emit(out, parts[1], max(right, 0 if chained else _ARGUMENT), depth)
    elif kind == "prefix":
        out.append(code.text)
        _emit(out, parts[0], _get_precedence(code), depth)
    elif kind == "keyword":
        out.append(code.text)
        _emit(out, parts[0], _ARGUMENT, depth)
    elif kind == "parameter":
        out.append(code.text + ": ")
        _emit(out, parts[0], 0, depth)
    elif kind == "attribute":
        is_number = parts[0].kind == "atom" and parts[0].text[:1] in "0123456789."
        _emit(out, parts[0], _PRIMARY + is_number, depth)
        out.append("." + code.text)
    elif kind == "call":
        _emit(out, parts[0], _PRIMARY, depth)
        _emit_items(out, code.text, parts[1:], depth)
    elif kind == "sequence":
        _emit_items(out, code.text, parts, depth, "," * (code.text in ("", "()")))
    elif kind == "slice":
        for position, bound in enumerate(parts):
            out.append(":" * (position > 0))
            _emit(out, bound, _ARGUMENT + 1, depth + _PRIMARY)
    elif kind == "lambda":
        out.append("lambda " if parts[:-1] else "lambda")
        _emit_items(out, "", parts[:-1], depth)
        out.append(": ")
        _emit(out, parts[-1], _ARGUMENT, depth + _PRIMARY)
    elif kind == "conditional":
        _emit_clauses(out, parts, ["", " if ", " else "], depth)
    elif kind == "pair":
        _emit_clauses(out, parts, ["", ": "], depth)
    elif kind == "generator":
        out.append("(")
        _emit_generator(out, code, depth + _PRIMARY)
        out.append(")")
    elif kind == "adjacent":  # string literals, which Python joins
        out.append(" ".join(map(format_expression, parts)))
    elif kind == "fstring":
        out.append(f'f"{"".join(map(_format_piece, parts))}"')
    else:
        out.append(format_string(code.text))


def _emit_clauses(out: list[Token], parts: tuple[Code, ...], words: list[str], depth: int) -> None:
    for word, part in zip(words, parts, strict=False):
        out.append(word)
        _emit(out, part, _PRECEDENCE["or"], depth + _PRIMARY)


def _emit_generator(out: list[Token], code: Code, depth: int) -> None:
    item, *clauses = code.parts
    _emit(out, item, _ARGUMENT, depth)
    _emit_clauses(out, tuple(clauses), [" for ", " in ", *[" if "] * len(clauses)], depth)


def _format_piece(piece: Code) -> str:
    if piece.kind != "field":
        escaped = repr(piece.text + "'\"")[1:-4].replace("\\'", "'").replace('"', '\\"')
        return escaped.replace("{", "{{").replace("}", "}}")
    tokens: list[Token] = []
    _emit(tokens, piece.parts[0], _PRECEDENCE["conditional"], 0)
    value = "".join(token for token in tokens if isinstance(token, str))
    return f"{{{' ' * value.startswith('{')}{value}{':' * bool(piece.text)}{piece.text}}}"


def _emit_items(
    out: list[Token], brackets: str, items: tuple[Code, ...], depth: int, single_suffix: str = ""
) -> None:
    out.append(brackets[:1])
    for position, item in enumerate(items):
        if position:
            out.extend([", ", depth + _PRIMARY])
        if item.kind == "generator" and len(items) == 1 and not single_suffix:
            _emit_generator(out, item, depth + _PRIMARY)
        else:
            _emit(out, item, _ARGUMENT, depth + _PRIMARY)
    out.extend([single_suffix * (len(items) == 1), brackets[1:]])


def format_string(value: str) -> str:
    if "\\" in value and value.isprintable() and '"' not in value and value[-1] != "\\":
        return f'r"{value}"'
    literal = repr(value)
    return f'"{literal[1:-1]}"' if "'" not in value and '"' not in value else literal


def format_expression(code: Code) -> str:
    tokens: list[Token] = []
    _emit(tokens, code, _ARGUMENT, 0)
    return "".join(token for token in tokens if isinstance(token, str))


def _wrap_line(line: Line, indent: str) -> list[str]:
    tokens: list[Token] = [indent + line.keyword]
    if line.code:
        _emit(tokens, line.code, _ARGUMENT if line.code[:2] == ("binary", ":=") else 0, 0)
    tail = ":" * (line.body is not None)
    flat = "".join(token for token in tokens if isinstance(token, str)) + tail
    if len(flat) <= WIDTH or not line.code:
        return [flat]
    # An operator outside all brackets can start a line only once the value is in parentheses.
    if any(isinstance(token, int) and token < _PRIMARY for token in tokens):
        starts = [index for index, token in enumerate(tokens) if token in _ASSIGNMENTS]
        tokens.insert(starts[-1] + 1 if starts else 1, "(")
        tokens.append(")")
    return _break_lines([*tokens, tail])


def _break_lines(tokens: list[Token]) -> list[str]:
    """Break lines at the outermost places that make them fit, aligned to the open bracket."""
    lines, current = [], ""
    columns: list[int] = []
    for index, token in enumerate(tokens):
        if isinstance(token, int):
            is_full = len(current) + _measure_unbroken(tokens, index, token) > WIDTH
            if columns and is_full and len(current) > columns[-1] + 8:
                lines.append(current.rstrip())
                current = " " * columns[-1]
            continue
        current += token
        if token in (")", "]"):
            columns.pop()
        elif token in ("(", "["):
            hanging = len(current) - len(current.lstrip()) + 4
            is_cramped = len(current) > WIDTH // 2 + 10 and hanging < WIDTH // 2
            if (
                is_cramped
                and tokens[index + 1] not in (")", "]")
                and len(current) + _measure_unbroken(tokens, index, -1) > WIDTH
            ):
                lines.append(current)
                current = " " * hanging
            columns.append(len(current))
    return [*lines, current]


def _measure_unbroken(tokens: list[Token], start: int, depth: int) -> int:
    """The length of the text up to the next break that is no deeper, or outside this bracket."""
    length, nesting, is_outside = 0, 0, False
    for index in range(start + 1, len(tokens)):
        token = tokens[index]
        if length > WIDTH or (isinstance(token, int) and (token <= depth or is_outside)):
            break
        if isinstance(token, str):
            length += len(token)
            nesting += (token in ("(", "[")) - (token in (")", "]"))
            is_outside = is_outside or nesting < 0
    return length


def make_printable(comment: str) -> str:
    """Comment text without bytes that are not UTF-8, or anything that could end the line."""
    comment = re.sub("[\ud800-\udfff]", "\ufffd", comment)
    return re.sub("[\x00-\x08\x0a-\x1f\x7f\x85\u2028\u2029]", " ", comment).rstrip()


def _format_docstring(text: str, indent: str) -> list[str]:
    body = "\n".join(map(make_printable, text.split("\n")))
    raw = "\\" in body and '"""' not in body and body[-1] not in '\\"'
    if not raw:
        body = re.sub(r'"(?="|$)', r'\\"', body.replace("\\", "\\\\"))
    rows = f'{"r" * raw}"""{body}'.split("\n")
    rows = [*rows, '"""'] if len(rows) > 1 else [rows[0] + '"""']
    return [indent + row if row else row for row in rows]


def render(lines: list[Line], indent: str = "") -> Iterator[tuple[str, int]]:
    """Each line of Python text, with the .m line that it came from."""
    for line in lines:
        if line.keyword == "#":
            rows = [f"{indent}#{make_printable(line.comment)}"]
        elif line.keyword == '"""':
            rows = _format_docstring(line.comment, indent)
        elif not line.keyword and not line.code:
            rows = [""]
        else:
            rows = _wrap_line(line, indent)
            if line.comment:
                rows[-1] += f"  #{make_printable(line.comment)}"
        yield from ((row, line.source_line) for row in rows)
        if line.body is not None:
            yield from render(line.body, indent + "    ")
            if not any(inner.code or inner.keyword not in ("#", "") for inner in line.body):
                yield indent + "    pass", line.source_line
