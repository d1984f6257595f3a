"""Running a port so that each step starts from Octave's state.

Octave logs every float that it assigns. When the port assigns a value that is within rounding
error of a logged one, it continues with the logged one. Rounding errors then cannot accumulate, so
a port that performs the same computation reproduces even a chaotic result, and any other does not.

Values are matched by magnitude alone. A wrong match moves a value by a rounding error, so the
method needs no correspondence between the two programs' names, loops or array layouts.
"""

import ast
import builtins
import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from octport.check.tolerances import SINGLE_TOLERANCE, TOLERANCE
from octport.runtime.values import Array, Value

# Cancellation leaves an error of the size that a value had before it shrank. So the tolerance of an
# assignment is relative to the largest magnitude that it has produced, up to a relative limit.
STEP_TOLERANCE = 1e-12
MAX_RELATIVE_ERROR = 1e-6
MAX_ARRAY_SIZE = 2**16
_MAX_TOTAL_SIZE = 2**26
_SAMPLE_SIZE = 64
_DRIFT_FACTOR = 100
_HOOK = "__octport_replay_step__"
# These return a whole array of which only their arguments are new.
_GROWTH_FUNCTION = re.compile(r"assign\w*|append|insert|extend|\w*stack|\w*cat|concatenate")


class StepLog(NamedTuple):
    magnitudes: Array  # sorted and distinct
    step_count: int
    is_complete: bool  # no value was too large or too late to log


class Divergence(NamedTuple):
    """The first value assigned to one of Octave's variables that Octave never computed."""

    file_name: str
    line: int
    name: str
    execution: int  # of this assignment, from 1
    value: float


@dataclass
class ReplaySummary:
    step_count: int = 0  # the assignments whose value was replaced
    divergence: Divergence | None = None
    has_drifted: bool = False  # an error grew gradually, in state that the hooks do not reach


@dataclass
class _Site:
    """An expression of the port whose value is replayed."""

    file_name: str
    line: int
    name: str  # the variable that it assigns, if any
    relative_tolerance: float
    execution_count: int = 0
    match_count: int = 0
    max_magnitude: float = 0.0


