"""Asking about variables, and removing them."""

import math
import os
import re
from fnmatch import fnmatchcase

import numpy as np

from octport.builtins.effects import ALLOCATES, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value, returns, returns_on_request
from octport.runtime import builtin_index, calls, output, search_path, unsupported, workspace
from octport.runtime.errors import NotSupported
from octport.runtime.values import (
    Struct,
    Value,
    cell_array,
    class_of,
    form_of,
    shape_of,
    to_array,
    to_text,
)
from octport.types import value_type as t
lazy from octport.syntax.lexer import KEYWORDS

_ALL = ("all", "-all", "-a")


@builtin(
    type_rule=returns(t.make_integers(0, 103).as_scalar()),
    effects=Effect.READS_VARIABLES | Effect.READS_FILES,
)
def exist(name: Value, kind: Value = None) -> Value:
    """1 for a variable, 2 for a file or function, 5 for a builtin, 7 for a directory, else 0."""
    name, frame = to_text(name, "exist"), workspace.caller()
    if kind in (None, "var") and workspace.lookup(frame.f_locals, name) is not None:
        return np.float64(1)
    if kind in (None, "file", "dir") and os.path.isdir(name):
        return np.float64(7)
    if kind is None and name in calls.script_functions:
        return np.float64(103)
    if kind == "var":
        return np.float64(0)
    stem = name.removesuffix(".m")
    if kind in (None, "file") and (
        search_path.find(stem, frame.f_globals.get("__file__")) or os.path.isfile(name)
    ):
        return np.float64(2)
    # Octave's other functions are of kinds that are not recorded here, and could not be called.
    is_missing = (
        not builtin_index.is_builtin(stem)
        and not unsupported.is_m_file(stem)
        and unsupported.is_in_octave(stem)
    )
    if kind not in (None, "file", "dir", "builtin") or is_missing or re.search(r"^@|\.oct$", name):
        raise NotSupported(f"asking whether this exists: {name}")
    if unsupported.is_m_file(stem):
        return np.float64(2 * (kind in (None, "file")))
    is_built_in = builtin_index.is_builtin(name)
    return np.float64(5 * (is_built_in and kind in (None, "builtin")))


def _match_names(names: list[str], patterns: list[str], as_regexp: bool = False) -> list[str]:
    matches = (lambda name, pattern: re.search(pattern, name)) if as_regexp else fnmatchcase
    matched = (name for pattern in patterns for name in names if matches(name, pattern))
    return list(dict.fromkeys(matched)) if patterns else names


@builtin(type_rule=no_value, effects=Effect.REMOVES_VARIABLES)
def clear(*args: Value) -> None:
    """Remove variables: all, those that match, or with -x all others."""
    words = [to_text(word, "clear") for word in args]
    options = {word for word in words if word.startswith("-") or word in (*_ALL, "global")}
    patterns = [word for word in words if word not in options]
    known = {
        *_ALL,
        "global",
        "-global",
        "-g",
        "-x",
        "-exclusive",
        "-regexp",
        "-r",
        "-v",
        "-variables",
    }
    if unknown := sorted(options - known):
        raise NotSupported(f"clear {unknown[0]}")
    frame = workspace.caller()
    clears_globals = bool(options & {*_ALL, "global", "-global", "-g"})
    only_globals = clears_globals and not options.intersection(_ALL)
    names = list(vars(workspace.GLOBALS) if only_globals else workspace.caller_variables())
    chosen = _match_names(names, patterns, bool(options & {"-regexp", "-r"}))
    if options & {"-x", "-exclusive"}:
        chosen = [name for name in names if name not in chosen]
    removed = (name for name in chosen if not only_globals or workspace.is_global(frame, name))
    workspace.define(frame, dict.fromkeys(removed))
    if clears_globals:
        workspace.loaded_globals.difference_update(chosen)
        for name in chosen if only_globals else list(vars(workspace.GLOBALS)):
            del vars(workspace.GLOBALS)[name]
    for name in patterns:  # `clear f` forgets the persistent variables of f
        body = getattr(frame.f_globals.get(name), "__wrapped__", None)
        home = body.__globals__ if body else {}
        vars(home.get(f"_{name}_persistent", Struct())).clear()


