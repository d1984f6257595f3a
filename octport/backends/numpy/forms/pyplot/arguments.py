"""The arguments of graphics calls: data, line formats, colours and property pairs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.pyplot.mathtext import emit_label
from octport.backends.numpy.forms.registry import Call
from octport.backends.numpy.forms.text_arguments import get_constant_text
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.builtins.plotting.arguments import line_format
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.runtime.figures.converters import COLORS
from octport.types.value_type import ValueType

type Keywords = dict[str, Code]
type Pairs = list[tuple[str, Any]]
# Each Octave property's keyword in matplotlib. One that maps to "" has no counterpart there.
type PropertyTable = Mapping[str, str]


def make_table(same: str, dropped: str = "", **renamed: str) -> dict[str, str]:
    ignored = f"{dropped} tag clipping hittest".split()
    return {name: name for name in same.split()} | dict.fromkeys(ignored, "") | renamed


LINE_PROPERTIES = make_table(
    "color linestyle linewidth marker markersize markeredgecolor markerfacecolor visible",
    "linejoin erasemode linesmoothing",
    displayname="label",
)
PATCH_PROPERTIES = make_table(
    "facecolor edgecolor linestyle linewidth visible",
    "edgealpha showbaseline",
    facealpha="alpha",
    displayname="label",
)
TEXT_PROPERTIES = make_table(
    "color fontsize fontweight rotation backgroundcolor visible",
    "interpreter fontname fontunits fontsmoothing margin",
    fontangle="fontstyle",
    horizontalalignment="ha",
    verticalalignment="va",
)
_ELEMENTWISE = (
    "abs real imag angle log log10 sqrt exp sin cos uminus plus minus times mtimes rdivide power "
    "transpose ctranspose fftshift"
).split()
_VALUE_NAMES = {"middle": "center", "cap": "top", "demi": "demibold"}
_MARKER_NAMES = {"square": "s", "diamond": "d", "pentagram": "p", "hexagram": "h"}
_LETTERS = {rgb: name for name, rgb in COLORS.items() if len(name) == 1}
_MATPLOTLIB_FORMAT = re.compile(r"(?:--|-\.|[-:krgbcmyw+o*.xsd^v><ph|_])*")


class Word(str):
    """A text argument as the runtime's parsers take it. It is empty if the text is not known."""

    __slots__ = ("value",)
    value: TypedExpression

    def __new__(cls, text: str, value: TypedExpression) -> Self:
        word = super().__new__(cls, text)
        word.value = value
        return word


def get_known_type(context: Context, value: TypedExpression) -> ValueType:
    return value.observed if context.is_closed and value.observed.classes else value.type


def get_word(value: TypedExpression) -> str:
    """An option's name, in lower case."""
    if (text := get_constant_text(value)) is None:
        raise NoStandaloneForm("a graphics option is not literal text")
    return text.lower()


def to_words(arguments: Sequence[TypedExpression]) -> list[Any]:
    """With each text as a `Word`."""
    if any(map(is_starred, arguments)):
        raise NoStandaloneForm("the arguments of a graphics call come from a cell array")
    return [
        Word(get_constant_text(value) or "", value) if value.is_text else value
        for value in arguments
    ]


def from_word(argument: Word | TypedExpression) -> TypedExpression:
    return argument.value if isinstance(argument, Word) else argument


def refuse(call: Call, subject: str = "these arguments") -> NoStandaloneForm:
    return NoStandaloneForm(f"{call.name} with {subject} has no pyplot form")


def split_data(
    call: Call, arguments: Sequence[TypedExpression], *counts: int
) -> tuple[list[TypedExpression], list[Any]]:
    """The leading numeric arguments, of which there must be one of `counts`, and the words."""
    words = to_words(arguments)
    count = next((i for i, value in enumerate(arguments) if not value.is_numeric), len(arguments))
    if count not in counts:
        raise refuse(call)
    return [to_real(value) for value in arguments[:count]], words[count:]


def split_options(
    call: Call, words: Sequence[Any], *flags: str
) -> tuple[list[Word], Pairs, set[str]]:
    """Line formats, property pairs, and those of `flags` that are given."""
    pairs: Pairs = []
    formats, given_flags, remaining = [], set(), list(words)
    while remaining:
        word = remaining.pop(0)
        if not isinstance(word, Word):
            raise refuse(call)
        if word.lower() in flags:
            given_flags.add(word.lower())
        elif line_format(word) is not None:
            formats.append(word)
        elif remaining:
            pairs.append((word, remaining.pop(0)))
        else:
            raise refuse(call, f'the option "{word}"')
    return formats, pairs, given_flags


def split_pairs(call: Call, words: Sequence[Any]) -> Pairs:
    if len(words) % 2 or not all(isinstance(name, Word) and name for name in words[::2]):
        raise refuse(call, "properties that are not literal names and values")
    return list(zip(words[::2], words[1::2], strict=True))


def pop_property(pairs: Pairs, name: str) -> TypedExpression | None:
    values = [from_word(value) for key, value in pairs if key.lower() == name]
    pairs[:] = [pair for pair in pairs if pair[0].lower() != name]
    return values[-1] if values else None


def to_real(value: TypedExpression) -> TypedExpression:
    """Octave draws the real part."""
    if not value.is_numeric:
        raise NoStandaloneForm(f"a value of kind {value.kind} is plotted")
    if value.dtype != "complex":
        return value
    return conversions.replace(value, fill("{x}.real", x=value), dtype="float")


def to_points(value: TypedExpression) -> Code:
    """Every element, in Octave's order."""
    is_1d = value.is_scalar or value.is_vector
    return conversions.to_sequence(value if is_1d else conversions.to_1d(value))


