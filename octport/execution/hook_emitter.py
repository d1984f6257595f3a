"""Tier 0: exact code, with a hook on each loop, function and closure that may get hot."""

from collections.abc import Iterable

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.python import closures
from octport.backends.python import representation as r
from octport.backends.python.emitter import Emitter, FunctionCode
from octport.backends.python.policy import EmissionPolicy
from octport.backends.python.values import TypedExpression, oc
from octport.builtins.effects import USES_VARIABLES, Effect
from octport.execution import tiering
from octport.execution.hooks import Description, Site
from octport.frontend.program import Program
from octport.ir import nodes as ir
from octport.ir.queries import find_read, get_effects, get_index, is_builtin_call
from octport.runtime.builtin_index import get_python_name
from octport.runtime.errors import VARIANT
from octport.transforms.loop_outlining import VALUES, outline_loop

type AnyLoop = ir.For | ir.While | ir.DoUntil

_ITERATION_COST, _OPERATOR_COST, _INDEX_COST, _BUILTIN_COST, _CALL_COST = 50, 170, 150, 800, 5000
_ARRAY_COST = 2500  # of a slice or brackets, with the operators that then work on arrays
_ASSUMED_INNER_ITERATIONS = 8
_FORMS = {
    r.NUMPY: tiering.AS_NUMPY,
    r.PYTHON: tiering.AS_PYTHON,
    r.ARRAY: tiering.AS_ARRAY,
    r.INT: tiering.AS_INT,
}
_ITERATORS = {"oc.steps": "iterate_steps", "oc.each_column": "iterate_columns"}


def get_site(module: ir.Module, node: ir.Node | ir.Function) -> Site:
    return module.path, node.line, node.column


def estimate_cost(nodes: Iterable[ir.Node]) -> int:
    """Of running `nodes` once, in the unit of `hooks.COMPILE_THRESHOLD`."""
    total = 0
    for node in nodes:
        inner = estimate_cost(node.body if isinstance(node, ir.For) else ir.children(node))
        if isinstance(node, ir.Loop):
            inner = _ASSUMED_INNER_ITERATIONS * (_ITERATION_COST + inner)
        elif isinstance(node, ir.Colon) or is_builtin_call(node, "colon", "horzcat", "vertcat"):
            inner += _ARRAY_COST
        elif isinstance(node, ir.CallBuiltin) and node.is_syntax:
            inner += _OPERATOR_COST
        elif isinstance(node, ir.Call):
            inner += _CALL_COST if isinstance(node, ir.CallFunction) else _BUILTIN_COST
        elif isinstance(node, ir.Index | ir.Content | ir.Field):
            inner += _INDEX_COST
        total += inner
    return total


class TieringPolicy(EmissionPolicy):
    counts_from_zero = False  # a hook reads counters from the frame

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.hooks: list[Description] = []  # of the code that is being emitted
        self._outlines: dict[tuple[ir.Loop, int | None], ir.Function] = {}
        # By site: each loop with its function, and each function with the names that it captures.
        self.loops: dict[Site, tuple[ir.Function, AnyLoop]] = {}
        self.functions: dict[Site, tuple[ir.Function, list[str]]] = {}
        for function in self.call_graph.functions:
            if function.kind == "function":
                self.functions[get_site(function.module, function)] = function, []
            for node in get_index(function).nodes:
                if isinstance(node, ir.For | ir.While | ir.DoUntil):
                    self.loops[get_site(function.module, node)] = function, node
                elif isinstance(node, ir.Closure):
                    names = [variable.name for variable in node.captures]
                    self.functions[get_site(function.module, node.function)] = node.function, names

    def add_hook(self, *description: object) -> Code:
        if description not in self.hooks:
            self.hooks.append(description)
        return py.atom(f"b'{self.hooks.index(description)}'")

    def get_outline(self, site: Site, step: int | None = None) -> ir.Function:
        function, loop = self.loops[site]
        if (loop, step) not in self._outlines:
            self._outlines[loop, step] = outline_loop(function, loop, step)
        return self._outlines[loop, step]

    def is_specializable_closure(self, closure: ir.Function) -> bool:
        return not (closure.is_variadic or self.needs_own_frame(get_index(closure).nodes))

    def needs_own_frame(self, nodes: Iterable[ir.Node]) -> bool:
        """Whether this code reaches variables by name, and so stays in tier 0."""
        for node in nodes:
            if isinstance(node, ir.Invalidate | ir.Load | ir.Define):
                return True
            if isinstance(node, ir.Call):
                name = node.function.name if isinstance(node, ir.CallFunction) else node.name  # type: ignore[attr-defined]
                uses_frame = get_effects(node) & (USES_VARIABLES | Effect.USES_CALLER_WORKSPACE)
                if uses_frame or self.program.workspaces.may_read_caller(name):
                    return True
        return False


