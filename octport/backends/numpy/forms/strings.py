"""String functions whose form depends on the values of their arguments."""

import re

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.forms.concatenated_text import (
    Piece,
    concatenate_text,
    is_text_field,
    join_pieces,
    split_pieces,
    to_characters,
)
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    LINES,
    create_shared_variable,
    get_constant_text,
    get_likely_type,
    get_trusted_type,
    is_list,
    is_utf8,
    list_read_files,
    make_text,
    unescape_constant,
)
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression
from octport.ir.queries import is_builtin_call
from octport.runtime.strings import unescape

_MAX_INLINE_DELIMITERS = 8
_CHARACTER_TESTS = {
    "isspace": "{c}.isspace()",
    "isalpha": "{c}.isalpha()",
    "isletter": "{c}.isalpha()",
    "isdigit": "{c}.isdecimal()",
    "isupper": "{c}.isupper()",
    "islower": "{c}.islower()",
    "isalnum": "{c}.isalnum()",
    "isprint": "{c}.isprintable()",
    "ispunct": "{c} in string.punctuation",
    "isxdigit": "{c} in string.hexdigits",
}
_TEXT_METHODS = {
    "lower": "lower",
    "tolower": "lower",
    "upper": "upper",
    "toupper": "upper",
    "strtrim": "strip",
    "deblank": "rstrip",
}


def is_text_list(value: TypedExpression) -> bool:
    content = get_likely_type(value).content
    return is_list(value) and content is not None and (content.is_string or not content.classes)


def get_item(context: Context, value: TypedExpression) -> TypedExpression:
    """What stands for each text of a list in `map_texts`. A text stands for itself."""
    if value.is_text:
        return value
    return make_text(create_shared_variable(context, "text"))


def map_texts(context: Context, value: TypedExpression, code: Code) -> TypedExpression:
    """`code` of `get_item(value)`, for a text or for each text of a list."""
    if not value.is_text:
        code = py.list_of([py.generator(code, get_item(context, value).code, value.code)])
    return TypedExpression(code, value.representation)


@form(*_TEXT_METHODS)
def emit_text_method(call: Call) -> Result | None:
    value, method = call.arguments[0], _TEXT_METHODS[call.name]
    is_lines = value.representation == LINES and method in ("lower", "upper")
    if call.arguments[1:] or not (value.is_text or is_list(value) or is_lines):
        return None
    text = get_item(call.context, value).code
    code = py.method(text, method)
    if call.name == "strtrim" and not all(
        map(is_utf8, filter(None, list_read_files(call.context)))
    ):
        code = py.call("octave_compat.strtrim", text)
    return map_texts(call.context, value, code)


@form("strcmp", "strcmpi", "strncmp", "strncmpi")
def emit_comparison(call: Call) -> Result | None:
    context, operands, lengths = call.context, call.arguments[:2], call.arguments[2:]
    is_prefix = call.name.startswith("strn")
    if len(operands) != 2 or len(lengths) != is_prefix or any(map(is_starred, call.arguments)):
        return None
    if any(value.shape is Shape.MATRIX and not value.is_numeric for value in operands):
        return None
    lists = list(filter(is_list, operands))
    if not all(value.is_text or is_list(value) or value.kind is Kind.MIXED for value in operands):
        return None if lists else TypedExpression(py.atom("False"), r.BOOL)
    if not all(map(is_text_list, lists)) and call.name != "strcmp":
        return None
    names = iter(["text", "other"])
    items = [
        create_shared_variable(context, next(names)) if is_list(v) else v.code for v in operands
    ]
    keys = items
    if is_prefix:
        length = conversions.to_int(context.bind(lengths[0], "length"))
        keys = [_slice_prefix(key, length) for key in keys]
    if call.name.endswith("i"):
        keys = [_to_lower(key) for key in keys]
    code = py.binary("==", *keys)
    if not lists:
        return TypedExpression(code, r.BOOL)
    if lists[1:]:
        pairs = fill("zip({a}, {b}, strict=True)", a=lists[0], b=lists[1])
        tests = py.generator(code, py.bare_tuple(items), pairs)
    else:
        tests = py.generator(code, items[is_list(operands[1])], lists[0].code)
    return _collect_tests(tests, lists[0].shape, lists[0])


def _collect_tests(tests: Code, shape: Shape, source: TypedExpression) -> TypedExpression:
    dtype = {"dtype": py.atom("bool")} if source.type.may_be_empty else {}
    code = py.call("np.array", py.list_of([tests]), **dtype)
    return TypedExpression(code, r.make_numeric(shape, "bool"))


