"""Sets of numbers, characters, strings or rows."""

from typing import NamedTuple

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.registry import builtin
from octport.builtins.rules.reductions import membership, set_operation, shortened
from octport.builtins.sorting import row_order, sort_keys
from octport.runtime.argument_kinds import EMPTY, LOGICAL, decline_arguments
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    flat,
    invalid_call,
    is_plain,
    is_row,
    outputs,
    split_options,
)
from octport.runtime.values import (
    Array,
    Value,
    cast,
    cell_array,
    class_of,
    decode,
    from_array,
    to_array,
    to_numeric,
)


def _options(args: tuple[Value, ...], known: str, who: str) -> set[str]:
    others, options = split_options(args, known, who)
    if others:
        raise invalid_call(who)
    return options


def _members(array: Array, by_rows: bool, who: str) -> Array:
    """A matrix with one member of the set in each row."""
    if not by_rows:
        return flat(array)[:, None]
    if array.ndim != 2 or array.dtype.kind == "O":
        raise OctaveError(f'{who}: "rows" needs a matrix that is not a cell array')
    return array


def _labels(members: Array, who: str) -> Array:
    """Each member's rank among the distinct ones. No NaN equals another."""
    keys = sort_keys(members, who)
    order = row_order(keys)
    ordered = keys[order]
    labels = np.zeros(len(keys), np.intp)
    labels[order[1:]] = (ordered[1:] != ordered[:-1]).any(1).cumsum()
    return labels


def _distinct(labels: Array, options: set[str]) -> Array:
    """The place of one member for each label, in the order that the result has."""
    if "last" in options or ("legacy" in options and "first" not in options):
        places = len(labels) - 1 - np.unique(labels[::-1], return_index=True)[1]
    else:
        places = np.unique(labels, return_index=True)[1]
    return np.sort(places) if "stable" in options else places


@builtin(type_rule=shortened(keeps_elements=True), effects=ALLOCATES)
def unique(x: Value, *args: Value, nargout: int = 1) -> Value:
    """The distinct elements in order, where they are in x, and where x is in them."""
    options = _options(args, "rows first last sorted stable legacy", "unique")
    array = to_array(x)
    members = _members(array, "rows" in options, "unique")
    if not array.size:
        nothing = array if array.shape == (0, 0) else members
        return outputs(nargout, nothing.copy(), np.zeros((0, 0)), np.zeros((0, 0)))
    is_across = is_row(array) and "rows" not in options
    if nargout < 2 and not options and array.dtype.kind == "f":
        result = np.unique(array, equal_nan=False)[:, None]
        return from_array(result.T if is_across else result)
    labels = _labels(members, "unique")
    places = _distinct(labels, options)
    inverse = np.argsort(labels[places])[labels]
    shape = (1, -1) if is_across and "legacy" in options else (-1, 1)
    indices = [(index + 1.0).reshape(shape) for index in (places, inverse)]
    return outputs(nargout, members[places].T if is_across else members[places], *indices)


def _as_strings(array: Array, who: str) -> Array:
    if array.dtype.kind == "O":
        return array
    if array.dtype.kind == "S":
        if len(array) <= 1:
            return cell_array([from_array(array)])
        return cell_array(decode(row.tobytes()).rstrip(" ") for row in array).T
    if array.size:
        raise OctaveError(f"{who}: cell array of strings cannot be combined with a nonstring value")
    return np.empty((0, 0), object)


class _Pair(NamedTuple):
    """Two sets of one class, with labels that are equal where their members are."""

    a: Array
    b: Array
    members: Array
    labels_a: Array
    labels_b: Array
    options: set[str]

    def only(self, side: int, *, shared: bool) -> Array:
        """The places in a (side 0) or b of the distinct members that the other has, or lacks."""
        own, other = (self.labels_b, self.labels_a) if side else (self.labels_a, self.labels_b)
        places = _distinct(own, self.options)
        return places[np.isin(own[places], other) == shared]

    def result(self, places: Array, is_across: bool) -> Array:
        chosen = self.members[places]
        is_across = is_across and self.members.size > 0 and "rows" not in self.options
        return chosen.T if is_across else chosen

    def joined(self, in_a: Array, in_b: Array, is_across: bool) -> list[Array]:
        places = np.append(in_a, in_b + len(self.labels_a))
        if "stable" not in self.options:
            places = places[np.append(self.labels_a, self.labels_b)[places].argsort()]
        return [self.result(places, is_across), in_a + 1.0, in_b + 1.0]


