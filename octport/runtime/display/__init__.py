"""Values shown as Octave 7.3 shows them."""

from octport.runtime import output
from octport.runtime.display.layout import named
from octport.runtime.errors import undefined
from octport.runtime.values import Value


def show(name: str, value: Value) -> None:
    """Print `name = value`, as an Octave statement without a semicolon does."""
    if value is None:
        raise undefined(name)
    output.write(named(name, value))
