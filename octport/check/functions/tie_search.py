"""Finding an input at which a comparison's operands are equal to the last bit.

Only a comparison whose tie the port seems to decide otherwise is searched: at such an input, a
correct port that rounds differently takes the other branch too.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from octport.check.functions.branch_search import (
    RootSearch,
    choose_search_base,
    generate_axes,
)
from octport.check.functions.cases import Case, InputCategory, as_matrix
from octport.check.functions.limits import LimitDifferences
from octport.check.functions.octave_side import OctaveRunner
from octport.check.functions.variations import VariationGenerator

_BUDGET = 150_000
_MAX_SECANT_STEPS = 12
_MAX_SEARCHES_PER_BASE = 4
_ULP_OFFSETS = (0, -1, 1, -2, 2)
_SUFFICIENT_CASE_COUNT = 4  # a tie need not change the result


def find_tie_cases(
    octave: OctaveRunner, differences: LimitDifferences, cases: Sequence[Case], cost_limit: float
) -> list[Case]:
    search, tie_cases = _TieSearch(octave, cost_limit), list[Case]()
    for comparison, rule in differences.ties.items():
        if site := octave.coverage.sites_by_comparison.get(comparison):
            tie_cases += search.find_cases(site, rule.constant or 0, cases)
    return tie_cases


def find_untested_ties(
    octave: OctaveRunner, differences: LimitDifferences, cases: Sequence[Case]
) -> list[int]:
    """The lines of the disputed comparisons that ran, but never with equal operands."""
    lines = set()
    for comparison in differences.ties:
        site = octave.coverage.sites_by_comparison.get(comparison, 0)
        distances = [_get_distance(octave, case, site) for case in cases]
        if any(distances) and 0 not in distances:
            lines.add(comparison.line)
    return sorted(lines)


def _get_distance(octave: OctaveRunner, case: Case, site: int) -> float | None:
    profile = octave.get_profile(case)
    distance = None if profile.exceeds_limit else profile.distances.get(site)
    return distance.nearest if distance and math.isfinite(distance.nearest) else None


class _TieSearch:
    def __init__(self, octave: OctaveRunner, cost_limit: float) -> None:
        self._octave, self._cost_limit, self._budget = octave, cost_limit, float(_BUDGET)

    def find_cases(self, site: int, threshold: float, cases: Sequence[Case]) -> list[Case]:
        reaching_cases = [case for case in cases if _get_distance(self._octave, case, site)]
        base = choose_search_base(self._octave, reaching_cases)
        tie_cases: list[Case] = []
        for scaled in _generate_scaled_cases(self._octave, base, threshold) if base else ():
            if len(tie_cases) < _SUFFICIENT_CASE_COUNT:
                tie_cases += self._search_from(scaled, site)
        return tie_cases

    def _search_from(self, base: Case, site: int) -> list[Case]:
        """At most one case for each axis."""
        axes = [axis for axis in generate_axes(self._octave, base) if not axis.is_integer]
        positions = {
            RootSearch(site, axis, {}): [axis.start, axis.start * 1.001 or 0.001] for axis in axes
        }
        tie_cases: dict[RootSearch, Case] = {}
        tried_points: set[tuple[RootSearch, float]] = set()
        for _ in range(_MAX_SECANT_STEPS):
            points = {
                search.axis.build_case(position): (search, position)
                for search, candidates in positions.items()
                for position in candidates
                if (search, position) not in tried_points
            }
            tried_points.update(points.values())
            for case in self._octave.select_affordable([*points], self._cost_limit, self._budget):
                search, position = points[case]
                if (distance := _get_distance(self._octave, case, site)) == 0:
                    tie_cases.setdefault(search, case)
                elif distance:
                    search.distances[position] = distance
            self._budget -= sum(map(self._octave.get_cost, points))
            roots = [
                (search, root)
                for search in positions
                if search not in tie_cases and search.distances
                if (root := search.estimate_root()) is not None
            ]
            positions = {
                search: _get_next_positions(search, root, tried_points)
                for search, root in roots[:_MAX_SEARCHES_PER_BASE]
            }
        return list(tie_cases.values())


def _get_next_positions(
    search: RootSearch, root: float, tried_points: set[tuple[RootSearch, float]]
) -> list[float]:
    nearest = min(search.distances, key=lambda position: abs(search.distances[position]))
    while not math.isclose(root, nearest) and (search, root) in tried_points:
        root = (root + nearest) / 2  # the full step was no improvement
    offsets = _ULP_OFFSETS if math.isclose(root, nearest) else (0,)
    return [root + offset * math.ulp(root) for offset in offsets]


def _generate_scaled_cases(octave: OctaveRunner, base: Case, threshold: float) -> Iterator[Case]:
    """`x - previous` can equal 0.001 only where `x` is small enough to have that last bit."""
    yield base
    generator = VariationGenerator(octave.signature, base)
    arrays = {
        position: array
        for position, argument in enumerate(base.args)
        if (array := as_matrix(argument)) is not None and array.dtype == np.float64 and array.any()
        if not generator.is_count(position) and position not in generator.labels
    }
    magnitude = max((float(np.abs(array).max()) for array in arrays.values()), default=0)
    if not 0 < abs(threshold) < magnitude < math.inf:
        return
    for target in (2 * abs(threshold), 8 * abs(threshold), 8 * threshold**2):
        factor = target / magnitude
        args = [
            argument * factor if position in arrays else argument
            for position, argument in enumerate(base.args)
        ]
        category = max(base.category, InputCategory.SPECIAL_VALUES)
        yield base.derive(args, f"the arguments times {factor:.3g}", category)
