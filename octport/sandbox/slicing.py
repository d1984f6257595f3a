"""The statements of a Python module that one of its functions depends on."""

import ast
import symtable
from dataclasses import dataclass

# Calls that change how later statements import, read files or compute.
_CONFIGURATION_CALLS = (
    *("sys.path", "path.", "os.chdir", "os.environ", "site.addsitedir", "sys.setrecursionlimit"),
    *(
        "np.seterr",
        "np.set_printoptions",
        "warnings.",
        "matplotlib.use",
        "oc.addpath",
        "getcontext",
    ),
)
_LIBRARY_ALIASES = {"np", "numpy", "oc", "os", "plt", "pylab", "pyplot", "sns", "sys", "time"}
_DYNAMIC_NAMES = {"globals", "eval", "exec", "vars"}
_IMMUTABLE_NODES = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.unaryop, ast.operator)


@dataclass(eq=False)
class _Statement:
    """A top-level statement and its use of global names."""

    node: ast.stmt
    reads: set[str]  # including those in the bodies of its functions
    binds: set[str]  # when it runs; also the base of an attribute or item that it assigns
    binds_when_called: set[str]

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @property
    def binds_mutable(self) -> bool:
        if isinstance(self.node, ast.Assign | ast.AnnAssign) and self.node.value:
            return not all(isinstance(node, _IMMUTABLE_NODES) for node in ast.walk(self.node.value))
        if isinstance(self.node, ast.Try):  # usually around an import
            return any(isinstance(node, ast.Assign) for node in ast.walk(self.node))
        return not isinstance(self.node, ast.FunctionDef | ast.Import | ast.ImportFrom)

    @property
    def configured_name(self) -> str | None:
        """`config` for `config.set_rate(2)`: a method call on literals, made for its effect."""
        match self.node:
            case ast.Expr(value=ast.Call(func=ast.Attribute(), args=args, keywords=keywords)):
                if len(self.reads) == 1 and (args or keywords):
                    return next(iter(self.reads - _LIBRARY_ALIASES), None)
        return None


def slice_module(tree: ast.Module, function_name: str) -> ast.Module:
    """`tree` without the statements that cannot affect a call of `function_name`.

    Any statement that can reach a mutable global of the function's is taken to change it.
    """
    statements = list(map(_analyze_statement, filter(_runs_on_import, tree.body)))
    kept = set(filter(_is_always_kept, statements))
    required = {function_name}.union(*(statement.reads for statement in kept))
    mutable = set().union(
        *(statement.binds for statement in statements if statement.binds_mutable),
        *(statement.binds_when_called for statement in statements),
    )
    reachable = {
        statement: _find_reachable_names(statement, statements) for statement in statements
    }
    while added := {
        statement
        for statement in statements
        if statement not in kept
        and (
            statement.binds & required
            or statement.configured_name in required
            or reachable[statement] & required & mutable
        )
    }:
        kept |= added
        required.update(*(statement.reads for statement in added))
    if required & _DYNAMIC_NAMES:
        return tree
    return ast.Module([statement.node for statement in statements if statement in kept], [])


def _runs_on_import(node: ast.stmt) -> bool:
    is_main_block = isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"
    return not is_main_block or bool(getattr(node, "orelse", None))


def _is_always_kept(statement: _Statement) -> bool:
    if statement.is_definition:
        return False
    for node in ast.walk(statement.node):
        match node:
            case ast.ImportFrom(module="__future__") | ast.alias(name="*"):
                return True
            case (
                ast.Call(func=target) | ast.Assign(targets=[target]) | ast.AugAssign(target=target)
            ):
                if ast.unparse(target).startswith(_CONFIGURATION_CALLS):
                    return True
    return False


def _analyze_statement(node: ast.stmt) -> _Statement:
    table = symtable.symtable(ast.unparse(node), "<statement>", "exec")
    statement = _Statement(node, set(), set(), set())
    tables = [table]
    for scope in tables:
        tables += scope.get_children()
        for symbol in scope.get_symbols():
            name, is_bound = symbol.get_name(), symbol.is_assigned() or symbol.is_imported()
            if scope is table or symbol.is_global():
                if symbol.is_referenced():
                    statement.reads.add(name)
                if is_bound:
                    (statement.binds if scope is table else statement.binds_when_called).add(name)
    written = statement.binds_when_called if statement.is_definition else statement.binds
    for target in ast.walk(node):
        if isinstance(target, ast.AugAssign) and isinstance(target.target, ast.Name):
            statement.reads |= {target.target.id} & (statement.binds | statement.binds_when_called)
        if isinstance(target, ast.Attribute | ast.Subscript) and isinstance(target.ctx, ast.Store):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name) and target.id in statement.reads:
                written.add(target.id)
    return statement


def _find_reachable_names(statement: _Statement, statements: list[_Statement]) -> set[str]:
    """The globals that running `statement` can touch, through the functions that it calls."""
    if statement.is_definition:  # only a decorator can register it somewhere
        decorators = getattr(statement.node, "decorator_list", [])
        nodes = (node for decorator in decorators for node in ast.walk(decorator))
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
    else:
        names = set(statement.reads)
    name_count = 0
    while len(names) > name_count:
        name_count = len(names)
        for other in statements:
            if other.binds & names:
                names |= other.reads | other.binds_when_called
    return names
