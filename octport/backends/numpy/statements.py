"""Branches, `try`, display, and statements on the workspace."""

from octport.analysis.webs import Web
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import TRAILING
from octport.backends.numpy import (
    assignments,
    conditions,
    conversions,
    integers,
    loops,
    stores,
    variables,
)
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Kind
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.values import Outputs, Result, TypedExpression, get_first
from octport.ir import nodes as ir
from octport.ir.queries import get_root_name, get_targets, is_builtin_call
from octport.types import value_type as t

# Of NumPy's functions, those that are called for their effect.
_NUMPY_ACTIONS = ("np.save", "np.set", "np.testing", "np.random")


def emit_display(scope: Scope, name: str, value: TypedExpression, node: ir.Node) -> None:
    result = scope.call_form("display", [TypedExpression(py.text(name), r.TEXT), value], node)
    if isinstance(result, TypedExpression):
        scope.add_line(result.code)


def emit_evaluation(scope: Scope, node: ir.Evaluate) -> None:
    source = scope.webs.resolve(node.value)
    if isinstance(source, ir.InlineAssign):
        if source.old and node.is_displayed:
            emit_display(scope, "ans", scope.emit(source.old), node)
        return scope.emit_statement(source.assignment)
    if isinstance(source, ir.Variable):
        if node.is_displayed:
            emit_display(scope, source.name, scope.emit(source), node)
        return
    ans = node.ans if node.ans and scope.webs[node.ans].reads else None
    if not (_has_value(scope, source) and (node.is_displayed or ans)):
        return _emit_effects(scope, node, scope.emit_call(source, []))
    # Where no run tells whether a builtin gives a value, its form decides.
    is_certain = (
        bool(scope.observations.get_alternatives(source))
        or not isinstance(source, ir.CallBuiltin)
        or source.is_syntax
    )
    result = scope.emit_call(source, [True] * is_certain)
    if result == () or not is_certain and get_first(result).kind in (Kind.OPAQUE, Kind.MIXED):
        return _emit_effects(scope, node, result)
    value = scope.annotate(get_first(result), source)
    if ans:
        storage = scope.get_storage(ans)
        assignments.define_variable(scope, storage, ans, value)
        value = scope.annotate(variables.read_storage(scope, storage), source)
    if node.is_displayed:
        emit_display(scope, "ans", value, node)


def _has_value(scope: Scope, node: ir.Expression) -> bool:
    if isinstance(node, ir.CallFunction) and not node.function.outputs:
        return False
    observed = scope.observations.get_alternatives(node)
    return any(item.classes for item in observed or [scope.table.values.get(node, t.NO_VALUE)])


def _emit_effects(scope: Scope, node: ir.Evaluate, result: Result) -> None:
    """Evaluate a value that nothing uses, unless that does nothing. In `try`, an error counts."""
    is_guarded = any(isinstance(outer, ir.Try) for outer in scope.index.get_ancestors(node))
    for value in [result] if isinstance(result, TypedExpression | Outputs) else result[:1]:
        code = py.ungroup(value.code)
        is_action = conversions.get_callee_name(code).startswith(_NUMPY_ACTIONS)
        if is_action or not integers.is_pure(code) or (is_guarded and code.parts):
            scope.add_line(code)


def _list_comments(body: list[ir.Statement]) -> list[Line]:
    return [
        Line("#", source_line=node.line, comment=node.text)
        for node in ir.walk(*body)
        if isinstance(node, ir.Comment)
    ]


