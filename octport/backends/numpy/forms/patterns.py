"""The form that matches a call against the `Pattern`s in a builtin's declaration."""

import ast
from collections.abc import Sequence
from functools import cache
from itertools import compress
from math import inf
from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.forms import axes, edges, operands
from octport.backends.numpy.forms.axes import Axis
from octport.backends.numpy.forms.classes import convert_class
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression
from octport.builtins.patterns import Pattern
from octport.builtins.registry import Builtin, get_builtin
from octport.builtins.rules.base import CallSite
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t
from octport.types.value_type import ValueType

type Holes = dict[str, TypedExpression]

_VECTORS = (Shape.ROW, Shape.COLUMN, Shape.EMPTY)
_ACCEPTED_SHAPES: dict[str, Sequence[Shape]] = {shape.value: [shape] for shape in Shape} | {
    "vector": _VECTORS,
    "array": list(Shape),
    "int": [Shape.SCALAR],
    "1d": list(Shape),
    "2d": [Shape.SCALAR, *_VECTORS, Shape.MATRIX],
}
_KINDS = {
    "text": r.TEXT,
    "lines": r.TEXT.with_shape(Shape.MATRIX),
    "cell": r.LIST,
    "struct": r.STRUCT,
    "map": r.MAP,
}
_CONVERSIONS = {"int": conversions.to_int, "1d": conversions.to_1d, "2d": conversions.to_2d}
_ARGUMENT_EDGES = {"nan": edges.may_be_nan, "empty": edges.may_be_empty}
# The ufuncs that `np.emath` continues into the complex plane as Octave does.
_EMATH_UFUNCS = ("sqrt", "log", "log2", "log10")
# The builtins whose values on any numeric class are those on doubles, converted to a class.
_CLASS_INDEPENDENT = frozenset(
    "abs bitand bitor bitxor conv2 cumsum diff dot factorial fft fft2 filter gcd histc isequal"
    " isprime lcm mean median norm prod sign sum sumsq".split()
)


class Parameter(NamedTuple):
    name: str  # empty for a constant
    alternatives: Sequence[str] = ()
    modifiers: Sequence[str] = ()
    constant: object = None


class Match(NamedTuple):
    call: Call
    pattern: Pattern
    holes: Holes  # the converted arguments
    axis: Axis | None


@cache
def parse_parameters(text: str) -> list[Parameter]:
    parameters = []
    for item in filter(None, text.split(", ")):
        name, separator, description = item.partition(": ")
        if separator:
            alternatives, *modifiers = description.split()
            parameters.append(Parameter(name, alternatives.split("|"), modifiers))
        else:
            parameters.append(
                Parameter("", constant=ast.literal_eval(item.replace("Inf", "1e999")))
            )
    return parameters


def get_patterns(builtin: Builtin) -> list[Pattern]:
    """The declared patterns, then those that `ufunc` implies."""
    patterns = list(builtin.patterns)
    if builtin.ufunc in _EMATH_UFUNCS:
        template = f"np.emath.{builtin.ufunc}({{x}})"
        patterns.append(Pattern("x: array real", template, "complex", "complex", example="-2"))
    if builtin.ufunc:
        result = "bool" if builtin.ufunc.startswith("is") else ""
        words = " real" * (builtin.ufunc in ("floor", "ceil", "trunc"))
        patterns.append(Pattern(f"x: array{words}", f"np.{builtin.ufunc}({{x}})", result))
    return patterns


def get_templates(pattern: Pattern) -> Sequence[str]:
    return [pattern.template] if isinstance(pattern.template, str) else pattern.template


def get_tuple_length(pattern: Pattern) -> int:
    """The number of outputs if one template gives several, or else 0."""
    count = len(pattern.result.split(", "))
    return count if count > 1 and isinstance(pattern.template, str) else 0


@form("*")
def emit_declared_pattern(call: Call) -> Result | None:
    builtin = get_builtin(call.name)
    if not builtin:
        return None
    patterns = get_patterns(builtin)
    return emit_first_match(call, patterns) or _emit_in_double_precision(call, patterns)


