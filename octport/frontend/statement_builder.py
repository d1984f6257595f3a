"""From syntax to IR statements. Display, `ans` and default arguments become explicit."""

from collections.abc import Callable

from octport.frontend import workspace_changes
from octport.frontend.compound_assignment import hoist_impure_subscripts
from octport.frontend.expression_builder import ExpressionBuilder, make_operator
from octport.frontend.multi_assignment import split_multi_assignment
from octport.frontend.name_resolution import DECLARATION, Bindings, Scope, merge_bindings
from octport.frontend.symbol_table import (
    find_assigned,
    get_root,
    get_targets,
    strip_parentheses,
    walk_scope,
)
from octport.ir import nodes as ir
from octport.syntax import nodes as syntax

type Block = list[ir.Statement]


class StatementBuilder(ExpressionBuilder):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._loop_exits: list[list[Bindings | None]] = []
        self._keeps_ans = scope.may_read_ans()

    def build_body(self) -> Block:
        symbols = self.scope.symbols
        defaults = [
            self._build_default(parameter, parameter.default)
            for parameter in symbols.parameters
            if parameter.default
        ]
        return [*defaults, *self.build_block(symbols.body)]

    def _build_default(self, parameter: syntax.Parameter, default: syntax.Expr) -> ir.Statement:
        is_missing = make_operator("not", [ir.IsDefined(parameter.name).like(parameter)], parameter)
        assignment = ir.Assign(ir.Variable(parameter.name).like(parameter), self.build(default))
        self.bind(assignment.target)
        return ir.If([ir.Branch(is_missing, [assignment.like(parameter)]).like(parameter)]).like(
            parameter
        )

    def build_block(self, body: list[syntax.Stmt]) -> Block:
        return [
            statement if statement.line else statement.like(node)
            for node in body
            for statement in self._build_statement(node)
        ]

    def _build_statement(self, node: syntax.Stmt) -> Block:
        scope = self.scope
        match node:
            case syntax.ExprStmt(value, is_displayed):
                return self._build_simple(value, is_displayed)
            case syntax.Comment(text, is_trailing):
                return [ir.Comment(text, is_trailing)]
            case syntax.If(branches):
                return [ir.If(self._build_branches(branches, self.build_condition))]
            case syntax.Switch(subject, comments, branches):
                built = self.build(subject)
                ordered = sorted(branches, key=lambda branch: branch.test is None)
                return [
                    ir.Switch(
                        built, self.build_block(comments), self._build_branches(ordered, self.build)
                    )
                ]
            case syntax.For():
                return [self._build_for(node)]
            case syntax.While() | syntax.DoUntil():
                return [self._build_loop(node, lambda: self._build_conditional_loop(node))]
            case syntax.Try(body, name, handler):
                protected, finished = self._build_protected(body)
                target = ir.Variable(name).like(node) if name else None
                self.bind(*filter(None, [target]))
                statement = ir.Try(protected, target, self.build_block(handler))
                scope.restore(merge_bindings(finished, scope.take_snapshot()))
                return [statement]
            case syntax.Protect(body, cleanup):
                protected, finished = self._build_protected(body)
                unwinding = ir.UnwindProtect(protected, self.build_block(cleanup))
                scope.is_reachable = scope.is_reachable and finished is not None
                return [unwinding]
            case syntax.Jump(kind):
                if kind != "return" and self._loop_exits:
                    self._loop_exits[-1].append(scope.take_snapshot())
                scope.is_reachable = False
                return [ir.Jump(kind if self._loop_exits else "return")]
            case syntax.Declare(_, variables):
                for variable in variables:
                    scope.bindings |= {variable.name: True, DECLARATION + variable.name: True}
                plain = tuple(variable.name for variable in variables if not variable.default)
                declarations: Block = [ir.Declare(plain)] if plain else []
                return declarations + [
                    ir.Declare((variable.name,), self.build(variable.default))
                    for variable in variables
                    if variable.default
                ]
            case syntax.Function():
                return [ir.Define(scope.context.files.functions[node])]
        return [ir.Blank()]

    def _build_simple(self, node: syntax.Expr, is_displayed: bool) -> Block:
        scope = self.scope
        statement: ir.Statement
        before: Block = []
        after: Block = []
        match strip_parentheses(node) if isinstance(strip_parentheses(node), syntax.Name) else node:
            case syntax.Name(name) if scope.is_variable(name):
                return [ir.Display(scope.make_variable(name, node))] if is_displayed else []
            case syntax.Assign(syntax.Index() as target, value, "") if _is_null_matrix(value):
                statement = ir.Delete(self.build_target(target))  # type: ignore[arg-type]
                self.bind(statement.target)
            case syntax.MultiAssign([syntax.Brace() | syntax.Field() as target], value):
                is_list = isinstance(value, syntax.Brace | syntax.Field)
                outputs = self.build(value, ir.ALL_VALUES if is_list else ir.FORWARDED)
                statement = ir.AssignEach(self.build_target(target), outputs)
                self.bind(statement.target)
            case syntax.Assign() | syntax.MultiAssign():
                statement = self.build_assignment(node)  # type: ignore[arg-type]
                if isinstance(statement, ir.MultiAssign):
                    before, after = split_multi_assignment(statement)
                elif statement.is_compound:
                    before = list(hoist_impure_subscripts(statement))
            case _:
                call = self.build(node, 0)
                if load := workspace_changes.build_load(scope, call):
                    return [load]
                statement = ir.Evaluate(
                    call, is_displayed, ir.Variable("ans").like(node) if self._keeps_ans else None
                )
                if self._keeps_ans:
                    scope.bindings.setdefault("ans", False)
                    scope.function.variables.add("ans")
        invalidation = workspace_changes.build_invalidation(scope, statement.like(node))
        roots = (
            map(get_root, get_targets(node))
            if is_displayed and not isinstance(node, syntax.Step)
            else ()
        )
        displays = [
            ir.Display(scope.make_variable(root.name, node))
            for root in roots
            if isinstance(root, syntax.Name)
        ]
        return [*before, statement, *after, *filter(None, [invalidation]), *displays]

    def _build_branches(
        self, branches: list[syntax.Branch], build_test: Callable[[syntax.Expr], ir.Expression]
    ) -> list[ir.Branch]:
        scope, built, exits = self.scope, [], []
        for branch in branches:
            test = build_test(branch.test) if branch.test else None
            skipped = scope.take_snapshot() if test else None
            built.append(ir.Branch(test, self.build_block(branch.body)).like(branch))
            exits.append(scope.take_snapshot())
            scope.restore(skipped)
        scope.restore(merge_bindings(scope.take_snapshot(), *exits))
        return built

    def _build_protected(self, body: list[syntax.Stmt]) -> tuple[Block, Bindings | None]:
        """A block and the bindings at its end. The scope is left as after an error within it."""
        scope = self.scope
        entry = scope.take_snapshot()
        block = self.build_block(body)
        finished = scope.take_snapshot()
        nodes = list(ir.walk(*block))
        changed = [
            node.assigned + node.removed for node in nodes if isinstance(node, ir.Invalidate)
        ]
        uncertain = dict.fromkeys((name for names in changed for name in names), False)
        assigned = dict.fromkeys(find_assigned(walk_scope(body)), False)
        scope.restore(None if entry is None else assigned | entry | uncertain)
        return block, finished

    def _build_loop(
        self, node: syntax.Stmt, build_iteration: Callable[[], ir.Statement]
    ) -> ir.Statement:
        """Build again while the end of the body changes what names mean at its start."""
        scope = self.scope
        was_reachable = scope.is_reachable
        head = dict.fromkeys(find_assigned(walk_scope([node])), False) | scope.bindings
        while True:
            scope.restore(head)
            self._loop_exits.append([])
            loop = build_iteration()
            merged = merge_bindings(head, scope.take_snapshot(), *self._loop_exits.pop())
            if merged is None or merged == head:
                break
            head = merged
        if isinstance(node, syntax.DoUntil) and not any(
            isinstance(inner, ir.Jump) for inner in ir.walk(loop)
        ):
            head = scope.bindings
        scope.restore(head)
        scope.is_reachable = was_reachable
        return loop

    def _build_conditional_loop(self, node: syntax.While | syntax.DoUntil) -> ir.Statement:
        if isinstance(node, syntax.While):
            return ir.While(self.build_condition(node.test), self.build_block(node.body))
        body = self.build_block(node.body)
        self.scope.restore(merge_bindings(self.scope.take_snapshot(), *self._loop_exits[-1]))
        return ir.DoUntil(body, self.build_condition(node.test))

    def _build_for(self, node: syntax.For) -> ir.Statement:
        values = self.build(node.values)
        written = get_targets(node)
        # Anything but a local variable is assigned from a temporary.
        is_local = [
            isinstance(target, syntax.Name)
            and target.name not in self.scope.function.storage_classes
            for target in written
        ]
        variables = [
            ir.Variable(target.name if local else temporary).like(node)  # type: ignore[attr-defined]
            for target, local, temporary in zip(written, is_local, ("_each", "_key"), strict=False)
        ]
        self.bind(*variables)

        def build_iteration() -> ir.Statement:
            self.bind(*variables)
            copies = [
                ir.Assign(self.build_target(target), ir.Variable(variable.name).like(node)).like(
                    node
                )
                for target, local, variable in zip(written, is_local, variables, strict=False)
                if not local and not isinstance(target, syntax.Ignored)
            ]
            self.bind(*(copy.target for copy in copies))
            key = variables[1] if variables[1:] else None
            return ir.For(values, variables[0], key, [*copies, *self.build_block(node.body)])

        return self._build_loop(node, build_iteration)


def _is_null_matrix(node: syntax.Expr) -> bool:
    is_brackets = isinstance(node, syntax.Matrix) and not any(node.rows)
    return is_brackets or (isinstance(node, syntax.String) and not node.value)
