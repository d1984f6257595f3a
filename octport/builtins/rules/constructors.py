"""Rules for functions that make an array of a given size."""

import sys
from collections.abc import Sequence
from math import inf

from octport.builtins.rules.base import CallSite, Outputs, TypeRule, Use, type_rule
from octport.types import value_type as t
from octport.types.value_type import Extent, ValueType
lazy from octport.types.lattice import join


def get_lengths(sizes: Sequence[ValueType]) -> Sequence[ValueType] | None:
    """One scalar per dimension, from `(n)`, `(m, n, ...)` or `([m, n, ...])`."""
    if len(sizes) == 1 and len(sizes[0].items) > 1:
        return sizes[0].items
    if all(size.is_real_scalar for size in sizes):
        return [*sizes, *sizes] if len(sizes) == 1 else sizes
    return None


def apply_sizes(elements: ValueType, sizes: Sequence[ValueType]) -> ValueType:
    if not sizes:
        return elements.as_scalar()
    if lengths := get_lengths(sizes):
        rows, columns, *others = map(t.to_extent, lengths)
        return elements.with_shape(rows, columns, all(other.equals(1) for other in others))
    if len(sizes) == 2:
        return elements.with_shape(*map(t.to_extent, sizes))  # type: ignore[arg-type]
    is_2d = len(sizes) == 1 and sizes[0].numel.high <= 2
    return elements.as_matrix() if is_2d else elements.as_array()


def filled(elements: ValueType, is_compact: bool = False, is_random: bool = False) -> TypeRule:
    """Sizes, and optionally a class name, as for `zeros`."""

    def infer(site: CallSite) -> Outputs:
        sizes, result = site.arguments, elements
        names = ("double", "single") if is_random else t.CLASSES
        if sizes and sizes[-1].text in names and elements.classes == t.DOUBLE:
            sizes, result = (
                sizes[:-1],
                t.make_elements(t.CLASSES[str(sizes[-1].text)], result.complexity),
            )
        # A size that fails as a number is a class name, or one of `rand`'s commands.
        if any(size.classes == t.CHAR for size in sizes):
            return None
        if is_random and sizes and sizes[0].classes & t.CHAR:
            return None
        if sizes and sizes[-1].classes & t.CHAR and elements.classes == t.DOUBLE:
            shape = join(apply_sizes(elements, sizes), apply_sizes(elements, sizes[:-1]))
            result = t.make_elements(t.NUMERIC, elements.complexity).with_shape_of(shape)
            return site.mark_compact(result) if is_compact else result
        if elements.classes == t.CELL and not sizes:
            return elements.with_shape(t.ZERO, t.ZERO)
        result = apply_sizes(result, sizes)
        return site.mark_compact(result) if is_compact else result

    return TypeRule(infer, Use.SIZE)


def constant(value: float) -> TypeRule:
    return filled(t.make_constant(value))


@type_rule()
def machine_epsilon(site: CallSite) -> Outputs:
    return None if site.arguments else t.make_constant(sys.float_info.epsilon)


def spaced(default_count: int) -> TypeRule:
    def infer(site: CallSite) -> Outputs:
        if len(site.arguments) < 2 or not all(bound.is_real_scalar for bound in site.arguments):
            return None
        count = (
            t.to_extent(site.arguments[2]) if site.arguments[2:] else t.make_extent(default_count)
        )
        count = count if count.low > 1 else Extent(0, max(count.high, 1), count.symbol)
        return t.make_doubles().with_shape(t.ONE, count)

    return TypeRule(infer, Use.BOUND)


@type_rule(Use.SIZE)
def permutation(site: CallSite) -> Outputs:
    if not 1 <= len(site.arguments) <= 2:
        return None
    largest = site.arguments[0]
    elements = t.make_integers(1, min(t.to_extent(largest).high, t.MAX_LENGTH))
    count = t.to_extent(site.arguments[-1])
    return elements._replace(upper_symbol=largest.symbol).with_shape(t.ONE, count)


@type_rule()
def random_integers(site: CallSite) -> Outputs:
    if not site.has_arguments(t.DOUBLE_OR_LOGICAL, 1, 9):
        return None
    bounds, *sizes = site.arguments
    low = 1 if bounds.is_scalar else min(bounds.low, 1 if bounds.may_be_scalar else inf)
    elements = t.make_integers(low, bounds.high)._replace(upper_symbol=bounds.symbol)
    return apply_sizes(elements, sizes)


@type_rule(Use.NUMBERS)
def mesh(site: CallSite) -> Outputs:
    if not site.has_arguments(t.DOUBLE, 1, 2) or site.nargout > 2:
        return None
    x, y = site.arguments[0], site.arguments[-1]
    return x.with_shape(y.numel, x.numel), y.with_shape(y.numel, x.numel)


def class_limit(default: str) -> TypeRule:
    """A scalar of the class that the argument names, as for `intmax`."""

    def infer(site: CallSite) -> Outputs:
        name = site.arguments[0].text if site.arguments else default
        return t.make_elements(t.CLASSES.get(name or "", t.NUMERIC)).as_scalar()

    return TypeRule(infer)