def _emit_in_double_precision(call: Call, patterns: Sequence[Pattern]) -> Result | None:
    """For arguments of an integer class or single. The result gets the recorded class."""
    expected = call.expected[0]
    if call.name not in _CLASS_INDEPENDENT or call.nargout > 1 or not expected:
        return None
    arguments = [
        conversions.to_dtype(x, "float") if x.is_numeric and not operands.is_double(x) else x
        for x in call.arguments
    ]
    result = emit_first_match(call._replace(arguments=arguments), patterns)
    if not isinstance(result, TypedExpression) or expected.dtype in operands.DOUBLE_DTYPES:
        return result
    return convert_class(call.context, result, expected.dtype.replace("float32", "single"))


def emit_first_match(call: Call, patterns: Sequence[Pattern]) -> Result | None:
    match = find_match(call, patterns)
    return emit_match(match) if match else None


def find_match(call: Call, patterns: Sequence[Pattern]) -> Match | None:
    if any(map(is_starred, call.arguments)):
        return None
    if call.context.is_polymorphic:  # one text should serve scalars and arrays
        patterns = sorted(patterns, key=_is_shape_specific)
    narrowed = call._replace(arguments=[narrow_shape(call, item) for item in call.arguments])
    matches = (_match_pattern(each, pattern) for each in (call, narrowed) for pattern in patterns)
    return next(filter(None, matches), None)


def _is_shape_specific(pattern: Pattern) -> bool:
    return "array" not in pattern.parameters or "{axis}" in get_templates(pattern)[0]


def narrow_shape(call: Call, value: TypedExpression) -> TypedExpression:
    """An array as the vector or the scalar that it always was. The code raises if it is not."""
    if not value.is_numeric or value.shape in (Shape.SCALAR, Shape.EMPTY, Shape.ND):
        return value
    shapes = edges.get_observed_shapes(call.context, value)
    if shapes == {Shape.SCALAR}:
        return conversions.to_scalar(value)
    shapes -= {Shape.SCALAR}
    is_vector = shapes in ({Shape.ROW}, {Shape.COLUMN})
    return conversions.to_shape(value, *shapes) if is_vector and value.is_matrix else value


def _match_pattern(call: Call, pattern: Pattern) -> Match | None:
    parameters, templates = parse_parameters(pattern.parameters), get_templates(pattern)
    tuple_length = get_tuple_length(pattern)
    is_counted = (
        1 < call.nargout <= tuple_length if tuple_length else call.nargout <= len(templates)
    )
    if len(parameters) != len(call.arguments) or not is_counted:
        return None
    if call.context.style < pattern.style:
        return None
    holes = {}
    for parameter, argument in zip(parameters, call.arguments, strict=True):
        if not parameter.name:
            if not _equals_constant(argument, parameter.constant):
                return None
        elif (converted := _match_argument(call, argument, parameter)) is None:
            return None
        else:
            holes[parameter.name] = converted
    if not _meets_edge(call, pattern, holes):
        return None
    if "{axis}" not in templates[0]:
        return Match(call, pattern, holes, None)
    axis = axes.resolve_axis(call.context, holes["x"], holes.pop("axis", None))
    return Match(call, pattern, holes | {"x": axis.operand}, axis)


def _meets_edge(call: Call, pattern: Pattern, holes: Holes) -> bool:
    if pattern.edge == "complex":
        is_unobserved = call.name in _EMATH_UFUNCS and not call.observed[0].classes
        if is_unobserved and holes["x"].observed.classes:  # as within `arrayfun`
            return edges.may_be_below(call.context, holes["x"], 0)
        return edges.may_be_complex(call)
    is_real = "float" in pattern.result or all(x.dtype != "complex" for x in holes.values())
    if is_real and edges.has_complex_result(call) and "complex" not in pattern.result:
        return False
    is_logical = "bool" in pattern.result or any(x.dtype == "bool" for x in holes.values())
    if call.observed[0].classes == t.LOGICAL and not is_logical:
        return False
    if pattern.edge == "logical":
        return all(x.dtype == "bool" for x in holes.values())
    if pattern.edge == "infinite":
        return edges.has_nonfinite_result(call)
    if pattern.edge == "fixed":
        return edges.is_decided_by_run(call)
    if " " in pattern.edge:
        name, operator, bound = pattern.edge.split()
        compare = edges.may_equal if operator == "==" else edges.may_be_below
        return compare(call.context, holes[name], int(bound))
    if pattern.edge == "singleton":
        x, dim = holes["x"], holes.get("axis")
        axis = (dim.type.constant or 1) - 1 if dim else 0 if x.is_matrix else None
        return edges.may_be_singleton(call.context, x, axis)
    may_meet_edge = _ARGUMENT_EDGES.get(pattern.edge)
    return not may_meet_edge or any(may_meet_edge(call.context, x) for x in holes.values())


