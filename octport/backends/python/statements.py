"""Branches, jumps, `try`, display, and statements on the workspace."""

from collections.abc import Callable

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import TRAILING
from octport.backends.python import assignments, conditions, loops
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.representation import Representation
from octport.backends.python.values import TypedExpression, make_list, make_thunk, oc
from octport.ir import nodes as ir
from octport.runtime.spelling import variable_name
from octport.types import value_type as t


def emit_evaluation(context: Context, node: ir.Evaluate) -> None:
    """An expression on its own, whose value, if it has one, becomes `ans`."""
    table, source = context.table, context.table.resolve(node.value)
    keeps_ans = node.ans and context.liveness.is_read_after(node, "ans")
    if not (node.is_displayed or keeps_ans) and isinstance(source, ir.Constant | ir.String):
        return
    if isinstance(source, ir.Variable):  # showing a variable leaves `ans`
        if node.is_displayed:
            context.add_line(oc("show", py.text(source.name), context.emit_value(source)))
        return
    if (
        isinstance(source, ir.DynamicCall)
        and not source.arguments
        and not source.as_function
        and _is_script(context, source)
    ):
        context.add_line(oc("run", py.text(source.name)))
        return
    value, result = context.emit_value(source), table.values[source]
    may_be_variable = (
        isinstance(source, ir.DynamicCall)
        and table.values.get(source.as_variable, t.NO_VALUE).classes
        and not source.arguments
    )
    if not result.classes or not (node.is_displayed or keeps_ans):
        context.add_line(_strip_selection(py.ungroup(value.code)))
    elif may_be_variable:
        name = py.text(source.name)  # type: ignore[attr-defined]
        shown = [Line("", oc("show", name, oc("variables", name)), source_line=node.line)]
        context.add_line(
            py.binary("is not", oc("variables", name), py.NONE), "if ", shown * node.is_displayed
        )
        outer, context.lines = context.lines, []
        _emit_answer(context, node, value, bool(keeps_ans))
        called, context.lines = context.lines, outer
        context.add_line(None, "else", called)
    elif not value.is_list and not result.may_be_undefined:
        if keeps_ans and node.ans:
            value = assignments.convert_assigned(context, node.ans, value)
            context.add_line(py.assign(py.atom("ans"), py.ungroup(value.code)))
        if node.is_displayed:
            context.add_line(oc("show", py.text("ans"), py.atom("ans") if keeps_ans else value))
    else:
        _emit_answer(context, node, value, bool(keeps_ans))


def _is_script(context: Context, call: ir.DynamicCall) -> bool:
    script = context.policy.program.files.resolve(call.name, context.function.module)
    is_script = bool(script and script.is_script) and call.name not in context.function.variables
    # A script may define a function of its own name, which then takes its place.
    return is_script and all(function.name != call.name for function in script.module.functions)  # type: ignore[union-attr]


def _emit_answer(
    context: Context, node: ir.Evaluate, value: TypedExpression, keeps_ans: bool
) -> None:
    """For an expression that may give any number of values."""
    if not keeps_ans:
        context.add_line(oc("answer", value))
        return
    kept = oc(
        "answer",
        value,
        previous=oc("variables", py.text("ans")),
        shown=py.atom(str(node.is_displayed)),
    )
    context.starts_as_none.add("ans")
    context.add_line(py.assign(py.atom("ans"), oc("copy", kept)))
    context.define("ans", Representation())


def _strip_selection(code: Code) -> Code:
    """`f(x)` for `f(x)[0]`, whose value nobody takes."""
    inner = code.parts[0] if code.text == "[]" and code.kind == "call" else code
    return inner if inner.kind == "call" and inner.parts[0].function else code


def emit_declaration(context: Context, node: ir.Declare) -> None:
    holder, names = context.get_holder(node.names[0]), map(py.text, node.names)
    initial = {"initial": make_thunk(context.emit_value(node.initial).code)} if node.initial else {}
    context.add_line(oc("declare", holder, *names, **initial))


def emit_load(context: Context, node: ir.Load) -> None:
    keywords = {}
    for target in node.targets:
        annotation, representation = context.policy.get_load_annotation(context.table, target)
        keywords[variable_name(target.name)] = py.atom(str(annotation))
        context.define(target.name, representation)
    call = oc("load_variables", *context.emit_values(node.call.arguments), **keywords)
    context.add_line(py.assign(py.bare_tuple(map(py.atom, keywords)), call))


