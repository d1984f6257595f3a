"""The oracle's results in the standalone representation, for the generated tests."""

from typing import Any

import numpy as np

from octport.backends.numpy.representation import Kind
from octport.bridge import FunctionHandle
from octport.check.functions import effects
from octport.check.functions.cases import Case, InputCategory
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.exclusions import find_new_anomalies
from octport.check.functions.signature_convention import SignatureConvention
from octport.check.representations import to_standalone
from octport.check.results import Verdict
from octport.check.rounding import iterate_leaves
from octport.check.scripts import stubs
from octport.check.scripts.recording import Recording
from octport.migration.results import Level, RecordedCall, RecordedRun
from octport.migration.verification.builds import BuiltFile
from octport.runtime.spelling import variable_name
from octport.runtime.values import Value

_MAX_CALL_COUNT = 5
_MAX_REAL_CALL_COUNT = 2
_MAX_ENTRY_COUNT = 5000  # of a call's arguments, and of its outputs
_RANDOM_FUNCTIONS = {*stubs.DRAWS, "randi", "randperm"}


def select_calls(test: DifferentialTest) -> tuple[RecordedCall, ...]:
    """A few small calls: real ones first, and then ordinary variations."""
    octave = test.octave
    if effects.is_nondeterministic(test.signature):
        return ()
    (convention,) = test.list_conventions(list(octave.outcomes))
    cases = [
        case
        for case, outcome in octave.outcomes.items()
        if case.category <= InputCategory.SPECIAL_VALUES
        and _is_small_data(case.args)
        and _is_small_data(outcome.outputs)
        and convention.accepts(case)
        and not find_new_anomalies(octave, case)
    ]
    real_cases = [case for case in cases if case.is_real][:_MAX_REAL_CALL_COUNT]
    variations = sorted((case for case in cases if not case.is_real), key=_rank_variation)
    calls = []
    for case in [*real_cases, *variations][:_MAX_CALL_COUNT]:
        outputs = octave.outcomes[case].outputs
        if isinstance(convention, SignatureConvention):
            outputs = convention.convert_outputs(outputs, case.args)
        arguments = tuple(convention.convert(case.args))
        calls.append(RecordedCall(arguments, outputs, octave.outcomes[case].printed, case.origin))
    return tuple(calls)


def _rank_variation(case: Case) -> tuple[int, int]:
    return case.category, case.size


def _is_small_data(values: tuple[Value, ...]) -> bool:
    leaves = [leaf for _, leaf in iterate_leaves(values)]
    has_handles = any(isinstance(leaf, FunctionHandle) for leaf in leaves)
    return not has_handles and sum(map(np.size, leaves)) <= _MAX_ENTRY_COUNT


def record_run(file: BuiltFile, expected: Recording, verdict: Verdict) -> RecordedRun:
    sources = expected.logs.keys() - {"input", "seed", "order"}
    is_reproducible = not sources and verdict is not Verdict.SENSITIVE
    variables = {} if sources & _RANDOM_FUNCTIONS else _convert_variables(file, expected)
    input_lines = tuple(map(str, expected.logs.get("input", ())))
    return RecordedRun(expected.printed, variables, is_reproducible, input_lines)


def _convert_variables(file: BuiltFile, expected: Recording) -> dict[str, Any]:
    entry, variables = file.entry, {}
    for name, value in expected.variables.items():
        representation = file.module.variables.get(name)
        if name in entry.absent or name == "ans" or not _is_small_data((value,)):
            continue
        if file.level is not Level.EXACT:
            if representation is None or representation.kind is Kind.OPAQUE:
                continue
            value = to_standalone(
                value - 1 if name in entry.zero_based else value, entry.containers, representation
            )
        variables[entry.renamed.get(name, variable_name(name))] = value
    return variables
