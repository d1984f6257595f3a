"""From a failing case to a small one that the user can run again."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np

from octport.check.causes import Cause
from octport.check.functions import literals
from octport.check.functions.cases import Case, InputCategory, as_matrix
from octport.check.functions.conventions import Convention
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.evaluation import evaluate_case
from octport.check.functions.exclusions import CaseResult
from octport.check.functions.octave_side import MIN_COST_LIMIT
from octport.check.functions.variations import VariationGenerator
from octport.check.results import FailingInput, Finding
from octport.runtime.spelling import variable_name
from octport.runtime.values import Value

_ANALYSIS_BUDGET = 100_000


def shrink_case(test: DifferentialTest, result: CaseResult, convention: Convention) -> CaseResult:
    """The result for the shortest input that fails in the same way."""
    max_length, finding = _measure_literal(result.case), result.findings[0]
    candidates = sorted(_generate_smaller_cases(test, result.case), key=_measure_literal)
    candidates = [case for case in candidates if _measure_literal(case) < max_length]
    candidates = test.octave.select_affordable(candidates, MIN_COST_LIMIT, 3 * MIN_COST_LIMIT)
    max_analysis_cost = test.analysis_cost + _ANALYSIS_BUDGET
    for case in test.octave.run_cases(candidates):
        smaller = evaluate_case(test, case, convention)
        if smaller.has_timed_out or test.analysis_cost > max_analysis_cost:
            break
        if smaller.is_wrong and smaller.verdict is result.verdict:
            # A cause that a small input shows by chance would mislead.
            other = smaller.findings[0]
            if other.subject == finding.subject and _get_cause(other) is _get_cause(finding):
                return smaller
    return result


def _get_cause(finding: Finding) -> Cause | None:
    return finding.diagnosis.cause if finding.diagnosis else None


def _generate_smaller_cases(test: DifferentialTest, case: Case) -> Iterator[Case]:
    generator = VariationGenerator(test.signature, case)
    plans = [generator.plan_other_sizes(first, step) for first, step in ((2, 1), (2, 2), (3, 2))]
    plans = [plan for plan in plans if not generator.sizes.repeats_columns(plan)]
    category = max(case.category, InputCategory.SPECIAL_VALUES)
    for args, digits in product(
        [case.args, *map(generator.resize_arguments, plans)], (1, 2, 4, 17)
    ):
        rounded = tuple(_round_to_digits(arg, digits) for arg in args)
        yield Case(rounded, f"{case.origin}, shrunk", category, case.nargout, case.base or case)


def _round_to_digits(value: Value, digits: int) -> Value:
    array = as_matrix(value)
    if array is None or array.dtype != np.float64 or array.size > literals.MAX_ENTRY_COUNT:
        return value
    rounded = np.array([float(f"{entry:.{digits}g}") for entry in array.flat]).reshape(array.shape)
    return rounded if array.size != 1 else rounded[0, 0]


def _measure_literal(case: Case) -> int:
    try:
        return len(literals.format_octave_arguments(case.args))
    except literals.LiteralTooLong:
        return 10**6 + case.size


def build_failing_input(test: DifferentialTest, case: Case, convention: Convention) -> FailingInput:
    name = test.signature.name
    try:
        octave = literals.format_octave_arguments(case.args)
        python = literals.format_python_arguments(convention.convert(case.args))
    except literals.LiteralTooLong:
        return FailingInput(f"{case.origin}; too long to write out", "", "")
    failing = FailingInput(case.origin, f"{name}({octave})", f"{variable_name(name)}({python})")
    if test.port_file:
        words = ["octport", "check", *map(_format_path, (test.signature.path, test.port_file))]
        words += [f"--args={octave}"] if test.signature.parameters else []
        failing.command = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    return failing


def _format_path(path: Path) -> str:
    with suppress(ValueError):
        return str(path.relative_to(Path.cwd()))
    return str(path)
