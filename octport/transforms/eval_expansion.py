"""`eval` of a constant string becomes the code in the string.

code = ['f(x', ')'];  % build      % build
y = eval(code);                    y = f(x);

A string that only the recorded runs show to be constant is checked before it is relied on.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from octport.analysis.liveness import READ, get_liveness
from octport.analysis.observations import Observations
from octport.analysis.type_table import TypeTable
from octport.builtins.effects import SIDE_EFFECTS, Effect
from octport.frontend.program import Program, allow_deep_recursion
from octport.ir import nodes as ir
from octport.ir.queries import (
    FunctionIndex,
    find_assigned,
    find_read,
    get_effects,
    get_index,
    is_builtin_call,
)
from octport.syntax import nodes as syntax
from octport.transforms.function_names import convert_function_names
from octport.transforms.source_edits import (
    SourceEdits,
    infer_for_any_arguments,
    may_be_read_by_name,
    parse_expression,
    parse_statements,
)
from octport.types.lattice import join_all

# By the stem of a file and the line of a function in it: the variables that held the code.
type _CodeVariables = dict[tuple[str, int], set[str]]


def expand_constant_strings(program: Program) -> None:
    """Expand the strings that are constant in every run. This rebuilds the IR of `program`."""
    with allow_deep_recursion():
        code_variables: _CodeVariables = {}
        while True:  # an expansion may show that the next string is constant too
            edits = SourceEdits(program)
            for function in program.functions:
                names = _expand_static(edits, function) | convert_function_names(edits, function)
                code_variables.setdefault(_get_key(function), set()).update(names)
            if not edits.apply():
                break
        while any(code_variables.values()):
            edits = SourceEdits(program)
            for function in program.functions:
                _remove_dead_stores(edits, function, code_variables[_get_key(function)])
            if not edits.apply():
                break


def expand_recorded_strings(program: Program, observations: Observations) -> bool:
    """Returns whether it rebuilt the IR of `program`, which must then be recorded again."""
    edits = SourceEdits(program)
    with allow_deep_recursion():
        for function in program.functions:
            index = get_index(function)
            for call in _find_evals(function):
                code = call.arguments[0]
                text = join_all(observations.get_alternatives(code)).text
                if len(call.arguments) == 1 and text and not _depends_on_input(function, code):
                    _expand_guarded(edits, function, index, call, text)
        return edits.apply()


def _get_key(function: ir.Function) -> tuple[str, int]:
    return function.module.stem, 0 if function.is_script else function.line


def _find_evals(function: ir.Function) -> list[ir.CallBuiltin]:
    calls = (node for node in get_index(function).nodes if is_builtin_call(node, "eval"))
    return [call for call in calls if call.arguments and call.nargout != ir.FORWARDED]


def _expand_static(edits: SourceEdits, function: ir.Function) -> set[str]:
    """Returns the variables that the expanded calls read."""
    if not (calls := _find_evals(function)):
        return set()
    texts = _find_constant_texts(calls, [infer_for_any_arguments(function)])
    if not texts and (count := _count_passed_parameters(edits.program, function)) is not None:
        tables = [infer_for_any_arguments(function, nargin) for nargin in range(count + 1)]
        texts = _find_constant_texts(calls, tables)
        words = re.findall(r"\w+", " ".join(chain(*texts.values())))
        if len(texts) < len(calls) or not set(words).isdisjoint(function.parameters[count:]):
            return set()
        edits.drop_parameters(function, count)
    expanded = [call for call in texts if _expand(edits, function, call, texts[call])]
    return find_read(list(ir.walk(*expanded)))


def _find_constant_texts(
    calls: list[ir.CallBuiltin], tables: list[TypeTable]
) -> dict[ir.CallBuiltin, list[str]]:
    """The arguments of the calls for which all the `tables` agree on them."""
    texts = {}
    for call in calls:
        types = (
            join_all(table[code] for table in tables if table.is_reached(code))
            for code in call.arguments
        )
        known = [value_type.text for value_type in types if value_type.text is not None]
        if len(known) == len(call.arguments) and _are_pure(list(ir.walk(*call.arguments))):
            texts[call] = known
    return texts


def _count_passed_parameters(program: Program, function: ir.Function) -> int | None:
    """How many parameters remain without the last ones that only `eval` could read.

    The string may depend on `nargin`. With these parameters gone, passing one is an error.
    """
    if not function.uses_nargin or function.is_variadic:
        return None
    symbols = program.files.symbols
    if any(function.name in table.handles | table.words for table in symbols.values()):
        return None
    named = symbols[function].read | {*function.outputs}
    count = max((i for i, name in enumerate(function.parameters, 1) if name in named), default=0)
    for caller in [*program.functions, *program.closures]:
        for node in get_index(caller).nodes:
            if isinstance(node, ir.Call) and function in (
                getattr(call, "function", None) for call in (node, getattr(node, "as_function", 0))
            ):
                has_list = any(isinstance(item, ir.Content) for item in node.arguments)
                count = max(count, len(function.parameters if has_list else node.arguments))
    return min(count, len(function.parameters))


def _expand(
    edits: SourceEdits, function: ir.Function, call: ir.CallBuiltin, texts: list[str]
) -> bool:
    if call.nargout:
        source = edits.find_source(function, call, syntax.Index)
        value = parse_expression(texts[0], call) if len(texts) == 1 else None
        if source and value:
            edits.replace(source, value)
        return bool(source and value)
    statement = edits.find_source(function, call, syntax.ExprStmt)
    blocks = [block for text in texts if (block := parse_statements(text, call)) is not None]
    if statement is None or len(blocks) < len(texts):
        return False
    body = [syntax.Try(blocks[0], None, blocks[1]).like(call)] if blocks[1:] else blocks[0]
    edits.replace(statement, *body)
    return True


def _expand_guarded(
    edits: SourceEdits, function: ir.Function, index: FunctionIndex, call: ir.CallBuiltin, text: str
) -> None:
    code = call.arguments[0]
    statement = next(
        node
        for node in index.get_ancestors(call)
        if isinstance(node, ir.Statement)
        and not isinstance(index.parents.get(node), ir.InlineAssign)
    )
    source = edits.find_source(function, statement, syntax.Stmt)
    written = edits.find_source(function, call, syntax.Index)
    nodes = list(ir.walk(code))
    # The check comes before the statement, so that must not change the string.
    inner = [node for node in ir.walk(statement) if node is not statement]
    is_stable = _are_pure(nodes) and find_assigned(inner).isdisjoint(find_read(nodes))
    if not (source and written and is_stable and _expand(edits, function, call, [text])):
        return
    quoted = text.replace("'", "''").replace("\n", "', \"\\n\", '")
    quoted = f"['{quoted}']" if "\n" in text else f"'{quoted}'"
    message = "the text of this eval differs from the one that was migrated"
    guard = parse_statements(f"if ~strcmp(code, {quoted})\nerror('{message}');\nend", statement)
    assert guard is not None
    comparison = next(node for node in syntax.walk(*guard) if isinstance(node, syntax.Index))
    comparison.args[0] = written.args[0]
    edits.insert_before(source, guard)


def _depends_on_input(function: ir.Function, code: ir.Expression) -> bool:
    """Whether a user may well choose another string, as an argument or at the console."""
    index, names = get_index(function), set[str]()
    nodes: set[ir.Node] = set(ir.walk(code))
    while added := find_read(list(nodes)) - names:
        names |= added
        for node in index.nodes:
            if find_assigned([node]) & added and not isinstance(node, ir.Invalidate):
                for outer in [node, *index.get_ancestors(node)]:
                    parts = (part for part in ir.children(outer) if isinstance(part, ir.Expression))
                    nodes.update(ir.walk(*parts))
    outer_names = {*function.parameters, *function.storage_classes, *function.inherited_variables}
    is_fixed = _are_pure(nodes, Effect.READS_FILES | Effect.WRITES_VARIABLES)
    return not (is_fixed and names.isdisjoint(outer_names | {"varargin", "nargin"}))


def _are_pure(nodes: Iterable[ir.Node], allowed: Effect = Effect.PURE) -> bool:
    return not any(
        isinstance(node, ir.CallFunction | ir.DynamicCall | ir.InlineAssign | ir.Unsupported)
        or get_effects(node) & SIDE_EFFECTS & ~allowed
        for node in nodes
    )


def _remove_dead_stores(edits: SourceEdits, function: ir.Function, names: set[str]) -> None:
    """Remove the statements that only compute `names`, and add what those read to `names`."""
    index = get_index(function)
    for name in sorted(name for name in names if not may_be_read_by_name(function, name)):
        stores = list(_find_stores(function, function.body, name))
        removed = set(ir.walk(*stores))
        remaining = [node for node in index.nodes if node not in removed]
        sources = [edits.find_source(function, store, syntax.Stmt) for store in stores]
        if name in find_read(remaining) or None in sources:
            continue
        names |= find_read(list(removed))
        for source in filter(None, sources):
            comments = (node for node in syntax.walk(source) if isinstance(node, syntax.Comment))
            edits.replace(source, *(syntax.Comment(node.text).like(node) for node in comments))


def _find_stores(
    function: ir.Function, body: list[ir.Statement], name: str
) -> Iterator[ir.Statement]:
    """The outermost statements whose only effect is to assign `name`."""
    for statement in body:
        if not isinstance(statement, ir.Comment | ir.Blank):
            nodes = list(ir.walk(statement))
            if name not in find_assigned(nodes):
                continue
            if _are_pure(nodes) and all(_only_assigns(function, node, name) for node in nodes):
                yield statement
            else:
                for block in [statement, *getattr(statement, "branches", ())]:
                    yield from _find_stores(function, getattr(block, "body", []), name)


def _only_assigns(function: ir.Function, node: ir.Node, name: str) -> bool:
    if isinstance(node, ir.For):
        counter = node.target.name
        is_read = (READ, counter) in get_liveness(function).after[node]
        is_named = counter not in function.outputs and may_be_read_by_name(function, counter)
        return not (node.key or is_read or is_named)
    if isinstance(node, ir.Assign):
        return find_assigned([node]) == {name}
    return not isinstance(node, ir.Statement) or isinstance(node, ir.If | ir.Comment | ir.Blank)
