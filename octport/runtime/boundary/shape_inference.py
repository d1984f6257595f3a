"""Abstract interpretation of a port's Python source over shapes. None of the port's code runs."""

import ast
import inspect
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from octport.runtime.boundary import shapes
from octport.runtime.boundary.shape_rules import Call, infer_call
from octport.runtime.boundary.shapes import (
    SCALAR,
    UNIT,
    UNKNOWN,
    VARIABLE,
    Dimension,
    Evidence,
    Shape,
    get_length,
    join_values,
    make_constant,
    make_number,
    to_shape,
)

Variables = dict[str, Any]

_MAX_CALL_DEPTH = 6
_MAX_STATEMENT_COUNT = 3000  # beyond it, calls are not followed and loops get a single pass
_OPERATORS: dict[type, str] = {
    ast.Add: "oc.plus",
    ast.Sub: "oc.minus",
    ast.Mult: "oc.times",
    ast.Pow: "oc.power",
    ast.MatMult: "oc.mtimes",
    ast.BitAnd: "oc.and_",
    ast.BitOr: "oc.or_",
    ast.Eq: "oc.eq",
    ast.NotEq: "oc.ne",
    ast.Lt: "oc.lt",
    ast.LtE: "oc.le",
    ast.Gt: "oc.gt",
    ast.GtE: "oc.ge",
}
_MODULE_FUNCTION = re.compile(r"(oc|np)(\.\w+)+")
_SCALAR_CONSTANTS = frozenset("pi e inf nan eps realmax realmin Inf NaN".split())
_SCALAR_TYPES = frozenset(["int", "float", "complex", "bool"])


class Closure(NamedTuple):
    node: ast.FunctionDef | ast.Lambda
    variables: Variables
    namespace: dict[str, Any]


@lru_cache(maxsize=256)
def _parse_definition(code: CodeType) -> ast.FunctionDef | None:
    """None for a lambda, and where the source is missing or has changed since the import."""
    try:
        source = inspect.getsource(code)
        # A nested definition is indented, and its docstring may prevent dedenting it.
        tree = ast.parse("if True:\n" * source[0].isspace() + source)
    except OSError, SyntaxError:
        return None
    definitions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return next((node for node in definitions if node.name == code.co_name), None)


def _find_closure(function: Any) -> Closure | None:
    node = _parse_definition(function.__code__)
    return Closure(node, {}, function.__globals__) if node else None


def infer_outputs(
    body: Callable[..., Any], arguments: Variables, global_variables: Shape
) -> tuple[Any, Evidence]:
    """The shape of each output of `body`, and the evidence about the shapes in `arguments`."""
    closure = _find_closure(body)
    if closure is None:
        return UNKNOWN, Evidence(unverified_parameters=set(arguments))
    interpreter = _Interpreter(global_variables)
    return interpreter.call_closure(closure, [], arguments), interpreter.evidence


def _join_variables(left: Variables | None, right: Variables | None) -> Variables | None:
    """None stands for code that is not reached."""
    if left is None or right is None:
        return right if left is None else left
    common = {name: join_values(left[name], right[name]) for name in left.keys() & right.keys()}
    return left | right | common


