"""Rules for functions that collapse a dimension, search or sort."""

from collections.abc import Callable
from math import inf

from octport.builtins.rules.base import CallSite, Outputs, TypeRule, Use, type_rule
from octport.builtins.rules.elementwise import infer_pairwise_extreme
from octport.types import value_type as t
from octport.types.lattice import join, join_all, join_extents
from octport.types.value_type import Extent, ValueType

ALL_AXES = 2  # in place of an axis, when the other dimension has length 1


def get_axis(array: ValueType, dimension: ValueType | None) -> int | None:
    """The 0-based axis that a reduction runs along, if it is known."""
    if not array.is_2d:
        return None
    if dimension is None:
        return ALL_AXES if array.is_vector else 0 if array.rows.low > 1 else None
    axis = {1: 0, 2: 1}.get(dimension.constant or 0)
    return ALL_AXES if axis is not None and (array.columns, array.rows)[axis].equals(1) else axis


def _reduce_shape(
    elements: ValueType, array: ValueType, dimension: ValueType | None, reduced: Extent = t.ONE
) -> ValueType:
    """`reduced` is what becomes of the length of the reduced axis."""
    axis = get_axis(array, dimension)
    if axis == ALL_AXES:
        return elements.with_shape(*((t.ONE, reduced) if array.is_row else (reduced, t.ONE)))
    if axis is not None:
        return elements.with_shape(*((array.rows, reduced) if axis else (reduced, array.columns)))
    if array.is_2d and dimension is None:
        return elements.with_shape(reduced, join_extents(array.columns, reduced))
    return elements.as_matrix() if array.is_2d else elements.as_array()


def infer_total(array: ValueType) -> ValueType:
    """The elements of a sum or product."""
    if not array.is_real:
        return infer_average(array)
    may_be_nan = array.may_be_nan or array.magnitude > 1
    high = t.MAX_LENGTH if array.magnitude <= 1 else inf
    return t.make_doubles(0 if array.low >= 0 else -high, high, array.is_integer_valued, may_be_nan)


def infer_average(array: ValueType) -> ValueType:
    if not array.is_a(t.DOUBLE_LIKE):
        return t.make_elements(array.classes & ~t.DOUBLE_LIKE | t.DOUBLE, array.complexity)
    return t.make_doubles(
        0 if array.low >= 0 and array.is_real else -inf, complexity=array.complexity
    )


def infer_median(array: ValueType) -> ValueType:
    return t.make_elements(array.classes, array.complexity)


def infer_spread(array: ValueType) -> ValueType:
    return infer_average(array)._replace(low=0, complexity=t.REAL)


def infer_truth(array: ValueType) -> ValueType:
    return t.LOGICALS


def reduction(
    infer_elements: Callable[[ValueType], ValueType],
    dimension_index: int = 1,
    is_statistic: bool = False,
) -> TypeRule:
    """`is_statistic`: as for `mean`, an empty row gives an empty result."""

    def infer(site: CallSite) -> Outputs:
        array, options = site.get_numeric_argument(), site.arguments[1:]
        if array is None or len(options) > dimension_index:
            return t.LOGICALS if infer_elements is infer_truth else None
        dimension = options[-1] if len(options) == dimension_index else None
        if not all(option.is_real for option in options):
            return None
        result = _reduce_shape(infer_elements(array), array, dimension)
        # Octave 7 reduces a 0x0 matrix downwards to 1x1.
        may_be_0x0 = get_axis(array, dimension) == 0 and array.rows.low == array.columns.low == 0
        if may_be_0x0 or (is_statistic and array.rows.allows(1) and not array.columns.low):
            columns = join_extents(result.columns, Extent(0, 1))
            result = result.with_shape(result.rows, columns, result.is_2d)
        if is_statistic and dimension is None and not array.rows.low:  # it skips an empty axis
            result = join(result, result.with_shape(t.ZERO, t.ONE))
        return result

    return TypeRule(infer, Use.NUMBERS)


@type_rule(Use.NUMBERS)
def cumulative(site: CallSite) -> Outputs:
    if not site.has_arguments(t.NUMERIC & ~t.CHAR, 1, 2):
        return None
    return infer_total(site.arguments[0]).with_shape_of(site.arguments[0])


