"""Rules for the builtins behind Octave's operators and brackets."""

from octport.builtins.rules.base import CallSite, Outputs, TypeRule, Use, type_rule
from octport.types import arithmetic, construction
from octport.types import value_type as t
from octport.types.value_type import ValueType

_KEEP_STORAGE = ("plus", "minus", "mtimes", "mrdivide", "mldivide", "mpower")


@type_rule(Use.NUMBERS)
def binary_arithmetic(site: CallSite) -> Outputs:
    if len(site.arguments) != 2:
        return None
    result = arithmetic.infer_operator(site.name, *site.arguments)
    if site.name == "mpower" and not result.is_scalar and arithmetic.may_be_zero(site.arguments[1]):
        return site.mark_compact(site.inherit_storage(result))  # the identity
    return site.inherit_storage(result) if site.name in _KEEP_STORAGE else result


@type_rule()
def comparison(site: CallSite) -> Outputs:
    is_binary = len(site.arguments) == 2
    return arithmetic.infer_comparison(site.name, *site.arguments) if is_binary else None


@type_rule()
def binary_logic(site: CallSite) -> Outputs:
    is_binary = len(site.arguments) == 2
    return arithmetic.broadcast(t.LOGICALS, *site.arguments) if is_binary else t.LOGICALS


@type_rule()
def negation(site: CallSite) -> Outputs:
    if len(site.arguments) != 1:
        return None
    operand = site.arguments[0]
    result = t.LOGICALS.with_shape_of(operand)
    if operand.constant is None:
        return result
    return result._replace(low=int(not operand.constant), high=int(not operand.constant))


@type_rule(Use.NUMBERS)
def unary_sign(site: CallSite) -> Outputs:
    if len(site.arguments) != 1:
        return None
    operand = site.arguments[0]
    factor = t.make_constant(-1 if site.name == "uminus" else 1)
    return site.inherit_storage(arithmetic.infer_elementwise("times", factor, operand))


@type_rule()
def transposition(site: CallSite) -> Outputs:
    if len(site.arguments) != 1 or (operand := site.arguments[0]).classes & t.OBJECT:
        return None
    if operand.is_scalar:
        return operand.as_scalar()._replace(symbol=operand.symbol)
    return site.inherit_storage(operand.with_shape(operand.columns, operand.rows))


@type_rule(Use.BOUND)
def numeric_range(site: CallSite) -> Outputs:
    match site.arguments:
        case [start, stop]:
            return site.mark_compact(construction.infer_range(start, t.make_constant(1), stop))
        case [start, step, stop]:
            return site.mark_compact(construction.infer_range(start, step, stop))
    return None


def concatenation(is_horizontal: bool) -> TypeRule:
    def infer(site: CallSite) -> ValueType:
        result = construction.infer_concatenation(site.arguments, is_horizontal)
        is_copy = len(site.arguments) == 1 and not getattr(site.origin, "is_syntax", False)
        return site.inherit_storage(result) if is_copy else result

    return TypeRule(infer)
