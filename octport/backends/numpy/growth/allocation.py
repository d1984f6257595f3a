"""One allocation before the loops that fill an array, where their trip counts are known."""

from octport.analysis.webs import Web
from octport.backends.numpy.growth.plan import Bound, assigns_empty, split_offset
from octport.backends.numpy.growth.sites import StoreSites, has_jump
from octport.backends.numpy.program_analysis import get_path
from octport.builtins.effects import SIDE_EFFECTS
from octport.ir import nodes as ir
from octport.ir.printer import Printer
from octport.ir.queries import (
    find_assigned,
    find_read,
    get_effects,
)
from octport.types import indexing
from octport.types.lattice import join_all


class AllocationPlanner(StoreSites):
    def allocate(self, web: Web, growing: list[ir.Expression], start: ir.Node) -> bool:
        """Plan one allocation at `start`, if the loops that follow it have known trip counts."""
        block = self.get_block(start)
        last = self.find_in_block(growing[-1], block)
        if not last or not self._is_created_empty(web, start) or self.is_cautious:
            return False
        region = block[block.index(start) : block.index(last) + 1]  # type: ignore[arg-type]
        nodes = set(ir.walk(*region))
        reads = [read for read in web.reads if read in nodes]
        first_subscripts = get_path(growing[0])[0].subscripts  # type: ignore[union-attr]
        if not all(self._is_element_read(read, first_subscripts) for read in reads):
            return False
        if has_jump(ir.Branch(None, region), "return"):
            return False
        if any(isinstance(self.index.parents[store], ir.Delete) for store in web.stores):
            return False
        all_bounds = [self._find_bounds(store, growing, region) for store in growing]
        if not all(all_bounds) or len(set(map(len, all_bounds))) > 1:
            return False
        bounds = []
        for axis, candidates in enumerate(zip(*all_bounds, strict=True)):
            if length := self._find_stored_length(growing, start, axis):
                bounds.append(length)
                continue
            alternatives = [bound for bound in candidates if not _is_colon(bound.base)]
            if not alternatives:
                return False
            variable = [bound for bound in alternatives if bound.base]
            if len({Printer().format_expression(bound.base) for bound in variable}) > 1:  # type: ignore[arg-type]
                return False
            bounds.append(max(variable or alternatives, key=lambda bound: bound.offset))
        bases = list(ir.walk(*(bound.base for bound in bounds if bound.base)))
        if find_read(bases) & find_assigned(nodes) or not all(map(_is_repeatable, bases)):
            return False
        if not self._matches_recording(bounds, growing):
            return False
        self.plan.allocations[web] = bounds
        return True

    def _is_created_empty(self, web: Web, start: ir.Node) -> bool:
        is_only_definition = len(web.definitions) == 1 and not web.unset
        return not web.definitions or (is_only_definition and assigns_empty(start))

    def _find_stored_length(
        self, stores: list[ir.Expression], start: ir.Node, axis: int
    ) -> Bound | None:
        """The `numel(y)` of a first store `D(:, 1) = y`, if no recorded store went past it."""
        subscripts = get_path(stores[0])[0].subscripts  # type: ignore[union-attr]
        statement = self.index.parents[stores[0]]
        if len(subscripts) != 2 or list(map(_is_colon, subscripts)) != [not axis, bool(axis)]:
            return None
        value = statement.value  # type: ignore[attr-defined]
        stored, after = self.get_observed(value), join_all(map(self.get_observed, stores))
        if (
            statement not in self.get_block(start)
            or stored.numel != (after.rows, after.columns)[axis]
        ):
            return None
        match value:
            case ir.CallBuiltin([vector], _, "transpose" | "ctranspose") | ir.Index(
                vector, [ir.Colon()]
            ):
                value = vector
        return Bound(ir.CallBuiltin([value], 1, "numel").like(value), 0)

    def _matches_recording(self, bounds: list[Bound], growing: list[ir.Expression]) -> bool:
        after = join_all(map(self.get_observed, growing))
        for axis, (base, offset) in enumerate(bounds):
            length = indexing.get_indexed_extent(after, axis, len(bounds)).high
            expected = offset + (self.get_observed(base).high if base else 0)
            is_recorded = not base or base in self.index.parents
            if axis < 2 and after.classes and is_recorded and expected // 1 != length:
                return False
        return True

    def _is_element_read(self, read: ir.Variable, first_subscripts: list[ir.Expression]) -> bool:
        """Whether the read does not depend on how far the array has grown."""
        parent = self.webs.resolve(self.index.parents[read])
        if not isinstance(parent, ir.Index | ir.Content) or parent.base is not read:
            return False
        subscripts = parent.subscripts
        if len(subscripts) == len(first_subscripts):  # the first store completes such an axis
            pairs = zip(subscripts, first_subscripts, strict=True)
            subscripts = [subscript for subscript, first in pairs if not _is_colon(first)]
        return not any(isinstance(node, ir.End | ir.Colon) for node in ir.walk(*subscripts))

    def _find_bounds(
        self, store: ir.Expression, stores: list[ir.Expression], region: list[ir.Statement]
    ) -> list[Bound]:
        """Empty if the largest subscripts are not known before `region`."""
        stops: dict[str, ir.Expression] = {}
        owner, outside = self.get_owner(store, stores), self.index.parents.get(region[0])
        while owner is not outside:
            if not (isinstance(owner, ir.For) and (stop := _get_greatest_value(owner))):
                return []
            is_reassigned = owner.target.name in find_assigned(ir.walk(*owner.body))
            if is_reassigned or has_jump(owner, "break", "continue"):
                return []
            stops[owner.target.name], owner = stop, self.index.parents.get(owner)
        bounds = []
        for subscript in get_path(store)[0].subscripts:  # type: ignore[union-attr]
            base, offset = split_offset(subscript)
            for name, stop in stops.items():  # from the innermost loop
                base = base and self.webs.resolve(base)
                if isinstance(base, ir.Variable) and base.name == name:
                    base, stop_offset = split_offset(stop)
                    offset += stop_offset
            if base and not _is_colon(base) and not self.get_observed(base).is_integer_scalar:
                return []
            bounds.append(Bound(base, offset))
        return bounds


def _get_greatest_value(loop: ir.For) -> ir.Expression | None:
    match loop.values:
        case ir.CallBuiltin([_, stop] | [_, ir.Constant(1), stop], _, "colon"):
            return stop
        case ir.CallBuiltin([start, ir.CallBuiltin([ir.Constant()], _, "uminus"), _], _, "colon"):
            return start
    return None


def _is_colon(subscript: ir.Node | None) -> bool:
    return isinstance(subscript, ir.Colon)


def _is_repeatable(node: ir.Node) -> bool:
    if isinstance(node, ir.CallBuiltin):
        return not get_effects(node) & SIDE_EFFECTS
    return isinstance(node, ir.Variable | ir.Constant | ir.Field)
