"""The result shapes of the runtime and NumPy functions that ports call. Any other is unknown."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from octport.runtime.boundary import shapes
from octport.runtime.boundary.shapes import (
    SCALAR,
    UNIT,
    UNKNOWN,
    VARIABLE,
    Dimension,
    Evidence,
    Shape,
    get_length,
    is_unit,
    make_number,
    to_shape,
)


class Call(NamedTuple):
    """A call's abstract arguments: each a `Shape`, a string, or a tuple of these."""

    evidence: Evidence
    name: str  # "oc.sum", "np.zeros", or ".sum" for a method, whose object is the first argument
    arguments: list[Any]
    keywords: dict[str, Any]

    def get_shape(self, index: int) -> Shape:
        return to_shape(self.arguments[index]) if index < len(self.arguments) else UNKNOWN

    def get_integer(self, keyword: str) -> int | None:
        return get_length(to_shape(self.keywords.get(keyword)).number)


Rule = Callable[[Call], Any]
RULES: dict[str, Rule] = {}
_ARITHMETIC = {"oc.plus": operator.add, "oc.minus": operator.sub, "oc.mtimes": operator.mul}
_COMPARISONS = {f"oc.{name}": getattr(operator, name) for name in "eq ne lt le gt ge".split()}


def _register_rule(**names_by_module: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        for module, names in names_by_module.items():
            prefix = {"method": ".", "builtin": ""}.get(module, f"{module}.")
            RULES.update({prefix + name: rule for name in names.split()})
        return rule

    return register


def infer_call(call: Call) -> Any:
    return RULES[call.name](call) if call.name in RULES and call.arguments else UNKNOWN


@_register_rule(
    oc="copy double is_true as_bool", np="atleast_2d", method="copy astype", builtin="int float"
)
def _infer_identity(call: Call) -> Any:
    return call.get_shape(0)._replace(is_1d=False) if "2d" in call.name else call.arguments[0]


@_register_rule(oc="expect")
def _infer_expect(call: Call) -> Any:
    value, *kinds = call.arguments
    if len(kinds) != 1:
        return value
    shape = to_shape(value)
    if kinds[0] in ("int", "float", "complex", "bool"):
        return shape if shape.is_scalar else SCALAR
    if kinds[0] not in ("oc.Column", "oc.Row"):
        return value
    unit_axis = int(kinds[0] == "oc.Column")
    if shapes.is_extended(shape.axes[unit_axis]) and shape.vector_axis is not None:
        return call.evidence.add_conflict()
    if shape.axes[1 - unit_axis] is None:
        shape = Shape(VARIABLE, VARIABLE)
    return shape if is_unit(shape.axes[unit_axis]) else shape.replace_axis(unit_axis, UNIT)


_UNARY = "abs ceil conj cos cosh exp floor imag log log10 log2 real sign sin sinh sqrt tan tanh"


@_register_rule(
    oc=f"{_UNARY} acos angle asin atan cosd erf factorial fix gamma round sind single tril triu "
    "uminus circshift filter fftshift ifftshift",
    np=f"{_UNARY} arccos arcsin arctan trunc",
    method="conj",
    builtin="abs",
)
def _infer_unary(call: Call) -> Shape:
    shape = call.get_shape(2 if call.name == "oc.filter" else 0)
    return Shape(*shape.axes, is_1d=shape.is_1d)


@_register_rule(oc="not_ isnan isinf isfinite logical", np="isnan isinf isfinite logical_not")
def _infer_mask(call: Call) -> Shape:
    return Shape(*call.get_shape(0).axes, is_mask=True)


@_register_rule(oc="polyval")
def _infer_polyval(call: Call) -> Shape:
    return Shape(*call.get_shape(1).axes)


@_register_rule(oc="transpose ctranspose pinv inv", np="linalg.inv linalg.pinv")
def _infer_transpose(call: Call) -> Shape:
    return call.get_shape(0).transpose()


@_register_rule(
    oc="plus minus times rdivide ldivide power eq ne lt le gt ge and_ or_ xor mod rem atan2 hypot",
    np="fmax fmin maximum minimum arctan2 hypot power mod fmod",
)
def _infer_binary(call: Call) -> Shape:
    left, right = call.get_shape(0), call.get_shape(1)
    is_table = call.name in ("oc.eq", "oc.power") and right.is_range
    is_table = is_table or (call.name == "oc.eq" and left.is_range)
    result = shapes.broadcast(call.evidence, left, right, is_table)
    if not result.is_scalar:
        is_mask = call.name in _COMPARISONS or call.name in ("oc.and_", "oc.or_", "oc.xor")
        is_range = call.name in _ARITHMETIC and (left.is_range or right.is_range)
        return result._replace(is_mask=is_mask, is_range=is_range)
    function = _ARITHMETIC.get(call.name) or _COMPARISONS.get(call.name)
    if function is None:
        return SCALAR
    maximum = None
    if call.name in _ARITHMETIC and left.maximum and (offset := get_length(right.number)):
        maximum = function(left.maximum, offset)
    number = shapes.combine_numbers(function, left.number, right.number)
    return Shape(UNIT, UNIT, number, maximum)


@_register_rule(oc="bsxfun")
def _infer_bsxfun(call: Call) -> Shape:
    return shapes.broadcast(call.evidence, call.get_shape(1), call.get_shape(2), is_table=True)


@_register_rule(oc="mtimes", np="dot")
def _infer_product(call: Call) -> Shape:
    left, right = call.get_shape(0), call.get_shape(1)
    if left.is_scalar and right.is_scalar:
        return make_number(shapes.combine_numbers(operator.mul, left.number, right.number))
    return shapes.multiply_matrices(call.evidence, left, right)


@_register_rule(oc="mldivide", np="linalg.solve")
def _infer_left_division(call: Call) -> Shape:
    return shapes.solve_system(call.evidence, call.get_shape(0), call.get_shape(1))


@_register_rule(oc="mrdivide")
def _infer_right_division(call: Call) -> Shape:
    left, right = call.get_shape(0).transpose(), call.get_shape(1).transpose()
    return shapes.solve_system(call.evidence, right, left).transpose()


@_register_rule(oc="mpower")
def _infer_matrix_power(call: Call) -> Shape:
    return Shape(*call.get_shape(0).axes) if call.get_shape(1).is_scalar else UNKNOWN


@_register_rule(
    oc="norm det trace rank cond nnz isempty scalar",
    np="linalg.norm linalg.det trace count_nonzero",
    method="item",
)
def _infer_scalar(call: Call) -> Shape:
    return UNKNOWN if {"rows", "columns"} & {*map(str, call.arguments[1:])} else SCALAR


@_register_rule(oc="isequal")
def _infer_equality(call: Call) -> Shape:
    if any(map(shapes.are_different, call.get_shape(0).axes, call.get_shape(1).axes, strict=True)):
        call.evidence.add_conflict()
    return SCALAR


@_register_rule(oc="num2str int2str char")
def _infer_text(call: Call) -> Shape:
    call.evidence.use_axis(call.get_shape(0).columns)  # a column would give a line per element
    return UNKNOWN


@_register_rule(oc="hamming hanning blackman bartlett")
def _infer_window(call: Call) -> Shape:
    return Shape(call.get_shape(0).number or VARIABLE, UNIT)


@_register_rule(oc="dot")
def _infer_dot(call: Call) -> Shape:
    return SCALAR if call.get_shape(0).vector_axis is not None else UNKNOWN


def _get_axis(call: Call, index: int) -> int | None:
    """The axis that Octave's `dim` argument at `index` selects, or the default one."""
    if index < len(call.arguments):
        dim = get_length(call.get_shape(index).number)
        if dim not in (1, 2):
            return None
        call.evidence.use_axis(call.get_shape(0).axes[dim - 1])
        return dim - 1
    rows = call.get_shape(0).rows
    return None if rows is None else int(rows.length == 1)


@_register_rule(oc="sum mean prod median mode sumsq any all std var max min")
def _infer_reduction(call: Call) -> Any:
    is_extremum = call.name in ("oc.max", "oc.min")
    if is_extremum and len(call.arguments) == 2:
        return shapes.broadcast(call.evidence, call.get_shape(0), call.get_shape(1))
    axis = _get_axis(call, 2 if is_extremum or call.name in ("oc.std", "oc.var") else 1)
    source = call.get_shape(0)
    if axis is None:
        result = SCALAR if len(call.arguments) == 1 and is_unit(source.columns) else UNKNOWN
    elif len(call.arguments) == 1 and (axis == 1 or source.vector_axis is not None):
        result = SCALAR
    else:
        result = source.replace_axis(axis, UNIT)
    count = call.get_integer("nargout") or 1
    return (result,) * count if count > 1 else result


_NUMPY_REDUCTIONS = "sum mean prod max min any all std var argmax argmin"


@_register_rule(np=f"{_NUMPY_REDUCTIONS} nanmax nanmin", method=_NUMPY_REDUCTIONS)
def _infer_numpy_reduction(call: Call) -> Shape:
    if "axis" not in call.keywords:
        return SCALAR if len(call.arguments) == 1 else UNKNOWN
    source, axis = call.get_shape(0), call.get_integer("axis")
    if axis not in (0, 1):
        return UNKNOWN
    call.evidence.use_axis(source.axes[axis])
    if "keepdims" in call.keywords:
        return source.replace_axis(axis, UNIT)
    return shapes.make_1d(source.axes[1 - axis])


@_register_rule(oc="cumsum cumprod sort flip fliplr flipud", np="fliplr flipud")
def _infer_scan(call: Call) -> Any:
    source = call.get_shape(0)
    if call.name.endswith(("lr", "ud")):
        call.evidence.use_axis(source.axes[call.name.endswith("lr")])
    else:
        _get_axis(call, 1)
    count = call.get_integer("nargout") or 1
    return (Shape(*source.axes),) * count if count > 1 else Shape(*source.axes)


@_register_rule(oc="diff find unique")
def _infer_vector_subset(call: Call) -> Shape:
    source = call.get_shape(0)
    if (axis := source.vector_axis) is None or len(call.arguments) > 1 or call.keywords:
        return UNKNOWN
    length = VARIABLE
    if call.name == "oc.diff":
        length = shapes.combine_numbers(operator.sub, source.axes[axis], UNIT) or VARIABLE
    return source.replace_axis(axis, length)


@_register_rule(oc="diag")
def _infer_diagonal(call: Call) -> Shape:
    source = call.get_shape(0)
    if None in source.axes or len(call.arguments) > 1:
        return UNKNOWN
    if source.vector_axis is not None:
        return Shape(source.element_count, source.element_count)
    return Shape(source.rows if source.rows == source.columns else VARIABLE, UNIT)


@_register_rule(oc="chol expm lu qr svd eig")
def _infer_factorization(call: Call) -> Any:
    source, count = call.get_shape(0), call.get_integer("nargout") or 1
    if None in source.axes or len(call.arguments) > 1:
        return UNKNOWN
    matrix, square = Shape(*source.axes), Shape(source.rows, source.rows)
    if count == 1:
        return Shape(VARIABLE, UNIT) if call.name in ("oc.svd", "oc.eig") else matrix
    if call.name == "oc.svd":
        return (square, matrix, Shape(source.columns, source.columns))[:count]
    is_square = get_length(source.rows) == get_length(source.columns)
    if call.name == "oc.qr" or (is_square and call.name in ("oc.lu", "oc.eig")):
        return (square, matrix, UNKNOWN)[:count]
    return UNKNOWN


@_register_rule(oc="size")
def _infer_size(call: Call) -> Any:
    source = call.get_shape(0)
    if len(call.arguments) == 1:
        return tuple(map(make_number, source.axes))
    dim = get_length(call.get_shape(1).number)
    return make_number(source.axes[dim - 1]) if dim in (1, 2) else UNKNOWN


@_register_rule(oc="rows columns numel length", builtin="len")
def _infer_count(call: Call) -> Shape:
    source = call.get_shape(0)
    if call.name == "oc.numel" or source.is_1d:
        return make_number(source.element_count)
    if call.name != "oc.length":
        return make_number(source.axes[call.name == "oc.columns"])
    if source.vector_axis is not None:
        return make_number(source.element_count)
    return make_number(shapes.combine_numbers(max, *source.axes))


@_register_rule(oc="isrow iscolumn isvector isscalar")
def _infer_shape_test(call: Call) -> Shape:
    rows, columns = map(get_length, call.get_shape(0).axes)
    if rows is None or columns is None:
        return SCALAR
    results = {"oc.isrow": rows == 1, "oc.iscolumn": columns == 1}
    results |= {"oc.isvector": 1 in (rows, columns), "oc.isscalar": rows == columns == 1}
    return shapes.make_constant(results[call.name])


def _to_dimensions(sizes: list[Any]) -> list[Dimension | None]:
    if len(sizes) == 1 and type(sizes[0]) is tuple:
        sizes = list(sizes[0])
    dimensions = [to_shape(size).number for size in sizes]
    return [None if (get_length(size) or 0) < 0 else size for size in dimensions]


@_register_rule(oc="zeros ones rand randn eye true false cell nan", np="zeros ones empty full eye")
def _infer_constructor(call: Call) -> Shape:
    sizes = _to_dimensions(call.arguments[:1] if call.name == "np.full" else call.arguments)
    if len(sizes) == 1:
        is_square = call.name.startswith("oc.") or call.name == "np.eye"
        return Shape(sizes[0], sizes[0]) if is_square else shapes.make_1d(sizes[0])
    return Shape(sizes[0], sizes[1]) if len(sizes) == 2 else UNKNOWN


@_register_rule(oc="reshape", method="reshape")
def _infer_reshape(call: Call) -> Shape:
    sizes = _to_dimensions(call.arguments[1:])
    if len(sizes) != 2:
        return UNKNOWN
    for axis in (0, 1):
        if sizes[axis] is None and is_unit(sizes[1 - axis]):
            sizes[axis] = call.get_shape(0).element_count
    return Shape(sizes[0], sizes[1])


@_register_rule(oc="repmat", np="tile")
def _infer_tile(call: Call) -> Shape:
    counts, source = _to_dimensions(call.arguments[1:]), call.get_shape(0)
    if len(counts) != 2:
        return UNKNOWN
    shapes.mark_matrix_parameters(call.evidence, source)
    return Shape(
        shapes.combine_numbers(operator.mul, source.rows, counts[0]),
        shapes.combine_numbers(operator.mul, source.columns, counts[1]),
    )


@_register_rule(oc="colon linspace randperm", np="arange", builtin="range")
def _infer_range(call: Call) -> Shape:
    bounds = [to_shape(argument).number for argument in call.arguments]
    length: Dimension | None = VARIABLE
    if call.name == "oc.linspace":
        length = bounds[2] if len(bounds) == 3 else Dimension(100, True)
    elif len(bounds) == 1:
        length = bounds[0]
    elif len(bounds) == 2:
        length = shapes.combine_numbers(operator.sub, bounds[1], bounds[0])
        if call.name == "oc.colon":
            length = shapes.combine_numbers(operator.add, length, UNIT)
    if length is None or (length.length or 0) < 0:
        length = VARIABLE
    is_octave = call.name.startswith("oc.")
    maximum = get_length(bounds[-1]) if len(bounds) < 3 else None
    maximum = maximum and maximum - (not is_octave)
    return Shape(UNIT, length, maximum=maximum, is_1d=not is_octave, is_range=True)


@_register_rule(oc="indices", method="ravel flatten")
def _infer_flatten(call: Call) -> Shape:
    source = call.get_shape(0)
    return shapes.make_1d(VARIABLE if source.is_mask else source.element_count)


@_register_rule(oc="idx")
def _infer_zero_based_index(call: Call) -> Shape:
    source = call.get_shape(0)
    if not source.is_scalar:
        return UNKNOWN if None in source.axes else _infer_flatten(call)
    return _infer_binary(Call(call.evidence, "oc.minus", [source, make_number(UNIT)], {}))


def _to_items(value: Any) -> list[Shape]:
    return list(map(to_shape, value)) if type(value) is tuple else [UNKNOWN]


@_register_rule(oc="matrix", np="array block")
def _infer_brackets(call: Call) -> Shape:
    rows = call.arguments if call.name == "oc.matrix" else call.arguments[0]
    if type(rows) is not tuple and call.name != "oc.matrix":
        return UNKNOWN
    strips = [shapes.concatenate(call.evidence, _to_items(row), 1) for row in rows]
    return shapes.concatenate(call.evidence, strips, 0)


@_register_rule(oc="horzcat vertcat append_rows append_columns", np="hstack vstack column_stack")
def _infer_concatenation(call: Call) -> Shape:
    items = _to_items(tuple(call.arguments) if call.name.startswith("oc.") else call.arguments[0])
    if call.name == "np.column_stack":
        items = [Shape(item.columns, UNIT) if item.is_1d else item for item in items]
    axis = 0 if call.name in ("oc.vertcat", "oc.append_rows", "np.vstack") else 1
    return shapes.concatenate(call.evidence, items, axis)


def _is_colon(subscript: Any) -> bool:
    return isinstance(subscript, str) and subscript == ":"


def _count_selected(subscript: Shape) -> Dimension | None:
    return VARIABLE if subscript.is_mask and not subscript.is_scalar else subscript.element_count


@_register_rule(oc="index")
def _infer_index(call: Call) -> Shape:
    source, subscripts = call.get_shape(0), call.arguments[1:]
    if len(subscripts) == 2:
        axes = []
        for dimension, subscript in zip(source.axes, subscripts, strict=True):
            shapes.check_subscript(call.evidence, dimension, to_shape(subscript), base=1)
            if _is_colon(subscript):
                shapes.mark_matrix_parameters(call.evidence, source)
            axes.append(dimension if _is_colon(subscript) else _count_selected(to_shape(subscript)))
        return Shape(axes[0], axes[1])
    if len(subscripts) != 1 or None in source.axes:  # an unknown value may be a function handle
        return UNKNOWN
    if _is_colon(subscripts[0]):
        return Shape(source.element_count, UNIT)
    subscript = call.get_shape(1)
    if subscript.is_scalar:
        return SCALAR
    if (axis := source.vector_axis) is not None and subscript.vector_axis is not None:
        return source.replace_axis(axis, _count_selected(subscript))
    return UNKNOWN if subscript.is_mask else Shape(*subscript.axes)


def _grow_dimension(dimension: Dimension | None, subscript: Shape) -> Dimension | None:
    largest = subscript.maximum or get_length(subscript.number)
    if largest is not None and largest <= (get_length(dimension) or 0):
        # A variable subscript that is 1 in this call would enlarge a unit axis in another.
        is_fixed = subscript.number is not None and subscript.number.is_fixed
        return Dimension(1) if is_unit(dimension) and not is_fixed else dimension
    if largest == 1 and is_unit(subscript.number):
        return UNIT if get_length(dimension) == 0 else dimension
    return VARIABLE if dimension and (largest or not dimension.is_unit) else None


@_register_rule(oc="assign")
def _infer_assignment(call: Call) -> Shape:
    target, value = call.get_shape(0), call.get_shape(-1)
    if len(call.arguments) != 3 or type(subscripts := call.arguments[1]) is not tuple:
        return UNKNOWN
    if len(subscripts) == 1:
        if target.is_empty or target.is_scalar:
            return Shape(UNIT, VARIABLE)
        if (axis := target.vector_axis) is None or to_shape(subscripts[0]).is_mask:
            return Shape(*target.axes)
        length = _grow_dimension(target.axes[axis], to_shape(subscripts[0]))
        return target.replace_axis(axis, length)
    if len(subscripts) != 2:
        return UNKNOWN
    axes = [
        (value.element_count if target.is_empty else dimension)
        if _is_colon(subscript)
        else _grow_dimension(dimension, to_shape(subscript))
        for dimension, subscript in zip(target.axes, subscripts, strict=True)
    ]
    return Shape(axes[0], axes[1])


@_register_rule(oc="field")
def _infer_field(call: Call) -> Shape:
    return dict(call.get_shape(0).fields).get(str(call.arguments[-1]), UNKNOWN)


@_register_rule(oc="each_column steps")
def _infer_loop_values(call: Call) -> Shape:
    if call.name == "oc.steps":
        return _infer_range(call._replace(name="oc.colon"))
    call.evidence.use_axis(call.get_shape(0).columns)
    return Shape(*call.get_shape(0).axes)