def _equals_constant(argument: TypedExpression, constant: object) -> bool:
    if isinstance(constant, str):
        return (get_constant_text(argument) or "").lower() == constant.lower()
    if constant == []:
        return argument.shape is Shape.EMPTY
    return operands.get_constant(argument) == constant


def _matches_kind(argument: TypedExpression, word: str) -> bool:
    if word not in ("cell", "strings"):
        return word == "any" or _KINDS.get(word) == argument.representation
    contents = (argument.type.content, argument.observed.content)
    has_strings = any(content and content.is_string for content in contents)
    is_list = argument.kind is Kind.CELL and argument.representation.is_vector
    return is_list and (word == "cell" or has_strings)


def _match_argument(
    call: Call, argument: TypedExpression, parameter: Parameter
) -> TypedExpression | None:
    if any(_matches_kind(argument, word) for word in parameter.alternatives):
        return argument
    modifiers = parameter.modifiers
    if not (argument.is_numeric or (argument.is_text and "stored" not in modifiers)):
        return None
    number = conversions.to_numeric(argument)
    if call.name in ("sum", "mean"):
        number = _remove_logical_cast(call, number)
    accepted = (w for w in parameter.alternatives if number.shape in _ACCEPTED_SHAPES.get(w, ()))
    if (word := next(accepted, "")) == "":
        return None
    if word == "matrix" and edges.get_observed_shapes(call.context, number) & {*_VECTORS[:2]}:
        return None
    # NumPy keeps single precision as Octave does, unless a double takes part.
    is_lone_single = number.dtype == "float32" and len(call.arguments) == 1
    if "stored" not in modifiers and word != "int" and not is_lone_single:
        if not operands.is_double(number):
            return None
        if "float" in modifiers and number.dtype != "complex":
            number = conversions.to_dtype(number, "float")
        elif "logical" not in modifiers:
            number = conversions.to_number(number)
    if "real" in modifiers and number.dtype == "complex":
        return None
    if "as_int" in modifiers:
        number = conversions.to_int(number)
    return _CONVERSIONS[word](number) if word in _CONVERSIONS else number


def _remove_logical_cast(call: Call, value: TypedExpression) -> TypedExpression:
    """`p == y` for `double(p == y)`."""
    code = py.ungroup(value.code)
    if (
        not is_builtin_call(value.node, "double")
        or code.kind != "call"
        or code.parts[0][:2] != ("attribute", "astype")
    ):
        return value
    operand_type = call.context.table.values.get(value.node.arguments[0], t.UNKNOWN)
    is_logical = operand_type.classes == t.LOGICAL
    return conversions.replace(value, code.parts[0].parts[0], dtype="bool") if is_logical else value