def _slice_prefix(text: Code, length: TypedExpression) -> Code:
    if text.kind.startswith("string") and length.type.constant is not None:
        return py.text(text.text[: length.type.constant])
    return py.subscript(text, py.slice_of(None, length.code))


def _to_lower(text: Code) -> Code:
    return (
        py.text(text.text.lower()) if text.kind.startswith("string") else py.method(text, "lower")
    )


@form(*_CHARACTER_TESTS)
def emit_character_test(call: Call) -> Result | None:
    if len(call.arguments) != 1 or not (text := call.arguments[0]).is_text:
        return None
    template = _CHARACTER_TESTS[call.name]
    if get_trusted_type(call.context, text).is_scalar:
        return TypedExpression(fill(template, c=text), r.BOOL)
    character = create_shared_variable(call.context, "character")
    tests = py.generator(fill(template, c=character), character, text.code)
    return _collect_tests(tests, Shape.ROW, text)


def _strip_trailing_spaces(context: Context, value: TypedExpression) -> list[Piece]:
    pieces = split_pieces(to_characters(value))
    trusted = get_trusted_type(context, value)
    if trusted.low > ord(" ") or (trusted.text is not None and not trusted.text.endswith(" ")):
        return pieces
    if is_builtin_call(value.node, "num2str", "int2str", "mat2str", "strtrim"):
        return pieces
    *others, last = pieces
    if isinstance(last, str) and (last.strip(" ") or not others):
        return [*others, last.rstrip(" ")]
    if isinstance(last, Code) and not is_text_field(last) and "<" not in last.text:
        return pieces
    return split_pieces(py.method(join_pieces(pieces), "rstrip", py.text(" ")))


@form("strcat")
def emit_strcat(call: Call) -> Result | None:
    context, lists = call.context, []
    pieces: list[Piece] = []
    for value in call.arguments:
        code = py.ungroup(value.code)
        if is_list(value) and code[:2] == ("sequence", "[]") and value.type.is_scalar:
            pieces += split_pieces(code.parts[0])  # `{" "}`, which keeps its spaces
        elif is_text_list(value):
            lists.append(value)
            pieces += split_pieces(get_item(context, value).code)
        elif is_starred(value) or not (value.is_text or value.is_scalar):
            return None
        else:
            pieces += _strip_trailing_spaces(context, value)
    if lists:
        return None if lists[1:] else map_texts(context, lists[0], join_pieces(pieces))
    if any(map(is_list, call.arguments)):
        return TypedExpression(py.list_of([join_pieces(pieces)]), r.LIST)
    return make_text(join_pieces(pieces))


@form("cstrcat")
def emit_cstrcat(call: Call) -> Result | None:
    is_text = all(value.is_text and not is_starred(value) for value in call.arguments)
    return make_text(concatenate_text(call.arguments)) if is_text else None


@form("substr")
def emit_substr(call: Call) -> Result | None:
    text, *numbers = call.arguments
    if not text.is_text or not all(number.is_scalar and number.type.low > 0 for number in numbers):
        return None
    offset, *lengths = map(conversions.to_int, numbers)
    tail = fill("{x}[{offset} - 1:]", x=text, offset=offset)
    return make_text(fill("{x}[:{n}]", x=tail, n=lengths[0]) if lengths else tail)


@form("strmatch")
def emit_strmatch(call: Call) -> Result | None:
    prefix, texts, *options = call.arguments
    if not prefix.is_text or not (is_list(texts) or texts.representation == LINES):
        return None
    index, text = (create_shared_variable(call.context, name) for name in ("i", "text"))
    template = '{text}.rstrip(" ") == {prefix}' if options else "{text}.startswith({prefix})"
    test = fill(template, text=text, prefix=call.context.bind(prefix, "prefix"))
    pairs = py.call("enumerate", texts.code)
    indices = py.list_of([py.generator(index, py.bare_tuple([index, text]), pairs, test)])
    code = fill("np.array({indices}, dtype=int) + 1", indices=indices)
    return TypedExpression(code, r.COLUMN.with_dtype("int"))


@form("strrep")
def emit_strrep(call: Call) -> Result | None:
    if len(call.arguments) != 3:
        return None
    value, old, new = call.arguments
    if not ((value.is_text or is_list(value)) and old.is_text and new.is_text):
        return None
    pattern = get_constant_text(old)
    if pattern is None:
        may_overlap = not old.type.is_scalar and call.context.style > Style.IDIOMATIC
    else:
        may_overlap = not pattern or any(
            pattern.endswith(pattern[:length]) for length in range(1, len(pattern))
        )
    text = get_item(call.context, value).code
    if may_overlap:
        code = py.call("octave_compat.strrep", text, old.code, new.code)
    else:
        code = py.method(text, "replace", old.code, new.code)
    return map_texts(call.context, value, code)


