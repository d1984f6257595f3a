"""The remaining iterations of a running loop, as a function of its live variables.

    for i = 1:n                 function [s, i] = loop(_first, _last, s, x)
      s = s + x(i);               for i = _first:_last
    end                             s = s + x(i);
                                  end

The function shares the loop's body with the original, so its `return` leaves the original too.
"""

from octport.analysis.liveness import READ, READ_BY_NAME, Liveness, get_liveness
from octport.ir import nodes as ir
from octport.ir.queries import find_assigned, get_index

# The parameters that describe the remaining values of a `for`.
FIRST, LAST, VALUES = "_first", "_last", "_columns"


def outline_loop(
    function: ir.Function, loop: ir.For | ir.While | ir.DoUntil, step: int | None = None
) -> ir.Function:
    """A function whose body is one loop, which starts at an iteration of `loop`.

    A `for` goes from FIRST to LAST by the integer `step`, or without one through the columns of
    VALUES. The other parameters are the variables that the loop may read before it assigns them.
    It owns those that it writes to in place, and any of them may be undefined. An output that is
    undefined at the end keeps its old value.
    """
    outlined = ir.Function(function.module, "function", function.name, loop)
    outlined.storage_classes = function.storage_classes
    bounds: list[str] = []
    outlined.body = [loop]
    if isinstance(loop, ir.For):
        bounds = [VALUES] if step is None else [FIRST, LAST]
        values: list[ir.Expression] = [ir.Variable(name).like(loop) for name in bounds]
        if step is not None:
            values[1:1] = [_make_integer(step, loop)] * (step != 1)
            values = [ir.CallBuiltin(values, 1, "colon", True).like(loop)]
        outlined.body = [ir.For(values[0], loop.target, loop.key, loop.body).like(loop)]
    inputs = {name for kind, name in Liveness(outlined).at_entry if kind == READ}
    outlined.parameters = bounds + sorted(inputs.difference(bounds, function.storage_classes))

    liveness, nodes = get_liveness(function), list(ir.walk(loop))
    later = liveness.after[loop]
    if any(isinstance(node, ir.Jump) and node.kind == "return" for node in nodes):
        later |= liveness.at_exit
    ancestors = get_index(function).get_ancestors(loop)
    if any(isinstance(node, ir.Try | ir.UnwindProtect) for node in ancestors):
        outlined.error_events = later
    outlined.exit_events = later
    assigned = find_assigned(nodes).difference(function.storage_classes)
    outlined.variables = assigned.union(outlined.parameters, function.storage_classes)
    # A script's variables outlive it, and compiled code may stop before the last iteration.
    keeps_all = function.is_script or READ_BY_NAME in later
    outlined.outputs = sorted(
        name for name in assigned if keeps_all or name in inputs or (READ, name) in later
    )
    return outlined


def _make_integer(value: int, position: ir.Node) -> ir.Expression:
    constant = ir.Constant(float(abs(value)), str(abs(value))).like(position)
    return constant if value > 0 else ir.CallBuiltin([constant], 1, "uminus", True).like(position)
