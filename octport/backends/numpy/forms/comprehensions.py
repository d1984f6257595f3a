"""`cellfun`, `arrayfun` and `structfun` as comprehensions."""

from collections.abc import Sequence
from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.numpy import access, conversions, copies, handles, integers, stores, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import operands
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text, get_likely_type
from octport.backends.numpy.program_analysis import CELL_SLOT
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression, get_first
from octport.ir import nodes as ir
from octport.types import indexing
from octport.types import value_type as t

# Builtins whose form serves arrays of any rank, and those whose form serves scalars and vectors.
_RANK_FREE = "numel length isempty isscalar isnumeric islogical ischar nnz abs".split()
_VECTOR_REDUCTIONS = "sum prod mean max min any all".split()


class Iteration(NamedTuple):
    items: list[TypedExpression]  # the loop's variables
    target: Code
    values: Code
    shape: Shape  # of the arrays

    def collect(self, item: Code) -> Code:
        return py.list_of([py.generator(item, self.target, self.values)])


def _split_options(call: Call) -> tuple[list[TypedExpression], bool]:
    """The arrays, and the value of UniformOutput."""
    arrays, is_uniform = list(call.arguments[1:]), True
    while len(arrays) > 2 and (name := (get_constant_text(arrays[-2]) or "").lower()):
        if not ("uniformoutput".startswith(name) or "errorhandler".startswith(name)):
            break
        flag = arrays[-1].type
        if name[0] == "e" or not flag.is_real_scalar or flag.low != flag.high:
            raise NoStandaloneForm(f"this option of {call.name}")
        arrays, is_uniform = arrays[:-2], bool(flag.low)
    return arrays, is_uniform


def _emit_elements(array: TypedExpression) -> Code:
    """An iterable of the elements, in Octave's order."""
    if array.is_numeric:
        code = conversions.to_sequence(conversions.to_1d(array))
        is_range = conversions.get_callee_name(code) == "np.arange" and array.dtype == "int"
        return py.call("range", *code.parts[1:]) if is_range else code
    if array.shape is Shape.SCALAR:
        return py.list_of([array.code])
    code = access.flatten_list(array).code
    return code.parts[1] if conversions.get_callee_name(code) == "list" else code


def _describe_item(scope: Scope, call: Call, array: TypedExpression, name: Code) -> TypedExpression:
    if call.name == "arrayfun":
        if array.kind is Kind.CELL:
            return TypedExpression(py.list_of([name]), r.LIST)
        held = r.TEXT if array.kind is Kind.TEXT else array.representation.with_shape(Shape.SCALAR)
        observed = array.observed.as_scalar() if array.observed.classes else t.NEVER
        return TypedExpression(name, held, array.type.as_scalar(), observed)
    if call.name == "cellfun":
        return access.describe_content(scope, array, name)
    proved, seen = (indexing.infer_field(item, None) for item in (array.type, array.observed))
    return access.describe_held(name, proved, seen if array.observed.classes else t.NEVER)


def _iterate(scope: Scope, call: Call, arrays: Sequence[TypedExpression]) -> Iteration:
    names = handles.get_lambda_parameters(call.arguments[0].code)
    if len(names) != len(arrays):
        stem = "value" if call.name == "structfun" else "item"
        names = [scope.create_variable(stem)._replace(function=copies.FOREIGN) for _ in arrays]
    items = [_describe_item(scope, call, *pair) for pair in zip(arrays, names, strict=True)]
    if call.name == "structfun":
        return Iteration(items, names[0], fill("vars({x}).values()", x=arrays[0]), Shape.COLUMN)
    values = list(map(_emit_elements, arrays))
    zipped = py.call("zip", *values, strict=py.atom("True")) if values[1:] else values[0]
    return Iteration(items, py.bare_tuple(names), zipped, arrays[0].shape)


def _has_several_ranks(scope: Scope, item: TypedExpression) -> bool:
    """Each value in a container has the rank of its own shape."""
    if not item.is_numeric or item.is_scalar:
        return False
    seen = get_likely_type(item)
    is_widened = scope.project.analysis.containers.cells_hold_matrices
    may_be_vector = item.is_matrix and (seen.rows.allows(1) or seen.columns.allows(1))
    return seen.may_be_scalar or (may_be_vector and not is_widened)


def _replace_none(item: TypedExpression, builtin_name: str) -> TypedExpression:
    """None stands for `[]` in a cell that was never assigned."""
    seen = item.observed
    if not (item.is_numeric and seen.classes and seen.rows.low == 0 == seen.columns.low):
        return item
    if builtin_name == "isempty":
        return item._replace(representation=r.MIXED)
    return item._replace(code=fill("np.array([]) if {x} is None else {x}", x=item))


def _apply(scope: Scope, call: Call, iteration: Iteration, output_count: int) -> Result:
    """The call of the function on one element."""
    handle, is_varied = (
        call.arguments[0],
        any(_has_several_ranks(scope, x) for x in iteration.items),
    )
    definition = handle.node and scope.get_definition(handle.node)
    name = (
        definition.name if isinstance(definition, ir.NamedHandle) and definition.is_builtin else ""
    )
    is_vector = all(item.is_vector for item in iteration.items)
    if is_varied and name and name not in _RANK_FREE + _VECTOR_REDUCTIONS * is_vector:
        raise NoStandaloneForm(f"{name} is applied to values of several shapes")
    items = [_replace_none(item, name) for item in iteration.items]
    outer, scope.is_polymorphic = scope.is_polymorphic, is_varied
    try:
        return handles.emit_handle_call(scope, handle, items, [None] * output_count)
    finally:
        scope.is_polymorphic = outer


