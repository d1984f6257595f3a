"""A multiple assignment to parts of variables, as simple statements.

    [v(end + 1), k] = f();      [_v_1, k] = f()
                                v[plus(end, 1)] = _v_1

Octave evaluates every subscript first, and then assigns from left to right.
"""

from collections.abc import Iterator
from copy import copy

from octport.ir import nodes as ir
from octport.ir.queries import find_read, get_root_name


def split_multi_assignment(node: ir.MultiAssign) -> tuple[list[ir.Statement], list[ir.Statement]]:
    """Leave `node` with variables as targets, and return the statements before and after it."""
    before: list[ir.Statement] = []
    after: list[ir.Statement] = []
    names = list(map(get_root_name, node.targets))
    for index, (target, name) in enumerate(zip(list(node.targets), names, strict=True)):
        is_whole = isinstance(target, ir.Variable | ir.Ignored)
        if is_whole and not any(name == get_root_name(earlier.target) for earlier in after):  # type: ignore[attr-defined]
            continue
        # The whole variables are assigned first, whatever their position.
        changed = {
            *names[:index],
            *(other.name for other in node.targets if isinstance(other, ir.Variable)),
        }
        before += _hoist_subscripts(target, changed, f"_subscript_{index + 1}")
        temporary = f"_{name}_{index + 1}"
        node.targets[index] = ir.Variable(temporary).like(node)
        after.append(ir.Assign(target, ir.Variable(temporary).like(node)).like(node))
    return before, after


def _clone_path(target: ir.Expression) -> ir.Expression:
    """The same variable and steps as new nodes, which can have other types than the target's."""
    clone = copy(target)
    if isinstance(clone, ir.Index | ir.Content | ir.Field):
        clone.base = _clone_path(clone.base)
    return clone


def _hoist_subscripts(
    target: ir.Expression, changed: set[str | None], prefix: str
) -> Iterator[ir.Statement]:
    """Replace each subscript that depends on a `changed` variable by a temporary."""
    count = 0
    while isinstance(target, ir.Index | ir.Content | ir.Field):
        for position, subscript in enumerate(getattr(target, "subscripts", ())):
            nodes = list(ir.walk(subscript))
            measured = {get_root_name(inner.base) for inner in nodes if isinstance(inner, ir.End)}
            if changed & (find_read(nodes) | measured):
                for end in nodes:
                    if isinstance(end, ir.End) and end.base is target.base:
                        end.base = _clone_path(end.base)
                temporary = f"{prefix}_{(count := count + 1)}"
                yield ir.Assign(ir.Variable(temporary).like(target), subscript).like(target)
                target.subscripts[position] = ir.Variable(temporary).like(target)  # type: ignore[union-attr]
        target = target.base
