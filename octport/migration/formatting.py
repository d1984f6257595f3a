"""Making generated modules clean under `ruff format` and ruff's default rules."""

import ast
import io
import json
import re
import subprocess
import tempfile
import tokenize
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ruff import find_ruff_bin

_LINE_WIDTH = 88  # ruff's default
_MAX_PASSES = 8
# The rules whose fixes keep the behaviour for NumPy's values. Others, such as SIM201, which turns
# `not a == b` into `a != b`, or RUF046, which removes `int()`, hold only for Python's own.
_FIXABLE_RULES = frozenset(
    "C400 C408 C419 F401 F541 FURB105 I001 PIE790 PIE808 PLR1711 PLR1730 PLR2044 PLW0120 RET501 "
    "RUF010 RUF059 RUF100 SIM102 SIM114 SIM118 UP034".split()
)
_SUPPRESSION = re.compile(r"\s*# noqa: [A-Z]+\d+(, [A-Z]+\d+)*$")
# A comment of the user's that ruff or Python would obey: a shebang, `fmt: off`, `noqa` ...
_DIRECTIVE = re.compile(r"#\s*(?=!|(fmt|isort|ruff|flake8|yapf|type):|noqa\b(?!: [A-Z]+\d))")


class _Edit(NamedTuple):
    start: int
    end: int
    content: str


def format_modules[Name: str | PurePath](texts: Mapping[Name, str]) -> dict[Name, str]:
    """Format and fix each text, and mark what remains with `# noqa: RULE`.

    The keys are the modules' paths within the project, on which the order of imports depends.
    A text that is not valid Python is returned as it is.
    """
    with tempfile.TemporaryDirectory(prefix="octport-") as directory_name:
        root = Path(directory_name).resolve()
        paths = {name: root / name for name, text in texts.items() if _is_valid_python(text)}
        for name, path in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            _write_text(path, _move_long_comments(_escape_directives(texts[name])))
        if paths:
            _clean_files(root, list(paths.values()))
        return dict(texts) | {name: _read_text(path) for name, path in paths.items()}


def _clean_files(root: Path, paths: list[Path]) -> None:
    for _ in range(_MAX_PASSES):
        _run_ruff(root, ["format"], paths)
        violations: dict[Path, list[dict[str, Any]]] = {}
        report = _run_ruff(root, ["check", "--exit-zero", "--output-format=json"], paths)
        for violation in json.loads(report):
            violations.setdefault(Path(violation["filename"]), []).append(violation)
        if not (paths := list(violations)):
            return
        if unfixable := [path for path in paths if not _apply_fixes(path, violations[path])]:
            _run_ruff(root, ["check", "--add-noqa"], unfixable)
        for path in paths:
            _write_text(path, _move_long_comments(_read_text(path)))
    _run_ruff(root, ["format"], paths)


def _run_ruff(root: Path, arguments: list[str], paths: Iterable[Path]) -> str:
    # Relative paths, since Windows limits the length of a command line.
    names = [str(path.relative_to(root)) for path in paths]
    command = [find_ruff_bin(), *arguments, "--isolated", "--no-cache", "--", *names]
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8").stdout or "[]"


def _read_text(path: Path) -> str:
    return path.read_text("utf-8")


def _write_text(path: Path, text: str) -> None:
    path.write_text(text, "utf-8", "replace", newline="\n")


def _is_valid_python(text: str) -> bool:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return bool(ast.parse(text))
    return False


def _tokenize(text: str) -> list[tokenize.TokenInfo]:
    return list(tokenize.generate_tokens(io.StringIO(text).readline))


def _list_comment_words(text: str) -> list[str]:
    comments = (token.string for token in _tokenize(text) if token.type == tokenize.COMMENT)
    return sorted(
        word for comment in comments for word in _SUPPRESSION.sub("", comment)[1:].split()
    )


def _escape_directives(text: str) -> str:
    """`# !test` becomes `# %!test`, as it was in Octave."""
    lines = text.split("\n")
    for token in _tokenize(text):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column] + _DIRECTIVE.sub("# %", token.string)
    return "\n".join(lines)


def _move_long_comments(text: str) -> str:
    """Put a trailing comment above its statement, where ruff would split the code to fit it."""
    lines = text.split("\n")
    first: tokenize.TokenInfo | None = None  # of the current statement
    for token in _tokenize(text):
        if token.type == tokenize.NEWLINE:
            first = None
        elif token.type == tokenize.COMMENT and first and first.start[0] == token.start[0]:
            row, column = token.start
            code, comment = lines[row - 1][:column].rstrip(), _SUPPRESSION.sub("", token.string)
            is_clause = first.string in ("elif", "else", "except", "finally")
            if comment and len(f"{code}  {token.string}") > _LINE_WIDTH:
                indentation = " " * (first.start[1] + 4 * is_clause)
                moved = [indentation + comment, code + token.string.removeprefix(comment)]
                lines[row - 1] = "\n".join(reversed(moved) if is_clause else moved)
        elif token.string.strip() and token.type != tokenize.COMMENT:
            first = first or token
    return "\n".join(lines)


def _apply_fixes(path: Path, violations: list[dict[str, Any]]) -> bool:
    """Apply the permitted fixes that do not overlap. Returns whether there was one."""
    original = text = _read_text(path)
    line_offsets = [0, *(match.end() for match in re.finditer("\n", text))]
    comment_words = _list_comment_words(text)

    def get_offset(location: dict[str, int]) -> int:
        return line_offsets[location["row"] - 1] + location["column"] - 1

    fixes = []
    for violation in violations:
        span = text[get_offset(violation["location"]) : get_offset(violation["end_location"])]
        if violation["fix"] and _is_permitted(violation["code"], span):
            edits = (
                _Edit(
                    get_offset(edit["location"]), get_offset(edit["end_location"]), edit["content"]
                )
                for edit in violation["fix"]["edits"]
            )
            fixes.append(sorted(edits))
    limit = len(text) + 1
    for fix in sorted(fixes, reverse=True):  # from the end, so that the offsets stay valid
        if fix[-1].end < limit:
            fixed = text
            for edit in reversed(fix):
                fixed = fixed[: edit.start] + edit.content + fixed[edit.end :]
            if _is_valid_python(fixed) and _list_comment_words(fixed) == comment_words:
                text, limit = fixed, fix[0].start
    _write_text(path, text)
    return text != original


def _is_permitted(rule: str, code: str) -> bool:
    # `if a <= b: a = b` is not `max` where one is NaN.
    return rule in _FIXABLE_RULES and not (rule == "PLR1730" and re.search("[<>]=", code))
