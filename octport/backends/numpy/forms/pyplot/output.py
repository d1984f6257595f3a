"""Showing figures, waiting, and writing figures to files."""

import re
from pathlib import PurePath

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.numpy.context import Context
from octport.backends.numpy.forms import concatenated_text
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import finish, get_node, get_tag
from octport.backends.numpy.forms.pyplot.flow import get_figure_analysis
from octport.backends.numpy.forms.pyplot.layout import emit_figure_reference
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import find_calls, get_constant_text
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.plotting.export import DEVICES, IGNORED_OPTIONS
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call

_SHORTEST_PAUSE = py.atom("0.001")  # `plt.pause(0)` never returns


def _may_have_figures(context: Context, pause: ir.Node) -> bool:
    return any(state.figure for state in get_figure_analysis(context).before[pause])


def _emit_wait(has_figures: bool) -> list[Line]:
    """A blocking `plt.show()` would close the figures, which a later plot may add to."""
    wait = [Line("", fill("plt.draw_all()"))] * has_figures + [Line("", py.call("input"))]
    show = [Line("", fill("plt.show(block=False)"))] * has_figures
    return [*show, Line("if ", fill("sys.stdin.isatty()"), wait)]


def _emit_key_pause(call: Call) -> Result:
    """A module that pauses several times defines a function for it."""
    context = call.context
    pauses = [
        node
        for function in context.function.module.all_functions
        for node in find_calls(function, "pause")
        if not node.arguments
    ]
    has_figures = any(_may_have_figures(context, node) for node in pauses)
    if not pauses[1:]:
        for line in _emit_wait(has_figures):
            context.add_line(line.code, line.keyword, line.body)
        return ()
    summary = "Show the figures, and wait" if has_figures else "Wait"
    docstring = Line('"""', comment=f"{summary} for Enter if there is a terminal.")
    header = py.binary("->", py.call("pause"), py.NONE)
    context.require_setup(header, "def ", [docstring, *_emit_wait(has_figures)])
    return finish(call, [py.call("pause")])


@form("pause")
def emit_pause(call: Call) -> Result:
    if call.nargout or (call.arguments and not call.arguments[0].is_scalar):
        if [value.text for value in call.arguments] == ["on"] and not call.nargout:
            return ()
        raise a.refuse(call)
    if call.arguments:
        (seconds,) = call.arguments
        if not _may_have_figures(call.context, get_node(call)):
            return finish(call, [py.call("time.sleep", seconds.code)])
        lines = call.context.lines
        if lines and lines[-1].code == py.call("plt.pause", _SHORTEST_PAUSE):  # of `drawnow`
            lines.pop()
        known = a.get_known_type(call.context, seconds)
        code = seconds.code if known.low > 0 else py.call("max", seconds.code, _SHORTEST_PAUSE)
        return finish(call, [py.call("plt.pause", _SHORTEST_PAUSE if known.high <= 0 else code)])
    return _emit_key_pause(call)


@form("drawnow", "shg", "refresh")
def emit_drawnow(call: Call) -> Result:
    return finish(call, [py.call("plt.pause", _SHORTEST_PAUSE)])


@form("end_script")
def emit_script_end(call: Call) -> Result:
    states = get_figure_analysis(call.context).final_states.get(call.context.function, ())
    if any(state.figure or state.other_figures for state in states):
        call.context.add_line(fill("plt.show()"))
    return ()


def _emit_file_name(call: Call, name: TypedExpression, device: str) -> tuple[Code, a.Keywords]:
    """Octave adds the extension of the format to a name that has none."""
    pieces = concatenated_text.split_pieces(name.code)
    ending = pieces[-1] if isinstance(pieces[-1], str) else None
    sample = (
        ending
        if ending and "." in ending
        else get_constant_text(name) or name.observed.text or ending
    )
    suffix = PurePath(f"name{sample}").suffix[1:].lower() if sample is not None else None
    if not device and suffix != "":
        return name.code, {}
    extension = DEVICES.get(device or ("pdf" if call.name == "saveas" else "ps"))
    if extension is None:
        raise a.refuse(call, f'the format "{device}"')
    if suffix == "":
        return concatenated_text.join_pieces([*pieces, f".{extension}"]), {}
    if suffix is None:  # matplotlib adds the extension of its default format only
        if extension != "png":
            raise a.refuse(call, "a computed file name and this format")
        return name.code, {}
    return name.code, {} if DEVICES.get(suffix) == extension else {"format": py.text(extension)}


@form("print", "saveas")
def emit_savefig(call: Call) -> Result:
    names: list[TypedExpression] = []
    figure, device, keywords = None, "", {}
    for value in a.to_words(call.arguments):
        if not isinstance(value, a.Word):
            figure = value
        elif call.name == "saveas" and names:
            device = a.get_word(value.value)
        elif not value.startswith("-"):
            names.append(value.value)
        elif value.startswith("-d"):
            device = value[2:].lower()
        elif re.fullmatch(r"-r[1-9]\d*", value):
            keywords["dpi"] = py.integer(int(value[2:]))
        elif value not in IGNORED_OPTIONS.split() and not re.match("-[SF]|-r0|-landscape", value):
            raise a.refuse(call, f'the option "{value}"')
    if len(names) != 1:
        raise a.refuse(call, "no file name")
    name, options = _emit_file_name(call, names[0], device)
    if figure is None or is_builtin_call(figure.node, "gcf", "gca"):
        return finish(call, [py.call("plt.savefig", name, **options, **keywords)])
    if get_tag(figure) and get_tag(figure) != "figure":
        owner = py.attribute(figure.code, "figure")
    else:
        owner = emit_figure_reference(call, figure)
        owner = owner if get_tag(figure) else py.call("plt.figure", owner)
    return finish(call, [py.method(owner, "savefig", name, **options, **keywords)])
