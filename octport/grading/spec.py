"""The specification of one graded function: its reference, its cases and its acceptance rule."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from octport.runtime.values import Array, Value, from_array, to_array

# Arguments in order, by the reference's names. Vectors are 1-D, and counts and labels are `int`.
type Case = dict[str, Any]
type CaseGenerator = Callable[[Generator], Case]
type Outputs = tuple[Array, ...]
# The explanation of each common mistake, and an implementation that makes it.
type Mistakes = dict[str, Callable[..., Any]]


@dataclass(frozen=True)
class Tolerance:
    """The permitted error of an entry is the sum of the three terms."""

    relative: float = 1e-7  # times the expected entry
    normwise: float = 1e-10  # times the largest expected entry, for entries that cancel to zero
    absolute: float = 0  # only for outputs whose range does not depend on the input's scale

    def match_entries(self, actual: Array, expected: Array) -> Array:
        """A mask of the entries within tolerance. The shapes must be equal."""
        floor = self.absolute + self.normwise * np.abs(expected).max(initial=0)
        return np.isclose(actual, expected, rtol=self.relative, atol=floor)


@dataclass(eq=False)
class ExerciseSpec:
    exercise: str
    reference: Callable[..., Any]
    output_names: tuple[str, ...]
    # The first has the course's own sizes, as far as students hard-code them. A generator that is
    # listed repeatedly yields the same case each time, which samples a random function.
    generators: Sequence[CaseGenerator]
    # Cases at the edges of the domain, by a description that completes "it is wrong with ...".
    edge_generators: Mapping[str, CaseGenerator] = field(default_factory=dict)
    mistakes: Mistakes = field(default_factory=dict)
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)  # by output name
    # Replaces `reference` where that needs files or optional libraries.
    compute_expected: Callable[..., Any] | None = None
    # `normalize_outputs(case, actual, expected)` maps equivalent results to the reference's form.
    normalize_outputs: Callable[[Case, Outputs, Outputs], Outputs] | None = None
    # Validators replace the comparison. They return what is wrong, or "". The first takes
    # `(case, *outputs)`; the second takes all cases and their outputs, once each has passed.
    validate_outputs: Callable[..., str] | None = None
    validate_sample: Callable[[Sequence[Case], Sequence[Outputs]], str] | None = None
    # The text of each file that the function reads, by file name. It replaces the student's own.
    fixtures: Mapping[str, str] = field(default_factory=dict)
    # The edge cases that lie outside the exercise's statement. A fault in these is only reported.
    advisory_edges: tuple[str, ...] = ()
    is_shared: bool = False  # other exercises hand out a function of this name
    provided_outputs: tuple[str, ...] = ()  # those that the template computes
    template_values: tuple[float, ...] = ()  # what it returns, if neither zeros nor an argument

    @property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def label(self) -> str:
        return f"{self.exercise}/{self.name}"

    @cached_property
    def parameter_names(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    @cached_property
    def cases(self) -> list[Case]:
        """The ordinary cases and then the edge cases, identical in every run."""
        generators = [*self.generators, *self.edge_generators.values()]
        cases = (
            generate(np.random.default_rng(generators.index(generate))) for generate in generators
        )
        return [{name: case[name] for name in self.parameter_names} for case in cases]

    @cached_property
    def expected(self) -> list[Outputs]:
        compute = self.compute_expected or self.reference
        return [to_outputs(compute(**case)) for case in self.cases]

    def get_edge_description(self, case_index: int) -> str | None:
        """None for an ordinary case."""
        edge_index = case_index - len(self.generators)
        return list(self.edge_generators)[edge_index] if edge_index >= 0 else None

    def get_tolerance(self, output_index: int) -> Tolerance:
        return self.tolerances.get(self.output_names[output_index], Tolerance())


def to_outputs(result: Any) -> Outputs:
    values = result if isinstance(result, tuple) else (result,)
    return tuple(np.asarray(value, dtype=float) for value in values)


def to_octave_arguments(args: Iterable[Value]) -> list[Value]:
    """Integers become doubles, and vectors become columns."""
    return [from_array(to_array(arg)) for arg in args]
