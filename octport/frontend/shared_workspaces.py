"""Which scripts and functions may change each other's variables."""

from functools import cached_property

from octport.builtins.effects import CHANGES_VARIABLES, Effect
from octport.frontend.source_files import SourceFiles
from octport.frontend.symbol_table import get_builtin_effects
from octport.ir import nodes as ir


class SharedWorkspaces:
    def __init__(self, files: SourceFiles) -> None:
        self.files = files

    @cached_property
    def script_callers(self) -> dict[ir.Function, list[ir.Function]]:
        """For each script, the scripts and functions that may run it in their own workspace."""
        callers: dict[ir.Function, list[ir.Function]] = {}
        modules = self.files.modules
        for function, symbols in self.files.symbols.items():
            for name in sorted((symbols.read - symbols.variables | symbols.words) & modules.keys()):
                if (script := modules[name].script) and script is not function:
                    callers.setdefault(script, []).append(function)
        return callers

    def find_inherited(self, script: ir.Function) -> set[str]:
        """The variables that may exist when `script` starts."""
        names = {"ans"} & self.files.symbols[script].read
        pending, visited = [script], {script}
        while pending:
            for caller in self.script_callers.get(pending.pop(), ()):
                siblings = [other for other, its in self.script_callers.items() if caller in its]
                names = names.union(caller.variables, *(other.variables for other in siblings))
                pending += {caller} - visited
                visited.add(caller)
        return names

    @cached_property
    def _mutating_functions(self) -> set[str]:
        names: set[str] = set()
        while added := {
            function.name
            for function, symbols in self.files.symbols.items()
            if not function.is_script
            and (symbols.effects & Effect.USES_CALLER_WORKSPACE or symbols.read & names)
        }.difference(names):
            names |= added
        return names

    def may_mutate_caller(self, name: str) -> bool:
        """Whether a call to `name` may reach the caller's variables by `evalin` or `assignin`."""
        is_direct = get_builtin_effects(name) & Effect.USES_CALLER_WORKSPACE
        return bool(is_direct) or name in self._mutating_functions

    def may_read_caller(self, name: str) -> bool:
        module = self.files.modules.get(name)
        return bool(module and module.script) or name in self._mutating_functions

    def find_assigned_by(self, script: ir.Function) -> set[str] | None:
        """The variables that running `script` may set; None if it may set or remove any."""
        names, pending = {"ans"}, [script]
        for current in pending:  # grows with the scripts that each one runs
            symbols = self.files.symbols[current]
            called = symbols.read - symbols.variables
            if symbols.effects & CHANGES_VARIABLES or any(map(self.may_mutate_caller, called)):
                return None
            names |= symbols.variables
            others = (self.files.resolve(name, current.module) for name in sorted(called))
            pending += [
                other for other in others if other and other.is_script and other not in pending
            ]
        return names
