"""Operators and functions of each element, for real doubles, logicals and chars."""

import math
from functools import partial

from octport.backends.llvm.abi import BOOL, CHAR, FLINTMAX, FLOAT, INT
from octport.backends.llvm.arrays import Formula, map_elements, map_floats
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.primitives.registry import PRIMITIVES, primitive, primitive_family
from octport.backends.llvm.values import (
    Array,
    OpaqueValue,
    Scalar,
    Value,
    compute_abs,
    convert_integer,
    count_elements,
    guard_double,
    normalize,
    test_integer_valued,
    test_not_nan,
    to_float,
    to_integer,
    to_logical,
    to_scalar,
)

_RELATIONS = {"lt": "olt", "le": "ole", "gt": "ogt", "ge": "oge", "eq": "oeq", "ne": "une"}
_OPCODES = {"plus": "add", "minus": "sub", "times": "mul", "rdivide": "div"}
_INTRINSICS = "exp log log2 log10 sqrt sin cos floor ceil round".split()
# The C function or LLVM intrinsic for each builtin.
_FUNCTIONS = {name: f"llvm.{name}.f64" for name in _INTRINSICS}
_FUNCTIONS |= {"fix": "llvm.trunc.f64", "abs": "llvm.fabs.f64"}
_FUNCTIONS |= {name: name for name in "tan asin acos atan sinh cosh tanh".split()}
# The arguments that have a real result.
_DOMAINS = dict.fromkeys(("log", "log2", "log10", "sqrt"), (0.0, math.inf))
_DOMAINS |= dict.fromkeys(("asin", "acos"), (-1.0, 1.0))


def _map_numbers(builder: Builder, formula: Formula, *operands: Value) -> Value:
    builder.guard(all(normalize(operand).element != CHAR for operand in operands))
    return map_floats(builder, formula, *operands)


@primitive_family({name: name for name in _FUNCTIONS})
def _lower_function(name: str, builder: Builder, operand: Value) -> Value:
    def compute(number: Operand) -> Operand:
        if name in _DOMAINS:
            low, high = _DOMAINS[name]
            builder.guard(builder.compare_floats("uge", number, low))
            builder.guard(builder.compare_floats("ule", number, high))
        return builder.call_math(_FUNCTIONS[name], number)

    return _map_numbers(builder, compute, operand)


@primitive_family({"atan2": "atan2", "hypot": "hypot"})
def _lower_binary_function(function: str, builder: Builder, left: Value, right: Value) -> Value:
    return _map_numbers(builder, partial(builder.call_math, function), left, right)


@primitive_family(_OPCODES)
def lower_arithmetic(opcode: str, builder: Builder, left: Value, right: Value) -> Value:
    are_integers = all(
        isinstance(operand, Scalar) and operand.element in (INT, CHAR) for operand in (left, right)
    )
    if not are_integers or opcode not in ("add", "sub"):  # a product may be -0
        return map_floats(builder, partial(builder.compute_float, "f" + opcode), left, right)
    result = builder.compute_integer(opcode, left.operand, right.operand)
    builder.guard(builder.compare("ult", builder.add(result, FLINTMAX), 2 * FLINTMAX))
    return Scalar(INT, result)


@primitive("ldivide")
def _lower_ldivide(builder: Builder, left: Value, right: Value) -> Value:
    return lower_arithmetic("div", builder, right, left)


@primitive("mrdivide")
def _lower_mrdivide(builder: Builder, left: Value, right: Value) -> Value:
    return lower_arithmetic("div", builder, left, to_scalar(builder, right))


@primitive("uminus")
def _lower_uminus(builder: Builder, operand: Value) -> Value:
    if isinstance(operand, Scalar) and type(operand.operand) is int and operand.operand:
        return Scalar(INT, -operand.operand)
    return map_floats(builder, partial(builder.compute, "fneg double {}"), operand)


@primitive("double uplus")
def _lower_double(builder: Builder, operand: Value) -> Value:
    is_double = normalize(operand).element in (FLOAT, INT)
    return operand if is_double else map_floats(builder, lambda number: number, operand)


@primitive("real")
def _lower_real(builder: Builder, operand: Value) -> Value:
    return map_floats(builder, lambda number: number, operand)


