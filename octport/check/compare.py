"""Is a Python value the same as an Octave value?

This uses none of the runtime's conversions or numerics, so a bug there cannot hide itself.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from types import SimpleNamespace
from typing import Any

import numpy as np

from octport.check.causes import Cause, Diagnosis
from octport.check.diagnose import diagnose_shape, diagnose_values
from octport.check.forms import (
    as_characters,
    as_fields,
    as_items,
    as_numbers,
    decode_lines,
    describe_value,
    fit_shape,
    get_class_name,
    get_value_kind,
    is_null_matrix,
    to_octave_shape,
)
from octport.check.results import Entry, Finding, Verdict, format_count, get_worst_verdict
from octport.check.tolerances import TOLERANCE, EntryComparison, compare_entries
from octport.runtime.values import Array, Struct, Value

PerturbedRuns = Sequence[Value] | Callable[[], Sequence[Value]]
Runs = Callable[[], list[Value]]


@dataclass
class Comparison:
    """`findings` says what differs and gives the evidence for what is sensitive."""

    findings: list[Finding] = field(default_factory=list)
    exact: bool = True
    entries: int = 0
    largest_error: float = 0.0  # relative, among the entries that pass the plain test
    skipped: list[str] = field(default_factory=list)  # function handles, which hold no data

    @property
    def verdict(self) -> Verdict:
        if self.skipped and not self.entries and not self.findings:
            return Verdict.UNCHECKED
        start = Verdict.IDENTICAL if self.exact else Verdict.CLOSE
        return get_worst_verdict([start, *(finding.verdict for finding in self.findings)])


def assert_same(python_value: Value, octave_value: Value, *, nudged: PerturbedRuns = ()) -> Verdict:
    """Raise an `AssertionError` that explains any difference; else return the verdict.

    `nudged` holds Octave's answers for inputs moved by one ulp, or is a function
    that gets them when they are needed. They measure rounding noise and sensitivity.
    """
    __tracebackhide__ = True
    comparison = compare(python_value, octave_value, perturbed=nudged)
    if comparison.verdict is Verdict.UNCHECKED:
        raise AssertionError("function handles cannot be compared: compare what they return")
    if not comparison.verdict.passes:
        wrong = [item.describe() for item in comparison.findings if not item.verdict.passes]
        more = [f"and {len(wrong) - 10} more"] if len(wrong) > 10 else []
        raise AssertionError("\n".join(["Python differs from Octave", *wrong[:10], *more]))
    return comparison.verdict


def compare(
    python: Value,
    octave: Value,
    name: str | Sequence[str] = "",
    *,
    perturbed: PerturbedRuns = (),
    jumps: bool = False,
) -> Comparison:
    """Compare one value, or a tuple of outputs, for which `name` may be a list.

    A callable `perturbed` is called at most once, and only if the plain test fails. Perturbation
    also breaks ties, and a port must round 2.5 as Octave does. So answers that flip between a
    few values (counts, labels, shapes, text) excuse nothing unless `jumps` is set, which is
    sound only if the perturbation left exact inputs alone.
    """
    runs = cache(lambda: list(perturbed() if callable(perturbed) else perturbed))
    comparer = _Comparer(Comparison(), jumps)
    if isinstance(octave, tuple):
        comparer.compare_outputs(python, octave, [] if isinstance(name, str) else name, runs)
    else:
        comparer.compare_value(python, octave, name if isinstance(name, str) else name[0], runs)
    return comparer.result


def perturb_inputs(value: Value, random: np.random.Generator, *, exact: bool = True) -> Value:
    """A copy of `value` with every nonzero float moved one ulp up or down.

    An integer scalar is left alone, since it may be a count. With `exact` off, so is every number
    that is a multiple of 1/1024, such as a label or a half.
    """
    if isinstance(value, tuple | list):
        return type(value)(perturb_inputs(item, random, exact=exact) for item in value)
    if isinstance(value, Struct):
        return Struct(
            **{key: perturb_inputs(item, random, exact=exact) for key, item in vars(value).items()}
        )
    if not isinstance(value, float | complex | np.inexact | np.ndarray):
        return value
    array = np.array(value)
    if array.dtype.kind == "O":
        for index in np.ndindex(array.shape):
            array[index] = perturb_inputs(array[index], random, exact=exact)
    elif array.dtype.kind in "fc":
        for part in (array.real, array.imag) if array.dtype.kind == "c" else (array,):
            with np.errstate(all="ignore"):
                is_perturbed = np.isfinite(part) & (part != 0)
                if not exact:
                    is_perturbed &= part * 1024 % 1 != 0
                elif array.size == 1:
                    is_perturbed &= part % 1 != 0
                direction = random.choice([-np.inf, np.inf], part.shape).astype(part.dtype)
                np.copyto(part, np.nextafter(part, direction), where=is_perturbed)
    return array if isinstance(value, np.ndarray) else array[()]


@dataclass
class _Comparer:
    result: Comparison
    jumps: bool

    def add_difference(
        self,
        path: str,
        message: str,
        diagnosis: Diagnosis | None = None,
        is_explained: bool = False,
    ) -> None:
        if is_explained:
            message += "; Octave's own answer changes too when its inputs move by one ulp"
        verdict = Verdict.SENSITIVE if is_explained else Verdict.DIFFERS
        self.result.findings.append(
            Finding(path, message, verdict, diagnosis=None if is_explained else diagnosis)
        )

    def compare_outputs(
        self, python: Value, octave: tuple, names: Sequence[str], runs: Runs
    ) -> None:
        has_several = isinstance(python, tuple) or (isinstance(python, list) and len(octave) > 1)
        actual = python if has_several else (python,)
        if len(actual) != len(octave):
            given = format_count(len(actual), "output")
            return self.add_difference("", f"Python gives {given} and Octave {len(octave)}")
        for position, (actual_item, expected) in enumerate(zip(actual, octave, strict=True)):
            label = names[position] if position < len(names) else f"output {position + 1}"
            self.compare_value(actual_item, expected, label, _select_part(runs, position))

    def compare_value(self, python: Value, octave: Value, path: str, runs: Runs) -> None:
        kind = get_value_kind(octave)
        if kind == "function handle" and callable(python):
            self.result.skipped.append(path)
        elif kind == "nothing" and python is None:
            self.result.entries += 1
        elif kind == "struct" and (fields := as_fields(python)) is not None:
            expected = as_fields(octave) or {}
            if isinstance(python, SimpleNamespace):  # it may lack a field that was never set
                fields = {key: None for key in expected if is_null_matrix(expected[key])} | dict(
                    fields
                )
            self.compare_fields(fields, expected, path, runs)
        elif kind == "text" and (text := as_characters(python)) is not None:
            self.compare_text(python, text, octave, path, runs)
        elif kind == "cell array" and (items := as_items(python, octave)) is not None:
            self.compare_items(items, as_items(octave, octave), path, "{}", runs)
        elif kind == "struct array" and (items := as_items(python, octave)) is not None:
            self.compare_items(items, as_items(octave, octave), path, "()", runs)
        elif kind == "numbers" and (array := as_numbers(python)) is not None:
            self.compare_numbers(array, as_numbers(octave), path, runs)
        else:
            self.add_difference(
                path, f"Python has {describe_value(python)} and Octave has {describe_value(octave)}"
            )

    def compare_member(self, python: Value, octave: Value, path: str, runs: Runs) -> None:
        if python is None and is_null_matrix(octave):  # a field or a cell that was never set
            python, self.result.exact = octave, False
        self.compare_value(python, octave, path, runs)

    def compare_fields(self, actual: Mapping, expected: Mapping, path: str, runs: Runs) -> None:
        self.result.entries += not expected
        for key in {**expected, **actual}:
            label = f"{path}.{key}" if str(key).isidentifier() else f"{path}({key!r})"
            if key in actual and key in expected:
                inner = _select_part(lambda: [as_fields(run) for run in runs()], key)
                self.compare_member(actual[key], expected[key], label, inner)
            else:
                self.add_difference(
                    label, f"only {'Python' if key in actual else 'Octave'} has this field"
                )

    def align_shape(self, actual: Array, expected: Array, path: str, runs: Runs) -> Array | None:
        """`actual` in Octave's shape, or None after reporting that it has another."""
        if (fitted := fit_shape(actual, expected.shape)) is not None:
            self.result.entries += not expected.size
            return fitted
        is_unstable = self.jumps and any(
            isinstance(run, np.ndarray)
            and to_octave_shape(run.shape) != to_octave_shape(expected.shape)
            for run in runs()
        )
        size = "x".join(map(str, to_octave_shape(expected.shape)))
        message = f"the shape is {actual.shape} in Python and {size} in Octave"
        self.add_difference(
            path, message, diagnose_shape(actual, np.atleast_2d(expected)), is_unstable
        )
        self.result.findings[-1].is_shape_mismatch = True
        return None

    def compare_items(
        self, actual: Array, expected: Any, path: str, brackets: str, runs: Runs
    ) -> None:
        if (fitted := self.align_shape(actual, expected, path, runs)) is None:
            return
        get_perturbed = cache(lambda: [as_items(run, run) for run in runs()])
        for position in range(expected.size):
            index = np.unravel_index(position, expected.shape, order="F")
            label = f"{path}{brackets[0]}{position + 1}{brackets[1]}"
            self.compare_member(
                fitted[index], expected[index], label, _select_part(get_perturbed, index)
            )

    def compare_text(
        self, python: Value, actual: Array, octave: Value, path: str, runs: Runs
    ) -> None:
        expected: Any = as_characters(octave)
        self.result.entries += 1
        lines, expected_item = decode_lines(actual), decode_lines(expected)
        if actual.size == expected.size == 0:
            self.result.exact &= isinstance(python, str) or actual.shape == expected.shape
        elif actual.shape != expected.shape or lines != expected_item:
            is_unstable = self.jumps and any(
                (other := as_characters(run)) is not None and decode_lines(other) != expected_item
                for run in runs()
            )
            self.add_difference(
                path,
                describe_text_difference("\n".join(lines), "\n".join(expected_item)),
                is_explained=is_unstable,
            )

    def compare_numbers(self, actual: Array, expected: Any, path: str, runs: Runs) -> None:
        if (fitted := self.align_shape(actual, expected, path, runs)) is None:
            return
        expected = expected.reshape(fitted.shape)

        def get_perturbed() -> list[Array]:
            arrays = [array for run in runs() if (array := as_numbers(run)) is not None]
            return [
                item for array in arrays if (item := fit_shape(array, expected.shape)) is not None
            ]

        result = self.result
        result.entries += expected.size
        same_class = get_class_name(actual) == get_class_name(expected)
        if fitted.dtype == expected.dtype and fitted.tobytes() == expected.tobytes():
            result.exact &= same_class
            return
        if get_class_name(actual) in ("single", "half") and get_class_name(expected) == "double":
            message = f"the class is {actual.dtype} in Python and double in Octave"
            return self.add_difference(path, message, Diagnosis(Cause.SINGLE_PRECISION))
        if same_class and fitted.dtype == expected.dtype == float and expected.size == 1:
            actual_item, expected_item = (
                fitted.item(),
                expected.item(),
            )  # the commonest case, without NumPy's cost
            if 0 < abs(actual_item - expected_item) <= TOLERANCE * abs(expected_item) < math.inf:
                result.exact = False
                result.largest_error = max(
                    result.largest_error, abs(actual_item / expected_item - 1)
                )
                return
        entries = compare_entries(fitted, expected, get_perturbed, self.jumps)
        zero = expected == 0
        same_zeros = (np.signbit(fitted[zero].real) == np.signbit(expected[zero].real)).all()
        result.exact &= bool(same_class and same_zeros and not entries.unequal.any())
        plain = entries.relative_error[entries.relative_error < 1e-5]
        result.largest_error = max(result.largest_error, float(plain.max(initial=0)))
        if entries.wrong.any() or entries.sensitive.any():
            result.findings.append(_describe_entries(path, actual, fitted, expected, entries))


