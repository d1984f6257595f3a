"""Abstract interpretation of a program's control flow, over the states of its figures.

It starts at each script with no figure open, and enters every call. A function that no script
reaches starts with no figure open too.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

from octport.analysis.call_graph import CallGraph
from octport.analysis.observations import Observations
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.forms.pyplot.commands import COMMANDS, FigureAnalysis, format_node
from octport.backends.numpy.forms.pyplot.state import Handle, State, end_loop, merge_states
from octport.backends.numpy.scope import Scope
from octport.builtins.effects import SIDE_EFFECTS, Effect
from octport.frontend.program import Program
from octport.ir import nodes as ir
from octport.ir.queries import find_assigned, find_read, get_effects, get_index, is_builtin_call
from octport.types import value_type as t

type States = frozenset[State]

_NO_STATES: States = frozenset()


def get_figure_analysis(context: Context) -> FigureAnalysis:
    trusts_counters = context.style is Style.IDIOMATIC
    key = get_figure_analysis, trusts_counters
    if key not in context.cache:
        assert isinstance(context, Scope)
        has_fixed_data = context.project.analysis.has_fixed_data
        clearing_calls: set[ir.Node] = set()
        for _ in range(2):
            figure_analysis = FigureAnalysis(
                context.observations, has_fixed_data, trusts_counters, clearing_calls
            )
            _Interpreter(context.program, context.observations, figure_analysis).run_program()
        context.cache[key] = figure_analysis
    return context.cache[key]  # type: ignore[no-any-return]


@dataclass
class _Frame:
    function: ir.Function
    jumps: dict[str, States] = field(default_factory=dict)  # by the kind of `ir.Jump`
    recursive_entries: States = _NO_STATES
    exits: States = _NO_STATES  # so far, for a recursive call


def _join(*groups: Iterable[State]) -> States:
    return merge_states(state for group in groups for state in group)


def _find_fixed_point(states: States, step: Callable[[States], States]) -> States:
    while (joined := _join(states, step(states))) != states:
        states = joined
    return states


def _resolve(node: ir.Node) -> ir.Node:
    return node.as_function or node if isinstance(node, ir.DynamicCall) else node


class _Interpreter:
    def __init__(
        self, program: Program, observations: Observations, figure_analysis: FigureAnalysis
    ) -> None:
        self._observations, self._facts = observations, figure_analysis
        self._functions = [*program.functions, *program.closures]
        self._frames: list[_Frame] = []
        self._entered: set[ir.Function] = set()
        self._loop_depth = 0
        self._variables_by_condition: dict[str, set[str]] = {}
        self._count_conditions = cache(_count_conditions)
        graph = CallGraph(program.functions)
        self._callees = {
            function: graph.find_reachable(get_index(function).nodes)
            for function in self._functions
        }
        drawing = {
            function
            for function in self._functions
            if any(is_builtin_call(_resolve(node), *COMMANDS) for node in get_index(function).nodes)
        }
        self._drawing_functions = {
            function
            for function, callees in self._callees.items()
            if not drawing.isdisjoint({function, *callees})
        }
        self._drawing_callbacks = [
            function
            for function in self._functions
            if function in self._drawing_functions
            and (function.kind == "anonymous" or function in observations.callbacks)
        ]

    def run_program(self) -> None:
        called = {
            callee for function, callees in self._callees.items() for callee in callees - {function}
        }
        for function in sorted(self._functions, key=lambda f: (f in called, not f.is_script)):
            if function in self._drawing_functions and function not in self._entered:
                self._facts.final_states[function] = self._run_function(function, _join([State()]))

    def _run_function(self, function: ir.Function, states: States) -> States:
        for frame in self._frames:
            if frame.function is function:
                frame.recursive_entries = _join(frame.recursive_entries, states)
                return frame.exits
        self._entered.add(function)
        self._frames.append(frame := _Frame(function))
        while True:
            exits = _join(self._run_block(function.body, states), frame.jumps.pop("return", ()))
            exits = _join(frame.exits, (_leave_function(state, function) for state in exits))
            entries = _join(states, frame.recursive_entries)
            if not frame.recursive_entries or (entries, exits) == (states, frame.exits):
                self._frames.pop()
                return exits
            states, frame.exits = entries, exits

    def _call_function(self, function: ir.Function, states: States) -> States:
        results = []
        for bindings in {state.bindings for state in states}:
            entries = (s._replace(bindings=frozenset()) for s in states if s.bindings == bindings)
            exits = self._run_function(function, _join(entries))
            results += [state._replace(bindings=bindings) for state in exits]
        return _join(results)

    def _run_block(self, body: list[ir.Statement], states: States) -> States:
        for statement in body:
            states = self._run_statement(statement, states)
        return states

    def _run_statement(self, node: ir.Statement, states: States) -> States:
        frame = self._frames[-1]
        if not states or not any(map(self._is_relevant, ir.walk(node))):
            return self._forget(states, ir.walk(node))
        match node:
            case ir.If():
                return self._run_branches(node.branches, states, True)
            case ir.Switch():
                return self._run_branches(
                    node.branches, self._evaluate(node.subject, states), False
                )
            case ir.For() | ir.While() | ir.DoUntil():
                return self._run_loop(node, states)
            case ir.Try():
                partial = states
                for statement in node.body:
                    states = self._run_statement(statement, states)
                    partial = _join(partial, states)
                return _join(states, self._run_block(node.handler, partial))
            case ir.UnwindProtect():
                return self._run_block(node.cleanup, self._run_block(node.body, states) or states)
            case ir.Jump(kind):
                frame.jumps[kind] = _join(frame.jumps.get(kind, ()), states)
                return _NO_STATES
        states = self._forget(self._evaluate(node, states), ir.walk(node))
        if isinstance(node, ir.Assign) and isinstance(node.target, ir.Variable):
            return _join(_bind_handle(state, node.target.name, node.value) for state in states)
        return states

    def _is_relevant(self, node: ir.Node) -> bool:
        node = _resolve(node)
        return (
            isinstance(node, ir.Jump)
            or is_builtin_call(node, "error", "exit", "quit", *COMMANDS)
            or (isinstance(node, ir.CallFunction) and node.function in self._drawing_functions)
            or self._may_call_back(node)
        )

    def _may_call_back(self, node: ir.Node) -> bool:
        if not self._drawing_callbacks:
            return False
        if isinstance(node, ir.Index):
            alternatives = self._observations.get_alternatives(node.base)
            return any(alternative.classes & t.HANDLE for alternative in alternatives)
        return bool(get_effects(node) & Effect.CALLS_FUNCTION)

    def _evaluate(self, node: ir.Node, states: States) -> States:
        for child in ir.children(node):
            states = self._evaluate(child, states)
        match _resolve(node):
            case ir.CallBuiltin(name="error" | "exit" | "quit"):
                return _NO_STATES
            case ir.CallBuiltin(name=name) as call if name in COMMANDS:
                function, is_in_loop = self._frames[-1].function, self._loop_depth > 0
                return _join(*(self._facts.apply(call, s, function, is_in_loop) for s in states))
            case ir.CallFunction(function=function) if function in self._drawing_functions:
                return self._call_function(function, states)
        if not self._may_call_back(node):
            return states

        def call_any(entries: States) -> States:
            return _join(*(self._call_function(f, entries) for f in self._drawing_callbacks))

        self._loop_depth += 1
        states = _find_fixed_point(states, call_any)
        self._loop_depth -= 1
        return states

    def _run_branches(self, branches: list[ir.Branch], states: States, is_if: bool) -> States:
        results = []
        for branch in branches:
            taken, states = (states, _NO_STATES) if not branch.test else (states, states)
            if branch.test and is_if:
                tested = self._evaluate(branch.test, states)
                taken, states = (self._assume(tested, branch.test, b) for b in (True, False))
            results.append(self._run_block(branch.body, taken))
        return _join(states, *results)

    def _assume(self, states: States, test: ir.Expression, outcome: bool) -> States:
        """A function may test one condition twice, to turn `hold` on and then to plot."""
        text, is_negated = _format_condition(test)
        if self._count_conditions(self._frames[-1].function)[text] < 2:
            return states
        self._variables_by_condition[text] = find_read(list(ir.walk(test)))
        outcome ^= is_negated
        return _join(
            state._replace(bindings=state.bindings | {(text, outcome)})
            for state in states
            if (text, not outcome) not in state.bindings
        )

    def _forget(self, states: States, nodes: Iterable[ir.Node]) -> States:
        """Drop the bindings that `nodes` may invalidate."""
        if not any(state.bindings for state in states):
            return states
        assigned = find_assigned(nodes)

        def is_valid(binding: tuple[str, object]) -> bool:
            return assigned.isdisjoint(self._variables_by_condition.get(binding[0], binding[:1]))

        return _join(s._replace(bindings=frozenset(filter(is_valid, s.bindings))) for s in states)

    def _run_loop(self, loop: ir.For | ir.While | ir.DoUntil, states: States) -> States:
        jumps = self._frames[-1].jumps
        outer_jumps = {kind: jumps.pop(kind) for kind in jumps.keys() & {"break", "continue"}}
        header = loop.values if isinstance(loop, ir.For) else loop.test
        ends = _NO_STATES

        def run_iteration(entries: States) -> States:
            nonlocal ends
            entries = self._forget(self._evaluate(header, entries), [loop])
            ends = _join(self._run_block(loop.body, entries), jumps.pop("continue", ()))
            return ends

        self._loop_depth += 1
        _find_fixed_point(states, run_iteration)
        self._loop_depth -= 1
        exits = _join(ends, jumps.pop("break", ()), () if self._is_entered(loop) else states)
        jumps.update(outer_jumps)
        if "return" in jumps:
            jumps["return"] = _join(end_loop(state, loop) for state in jumps["return"])
        return _join(end_loop(state, loop) for state in exits)

    def _is_entered(self, loop: ir.For | ir.While | ir.DoUntil) -> bool:
        """Whether the body certainly runs. Where the data is fixed, the recording decides."""
        if not isinstance(loop, ir.For):
            return isinstance(loop, ir.DoUntil)
        nodes = ir.walk(loop.values)
        is_fixed = self._facts.has_fixed_data(self._frames[-1].function) or not find_read(
            list(nodes)
        )
        alternatives = self._observations.get_alternatives(loop.values)
        return is_fixed and bool(alternatives) and not any(a.may_be_empty for a in alternatives)


def _leave_function(state: State, function: ir.Function) -> State:
    state = state._replace(bindings=frozenset())
    return state.with_axes(owner=None) if state.axes.owner is function else state


def _bind_handle(state: State, name: str, value: ir.Node) -> State:
    value = _resolve(value)
    if not (state.figure and is_builtin_call(value, "figure", "gcf", "subplot", "axes", "gca")):
        return state
    position = None if value.name in ("figure", "gcf") else state.axes.position
    handle = Handle(state.figure.number, position)
    return state._replace(bindings=state.bindings | {(name, handle)})


def _format_condition(test: ir.Expression) -> tuple[str, bool]:
    """Its text without a leading `!`, and whether it has one."""
    if is_builtin_call(test, "not"):
        return f"({format_node(test.arguments[0])})", True
    return f"({format_node(test)})", False


def _count_conditions(function: ir.Function) -> Counter[str]:
    """Of those that depend only on the function's own variables."""

    def is_pure(node: ir.Node) -> bool:
        if isinstance(node, ir.Variable):
            return node.name not in function.storage_classes
        is_opaque = isinstance(node, ir.CallFunction | ir.Index | ir.DynamicCall)
        return not is_opaque and not get_effects(node) & SIDE_EFFECTS

    return Counter(
        _format_condition(node.test)[0]
        for node in get_index(function).nodes
        if isinstance(node, ir.Branch) and node.test and all(map(is_pure, ir.walk(node.test)))
    )
