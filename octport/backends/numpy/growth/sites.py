"""Where the stores to a variable stand in a function, and what the recording says of them."""

from collections.abc import Iterable, Iterator

from octport.analysis.observations import Growth, Observations
from octport.analysis.webs import Webs
from octport.backends.numpy.growth.plan import (
    GrowthPlan,
    is_past_end,
)
from octport.backends.numpy.program_analysis import get_path
from octport.ir import nodes as ir
from octport.ir.printer import Printer
from octport.ir.queries import (
    get_index,
)
from octport.types.lattice import join_all
from octport.types.value_type import ValueType

NO_AXIS = -1


def _format_subscripts(store: ir.Expression) -> list[str]:
    return list(map(Printer().format_expression, getattr(get_path(store)[0], "subscripts", ())))


def has_jump(construct: ir.Node, *kinds: str) -> bool:
    """Whether a jump of one of `kinds` leaves the body of `construct`."""

    def leaves(node: ir.Node) -> bool:
        if isinstance(node, ir.Jump):
            return node.kind in kinds
        is_barrier = isinstance(node, ir.Loop) and "return" not in kinds
        return not is_barrier and any(map(leaves, ir.children(node)))

    return any(map(leaves, ir.children(construct)))


def walk_in_order(nodes: Iterable[ir.Node]) -> Iterator[ir.Node]:
    for node in nodes:
        yield node
        yield from walk_in_order(ir.children(node))


class StoreSites:
    def __init__(
        self,
        function: ir.Function,
        webs: Webs,
        observations: Observations,
        is_cautious: bool,
        is_closed: bool,
    ) -> None:
        self.webs, self.index, self.observations = webs, get_index(function), observations
        self.is_cautious, self.is_closed = is_cautious, is_closed
        self.shared_names = function.storage_classes.keys()
        self.order = {node: position for position, node in enumerate(walk_in_order(function.body))}
        self.plan = GrowthPlan()

    def get_observed(self, node: ir.Node) -> ValueType:
        return join_all(self.observations.get_alternatives(node))

    def get_loops(self, node: ir.Node) -> list[ir.Node]:
        """From the innermost."""
        return [outer for outer in self.index.get_ancestors(node) if isinstance(outer, ir.Loop)]

    def get_block(self, statement: ir.Node) -> list[ir.Statement]:
        owner = self.index.parents.get(statement)
        blocks = (getattr(owner, name, []) for name in ("body", "handler", "cleanup"))
        return next((block for block in blocks if statement in block), self.index.body)

    def find_in_block(self, node: ir.Node, block: list[ir.Statement]) -> ir.Node | None:
        """The statement of `block` that contains `node`."""
        return next(
            (item for item in [node, *self.index.get_ancestors(node)] if item in block), None
        )

    def get_evidence(self, store: ir.Expression) -> set[Growth]:
        return self.observations.growth.get(store, set())

    def find_twins(self, store: ir.Expression, stores: list[ir.Expression]) -> list[ir.Expression]:
        """The stores that have the same subscripts, `store` among them."""
        return [other for other in stores if _format_subscripts(other) == _format_subscripts(store)]

    def get_owner(self, store: ir.Expression, stores: list[ir.Expression]) -> ir.Node | None:
        """The innermost construct, if any, that does not always run `store` or a twin of it."""
        twins = {self.index.parents[twin] for twin in self.find_twins(store, stores)}

        def always_stores(node: ir.Node) -> bool:
            if not isinstance(node, ir.If | ir.Switch):
                return node in twins
            is_complete = node.branches[-1].test is None
            return is_complete and all(any(map(always_stores, b.body)) for b in node.branches)

        statement = self.index.parents[store]
        while isinstance(owner := self.index.parents.get(statement), ir.Branch):
            if not always_stores(statement := self.index.parents[owner]):
                return owner
        return owner

    def get_append_axis(self, store: ir.Expression) -> int | None:
        """None for one element of a vector, and `NO_AXIS` for any other part."""
        axis: int | None
        match get_path(store)[0].subscripts:  # type: ignore[union-attr]
            case [ir.Colon(), single]:
                axis = 1
            case [single, ir.Colon()]:
                axis = 0
            case [single] | [single, ir.Constant(1)] | [ir.Constant(1), single]:
                axis = None
            case _:
                return NO_AXIS
        is_single = self.get_observed(single).is_scalar or is_past_end(single)
        after = self.get_observed(store)
        is_part_of_matrix = axis is None and after.classes and not after.is_vector
        return axis if (is_single or not after.classes) and not is_part_of_matrix else NO_AXIS
