"""The annotations of a port's parameters, from the profile and from the parameters' uses."""

from octport.analysis import parameter_constraints as constraints
from octport.analysis.profile import Profile
from octport.backends.python.kinds import KINDS, choose_kind
from octport.backends.python.policy import Signature
from octport.builtins.effects import Effect
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call
from octport.types import value_type as t
from octport.types.value_type import ValueType

_NARROW_CLASSES = t.INTEGER | t.SINGLE


def _get_observed(profile: Profile, function: ir.Function) -> dict[str, ValueType]:
    """A parameter that no caller passes has the type of its default."""
    observed = dict(zip(function.parameters, profile.parameters.get(function, ()), strict=False))
    index = get_index(function)
    for name in function.parameters:
        if not observed.setdefault(name, t.NEVER).classes:
            assignments = (index.parents[node] for node in index.references.get(name, ()))
            first = next(
                (
                    node
                    for node in assignments
                    if isinstance(node, ir.Assign) and getattr(node.target, "name", "") == name
                ),
                None,
            )
            default = profile.get_value_type(function, first.target) if first else t.NEVER
            observed[name] = default if default.is_scalar or default.is_string else t.NEVER
    return observed


def _find_callables(profile: Profile, function: ir.Function, includes_unknown: bool) -> set[str]:
    """The parameters for which `name(x)` is a call or a Map lookup, and no subscript."""
    callables = set()
    for name, observed in _get_observed(profile, function).items():
        classes = observed.classes or t.ANY_CLASS
        is_possible = classes & (t.HANDLE | t.OBJECT) and constraints.may_be_callable(
            function, name
        )
        if classes == t.HANDLE or (includes_unknown and is_possible):
            callables.add(name)
    return callables


def is_subscript(profile: Profile, function: ir.Function, name: str) -> bool:
    """Whether a variable may be used as a subscript, where a mask differs from its doubles."""
    callables = _find_callables(profile, function, constraints.is_added(function, name))
    return constraints.is_used_as_mask(function, name, callables)


def _may_be_mask(profile: Profile, function: ir.Function, name: str) -> bool:
    """Whether a variable reaches a subscript, directly or through copies and calls."""
    return any(
        is_subscript(profile, *variable) for variable in constraints.find_flow(function, name)
    )


def choose_parameter_kinds(profile: Profile, function: ir.Function) -> list[str | None]:
    callables = _find_callables(profile, function, includes_unknown=True)
    observed, kinds = _get_observed(profile, function), []
    for name in function.parameters:
        kind = choose_kind(observed[name], function, name, callables) if name != "~" else None
        declared = KINDS[kind].type if kind else t.UNKNOWN
        # A kind for doubles would turn a mask into indices.
        is_risky = (
            declared.classes == t.DOUBLE
            and not declared.is_scalar
            and _may_be_mask(profile, function, name)
        )
        kinds.append(None if is_risky else kind)
    return kinds


def count_required(profile: Profile, function: ir.Function) -> int:
    """How many parameters need no default: those that every call passes and no test asks about."""
    index, parameters = get_index(function), function.parameters
    observed = profile.parameters.get(function, [])[: len(parameters)]
    optional = [position for position, value in enumerate(observed) if value.may_be_undefined]
    named = {node.name for node in index.nodes if isinstance(node, ir.IsDefined)}
    if index.builtin_effects & Effect.READS_VARIABLES:
        calls = (node for node in index.nodes if is_builtin_call(node, "exist"))
        named.update(
            string.value
            for call in calls
            for string in ir.children(call)
            if isinstance(string, ir.String)
        )
    optional += [position for position, name in enumerate(parameters) if name in named]
    for use in index.references.get("nargin", ()):
        count = list(ir.children(index.get_consumer(use)[0]))[-1]
        optional.append(
            max(int(count.text) - 1, 0)
            if isinstance(count, ir.Constant) and count.text.isdigit()
            else 0
        )
    if any(is_builtin_call(node, "narginchk") for node in index.nodes):
        optional.append(0)
    if all(value == t.UNKNOWN for value in observed):  # no call was seen
        optional.append(
            max(
                (
                    position
                    for position, name in enumerate(parameters, 1)
                    if name in index.read_names
                ),
                default=0,
            )
        )
    return min([*optional, len(parameters)])


def make_signature(profile: Profile, function: ir.Function, kinds: list[str | None]) -> Signature:
    """The annotations also tell what a Python caller's arguments need: orientation and class."""
    observed, annotations = _get_observed(profile, function), []
    for name, kind in zip(function.parameters, kinds, strict=True):
        value = observed[name]
        if kind == "oc.Matrix" and value.is_vector and not value.is_scalar:
            kind = "oc.ColumnOrMatrix" if value.is_column else "oc.RowOrMatrix"
        elif not kind and value.classes & _NARROW_CLASSES and _has_narrow_caller(profile, function):
            kind = "oc.AnyClass"
        annotations.append(kind)
    representations = [KINDS[kind].representation if kind else None for kind in kinds]
    return Signature(annotations, representations, count_required(profile, function))


def _has_narrow_caller(profile: Profile, function: ir.Function) -> bool:
    """Whether a caller of `function` makes values of an integer class or single."""
    constructors = {name for name, classes in t.CLASSES.items() if classes & _NARROW_CLASSES} | {
        "imread",
        "im2uint8",
    }
    return function.kind == "function" and any(
        function.name in symbols.read | symbols.handles and symbols.read & constructors
        for symbols in profile.program.files.symbols.values()
    )
