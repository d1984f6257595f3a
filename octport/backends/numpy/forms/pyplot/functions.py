"""Plots of functions, sampled at equally spaced points."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from octport.analysis.type_table import Callee
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, finish, is_handle_used
from octport.backends.numpy.forms.pyplot.colors import emit_colormap_keyword
from octport.backends.numpy.forms.pyplot.lines import emit_legend_update, emit_line_style
from octport.backends.numpy.forms.pyplot.mathtext import emit_text
from octport.backends.numpy.forms.pyplot.surfaces import emit_surface_statements
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_likely_type
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.plotting.functions import format_formula
from octport.ir import nodes as ir
from octport.types.value_type import ValueType

# Octave's `fplot` halves 7 intervals until the curve is smooth. These points include its own.
_FPLOT_POINT_COUNT = 7 * 2**6 + 1
_CURVE_POINT_COUNT, _GRID_POINT_COUNT = 500, 60


class _Formula(NamedTuple):
    handle: TypedExpression
    definition: ir.Closure | ir.NamedHandle | None  # None for a function that is an argument

    def get_text(self, call: Call) -> str:
        if self.definition is None:
            raise a.refuse(call, "a label for a function that is an argument")
        return (
            self.definition.text
            if isinstance(self.definition, ir.Closure)
            else self.definition.name
        )

    def list_functions(self) -> list[ir.Function]:
        """The user's functions that the handle stands for."""
        if self.definition:
            return list(filter(None, [self.definition.function]))
        return [item.function for item in self.handle.observed.targets if isinstance(item, Callee)]

    def get_variables(self) -> list[str]:
        function = self.definition and self.definition.function
        return list(function.parameters) if function else ["x"]


def _split_formulas(target: Target) -> tuple[list[_Formula], list[TypedExpression]]:
    """The leading functions, and the other arguments."""
    handles = list(takewhile(lambda value: value.kind is Kind.FUNCTION, target.arguments))
    if not handles:
        raise a.refuse(target.call, "a formula that is not a literal")
    definitions = (handle.node and target.context.get_definition(handle.node) for handle in handles)
    formulas = [
        _Formula(handle, node if isinstance(node, ir.Closure | ir.NamedHandle) else None)
        for handle, node in zip(handles, definitions, strict=True)
    ]
    return formulas, target.arguments[len(handles) :]


def _emit_ends(target: Target, limits: TypedExpression | None, default: str) -> list[Code]:
    if limits is None or limits.shape is Shape.EMPTY:
        return list(fill(default).parts)
    if items := a.get_items(limits):
        return items
    code = target.context.bind(limits, "limits").code
    length = 4 if a.get_length(target.context, limits) == 4 else 2
    return [py.subscript(code, py.integer(index)) for index in range(length)]


def _emit_points(target: Target, name: str, ends: list[Code], count: Code) -> Code:
    """A variable that holds the points."""
    points = target.context.create_variable(f"{name}_points")
    target.context.add_line(py.assign(points, py.call("np.linspace", *ends[:2], count)))
    return points


def _list_results(target: Target, formula: _Formula, is_scalar: bool) -> list[ValueType]:
    """What the recorded calls returned, of those with scalars or of those with arrays."""
    return [
        result
        for function in formula.list_functions()
        for call in target.context.observations.calls.get(function, ())
        if all(type_.is_scalar for type_ in call.arguments) == is_scalar and call.results
        for result in call.results[0]
    ]


def _emit_values(target: Target, formula: _Formula, points: Code) -> Code:
    """`fplot` passes a column, or else one point at a time. The `ez` functions pass a row."""
    context, results = target.context, _list_results(target, formula, False)
    is_vectorized = any(not result.is_scalar for result in results)
    if is_vectorized or not formula.list_functions():
        vector = r.COLUMN if target.call.name == "fplot" else r.ROW
        result = vector if all(item.is_vector for item in results) else r.MATRIX
        return context.call_handle(formula.handle, [TypedExpression(points, vector)], [result])
    point = context.create_variable(formula.get_variables()[0])
    is_scalar = all(result.is_scalar for result in _list_results(target, formula, True))
    argument, result = TypedExpression(point, r.FLOAT), r.FLOAT if is_scalar else r.ROW
    value = context.call_handle(formula.handle, [argument], [result])
    return py.list_of([py.generator(value, point, points)])


def _is_relabelled(target: Target) -> bool:
    return any(
        call.arguments and target.node in axes.drawn
        for call in target.figure_analysis.find_calls("legend")
        for axes in target.figure_analysis.get_axes_before(call)
    )


def _finish_curve(call: Call, statements: list[Code]) -> Result:
    if is_handle_used(call):
        statements[0] = fill("{lines}[0]", lines=statements[0])
    return finish(call, statements, "line", 0)


def _emit_curve_labels(target: Target, formula: _Formula) -> Code:
    """A function of several columns has a numbered label for each."""
    text = re.sub(r"^@\(.*?\)\s*", "", formula.get_text(target.call))
    count = max(
        (result.columns.high for result in _list_results(target, formula, False)), default=1
    )
    texts = [f"{text}(:,{column})" for column in range(1, int(count) + 1)] if count > 1 else [text]
    labels = [emit_text(target.context, py.text(label), "none") for label in texts]
    return py.list_of(labels) if labels[1:] else labels[0]


