"""Whether a name means a variable or a function, at each point of one function."""

from functools import cached_property

from octport.builtins.effects import CHANGES_VARIABLES, Effect
from octport.builtins.registry import is_builtin
from octport.diagnostics import Diagnostic
from octport.frontend.data_files import DataFiles
from octport.frontend.shared_workspaces import SharedWorkspaces
from octport.frontend.source_files import SourceFiles, make_diagnostic
from octport.frontend.symbol_table import SymbolTable, get_builtin_effects
from octport.ir import nodes as ir
from octport.runtime import unsupported
from octport.syntax import nodes as syntax

# The names that may be variables, each with whether it certainly is one. None: unreachable code.
type Bindings = dict[str, bool]
DECLARATION = "global "  # prefixes the key that tells whether a shared variable is still declared


def merge_bindings(*alternatives: Bindings | None) -> Bindings | None:
    reachable = [bindings for bindings in alternatives if bindings is not None]
    names = {name for bindings in reachable for name in bindings}
    merged = {name: all(bindings.get(name) for bindings in reachable) for name in names}
    return merged if reachable else None


class ProgramContext:
    """What the IR builder knows of the whole program.

    With `is_speculative`, it trusts today's data files, and takes a name for a function unless the
    source shows a variable of that name. The runtime raises if either proves false.
    """

    def __init__(self, files: SourceFiles, is_speculative: bool) -> None:
        self.files, self.is_speculative = files, is_speculative
        self.workspaces = SharedWorkspaces(files)
        self.data_files = DataFiles(files)
        self.diagnostics: dict[ir.Module, dict[syntax.Node, Diagnostic]] = {}

    @cached_property
    def script_functions(self) -> set[str]:
        """The functions that scripts define, which any file can call once they have run."""
        modules = self.files.modules.values()
        return {
            function.name for module in modules if module.script for function in module.functions
        }

    @cached_property
    def may_clear_indirectly(self) -> bool:
        """Whether evaluated text or a called script may remove its caller's variables."""
        tables = self.files.symbols
        names = {word for symbols in tables.values() for word in symbols.quoted_words}
        names = names.union(*(tables[script].read for script in self.workspaces.script_callers))
        return not self.is_speculative or any(
            get_builtin_effects(name) & CHANGES_VARIABLES == Effect.REMOVES_VARIABLES
            for name in names
        )

    @cached_property
    def changes_path(self) -> bool:
        return any(symbols.effects & Effect.CHANGES_PATH for symbols in self.files.symbols.values())


class Scope:
    def __init__(
        self, context: ProgramContext, function: ir.Function, symbols: SymbolTable
    ) -> None:
        self.context, self.function, self.symbols = context, function, symbols
        self.bindings: Bindings = dict.fromkeys(function.inherited_variables, False)
        # An argument that is left out unawares leaves the constant of its name in view.
        checks_arguments = function.uses_nargin or "exist" in symbols.read
        for name in function.parameters:
            self.bindings[name] = checks_arguments or not self._is_constant(name)
        implicit = [("varargin", function.is_variadic), ("nargin", function.uses_nargin)]
        implicit += [("nargout", function.uses_nargout)]
        self.bindings |= {name: True for name, is_present in implicit if is_present}
        self.bindings |= dict.fromkeys(function.storage_classes, True)
        self.bindings |= {DECLARATION + name: True for name in function.storage_classes}
        self.is_reachable = True

    def make_variable(self, name: str, position: syntax.Node) -> ir.Variable:
        variable = ir.Variable(name).like(position)
        if name in self.function.storage_classes and not self.bindings.get(DECLARATION + name):
            variable.is_declared = None if DECLARATION + name in self.bindings else False
        return variable

    def _is_constant(self, name: str) -> bool:
        return name in ("pi", "e", "eps", "Inf", "inf", "NaN", "nan", "realmin", "realmax")

    def is_function(self, name: str) -> bool:
        files = self.context.files
        is_users = files.is_local_function(name, self.function.module) or name in files.paths
        return is_users or is_builtin(name)

    def is_variable(self, name: str) -> bool:
        """Whether `name` can only mean a variable here."""
        if name not in self.bindings:
            return False
        if self.bindings[name]:
            return True
        context = self.context
        may_be_found_later = name not in self.function.variables and (
            not context.is_speculative or context.changes_path or name in context.script_functions
        )
        return not (self.is_function(name) or may_be_found_later)

    def may_read_ans(self) -> bool:
        """Whether a statement's value must be assigned to `ans`."""
        context, symbols = self.context, self.symbols
        if "ans" in symbols.read or symbols.lists_variables:
            return True
        is_shared = self.function.exports_variables or any(
            map(context.workspaces.may_read_caller, symbols.read)
        )
        if not is_shared and not symbols.effects & (
            Effect.READS_VARIABLES | Effect.USES_CALLER_WORKSPACE
        ):
            return False
        tables = context.files.symbols.values()
        return not context.is_speculative or any(
            "ans" in other.read
            or "ans" in other.quoted_words
            or (is_shared and other.lists_variables)
            for other in tables
        )

    def take_snapshot(self) -> Bindings | None:
        return dict(self.bindings) if self.is_reachable else None

    def restore(self, bindings: Bindings | None) -> None:
        """Go on from `bindings`. Unreachable code keeps the current ones."""
        self.is_reachable = bindings is not None
        self.bindings = dict(self.bindings if bindings is None else bindings)

    def warn(self, node: syntax.Node, message: str, hint: str) -> None:
        module = self.function.module
        diagnostic = make_diagnostic(module, node, message, hint, "warning")
        self.context.diagnostics.setdefault(module, {})[node] = diagnostic

    def clear_warning(self, node: syntax.Node) -> None:
        """A loop's body is built again when a later statement of it defines a name."""
        self.context.diagnostics.get(self.function.module, {}).pop(node, None)

    def warn_unknown(self, node: syntax.Node, name: str) -> None:
        context = self.context
        if name in context.files.paths or name in context.script_functions:
            return
        if name in self.function.variables and not self.function.is_script:
            self.warn(node, f"'{name}' is used before it is set", "give it a value first")
        elif refusal := unsupported.make_unsupported_error(name):
            self.warn(node, refusal.message, "the port raises an error if it gets here")
        elif not context.changes_path:
            hint = "set the variable first, or put the function's .m file in this directory"
            self.warn(node, f"'{name}' is not a variable here, nor a function", hint)
