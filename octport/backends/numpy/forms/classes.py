"""Conversions between Octave's classes, and the predicates on classes and shapes."""

import numpy as np

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.forms import edges
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.saturation import emit_saturation
from octport.backends.numpy.forms.text_arguments import get_constant_text, get_trusted_type
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.values import Result, TypedExpression
from octport.types import value_type as t

_INTEGER_CLASSES = [name for name, bit in t.CLASSES.items() if bit & t.INTEGER]
_NUMERIC_CLASSES = ("double", "single", "logical", *_INTEGER_CLASSES)
_NUMBERS = t.DOUBLE | t.SINGLE | t.INTEGER
_CATEGORIES = {"numeric": _NUMBERS, "float": t.DOUBLE | t.SINGLE, "integer": t.INTEGER}
_PREDICATES = {
    "isnumeric": _NUMBERS,
    "isfloat": t.DOUBLE | t.SINGLE,
    "isinteger": t.INTEGER,
    "islogical": t.LOGICAL,
    "isbool": t.LOGICAL,
    "iscell": t.CELL,
    "isstruct": t.STRUCT,
    "is_function_handle": t.HANDLE,
    "isobject": t.OBJECT,
    "issparse": 0,
}
_KIND_CLASSES = {
    Kind.TEXT: t.CHAR,
    Kind.CELL: t.CELL,
    Kind.STRUCT: t.STRUCT,
    Kind.FUNCTION: t.HANDLE,
    Kind.MAP: t.OBJECT,
}
# Each test, with the classes that it may take for the one that it looks for.
_RUNTIME_TESTS = {
    t.CHAR: ("isinstance({x}, str)", 0),
    t.CELL: ("isinstance({x}, list)", 0),
    t.STRUCT: ("isinstance({x}, types.SimpleNamespace)", 0),
    t.HANDLE: ("callable({x})", 0),
    t.OBJECT: ("isinstance({x}, dict)", 0),
    t.LOGICAL: ("np.asarray({x}).dtype == bool", t.CELL),
    _NUMBERS: ("isinstance({x}, int | float | complex | np.number | np.ndarray)", t.LOGICAL),
}


def convert_class(context: Context, x: TypedExpression, class_name: str) -> TypedExpression | None:
    if not (x.is_numeric or x.is_text):
        return None
    x = conversions.to_numeric(x)
    if class_name == "double":
        if x.dtype in ("int", "float", "complex"):
            return x
        return conversions.to_dtype(x, "int" if x.representation == r.BOOL else "float")
    if x.dtype == "complex":
        return None
    if class_name == "logical":
        result = x.representation.with_dtype("bool")
        return x if x.dtype == "bool" else make_value("{x} != 0", result, x=x)
    if class_name == "single":
        return conversions.to_dtype(x, "float32")
    limits = np.iinfo(class_name)
    is_unrepresentable = edges.must_handle(
        context,
        x,
        lambda type_: (
            type_.may_be_nan
            or not type_.is_integer_valued
            or not limits.min <= type_.low <= type_.high <= min(limits.max, t.FLINTMAX)
        ),
    )
    if x.dtype == class_name or not is_unrepresentable:
        return conversions.to_dtype(x, class_name)
    if x.dtype not in ("int", "float"):
        result = x.representation.with_dtype(class_name)
        return make_value(f"octave_compat.saturate({{x}}, np.{class_name})", result, x=x)
    known = get_trusted_type(context, x)
    known = known._replace(may_be_nan=edges.may_be_nan(context, x))
    return emit_saturation(context, x, known, class_name)


@form(*_NUMERIC_CLASSES)
def emit_conversion(call: Call) -> Result | None:
    return convert_class(call.context, call.arguments[0], call.name)


@form("cast")
def emit_named_conversion(call: Call) -> Result | None:
    class_name = get_constant_text(call.arguments[-1])
    if len(call.arguments) != 2 or class_name not in _NUMERIC_CLASSES:
        return None
    return convert_class(call.context, call.arguments[0], str(class_name))


@form("typecast")
def emit_typecast(call: Call) -> Result | None:
    x, class_name = call.arguments[0], get_constant_text(call.arguments[-1])
    if class_name not in _NUMERIC_CLASSES or class_name == "logical":
        return None
    if not (x.is_scalar or x.is_vector) or x.dtype in ("bool", "complex"):
        return None
    dtype = {"double": "float", "single": "float32"}.get(class_name, class_name)
    source_dtype = "float" if x.dtype == "int" else x.dtype
    is_scalar = x.is_scalar and np.dtype(dtype).itemsize == np.dtype(source_dtype).itemsize
    template = "np.array({x}, dtype={source}, ndmin=1).view({dtype})" + "[0]" * is_scalar
    shape = x.shape if is_scalar or x.is_vector else Shape.ROW
    source, target = map(conversions.emit_dtype, (source_dtype, dtype))
    return make_value(template, r.make_numeric(shape, dtype), x=x, source=source, dtype=target)