def emit_if(scope: Scope, node: ir.If) -> None:
    """A branch that the documented shapes rule out is left out, but for its comments."""
    keyword, is_decided, start = "if ", False, 0
    for branch in node.branches:
        test = conditions.FALSE if is_decided else conditions.TRUE
        if branch.test and not is_decided:
            outer, scope.can_hoist = scope.can_hoist, scope.can_hoist and keyword == "if "
            try:
                test = loops.emit_test(scope, branch.test)
            finally:
                scope.can_hoist = outer
        is_switch = (
            branch.test is not None
            and not is_decided
            and not any(
                isinstance(inner, ir.Variable | ir.IsDefined) or is_builtin_call(inner, "exist")
                for inner in ir.walk(branch.test)
            )
        )
        if test == conditions.FALSE and not is_switch:
            scope.lines += sorted(_list_comments(branch.body), key=lambda line: line.source_line)
        elif test == conditions.TRUE and not is_switch:
            body, is_decided = scope.emit_block(branch.body), True
            if keyword == "if ":
                scope.lines += [
                    line._replace(keyword="#")
                    if line is body[0] and line.keyword == TRAILING
                    else line
                    for line in body
                ]
            elif body:
                scope.lines.append(Line("else", None, body, branch.line))
        else:
            start = len(scope.lines) if keyword == "if " else start
            scope.lines.append(Line(keyword, test, scope.emit_block(branch.body), branch.line))
            keyword = "elif "
    if keyword == "elif ":
        scope.lines[start:] = _remove_empty_branches(scope.lines[start:])


def _is_empty(lines: list[Line]) -> bool:
    return all(not line.code and line.keyword in ("", "#", TRAILING) for line in lines)


def _remove_empty_branches(lines: list[Line]) -> list[Line]:
    """The last branches of one `if`, where they hold only comments or such as `hold off`."""
    heads = [index for index, line in enumerate(lines) if line.body is not None]
    last = lines[heads[-1]] if heads else None
    if last is None or not _is_empty(last.body or []):
        return _merge_empty_first_branch(lines) if len(heads) == 2 else lines
    has_comments = any(line.comment for line in last.body or ())
    if (has_comments and heads[1:]) or (last.code and not integers.is_pure(last.code)):
        return lines
    comments = [line._replace(keyword="#") for line in last.body or () if line.comment]
    return [*_remove_empty_branches(lines[: heads[-1]]), *comments, *lines[heads[-1] + 1 :]]


def _merge_empty_first_branch(lines: list[Line]) -> list[Line]:
    """`if not test:` for `if test: pass` and its `else`."""
    match lines:
        case [*before, Line("if ", Code() as test, []) as first, Line("else", _, body)]:
            return [*before, first._replace(code=conditions.negate(test), body=body)]
    return lines


def _is_literal(code: Code) -> bool:
    code = code.parts[0] if code[:2] == ("prefix", "-") else code
    return code.kind.startswith("string") or (code.kind == "atom" and code.text[:1].isdigit())


def _may_equal_code(first: TypedExpression, second: TypedExpression) -> bool:
    """In Octave a character equals its code."""
    text, number = (first, second) if first.is_text else (second, first)
    return text.is_text and number.is_numeric and text.type.may_be_scalar


def emit_switch(scope: Scope, node: ir.Switch) -> None:
    subject = scope.emit(node.subject)
    subject = (
        subject if subject.is_text or subject.kind is Kind.MIXED else conversions.to_scalar(subject)
    )
    labels: list[list[Code]] = []
    with scope.forbid_lines():
        for branch in node.branches:
            label = scope.emit(branch.test) if branch.test else None
            if label and label.kind is Kind.CELL:
                parts = label.code.parts
                is_literal = label.code.kind == "sequence" and all(
                    p.kind != "generator" for p in parts
                )
                labels.append(list(parts) if is_literal else [py.prefix("*", label.code)])
            elif label and _may_equal_code(subject, label):
                raise NoStandaloneForm("switch compares a character with a number")
            elif label:
                labels.append(
                    [py.ungroup((label if label.is_text else conversions.to_scalar(label)).code)]
                )
    comments = scope.emit_block(node.comments)
    bodies = [scope.emit_block(branch.body) for branch in node.branches]
    if labels and all(items and all(map(_is_literal, items)) for items in labels):
        patterns = [_join_alternatives(items) for items in labels] + [py.atom("_")]
        cases = [
            Line("case ", pattern, body, branch.line)
            for pattern, body, branch in zip(patterns, bodies, node.branches, strict=False)
        ]
        return scope.add_line(py.ungroup(subject.code), "match ", comments + cases)
    code = scope.bind(subject, "subject").code
    scope.lines += comments
    for position, (body, branch) in enumerate(zip(bodies, node.branches, strict=True)):
        if position == len(labels):
            scope.lines += [Line("else", None, body, branch.line)] if labels else body
            continue
        test = _emit_case_test(code, labels[position])
        scope.lines.append(Line("elif " if position else "if ", test, body, branch.line))