@form("fplot")
def emit_fplot(call: Call) -> Result:
    target = Target(call).prepare()
    (formula, *_), others = _split_formulas(target)
    data, words = a.split_data(call, others, 0, 1, 2, 3)
    counts = [conversions.to_int(n).code for n in data[1:] if get_likely_type(n).low >= 1]
    ends = _emit_ends(target, data[0] if data else None, "(-5, 5)")
    line_format, keywords = emit_line_style(call, *a.split_options(call, words)[:2])
    # Python keeps no text of a function that is an argument, so its curve has no label.
    if "label" not in keywords and formula.definition and not _is_relabelled(target):
        keywords["label"] = _emit_curve_labels(target, formula)
    points = _emit_points(
        target, "x", ends, counts[-1] if counts else py.integer(_FPLOT_POINT_COUNT)
    )
    values = _emit_values(target, formula, points)
    statements = [target.emit("plot", points, values, *line_format, **keywords)]
    statements += [target.emit("ylim", *ends[2:])] if ends[2:] else []
    statements += [emit_legend_update(target)] if "label" in keywords else []
    return _finish_curve(call, statements)


def _split_domain(
    target: Target, arguments: list[TypedExpression], default_count: int
) -> tuple[list[Code], Code]:
    """The ends of the domain of an `ez` function, and its number of points on each side."""
    data, words = a.split_data(target.call, arguments, 0, 1, 2)
    if words:
        raise a.refuse(target.call)
    counts = [conversions.to_int(value).code for value in data if value.is_scalar]
    limits = next((value for value in data if not value.is_scalar), None)
    start = "0" if target.call.name in ("ezplot3", "ezpolar") else "-2 * np.pi"
    ends = _emit_ends(target, limits, f"({start}, 2 * np.pi)")
    return ends, counts[-1] if counts else py.integer(default_count)


def _emit_description(target: Target, title: str, names: Sequence[str]) -> list[Code]:
    labels = zip(("title", "xlabel", "ylabel", "zlabel"), [title, *names], strict=False)
    return [
        target.emit_method("set_zlabel", py.text(text))
        if name == "zlabel"
        else target.emit(name, emit_text(target.context, py.text(text)))
        for name, text in labels
    ]


@form("ezplot", "ezplot3", "ezpolar")
def emit_curve_plot(call: Call) -> Result:
    target = Target(call).prepare()
    formulas, others = _split_formulas(target)
    ends, count = _split_domain(target, others, _CURVE_POINT_COUNT)
    names = formulas[0].get_variables()
    if len(names) != 1:
        raise a.refuse(call, "an implicit curve")
    texts = [format_formula(formula.get_text(call)) for formula in formulas]
    points = _emit_points(target, names[0], ends, count)
    values = [_emit_values(target, formula, points) for formula in formulas]
    if formulas[1:]:
        letters = "xyz"[: len(formulas)]
        title = ", ".join(map("{} = {}".format, letters, texts, strict=True))
        aspect = [target.emit_method("set_aspect", py.text("equal"))] * (call.name == "ezplot")
        description = _emit_description(target, title, letters)
        return _finish_curve(call, [target.emit("plot", *values), *aspect, *description])
    if call.name == "ezpolar":
        description = _emit_description(target, f"r = {texts[0]}", ())
    else:
        results = _list_results(target, formulas[0], False)
        if call.context.style > Style.IDIOMATIC or any(item.complexity for item in results):
            values = [py.call("octave_compat.break_curve", *values)]
        description = [target.emit("ylim", *ends[2:])] if ends[2:] else []
        description += _emit_description(target, texts[0], names)
    return _finish_curve(call, [target.emit("plot", points, *values), *description])


@form("ezsurf", "ezsurfc", "ezmesh", "ezmeshc", "ezcontour", "ezcontourf")
def emit_surface_plot(call: Call) -> Result:
    target, context = Target(call).prepare(), call.context
    (formula, *more_formulas), others = _split_formulas(target)
    ends, count = _split_domain(target, others, _GRID_POINT_COUNT)
    names = formula.get_variables()
    if more_formulas or len(names) != 2:
        raise a.refuse(call, "anything but one function of two variables")
    description = _emit_description(target, format_formula(formula.get_text(call)), names)
    grid = [TypedExpression(context.create_variable(f"{name}_grid"), r.MATRIX) for name in names]
    sides = (py.call("np.linspace", *pair, count) for pair in (ends[:2], ends[-2:]))
    context.add_line(py.assign(py.bare_tuple(v.code for v in grid), py.call("np.meshgrid", *sides)))
    grid.append(TypedExpression(context.call_handle(formula.handle, grid, [r.MATRIX]), r.MATRIX))
    if "contour" in call.name:
        codes = (value.code for value in grid)
        plots = [target.emit(call.name[2:], *codes, **emit_colormap_keyword(target))]
    else:
        plots = emit_surface_statements(target, grid, [])
    return finish(call, [*plots, *description], "surface", 0)
