"""`Pattern`: the standalone NumPy form of a builtin for one combination of arguments, as data."""

from typing import Any, NamedTuple

# The values of `Pattern.style`, as in the back end's `Style`.
LITERAL, HELPERS = 1, 2


class Pattern(NamedTuple):
    """The first pattern of a builtin that matches a call is used.

    `parameters` is comma-separated. An item is a constant, such as `2`, `'fro'` or `[]`, or a name
    with what it accepts, such as `x: vector|matrix float`:

    | Word | Accepts |
    |---|---|
    | scalar, row, column, vector, nd | a number or an array of that shape |
    | matrix | a 2-D array that no recorded run saw as a row or a column |
    | array | any shape; several `array` arguments are broadcast against each other |
    | int | a scalar, converted to `int` |
    | 1d, 2d | a number or an array, converted to that many dimensions |
    | text, lines, cell, strings, struct, map, any | a `str`, a char matrix, a list, and so on |

    A numeric argument is a double; a logical or a char is converted to one. These words alter that:
    `float` converts integer dtypes too, `real` declines complex numbers, `as_int` converts to
    an integer dtype, `logical` leaves logical values as they are, and `stored` leaves every numeric
    class as it is.

    `template` is Python with a hole for each name, or a tuple of those for several outputs. Without
    a parameter `axis`, the hole `{axis}` is Octave's default dimension of `x`, from 0. The keyword
    `axis={axis}` is left out for a 1-D array.

    `result` has an item for each output; with several, a single template gives a tuple. An item's
    words are a shape (one of the above, the parameter that has it, or `reduced` for that of `x`
    without `axis`) and a dtype (bool, int, float, complex, `same` as the arguments', or `number`,
    which is `same` with int for bool), or a kind (text, lines, cell, struct, map). The default
    shape is that of the `array` arguments, or else the type rule's. The default dtype is float, or
    complex if an argument is.

    `edge` limits the pattern to calls that may meet a case: "complex" or "infinite" for the result;
    "nan", "empty", "singleton" (of length 1 along `axis`), `n == 1` or `k < 0` for an argument;
    "logical" for arguments that all are; or
    "fixed" for a pattern that is right only for most data, in a script whose run shows its data.
    `example` is an Octave argument list for the generated test, where the default would not do.
    """

    parameters: str
    template: str | tuple[str, ...]
    result: str = ""
    edge: str = ""
    style: int = 0  # the first style that uses the pattern
    example: str = ""


def map_elements(template: str, result: str = "", words: str = "", **fields: Any) -> list[Pattern]:
    """The pattern of a function of each element of `x`, or of each pair from `x` and `y`."""
    parameters = f"x: array {words}, y: array {words}" if "{y}" in template else f"x: array {words}"
    return [Pattern(parameters, template, result, **fields)]


def map_axis(
    template: str | tuple[str, ...],
    result: str = "",
    words: str = "",
    placeholder: str = "",
    **fields: Any,
) -> list[Pattern]:
    """The patterns of `f(x)` and `f(x, dim)`, or `f(x, placeholder, dim)`."""
    dimension = f"{placeholder}, axis: int" if placeholder else "axis: int"
    return [
        Pattern(f"x: array {words}", template, result, **fields),
        Pattern(f"x: array {words}, {dimension}", template, result, **fields),
    ]
