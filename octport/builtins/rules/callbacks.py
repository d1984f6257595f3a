"""Rules for functions that call a handle. Each one reports every call that it may make."""

from collections.abc import Sequence

from octport.builtins.rules.base import CallSite, Outputs, Use, type_rule
from octport.types import arithmetic
from octport.types import value_type as t
from octport.types.value_type import ValueType
lazy from octport.types.lattice import join, join_all, limit_depth
lazy from octport.types.symbols import remove_symbols

# What `cellfun` gives for the functions that it knows by name.
_NAMED_QUERIES: dict[str | None, ValueType] = {
    "isempty": t.LOGICALS,
    "length": t.COUNT,
    "numel": t.COUNT,
}


def _has_handle(site: CallSite, argument_count: int) -> bool:
    return len(site.arguments) >= argument_count and site.arguments[0].classes == t.HANDLE


def _invoke_handle(site: CallSite, arguments: Sequence[ValueType], nargout: int = 1) -> ValueType:
    outputs = site.invoke(site.arguments[0], arguments, nargout)
    return outputs[0] if outputs else t.UNKNOWN


@type_rule(Use.CLASS)
def forwarded_call(site: CallSite) -> Outputs:
    """`feval`."""
    if not _has_handle(site, 1):
        return None
    return site.invoke(site.arguments[0], site.arguments[1:], site.nargout)


def get_broadcast_operator(arguments: Sequence[ValueType]) -> str | None:
    """The operator of `bsxfun(@operator, a, b)`, if it broadcasts in the same way by itself."""
    if len(arguments) != 3 or arguments[0].classes != t.HANDLE or len(arguments[0].targets) != 1:
        return None
    (name,) = arguments[0].targets
    is_comparison = name in ("eq", "ne", "lt", "le", "gt", "ge")
    is_arithmetic = arithmetic.get_elementwise_form(str(name), t.UNKNOWN, t.UNKNOWN) == name
    return str(name) if is_comparison or is_arithmetic else None


@type_rule()
def broadcast_call(site: CallSite) -> Outputs:
    if get_broadcast_operator(site.arguments) is None:
        return None
    return _invoke_handle(site, site.arguments[1:])


@type_rule()
def mapped_call(site: CallSite) -> Outputs:
    """`arrayfun` and `cellfun`, with no option other than `UniformOutput`."""
    arrays, is_uniform = site.arguments[1:], True
    if len(arrays) > 2 and (arrays[-2].text or "").lower() == "uniformoutput":
        if arrays[-1].constant is None:
            return None
        arrays, is_uniform = arrays[:-2], arrays[-1].constant != 0
    may_have_options = len(arrays) > 2 and arrays[-2].classes & t.CHAR
    if not arrays or may_have_options or not site.nargout:
        return None
    shape = join_all(arrays)
    is_by_name = site.name == "cellfun" and site.arguments[0].text in _NAMED_QUERIES
    if is_by_name and len(site.arguments) == 2 and shape.classes == t.CELL:
        return _NAMED_QUERIES[site.arguments[0].text].with_shape_of(shape)
    if not _has_handle(site, 2) or any(array.classes & t.OBJECT for array in arrays):
        return None
    passed = [
        array.as_scalar() if site.name == "arrayfun" else _get_content(array) for array in arrays
    ]
    results = map(remove_symbols, site.invoke(site.arguments[0], passed, site.nargout))
    return [
        (
            _gather(result, shape) if is_uniform else limit_depth(t.make_cells(result.as_defined()))
        ).with_shape_of(shape)
        for result in results
    ] or (None if is_uniform else t.CELLS.with_shape_of(shape))


def _get_content(cells: ValueType) -> ValueType:
    return cells.content if cells.content and cells.content.classes else t.UNKNOWN


def _gather(result: ValueType, shape: ValueType) -> ValueType:
    """The elements of an array of scalar results. The first decides the class."""
    if result.classes.bit_count() != 1:
        result = join(result, t.make_elements(result.classes or t.ANY_CLASS, result.complexity))
    return join(result, t.EMPTY) if shape.may_be_empty else result


@type_rule()
def vector_search(site: CallSite) -> Outputs:
    """`fminunc`, `fminsearch` and `fsolve`."""
    if not _has_handle(site, 2) or site.arguments[3:]:
        return None
    if not (site.arguments[1].classes == t.DOUBLE and site.arguments[1].is_real):
        return None
    point = t.make_doubles().with_shape_of(site.arguments[1])
    _invoke_handle(site, [point])
    _invoke_handle(site, [point], 2)
    return point, t.UNKNOWN if site.name == "fsolve" else t.NUMBER


@type_rule()
def scalar_search(site: CallSite) -> Outputs:
    """`fzero`, `fminbnd` and `quad`."""
    others = site.arguments[1:]
    if not _has_handle(site, 2) or not all(x.is_real or x.classes == t.STRUCT for x in others):
        return None
    _invoke_handle(site, [t.NUMBER])
    return t.NUMBER


@type_rule()
def vectorized_integral(site: CallSite) -> Outputs:
    if not _has_handle(site, 3) or not all(bound.is_real for bound in site.arguments[1:]):
        return None
    values = _invoke_handle(site, [t.make_doubles().with_shape(t.ANY_EXTENT, t.ONE)])
    complexity = values.complexity if values.is_a(t.NUMERIC) else t.COMPLEX
    return t.NUMBER._replace(complexity=complexity), t.NUMBER


@type_rule()
def initial_value_problem(site: CallSite) -> Outputs:
    """Further arguments would be passed to the handle, so only options may follow the problem."""
    is_lsode = site.name == "lsode"
    options = site.arguments[3:]
    if not _has_handle(site, 3) or options[1:] or any(x.classes != t.STRUCT for x in options):
        return None
    start = site.arguments[1 if is_lsode else 2]
    if site.nargout != (1 if is_lsode else 2) or start.classes != t.DOUBLE:
        return None

    def infer_slope(state: ValueType) -> ValueType:
        return _invoke_handle(site, [state, t.NUMBER] if is_lsode else [t.NUMBER, state])

    state = t.make_doubles(complexity=start.complexity).with_shape(start.numel, t.ONE)
    if not infer_slope(state).is_real:  # a complex slope makes the next state complex
        state = state._replace(complexity=t.COMPLEX)
        infer_slope(state)
    table = state.with_shape(t.ANY_EXTENT, start.numel)
    return table if is_lsode else (t.make_doubles().with_shape(t.ANY_EXTENT, t.ONE), table)
