"""Printed text of migrated code: Octave's characters, but for the layout of displayed values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from octport.check.results import Finding
from octport.check.scripts.messages import split_words
from octport.check.scripts.octave_source import find_assigned_names, find_names, get_base_name
from octport.check.scripts.plot_stubs import is_plotting
from octport.check.scripts.text import compare_text, mask_numbers
from octport.check.scripts.text_layout import remove_layout
from octport.check.scripts.text_words import LAYOUT_WORDS
from octport.syntax import nodes as n

_DISPLAY_FUNCTIONS = {"disp", "display", "fdisp"}
_TEXT_FUNCTIONS = {"sprintf", "num2str", "int2str", "mat2str", "strcat", "strjoin", "blanks"}
_EVALUATORS = {"eval", "evalin", "feval", "run", "source"}
_CONVERSION = re.compile(r"%%|%[-+ #0]*[\d*]*(?:\.[\d*]*)?l?[a-zA-Z]")
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r", "\\\\": "\\"}
_HANDLE = r"-\d+\.\d+"
_WILDCARD = "\0"
_LABEL = re.compile(r"(?m)^( *)([A-Za-z_][\w.]*|\[[\d,]+\]|ans\([:,\d]+\)) =(?= |$)")


class PrintedLines:
    """Which lines of a program's output are displays, and which come from format strings."""

    def __init__(self, trees: Sequence[n.File]) -> None:
        nodes = list(n.walk(*trees))
        shown = [node.value for node in nodes if isinstance(node, n.ExprStmt) and node.shown]
        self._shown_names = {"ans", *find_assigned_names(*shown), *map(get_base_name, shown)}
        self._handle_names = {
            get_base_name(node.target)
            for node in shown
            if isinstance(node, n.Assign) and is_plotting(get_base_name(node.value))
        }
        self._labels = self._shown_names - {""}
        calls = [node for node in nodes if isinstance(node, n.Index) and node.args]
        displayed = [call.args[-1] for call in calls if get_base_name(call) in _DISPLAY_FUNCTIONS]
        self._shown_names |= set(map(get_base_name, displayed))
        handles = {node.name for node in nodes if isinstance(node, n.HandleRef)}
        self._has_unlabelled_displays = bool(
            not all(map(_is_text, displayed))
            or find_names(*trees) & _EVALUATORS
            or handles & _DISPLAY_FUNCTIONS
        )
        templates = list(map(_get_printed_template, calls))
        self._template = _compile_lines(
            line for text in templates for line in text.split("\n")[:-1]
        )
        self._segment = _compile_lines(line for text in templates for line in text.splitlines())

    def remove_handles(self, printed: str) -> str:
        """Without the displays of graphics handles, whose numbers are random."""
        for name in self._handle_names:
            printed = re.sub(rf"(?m)^{name} =( {_HANDLE}\n|\n\n( +{_HANDLE}\n)+\n)", "", printed)
        return printed

    def has_displays(self, printed: str) -> bool:
        """A display may follow other text on its line."""
        if any(map(self._is_label, _LABEL.finditer(printed))):
            return True
        return any(f"{name} =" in printed for name in self._labels) or (
            self._has_unlabelled_displays
            and not all(map(self._segment.fullmatch, filter(str.strip, printed.splitlines())))
        )

    def find_formatted_lines(self, printed: str) -> list[str]:
        """The lines of `printed` that certainly hold no display."""
        return [
            line
            for line in printed.split("\n")
            if self._template.fullmatch(line)
            and not ((label := _LABEL.match(line)) and (label[1] or self._is_label(label)))
        ]

    def _is_label(self, label: re.Match[str]) -> bool:
        return re.split(r"[.(]", label[2])[0] in self._shown_names


def compare_outside_displays(
    actual: str, expected: str, lines: PrintedLines, subject: str, runs: Sequence[str] = ()
) -> list[Finding]:
    """Every word must be Octave's, and every formatted line must have Octave's characters."""
    words = (
        [word for word in split_words(remove_layout(text)) if word not in LAYOUT_WORDS]
        for text in (actual, expected)
    )
    for pair in zip_longest(*words):
        if pair[0] != pair[1]:
            actual_word, expected_word = (repr(word) if word else "no more words" for word in pair)
            message = f"Python prints {actual_word} where Octave prints {expected_word}"
            return [Finding(subject, message)]
    expected_lines = lines.find_formatted_lines(expected)
    actual_lines = list(_find_counterparts(expected_lines, actual.split("\n")))
    if len(actual_lines) < len(expected_lines):
        missing = expected_lines[len(actual_lines)]
        return [Finding(subject, f"Python does not print Octave's line {missing[:100]!r}")]
    perturbed = ["\n".join(lines.find_formatted_lines(run)) for run in runs]
    findings = compare_text("\n".join(actual_lines), "\n".join(expected_lines), subject, perturbed)
    for finding in findings:  # the number is that among the formatted lines
        finding.message = re.sub(r"^on line \d+, ", "", finding.message)
    return findings


def _compile_lines(templates: Iterable[str]) -> re.Pattern[str]:
    """A pattern for any of `templates` that has constant text."""
    patterns = (
        ".*".join(map(re.escape, line.split(_WILDCARD)))
        for line in sorted(set(templates))
        if line.strip(f" \t{_WILDCARD}")
    )
    return re.compile("|".join(patterns) or "(?!)")


def _find_counterparts(expected_lines: list[str], actual_lines: list[str]) -> Iterator[str]:
    """For each expected line, the next actual one that differs from it only in its numbers."""
    remaining = iter(actual_lines)
    for expected in expected_lines:
        mask = mask_numbers(expected)
        matches = (line for line in remaining if line == expected or mask_numbers(line) == mask)
        if (match := next(matches, None)) is None:
            return
        yield match


def _is_text(node: n.Expr) -> bool:
    if isinstance(node, n.Matrix):
        return len(node.rows) == 1 and any(map(_is_text, node.rows[0]))
    return isinstance(node, n.String) or get_base_name(node) in _TEXT_FUNCTIONS


def _get_printed_template(call: n.Index) -> str:
    name = get_base_name(call)
    if name in ("printf", "fprintf"):
        return _expand_format(next(filter(_is_text, call.args[:2]), call.args[0]))
    if name in _DISPLAY_FUNCTIONS:
        return _get_template(call.args[-1]) + "\n"
    return _get_template(call.args[-1]) if name in ("puts", "fputs") else ""


def _get_template(node: n.Expr) -> str:
    """The text of `node`, with a wildcard for each part that is computed."""
    match node:
        case n.String(text):
            return text
        case n.Matrix([row]):
            return "".join(map(_get_template, row))
        case n.Index(n.Name("sprintf"), [template, *_]):
            return _expand_format(template)
    return _WILDCARD


def _expand_format(node: n.Expr) -> str:
    text = re.sub(r"\\.", lambda match: _ESCAPES.get(match[0], _WILDCARD), _get_template(node))
    text = _CONVERSION.sub(lambda match: "%" if match[0] == "%%" else _WILDCARD, text)
    return re.sub(f"{_WILDCARD}+", _WILDCARD, text)
