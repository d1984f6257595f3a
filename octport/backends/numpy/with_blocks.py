"""Turning `fid = open(...)` and its `close` into a `with` statement.

fid = open(name) if os.path.isfile(name) else None
if fid is None:                           if not os.path.isfile(name):
    raise ValueError("no file")               raise ValueError("no file")
while not feof(fid):                      with open(name) as fid:
    line = fid.readline()                     for line in fid:
    print(line)                                   print(line)
fid.close()
"""

from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import TRAILING
from octport.backends.numpy.conversions import get_callee_name

_CONTINUATIONS = ("elif ", "else", "except", "finally")


def introduce_with_blocks(lines: list[Line]) -> list[Line]:
    """`lines` is the body of a function or a script."""
    return _rewrite_block(lines, lines)


def _rewrite_block(block: list[Line], whole: list[Line]) -> list[Line]:
    for index, line in enumerate(block):
        if _is_opening(line) and (rewritten := _wrap(line, block[index + 1 :], whole)):
            statements, remaining = rewritten
            block = [*block[:index], *statements, *remaining]
            return _rewrite_block(block, whole)
    return [
        line if line.body is None else line._replace(body=_rewrite_block(line.body, whole))
        for line in block
    ]


def _is_opening(line: Line) -> bool:
    if line.keyword or not line.code or line.code[:2] != ("binary", "="):
        return False
    target, value = line.code.parts
    opened = value.parts[0] if value.kind == "conditional" else value
    return target.kind == "atom" and get_callee_name(opened) == "open"


def _is_variable(code: Code, variable: Code) -> bool:
    """Atoms of one name differ in `function` if no value of one reaches the other."""
    return code[:2] == variable[:2] and code.function is variable.function


def _count_uses(lines: Sequence[Line], variable: Code) -> int:
    return sum(_is_variable(atom, variable) for atom in py.find_atoms(lines))


def _is_method_call(code: Code | None, variable: Code, name: str) -> bool:
    callee = code.parts[0] if code and code[:2] == ("call", "()") else py.NONE
    return callee[:2] == ("attribute", name) and _is_variable(callee.parts[0], variable)


def _wrap(
    opening: Line, following: list[Line], whole: list[Line]
) -> tuple[list[Line], list[Line]] | None:
    """The statements that replace `opening` and the uses of its file, and those after them."""
    assert opening.code
    file, value = opening.code.parts
    end = max((k + 1 for k, line in enumerate(following) if _count_uses([line], file)), default=0)
    while end < len(following) and following[end].keyword.startswith(_CONTINUATIONS):
        end += 1
    body, remaining = following[:end], following[end:]
    if _count_uses(whole, file) > _count_uses(body, file) + 1 or _may_escape(body, file):
        return None
    if any(line.keyword == "function" for line in body):
        return None
    body = _convert_line_loops(_remove_closes(body, file), file)
    guard: list[Line] = []
    if value.kind == "conditional":
        opened, test, _ = value.parts
        guard, body = _split_guard(body, file, test)
        null = py.call("contextlib.nullcontext")
        value = opened if guard else py.conditional(opened, test, null)
    while body and not (body[0].keyword or body[0].code):
        body = body[1:]
    while body and not (body[-1].keyword or body[-1].code):
        body, remaining = body[:-1], [body[-1], *remaining]
    statement = opening._replace(keyword="with ", code=py.binary("as", value, file), body=body)
    return [*guard, statement], remaining


def _may_escape(lines: list[Line], file: Code) -> bool:
    """Whether the file may be returned or stored, and so be used after the block."""
    for line in py.flatten_lines(lines):
        if line.code and line.keyword == "return " and _is_variable(line.code, file):
            return True
        for code in py.walk(line.code) if line.code else ():
            is_store = code[:2] == ("binary", "=") or code.kind in ("sequence", "pair", "lambda")
            is_store |= code.kind == "keyword" and code.text != "file="
            is_store |= code.kind == "call" and code.parts[0][:2] == ("attribute", "append")
            if is_store and any(_is_variable(part, file) for part in code.parts):
                return True
    return False


def _remove_closes(lines: list[Line], file: Code, is_last: bool = True) -> list[Line]:
    """Without a `close` that is the last action of `with`. `is_last`: nothing follows `lines`."""
    kept = []
    for index, line in enumerate(lines):
        following = [other for other in lines[index + 1 :] if _is_statement(other)]
        is_end = is_last and all(other.keyword.startswith(_CONTINUATIONS) for other in following)
        if line.body is not None:
            is_branch = line.keyword in ("if ", "elif ", "else")
            body = _remove_closes(line.body, file, is_end and is_branch)
            kept += [line._replace(body=body)] * bool(body or line.keyword != "else")
        elif line.keyword or not (is_end and _is_method_call(line.code, file, "close")):
            kept.append(line)
    return kept


def _is_statement(line: Line) -> bool:
    return bool(line.code) or line.keyword not in ("", "#", TRAILING)


def _split_guard(body: list[Line], file: Code, test: Code) -> tuple[list[Line], list[Line]]:
    """A first statement that leaves if the file could not be opened, and the other statements."""
    index = next((k for k, line in enumerate(body) if line.code), 0)
    first, others = (body[index], body[index + 1 :]) if body else (Line(""), [])
    is_test = first.keyword == "if " and first.code == py.binary("is", file, py.NONE)
    if not is_test or _count_uses(first.body or (), file):
        return [], body
    if others and others[0].keyword.startswith(_CONTINUATIONS):
        return [], body
    last = next((line for line in reversed(first.body or ()) if line.keyword[:1] != "#"), first)
    if not last.keyword.startswith(("raise", "return", "continue", "break")):
        return [], body
    return [*body[:index], first._replace(code=py.prefix("not ", test))], others


def _convert_line_loops(lines: list[Line], file: Code) -> list[Line]:
    """`while not feof(file)` whose first statement reads the only line of each iteration."""
    test = py.prefix("not ", py.call("octave_compat.feof", file))
    converted = []
    for line in lines:
        body = line.body or []
        first = next((inner for inner in body if inner.code), Line(""))
        if line.keyword == "while " and line.code == test and _count_uses(body, file) == 1:
            line = _convert_line_loop(line, first, file)
        converted.append(line)
    return converted


def _convert_line_loop(loop: Line, first: Line, file: Code) -> Line:
    if first.keyword or not first.code or first.code[:2] != ("binary", "="):
        return loop
    target, value = first.code.parts
    read = next((code for code in py.walk(value) if _is_method_call(code, file, "readline")), None)
    is_simple = not any(code.kind in ("generator", "conditional") for code in py.walk(value))
    if target.kind != "atom" or not read or not is_simple or _count_uses([Line("", value)], target):
        return loop
    rewritten = [first._replace(code=py.assign(target, py.replace_first(value, read, target)))]
    body = [
        new
        for line in loop.body or ()
        for new in ((rewritten if value is not read else []) if line is first else [line])
    ]
    return loop._replace(keyword="for ", code=py.binary("for in", target, file), body=body)
