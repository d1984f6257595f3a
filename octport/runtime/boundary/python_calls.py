"""One call to a port from Python code.

A *1-D call* has a 1-D array or a Series among its arguments. Its vector results, and the vectors
that its Python callbacks receive, are 1-D too. Any other call keeps Octave's shapes.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from octport.runtime import workspace
from octport.runtime.boundary import conversion, origins
from octport.runtime.boundary.callbacks import wrap_callback
from octport.runtime.boundary.orientation import (
    Orientation,
    choose_orientation,
    make_ambiguity_error,
)
from octport.runtime.boundary.shapes import (
    SCALAR,
    UNIT,
    UNKNOWN,
    Dimension,
    Shape,
    is_unit,
    make_number,
    to_shape,
)
from octport.runtime.errors import OctaveError
from octport.runtime.values import DOUBLE, Struct, Value, from_array, to_array


class Parameter(NamedTuple):
    """What a port's signature says of one parameter."""

    name: str
    is_numeric: bool = False  # the argument must be double
    keeps_class: bool = False  # the Octave code passes it an integer class or single
    # The shape that the Octave code passes, and whether the signature accepts only that.
    form: Literal["scalar", "column", "row"] | None = None
    is_form_enforced: bool = False


# A body that calls one of these depends on the class of its arguments.
_CLASS_FUNCTIONS = frozenset(
    "class_ isa isinteger isfloat intmax intmin idivide typecast im2double bitand bitor bitxor "
    "bitshift bitcmp".split()
)
_NUMBER_TYPES = (float, int, complex, np.number, np.bool_)
_MAX_PLAN_COUNT = 256  # for one port


class PythonEntry:
    """The entry to one port for Python callers.

    `wrap_lambda` gives a returned anonymous function the same boundary.
    """

    def __init__(
        self,
        body: Callable[..., Any],
        parameters: tuple[Parameter, ...],
        wrap_lambda: Callable[[Any], Any],
    ) -> None:
        self.body, self.parameters, self.wrap_lambda = body, parameters, wrap_lambda
        self.plans: dict[Hashable, _CallPlan] = {}

    def call(
        self,
        port: Callable[..., Any],
        args: tuple[Any, ...],
        keywords: dict[str, Any],
        nargout: int | None,
    ) -> Any:
        """Convert Python's values and call `port`, which checks them and calls the body."""
        count, body = len(args), self.body
        parameters, keyword_names = self.parameters[:count], []
        for index in range(count - len(parameters)):
            parameters += (Parameter(f"varargin{{{index + 1}}}"),)
        if keywords:
            parameters += tuple(item for item in self.parameters[count:] if item.name in keywords)
            keyword_names = [parameter.name for parameter in parameters[count:]]
            args += tuple(map(keywords.get, keyword_names))
        values, plan = list(args), None
        is_1d_call = any(map(conversion.is_1d, values))
        for index, value in enumerate(values):
            if type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim:
                if value.ndim == 1:
                    values[index] = value.copy()
            elif type(value) is not float and type(value) is not int:
                values[index] = _convert_argument(value, parameters[index], body, is_1d_call)
        if is_1d_call:
            plan = self._get_plan(parameters, values, keyword_names)
            for index, shape in plan.vector_shapes:
                values[index] = values[index].reshape(shape)
        if keywords:
            keywords = keywords | dict(zip(keyword_names, values[count:], strict=True))
            del values[count:]
        try:
            result = port(*values, nargout=nargout, **keywords)
        except (OctaveError, ValueError, IndexError) as error:
            for note in plan.error_notes if plan else ():
                error.add_note(note)
            raise
        if plan is None:
            return result
        if type(result) is tuple:
            return tuple([plan.convert_output(*item) for item in enumerate(result)])
        return plan.convert_output(0, result)

    def _get_plan(
        self, parameters: tuple[Parameter, ...], values: list[Any], keyword_names: list[str]
    ) -> _CallPlan:
        key = (*map(_make_shape_key, values), *keyword_names)
        if vars(workspace.GLOBALS):
            key = (key, _make_shape_key(workspace.GLOBALS))
        if (plan := self.plans.get(key)) is None:
            if len(self.plans) >= _MAX_PLAN_COUNT:
                self.plans.clear()
            plan = self.plans[key] = _CallPlan(self, parameters, values)
        return plan


