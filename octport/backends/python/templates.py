r"""Templates for `printf`, written as Python strings: '%d\n' becomes "%d\n", not "%d\\n".

The runtime reads the escapes in any template that is not marked `oc.DoubleQuoted`.
"""

import re
from collections.abc import Iterable

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import evaluates_code, get_index
from octport.types import value_type as t

FORMATTERS = ("printf", "fprintf", "sprintf", "error", "warning")
# By function, the arguments whose escapes are read only if they are single-quoted.
_ESCAPE_READERS = dict.fromkeys("sscanf fscanf textscan strread textread".split(), slice(1, None))
_ESCAPE_READERS |= {"scanf": slice(1), "regexprep": slice(2, 3)}
_ESCAPES = {r"\n": "\n", r"\t": "\t", r"\r": "\r"}


def may_compute_double_quoted_template(functions: Iterable[ir.Function]) -> bool:
    """Whether a double-quoted backslash may reach `scanf`, or `printf` in a computed template."""
    nodes = [node for function in functions for node in get_index(function).nodes]
    strings = [node for node in nodes if isinstance(node, ir.String) and "\\" in node.value]
    templates, has_sprintf = set(), False
    reader_arguments: list[ir.Node] = []
    for call in nodes if strings else ():
        if isinstance(call, ir.CallBuiltin) and call.name in FORMATTERS and call.arguments:
            first = call.arguments[0]
            may_have_file_id = call.name == "fprintf" and not isinstance(first, ir.String)
            templates.update(call.arguments[: 2 if may_have_file_id else 1])
            # A single-quoted argument's backslashes pass through `sprintf` into its result.
            is_passing = isinstance(first, ir.String) and first.quote == '"' and "%s" in first.value
            has_sprintf |= call.name == "sprintf" and is_passing
        elif isinstance(call, ir.CallBuiltin) and call.name in _ESCAPE_READERS:
            reader_arguments += call.arguments[_ESCAPE_READERS[call.name]]
    quoted = [string for string in strings if string.quote == '"']
    for argument in reader_arguments if quoted else ():
        if argument in quoted or not isinstance(argument, ir.String | ir.Constant):
            return True
    is_computed = not all(isinstance(template, ir.String) for template in templates)
    if not is_computed and not any(map(evaluates_code, nodes)):
        return False
    return any(
        string.quote == '"' or (has_sprintf and string not in templates) for string in strings
    )


def rewrite_template(name: str, arguments: list[TypedExpression]) -> list[TypedExpression]:
    if not arguments or (name in ("error", "warning") and len(arguments) == 1):
        return arguments  # a lone message is literal
    first = arguments[0].type
    if name == "fprintf":
        index = 0 if first.classes == t.CHAR else len(arguments) if first.classes & t.CHAR else 1
    else:
        is_identifier = re.fullmatch(r"[\w-]+(:[\w-]+)+", first.text or "")
        index = int(name in ("error", "warning") and bool(is_identifier))
    if index >= len(arguments):
        return arguments
    code = arguments[index].code
    if code.parts[:1] == (py.atom("oc.DoubleQuoted"),) and name != "sprintf":
        code = code.parts[1]  # only the result of `sprintf` inherits the mark
    template = arguments[index]._replace(code=_rewrite_literals(code))
    return [*arguments[:index], template, *arguments[index + 1 :]]


def _rewrite_literals(code: Code) -> Code:
    if code.kind == "string'":
        return py.text(re.sub(r"\\.", lambda match: _ESCAPES.get(match[0], match[0]), code.text))
    if code.kind == 'string"':
        return py.text(code.text.replace("\\", "\\\\"))
    is_joined = code.kind in ("binary", "sequence") or code.parts[:1] == (py.atom("oc.matrix"),)
    return code._replace(parts=tuple(map(_rewrite_literals, code.parts))) if is_joined else code