def _emit_loop(scope: Scope, call: Call, iteration: Iteration) -> Result:
    """For a call whose values are discarded."""
    outer, scope.lines = scope.lines, []
    try:
        result = _apply(scope, call, iteration, 0)
        if result != ():
            scope.add_line(result.code if isinstance(result, Outputs) else get_first(result).code)
    finally:
        body, scope.lines = scope.lines, outer
    header = py.binary("for in", iteration.target, iteration.values)
    scope.add_line(header, "for ", body or [Line("pass")])
    return ()


def _collect(
    scope: Scope,
    iteration: Iteration,
    value: TypedExpression,
    array: TypedExpression,
    is_uniform: bool,
) -> TypedExpression:
    """The array or the cell of each `value`, in the shape of `array`."""
    shape = Shape.ROW if iteration.shape in (Shape.SCALAR, Shape.EMPTY) else iteration.shape
    if not is_uniform:
        items = iteration.collect(stores.to_slot(scope, CELL_SLOT, value))
        if shape is Shape.MATRIX:
            items = scope.bind(TypedExpression(items, r.LIST), "items", True).code
            items = fill("[{x}[k :: len({a})] for k in range(len({a}))]", x=items, a=array)
        return TypedExpression(items, r.LIST.with_shape(shape))
    if value.is_text and shape is Shape.ROW:
        return operands.make_value('"".join({x})', r.TEXT, x=iteration.collect(value.code).parts[0])
    if not value.is_numeric:
        raise NoStandaloneForm(f"an array is built from values of kind {value.kind}")
    code = py.call("np.array", iteration.collect(py.ungroup(conversions.to_scalar(value).code)))
    may_be_empty = array.observed.may_be_empty or not scope.is_closed
    # A power of Python's integers may exceed 64 bits.
    has_power = any(part[:2] == ("binary", "**") for part in py.walk(value.code))
    is_unbounded = value.dtype == "float" and has_power and variables.may_hold_ints(value.code)
    if is_unbounded or (value.dtype in ("bool", "int") and may_be_empty):
        code = conversions.cast_array(code, value.dtype)
    if shape in (Shape.MATRIX, Shape.ND):
        size = "{a}.shape" if array.is_numeric else "(len({a}), -1)"
        code = fill(f'{{x}}.reshape({size}, order="F")', x=code, a=array)
    return TypedExpression(code, value.representation.with_shape(shape))


@form("cellfun", "arrayfun", "structfun")
def emit_mapping(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    arrays, is_uniform = _split_options(call)
    kinds = {"cellfun": [Kind.CELL], "structfun": [Kind.STRUCT]}.get(
        call.name, [Kind.NUMERIC, Kind.TEXT, Kind.CELL, Kind.STRUCT]
    )
    if call.arguments[0].kind is not Kind.FUNCTION or not arrays:
        return None
    if any(array.kind not in kinds or is_starred(array) for array in arrays):
        return None
    if call.name == "arrayfun" and is_uniform and all(array.is_scalar for array in arrays):
        return handles.emit_handle_call(
            scope, call.arguments[0], arrays, call.expected[: call.nargout], call.node
        )
    if arrays[0].shape in (Shape.MATRIX, Shape.ND):
        arrays[0] = scope.bind(arrays[0], "array")
    iteration = _iterate(scope, call, arrays)
    if not call.nargout and scope.can_add_lines:
        return _emit_loop(scope, call, iteration)
    with scope.forbid_lines():
        result = _apply(scope, call, iteration, max(call.nargout, 1))
    if call.name == "structfun" and not is_uniform:
        return _emit_mapped_struct(scope, call, iteration, get_first(result))
    if call.nargout <= 1:
        values = [get_first(result)]
    elif isinstance(result, Outputs):
        iteration, values = _bind_outputs(scope, iteration, result)
    else:
        values = list(result)  # type: ignore[arg-type]
        if not all(integers.is_pure(array.code) for array in arrays):
            return None
    if iteration.shape is Shape.SCALAR and is_uniform and not values[1:]:
        return conversions.to_scalar(_collect(scope, iteration, values[0], arrays[0], True))
    outputs = [_collect(scope, iteration, value, arrays[0], is_uniform) for value in values]
    return outputs if outputs[1:] else outputs[0]


def _bind_outputs(
    scope: Scope, iteration: Iteration, result: Outputs
) -> tuple[Iteration, list[TypedExpression]]:
    """A loop over the tuples that the calls returned, and each output within it."""
    tuples = scope.bind(TypedExpression(iteration.collect(result.code), r.LIST), "results", True)
    name = scope.create_variable("result")
    held: Sequence[Representation] = result.representations
    values = [
        TypedExpression(py.subscript(name, py.integer(k)), item) for k, item in enumerate(held)
    ]
    return iteration._replace(target=name, values=tuples.code), values


def _emit_mapped_struct(
    scope: Scope, call: Call, iteration: Iteration, value: TypedExpression
) -> Result | None:
    if call.nargout > 1:
        return None
    name = scope.create_variable("name")
    pair = Code("pair", "", (name, stores.to_slot(scope, None, value)))
    fields = fill("vars({x}).items()", x=call.arguments[1])
    entries = py.generator(pair, py.bare_tuple([name, iteration.target]), fields)
    return TypedExpression(
        py.call("types.SimpleNamespace", Code("sequence", "{}", (entries,))), r.STRUCT
    )
