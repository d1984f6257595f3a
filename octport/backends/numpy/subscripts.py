"""Subscripts, from Octave's 1-based values to Python's indices and slices."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, integers, ranges, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import indexing
from octport.types import value_type as t

_MEASURED = py.atom("<measured>")


class Form(Enum):
    SCALAR = auto()
    ALL = auto()
    SLICE = auto()
    MASK = auto()
    ARRAY = auto()


class Subscript(NamedTuple):
    form: Form
    code: Code  # 0-based
    shape: Shape = Shape.SCALAR  # of the subscript's own value
    is_reversed: bool = False  # what the slice selects is to be reversed

    @property
    def is_advanced(self) -> bool:
        return self.form in (Form.MASK, Form.ARRAY)


def emit_length(value: TypedExpression, position: int, count: int) -> Code:
    """The length that subscript `position`, from 0, of `count` runs over."""
    value = conversions.drop_offset(value)
    code, shape = py.ungroup(value.code), value.shape
    if value.kind is Kind.MIXED and count == 1:
        return py.call("len", code)
    if shape is Shape.SCALAR:
        return py.integer(1)
    if value.representation.is_vector or shape is Shape.EMPTY:
        is_along = count == 1 or shape is Shape.EMPTY or position == int(shape is Shape.ROW)
        sequence = conversions.to_sequence(value)
        if is_along and (items := conversions.get_items(sequence)) and integers.is_pure(sequence):
            return py.integer(len(items))
        return py.call("len", sequence) if is_along else py.integer(1)
    if position > 1 and shape is Shape.MATRIX:
        return py.integer(1)
    if value.kind is not Kind.NUMERIC:
        template = "len({x}) * len({x}[0])" if count == 1 else ("len({x})", "len({x}[0])")[position]
        return fill(template, x=code)
    if count == 1:
        return py.attribute(code, "size")
    if shape is Shape.ND and count == 2 and position == 1:
        return fill("{x}[0].size", x=code)
    if code[:2] == ("attribute", "T") and shape is Shape.MATRIX:
        code, position = code.parts[0], 1 - position
    if conversions.get_callee_name(code) == "np.array" and position == 0:
        return py.call("len", code.parts[1])
    return fill("{x}.shape[{axis}]", x=code, axis=position)


def emit_end(scope: Scope, node: ir.End) -> TypedExpression:
    base = scope.indexed.get(node.base) or scope.emit(node.base)
    return TypedExpression(emit_length(base, node.position, node.count), r.INT)


def _is_scalar_or_slice(scope: Scope, node: ir.Expression) -> bool:
    is_scalar = scope.get_type(node).is_scalar or scope.get_observed(node).is_scalar
    return is_scalar or isinstance(node, ir.Colon) or bool(_split_range(scope, node))


def emit_subscripts(
    scope: Scope, node: ir.Index | ir.Content, base: TypedExpression
) -> list[Subscript]:
    if not integers.is_pure(base.code):  # it is evaluated once, so each `end` must cancel
        base = base._replace(code=_MEASURED)
    scope.indexed[node.base] = base
    count, indices = len(node.subscripts), []
    # Two arrays need `np.ix_`, which is slower than slices and reads worse.
    has_arrays = sum(not _is_scalar_or_slice(scope, item) for item in node.subscripts) > 1
    for position, subscript in enumerate(node.subscripts):
        length_code = emit_length(base, position, count)
        sliced = has_arrays and _emit_slice(scope, subscript, length_code, True)
        index = sliced or emit_subscript(scope, subscript, length_code)
        length = indexing.get_indexed_extent(base.observed, position, count)
        mask = scope.get_observed(subscript)
        is_recorded = mask.classes and base.observed.classes and mask.is_2d and base.observed.is_2d
        if index.form is Form.MASK and is_recorded and mask.numel.high != length.high:
            # NumPy needs a mask of the array's length.
            shape = Shape.ROW if index.shape is Shape.ROW else Shape.COLUMN
            index = Subscript(Form.ARRAY, py.call("np.flatnonzero", flatten(index)), shape)
        indices.append(index)
    if any(_MEASURED in py.walk(index.code) for index in indices):
        raise NoStandaloneForm("`end` of the result of a call, other than as in `2:end - 1`")
    return indices


def emit_subscript(scope: Scope, node: ir.Expression, length: Code) -> Subscript:
    if isinstance(node, ir.Colon) or (isinstance(node, ir.String) and node.value == ":"):
        return Subscript(Form.ALL, py.EVERYTHING, Shape.COLUMN)
    if sliced := _emit_slice(scope, node, length):
        return sliced
    value = scope.emit(node)
    if conversions.is_starred(value):
        raise NoStandaloneForm("a comma-separated list as subscripts")
    if value.kind is Kind.MIXED:
        value = value._replace(representation=r.FLOAT)
    value = conversions.to_numeric(value)
    if value.dtype != "bool" and value.observed.classes & t.LOGICAL:  # its variable holds numbers
        if value.observed.classes != t.LOGICAL and value.observed.low < 1:
            raise NoStandaloneForm("a subscript is sometimes logical and sometimes a number")
        if value.observed.classes == t.LOGICAL:
            value = conversions.replace(value, fill("{x} != 0", x=value), dtype="bool")
    if value.dtype == "bool":
        mask = conversions.to_1d(value) if value.is_scalar else value
        return Subscript(Form.MASK, py.ungroup(mask.code), mask.shape)
    if value.is_scalar:
        index = integers.shift(conversions.to_int(value).code, -1)
        return Subscript(Form.SCALAR, _count_from_end(index, length) or index)
    if value.shape is Shape.EMPTY:
        return Subscript(Form.ARRAY, py.list_of([]), Shape.ROW)
    if value.dtype == "int" and (items := conversions.get_items(conversions.to_sequence(value))):
        shifted = (integers.shift(item, -1) for item in items)
        listed = py.list_of(_count_from_end(item, length) or item for item in shifted)
        return Subscript(Form.ARRAY, listed, value.shape)
    return Subscript(Form.ARRAY, _shift_array(conversions.to_int(value).code), value.shape)


def emit_index_array(scope: Scope, node: ir.Expression) -> Subscript:
    """A numeric subscript in a form that does not depend on the length of its array."""
    value = conversions.to_int(scope.emit(node))
    return Subscript(Form.ARRAY, _shift_array(value.code), value.shape)


def _get_range_bounds(code: Code) -> tuple[Code, ...] | None:
    """The start, the stop and any step of `np.arange`, made 0-based."""
    if conversions.get_callee_name(code) != "np.arange" or code.parts[-1].kind == "keyword":
        return None
    start, stop, *step = code.parts[1:] if code.parts[2:] else (py.integer(0), code.parts[1])
    return integers.shift(start, -1), integers.shift(stop, -1), *step


def _shift_array(code: Code) -> Code:
    """`np.r_[:i, i + 1 : n]` for brackets that hold only ranges and scalars."""
    code = py.ungroup(code)
    if bounds := _get_range_bounds(code):
        return ranges.emit_range_call("np.arange", [*bounds, py.integer(1)][:3])
    blocks: Sequence[Code] = ()
    if conversions.get_callee_name(code) == "np.concatenate":
        blocks = code.parts[1].parts
    elif conversions.get_callee_name(code) == "np.append":
        last = code.parts[2]
        blocks = code.parts[1], last if last.kind == "sequence" else py.list_of([last])
    items: list[Code] = []
    for block in blocks:
        if bounds := _get_range_bounds(block):
            items.append(
                py.slice_of(None if bounds[0] == py.integer(0) else bounds[0], *bounds[1:])
            )
        elif conversions.get_items(block):
            items += (integers.shift(item, -1) for item in block.parts)
        else:
            return integers.shift(code, -1)
    if not items:
        return integers.shift(code, -1)
    return py.subscript(py.atom("np.r_"), *items)


def _count_from_end(index: Code, length: Code) -> Code | None:
    """`-1` for `len(x) - 1`."""
    if py.get_integer_value(length) is not None:
        return None
    difference = integers.get_difference(index, length)
    return py.integer(difference) if difference is not None and difference < 0 else None


def _is_invariant(scope: Scope, node: ir.Node) -> bool:
    """Whether a part of a range has one value throughout the function, once it has any."""
    if not isinstance(node, ir.Variable):
        return isinstance(node, ir.Constant) or is_builtin_call(node, "colon", "plus", "minus")
    webs = [web for web in scope.webs.get_all() if web.name == node.name]
    if len(webs) != 1 or webs[0].stores or variables.is_shared(scope, node.name):
        return False
    ancestors = (outer for item in webs[0].definitions for outer in scope.index.get_ancestors(item))
    is_single = len(webs[0].definitions) + webs[0].is_parameter == 1
    return is_single and not any(isinstance(outer, ir.Loop) for outer in ancestors)


def _split_range(
    scope: Scope, node: ir.Expression, follows_variables: bool = False
) -> tuple[ir.CallBuiltin, list[tuple[str, ir.Expression]]] | None:
    """For a range plus or minus scalars, as in `offset + (1:n)`: the range, and those terms."""
    if follows_variables and isinstance(node, ir.Variable):
        definition = scope.get_definition(node)
        if definition is node or not all(
            _is_invariant(scope, item) for item in ir.walk(definition)
        ):
            return None
        node = definition
    if is_builtin_call(node, "colon"):
        return node, []
    if is_builtin_call(node, "horzcat") and len(node.arguments) == 1:
        return _split_range(scope, node.arguments[0], follows_variables)
    if not is_builtin_call(node, "plus", "minus"):
        return None
    left, right = node.arguments
    for inner, term in [(left, right), *[(right, left)] * (node.name == "plus")]:
        is_scalar = scope.get_type(term).is_scalar or scope.get_observed(term).is_scalar
        if is_scalar and (found := _split_range(scope, inner, follows_variables)):
            return found[0], [*found[1], ("+" if node.name == "plus" else "-", term)]
    return None


def emit_integer(scope: Scope, node: ir.Expression) -> Code:
    return conversions.to_int(conversions.to_first_element(scope.emit(node))).code


def _emit_slice(
    scope: Scope, node: ir.Expression, length: Code, follows_variables: bool = False
) -> Subscript | None:
    if not (found := _split_range(scope, node, follows_variables)):
        return None
    (first, *step_nodes, last), terms = found[0].arguments, found[1]
    step = emit_integer(scope, step_nodes[0]) if step_nodes else py.integer(1)
    step_value = py.get_integer_value(step)
    is_reversed = step_value == -1
    if not (is_reversed or (step_value or 0) > 0 or scope.get_type(step_nodes[0]).low > 0):
        return None
    if terms and not _are_integers(scope, [first, *(term for _, term in terms)]):
        return None
    low = emit_integer(scope, first)
    high = ranges.emit_last(scope, conversions.to_first_element(scope.emit(last)), not is_reversed)
    if is_reversed:
        low, high, last = high, low, first
    for operator, term in terms:
        value = conversions.to_int(conversions.to_scalar(scope.emit(term)))
        if not (integers.is_pure(value.code) or scope.can_add_lines):
            return None
        has_end = any(isinstance(inner, ir.End) for inner in ir.walk(term))
        offset = value.code if has_end else scope.bind(value, "offset").code
        low, high = (
            integers.simplify_sum(
                py.binary("+", offset, bound) if operator == "+" else py.binary("-", bound, offset)
            )
            for bound in (low, high)
        )
    start = integers.shift(low, -1)
    lower = None if py.get_integer_value(start) == 0 else _count_from_end(start, length) or start
    upper = _emit_stop(scope, high, last, length, bool(terms))
    if is_reversed and not (lower or upper):
        return Subscript(Form.SLICE, py.slice_of(None, None, step), Shape.ROW)
    code = py.slice_of(lower, upper, None if step_value in (1, -1) else step)
    return Subscript(Form.SLICE, code, Shape.ROW, is_reversed)


def _are_integers(scope: Scope, nodes: list[ir.Expression]) -> bool:
    """As recorded: in `(0.5:n) + 0.5` only the sum is."""
    return all(
        item.is_integer_valued or not item.classes for item in map(scope.get_observed, nodes)
    )


def _emit_stop(
    scope: Scope, stop: Code, node: ir.Expression, length: Code, has_offset: bool
) -> Code | None:
    """A negative stop selects nothing in Octave, but counts from the end in Python."""
    if py.get_integer_value(length) is None and integers.get_difference(stop, length) == 0:
        return None
    if from_end := _count_from_end(stop, length):
        return from_end
    terms, constant = integers.split_sum(stop)
    has_subtraction = constant < 0 or any(sign < 0 for sign, _ in terms)
    observed = scope.get_observed(node)
    is_safe = scope.get_type(node).low >= 0 or (scope.is_closed and observed.classes)
    is_negative = observed.classes and observed.low < 0
    if (literal := py.get_integer_value(stop)) is not None:
        return py.integer(max(literal, 0))
    if not has_offset and (is_negative or (has_subtraction and not is_safe)):
        return py.call("max", stop, py.integer(0))
    return stop


def to_index_array(subscript: Subscript, length: Code) -> Subscript:
    """For a slice that must be combined with other subscripts in reverse."""
    if not subscript.is_reversed:
        return subscript
    code = fill("np.arange({n})[{part}][::-1]", n=length, part=subscript.code)
    return Subscript(Form.ARRAY, code, Shape.ROW)


def flatten(subscript: Subscript) -> Code:
    """Where only the order of a subscript's elements matters."""
    if subscript.shape in (Shape.MATRIX, Shape.ND):
        return fill('{x}.ravel(order="F")', x=subscript.code)
    return subscript.code