def _make_shape_key(value: Any, is_field: bool = False) -> object:
    """A cheap key: values with equal keys have equal results of `_describe_argument`."""
    if type(value) is np.ndarray:
        return value.shape if value.dtype.kind != "b" else ("mask", value.shape)
    if isinstance(value, int | float):
        return value if value.is_integer() else float
    if isinstance(value, Struct) and not is_field:
        return Struct, *((name, _make_shape_key(item, True)) for name, item in vars(value).items())
    if isinstance(value, Struct | str) or callable(value):
        return type(value)
    return type(value), _describe_argument(value, Parameter(""))


class _CallPlan:
    """The orientation of a 1-D call's arguments and the ranks of its results.

    They depend only on the shapes and the integer values of the arguments and global variables.
    """

    def __init__(
        self, entry: PythonEntry, parameters: tuple[Parameter, ...], arguments: list[Any]
    ) -> None:
        by_name = {parameter.name: parameter for parameter in parameters}
        values = dict(zip(by_name, arguments, strict=True))
        lengths = {name: len(value) for name, value in values.items() if conversion.is_1d(value)}
        free_parameters = tuple(
            name for name in lengths if lengths[name] != 1 and not by_name[name].is_form_enforced
        )
        rows, outputs, evidence = _orient_arguments(entry.body, by_name, values, free_parameters)
        inferred_parameters = [name for name in free_parameters if by_name[name].form is None]
        self.function_name, self.wrap_lambda = entry.body.__name__, entry.wrap_lambda
        self.vector_shapes = [
            (index, (1, -1) if name in rows or _is_enforced(by_name[name], "row") else (-1, 1))
            for index, name in enumerate(by_name)
            if name in lengths
        ]
        self.error_notes = [
            f"{self.function_name}: the 1-D argument {name} was passed as a "
            f"{'row' if name in rows else 'column'}"
            for name in inferred_parameters
        ]
        self.unverified_lengths = {
            name: lengths[name]
            for name in inferred_parameters
            if name in evidence.unverified_parameters
        }
        self.output_shapes = outputs if type(outputs) is tuple else (outputs,)
        self.has_singleton = 1 in lengths.values()
        self.get_rank = lru_cache(_MAX_PLAN_COUNT)(self._compute_rank)

    def convert_output(self, index: int, output: Value) -> Any:
        """A scalar, a 1-D array or a matrix."""
        if type(output) is np.ndarray:
            if output.ndim != 2:
                return output
            rank, kind = self.get_rank(index, output.shape), output.dtype.kind
            if rank == 2 or kind in "SV":
                return output
            return output.flatten() if rank or kind == "O" else from_array(output)
        if not isinstance(output, _NUMBER_TYPES):
            return self.wrap_lambda(output) if origins.is_port_lambda(output) else output
        if not (rank := self.get_rank(index, None)):
            return output
        array = np.array(output, ndmin=rank)
        return array.astype(float) if array.dtype == np.int64 else array

    def _compute_rank(self, index: int, size: tuple[int, int] | None) -> int:
        """The rank of output `index`, by its inferred shape where `size` is ambiguous.

        `size` is None for a number.
        """
        is_inferred = index < len(self.output_shapes)
        shape = to_shape(self.output_shapes[index]) if is_inferred else UNKNOWN
        for name, length in self.unverified_lengths.items():
            if size and _may_be_broadcast(size, shape, length):
                raise make_ambiguity_error(self.function_name, [name])
        lengths = size or (1, 1)
        is_data = [_is_data_axis(item, axis, lengths[0]) for axis, item in enumerate(shape.axes)]
        if size == (0, 0):
            return 2 if all(is_data) and shape.rows != Dimension(0, True) else 1
        rank = sum(length != 1 or is_data[axis] for axis, length in enumerate(lengths))
        if rank == 0 and size and self.has_singleton and not all(map(is_unit, shape.axes)):
            return 1
        return rank


def _is_enforced(parameter: Parameter, form: str) -> bool:
    return parameter.is_form_enforced and parameter.form == form