def _describe_entries(
    path: str, original: Array, actual: Array, expected: Array, entries: EntryComparison
) -> Finding:
    differs = entries.wrong.any()
    mask = entries.wrong if differs else entries.sensitive
    position = np.where(mask, np.nan_to_num(entries.relative_error), -1).argmax()
    index = np.unravel_index(position, expected.shape)
    actual_item, expected_item = (repr(array[index].item()) for array in (actual, expected))
    finding = Finding(path, f"Python has {actual_item} and Octave has {expected_item}")
    if expected.size > 1:
        count = int(mask.sum())
        finding.message = (
            f"{count:,} of {expected.size:,} entries differ{'s' if count == 1 else ''}"
        )
        subscript = ", ".join(str(item + 1) for item in index)
        python_subscript = ", ".join(map(str, np.unravel_index(position, original.shape)))
        finding.entry = Entry(f"({subscript})", f"[{python_subscript}]", expected_item, actual_item)
    if differs:
        finding.diagnosis = diagnose_values(actual, expected, mask)
    else:
        finding.verdict = Verdict.SENSITIVE
        finding.message += (
            f"; the error is {entries.absolute_error[index]:.2g}, and Octave's own answer moves by "
            f"{entries.spread[index]:.2g} when its inputs move by one ulp"
        )
    return finding


def describe_text_difference(python: str, octave: str) -> str:
    """The first line on which two texts differ, cut down to the column where they do."""
    rows = zip_longest(python.split("\n"), octave.split("\n"))
    unequal = ((number, row) for number, row in enumerate(rows, 1) if row[0] != row[1])
    number, (actual, expected) = next(unequal, (1, (python, octave)))
    columns = enumerate(zip_longest(actual or "", expected or ""))
    start = max(next((column for column, pair in columns if pair[0] != pair[1]), 0) - 40, 0)
    actual_item, expected_item = (
        "no such line" if line is None else "..." * bool(start) + repr(line[start : start + 100])
        for line in (actual, expected)
    )
    location = f"on line {number}, " if "\n" in python or "\n" in octave else ""
    return f"{location}Python has {actual_item} and Octave has {expected_item}"


def _select_part(runs: Runs, key: Any) -> Runs:
    """The same part of each perturbed run that has it."""

    def parts() -> list[Value]:
        matches = []
        for run in runs():
            try:
                matches.append(run[key])
            except LookupError, TypeError:
                continue
        return matches

    return parts
