"""Statements that create or remove variables by name: `load`, `eval`, `clear`, a script's name."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from octport.builtins.effects import CHANGES_VARIABLES, SIDE_EFFECTS, Effect
from octport.builtins.registry import get_builtin
from octport.diagnostics import SourceError
from octport.frontend.data_files import TABLE
from octport.frontend.name_resolution import DECLARATION, Scope
from octport.frontend.symbol_table import SymbolTable, get_builtin_effects
from octport.ir import nodes as ir
from octport.ir.queries import get_effects
from octport.syntax.parser import parse
lazy from octport.runtime import formats

_IMPLICIT = frozenset(["nargin", "nargout", "~"])


def _get_texts(call: ir.Call) -> list[str | None]:
    return [
        argument.value if isinstance(argument, ir.String) else None for argument in call.arguments
    ]


def build_load(scope: Scope, call: ir.Expression) -> ir.Load | None:
    """A `load` statement, if its file tells which variables it defines."""
    if not (
        scope.context.is_speculative and isinstance(call, ir.CallBuiltin) and call.name == "load"
    ):
        return None
    texts = _get_texts(call)
    variables = scope.context.data_files.describe_load(texts) or {}
    if TABLE in variables:
        file_name = next(text for text in map(str, texts) if not text.startswith("-"))
        variables = {formats.table_name(file_name): variables[TABLE]}
    is_shared = variables.keys() & scope.function.storage_classes.keys()
    if not variables or is_shared or not all(map(str.isidentifier, variables)):
        return None
    scope.bindings |= dict.fromkeys(variables, True)
    scope.function.variables.update(variables)
    targets = [ir.Variable(name).like(call) for name in variables]
    return ir.Load(call, targets, tuple(variables.values())).like(call)


def build_invalidation(scope: Scope, statement: ir.Statement) -> ir.Invalidate | None:
    """What a simple statement may do to variables by name, which is applied to `scope`."""
    for call in ir.walk(statement):
        if isinstance(call, ir.Call) and (invalidation := _describe_call(scope, call)):
            for name in invalidation.assigned:
                scope.bindings[name] = (
                    scope.bindings.get(name, False) and not invalidation.may_remove
                )
            for name in invalidation.removed:
                del scope.bindings[name]
            return invalidation.like(statement)
    return None


def _describe_call(scope: Scope, call: ir.Call) -> ir.Invalidate | None:
    context = scope.context
    name = call.function.name if isinstance(call, ir.CallFunction) else call.name  # type: ignore[attr-defined]
    effects, texts = get_effects(call), _get_texts(call)
    if context.workspaces.may_mutate_caller(name):
        return _describe_assignments(scope, None)
    if isinstance(call, ir.DynamicCall) and not call.as_function:
        script = context.files.resolve(name, scope.function.module)
        if script:
            return _describe_assignments(scope, context.workspaces.find_assigned_by(script))
        # A name that only the run can find may be a script in another directory.
        may_be_script = not (call.arguments or call.nargout or name in scope.function.variables)
        return _describe_assignments(scope, None) if may_be_script else None
    if effects & CHANGES_VARIABLES == Effect.REMOVES_VARIABLES:
        return _describe_clear(scope, texts)
    if not effects & CHANGES_VARIABLES:
        return None
    if not effects & Effect.CALLS_FUNCTION:
        return None if call.nargout else _describe_assignments(scope, None, is_from_file=True)
    if call.nargout and (builtin := get_builtin(name)) and builtin.default_nargout is not None:
        return None  # it passes its nargout on, so its code is one expression
    if effects & Effect.RUNS_SCRIPT:
        module = context.files.modules.get(Path(texts[0]).stem) if texts and texts[0] else None
        is_beside = module and module.script and Path(str(texts[0])).parent == Path()
        names = context.workspaces.find_assigned_by(module.main) if module and is_beside else None
        return _describe_assignments(scope, names)
    return _describe_assignments(scope, _find_assigned_by_code(scope, texts))


def _find_assigned_by_code(scope: Scope, texts: list[str | None]) -> set[str] | None:
    names = {"ans"}
    for text in texts:
        try:
            symbols = SymbolTable([], parse(text, "eval").body) if text is not None else None
        except SourceError:
            return None
        if (
            not symbols
            or symbols.effects & CHANGES_VARIABLES
            or symbols.read & scope.context.files.paths.keys()
        ):
            return None
        names |= symbols.variables
    return names


def _describe_assignments(
    scope: Scope, names: set[str] | None, is_from_file: bool = False
) -> ir.Invalidate:
    """`names` is None if any variable may be assigned."""
    function, symbols = scope.function, scope.symbols
    may_remove = names is None and not is_from_file and scope.context.may_clear_indirectly
    if names is None:
        names = function.variables.union(scope.bindings, function.outputs)
        names |= {name for name in symbols.read if _may_become_variable(scope, name)}
    names = _get_local_names(
        scope, names & function.variables.union(symbols.read, function.outputs)
    )
    return ir.Invalidate(tuple(sorted(names)), (), may_remove, is_from_file)


def _may_become_variable(scope: Scope, name: str) -> bool:
    if not scope.is_function(name):
        return True
    if not scope.context.is_speculative:
        is_users = scope.context.files.resolve(name, scope.function.module)
        return not is_users and not get_builtin_effects(name) & SIDE_EFFECTS
    return name in scope.symbols.operand_names


def _describe_clear(scope: Scope, texts: list[str | None]) -> ir.Invalidate:
    words = [text or "*" for text in texts]
    is_known = None not in texts and not {"-regexp", "-r"}.intersection(words)
    undeclared = []
    for name in sorted(scope.function.storage_classes):
        if not is_known and DECLARATION + name in scope.bindings:
            scope.bindings[DECLARATION + name] = False
        elif is_known and _is_cleared(name, words):
            scope.bindings.pop(DECLARATION + name, None)
            undeclared.append(name)
    local = sorted(_get_local_names(scope, scope.bindings.keys()))
    if not is_known:
        return ir.Invalidate(tuple(local), (), True)
    is_global_only = not {"global", "-global", "-g"}.isdisjoint(words)
    removed = tuple(name for name in local if _is_cleared(name, words) and not is_global_only)
    return ir.Invalidate((), removed, undeclared=tuple(undeclared))


def _is_cleared(name: str, words: list[str]) -> bool:
    """Whether `clear` or `clearvars` with the arguments `words` removes the variable `name`."""
    if "-except" in words:
        index = words.index("-except")
        return _is_cleared(name, words[:index]) and not _is_cleared(name, words[index + 1 :])
    patterns = [word for word in words if word[:1] != "-" and word not in ("all", "global")]
    is_match = any(fnmatchcase(name, pattern) for pattern in patterns)
    return not patterns or is_match != ("-x" in words or "-exclusive" in words)


def _get_local_names(scope: Scope, names: Iterable[str]) -> set[str]:
    local = {name for name in names if not name.startswith(DECLARATION)}
    return local - scope.function.storage_classes.keys() - _IMPLICIT
