"""Primes, divisors, combinations and rational approximation."""

import itertools
import math
from functools import cache
from typing import Any

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern, map_elements
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.elementwise import mapped_to, primality_test
from octport.runtime import builtin_index, libm, operators, output
from octport.runtime.argument_kinds import (
    LOGICAL,
    NON_FLOAT,
    NON_NUMERIC,
    SCALAR,
    TEXT,
    decline_arguments,
    reject_arguments,
    reject_broadcasting,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    EPS,
    as_row,
    flat,
    is_vector,
    is_whole,
    outputs,
    to_floating,
    to_real,
)
from octport.runtime.values import (
    Array,
    Value,
    cast,
    cell_array,
    class_of,
    from_array,
    round_half_away,
    to_array,
    to_float,
    to_numeric,
)
from octport.runtime.wide_integers import WIDE_INTEGERS
from octport.types import value_type as t

_FLINTMAX = 2**53
# Miller-Rabin with these bases is exact for every 64-bit number.
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


def _is_whole_scalar(x: Value) -> bool:
    return isinstance(x, float | int) and x % 1 == 0


def _whole_numbers(x: Value, message: str) -> Array:
    array = to_numeric(x)
    if array.dtype.kind == "c":
        raise NotSupported(f"{message.partition(':')[0]} of complex numbers")
    if not (is_whole(array) and np.isfinite(array).all()):
        raise OctaveError(message)
    return array


def _in_class_of(numbers: Array, model: Value) -> Value:
    return from_array(cast(to_array(numbers), class_of(to_numeric(model))))


def _compute_factorials(n: Any) -> Any:
    """Octave rounds the gamma function, which is inexact from 18! on."""
    with np.errstate(over="ignore"):
        return np.rint(libm.get_ufunc("tgamma")(n + 1))


@cache
def _tabulate_factorials() -> Array:
    return _compute_factorials(np.arange(171.0))


@builtin(
    type_rule=mapped_to(t.make_doubles(1, math.inf, True)),
    effects=ALLOCATES,
    numpy=[
        Pattern("n: int", "scipy.special.factorial({n})", "scalar", "infinite", example="200"),
        Pattern("n: int", "float(math.factorial({n}))", "scalar"),
        Pattern("x: array", "scipy.special.factorial({x})", example="[0 3 20]"),
    ],
)
def factorial(n: Value) -> Value:
    """Product of the whole numbers from 1 to n."""
    if _is_whole_scalar(n) and 0 <= n <= 170:
        return _tabulate_factorials()[int(n)]
    array = to_floating(n)
    if not is_whole(array) or (array < 0).any():
        raise OctaveError("factorial: all N must be real non-negative integers")
    return from_array(_compute_factorials(array))


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        Pattern("n: int, k: int", "float(math.comb({n}, {k}))", "scalar", example="40, 20"),
        Pattern(
            "x: vector, k: int", "np.array(list(itertools.combinations({x}, {k})))", "matrix number"
        ),
    ],
)
def nchoosek(n: Value, k: Value) -> Value:
    """Binomial coefficient, or all the ways to choose k elements of a vector."""
    decline_arguments("nchoosek", NON_NUMERIC & SCALAR, n)
    reject_arguments("nchoosek", TEXT, k)
    items, count = to_array(n), to_float(k, "nchoosek")
    if not is_vector(items):
        raise OctaveError("nchoosek: first argument must be a scalar or a vector")
    if count < 0 or count % 1:
        raise OctaveError("nchoosek: K must be an integer >= 0")
    if items.size != 1:
        choices = list(itertools.combinations(range(items.size), int(count)))
        return from_array(items.ravel()[np.array(choices, int).reshape(len(choices), int(count))])
    total = to_float(n, "nchoosek")
    if total < count or total % 1:
        raise OctaveError("nchoosek: N must be a non-negative integer >= K")
    digits = math.lgamma(total + 1) - math.lgamma(count + 1) - math.lgamma(total - count + 1)
    ways = float(math.comb(int(total), int(count))) if digits < 709.7 else math.inf
    if ways > _FLINTMAX:
        output.warn("nchoosek: possible loss of precision", "Octave:nchoosek:large-output-float")
    return _in_class_of(np.array(ways), n)


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        Pattern(
            "x: 1d real",
            "np.array(list(itertools.permutations(np.sort({x})[::-1])))",
            "matrix number",
        )
    ],
)
def perms(v: Value) -> Value:
    """All permutations of a vector, one in each row."""
    items = flat(to_array(v))
    if items.dtype.kind in "bc":
        raise NotSupported("perms of logical or complex values")
    if items.size > 11:
        raise OctaveError("out of memory or dimension too large for Octave's index type")
    # For each first element, largest first, the permutations of the others.
    orders = np.zeros((1, 0), np.int8)
    for size in range(1, items.size + 1):
        blocks = [np.insert(orders + (orders >= k), 0, k, 1) for k in reversed(range(size))]
        orders = np.vstack(blocks)
    return from_array((items if items.dtype.kind == "O" else np.sort(items))[orders])


