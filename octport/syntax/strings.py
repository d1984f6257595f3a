"""String literals: where they end and what they hold."""

import re

SINGLE_QUOTED = re.compile(r"'(?:[^'\n]++|'')*+'")
DOUBLE_QUOTED = re.compile(r'"(?:\.\.\.[ \t]*+\n|\\[ \t]++\n|[^"\\\n]|""|\\[\s\S])*+"')

ESCAPES = dict(zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True))
_ESCAPE = re.compile(r'""|(?:\.\.\.|\\)[ \t]*+\n|\\(?:[0-7]{1,3}|x[0-9a-fA-F]+|.)')


def match_string(text: str, position: int) -> str | None:
    """The literal, with its quotes, that starts at `position`; None if it is not closed."""
    found = (SINGLE_QUOTED if text[position] == "'" else DOUBLE_QUOTED).match(text, position)
    return found[0] if found else None


def string_value(literal: str) -> str:
    """What a literal holds. Escapes give bytes, which may together spell a UTF-8 character."""
    if literal[0] == "'":
        return literal[1:-1].replace("''", "'")
    value = _ESCAPE.sub(_unescape, literal[1:-1])
    if value.isascii():
        return value
    return value.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def _unescape(found: re.Match[str]) -> str:
    escape = found[0]
    if escape[-1] == "\n":
        return ""
    if escape[1] in "01234567":
        byte = int(escape[1:], 8) % 256
    elif escape[1] == "x" and len(escape) > 2:
        byte = int(escape[2:][-2:], 16)
    else:
        return ESCAPES.get(escape[1], escape[1])
    return chr(byte if byte < 128 else 0xDC00 + byte)
