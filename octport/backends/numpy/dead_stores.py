"""Removal of the assignments whose every read was folded away.

options = optimset("MaxIter", 400)         is removed once `fminunc` has the number itself
"""

from collections import Counter
from collections.abc import Callable
from functools import partial

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import TRAILING
from octport.backends.numpy import integers, variables
from octport.backends.numpy.scope import Scope, Storage


def _get_removable_target(line: Line) -> Storage | None:
    if line.keyword or not line.code or line.code[:2] != ("binary", "="):
        return None
    target, value = line.code.parts
    return variables.get_storage_of(target) if integers.is_pure(value) else None


def _defines(storages: set[Storage], line: Line) -> bool:
    return _get_removable_target(line) in storages


def _is_self_assignment(line: Line) -> bool:
    """Such as `v = v(:)` gives, between two webs of one name."""
    match line.code:
        case Code("binary", "=", (Code("atom", target), Code("atom", value))):
            return target == value
    return False


def _remove_lines(lines: list[Line], is_removed: Callable[[Line], bool]) -> list[Line]:
    kept, is_after_removal = [], False
    for line in lines:
        if is_removed(line):
            is_after_removal = True
            continue
        keyword = "#" if is_after_removal and line.keyword == TRAILING else line.keyword
        body = line.body and _remove_lines(line.body, is_removed)
        kept.append(line._replace(keyword=keyword, body=body))
        is_after_removal = False
    return kept


def remove_dead_stores(scope: Scope, lines: list[Line]) -> list[Line]:
    """A variable that the source never reads stays, since its author wrote it."""
    while not scope.function.exports_variables:
        mentions = Counter(map(variables.get_storage_of, py.find_atoms(lines)))
        definitions = Counter(map(_get_removable_target, py.flatten_lines(lines)))
        dead = {
            storage
            for storage, count in definitions.items()
            if storage
            and count == mentions[storage]
            and storage.web.reads
            and not (storage.web.is_parameter or variables.is_shared(scope, storage.web.name))
        }
        if not dead:
            break
        lines = _remove_lines(lines, partial(_defines, dead))
    return _remove_lines(lines, _is_self_assignment)
