"""A function's annotations, and the line of its docstring that gives the shapes."""

from collections.abc import Iterable, Sequence

from octport.analysis.observations import ObservedCall
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy.function_emitter import FunctionEmitter
from octport.backends.numpy.interface import Signature
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.ir import nodes as ir
from octport.ir.queries import get_targets, is_builtin_call
from octport.types.lattice import join_all
from octport.types.value_type import Extent, ValueType

_ANNOTATIONS = {Kind.CELL: "list", Kind.FUNCTION: "collections.abc.Callable", Kind.MAP: "dict"}
_LETTERS = "mnkpqrstuvw"
_MAX_NAME_LENGTH = 20
_MAX_ROW_WIDTH = 84  # within a docstring
_SIZE_QUERIES = ("size", "length", "numel", "rows", "columns")

type _Length = tuple[float, float]  # the least and the greatest that was recorded


def _get_annotation(representation: Representation) -> str:
    is_scalar = representation.shape is Shape.SCALAR
    if representation.kind is Kind.NUMERIC:
        return conversions.emit_dtype(representation.dtype).text if is_scalar else "np.ndarray"
    if representation.kind is Kind.TEXT:
        return "str" if representation.shape is Shape.ROW else "list"
    if representation.kind is Kind.STRUCT:
        return "types.SimpleNamespace" if is_scalar else "list"
    return _ANNOTATIONS.get(representation.kind, "object")


def emit_annotation(representations: Iterable[Representation], may_be_none: bool) -> Code:
    names = sorted(set(map(_get_annotation, representations)))
    code, *others = map(
        py.atom, ["object"] if "object" in names else names + ["None"] * may_be_none
    )
    for other in others:
        code = py.binary("|", code, other)
    return code


class _LengthNames:
    """Lengths that were equal in every recorded call get one name, the code's own if it has one."""

    def __init__(self, emitter: FunctionEmitter, calls: Sequence[ObservedCall]) -> None:
        self.names: dict[_Length, str] = {}
        self.taken = set(emitter.function.variables)
        self.own_names: dict[_Length, str] = {}
        for index, storage in enumerate(emitter.get_parameter_storages()):
            if storage.representation.dtype == "int":
                self._offer(
                    storage.web.name,
                    join_all(call.arguments[index] for call in calls if call.arguments[index:]),
                )
        for node in emitter.function.body:
            is_assignment = isinstance(node, ir.Assign | ir.MultiAssign)
            if is_assignment and is_builtin_call(node.value, *_SIZE_QUERIES):  # type: ignore[attr-defined]
                for target in get_targets(node):
                    if isinstance(target, ir.Variable):
                        self._offer(target.name, emitter.get_observed(target))
        # The data matrix is (m, n), and other lengths follow from it.
        matrices = [
            item
            for call in calls[:1]
            for item in call.arguments
            if item.rows.low > 1 < item.columns.low
        ]
        for matrix in sorted(matrices, key=lambda item: -item.rows.high)[:1]:
            index = calls[0].arguments.index(matrix)
            joined = join_all(call.arguments[index] for call in calls if call.arguments[index:])
            if joined.is_2d:
                self.get_name(joined.rows)
                self.get_name(joined.columns)
        for storage in emitter.get_output_storages():
            proved = join_all(map(emitter.get_type, storage.web.definitions))
            for extent in (proved.rows, proved.columns) if proved.classes else ():
                if 1 < extent.low == extent.high and not storage.web.is_parameter:
                    self.names.setdefault((extent.low, extent.high), f"{extent.low:g}")

    def _offer(self, name: str, observed: ValueType) -> None:
        if observed.is_scalar and len(name) <= _MAX_NAME_LENGTH:
            self.own_names.setdefault((observed.low, observed.high), name)

    def get_name(self, extent: Extent) -> str:
        length, shorter = (extent.low, extent.high), (extent.low - 1, extent.high - 1)
        known = self.names | self.own_names
        if length in known:
            return known[length]
        if shorter in known and known[shorter].isidentifier():
            return f"{known[shorter]} + 1"
        letter = next((letter for letter in _LETTERS if letter not in self.taken), "_")
        self.taken.add(letter)
        return self.names.setdefault(length, letter)


def _describe(
    names: _LengthNames, representations: set[Representation], types: Sequence[ValueType]
) -> str:
    """Empty for what is never an array."""
    shapes = {item.shape for item in representations if item.kind is Kind.NUMERIC} - {Shape.EMPTY}
    if not shapes - {Shape.SCALAR} or not (observed := join_all(types)).classes:
        return ""
    if shapes <= {Shape.ROW, Shape.COLUMN}:
        lengths = [item.numel for item in types if item.numel.high]
        extent = Extent(
            min((item.low for item in lengths), default=0),
            max((item.high for item in lengths), default=0),
        )
        return f"({names.get_name(extent)},)"
    if shapes == {Shape.MATRIX}:
        if observed.rows == observed.columns and any(item.rows != item.columns for item in types):
            return "2-D"
        return f"({names.get_name(observed.rows)}, {names.get_name(observed.columns)})"
    ranks = {Shape.SCALAR: "scalar", Shape.MATRIX: "2-D", Shape.ND: "N-D"}
    return " or ".join(dict.fromkeys(ranks.get(shape, "1-D") for shape in Shape if shape in shapes))


def describe_shapes(
    emitter: FunctionEmitter, signatures: Sequence[Signature], parameter_names: Sequence[str]
) -> str:
    """As in "Shapes: X (m, n), y (m,) -> w (n + 1,)"; empty if there are no arrays."""
    function = emitter.function
    calls = emitter.observations.calls.get(function, [])
    names = _LengthNames(emitter, calls)
    sides: tuple[list[str], list[str]] = ([], [])
    for index, name in enumerate(parameter_names):
        types = [call.arguments[index] for call in calls if call.arguments[index:]]
        if text := _describe(names, {item.parameters[index] for item in signatures}, types):
            sides[0].append(f"{name} {text}")
    for index, name in enumerate(function.outputs):
        types = [
            item
            for call in calls
            for alternatives in call.results[index : index + 1]
            for item in alternatives
            if item.classes
        ]
        if text := _describe(names, {item.results[index] for item in signatures}, types):
            sides[1].append(f"{name} {text}")
    arguments, results = map(", ".join, sides)
    if not arguments:
        return results and f"Returns {results}"
    if len(row := f"Shapes: {arguments}{' -> ' * bool(results)}{results}") <= _MAX_ROW_WIDTH:
        return row
    return "\n".join([f"Shapes: {arguments}", *[f"    -> {results}"] * bool(results)])
