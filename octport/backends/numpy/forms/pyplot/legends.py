"""Legends.

`plt.legend(labels)` takes the plots in the order of their creation, as Octave does, except that it
skips contours and takes bars, stems and error bars last.
"""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, finish, get_tag
from octport.backends.numpy.forms.pyplot.commands import IMAGES
from octport.backends.numpy.forms.pyplot.mathtext import emit_texts
from octport.backends.numpy.forms.pyplot.state import Axes
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text
from octport.backends.numpy.representation import Kind
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.plotting.legends import COMMANDS, split_options
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t

_CONTAINERS = {"bar", "barh", "hist", "stem", "errorbar"}
_LOCATIONS = {
    "north": "upper center",
    "south": "lower center",
    "east": "center right",
    "west": "center left",
    "northeast": "upper right",
    "northwest": "upper left",
    "southeast": "lower right",
    "southwest": "lower left",
    "best": "best",
}
# The corner of the legend, and the point of the axes at which it is.
_OUTSIDE_LOCATIONS = {
    "north": '("lower center", (0.5, 1))',
    "south": '("upper center", (0.5, -0.1))',
    "east": '("center left", (1, 0.5))',
    "west": '("center right", (-0.1, 0.5))',
    "northeast": '("upper left", (1, 1))',
    "northwest": '("upper right", (-0.1, 1))',
    "southeast": '("lower left", (1, 0))',
    "southwest": '("lower right", (-0.1, 0))',
    "best": '("upper left", (1, 1))',
}
_PROPERTIES = a.make_table(
    "fontsize edgecolor",
    "autoupdate linewidth fontname fontweight fontangle textposition position",
    textcolor="labelcolor",
    numcolumns="ncols",
    color="facecolor",
)


def is_in_legend(target: Target) -> bool:
    return any(
        target.node in axes.drawn
        for call in target.figure_analysis.find_calls("legend")
        for axes in target.figure_analysis.get_axes_before(call)
    )


def emit_location(call: Call, value: TypedExpression) -> a.Keywords:
    word = a.get_word(value)
    side = a.find_property(call, word.removesuffix("outside"), _LOCATIONS)
    if not word.endswith("outside"):
        return {"loc": py.text(_LOCATIONS[side])}
    return dict(zip(("loc", "bbox_to_anchor"), fill(_OUTSIDE_LOCATIONS[side]).parts, strict=True))


def _get_plots(axes: Axes) -> list[ir.CallBuiltin]:
    return [call for call in axes.drawn if call.name not in (*IMAGES, "text")]


def _is_in_order(axes: Axes) -> bool:
    flags = [call.name in _CONTAINERS for call in _get_plots(axes)]
    return len(set(flags)) < 2 or (axes.is_drawn_exact and flags == sorted(flags))


def _rotate_labels(target: Target, labels: Code) -> Code | None:
    """Literal labels in matplotlib's order, if each plot is evidently one series."""
    orders = {tuple(_get_plots(axes)) for axes in target.before}
    if len(orders) > 1 or not all(axes.is_drawn_exact for axes in target.before):
        return None
    plots = orders.pop()
    if labels.kind != "sequence" or len(labels.parts) != len(plots):
        return None
    if not all(_is_one_series(target, plot) for plot in plots):
        return None
    pairs = sorted(
        zip(plots, labels.parts, strict=True), key=lambda pair: pair[0].name in _CONTAINERS
    )
    return py.list_of(label for _, label in pairs)


def _is_one_series(target: Target, plot: ir.CallBuiltin) -> bool:
    types = [target.context.observations.get_alternatives(node) for node in plot.arguments]
    data = [
        alternatives
        for alternatives, node in zip(types, plot.arguments, strict=True)
        if not isinstance(node, ir.String)
        and not (alternatives and all(type_.is_scalar for type_ in alternatives))
    ]
    is_line_plot = plot.name not in _CONTAINERS
    return len(data) <= (2 if is_line_plot else 4) and all(
        alternatives and all(type_.is_vector for type_ in alternatives) for alternatives in data
    )


def _emit_handles(call: Call, value: TypedExpression) -> Code:
    if value.is_numeric:
        raise a.refuse(call, "handles in a numeric array")
    is_list = get_tag(value) == "lines" or value.representation.is_vector
    return value.code if is_list else py.list_of([value.code])


def _holds_handles(call: Call, value: TypedExpression) -> bool:
    """`[first, second]` of handles is a list, as a cell array of labels is."""
    if is_builtin_call(value.node, "horzcat", "vertcat") and value.kind is Kind.CELL:
        return any(get_tag(call.context.emit(part)) for part in value.node.arguments)
    is_number = value.observed.classes == t.DOUBLE
    return bool(get_tag(value)) or value.is_numeric or (value.kind is Kind.CELL and is_number)


