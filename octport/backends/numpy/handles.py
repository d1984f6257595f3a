"""Function handles: lambdas, and calls through them.

A call through a handle passes and returns each value in the representation of its own shape. The
representation of a handle tells how many outputs it returns, several as a tuple.
"""

from collections.abc import Hashable, Sequence
from itertools import product

from octport.analysis.liveness import REBIND, WRITE
from octport.analysis.observations import ObservedCall
from octport.analysis.type_table import Callee
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import access, calls, conversions, copies, integers, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.names import REFUSAL, emit_function_name
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.scope import CompiledFunction, Scope
from octport.backends.numpy.seeds import get_observed_representation
from octport.backends.numpy.values import Outputs, Result, TypedExpression, get_first
from octport.ir import nodes as ir
from octport.ir.queries import find_assigned, get_index, get_targets, is_builtin_call
from octport.types import value_type as t

_PARAMETER_NAMES = ("x", "y", "z")
_VECTOR_FUNCTIONS = "sum prod mean norm dot length numel cumsum diff sort".split()
_TEXT_FUNCTIONS = (
    "bin2dec hex2dec lower regexp regexprep str2double str2num strcat strcmp strcmpi strfind"
    " strrep strsplit strtok strtrim tolower toupper upper"
).split()
_MATRIX_FUNCTIONS = "ctranspose transpose size inv det trace diag eig rank".split()


def emit_closure(scope: Scope, node: ir.Closure) -> TypedExpression:
    """Octave captures values and Python variables, so one that changes later becomes a default."""
    compiled, body = scope.compile_closure(node)
    body = _restore_rank(scope, node.function, compiled, body)
    loops = [outer for outer in scope.index.get_ancestors(node) if isinstance(outer, ir.Loop)]
    in_loops = find_assigned(ir.walk(*loops))
    is_consumed = (
        isinstance(scope.index.parents.get(node), ir.CallBuiltin)
        and not scope.get_observed(scope.index.parents[node]).classes & t.CONTAINER
    )
    defaults = []
    for code in dict.fromkeys(part for part in py.walk(body) if variables.get_storage_of(part)):
        storage = code.function
        name = storage.web.name
        is_changed = (REBIND, name) in scope.later and not is_consumed or name in in_loops
        if storage.web in scope.storages and (is_changed or variables.is_shared(scope, name)):
            value = TypedExpression(code, storage.representation)
            is_written = (
                (WRITE, name) in scope.later and not is_consumed and copies.is_mutable(value)
            )
            is_written |= variables.is_list(scope, storage, None)
            defaults.append(
                py.keyword(code.text, copies.emit_copy(value, 3).code if is_written else code)
            )
    code = py.lambda_of([*compiled.parameters, *defaults], body)
    if Callee(node.function) in _find_printed_targets(scope):
        code = py.call("octave_compat.name_function", code, py.text(node.text))
    return TypedExpression(code, r.make_function(len(compiled.signatures[0].results)))


def needs_text(function: ir.Function, call: ir.Node) -> bool:
    """Whether a call of `func2str` is used for more than a test of a function's name."""
    parent = get_index(function).parents.get(call)
    return not is_builtin_call(parent, "strcmp", "strfind") or not any(
        isinstance(item, ir.String) and item.value.isidentifier() for item in parent.arguments
    )


def _find_printed_targets(scope: Scope) -> set[Hashable]:
    """The functions whose text a recorded call of `func2str` took, and could not have inferred."""
    if _find_printed_targets not in scope.cache:
        targets: set[Hashable] = scope.cache.setdefault(_find_printed_targets, set())
        for function in scope.program.functions:
            for node in get_index(function).nodes:
                if is_builtin_call(node, "func2str") and needs_text(function, node):
                    (handle,) = node.arguments
                    if not get_constant_handle(function, handle):
                        targets |= scope.get_observed(handle).targets
    return scope.cache[_find_printed_targets]


