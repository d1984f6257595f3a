"""Rules for functions that rearrange, repeat or join the elements of arrays."""

from octport.builtins.rules.base import CallSite, Outputs, TypeRule, Use, type_rule
from octport.builtins.rules.constructors import apply_sizes
from octport.types import value_type as t
from octport.types.value_type import Extent, ValueType
lazy from octport.types import construction


@type_rule(Use.ARRAY_AND_SIZE)
def reshaped(site: CallSite) -> Outputs:
    if len(site.arguments) < 2 or site.arguments[0].classes & t.OBJECT:
        return None
    return apply_sizes(site.arguments[0], site.arguments[1:])


@type_rule(Use.ARRAY_AND_SIZE)
def tiled(site: CallSite) -> Outputs:
    if len(site.arguments) < 2 or (block := site.arguments[0]).classes & t.OBJECT:
        return None
    if len(site.arguments) > 2 and not all(count.is_scalar for count in site.arguments[1:]):
        return block.as_array()
    counts = apply_sizes(block, site.arguments[1:])
    rows, columns = block.rows.multiply(counts.rows), block.columns.multiply(counts.columns)
    return block.with_shape(rows, columns, block.is_2d and counts.is_2d)


@type_rule()
def reordered(site: CallSite) -> Outputs:
    """The elements of the first argument, in its shape."""
    if not site.arguments or (array := site.arguments[0]).classes & t.OBJECT:
        return None
    return site.inherit_storage(array.with_shape_of(array))


def _add_zeros(array: ValueType) -> ValueType:
    return array._replace(low=min(array.low, 0), high=max(array.high, 0))


@type_rule(Use.NUMBERS)
def triangular_part(site: CallSite) -> Outputs:
    if not site.has_arguments(t.NUMERIC & ~t.CHAR, 1, 2):
        return None
    return _add_zeros(site.arguments[0]).with_shape_of(site.arguments[0])


@type_rule(Use.NUMBERS)
def diagonal_form(site: CallSite) -> Outputs:
    if not site.has_arguments(t.NUMERIC, 1, 3):
        return None
    array = site.arguments[0]
    result = _add_zeros(array).as_matrix()
    if len(site.arguments) == 1 and array.is_vector:
        result = result.with_shape(array.numel, array.numel)
    elif len(site.arguments) == 1 and array.rows.low > 1 and array.columns.low > 1:
        rows, columns = array.rows, array.columns
        return result.with_shape(
            Extent(min(rows.low, columns.low), min(rows.high, columns.high)), t.ONE
        )
    return site.mark_compact(result)


def rearranged(shape: ValueType | None = None) -> TypeRule:
    """Elements of the first argument, in `shape`. By default a matrix stays a matrix."""

    def infer(site: CallSite) -> Outputs:
        if not site.arguments or (array := site.arguments[0]).classes & t.OBJECT:
            return None
        default = t.MATRIX if array.is_2d else t.UNKNOWN
        return site.inherit_storage(array.with_shape_of(shape or default))

    return TypeRule(infer)


@type_rule()
def concatenation_along(site: CallSite) -> Outputs:
    """`cat`."""
    if len(site.arguments) < 2:
        return None
    dimension, *blocks = site.arguments
    result = construction.infer_concatenation(blocks, is_horizontal=dimension.constant == 2)
    result = result if dimension.constant in (1, 2) else result.as_array()
    return site.inherit_storage(result) if len(blocks) == 1 else result
