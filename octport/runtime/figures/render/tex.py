"""Octave's TeX markup as text that matplotlib draws.

Symbols become Unicode. Only what is raised, lowered, bold or italic goes between the dollar signs
of matplotlib's mathtext, so that everything else stays plain text.
"""

# ruff: noqa: SIM905

import re
from functools import cache, lru_cache
from typing import Any

lazy from matplotlib import mathtext

from octport.runtime.figures.converters import COLORS

_NAMES = (
    "alpha α beta β gamma γ delta δ epsilon ϵ zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ "
    "lambda λ mu μ nu ν xi ξ o ο pi π varpi ϖ rho ρ sigma σ varsigma ς tau τ upsilon υ phi φ chi χ "
    "psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ "
    "Omega Ω aleph ℵ wp ℘ Re ℜ Im ℑ partial ∂ infty ∞ prime ′ nabla ∇ surd √ sqrt √ angle ∠ "
    "forall ∀ exists ∃ neg ¬ clubsuit ♣ diamondsuit ♢ heartsuit ♡ spadesuit ♠ int ∫ pm ± cdot ⋅ "
    "times × ast ∗ circ ∘ deg ° bullet ∙ div ÷ cap ∩ cup ∪ vee ∨ wedge ∧ oplus ⊕ otimes ⊗ "
    "oslash ⊘ leq ≤ geq ≥ subset ⊂ subseteq ⊆ supset ⊃ supseteq ⊇ in ∈ notin ∉ ni ∋ mid ∣ equiv ≡ "
    "sim ∼ approx ≈ cong ≅ propto ∝ perp ⊥ neq ≠ leftarrow ← Leftarrow ⇐ rightarrow → Rightarrow ⇒ "
    "leftrightarrow ↔ Leftrightarrow ⇔ uparrow ↑ downarrow ↓ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ "
    "langle ⟨ rangle ⟩ ldots … dots … 0 ⊘ copyright ©"
).split()
SYMBOLS = dict(zip(_NAMES[::2], _NAMES[1::2], strict=True))
_FACES = {r"\bf": "mathbf", r"\it": "mathit", r"\sl": "mathit", r"\rm": ""}
SETTING = re.compile(r"\\(color|fontsize|fontname)(?:\[rgb\])?\{([^{}]*)\}")
_TOKEN = re.compile(
    r"\\(?:" + "|".join(sorted(SYMBOLS, key=len, reverse=True)) + r"|bf|it|sl|rm|[\\{}^_])|.",
    re.DOTALL,
)
_IN_MATH = {" ": r"\ ", "\\": r"\backslash ", "^": "ˆ", "~": "∼", "'": "′", "-": "{-}"}
_IN_MATH |= {character: "\\" + character for character in "$%#_{}"}


class _Unbalanced(Exception):
    """The markup is not well formed, so it is shown as typed."""


def settings(text: str) -> dict[str, Any]:
    r"""What `\color`, `\fontsize` and `\fontname` ask for. The first of each styles the label."""
    found: dict[str, Any] = {}
    for name, value in reversed(SETTING.findall(text)):
        parts = [float(part) for part in re.findall(r"\d*\.?\d+", value)]
        if name == "fontname":
            found[name] = value
        elif name == "fontsize" and parts:
            found[name] = parts[0]
        elif name == "color" and (value in COLORS or (len(parts) == 3 and max(parts) <= 1)):
            found[name] = COLORS.get(value, tuple(parts))
    return found


@lru_cache(maxsize=4096)
def convert(text: str, interpreter: str = "tex") -> str:
    return "\n".join(_line(line, interpreter) for line in text.split("\n"))


@cache
def _parser() -> Any:
    return mathtext.MathTextParser("path")


def _line(line: str, interpreter: str) -> str:
    plain = line.replace("$", r"\$")
    try:
        if interpreter == "none":
            return plain
        marked = line.replace("$$", "$") if interpreter == "latex" else _marked(line)
        if re.search(r"(?<!\\)\$", marked):
            _parser().parse(marked)
        return marked
    except _Unbalanced, ValueError, RecursionError:
        return plain


def _marked(line: str) -> str:
    tokens = _TOKEN.findall(SETTING.sub("", line))[::-1]
    runs: list[list[Any]] = []
    for is_math, text in _group(tokens, "", in_math=False, is_closed=False):
        if runs and runs[-1][0] == is_math:
            runs[-1][1] += text
        else:
            runs.append([is_math, text])
    return "".join(f"${text}$" if is_math else text for is_math, text in runs)


def _group(tokens: list[str], face: str, in_math: bool, is_closed: bool) -> list[tuple[bool, str]]:
    """Take tokens up to the closing brace, or all. Returns pieces, each marked if it is math."""
    pieces: list[tuple[bool, str]] = []
    scripts = ""  # those on the latest character; mathtext allows one of each kind
    while tokens:
        token = tokens.pop()
        if token == "}":
            if is_closed:
                return pieces
            raise _Unbalanced
        if token in _FACES:
            face = _FACES[token]
        elif token in "^_":
            if not tokens or tokens[-1] in "^_}":
                raise _Unbalanced
            inner = "".join(text for _, text in _item(tokens.pop(), tokens, face, in_math=True))
            pieces.append((True, "{}" * (token in scripts) + f"{token}{{{inner}}}"))
            scripts += token
        else:
            pieces += _item(token, tokens, face, in_math)
            scripts = ""
    if is_closed:
        raise _Unbalanced
    return pieces


def _item(token: str, tokens: list[str], face: str, in_math: bool) -> list[tuple[bool, str]]:
    if token == "{":
        return _group(tokens, face, in_math, is_closed=True)
    character = SYMBOLS.get(token[1:], token[-1])
    # A plain backslash could escape the dollar sign that follows it.
    if in_math or (face and character.isascii()) or character == "\\":
        return [(True, rf"\{face or 'mathdefault'}{{{_IN_MATH.get(character, character)}}}")]
    return [(False, character.replace("$", r"\$"))]