def get_constant_handle(function: ir.Function, node: ir.Node) -> ir.Closure | ir.NamedHandle | None:
    """The literal that `node` is, or that is the only value of that variable."""
    if isinstance(node, ir.Variable) and node.name not in function.parameters:
        index = get_index(function)
        statements = [
            index.parents[item]
            for item in index.references[node.name]
            if item in get_targets(index.parents[item])
        ]
        if len(statements) == 1 and isinstance(statements[0], ir.Assign):
            node = statements[0].value
    return node if isinstance(node, ir.Closure | ir.NamedHandle) else None


def _restore_rank(
    scope: Scope, function: ir.Function, compiled: CompiledFunction, result: Code
) -> Code:
    """For a function that widens its values: `result` in the representation of its own shape."""
    recorded = scope.observations.calls.get(function, [])
    for arguments in zip(*(call.arguments for call in recorded), strict=False):
        if compiled.is_joined and {Shape.ROW, Shape.COLUMN} <= set(map(r.get_shape, arguments)):
            raise NoStandaloneForm("a function handle takes both rows and columns")
    if len(compiled.signatures) > 1 and not compiled.is_joined:
        return result  # each signature has its own results
    held = compiled.signatures[0].results
    outputs = zip(*(call.results for call in recorded), strict=False)
    is_widened = any(
        own.kind is Kind.NUMERIC
        and seen.classes
        and r.get_shape(seen) not in (own.shape, Shape.EMPTY)
        for own, alternatives in zip(held, outputs, strict=False)
        for seen in sum(alternatives, ())
    )
    if is_widened and len(held) > 1:
        raise NoStandaloneForm("the outputs of a function handle have several shapes")
    return py.subscript(py.call("np.squeeze", result), py.tuple_of([])) if is_widened else result


def _is_used_as_text(function: ir.Function, read: ir.Node) -> bool:
    """Whether the value, or a part of it, is passed to a builtin that takes text."""
    parents = get_index(function).parents
    parent = parents[read]
    consumer = parents[parent] if isinstance(parent, ir.Index) and parent.base is read else parent
    return is_builtin_call(consumer, *_TEXT_FUNCTIONS)


def guess_parameters(function: ir.Function) -> tuple[Representation, ...]:
    """For a function that no run called: scalars, unless the body treats one otherwise."""
    index, guesses = get_index(function), []
    for name in function.parameters:
        guess = r.FLOAT
        for read in index.references.get(name, ()):
            match parent := index.parents[read]:
                case ir.Index(base, subscripts) if base is read:
                    guess = r.join(guess, r.MATRIX if subscripts[1:] else r.COLUMN)
                case ir.Content(base) | ir.Field(base) if base is read:
                    guess = r.LIST if isinstance(parent, ir.Content) else r.STRUCT
                case _ if is_builtin_call(parent, *_VECTOR_FUNCTIONS):
                    guess = r.join(guess, r.COLUMN)
                case _ if is_builtin_call(parent, *_MATRIX_FUNCTIONS):
                    guess = r.join(guess, r.MATRIX)
        is_text = any(_is_used_as_text(function, read) for read in index.references.get(name, ()))
        guesses.append(r.TEXT if is_text and guess.kind is Kind.NUMERIC else guess)
    return tuple(guesses)


def _emit_function_handle(scope: Scope, function: ir.Function) -> TypedExpression:
    compiled, code = scope.project.get_interface(function), emit_function_name(function)
    arguments = py.prefix("*", Code("atom", "arguments", function=variables.LOCAL))
    code = _make_callable(
        [arguments], _restore_rank(scope, function, compiled, py.call(code, arguments))
    )
    return TypedExpression(code, r.make_function(len(function.outputs)))


def emit_named_handle(scope: Scope, node: ir.NamedHandle) -> TypedExpression:
    if node.function:
        return _emit_function_handle(scope, node.function)
    candidates = set()
    if node.is_builtin and (signatures := _list_builtin_signatures(scope, node.name)):
        candidates = {_wrap_builtin(scope, node, signature) for signature in signatures}
    elif node.is_builtin:  # only a library calls it
        row = t.MATRIX.with_shape(t.ONE, t.ANY_EXTENT)
        wrappers = (_wrap_builtin(scope, node, [row] * count) for count in (1, 2))
        candidates = {next(filter(None, wrappers), None)}
    # A form such as `cellfun` may still inline a handle that has no form of its own.
    refusal = Code("atom", f"a handle to {node.name}", function=REFUSAL)
    code = candidates.pop() if len(candidates) == 1 else None
    return TypedExpression(code or refusal, r.make_function(1))