@type_rule(Use.NUMBERS)
def extreme(site: CallSite) -> Outputs:
    if not site.has_arguments(t.NUMERIC & ~t.CHAR, 1, 3):
        return None
    if len(site.arguments) == 2:
        return infer_pairwise_extreme(site.name, *site.arguments)
    array, dimension = site.arguments[0], site.arguments[2] if site.arguments[2:] else None
    # Octave 7 gives a logical for a logical, and an empty logical as it is.
    result = _reduce_shape(array, array, dimension, Extent(0, 1) if array.may_be_empty else t.ONE)
    if array.classes & t.LOGICAL and array.may_be_empty and site.nargout <= 1:
        result = join(result, array.with_shape_of(array))
    axis = get_axis(array, dimension)
    length = array.rows if axis == 0 else array.columns if axis == 1 else array.numel
    return result, _make_positions(length).with_shape_of(result)


def _make_positions(extent: Extent) -> ValueType:
    return t.make_integers(1, min(extent.high, t.MAX_LENGTH))._replace(upper_symbol=extent.symbol)


@type_rule()
def nonzero_positions(site: CallSite) -> Outputs:
    if not site.arguments or site.nargout > 2:
        return None
    array = site.arguments[0]
    positions = _make_positions(array.numel if site.nargout <= 1 else array.rows)
    if not array.is_2d:
        return positions.as_matrix(), _make_positions(t.ANY_EXTENT).as_matrix()
    count = Extent(0, array.numel.high)
    if site.arguments[1:]:
        count = Extent(0, min(count.high, t.to_extent(site.arguments[1]).high))
    # A 1x1 zero gives a 0x0 result, and so does a 0x0 matrix.
    shapes = [positions.with_shape(t.ZERO, t.ZERO)] * (array.may_be_scalar or array.may_be_empty)
    shapes += [positions.with_shape(t.ONE, count)] * (array.rows.allows(1) and not array.is_column)
    shapes += [positions.with_shape(count, t.ONE)] * (not array.is_row or array.columns.allows(1))
    result = join_all(shapes)
    return result, _make_positions(array.columns).with_shape_of(result)


@type_rule()
def sorted_elements(site: CallSite) -> Outputs:
    if not site.arguments or (array := site.arguments[0]).classes & t.OBJECT:
        return None
    return array.with_shape_of(array), _make_positions(array.numel).with_shape_of(array)


def shortened(keeps_elements: bool) -> TypeRule:
    """A vector keeps its orientation, as for `unique` and `diff`."""

    def infer(site: CallSite) -> Outputs:
        if not site.has_arguments(t.DOUBLE):
            return None
        array = elements = site.arguments[0]
        if not keeps_elements:
            elements = t.make_doubles(
                is_integer_valued=array.is_integer_valued, complexity=array.complexity
            )
        is_long_vector = array.is_vector and array.numel.low > 1
        rows, columns = (
            t.ONE if is_long_vector and extent.equals(1) else t.ANY_EXTENT
            for extent in (array.rows, array.columns)
        )
        return elements.with_shape(rows, columns, array.is_2d)

    return TypeRule(infer, Use.NUMBERS)


@type_rule(Use.NUMBERS)
def running_extreme(site: CallSite) -> Outputs:
    return sorted_elements.infer(site) if site.has_arguments(t.DOUBLE, 1, 2) else None


@type_rule()
def membership(site: CallSite) -> Outputs:
    """`ismember`, for which a string is one element if the other argument is a cell array."""
    positions = t.make_integers(0, t.MAX_LENGTH)
    if site.has_arguments(t.NUMERIC & ~t.CHAR, 2) and not site.arguments[0].may_be_empty:
        return [x.with_shape_of(site.arguments[0]) for x in (t.LOGICALS, positions)]
    return t.LOGICALS, positions


@type_rule(Use.NUMBERS)
def set_operation(site: CallSite) -> Outputs:
    if not site.has_arguments(t.DOUBLE, 2):
        return None
    positions = _make_positions(t.ANY_EXTENT).as_matrix()
    return join_all(site.arguments).as_matrix(), positions, positions


@type_rule(Use.NUMBERS)
def linear_indices(site: CallSite) -> Outputs:
    """`sub2ind`."""
    return _make_positions(t.ANY_EXTENT).with_shape_of(join_all(site.arguments[1:]))


@type_rule(Use.NUMBERS)
def subscript_arrays(site: CallSite) -> Outputs:
    """`ind2sub`."""
    if len(site.arguments) != 2 or not site.arguments[1].is_a(t.DOUBLE):
        return None
    return [_make_positions(t.ANY_EXTENT).with_shape_of(site.arguments[1])] * max(site.nargout, 1)
