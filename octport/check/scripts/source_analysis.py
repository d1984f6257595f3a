"""What the source code of a script and its port says about how to compare their runs."""

import ast
import re
from functools import cached_property
from pathlib import Path

from octport.check.notebooks import NOTEBOOK_SUFFIX, read_port_code
from octport.check.policy import ComparisonPolicy, select_policy
from octport.check.scripts.messages import Message, find_octave_messages, find_python_messages
from octport.check.scripts.octave_source import (
    find_assigned_names,
    get_base_name,
    parse_reachable_sources,
    parse_source,
)
from octport.check.scripts.text_displays import PrintedLines
from octport.check.scripts.variable_roles import VariableRoles
from octport.runtime.spelling import variable_name
from octport.syntax import nodes as n
from octport.syntax.coursework import list_sources

_INDEX_FUNCTION = re.compile(r"arg|where|nonzero|permutation|index|searchsorted|choice|range")
# A port may call one of these in place of a loop, whose steps then have no counterparts.
_LIBRARY_ALGORITHM = re.compile(
    r"solve\w*|lstsq|p?inv|eig\w*|svd|qr|cho\w*|lu\w*|polyfit|lfilter|odeint|minimize|matrix_power"
)


class SourceAnalysis:
    def __init__(self, script: Path, port: Path, policy: ComparisonPolicy | None = None) -> None:
        self._script, self._port = script, port
        self.policy = policy or select_policy(port)
        self.is_notebook = port.suffix == NOTEBOOK_SUFFIX

    @cached_property
    def _octave_trees(self) -> list[n.File]:
        return parse_reachable_sources(self._script)

    @cached_property
    def _python_modules(self) -> list[ast.Module]:
        """The port, and the modules in or below its directory that it imports."""
        modules, pending, visited = [], [self._port], {self._port}
        while pending:
            file = pending.pop()
            try:
                modules.append(ast.parse(read_port_code(file)))
            except SyntaxError, ValueError, OSError:
                continue
            imports = _find_imports(list(ast.walk(modules[-1])))
            paths = {name.replace(".", "/") for name in imports}
            paths |= {name.rpartition(".")[2] for name in imports}
            files = {
                directory / f"{path}.py"
                for path in paths
                for directory in (self._port.parent, file.parent)
            }
            pending += sorted(files - visited)
            visited |= files
        return modules

    @cached_property
    def _python_nodes(self) -> list[ast.AST]:
        return [node for module in self._python_modules for node in ast.walk(module)]

    @cached_property
    def _python_api_names(self) -> set[str]:
        attributes = {node.attr for node in self._python_nodes if isinstance(node, ast.Attribute)}
        return attributes | _find_imports(self._python_nodes)

    @cached_property
    def uses_pyplot(self) -> bool:
        imports = _find_imports(self._python_nodes)
        return any(name.startswith(("matplotlib", "pylab")) for name in imports)

    @cached_property
    def uses_python_random(self) -> bool:
        return any("random" in name for name in self._python_api_names)

    @cached_property
    def uses_library_algorithm(self) -> bool:
        names = (name.rpartition(".")[2] for name in self._python_api_names)
        return any(map(_LIBRARY_ALGORITHM.fullmatch, names))

    @cached_property
    def python_literals(self) -> str:
        constants = [node.value for node in self._python_nodes if isinstance(node, ast.Constant)]
        calls = [node for node in self._python_nodes if isinstance(node, ast.Call | ast.keyword)]
        # `round(x, 2)` and `precision=2` say as much about printed digits as ".2f" does.
        precisions = re.findall(
            r"(?:round\(.*|precision=)\b(\d+)\)?$", "\n".join(map(ast.unparse, calls)), re.M
        )
        strings = [value for value in constants if isinstance(value, str)]
        return "\n".join([*strings, *(f".{precision}f" for precision in precisions)])

    @cached_property
    def octave_literals(self) -> str:
        nodes = n.walk(*self._octave_trees)
        return "\n".join(node.value for node in nodes if isinstance(node, n.String))

    @cached_property
    def python_messages(self) -> list[Message]:
        return find_python_messages(self._python_modules)

    @cached_property
    def octave_messages(self) -> list[Message]:
        return find_octave_messages(self._octave_trees)

    @cached_property
    def printed_lines(self) -> PrintedLines:
        return PrintedLines(self._octave_trees)

    @cached_property
    def assigned_names(self) -> frozenset[str]:
        """The Python names of the variables that the script and its functions assign."""
        return frozenset(map(variable_name, find_assigned_names(*self._octave_trees)))

    @cached_property
    def defines_functions(self) -> bool:
        source = parse_source(self._script)
        return source is not None and any(isinstance(node, n.Function) for node in source.tree.body)

    @cached_property
    def roles(self) -> VariableRoles:
        source = parse_source(self._script)
        functions = {path.stem for path in list_sources(self._script.parent)}
        nodes = source.tree.body if source else []
        functions |= {node.name for node in nodes if isinstance(node, n.Function)}
        return VariableRoles(source.tree if source else None, functions)

    @cached_property
    def diary_names(self) -> set[str]:
        calls = [node for node in n.walk(*self._octave_trees) if isinstance(node, n.Index | n.Name)]
        parts = list(n.walk(*(call for call in calls if get_base_name(call) == "diary")))
        return (
            {"diary"} | {part.value for part in parts if isinstance(part, n.String)}
            if parts
            else set()
        )

    def normalize_text(self, printed: str) -> str:
        return self.printed_lines.remove_handles(self.policy.normalize_text(printed))

    def may_have_other_displays(self, printed: str) -> bool:
        """Whether Octave's text `printed` displays values, which the port may lay out otherwise."""
        return self.policy.allows_other_display_layout and self.printed_lines.has_displays(printed)

    def may_be_zero_based(self, name: str) -> bool:
        """Whether the port may hold 1 less than Octave in the variable `name`."""
        if entry := self.policy.entry:
            return name in entry.zero_based
        if name in self.roles.loop_variables:
            return True
        return self.policy.allows_zero_based_indices and (
            name in self.roles.indices
            or (self.roles.is_user_function_output(name) and self._is_python_index(name))
        )

    def _is_python_index(self, name: str) -> bool:
        """Whether the port uses a variable as a subscript, or gets it from an index function."""
        name = variable_name(name)
        for node in self._python_nodes:
            if isinstance(node, ast.Subscript) and name in _find_names(node.slice):
                return True
            if isinstance(node, ast.Assign) and name in _find_names(*node.targets):
                calls = [call.func for call in ast.walk(node.value) if isinstance(call, ast.Call)]
                if any(_INDEX_FUNCTION.search(ast.unparse(callee)) for callee in calls):
                    return True
        return False

    @cached_property
    def unread_python_variables(self) -> set[str]:
        """The port's variables that it only assigns and updates."""
        nodes = [node for module in self._python_modules[:1] for node in ast.walk(module)]
        updates: set[ast.AST] = set()
        for node in nodes:
            if isinstance(node, ast.Assign | ast.AugAssign):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                names = _find_names(*(getattr(target, "value", target) for target in targets))
                updates.update(name for name in ast.walk(node) if getattr(name, "id", "") in names)
            elif isinstance(node, ast.Attribute) and node.attr == "append":
                updates.add(node.value)
        references = [node for node in nodes if isinstance(node, ast.Name)]
        reads = {node.id for node in references if node not in updates}
        return {node.id for node in references} - reads


def _find_names(*roots: ast.AST) -> set[str]:
    return {node.id for root in roots for node in ast.walk(root) if isinstance(node, ast.Name)}


def _find_imports(nodes: list[ast.AST]) -> set[str]:
    """Dotted names: `from a import b` gives "a" and "a.b"."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names}
            names |= {node.module} if node.module else set()
    return names
