"""Result types of reading with `(...)`, `{...}` and `.name`."""

from collections.abc import Sequence

from octport.types import value_type as t
from octport.types.lattice import get_field, join, join_all
from octport.types.symbols import is_within
from octport.types.value_type import Extent, ValueType

# None stands for subscripts whose number is unknown, as in `x(c{:})`.
type Subscripts = Sequence[ValueType] | None

_POSITIONAL = t.DOUBLE | t.SINGLE | t.INTEGER


def get_indexed_extent(array: ValueType, position: int, count: int) -> Extent:
    """The length that subscript `position`, from 0, of `count` runs over."""
    if count == 1:
        return array.numel
    if position == 0:
        return array.rows
    if position == 1 and (array.is_2d or count > 2):
        return array.columns
    return t.ONE if array.is_2d else t.ANY_EXTENT


def count_selected(subscript: ValueType, extent: Extent) -> Extent:
    if subscript.is_colon:
        return extent
    if subscript.classes == t.LOGICAL:
        return Extent(
            0, subscript.numel.high, subscript.symbol and ((subscript.symbol, "count"), 0)
        )
    return subscript.numel if subscript.is_a(_POSITIONAL) else t.ANY_EXTENT


def count_each_selected(array: ValueType, subscripts: Sequence[ValueType]) -> list[Extent]:
    return [
        count_selected(subscript, get_indexed_extent(array, position, len(subscripts)))
        for position, subscript in enumerate(subscripts)
    ]


def is_in_bounds(array: ValueType, subscripts: Sequence[ValueType], position: int) -> bool:
    """Whether, by the evidence, one subscript stays within the array; a mask must fit exactly."""
    subscript = subscripts[position]
    extent = get_indexed_extent(array, position, len(subscripts))
    if subscript.is_colon:
        return True
    if subscript.classes != t.LOGICAL:
        return subscript.classes == t.DOUBLE and is_within(subscript, extent)
    if len(subscripts) > 1:
        return subscript.is_vector and subscript.numel.matches(extent)
    fits = subscript.rows.matches(array.rows) and subscript.columns.matches(array.columns)
    return fits and subscript.is_2d


def infer_index(array: ValueType, subscripts: Subscripts) -> ValueType:
    """The type of `array(subscripts)`, where `array` is neither a handle nor an object."""
    if subscripts is None:
        return array.as_array()
    if not subscripts:
        return array
    counts = count_each_selected(array, subscripts)
    if len(counts) > 1:
        return array.with_shape(counts[0], counts[1], all(count.equals(1) for count in counts[2:]))
    if array.items and 0 < (position := subscripts[0].constant or 0) <= len(array.items):
        return array.items[position - 1] if subscripts[0].classes == t.DOUBLE else array.as_matrix()
    return _infer_linear_index(array, subscripts[0], counts[0])


def _infer_linear_index(array: ValueType, index: ValueType, count: Extent) -> ValueType:
    if index.is_colon:
        return array.with_shape(count, t.ONE)
    if count.equals(1):
        return array.as_scalar()
    is_mask = index.classes == t.LOGICAL
    if not (is_mask or index.is_a(_POSITIONAL)) or not index.is_2d:
        return array.as_array()
    row, column = array.with_shape(t.ONE, count), array.with_shape(count, t.ONE)
    if not is_mask:
        like_index = array.with_shape_of(index)
    elif index.is_vector and not index.may_be_scalar:
        like_index = row if index.is_row else column
    elif index.rows.low > 1:
        like_index = column
    else:
        extent = Extent(0, max(count.high, 1))
        like_index = array.with_shape(extent, extent)
    if array.is_vector and index.is_vector and not array.may_be_scalar:
        like_array = row if array.is_row else column
        is_single_false = is_mask and index.may_be_scalar
        return join(like_array, array.with_shape(t.ZERO, t.ZERO)) if is_single_false else like_array
    shapes = [like_index]
    if not array.is_2d:
        shapes.append(array.as_array())
    elif index.rows.allows(1) or index.columns.allows(1) or is_mask:
        shapes += [row] if array.rows.allows(1) and array.columns.high > 1 else []
        shapes += [column] if array.columns.allows(1) and array.rows.high > 1 else []
        shapes += [row, column] if array.may_be_empty and not array.is_vector else []
        shapes += (
            [row if array.is_row else column] if array.is_vector and array.may_be_empty else []
        )
    return join_all(shapes)


def infer_content(cells: ValueType) -> ValueType:
    """The type of each value of `cells{...}`."""
    content = None if cells.classes & t.OBJECT else cells.content
    return content if content and content.classes else t.UNKNOWN


def infer_field(struct: ValueType, name: str | None) -> ValueType:
    """The type of each value of `struct.name`; `name` is None if it is computed."""
    if struct.classes & t.OBJECT:
        return t.UNKNOWN
    if name is not None:
        field = get_field(struct, name)
    else:
        others = [t.UNKNOWN] if struct.has_other_fields else []
        field = join_all([*(field for _, field in struct.fields), *others])
    return field.as_defined() if field.classes else t.UNKNOWN
