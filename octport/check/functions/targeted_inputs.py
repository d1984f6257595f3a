"""Inputs that the source code asks for: its moduli, limits, NaN tests and type tests."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from octport.bridge import FunctionHandle
from octport.check.functions.cases import Case, InputCategory, as_matrix, is_vector
from octport.check.functions.guess import guess_argument
from octport.check.functions.signature import Constants, Signature
from octport.check.functions.variations import MAX_SHORT_COUNT, VALUE_STYLES, VariationGenerator
from octport.runtime.values import Array, Struct, Value, cell_array

MAX_LENGTH = 100_000
_MAX_ENTRY_COUNT = 2_000_000
_MAX_ALLOCATED_COUNT = 2000  # of a count that may be the size of a square matrix
_MAX_CONSTANT_COUNT = 12
_DEFAULT_ITERATION_COUNT = 25
_CLASS_PREDICATES = {"ischar", "iscell", "iscellstr", "isnumeric", "isfloat", "isstruct", "isa"}
_CLASS_PREDICATES |= {"isreal", "class", "is_function_handle", "validateattributes"}
_SPECIAL = InputCategory.SPECIAL_VALUES


def generate_value_cases(
    generator: VariationGenerator, port_constants: Constants
) -> Iterator[Case]:
    signature = generator.signature
    moduli = signature.constants.moduli | port_constants.moduli
    multiples = _get_multiples(moduli, signature.constants.thresholds)
    port_thresholds = port_constants.thresholds - signature.constants.thresholds - {1, 2}
    thresholds = sorted(signature.constants.thresholds | port_thresholds, key=abs)
    large_thresholds = [value for value in thresholds if 2 < abs(value) < math.inf][-2:]
    for position, argument in enumerate(generator.base.args):
        array = as_matrix(argument)
        if array is None or position in generator.labels:
            continue
        if array.dtype.kind in "iu" and not generator.is_count(position):  # arithmetic saturates
            for limit in (np.iinfo(array.dtype).min, np.iinfo(array.dtype).max):
                yield _build_case_with_value(generator, position, array.dtype.type(limit))
        if array.dtype != np.float64:
            continue
        name = signature.get_parameter_name(position)
        is_count = generator.is_count(position)
        if is_count and generator.is_linked_count(int(array.item())):
            continue
        for value in multiples:
            if not is_count or 0 < value <= _MAX_ALLOCATED_COUNT:
                yield _build_case_with_value(generator, position, value)
        if is_count:
            continue
        for threshold in sorted(port_thresholds, key=abs)[-_MAX_CONSTANT_COUNT:]:
            for value in (threshold - 1, threshold, threshold + 1, threshold * 1.25):
                case = _build_case_with_value(generator, position, value)
                case.uses_port_constant = True
                yield case
        for threshold in large_thresholds:  # one side may compare only the magnitude
            case = _build_case_with_value(generator, position, -1.25 * threshold)
            case.uses_port_constant = threshold in port_thresholds
            yield case
        if name in signature.non_finite_names:
            for value in (math.nan, math.inf, -math.inf):
                for index in (0, 1, -1) if array.size > 1 else (0,):
                    yield _build_case_with_value(generator, position, value, index)
        if signature.has_unbounded_loop and array.size == 1:  # these make the loop run longer
            values: tuple[float, ...] = (27.0, 1000.0)
            if _is_tolerance(value := array.item()):
                # A step that halves can equal a power of two, which tells `>` from `>=`.
                values = (value / 100, value * 100, 2.0 ** round(math.log2(value)), 1 / 16)
            for value in values:
                yield _build_case_with_value(generator, position, value)


def _is_tolerance(value: float) -> bool:
    return 0 < value <= 1e-3


def generate_exact_root_cases(signature: Signature, base: Case) -> Iterator[Case]:
    """A function argument that is exactly 0 at a scalar argument, or midway between two.

    Each side subtracts its own `f(root)`, so the zero does not depend on how `f` rounds.
    """
    handles = [index for index, arg in enumerate(base.args) if isinstance(arg, FunctionHandle)]
    if len(handles) != 1 or base.size > len(base.args):
        return
    name, function = signature.get_parameter_name(handles[0]), base.args[handles[0]]
    if signature.arities.get(name) != 1:
        return
    points = [
        float(arg)
        for position, arg in enumerate(base.args)
        if isinstance(arg, float) and not _is_tolerance(arg)
        if signature.get_parameter_name(position) not in signature.count_names
    ][:2]
    for root in dict.fromkeys([*points, *([sum(points) / 2] if points[1:] else [])]):
        for text in ("@(x) f(x) - f(root)", "@(x) f(root) - f(x)"):
            args = base.replace_argument(handles[0], FunctionHandle(text, f=function, root=root))
            yield base.derive(args, f"a root of {name} at {root:g}", _SPECIAL)


def generate_repeated_entry_cases(generator: VariationGenerator) -> Iterator[Case]:
    """A loop over one vector may miss its first or last entry, which random values rarely show."""
    base = generator.base
    positions = [position for position, arg in enumerate(base.args) if np.size(arg) > 1]
    if generator.signature.has_loop and len(positions) == 1:
        array = as_matrix(base.args[positions[0]])
        if array is not None and is_vector(array):
            half = array.size // 2 + 1
            for description, index, part in (
                ("first", 0, slice(half)),
                ("last", -1, slice(-half, None)),
            ):
                vector = array.copy()
                vector.flat[part] = array.flat[index]
                args = base.replace_argument(positions[0], vector)
                yield base.derive(args, f"the {description} entry repeated", _SPECIAL)


def _get_multiples(moduli: set[float], remainders: set[float]) -> list[float]:
    """Multiples of each modulus that the other moduli do not divide, and one of them all."""
    divisors = sorted(int(modulus) for modulus in moduli if 1 < modulus < 1e6 and modulus % 1 == 0)
    divisors = divisors[:_MAX_CONSTANT_COUNT]
    values = {math.lcm(*divisors)} if divisors else set()
    for divisor in divisors:
        offsets = {-1, 0, 1, *(int(value) for value in remainders if 0 < value < divisor)}
        values |= {divisor, 19 * divisor, *(7 * divisor + offset for offset in sorted(offsets)[:6])}
    return [float(value) for value in sorted(values) if value < 1e9]


def _build_case_with_value(
    generator: VariationGenerator, position: int, value: float, index: int = -1
) -> Case:
    """The argument at `position` becomes `value`, or gets it as one entry if it is an array."""
    args = generator.resize_arguments(generator.plan_other_sizes(4))
    name = generator.signature.get_parameter_name(position)
    if np.size(args[position]) > 1:
        args[position].flat[index] = value
        return generator.base.derive(args, f"{value:g} in {name}", _SPECIAL)
    args[position] = value
    return generator.base.derive(args, f"{name} = {value:g}", _SPECIAL)


def get_length_limits(constants: Constants) -> list[int]:
    """The constants that may limit a size or a number of iterations, in ascending order."""
    values = constants.thresholds | constants.moduli
    return sorted(int(value) for value in values if 2 < value <= MAX_LENGTH and value % 1 == 0)


def generate_long_cases(generator: VariationGenerator, limits: list[int]) -> Iterator[Case]:
    """Two more examples or iterations than the largest `limits`: a loop may end at n - 1."""
    sizes, base = generator.sizes, generator.base
    lengths = sorted(sizes.dimensions - sizes.formulas.keys())
    short_count = max([3, *(limit for limit in limits if limit < MAX_SHORT_COUNT)]) + 1
    for limit in [limit for limit in limits if limit >= MAX_SHORT_COUNT and lengths][-2:]:
        plan = generator.plan_other_sizes() | dict.fromkeys(generator.long_counts, short_count)
        plan = sizes.replace_size(plan, lengths[-1], limit + 2, generator.random)
        if sizes.count_entries(plan) <= _MAX_ENTRY_COUNT:
            args = generator.draw_arguments(plan, VALUE_STYLES["values between 0 and 1"])
            yield base.derive(args, f"a size of {limit + 2:,}", _SPECIAL)
    for position, argument in enumerate(base.args):
        if generator.is_count(position) and not generator.is_linked_count(int(np.sum(argument))):
            name = generator.signature.get_parameter_name(position)
            max_count = (
                _MAX_ALLOCATED_COUNT if name in generator.signature.square_sizes else math.inf
            )
            counts = [limit + 2 for limit in limits if limit < max_count][-2:]
            for count in sorted({_DEFAULT_ITERATION_COUNT, *counts}):
                args = generator.resize_arguments(generator.plan_other_sizes())
                args[position] = float(count)
                yield base.derive(args, f"{name} = {count:,}", _SPECIAL)


def generate_late_data_cases(generator: VariationGenerator, limits: list[int]) -> Iterator[Case]:
    """Long inputs whose result depends on the entries after each of the largest `limits`.

    Random entries rarely change a maximum, a search or a count that has seen so many before them.
    """
    sizes, base = generator.sizes, generator.base
    lengths = sorted(sizes.dimensions - sizes.formulas.keys(), reverse=True)[:2]
    limits = [limit for limit in limits if limit >= MAX_SHORT_COUNT][-2:]
    for length, limit in product(lengths, limits):
        tail = np.linspace(0, length - 1, min(length, MAX_SHORT_COUNT)).round().astype(int)
        new_length = limit + tail.size
        plan = sizes.replace_size(generator.plan_same_sizes(), length, new_length, generator.random)
        if sizes.count_entries(plan) <= _MAX_ENTRY_COUNT:
            # The first entry keeps a vector sorted. Those nearest the median set no record.
            for padding in ([0], _find_median_indices(sizes.arrays, length)):
                indices = np.append(np.resize(padding, limit), tail)
                args = sizes.apply_plan(plan, generator.random, {length: indices})
                yield base.derive(args, f"a size of {new_length:,}, its own entries last", _SPECIAL)


def _find_median_indices(arrays: list[Array], length: int) -> Array:
    """Of the two middle values along the first dimension of that `length`."""
    array = next(array for array in arrays if length in array.shape)
    values = np.moveaxis(array, array.shape.index(length), 0).reshape(length, -1)[:, -1]
    _, indices = np.unique(values, return_index=True)
    return indices[(indices.size - 1) // 2 :][:2]


def generate_structural_cases(signature: Signature, base: Case) -> Iterator[Case]:
    """Other types, shapes and numbers of arguments. Only those that reach new code are kept."""
    for position, argument in enumerate(base.args):
        name = signature.get_parameter_name(position)
        for description, value in _generate_replacements(signature, name, argument):
            args = base.replace_argument(position, value)
            yield base.derive(args, f"{name} {description}", InputCategory.UNUSUAL_SHAPE)
    for count in range(len(base.args)):
        yield base.derive(base.args[:count], "fewer arguments", InputCategory.UNUSUAL_SHAPE)
    args = base.args
    for position in range(len(args), len(signature.parameters)):
        args = (*args, guess_argument(signature, position))
        yield base.derive(args, "more arguments", InputCategory.UNUSUAL_SHAPE)


def _generate_replacements(
    signature: Signature, name: str, argument: Value
) -> Iterator[tuple[str, Value]]:
    """Another class is tried only if the code tests classes: it reaches branches by accident."""
    tests_class = bool(signature.called_names & _CLASS_PREDICATES)
    yield "empty", "" if isinstance(argument, str) else np.zeros((0, 0))
    if isinstance(argument, Struct):
        for key in vars(argument):
            fields = {other: value for other, value in vars(argument).items() if other != key}
            yield f"without {key}", Struct(**fields)
    elif (array := as_matrix(argument)) is not None and array.ndim == 2 and array.size:
        yield "as a scalar", array[0, 0]
        yield "with one row more", np.vstack([array, array[:1]])
        yield "with one column more", np.hstack([array, array[:, :1]])
        yield "transposed", array.T
        yield "as a column", array[:, :1] if not is_vector(array) else array.reshape(-1, 1)
        yield "negated", -1.0 * array
        yield "as fractions", array + 0.5
        if signature.called_names & {"isreal", "iscomplex", "imag"}:
            yield "complex", array + 1j
        yield "sorted", np.sort(array, axis=None).reshape(array.shape)
        yield "constant", np.full_like(array, array[0, 0])
        if array.shape[0] == array.shape[1]:
            yield "symmetric", array + array.T
        for value in (math.nan, math.inf) if name in signature.non_finite_names else ():
            yield f"all {value}", np.full(array.shape, value)
    elif tests_class:
        yield "as a number", 2.0
    texts = ["abc", *sorted(signature.constants.strings)[:_MAX_CONSTANT_COUNT]]
    for text in texts if tests_class or isinstance(argument, str) else ():
        if "/" not in text and "\\" not in text:  # a path could lie outside the sandbox
            yield f"= {text!r:.40}", text
    if tests_class:
        yield "as a cell array", cell_array([argument])