def _escape_for_set(characters: str) -> str:
    return re.sub(r"[\\\]\[^&|~-]", r"\\\g<0>", "".join(dict.fromkeys(characters)))


def escape_pattern(text: str) -> str:
    """Unlike `re.escape`, only what is special outside a verbose pattern."""
    return re.sub(r"[\\\]\[(){}.*+?^$|]", r"\\\g<0>", text)


@form("strtok")
def emit_strtok(call: Call) -> Result | None:
    context, (text, *options) = call.context, call.arguments
    if not all(argument.is_text for argument in call.arguments) or options[1:]:
        return None
    delimiters = get_constant_text(options[0]) if options else None
    if delimiters and len(delimiters) == 1 and call.nargout < 2:
        return make_text(fill("{x}.lstrip({d}).partition({d})[0]", x=text, d=py.text(delimiters)))
    if not options:
        pattern: list[Piece] = [r"\s*(\S*)"]
    elif delimiters and len(delimiters) <= _MAX_INLINE_DELIMITERS:
        listed = _escape_for_set(delimiters)
        leading = f"[{listed}]" if delimiters[1:] else escape_pattern(delimiters)
        pattern = [f"{leading}*([^{listed}]*)"]
    else:
        escaped = context.bind(make_text(py.call("re.escape", options[0].code)), "delimiters")
        pattern = ["[", py.field(escaped.code), "]*([^", py.field(escaped.code), "]*)"]
    if call.nargout < 2:
        return make_text(fill("re.match({p}, {x})[1]", p=py.fstring(pattern), x=text))
    code = fill("re.match({p}, {x}, re.DOTALL).groups()", p=py.fstring([*pattern, "(.*)"]), x=text)
    return Outputs(code, [r.TEXT, r.TEXT])


def _get_delimiters(value: TypedExpression) -> list[str] | None:
    if (text := get_constant_text(value)) is not None:
        return [unescape(text)]
    code = py.ungroup(value.code)
    if code[:2] == ("sequence", "[]") and all(p.kind.startswith("string") for p in code.parts):
        return [unescape(part.text) for part in code.parts]
    return None


@form("strsplit")
def emit_strsplit(call: Call) -> Result | None:
    text, *options = call.arguments
    delimiter = options.pop(0) if len(options) % 2 else make_text(py.text(" "))
    if not text.is_text or call.nargout > 1 or options[2:]:
        return None
    is_collapsing = True
    if options:
        is_known = (get_constant_text(options[0]) or "").lower() == "collapsedelimiters"
        if not is_known or options[1].type.constant is None:
            return None
        is_collapsing = bool(options[1].type.constant)
    if delimiter.is_text and not is_collapsing:
        return TypedExpression(py.method(text.code, "split", unescape_constant(delimiter)), r.LIST)
    if (texts := _get_delimiters(delimiter)) is not None:
        if len(texts) > 1 and all(len(each) == 1 for each in texts):
            source = f"[{_escape_for_set(''.join(texts))}]"
        else:
            source = "|".join(map(escape_pattern, texts))
            source = source if len("".join(texts)) == 1 else f"(?:{source})"
        pattern = py.text(source + "+" * is_collapsing)
    elif delimiter.is_text:
        pattern = py.fstring(["(?:", py.field(py.call("re.escape", delimiter.code)), ")+"])
    else:
        return None
    return TypedExpression(py.call("re.split", pattern, text.code), r.LIST)


@form("strjoin")
def emit_strjoin(call: Call) -> Result | None:
    texts, *options = call.arguments
    if not is_list(texts) or options[1:] or not all(option.is_text for option in options):
        return None
    delimiter = unescape_constant(options[0]) if options else py.text(" ")
    return make_text(py.method(delimiter, "join", texts.code))


