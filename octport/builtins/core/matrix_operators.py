"""The matrix operators: product, division, power and transpose."""

import operator
from functools import reduce

import numpy as np
from numpy import ndarray

from octport.builtins.core.arithmetic import elementwise_power, power
from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.operators import binary_arithmetic, transposition
from octport.runtime import builtin_index
from octport.runtime.complex_numbers import multiply
from octport.runtime.dimensions import folded
from octport.runtime.errors import OctaveError, nonconformant
from octport.runtime.operators import (
    NUMBERS,
    ONE,
    REALS,
    Operation,
    arithmetic,
    not_implemented,
    on_complex_scalars,
    on_doubles,
    result_class,
    unary_operand,
)
from octport.runtime.solving import solve
from octport.runtime.storage import diagonal_matrix, keep_form, matrix_form
from octport.runtime.values import (
    DOUBLE,
    INTEGER_CLASSES,
    Array,
    Value,
    cast,
    class_of,
    form_of,
    from_array,
    inherit_quotes,
    shape_of,
    to_array,
)

_SMALL = 4096


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def mtimes(a: Value, b: Value, *more: Value) -> Value:
    """The matrix product `a * b`."""
    if more:
        return reduce(mtimes, more, mtimes(a, b))
    if type(a) in REALS:
        return ONE * a * b if type(b) in REALS else _scaled(operator.mul, b, a, "*", True)
    if _are_full_doubles(a, b) and a.shape[1] == len(b):
        if len(a) == 1 == b.shape[1]:
            return a.ravel().dot(b.ravel())  # BLAS sums strided data in another order
        # Filled by column, a small product is rounded as Octave's is.
        return (b.T @ a.T).T if a.size < _SMALL > b.size else a @ b
    if _is_scalar(b):
        return _scaled(operator.mul, a, b, "*", False)
    if _is_scalar(a):
        return _scaled(operator.mul, b, a, "*", True)
    left, right = _matrices(a, b, "*")
    if left.shape[1] != len(right):
        raise nonconformant("operator *", left.shape, right.shape)
    first, second = _forms(a, b)
    with np.errstate(all="ignore"):
        if first and not (first == "permutation" and second == "diagonal"):
            product = _sparse_product(left, right, first)
        elif second:
            product = _sparse_product(right.T, left.T, second).T
        else:
            product = left @ right
    if first == second == "diagonal":
        product = diagonal_matrix(product.diagonal(), product.shape)
    return keep_form(from_array(product), first if first == second else None)


def _are_full_doubles(a: Value, b: Value) -> bool:
    return (
        type(a) is ndarray is type(b)
        and a.dtype is DOUBLE is b.dtype
        and a.ndim == 2 == b.ndim
        and not (form_of(a) or form_of(b))
    )


def _sparse_product(special: Array, full: Array, form: str) -> Array:
    """The zeros of a diagonal or permutation matrix take no part, even against Inf or NaN."""
    if form == "permutation":
        return full[special.argmax(1)]
    entries = special.diagonal()
    product = np.zeros((len(special), full.shape[1]), np.result_type(special, full))
    product[: len(entries)] = multiply(entries[:, None], full[: len(entries)])
    return product


def _is_scalar(value: Value) -> bool:
    return type(value) in NUMBERS or shape_of(value) == (1, 1)


def _forms(a: Value, b: Value) -> tuple[str | None, str | None]:
    if (class_of(a) == "single") != (class_of(b) == "single"):
        return None, None
    return matrix_form(a), matrix_form(b)


def _scaled(operation: Operation, x: Value, scalar: Value, symbol: str, swapped: bool) -> Value:
    """`operation(x, scalar)`, where `swapped` says that the scalar was written first."""
    if type(x) in NUMBERS and type(scalar) in NUMBERS:
        return on_complex_scalars(operation, x, scalar, symbol)
    if form_of(x) != "diagonal" and (result := on_doubles(operation, x, scalar)) is not None:
        return result
    class_name = result_class(scalar, x, symbol) if swapped else result_class(x, scalar, symbol)
    if matrix_form(x) == "diagonal" and class_name == class_of(x):
        entries = to_array(arithmetic(operation, x.diagonal(), scalar, symbol))
        return keep_form(from_array(diagonal_matrix(entries, x.shape)), "diagonal")
    return arithmetic(operation, x, scalar, symbol)