def _pair(x: Value, y: Value, args: tuple[Value, ...], who: str, *, convert: bool = True) -> _Pair:
    options = _options(args, "rows" if who == "ismember" else "rows sorted stable legacy", who)
    if "legacy" in options:
        raise NotSupported(f'the option "legacy" of {who}')
    a, b = to_array(x), to_array(y)
    if "O" in (a.dtype.kind, b.dtype.kind):
        a, b = _as_strings(a, who), _as_strings(b, who)
    elif (names := {class_of(a), class_of(b)}) and len(names) > 1:
        if convert:
            ranking = ["logical", "double", "single", *sorted(names - {"char"}), "char"]
            name = max(names, key=ranking.index)
        else:
            name = "single" if "single" in names else "double"
        a, b = cast(to_numeric(a), name), cast(to_numeric(b), name)
    first, second = (_members(array, "rows" in options, who) for array in (a, b))
    if first.shape[1] != second.shape[1]:
        if first.size and second.size:
            raise OctaveError(f"{who}: number of columns in A and B must match")
        width = max(first.shape[1], second.shape[1])
        first, second = first.reshape(-1, width), second.reshape(-1, width)
    members = np.concatenate([first, second])
    members = members.view(a.dtype) if a.dtype.metadata else members
    labels = _labels(members, who)
    return _Pair(a, b, members, labels[: len(first)], labels[len(first) :], options)


@builtin(type_rule=membership, effects=PURE)
def ismember(x: Value, y: Value, *args: Value, nargout: int = 1) -> Value:
    """Whether each element of x is in y, and where."""
    if nargout < 2 and not args and isinstance(x, float | int) and is_plain(y):
        return bool(np.count_nonzero(y == x))
    pair = _pair(x, y, args, "ismember", convert=False)
    last_place = np.zeros(len(pair.members))
    np.maximum.at(last_place, pair.labels_b, np.arange(1.0, len(pair.labels_b) + 1))
    shape = (-1, 1) if pair.options else pair.a.shape
    places = last_place[pair.labels_a].reshape(shape, order="F")
    return outputs(nargout, places > 0, places)


@builtin(type_rule=set_operation, effects=PURE)
def union(x: Value, y: Value, *args: Value, nargout: int = 1) -> Value:
    """The elements that are in either set, and where they come from."""
    pair = _pair(x, y, args, "union")
    in_a, in_b = _distinct(pair.labels_a, pair.options), pair.only(1, shared=False)
    return outputs(nargout, *pair.joined(in_a, in_b, is_row(pair.a) and is_row(pair.b)))


@builtin(type_rule=set_operation, effects=PURE)
def intersect(x: Value, y: Value, *args: Value, nargout: int = 1) -> Value:
    """The elements that are in both sets, and where they are in each."""
    decline_arguments("intersect", LOGICAL & EMPTY, x, y)
    pair = _pair(x, y, args, "intersect")
    in_a, in_b = pair.only(0, shared=True), pair.only(1, shared=True)
    if not (pair.a.size and pair.b.size) or (len(pair.members) == 2 and not len(in_a)):
        is_double = pair.members.dtype.kind in "fiu" and not (pair.a.size and pair.b.size)
        nothing = np.empty((0, 0), float if is_double else pair.members.dtype)
        return outputs(nargout, nothing, np.zeros((0, 0)), np.zeros((0, 0)))
    by_label = np.zeros(len(pair.members))
    by_label[pair.labels_b[in_b]] = in_b + 1
    common = pair.result(in_a, is_row(pair.a) and is_row(pair.b))
    return outputs(nargout, common, in_a + 1.0, by_label[pair.labels_a[in_a]])


@builtin(type_rule=set_operation, effects=PURE)
def setdiff(x: Value, y: Value, *args: Value, nargout: int = 1) -> Value:
    """The elements of x that are not in y, and where they are in x."""
    pair = _pair(x, y, args, "setdiff", convert=False)
    source = pair.a if pair.a.dtype.kind == "O" else to_array(x)
    if source.shape == (0, 0):
        return outputs(nargout, source.copy(), np.zeros((0, 0)))
    places = pair.only(0, shared=False)
    pair = pair._replace(members=_members(source, "rows" in pair.options, "setdiff"))
    positions = places + 1.0
    if not source.size or (source.size == 1 and not places.size):
        positions = np.zeros((source.size, 0))
    return outputs(nargout, pair.result(places, is_row(source)), positions)


@builtin(type_rule=set_operation, effects=PURE)
def setxor(x: Value, y: Value, *args: Value, nargout: int = 1) -> Value:
    """The elements that are in just one of the sets, and where they come from."""
    pair = _pair(x, y, args, "setxor")
    sides = [side for side in (pair.a, pair.b) if side.size]
    if len(sides) < 2 and nargout < 2 and "rows" not in pair.options:
        return unique(y if not pair.a.size else x, *args)
    is_across = bool(sides) and all(map(is_row, sides))
    in_a, in_b = pair.only(0, shared=False), pair.only(1, shared=False)
    return outputs(nargout, *pair.joined(in_a, in_b, is_across))