class HookEmitter(Emitter):
    policy: TieringPolicy
    is_generic = True

    def emit_function(self) -> FunctionCode:
        code, function = super().emit_function(), self.function
        # A script that runs again defines new persistent variables, which a variant would not see.
        is_redefined = function.module.script and "persistent" in function.storage_classes.values()
        if function.is_script or is_redefined or self.policy.needs_own_frame(self.index.nodes):
            return code
        site, cost = get_site(function.module, function), estimate_cost(function.body)
        hook = self.policy.add_hook("function", site, cost)
        arguments = [py.atom(name) for name in closures.get_parameter_names(function)]
        arguments += [py.prefix("*", py.atom("varargin"))] * function.is_variadic
        keywords = {"nargout": py.atom("nargout")} if function.uses_nargout else {}
        test = py.binary(":=", py.atom(VARIANT), py.method(hook, "select", *arguments))
        call = Line("return ", py.call(VARIANT, *arguments, **keywords), None, function.line)
        return code._replace(
            lines=[Line("if ", test, [call], function.line), *code.lines],
            decorators=[py.attribute(hook, "register")],
        )

    def _emit_node(self, node: ir.Expression) -> TypedExpression:
        value = super()._emit_node(node)
        if isinstance(node, ir.Closure):
            return self._bind_closure(node, value)
        if isinstance(node, ir.DynamicCall) and isinstance(node.as_function, ir.CallBuiltin):
            # Unless the name has become a variable, no search of the path is needed.
            builtin = py.keyword("builtin", py.atom(f"oc.{get_python_name(node.name)}"))
            return value._replace(code=value.code._replace(parts=(*value.code.parts, builtin)))
        return value

    def _bind_closure(self, node: ir.Closure, handle: TypedExpression) -> TypedExpression:
        """Each tier emits a closure for its own types, so none may rely on the result's form."""
        function = node.function
        handle = handle._replace(representation=r.Representation(r.OPAQUE))
        if not self.policy.is_specializable_closure(function):
            return handle
        captured = [
            oc("copy", oc("variables", py.text(variable.name)))
            if self.table.values[variable].may_be_undefined
            else self.emit_value(variable).code
            for variable in node.captures
        ]
        site, cost = get_site(function.module, function), estimate_cost(function.body)
        hook = self.policy.add_hook("closure", site, cost)
        return handle._replace(code=py.method(hook, "bind", handle.code, *captured))

    def emit_statement(self, node: ir.Statement) -> None:
        if isinstance(node, ir.For | ir.While | ir.DoUntil):
            self.emit_loop(node)
            self.add_loop_hook(node)
        else:
            super().emit_statement(node)

    def emit_loop(self, node: AnyLoop) -> None:
        super().emit_statement(node)

    def add_loop_hook(self, node: AnyLoop) -> None:
        """Change the head of the loop that has just been emitted."""
        nodes, line = list(ir.walk(node)), self.lines[-1]
        site = get_site(self.function.module, node)
        is_declaring = any(isinstance(inner, ir.Declare) for inner in nodes)
        if is_declaring or getattr(node, "key", None) or self.policy.needs_own_frame(nodes):
            return
        outline = self.policy.get_outline(site)
        head = self.loop_heads.get(node, {})
        if isinstance(node, ir.For):  # any iteration may turn out to have been the last
            head = {
                name: r.Representation(value.forms & self.environment.get(name, value).forms)
                for name, value in head.items()
            } | {name: self.environment[name] for name in self.environment.keys() - head}
        states = head, self.environment, (self.error_environments or [head])[-1]
        forms = {
            name: tuple(_choose_form(state, name) for state in states) for name in outline.outputs
        }
        ancestors = get_index(self.policy.loops[site][0]).get_ancestors(node)
        parent = next((outer for outer in ancestors if isinstance(outer, ir.Loop)), None)
        parent_site = get_site(outline.module, parent) if parent else None
        info = _describe_loop(site, parent_site, node, outline)
        hook = self.policy.add_hook("loop", tuple(info), forms, self.is_generic)
        assert line.code is not None
        if isinstance(node, ir.For):
            lvalue, values = line.code.parts
            method = _ITERATORS.get(values.parts[0].text)
            iterable = py.method(
                hook, method or "iterate", *(values.parts[1:] if method else [values])
            )
            code = py.binary("for in", lvalue, iterable)
        else:
            code = py.binary("and", py.method(hook, "poll"), line.code)
        self.lines[-1] = line._replace(code=code)
        if self.is_generic and any(_is_jump(inner, "return") for inner in nodes):
            state = self.take_snapshot()
            exit_lines = self.emit_block([ir.Jump("return").like(node)])
            self.add_line(py.method(hook, "take_return"), "if ", exit_lines)
            self.restore(state)


