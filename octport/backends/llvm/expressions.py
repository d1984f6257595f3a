"""Lowering of expressions."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache

from octport.analysis.type_table import Callee, TypeTable
from octport.backends.llvm import indexing
from octport.backends.llvm.abi import BOOL, INT, OBJECT
from octport.backends.llvm.builder import Operand
from octport.backends.llvm.interface import UnsupportedError
from octport.backends.llvm.primitives import PRIMITIVES
from octport.backends.llvm.primitives.reductions import lower_truth
from octport.backends.llvm.primitives.text import lower_string
from octport.backends.llvm.scopes import NO_VALUE, Scope, Unit, merge_bindings
from octport.backends.llvm.values import (
    COLON,
    Array,
    OpaqueValue,
    Scalar,
    Value,
    count_elements,
    make_constant,
    normalize,
)
from octport.ir import nodes as ir
from octport.types.value_type import ValueType

_get_signature = cache(inspect.signature)
_DESCRIPTIONS: dict[type, str] = {
    ir.Constant: "a complex number",
    ir.Field: "a field that is computed, absent or of a struct array",
    ir.CellArray: "a new cell array",
    ir.Closure: "a new anonymous function",
}


class ExpressionLowering(Scope, ABC):
    def __init__(self, unit: Unit, table: TypeTable, caller: Scope | None) -> None:
        super().__init__(unit, table, caller)
        self.forwarded_nargout = 1
        self._indexed: dict[ir.Node, Value] = {}  # the bases whose subscripts are being lowered

    @abstractmethod
    def lower_statement(self, node: ir.Statement) -> None: ...

    @abstractmethod
    def inline_call(
        self, handle: OpaqueValue, arguments: list[Value], types: list[ValueType], nargout: int
    ) -> list[Value]: ...

    def lower(self, node: ir.Expression) -> Value:
        """The first value of `node`. A 1x1 array of numbers is a `Scalar`."""
        if not (outputs := self.lower_outputs(node)):
            raise UnsupportedError("a call without a value")
        return outputs[0]

    def lower_outputs(self, node: ir.Expression) -> list[Value]:
        if isinstance(node, ir.Call | ir.Index):
            nargout = self.forwarded_nargout if node.nargout == ir.FORWARDED else node.nargout
            outputs = self._lower_call(node, nargout)
            if len(outputs) < nargout:
                raise UnsupportedError("a call with too many outputs")
        else:
            outputs = [self._lower_value(node)]
        return [
            normalize(output) if isinstance(output, Array) and output.element != OBJECT else output
            for output in outputs
        ]

    def _lower_value(self, node: ir.Expression) -> Value:
        builder = self.builder
        match node:
            case ir.Variable(name) if node.is_declared or name not in self.function.storage_classes:
                return self.read(name, self.table.guards.get(node, self.table.values[node]))  # type: ignore[arg-type]
            case ir.Constant(float(number)):
                return make_constant(number)
            case ir.String(text):
                return lower_string(builder, text)
            case ir.Colon():
                return COLON
            case ir.End(position, count):  # perhaps of a subscript that was moved out of its target
                indexed = self._indexed.get(node.base) or self.lower(node.base)
                array = indexing.to_indexable(builder, indexed)
                return Scalar(INT, indexing.get_lengths(builder, array, count)[position])
            case ir.IsDefined(name):
                return Scalar(BOOL, self.test_defined(name))
            case ir.ShortCircuit():
                return self._lower_short_circuit(node)
            case ir.Field(base, str(name)):
                struct = self.lower(base)
                if isinstance(struct, OpaqueValue) and struct.is_struct:
                    assert struct.source is not None
                    if (field := self.unit.load_input(struct.source, name)) is not NO_VALUE:
                        return field
            case ir.Content(base):
                cells = indexing.to_indexable(builder, self.lower(base))
                selected = indexing.index_array(builder, cells, self.lower_subscripts(node, cells))
                builder.guard(cells.element == OBJECT, selected.is_scalar)
                return selected.load_scalar(0, 0)
            case ir.NamedHandle(name, function, is_builtin) if function or is_builtin:
                return OpaqueValue(None, Callee(function) if function else name)
            case ir.InlineAssign(ir.Assign(ir.Variable(name)) as assignment, old):
                # A formula that is pending must not see an array change.
                builder.guard(name not in self.mutated, self.table[assignment.value].is_scalar)
                old_value = old and self.lower(old)
                self.lower_statement(assignment)
                return old_value or self.find_binding(name)
        raise UnsupportedError(_DESCRIPTIONS.get(type(node), "this kind of expression"))

    def lower_subscripts(self, node: ir.Index | ir.Content, base: Value) -> list[Value]:
        self._indexed[node.base] = base
        return list(map(self.lower, node.subscripts))

    def _lower_call(self, node: ir.Call | ir.Index, nargout: int) -> list[Value]:
        match node:
            case ir.Index(base, arguments):
                value = self.lower(base)
                if not isinstance(value, OpaqueValue):
                    array = indexing.to_indexable(self.builder, value)
                    subscripts = self.lower_subscripts(node, array)
                    return [indexing.index_array(self.builder, array, subscripts)]
            case ir.CallBuiltin(arguments, _, name):
                value = OpaqueValue(None, name)
            case ir.CallFunction(arguments, _, function):
                value = OpaqueValue(None, Callee(function))
            case ir.DynamicCall(_, _, name):
                if (resolved := self.table.resolve(node)) is node:
                    raise UnsupportedError(f"the name {name}, which only the run can resolve")
                if resolved is node.as_function:
                    self.builder.guard(self.builder.negate(self.test_defined(name)))
                return self.lower_outputs(resolved)
        if isinstance(value.target, str):
            return self._call_primitive(value.target, arguments, nargout)
        if value.target is None:
            raise UnsupportedError("a subscript of a value of this class")
        types = [self.table[argument] for argument in arguments]
        return self.inline_call(value, list(map(self.lower, arguments)), types, nargout)

    def _call_primitive(
        self, name: str, arguments: Sequence[ir.Expression], nargout: int
    ) -> list[Value]:
        if (primitive := PRIMITIVES.get(name)) is None:
            raise UnsupportedError(name)
        signature = _get_signature(primitive)
        options = {"nargout": max(nargout, 1)} if "nargout" in signature.parameters else {}
        try:
            signature.bind(self.builder, *arguments, **options)
        except TypeError:
            raise UnsupportedError(f"{name} with {len(arguments)} arguments") from None
        result = primitive(self.builder, *map(self.lower, arguments), **options)
        return result if isinstance(result, list) else [result]

    def lower_condition(self, node: ir.Expression) -> Operand:
        return lower_truth(self.builder, self.lower(node))

    def _lower_short_circuit(self, node: ir.ShortCircuit) -> Value:
        builder, left = self.builder, self.lower(node.left)
        is_or = node.operator[0] == "|"
        if len(node.operator) == 1 and isinstance(left, Array):
            builder.guard(builder.compare("ne", count_elements(builder, left), 1))
            return PRIMITIVES["or" if is_or else "and"](builder, left, self.lower(node.right))
        if isinstance(truth := lower_truth(builder, left), bool):
            return Scalar(BOOL, truth if truth is is_or else self.lower_condition(node.right))
        result, skipped = builder.spill("i1", is_or), merge_bindings([self.bindings])
        with builder.emit_if(builder.negate(truth) if is_or else truth):
            builder.store("i1", self.lower_condition(node.right), result)
        self.bindings = merge_bindings([skipped, self.bindings])
        return Scalar(BOOL, builder.load("i1", result))