def _list_builtin_signatures(scope: Scope, name: str) -> set[tuple[t.ValueType, ...]]:
    """The arguments of each recorded call through a handle that may be to the builtin `name`."""
    if (key := (_list_builtin_signatures, name)) not in scope.cache:
        signatures: set[tuple[t.ValueType, ...]] = scope.cache.setdefault(key, set())
        for node in scope.observations.values:
            match node:
                case ir.Index(base, operands) | ir.CallBuiltin([base, *operands], _, "feval") if (
                    name in scope.get_observed(base).targets
                ):
                    types = map(scope.observations.get_alternatives, operands)
                    signatures.update(product(*types))
    return scope.cache[key]


def _wrap_builtin(
    scope: Scope, node: ir.NamedHandle, parameters: Sequence[t.ValueType]
) -> Code | None:
    if len(parameters) > len(_PARAMETER_NAMES):
        return None
    arguments = [
        TypedExpression(
            Code("atom", name, function=variables.LOCAL), r.get_representation(seen), observed=seen
        )
        for name, seen in zip(_PARAMETER_NAMES, parameters, strict=False)
    ]
    outer, scope.is_polymorphic = scope.is_polymorphic, True
    try:
        with scope.forbid_lines():
            body = get_first(scope.call_form(node.name, arguments, node, [True])).code
    except NoStandaloneForm, ValueError, IndexError:  # the last two for a wrong number of arguments
        return None
    finally:
        scope.is_polymorphic = outer
    return _make_callable([argument.code for argument in arguments], body)


def get_lambda_parameters(function: Code) -> list[Code]:
    """Those that have no default; none for any other code than a lambda."""
    parts = function.parts[:-1] if function.kind == "lambda" else ()
    return [part for part in parts if part.kind == "atom"]


def _make_callable(parameters: list[Code], body: Code) -> Code:
    is_direct = body[:2] == ("call", "()") and list(body.parts[1:]) == parameters
    if is_direct and not any(part in parameters for part in py.walk(body.parts[0])):
        return body.parts[0]
    return py.lambda_of(parameters, body)


def _inline(function: Code, arguments: Sequence[TypedExpression]) -> Code:
    """The body of a lambda with `arguments` for its parameters, or else a call."""
    codes = [py.ungroup(argument.code) for argument in arguments]
    if function.kind != "lambda":
        return py.call(function, *codes)
    *parameters, body = function.parts
    parameters = [item for item in parameters if item.kind != "keyword"]
    if len(parameters) != len(codes) or any(item.kind != "atom" for item in parameters):
        return py.call(function, *codes)
    parts = list(py.walk(body))
    bound = {
        part.text
        for part in parts
        if part.kind == "atom" and part not in parameters and not variables.get_storage_of(part)
    }
    for parameter, code in zip(parameters, codes, strict=True):
        is_captured = any(
            part.kind == "atom" and part.text in bound and part.function == variables.LOCAL
            for part in py.walk(code)
        )
        if is_captured or (
            parts.count(parameter) > 1
            and (not integers.is_pure(code) or len(list(py.walk(code))) > 8)
        ):
            return py.call(function, *codes)
    replacements = dict(zip(parameters, codes, strict=True))
    replacements |= {
        py.call("int", parameter): code
        for parameter, code, argument in zip(parameters, codes, arguments, strict=True)
        if argument.dtype == "int"
    }
    return py.substitute(body, replacements)


def _list_recorded_calls(scope: Scope, handle: TypedExpression) -> list[ObservedCall]:
    targets = [target.function for target in handle.observed.targets if isinstance(target, Callee)]
    return [call for function in targets for call in scope.observations.calls.get(function, ())]


