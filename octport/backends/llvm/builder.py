"""Emits LLVM IR as text, and folds constants. An operand is a register or a Python constant."""

import operator
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from octport.backends.llvm import abi
from octport.backends.llvm.interface import UnsupportedError

type Operand = Any

_FOLDS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_RELATIONS = {"eq": operator.eq, "ne": operator.ne, "slt": operator.lt, "sle": operator.le}
_RELATIONS |= {"sgt": operator.gt, "sge": operator.ge}
# Loop metadata, defined in the prelude.
VECTORIZED, SEQUENTIAL = "!0", "!1"
ROLLBACK = "rollback"  # the label that a failed guard jumps to


def _format_operand(operand: Operand) -> str:
    if isinstance(operand, bool):
        return "true" if operand else "false"
    if isinstance(operand, float):
        return "0x" + struct.pack(">d", operand).hex().upper()
    return str(operand)


class Builder:
    """One LLVM function under construction."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.prologue: list[str] = []
        self.declarations: dict[str, str] = {}
        self.buffer_count = 1  # the first header stands for no buffer
        self.streams: set[str] = set()
        self._name_count = 0
        self.log_length, self.work = self.add_slot("i64", 0), self.add_slot("i64", 0)

    def make_name(self, prefix: str = "%v") -> str:
        self._name_count += 1
        return f"{prefix}{self._name_count}"

    @contextmanager
    def emit_in_prologue(self) -> Iterator[None]:
        """For code without branches, whose registers are then valid everywhere."""
        lines, self.lines = self.lines, self.prologue
        yield
        self.lines = lines

    def emit(self, template: str, *operands: Operand) -> None:
        self.lines.append(template.format(*map(_format_operand, operands)))

    def compute(self, template: str, *operands: Operand) -> str:
        """Emit an instruction, and return the register of its result."""
        result = self.make_name()
        self.emit(f"{result} = {template}", *operands)
        return result

    def call(self, function: str, result_type: str, *arguments: tuple[str, Operand]) -> str:
        types = [llvm_type for llvm_type, _ in arguments]
        attributes = " readnone willreturn" * ({result_type, *types} == {"double"})
        # As a builtin, `pow(10, x)` would become `exp10(x)`, which rounds differently.
        attributes += " nobuiltin" * ("." not in function)
        signature = f"{result_type} @{function}({', '.join(types)})"
        self.declarations[function] = f"declare {signature} nounwind{attributes}"
        template = ", ".join(f"{llvm_type} {{}}" for llvm_type in types)
        operands = (operand for _, operand in arguments)
        return self.compute(f"call {result_type} @{function}({template})", *operands)

    def call_math(self, function: str, *arguments: Operand) -> str:
        return self.call(function, "double", *(("double", argument) for argument in arguments))

    def compute_float(self, opcode: str, left: Operand, right: Operand) -> str:
        return self.compute(opcode + " double {}, {}", left, right)

    def compare_floats(self, relation: str, left: Operand, right: Operand) -> str:
        return self.compute_float("fcmp " + relation, left, right)

    def compute_integer(self, opcode: str, left: Operand, right: Operand) -> Operand:
        if isinstance(left, int) and isinstance(right, int) and opcode in _FOLDS:
            return _FOLDS[opcode](left, right)
        if (opcode, right) in (("add", 0), ("sub", 0), ("mul", 1), ("udiv", 1)):
            return left
        return self.compute(opcode + " i64 {}, {}", left, right)

    def add(self, left: Operand, right: Operand) -> Operand:
        return right if left == 0 else self.compute_integer("add", left, right)

    def subtract(self, left: Operand, right: Operand) -> Operand:
        return self.compute_integer("sub", left, right)

    def multiply(self, left: Operand, right: Operand) -> Operand:
        if 0 in (left, right):
            return 0
        return right if left == 1 else self.compute_integer("mul", left, right)

    def select_min(self, left: Operand, right: Operand) -> Operand:
        return self.select(self.compare("slt", left, right), "i64", left, right)

    def select_max(self, left: Operand, right: Operand) -> Operand:
        return self.select(self.compare("sgt", left, right), "i64", left, right)

    def compare(self, relation: str, left: Operand, right: Operand) -> Operand:
        if isinstance(left, int) and isinstance(right, int):
            if relation in _RELATIONS:
                return _RELATIONS[relation](left, right)
            return _RELATIONS["s" + relation[1:]](left % 2**64, right % 2**64)
        if relation == "eq" and left == right:
            return True
        return self.compute(f"icmp {relation} i64 {left}, {right}")

    def test_equal(self, left: Operand, right: Operand) -> Operand:
        return self.compare("eq", left, right)

    def conjoin(self, *conditions: Operand) -> Operand:
        return self._combine("and", True, conditions)

    def disjoin(self, *conditions: Operand) -> Operand:
        return self._combine("or", False, conditions)

    def _combine(self, opcode: str, identity: bool, conditions: tuple[Operand, ...]) -> Operand:
        if (not identity) in conditions:
            return not identity
        result, *others = [item for item in conditions if item is not identity] or [identity]
        for condition in others:
            result = self.compute(f"{opcode} i1 {result}, {condition}")
        return result

    def negate(self, condition: Operand) -> Operand:
        if isinstance(condition, bool):
            return not condition
        return self.compute(f"xor i1 {condition}, 1")

    def select(self, condition: Operand, llvm_type: str, then: Operand, other: Operand) -> Operand:
        if isinstance(condition, bool) or _format_operand(then) == _format_operand(other):
            return then if condition else other
        template = f"select i1 {condition}, {llvm_type} {{}}, {llvm_type} {{}}"
        return self.compute(template, then, other)

    def add_slot(self, llvm_type: str, initial: Operand = None) -> str:
        """A stack slot, which holds `initial` when the kernel starts."""
        slot = self.make_name("%s")
        self.prologue.append(f"{slot} = alloca {llvm_type}")
        if initial is not None:
            self.prologue.append(f"store {llvm_type} {_format_operand(initial)}, ptr {slot}")
        return slot

    def spill(self, llvm_type: str, value: Operand) -> str:
        """A stack slot, which holds `value` from this point on."""
        self.store(llvm_type, value, slot := self.add_slot(llvm_type))
        return slot

    def load(self, llvm_type: str, pointer: Operand) -> str:
        return self.compute(f"load {llvm_type}, ptr {pointer}")

    def store(self, llvm_type: str, value: Operand, pointer: Operand) -> None:
        self.emit(f"store {llvm_type} {{}}, ptr {pointer}", value)

    def increment(self, pointer: Operand, amount: Operand) -> Operand:
        total = self.add(self.load("i64", pointer), amount)
        self.store("i64", total, pointer)
        return total

    def offset_pointer(self, pointer: Operand, count: Operand, llvm_type: str = "i64") -> Operand:
        if count == 0:
            return pointer
        return self.compute(f"getelementptr {llvm_type}, ptr {pointer}, i64 {count}")

    def load_state(self, llvm_type: str, offset: int) -> str:
        return self.load(llvm_type, self.offset_pointer("%state", offset))

    def store_state(self, llvm_type: str, value: Operand, offset: int) -> None:
        self.store(llvm_type, value, self.offset_pointer("%state", offset))

    def add_label(self, label: str) -> None:
        self.lines.append(label + ":")

    def jump(self, label: str) -> None:
        """What is emitted next is unreachable."""
        self.lines.append(f"br label %{label}")
        self.add_label(self.make_name("dead"))

    def enter_block(self, label: str) -> None:
        self.lines.append(f"br label %{label}")
        self.add_label(label)

    def jump_unless(self, condition: Operand, label: str) -> None:
        following = self.make_name("next")
        self.emit(f"br i1 {{}}, label %{following}, label %{label}", condition)
        self.add_label(following)

    def guard(self, *conditions: Operand) -> None:
        """Roll the iteration back unless all `conditions` hold."""
        condition = self.conjoin(*conditions)
        if condition is False:
            raise UnsupportedError("the class or shape of an operand")
        if condition is not True:
            self.jump_unless(condition, ROLLBACK)

    def guard_equal(self, left: Operand, right: Operand) -> None:
        self.guard(self.test_equal(left, right))

    @contextmanager
    def emit_if(self, condition: Operand) -> Iterator[None]:
        end = self.make_name("end")
        self.jump_unless(condition, end)
        yield
        self.enter_block(end)

    def emit_if_else(
        self, condition: Operand, emit_then: Callable[[], Any], emit_else: Callable[[], Any]
    ) -> None:
        if isinstance(condition, bool):
            (emit_then if condition else emit_else)()
            return
        alternative, end = self.make_name("else"), self.make_name("end")
        self.jump_unless(condition, alternative)
        emit_then()
        self.jump(end)
        self.enter_block(alternative)
        emit_else()
        self.enter_block(end)

    @contextmanager
    def emit_loop(self, count: Operand, metadata: str = SEQUENTIAL) -> Iterator[Operand]:
        if count == 1:
            yield 0
            return
        counter, head, end = self.spill("i64", 0), self.make_name("head"), self.make_name("end")
        self.enter_block(head)
        index = self.load("i64", counter)
        self.jump_unless(self.compare("slt", index, count), end)
        yield index
        self.store("i64", self.compute(f"add nsw i64 {index}, 1"), counter)
        self.lines.append(f"br label %{head}, !llvm.loop {metadata}")
        self.add_label(end)

    def request(self, request: int, *arguments: tuple[str, Operand]) -> None:
        """Call back into Python."""
        for offset, (llvm_type, operand) in enumerate(arguments, abi.ARGUMENTS):
            self.store_state(llvm_type, operand, offset)
        self.guard(self.compute(f"call i1 @request(ptr %state, i64 {request})"))

    def format_module(self) -> str:
        body = "\n".join(self.prologue + self.lines)
        declarations = "\n".join(self.declarations.values())
        head = f"define i64 @run(ptr %state, ptr %buffers) {_ATTRIBUTES}"
        return f"{_PRELUDE}{declarations}\n{head} {{\n{body}\n}}\n"


_ATTRIBUTES = 'nounwind "no-stack-arg-probe" "prefer-vector-width"="256"'
# `request` calls Python, and is false if that raised. `acquire` finds an unreferenced buffer among
# those of one allocation site, and is null if there is none.
_PRELUDE = f"""
!0 = distinct !{{!0, !2, !3}}
!1 = distinct !{{!1, !4, !5, !3}}
!2 = !{{!"llvm.loop.interleave.count", i32 2}}
!3 = !{{!"llvm.loop.unroll.disable"}}
!4 = !{{!"llvm.loop.vectorize.width", i32 1}}
!5 = !{{!"llvm.loop.interleave.count", i32 1}}
declare ptr @PyObject_CallNoArgs(ptr) nounwind
declare void @Py_DecRef(ptr) nounwind