@form("char", "strvcat")
def emit_char(call: Call) -> Result | None:
    context, values = call.context, call.arguments
    if len(values) == 1 and values[0].kind is Kind.TEXT:
        return values[0]
    if len(values) == 1 and values[0].is_numeric:
        return make_text(to_characters(values[0]))
    if len(values) == 1 and is_list(values[0]):
        if get_trusted_type(context, values[0]).is_scalar:
            return make_text(fill("{x}[0]", x=values[0]))
        texts = values[0]
    elif values and all(value.is_text for value in values):
        literals = [value.text or "" for value in values]
        if all(literals):
            width = max(map(len, literals))
            return TypedExpression(py.list_of(py.text(s.ljust(width)) for s in literals), LINES)
        texts = TypedExpression(py.list_of(value.code for value in values), r.LIST)
    else:
        return None
    texts, item = context.bind(texts, "texts"), create_shared_variable(context, "text")
    padded = fill("{item}.ljust(max(map(len, {texts})))", item=item, texts=texts)
    rows = py.generator(padded, item, texts.code, *[item] * (call.name == "strvcat"))
    return TypedExpression(py.list_of([rows]), LINES)


@form("cellstr")
def emit_cellstr(call: Call) -> Result | None:
    if len(call.arguments) != 1:
        return None
    (value,) = call.arguments
    if value.kind is not Kind.TEXT:
        return value if value.kind is Kind.CELL else None
    line = py.method(get_item(call.context, value).code, "rstrip", py.text(" "))
    code = py.list_of([line]) if value.is_text else map_texts(call.context, value, line).code
    return TypedExpression(code, r.LIST.with_shape(Shape.COLUMN))


@form("ischar")
def emit_ischar(call: Call) -> Result | None:
    if len(call.arguments) != 1 or is_starred(value := call.arguments[0]):
        return None
    is_lines = value.representation == LINES
    return TypedExpression(
        py.atom("True") if is_lines else fill("isinstance({x}, str)", x=value), r.BOOL
    )


@form("repmat")
def emit_repeated_text(call: Call) -> Result | None:
    text, *counts = call.arguments
    if not text.is_text:
        return None
    if len(counts) == 1 and (sizes := conversions.to_sequence(counts[0]))[:2] == ("sequence", "[]"):
        codes = list(sizes.parts) if counts[0].dtype == "int" else []
    else:
        codes = [conversions.to_int(count).code for count in counts if count.is_scalar]
    if len(codes) != 2:
        return None
    line = text.code if py.get_integer_value(codes[1]) == 1 else py.binary("*", text.code, codes[1])
    if py.get_integer_value(codes[0]) == 1:
        return make_text(line)
    return TypedExpression(py.binary("*", py.list_of([line]), codes[0]), LINES)


_TEXT_REARRANGEMENTS = {
    "fliplr": "{x}[::-1]",
    "flip": "{x}[::-1]",
    "sort": '"".join(sorted({x}))',
    "unique": '"".join(sorted(set({x})))',
}
_LIST_REARRANGEMENTS = {"sort": "sorted({x})", "unique": "sorted(set({x}))"}


@form(*_TEXT_REARRANGEMENTS)
def emit_rearranged_text(call: Call) -> Result | None:
    if len(call.arguments) != 1:
        return None
    (value,) = call.arguments
    if value.is_text and call.nargout < 2:
        return make_text(fill(_TEXT_REARRANGEMENTS[call.name], x=value))
    if not is_text_list(value) or call.name not in _LIST_REARRANGEMENTS:
        return None
    if call.nargout > 1:
        value = call.context.bind(value, "texts")
    result = TypedExpression(fill(_LIST_REARRANGEMENTS[call.name], x=value), value.representation)
    if call.nargout < 2:
        return result
    order = fill('np.argsort({x}, kind="stable") + 1', x=value)
    indices = TypedExpression(order, r.make_numeric(value.shape, "int"))
    return [result, indices] if call.name == "sort" else None


@form("ismember")
def emit_text_membership(call: Call) -> Result | None:
    if len(call.arguments) != 2:
        return None
    context, (value, members) = call.context, call.arguments
    if not ((value.is_text and members.is_text) or is_list(members)):
        return None
    is_single = value.is_text and (is_list(members) or get_trusted_type(context, value).is_scalar)
    if is_single and call.nargout == 2:
        value, members = context.bind(value, "text"), context.bind(members, "members")
        index = fill("{all}.index({x}) + 1 if {x} in {all} else 0", x=value, all=members)
        is_member = TypedExpression(py.binary("in", value.code, members.code), r.BOOL)
        return [is_member, TypedExpression(index, r.INT)]
    if call.nargout > 1 or not (value.is_text or is_list(value)):
        return None
    if is_single:
        return TypedExpression(py.binary("in", value.code, members.code), r.BOOL)
    item = create_shared_variable(context, "character" if value.is_text else "text")
    tests = py.generator(py.binary("in", item, members.code), item, value.code)
    return _collect_tests(tests, value.shape, value)