def _emit_case_test(subject: Code, labels: list[Code]) -> Code:
    match labels:
        case [Code("prefix", "*", (items,))]:
            return py.binary("in", subject, items)
        case [label]:
            return py.binary("==", subject, label)
    return py.binary("in", subject, py.tuple_of(labels))


def _join_alternatives(items: list[Code]) -> Code:
    return py.binary("|", _join_alternatives(items[:-1]), items[-1]) if items[1:] else items[0]


def emit_try(scope: Scope, node: ir.Try) -> None:
    caught = py.atom("Exception")
    scope.add_line(None, "try", scope.emit_block(node.body))
    if not node.target:
        return scope.add_line(caught, "except ", scope.emit_block(node.handler))
    storage = scope.get_storage(node.target)
    variables.contribute(scope, storage, node.target, r.make_opaque("error"))
    name, handler = variables.emit_name(storage, scope), scope.emit_block(node.handler)
    if not set(ir.walk(*node.handler)).issuperset(storage.web.reads):
        temporary = scope.create_variable("error")  # Python unbinds the name after the handler
        handler, name = [Line("", py.assign(name, temporary)), *handler], temporary
    is_read = name in py.find_atoms(handler)
    scope.add_line(py.binary("as", caught, name) if is_read else caught, "except ", handler)


def emit_jump(scope: Scope, node: ir.Jump) -> None:
    if node.kind == "return":
        return scope.emit_return()
    loop = next(outer for outer in scope.index.get_ancestors(node) if isinstance(outer, ir.Loop))
    if node.kind == "continue" and isinstance(loop, ir.DoUntil):
        loops.emit_exit_test(scope, loop)
    scope.add_line(None, node.kind)


def emit_load(scope: Scope, node: ir.Load | ir.Invalidate, call: ir.CallBuiltin) -> None:
    keys: list[tuple[Web, ir.Node]]
    if isinstance(node, ir.Load):
        keys = [(scope.webs[target], target) for target in node.targets]
    else:
        keys = [
            (scope.webs.get_defined(node, name), node) for name in scope.observations.defined[node]
        ]
    used = [
        bool(web.reads or web.stores or web.is_output or scope.function.is_script)
        for web, _ in keys
    ]
    result = scope.call_form("load_variables", list(map(scope.emit, call.arguments)), node, used)
    targets = [
        (scope.storages[web], key) if is_used else None
        for (web, key), is_used in zip(keys, used, strict=True)
    ]
    assignments.assign_outputs(scope, targets, result, node)  # type: ignore[arg-type]


def emit_declaration(scope: Scope, node: ir.Declare) -> None:
    """A shared variable belongs to a module, which `layout` gives its first value."""
    assigned = {
        get_root_name(target) for inner in scope.index.nodes for target in get_targets(inner)
    }
    for name in node.names:
        code = Code("atom", variables.mangle_name(scope, name), function=variables.LOCAL)
        representation = variables.get_shared_representation(scope, name)
        first = stores.emit_empty(representation) if representation != r.STRUCT else py.NONE
        initial = (
            conversions.convert(scope.emit(node.initial), representation).code
            if node.initial
            else None
        )
        is_constant = initial and not any(
            part.kind == "atom" and part.function for part in py.walk(initial)
        )
        if initial and is_constant and scope.function.storage_classes[name] == "persistent":
            first, initial = initial, None
        elif initial:
            first = py.NONE
        scope.shared_values[code] = first
        if "." not in code.text and not scope.function.is_script and (name in assigned or initial):
            scope.add_line(code, "global ")
        if initial:
            scope.add_line(
                py.binary("is", code, py.NONE), "if ", [Line("", py.assign(code, initial))]
            )
