"""ASCII strings, held as rows of chars, and comparison with the strings in a cell array."""

from octport.backends.llvm.abi import BOOL, CHAR, OBJECT
from octport.backends.llvm.arrays import map_elements
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.interface import UnsupportedError
from octport.backends.llvm.primitives.reductions import lower_isequal
from octport.backends.llvm.primitives.registry import primitive, primitive_family
from octport.backends.llvm.values import Array, Scalar, Value, normalize, to_array, to_integer

_TYPE_OFFSET = object.__basicsize__ - 8  # the last field of a Python object's header


def lower_string(builder: Builder, string: str) -> Array:
    # The runtime marks double-quoted text, which matters only for a backslash.
    if not string.isascii() or "\\" in string:
        raise UnsupportedError("a string with a backslash or a non-ASCII character")
    name = "@text." + string.encode().hex()
    codes = ", ".join(f"i8 {code}" for code in string.encode())
    builder.declarations[name] = f"{name} = private constant [{len(string)} x i8] [{codes}]"

    def load(_: Operand, index: Operand) -> Operand:
        if isinstance(index, int) and 0 <= index < len(string):
            return ord(string[index])
        code = builder.load("i8", builder.offset_pointer(name, index, "i8"))
        return builder.compute(f"zext i8 {code} to i64")

    return Array(CHAR, int(bool(string)), len(string), load, True)


def _to_string(builder: Builder, value: Value) -> Array:
    if isinstance(value, Array) and value.element == OBJECT and value.is_scalar:
        value = value.load_scalar(0, 0)
    if not isinstance(value, Scalar) or value.element != OBJECT:
        builder.guard(normalize(value).element == CHAR)
        return to_array(builder, value)
    builder.declarations["PyUnicode_Type"] = "@PyUnicode_Type = external global i8"
    python_type = builder.load("ptr", builder.offset_pointer(value.operand, _TYPE_OFFSET, "i8"))
    builder.guard(builder.compute(f"icmp eq ptr {python_type}, @PyUnicode_Type"))

    def load(_: Operand, index: Operand) -> Operand:
        code = builder.call("PyUnicode_ReadChar", "i32", ("ptr", value.operand), ("i64", index))
        return builder.compute(f"zext i32 {code} to i64")

    length = builder.call("PyUnicode_GetLength", "i64", ("ptr", value.operand))
    return Array(CHAR, builder.select_min(length, 1), length, load, True)


@primitive("strcmp")
def _lower_strcmp(builder: Builder, first: Value, second: Value) -> Value:
    left, right = _to_string(builder, first), _to_string(builder, second)
    are_empty = builder.test_equal(builder.add(left.columns, right.columns), 0)
    builder.guard(
        builder.disjoin(builder.negate(are_empty), builder.test_equal(left.rows, right.rows))
    )
    return lower_isequal(builder, left, right)


def _test_between(builder: Builder, code: Operand, span: str) -> Operand:
    first, last = span.encode()
    return builder.compare("ule", builder.subtract(code, first), last - first)


@primitive_family({"lower tolower": "AZ", "upper toupper": "az"})
def _lower_case_change(span: str, builder: Builder, value: Value) -> Value:
    def compute(char: Scalar) -> Operand:
        changed = builder.compute_integer("xor", char.operand, ord("a") - ord("A"))
        is_letter = _test_between(builder, char.operand, span)
        return builder.select(is_letter, "i64", changed, char.operand)

    builder.guard(normalize(value).element == CHAR)
    return map_elements(builder, CHAR, compute, value)


@primitive_family(
    {"isupper": ["AZ"], "islower": ["az"], "isalpha isletter": ["AZ", "az"], "isdigit": ["09"]}
    | {"isalnum": ["AZ", "az", "09"], "isspace": ["\t\r", "  "]}
)
def _lower_char_test(spans: list[str], builder: Builder, value: Value) -> Value:
    def compute(char: Scalar) -> Operand:
        return builder.disjoin(*(_test_between(builder, char.operand, span) for span in spans))

    builder.guard(normalize(value).element == CHAR)
    return map_elements(builder, BOOL, compute, value)


@primitive("char")
def _lower_char(builder: Builder, value: Value) -> Value:
    def compute(scalar: Scalar) -> Operand:
        code = to_integer(builder, scalar)
        builder.guard(builder.compare("ult", code, 128), builder.compare("ne", scalar.tag, BOOL))
        return code

    if isinstance(value := normalize(value), Array):
        builder.guard(builder.test_equal(value.rows, 1), builder.compare("sgt", value.columns, 0))
    return map_elements(builder, CHAR, compute, value)
