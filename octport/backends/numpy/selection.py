"""The part of a numeric array that subscripts select, as code that can be read or assigned."""

from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, integers, subscripts
from octport.backends.numpy.copies import FRESH
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.subscripts import Form, Subscript
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression

_REVERSED = py.slice_of(None, None, py.integer(-1))


class Selection(NamedTuple):
    code: Code
    shape: Shape


def _index(base: Code, *indices: Code, is_fresh: bool = False) -> Code:
    """`(x + 1)[k]` is `x[k] + 1`, so that the offset of an array of indices can still cancel."""
    base, offset = conversions.split_offset(base)
    code = py.subscript(base, *indices)._replace(function=FRESH if is_fresh else None)
    return py.add_offset(code, offset) if offset else code


def is_whole_singleton(subscript: Subscript) -> bool:
    """Whether it selects the one element of a dimension of length 1, or Octave raises."""
    return subscript.form in (Form.SCALAR, Form.ALL)


def select(base: TypedExpression, indices: list[Subscript], is_target: bool = False) -> Selection:
    rank = 3 if base.shape is Shape.ND else 2
    while len(indices) > rank and base.shape is not Shape.ND and is_whole_singleton(indices[-1]):
        indices = indices[:-1]
    if len(indices) == 1:
        return _select_linear(base, indices[0], is_target)
    if base.shape is Shape.SCALAR and all(map(is_whole_singleton, indices)):
        return Selection(base.code, Shape.SCALAR)
    if base.is_matrix and not is_target and [index.form for index in indices] == [Form.ALL] * 2:
        return Selection(base.code, Shape.MATRIX)
    if base.is_vector and len(indices) == 2:
        axis = int(base.shape is Shape.ROW)
        if is_whole_singleton(indices[1 - axis]):
            along = indices[axis]
            if along.form is Form.ALL and not is_target:
                return Selection(base.code, base.shape)
            flat = along._replace(code=subscripts.flatten(along), shape=Shape.ROW)
            return _select_vector(base, flat)
    if base.shape is Shape.ND and len(indices) == 2:
        if is_target:
            raise NoStandaloneForm("a store to an N-D array with two subscripts")
        merged = fill('{x}.reshape(len({x}), -1, order="F")', x=base)
        base = conversions.replace(base, merged, shape=Shape.MATRIX)
    if len(indices) > 2 and base.shape is not Shape.ND:
        base = conversions.to_shape(base, Shape.ND)
    return _select_block(conversions.to_2d(base), indices)


def _select_vector(base: TypedExpression, index: Subscript) -> Selection:
    if index.form is Form.SCALAR:
        sequence = conversions.to_sequence(base)
        return Selection(_index(sequence, index.code), Shape.SCALAR)
    shape = Shape.ROW if base.shape is Shape.EMPTY else base.shape
    if index.form is Form.MASK:
        return Selection(_index(base.code, subscripts.flatten(index), is_fresh=True), shape)
    code = _index(base.code, index.code, is_fresh=index.is_advanced)
    if index.is_reversed:
        code = _index(code, _REVERSED)
    return Selection(code, index.shape if index.shape in (Shape.MATRIX, Shape.ND) else shape)


