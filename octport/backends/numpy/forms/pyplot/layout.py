"""Figures and axes: opening, selecting, holding, clearing and closing them."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import (
    Target,
    find_conflicts,
    finish,
    get_node,
    get_tag,
    is_handle_used,
    make_handle,
)
from octport.backends.numpy.forms.pyplot.flow import get_figure_analysis
from octport.backends.numpy.forms.pyplot.properties import (
    emit_axes_settings,
    emit_figure_settings,
    emit_figure_size,
)
from octport.backends.numpy.forms.pyplot.state import INSET
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir.queries import is_builtin_call


def emit_figure_reference(call: Call, value: TypedExpression) -> Code:
    """A figure or its number, as `plt.figure` and `plt.close` take them."""
    if get_tag(value) == "figure":
        return value.code
    if value.text and value.text.isdecimal():
        return py.integer(int(value.text))
    if not value.is_scalar:
        raise a.refuse(call, "anything but one figure")
    return conversions.to_int(value).code


def _emit_free_number(target: Target) -> list[Code]:
    """Octave takes the lowest free number, and pyplot the one after the highest."""
    states = target.figure_analysis.before[target.node]
    numbers = {state.get_free_number() for state in states}
    has_gap = any(
        number > state.get_free_number().low
        for state in states
        for number in state.leave_figure().certain_numbers
    )
    if not has_gap:
        return []
    if len(numbers) == 1 and (number := numbers.pop().value):
        return [py.integer(number)]
    return [fill("min(set(range(1, len(plt.get_fignums()) + 2)) - set(plt.get_fignums()))")]


@form("figure")
def emit_figure(call: Call) -> Result:
    target, words = Target(call), a.to_words(call.arguments)
    if len(words) % 2:
        reference = [emit_figure_reference(call, a.from_word(words.pop(0)))]
    else:
        reference = _emit_free_number(target)
    pairs, keywords = a.split_pairs(call, words), {}
    is_new = all(axes.origin is target.node for axes in target.after)
    if is_new and (size := emit_figure_size(call, pairs)):
        keywords["figsize"] = size
    figure = py.call("plt.figure", *reference, **keywords)
    statements = emit_figure_settings(call, fill("plt.gcf()"), pairs)
    if target.projection and any(axes.origin is target.node for axes in target.after):
        creation = target.emit_creation()
        if not (statements or is_handle_used(call)) and is_new and not reference:
            figure = py.method(figure, "add_subplot", projection=py.text(target.projection))
            return finish(call, [target.bind_variable(figure)])
        statements.append(creation)
    return finish(call, [figure, *statements], "figure", 0)


@form("gcf")
def emit_gcf(call: Call) -> Result:
    return make_handle(fill("plt.gcf()"), "figure")


@form("gca")
def emit_gca(call: Call) -> Result:
    return make_handle(Target(call).prepare().code, "axes")


@form("close")
def emit_close(call: Call) -> Result:
    if call.nargout:
        raise a.refuse(call, "an output")
    states = get_figure_analysis(call.context).before[get_node(call)]
    if call.context.function.is_script and not any(s.figure or s.other_figures for s in states):
        return ()
    arguments = [value for value in call.arguments if value.text not in ("hidden", "force")]
    if [(value.text or "").lower() for value in arguments] == ["all"]:
        return finish(call, [fill('plt.close("all")')])
    return finish(
        call, [py.call("plt.close", *(emit_figure_reference(call, v) for v in arguments))]
    )


def _is_current_figure(call: Call, figure: TypedExpression) -> bool:
    """Whether it is `gcf`, or what the statement before this one selected."""
    previous = [line.code for line in call.context.lines[-1:]]
    return is_builtin_call(figure.node, "gcf") or previous == [py.call("plt.figure", figure.code)]


@form("clf")
def emit_clf(call: Call) -> Result:
    target, code = Target(call), fill("plt.clf()")
    figures = [value for value in call.arguments if not value.is_text]
    if figures and not _is_current_figure(call, figures[0]):
        if get_tag(figures[0]) != "figure" or target.projection:
            raise a.refuse(call, "a figure number")
        code = py.method(figures[0].code, "clear")
    elif call.context.function.is_script and not any(
        s.figure for s in target.figure_analysis.before[target.node]
    ):
        code = fill("plt.figure()")
    if not target.projection:
        return finish(call, [code])
    creation = py.call("plt.axes", projection=py.text(target.projection))
    return finish(call, [code, target.bind_variable(creation)])


@form("cla")
def emit_cla(call: Call) -> Result:
    target = Target(call).prepare()
    return finish(call, [target.emit("cla")])


@form("newplot")
def emit_newplot(call: Call) -> Result:
    target = Target(call).prepare()
    return make_handle(target.code, "axes") if call.nargout else ()


@form("hold")
def emit_hold(call: Call) -> Result:
    target = Target(call)
    for option in target.arguments:
        a.get_word(option)  # refuses a computed option
    if target.before and not any(
        state.figure for state in target.figure_analysis.before[target.node]
    ):
        is_numbered = (
            target.figure_analysis.has_numbered_figures and call.context.function.is_script
        )
        if is_numbered:  # `hold` opens figure 1
            call.context.add_line(fill("plt.figure()"))
    target.prepare()
    recorded_calls = {
        axes.hold_call
        for conflict in find_conflicts(target.figure_analysis)
        for axes in target.figure_analysis.get_axes_before(conflict)
    } - {None}
    if recorded_calls.isdisjoint(axes.hold_call for axes in (*target.before, *target.after)):
        return ()
    flag = py.attribute(target.code, "is_held")
    value = py.atom(str(target.after[0].is_held))
    if not target.arguments:
        value = fill('not getattr({axes}, "is_held", False)', axes=target.code)
    call.context.add_line(py.assign(flag, value))
    return ()


@form("ishold")
def emit_ishold(call: Call) -> Result:
    outcomes = {axes.is_held for axes in Target(call).before}
    if len(outcomes) != 1 or call.arguments:
        raise a.refuse(call, "a result that depends on the run")
    return TypedExpression(py.atom(str(outcomes.pop())), r.BOOL)


def _emit_cell(call: Call, target: Target, data: list[TypedExpression]) -> list[Code]:
    position = target.figure_analysis.positions.get(target.node)
    codes = [conversions.to_int(value).code for value in data[:2]]
    if len(data) == 1:
        return codes
    if position and position.last_cell and position.cell.value:
        return [*codes, py.tuple_of(map(py.integer, (position.cell.value, position.last_cell)))]
    if not data[2].is_scalar:
        raise a.refuse(call, "a computed list of cells")
    return [*codes, conversions.to_int(data[2]).code]


def _emit_removal(target: Target, cell: list[Code]) -> list[Code]:
    """`subplot` deletes the axes that it overlaps, and pyplot keeps them."""
    position = target.figure_analysis.positions.get(target.node, INSET)
    overlaps = [
        position.may_overlap(axes.position)
        for state in target.figure_analysis.before[target.node]
        for axes in (state.figure.all_axes if state.figure else ())
        if axes.exists or target.figure_analysis.get_projection(axes)
    ]
    if not any(overlaps):
        return []
    return [fill("plt.clf()") if all(overlaps) else py.call("octave_compat.clear_subplot", *cell)]


@form("subplot", "axes")
def emit_subplot(call: Call) -> Result:
    target = Target(call)
    if call.arguments and get_tag(call.arguments[0]) == "axes":
        if target.node not in target.figure_analysis.targeted_calls or call.arguments[1:]:
            raise a.refuse(call, "an axes that comes from another function or from an array")
        return finish(call, [py.call("plt.sca", call.arguments[0].code)])
    arguments = [value for value in call.arguments if value.text != "align"]
    if len(arguments) == 1 and (arguments[0].text or "").isdecimal():  # as in `subplot 211`
        arguments = [TypedExpression(py.integer(int(arguments[0].text or 0)), r.INT)]
    data, words = a.split_data(call, arguments, *((0, 1, 3) if call.name == "subplot" else (0,)))
    pairs = a.split_pairs(call, words)
    keywords = {"projection": py.text(target.projection)} if target.projection else {}
    if data:
        cell = _emit_cell(call, target, data)
        statements = [*_emit_removal(target, cell), py.call("plt.subplot", *cell, **keywords)]
    else:
        box = a.pop_property(pairs, "position")
        statements = [py.call("plt.axes", *[a.to_points(box)] if box else [], **keywords)]
    if target.is_variable_used():
        for code in (*statements[:-1], target.bind_variable(statements[-1])):
            call.context.add_line(code)
        statements = [target.get_variable()] * is_handle_used(call)
    settings = emit_axes_settings(target, target.code, pairs)
    return finish(call, [*statements, *settings], "axes", len(statements) - 1)