def emit_match(match: Match) -> Result:
    call, pattern, holes, axis = match
    templates = get_templates(pattern)[: max(call.nargout, 1)]
    parameters = parse_parameters(pattern.parameters)
    names = [p.name for p in parameters if "array" in p.alternatives and holes[p.name].is_numeric]
    default_shape = None
    if names:
        values, default_shape = operands.broadcast([holes[name] for name in names])
        holes = holes | dict(zip(names, values, strict=True))
    used_text = "".join(compress(templates, call.is_used))
    for name, value in holes.items():
        if (used_text or templates[0]).count(f"{{{name}}}") > 1:
            holes[name] = call.context.bind(value, "values" if value.shape != "scalar" else "value")
    counts = [p.name for p in parameters if "int" in p.alternatives or "as_int" in p.modifiers]
    dtype = operands.get_common_dtype([x for name, x in holes.items() if name not in counts])
    default = r.make_numeric(default_shape or Shape.EMPTY, dtype)
    items = pattern.result.split(", ")
    if get_tuple_length(pattern):
        outputs = [_get_result(item.split(), holes, default) for item in items]
        return Outputs(operands.pass_sequences(fill(templates[0], **holes)), outputs)
    results = []
    for output, template in enumerate(templates):
        words = items[output].split() if output < len(items) else []
        representation = _get_result(words, holes, default)
        if representation.shape is Shape.EMPTY and default_shape is None:
            representation = representation.with_shape(_derive_shape(call, output))
        if axis is None:
            result = TypedExpression(fill(template, **holes), representation)
        else:
            is_2d = call.observed[output].is_2d or not call.observed[output].classes
            result = _fill_axis(template, holes, axis, representation, "reduced" in words, is_2d)
        code = axes.merge_reductions(result.code)
        if axis and result.is_scalar and not axis.operand.is_scalar and _prefers_methods(call):
            code = axes.to_method_call(code)
        results.append(result._replace(code=operands.pass_sequences(code)))
    return results if results[1:] else results[0]


def _prefers_methods(call: Call) -> bool:
    """In a loop: on a short array `x.sum()` takes a third of the time of `np.sum(x)`."""
    return call.context.is_in_loop and not call.context.is_polymorphic


def _fill_axis(
    template: str,
    holes: Holes,
    axis: Axis,
    representation: Representation,
    is_reduced: bool,
    is_2d: bool,
) -> TypedExpression:
    is_lifted = axis.operand.is_scalar and not is_reduced  # NumPy would give an array, or raise
    holes = holes | {"x": conversions.to_1d(axis.operand)} if is_lifted else holes
    axis_code = axis.code or py.integer(0)
    code = fill(template, axis=axis_code, **holes)
    code = code if axis.code else axes.remove_axis_keywords(code, axis_code)
    if is_reduced:
        code, shape = axes.reduce_shape(code, axis, is_2d)
        return TypedExpression(code, representation.with_shape(shape))
    return TypedExpression(
        code, representation.with_shape(Shape.ROW) if is_lifted else representation
    )


def _get_result(words: Sequence[str], holes: Holes, default: Representation) -> Representation:
    """`default` has the arguments' dtype, and their broadcast shape or else EMPTY."""
    common = default.dtype
    result = default.with_dtype(r.join_dtypes(common, "float") or common)
    for word in words:
        if word in _KINDS:
            result = _KINDS[word]
        elif word in holes:
            result = result.with_shape(holes[word].shape)
        elif word in Shape:
            result = result.with_shape(Shape(word))
        elif word in ("same", "number"):
            result = result.with_dtype("int" if (word, common) == ("number", "bool") else common)
        elif word != "reduced":
            result = result.with_dtype(word)
    return result


def _derive_shape(call: Call, output: int) -> Shape:
    """What the type rule gives for arguments whose dimensions are 1 only where they must be."""
    builtin = get_builtin(call.name)
    assert builtin
    types = [_make_general_type(argument) for argument in call.arguments]
    site = CallSite(call.name, types, call.nargout, call.node, lambda *_: [t.UNKNOWN])
    outputs = builtin.type_rule.infer(site)
    if outputs is None:  # the pattern gives the shape of an argument that is `[]`
        return Shape.ROW
    return r.get_shape(outputs if isinstance(outputs, ValueType) else outputs[output])


def _make_general_type(value: TypedExpression) -> ValueType:
    if not value.is_numeric or value.shape is Shape.ND:
        return value.type
    several = t.Extent(2, inf)
    rows = several if value.shape in (Shape.COLUMN, Shape.MATRIX) else t.ONE
    columns = several if value.shape in (Shape.ROW, Shape.MATRIX, Shape.EMPTY) else t.ONE
    return (value.type if value.type.is_a(t.NUMERIC) else t.MATRIX).with_shape(rows, columns)
