"""Timers and the current time."""

import re

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.printf import build_print
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    create_shared_variable,
    find_calls,
    get_constant_text,
    make_statement,
    make_text,
)
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir.queries import get_index, is_builtin_call

_NOW = fill("time.perf_counter()")
_DATE_FIELDS = dict(
    zip(
        "yyyy yy mmmm mmm mm dddd ddd dd HH MM SS".split(),
        "%Y %y %B %b %m %A %a %d %H %M %S".split(),
        strict=True,
    )
)


def _get_start_variable(call: Call) -> Code:
    """`tic` and `toc` become a local variable, so no other function may restart the timer."""
    context = call.context
    reachable = (f for f in context.program.functions if not f.is_script or f is context.function)
    starters = [f for f in reachable if any(not tic.nargout for tic in find_calls(f, "tic"))]
    called = {getattr(node, "function", None) for node in get_index(context.function).nodes}
    if context.function not in starters or (called - {context.function}).intersection(starters):
        raise NoStandaloneForm("tic and toc are in different functions")
    return create_shared_variable(context, "start_time")


@form("tic")
def emit_tic(call: Call) -> Result:
    if call.nargout > 0:
        return TypedExpression(_NOW, r.FLOAT)
    call.context.add_line(py.assign(_get_start_variable(call), _NOW))
    return ()


@form("toc")
def emit_toc(call: Call) -> Result:
    start = call.arguments[0].code if call.arguments else _get_start_variable(call)
    seconds = py.binary("-", _NOW, start)
    if call.nargout > 0:
        return TypedExpression(seconds, r.FLOAT)
    return make_statement(build_print(["Elapsed time is ", py.field(seconds, "g"), " seconds.\n"]))


@form("now")
def emit_serial_date(call: Call) -> Result:
    """Days since the year 0, in which 1970 starts on day 719529."""
    code = fill("(time.time() + time.localtime().tm_gmtoff) / 86400 + 719529")
    return TypedExpression(code, r.FLOAT)


@form("datestr")
def emit_current_date(call: Call) -> Result | None:
    """Of the current time only."""
    moment, *options = call.arguments
    template = get_constant_text(options[0]) if options else "dd-mmm-yyyy HH:MM:SS"
    if not is_builtin_call(moment.node, "now", "clock") or options[1:] or template is None:
        return None
    parts = re.split(f"({'|'.join(_DATE_FIELDS)})", template)
    if re.search("[a-zA-SU-Z%]", "".join(parts[::2])):
        return None
    directives = "".join(_DATE_FIELDS.get(part, part) for part in parts)
    return make_text(py.call("time.strftime", py.text(directives)))