class StepReplay:
    def __init__(self, log: StepLog, variable_names: frozenset[str]) -> None:
        self.summary = ReplaySummary()
        self._magnitudes = np.concatenate([[0.0], log.magnitudes, [np.inf]])
        self._scalars = self._magnitudes.data  # bisect reads this faster than an array
        self._variable_names = variable_names
        self._sites: list[_Site] = []
        self._remaining_size = _MAX_TOTAL_SIZE

    def install(self, directory: Path) -> None:
        """Rewrite the Python files of the scratch `directory`. No line changes its number."""
        setattr(builtins, _HOOK, self.replay_step)
        for file in directory.rglob("*.py"):
            source = file.read_bytes()
            try:
                tree = ast.parse(source.decode("utf-8-sig"))
            except SyntaxError, ValueError:
                continue  # running the file reports the error
            lines = source.removeprefix(b"\xef\xbb\xbf").splitlines(keepends=True)
            for line, column, _, code in sorted(self._generate_hooks(tree, file), reverse=True):
                text = lines[line - 1]
                lines[line - 1] = text[:column] + code.encode() + text[column:]
            file.write_bytes(b"".join(lines))

    def _generate_hooks(self, tree: ast.Module, file: Path) -> Iterator[tuple[int, int, int, str]]:
        """Line, column, order among the insertions at that position, and code."""
        loops = (node for node in ast.walk(tree) if isinstance(node, ast.For | ast.While))
        in_loop = {node for loop in loops for node in ast.walk(loop)}
        for node, name in _find_steps(tree):
            is_library_call = node not in in_loop and _has_call(node)
            site = _Site(file.name, node.lineno, name, TOLERANCE if is_library_call else 0.0)
            self._sites.append(site)
            call = f"{_HOOK}({len(self._sites) - 1}, "
            end = (node.end_lineno or 0, node.end_col_offset or 0)
            if isinstance(node, ast.AugAssign):
                target = ast.unparse(node.target)
                yield (*end, 1, f"; {target} = {call}{target})")
            else:
                yield (node.lineno, node.col_offset, 0, f"{call}(")
                yield (*end, 0, "))")

    def replay_step(self, site_index: int, value: Value) -> Value:
        site = self._sites[site_index]
        site.execution_count += 1
        return self._replay_value(site, value)

    def _replay_value(self, site: _Site, value: Value) -> Value:
        if type(value) in (float, np.float64):
            return self._replay_scalar(site, value)
        if isinstance(value, complex):
            parts = (self._replay_scalar(site, part) for part in (value.real, value.imag))
            return type(value)(complex(*parts))
        if isinstance(value, np.float32):
            return self._replay_value(site, np.array([value]))[0]
        if type(value) is tuple:
            return tuple(self._replay_value(site, item) for item in value)
        # In place, so that views of the array stay views.
        is_array = isinstance(value, np.ndarray) and value.flags.writeable and value.ndim > 0
        if is_array and value.dtype.kind in "fc" and 0 < value.size <= MAX_ARRAY_SIZE:
            for part in (value.real, value.imag) if value.dtype.kind == "c" else (value,):
                self._replay_array(site, np.asarray(part))
        return value

    def _replay_scalar(self, site: _Site, value: float) -> float:
        magnitude = abs(float(value))
        if not math.isfinite(magnitude):
            return value
        site.max_magnitude = max(site.max_magnitude, magnitude)
        if magnitude.is_integer():  # labels and counts stay exact
            return value
        index = bisect_left(self._scalars, magnitude)  # type: ignore[arg-type]
        below, above = self._scalars[index - 1], self._scalars[index]
        nearest = below if magnitude - below < above - magnitude else above
        tolerance = min(
            max(STEP_TOLERANCE * site.max_magnitude, site.relative_tolerance * magnitude),
            MAX_RELATIVE_ERROR * magnitude,
        )
        error = abs(nearest - magnitude)
        if error > tolerance:
            self._record_mismatch(site, value, error <= _DRIFT_FACTOR * tolerance)
            return value
        site.match_count += 1
        self.summary.step_count += error > 0
        return type(value)(math.copysign(nearest, value))

    def _replay_array(self, site: _Site, array: Array) -> None:
        magnitudes = np.abs(array, dtype=float)
        magnitudes[~np.isfinite(magnitudes)] = 0
        site.max_magnitude = max(site.max_magnitude, magnitudes.max())
        relative = SINGLE_TOLERANCE if array.dtype == np.float32 else site.relative_tolerance
        tolerances = np.minimum(
            np.maximum(STEP_TOLERANCE * site.max_magnitude, relative * magnitudes),
            MAX_RELATIVE_ERROR * magnitudes,
        )
        if array.size > _SAMPLE_SIZE:
            # Octave computed no such array, so the entries that match do so by chance.
            sample = slice(None, None, array.size // _SAMPLE_SIZE)
            errors = self._find_nearest(magnitudes.flat[sample])[1]
            if (is_mismatch := errors > tolerances.flat[sample]).sum() > (errors > 0).sum() / 2:
                return self._record_mismatch(site, array.flat[sample][is_mismatch][0], False)
        self._remaining_size -= array.size
        if self._remaining_size < 0:
            self.summary.has_drifted = True
            return None
        nearest, errors = self._find_nearest(magnitudes)
        if (is_mismatch := errors > tolerances).any():
            is_near = bool((errors <= _DRIFT_FACTOR * tolerances).all())
            self._record_mismatch(site, array[is_mismatch][0], is_near)
        else:
            site.match_count += 1
        if (is_replaced := (errors > 0) & ~is_mismatch).any():
            self.summary.step_count += 1
            np.copyto(array, np.copysign(nearest, array), where=is_replaced)
        return None

    def _find_nearest(self, magnitudes: Array) -> tuple[Array, Array]:
        """The nearest logged magnitudes and their distances, which are 0 for integers."""
        indices = self._magnitudes[1:].searchsorted(magnitudes)
        below, above = self._magnitudes[indices], self._magnitudes[indices + 1]
        nearest = np.where(magnitudes - below < above - magnitudes, below, above)
        return nearest, np.abs(nearest - magnitudes) * (magnitudes != magnitudes.round())

    def _record_mismatch(self, site: _Site, value: float, is_near: bool) -> None:
        is_first = site.match_count + 1 == site.execution_count
        self.summary.has_drifted |= bool(is_first and is_near and site.match_count > 2)
        if site.name in self._variable_names and not self.summary.divergence:
            self.summary.divergence = Divergence(
                site.file_name, site.line, site.name, site.execution_count, float(value)
            )


def _find_steps(tree: ast.Module) -> Iterator[tuple[ast.expr | ast.AugAssign, str]]:
    """The nodes whose value may be stored, each with the variable that it is assigned to."""
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(target=target) if not _has_call(target):
                yield node, _get_target_name(target)
            case ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target, _, value):
                yield from ((step, _get_target_name(target)) for step in _split_value(value))
            case ast.Return(value) | ast.Lambda(_, value) | ast.Yield(value):
                yield from ((step, "") for step in _split_value(value))
            case ast.NamedExpr(_, value) | ast.ListComp(value) | ast.GeneratorExp(value):
                yield from ((step, "") for step in _split_value(value))
            case ast.For(iter=ast.Call() as value):
                yield from ((step, "") for step in _split_value(value))
            case ast.Expr(ast.Call() as value) if _is_growth_call(value):
                yield from ((step, "") for step in _split_value(value))


def _split_value(value: ast.expr | None) -> Iterator[ast.expr]:
    if isinstance(value, ast.Tuple | ast.List):
        yield from (step for item in value.elts for step in _split_value(item))
    elif isinstance(value, ast.Call) and _is_growth_call(value):
        yield from (step for argument in value.args for step in _split_value(argument))
    elif isinstance(value, ast.BinOp | ast.UnaryOp | ast.Call | ast.IfExp):
        yield value


def _is_growth_call(call: ast.Call) -> bool:
    return bool(_GROWTH_FUNCTION.fullmatch(getattr(call.func, "attr", "")))


def _has_call(root: ast.AST) -> bool:
    return any(isinstance(node, ast.Call) for node in ast.walk(root))


def _get_target_name(target: ast.expr) -> str:
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return target.id if isinstance(target, ast.Name) else ""
