"""Fonts for characters that matplotlib's own font lacks, Chinese above all."""

# ruff: noqa: SIM905

import sys
from functools import cache
from pathlib import Path

from matplotlib import font_manager, ft2font

BASE = "DejaVu Sans"
# Starts of file names, best first: Windows, macOS, then Linux. Any other font that fits will do.
_PREFERRED = (
    "msyh. simhei simsun. deng. msjh. pingfang hiragino stheiti songti "
    "notosanscjk-regular notosanssc sourcehansans wqy droidsansfallback arial"
).split()
_ADVICE = {
    "win32": 'add "Chinese (Simplified) Supplemental Fonts" under Settings, Optional features',
    "darwin": "run: brew install --cask font-noto-sans-cjk",
}
_LINUX_ADVICE = "run: sudo apt install fonts-wqy-microhei (or dnf install wqy-microhei-fonts)"
_has_advised = False


def _rank(path: str) -> tuple[int, str]:
    name = Path(path).name.lower()
    matches = (rank for rank, start in enumerate(_PREFERRED) if name.startswith(start))
    return next(matches, len(_PREFERRED)), path


@cache
def _installed() -> list[str]:
    # Asks the system, since matplotlib's cached list may be older than the font. Emoji fonts
    # hold bitmaps that cannot be scaled, and "last resort" fonts hold only boxes.
    paths = sorted(font_manager.findSystemFonts(), key=_rank)
    return [p for p in paths if not any(word in p.lower() for word in ("emoji", "lastresort"))]


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        font = ft2font.FT2Font(path)
    except OSError, RuntimeError:
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())


@cache
def _register(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return ft2font.FT2Font(path).family_name


@cache
def _family_with(character: str) -> str | None:
    if ord(character) in _characters(font_manager.findfont(BASE)):
        return BASE
    path = next((path for path in _installed() if ord(character) in _characters(path)), None)
    return path and _register(path)


@cache
def _is_known(name: str) -> bool:
    return any(font.name.lower() == name.lower() for font in font_manager.fontManager.ttflist)


def families(text: str, name: str = "*") -> list[str]:
    """Font families that between them can draw `text`, with the font `name` if it is installed."""
    global _has_advised
    found = {letter: _family_with(letter) for letter in text if ord(letter) > 127}
    missing = [letter for letter, family in found.items() if not family]
    if missing and not _has_advised:
        _has_advised = True
        print(
            f"octport: no installed font has the character U+{ord(missing[0]):04X}, so figures "
            f"show a box for it. For Chinese, {_ADVICE.get(sys.platform, _LINUX_ADVICE)}",
            file=sys.stderr,
        )
    # Text with subscripts uses the first family alone, and Chinese fonts have Latin letters too.
    extra = [family for family in found.values() if family and family != BASE]
    return list(dict.fromkeys([*extra, *[name] * _is_known(name), BASE]))
