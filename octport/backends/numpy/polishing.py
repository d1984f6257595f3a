"""Rewrites of finished lines that change only how they read."""

from collections import Counter

from octport.backends.common import code as py
from octport.backends.common import printer
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import attach_comments
from octport.backends.numpy.long_strings import split_long_strings

_WIDTH = 88  # the formatter's
_MAX_JOINED_WIDTH = 50


def _name_lambdas(lines: list[Line]) -> list[Line]:
    """`def f(x): return ...` for a long `f = lambda x: ...`, where nothing else assigns to `f`."""
    assigned = Counter(
        line.code.parts[0].text for line in lines if line.code and line.code[:2] == ("binary", "=")
    )
    result = []
    for line in lines:
        match line.code:
            case Code("binary", "=", (Code("atom", name) as target, Code("lambda") as value)):
                is_long = len(name) + len(printer.format_expression(value)) > _WIDTH - 12
                if is_long and assigned[name] == 1 and name.isidentifier():
                    *parameters, body = value.parts
                    header = py.call(target, *parameters)
                    line = line._replace(keyword="def ", code=header, body=[Line("return ", body)])
        result.append(line._replace(body=line.body and _name_lambdas(line.body)))
    return result


def _merge_first_appends(lines: list[Line]) -> list[Line]:
    """`x = [1]` for `x = []` and `x.append(1)`."""
    result: list[Line] = []
    for line in lines:
        match result[-1].code if result else None, line.code:
            case (
                Code("binary", "=", (name, Code("sequence", "[]", items))),
                Code("call", "()", (Code("attribute", "append", (owner,)), item)),
            ) if owner == name and name not in py.walk(item):
                result[-1] = result[-1]._replace(code=py.assign(name, py.list_of([*items, item])))
            case _:
                result.append(line._replace(body=line.body and _merge_first_appends(line.body)))
    return result


def _lift_long_comments(lines: list[Line], depth: int = 0) -> list[Line]:
    """A comment that does not fit after its line goes above it, so that the code stays whole."""
    result = []
    for line in lines:
        line = line._replace(body=line.body and _lift_long_comments(line.body, depth + 1))
        if line.comment and line.keyword not in ("#", '"""'):
            code_rows = [row for row, _ in printer.render([line._replace(body=None, comment="")])]
            if 4 * depth + sum(map(len, code_rows)) + len(line.comment) + 4 > _WIDTH:
                remark, line = Line("#", comment=line.comment), line._replace(comment="")
                if (
                    line.keyword in ("elif ", "else", "except ", "finally")
                    and line.body is not None
                ):
                    line = line._replace(body=[remark, *line.body])
                else:
                    result.append(remark)
        result.append(line)
    return result


def _join_assignment(first: Line, second: Line) -> Code | None:
    if first.keyword or second.keyword or not 0 < first.source_line == second.source_line:
        return None
    match first.code, second.code:
        case (
            Code("binary", "=", (targets, values)),
            Code("binary", "=", (Code("atom") as target, value)),
        ) if all(item.kind == "atom" for item in _split_tuple(targets)):
            names, items = _split_tuple(targets), _split_tuple(values)
        case _:
            return None
    mentioned = {target.text} | {part.text.partition(".")[0] for part in py.walk(value)}
    is_independent = mentioned.isdisjoint(name.text.partition(".")[0] for name in names)
    if len(names) != len(items) or not is_independent or not all(map(_is_atomic, (*items, value))):
        return None
    joined = py.assign(py.bare_tuple([*names, target]), py.bare_tuple([*items, value]))
    return joined if len(printer.format_expression(joined)) <= _MAX_JOINED_WIDTH else None


def _is_atomic(code: Code) -> bool:
    return (code.parts[0] if code.kind == "prefix" else code).kind == "atom"


def _split_tuple(code: Code) -> tuple[Code, ...]:
    return code.parts if code[:2] == ("sequence", "") else (code,)


def _join_assignments(lines: list[Line]) -> list[Line]:
    """`a, b = 0, 1` for assignments that share a line of the source."""
    result: list[Line] = []
    for line in lines:
        if result and (joined := _join_assignment(result[-1], line)):
            result[-1] = result[-1]._replace(code=joined)
        else:
            result.append(line._replace(body=line.body and _join_assignments(line.body)))
    return result


def _group_conjunctions(code: Code) -> Code:
    """`(a and b) or c`, so that a reader need not know the precedence."""
    parts = tuple(map(_group_conjunctions, code.parts))
    if code[:2] == ("binary", "or"):
        parts = tuple(py.group(part) if part[:2] == ("binary", "and") else part for part in parts)
    return code._replace(parts=parts)


def _polish_expressions(lines: list[Line]) -> list[Line]:
    return [
        line._replace(
            code=line.code and _group_conjunctions(line.code),
            body=line.body and _polish_expressions(line.body),
        )
        for line in lines
    ]


def polish_lines(lines: list[Line]) -> list[Line]:
    lines = _join_assignments(_name_lambdas(_merge_first_appends(lines)))
    lines = split_long_strings(_polish_expressions(lines), _WIDTH)
    return _lift_long_comments(attach_comments(lines))
