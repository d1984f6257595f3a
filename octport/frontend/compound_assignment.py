"""A compound assignment evaluates each subscript of its target once.

counts(randi(6)) += 1;      _subscript_1 = randi(6)
                            counts[_subscript_1] = plus(counts[_subscript_1], 1)
"""

from collections.abc import Iterator

from octport.builtins.effects import SIDE_EFFECTS
from octport.ir import nodes as ir
from octport.ir.queries import get_effects


def hoist_impure_subscripts(node: ir.Assign) -> Iterator[ir.Statement]:
    """Replace each subscript that may have an effect by a temporary, and yield its assignment."""
    stored, loaded = node.target, node.value.arguments[0]  # type: ignore[attr-defined]
    steps = []
    while isinstance(stored, ir.Index | ir.Content | ir.Field):
        if isinstance(loaded, ir.DynamicCall):  # its alternatives share its arguments
            loaded = loaded.as_variable
        if type(loaded) is not type(stored):
            break
        steps.append((stored, loaded))
        stored, loaded = stored.base, loaded.base  # type: ignore[attr-defined]
    count = 0
    for stored, loaded in reversed(steps):
        for position, subscript in enumerate(getattr(stored, "subscripts", ())):
            if any(map(_may_have_effect, ir.walk(subscript))):
                name = f"_subscript_{(count := count + 1)}"
                yield ir.Assign(ir.Variable(name).like(node), subscript).like(node)
                for access in (stored, loaded):
                    assert not isinstance(access, ir.Field)
                    access.subscripts[position] = ir.Variable(name).like(node)


def _may_have_effect(node: ir.Node) -> bool:
    is_handle_call = isinstance(node, ir.Index) and not node.subscripts
    is_opaque = is_handle_call or isinstance(node, ir.CallFunction | ir.InlineAssign)
    return is_opaque or bool(get_effects(node) & SIDE_EFFECTS)