def _sieve(limit: int) -> Array:
    """Which of 0 to `limit` are prime."""
    is_prime = np.ones(max(limit, 1) + 1, bool)
    is_prime[:2] = False
    for n in range(2, math.isqrt(max(limit, 1)) + 1):
        if is_prime[n]:
            is_prime[n * n :: n] = False
    return is_prime


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[Pattern("n: int", "octave_compat.primes({n})", "row int", example="50")],
)
def primes(n: Value) -> Value:
    """The primes up to n."""
    decline_arguments("primes", LOGICAL, n)
    limit = to_float(n, "primes")
    if not limit < math.inf:
        raise OctaveError("primes: N must be finite (not +Inf or NaN)")
    return _in_class_of(np.flatnonzero(_sieve(int(max(limit, 0))))[None], n)


def _is_prime(n: int) -> bool:
    for witness in _WITNESSES:
        if n % witness == 0:
            return n == witness
    if n < 41 * 41:
        return n > 1
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    return all(
        (power := pow(witness, (n - 1) >> twos, n)) == 1
        or any(pow(power, 1 << squarings, n) == n - 1 for squarings in range(twos))
        for witness in _WITNESSES[: 4 if n < 3_215_031_751 else None]
    )


@builtin(
    type_rule=primality_test,
    effects=PURE,
    numpy=[
        Pattern("x: array real", "octave_compat.isprime({x})", "bool", example="[0 1 2 9 49 97]")
    ],
)
def isprime(x: Value) -> Value:
    """True where an element is prime."""
    if _is_whole_scalar(x):
        return _is_prime(abs(int(x)))
    array = np.abs(_whole_numbers(x, "isprime: X contains non-integer entries"))
    if not array.size:
        return from_array(to_array(x).copy())
    if (largest := int(array.max(initial=0))) < 1000 * array.size:
        return from_array(_sieve(largest)[array.astype(int)])
    found = [_is_prime(int(n)) for n in array.ravel().tolist()]
    return from_array(np.array(found, bool).reshape(array.shape))


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[Pattern("n: int", "octave_compat.factor({n})", "row int", example="360")],
)
def factor(q: Value, *, nargout: int = 1) -> Value:
    """Prime factors; with two outputs, the distinct ones and their multiplicities."""
    decline_arguments("factor", NON_NUMERIC, q)
    array = _whole_numbers(q, message := "factor: Q must be a real non-negative integer")
    if array.size != 1 or (rest := int(array.item())) < 0:
        raise OctaveError(message)
    if rest > _FLINTMAX:
        raise NotSupported("factor of a number above flintmax")
    factors = []
    candidates = np.flatnonzero(_sieve(math.isqrt(rest)))
    for prime in candidates[rest % candidates == 0].tolist():
        while rest % prime == 0:
            factors.append(prime)
            rest //= prime
    if rest != 1 or not factors:
        factors.append(rest)
    if nargout < 2:
        return _in_class_of(np.array([factors]), q)
    distinct, counts = np.unique(factors, return_counts=True)
    return outputs(nargout, _in_class_of(distinct[None], q), as_row(counts.astype(float)))


def _whole_pair(a: Value, b: Value, who: str) -> tuple[Array, Array, str]:
    """Two arrays of Python integers, which cannot overflow, and the class of the result."""
    x, y = (_whole_numbers(value, f"{who}: all values must be integers") for value in (a, b))
    exact: Any = np.frompyfunc(int, 1, 1)
    left, right = operators.broadcast(x, y, who)
    return exact(left), exact(right), operators.result_class(x, y, who)


def _from_exact(numbers: Array, class_name: str) -> Value:
    if wide := WIDE_INTEGERS.get(class_name):
        return from_array(np.frompyfunc(wide.convert, 1, 1)(numbers).astype(wide.dtype))
    return from_array(cast(numbers.astype(float), class_name))


