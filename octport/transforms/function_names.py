"""Strings that only ever stand for a function become handles.

fzero('f', 1)          fzero(@f, 1)
feval('f', x)          f(x)
euler('rhs', y0)       euler(@rhs, y0)      where `euler` only calls that parameter
inline('x^2')          @(x) x^2
vectorize('x^2')       'x.^2'
fplot('x^2', [0 1])    fplot(@(x) x.^2, [0 1])
"""

from functools import cache

from octport.builtins.registry import is_builtin
from octport.builtins.text.formulas import elementwise_text, variables_of
from octport.frontend.program import Program
from octport.frontend.symbol_table import find_formula_arguments, find_free_names
from octport.ir import nodes as ir
from octport.ir.queries import find_closures, find_read, get_index, get_targets, is_builtin_call
from octport.syntax import nodes as syntax
from octport.transforms.source_edits import (
    SourceEdits,
    infer_for_any_arguments,
    may_be_read_by_name,
    parse_expression,
    parse_statements,
)
from octport.types import value_type as t

# The builtins whose first argument is a function or its name.
_CALLERS = (
    "arrayfun bsxfun cellfun dblquad feval fminbnd fminsearch fminunc fsolve fzero lsode quad "
    "quadcc quadgk quadl quadv structfun triplequad"
).split()
_FORMULA_PLOTS = ("fplot", "ezplot", "ezsurf", "ezmesh", "ezcontour")
_CELLFUN_KEYWORDS = ("size", "isclass")  # these mean something else as strings
# With these, a program can tell an inline function from a handle.
_INSPECTORS = frozenset(
    "argnames char class formula func2str is_function_handle isa vectorize".split()
)


def convert_function_names(edits: SourceEdits, function: ir.Function) -> set[str]:
    """Returns the variables that held the converted text."""
    program, names = edits.program, set[str]()
    get_table = cache(lambda: infer_for_any_arguments(function))

    def get_text(scope: ir.Function, node: ir.Expression) -> str | None:
        if isinstance(node, ir.Variable) and scope is function:
            return get_table()[node].text
        return node.value if isinstance(node, ir.String) else None

    for scope in [function, *find_closures(function)]:
        for node in get_index(scope).nodes:
            if isinstance(node, ir.String):
                handle = _parse_handle(program, scope, node.value, node)
                call = get_index(scope).parents[node]
                if is_builtin_call(call, *_FORMULA_PLOTS) and node is call.arguments[0]:
                    formula = elementwise_text(node.value)
                    code = f"@({', '.join(variables_of(formula) or 'x')}) {formula}"
                    if handle := handle or _parse_handle(program, scope, code, node):
                        _replace_string(edits, function, scope, node, handle)
                elif handle and _is_only_called(scope, node, set()):
                    _replace_string(edits, function, scope, node, handle)
            elif is_builtin_call(node, "inline", "str2func", "vectorize") and node.arguments:
                first = node.arguments[0]
                is_nested = node.name == "vectorize" and is_builtin_call(first, "inline")
                arguments = first.arguments if is_nested else node.arguments  # type: ignore[attr-defined]
                texts = [text for item in arguments if (text := get_text(scope, item)) is not None]
                source = edits.find_source(function, node, syntax.Index)
                if not source or not texts or len(texts) < len(arguments):
                    continue
                if node.name == "vectorize":
                    replacement = _fold_vectorize(node, texts, is_nested)
                elif node.name == "str2func":
                    replacement = _parse_handle(program, scope, texts[0], node)
                else:
                    replacement = _convert_inline(edits, function, scope, node, texts)
                if replacement:
                    edits.replace(source, replacement)
                    names |= find_read(list(arguments))
    return names


def _parse_handle(
    program: Program, scope: ir.Function, text: str, position: ir.Node
) -> syntax.Expr | None:
    """For a function's name, or the text of an anonymous function that captures nothing."""
    if text.isidentifier():
        function = program.files.resolve(text, scope.module)
        is_found = not function.is_script if function else is_builtin(text)
        return syntax.HandleRef(text).like(position) if is_found else None
    handle = parse_expression(text, position) if text.lstrip().startswith("@") else None
    if isinstance(handle, syntax.Lambda):
        is_closed = scope.kind != "anonymous" and scope.variables.isdisjoint(
            find_free_names(handle)
        )
        return handle if is_closed else None
    return handle if isinstance(handle, syntax.HandleRef) else None


def _fold_vectorize(call: ir.CallBuiltin, texts: list[str], is_inline: bool) -> syntax.Expr | None:
    """`texts` are the arguments of `call`, or of the call of `inline` that is its argument."""
    formula, *parameters = texts
    quoted = ", ".join(
        "'{}'".format(text.replace("'", "''")) for text in [elementwise_text(formula), *parameters]
    )
    is_valid = len(call.arguments) == 1
    return (
        parse_expression(f"inline({quoted})" if is_inline else quoted, call) if is_valid else None
    )


