"""Finding inputs for the branches and comparison outcomes that no variation reaches.

A comparison's `left - right` is a function of each argument. The secant method finds its root
along one argument at a time, and the inputs at the root and on both sides of it are kept.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, product

import numpy as np

from octport.check.functions.cases import Case, InputCategory, as_matrix, is_integer_valued
from octport.check.functions.coverage import NEAR_FRACTION, Feature, Relation
from octport.check.functions.octave_side import OctaveRunner
from octport.check.functions.signature import Constants
from octport.check.functions.targeted_inputs import generate_structural_cases, generate_value_cases
from octport.check.functions.variations import VariationGenerator
from octport.runtime.values import Array, Struct, Value

_BUDGET = 200_000
_MAX_DEPTH = 3  # of nested conditions
_MAX_PATH_COUNT = 6
_MAX_SECANT_STEPS = 5
_MAX_SEARCHES_PER_SITE = 3
_MAX_MAGNITUDE = 1e9
_MAX_COUNT = 1200  # a count may be the size of a square matrix
_MAX_BASE_SIZE = 2000
_COMPARISON_RELATIONS = set(Relation) - {Relation.ENTERED}


@dataclass(eq=False)
class Axis:
    """One number that an input can be varied along."""

    start: float
    build_case: Callable[[float], Case]
    is_integer: bool = False

    def get_steps(self) -> list[float]:
        """The first positions to try: a near one, and far ones in case of a step function."""
        if self.is_integer:
            return [self.start + 1, min(2 * self.start + 1, _MAX_COUNT)]
        return [self.start + 0.5, self.start * 0.75, self.start * 3 + 1]

    def get_neighbours(self, root: float) -> list[float]:
        """The root is a short binary fraction, so that equality holds in any evaluation order."""
        if self.is_integer:
            values = [float(round(root) + offset) for offset in (0, -1, 1)]
            return [value for value in values if 0 <= value <= _MAX_COUNT]
        offset = NEAR_FRACTION / 5 * (abs(root) or 1)
        values = [float(f"{root + sign * offset:.5g}") for sign in (-1, 1)]
        return [round(root * 64) / 64, *values] if abs(root) <= _MAX_MAGNITUDE else []


@dataclass(eq=False)
class RootSearch:
    site: int
    axis: Axis
    distances: dict[float, float]  # by position along the axis

    def estimate_root(self) -> float | None:
        points = sorted(self.distances.items(), key=lambda point: abs(point[1]))
        x0, d0 = points[0]
        others = [(x, d) for x, d in points if d != d0]
        root = x0 - d0 * (others[0][0] - x0) / (others[0][1] - d0) if others else math.nan
        return root if math.isfinite(root) else None


class BranchSearch:
    """`iteration_target` is a number of iterations that every loop should exceed, or 0."""

    def __init__(self, octave: OctaveRunner, cost_limit: float, iteration_target: int) -> None:
        self._octave, self._coverage = octave, octave.coverage
        self._cost_limit, self._iteration_target = cost_limit, iteration_target
        self._budget = float(_BUDGET)
        self._features: set[Feature] = set()
        self._new_cases: list[Case] = []
        self._evaluated: dict[tuple[Axis, float], Case] = {}

    def find_cases(self, cases: Sequence[Case]) -> list[Case]:
        """New cases, each of which shows something that `cases` do not."""
        known = [case for case in cases if case.category < InputCategory.UNUSUAL_SHAPE]
        self._features.update(*map(self._get_features, known))
        self._search_missing_outcomes(known)
        self._search_each_path([*known, *self._new_cases])
        self._features.update(*map(self._get_features, cases))
        bases = sorted(known, key=lambda case: (case.category, case.size))
        for base in [case for case in bases if case.size <= _MAX_BASE_SIZE][:1]:
            self._try_structural_cases(base)
            candidates = [
                case for case in (*bases, *self._new_cases) if case.size <= _MAX_BASE_SIZE
            ]
            for longer in [case for case in candidates if len(case.args) > len(base.args)][:1]:
                self._try_structural_cases(longer)
        return self._new_cases

    def _search_missing_outcomes(self, known: Sequence[Case]) -> None:
        sites = set(self._coverage.comparison_sites)
        sites.update(self._coverage.loop_sites if self._iteration_target else ())
        for _ in range(_MAX_DEPTH):
            sites_by_base: dict[Case, list[int]] = {}
            for site in sorted(sites):
                cases = [
                    case
                    for case in (*known, *self._new_cases)
                    if self._get_distance(case, site) is not None
                ]
                if self._is_incomplete(site, self._features) and (
                    base := choose_search_base(self._octave, cases)
                ):
                    sites_by_base.setdefault(base, []).append(site)
                    sites.remove(site)
            for base, base_sites in sites_by_base.items():
                self._search_from(base, base_sites, self._features)

    def _search_each_path(self, cases: Sequence[Case]) -> None:
        """In `a > 5 && b == 0`, the boundary of `a` shows only if `b` is 0. Rare paths first."""
        cases_by_path: dict[frozenset[int], list[Case]] = {}
        for case in filter(self._get_features, cases):
            path = frozenset(self._octave.get_profile(case).block_hits)
            cases_by_path.setdefault(path, []).append(case)
        groups = sorted(cases_by_path.values(), key=len)[:_MAX_PATH_COUNT]
        for group in groups if len(groups) > 1 else ():
            if base := choose_search_base(self._octave, group):
                sites = (
                    self._coverage.comparison_sites
                    & self._octave.get_profile(base).distances.keys()
                )
                generator = VariationGenerator(self._octave.signature, base)
                features = set[Feature]()
                self._evaluate(list(generate_value_cases(generator, Constants())), features)
                self._search_from(base, sorted(sites), features)

    def _try_structural_cases(self, base: Case) -> None:
        expected = {(site, Relation.ENTERED) for site in self._coverage.block_lines}
        expected.update(product(self._coverage.predicate_sites, (Relation.EQUAL, Relation.ABOVE)))
        signature = self._octave.signature
        if signature.validates_arguments or not expected <= self._features:
            self._evaluate(list(generate_structural_cases(signature, base)), self._features)

    def _get_features(self, case: Case) -> set[Feature]:
        profile = self._octave.get_profile(case)
        if profile.has_raised and not profile.guard_location and case not in self._octave.outcomes:
            return set()
        features = profile.features
        for site in self._coverage.loop_sites & profile.block_hits.keys():
            if profile.block_hits[site] > self._iteration_target:
                features.add((site, Relation.ABOVE))
            elif 2 * profile.block_hits[site] > self._iteration_target:
                features.add((site, Relation.JUST_BELOW))
        return features

    def _is_incomplete(self, site: int, features: set[Feature]) -> bool:
        relations = {Relation.ABOVE} if site in self._coverage.loop_sites else _COMPARISON_RELATIONS
        return any((site, relation) not in features for relation in relations)

    def _get_distance(self, case: Case, site: int) -> float | None:
        profile = self._octave.get_profile(case)
        if site in profile.block_hits:
            return profile.block_hits[site] - 1.1 * self._iteration_target
        distance = profile.distances.get(site)
        return distance.nearest if distance and math.isfinite(distance.nearest) else None

    def _search_from(self, base: Case, sites: list[int], features: set[Feature]) -> None:
        """Keeps the cases that add to `features`."""
        if self._budget <= 0:
            return
        axes = list(generate_axes(self._octave, base))
        self._evaluate_points(
            [(axis, step) for axis in axes for step in axis.get_steps()], self._features
        )
        searches = []
        for site in sites:
            start_distance = self._get_distance(base, site) or 0.0
            candidates = [RootSearch(site, axis, {axis.start: start_distance}) for axis in axes]
            for search in candidates:
                for step in search.axis.get_steps():
                    self._add_distance(search, step)
            candidates = [search for search in candidates if search.estimate_root() is not None]
            searches += candidates[:_MAX_SEARCHES_PER_SITE]
        for _ in range(_MAX_SECANT_STEPS):
            points = [
                (search, position)
                for search in searches
                if self._is_incomplete(search.site, features)
                and (root := search.estimate_root()) is not None
                for position in search.axis.get_neighbours(root)
            ]
            self._evaluate_points(
                [(search.axis, position) for search, position in points], features
            )
            for search, position in points:
                self._add_distance(search, position)

    def _add_distance(self, search: RootSearch, position: float) -> None:
        distance = self._get_distance(self._evaluated[search.axis, position], search.site)
        if distance is not None:
            search.distances[position] = distance

    def _evaluate_points(self, points: list[tuple[Axis, float]], features: set[Feature]) -> None:
        new_points = [point for point in dict.fromkeys(points) if point not in self._evaluated]
        self._evaluated |= {
            (axis, position): axis.build_case(position) for axis, position in new_points
        }
        self._evaluate([self._evaluated[point] for point in new_points], features)

    def _evaluate(self, cases: list[Case], features: set[Feature]) -> None:
        for case in self._octave.select_affordable(cases, self._cost_limit, self._budget):
            if not (case_features := self._get_features(case)) <= features:
                features |= case_features
                self._features |= case_features
                self._new_cases.append(case)
        self._budget -= sum(map(self._octave.get_cost, cases))


def choose_search_base(octave: OctaveRunner, cases: Sequence[Case]) -> Case | None:
    def rank_base(case: Case) -> tuple[int, ...]:
        """A zero argument can hide a wrong formula. Short fractions give exact roots."""
        arrays = [array for arg in case.args if (array := as_matrix(arg)) is not None]
        return (
            octave.get_profile(case).has_raised,
            case.category >= InputCategory.RESHAPED,
            sum(not array.any() for array in arrays),
            not all(is_integer_valued(array * 4.0) for array in arrays),
            case.category,
        )

    return min((case for case in cases if case.size <= _MAX_BASE_SIZE), key=rank_base, default=None)


def generate_axes(octave: OctaveRunner, base: Case) -> Iterator[Axis]:
    generator = VariationGenerator(octave.signature, base)
    axes_by_argument = (
        _generate_value_axes(generator, position) for position in range(len(base.args))
    )
    yield from chain.from_iterable(axes_by_argument)
    for size in sorted(generator.sizes.dimensions - generator.sizes.formulas.keys()):
        yield Axis(size, partial(generator.build_resized_case, size), is_integer=True)


def _generate_value_axes(generator: VariationGenerator, position: int) -> Iterator[Axis]:
    base, name = generator.base, generator.signature.get_parameter_name(position)
    argument, array = base.args[position], as_matrix(base.args[position])

    def build_axis(start: float, label: str, build_value: Callable[[float], Value]) -> Axis:
        def build_case(value: float) -> Case:
            args = base.replace_argument(position, build_value(value))
            category = max(base.category, InputCategory.SPECIAL_VALUES)
            return base.derive(args, f"{label} {value:g}", category)

        return Axis(start, build_case)

    if isinstance(argument, Struct):
        for key, item in vars(argument).items():
            if isinstance(item, float) and "iter" not in key.lower():
                yield build_axis(item, f"{name}.{key} =", partial(_replace_field, argument, key))
    if array is None or not array.size or array.dtype != np.float64 or position in generator.labels:
        return
    if generator.is_count(position):
        if not generator.is_linked_count(int(array.item())):
            axis = build_axis(array.item(), f"{name} =", float)
            axis.is_integer = True
            yield axis
    elif array.size == 1:
        yield build_axis(array.item(), f"{name} =", float)
    else:
        yield build_axis(array.flat[-1], f"{name}(end) =", partial(_replace_entry, array, -1))
        yield build_axis(1, f"{name} times", lambda factor: array * factor)
        yield build_axis(0, f"{name} plus", lambda offset: array + offset)
        yield build_axis(array.flat[0], f"{name}(1) =", partial(_replace_entry, array, 0))


def _replace_field(struct: Struct, key: str, value: float) -> Struct:
    return Struct(**vars(struct) | {key: value})


def _replace_entry(array: Array, index: int, value: float) -> Array:
    array = array.copy()
    array.flat[index] = value
    return array
