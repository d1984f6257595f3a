"""Adding hooks to the scratch copy of the user's `.m` files. No line changes its number."""

from collections.abc import Iterator
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from octport.check.scripts.octave_source import (
    filter_statements,
    find_assigned_names,
    find_names,
    parse_source,
)
from octport.check.scripts.step_hooks import Insertion, generate_operand_hooks, generate_step_hooks
from octport.runtime.values import encode
from octport.syntax import nodes as n
from octport.syntax.coursework import list_sources

# A function that inspects its workspace or its caller would observe the hook.
_INTROSPECTION_FUNCTIONS = frozenset(
    {"assignin", "clear", "clearvars", "dbstack", "evalin", "inputname", "isargout"}
    | {"print_usage", "save", "who", "whos"}
)
_PERTURBED_ITERATIONS = 20


class Signature(NamedTuple):
    file_name: str
    line: int
    parameters: list[str]
    outputs: list[str]


class HookOptions(NamedTuple):
    perturbs_script: bool
    repeats_calls: bool
    step_helper: str  # the Octave function that receives each assigned value, or ""
    traces_calls: bool = True


def instrument_directory(script: Path, options: HookOptions) -> dict[str, Signature]:
    """Rewrite the files beside `script`. Returns the traced functions by their callable names."""
    signatures: dict[str, Signature] = {}
    site_ids = count(1)
    for path in list_sources(script.parent):
        signatures |= _instrument_file(path, path.stem == script.stem, options, site_ids)
    return signatures


def _instrument_file(
    path: Path, is_main: bool, options: HookOptions, site_ids: Iterator[int]
) -> dict[str, Signature]:
    if (source := parse_source(path)) is None:
        return {}
    tree, lines = source.tree, source.text.split("\n")
    functions = {node.name: node for node in tree.body if isinstance(node, n.Function)}
    if tree.is_function_file:
        functions = {path.stem: next(iter(functions.values()))}
    else:  # the hook calls a function by its name, which would find a file of that name
        stems = {source_path.stem for source_path in list_sources(path.parent)}
        functions = {name: node for name, node in functions.items() if name not in stems}
    traced = {
        name: node
        for name, node in functions.items()
        if options.traces_calls and _can_trace(name, node)
    }
    # Insertions at one position end up in the order of this list.
    insertions = [
        _insert_before(filter_statements(node.body)[0], _format_prologue(name, node))
        for name, node in traced.items()
    ]
    if options.repeats_calls:
        insertions += _generate_state_hooks(path, tree)
    if is_main and not tree.is_function_file:
        lines += ["", ""]
        insertions += _generate_statement_hooks(tree, options.perturbs_script, len(lines) - 1)
    if options.step_helper:
        insertions += generate_step_hooks(source, options.step_helper, site_ids)
    if options.perturbs_script or options.repeats_calls:
        for opening, closing in generate_operand_hooks(source):
            insertions.insert(0, closing)
            insertions.append(opening)
    for line, column, code in reversed(sorted(insertions, key=lambda insertion: insertion[:2])):
        lines[line - 1] = lines[line - 1][:column] + code + lines[line - 1][column:]
    if insertions:
        path.write_bytes(encode("\n".join([*lines, ""])))
    return {
        name: Signature(path.name, node.line, _get_parameter_names(node), node.outputs)
        for name, node in traced.items()
    }


def _insert_before(statement: n.Stmt, code: str) -> Insertion:
    return Insertion(statement.line, statement.column, code)


def _get_parameter_names(function: n.Function) -> list[str]:
    return [parameter.name for parameter in function.parameters]


def _can_trace(name: str, function: n.Function) -> bool:
    names = {*function.outputs, *_get_parameter_names(function)}
    return (
        name.isidentifier()
        and name.isascii()
        and not names & {"~", "varargout"}
        and bool(filter_statements(function.body))
        and not _INTROSPECTION_FUNCTIONS & find_names(function)
    )


def _format_cell(texts: list[str]) -> str:
    return "{" + ", ".join(f"'{text}'" for text in texts) + "}"


def _format_prologue(name: str, function: n.Function) -> str:
    """Once its flag is set, a function in a hot loop pays for two short statements."""
    parameters = [
        parameter + ("{:}," if parameter == "varargin" else ",")
        for parameter in _get_parameter_names(function)
    ]
    flag = f"octport_off_{name}"
    signature = f"{_format_cell(parameters)}, {_format_cell(function.outputs)}"
    trace = f"octport_trace('{name}', @{name}, nargin, nargout, {signature})"
    return f"global {flag}; if {flag}, elseif {trace}, return; end; "


def _generate_state_hooks(path: Path, tree: n.File) -> Iterator[Insertion]:
    """The hook of each `persistent` goes before the next statement."""
    for node in n.walk(tree):
        body = getattr(node, "body", None)
        for first, second in pairwise(filter_statements(body) if isinstance(body, list) else []):
            if isinstance(first, n.Declare) and first.kind == "persistent":
                key = f"at_{crc32(encode(path.name))}_{first.line}_{first.column}"
                names = _format_cell([variable.name for variable in first.variables])
                yield _insert_before(second, f"octport_state('{key}', {names}); ")


def _generate_statement_hooks(
    tree: n.File, is_perturbed: bool, last_line: int
) -> Iterator[Insertion]:
    """The hook of each top-level statement goes before the next one, or on `last_line`."""
    pending = ""
    for statement in filter_statements(tree.body):
        names = find_assigned_names(statement)
        is_loop = isinstance(statement, n.For | n.While | n.DoUntil)
        if is_perturbed and names and is_loop and (body := filter_statements(statement.body)):  # type: ignore[attr-defined]
            # One perturbation before a loop can be rounded away.
            pending += "octport_iteration = 0; "
            hook = f"octport_statement(0, {_format_cell(names)});"
            condition = f"++octport_iteration <= {_PERTURBED_ITERATIONS}"
            yield _insert_before(body[0], f"if {condition}, {hook} end; ")
        yield _insert_before(statement, pending)
        # With no names, as after a bare `load`, every variable is perturbed.
        needs_hook = names or (is_perturbed and "load" in find_names(statement))
        pending = f"octport_statement({statement.line}, {_format_cell(names)}); " * bool(needs_hook)
    yield Insertion(last_line, 0, pending)