def _convert_argument(
    value: Any, parameter: Parameter, body: Callable[..., Any], is_1d_call: bool
) -> Any:
    """An argument with an Octave class, in the shape in which it was given."""
    subject = f"{body.__name__}: {parameter.name}"
    if isinstance(value, dict | Struct):
        return _convert_struct(value, subject)
    if callable(value) and not isinstance(value, float):  # `oc.pi` is both
        return wrap_callback(value) if is_1d_call and origins.is_python_function(value) else value
    is_pandas = conversion.is_pandas(value)
    if not (is_pandas or isinstance(value, np.ndarray | np.number)):
        return value
    array = conversion.to_ndarray(value, subject, parameter.is_numeric)
    is_class_ignored = not parameter.keeps_class and _CLASS_FUNCTIONS.isdisjoint(
        body.__code__.co_names
    )
    if parameter.is_numeric or ((is_1d_call or is_pandas) and is_class_ignored):
        array = conversion.to_double(array)
    if array.ndim == 0:
        return from_array(to_array(array))
    # In row-major order, so that BLAS rounds as it does for the same data in a NumPy array.
    return array.copy() if is_pandas or array.ndim == 1 else array


def _convert_struct(value: dict[str, Any] | Struct, subject: str) -> Struct:
    fields = value if isinstance(value, dict) else vars(value)
    columns = {
        name: to_array(
            conversion.to_double(conversion.to_ndarray(item, f"{subject}.{name}", False))
        )
        for name, item in fields.items()
        if conversion.is_pandas(item)
    }
    return Struct(**fields | columns)


def _orient_arguments(
    body: Callable[..., Any],
    parameters: dict[str, Parameter],
    values: dict[str, Any],
    free_parameters: tuple[str, ...],
) -> Orientation:
    arguments = tuple(
        (name, _describe_argument(value, parameters[name]))
        for name, value in values.items()
        if value is not None
    )
    rows, columns = (
        frozenset(name for name in free_parameters if parameters[name].form == form)
        for form in ("row", "column")
    )
    global_variables = _describe_struct(workspace.GLOBALS)
    return choose_orientation(body, arguments, global_variables, free_parameters, rows, columns)


def _describe_argument(value: Any, parameter: Parameter) -> Shape:
    """The abstract shape of an argument. A 1-D one is a column unless it must be a row."""
    if isinstance(value, Struct):
        return _describe_struct(value)
    if isinstance(value, int | float | np.integer | np.floating):
        is_integer = isinstance(value, int) or float(value).is_integer()
        return make_number(Dimension(int(value)) if is_integer else None)
    if isinstance(value, complex | np.generic) or _is_enforced(parameter, "scalar"):
        return SCALAR
    if not isinstance(value, np.ndarray | list | range):
        return UNKNOWN
    array = value if isinstance(value, np.ndarray) else np.array(value, dtype=object)
    is_mask = array.dtype.kind == "b"
    if array.ndim == 1:
        column = Shape(Dimension(len(array)), UNIT, is_mask=is_mask)
        return column.transpose() if _is_enforced(parameter, "row") else column
    if array.ndim != 2:
        return UNKNOWN
    axes = list(map(Dimension, array.shape))
    for axis, form in enumerate(("row", "column")):
        if array.shape[axis] == 1:
            axes[axis] = UNIT if parameter.form == form else Dimension(1, argument_axis=axis)
    return Shape(axes[0], axes[1], is_mask=is_mask)


def _describe_struct(struct: Struct) -> Shape:
    """Nested structs are not followed, since one from Python may contain itself."""
    fields = []
    for name, value in vars(struct).items():
        is_row = isinstance(value, np.ndarray) and value.shape[:-1] == (1,)
        if not isinstance(value, Struct):
            parameter = Parameter(name, form="row" if is_row else "column")
            fields.append((name, _describe_argument(value, parameter)))
    return SCALAR._replace(fields=tuple(fields))


def _may_be_broadcast(size: tuple[int, int], shape: Shape, length: int) -> bool:
    """Whether a result of `size` has an axis of `length` that `shape` does not explain."""
    if length == 0:
        return False
    if None in shape.axes:
        return size == (length, length)
    pairs = zip(shape.axes, size, strict=True)
    return any(is_unit(dimension) and actual == length for dimension, actual in pairs)


def _is_data_axis(dimension: Dimension | None, axis: int, row_count: int) -> bool:
    """Whether a result's axis of length 1 counts data, and would be longer in another call.

    A 2-D argument with one row is taken for one sample, and one with one column for a vector.
    """
    if dimension is None or dimension.is_unit:
        return False
    if axis == 1 and dimension.length is None and row_count > 1:
        return False  # in doubt, a column is the worse result: it broadcasts against 1-D arrays
    return dimension.argument_axis is None or dimension.argument_axis == axis == 0