def _emit_labels(call: Call, values: list[TypedExpression], interpreter: str) -> Code:
    cells = (
        TypedExpression(v.code.parts[0], r.LIST) if conversions.is_starred(v) else v for v in values
    )
    lists = [emit_texts(call.context, value, interpreter) for value in cells]
    if len(lists) == 1:
        return lists[0]
    is_literal = [code.kind == "sequence" and code.parts[0].kind != "generator" for code in lists]
    parts = (
        code.parts if flag else [py.prefix("*", code)]
        for code, flag in zip(lists, is_literal, strict=True)
    )
    return py.list_of(part for group in parts for part in group)


@form("legend")
def emit_legend(call: Call) -> Result:
    target = Target(call).prepare()
    values, positional = target.arguments, []
    if values and _holds_handles(call, values[0]):
        positional.append(_emit_handles(call, values.pop(0)))
    words = [
        a.Word(get_constant_text(v) or "", v) if v.is_text and not conversions.is_starred(v) else v
        for v in values
    ]
    labels, options = split_options(words)
    command = labels[0].lower() if len(labels) == 1 and isinstance(labels[0], a.Word) else ""
    if command == "off" or command in COMMANDS:
        if command == "boxoff" and _extend_previous_legend(target, {"frameon": py.atom("False")}):
            return ()
        statements, labels = _emit_command(target, command), []
        if statements or command in ("off", "hide"):
            return finish(call, statements)
    pairs = a.split_pairs(call, options)
    interpreter = a.pop_property(pairs, "interpreter")
    if labels:
        texts = _emit_labels(
            call, [*map(a.from_word, labels)], a.get_word(interpreter) if interpreter else "tex"
        )
        if not positional and not all(map(_is_in_order, target.before)):
            rotated = _rotate_labels(target, texts)
            positional += [] if rotated else [py.call("octave_compat.get_plots", target.code)]
            texts = rotated or texts
        positional.append(texts)
    keywords = _emit_options(call, pairs, positional[-1] if labels else None)
    if command == "boxoff":
        keywords["frameon"] = py.atom("False")
    if not (positional or labels) and _has_legend(target):  # the labels stay as they are
        if keywords and _extend_previous_legend(target, keywords):
            return ()
        return finish(
            call,
            emit_legend_settings(
                call, target.emit_method("get_legend"), a.split_pairs(call, options)
            ),
        )
    if positional and not labels:
        keywords = {"handles": positional.pop()} | keywords
    if target.before and not any(map(_get_plots, target.before)):
        return finish(call, [])  # Octave only warns
    return finish(call, [target.emit("legend", *positional, **keywords)], "legend")


def _extend_previous_legend(target: Target, keywords: a.Keywords) -> bool:
    """Add `keywords` to the statement just before this one, if that creates the legend."""
    lines, callee = target.context.lines, target.emit("legend").parts[0]
    code = lines[-1].code if lines and not lines[-1].keyword else None
    if target.call.nargout or not code or code.kind != "call" or code.parts[0] != callee:
        return False
    kept = (part for part in code.parts if part.kind != "keyword" or part.text[:-1] not in keywords)
    lines[-1] = lines[-1]._replace(code=py.call(*kept, **keywords))
    return True


def _has_legend(target: Target) -> bool:
    return bool(target.before) and all(axes.has_legend for axes in target.before)


def emit_legend_settings(call: Call, legend: Code, pairs: a.Pairs) -> list[Code]:
    a.pop_property(pairs, "interpreter")
    statements = []
    for name, code in _emit_options(call, pairs, None).items():
        if name in ("fontsize", "labelcolor"):
            setting = {name.removeprefix("label"): code}
            statements.append(py.call("plt.setp", py.method(legend, "get_texts"), **setting))
        elif name in ("loc", "bbox_to_anchor", "frameon"):
            statements.append(py.method(legend, f"set_{name.replace('frameon', 'frame_on')}", code))
    return statements


def _emit_command(target: Target, command: str) -> list[Code]:
    if not _has_legend(target):
        return []
    legend = target.emit_method("get_legend")
    if command in ("boxon", "boxoff"):
        return [py.method(legend, "set_frame_on", py.atom(str(command == "boxon")))]
    return [py.method(legend, "set_visible", py.atom(str(command not in ("off", "hide"))))]


def _emit_options(call: Call, pairs: a.Pairs, labels: Code | None) -> a.Keywords:
    keywords: a.Keywords = {}
    if location := a.pop_property(pairs, "location"):
        keywords |= emit_location(call, location)
    if (box := a.pop_property(pairs, "box")) and a.get_word(box) == "off":
        keywords["frameon"] = py.atom("False")
    orientation = a.pop_property(pairs, "orientation")
    if (
        orientation
        and a.get_word(orientation) == "horizontal"
        and labels
        and labels.kind == "sequence"
    ):
        keywords["ncols"] = py.integer(len(labels.parts))
    return keywords | a.emit_properties(call, pairs, _PROPERTIES)