def _get_recorded(
    scope: Scope, handle: TypedExpression, argument_count: int
) -> tuple[list[Representation | None], list[Representation | None]]:
    """How the functions behind `handle` take each argument and give each output, if they agree."""
    recorded = [
        call
        for call in _list_recorded_calls(scope, handle)
        if len(call.arguments) == argument_count
    ]

    def get_common(types: Sequence[t.ValueType]) -> Representation | None:
        found = {r.get_representation(item) for item in types if item.classes}
        return found.pop() if len(found) == 1 else None

    arguments = [
        get_common([call.arguments[index] for call in recorded]) for index in range(argument_count)
    ]
    outputs = zip(*(call.results for call in recorded), strict=False)
    return arguments, [get_common(sum(alternatives, ())) for alternatives in outputs]


def _convert_argument(
    scope: Scope, value: TypedExpression, recorded: Representation | None
) -> TypedExpression:
    if value.kind is Kind.FUNCTION:
        return conversions.convert(value, r.make_function(1))
    if not value.is_numeric or value.code[:2] == ("prefix", "*"):
        return value
    alternatives = scope.observations.get_alternatives(value.node) if value.node else ()
    expected = get_observed_representation(alternatives) or recorded
    is_variant = scope.is_polymorphic and value.shape in map(r.get_shape, alternatives)
    if expected and expected.kind is Kind.NUMERIC and not is_variant:
        value = conversions.to_shape(value, expected.shape)
    return (
        conversions.to_dtype(value, "float")
        if value.dtype == "int" and not value.is_scalar
        else value
    )


def emit_handle_call(
    scope: Scope,
    handle: TypedExpression,
    arguments: Sequence[TypedExpression],
    results: Sequence[Representation | None],
    node: ir.Node | None = None,
) -> Result:
    """A result that is None is as recorded. With no `results`, every output is returned."""
    definition = handle.node and scope.get_definition(handle.node)
    if isinstance(definition, ir.NamedHandle) and definition.is_builtin:
        return _call_builtin(scope, handle, definition, arguments, len(results), node or definition)
    is_direct = isinstance(handle.node, ir.NamedHandle) and all(
        argument.kind is not Kind.MIXED and not scope.is_polymorphic for argument in arguments
    )
    if is_direct and isinstance(definition, ir.NamedHandle) and definition.function:
        return calls.emit_user_call(
            scope, node or definition, definition.function, arguments, len(results)
        )
    if handle.kind not in (Kind.FUNCTION, Kind.MIXED):
        raise NoStandaloneForm(f"a call to a value of kind {handle.kind}")
    if isinstance(definition, ir.Closure) and node and node not in scope.observations.values:
        _verify_ranks(scope, definition.function, arguments)
    parameters, outputs = _get_recorded(scope, handle, len(arguments))
    converted = [
        _convert_argument(scope, *pair) for pair in zip(arguments, parameters, strict=True)
    ]
    code = _inline(py.ungroup(handle.code), converted)
    count = int(handle.dtype) if handle.dtype else max(len(results), 1)
    representations = [
        (results[index] if index < len(results) else None)
        or (outputs[index] if index < len(outputs) else None)
        or _guess_result(converted)
        for index in range(max(count, 1))
    ]
    if scope.is_polymorphic and representations[0].kind is Kind.NUMERIC:
        representations[0] = _select_variant_result(scope, handle, converted, representations[0])
    if count > 1:
        return Outputs(code, representations)
    result, shapes = (
        TypedExpression(code, representations[0]),
        _list_result_shapes(scope, handle, converted),
    )
    return access.widen_rank(result, shapes) if len(shapes) > 1 else result


def _verify_ranks(scope: Scope, closure: ir.Function, arguments: Sequence[TypedExpression]) -> None:
    """A lambda that was emitted for scalars may compute something else on an array."""
    recorded = scope.observations.calls.get(closure, [])
    for index, argument in enumerate(arguments):
        passed = [call.arguments[index] for call in recorded if call.arguments[index:]]
        is_array = argument.is_numeric and not argument.is_scalar
        if is_array and passed and all(item.is_scalar for item in passed):
            raise NoStandaloneForm("a handle takes an array here, but a scalar in every run")


