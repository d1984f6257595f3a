"""Rules for matrix algebra, transforms and polynomials."""

from math import inf, ulp

from octport.builtins.rules.base import CallSite, Outputs, TypeRule, Use, type_rule
from octport.types import value_type as t
from octport.types.lattice import join_extents
from octport.types.value_type import Extent, ValueType


def _get_elements(site: CallSite, count: int) -> ValueType | None:
    """What arithmetic on the first `count` arguments gives, if they are double or logical."""
    operands = site.arguments[:count]
    if not 0 < len(operands) == count or not all(x.is_a(t.DOUBLE_OR_LOGICAL) for x in operands):
        return None
    return t.make_doubles(complexity=max(operand.complexity for operand in operands))


def computed(
    *shapes: ValueType | int,
    is_complex: bool = False,
    is_compact: bool = False,
    has_options: bool = False,
) -> TypeRule:
    """Doubles from doubles, which are real if those are, unless `is_complex`.

    Each output has the shape of a type, or of the argument at an index. By default there is one
    output, which is a matrix if the arguments are. `has_options`: strings may follow the operands.
    """

    def infer(site: CallSite) -> Outputs:
        operands = [
            argument for argument in site.arguments if not has_options or argument.classes != t.CHAR
        ]
        if not operands or not all(operand.classes == t.DOUBLE for operand in operands):
            return None
        if site.arguments[0].classes != t.DOUBLE:
            return None
        complexity = t.COMPLEX if is_complex else max(operand.complexity for operand in operands)
        default = t.MATRIX if all(operand.is_2d for operand in operands) else t.UNKNOWN
        arguments = dict(enumerate(site.arguments))
        outputs = [
            t.make_doubles(complexity=complexity).with_shape_of(
                arguments.get(shape, t.UNKNOWN) if isinstance(shape, int) else shape
            )
            for shape in shapes or [default]
        ]
        return list(map(site.mark_compact, outputs)) if is_compact else outputs

    return TypeRule(infer, Use.NUMBERS)


@type_rule(Use.NUMBERS)
def inverted(site: CallSite) -> Outputs:
    if (elements := _get_elements(site, 1)) is None:
        return None
    rows, columns = site.arguments[0].columns, site.arguments[0].rows
    if site.arguments[0].may_be_empty:
        rows, columns = rows._replace(low=0), columns._replace(low=0)
    return site.inherit_storage(elements.with_shape(rows, columns)), t.NUMBER


@type_rule(Use.NUMBERS)
def matrix_norm(site: CallSite) -> Outputs:
    is_of_whole_matrix = all(
        option.is_real or option.text in ("fro", "inf", "Inf") for option in site.arguments[1:]
    )
    if (matrix := site.get_numeric_argument()) is None or not is_of_whole_matrix:
        return None
    if not matrix.is_a(t.DOUBLE_OR_LOGICAL):
        return t.make_elements(t.DOUBLE | t.SINGLE).as_scalar()
    return t.make_doubles(0, inf).as_scalar()


@type_rule(Use.NUMBERS)
def inner_product(site: CallSite) -> Outputs:
    if (elements := _get_elements(site, 2)) is None:
        return None
    are_vectors = len(site.arguments) == 2 and all(operand.is_vector for operand in site.arguments)
    return elements.as_scalar() if are_vectors else elements


@type_rule(Use.NUMBERS)
def singular_values(site: CallSite) -> Outputs:
    if (elements := _get_elements(site, 1)) is None:
        return None
    rows, columns = site.arguments[0].rows, site.arguments[0].columns
    values = t.make_doubles(-ulp(0), inf)  # -0 is its own singular value
    shorter = Extent(min(rows.low, columns.low), min(rows.high, columns.high))
    if site.nargout <= 1:
        return values.with_shape(shorter, t.ONE)
    inner_rows, inner_columns = rows, columns
    if site.arguments[1:]:  # the economy size
        inner_rows, inner_columns = join_extents(rows, shorter), join_extents(columns, shorter)
    middle = site.mark_compact(values.with_shape(inner_rows, inner_columns))
    return (
        elements.with_shape(rows, inner_rows),
        middle,
        elements.with_shape(columns, inner_columns),
    )


@type_rule(Use.COMPLEX_NUMBERS)
def fourier_transform(site: CallSite) -> Outputs:
    if _get_elements(site, len(site.arguments)) is None:
        return None
    signal, spectrum = site.arguments[0], t.make_doubles(complexity=t.COMPLEX)
    if signal.may_be_empty or site.arguments[1:]:
        return spectrum.as_matrix() if signal.is_2d and len(site.arguments) < 3 else spectrum
    return spectrum.with_shape_of(signal)


@type_rule(Use.NUMBERS)
def eigenvalues(site: CallSite) -> Outputs:
    if _get_elements(site, 1) is None or site.arguments[1:]:
        return computed(
            t.MATRIX, t.MATRIX, is_complex=True, is_compact=True, has_options=True
        ).infer(site)
    matrix, elements = site.arguments[0], t.make_doubles(complexity=t.COMPLEX)
    order = matrix.rows._replace(low=0) if matrix.may_be_empty else matrix.rows
    if site.nargout > 1:
        return [site.mark_compact(elements.with_shape(order, order))] * 3
    return elements.with_shape(order, Extent(0, 1) if matrix.may_be_empty else t.ONE)


@type_rule(Use.NUMBERS)
def kronecker_product(site: CallSite) -> Outputs:
    if (elements := _get_elements(site, 2)) is None or not site.has_arguments(t.NUMERIC, 2):
        return None
    left, right = site.arguments
    rows, columns = left.rows.multiply(right.rows), left.columns.multiply(right.columns)
    is_2d = left.is_2d and right.is_2d
    return site.inherit_storage(elements.with_shape(rows, columns) if is_2d else elements)


@type_rule(Use.NUMBERS)
def fitted_polynomial(site: CallSite) -> Outputs:
    if (elements := _get_elements(site, 2)) is None or len(site.arguments) != 3:
        return None
    degree = site.arguments[2]
    count = t.to_extent(degree) if degree.classes == t.DOUBLE else None
    length = Extent(count.low + 1, count.high + 1) if count else t.ANY_EXTENT
    scaling = elements.with_shape(t.ONE, t.make_extent(2))
    return elements.with_shape(t.ONE, length), t.RECORD, scaling


@type_rule(Use.NUMBERS)
def interpolated(site: CallSite) -> Outputs:
    """`interp1(x, y, points, ...)` or `spline`: for a vector `y`, a value for each point."""
    elements, options = _get_elements(site, 3), site.arguments[3:]
    if elements is None or not all(
        x.is_real_scalar or x.text and "pp" not in x.text.lower() for x in options
    ):
        return None
    return elements.with_shape_of(site.arguments[2]) if site.arguments[1].is_vector else elements


@type_rule(Use.NUMBERS)
def sampled_integral(site: CallSite) -> Outputs:
    """`trapz`."""
    if (elements := _get_elements(site, min(len(site.arguments), 2))) is None:
        return None
    is_total = len(site.arguments) <= 2 and all(
        x.is_vector and x.numel.low > 1 for x in site.arguments
    )
    return elements.as_scalar() if is_total else elements


@type_rule(Use.NUMBERS)
def filtered(site: CallSite) -> Outputs:
    """`filter(b, a, x)`."""
    is_valid = site.arguments[2:] and not site.arguments[0].may_be_empty
    return computed(2 if is_valid else t.UNKNOWN).infer(site)
