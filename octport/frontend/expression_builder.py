"""From syntax to IR expressions.

X' * y(end)     mtimes(ctranspose(X), y[end<1 of 1>])
"""

import re

from octport.builtins.registry import get_builtin, is_builtin
from octport.frontend.name_resolution import Scope, merge_bindings
from octport.frontend.source_files import declare_variables
from octport.frontend.symbol_table import (
    SymbolTable,
    find_free_names,
    strip_parentheses,
)
from octport.ir import nodes as ir
from octport.syntax import nodes as syntax
from octport.syntax.unparse import expression_text

BINARY_OPERATORS = {
    "+": "plus",
    "-": "minus",
    ".*": "times",
    "./": "rdivide",
    ".\\": "ldivide",
    ".^": "power",
    "*": "mtimes",
    "/": "mrdivide",
    "\\": "mldivide",
    "^": "mpower",
    "==": "eq",
    "!=": "ne",
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
    "&": "and",
    "|": "or",
}
_UNARY_OPERATORS = {"-": "uminus", "+": "uplus", "!": "not", "'": "ctranspose", ".'": "transpose"}
_MIN_TABLE_SIZE = 500
_DECIMAL = re.compile(r"(0|[1-9]\d{,14}|\d*\.\d*)([eE][-+]?\d+)?")  # the same in Python


def make_operator(
    name: str, operands: list[ir.Expression], position: syntax.Node
) -> ir.CallBuiltin:
    return ir.CallBuiltin(operands, 1, name, True).like(position)