def get_classes(x: TypedExpression) -> int:
    """The classes that `x` may have. A "float" may hold what Octave keeps as a logical."""
    if x.kind in _KIND_CLASSES:
        return _KIND_CLASSES[x.kind]
    if not x.is_numeric:
        return x.type.classes
    if x.dtype in ("int", "float", "complex"):
        seen = x.observed.classes or x.type.classes
        return t.DOUBLE | (seen & (t.LOGICAL | t.CHAR)) if seen != t.ANY_CLASS else t.DOUBLE
    return t.CLASSES[{"bool": "logical", "float32": "single"}.get(x.dtype, x.dtype)]


def _emit_truth(value: bool) -> TypedExpression:
    return TypedExpression(py.atom(str(value)), r.BOOL)


def _test_classes(call: Call, x: TypedExpression, accepted: int) -> TypedExpression | None:
    classes = get_classes(x)
    template, mistaken = _RUNTIME_TESTS.get(accepted, ("", 0))
    if x.kind is Kind.MIXED:
        seen = x.observed.classes or classes
        return make_value(template, r.BOOL, x=x) if template and not seen & mistaken else None
    if classes & accepted and classes & ~accepted:
        return None
    # A function's test of its argument still tells Python callers of a wrong one.
    is_list = x.kind is Kind.CELL or (not x.is_numeric and not x.is_text and x.shape != "scalar")
    is_testable = template and not classes & mistaken and (not is_list or classes == t.CELL)
    if is_testable and x.type.classes & accepted and not call.context.function.is_script:
        return make_value(template, r.BOOL, x=x)
    return _emit_truth(bool(classes & accepted))


@form(*_PREDICATES)
def emit_class_predicate(call: Call) -> Result | None:
    return _test_classes(call, call.arguments[0], _PREDICATES[call.name])


@form("isa")
def emit_named_predicate(call: Call) -> Result | None:
    name = get_constant_text(call.arguments[1]) or ""
    accepted = t.OBJECT if name == "containers.Map" else (t.CLASSES | _CATEGORIES).get(name)
    return _test_classes(call, call.arguments[0], accepted) if accepted else None


@form("class")
def emit_class_name(call: Call) -> Result | None:
    classes = get_classes(call.arguments[0])
    names = [name for name, bit in t.CLASSES.items() if bit == classes]
    if not names or call.arguments[0].kind in (Kind.OPAQUE, Kind.MIXED):
        return None
    return TypedExpression(py.text("containers.Map" if classes == t.OBJECT else names[0]), r.TEXT)


@form("isreal", "iscomplex")
def emit_complexity_predicate(call: Call) -> Result | None:
    x = call.arguments[0]
    if x.kind in (Kind.MIXED, Kind.OPAQUE):
        return None
    if not x.is_numeric:
        return _emit_truth(call.name == "isreal" and x.kind is Kind.TEXT)
    # Octave narrows a result whose imaginary parts are all 0.
    if call.name == "iscomplex":
        return make_value("np.any(np.iscomplex({x}))", r.BOOL, x=x)
    return make_value("np.isreal({x})" if x.is_scalar else "np.all(np.isreal({x}))", r.BOOL, x=x)


@form("isscalar", "isvector", "isrow", "iscolumn", "ismatrix", "issquare")
def emit_shape_predicate(call: Call) -> Result | None:
    x, name = call.arguments[0], call.name
    if x.kind in (Kind.MIXED, Kind.OPAQUE, Kind.MAP) or (
        x.shape is Shape.MATRIX and not x.is_numeric
    ):
        return None
    if x.shape is Shape.EMPTY or (x.shape is Shape.SCALAR and not x.is_numeric):
        return _emit_truth(x.shape is Shape.SCALAR or name in ("ismatrix", "issquare"))
    is_single = "np.size({x}) == 1" if x.is_numeric else "len({x}) == 1"
    if x.shape is Shape.ND:
        template = is_single if name == "isscalar" else ""
    elif x.is_matrix:
        template = {
            "isscalar": is_single,
            "isvector": "1 in np.shape({x})",
            "isrow": "len({x}) == 1",
            "iscolumn": "np.size({x}, 1) == 1",
            "ismatrix": "np.ndim({x}) <= 2",
            "issquare": "np.diff(np.shape({x})).item() == 0",
        }[name]
    elif name == "ismatrix":
        template = "np.ndim({x}) <= 2" if x.is_numeric else "True"
    elif name != "isscalar" and name in ("isvector", f"is{x.shape}"):
        if x.observed.classes and x.observed.rows.low == 0 == x.observed.columns.low:
            template = "len({x}) > 0"  # it was 0x0
        else:
            template = "np.ndim({x}) <= 1" if x.is_numeric else "True"
    else:
        template = is_single
    return make_value(template, r.BOOL, x=x) if template else None