@builtin(type_rule=no_value, effects=Effect.REMOVES_VARIABLES)
def clearvars(*args: Value) -> None:
    """Remove variables: all, those that match, or all -except some."""
    words = [to_text(word, "clearvars") for word in args]
    if words[:1] == ["-global"] and "-except" not in words:
        return clear(*words)
    index = words.index("-except") if "-except" in words else len(words)
    if options := [word for word in words[:index] if word.startswith("-")]:
        raise NotSupported(f"clearvars {options[0]}")
    names = _match_names(list(workspace.caller_variables()), words[:index])
    kept = _match_names(names, words[index + 1 :]) if words[index + 1 :] else []
    workspace.define(workspace.caller(), dict.fromkeys(set(names).difference(kept)))


@builtin(
    type_rule=returns_on_request(t.make_cells(t.STRING).as_matrix()),
    effects=Effect.READS_VARIABLES | Effect.LISTS_VARIABLES | Effect.CONSOLE,
)
def who(*patterns: Value, nargout: int = 0) -> Value:
    """List the variables."""
    names = _match_names(
        sorted(workspace.caller_variables()), [to_text(pattern, "who") for pattern in patterns]
    )
    if nargout:
        return cell_array(names, (len(names), 1) if names else (0, 0))
    if names:
        width = max(map(len, names)) + 2
        rows = math.ceil(len(names) / max(80 // width, 1))
        lines = (
            "".join(name.ljust(width) for name in names[row::rows]).rstrip() for row in range(rows)
        )
        output.write("Variables visible from the current scope:\n\n" + "\n".join(lines) + "\n\n")
    return None


def _count_bytes(value: Value) -> int:
    if class_of(value) in ("cell", "struct"):
        array = to_array(value)
        parts = (
            [array] if array.dtype.names is None else [array[name] for name in array.dtype.names]
        )
        return sum(_count_bytes(item) for part in parts for item in part.flat)
    if isinstance(form_of(value), tuple):
        return 24  # a range is stored as its three numbers
    is_array = not callable(value) and isinstance(
        value, np.ndarray | np.generic | str | float | int | complex
    )
    if form_of(value) == "diagonal":
        return value.diagonal().nbytes
    return to_array(value).nbytes if is_array else 0


@builtin(
    type_rule=no_value, effects=Effect.READS_VARIABLES | Effect.LISTS_VARIABLES | Effect.CONSOLE
)
def whos(*patterns: Value) -> None:
    """List the variables with their sizes and classes."""
    frame, variables = workspace.caller(), workspace.caller_variables()
    names = _match_names(sorted(variables), [to_text(pattern, "whos") for pattern in patterns])
    if not names:
        return
    scope = "top scope" if frame.f_code.co_name == "<module>" else frame.f_code.co_name
    width = max(6, *map(len, names))
    sizes = ["x".join(map(str, shape_of(variables[name]))) for name in names]
    lead = max(6, *(size.index("x") for size in sizes))  # sizes line up on their first x

    def row(marks: str, name: str, size: str, index: int, length: object, kind: str) -> str:
        size = " " * (lead - index) + size
        return f"  {marks:<6} {name:<{width}} {size:<{lead + 17}}{length:>12}  {kind}\n"

    table = row("Attr", "Name", "Size", 1, "Bytes", "Class")
    table += row("====", "====", "====", 1, "=====", "===== ")
    for name, size in zip(names, sizes, strict=True):
        value = variables[name]
        marks = "c" * bool(np.iscomplexobj(value)) or " " * 3 + "g" * workspace.is_global(
            frame, name
        )
        table += row(marks, name, size, size.index("x"), _count_bytes(value), class_of(value))
    count = sum(math.prod(shape_of(variables[name])) for name in names)
    total = sum(_count_bytes(variables[name]) for name in names)
    output.write(
        f"Variables visible from the current scope:\n\nvariables in scope: {scope}\n\n{table}\n"
        f"Total is {count} element{'s' * (count != 1)} using {total} byte{'s' * (total != 1)}\n\n"
    )


@builtin(type_rule=returns(t.BOOLEAN), effects=Effect.READS_VARIABLES)
def isglobal(name: Value) -> bool:
    """Whether a variable is global."""
    name = to_text(name, "isglobal")
    frame = workspace.caller()
    is_loaded = name in workspace.loaded_globals and name in workspace.variables_of(frame)
    return is_loaded or workspace.is_global(frame, name)


@builtin(type_rule=returns(t.BOOLEAN), effects=ALLOCATES)
def isvarname(name: Value) -> bool:
    """Whether text can name a variable."""
    return isinstance(name, str) and name.isascii() and name.isidentifier() and name not in KEYWORDS