class ExpressionBuilder:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._open_subscripts: list[tuple[ir.Expression, int, int]] = []

    def build(self, node: syntax.Expr, nargout: int = 1) -> ir.Expression:
        expression = self._build_value(node, nargout)
        return expression if expression.line else expression.like(node)

    def build_arguments(self, nodes: list[syntax.Expr]) -> list[ir.Expression]:
        return [self.build(node, ir.ALL_VALUES) for node in nodes]

    def _build_value(self, node: syntax.Expr, nargout: int) -> ir.Expression:
        call_nargout = 1 if nargout == ir.ALL_VALUES else nargout
        match node:
            case syntax.Name(name):
                return self._build_name(node, name, None, call_nargout)
            case syntax.Number(value, text):
                return ir.Constant(value, text)
            case syntax.Binary(operator, left, right):
                if operator in ("&&", "||"):
                    return self._build_short_circuit(node, is_condition=False)
                return make_operator(
                    BINARY_OPERATORS[operator], [self.build(left), self.build(right)], node
                )
            case syntax.Index(base, arguments):
                called = base.name if isinstance(base, syntax.Name) else self._get_dotted_name(base)
                if called:
                    return self._build_name(base, called, arguments, call_nargout).like(node)
                indexed = self.build(base)
                return ir.Index(indexed, self.build_subscripts(indexed, arguments), call_nargout)
            case syntax.String(value, quote):
                return ir.String(value, quote)
            case syntax.Group(value):
                expression = self.build(value, nargout)
                expression.is_parenthesized = True
                return expression
            case syntax.Unary(operator, operand):
                build = self._build_operand if operator == "!" else self.build
                return make_operator(_UNARY_OPERATORS[operator], [build(operand)], node)
            case syntax.Range(start, step, stop):
                bounds = [self.build(bound) for bound in (start, step, stop) if bound]
                return make_operator("colon", bounds, node)
            case syntax.Colon():
                return ir.Colon()
            case syntax.End():
                return self._build_end()
            case syntax.Matrix():
                return _build_table(node) or self._build_concatenation(node)
            case syntax.CellLiteral(rows):
                return ir.CellArray([self.build_arguments(row) for row in rows])
            case syntax.Brace(base, arguments):
                indexed = self.build(base)
                return ir.Content(indexed, self.build_subscripts(indexed, arguments), nargout)
            case syntax.Field(base, name):
                if dotted := self._get_dotted_name(node):
                    return self._build_name(node, dotted, None, call_nargout)
                return ir.Field(
                    self.build(base), name if isinstance(name, str) else self.build(name), nargout
                )
            case syntax.HandleRef(name):
                return self._build_handle(node, name)
            case syntax.Lambda():
                return self._build_closure(node)
            case syntax.Assign() | syntax.MultiAssign():
                assignment = self.build_assignment(node)
                targets = assignment.targets if isinstance(assignment, ir.MultiAssign) else []
                if not all(isinstance(target, ir.Variable | ir.Ignored) for target in targets):
                    return ir.Unsupported(
                        "a multiple assignment to parts of variables within an expression"
                    )
                return ir.InlineAssign(assignment)
            case syntax.Step(operator, target, is_prefix):
                update = syntax.Assign(target, syntax.Number(1.0, "1").like(node), operator).like(
                    node
                )
                old = None if is_prefix else self.build(target)
                return ir.InlineAssign(self.build_assignment(update), old)
        return ir.Ignored()

    def build_subscripts(
        self, base: ir.Expression, nodes: list[syntax.Expr]
    ) -> list[ir.Expression]:
        subscripts = []
        for position, node in enumerate(nodes):
            self._open_subscripts.append((base, position, len(nodes)))
            subscripts.append(self.build(node, ir.ALL_VALUES))
            self._open_subscripts.pop()
        return subscripts

    def _build_end(self) -> ir.Expression:
        if not self._open_subscripts:
            return ir.CallBuiltin([ir.String("'end': nonconformant arguments")], 1, "error")
        base, position, count = self._open_subscripts[-1]
        end = ir.End(position, count)
        end.base = base
        return end

    def _get_dotted_name(self, node: syntax.Expr) -> str | None:
        """A builtin's name such as `containers.Map`."""
        match node:
            case syntax.Field(syntax.Name(package), str(name)) if not self.scope.bindings.get(
                package
            ):
                return f"{package}.{name}" if is_builtin(f"{package}.{name}") else None
        return None

    def _build_name(
        self, node: syntax.Expr, name: str, arguments: list[syntax.Expr] | None, nargout: int
    ) -> ir.Expression:
        scope = self.scope
        variable = scope.make_variable(name, node)
        scope.clear_warning(node)
        is_count_of_handle = name in ("nargin", "nargout") and arguments
        if scope.is_variable(name) and not is_count_of_handle:
            if arguments is None:
                return variable
            return ir.Index(variable, self.build_subscripts(variable, arguments), nargout)
        may_be_variable = name in scope.bindings and not is_count_of_handle
        if may_be_variable and not (self._open_subscripts and name not in scope.function.variables):
            built = self.build_subscripts(variable, arguments or [])
        elif name == "full" and (triplets := self._build_triplets(arguments)):
            return ir.CallBuiltin(triplets, 1, "full", True)
        else:
            built = self.build_arguments(arguments or [])
        call = self._build_call(node, name, built, nargout)
        if call and not may_be_variable:
            return call
        if not call and not may_be_variable:
            scope.warn_unknown(node, name)
        dynamic = ir.DynamicCall(built, nargout, name)
        dynamic.as_function = call
        dynamic.as_variable = (
            variable if arguments is None else ir.Index(variable, built, nargout).like(node)
        )
        return dynamic

    def _build_call(
        self, node: syntax.Expr, name: str, arguments: list[ir.Expression], nargout: int
    ) -> ir.Expression | None:
        """None if only the run can find the function."""
        scope = self.scope
        files = scope.context.files
        if function := files.resolve(name, scope.function.module):
            return (
                None
                if function.is_script
                else ir.CallFunction(arguments, nargout, function).like(node)
            )
        if name in files.paths or not is_builtin(name):
            return None
        builtin = get_builtin(name)
        assert builtin is not None
        count = sum(not isinstance(argument, ir.Content | ir.Field) for argument in arguments)
        if count > builtin.max_argument_count or (nargout > 1 and builtin.default_nargout is None):
            excess = (
                f"{count} arguments" if count > builtin.max_argument_count else f"{nargout} outputs"
            )
            scope.warn(
                node, f"{name} with {excess} is not supported", "the port raises an error here"
            )
            return ir.Unsupported(f"{name} with {excess}").like(node)
        return ir.CallBuiltin(arguments, nargout, name).like(node)

    def _build_triplets(self, arguments: list[syntax.Expr] | None) -> list[ir.Expression] | None:
        """The arguments of `full(sparse(i, j, v))`, an idiom that leaves no sparse matrix."""
        match arguments:
            case [syntax.Index(syntax.Name("sparse"), inner)] if len(inner) in (3, 5):
                is_shadowed = "sparse" in self.scope.function.variables or self.scope.is_function(
                    "sparse"
                )
                return None if is_shadowed else self.build_arguments(inner)
        return None

    def _build_handle(self, node: syntax.Expr, name: str) -> ir.Expression:
        files = self.scope.context.files
        function = files.resolve(name, self.scope.function.module)
        if function and not function.is_script:
            return ir.NamedHandle(name, function, False)
        is_found = is_builtin(name) and name not in files.paths
        if not is_found:
            self.scope.warn_unknown(node, name)
        return ir.NamedHandle(name, None, is_found)

    def _build_closure(self, node: syntax.Lambda) -> ir.Expression:
        outer = self.scope
        function = ir.Function(outer.function.module, "anonymous", outer.function.name, node)
        symbols = SymbolTable(node.parameters, [syntax.ExprStmt(node.body, False).like(node)])
        declare_variables(function, symbols)
        captured = [name for name in find_free_names(node) if name in outer.bindings]
        function.variables |= outer.function.variables.intersection(captured)
        scope = Scope(outer.context, function, symbols)
        scope.bindings = {name: outer.bindings[name] for name in captured} | scope.bindings
        function.body = [
            ir.Evaluate(ExpressionBuilder(scope).build(node.body, ir.FORWARDED)).like(node)
        ]
        captures = [outer.make_variable(name, node) for name in captured]
        return ir.Closure(function, captures, expression_text(node))

    def _build_concatenation(self, node: syntax.Matrix) -> ir.Expression:
        rows = [self.build_arguments(row) for row in node.rows if row]
        if len(rows) <= 1:
            return make_operator("horzcat", rows[0] if rows else [], node)
        blocks = [
            row[0]
            if len(row) == 1 and not isinstance(row[0], ir.Content | ir.Field)
            else make_operator("horzcat", row, node)
            for row in rows
        ]
        return make_operator("vertcat", blocks, node)

    def build_condition(self, node: syntax.Expr) -> ir.Expression:
        """The test of an `if`, `while` or `until`."""
        inner = strip_parentheses(node)
        if not (isinstance(inner, syntax.Binary) and inner.op in ("&", "|")):
            return self._build_operand(node)
        expression = self._build_short_circuit(inner, is_condition=True).like(inner)
        expression.is_parenthesized = inner is not node
        return expression

    def _build_short_circuit(self, node: syntax.Binary, is_condition: bool) -> ir.Expression:
        build = self.build_condition if is_condition else self._build_operand
        left = build(node.left)
        skipped = self.scope.take_snapshot()
        right = build(node.right)
        if skipped != self.scope.bindings:
            self.scope.restore(merge_bindings(skipped, self.scope.take_snapshot()))
        return ir.ShortCircuit(node.op, left, right)

    def _build_operand(self, node: syntax.Expr) -> ir.Expression:
        """A value of which only the truth matters."""
        match strip_parentheses(node):
            case syntax.Index(
                syntax.Name("exist"), [syntax.String(name), syntax.String("var")]
            ) if (
                name in self.scope.function.parameters
                and "exist" not in self.scope.function.variables
            ):
                return ir.IsDefined(name).like(node)
        return self.build(node)

    def build_assignment(
        self, node: syntax.Assign | syntax.MultiAssign
    ) -> ir.Assign | ir.MultiAssign:
        if isinstance(node, syntax.MultiAssign):
            value = self.build(node.value, len(node.targets))
            targets = list(map(self.build_target, node.targets))
            self.bind(*targets)
            if len(targets) == 1 and not isinstance(targets[0], ir.Ignored):
                return ir.Assign(targets[0], value).like(node)
            return ir.MultiAssign(targets, value).like(node)
        value = self.build(node.value)
        if node.op:
            value = make_operator(BINARY_OPERATORS[node.op], [self.build(node.target), value], node)
        target = self.build_target(node.target)
        self.bind(target)
        return ir.Assign(target, value, bool(node.op)).like(node)

    def build_target(self, node: syntax.Expr) -> ir.Expression:
        target: ir.Expression
        match node:
            case syntax.Index(base, arguments) | syntax.Brace(base, arguments):
                indexed = self.build_target(base)
                kind = ir.Index if isinstance(node, syntax.Index) else ir.Content
                target = kind(indexed, self.build_subscripts(indexed, arguments))
            case syntax.Field(base, name):
                target = ir.Field(
                    self.build_target(base), name if isinstance(name, str) else self.build(name)
                )
            case syntax.Name(variable_name):
                target = self.scope.make_variable(variable_name, node)
            case _:
                target = ir.Ignored()
        return target.like(node)

    def bind(self, *targets: ir.Expression) -> None:
        for target in targets:
            while isinstance(target, ir.Index | ir.Content | ir.Field):
                target = target.base
            if isinstance(target, ir.Variable):
                self.scope.bindings[target.name] = True


def _build_table(node: syntax.Matrix) -> ir.Expression | None:
    """Pasted data, which is not worth analysing number by number."""
    if len(node.rows) * len(node.rows[0] if node.rows else ()) <= _MIN_TABLE_SIZE:
        return None
    rows = tuple(tuple(map(_format_decimal, row)) for row in node.rows)
    return (
        ir.ConstantMatrix(rows) if len(set(map(len, rows))) == 1 and all(map(all, rows)) else None
    )


def _format_decimal(node: syntax.Expr) -> str:
    """Empty for anything but a signed decimal literal."""
    match node:
        case syntax.Unary("-", syntax.Number(_, text)) if _DECIMAL.fullmatch(text):
            return "-0.0" if text == "0" else f"-{text}"
        case syntax.Number(_, text) if _DECIMAL.fullmatch(text):
            return text
    return ""
