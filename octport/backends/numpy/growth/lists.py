"""A Python list for an array that a loop only appends to."""

from octport.analysis.webs import Web
from octport.backends.numpy.growth.plan import ListPlan, get_concatenated
from octport.backends.numpy.growth.sites import NO_AXIS, StoreSites, has_jump
from octport.backends.numpy.program_analysis import get_path
from octport.ir import nodes as ir
from octport.ir.queries import (
    get_root,
    is_builtin_call,
)
from octport.types import value_type as t


class ListPlanner(StoreSites):
    def make_list(self, web: Web, start: ir.Node) -> None:
        statements = [self.index.parents.get(target, target) for target in web.definitions]
        appends = [node for node in statements if node is not start and get_concatenated(node)]
        axes = {self._get_concatenation_axis(node) for node in appends}
        stores = [store for store in web.stores if get_path(store)[0] in self.plan.appends]
        axes.update(map(self.get_append_axis, stores))
        appends += [self.index.parents[store] for store in stores]
        is_numeric = all(
            isinstance(store, ir.Index) and not get_path(store)[1:] for store in stores
        )
        block = self.get_block(start)
        owners = [self.find_in_block(node, block) for node in appends]
        others = [node for node in statements if node is not start and node not in appends]
        if len(axes) != 1 or NO_AXIS in axes or others or not is_numeric or not all(owners):
            return
        if not any(isinstance(owner, ir.Loop) for owner in owners):
            return
        last, (axis,) = max(owners, key=self.order.__getitem__), axes  # type: ignore[arg-type]
        region = ir.Branch(None, block[block.index(start) : block.index(last) + 1])  # type: ignore[arg-type]
        inside = set(ir.walk(region))
        later = {node for node in [*web.reads, *map(get_root, web.stores)] if node not in inside}
        overwrites = [store for store in web.stores if store not in stores]
        if any(self.get_append_axis(store) != axis for store in overwrites if store in inside):
            return
        is_left_early = has_jump(region, "break", "continue")
        needs_array = len(later) + web.is_output > 1 or any(map(self.get_loops, later))
        if any(store not in inside for store in overwrites):
            if is_left_early or web.is_output:
                return
            needs_array = True
        if needs_array and not is_left_early and not web.is_output:
            self.plan.conversions.setdefault(last, []).append(web)  # type: ignore[arg-type]
        else:
            later = set()
        is_overwritten = any(store not in inside for store in overwrites)
        if self.is_closed:
            may_be_empty = any(
                self.get_observed(read).may_be_empty for read in web.reads if read not in inside
            )
        else:
            may_be_empty = all(
                isinstance(self.index.parents.get(node), ir.Branch) for node in appends
            )
        self.plan.lists[web] = ListPlan(axis, later, is_overwritten, may_be_empty)

    def _get_concatenation_axis(self, statement: ir.Node) -> int | None:
        axis, items = get_concatenated(statement)  # type: ignore[misc]
        types = list(map(self.get_observed, items))
        if not all(item.classes and item.is_a(t.DOUBLE_OR_LOGICAL) for item in types):
            return NO_AXIS
        if all(item.is_scalar for item in types):
            return None
        is_across = all((item.is_column if axis else item.is_row) for item in types)
        is_filled = not any(item.may_be_empty for item in types)
        is_as_written = not is_builtin_call(statement.value, "ctranspose", "transpose")  # type: ignore[attr-defined]
        return axis if is_across and is_filled and is_as_written else NO_AXIS
