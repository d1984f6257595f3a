"""Other sizes for a call's arguments, which still fit each other.

Sizes that are equal stay equal, sizes one apart stay one apart (a bias column), their order is
kept, and the length of an unrolled vector is worked out again from the others.
"""

from itertools import combinations_with_replacement, product
from math import prod

import numpy as np

from octport.check.functions.cases import as_integer_scalar, as_matrix, is_vector
from octport.check.functions.signature import Signature
from octport.runtime.values import Array, Value

Product = tuple[int, int, int]  # a * (b + c), where a and b are sizes and c is 0 or 1
Plan = dict[int, int]  # the new size for each old one


class Sizes:
    """The sizes in one call: dimensions, and integer scalars that may be sizes or step counts."""

    def __init__(self, signature: Signature, args: tuple[Value, ...]) -> None:
        self.args = args
        self.fixed = signature.fixed_sizes
        arrays = self.arrays = [array for arg in args if (array := as_matrix(arg)) is not None]
        self.dimensions = {size for array in arrays for size in array.shape if size > 1}
        self.has_square = any(array.shape[0] == array.shape[1] > 1 for array in arrays)
        self.counts = {
            position: count
            for position, arg in enumerate(args)
            if (count := as_integer_scalar(arg)) is not None and count > 1
            if signature.get_parameter_name(position) in signature.count_names
            or count in self.dimensions
        }
        sizes = self.dimensions | set(self.counts.values())
        lengths = [array.size for array in arrays if is_vector(array)]
        matrix_sizes = {size for array in arrays if not is_vector(array) for size in array.shape}
        self.formulas = {
            length: formulas
            for length in set(lengths) - matrix_sizes - set(self.counts.values())
            if lengths.count(length) == 1 and (formulas := _find_formulas(length, sizes - {length}))
        }
        self.free = sorted(sizes - self.formulas.keys())

    def is_linked(self, count: int) -> bool:
        """Does an array's shape depend on this count?"""
        products = [
            factors
            for options in self.formulas.values()
            for formula in options
            for factors in formula
        ]
        return count in self.dimensions or any(count in factors[:2] for factors in products)

    def create_plan(
        self, random: np.random.Generator, first: int, step: int, keep_fixed: bool = True
    ) -> Plan:
        """Sizes that start at `first` and go up by `step` or a little more."""
        # A size in the source, as in theta(2), is one that the function was written for.
        fixed_sizes = [size for size in self.free if keep_fixed and size in self.fixed]
        plan: Plan = {}
        previous = 0
        for size in self.free:
            if size <= max(fixed_sizes, default=0):
                plan[size] = size
            elif not previous:
                plan[size] = first
            elif size == previous + 1:
                plan[size] = plan[previous] + 1
            else:
                plan[size] = plan[previous] + step + int(random.integers(step))
            previous = size
        return self._complete_plan(plan, random)

    def _complete_plan(self, plan: Plan, random: np.random.Generator) -> Plan:
        lengths = {}
        for length, formulas in self.formulas.items():
            formula = formulas[random.integers(len(formulas))]
            lengths[length] = sum(plan[a] * (plan[b] + c) for a, b, c in formula)
        return plan | lengths

    def replace_size(self, plan: Plan, size: int, new: int, random: np.random.Generator) -> Plan:
        """`plan` with one size changed, and those just above it."""
        changed = dict(plan)
        while size in self.free:
            changed[size] = new
            size, new = size + 1, new + 1
        return self._complete_plan(changed, random)

    def repeats_columns(self, plan: Plan) -> bool:
        """Would a matrix get a feature twice? It is then singular, and no longer like real data."""
        return any(plan.get(min(array.shape), 0) > min(array.shape) > 1 for array in self.arrays)

    def count_entries(self, plan: Plan) -> int:
        """How many numbers the arguments would hold."""
        return sum(prod(plan.get(size, size) for size in array.shape) for array in self.arrays)

    def apply_plan(
        self, plan: Plan, random: np.random.Generator, fixed_indices: dict[int, Array] | None = None
    ) -> list[Value]:
        """The arguments cut down, or repeated up, to `plan`. Rows that belong together stay so.

        `fixed_indices` gives the rows to take for some of the old sizes.
        """
        indices = {old: _choose_indices(old, new, random) for old, new in plan.items()}
        indices |= fixed_indices or {}
        resized = []
        for position, arg in enumerate(self.args):
            if position in self.counts:
                arg = float(plan[self.counts[position]])
            elif (array := as_matrix(arg)) is not None and array.size > 1:
                arg = array[np.ix_(*(indices.get(size, range(size)) for size in array.shape))]
            resized.append(arg)
        return resized


def _choose_indices(old: int, new: int, random: np.random.Generator) -> Array:
    """Which rows to take. The first is always among them, since it may be a column of ones."""
    remaining_indices = np.resize(1 + random.permutation(old - 1), max(new - 1, 0))
    return np.sort(np.append(0, remaining_indices))[:new]


def _find_formulas(length: int, sizes: set[int]) -> list[tuple[Product, ...]]:
    """Ways to make `length` as the entries of one or two matrices."""
    smaller = sorted(size for size in sizes if size < length)[:6]
    products = list(product(smaller, smaller, (0, 1)))
    formulas = [
        *combinations_with_replacement(products, 1),
        *combinations_with_replacement(products, 2),
    ]
    return [formula for formula in formulas if sum(a * (b + c) for a, b, c in formula) == length]