def _convert_inline(
    edits: SourceEdits,
    function: ir.Function,
    scope: ir.Function,
    call: ir.CallBuiltin,
    texts: list[str],
) -> syntax.Expr | None:
    """If it gives a handle, the display of the enclosing assignment is replaced by its text."""
    program, index = edits.program, get_index(scope)
    body, consumer = parse_expression(texts[0], call), index.parents[call]
    reached = _find_reached_functions(program, function)
    is_printed = isinstance(consumer, ir.Evaluate) or is_builtin_call(consumer, "disp", "display")
    if not body or is_printed or any(_may_inspect_function(program, other) for other in reached):
        return None
    parameters = ", ".join(texts[1:] or find_formula_arguments(body))
    handle = _parse_handle(program, scope, f"@({parameters}) {texts[0]}", call)
    holders = {getattr(target, "name", "") for target in get_targets(consumer)}
    displays = [
        parent
        for name in holders
        for use in index.references.get(name, ())
        if isinstance(parent := index.parents[use], ir.Display)
        or is_builtin_call(parent, "disp", "display")
    ]
    if not handle or not displays:
        return handle
    statement = edits.find_source(function, consumer, syntax.ExprStmt)
    is_constant = not any(  # `format compact` changes the display's blank lines
        isinstance(node, ir.String) and node.value.lower() == "compact"
        for other in reached
        for node in get_index(other).nodes
    )
    match statement:
        case syntax.ExprStmt(syntax.Assign(syntax.Name(name)) as assignment, True) if (
            is_constant and len(displays) == 1
        ):
            display = parse_statements(rf"fprintf('{name} =\n\n  <class inline>\n\n');", consumer)
            edits.replace(statement, *display, syntax.ExprStmt(assignment, False).like(statement))  # type: ignore[misc]
            return handle
    return None


def _find_reached_functions(program: Program, function: ir.Function) -> list[ir.Function]:
    """The scripts and named functions that a value of `function` may be passed to."""
    if not function.is_script or function in program.workspaces.script_callers:
        return program.functions
    modules = [function.module]
    for module in modules:
        for table in map(program.files.symbols.__getitem__, module.all_functions):
            for name in table.read | table.handles | table.words:
                callee = program.files.resolve(name, module)
                if callee and callee.module not in modules:
                    modules.append(callee.module)
    return [other for module in modules for other in module.all_functions]


def _may_inspect_function(program: Program, function: ir.Function) -> bool:
    """Whether one of `_INSPECTORS` may be applied to a function value within `function`."""
    symbols = program.files.symbols[function]
    if _INSPECTORS.isdisjoint(symbols.read | symbols.handles):
        return False
    closure_nodes = (
        node for closure in find_closures(function) for node in get_index(closure).nodes
    )
    if symbols.handles & _INSPECTORS or any(
        is_builtin_call(node, *_INSPECTORS) for node in closure_nodes
    ):
        return True
    table = infer_for_any_arguments(function)
    return any(
        table[argument].classes & (t.HANDLE | t.OBJECT)
        for node in get_index(function).nodes
        if isinstance(node, ir.CallBuiltin | ir.DynamicCall) and node.name in _INSPECTORS
        for argument in node.arguments[:1]
    )


def _replace_string(
    edits: SourceEdits,
    function: ir.Function,
    scope: ir.Function,
    node: ir.String,
    handle: syntax.Expr,
) -> None:
    call = get_index(scope).parents[node]
    if is_builtin_call(call, "cellfun") and node.value in _CELLFUN_KEYWORDS:
        return
    is_direct = (
        is_builtin_call(call, "feval")
        and isinstance(handle, syntax.HandleRef)
        and handle.name not in function.variables | scope.variables
    )
    if is_direct and (written := edits.find_source(function, call, syntax.Index)):
        edits.replace(written.base, syntax.Name(node.value.lstrip("@ ")).like(written.base))
        edits.replace(written.args[0])
    elif source := edits.find_source(function, node, syntax.String):
        edits.replace(source, handle)


def _is_only_called(
    scope: ir.Function, node: ir.Node, visited: set[tuple[ir.Function, str]]
) -> bool:
    """Whether the value of `node` reaches only positions at which a name acts as a handle does."""
    match consumer := get_index(scope).parents[node]:
        case ir.CallBuiltin(arguments, _, name):
            return name in _CALLERS and node is arguments[0]
        case ir.CallFunction(arguments, _, callee):
            position = arguments.index(node)  # type: ignore[arg-type]
            has_list = any(isinstance(item, ir.Content | ir.Field) for item in arguments[:position])
            names = [] if has_list else callee.parameters[position : position + 1]
            return any(_is_variable_only_called(callee, name, visited) for name in names)
        case ir.Assign(ir.Variable(name)):
            is_statement = not isinstance(get_index(scope).parents.get(consumer), ir.InlineAssign)
            return is_statement and _is_variable_only_called(scope, name, visited)
        case ir.Closure(function):
            return _is_variable_only_called(function, node.name, visited)  # type: ignore[attr-defined]
    return False


def _is_variable_only_called(
    scope: ir.Function, name: str, visited: set[tuple[ir.Function, str]]
) -> bool:
    if (scope, name) in visited:
        return True
    visited.add((scope, name))
    index = get_index(scope)
    is_ambiguous = any(
        isinstance(node, ir.DynamicCall) and node.name == name for node in index.nodes
    )
    if is_ambiguous or may_be_read_by_name(scope, name):
        return False
    uses = [
        use for use in index.references.get(name, ()) if use not in get_targets(index.parents[use])
    ]
    return bool(uses) and all(_is_only_called(scope, use, visited) for use in uses)
