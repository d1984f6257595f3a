"""Sorting, `unique` and the set functions."""

from octport.backends.numpy.forms.patterns import emit_first_match
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.patterns import Pattern, map_axis

_ASCENDING = "np.sort({x}, axis={axis})", "np.argsort({x}, axis={axis}, stable=True) + 1"
_DESCENDING = (
    "np.sort({x}, axis={axis}, descending=True)",
    "np.argsort({x}, axis={axis}, stable=True, descending=True) + 1",
)
# Octave puts NaN first in descending order, and NumPy last.
_REVERSED = (
    "np.flip(np.sort({x}, axis={axis}), axis={axis})",
    "np.size({x}, axis={axis})"
    " - np.flip(np.argsort(np.flip({x}, axis={axis}), axis={axis}, stable=True), axis={axis})",
)
_BY_MAGNITUDE = "np.lexsort((np.angle({x}), np.abs({x})))"
_SORT = {
    "ascend": [
        *map_axis(_ASCENDING, "same, int", "real stored"),
        Pattern("x: vector", (f"{{x}}[{_BY_MAGNITUDE}]", f"{_BY_MAGNITUDE} + 1"), "x, x int"),
    ],
    "descend": [
        Pattern("x: text", '"".join(sorted({x}, reverse=True))', "text"),
        *map_axis(_REVERSED, "same, int", "real stored", edge="nan"),
        *map_axis(_DESCENDING, "same, int", "real stored"),
    ],
}

_FIRST_INDICES = "np.unique({x}, return_index=True, equal_nan=False)[1] + 1"
_INVERSE = "np.unique({x}, return_inverse=True, equal_nan=False)[1] + 1"
_UNIQUE = [
    Pattern("x: scalar stored", "{x}", "scalar same"),
    Pattern("x: vector real stored", "np.unique({x}, equal_nan=False)", "x same", "nan"),
    Pattern(
        "x: vector real stored",
        ("np.unique({x})", _FIRST_INDICES, _INVERSE),
        "x same, column int, column int",
    ),
    Pattern("x: matrix|nd real stored", "np.unique({x}, equal_nan=False)", "column same", "nan"),
    Pattern("x: matrix|nd real stored", "np.unique({x})", "column same"),
    Pattern("x: 2d real stored, 'rows'", "np.unique({x}, axis=0)", "matrix same"),
    Pattern(
        "x: vector real stored, 'stable'",
        "{x}[np.sort(np.unique({x}, return_index=True, equal_nan=False)[1])]",
        "x same",
    ),
]

_LAST_POSITION = "max((k for k, item in enumerate({s}, 1) if item == {x}), default=0)"
_MEMBERSHIP = [
    Pattern("x: strings, s: text", "np.isin({x}, [{s}])", "x bool"),
    Pattern(
        "x: scalar stored, s: vector stored",
        ("{x} in {s}", _LAST_POSITION),
        "scalar bool, scalar int",
    ),
    Pattern("x: array stored, s: scalar|vector|matrix stored", "np.isin({x}, {s})", "x bool"),
    Pattern(
        "x: vector stored, s: vector stored",
        ("np.isin({x}, {s})", "np.max(({x}[:, None] == {s}) * np.arange(1, len({s}) + 1), axis=1)"),
        "x bool, x int",
    ),
    Pattern(
        "x: row stored, s: 2d stored, 'rows'", "np.all({s} == {x}, axis=1).any()", "scalar bool"
    ),
    Pattern(
        "x: 2d stored, s: 2d stored, 'rows'",
        "np.all({x}[:, None] == {s}, axis=2).any(axis=1)",
        "column bool",
    ),
]

_SET_FUNCTIONS = {
    "union": ("union1d", "|"),
    "intersect": ("intersect1d", "&"),
    "setdiff": ("setdiff1d", "-"),
    "setxor": ("setxor1d", "^"),
}


@form("sort")
def emit_sort(call: Call) -> Result | None:
    x, *others = call.arguments
    modes = [get_constant_text(item) or "" for item in others if item.is_text] or ["ascend"]
    arguments = [x, *(item for item in others if not item.is_text)]
    return emit_first_match(call._replace(arguments=arguments), _SORT.get(modes[0].lower(), []))


@form("unique")
def emit_unique(call: Call) -> Result | None:
    return emit_first_match(call, _UNIQUE)


@form("ismember")
def emit_membership(call: Call) -> Result | None:
    return emit_first_match(call, _MEMBERSHIP)


@form(*_SET_FUNCTIONS)
def emit_set_operation(call: Call) -> Result | None:
    if len(call.arguments) != 2:
        return None
    function, operator = _SET_FUNCTIONS[call.name]
    shape = "row" if _gives_row(call.name, *call.arguments) else "column"
    patterns = [
        Pattern(
            "x: strings, y: strings", f"sorted(set({{x}}) {operator} set({{y}}))", f"cell {shape}"
        ),
        Pattern("x: 1d real, y: 1d real", f"np.{function}({{x}}, {{y}})", f"{shape} number"),
    ]
    if call.name == "intersect":
        indices = "np.intersect1d({x}, {y}, return_indices=True)"
        templates = "np.intersect1d({x}, {y})", f"{indices}[1] + 1", f"{indices}[2] + 1"
        patterns.append(
            Pattern("x: 1d real, y: 1d real", templates, f"{shape} number, column int, column int")
        )
    return emit_first_match(call, patterns)


def _gives_row(name: str, x: TypedExpression, y: TypedExpression) -> bool:
    deciding = [x] if name == "setdiff" else [x, y]
    rows = (Shape.ROW, Shape.SCALAR, Shape.EMPTY)
    return all(item.shape in rows and item.kind is not Kind.MIXED for item in deciding)
