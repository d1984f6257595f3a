"""The axes that a call draws on: clearing or creating it first, and the code that refers to it."""

from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.pyplot import commands
from octport.backends.numpy.forms.pyplot.arguments import refuse
from octport.backends.numpy.forms.pyplot.commands import FigureAnalysis
from octport.backends.numpy.forms.pyplot.flow import get_figure_analysis
from octport.backends.numpy.forms.pyplot.state import WHOLE_FIGURE, State
from octport.backends.numpy.forms.registry import Call
from octport.backends.numpy.representation import Kind
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call

# The pyplot functions whose method has another name.
_SETTERS = {"title", "xlabel", "ylabel", "xlim", "ylim", "xscale", "yscale", "xticks", "yticks"}
AXES = r.make_opaque("axes")
_SPATIAL_METHOD_USERS = (*commands.SPATIAL_PLOTS, "zlabel", "zlim", "view")


def get_node(call: Call) -> ir.Node:
    node = call.node
    return node.as_function or node if isinstance(node, ir.DynamicCall) else node


def get_tag(value: TypedExpression) -> str:
    """The kind of graphics object that `value` holds, if it holds one."""
    return value.dtype if value.kind is Kind.OPAQUE else ""


def make_handle(code: Code, tag: str) -> TypedExpression:
    return TypedExpression(code, r.make_opaque(tag))


def is_handle_used(call: Call) -> bool:
    return call.nargout > 0 and any(call.is_used)


def finish(call: Call, statements: Sequence[Code], tag: str = "", handle_index: int = -1) -> Result:
    """Run `statements`. The one at `handle_index` gives the call's handle, of the kind `tag`."""
    if not statements:
        if is_handle_used(call):
            raise refuse(call, "an output")
        return make_handle(py.NONE, "artist") if call.nargout else ()
    if call.nargout > 1 or (is_handle_used(call) and not tag):
        raise refuse(call, "these outputs")
    handle = make_handle(statements[-1], tag or "artist")
    is_bound = is_handle_used(call) and handle_index not in (-1, len(statements) - 1)
    for index, code in enumerate(statements if is_bound else statements[:-1]):
        if is_bound and index == handle_index % len(statements):
            handle = make_handle(call.context.create_variable(tag.replace(" ", "_")), tag)
            code = py.assign(handle.code, code)
        call.context.add_line(code)
    return handle


def emit_settings(artist: Code, keywords: dict[str, Code]) -> list[Code]:
    if len(keywords) == 1:
        return [py.method(artist, f"set_{name}", code) for name, code in keywords.items()]
    return [py.method(artist, "set", **keywords)] if keywords else []


def find_conflicts(figure_analysis: FigureAnalysis) -> set[ir.Node]:
    """The plots that replace in one run and add in another, so that only the run can tell."""
    return {
        call
        for call in figure_analysis.clearing_calls
        if any(axes.is_held and axes.is_used for axes in figure_analysis.get_axes_before(call))
    }