def _call_builtin(
    scope: Scope,
    handle: TypedExpression,
    definition: ir.NamedHandle,
    arguments: Sequence[TypedExpression],
    output_count: int,
    node: ir.Node,
) -> Result:
    """Through the variable that holds the handle, if that computes the same."""
    result = scope.call_form(definition.name, arguments, node, [True] * output_count)
    if handle.node is definition or not isinstance(result, TypedExpression):
        return result
    if _inline(emit_named_handle(scope, definition).code, arguments) != result.code:
        return result
    return result._replace(code=_inline(py.ungroup(handle.code), arguments))


def _list_result_shapes(
    scope: Scope, handle: TypedExpression, arguments: Sequence[TypedExpression]
) -> set[Shape]:
    """Of the first output, in the recorded calls whose arguments had these shapes."""
    shapes = [argument.shape for argument in arguments]
    return {
        r.get_shape(result)
        for call in _list_recorded_calls(scope, handle)
        if list(map(r.get_shape, call.arguments)) == shapes
        for result in sum(call.results[:1], ())
    }


def _select_variant_result(
    scope: Scope,
    handle: TypedExpression,
    arguments: Sequence[TypedExpression],
    joined: Representation,
) -> Representation:
    """The first output's shape for arguments of just these shapes, if the recorded calls agree."""
    result_shapes = _list_result_shapes(scope, handle, arguments)
    if not result_shapes and any(isinstance(target, str) for target in handle.observed.targets):
        guess = _guess_result(arguments).shape  # a builtin, which is probably elementwise
        result_shapes = {guess} if r.join_shapes(guess, joined.shape) is joined.shape else set()
    return joined.with_shape(*result_shapes) if len(result_shapes) == 1 else joined


def _guess_result(arguments: Sequence[TypedExpression]) -> Representation:
    shapes = [
        argument.representation.with_dtype("float") for argument in arguments if argument.is_numeric
    ]
    return r.join_all([r.FLOAT, *shapes])


def call_handle(
    scope: Scope,
    handle: TypedExpression,
    arguments: Sequence[TypedExpression],
    results: Sequence[Representation],
) -> Code:
    result = emit_handle_call(scope, handle, arguments, [None] * len(results))
    if result == ():
        return py.NONE
    if not isinstance(result, Outputs):
        values = [result] if isinstance(result, TypedExpression) else list(result)
        codes = [
            _fit_result(value, expected) for value, expected in zip(values, results, strict=False)
        ]
        return py.tuple_of(codes) if codes[1:] else (codes or [values[0].code])[0]
    if len(results) == 1:
        return _fit_result(get_first(result), results[0])
    is_all = not results or len(results) == len(result.representations)
    return (
        result.code
        if is_all
        else py.subscript(result.code, py.slice_of(None, py.integer(len(results))))
    )


def _fit_result(value: TypedExpression, expected: Representation) -> Code:
    if value.is_numeric and expected.kind is Kind.NUMERIC and expected.shape is not Shape.EMPTY:
        value = conversions.to_shape(value, expected.shape)
    return py.ungroup(value.code)


def adapt_handle(
    scope: Scope,
    handle: TypedExpression,
    arguments: Sequence[Representation],
    results: Sequence[Representation],
) -> Code:
    function = py.ungroup(handle.code)
    names = get_lambda_parameters(function)
    if len(names) != len(arguments):
        stems = ("t", "y") if len(arguments) == 2 else _PARAMETER_NAMES[: len(arguments)]
        names = list(map(scope.create_variable, stems))
    with scope.forbid_lines():
        values = [TypedExpression(name, held) for name, held in zip(names, arguments, strict=True)]
        body = call_handle(scope, handle, values, results)
    defaults = (
        [part for part in function.parts[:-1] if part.kind == "keyword"]
        if function.kind == "lambda"
        else []
    )
    return py.lambda_of([*names, *defaults], body) if defaults else _make_callable(names, body)
