"""Errors, warnings and assertions."""

from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.concatenated_text import (
    join_pieces,
    merge_literals,
    split_pieces,
)
from octport.backends.numpy.forms.printf_templates import format_template
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    get_constant_text,
    make_statement,
    make_text,
)
from octport.backends.numpy.representation import Kind
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.errors import IDENTIFIER
from octport.ir import nodes as ir
from octport.ir.queries import get_index

ERROR = r.make_opaque("error")


def _remove_final_newline(text: Code) -> Code:
    pieces = merge_literals(split_pieces(text))
    if pieces and isinstance(last := pieces[-1], str):
        pieces[-1] = last.removesuffix("\n")
    return join_pieces(pieces)


def _format_message(context: Context, arguments: Sequence[TypedExpression]) -> tuple[Code, str]:
    """The message and the identifier. A single argument is the message itself, not a template."""
    if not arguments or not arguments[0].is_text:
        raise NoStandaloneForm("an error or a warning whose message is not text")
    first, *values = arguments
    if not values:
        return _remove_final_newline(first.code), ""
    identifier = get_constant_text(first) or ""
    if IDENTIFIER.fullmatch(identifier):
        first, *values = values
    else:
        identifier = ""
    return _remove_final_newline(format_template(context, first, values).join()), identifier


def _reads_identifiers(context: Context) -> bool:
    return any(
        isinstance(node, ir.Field) and node.name == "identifier"
        for function in context.program.functions
        for node in get_index(function).nodes
    )


def _create_exception(context: Context, message: Code, identifier: Code | None) -> Code:
    if identifier and _reads_identifiers(context):
        return py.call("octave_compat.make_error", identifier, message)
    return py.call("ValueError", message)


def _emit_raise(context: Context, exception: Code | None) -> Result:
    context.add_line(exception, "raise " if exception else "raise")
    return ()


@form("error", "rethrow", "throw")
def emit_error(call: Call) -> Result | None:
    context, arguments = call.context, call.arguments
    if len(arguments) == 1 and arguments[0].representation == ERROR:
        ancestors = get_index(context.function).get_ancestors(call.node)
        handler = next((node for node in ancestors if isinstance(node, ir.Try)), None)
        name = getattr(arguments[0].node, "name", None)
        is_caught = handler and handler.target and handler.target.name == name
        return _emit_raise(context, None if is_caught else arguments[0].code)
    if len(arguments) == 1 and arguments[0].representation == r.STRUCT:
        structure = context.bind(arguments[0], "error").code
        identifier = fill('getattr({x}, "identifier", "")', x=structure)
        message = py.attribute(structure, "message")
        return _emit_raise(context, _create_exception(context, message, identifier))
    if call.name != "error":
        return None
    message, name = _format_message(context, arguments)
    if arguments[0].observed.classes and arguments[0].observed.may_be_empty:
        raise NoStandaloneForm("error with an empty message, which does nothing")
    return _emit_raise(
        context, _create_exception(context, message, py.text(name) if name else None)
    )


@form("MException")
def emit_exception(call: Call) -> Result | None:
    if len(call.arguments) < 2 or not call.arguments[0].is_text:
        return None
    identifier, template, *values = call.arguments
    message = format_template(call.context, template, values).join()
    return TypedExpression(_create_exception(call.context, message, identifier.code), ERROR)


@form("getfield")
def emit_error_field(call: Call) -> TypedExpression | None:
    """`err.message` and `err.identifier`."""
    error, name = call.arguments[0], call.arguments[-1].text
    if error.representation != ERROR:
        return None
    if name == "message":
        return make_text(py.call("str", error.code))
    if name == "identifier":
        return make_text(fill('getattr({error}, "identifier", "")', error=error))
    raise NoStandaloneForm(f"the field {name} of an error")


@form("getReport")
def emit_report(call: Call) -> Result | None:
    if [argument.representation for argument in call.arguments] != [ERROR]:
        return None
    return make_text(py.fstring(["error: ", py.field(call.arguments[0].code)]))


@form("lasterr")
def emit_last_message(call: Call) -> Result | None:
    """Within a handler, the last error is the one that is being handled."""
    index = get_index(call.context.function)
    path = [call.node, *index.get_ancestors(call.node)]
    is_in_handler = any(
        isinstance(parent, ir.Try) and child in parent.handler
        for child, parent in zip(path, path[1:], strict=False)
    )
    if call.arguments or call.nargout > 1 or not is_in_handler:
        return None
    return make_text(fill("str(sys.exception())"))


@form("print_usage")
def emit_print_usage(call: Call) -> Result:
    message = py.text(f"Invalid call to {call.context.function.name}")
    return _emit_raise(call.context, py.call("TypeError", message))


@form("warning")
def emit_warning(call: Call) -> Result | None:
    if call.nargout > 0 or not call.arguments:
        return None
    state = get_constant_text(call.arguments[0])
    if state in ("on", "off"):
        return ()
    if state in ("error", "query"):
        return None
    message, _ = _format_message(call.context, call.arguments)
    return make_statement(py.call("warnings.warn", message))


@form("assert")
def emit_assert(call: Call) -> Result | None:
    if not call.arguments or any(map(is_starred, call.arguments)):
        return None
    context, (actual, *others) = call.context, call.arguments
    if not others or (actual.dtype == "bool" and others[0].is_text):
        messages = [_format_message(context, others)[0]] if others else []
        context.add_line(py.bare_tuple([conversions.to_condition(actual), *messages]), "assert ")
        return ()
    expected, *tolerances = others
    if actual.is_numeric and expected.is_numeric and not tolerances[1:]:
        return _emit_numeric_assertion(call, actual, expected, *tolerances)
    if tolerances or actual.kind is not Kind.TEXT or expected.kind is not Kind.TEXT:
        return None
    context.add_line(py.binary("==", actual.code, expected.code), "assert ")
    return ()


def _emit_numeric_assertion(
    call: Call,
    actual: TypedExpression,
    expected: TypedExpression,
    tolerance: TypedExpression | None = None,
) -> Result | None:
    if actual.shape is not expected.shape:  # NumPy would broadcast them
        actual, expected = conversions.to_2d(actual), conversions.to_2d(expected)
        if actual.type.is_scalar != expected.type.is_scalar:
            return None
    if tolerance is None:
        return make_statement(py.call("np.testing.assert_equal", actual.code, expected.code))
    if not tolerance.is_scalar:
        return None
    zero = py.integer(0)
    if tolerance.type.high < 0:  # a negative tolerance is relative
        code = py.ungroup(tolerance.code)
        size = code.parts[0] if code[:2] == ("prefix", "-") else py.prefix("-", code)
        limits = {"rtol": size}
    else:
        limits = {"rtol": zero, "atol": tolerance.code}
    function = "np.testing.assert_allclose"
    return make_statement(py.call(function, actual.code, expected.code, **limits))
