"""Emitting one function: the dispatch on kinds of node, its entry and what it returns."""

from collections.abc import Sequence
from typing import NamedTuple

from octport.analysis.type_table import TypeTable
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import TRAILING
from octport.backends.python import (
    access,
    assignments,
    builtin_calls,
    calls,
    closures,
    conditions,
    literals,
    loops,
    statements,
    stores,
    subscripts,
    type_assertions,
)
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.kinds import apply_guard
from octport.backends.python.policy import EmissionPolicy, Signature
from octport.backends.python.representation import Representation
from octport.backends.python.values import TypedExpression, copy_value, make_value, oc
from octport.builtins.effects import Effect
from octport.ir import nodes as ir
from octport.runtime.spelling import variable_name
from octport.types import value_type as t


class FunctionCode(NamedTuple):
    table: TypeTable
    signature: Signature
    lines: list[Line]
    results: list[Representation]
    decorators: Sequence[Code] = ()  # above `@oc.function`


class Emitter(Context):
    def __init__(self, policy: EmissionPolicy, table: TypeTable, signature: Signature) -> None:
        super().__init__(policy, table)
        self.signature = signature
        self._asserts_types = type_assertions.is_enabled()
        for name, representation in zip(
            self.function.parameters, signature.representations, strict=True
        ):
            self.environment[name] = representation or Representation()
        self.environment |= dict.fromkeys(self.function.inherited_variables, Representation())

    def create_nested(self, table: TypeTable, signature: Signature) -> Context:
        return type(self)(self.policy, table, signature)

    def emit_function(self) -> FunctionCode:
        function, table = self.function, self.table
        self._emit_entry()
        entry, self.lines = self.lines, []
        lines = self.emit_block(function.body)
        if function.outputs and self.is_reachable and table.results is not None:
            end = max(
                (index + 1 for index, line in enumerate(lines) if line.keyword or line.code),
                default=0,
            )
            lines[end:] = [
                Line("return ", statements.make_return_value(self), source_line=function.end_line)
            ]
        final = self.merge(self.take_snapshot(), *self.returns) or {}
        types = dict(zip(function.outputs, table.results or (), strict=False))
        self.starts_as_none.update(
            name for name in function.outputs if types.get(name, t.NO_VALUE).may_be_undefined
        )
        shared = function.storage_classes
        results = [
            Representation() if name in shared else final.get(name, Representation())
            for name in function.outputs
            if name != "varargout"
        ]
        return FunctionCode(
            table, self.signature, [*self._emit_initializers(), *entry, *lines], results
        )

    def _emit_entry(self) -> None:
        function, varargin = self.function, py.atom("varargin")
        if function.uses_nargin:
            given = [
                *map(py.atom, closures.get_parameter_names(function)),
                *[py.prefix("*", varargin)] * function.is_variadic,
            ]
            self.add_line(py.assign(py.atom("nargin"), oc("count_given", *given)))
        self.environment |= dict.fromkeys(("nargin", "nargout"), Representation(r.INT, r.SIZE))
        is_read = (
            "varargin" in self.index.read_names
            or self.index.builtin_effects & Effect.READS_VARIABLES
        )
        if function.is_variadic and is_read:
            self.add_line(py.assign(varargin, oc("cell_row", varargin)))
        entry_types = dict(zip(function.parameters, self.table.invocation.parameters, strict=False))
        for name in self.copies.at_entry:
            lvalue, value_type = (
                py.atom(variable_name(name)),
                entry_types.get(name, t.UNKNOWN.as_optional()),
            )
            source = oc("variables", py.text(name)) if function.is_script else lvalue
            value = TypedExpression(
                source, value_type, self.environment.get(name, Representation())
            )
            if value.forms & r.MUTABLE:
                self.add_line(
                    py.assign(
                        lvalue,
                        oc("copy", value)
                        if value_type.may_be_undefined
                        else copy_value(value).code,
                    )
                )

    def _emit_initializers(self) -> list[Line]:
        """`x = None` for variables that are read while they may not exist."""
        function = self.function
        names = self.starts_as_none.difference(
            function.parameters, function.storage_classes, function.inherited_variables
        )
        code = py.NONE
        for name in sorted(names, reverse=True):
            code = py.assign(py.atom(variable_name(name)), code)
        return [Line("", code, source_line=function.line)] if names else []

    def emit_value(self, node: ir.Expression) -> TypedExpression:
        source = self.table.resolve(node)
        value = self._emit_node(source)
        is_single = not value.is_list and getattr(source, "nargout", 1) in (1, ir.ALL_VALUES, 0)
        if isinstance(kind := self.table.guards.get(source), str):
            value = apply_guard(value, kind, self.table[source])
        elif is_single and value.forms & r.ARRAY and value.type.is_plain_scalar:
            is_array = value.forms == r.ARRAY
            code = (
                py.subscript(value.code, py.integer(0), py.integer(0))
                if is_array
                else oc("scalar", value)
            )
            value = make_value(code, value.type, r.NUMPY)
        if node in self.copies.nodes and not isinstance(
            self.index.parents.get(node), ir.AssignEach
        ):
            value = copy_value(value)
        if self._asserts_types:
            value = type_assertions.add_assertion(self.table, source, value)
        return value._replace(code=py.group(value.code)) if node.is_parenthesized else value

    def _emit_node(self, node: ir.Expression) -> TypedExpression:
        match node:
            case ir.Variable():
                return access.emit_variable(self, node)
            case ir.CallBuiltin():
                return builtin_calls.emit_builtin_call(self, node)
            case ir.Constant():
                return literals.emit_constant(node, self.table[node])
            case ir.Index():
                return access.emit_index(self, node)
            case ir.String():
                return literals.emit_string(self, node)
            case ir.Colon():
                return make_value(py.text(":"), self.table[node], r.TEXT)
            case ir.CallFunction():
                return calls.emit_function_call(self, node)
            case ir.DynamicCall():
                return calls.emit_dynamic_call(self, node)
            case ir.End():
                return subscripts.emit_end(self, node)
            case ir.Content():
                return access.emit_content(self, node)
            case ir.Field():
                return access.emit_field(self, node)
            case ir.ShortCircuit():
                return conditions.emit_short_circuit(self, node)
            case ir.CellArray():
                return literals.emit_cell_array(self, node)
            case ir.ConstantMatrix():
                return literals.emit_constant_matrix(node, self.table[node])
            case ir.Closure():
                return closures.emit_closure(self, node)
            case ir.NamedHandle():
                return calls.emit_named_handle(self, node)
            case ir.InlineAssign():
                return assignments.emit_inline_assignment(self, node)
            case ir.IsDefined(name):
                return make_value(
                    py.binary("is not", py.atom(variable_name(name)), py.NONE), t.BOOLEAN, r.PYTHON
                )
            case ir.Unsupported(description):
                return TypedExpression(oc("unsupported", py.text(description)))
        return TypedExpression(
            oc("error", py.text("invalid use of empty argument (~) in index expression"))
        )

    def emit_statement(self, node: ir.Statement) -> None:
        match node:
            case ir.Assign():
                assignments.emit_assignment(self, node)
            case ir.Evaluate():
                statements.emit_evaluation(self, node)
            case ir.Comment(text, is_trailing):
                self.lines.append(
                    Line(
                        TRAILING if is_trailing else "#",
                        source_line=node.line,
                        comment=text,
                    )
                )
            case ir.Blank():
                self.add_line(None)
            case ir.If():
                statements.emit_if(self, node)
            case ir.For():
                loops.emit_for(self, node)
            case ir.While():
                loops.emit_while(self, node)
            case ir.DoUntil():
                loops.emit_do_until(self, node)
            case ir.MultiAssign():
                assignments.emit_multi_assignment(self, node)
            case ir.AssignEach():
                assignments.emit_assign_each(self, node)
            case ir.Delete(target):
                stores.emit_update(self, "delete_at", target)
            case ir.Display(variable):
                self.add_line(oc("show", py.text(variable.name), self.emit_value(variable)))
            case ir.Switch():
                statements.emit_switch(self, node)
            case ir.Jump():
                statements.emit_jump(self, node)
            case ir.Try():
                statements.emit_try(self, node)
            case ir.UnwindProtect():
                statements.emit_unwind_protect(self, node)
            case ir.Load():
                statements.emit_load(self, node)
            case ir.Invalidate():
                statements.emit_invalidation(self, node)
            case ir.Declare():
                statements.emit_declaration(self, node)
            case ir.Define(function):
                self.lines.append(Line("function", py.Code("atom", function=function)))
