"""A `printf` template and its arguments as an f-string, repeated where arrays cycle it."""

import re
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import edges, format_fields, text_arguments
from octport.backends.numpy.forms.concatenated_text import (
    Piece,
    is_text_field,
    join_pieces,
    split_pieces,
)
from octport.backends.numpy.integers import is_pure
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call
from octport.runtime.errors import OctaveError
from octport.runtime.strings import unescape
from octport.runtime.templates import Conversion, Template, parse_template
from octport.types import value_type as t

# While a template is parsed, a character from here on stands for each of its computed parts.
_FIRST_PLACEHOLDER = 0x10F000
_PLACEHOLDER = re.compile("([\U0010f000-\U0010ffff])")
_MAX_UNROLLED_FIELDS = 8


class Formatted(NamedTuple):
    pieces: list[Piece]
    loop: tuple[Code, Code] | None = None  # the target and the values, for each of which `pieces`

    def join(self) -> Code:
        text = join_pieces(self.pieces)
        if self.loop is None:
            return text
        return py.method(py.text(""), "join", py.generator(text, *self.loop))


def format_template(
    context: Context,
    template: TypedExpression,
    arguments: Sequence[TypedExpression],
    is_shown: bool = True,
) -> Formatted:
    if not template.is_text:
        raise NoStandaloneForm(f"a template that is a {template.kind} {template.shape}")
    text = text_arguments.get_constant_text(template)
    pieces = split_pieces(template.code) if text is None else [text]
    fields = [piece for piece in pieces if isinstance(piece, Code)]
    placeholders = map(chr, range(_FIRST_PLACEHOLDER, 0x110000))
    source = "".join(piece if isinstance(piece, str) else next(placeholders) for piece in pieces)
    is_processed = text_arguments.is_double_quoted(context, template)
    try:
        parsed = parse_template(source.replace("\\", "\\\\") if is_processed else source, "printf")
    except OctaveError:
        if not fields:
            raise NoStandaloneForm(f"the template {source!r} is invalid") from None
        return _call_helper(template, arguments, is_processed)
    has_hidden_conversions = bool(arguments) and not parsed.conversions
    if any(map(is_text_field, fields)) and (has_hidden_conversions or _may_hide_syntax(context)):
        return _call_helper(template, arguments, is_processed)
    if (formatted := _Expansion(context, parsed, is_shown).expand(arguments)) is None:
        return _call_helper(template, arguments, is_processed)
    return formatted._replace(pieces=_restore_fields(formatted.pieces, fields))


def _may_hide_syntax(context: Context) -> bool:
    """Whether a computed part of a template may hold a conversion or an escape."""
    if context.style > Style.IDIOMATIC:
        return True
    index = get_index(context.function)
    for node in index.nodes:
        if isinstance(node, ir.String) and re.search(r"[%\\]", node.value):
            consumers = index.get_ancestors(node)
            consumer = next(n for n in consumers if not is_builtin_call(n, "horzcat", "strcat"))
            if not isinstance(consumer, ir.CallBuiltin) or "%%" in node.value:
                return True
    return False


def _restore_fields(pieces: list[Piece], fields: list[Code]) -> list[Piece]:
    restored: list[Piece] = []
    for piece in pieces:
        parts = _PLACEHOLDER.split(piece) if fields and isinstance(piece, str) else [piece]
        for index, part in enumerate(parts):
            restored.append(fields[ord(str(part)) - _FIRST_PLACEHOLDER] if index % 2 else part)
    return restored


def _call_helper(
    template: TypedExpression, arguments: Sequence[TypedExpression], is_processed: bool
) -> Formatted:
    for argument in arguments:
        is_plain = argument.is_numeric or argument.is_text or argument.kind is Kind.MIXED
        if not (is_plain or conversions.is_starred(argument)):
            raise NoStandaloneForm(f"a {argument.kind} {argument.shape} is formatted by a template")
    code = template.code
    if "\\" in (text := text_arguments.get_constant_text(template) or ""):
        code = py.text((text if is_processed else unescape(text)).replace("\\", "\\\\"))
    call = py.call("octave_compat.sprintf", code, *(argument.code for argument in arguments))
    return Formatted(split_pieces(call))


def _get_element(array: TypedExpression, code: Code) -> TypedExpression:
    observed = array.observed.as_scalar() if array.observed.classes else t.NEVER
    representation = array.representation.with_shape(Shape.SCALAR)
    return TypedExpression(code, representation, array.type.as_scalar(), observed)


def _is_transposed(code: Code) -> bool:
    return code[:2] == ("attribute", "T")


def _is_matrix_row(array: TypedExpression) -> bool:
    """Whether the code is `A[i]`, of which `A[i, 0]` is an element."""
    code, node = py.ungroup(array.code), array.node
    is_row = isinstance(node, ir.Index) and [type(index) for index in node.subscripts[1:]] == [
        ir.Colon
    ]
    is_subscript = code[:2] == ("call", "[]") and len(code.parts) == 2 and is_pure(code)
    return is_row and is_subscript and array.shape is Shape.ROW and code.parts[1].kind != "slice"