def emit_invalidation(context: Context, node: ir.Invalidate) -> None:
    """A script's variables are its module's globals. A function must fetch its new values."""
    names = sorted(node.assigned + node.removed)
    if names and not context.function.is_script:
        lvalues = py.bare_tuple(py.atom(variable_name(name)) for name in names)
        context.add_line(py.assign(lvalues, oc("variables", *map(py.text, names))))
    for name in node.undeclared:
        context.add_line(py.assign(py.atom(variable_name(name)), py.NONE))
    for name in node.assigned:
        context.define(name, Representation())


def make_return_value(context: Context) -> Code:
    outputs = context.function.outputs
    values = [context.get_lvalue(ir.Variable(name)) for name in outputs]
    if outputs[-1] == "varargout":
        values[-1] = py.prefix("*", oc("cell_items", values[-1]))
    return py.bare_tuple(values)


def emit_jump(context: Context, node: ir.Jump) -> None:
    if node.kind == "return":
        if context.function.is_script:
            context.add_line(py.atom("oc.Return"), "raise ")
        elif context.function.outputs:
            context.add_line(make_return_value(context), "return ")
        else:
            context.add_line(None, "return")
    else:
        loop = context.loops[-1]
        if node.kind == "continue" and isinstance(loop.node, ir.DoUntil):
            loops.emit_exit_test(context, loop.node.test)
        context.add_line(None, node.kind)
    context.record_jump(node.kind)
    context.is_reachable = False


def _emit_branches(
    context: Context, branches: list[ir.Branch], emit_test: Callable[[ir.Expression], Code]
) -> None:
    exits = []
    for index, branch in enumerate(branches):
        test = emit_test(branch.test) if branch.test else None
        skipped = context.take_snapshot() if branch.test else None
        context.source_line = branch.line
        keyword = "elif " if index and test else "else" if index else "if "
        context.add_line(
            test or (None if index else py.atom("True")), keyword, context.emit_block(branch.body)
        )
        exits.append(context.take_snapshot())
        context.restore(skipped)
    context.restore(context.merge(context.take_snapshot(), *exits))


def emit_if(context: Context, node: ir.If) -> None:
    _emit_branches(context, node.branches, lambda test: conditions.emit_condition(context, test))


def emit_switch(context: Context, node: ir.Switch) -> None:
    context.move_to(node.subject)
    subject = context.emit_value(node.subject)
    if subject.code.kind != "atom" or not node.branches:
        context.add_line(py.assign(py.atom("_subject"), subject.code))
        subject = subject._replace(code=py.atom("_subject"))
    context.lines += context.emit_block(node.comments)

    def emit_match(label: ir.Expression) -> Code:
        context.move_to(label)
        is_list = isinstance(label, ir.CellArray) and len(label.rows) == 1
        options = context.emit_values(label.rows[0] if is_list else [label])  # type: ignore[attr-defined]
        is_text = subject.forms == r.TEXT and all(
            option.forms == r.TEXT and option.type.text for option in options
        )
        if not is_text and not all(value.type.is_real_scalar for value in [subject, *options]):
            return oc(
                "matches", subject, oc("cells", make_list(options)) if is_list else options[0]
            )
        if len(options) == 1:
            return py.binary("==", subject.code, options[0].code)
        return py.binary("in", subject.code, py.tuple_of(option.code for option in options))

    _emit_branches(context, node.branches, emit_match)


def _emit_protected(context: Context, body: list[ir.Statement]) -> None:
    context.add_line(None, "try", context.emit_block(body))


def emit_try(context: Context, node: ir.Try) -> None:
    finished = context.visit_protected(lambda: _emit_protected(context, node.body))
    caught = oc("caught", py.atom("_error"))  # which also warns if the error is octport's own
    if node.target:
        caught = py.assign(context.get_lvalue(node.target), caught)
        context.define(node.target.name, Representation(r.OPAQUE))
    handler = context.emit_block(node.handler)
    has_remark = bool(handler) and handler[0].keyword == TRAILING
    handler.insert(int(has_remark), Line("", caught, source_line=node.line))
    context.add_line(
        py.binary("as", py.atom("oc.catchable"), py.atom("_error")), "except ", handler
    )
    context.restore(context.merge(finished, context.take_snapshot()))


def emit_unwind_protect(context: Context, node: ir.UnwindProtect) -> None:
    with context.visit_cleanup(lambda: _emit_protected(context, node.body)):
        context.add_line(None, "finally", context.emit_block(node.cleanup))
