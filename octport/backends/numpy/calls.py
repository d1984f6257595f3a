"""Calls to the user's functions."""

from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, copies, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.interface import Signature
from octport.backends.numpy.names import emit_function_name, is_reserved
from octport.backends.numpy.program_analysis import CELL_SLOT
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.scope import CompiledFunction, Scope
from octport.backends.numpy.seeds import get_observed_representation
from octport.backends.numpy.stores import to_slot
from octport.backends.numpy.values import Outputs, Result, TypedExpression
from octport.ir import nodes as ir


def _is_match(actual: Representation, expected: Representation) -> bool:
    if actual.shape is Shape.EMPTY or Kind.MIXED in (actual.kind, expected.kind):
        return True
    return actual[:2] == expected[:2] and (
        actual.kind is not Kind.NUMERIC or r.join_dtypes(actual.dtype, expected.dtype) is not None
    )


def get_seen_representation(scope: Scope, value: TypedExpression) -> Representation:
    """What the recorded values needed, which may be less than `value` can hold."""
    alternatives = scope.observations.get_alternatives(value.node) if value.node else ()
    return get_observed_representation(alternatives) or value.representation


def _select_signature(
    scope: Scope,
    function: ir.Function,
    callee: CompiledFunction,
    arguments: Sequence[TypedExpression],
) -> Signature:
    own = [argument.representation for argument in arguments]
    seen = [get_seen_representation(scope, argument) for argument in arguments]

    def find_match(actual: list[Representation]) -> Signature | None:
        return next(
            (
                signature
                for signature in callee.signatures
                if all(map(_is_match, actual, signature.parameters, strict=False))
            ),
            None,
        )

    def can_hold(signature: Signature) -> bool:
        pairs = zip(seen, signature.parameters, strict=False)
        return all(
            r.join(actual, expected)[:2] == expected[:2] or _is_match(actual, expected)
            for actual, expected in pairs
        )

    if found := find_match(own) or scope.project.accepts(function, own) or find_match(seen):
        return found
    if found := next(filter(can_hold, callee.signatures), None):
        return found
    raise NoStandaloneForm(
        f"{function.name} is called with arguments of other shapes than it was recorded with"
    )


def _convert_argument(value: TypedExpression, expected: Representation, accepts_ints: bool) -> Code:
    if accepts_ints and (value.dtype, expected.dtype) == ("int", "float"):
        expected = expected.with_dtype("int")
    if value.dtype == "complex" and expected.dtype == "float":  # it was real in every run
        expected = expected.with_dtype("complex")
    if value.is_numeric and expected.dtype == "complex" and value.dtype in ("int", "float"):
        expected = expected.with_dtype("float")
    if value.is_numeric and expected.dtype == "bool" and value.dtype != "bool":
        raise NoStandaloneForm("a number is passed where only logical values were recorded")
    return py.ungroup(conversions.convert(value, expected).code)


def emit_user_call(
    scope: Scope,
    node: ir.Node,
    function: ir.Function,
    arguments: Sequence[TypedExpression],
    nargout: int,
) -> Result:
    fixed = list(arguments[: len(function.parameters)])
    starred = [argument.code[:2] == ("prefix", "*") for argument in fixed]
    fixed = fixed[: starred.index(True)] if any(starred) else fixed
    callee = scope.project.get_interface(function, [argument.representation for argument in fixed])
    signature = _select_signature(scope, function, callee, fixed)
    codes = [
        _convert_argument(value, expected, index in callee.int_array_parameters)
        for index, (value, expected) in enumerate(zip(fixed, signature.parameters, strict=False))
    ]
    if len(codes) < len(fixed):
        raise NoStandaloneForm(
            f"{function.name} is called with more arguments than it was recorded with"
        )
    codes += [
        extra.code if extra.code[:2] == ("prefix", "*") else to_slot(scope, CELL_SLOT, extra)
        for extra in arguments[len(fixed) :]
    ]
    keywords = (
        {"nargout": py.integer(nargout)}
        if callee.takes_nargout and nargout != len(function.outputs)
        else {}
    )
    code = py.call(emit_function_name(function), *codes, **keywords)
    code = code._replace(function=copies.Origins(tuple(callee.fresh_outputs)))
    if not signature.results and not scope.can_add_lines:
        return TypedExpression(code, r.MIXED)
    if not signature.results:
        scope.add_line(code)
        return ()
    if len(signature.results) > 1:
        return Outputs(code, signature.results)
    result = TypedExpression(code, signature.results[0])
    seen = scope.get_expected(node)
    has_array = any(not argument.is_scalar for argument in fixed)
    if (
        callee.is_joined
        and seen
        and seen.kind is Kind.NUMERIC is result.kind
        and seen.shape is not Shape.EMPTY
    ):
        is_narrower = r.join_shapes(seen.shape, result.shape) is result.shape
        if is_narrower and (scope.function.is_script or scope.is_closed or not has_array):
            return conversions.to_shape(result, seen.shape)
    return result


def emit_unresolved_call(
    scope: Scope, node: ir.DynamicCall, arguments: Sequence[TypedExpression], nargout: int
) -> Result:
    """Of a function that a script defines, or else of a name that raises as it does in Octave."""
    name, program = node.name, scope.program
    defined = [item for item in program.functions if item.name == name and not item.is_script]
    if len(defined) == 1 and defined[0].module is scope.function.module:
        return emit_user_call(scope, node, defined[0], arguments, nargout)
    may_exist = defined or name in program.files.paths or scope.observations.get_alternatives(node)
    if may_exist or is_reserved(name) or scope.function.exports_variables:
        raise NoStandaloneForm(f"{name} is neither a variable nor a function that can be imported")
    code = Code("atom", name, function=variables.LOCAL)
    code = py.call(code, *(py.ungroup(item.code) for item in arguments)) if arguments else code
    if not nargout:
        scope.add_line(code)
        return ()
    return Outputs(code, [r.FLOAT] * nargout) if nargout > 1 else TypedExpression(code, r.FLOAT)
