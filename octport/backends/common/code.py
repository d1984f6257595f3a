"""Python expressions and statements, as a back end builds them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

# By the name of the builtin.
COMPARISON_OPERATORS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


class Code(NamedTuple):
    kind: str
    text: str = ""
    parts: tuple[Code, ...] = ()
    function: Any = None  # the user's function that a name stands for


class Line(NamedTuple):
    """A statement, or the head of a block: `keyword`, then `code`."""

    keyword: str
    code: Code | None = None
    body: list[Line] | None = None
    source_line: int = 0  # its line in the .m file
    comment: str = ""  # what follows a "#" on the same line


def atom(text: str) -> Code:
    """A name, a dotted name or a number."""
    return Code("atom", text)


def integer(value: int) -> Code:
    return atom(str(value)) if value >= 0 else prefix("-", atom(str(-value)))


def text(value: str, quote: str = "") -> Code:
    """A string; `quote` is the one that the author used, which decides how a template reads."""
    return Code("string" + quote, value)


def call(function: str | Code, /, *args: Code, **keywords: Code) -> Code:
    head = atom(function) if isinstance(function, str) else function
    return Code("call", "()", (head, *args, *(keyword(*item) for item in keywords.items())))


def keyword(name: str, value: Code) -> Code:
    return Code("keyword", name + "=", (value,))


def parameter(name: str, kind: str | None, default: str = "") -> Code:
    if kind:
        return Code("parameter", name, (atom(f"{kind} = {default}" if default else kind),))
    return keyword(name, atom(default)) if default else atom(name)


def attribute(value: Code, name: str) -> Code:
    return Code("attribute", name, (value,))


def method(value: Code, name: str, /, *args: Code, **keywords: Code) -> Code:
    return call(attribute(value, name), *args, **keywords)


def subscript(value: Code, *indices: Code) -> Code:
    return Code("call", "[]", (value, *indices))


def slice_of(start: Code | None = None, stop: Code | None = None, step: Code | None = None) -> Code:
    bounds = (start, stop, step) if step else (start, stop)
    return Code("slice", "", tuple(bound or atom("") for bound in bounds))


def binary(op: str, left: Code, right: Code) -> Code:
    return Code("binary", op, (left, right))


def prefix(op: str, value: Code) -> Code:
    return Code("prefix", op, (value,))


def group(value: Code) -> Code:
    """The author's parentheses, kept around an operation inside another."""
    return Code("group", "", (value,)) if value.kind == "binary" else value


def ungroup(value: Code) -> Code:
    return value.parts[0] if value.kind == "group" else value


def tuple_of(items: Iterable[Code]) -> Code:
    return Code("sequence", "()", tuple(items))


def list_of(items: Iterable[Code]) -> Code:
    return Code("sequence", "[]", tuple(items))


def bare_tuple(items: Iterable[Code]) -> Code:
    """`a, b` as a target or a returned value; one item stands for itself."""
    parts = tuple(items)
    single = len(parts) == 1 and parts[0].text != "*"
    return parts[0] if single else Code("sequence", "", parts)


def assign(target: Code, value: Code) -> Code:
    return binary("=", target, value)


def lambda_of(parameters: Iterable[Code], body: Code) -> Code:
    return Code("lambda", "", (*parameters, body))


def dict_of(pairs: Iterable[tuple[Code, Code]]) -> Code:
    return Code("sequence", "{}", tuple(Code("pair", "", pair) for pair in pairs))


def conditional(value: Code, test: Code, alternative: Code) -> Code:
    return Code("conditional", "", (value, test, alternative))


def generator(item: Code, target: Code, values: Code, *tests: Code) -> Code:
    """As the only item of a call or a list, it has no parentheses of its own."""
    return Code("generator", "", (item, target, values, *tests))


def fstring(pieces: Iterable[str | Code]) -> Code:
    """Of literal text and `field`s."""
    parts = tuple(text(piece) if isinstance(piece, str) else piece for piece in pieces)
    if any(part.kind == "field" for part in parts):
        return Code("fstring", "", parts)
    return text("".join(part.text for part in parts))


def field(value: Code, spec: str = "") -> Code:
    return Code("field", spec, (ungroup(value),))


NONE, EVERYTHING = atom("None"), slice_of()


def get_integer_value(code: Code) -> int | None:
    """The value of an integer literal."""
    if code.kind == "prefix" and code.text == "-":
        value = get_integer_value(code.parts[0])
        return value and -value
    return int(code.text) if code.kind == "atom" and code.text.isdigit() else None


def add_offset(code: Code, amount: int) -> Code:
    """`code + amount` for an integer expression, with constants folded: `(i + 1) - 1` is `i`."""
    code = ungroup(code)
    if (value := get_integer_value(code)) is not None:
        return integer(value + amount)
    if code.kind == "binary" and code.text in ("+", "-"):
        left, right = code.parts
        if (value := get_integer_value(right)) is not None:
            return add_offset(left, amount + (value if code.text == "+" else -value))
        if code.text == "+" and (value := get_integer_value(left)) is not None:
            return add_offset(right, amount + value)
    return binary("+" if amount > 0 else "-", code, integer(abs(amount))) if amount else code


def walk(code: Code) -> Iterator[Code]:
    stack = [code]
    while stack:
        yield (code := stack.pop())
        stack.extend(code.parts)


def replace_first(code: Code, old: Code, new: Code) -> Code:
    """`code` with `new` where the very object `old` is first evaluated."""
    if code is old:
        return new
    for index, part in enumerate(code.parts):
        if (changed := replace_first(part, old, new)) is not part:
            return code._replace(parts=(*code.parts[:index], changed, *code.parts[index + 1 :]))
    return code


def substitute(code: Code, replacements: Mapping[Code, Code]) -> Code:
    if not replacements or code in replacements:
        return replacements.get(code, code)
    return code._replace(parts=tuple(substitute(part, replacements) for part in code.parts))


def find_atoms(lines: Iterable[Line]) -> Iterator[Code]:
    """Every name that the lines mention."""
    for line in flatten_lines(lines):
        if line.code:
            yield from (code for code in walk(line.code) if code.kind == "atom")


def flatten_lines(lines: Iterable[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from flatten_lines(line.body or ())
