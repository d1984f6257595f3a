r"""Labels: Octave's TeX as matplotlib's mathtext, `\theta_0` as `$\theta_0$`.

Only evident markup is converted. `J_history` and `$10` stay the text that the author typed.
"""

import re
from collections.abc import Iterator

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy.context import Context
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import concatenated_text
from octport.backends.numpy.representation import Kind
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.runtime.figures.render import tex

# Fields of an f-string are private-use characters while its text is converted.
_FIRST_FIELD = 0xF0000
_FIELD = f"[{chr(_FIRST_FIELD)}-{chr(_FIRST_FIELD + 0xFFF)}]"
_NOT_IN_MATHTEXT = {"o", "0", "deg", "sqrt", "surd", "copyright"}
_SYMBOL = r"\\(?:" + "|".join(sorted(tex.SYMBOLS, key=len, reverse=True)) + ")"
_SCRIPT = (
    rf"[_^](?:\{{(?:[^{{}}$#%\\]|{_SYMBOL}|\{{[\w+-]+\}})+\}}|{_SYMBOL}|{_FIELD}"
    r"|\d(?!\d)|[A-Za-z](?![A-Za-z0-9])|[*+](?!\w))"
)
_MARKUP = re.compile(
    rf"(?P<escaped>\\[\\_^{{}}])|(?P<face>\\(?:bf|it|sl|rm) ?)"
    rf"|(?P<math>(?:{_SYMBOL}|(?<![\w\\])(?:[A-Za-z]|\d+)(?={_SCRIPT})|(?=\^){_SCRIPT}"
    rf"|(?=_[{{\\]){_SCRIPT})(?:{_SCRIPT})*)"
)
_DOLLAR, _DELIMITER = "\ue000", "\ue001"  # the author's `$`, and one around mathtext


def convert_tex(text: str) -> str:
    text = tex.SETTING.sub("", text).replace("$", _DOLLAR)
    text = re.sub(r"\{\\(?:bf|it|sl|rm) ?([^{}]*)\}", r"\1", text)
    text = _MARKUP.sub(_convert_markup, text).replace(_DELIMITER * 2, " ")
    is_lone_dollar = text.count(_DOLLAR) == 1 and _DELIMITER not in text
    dollar = "$" if is_lone_dollar and not re.search(_FIELD, text) else r"\$"
    return text.replace(_DOLLAR, dollar).replace(_DELIMITER, "$")


def _convert_markup(match: re.Match[str]) -> str:
    if not match["math"]:
        return match[0][1] if match["escaped"] else ""
    scripts = re.sub(r"\{.*?\}+", "", match[0])
    if scripts.count("_") > 1 or scripts.count("^") > 1:  # mathtext rejects a double script
        return match[0]
    if match[0][1:] in _NOT_IN_MATHTEXT:
        return tex.SYMBOLS[match[0][1:]]

    def separate(symbol: re.Match[str]) -> str:
        name = symbol[0][1:]
        is_joined = symbol.string[symbol.end() :][:1].isalpha()
        return tex.SYMBOLS[name] if name in _NOT_IN_MATHTEXT else symbol[0] + " " * is_joined

    math = re.sub(_SYMBOL, separate, match[0].replace(" ", r"\ "))
    return _DELIMITER + re.sub(rf"(?<=[_^])({_FIELD})", r"{\1}", math) + _DELIMITER


def _find_literals(context: Context) -> Iterator[str]:
    """The program's texts that could reach a label through a variable."""
    for function in context.program.functions:
        index = get_index(function)
        for node in index.nodes:
            if isinstance(node, ir.String):
                statement = next(
                    a for a in index.get_ancestors(node) if isinstance(a, ir.Statement)
                )
                is_consumed = isinstance(statement, ir.Evaluate) and isinstance(
                    statement.value, ir.CallBuiltin
                )
                if not is_consumed:
                    yield node.value


def _emit_computed(context: Context, code: Code, interpreter: str) -> Code:
    """Text that is only known when the code runs."""
    if _find_literals not in context.cache:
        literals = list(_find_literals(context))
        context.cache[_find_literals] = (
            any(re.search(rf"(?<!\w\\){_SYMBOL}(?![a-z]{{2}})", text) for text in literals),
            any("$" in text for text in literals),
        )
    has_symbols, has_dollars = context.cache[_find_literals]
    if interpreter == "tex" and has_symbols:
        return py.call("octave_compat.convert_tex", code)
    return fill(r'{text}.replace("$", "\\$")', text=code) if has_dollars else code


def emit_text(context: Context, code: Code, interpreter: str = "tex") -> Code:
    """A label from code that gives a `str`."""
    pieces = concatenated_text.merge_literals(concatenated_text.split_pieces(code))
    fields = [piece for piece in pieces if isinstance(piece, Code)]
    text = "".join(
        piece if isinstance(piece, str) else chr(_FIRST_FIELD + fields.index(piece))
        for piece in pieces
    )
    text = convert_tex(text) if interpreter == "tex" else tex.convert(text, interpreter)

    def restore(part: str) -> concatenated_text.Piece:
        if not re.fullmatch(_FIELD, part):
            return part
        field = fields[ord(part) - _FIRST_FIELD]
        if not concatenated_text.is_text_field(field) or interpreter == "latex":
            return field
        return field._replace(parts=(_emit_computed(context, field.parts[0], interpreter),))

    return concatenated_text.join_pieces(map(restore, re.split(f"({_FIELD})", text)))


def emit_texts(context: Context, value: TypedExpression, interpreter: str = "tex") -> Code:
    """A list of labels, from a cell array or from the rows of a character matrix."""
    code = py.ungroup(value.code)
    if value.is_text:
        return py.list_of([emit_text(context, code, interpreter)])
    if value.kind not in (Kind.CELL, Kind.TEXT) or (
        value.kind is Kind.CELL and not value.representation.is_vector
    ):
        raise NoStandaloneForm(f"a {value.kind} {value.shape} is used as labels")
    if code[:2] == ("sequence", "[]") and all(
        p.kind not in ("generator", "prefix") for p in code.parts
    ):
        is_padded = value.kind is Kind.TEXT
        parts = (
            py.text(part.text.rstrip(" ")) if is_padded and part.kind.startswith("string") else part
            for part in code.parts
        )
        return py.list_of(emit_text(context, part, interpreter) for part in parts)
    label = py.atom("label")
    converted = _emit_computed(context, label, interpreter)
    return code if converted is label else py.list_of([py.generator(converted, label, code)])


def emit_label(context: Context, value: TypedExpression, interpreter: str = "tex") -> Code:
    """One label, of one line or several."""
    if value.is_text:
        return emit_text(context, value.code, interpreter)
    if value.is_scalar:
        return py.fstring([py.field(value.code, "g")])
    lines = emit_texts(context, value, interpreter)
    if lines.kind != "sequence" or any(part.kind == "generator" for part in lines.parts):
        return fill('"\\n".join({lines})', lines=lines)
    pieces = [p for line in lines.parts for p in ("\n", *concatenated_text.split_pieces(line))]
    return concatenated_text.join_pieces(pieces[1:])
