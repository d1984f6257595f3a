"""Searching and replacing in text, by regular expression or by substring."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.strings import get_item, map_texts
from octport.backends.numpy.forms.text_arguments import (
    create_shared_variable,
    get_constant_text,
    is_double_quoted,
    is_list,
    make_text,
    require_constant_text,
)
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.text.regex import OUTPUTS, parse_replacement, read_options
from octport.builtins.text.regex_syntax import compile_pattern
from octport.ir.queries import is_builtin_call
from octport.runtime.errors import OctaveError
from octport.runtime.values import DoubleQuoted

_INDICES = r.ROW.with_dtype("int")
_SETS_AND_ESCAPES = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]", re.DOTALL)


class _Pattern(NamedTuple):
    code: Code
    flags: list[Code]  # the keyword argument, if there is one
    words: list[str]  # the options that are not flags
    group_count: int
    may_match_empty: bool  # Octave skips such a match
    may_skip_group: bool  # Octave then renumbers the later groups

    def call(self, function: str, *arguments: Code) -> Code:
        return py.call(f"re.{function}", self.code, *arguments, *self.flags)


def _translate_pattern(call: Call, source: str, options: Sequence[TypedExpression]) -> _Pattern:
    try:
        texts = tuple(require_constant_text(call, option) for option in options)
        flags, words = read_options(texts, call.name)
        compiled = compile_pattern(source, flags, call.name)
    except OctaveError as error:
        raise NoStandaloneForm(error.message) from None
    structure = _SETS_AND_ESCAPES.sub("x", compiled.pattern)
    # Only `\w` commonly meets text that is not ASCII.
    classes = "wW" if call.context.style is Style.IDIOMATIC else "wWsSdDB"
    is_needed = {
        re.ASCII: re.search(rf"\\[{classes}]", compiled.pattern),
        re.DOTALL: "." in structure,
    }
    names = [
        f"re.{flag.name}" for flag in re.RegexFlag(compiled.flags) if is_needed.get(flag, True)
    ]
    parsed = re._parser.parse(compiled.pattern, compiled.flags)  # type: ignore[attr-defined]
    return _Pattern(
        py.text(compiled.pattern),
        [py.keyword("flags", fill(" | ".join(names)))] if names else [],
        words,
        compiled.groups,
        parsed.getwidth()[0] == 0 and "emptymatch" not in words,
        compiled.groups > 0
        and bool(re.search(r"\)(?:[?*]|\{0)|\)\)|\|.*\(|\).*\|", _remove_alternatives(structure))),
    )


def _remove_alternatives(structure: str) -> str:
    """The alternatives within an innermost group decide nothing about other groups."""
    return re.sub(r"\([^()]*\)", lambda group: group[0].replace("|", ""), structure)


def _list_literals(value: TypedExpression) -> list[TypedExpression]:
    code = py.ungroup(value.code)
    is_literal_list = is_list(value) and code[:2] == ("sequence", "[]")
    return [make_text(part) for part in code.parts] if is_literal_list else [value]


def _translate_replacement(call: Call, value: TypedExpression, pattern: _Pattern) -> Code:
    if (text := get_constant_text(value)) is None:
        if call.context.style > Style.IDIOMATIC or not value.is_text:
            raise NoStandaloneForm("regexprep with a replacement that is computed")
        return value.code
    parts = parse_replacement(DoubleQuoted(text) if is_double_quoted(call.context, value) else text)
    template = ""
    for part, following in zip(parts, [*parts[1:], ""], strict=False):
        if isinstance(part, str):
            template += part.replace("\\", "\\\\")
        elif part and pattern.may_skip_group and pattern.group_count > 1:
            raise NoStandaloneForm("regexprep with a reference to an optional group")
        elif part <= pattern.group_count:
            is_ambiguous = not part or str(following)[:1].isdigit()
            template += rf"\g<{part}>" if is_ambiguous else f"\\{part}"
    if not (pattern.may_match_empty and template):
        return py.text(template)
    match = create_shared_variable(call.context, "match")
    expanded = py.method(match, "expand", py.text(template)) if "\\" in template else None
    return py.lambda_of([match], fill("{m}[0] and {x}", m=match, x=expanded or py.text(template)))


@form("regexprep")
def emit_regexprep(call: Call) -> Result | None:
    if len(call.arguments) < 3:
        return None
    value, sources, replacements, *options = call.arguments
    if not (value.is_text or is_list(value)):
        return None
    code = get_item(call.context, value).code
    texts = _list_literals(replacements)
    for index, source in enumerate(_list_literals(sources)):
        pattern = _translate_pattern(call, require_constant_text(call, source), options)
        if "once" in pattern.words and pattern.may_match_empty:
            return None
        replacement = _translate_replacement(call, texts[min(index, len(texts) - 1)], pattern)
        counts = [py.keyword("count", py.integer(1))] * ("once" in pattern.words)
        code = pattern.call("sub", replacement, code, *counts)
    return map_texts(call.context, value, code)


def _emit_matches(call: Call, kind: str, pattern: _Pattern, text: Code) -> TypedExpression:
    match = create_shared_variable(call.context, "match")
    is_once = "once" in pattern.words
    if kind == "split" and not (is_once or pattern.group_count or pattern.may_match_empty):
        return TypedExpression(pattern.call("split", text), r.LIST)
    if kind == "match" and not (is_once or pattern.group_count or pattern.may_match_empty):
        return TypedExpression(pattern.call("findall", text), r.LIST)
    templates = {"match": "{m}[0]", "start": "{m}.start() + 1", "end": "{m}.end()"}
    if not pattern.may_skip_group:
        templates["tokens"] = "list({m}.groups())" if pattern.group_count else "[]"
    if kind not in templates:
        raise NoStandaloneForm(f"the output {kind!r} of {call.name} with this pattern")
    filters = [fill("{m}[0]", m=match)] * pattern.may_match_empty
    item = fill(templates[kind], m=match)
    items = py.generator(item, match, pattern.call("finditer", text), *filters)
    if is_once and kind == "match":
        return make_text(py.call("next", items, py.text("")))
    if is_once and kind == "tokens":
        column = r.LIST.with_shape(r.Shape.COLUMN)
        return TypedExpression(py.call("next", items, py.list_of([])), column)
    if kind in ("match", "tokens"):
        return TypedExpression(py.list_of([items]), r.LIST)
    listed = fill("{x}[:1]", x=py.list_of([items])) if is_once else py.list_of([items])
    return TypedExpression(py.call("np.array", listed, dtype=py.atom("int")), _INDICES)


@form("regexp", "regexpi")
def emit_regexp(call: Call) -> Result | None:
    if len(call.arguments) < 2 or not call.arguments[0].is_text:
        return None
    text, source, *options = call.arguments
    pattern = _translate_pattern(call, require_constant_text(call, source), options)
    chosen = [word for word in pattern.words if word in OUTPUTS]
    kinds = list(dict.fromkeys([*chosen, *OUTPUTS]))[: max(call.nargout, 1)]
    if not kinds[1:]:
        return _emit_matches(call, kinds[0], pattern, text.code)
    text = call.context.bind(text, "text")
    return [
        _emit_matches(call, kind, pattern, text.code)
        if is_used
        else TypedExpression(py.NONE, r.MIXED)
        for kind, is_used in zip(kinds, call.is_used, strict=True)
    ]


@form("strfind")
def emit_strfind(call: Call) -> Result | None:
    if len(call.arguments) != 2 or not all(argument.is_text for argument in call.arguments):
        return None
    text, part = map(call.context.bind, call.arguments, ("text", "part"), strict=True)
    index = create_shared_variable(call.context, "i")
    starts = fill(
        "{i} for {i} in range(len({x})) if {x}.startswith({p}, {i})".join("[]"),
        i=index,
        x=text,
        p=part,
    )
    return TypedExpression(fill("np.array({starts}, dtype=int) + 1", starts=starts), _INDICES)


@form("isempty")
def emit_failed_search(call: Call) -> Result | None:
    """`isempty(strfind(...))` and `isempty(regexp(...))` need no indices."""
    if len(call.arguments) != 1 or not is_builtin_call(
        (value := call.arguments[0]).node, "strfind", "regexp", "regexpi"
    ):
        return None
    generator = next((code for code in py.walk(value.code) if code.kind == "generator"), None)
    if value.node.name == "strfind" and generator and value.representation == _INDICES:
        method, part, _ = generator.parts[-1].parts
        return TypedExpression(py.binary("not in", part, method.parts[0]), r.BOOL)
    search = generator.parts[-1] if generator else py.ungroup(value.code)
    if conversions.get_callee_name(search) not in ("re.finditer", "re.findall"):
        return None
    if generator and value.kind is r.Kind.CELL and generator.parts[0] == py.list_of([]):
        return None
    return TypedExpression(py.prefix("not ", py.call("re.search", *search.parts[1:])), r.BOOL)