def _bezout(a: int, b: int) -> tuple[int, int]:
    rows = (abs(a), 1, 0), (abs(b), 0, 1)
    while rows[1][0]:
        times = rows[0][0] // rows[1][0]
        rows = rows[1], tuple(p - times * q for p, q in zip(*rows, strict=True))  # type: ignore[assignment]
    return rows[0][1] * (-1 if a < 0 else 1), rows[0][2] * (-1 if b < 0 else 1)


@builtin(
    type_rule=mapped_to(t.make_doubles(is_integer_valued=True), 2),
    effects=PURE,
    numpy=[
        Pattern("a: int, b: int", "math.gcd({a}, {b})", "scalar int"),
        *map_elements("np.gcd({x}, {y})", "int", "as_int"),
    ],
)
def gcd(a: Value, b: Value, *more: Value, nargout: int = 1) -> Value:
    """Greatest common divisor; further outputs are the coefficients that combine to it."""
    reject_arguments("gcd", TEXT, a, b)
    if nargout < 2 and not more and _is_whole_scalar(a) and _is_whole_scalar(b):
        return np.float64(math.gcd(int(a), int(b)))
    x, y, class_name = _whole_pair(a, b, "gcd")
    divisor = _from_exact(np.gcd(x, y), class_name)
    if nargout < 2:
        return gcd(divisor, *more) if more else divisor
    if more:
        raise NotSupported("the coefficients of a gcd of more than two arguments")
    coefficients: Any = np.frompyfunc(_bezout, 2, 2)(x, y)
    return outputs(nargout, divisor, *(_from_exact(c, class_name) for c in coefficients))


@builtin(
    type_rule=mapped_to(t.make_doubles(is_integer_valued=True), 2),
    effects=PURE,
    numpy=[
        Pattern("a: int, b: int", "math.lcm({a}, {b})", "scalar int"),
        *map_elements("np.lcm({x}, {y})", "int", "as_int"),
    ],
)
def lcm(a: Value, b: Value, *more: Value) -> Value:
    """Least common multiple."""
    reject_broadcasting("lcm", a, b)
    reject_arguments("lcm", NON_NUMERIC, a, b)
    x, y, class_name = _whole_pair(a, b, "lcm")
    multiple = _from_exact(x * y // np.maximum(np.gcd(x, y), 1), class_name)
    return lcm(multiple, *more) if more else multiple


def _continued_fraction(x: float, tolerance: float) -> tuple[list[float], float, float]:
    """Terms by rounding to nearest, and the fraction that they make."""
    if not math.isfinite(x):
        return [x], np.sign(x), 0.0
    terms = [float(round_half_away(x))]
    (top, bottom), (last_top, last_bottom), rest = (terms[0], 1.0), (1.0, 0.0), x - terms[0]
    while rest and abs(x - top / bottom) >= max(tolerance, EPS * abs(x)):
        terms.append(term := float(round_half_away(1 / rest)))
        rest = 1 / rest - term
        top, last_top = top * term + last_top, top
        bottom, last_bottom = bottom * term + last_bottom, bottom
    return terms, top * math.copysign(1, bottom), abs(bottom)


@builtin(type_rule=dynamic, effects=PURE)
def rat(x: Value, tolerance: Value = None, *, nargout: int = 1) -> Value:
    """Rational approximation, as a continued fraction or as numerator and denominator."""
    reject_arguments("rat", NON_FLOAT, x)
    decline_arguments("rat", NON_FLOAT, tolerance)
    array = to_real(x, "rat")
    limit = 1e-6 * np.abs(array[np.isfinite(array)]).sum()
    limit = limit if tolerance is None else to_float(tolerance, "rat")
    fractions = [_continued_fraction(number, limit) for number in flat(array).tolist()]
    if nargout > 1:
        parts = ([fraction[k] for fraction in fractions] for k in (1, 2))
        return outputs(nargout, *(np.reshape(part, array.shape, order="F") for part in parts))
    texts = (_fraction_text(fraction[0]) for fraction in fractions)
    return builtin_index.get_attribute("char")(cell_array(texts))


def _fraction_text(terms: list[float]) -> str:
    first, *rest = (f"{term:.0f}".replace("inf", "Inf").replace("nan", "NaN") for term in terms)
    if not rest:
        return first
    if len(rest) == 1 and terms[1] > 0:
        return f"{first} + 1/{rest[0]}"
    return f"{first} + 1/({_fraction_text(terms[1:])})"
