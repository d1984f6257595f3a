"""Inputs made from a real call, chosen so that a wrong port cannot agree by luck."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from octport.check.functions.cases import (
    Case,
    InputCategory,
    as_integer_scalar,
    as_matrix,
    is_integer_valued,
    is_vector,
)
from octport.check.functions.signature import Signature
from octport.check.functions.sizes import Plan, Sizes
from octport.runtime.values import Array, Struct, Value

Shape = tuple[int, ...]
Draw = Callable[[np.random.Generator, Shape], Array]

# All near 1, since a saturated sigmoid or a diverged descent is the same in any port.
VALUE_STYLES: dict[str, Draw] = {
    "other values": lambda random, shape: random.normal(0.1, 1, shape),
    "positive values": lambda random, shape: random.uniform(0.2, 2.5, shape),
    "values between 0 and 1": lambda random, shape: random.uniform(0.02, 0.98, shape),
    "negative values": lambda random, shape: -random.uniform(0.2, 2.5, shape),
    "some zeros": lambda random, shape: random.normal(0, 1, shape) * (random.random(shape) < 0.7),
    "ties": lambda random, shape: random.integers(-1, 3, shape).astype(float),
    "halves": lambda random, shape: random.integers(-5, 6, shape) / 2,
}
_LARGE_CALL_SIZE = 20_000  # entries; such a call is varied mostly at smaller sizes
MAX_SHORT_COUNT = 30
_MAX_BASE_COUNT = 3
_ARGUMENT_COUNT_TESTS = {"nargin", "exist"}
_MAX_CONSTANT_COUNT = 30
_SHAPE_TESTS = {"isscalar", "isvector", "isrow", "iscolumn"}


def rank_bases(real_cases: Sequence[Case]) -> list[Case]:
    """A few real calls with distinct shapes. The first shows best how its sizes are related."""
    distinct = {tuple(map(_get_shape, case.args)): case for case in reversed(real_cases)}
    ranked = sorted(distinct.values(), key=lambda case: (-_count_dimensions(case), case.size))
    return ranked[:_MAX_BASE_COUNT]


def generate_variations(signature: Signature, bases: Sequence[Case]) -> list[Case]:
    """Always the same ones, ordered by category."""
    with np.errstate(all="ignore"):
        cases = [
            case
            for rank, base in enumerate(bases)
            for case in VariationGenerator(signature, base, rank).generate_cases(rank == 0)
        ]
    return sorted(cases, key=lambda case: case.category)


def _get_shape(value: Value) -> object:
    array = as_matrix(value)
    return type(value) if array is None else array.shape


def _count_dimensions(case: Case) -> int:
    arrays = [array for arg in case.args if (array := as_matrix(arg)) is not None]
    return len(case.args) + sum(size > 1 for array in arrays for size in array.shape)


class VariationGenerator:
    def __init__(self, signature: Signature, base: Case, seed: int = 0) -> None:
        self.signature, self.base = signature, base
        self.random = np.random.default_rng(seed)
        self.sizes = Sizes(signature, base.args)
        self.labels = {
            position: values
            for position in range(len(base.args))
            if (values := self._find_labels(position)) is not None
        }
        # A count of labels is a size too, though no array has it.
        self.label_counts = {int(values.max()) for values in self.labels.values()}

    def generate_cases(self, is_thorough: bool) -> Iterator[Case]:
        same, small = self.plan_same_sizes(), self.plan_other_sizes()
        if self.sizes.free:
            for first in (3, 2, 4, 5)[: 4 if is_thorough else 1]:
                if self.sizes.repeats_columns(plan := self.plan_other_sizes(first)):
                    args = self.draw_arguments(plan, VALUE_STYLES["values between 0 and 1"])
                    yield self.base.derive(args, "larger sizes", InputCategory.SPECIAL_VALUES)
                else:
                    yield self.base.derive(
                        self.jitter_arguments(plan), "other sizes", InputCategory.SIMILAR
                    )
        yield self.base.derive(self.jitter_arguments(same), "nearby values", InputCategory.SIMILAR)
        largest_plan = same if self.base.size < _LARGE_CALL_SIZE else small
        for style, draw in self._get_styles().items():
            for plan in [self.plan_other_sizes(), largest_plan, self.plan_other_sizes()][
                : 3 if is_thorough else 1
            ]:
                yield self.base.derive(
                    self.draw_arguments(plan, draw), style, InputCategory.SPECIAL_VALUES
                )
        if is_thorough:
            zeros = self.draw_arguments(small, lambda random, shape: np.zeros(shape))
            yield self.base.derive(zeros, "all zeros", InputCategory.SPECIAL_VALUES)
            yield from self._vary_each_argument(small)
            yield from self._vary_shapes(small)

    def build_resized_case(self, size: int, new_size: float) -> Case:
        """The base with each dimension of length `size` changed."""
        plan = self.sizes.replace_size(self.plan_same_sizes(), size, int(new_size), self.random)
        is_ordinary = (
            new_size > 2 and size not in self.sizes.fixed and not self.sizes.repeats_columns(plan)
        )
        category = InputCategory.RESHAPED if is_ordinary else InputCategory.UNUSUAL_SHAPE
        return self.base.derive(
            self.resize_arguments(plan),
            f"a size of {new_size:g}",
            max(category, self.base.category),
        )

    def plan_same_sizes(self) -> Plan:
        """The real shapes, with few iterations: convergence hides a wrong step."""
        plan = {size: size for size in [*self.sizes.free, *self.sizes.formulas]}
        return plan | dict.fromkeys(self.long_counts, 4)

    @property
    def long_counts(self) -> list[int]:
        """The base's numbers of iterations, if they are large."""
        return [
            size
            for size in self.sizes.free
            if size > MAX_SHORT_COUNT and not self.is_linked_count(size)
        ]

    def plan_other_sizes(self, first: int = 0, step: int = 3) -> Plan:
        plan = self.sizes.create_plan(self.random, first or int(self.random.integers(2, 6)), step)
        # Octave averages a class of one example along its row, which no function means to do.
        for position, values in self.labels.items():
            length = max(np.shape(self.base.args[position]))
            min_length = 2 * len(self._resize_labels(values, plan))
            if length in self.sizes.free and plan[length] < min_length <= length:
                plan = self.sizes.replace_size(plan, length, min_length, self.random)
        return plan | dict.fromkeys(self.long_counts, int(self.random.integers(2, 7)))

    def resize_arguments(self, plan: Plan) -> list[Value]:
        args = self.sizes.apply_plan(plan, self.random)
        for position, values in self.labels.items():
            array = args[position]
            labels = np.resize(
                self.random.permutation(self._resize_labels(values, plan)), array.size
            )
            args[position] = self.random.permutation(labels).reshape(array.shape)
        return args

    def jitter_arguments(self, plan: Plan) -> list[Value]:
        return [
            arg if position in self.labels else self._jitter_value(arg)
            for position, arg in enumerate(self.resize_arguments(plan))
        ]

    def draw_arguments(self, plan: Plan, draw: Draw, keep_intercept: bool = True) -> list[Value]:
        args = self.resize_arguments(plan)
        only_scalars = not self.sizes.dimensions
        for position, arg in enumerate(args):
            array = as_matrix(arg)
            if array is None:
                args[position] = self._jitter_value(arg)
            elif self._is_array(position) and position not in self.labels:
                args[position] = self._cast_like(array, draw(self.random, array.shape))
                if keep_intercept and _has_intercept(as_matrix(self.base.args[position])):
                    args[position][:, :1] = 1
            elif self._is_plain_scalar(position) and (only_scalars or self.random.random() < 0.6):
                value = draw(self.random, (1, 1))
                # Beside arrays a scalar is a rate or a weight; its sign is varied on its own.
                args[position] = self._cast_like(array, value if only_scalars else abs(value))[0, 0]
        return args

    def _get_styles(self) -> dict[str, Draw]:
        styles = dict(VALUE_STYLES)
        thresholds = sorted(filter(np.isfinite, self.signature.constants.thresholds))
        if set(thresholds) - {0, 1}:
            values = [limit + step for limit in thresholds for step in (0, 0, -0.25, 0.25, -1, 1)]
            styles["the code's own limits"] = lambda random, shape: random.choice(values, shape)
        if "round" in self.signature.called_names:  # ties of round(x * 10) and round(x * 100)
            styles["quarters"] = lambda random, shape: random.integers(0, 5, shape) + 0.25
            styles["eighths"] = lambda random, shape: random.integers(0, 5, shape) + 0.125
        return styles

    def _vary_each_argument(self, plan: Plan) -> Iterator[Case]:
        """One argument at a time at the values where code branches."""
        for position in range(len(self.base.args)):
            name = self.signature.get_parameter_name(position)
            for value, category in self._generate_special_values(position):
                args = self.draw_arguments(plan, VALUE_STYLES["other values"])
                if isinstance(value, str):  # a fraction beside a text is rarely in the domain
                    args = self.resize_arguments(plan)
                if self._is_array(position):
                    args[position] = np.full_like(args[position], value)
                else:
                    args[position] = value
                value_text = f"{value!r:.40}" if isinstance(value, str) else f"{value:g}"
                yield self.base.derive(args, f"{name} = {value_text}", category)
        for position, arg in enumerate(self.base.args):
            array = as_matrix(arg)
            is_table = array is not None and min(array.shape) > 1 and position not in self.labels
            if is_table and not _has_intercept(array):  # beside the ones it would be singular
                args = self.draw_arguments(plan, VALUE_STYLES["other values"])
                args[position][:, -1] = 2
                yield self.base.derive(args, "a constant column", InputCategory.SPECIAL_VALUES)
        has_defaults = any(parameter.default for parameter in self.signature.function.parameters)
        if has_defaults or self.signature.called_names & _ARGUMENT_COUNT_TESTS:
            for count in range(1, len(self.base.args)):
                yield self.base.derive(
                    self.jitter_arguments(plan)[:count],
                    "fewer arguments",
                    InputCategory.SPECIAL_VALUES,
                )

    def _generate_special_values(self, position: int) -> Iterator[tuple[Value, InputCategory]]:
        arg = self.base.args[position]
        array = as_matrix(arg)
        thresholds = sorted(self.signature.constants.thresholds)[:_MAX_CONSTANT_COUNT]
        if isinstance(arg, str):
            for text in self._vary_text(arg):
                yield (
                    text,
                    InputCategory.SPECIAL_VALUES
                    if text or "isempty" in self.signature.called_names
                    else InputCategory.UNUSUAL_SHAPE,
                )
        elif array is None or position in self.labels:
            return
        elif self._is_array(position):
            yield (
                0,
                InputCategory.SPECIAL_VALUES if is_vector(array) else InputCategory.UNUSUAL_SHAPE,
            )
        elif array.dtype == bool:
            yield not array.item(), InputCategory.SPECIAL_VALUES
        elif self.is_count(position):
            is_linked = self.is_linked_count(int(array.item()))
            nearby_values = [
                threshold + step
                for threshold in thresholds
                for step in (-1, 0, 1)
                if 0 < threshold < 200
            ]
            for count in sorted(
                {1, 2, 3, 4, 7, 0, *(value for value in nearby_values if value % 1 == 0)}
            ):
                yield (
                    float(count),
                    InputCategory.UNUSUAL_SHAPE if is_linked else InputCategory.SPECIAL_VALUES,
                )
            yield from ((value, InputCategory.UNUSUAL_SHAPE) for value in (-1.0, 2.5))
        elif self._is_plain_scalar(position) and array.dtype == np.float64:
            nearby_values = [
                threshold + step for threshold, step in product(thresholds, (-1, -0.25, 0, 0.25, 1))
            ]
            values = {0, 1, 2, 7, 12, -1, -3, 0.5, 2.5, -1.5, *nearby_values}
            yield from (
                (float(value), InputCategory.SPECIAL_VALUES)
                for value in sorted(values, reverse=True)
            )

    def _vary_text(self, text: str) -> list[str]:
        if "/" in text and len(text) < 300 or "\\" in text or not text.isascii():
            return []  # another path could lie outside the sandbox
        texts = [text.swapcase(), text[::-1], text[: len(text) // 2], f"{text} {text}", ""]
        texts.append("Zz aA 09_x, Eo!  iu?")  # the first and last of each character class
        literals = sorted(self.signature.constants.strings)[:_MAX_CONSTANT_COUNT]
        literals = [literal for literal in literals if not {"/", "\\"} & set(literal)]
        return sorted({*texts, *literals, text + "".join(literals)} - {text})

    def _vary_shapes(self, plan: Plan) -> Iterator[Case]:
        sizes, draw, names = self.sizes, VALUE_STYLES["other values"], self.signature.called_names
        if sizes.has_square:
            for shape_change in product((0, 1), repeat=2):
                yield self.base.derive(
                    self._make_rectangular(*shape_change),
                    "a rectangular matrix",
                    InputCategory.RESHAPED,
                )
        supports_small_sizes = bool(names & _SHAPE_TESTS) or not self.signature.is_shape_sensitive
        for size in sorted(sizes.dimensions - sizes.formulas.keys()):
            if size - 1 not in sizes.free:
                is_free = supports_small_sizes and size not in sizes.fixed
                for new, is_supported in ((2, is_free), (1, is_free), (0, "isempty" in names)):
                    args = self.draw_arguments(
                        sizes.replace_size(plan, size, new, self.random), draw
                    )
                    category = (
                        InputCategory.RESHAPED if is_supported else InputCategory.UNUSUAL_SHAPE
                    )
                    yield self.base.derive(args, f"a size of {new} for {size}", category)
        if len(sizes.free) > 1:
            wide = sizes.replace_size(plan, sizes.free[0], plan[sizes.free[-1]] + 2, self.random)
            yield self.base.derive(
                self.draw_arguments(wide, draw),
                "the sizes in another order",
                InputCategory.UNUSUAL_SHAPE,
            )
        if sizes.fixed & sizes.dimensions:
            free = sizes.create_plan(self.random, sizes.free[0] + 1, 3, keep_fixed=False)
            yield self.base.derive(
                self.draw_arguments(free, draw), "larger sizes", InputCategory.UNUSUAL_SHAPE
            )
        if any(_has_intercept(as_matrix(arg)) for arg in self.base.args):
            yield self.base.derive(
                self.draw_arguments(plan, draw, False),
                "no column of ones",
                InputCategory.UNUSUAL_SHAPE,
            )
        for position, arg in enumerate(self.base.args):
            if (array := as_matrix(arg)) is not None and is_vector(array):
                args = self.draw_arguments(plan, draw)
                args[position] = args[position].T
                yield self.base.derive(
                    args,
                    f"{self.signature.get_parameter_name(position)} transposed",
                    InputCategory.UNUSUAL_SHAPE,
                )

    def _make_rectangular(self, axis: int, resizes_vectors: int) -> list[Value]:
        args = self.draw_arguments(self.plan_other_sizes(4), VALUE_STYLES["other values"])
        for position, arg in enumerate(args):
            if (array := as_matrix(arg)) is not None and array.size > 1:
                if array.shape[0] == array.shape[1]:
                    args[position] = np.delete(array, -1, axis)
                elif resizes_vectors and is_vector(array):
                    args[position] = np.delete(array, -1, int(array.shape[0] == 1))
        return args

    def _is_array(self, position: int) -> bool:
        array = as_matrix(self.base.args[position])
        return array is not None and array.size != 1

    def is_count(self, position: int) -> bool:
        has_count_name = self.signature.get_parameter_name(position) in self.signature.count_names
        count = as_integer_scalar(self.base.args[position])
        return count is not None and (has_count_name or count > 1 and self.is_linked_count(count))

    def is_linked_count(self, count: int) -> bool:
        return self.sizes.is_linked(count) or count in self.label_counts

    def _is_plain_scalar(self, position: int) -> bool:
        array = as_matrix(self.base.args[position])
        if array is None or array.size != 1 or array.dtype == bool or self.is_count(position):
            return False
        is_tolerance = self.signature.has_unbounded_loop and 0 < abs(array.item()) <= 1e-3
        return not is_tolerance  # at zero or below, the loop would never end

    def _find_labels(self, position: int) -> Array | None:
        """The values of an argument that holds classes, flags or subscripts, not measurements."""
        array = as_matrix(self.base.args[position])
        if array is None or array.size < 2 or not is_integer_valued(array):
            return None
        if array.dtype == bool:
            return np.array([False, True])
        name, values = self.signature.get_parameter_name(position), np.unique(array)
        if values.tolist() in ([0, 1], [-1, 1]) and array.size > 3:
            is_identity = array.ndim == 2 and np.array_equal(array, np.eye(*array.shape))
            return None if is_identity and not is_vector(array) else values
        if values[0] < 1:
            return None
        others = [arg for index, arg in enumerate(self.base.args) if index != position]
        is_counted = (
            values[-1] in map(as_integer_scalar, others) or name in self.signature.label_names
        )
        is_class = is_counted and 1 < len(values) == values[-1] < array.size
        return values if is_class or name in self.signature.count_names else None

    def _resize_labels(self, values: Array, plan: Plan) -> Array:
        """Classes 1 to K follow K to its new size; subscripts follow the size that bounds them."""
        bound = min((size for size in plan if size >= values[-1]), default=0)
        is_class = len(values) == values[-1]
        if values[0] < 1 or not bound or plan[bound] == bound or is_class and bound != values[-1]:
            return values
        return np.arange(1, max(plan[bound], 1) + 1).astype(values.dtype)

    def _cast_like(self, array: Array, values: Array) -> Array:
        if array.dtype.kind == "c":
            return (values + 1j * self.random.permuted(values)).astype(array.dtype)
        if array.dtype.kind in "iu":
            limits = np.iinfo(array.dtype)
            return (values * 50).clip(limits.min, limits.max).astype(array.dtype)
        return values.astype(array.dtype)

    def _jitter_value(self, value: Value) -> Value:
        """Other values with the same sign, range, order and symmetry. Integers stay integers."""
        if isinstance(value, Struct):
            fields = {name: self._jitter_value(item) for name, item in vars(value).items()}
            for name, item in fields.items():  # such as optimset's MaxIter
                if "iter" in name.lower() and (as_integer_scalar(item) or 0) > 3:
                    fields[name] = np.float64(self.random.integers(1, 4))
            return Struct(**fields)
        array = as_matrix(value)
        if array is None or not array.size or is_integer_valued(array) and array.size == 1:
            return value
        if array.dtype.kind != "f" or not np.isfinite(array).all():
            return value
        jittered = (array * self.random.uniform(0.9, 1.1, array.shape)).astype(array.dtype)
        if array.size == 1:
            return jittered[0, 0]
        jittered = jittered.clip(array.min(), array.max())
        if is_vector(array) and (np.diff(array.ravel()) >= 0).all():
            jittered = np.sort(jittered, axis=None).reshape(array.shape)
        if array.shape == array.shape[::-1] and np.array_equal(array, array.T):
            jittered = (jittered + jittered.T) / 2
        if _has_intercept(array):
            jittered[:, 0] = 1
        return jittered.round() if is_integer_valued(array) else jittered


def _has_intercept(array: Array | None) -> bool:
    """Is this a design matrix, whose first column is the intercept's?"""
    if array is None or array.ndim != 2 or min(array.shape) < 2:
        return False
    return bool((array[:, 0] == 1).all() and not (array == 1).all())
