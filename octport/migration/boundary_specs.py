"""The back end's signatures as the specs of `runtime.boundary.standalone_values`.

A `Representation` says nothing of what a container or a handle holds; the recorded types do.
"""

from collections.abc import Sequence

from octport.analysis.observations import ObservedCall
from octport.analysis.type_table import Callee
from octport.backends.numpy import representation as r
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.ir import nodes as ir
from octport.runtime.boundary.standalone_values import Signature, Spec
from octport.types.lattice import join_all
from octport.types.value_type import ValueType
lazy from octport.backends.numpy.project import StandaloneProject

_MAX_HANDLE_DEPTH = 2  # of handles that take or return handles


def create_signatures(
    project: StandaloneProject, function: ir.Function, depth: int = 0
) -> list[Signature]:
    calls = project.observations.calls.get(function, [])
    extra_count = max((len(call.arguments) for call in calls), default=0) - len(function.parameters)
    signatures: list[Signature] = []
    for signature in project.get_signatures(function):
        parameters = [
            _create_spec(project, held, _list_argument_types(calls, index), depth)
            for index, held in enumerate([*signature.parameters, *[r.MIXED] * extra_count])
        ]
        results = [
            _create_spec(project, held, _list_result_types(calls, index), depth)
            for index, held in enumerate(signature.results)
        ]
        signatures += [(parameters, results)] * ((parameters, results) not in signatures)
    return signatures


def _list_argument_types(calls: Sequence[ObservedCall], index: int) -> list[ValueType]:
    return [call.arguments[index] for call in calls if index < len(call.arguments)]


def _list_result_types(calls: Sequence[ObservedCall], index: int) -> list[ValueType]:
    return [item for call in calls for types in call.results[index : index + 1] for item in types]


def _create_spec(
    project: StandaloneProject, held: Representation, types: Sequence[ValueType], depth: int
) -> Spec:
    kind, shape, dtype = held
    joined = join_all(item for item in types if r.get_representation(item).kind is kind)
    match kind:
        case Kind.NUMERIC:
            return str(shape) if dtype == "float" else f"{shape} {dtype}"
        case Kind.TEXT:
            return "lines" if shape is Shape.MATRIX else "text"
        case Kind.CELL:
            content = [joined.content] if joined.content else []
            return "cell", str(shape), _create_own_spec(project, content, depth)
        case Kind.STRUCT:
            specs = {name: _create_own_spec(project, [item], depth) for name, item in joined.fields}
            return (
                "struct",
                str(shape),
                {name: specs[name] for name in specs if specs[name] != "any"},
            )
        case Kind.MAP:
            return ("map",)
        case Kind.MIXED:
            return _create_own_spec(project, types, depth)
        case Kind.FUNCTION if depth < _MAX_HANDLE_DEPTH:
            return "function", _create_handle_signatures(project, joined, dtype, depth + 1)
    return "any"


def _create_own_spec(project: StandaloneProject, types: Sequence[ValueType], depth: int) -> Spec:
    """For a value that is held by its own shape: it only has to orient the vectors."""
    held = r.join_all(map(r.get_representation, types))
    if held.kind not in (Kind.NUMERIC, Kind.TEXT, Kind.MIXED):
        return _create_spec(project, held, types, depth)
    joined = join_all(types)
    may_be_row = joined.rows.low <= 1 < joined.columns.high
    may_be_column = joined.columns.low <= 1 < joined.rows.high
    if held.kind is Kind.TEXT:
        return "lines" if held.shape is Shape.MATRIX else "any"
    return "any" if may_be_row == may_be_column else "any row" if may_be_row else "any column"


def _create_handle_signatures(
    project: StandaloneProject, handle: ValueType, output_count: str, depth: int
) -> list[Signature]:
    """`output_count` is empty for a handle that returns the outputs that were requested of it."""
    signatures: list[Signature] = []
    functions = [target.function for target in handle.targets if isinstance(target, Callee)]
    for function in sorted(functions, key=lambda function: (function.module.stem, function.line)):
        for call in project.observations.calls.get(function, []):
            count = int(output_count) if output_count else sum(map(bool, call.results))
            parameters = [_create_own_spec(project, [item], depth) for item in call.arguments]
            results = [
                _create_own_spec(project, _list_result_types([call], index), depth)
                for index in range(count)
            ]
            signatures += [(parameters, results)] * ((parameters, results) not in signatures)
    return signatures
