"""Inputs to try on a function that no script calls, the most plausible first."""

import heapq
import re
from collections.abc import Iterator

import numpy as np

from octport.bridge import FunctionHandle
from octport.check.functions.cases import Case
from octport.check.functions.signature import Signature, is_handle_name
from octport.runtime.values import Value, cell_array

_M, _N = 7, 3
_SHAPES = {
    "column": (_M, 1),
    "short column": (_N, 1),
    "row": (1, _M),
    "short row": (1, _N),
    "matrix": (_M, _N),
    "square": (_N, _N),
}
_VECTORS = ["column", "short column", "row", "short row"]
_COUNT = re.compile(r"[ijkmnKN]$|num|n_|count|.*iter|.*steps|.*size|degree|dim|max")
_SCALAR = re.compile(r"alpha|lambda|sigma$|rate|eps|tol|h$|dt$|[a-z][0]$")
_TOLERANCE = re.compile("tol|eps", re.IGNORECASE)
_ITERATION_LIMIT = re.compile("max|iter", re.IGNORECASE)
_TEXT_PARSERS = {"str2num", "str2double", "bin2dec", "hex2dec"}
_SYSTEM_VECTORS = ["short column", "column", "short row", "scalar"]
_LINEAR_SYSTEM_KINDS = {"A": ["square", "matrix"]} | dict.fromkeys(("b", "x0"), _SYSTEM_VECTORS)
_TEXT = re.compile(r"s$|str|text|word|name|.*_contents|msg|message")


def generate_guesses(signature: Signature, limit: int = 150) -> Iterator[Case]:
    names = signature.named_parameters or (["x"] if signature.parameters else [])
    options = [_rank_kinds(signature, name) for name in names]
    # Each step down one parameter's list costs the same, so this walks outward from the best.
    start = (0,) * len(names)
    queue, seen = [(0, start)], {start}
    while queue and len(seen) - len(queue) < limit:
        cost, choice = heapq.heappop(queue)
        random = np.random.default_rng(0)
        args = [
            _build_value(signature, name, kinds[index], position, random)
            for position, (name, kinds, index) in enumerate(
                zip(names, options, choice, strict=True)
            )
        ]
        yield Case(tuple(args), "a guessed input" if args else "a call with no arguments")
        for position, index in enumerate(choice):
            successor = (*choice[:position], index + 1, *choice[position + 1 :])
            if index + 1 < len(options[position]) and successor not in seen:
                seen.add(successor)
                heapq.heappush(queue, (cost + 1, successor))


def guess_argument(signature: Signature, position: int) -> Value:
    name = signature.get_parameter_name(position)
    return _build_value(
        signature, name, _rank_kinds(signature, name)[0], position, np.random.default_rng(0)
    )


def _rank_kinds(signature: Signature, name: str) -> list[str]:
    if name in signature.arities and is_handle_name(name):
        return ["handle", "column"]
    if {"A", "b"} <= set(signature.parameters) and name in _LINEAR_SYSTEM_KINDS:
        return _LINEAR_SYSTEM_KINDS[name]
    if name in signature.matrix_names:
        return ["matrix", "square"]
    arrays = ["matrix", "square", *_VECTORS]
    if not name[0].isupper():
        arrays = [*_VECTORS[:2], *arrays[:2], *_VECTORS[2:]]
    parses_text = bool(signature.called_names & _TEXT_PARSERS)
    texts = ["digits"] * parses_text + ["text", "cell"]
    if name in signature.array_names:
        kinds = [*arrays, "labels", *(["handle"] if name in signature.arities else [])]
        return texts + kinds if _TEXT.match(name) or parses_text else kinds + texts
    if _TOLERANCE.match(name):
        return ["scalar"]
    if _ITERATION_LIMIT.search(name) and any(map(_TOLERANCE.match, signature.parameters)):
        return ["iteration limit", "count"]
    if name in signature.count_names:
        return ["count", "labels"]
    if _COUNT.match(name):
        return ["count", "scalar", *arrays]
    if _SCALAR.match(name):
        return ["scalar", *arrays]
    if _TEXT.match(name):
        return ["text", "scalar", *arrays]
    if len(name) == 1 and name in "abcdpqr":
        return ["scalar", *arrays, *texts]
    return [*arrays[:2], "scalar", *arrays[2:], *texts]


def _build_value(
    signature: Signature, name: str, kind: str, position: int, random: np.random.Generator
) -> Value:
    match kind:
        case "count":
            return float(_N)
        case "iteration limit":
            return 100.0
        case "digits":
            return "1011"
        case "scalar":
            is_rate = re.match("alpha|rate|h$|dt$", name)
            return 1e-6 if _TOLERANCE.match(name) else 0.125 if is_rate else 0.25 + position
        case "labels":
            return np.resize(np.arange(1.0, _N + 1), (_M, 1))
        case "text":
            return min(signature.constants.strings, default="The cat, 2 dogs and a Bird")
        case "cell":
            return cell_array(["pear", "Apple", "fig"])
        case "handle":
            if signature.arities[name] > 1:
                return FunctionHandle("@(t, y, varargin) sin(t) - y / 2")
            return FunctionHandle("@(x) 2 * x" if re.match("d|fp", name) else "@(x) x .^ 2 - 2")
    array = random.uniform(0.1, 2, _SHAPES[kind]).round(2)
    return array + 5 * np.eye(_N) if kind == "square" else array