def _select_linear(base: TypedExpression, index: Subscript, is_target: bool) -> Selection:
    if index.form is Form.ALL and not is_target:
        if base.is_scalar:
            return Selection(base.code, Shape.SCALAR)
        return Selection(conversions.to_1d(base).code, Shape.COLUMN)
    if base.is_scalar:
        position = py.get_integer_value(index.code)
        if index.form is Form.SCALAR and position in (0, -1):
            return Selection(base.code, Shape.SCALAR)
        if index.form is Form.SCALAR and position:  # a branch for arguments of another shape
            return Selection(py.subscript(base.code, index.code), Shape.SCALAR)
        base = conversions.to_shape(
            base, Shape.COLUMN if index.shape is Shape.COLUMN else Shape.ROW
        )
    if base.is_vector:
        return _select_vector(base, index)
    if index.form is Form.MASK and index.shape is base.shape:
        code = py.subscript(conversions.transpose(base.code), conversions.transpose(index.code))
        return Selection(code._replace(function=FRESH), _orient(base, index))
    if index.form is Form.SCALAR and base.is_matrix and py.get_integer_value(index.code) in (0, -1):
        return Selection(_index(base.code, index.code, index.code), Shape.SCALAR)
    if index.form is Form.SCALAR or is_target:
        flat = py.attribute(conversions.transpose(base.code), "flat")
        index = subscripts.to_index_array(index, py.attribute(base.code, "size"))
        shape = Shape.SCALAR if index.form is Form.SCALAR else Shape.COLUMN
        return Selection(py.subscript(flat, subscripts.flatten(index)), shape)
    return _select_vector(
        conversions.to_shape(conversions.to_1d(base), _orient(base, index)), index
    )


def _orient(matrix: TypedExpression, index: Subscript) -> Shape:
    """Of the vector that one subscript selects: as the array if that was a vector in every run."""
    if matrix.observed.classes and matrix.observed.is_vector and not matrix.observed.is_scalar:
        return Shape.ROW if matrix.observed.is_row else Shape.COLUMN
    return Shape.ROW if index.shape is Shape.ROW else Shape.COLUMN


def _select_block(base: TypedExpression, indices: list[Subscript]) -> Selection:
    count = len(indices)
    indices = [
        subscripts.to_index_array(index, subscripts.emit_length(base, position, count))
        for position, index in enumerate(indices)
    ]
    kept = [position for position, index in enumerate(indices) if index.form is not Form.SCALAR]
    advanced = [position for position in kept if indices[position].is_advanced]
    codes = [subscripts.flatten(index) for index in indices]
    is_nd = bool(kept) and kept[-1] > 1
    if is_nd:
        codes = [_keep_axis(index, code) for index, code in zip(indices, codes, strict=True)]
    # NumPy pairs the elements of several arrays, and moves their axis if a slice separates it.
    if len(advanced) > 1 or (advanced == [0] and kept[1:] and count > 2 and not is_nd):
        if count > 2 and not is_nd:
            page = py.subscript(base.code, py.EVERYTHING, py.EVERYTHING, *codes[2:])
            return _select_block(conversions.replace(base, page, shape=Shape.MATRIX), indices[:2])
        for position in range(count):
            if position not in advanced:
                length = subscripts.emit_length(base, position, count)
                codes[position] = fill("np.arange({n})[{part}]", n=length, part=codes[position])
        codes = [py.call("np.ix_", *codes)]
    shape = Shape.ND if is_nd else _SHAPES[tuple(kept)]
    array = py.ungroup(base.code)
    if listed := _select_from_list(array, indices):
        return Selection(listed, shape)
    while len(codes) > 1 and codes[-1] == py.EVERYTHING and codes[0] != py.EVERYTHING:
        codes.pop()
    return Selection(_index(array, *codes, is_fresh=bool(advanced)), shape)


_SHAPES = {(): Shape.SCALAR, (0,): Shape.COLUMN, (1,): Shape.ROW, (0, 1): Shape.MATRIX}


def _keep_axis(index: Subscript, code: Code) -> Code:
    if index.form is not Form.SCALAR:
        return code
    return py.slice_of(code, None if py.get_integer_value(code) == -1 else integers.shift(code, 1))


def _select_from_list(array: Code, indices: list[Subscript]) -> Code | None:
    """`rows[k]` for `np.array(rows)[k, :]`, where `rows` is a list that is still growing."""
    if array[:2] == ("attribute", "T"):
        array, indices = array.parts[0], indices[::-1]
    if conversions.get_callee_name(array) != "np.array" or not array.parts[1].function:
        return None
    if len(indices) != 2 or indices[0].form is not Form.SCALAR:
        return None
    row = py.subscript(array.parts[1], indices[0].code)
    return row if indices[1].form is Form.ALL else py.subscript(row, subscripts.flatten(indices[1]))
