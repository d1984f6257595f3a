"""Choosing the variations that a port is checked on."""

from collections.abc import Sequence
from itertools import chain

from octport.check.functions.branch_search import BranchSearch
from octport.check.functions.captured_data import LARGE_CAPTURE_SIZE, generate_small_captures
from octport.check.functions.cases import Case, InputCategory
from octport.check.functions.default_arguments import complete_arguments
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.octave_side import MAX_COST_LIMIT, MIN_COST_LIMIT, OctaveRunner
from octport.check.functions.targeted_inputs import (
    generate_exact_root_cases,
    generate_late_data_cases,
    generate_long_cases,
    generate_repeated_entry_cases,
    generate_value_cases,
    get_length_limits,
)
from octport.check.functions.tie_search import find_tie_cases
from octport.check.functions.variations import VariationGenerator, generate_variations, rank_bases

_VARIATION_BUDGET = 400_000
_TARGETED_BUDGET = 150_000
_EXPENSIVE_CALL_COST = 100_000
_LONG_COST_LIMIT = 500_000
_EXTENDED_COST_LIMIT = 2_000_000
_MAX_ITERATION_TARGET = 1000
_MIN_VARIATION_COUNT = 3
_PROFILE_BATCH_SIZE = 8


def profile_real_cases(octave: OctaveRunner, cases: Sequence[Case]) -> None:
    """Stops once every line is reached, since a user may give thousands of inputs."""
    budget = float(_VARIATION_BUDGET)
    for start in range(0, len(cases), _PROFILE_BATCH_SIZE):
        batch = cases[start : start + _PROFILE_BATCH_SIZE]
        octave.select_affordable(batch, MAX_COST_LIMIT, budget)
        budget -= sum(map(octave.get_cost, batch))
        if budget <= 0 or not octave.coverage.find_unreached_lines(map(octave.get_profile, cases)):
            break


def extend_truncated_profiles(octave: OctaveRunner, cases: Sequence[Case]) -> None:
    """A long real call may reach further lines after the point where its profile was cut off."""
    truncated = [case for case in cases if case.is_real and octave.get_profile(case).exceeds_limit]
    for case in truncated[:2]:
        if case.captured_size <= LARGE_CAPTURE_SIZE and octave.coverage.find_unreached_lines(
            map(octave.get_profile, cases)
        ):
            del octave.profiles[case]
            octave.profile_cases([case], _EXTENDED_COST_LIMIT)


def select_variations(test: DifferentialTest, real_cases: Sequence[Case]) -> list[Case]:
    """Always the same cases for the same sources. They are profiled, but have not yet run."""
    octave, signature, port_constants = test.octave, test.signature, test.port_constants
    bases = rank_bases([case for case in real_cases if case in octave.outcomes and case.args])
    if not bases:
        return []
    small_bases = _find_small_base(octave, bases[0])
    bases = small_bases or bases
    cases = [*small_bases, *complete_arguments(octave, bases)]
    bases = rank_bases([*cases, *bases])
    real_cost = max(octave.get_cost(base) for base in bases)
    cost_limit = min(max(2 * real_cost, MIN_COST_LIMIT), MAX_COST_LIMIT)
    generator = VariationGenerator(signature, bases[0])
    length_limits = get_length_limits(signature.constants | port_constants)
    variations = [*generate_variations(signature, bases), *generate_repeated_entry_cases(generator)]
    variations += generate_exact_root_cases(signature, bases[0])
    if real_cost > MIN_COST_LIMIT:
        variations.sort(key=_rank_by_cost)
    unshared_limits = sorted(test.limit_differences.thresholds.intersection(length_limits))
    long_cases = chain(
        generate_long_cases(generator, length_limits),
        generate_late_data_cases(generator, list(map(int, unshared_limits))),
    )
    is_expensive = real_cost > _EXPENSIVE_CALL_COST
    variation_budget = _VARIATION_BUDGET / 2 if is_expensive else _VARIATION_BUDGET
    targeted_budget = _TARGETED_BUDGET if real_cost < _TARGETED_BUDGET else 0
    for candidates, limit, budget in (
        (variations, cost_limit, variation_budget),
        ([*generate_value_cases(generator, port_constants)], cost_limit, targeted_budget),
        ([*long_cases], _LONG_COST_LIMIT, _LONG_COST_LIMIT),
    ):
        if bases[0].captured_size > LARGE_CAPTURE_SIZE:  # Octave is slow even to reject these
            candidates = [case for case in candidates if not _is_resized_beside_handle(case)]
        cases += (affordable := octave.select_affordable(candidates, limit, budget))
        octave.over_budget_count += len(candidates) - len(affordable)
    if len(cases) < _MIN_VARIATION_COUNT and real_cost >= MAX_COST_LIMIT:
        # Every call is expensive, as with a fixed number of iterations.
        expensive = [case for case in variations if case not in cases][:_MIN_VARIATION_COUNT]
        octave.over_budget_count -= len(expensive)
        return cases + expensive
    if not octave.coverage.is_straight_line:
        loop_limits = [limit for limit in length_limits if limit <= _MAX_ITERATION_TARGET]
        search = BranchSearch(octave, cost_limit, max(loop_limits, default=0))
        cases += search.find_cases([*real_cases, *cases])
        cases += find_tie_cases(octave, test.limit_differences, [*real_cases, *cases], cost_limit)
    if "nargout" in signature.called_names and not test.policy.allows_other_calling_convention:
        for nargout in range(len(signature.outputs)):
            case = bases[0].derive(bases[0].args, f"nargout = {nargout}", InputCategory.SIMILAR)
            case.nargout = nargout
            cases += octave.select_affordable([case], cost_limit, cost_limit)
    return cases


def _find_small_base(octave: OctaveRunner, base: Case) -> list[Case]:
    """At most one case, to be varied in place of `base`."""
    if base.captured_size > LARGE_CAPTURE_SIZE:
        for case in generate_small_captures(octave.signature, base):
            affordable = octave.select_affordable([case], MIN_COST_LIMIT, MIN_COST_LIMIT)
            if octave.run_cases(affordable):
                return affordable
    return []


def _rank_by_cost(case: Case) -> tuple[int, ...]:
    """The budget goes further on small inputs, unless a handle's captured data fixes the sizes."""
    return case.category > InputCategory.SPECIAL_VALUES, _is_resized_beside_handle(case), case.size


def _is_resized_beside_handle(case: Case) -> bool:
    return case.captured_size > 0 and case.size != (case.base or case).size


def limit_variations(
    octave: OctaveRunner, real_cases: Sequence[Case], cases: Sequence[Case], max_count: int
) -> list[Case]:
    """At most `max_count` of different kinds, plus any that reach a further line."""
    first_of_kind = {case.origin: case for case in reversed(cases) if "nearby" not in case.origin}
    selected = sorted(cases, key=lambda case: first_of_kind.get(case.origin) is not case)[
        :max_count
    ]
    profiles = map(octave.get_profile, [*real_cases, *selected])
    reached_sites = {site for profile in profiles for site in profile.block_hits}
    for case in sorted(cases, key=lambda case: case.category):
        profile = octave.get_profile(case)
        is_valid = not profile.has_raised or profile.guard_location
        if is_valid and not profile.block_hits.keys() <= reached_sites:
            reached_sites.update(profile.block_hits)
            selected.append(case)
    return selected
