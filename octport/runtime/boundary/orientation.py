"""Choosing row or column for the 1-D arguments of parameters that accept either."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from octport.runtime.boundary.shape_inference import infer_outputs
from octport.runtime.boundary.shapes import UNIT, Evidence, Shape
from octport.runtime.errors import AssumptionError

_MAX_EXHAUSTIVE_COUNT = 5  # of parameters for which every combination is tried


class Orientation(NamedTuple):
    row_parameters: frozenset[str]  # the other free parameters are columns
    outputs: Any  # the inferred `Shape` of the output, or a tuple of them
    evidence: Evidence


def make_ambiguity_error(function_name: str, names: Iterable[str]) -> AssumptionError:
    names = sorted(names)
    return AssumptionError(
        f"{function_name}: the result depends on whether the 1-D argument {' or '.join(names)} is "
        f"a row or a column, and the code allows both. Pass a 2-D array: "
        f"np.reshape({names[0]}, (-1, 1)) for a column, np.reshape({names[0]}, (1, -1)) for a row"
    )


def _list_subsets(names: tuple[str, ...]) -> list[frozenset[str]]:
    count = len(names)
    sizes = range(count + 1) if count <= _MAX_EXHAUSTIVE_COUNT else (0, 1, count - 1, count)
    return [frozenset(subset) for size in sizes for subset in combinations(names, size)]


@lru_cache(maxsize=1024)
def choose_orientation(
    body: Callable[..., Any],
    arguments: tuple[tuple[str, Shape], ...],
    global_variables: Shape,
    free_parameters: tuple[str, ...],
    observed_rows: frozenset[str],
    observed_columns: frozenset[str],
) -> Orientation:
    """The orientation of `free_parameters` that `body` needs; a column where it needs neither.

    `arguments` has each of them as a column, and `global_variables` a field for each variable.
    `observed_rows` and `observed_columns` name those to which the Octave code passes such vectors.
    """

    def try_orientation(row_parameters: frozenset[str]) -> Orientation:
        variables = dict(arguments)
        for name in free_parameters:
            column = variables[name]._replace(columns=UNIT._replace(parameter=name))
            variables[name] = column.transpose() if name in row_parameters else column
        return Orientation(row_parameters, *infer_outputs(body, variables, global_variables))

    def get_penalties(candidate: Orientation) -> tuple[int, ...]:
        """In order of importance."""
        rows, _, evidence = candidate
        return (
            len(evidence.conflicts),
            len((observed_rows - rows) | (observed_columns & rows)),
            len(evidence.degenerate_parameters - evidence.matrix_parameters),
            len(evidence.broadcasts),
            len(evidence.row_products),
        )

    default = try_orientation(observed_rows)
    if not any(get_penalties(default)) and not default.evidence.expansions:
        return default
    candidates = list(map(try_orientation, _list_subsets(free_parameters)))
    best = min(
        candidates,
        key=lambda candidate: (
            get_penalties(candidate),
            len(candidate.row_parameters),
            len(candidate.evidence.expansions),
        ),
    )
    if not best.evidence.conflicts:  # otherwise the port raises its own error
        for rival in candidates:
            if get_penalties(rival)[:2] == get_penalties(best)[:2] and _is_ambiguous(
                best, rival, is_tied=get_penalties(rival) == get_penalties(best)
            ):
                names = best.row_parameters ^ rival.row_parameters
                raise make_ambiguity_error(body.__name__, names)
        # As in `x - y'`, only mixed orientations avoid a broadcast that may be intended.
        uniform = candidates[0], candidates[-1]
        if not (best.evidence.broadcasts or observed_rows or observed_columns) and all(
            candidate.evidence.broadcasts and not candidate.evidence.conflicts
            for candidate in uniform
        ):
            raise make_ambiguity_error(body.__name__, free_parameters)
    return best


def _is_ambiguous(best: Orientation, rival: Orientation, is_tied: bool) -> bool:
    if best.evidence.broadcasts - rival.evidence.broadcasts:
        return True
    return is_tied and bool(best.evidence.expansions - rival.evidence.expansions)
