"""Putting a module together: its header comment, imports, definitions and comments."""

from collections.abc import Callable
from itertools import takewhile

from octport.analysis.call_graph import imports_module
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import (
    BLANK,
    TRAILING,
    is_blank,
    make_docstring,
    trim_blanks,
)
from octport.backends.numpy import arguments, documentation, names
from octport.backends.numpy.forms.random_numbers import emit_generator
from octport.backends.numpy.polishing import polish_lines
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.scope import CompiledFunction
from octport.frontend.program import Program
from octport.ir import nodes as ir

type Compile = Callable[[ir.Function], CompiledFunction]


def _emit_header(
    function: ir.Function, compiled: CompiledFunction, defaults: dict[Code, Code]
) -> Code:
    emitter, signatures, parameters = compiled.scope, compiled.signatures, []
    for index, storage in enumerate(emitter.get_parameter_storages()):
        name = compiled.parameters[index]
        default = defaults.get(name, py.NONE if index >= emitter.request.required_count else None)
        held = [signature.parameters[index] for signature in signatures]
        may_be_none = default == py.NONE or (
            storage.may_be_none and name not in defaults and held[0].shape is Shape.SCALAR
        )
        annotation = documentation.emit_annotation(held, may_be_none)
        parameters.append(
            Code(
                "parameter", name.text, (py.assign(annotation, default) if default else annotation,)
            )
        )
    parameters += compiled.parameters[len(parameters) :]
    if compiled.takes_nargout:
        parameters += [py.atom("*")] * (not function.is_variadic)
        parameters.append(
            Code(
                "parameter",
                "nargout",
                (py.assign(py.atom("int"), py.integer(len(function.outputs))),),
            )
        )
    results = [
        documentation.emit_annotation(
            [signature.results[index] for signature in signatures],
            storage.web.name in emitter.webs.unset_outputs
            and not storage.web.unset
            or (storage.may_be_none and not storage.web.is_parameter),
        )
        for index, storage in enumerate(emitter.get_output_storages())
    ]
    result = (
        py.subscript(py.atom("tuple"), *results)
        if results[1:]
        else results[0]
        if results
        else py.NONE
    )
    return py.binary("->", py.call(names.emit_function_name(function), *parameters), result)


def _define(function: ir.Function, above: list[Line], compile_function: Compile) -> list[Line]:
    compiled = compile_function(function)
    emitter = compiled.scope
    nested = [line for line in compiled.lines if line.keyword == "function"]
    body = [line for line in compiled.lines if line.keyword != "function"]
    optional = [
        name
        for index, (name, parameter) in enumerate(
            zip(compiled.parameters, emitter.request.parameters, strict=False)
        )
        if index >= emitter.request.required_count and not parameter.may_be_empty
    ]
    body, defaults = arguments.extract_defaults(body, optional)
    # The help text is the first block of comments: below the function's line, or else above it.
    start = next(
        (
            index
            for index, line in enumerate(body)
            if line.source_line > function.line or is_blank(line)
        ),
        len(body),
    )
    remarks = [line for line in body[:start] if line.keyword == TRAILING]
    entry = [line for line in body[:start] if line.keyword != TRAILING]
    remaining = body[start:]
    remarks += takewhile(lambda line: line.keyword == TRAILING, remaining)
    remaining = remaining[len([*takewhile(lambda line: line.keyword == TRAILING, remaining)]) :]
    help_text = list(takewhile(lambda line: line.keyword == "#", remaining))
    remaining = remaining[len(help_text) :]
    is_adjacent = bool(above) and above[-1].source_line + 1 == function.line
    if not help_text and (is_adjacent or not function.module.script):
        help_text, above = above, []
    docstring = make_docstring(help_text)
    parameter_names = [name.text for name in compiled.parameters[: len(function.parameters)]]
    if shapes := documentation.describe_shapes(emitter, compiled.signatures, parameter_names):
        has_text = docstring and docstring[0].keyword == '"""'
        text = f"{docstring[0].comment}\n\n{shapes}" if has_text else shapes
        docstring = [Line('"""', comment=text), *docstring[bool(has_text) :]]
    body = [
        *remarks,
        *docstring,
        *entry,
        *_remove_last_return(trim_blanks(remaining, trims_start=False)),
    ]
    lines = [*above, Line("def ", _emit_header(function, compiled, defaults), body, function.line)]
    return lines + insert_definitions(nested, compile_function)


def _remove_last_return(lines: list[Line]) -> list[Line]:
    """Without a last bare `return`."""
    return trim_blanks(lines[:-1], False) if lines and lines[-1].keyword == "return" else lines


def insert_definitions(lines: list[Line], compile_function: Compile) -> list[Line]:
    """With each function at its marker. The formatter adds the blank lines around it."""
    result: list[Line] = []
    for line in lines:
        if line.keyword == "function":
            assert line.code is not None
            result = trim_blanks(result)
            above = list(takewhile(lambda earlier: earlier.keyword == "#", reversed(result)))[::-1]
            result = [
                *result[: len(result) - len(above)],
                BLANK,
                *_define(line.code.function, above, compile_function),
                BLANK,
            ]
        else:
            result.append(
                line._replace(body=line.body and insert_definitions(line.body, compile_function))
            )
    return result


def finish_module(
    program: Program, module: ir.Module, body: list[Line], setup: list[Line]
) -> tuple[list[Line], names.Imports, list[ir.Function]]:
    """All the lines of a module, what they import, and the user's functions among that."""
    body = trim_blanks(body)
    header = list(takewhile(lambda line: line.keyword == "#", body))
    is_header = body[len(header) : len(header) + 1] == [BLANK] and not any(
        line.comment.startswith("% ") for line in header[1:]
    )
    header = header if is_header else []
    body = [*setup, *[BLANK] * bool(setup), *trim_blanks(body[len(header) :])]
    if any(atom.text.startswith("rng.") and not atom.function for atom in py.find_atoms(body)):
        body = [Line("", py.assign(py.atom("rng"), emit_generator(program))), BLANK, *body]
    imports = names.Imports(body)
    used = {atom.function for atom in py.find_atoms(body) if isinstance(atom.function, ir.Function)}
    imported = sorted(
        (function for function in used if function.module is not module),
        key=lambda function: function.name,
    )
    # Two files that call each other cannot both import the other before defining their own.
    early = imports.emit_lines()
    late: list[Line] = []
    for function in imported:
        line = Line(f"from {function.module.name} import {names.get_function_name(function)}")
        (late if imports_module(function.module, module) else early).append(line)
    lines = [*header, BLANK, *early, BLANK, *imports.shorten(body), BLANK, *late]
    return polish_lines(trim_blanks(lines)), imports, imported