def _strip_transposes(node: ir.Expression | None) -> ir.Expression | None:
    while is_builtin_call(node, "transpose", "ctranspose"):
        node = node.arguments[0]
    return node


class _Expansion:
    def __init__(self, context: Context, template: Template, is_shown: bool) -> None:
        self.context, self.template, self.is_shown = context, template, is_shown
        self.conversions = template.conversions

    def expand(self, arguments: Sequence[TypedExpression]) -> Formatted | None:
        """None if only the helper can do it."""
        if not self.conversions:
            return Formatted([self.template.after])
        if any(map(conversions.is_starred, arguments)):
            return None if arguments[1:] else self._loop_over_cells(arguments[0])
        if (values := self._split_arguments(arguments)) is not None:
            pieces = self._fill(values)
            return None if pieces is None else Formatted(pieces)
        has_sizes = any("*" in (each.width, each.precision) for each in self.conversions)
        if has_sizes or "s" in self.template.letters:
            return None
        if len(arguments) == 1 and arguments[0].is_text and self.template.letters == "c":
            return self._loop_over_characters(arguments[0])
        if not all(argument.is_numeric or argument.is_text for argument in arguments):
            return None
        return self._loop_over_numbers(list(map(conversions.to_numeric, arguments)))

    def _split_arguments(
        self, arguments: Sequence[TypedExpression]
    ) -> list[TypedExpression] | None:
        """A value for each use of a conversion, if their number is known and small."""
        letters = "".join(
            "d" * [each.width, each.precision].count("*") + each.letter for each in self.conversions
        )
        counts: list[int] = []
        for argument in arguments:
            letter = letters[sum(counts) % len(letters)]
            if (count := self._count_elements(argument, letter)) is None:
                return None
            counts.append(count)
        has_arrays = any(count > 1 for count in counts)
        is_cycled = len(arguments) == 1 and not sum(counts) % len(letters)
        if has_arrays and sum(counts) > max(len(letters), 0 if is_cycled else _MAX_UNROLLED_FIELDS):
            return None
        if any(argument.is_text and n > 1 for argument, n in zip(arguments, counts, strict=True)):
            return None
        return [
            element
            for argument, count in zip(arguments, counts, strict=True)
            for element in self._split_array(argument, count)
        ]

    def _count_elements(self, value: TypedExpression, letter: str) -> int | None:
        """An empty argument counts as one element, and so does a text for `%s`."""
        if value.is_scalar or value.shape is Shape.EMPTY or (value.is_text and letter == "s"):
            return 1
        if value.is_text and letter == "c" and value.observed.is_scalar:
            return 1
        if not (value.is_numeric or value.is_text) or letter == "s":
            return None
        return (
            text_arguments.get_length(text_arguments.get_trusted_type(self.context, value).numel)
            or None
        )

    def _split_array(self, array: TypedExpression, count: int) -> list[TypedExpression]:
        if array.is_scalar or array.shape is Shape.EMPTY or array.is_text:
            return [array]
        if count == 1:
            return [conversions.to_scalar(array)]
        code = conversions.to_sequence(array)
        if code[:2] == ("sequence", "[]") and len(code.parts) == count:
            return [_get_element(array, part) for part in code.parts]
        if _is_matrix_row(array):
            rows = (code._replace(parts=(*code.parts, py.integer(k))) for k in range(count))
            return [_get_element(array, element) for element in rows]
        if code[:2] != ("attribute", "shape"):
            vector = conversions.to_1d(array)
            is_computed = any(part[:2] == ("call", "()") for part in py.walk(vector.code))
            is_required = self.context.can_add_lines and (is_computed or code.kind == "binary")
            code = self.context.bind(vector, "values", is_required).code
        return [_get_element(array, py.subscript(code, py.integer(k))) for k in range(count)]

    def _fill(self, values: list[TypedExpression]) -> list[Piece] | None:
        """The template is used again until `values` run out, and stops at the next conversion."""
        pieces: list[Piece] = []
        pending = values.copy()
        for conversion in cycle(self.conversions):
            pieces.append(conversion.before)
            size_count = [conversion.width, conversion.precision].count("*")
            if len(pending) <= size_count:
                break
            *sizes, value = (pending.pop(0) for _ in range(size_count + 1))
            if (field := self._format(value, conversion, sizes)) is None:
                return None
            pieces += field
            if conversion is self.conversions[-1]:
                pieces.append(self.template.after)
                if not pending:
                    break
        return pieces

    def _format(
        self, value: TypedExpression, conversion: Conversion, sizes: list[TypedExpression]
    ) -> list[Piece] | None:
        if sizes:
            return format_fields.format_with_sizes(value, conversion, sizes)
        if value.shape is Shape.EMPTY:
            return [conversion.pad("") if conversion.letter in "sc" else ""]
        if value.is_text and conversion.letter in "sc":
            return format_fields.format_text(value.code, conversion)
        number = conversions.to_numeric(value)
        return format_fields.format_number(self.context, number, conversion, self.is_shown)

    def _create_variable(self, name: str) -> Code:
        return text_arguments.create_shared_variable(self.context, name)

    def _loop(self, values: list[TypedExpression], target: Code, items: Code) -> Formatted | None:
        pieces = self._fill(values)
        return None if pieces is None else Formatted(pieces, (target, items))

    def _loop_over_characters(self, text: TypedExpression) -> Formatted | None:
        target = self._create_variable("character")
        return self._loop([text_arguments.make_text(target)], target, text.code)

    def _loop_over_cells(self, starred: TypedExpression) -> Formatted | None:
        content = text_arguments.get_likely_type(starred)
        is_text = content.is_string and self.template.letters == "s"
        is_number = content.is_real_scalar and self.template.letters in tuple("dfeEgG")
        if not (is_text or is_number) or self.context.style > Style.IDIOMATIC:
            return None
        target = self._create_variable("item")
        item = TypedExpression(target, r.TEXT if is_text else r.FLOAT, starred.type, content)
        return self._loop([item], target, starred.code.parts[0])

    def _loop_over_numbers(self, arrays: list[TypedExpression]) -> Formatted | None:
        width = len(self.conversions)
        if any(self._may_be_empty(array) for array in arrays):
            return None
        if arrays[1:]:
            if any(array.representation.is_saturating for array in arrays):
                return None
            items = (a.code if a.is_scalar else conversions.to_1d(a).code for a in arrays)
            array = TypedExpression(py.call("np.hstack", py.list_of(items)), r.ROW)
        else:
            (array,) = arrays
        if width == 1:
            target = self._create_variable("value")
            elements = conversions.to_sequence(conversions.to_1d(array))
            return self._loop([_get_element(array, target)], target, elements)
        counts = [text_arguments.get_length(each.observed.numel) for each in arrays]
        if None not in counts and sum(filter(None, counts)) % width:
            return None
        if zipped := self._loop_over_columns(array):
            return zipped
        target = self._create_variable("row")
        values = [_get_element(array, py.subscript(target, py.integer(k))) for k in range(width)]
        return self._loop(values, target, self._emit_rows(array, width))

    def _may_be_empty(self, array: TypedExpression) -> bool:
        """Whether it matters that Octave prints the literal text once for an empty array."""
        literal = "".join(each.before for each in self.conversions) + self.template.after
        if self.context.style is Style.IDIOMATIC and self.is_shown and not literal.strip():
            return False
        return bool(literal) and edges.may_be_empty(self.context, array)

    def _emit_rows(self, array: TypedExpression, width: int) -> Code:
        code = py.ungroup(array.code)
        if array.is_matrix and text_arguments.get_trusted_type(self.context, array).rows.equals(
            width
        ):
            return code.parts[0] if _is_transposed(code) else py.attribute(code, "T")
        if array.is_vector:
            return fill("{x}.reshape(-1, {width})", x=code, width=width)
        transposed = code.parts[0] if _is_transposed(code) else py.attribute(code, "T")
        return fill("{x}.reshape(-1, {width})", x=transposed, width=width)

    def _loop_over_columns(self, array: TypedExpression) -> Formatted | None:
        """`[a b]'` and `[a; b]` with a vector for each conversion are a `zip`."""
        code = py.ungroup(array.code)
        stack = code.parts[0] if _is_transposed(code) else code
        expected = "np.column_stack" if _is_transposed(code) else "np.vstack"
        if conversions.get_callee_name(stack) != expected or stack.parts[1].kind != "sequence":
            return None
        vectors = stack.parts[1].parts
        rows = text_arguments.get_trusted_type(self.context, array).rows
        if len(vectors) != len(self.conversions) or not rows.equals(len(vectors)):
            return None
        node = _strip_transposes(array.node)
        if not is_builtin_call(node, "horzcat", "vertcat") or len(node.arguments) != len(vectors):
            return None
        parts = list(map(_strip_transposes, node.arguments))
        variables = [part for part in parts if isinstance(part, ir.Variable)]
        if len(variables) < len(parts):
            return None
        columns = list(map(self.context.emit, variables))
        names = [column.code.text for column in columns if column.code.kind == "atom"]
        if len(set(names)) < len(columns) or not all(column.is_vector for column in columns):
            return None
        targets = [self._create_variable(f"{name}_i") for name in names]
        values = list(map(_get_element, columns, targets, strict=True))
        items = py.call("zip", *(column.code for column in columns), strict=py.atom("True"))
        return self._loop(values, py.bare_tuple(targets), items)
