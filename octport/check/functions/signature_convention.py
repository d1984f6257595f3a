"""How a migrated function is called: by the signatures that its manifest states."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from octport.backends.numpy.interface import ContainerLayout, Signature
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.bridge import FunctionHandle
from octport.check.forms import map_leaves
from octport.check.functions.cases import Case, InputCategory, as_integer_scalar
from octport.check.functions.conventions import Convention
from octport.check.functions.handles import StandaloneHandle
from octport.check.representations import can_represent, get_value_representation, to_standalone
from octport.runtime.values import Value


@dataclass(frozen=True)
class SignatureConvention(Convention):
    description: str = "the signatures in the manifest"
    signatures: tuple[Signature, ...] = ()
    layout: ContainerLayout = field(default_factory=ContainerLayout)

    returns_all_outputs = True

    def accepts(self, case: Case) -> bool:
        """A variation needs its real call's shapes or a signature's own: a row is no matrix."""
        if (signature := self._select_signature(case.args)) is None:
            return False
        base_args = (case.base or case).args
        for position, (arg, parameter) in enumerate(
            zip(case.args, signature.parameters, strict=False)
        ):
            base_arg = base_args[position] if position < len(base_args) else None
            shapes = parameter.shape, get_value_representation(base_arg).shape
            is_negative_count = case.category is InputCategory.UNUSUAL_SHAPE and (
                (as_integer_scalar(arg) or 0) < 0 <= (as_integer_scalar(base_arg) or 0)
            )
            if get_value_representation(arg).shape not in shapes or is_negative_count:
                return False
        return True

    def convert(self, args: Sequence[Value]) -> list[Any]:
        signature = self._select_signature(args)
        parameters = signature.parameters if signature else [None] * len(args)
        shapes = {get_value_representation(arg).shape for arg in args}
        takes_rows = Shape.ROW in shapes and Shape.COLUMN not in shapes

        def convert_argument(arg: Value, parameter: Representation | None) -> Any:
            # The dtype of a function is the number of its outputs.
            is_function = parameter and parameter.kind is Kind.FUNCTION
            count = max(int(parameter.dtype or 1), 1) if parameter and is_function else 1

            def convert_handle(leaf: Value) -> Value:
                is_handle = isinstance(leaf, FunctionHandle)
                return StandaloneHandle(leaf, self, count, takes_rows) if is_handle else leaf

            return to_standalone(map_leaves(arg, convert_handle), self.layout, parameter)

        return list(map(convert_argument, args, parameters, strict=False))

    def convert_outputs(self, outputs: Sequence[Value], args: Sequence[Value]) -> tuple[Any, ...]:
        """Octave's `outputs` for `args`, as the function returns them."""
        signature = self._select_signature(args)
        pairs = zip_longest(outputs, signature.results[: len(outputs)] if signature else ())
        return tuple(to_standalone(output, self.layout, result) for output, result in pairs)

    def convert_result(self, value: Value, args: Sequence[Value]) -> Any:
        if isinstance(value, tuple):
            return tuple(self.convert_result(item, args) for item in value)
        return value if isinstance(value, float) else to_standalone(value, self.layout)

    def _select_signature(self, args: Sequence[Value]) -> Signature | None:
        """The one that fits most closely. Omitted arguments take their defaults."""

        def measure_distance(signature: Signature) -> tuple[int, int]:
            pairs = zip(args, signature.parameters, strict=False)
            widened = (get_value_representation(arg).shape != item.shape for arg, item in pairs)
            return sum(widened), len(signature.parameters)

        candidates = [
            signature
            for signature in self.signatures
            if len(args) <= len(signature.parameters)
            and all(map(can_represent, signature.parameters, args, strict=False))
        ]
        return min(candidates, key=measure_distance, default=None)
