"""A small call in place of one whose function handle captures a large data set.

A solver's cost is that of its objective, whose data no variation of the arguments would resize.
"""

from collections.abc import Iterator
from dataclasses import replace

from octport.bridge import FunctionHandle
from octport.check.functions.cases import Case, InputCategory
from octport.check.functions.signature import Signature
from octport.check.functions.variations import VariationGenerator
from octport.syntax import nodes as n

LARGE_CAPTURE_SIZE = 100_000
_PLAN_COUNT = 6  # the length of an unrolled vector may have several formulas


def generate_small_captures(signature: Signature, base: Case) -> Iterator[Case]:
    """`base` with its arguments and the captured variables resized together."""
    handles = {
        position: arg for position, arg in enumerate(base.args) if isinstance(arg, FunctionHandle)
    }
    captured = {name: item for arg in handles.values() for name, item in arg.captured.items()}
    names = [*map(signature.get_parameter_name, range(len(base.args))), *captured]
    flattened = replace(
        signature,
        function=n.Function(signature.name, list(map(n.Parameter, names)), [], []),
        count_names=signature.count_names | captured.keys(),
    )
    generator = VariationGenerator(flattened, Case((*base.args, *captured.values())))
    for _ in range(_PLAN_COUNT):
        values = generator.resize_arguments(generator.plan_other_sizes(step=2))
        args, resized = (
            values[: len(base.args)],
            dict(zip(captured, values[len(base.args) :], strict=True)),
        )
        for position, handle in handles.items():
            args[position] = FunctionHandle(
                handle.text or "", **{name: resized[name] for name in handle.captured}
            )
        yield base.derive(args, "less captured data", InputCategory.SIMILAR)
