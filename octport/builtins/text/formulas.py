"""Formulas written as text."""

import re

from octport.builtins.effects import PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.runtime import builtin_index, calls
from octport.runtime.errors import NotSupported
from octport.runtime.values import Value, cell_array, to_text

_CONSTANTS = {"pi", "e", "i", "j", "Inf", "inf", "NaN", "eps"}


def elementwise_text(formula: str) -> str:
    """The formula with `.*`, `./` and `.^` for its matrix operators."""
    return re.sub(r"\.?([*/\\^])", r".\1", formula)


def variables_of(formula: str) -> list[str]:
    return sorted(set(re.findall(r"(?<![\w.])[A-Za-z]\w*\b(?!\s*\()", formula)) - _CONSTANTS)


@builtin(type_rule=dynamic, effects=Effect.DISPLAYS_ARGUMENTS)
def vectorize(formula: Value) -> Value:
    """A formula or inline function that works element by element."""
    if isinstance(formula, calls.Inline):
        return builtin_index.get_attribute("inline")(
            elementwise_text(formula.formula), *formula.names
        )
    if callable(formula):
        raise NotSupported("vectorize of a function handle", "write it with .*, ./ and .^")
    return elementwise_text(to_text(formula, "vectorize"))


@builtin(type_rule=dynamic, effects=PURE)
def symvar(formula: Value) -> Value:
    """The names of the variables in a formula."""
    names = variables_of(to_text(formula, "symvar")) or ["x"]
    return cell_array(names, (len(names), 1))
