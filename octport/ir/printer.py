"""The text form of the IR, which `--dump-ir` and the snapshot tests show.

function J = cost(X, y)
  r = minus(mtimes(X, y), 1)    : double[n x 1]
"""

from collections.abc import Callable, Container, Iterable, Iterator

from octport.ir import nodes as ir

_NARGOUT_TEXT = {1: "", ir.ALL_VALUES: "...", ir.FORWARDED: "/nargout"}


class Printer:
    """`annotate` gives the note on an assigned target; values in `copied` are shown as copies."""

    def __init__(
        self,
        annotate: Callable[[ir.Expression], str] | None = None,
        copied: Container[ir.Node] = (),
    ) -> None:
        self.annotate, self.copied = annotate, copied

    def format_function(self, function: ir.Function, parameter_notes: Iterable[str] = ()) -> str:
        header = f"{function.kind} {function.name}"
        if not function.is_script:
            outputs = f" -> {', '.join(function.outputs)}" if function.outputs else ""
            header += f"({self._format_parameters(function)}){outputs}"
        if notes := ", ".join(parameter_notes):
            header += f"    : {notes}"
        return "".join(f"{line}\n" for line in [header, *self._format_block(function.body)])

    def _format_parameters(self, function: ir.Function) -> str:
        return ", ".join(function.parameters + ["varargin"] * function.is_variadic)

    def _format_block(self, body: list[ir.Statement]) -> Iterator[str]:
        for statement in body:
            yield from (f"  {line}" for line in self._format_statement(statement))

    def _format_assignment(self, targets: list[ir.Expression], text: str) -> str:
        notes = ", ".join(map(self.annotate, targets)) if self.annotate else ""
        return f"{text}    : {notes}" if notes else text

    def _format_statement(self, node: ir.Statement) -> Iterator[str]:
        show, block = self.format_expression, self._format_block
        match node:
            case ir.Assign(target, value) | ir.AssignEach(target, value):
                yield self._format_assignment([target], f"{show(target)} = {show(value)}")
            case ir.MultiAssign(targets, value) | ir.Load(value, targets):
                text = f"[{self._format_list(targets)}] = {show(value)}"
                yield self._format_assignment(list(targets), text)
            case ir.Delete(target):
                yield self._format_assignment([target], f"delete {show(target)}")
            case ir.Evaluate(value, is_displayed, ans):
                yield "display " * is_displayed + "ans = " * bool(ans) + show(value)
            case ir.Display(variable):
                yield f"display {variable.name}"
            case ir.Invalidate(assigned, removed):
                yield from [f"invalidate {', '.join(assigned)}"] * bool(assigned)
                yield from [f"remove {', '.join(removed)}"] * bool(removed)
            case ir.Declare(names, initial):
                yield f"declare {', '.join(names)}" + (f" = {show(initial)}" if initial else "")
            case ir.If(branches) | ir.Switch(_, _, branches):
                is_switch = isinstance(node, ir.Switch)
                yield from [f"switch {show(node.subject)}"] if isinstance(node, ir.Switch) else []
                for index, branch in enumerate(branches):
                    keyword = "case" if is_switch else "elseif" if index else "if"
                    yield f"{keyword} {show(branch.test)}" if branch.test else "else"
                    yield from block(branch.body)
            case ir.While(test, body):
                yield from (f"while {show(test)}", *block(body))
            case ir.DoUntil(body, test):
                yield from ("do", *block(body), f"until {show(test)}")
            case ir.For(values, target, key, body):
                variables = target.name + (f", {key.name}" if key else "")
                yield self._format_assignment([target], f"for {variables} in {show(values)}")
                yield from block(body)
            case ir.Try(body, target, handler):
                yield from ("try", *block(body), f"catch {target.name if target else ''}".strip())
                yield from block(handler)
            case ir.UnwindProtect(body, cleanup):
                yield from ("try", *block(body), "finally", *block(cleanup))
            case ir.Jump(kind):
                yield kind
            case ir.Define(function):
                yield f"define {function.name}"

    def _format_list(self, nodes: list[ir.Expression] | list[ir.Variable]) -> str:
        return ", ".join(map(self.format_expression, nodes))

    def format_expression(self, node: ir.Expression) -> str:
        nargout = getattr(node, "nargout", 1)
        text = self._format_value(node) + _NARGOUT_TEXT.get(nargout, f"/{nargout}")
        return f"copy {text}" if node in self.copied else text

    def _format_value(self, node: ir.Expression) -> str:
        show, show_all = self.format_expression, self._format_list
        match node:
            case ir.Constant(_, text) | ir.Variable(text):
                return text
            case ir.String(value):
                return repr(value)
            case ir.ConstantMatrix(rows):
                return f"<{len(rows)}x{len(rows[0])} constants>"
            case ir.End(position, count):
                return f"end<{position + 1} of {count}>"
            case ir.Unsupported(description):
                return f"<unsupported {description}>"
            case ir.IsDefined(name):
                return f"defined {name}"
            case ir.CellArray(rows):
                return f"{{{'; '.join(map(show_all, rows))}}}"
            case ir.CallBuiltin(arguments, _, name):
                return f"{name}({show_all(arguments)})"
            case ir.CallFunction(arguments, _, function):
                return f"call {function.name}({show_all(arguments)})"
            case ir.DynamicCall(arguments, _, name):
                return f"dynamic {name}({show_all(arguments)})"
            case ir.Index(base, subscripts):
                return f"{show(base)}[{show_all(subscripts)}]"
            case ir.Content(base, subscripts):
                return f"{show(base)}{{{show_all(subscripts)}}}"
            case ir.Field(base, name):
                return f"{show(base)}.{name if isinstance(name, str) else f'({show(name)})'}"
            case ir.NamedHandle(name):
                return f"@{name}"
            case ir.Closure(function, captures):
                body = next(self._format_statement(function.body[0]))
                return f"@({self._format_parameters(function)})<{show_all(captures)}> {body}"
            case ir.ShortCircuit(operator, left, right):
                return f"({show(left)} {operator} {show(right)})"
            case ir.InlineAssign(assignment, old):
                text = next(Printer(None, self.copied)._format_statement(assignment))
                return f"({show(old)}; {text})" if old else f"({text})"
        return ":" if isinstance(node, ir.Colon) else "~"
