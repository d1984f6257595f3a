"""Putting a module together: imports, definitions, docstrings, comments and blank lines."""

from collections.abc import Callable
from itertools import takewhile

from octport.analysis.call_graph import imports_module
from octport.backends.common import code as py
from octport.backends.common.code import Line
from octport.backends.common.comments import (
    BLANK,
    TRAILING,
    attach_comments,
    convert_top_level,
    is_blank,
    make_docstring,
    trim_blanks,
)
from octport.backends.python.closures import list_parameters
from octport.backends.python.context import get_python_name
from octport.backends.python.emitter import FunctionCode
from octport.ir import nodes as ir

type EmitFunction = Callable[[ir.Function], FunctionCode]


def lay_out_module(
    module: ir.Module, emit_function: EmitFunction
) -> tuple[list[Line], list[ir.Module]]:
    """The lines of a module, and the other modules that it imports."""
    if module.script:
        lines = [
            Line("", py.call("oc.script")),
            BLANK,
            *trim_blanks(emit_function(module.script).lines),
        ]
    else:
        lines = list(map(convert_top_level, module.body))
    body = finish_lines(lines, emit_function)
    atoms = list(py.find_atoms(body))
    used = {atom.function for atom in atoms if atom.function and atom.function.module is not module}
    imported = sorted(
        used, key=lambda function: function.module.name.lower() + function.module.name
    )
    # Two files that call each other cannot both import the other before defining their own.
    late = [function for function in imported if imports_module(function.module, module)]
    numpy = [Line("import numpy as np")] * any(atom.text.startswith("np.") for atom in atoms)
    early = [_make_import(module, function) for function in imported if function not in late]
    head = [*numpy, Line("import octport as oc"), *([BLANK, *early] if early else []), BLANK]
    tail = [BLANK, BLANK, *(_make_import(module, function) for function in late)] if late else []
    lines = [*head, *([] if module.script else [BLANK]), *trim_blanks(body), *tail]
    return lines, [function.module for function in imported]


def finish_lines(lines: list[Line], emit_function: EmitFunction) -> list[Line]:
    return attach_comments(_insert_definitions(lines, emit_function))


def _make_import(module: ir.Module, function: ir.Function) -> Line:
    exported, local = get_python_name(function, function.module), get_python_name(function, module)
    return Line(
        f"from {function.module.name} import {exported}" + f" as {local}" * (local != exported)
    )


def _insert_definitions(lines: list[Line], emit_function: EmitFunction) -> list[Line]:
    """With each function at its marker, two blank lines from the rest."""
    result: list[Line] = []
    follows_definition = False
    for line in lines:
        if line.keyword == "function":
            assert line.code is not None
            above = list(
                takewhile(lambda earlier: earlier.keyword == "#", reversed(trim_blanks(result)))
            )[::-1]
            result = trim_blanks(trim_blanks(result)[: -len(above) or None])
            result += [BLANK, BLANK] * bool(result) + _define(
                line.code.function, above, emit_function
            )
            follows_definition = True
        elif not (follows_definition and is_blank(line)):
            result += [BLANK, BLANK] * follows_definition
            follows_definition = False
            result.append(
                line._replace(body=line.body and _insert_definitions(line.body, emit_function))
            )
    return result


def _define(function: ir.Function, above: list[Line], emit_function: EmitFunction) -> list[Line]:
    emitted = emit_function(function)
    nested = [line for line in emitted.lines if line.keyword == "function"]
    body = [line for line in emitted.lines if line.keyword != "function"]
    # The help text is the first block of comments: below the function's line, or else above it.
    start = next(
        (index for index, line in enumerate(body) if line.source_line > function.line), len(body)
    )
    remarks = list(takewhile(lambda line: line.keyword == TRAILING, body[start:]))
    on_header = [line for line in body[:start] if line.keyword == TRAILING] + remarks
    entry = [line for line in body[:start] if line.keyword != TRAILING]
    remaining = body[start + len(remarks) :]
    help_text = list(takewhile(lambda line: line.keyword == "#", remaining))
    remaining = remaining[len(help_text) :]
    is_adjacent = bool(above) and above[-1].source_line + 1 == function.line
    if not help_text and (is_adjacent or not function.module.script):
        help_text, above = above, []
    body = [
        *on_header,
        *make_docstring(help_text),
        *entry,
        *trim_blanks(remaining, trims_start=False),
    ]

    keywords = [py.keyword("nargout", py.integer(len(function.outputs)))] * function.uses_nargout
    name = get_python_name(function, function.module)
    header = py.call(name, *list_parameters(function, emitted.signature, keywords))
    decorators = [*(Line("@", code) for code in emitted.decorators), Line("@oc.function")]
    if name == function.name and name.endswith("_function"):
        decorators.append(Line("@oc.keep_name"))
    lines = [*above, *decorators, Line("def ", header, body, function.line)]
    if "persistent" in function.storage_classes.values():
        holder = py.assign(py.atom(f"_{function.name}_persistent"), py.call("oc.Struct"))
        lines = [Line("", holder), BLANK, BLANK, *lines]
    return lines + ([BLANK, BLANK, *_insert_definitions(nested, emit_function)] if nested else [])
