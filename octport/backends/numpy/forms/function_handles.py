"""Builtins that call or inspect a function handle."""

from octport.backends.common import code as py
from octport.backends.numpy import handles
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call

_ELEMENTWISE = frozenset(
    "plus minus times rdivide ldivide power eq ne lt le gt ge and or xor"
    " max min mod rem atan2 hypot".split()
)


@form("feval")
def emit_indirect_call(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    handle, *passed = call.arguments
    if handle.kind is not Kind.FUNCTION:
        return None
    return handles.emit_handle_call(scope, handle, passed, call.expected[: call.nargout], call.node)


@form("str2func", "inline")
def emit_handle_conversion(call: Call) -> Result | None:
    """Constant text is a handle by now. This is for `if ischar(f), f = str2func(f); end`."""
    handle = call.arguments[0]
    return handle if handle.kind is Kind.FUNCTION and not call.observed[0].classes else None


@form("bsxfun")
def emit_broadcast_call(call: Call) -> Result | None:
    """NumPy broadcasts, so the function is applied to the whole arrays."""
    assert isinstance(scope := call.context, Scope)
    handle, *operands = call.arguments
    definition = handle.node and scope.get_definition(handle.node)
    if isinstance(definition, ir.NamedHandle) and definition.is_builtin:
        if definition.name not in _ELEMENTWISE:
            return None
        return scope.call_form(definition.name, operands, call.node, [True])
    if not isinstance(definition, ir.Closure) or len(operands) != 2:
        return None
    body = definition.function.body[0].value  # type: ignore[attr-defined]
    names = [getattr(item, "name", None) for item in getattr(body, "arguments", ())]
    if is_builtin_call(body, *_ELEMENTWISE) and names == list(definition.function.parameters):
        return scope.call_form(body.name, operands, call.node, [True])
    return _emit_column_calls(call, scope)


def _emit_column_calls(call: Call, scope: Scope) -> Result | None:
    """The function gets each column of the first array, and a column or a scalar of the second."""
    handle, x, y = call.arguments
    if not x.is_matrix or not (y.is_matrix or y.is_vector):
        return None
    column = TypedExpression(
        scope.create_variable("column"), x.representation.with_shape(Shape.COLUMN)
    )
    other = y
    loop = column.code, py.attribute(x.code, "T")
    if y.shape is not Shape.COLUMN:
        shape = Shape.COLUMN if y.is_matrix else Shape.SCALAR
        other = TypedExpression(scope.create_variable("other"), y.representation.with_shape(shape))
        others = py.attribute(y.code, "T") if y.is_matrix else y.code
        pairs = py.call("zip", loop[1], others, strict=py.atom("True"))
        loop = py.bare_tuple([column.code, other.code]), pairs
    result = call.expected[0] or r.MATRIX
    with scope.forbid_lines():
        item = scope.call_handle(handle, [column, other], [result.with_shape(Shape.COLUMN)])
    columns = py.list_of([py.generator(item, *loop)])
    return make_value("np.column_stack({x})", result.with_shape(Shape.MATRIX), x=columns)


@form("func2str")
def emit_function_text(call: Call) -> TypedExpression:
    """Python keeps no text of a lambda, so `handles.emit_closure` makes that its name."""
    (handle,), function = call.arguments, call.context.function
    match handle.node and handles.get_constant_handle(function, handle.node):
        case ir.Closure(text=text) | ir.NamedHandle(name=text):
            return TypedExpression(py.text(text), r.TEXT)
    has_builtin = any(isinstance(target, str) for target in handle.observed.targets)
    if has_builtin and handles.needs_text(function, call.node):  # NumPy's name may differ
        raise NoStandaloneForm("the text of a handle that may be to a builtin")
    return make_value("{f}.__name__", r.TEXT, f=handle)


@form("strfind")
def emit_name_search(call: Call) -> Result | None:
    """`if strfind(func2str(f), 'g')` asks whether `f` is `g` or calls it."""
    text, *parts = call.arguments
    if text.code[:2] != ("attribute", "__name__") or not is_builtin_call(text.node, "func2str"):
        return None
    parent = get_index(call.context.function).parents.get(call.node)
    if handles.needs_text(call.context.function, text.node):
        return None
    if not (isinstance(parent, ir.Branch) or is_builtin_call(parent, "isempty")):
        raise NoStandaloneForm("an index into the text of a function handle")
    template = "{name} in ({f}.__name__, *{f}.__code__.co_names)"
    found = make_value(template, r.BOOL, name=parts[0], f=text.code.parts[0])
    if isinstance(parent, ir.Branch):
        return found
    return make_value("np.flatnonzero({x})", r.ROW.with_dtype("int"), x=found)


@form("nargin")
def emit_parameter_count(call: Call) -> Result | None:
    handle = call.arguments[0] if len(call.arguments) == 1 else None
    if not handle or handle.kind is not Kind.FUNCTION or not handle.node:
        return None
    definition = call.context.get_definition(handle.node)
    function = getattr(definition, "function", None)
    if not isinstance(definition, ir.Closure | ir.NamedHandle) or not function:
        return None
    count = len(function.parameters)
    return TypedExpression(py.integer(-count - 1 if function.is_variadic else count), r.INT)
