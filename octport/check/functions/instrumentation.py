"""Instrumented copies of a function file and its callees, under other names.

The copies only measure. Expected values always come from the unchanged files.
"""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from octport.bridge.install import helpers_in
from octport.check.exact_session import Session
from octport.check.functions.signature import Signature, get_variable_names
from octport.syntax import nodes as n
from octport.syntax.unparse import expression_text

_HELPER_DIRECTORY = Path(__file__).with_name("helpers")


class Instrumenter:
    """Emits the call graph as source text. Subclasses add probes in the `emit_` methods."""

    prefix: str

    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.entry_name = self.prefix + signature.name
        self.sources: dict[str, str] = {}
        for self.file_stem, tree in signature.call_graph.items():
            functions = [node for node in tree.body if isinstance(node, n.Function)]
            self._subfunction_names = {function.name for function in functions[1:]}
            names = [self.prefix + self.file_stem, *(function.name for function in functions[1:])]
            definitions = map(self._emit_function, functions, names, strict=True)
            self.sources[names[0]] = "\n".join([*definitions, ""])

    @property
    def is_in_checked_file(self) -> bool:
        return self.file_stem == self.signature.name

    def install(self, octave: Session) -> None:
        octave.override(helpers_in(_HELPER_DIRECTORY) | self.sources)

    def emit_block(self, body: Sequence[n.Stmt], owner: n.Node) -> list[str]:
        return [line for statement in filter_code(body) for line in self.emit_statement(statement)]

    def emit_statement(self, statement: n.Stmt) -> list[str]:
        emit, emit_block = self.emit_expression, self.emit_block
        match statement:
            case n.ExprStmt(value, is_shown):
                return [emit(value) + ("" if is_shown else ";")]
            case n.If(branches):
                return [*self._emit_branches(branches, "if", "elseif", "else"), "end"]
            case n.Switch(_, _, branches):
                cases = self._emit_branches(branches, "case", "case", "otherwise")
                return [f"switch ({self.emit_switch_subject(statement)})", *cases, "end"]
            case n.While(test, body):
                return [f"while ({self.emit_condition(test)})", *emit_block(body, statement), "end"]
            case n.DoUntil(body, test):
                return ["do", *emit_block(body, statement), f"until ({self.emit_condition(test)})"]
            case n.For(target, values, body):
                return [f"for {emit(target)} = {emit(values)}", *emit_block(body, statement), "end"]
            case n.Try(body, name, handler):
                catch = [f"catch {name or ''}", *emit_block(handler, statement)]
                return ["try", *emit_block(body, statement), *catch, "end"]
            case n.Protect(body, cleanup):
                tail = ["unwind_protect_cleanup", *emit_block(cleanup, statement), "end"]
                return ["unwind_protect", *emit_block(body, statement), *tail]
            case n.Jump(kind):
                return [f"{kind};"]
            case n.Declare(kind, variables):
                return [f"{kind} {self._emit_parameter(variable)};" for variable in variables]
            case n.Function(name):
                return [self._emit_function(statement, name)]
        raise TypeError(f"not a statement: {statement!r}")

    def emit_condition(self, test: n.Expr) -> str:
        """An expression of which only the truth value is used."""
        return self.emit_expression(test)

    def emit_switch_subject(self, statement: n.Switch) -> str:
        return self.emit_expression(statement.subject)

    def emit_expression(self, expression: n.Expr) -> str:
        """Overrides `expression_text` where its `func2str` format does not parse back."""
        match expression:
            case n.Name(name) if self._is_renamed(name):
                return self.prefix + name
            case n.HandleRef(name) if self._is_renamed(name):
                return f"@{self.prefix}{name}"
            case n.String(value, "'"):
                return "'" + value.replace("'", "''") + "'"
            case n.Number(float(value), text) if text[:2].lower() in ("0x", "0b"):
                return repr(value)
            case n.CellLiteral([]):
                return "{}"
            case n.Unary("-" | "+" as op, n.Unary() as operand):
                return f"{op}({self.emit_expression(operand)})"
            case n.Index(base, args):
                return f"{self.emit_expression(base)}({', '.join(map(self.emit_expression, args))})"
            case n.Brace(base, args):
                return (
                    f"{self.emit_expression(base)}{{{', '.join(map(self.emit_expression, args))}}}"
                )
        flattened = copy.copy(expression)
        for name in expression._fields:
            setattr(flattened, name, self._emit_children(getattr(expression, name)))
        return expression_text(flattened)

    def _emit_children(self, field: Any) -> Any:
        """Replaces each expression with a `Name` that holds its text."""
        if isinstance(field, list):
            return [self._emit_children(item) for item in field]
        return n.Name(self.emit_expression(field)) if isinstance(field, n.Expr) else field

    def _is_renamed(self, name: str) -> bool:
        is_local = name in self.variable_names or name in self._subfunction_names
        return name in self.signature.call_graph and not is_local

    def _emit_function(self, function: n.Function, name: str) -> str:
        self.function = function
        self.variable_names = get_variable_names(function)
        parameters = ", ".join(map(self._emit_parameter, function.parameters))
        header = f"function [{', '.join(function.outputs)}] = {name} ({parameters})"
        return "\n".join([header, *self.emit_block(function.body, function), "end"])

    def _emit_parameter(self, parameter: n.Parameter) -> str:
        default = f" = {self.emit_expression(parameter.default)}" if parameter.default else ""
        return parameter.name + default

    def _emit_branches(
        self, branches: list[n.Branch], first_keyword: str, keyword: str, default_keyword: str
    ) -> list[str]:
        """An implicit `else` is written out, so that it can hold a probe."""
        if not branches or branches[-1].test:
            branches = [*branches, n.Branch(None, [])]
        emit_test = self.emit_expression if keyword == "case" else self.emit_condition
        lines: list[str] = []
        for branch in branches:
            if branch.test:
                test = emit_test(branch.test)
                lines.append(f"{keyword if lines else first_keyword} ({test})")
            else:
                lines.append(default_keyword)
            lines += self.emit_block(branch.body, branch)
        return lines


def filter_code(body: Sequence[n.Stmt]) -> list[n.Stmt]:
    return [statement for statement in body if not isinstance(statement, n.Comment | n.Blank)]
