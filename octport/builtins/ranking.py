"""Ranks, and the correlations that are built on them."""

import numpy as np
lazy from scipy.stats import rankdata

from octport.builtins.effects import PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.statistics import corr
from octport.runtime.argument_kinds import (
    EMPTY,
    NON_FLOAT,
    OTHER_EMPTY,
    SCALAR,
    TEXT,
    decline_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    along,
    first_axis_above_one,
    is_omitted,
    is_row,
    refuse_if,
    to_real,
)
from octport.runtime.values import Array, Value, from_array, to_int

# Octave's ways to rank ties, in the order of their numbers, and SciPy's names for them.
_TIES = {"fractional": "average", "competition": "min", "modified": "max"}
_TIES |= {"ordinal": "ordinal", "dense": "dense"}


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: vector|matrix real", "scipy.stats.rankdata({x}, axis=0)", "x")],
)
def ranks(x: Value, dim: Value = None, ties: Value = 0) -> Value:
    """The rank of each value along a dimension; ties share their average."""
    decline_arguments("ranks", OTHER_EMPTY | TEXT, x)
    array = to_real(x, "ranks")
    if np.isnan(array).any():
        raise NotSupported("ranks of NaN")
    array, axis = along(array, first_axis_above_one(array) + 1 if is_omitted(dim) else dim, "ranks")
    name = ties if isinstance(ties, str) else dict(enumerate(_TIES)).get(to_int(ties, "ranks"))
    if name not in _TIES:
        raise OctaveError("ranks: unknown RTYPE")
    return from_array(rankdata(array, _TIES[name], axis=axis).astype(float))


def _columns(x: Value, who: str) -> Array:
    array = to_real(x, who)
    return array.T if is_row(array) else array


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector real, y: vector real", "scipy.stats.spearmanr({x}, {y}).statistic", "scalar"
        )
    ],
)
def spearman(x: Value, y: Value = None) -> Value:
    """Spearman's rank correlation between the columns of x, or of x and of y."""
    decline_arguments("spearman", EMPTY | TEXT, x, y)
    return corr(*(ranks(_columns(each, "spearman"), 1) for each in (x, y) if each is not None))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector real, y: vector real", "scipy.stats.kendalltau({x}, {y}).statistic", "scalar"
        )
    ],
)
def kendall(x: Value, y: Value = None) -> Value:
    """Kendall's rank correlation between the columns of x, or of x and of y."""
    decline_arguments("kendall", NON_FLOAT & SCALAR | TEXT, x, y)
    tables = [_columns(each, "kendall") for each in (x, y) if each is not None]
    refuse_if(not all(table.size for table in tables), "kendall of no data")
    return corr(*(np.sign(t[:, None] - t).reshape(-1, t.shape[1]) for t in tables))