class Target:
    """The axes of one call, ready to be drawn on. `arguments` are those after any axes handle."""

    def __init__(self, call: Call) -> None:
        self.call, self.context, self.node = call, call.context, get_node(call)
        self.figure_analysis = get_figure_analysis(call.context)
        self.arguments, self.handle = list(call.arguments), None
        if call.name != "subplot" and self.arguments and self.arguments[0].representation == AXES:
            first = self.arguments.pop(0)
            self.handle = None if is_builtin_call(first.node, "gca") else first.code
            is_plot = call.name in (*commands.REPLACING_PLOTS, "hold", "cla")
            if is_plot and self.node not in self.figure_analysis.targeted_calls:
                raise refuse(call, "an axes that comes from another function or from an array")
        if self.node not in self.figure_analysis.before and not is_builtin_call(
            self.node, call.name
        ):
            raise NoStandaloneForm(f"{call.name} is called through a handle")
        self.before = self.figure_analysis.get_axes_before(self.node)
        self.after = self.figure_analysis.get_axes_after(self.node)
        self.projection = max(map(self.figure_analysis.get_projection, self.after), default="")

    @property
    def is_spatial(self) -> bool:
        return self.projection == "3d"

    def prepare(self) -> Target:
        if self.node in self.figure_analysis.clearing_calls:
            self._clear()
        elif self.projection and any(axes.origin is self.node for axes in self.after):
            self.context.add_line(self.emit_creation())
        return self

    def get_variable(self) -> Code:
        name = "ax"
        while name in self.context.function.variables:
            name += "_3d" if name == "ax" else "_"
        return py.atom(name)

    def is_variable_used(self) -> bool:
        origins = {axes.origin for axes in self.after}
        return any(
            self._is_in_variable(user) and axes.origin in origins
            for user in self.figure_analysis.find_calls(*_SPATIAL_METHOD_USERS)
            for axes in self.figure_analysis.get_axes_after(user)
        )

    def _is_in_variable(self, call: ir.Node) -> bool:
        return call not in self.figure_analysis.targeted_calls and all(
            axes.owner is self.context.function
            and self.figure_analysis.get_projection(axes) == "3d"
            for axes in self.figure_analysis.get_axes_after(call)
        )

    def bind_variable(self, code: Code) -> Code:
        return py.assign(self.get_variable(), code) if self.is_variable_used() else code

    def emit_creation(self) -> Code:
        """A statement that gives the current figure an axes of the right projection."""
        code = py.call("plt.axes", projection=py.text(self.projection))
        if not all(axes.origin is self.node for axes in self.after) or any(
            axes.origin is self.node for axes in self.before if self.call.name != "figure"
        ):
            code = fill("plt.gca() if plt.gcf().axes else {new}", new=code)
            return py.assign(self.get_variable(), code)
        return self.bind_variable(code)

    def _clear(self) -> None:
        if self.node not in find_conflicts(self.figure_analysis):
            for code in self._emit_clearing(list(self.figure_analysis.before[self.node])):
                self.context.add_line(code)
            return
        states = [
            state for state in self.figure_analysis.before[self.node] if not state.axes.is_held
        ]
        test = fill('not getattr({axes}, "is_held", False)', axes=self.handle or fill("plt.gca()"))
        self.context.add_line(test, "if ", [Line("", code) for code in self._emit_clearing(states)])

    def _emit_clearing(self, states: list[State]) -> list[Code]:
        projection = {"projection": py.text(self.projection)} if self.projection else {}
        is_alone = all(
            state.axes.position == WHOLE_FIGURE
            and not state.axes.is_held
            and not (state.figure and state.figure.other_axes)
            for state in states
        )
        if is_alone and not self.handle:
            creation = [self.bind_variable(py.call("plt.axes", **projection))] if projection else []
            return [fill("plt.clf()"), *creation]
        if all(
            self.figure_analysis.get_projection(state.axes) == self.projection
            and not state.axes.has_colorbar
            for state in states
        ):
            statements = [self.emit("cla")]
            resets = {}  # of what `cla` keeps. An image sets the aspect itself
            if any(s.axes.has_aspect for s in states) and self.call.name not in commands.IMAGES:
                resets["aspect"] = py.text("auto")
            if any(state.axes.has_box_aspect for state in states):
                resets["box_aspect"] = py.NONE
            statements += emit_settings(self.handle or fill("plt.gca()"), resets)
            if self.is_variable_used():
                statements.append(self.bind_variable(fill("plt.gca()")))
            return statements
        if self.handle:
            raise refuse(self.call, "an axes that has a colour bar or another projection")
        return [self.bind_variable(py.call("octave_compat.replace_axes", **projection))]

    @property
    def code(self) -> Code:
        """The axes object."""
        if self.handle:
            return self.handle
        is_bound = self.after and self._is_in_variable(self.node) and self.is_variable_used()
        return self.get_variable() if is_bound else fill("plt.gca()")

    def emit_method(self, name: str, /, *arguments: Code, **keywords: Code) -> Code:
        return py.method(self.code, name, *arguments, **keywords)

    def emit(self, name: str, /, *arguments: Code, **keywords: Code) -> Code:
        """A call to the pyplot function `name`, or to its method if the axes is in a variable."""
        if self.code.kind == "call" and not self.handle:
            return py.call(f"plt.{name}", *arguments, **keywords)
        if name == "cla" and not self.handle:
            return py.call("plt.cla")
        return self.emit_method(f"set_{name}" if name in _SETTERS else name, *arguments, **keywords)

    def require_flat(self) -> Target:
        if self.projection:
            raise refuse(self.call, f"a {self.projection} axes")
        return self