class _Interpreter:
    def __init__(self, global_variables: Shape) -> None:
        self.global_variables = global_variables
        self.evidence = Evidence()
        self.call_stack: list[ast.AST] = []
        self.statement_count = 0
        self.is_conditional = False  # under a test whose outcome is unknown
        self.is_in_test = False

    def call_closure(self, closure: Closure, arguments: list[Any], keywords: Variables) -> Any:
        node = closure.node
        is_too_deep = node in self.call_stack or len(self.call_stack) >= _MAX_CALL_DEPTH
        if is_too_deep or self.statement_count > _MAX_STATEMENT_COUNT:
            return UNKNOWN
        names = [parameter.arg for parameter in node.args.args]
        variables = closure.variables | dict.fromkeys(names)
        variables |= dict(zip(names, arguments, strict=False)) | keywords
        frame = _Frame(self, closure.namespace, variables)
        was_conditional = self.is_conditional
        self.call_stack.append(node)
        frame.execute_block([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body)
        self.call_stack.pop()
        self.is_conditional = was_conditional
        return UNKNOWN if frame.result is None else frame.result


class _Frame:
    """One activation of a function. A variable that does not exist yet is None, as in ports."""

    def __init__(
        self, interpreter: _Interpreter, namespace: dict[str, Any], variables: Variables
    ) -> None:
        self.interpreter, self.evidence = interpreter, interpreter.evidence
        self.namespace = namespace
        self.variables = variables
        self.is_reachable = True
        self.loop_exits: Variables | None = None  # the variables at `break` and `continue`
        self.result: Any = None

    def get_state(self) -> Variables | None:
        return dict(self.variables) if self.is_reachable else None

    def set_state(self, variables: Variables | None) -> None:
        self.is_reachable = variables is not None
        self.variables = dict(variables or {})

    def execute_block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self.is_reachable:
                self.interpreter.statement_count += 1
                self.execute_statement(statement)

    def execute_statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self.bind_target(target, result)
            case ast.AugAssign(target, op, value):
                self.bind_target(target, self.apply_operator(node, op, target, value))
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Return(value):
                result = self.evaluate(value) if value else UNKNOWN
                self.result = result if self.result is None else join_values(self.result, result)
                self.is_reachable = False
                self.interpreter.is_conditional = True
            case ast.If(test, body, orelse):
                outcome = self.evaluate_test(test)
                self.execute_branches(
                    [body, orelse] if outcome is None else [[orelse, body][outcome]]
                )
            case ast.For() | ast.While():
                self.execute_loop(node)
            case ast.Break() | ast.Continue():
                self.loop_exits = _join_variables(self.loop_exits, self.get_state())
                self.is_reachable = False
            case ast.Try(body, handlers, _, finalbody):
                self.execute_branches([body, *(handler.body for handler in handlers)])
                self.execute_block(finalbody)
            case ast.FunctionDef(name):
                self.variables[name] = Closure(node, dict(self.variables), self.namespace)
            case _:
                for child in ast.walk(node):
                    if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                        self.variables[child.id] = UNKNOWN

    def execute_branches(self, branches: list[list[ast.stmt]]) -> None:
        entry, final = self.get_state(), None
        was_conditional = self.interpreter.is_conditional
        self.interpreter.is_conditional |= len(branches) > 1
        for branch in branches:
            self.set_state(entry)
            self.execute_block(branch)
            final = _join_variables(final, self.get_state())
        self.interpreter.is_conditional = was_conditional or self.result is not None
        self.set_state(final)

    def execute_loop(self, node: ast.For | ast.While) -> None:
        """Two passes, the second from the join of the first's entry and exit."""
        outer_exits, self.loop_exits = self.loop_exits, None
        item = UNKNOWN
        if isinstance(node, ast.For):
            values = to_shape(self.evaluate(node.iter))
            item = Shape(values.rows, UNIT, VARIABLE if values.is_range else None, values.maximum)
        for is_second_pass in (False, True):
            entry = self.get_state()
            if isinstance(node, ast.For):
                self.bind_target(node.target, item)
            else:
                self.evaluate_test(node.test)
            self.execute_branches([node.body])
            final = _join_variables(self.get_state(), self.loop_exits)
            is_over_budget = self.interpreter.statement_count > _MAX_STATEMENT_COUNT
            self.set_state(final if is_second_pass and final else _join_variables(entry, final))
            if is_over_budget:
                break
        self.loop_exits = outer_exits

    def bind_target(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self.variables[name] = value
            case ast.Tuple(items):
                values = value if type(value) is tuple and len(value) == len(items) else None
                for index, item in enumerate(items):
                    self.bind_target(item, values[index] if values else UNKNOWN)
            case ast.Attribute(ast.Name(name)):
                self.variables[name] = UNKNOWN
            case ast.Subscript():
                self.evaluate(target)

    def evaluate_test(self, node: ast.expr) -> bool | None:
        was_in_test, self.interpreter.is_in_test = self.interpreter.is_in_test, True
        value = get_length(to_shape(self.evaluate(node)).number)
        self.interpreter.is_in_test = was_in_test
        return None if value is None else bool(value)

    def evaluate(self, node: ast.expr) -> Any:
        value = self.evaluate_node(node)
        if type(value) is Shape and not self.interpreter.is_in_test:
            self.evidence.use_axis(value.number)
        return value

    def evaluate_node(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(int(value)):
                return make_constant(value)
            case ast.Constant(float(value)) if value.is_integer():
                return make_constant(int(value))
            case ast.Constant(value):
                return SCALAR if isinstance(value, float | complex) else value
            case ast.Name(name):
                return self.variables.get(name, name if name in _SCALAR_TYPES else UNKNOWN)
            case ast.Tuple(items) | ast.List(items):
                return tuple(map(self.evaluate, items))
            case ast.Attribute():
                return self.evaluate_attribute(node)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return self.apply_operator(node, op, left, right)
            case ast.UnaryOp(ast.Not(), operand):
                outcome = self.evaluate_test(operand)
                return SCALAR if outcome is None else make_constant(not outcome)
            case ast.UnaryOp(op, operand):
                shape = to_shape(self.evaluate(operand))
                number = shapes.combine_numbers(operator.mul, shape.number, Dimension(-1, True))
                is_negation = isinstance(op, ast.USub)
                return shape._replace(number=number if is_negation else None, maximum=None)
            case ast.BoolOp(op, operands):
                outcomes = set(map(self.evaluate_test, operands))
                if (decisive := isinstance(op, ast.Or)) in outcomes:
                    return make_constant(decisive)
                return SCALAR if None in outcomes else make_constant(not decisive)
            case ast.NamedExpr(target, value):
                self.bind_target(target, result := self.evaluate(value))
                return result
            case ast.Lambda():
                return Closure(node, dict(self.variables), self.namespace)
            case ast.Subscript():
                return self.evaluate_subscript(node)
            case ast.Call():
                return self.evaluate_call(node)
        return UNKNOWN

    def apply_rule(self, node: ast.AST, name: str, arguments: list[Any], **keywords: Any) -> Any:
        self.evidence.location = node
        return infer_call(Call(self.evidence, name, arguments, keywords))

    def apply_operator(self, node: ast.AST, op: ast.AST, left: ast.expr, right: ast.expr) -> Any:
        operands = [self.evaluate(left), self.evaluate(right)]
        if isinstance(op, ast.Is | ast.IsNot):
            return SCALAR
        name = _OPERATORS.get(type(op), "oc.rdivide")
        if name == "oc.times" and all(to_shape(operand).is_scalar for operand in operands):
            name = "oc.mtimes"
        return self.apply_rule(node, name, operands)

    def evaluate_attribute(self, node: ast.Attribute) -> Any:
        if isinstance(node.value, ast.Name) and node.value.id in ("np", "oc"):
            if node.attr == "globals":
                return self.interpreter.global_variables
            return SCALAR if node.attr in _SCALAR_CONSTANTS else f"{node.value.id}.{node.attr}"
        source = to_shape(self.evaluate(node.value))
        if source.fields:
            return dict(source.fields).get(node.attr, UNKNOWN)
        match node.attr:
            case "T":
                return source.transpose()
            case "real" | "imag":
                return source
            case "shape":
                return tuple(map(make_number, source.axes))
            case "size":
                return make_number(source.element_count)
            case "flat":
                return shapes.make_1d(source.element_count)
        return UNKNOWN

    def evaluate_call(self, node: ast.Call) -> Any:
        arguments = list(map(self.evaluate, node.args))
        keywords = {item.arg: self.evaluate(item.value) for item in node.keywords if item.arg}
        if any(isinstance(argument, ast.Starred) for argument in node.args):
            return UNKNOWN
        name, callee = ast.unparse(node.func), None
        if name in ("oc.error", "oc.print_usage"):
            if not self.interpreter.is_conditional:
                self.evidence.conflicts.add(node)
            self.is_reachable = False
        elif name in ("oc.feval", "oc.index") and arguments and type(arguments[0]) is Closure:
            callee, keywords = arguments.pop(0), {"nargout": make_constant(1)} | keywords
        elif name == "oc.count_given":
            return make_constant(sum(argument is not None for argument in arguments))
        elif isinstance(node.func, ast.Attribute) and not _MODULE_FUNCTION.fullmatch(name):
            name, arguments = f".{node.func.attr}", [self.evaluate(node.func.value), *arguments]
        elif type(self.variables.get(name)) is Closure:
            callee = self.variables[name]
        elif name not in self.variables and hasattr(self.namespace.get(name), "is_port"):
            callee = _find_closure(self.namespace[name].__wrapped__)
        if callee is None:
            return self.apply_rule(node, name, arguments, **keywords)
        result = self.interpreter.call_closure(callee, arguments, keywords)
        count = get_length(to_shape(keywords.get("nargout")).number)
        if count and type(result) is tuple:
            return result[0] if count == 1 else result[:count]
        return result

    def evaluate_subscript(self, node: ast.Subscript) -> Any:
        """NumPy's basic indexing, with at most one array among the subscripts."""
        source = self.evaluate(node.value)
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if type(source) is tuple:
            return self.select_items(source, node.slice)
        source = to_shape(source)
        remaining = [source.columns] if source.is_1d else list(source.axes)
        axes: list[Dimension | None] = []
        for item in items:
            if isinstance(item, ast.Constant) and item.value is None:
                axes.append(UNIT)
            elif not remaining:
                return UNKNOWN
            elif isinstance(item, ast.Slice):
                if len(items) > 1 and not (item.lower or item.upper or item.step):
                    shapes.mark_matrix_parameters(self.evidence, source)
                axes.append(self.measure_slice(item, remaining.pop(0)))
            else:
                subscript = to_shape(self.evaluate(item))
                self.evidence.location = node
                shapes.check_subscript(self.evidence, remaining.pop(0), subscript, base=0)
                if subscript.is_1d:
                    axes.append(subscript.columns)
                elif not subscript.is_scalar:
                    return UNKNOWN
        match axes + remaining:
            case []:
                return SCALAR
            case [length]:
                return shapes.make_1d(length)
            case [rows, columns]:
                return Shape(rows, columns, is_range=source.is_range, maximum=source.maximum)
        return UNKNOWN

    def select_items(self, items: tuple[Any, ...], subscript: ast.expr) -> Any:
        match subscript:
            case ast.Constant(int(index)) if index < len(items):
                return items[index]
            case ast.Slice(None, ast.Constant(int(count)), None):
                return items[:count]
        return UNKNOWN

    def measure_slice(self, node: ast.Slice, dimension: Dimension | None) -> Dimension | None:
        if node.step or node.lower or node.upper:
            self.evidence.use_axis(dimension)
        if not (node.lower or node.upper):
            is_reversal = node.step is None or ast.unparse(node.step) == "-1"
            return dimension if is_reversal else VARIABLE
        bounds = []
        for bound, default in ((node.upper, dimension), (node.lower, Dimension(0, True))):
            number = to_shape(self.evaluate(bound)).number if bound else default
            if (get_length(number) or 0) < 0:
                number = shapes.combine_numbers(operator.add, dimension, number)
            bounds.append(number)
        length = None if node.step else shapes.combine_numbers(operator.sub, *bounds)
        return length if length and (length.length or 0) >= 0 else VARIABLE
