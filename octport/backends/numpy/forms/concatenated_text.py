"""Text as a sequence of literals and f-string fields, which merge when they are concatenated."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy.conversions import get_callee_name, to_int
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression

type Piece = str | Code  # literal text, or a `py.field`

_TEXT_FIELD = "str"  # the `Code.function` of a field whose value is a `str` already


def is_text_field(piece: Piece) -> bool:
    return isinstance(piece, Code) and piece.function == _TEXT_FIELD and not piece.text


def split_pieces(code: Code) -> list[Piece]:
    """The pieces of code that gives a `str`."""
    code = py.ungroup(code)
    if code.kind.startswith("string"):
        return [code.text]
    if code.kind == "fstring":
        return [part if part.kind == "field" else part.text for part in code.parts]
    if code[:2] == ("binary", "+"):
        return [piece for part in code.parts for piece in split_pieces(part)]
    if get_callee_name(code) == "str" and len(code.parts) == 2:
        return [py.field(code.parts[1])]
    return [py.field(code)._replace(function=_TEXT_FIELD)]


def merge_literals(pieces: Iterable[Piece]) -> list[Piece]:
    merged: list[Piece] = []
    for is_literal, group in groupby(filter(None, pieces), lambda piece: isinstance(piece, str)):
        run = list(group)
        merged += ["".join(map(str, run))] if is_literal else run
    return merged


def join_pieces(pieces: Iterable[Piece]) -> Code:
    """One literal or f-string, unless `+` reads better."""
    merged = merge_literals(pieces)
    merged = merge_literals(map(_fold_integer, merged)) if merged[1:] else merged
    fields = [piece for piece in merged if isinstance(piece, Code)]
    if len(merged) == 1 == len(fields) and not fields[0].text:
        value = fields[0].parts[0]
        return value if is_text_field(fields[0]) else py.call("str", value)
    is_pair = len(merged) == 2 and all(map(is_text_field, fields))
    operands: list[Code] = []
    for is_operand, group in groupby(merged, lambda piece: is_pair or _is_unwieldy(piece)):
        run = list(group)
        operands += map(_emit_operand, [[piece] for piece in run] if is_operand else [run])
    code = operands[0] if operands else py.text("")
    for operand in operands[1:]:
        code = py.binary("+", code, operand)
    return code


def _fold_integer(piece: Piece) -> Piece:
    """`3` for the field `{3}`."""
    if isinstance(piece, str) or piece.text:
        return piece
    value = py.get_integer_value(piece.parts[0])
    return piece if value is None else str(value)


def _emit_operand(run: list[Piece]) -> Code:
    if len(run) == 1 and isinstance(run[0], Code) and is_text_field(run[0]):
        return run[0].parts[0]
    return py.fstring(run)


def _is_unwieldy(piece: Piece) -> bool:
    """Whether a `str` value would be hard to read between braces."""
    return (
        isinstance(piece, Code)
        and is_text_field(piece)
        and any(part.kind in ("generator", "fstring", "lambda") for part in py.walk(piece))
    )


def to_characters(value: TypedExpression) -> Code:
    """A `str` of a text, or of a row of character codes."""
    if value.is_text:
        return value.code
    if value.shape is Shape.EMPTY:
        return py.text("")
    if value.is_scalar:
        code = py.get_integer_value(py.ungroup(value.code))
        if code is not None and 0 <= code < 128:
            return py.text(chr(code))
        return py.call("chr", to_int(value).code)
    if value.is_numeric and value.shape is Shape.ROW:
        return fill('"".join(map(chr, {codes}))', codes=to_int(value))
    raise NoStandaloneForm(f"a {value.kind} {value.shape} is used as one line of text")


def concatenate_text(parts: Sequence[TypedExpression]) -> Code:
    """The `str` of `[a, b, ...]`, in which numbers are character codes."""
    return join_pieces(piece for part in parts for piece in split_pieces(to_characters(part)))