def get_items(value: TypedExpression) -> list[Code] | None:
    """The elements of a literal vector."""
    code = conversions.to_sequence(value)
    is_list = code[:2] == ("sequence", "[]")
    is_flat = is_list and all(p.kind not in ("generator", "sequence") for p in code.parts)
    return (
        list(code.parts)
        if is_flat and all(p.text != "*" or p.kind != "prefix" for p in code.parts)
        else None
    )


def get_length(context: Context, value: TypedExpression) -> int | None:
    """The number of elements, if it is known."""
    if value.is_scalar or value.shape is Shape.EMPTY:
        return int(value.is_scalar)
    if value.is_vector and (items := get_items(value)) is not None:
        return len(items)
    known = get_known_type(context, value)
    is_exact = all(extent.low == extent.high for extent in (known.rows, known.columns))
    return int(known.rows.low * known.columns.low) if is_exact and known.is_2d else None


def emit_counting(
    context: Context, value: TypedExpression
) -> tuple[TypedExpression, TypedExpression]:
    """Octave's default x, from 1, and `value` in a form that can be used again."""
    if value.is_scalar:
        return TypedExpression(py.integer(1), r.INT), value
    if value.is_vector and (items := get_items(value)):
        length = py.integer(len(items))
    elif value.is_vector and (source := _find_vector_variable(context, value.node)):
        length = py.call("len", conversions.to_sequence(source))
    else:
        is_required = context.can_add_lines and conversions.to_sequence(value).kind != "atom"
        value = context.bind(value, "values", is_required)
        length = py.call("len", conversions.to_sequence(value))
    code = fill("np.arange(1, {n} + 1)", n=length)
    return TypedExpression(code, r.COLUMN.with_dtype("int")), value


def _find_vector_variable(context: Context, node: ir.Expression | None) -> TypedExpression | None:
    """The vector that `node` is computed from element by element, as in `20 * log10(abs(x))`."""
    if isinstance(node, ir.Variable):
        value = context.emit(node)
        return value if value.is_vector else None
    if not is_builtin_call(node, *_ELEMENTWISE):
        return None
    arrays = [item for item in node.arguments if not context.table[item].is_scalar]
    return _find_vector_variable(context, arrays[0]) if len(arrays) == 1 else None


def emit_color(value: TypedExpression) -> Code:
    if (text := value.text) is None:
        items = get_items(value) if value.is_vector else None
        return py.tuple_of(items) if items else value.code
    word = text.lower()
    if word in ("none", "auto") or word in COLORS or word.startswith("#"):
        return py.text(word)
    if names := [name for name in COLORS if word and name.startswith(word)]:
        return py.text(names[0])
    raise NoStandaloneForm(f'the colour "{text}" has no pyplot form')


def get_format_parts(formats: Sequence[str]) -> dict[str, str]:
    """The `color`, `marker`, `linestyle` and `displayname` that literal formats give."""
    parts: dict[str, Any] = {}
    for text in formats:
        parts |= line_format(text) or {}
    if "color" in parts:
        parts["color"] = _LETTERS[parts["color"]]
    if "marker" in parts:
        parts["marker"] = _MARKER_NAMES.get(parts["marker"], parts["marker"])
    return parts


def is_matplotlib_format(text: str) -> bool:
    """Whether matplotlib reads `text` as Octave does. It rejects a repeated part."""
    parts = get_format_parts([text])
    length = sum(len(part) for part in parts.values() if part != "none")
    return bool(_MATPLOTLIB_FORMAT.fullmatch(text)) and length == len(text)


def emit_format(call: Call, formats: Sequence[Word]) -> list[Code]:
    """The format argument, if there is one, without Octave's `;label;`."""
    if len(formats) == 1 and is_matplotlib_format(word := formats[0]):
        recorded = word.value.observed.text
        if word.value.text is None and recorded and not is_matplotlib_format(recorded):
            raise refuse(call, f'the computed format "{recorded}"')
        return [word.value.code] if word.value.text != "" else []
    if any(get_constant_text(word.value) is None for word in formats):
        raise refuse(call, "several computed formats")
    parts = get_format_parts(formats)
    text = "".join(parts.get(name, "") for name in ("color", "marker", "linestyle"))
    return [py.text(text)] if (text := text.removesuffix("none")) else []


def emit_format_color(call: Call, formats: Sequence[Word]) -> Code | None:
    """For a plot that takes only the colour of a format."""
    if any(get_constant_text(word.value) is None for word in formats):
        return formats[-1].value.code
    color = get_format_parts(formats).get("color")
    return py.text(color) if color else None


def find_property(call: Call, name: str, table: Iterable[str]) -> str:
    """Octave accepts any case, and the start of just one name."""
    matches = [full for full in table if full.startswith(name.lower())]
    if name.lower() not in matches and len(matches) != 1:
        raise refuse(call, f'the property "{name}"')
    return min(matches, key=len)


def emit_properties(call: Call, pairs: Pairs, table: PropertyTable) -> Keywords:
    keywords = {}
    for name, value in pairs:
        if keyword := table[find_property(call, name, table)]:
            keywords[keyword] = _emit_value(call, keyword, from_word(value))
    return keywords


def _emit_value(call: Call, keyword: str, value: TypedExpression) -> Code:
    if keyword == "label":
        return emit_label(call.context, value)
    if "color" in keyword:
        return emit_color(value)
    if keyword == "visible" and value.is_text:
        return py.atom(str(get_word(value) == "on"))
    if value.text is not None:
        word = value.text.lower()
        return py.text((_VALUE_NAMES | _MARKER_NAMES).get(word, word))
    if value.kind not in (Kind.NUMERIC, Kind.TEXT):
        raise refuse(call, f"a {value.kind} as the value of a property")
    return conversions.to_sequence(value)
