"""Which stores enlarge their array, and the choice among allocation, a list and `grow`."""

from octport.analysis.observations import Growth, Observations
from octport.analysis.webs import Web, Webs
from octport.backends.numpy.growth.allocation import AllocationPlanner
from octport.backends.numpy.growth.lists import ListPlanner
from octport.backends.numpy.growth.plan import (
    GrowthPlan,
    assigns_empty,
    get_concatenated,
    is_past_end,
)
from octport.backends.numpy.growth.sites import NO_AXIS, has_jump
from octport.backends.numpy.program_analysis import get_path
from octport.ir import nodes as ir
from octport.ir.queries import (
    find_assigned,
    get_root,
)
from octport.types import value_type as t


class _Planner(AllocationPlanner, ListPlanner):
    def plan_web(self, web: Web) -> None:
        stores = sorted(web.stores, key=self.order.__getitem__)
        start = None if web.name in self.shared_names else self._find_start(web, stores)
        if web.unset and start:
            self.plan.initializations.setdefault(start, []).append(web)
            for origin in {item.origin for item in web.unset} - {None}:
                if self.order[origin] > self.order[start]:  # type: ignore[index]
                    self.plan.initializations.setdefault(origin, []).append(web)  # type: ignore[arg-type]
        growing = [store for store in stores if self._may_grow(web, store, stores)]
        if growing and start and self.allocate(web, growing, start):
            return
        for store in growing:
            is_append = self._is_append(store, stores)
            (self.plan.appends if is_append else self.plan.growing).add(get_path(store)[0])
        if start and not any(get_path(store)[0] in self.plan.growing for store in stores):
            self.make_list(web, start)

    def _find_start(self, web: Web, stores: list[ir.Expression]) -> ir.Node | None:
        """The statement that creates the array, or before which it must be created."""
        statements = [self.index.parents.get(target, target) for target in web.definitions]
        if not web.unset:
            creations = [node for node in statements if not get_concatenated(node)]
            match creations:
                case [ir.Assign() as creation] if creation in self.get_block(creation):
                    return None if web.is_parameter else creation
            return None
        nodes = [node for node in (*stores, *web.definitions, *web.reads) if node in self.order]
        first = min(nodes, key=self.order.__getitem__)
        origins = {item.origin for item in web.unset}
        for statement in [first, *self.index.get_ancestors(first)]:
            block, loops = self.get_block(statement), self.get_loops(statement)
            if statement not in block:
                continue
            is_reset = not loops or all(origin in block for origin in origins)
            is_enclosing = all(self.find_in_block(node, block) for node in nodes)
            if is_reset and is_enclosing and (block is self.index.body or not web.is_output):
                return statement
        return None

    def _may_grow(self, web: Web, store: ir.Expression, stores: list[ir.Expression]) -> bool:
        step, statement = get_path(store)[0], self.index.parents[store]
        if isinstance(step, ir.Field) or isinstance(statement, ir.Delete):
            return False
        if any(map(is_past_end, step.subscripts)):
            return True
        if self.get_observed(store).classes == t.OBJECT:
            return False
        if self.is_cautious and not all(map(self._is_within, step.subscripts)):
            return True
        if evidence := self.get_evidence(store):
            return evidence != {Growth.NONE}
        block = self.get_block(statement)
        twins = self.find_twins(store, stores)
        if any(self.index.parents[twin] in block for twin in twins[: twins.index(store)]):
            return False
        definitions = (self.index.parents.get(target) for target in web.definitions)
        if web.unset or any(map(assigns_empty, definitions)):
            return True
        return any(self.get_evidence(other) - {Growth.NONE} for other in stores)

    def _is_within(self, subscript: ir.Expression) -> bool:
        is_mask = self.get_observed(subscript).classes == t.LOGICAL
        return is_mask or isinstance(subscript, ir.Colon | ir.End)

    def _is_append(self, store: ir.Expression, stores: list[ir.Expression]) -> bool:
        subscripts = get_path(store)[0].subscripts  # type: ignore[union-attr]
        if self.get_append_axis(store) == NO_AXIS:
            return False
        if any(map(is_past_end, subscripts)):
            return True
        evidence = self.get_evidence(store) or set().union(
            *map(self.get_evidence, self.find_twins(store, stores))
        )
        if evidence != {Growth.APPEND} or self.is_cautious:
            return False
        positions = [
            self.get_observed(item) for item in subscripts if not isinstance(item, ir.Colon)
        ]
        before = self.get_observed(get_root(store))
        if (
            before.classes | self.get_observed(store).classes
            and (before.may_be_undefined or not before.numel.low)
            and any(item.classes and item.low > 1 for item in positions)
        ):
            return False
        owner = self.get_owner(store, stores)
        if isinstance(owner, ir.Branch):  # a counter that only this branch advances
            counters = {node.name for node in ir.walk(*subscripts) if isinstance(node, ir.Variable)}
            return self.is_closed or bool(counters & find_assigned(ir.walk(*owner.body)))
        return self.is_closed or not owner or not has_jump(owner, "continue")


def plan_growth(
    function: ir.Function,
    webs: Webs,
    observations: Observations,
    is_cautious: bool,
    is_closed: bool,
) -> GrowthPlan:
    """With `is_cautious`, any store may enlarge its array, whatever was recorded."""
    planner = _Planner(function, webs, observations, is_cautious, is_closed)
    for web in webs.get_all():
        if web.stores or len(web.definitions) > 1:
            planner.plan_web(web)
    return planner.plan
