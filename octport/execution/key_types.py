"""Between type keys and the compiler's types."""

from collections.abc import Callable

from octport.analysis.type_table import Callee
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import representation as r
from octport.backends.python.representation import Representation
from octport.execution import type_keys as k
from octport.execution.hooks import Site
from octport.execution.type_keys import Key
from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.lattice import join_all
from octport.types.value_type import ValueType

type FunctionFinder = Callable[[Site], tuple[ir.Function, list[str]] | None]

_NAMED_TYPES = {
    k.POSITIVE: t.make_integers(1, k.MAX_NATURAL).as_scalar(),
    k.NATURAL: t.make_integers(0, k.MAX_NATURAL).as_scalar(),
    k.INTEGER: t.make_integers(-k.MAX_INTEGER, k.MAX_INTEGER).as_scalar(),
    k.REAL: t.NUMBER,
    k.COMPLEX: t.COMPLEX_NUMBER,
    k.LOGICAL: t.BOOLEAN,
    k.CHARACTER: t.CHARS.as_scalar(),
    k.STRING: t.CHARS.with_shape(t.ONE, t.Extent(1)),
    k.UNKNOWN: t.UNKNOWN,
    None: t.NO_VALUE,
}
_EXTENTS = {0: t.ZERO, 1: t.ONE, k.MANY: t.Extent(k.MANY), None: t.ANY_EXTENT}
_INT, _NUMPY = Representation(r.INT, r.SIZE), Representation(r.NUMPY)
_CONVERSIONS = {
    k.POSITIVE: ("int", _INT),
    k.NATURAL: ("int", _INT),
    k.INTEGER: ("np.float64", _NUMPY),
    k.REAL: ("np.float64", _NUMPY),
    k.COMPLEX: ("np.complex128", _NUMPY),
    k.LOGICAL: ("np.bool_", _NUMPY),
}


def get_key_type(key: Key, find_function: FunctionFinder) -> ValueType:
    """`find_function` gives the function at a site, and the names that it captures."""

    def join_keys(keys: frozenset[Key]) -> ValueType:
        return join_all(get_key_type(part, find_function) for part in keys)

    match key:
        case (k.BUILTIN, name):
            return t.make_handle(name)
        case (k.HANDLE, site, captured):
            if (target := find_function(site)) is None:
                return t.FUNCTION
            types = (get_key_type(part, find_function) for part in captured)
            return t.make_handle(Callee(target[0], tuple(zip(target[1], types, strict=True))))
        case (k.ARRAY, class_name, is_complex, rows, columns, is_compact, parts):
            elements = t.make_elements(t.CLASSES[class_name], t.COMPLEX if is_complex else t.REAL)
            if class_name == "cell":
                elements = t.make_cells(None if parts is None else join_keys(parts))
            elif class_name == "struct":
                fields = {name: join_keys(keys) for name, keys in parts or ()}
                elements = t.make_struct(fields, has_other_fields=parts is None)
            array = elements.with_shape(_EXTENTS[rows], _EXTENTS[columns], rows is not None)
            return array._replace(storage_origins=frozenset(["live"] * is_compact))
    return _NAMED_TYPES[key]


def convert_argument(key: Key, argument: Code) -> tuple[Code, Representation]:
    """A value that has `key`, in the form that specialised code holds it in."""
    if key in _CONVERSIONS:
        function, representation = _CONVERSIONS[key]
        return py.call(function, argument), representation
    is_array = isinstance(key, tuple) and key[:2] in ((k.ARRAY, "double"), (k.ARRAY, "logical"))
    return argument, Representation(r.ARRAY if is_array else r.ANY_FORM)


def find_static_key(value: ValueType) -> Key:
    """A key that covers every value of this type, or UNKNOWN if live values would tell more."""
    if value.may_be_undefined or not value.is_2d or value.storage_origins:
        return k.UNKNOWN if value.classes else None
    if value.is_real_scalar and value.classes == t.DOUBLE:
        for key in k.REAL_KEYS[:-1] if value.is_integer_valued and not value.may_be_nan else ():
            # NATURAL excludes -0, which an interval does not.
            bounds = _NAMED_TYPES[key]
            if key != k.NATURAL and bounds.low <= value.low and value.high <= bounds.high:
                return key
        return k.REAL
    if value.is_scalar or value.classes != t.DOUBLE or value.complexity != t.REAL:
        return k.LOGICAL if value.is_scalar and value.classes == t.LOGICAL else k.UNKNOWN
    lengths = [min(extent.low, k.MANY) for extent in (value.rows, value.columns)]
    if lengths != [min(extent.high, k.MANY) for extent in (value.rows, value.columns)]:
        return k.UNKNOWN
    return k.ARRAY, "double", False, *map(int, lengths), False, None
