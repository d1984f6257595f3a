"""The functions that `feval`, `eval` and the like may reach through a name that no string spells.

feval(sprintf("step%d", k), x)     step1, step2 and so on: strings of the program, and digits
feval(lower(name), x)              any function

Inference gives the text where it is constant. Any other is traced back to the strings that it is
made of, by variable name and without regard to control flow.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from octport.analysis.type_table import TypeTable
from octport.builtins.effects import Effect
from octport.ir import nodes as ir
from octport.ir.queries import get_effects, get_index, get_root_name, get_targets
from octport.types import value_type as t
from octport.types.lattice import get_parts

# Which arguments may be code or a function's name, where that is not the first alone.
_CODE_ARGUMENTS = {
    **dict.fromkeys(["eval", "evalc", "evalin"], slice(3)),
    "nthargout": slice(1, 2),
    **dict.fromkeys(["accumarray", "gradient", "input", "plotyy", "str2num", "subsref"], slice(0)),
}
# Builtins whose result has no letters but those of their arguments, in order.
_ASSEMBLING = {"horzcat", "vertcat", "strcat", "strtrim", "sprintf", "int2str", "num2str", "struct"}
_WORD = re.compile(r"%[-+ #\d.]*[a-z]|\\[a-z]|(\w+)")  # but no conversion or escape of printf


class _TextTracer:
    def __init__(self, observed: Mapping[ir.Function, Sequence[TypeTable]]) -> None:
        self.observed = observed
        self.fragments: set[str] = set()
        self.is_arbitrary = False
        self._visited: set[ir.Node] = set()

    def trace(self, function: ir.Function, node: ir.Node) -> None:
        if node in self._visited:
            return
        self._visited.add(node)
        types = [table[node] for table in self.observed.get(function, ()) if table.is_reached(node)]
        self.fragments.update(*(_WORD.findall(value.text or "") for value in types))
        parts = [part for value in types if value.text is None for part in get_parts(value)]
        if not any(part.classes & (t.CHAR | t.CELL | t.STRUCT) for part in parts):
            return
        if isinstance(node, ir.CallBuiltin) and node.name not in _ASSEMBLING:
            has_text = any(part.classes == t.CHAR for part in parts)
            self.is_arbitrary |= has_text or not get_effects(node) & Effect.CALLS_FUNCTION
            return
        sources = list(self._find_sources(function, node))
        # Such as the parameter of an anonymous function.
        self.is_arbitrary |= not sources and any(part.classes == t.CHAR for part in parts)
        for source in sources:
            self.trace(*source)

    def _find_sources(
        self, function: ir.Function, node: ir.Node
    ) -> Iterator[tuple[ir.Function, ir.Node]]:
        match node:
            case ir.Index(base) | ir.Content(base) | ir.Field(base):
                yield function, base
            case ir.CallFunction(function=callee):
                for name in callee.outputs:
                    yield from self._find_definitions(callee, name)
            case ir.Variable(name) | ir.DynamicCall(name=name):
                yield from self._find_definitions(function, name)
            case _:
                yield from ((function, child) for child in ir.children(node))

    def _find_definitions(
        self, function: ir.Function, name: str
    ) -> Iterator[tuple[ir.Function, ir.Node]]:
        """The values that `name` is assigned or passed."""
        is_shared = name in function.storage_classes or function.kind != "function"
        for owner in self.observed:
            for node in get_index(owner).nodes:
                if isinstance(node, ir.CallFunction) and node.function is function:
                    passed = zip(function.parameters, node.arguments, strict=False)
                    yield from ((owner, value) for parameter, value in passed if parameter == name)
                elif (owner is function or is_shared) and name in map(
                    get_root_name, get_targets(node)
                ):
                    children = set(ir.children(node)).difference(get_targets(node))
                    yield from ((owner, x) for x in children if isinstance(x, ir.Expression))


def compile_name_pattern(observed: Mapping[ir.Function, Sequence[TypeTable]]) -> re.Pattern[str]:
    """What the names that the `observed` code may compute and call match in full."""
    tracer = _TextTracer(observed)
    for function in observed:
        for node in get_index(function).nodes:
            if isinstance(node, ir.CallBuiltin) and get_effects(node) & Effect.CALLS_FUNCTION:
                for argument in node.arguments[_CODE_ARGUMENTS.get(node.name, slice(1))]:
                    tracer.trace(function, argument)
    alternatives = "|".join([*sorted(tracer.fragments - {""}), r"\d"])
    return re.compile(".+" if tracer.is_arbitrary else f"(?:{alternatives})+")
