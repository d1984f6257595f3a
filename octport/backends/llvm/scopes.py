"""The state of lowering: a kernel's inputs, and the variables of each inlined function."""

from collections.abc import Iterable
from typing import Any

from octport.analysis.type_table import TypeTable
from octport.backends.llvm import abi, inputs, memory
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.inputs import Input
from octport.backends.llvm.interface import UnsupportedError
from octport.backends.llvm.speculation import SpeculativeInference, get_stored_variable
from octport.backends.llvm.values import Array, OpaqueValue, Sharing, Value, normalize, to_scalar
from octport.backends.llvm.variables import Variable, load_record
from octport.ir import nodes as ir
from octport.ir.queries import get_index, get_targets
from octport.types.value_type import ValueType

POLL_INTERVAL = 1 << 27  # of work: a few milliseconds, after which Python may handle Ctrl-C
NO_VALUE = object()  # of a variable that is known to be undefined

# The value of each variable whose assignment dominates the current point, so that a read needs
# neither its slots nor a guard. None stands for a path that is never taken.
type Bindings = dict[str, Value]


def merge_bindings(paths: Iterable[Bindings | None]) -> Bindings | None:
    reached = [path for path in paths if path is not None]
    if not reached:
        return None
    first, *others = reached
    return {name: x for name, x in first.items() if all(path.get(name) is x for path in others)}


def find_stored(nodes: Iterable[ir.Node]) -> tuple[set[str], set[str]]:
    """The variables that a kernel may assign to in `nodes`, and those that it may store into."""
    assigned, mutated = set(), set()
    for node in nodes:
        for target in get_targets(node):
            if variable := get_stored_variable(target):
                assigned.add(variable.name)
                mutated.update([variable.name] * (variable is not target))
    return assigned, mutated


class Unit:
    """One kernel under construction."""

    def __init__(self, inference: SpeculativeInference) -> None:
        self.inference, self.builder = inference, Builder()
        self.inputs: list[Input] = []
        self.state_size = abi.RECORDS
        self.next_poll = self.builder.add_slot("i64", POLL_INTERVAL)
        self._values: dict[tuple[int, Any], Value] = {}

    def add_record(self) -> int:
        self.state_size += abi.RECORD_SIZE
        return self.state_size - abi.RECORD_SIZE

    def load_input(self, parent: int, key: Any) -> Value:
        """A value from outside the kernel, whose signature is then checked at each entry."""
        if (parent, key) in self._values:
            return self._values[parent, key]
        reader, source, record = self.inference.reader, len(self.inputs), None
        signature = reader.read_next(parent, key)
        if signature == abi.UNDEFINED:
            value = NO_VALUE
        elif isinstance(signature, int | abi.Layout) and signature != abi.OBJECT:
            with self.builder.emit_in_prologue():
                value = load_record(self.builder, record := self.add_record(), signature)
        elif isinstance(signature, tuple):
            value = OpaqueValue(source, self.inference.find_target(reader.values[source]))
        else:
            value = OpaqueValue(source, is_struct=signature == inputs.STRUCT)
        self.inputs.append(Input(parent, key, signature, record))
        self._values[parent, key] = value
        return value


class Scope:
    """The variables of the outlined loop, which has no `caller`, or of a function that it calls.

    A variable that is stored into shares its memory with no other, which gives value semantics.
    """

    def __init__(self, unit: Unit, table: TypeTable, caller: Scope | None) -> None:
        self.unit, self.builder, self.table, self.caller = unit, unit.builder, table, caller
        self.function = table.function
        self.assigned, self.mutated = find_stored(get_index(self.function).nodes)
        self.bindings: Bindings | None = {}
        self._variables: dict[str, Variable] = {}

    def get_variable(self, name: str) -> Variable:
        if name in self.function.storage_classes:
            raise UnsupportedError(f"an assignment to the global or persistent variable {name}")
        if name not in self._variables:
            sharing = Sharing.MUTABLE if name in self.mutated else Sharing.READ_ONLY
            self._variables[name] = Variable(self.builder, sharing)
        return self._variables[name]

    def bind(self, name: str, value: Value) -> None:
        assert self.bindings is not None
        self.bindings[name] = value

    def find_binding(self, name: str) -> Value | None:
        """None if only the variable's slots have its value."""
        assert self.bindings is not None
        if name in self.bindings:
            return self.bindings[name]
        if storage_class := self.function.storage_classes.get(name):
            if storage_class == "global":
                return self.unit.load_input(inputs.GLOBALS, name)
            if self.caller:
                raise UnsupportedError(f"the persistent variable {name}")
        elif name in self.assigned:
            return None
        return NO_VALUE if self.caller else self.unit.load_input(inputs.VARIABLES, name)

    def read(self, name: str, value_type: ValueType) -> Value:
        if (value := self.find_binding(name)) is NO_VALUE:
            raise UnsupportedError(f"the undefined variable {name}")
        return self.get_variable(name).read(value_type) if value is None else value

    def test_defined(self, name: str) -> Operand:
        if (value := self.find_binding(name)) is not None:
            return value is not NO_VALUE
        tag = self.get_variable(name).load_field(abi.TAG)
        return self.builder.compare("ne", tag, abi.UNDEFINED)

    def assign(self, name: str, value: Value, value_type: ValueType) -> None:
        variable = self.get_variable(name)
        if value is NO_VALUE or (isinstance(value, OpaqueValue) and self.caller):
            variable.store_field(abi.TAG, abi.UNDEFINED if value is NO_VALUE else abi.OBJECT)
            self.bind(name, value)
            return
        value = to_scalar(self.builder, value) if value_type.is_scalar else normalize(value)
        if isinstance(value, Array):
            sharing = value.memory.sharing if value.memory else Sharing.MUTABLE
            if sharing and Sharing.MUTABLE in (sharing, variable.sharing):
                value = memory.copy_array(self.builder, value)
        self.bind(name, variable.write(value))
