"""Sums of integer code, in which the offsets between 1-based and 0-based values cancel."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy.conversions import get_callee_name

type Terms = list[tuple[int, Code]]  # each with its sign

_PURE_FUNCTIONS = (
    "len",
    "int",
    "float",
    "abs",
    "min",
    "max",
    "round",
    "ord",
    "types.SimpleNamespace",
)
_PURE_METHODS = frozenset(
    "all any argmax argmin astype conj copy flatten item lower max mean min ravel reshape squeeze"
    " strip sum tolist upper".split()
)
_FLIPPED = {("<=", 1): "<", (">", 1): ">=", ("<", -1): "<=", (">=", -1): ">"}


def is_pure(code: Code) -> bool:
    """Whether `code` may be evaluated twice, or not at all."""
    for part in py.walk(code):
        if part[:2] == ("binary", ":=") or part.kind == "atom" and part.text.startswith("rng."):
            return False
        name = get_callee_name(part)
        if name and not (name in _PURE_FUNCTIONS or name.startswith(("np.", "math."))):
            return False
        is_indirect = part[:2] == ("call", "()") and not name
        if is_indirect and part.parts[0].text not in _PURE_METHODS:
            return False
    return True


def split_sum(code: Code) -> tuple[Terms, int]:
    """The terms other than literals, and the sum of the literals."""
    code = py.ungroup(code)
    if (value := py.get_integer_value(code)) is not None:
        return [], value
    if code.kind != "binary" or code.text not in ("+", "-"):
        return [(1, code)], 0
    terms, constant = split_sum(code.parts[0])
    right_terms, right_constant = split_sum(code.parts[1])
    factor = 1 if code.text == "+" else -1
    for sign, term in right_terms:
        if (-sign * factor, term) in terms and is_pure(term):
            terms.remove((-sign * factor, term))
        else:
            terms.append((sign * factor, term))
    return terms, constant + factor * right_constant


def join_sum(terms: Terms, constant: int) -> Code:
    if not terms:
        return py.integer(constant)
    (sign, code), *others = terms
    if sign < 0:
        code = py.binary("-", py.integer(constant), code) if constant > 0 else py.prefix("-", code)
        constant = min(constant, 0)
    for sign, term in others:
        code = py.binary("+" if sign > 0 else "-", code, term)
    if constant:
        code = py.binary("+" if constant > 0 else "-", code, py.integer(abs(constant)))
    return code


def simplify_sum(code: Code) -> Code:
    return join_sum(*split_sum(code))


def shift(code: Code, amount: int) -> Code:
    terms, constant = split_sum(code)
    return join_sum(terms, constant + amount)


def get_difference(left: Code, right: Code) -> int | None:
    """`left - right`, if it is a constant."""
    terms, constant = split_sum(py.binary("-", left, right))
    return None if terms else constant


def compare_integers(operator: str, left: Code, right: Code) -> Code:
    """`i + 1 <= n` is `i < n`, and `i + 1 == j + 1` is `i == j`."""
    (left_terms, left_constant), (right_terms, right_constant) = split_sum(left), split_sum(right)
    excess = left_constant - right_constant
    if not left_terms or not left_constant:
        if left_terms and right_terms and (operator, excess) in _FLIPPED:
            return py.binary(_FLIPPED[operator, excess], left, join_sum(right_terms, 0))
        return py.binary(operator, left, right)
    if right_terms and (operator, excess) in _FLIPPED:
        operator, excess = _FLIPPED[operator, excess], 0
    if right_terms and not right_constant and excess:
        return py.binary(operator, left, right)
    return py.binary(operator, join_sum(left_terms, 0), join_sum(right_terms, -excess))