def compare_scalars(builder: Builder, relation: str, left: Scalar, right: Scalar) -> Operand:
    if {left.element, right.element} <= {INT, CHAR}:
        predicate = relation if relation in ("eq", "ne") else "s" + relation
        return builder.compare(predicate, left.operand, right.operand)
    numbers = to_float(builder, left), to_float(builder, right)
    return builder.compare_floats(_RELATIONS[relation], *numbers)


@primitive_family({name: name for name in _RELATIONS})
def _lower_comparison(relation: str, builder: Builder, left: Value, right: Value) -> Value:
    return map_elements(builder, BOOL, partial(compare_scalars, builder, relation), left, right)


def _raise_scalar(builder: Builder, base: Operand, exponent: Operand) -> Operand:
    """C's `pow`. Its error is at most 0.54 ulp, so away from a tie its square is `x * x`."""
    if exponent != 2:
        return builder.call_math("pow", base, exponent)
    square = builder.compute_float("fmul", base, base)
    negated = builder.compute("fneg double {}", square)
    error = builder.call_math("llvm.fma.f64", base, base, negated)
    perturbed = builder.compute_float("fadd", square, builder.compute_float("fmul", error, 1.1))
    is_normal = builder.disjoin(
        builder.compare_floats("ogt", square, 1e-280), builder.compare_floats("oeq", base, 0.0)
    )
    is_exact = builder.conjoin(builder.compare_floats("oeq", perturbed, square), is_normal)
    result = builder.spill("double", square)
    with builder.emit_if(builder.negate(is_exact)):
        builder.store("double", builder.call_math("pow", base, exponent), result)
    return builder.load("double", result)


def _raise_array(builder: Builder, base: Array, exponent: Operand) -> Value:
    """Octave multiplies out the commonest powers of an array, but not of a scalar."""
    multiply = partial(builder.compute_float, "fmul")
    shortcuts: dict[float, Formula] = {
        2.0: lambda number: multiply(number, number),
        3.0: lambda number: multiply(multiply(number, number), number),
        -1.0: partial(builder.compute_float, "fdiv", 1.0),
    }
    is_scalar = builder.test_equal(count_elements(builder, base), 1)
    if exponent in shortcuts:
        # Computed outside the loop over the elements, which can then be vectorised.
        slot = builder.add_slot("double", 0.0)
        with builder.emit_if(is_scalar):
            first = to_float(builder, base.load_scalar(0, 0))
            builder.store("double", builder.call_math("pow", first, exponent), slot)
        power = builder.load("double", slot)

        def select_power(number: Operand) -> Operand:
            return builder.select(is_scalar, "double", power, shortcuts[exponent](number))

        return map_floats(builder, select_power, base)

    def compute(number: Operand) -> Operand:
        _guard_real_power(builder, number, exponent)
        result, has_shortcut = number, False
        for special, shortcut in () if isinstance(exponent, float) else shortcuts.items():
            matches = builder.compare_floats("oeq", exponent, special)
            result = builder.select(matches, "double", shortcut(number), result)
            has_shortcut = builder.disjoin(has_shortcut, matches)
        slot = builder.spill("double", result)
        with builder.emit_if(builder.disjoin(is_scalar, builder.negate(has_shortcut))):
            builder.store("double", builder.call_math("pow", number, exponent), slot)
        return builder.load("double", slot)

    return map_floats(builder, compute, base)


def _guard_real_power(builder: Builder, base: Operand, exponent: Operand) -> None:
    """A negative base has a real power only for an exponent that C's `int` holds."""
    if not (isinstance(exponent, float) and exponent.is_integer() and abs(exponent) < 2**31):
        is_small = builder.compare_floats("olt", compute_abs(builder, exponent), 2.0**31)
        is_int = builder.conjoin(test_integer_valued(builder, exponent), is_small)
        builder.guard(builder.disjoin(builder.compare_floats("oge", base, 0.0), is_int))


@primitive("power")
def _lower_power(builder: Builder, base: Value, exponent: Value) -> Value:
    base, exponent = normalize(base), normalize(exponent)
    if isinstance(base, Array):
        if isinstance(exponent, Scalar):
            return _raise_array(builder, base, to_float(builder, exponent))
        builder.guard(builder.compare("ne", count_elements(builder, exponent), 1))

    def compute(number: Operand, power: Operand) -> Operand:
        _guard_real_power(builder, number, power)
        return _raise_scalar(builder, number, power)

    return map_floats(builder, compute, base, exponent)


