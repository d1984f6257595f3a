"""What runs the `.m` files in a check."""

from typing import NamedTuple


class Oracle(NamedTuple):
    uses_octave: bool = True  # otherwise octport's own exact tier
    input_lines: tuple[str, ...] = ()  # the answers to `input`, in place of made-up ones


OCTAVE = Oracle()
