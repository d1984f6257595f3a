"""An outlined loop as one LLVM function, which can start and stop between any two iterations.

A kernel handles the usual case only. Anything else (a subscript out of bounds, a complex result, a
branch that prints) fails a guard, which rolls the iteration back for a lower tier to run. So no
error message and no rare rule of Octave's is implemented twice.
"""

from octport.analysis.type_table import Callee
from octport.backends.llvm import abi, inputs, memory
from octport.backends.llvm.builder import ROLLBACK, Builder, Operand
from octport.backends.llvm.inputs import InputReader, KernelPlan
from octport.backends.llvm.interface import HandleResolver, LoopValues, Variables
from octport.backends.llvm.scopes import NO_VALUE, Unit
from octport.backends.llvm.speculation import FunctionFinder, SpeculativeInference
from octport.backends.llvm.statements import FunctionLowering, Iteration
from octport.backends.llvm.values import OpaqueValue, Scalar
from octport.ir import nodes as ir
from octport.transforms.loop_outlining import VALUES
from octport.types import value_type as t


def compile_loop(
    function: ir.Function,
    variables: Variables,
    remaining: LoopValues,
    resolve_handle: HandleResolver,
    find_function: FunctionFinder,
) -> KernelPlan:
    """Compile for the signatures that `variables` have, or raise `UnsupportedError`."""
    (loop,) = function.body
    assert isinstance(loop, ir.For | ir.While | ir.DoUntil)
    inference = SpeculativeInference(InputReader(variables, resolve_handle), find_function)
    row = t.MATRIX.with_shape(t.ONE, t.Extent(2))
    types = [
        row if name == VALUES else inference.get_live_type(variables.get(name))
        for name in function.parameters
    ]
    unit = Unit(inference)
    builder = unit.builder
    scope = FunctionLowering(unit, inference.infer_types(Callee(function), types, None))
    if isinstance(loop, ir.DoUntil):
        # The caller need not own what the body always assigns, so each assignment must copy.
        scope.mutated |= scope.assigned
    assigned = scope.assigned.difference(function.storage_classes)
    builder.emit("%log = load ptr, ptr {}", builder.offset_pointer("%state", abi.UNDO_LOG))
    for name in sorted(assigned.intersection(function.parameters)):
        _enter_variable(scope, name)
    counter = builder.add_slot("i64", 0)
    iteration = _load_iteration(builder, counter, remaining) if isinstance(loop, ir.For) else None
    start = scope.lower_loop(loop, iteration, head_label="commit")
    outputs = {name: unit.add_record() for name in function.outputs if name in assigned}
    _commit(scope, outputs, counter)
    builder.emit("ret i64 {}", abi.FINISHED)
    builder.add_label("commit")
    _commit(scope, outputs, counter)
    builder.jump(start)
    builder.enter_block(ROLLBACK)
    memory.undo_stores(builder)
    builder.store_state("i64", builder.load("i64", builder.work), abi.ATTEMPTED_WORK)
    builder.emit("ret i64 {}", abi.ROLLED_BACK)
    sizes = unit.state_size, builder.buffer_count
    return KernelPlan(
        builder.format_module(), unit.inputs, outputs, *sizes, type(remaining).__name__
    )


def _enter_variable(scope: FunctionLowering, name: str) -> None:
    value, variable = scope.unit.load_input(inputs.VARIABLES, name), scope.get_variable(name)
    if isinstance(value, OpaqueValue) or getattr(value, "element", None) == abi.OBJECT:
        variable.store_field(abi.TAG, abi.OBJECT)
    elif value is not NO_VALUE:
        variable.write(value)


def _load_iteration(builder: Builder, counter: Operand, remaining: LoopValues) -> Iteration:
    is_range = isinstance(remaining, range)
    first = builder.load_state("i64" if is_range else "ptr", abi.FIRST)
    step = builder.load_state("i64", abi.STEP)

    def load(index: Operand) -> Scalar:
        offset = builder.multiply(index, step)
        if is_range:
            return Scalar(abi.INT, builder.add(first, offset))
        return Scalar(abi.FLOAT, builder.load("double", builder.offset_pointer(first, offset)))

    return Iteration(counter, builder.load_state("i64", abi.LENGTH), load)


def _commit(scope: FunctionLowering, outputs: dict[str, int], counter: Operand) -> None:
    """Make the current state the one that a rollback returns to."""
    builder = scope.builder
    for name, record in outputs.items():
        scope.get_variable(name).commit(record)
    for name in sorted(builder.streams):
        record = abi.STREAMS + abi.STREAM_SIZE * abi.STREAM_NAMES.index(name)
        drawn = builder.load_state("i64", record + abi.DRAWN)
        builder.store_state("i64", drawn, record + abi.COMMITTED)
    builder.store_state("i64", builder.load("i64", counter), abi.ITERATION_COUNT)
    builder.store_state("i64", builder.load("i64", builder.work), abi.WORK)
    builder.store("i64", 0, builder.log_length)
