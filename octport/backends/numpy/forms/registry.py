"""The `@form` declaration, and the call that a form is given."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from octport.backends.numpy import forms
from octport.backends.numpy.context import Context
from octport.backends.numpy.representation import Representation
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.types.value_type import ValueType


class Call(NamedTuple):
    """A call to a builtin. `[]` is Shape.EMPTY, `:` is the text ":", and `c{:}` is starred."""

    context: Context
    name: str
    arguments: Sequence[TypedExpression]
    nargout: int  # 0 for a statement whose value is not shown
    node: ir.Expression
    # For each output, or for the one that a statement may have:
    expected: Sequence[Representation | None]  # as recorded or inferred; a form's may differ
    observed: Sequence[ValueType]  # NEVER if no run reached the call
    is_used: Sequence[bool]  # False for `~`, and for a variable that is never read


# None leaves the call to the next form. A form raises `NoStandaloneForm` to give its own reason.
type Form = Callable[[Call], Result | None]

_forms: dict[str, list[Form]] = {}


def form(*names: str) -> Callable[[Form], Form]:
    """Declare a form of the builtins `names`. The name "*" is tried last, for every builtin."""

    def declare(function: Form) -> Form:
        for name in names:
            _forms.setdefault(name, []).append(function)
        return function

    return declare


@cache
def load_forms() -> dict[str, list[Form]]:
    for module in pkgutil.walk_packages(forms.__path__, f"{forms.__name__}."):
        importlib.import_module(module.name)
    return _forms


def get_forms(name: str) -> list[Form]:
    return [*load_forms().get(name, ()), *load_forms().get("*", ())]
