"""Octave's regular expressions (PCRE) in the spelling of Python's `re`."""

import re
import string
from functools import lru_cache

from octport.runtime.errors import NotSupported, OctaveError

_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "ascii": r"\x00-\x7f",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": re.escape(string.punctuation),
    "space": r"\s",
    "upper": "A-Z",
    "word": r"\w",
    "xdigit": "0-9a-fA-F",
}
_ANCHORS = {r"\b": r"\x08", r"\<": r"(?<!\w)", r"\>": r"(?!\w)", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}
_CODE = r"\\(?:o\{?(?P<octal>[0-7]{1,3})\}?|x\{(?P<hex>[0-9a-fA-F]+)\}|(?P<escape>e))"
_IN_SET = re.compile(_CODE + r"|\[:(?P<class>\w+):\]|\\.|(?P<plain>[\[&|~]|(?<=-)-)", re.DOTALL)
_OUTSIDE = re.compile(
    _CODE
    + r"|\\k<(?P<again>\w+)>|\\.|\[(?P<set>\^?\]?(?:\[:\w+:\]|\\.|[^\]])*)\]"
    + r"|\(\?P?<(?P<name>[A-Za-z_]\w*)>|(?P<plain>\{(?=,))",
    re.DOTALL,
)
_LEADING_FLAGS = re.compile(r"\(\?([imsx]*)(?:-([imsx]+))?\)")
# Octave lets groups share a name; later ones are told apart by repeating this mark.
NAME_MARK = "ǃ"


@lru_cache(maxsize=512)
def compile_pattern(pattern: str, flags: int, who: str) -> re.Pattern[str]:
    names: list[str] = []

    def respell(match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind is None:
            return _ANCHORS.get(match[0], match[0]) if match.re is _OUTSIDE else match[0]
        text = match[kind]
        if kind == "set":
            return f"[{_IN_SET.sub(respell, text)}]"
        if kind == "class":
            if text not in _CLASSES:
                raise OctaveError(f"{who}: unknown POSIX class name '{text}'")
            return _CLASSES[text]
        if kind == "name":
            names.append(text)
            return f"(?P<{text}{NAME_MARK * (names.count(text) - 1)}>"
        if kind == "again":
            return f"(?P={text})"
        if kind in ("octal", "hex"):
            text = chr(int(text, 8 if kind == "octal" else 16))
        return r"\x1b" if kind == "escape" else "\\" + text if kind == "plain" else re.escape(text)

    while leading := _LEADING_FLAGS.match(pattern):
        flags |= sum(_FLAGS[letter] for letter in set(leading[1]))
        flags &= ~sum(_FLAGS[letter] for letter in set(leading[2] or ""))
        pattern = pattern[leading.end() :]
    try:
        return re.compile(_OUTSIDE.sub(respell, pattern), flags | re.ASCII)
    except re.error as error:
        if re.search(
            "look-behind|global flags|bad escape|unknown ext|inline flag|missing :", error.msg
        ):
            raise NotSupported(f"the regular expression '{pattern}'", error.msg) from None
        raise OctaveError(f"{who}: {error.msg} at position {error.pos} of expression") from None
