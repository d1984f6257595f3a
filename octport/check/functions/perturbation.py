"""Inputs one ulp away from a case. Octave's results for them measure its rounding error."""

from collections.abc import Iterator

import numpy as np

from octport.bridge import FunctionHandle
from octport.check.compare import perturb_inputs
from octport.check.functions.cases import Case, InputCategory, as_integer_scalar, is_integer_valued
from octport.check.functions.signature import Signature
from octport.runtime.values import Value

_RUN_COUNT, _LARGE_CASE_RUN_COUNT = 8, 3
_LARGE_CASE_SIZE = 20_000


def generate_perturbed_batches(
    signature: Signature, case: Case, moves_exact_values: bool
) -> Iterator[list[Case]]:
    """Each batch leaves more arguments alone than the last, for when Octave rejects that one.

    Integer-valued data is perturbed if `moves_exact_values` is set. Labels, subscripts and counts
    never are, since they would lose their meaning.
    """
    random = np.random.default_rng(1)
    discrete_names = signature.count_names | signature.label_names
    names = map(signature.get_parameter_name, range(len(case.args)))
    is_integer = [is_integer_valued(arg) for arg in case.args]
    fixed_masks = [
        tuple(
            flag and name in discrete_names for flag, name in zip(is_integer, names, strict=True)
        ),
        tuple(as_integer_scalar(arg) is not None for arg in case.args),
        tuple(is_integer),
    ]
    run_count = _LARGE_CASE_RUN_COUNT if case.size > _LARGE_CASE_SIZE else _RUN_COUNT
    keeps_text = "func2str" in signature.called_names
    category = max(case.category, InputCategory.SIMILAR)

    def build_case(fixed_mask: tuple[bool, ...]) -> Case:
        args = [
            arg if is_fixed else _perturb_argument(arg, random, moves_exact_values, keeps_text)
            for arg, is_fixed in zip(case.args, fixed_mask, strict=True)
        ]
        return Case(tuple(args), case.origin, category, case.nargout)

    for mask in dict.fromkeys(fixed_masks if moves_exact_values else [(False,) * len(case.args)]):
        if not all(mask):
            yield [build_case(mask) for _ in range(run_count)]


def _perturb_argument(
    value: Value, random: np.random.Generator, moves_exact_values: bool, keeps_text: bool = True
) -> Value:
    if isinstance(value, FunctionHandle):  # which of its numbers are labels or sizes is not known
        captured = {
            name: _perturb_argument(item, random, False) for name, item in value.captured.items()
        }
        handle = FunctionHandle(value.text or "", **captured)
        if keeps_text:
            return handle
        # It may have captured nothing, and a search that starts at 0 has no other input.
        scale = 1 + int(random.choice([-4, -3, -2, -1, 2, 4, 6, 8])) * 2.0**-53
        return FunctionHandle("@(x, varargin) f(x * scale, varargin{:})", f=handle, scale=scale)
    if moves_exact_values and (integer := as_integer_scalar(value)):
        return np.nextafter(float(integer), random.choice([-np.inf, np.inf]))
    return perturb_inputs(value, random, exact=moves_exact_values)