def _matrices(a: Value, b: Value, symbol: str) -> tuple[Array, Array]:
    class_name = result_class(a, b, symbol)
    if class_name in INTEGER_CLASSES:
        raise not_implemented(symbol, a, b)
    left, right = (cast(to_array(value), class_name) for value in (a, b))
    return (
        left.reshape(folded(left.shape, 2), order="F"),
        right.reshape(folded(right.shape, 2), order="F"),
    )


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def mrdivide(a: Value, b: Value) -> Value:
    """The right division `a / b`."""
    if type(a) in REALS and type(b) in REALS:
        return ONE * a / b
    if _is_scalar(b):
        return _scaled(operator.truediv, a, b, "/", False)
    left, right = _matrices(a, b, "/")
    if left.shape[1] != right.shape[1]:
        raise nonconformant("operator /", left.shape, right.shape)
    first, second = _forms(a, b)
    quotient = _divided(right.T, left.T, second).T
    return keep_form(from_array(quotient), first if first == second else None)


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def mldivide(a: Value, b: Value) -> Value:
    """The left division: the x that best solves `a * x = b`."""
    if _are_full_doubles(a, b) and len(a) == len(b) > 1:
        return from_array(solve(a, b))
    if _is_scalar(a):
        return _scaled(operator.truediv, b, a, "\\", True)
    left, right = _matrices(a, b, "\\")
    if len(left) != len(right):
        raise nonconformant("operator \\", left.shape, right.shape)
    first, second = _forms(a, b)
    return keep_form(from_array(_divided(left, right, first)), first if first == second else None)


def _divided(divisor: Array, dividend: Array, form: str | None) -> Array:
    if form == "permutation":
        return _sparse_product(divisor.T, dividend, form)
    if form is None:
        return solve(divisor, dividend)
    entries = divisor.diagonal()
    rows = entries.nonzero()[0]
    quotient = np.zeros((divisor.shape[1], dividend.shape[1]), np.result_type(divisor, dividend))
    with np.errstate(all="ignore"):
        quotient[rows] = dividend[rows] / entries[rows, None]
    return quotient


@builtin(type_rule=binary_arithmetic, effects=PURE)
def mpower(a: Value, b: Value) -> Value:
    """The matrix power `a ^ b`."""
    if type(a) in NUMBERS and type(b) in NUMBERS:
        return power(a, b)
    if _is_scalar(a) and _is_scalar(b):
        return elementwise_power(a, b, "^")
    base, exponent = _matrices(a, b, "^")
    if base.size != 1 and exponent.size != 1:
        raise OctaveError("can't do A ^ B for A and B both matrices")
    square = base if exponent.size == 1 else exponent
    if square.size == 0:
        return np.empty((0, 0), square.dtype)
    if len(square) != square.shape[1]:
        raise OctaveError(
            "for x^y, only square matrix arguments are permitted and one argument must be scalar.  "
            "Use .^ for elementwise power."
        )
    form = _forms(a, b)[0]
    with np.errstate(all="ignore"):
        if form == "diagonal":
            entries = to_array(power(base.diagonal(), exponent))
            return keep_form(diagonal_matrix(entries, base.shape), form)
        if square is base and exponent.dtype.kind == "f" and exponent.item().is_integer():
            return keep_form(from_array(_repeated_product(base, int(exponent.item()))), form)
        return from_array(_through_eigenvalues(base, exponent))


def _repeated_product(base: Array, count: int) -> Array:
    if count == 0:
        return keep_form(np.eye(len(base), dtype=base.real.dtype), "diagonal")
    if count < 0:
        base = to_array(builtin_index.get_attribute("inv")(base))
    # Octave's order of multiplication, which decides the last bits.
    result, count = base.copy(), abs(count) - 1
    while count:
        if count & 1:
            result = base @ result
        count >>= 1
        if count:
            base = base @ base
    return result


def _through_eigenvalues(base: Array, exponent: Array) -> Array:
    square = base if exponent.size == 1 else exponent
    if not np.isfinite(square).all():
        raise OctaveError("failed to diagonalize matrix")
    hermitian = (square == square.conj().T).all()
    values, vectors = np.linalg.eigh(square) if hermitian else np.linalg.eig(square)
    powers = power(values, exponent) if square is base else power(base, values)
    inverse = (
        vectors.conj().T if hermitian else to_array(builtin_index.get_attribute("inv")(vectors))
    )
    result = (vectors * to_array(powers).T) @ inverse
    is_real = square is exponent and base.dtype.kind == square.dtype.kind == "f" and base.item() > 0
    return result.real if is_real else result


@builtin(type_rule=transposition, effects=Effect.FORWARDS_ARGUMENTS)
def transpose(a: Value) -> Value:
    """The transpose `a.'`."""
    if type(a) is ndarray and a.dtype is DOUBLE and a.ndim == 2 and not form_of(a):
        return a.T
    if type(a) in REALS:
        return ONE * a
    array = to_array(a) if class_of(a) in ("cell", "struct") else unary_operand(a, "'")
    if array.ndim > 2:
        raise OctaveError("transpose not defined for N-D objects")
    return inherit_quotes(keep_form(from_array(array.T), matrix_form(a)), a)


@builtin(type_rule=transposition, effects=Effect.FORWARDS_ARGUMENTS)
def ctranspose(a: Value) -> Value:
    """The complex conjugate transpose `a'`."""
    if type(a) is ndarray and a.dtype is DOUBLE and a.ndim == 2 and not form_of(a):
        return a.T
    result = transpose(a)
    if isinstance(result, ndarray | np.generic) and result.dtype.kind == "c":
        return keep_form(result.conj(), matrix_form(result))
    return result
