"""Expressions back to text, as Octave 7.3's `func2str` prints them."""

from octport.syntax import nodes as n
from octport.syntax.strings import ESCAPES

_ESCAPED = str.maketrans({value: f"\\{letter}" for letter, value in ESCAPES.items()} | {"\0": ""})


def expression_text(expr: n.Expr) -> str:
    """What `func2str` gives for an anonymous function, or for any expression inside one."""
    if isinstance(expr, n.Lambda):
        return f"@({_parameters(expr)}) {_text(expr.body)}"
    return _text(expr)


def _text(expr: n.Expr, tight: bool = False) -> str:
    """`tight` is for the inside of a literal, where a space before `(` would split an element."""
    match expr:
        case n.Number(_, text):
            return text[2:] if text[:2].lower() in ("0x", "0b") else text
        case n.String(value, quote):
            return quote + (value.translate(_ESCAPED) if quote == '"' else value) + quote
        case n.Name(name):
            return name
        case n.End():
            return "end"
        case n.Colon():
            return ":"
        case n.Ignored():
            return "~"
        case n.Group(value):
            return f"({_text(value, tight and not isinstance(value, n.Index | n.Brace))})"
        case n.Unary(op, operand):
            return _text(operand, tight) + op if op[-1] == "'" else op + _text(operand, tight)
        case n.Binary(op, left, right):
            return f"{_text(left, tight)} {op} {_text(right, tight)}"
        case n.Range(start, step, stop):
            return ":".join([_text(part, tight) for part in (start, step, stop) if part])
        case n.CellLiteral([]):
            return "{}(0x0)\n"
        case n.Matrix(rows) | n.CellLiteral(rows):
            inside = "; ".join([_list(row, tight=True) for row in rows])
            return f"[{inside}]" if isinstance(expr, n.Matrix) else f"{{{inside}}}"
        case n.Index(base, [n.Number() as number]) if (
            base.column == number.column and base.line == number.line
        ):
            return _text(number)  # the parser's cast of a literal such as 0x1F
        case n.Index(base, args):
            return f"{_text(base, tight)}{'' if tight else ' '}({_list(args)})"
        case n.Brace(base, args):
            return f"{_text(base, tight)}{'' if tight else ' '}{{{_list(args)}}}"
        case n.Field(base, name):
            return f"{_text(base, tight)}.{name if isinstance(name, str) else f'({_text(name)})'}"
        case n.HandleRef(name):
            return f"@{name}"
        case n.Lambda(_, body):
            return f"@({_parameters(expr)}){_text(body, tight)}"
        case n.Assign(target, value, op):
            return f"{_text(target, tight)} {op}= {_text(value, tight)}"
        case n.MultiAssign(targets, value):
            return f"[{_list(targets, tight=True)}] = {_text(value, tight)}"
        case n.Step(op, target, prefix):
            return op * 2 + _text(target, tight) if prefix else _text(target, tight) + op * 2
    raise TypeError(f"not an expression: {expr!r}")


def _list(items: list[n.Expr], tight: bool = False) -> str:
    return ", ".join([_text(item, tight) for item in items])


def _parameters(function: n.Lambda) -> str:
    return ", ".join(
        [f"{p.name} = {_text(p.default)}" if p.default else p.name for p in function.parameters]
    )