define internal i1 @request(ptr %state, i64 %request) noinline cold nounwind {{
  %request_pointer = getelementptr i64, ptr %state, i64 {abi.REQUEST}
  store i64 %request, ptr %request_pointer
  %callback = load ptr, ptr %state
  %result = call ptr @PyObject_CallNoArgs(ptr %callback)
  call void @Py_DecRef(ptr %result)
  %succeeded = icmp ne ptr %result, null
  ret i1 %succeeded
}}

define internal ptr @acquire(ptr %state, ptr %first, i64 %bytes) noinline nounwind {{
start:
  br label %search
search:
  %offset = phi i64 [0, %start], [%next, %referenced]
  %header = getelementptr i64, ptr %first, i64 %offset
  %reference_count = load i64, ptr %header
  %is_free = icmp eq i64 %reference_count, 0
  br i1 %is_free, label %free, label %referenced
referenced:
  %next = add i64 %offset, {abi.HEADER_SIZE}
  %has_next = icmp slt i64 %next, {abi.HEADER_SIZE * abi.BUFFERS_PER_SITE}
  br i1 %has_next, label %search, label %failure, !llvm.loop !1
free:
  %used_pointer = getelementptr i64, ptr %header, i64 {abi.USED}
  store i64 -1, ptr %used_pointer
  %capacity_pointer = getelementptr i64, ptr %header, i64 {abi.CAPACITY}
  %capacity = load i64, ptr %capacity_pointer
  %fits = icmp slt i64 %bytes, %capacity
  br i1 %fits, label %success, label %allocate
allocate:
  %header_argument = getelementptr i64, ptr %state, i64 {abi.ARGUMENTS}
  store ptr %header, ptr %header_argument
  %size_argument = getelementptr i64, ptr %header_argument, i64 1
  store i64 %bytes, ptr %size_argument
  %succeeded = call i1 @request(ptr %state, i64 {abi.ALLOCATE})
  br i1 %succeeded, label %success, label %failure
success:
  ret ptr %header
failure:
  ret ptr null
}}
"""
