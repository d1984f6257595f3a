"""The mistake of unrolling parameter matrices by row."""

from collections.abc import Callable
from typing import Any

import numpy as np

from octport.grading.spec import Case, Mistakes
from octport.runtime.values import Array


def list_unrolling_mistakes(
    reference: Callable[..., Any], get_shapes: Callable[[Case], list[tuple[int, int]]]
) -> Mistakes:
    """`reference` takes matrices of `get_shapes(case)`, unrolled into its first parameter."""

    def get_row_major_indices(case: Case) -> Array:
        """For each entry in column-major order, its index in row-major order."""
        blocks, offset = [], 0
        for shape in get_shapes(case):
            blocks.append(offset + np.arange(np.prod(shape)).reshape(shape).ravel("F"))
            offset += blocks[-1].size
        return np.concatenate(blocks)

    def unroll_by_row(**case: Any) -> tuple[float, Array]:
        name, indices = next(iter(case)), get_row_major_indices(case)
        J, grad = reference(**case | {name: case[name][indices]})
        return J, grad[np.argsort(indices)]

    cause = 'row-major order: the parameters are unrolled by column, so use order="F"'
    return {cause: unroll_by_row}