@primitive("mpower")
def _lower_mpower(builder: Builder, base: Value, exponent: Value) -> Value:
    return _lower_power(builder, to_scalar(builder, base), to_scalar(builder, exponent))


@primitive_family({"mod": "floor", "rem": "trunc"})
def _lower_remainder(rounding: str, builder: Builder, left: Value, right: Value) -> Value:
    def compute(dividend: Operand, divisor: Operand) -> Operand:
        builder.guard(
            builder.compare_floats("ogt", divisor, 0.0),
            builder.compare_floats("olt", divisor, math.inf),
            test_integer_valued(builder, divisor),
            builder.compare_floats("olt", compute_abs(builder, dividend), 1e15),
        )
        quotient = builder.compute_float("fdiv", dividend, divisor)
        quotient = builder.call_math(f"llvm.{rounding}.f64", quotient)
        multiple = builder.compute_float("fmul", divisor, quotient)
        remainder = builder.compute_float("fsub", dividend, multiple)
        sign = 1.0 if rounding == "floor" else dividend
        return builder.call_math("llvm.copysign.f64", remainder, sign)

    return map_floats(builder, compute, left, right)


@primitive("sign")
def _lower_sign(builder: Builder, operand: Value) -> Value:
    def compute(number: Operand) -> Operand:
        builder.guard(test_not_nan(builder, number))
        other = builder.select(builder.compare_floats("olt", number, 0.0), "double", -1.0, 0.0)
        return builder.select(builder.compare_floats("ogt", number, 0.0), "double", 1.0, other)

    return _map_numbers(builder, compute, operand)


def lower_pairwise_extreme(builder: Builder, relation: str, left: Value, right: Value) -> Value:
    """`min(left, right)` or `max(left, right)`, unless both are logical."""
    sides = normalize(left), normalize(right)
    tags = [side.element if isinstance(side, Array) else side.tag for side in sides]
    builder.guard(builder.disjoin(*(builder.compare("ne", tag, BOOL) for tag in tags)))

    def compute(first: Operand, second: Operand) -> Operand:
        is_nan = builder.negate(test_not_nan(builder, first))
        is_second = builder.disjoin(builder.compare_floats(relation, second, first), is_nan)
        return builder.select(is_second, "double", second, first)

    return _map_numbers(builder, compute, *sides)


@primitive_family({name: name for name in ("and", "or", "xor")})
def _lower_logic(opcode: str, builder: Builder, left: Value, right: Value) -> Value:
    def compute(*scalars: Scalar) -> Operand:
        truths = [to_logical(builder, scalar) for scalar in scalars]
        return builder.compute(opcode + " i1 {}, {}", *truths)

    return map_elements(builder, BOOL, compute, left, right)


@primitive("not")
def _lower_not(builder: Builder, operand: Value) -> Value:
    def compute(scalar: Scalar) -> Operand:
        return builder.negate(to_logical(builder, scalar))

    return map_elements(builder, BOOL, compute, operand)


@primitive_family({"isnan": "uno", "isinf": "oeq", "isfinite": "olt"})
def _lower_classification(relation: str, builder: Builder, operand: Value) -> Value:
    def compute(scalar: Scalar) -> Operand:
        magnitude = compute_abs(builder, to_float(builder, scalar))
        return builder.compare_floats(relation, magnitude, math.inf)

    return map_elements(builder, BOOL, compute, operand)


@primitive_family({"bit" + name: name for name in ("and", "or", "xor")})
def _lower_bitwise(opcode: str, builder: Builder, left: Value, right: Value) -> Value:
    def compute(*scalars: Scalar) -> Operand:
        guard_double(builder, *scalars)
        integers = [to_integer(builder, scalar) for scalar in scalars]
        builder.guard(*(builder.compare("sge", integer, 0) for integer in integers))
        return convert_integer(builder, builder.compute_integer(opcode, *integers))

    return map_elements(builder, FLOAT, compute, left, right)


@primitive("bsxfun")
def _lower_bsxfun(builder: Builder, handle: Value, left: Value, right: Value) -> Value:
    builder.guard(isinstance(handle, OpaqueValue) and handle.target in (*_OPCODES, *_RELATIONS))
    return PRIMITIVES[handle.target](builder, left, right)