def _choose_form(state: dict[str, r.Representation], name: str) -> int:
    forms = state[name].forms if name in state else r.ANY_FORM
    return next((form for bit, form in _FORMS.items() if forms & bit), tiering.AS_NUMPY)


def _is_jump(node: ir.Node, kind: str) -> bool:
    return isinstance(node, ir.Jump) and node.kind == kind


def _describe_loop(
    site: Site, parent: Site | None, loop: AnyLoop, outline: ir.Function
) -> tiering.LoopInfo:
    parts = [*loop.body, *([] if isinstance(loop, ir.For) else [loop.test])]
    nodes = list(ir.walk(*parts))
    nested = {inner for node in nodes if isinstance(node, ir.Loop) for inner in ir.walk(node)}
    may_exit = any(
        _is_jump(node, "return") or (_is_jump(node, "break") and node not in nested)
        for node in nodes
    )
    colons: dict[tuple[bool, ...], set[str]] = {}
    subscripted = {
        node.base for node in nodes if isinstance(node, ir.Index | ir.Content | ir.Field)
    }
    for node in nodes:
        access = node.as_variable if isinstance(node, ir.DynamicCall) else node
        if isinstance(access, ir.Index) and isinstance(access.base, ir.Variable):
            pattern = tuple(
                isinstance(subscript, ir.Colon) or is_builtin_call(subscript, "colon")
                for subscript in access.subscripts
            )
            colons.setdefault(pattern, set()).add(access.base.name)
    inputs = [name for name in outline.parameters if name != VALUES]
    whole = find_read(
        [node for node in nodes if node not in subscripted and not getattr(node, "arguments", None)]
    )
    by_columns = colons.get((True, False), set()) - colons.get((False, True), set())
    return tiering.LoopInfo(
        site,
        parent,
        _ITERATION_COST + estimate_cost(parts),
        may_exit,
        inputs,
        sorted(whole.intersection(inputs)),
        sorted(by_columns.intersection(inputs)),
        f"_{outline.name}_persistent" * ("persistent" in outline.storage_classes.values()),
    )
