"""Calls between the ports and the standalone files of a migrated project.

cost = oc.import_standalone("cost", [(["matrix", "column"], ["scalar"])])

@oc.export([(["matrix", "column"], ["column"])])
@oc.function
def train(X, y): ...

`standalone_values` describes the signatures. Only ports hold these adapters.
"""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial, wraps
from itertools import zip_longest
from types import FrameType
from typing import Any

from octport.runtime import calls, search_path
from octport.runtime.boundary.standalone_values import (
    Crossing,
    Layout,
    Signature,
    Spec,
    measure_octave_fit,
    measure_standalone_fit,
)
from octport.runtime.errors import AssumptionError, OctaveError
from octport.runtime.spelling import octave_name
from octport.runtime.values import Value, class_of, shape_of

type Function = Callable[..., Any]

_RUNTIME_PACKAGES = ("octport.runtime.", "octport.builtins.", "octport.execution.")


def _create_crossing(layout: Layout) -> Crossing:
    return Crossing(layout, partial(_export_handle, layout), partial(_import_callable, layout))


def _select_signature(
    signatures: Sequence[Signature], arguments: Sequence[Any], measure: Callable[[Any, Spec], int]
) -> Signature | None:
    """The closest that holds `arguments`, of which the last may be left out."""
    best, best_score = None, (False, 0)
    for signature in signatures:
        fits = list(map(measure, arguments, signature[0], strict=False))
        score = len(arguments) == len(signature[0]), sum(fits) + 1
        if len(fits) == len(arguments) and all(fits) and score > best_score:
            best, best_score = signature, score
    return best


def _call_standalone(
    function: Function, signatures: Sequence[Signature], layout: Layout, *args: Value, nargout: int
) -> Value:
    """With no `signatures`, as for a NumPy function, values keep their own shapes."""
    crossing = _create_crossing(layout)
    if not signatures:
        signature = ["any"] * len(args), ["any"] * max(nargout, 1)
        crossing.vector_shapes = [shape for shape in map(shape_of, args) if 1 in shape[:2]]
    elif not (signature := _select_signature(signatures, args, measure_octave_fit)):  # type: ignore[assignment]
        described = (f"{'x'.join(map(str, shape_of(arg)))} {class_of(arg)}" for arg in args)
        raise AssumptionError(
            f"{function.__name__} was not migrated for the arguments ({', '.join(described)}): "
            "add such a call to a script, and migrate again"
        )
    parameters, results = signature
    arguments = map(crossing.to_standalone, args, parameters, strict=False)
    keywords = {"nargout": nargout} if calls.takes_nargout(function) else {}
    try:
        result = function(*arguments, **keywords)
    finally:
        crossing.update_maps()
    outputs = result if isinstance(result, tuple) else (result,) * bool(results)
    specs = [*results, *results[-1:] * len(outputs)]
    converted = map(crossing.to_octave, outputs[: max(nargout, 1)], specs, strict=False)
    return calls.select_outputs(tuple(converted), nargout)


def _call_port(call: Function, signatures: Sequence[Signature], layout: Layout, *args: Any) -> Any:
    """`call` takes the number of outputs that the signature has, and then Octave's values."""
    crossing = _create_crossing(layout)
    while args and args[-1] is None:
        args = args[:-1]
    count = len(signatures[0][1]) if signatures else 1
    signature = _select_signature(signatures, args, measure_standalone_fit)
    parameters, results = signature or (["any"] * len(args), ["any"] * count)
    arguments = list(map(crossing.to_octave, args, parameters, strict=False))
    try:
        result = call(len(results), *arguments)
    finally:
        crossing.update_dicts()
    outputs = result if isinstance(result, tuple) else (result,)
    converted = tuple(
        None if output is None else _convert_result(crossing, output, spec or "any")
        for output, spec in zip_longest(outputs, results)
    )
    return converted if converted[1:] else next(iter(converted), None)


def _convert_result(crossing: Crossing, output: Value, spec: Spec) -> Any:
    if not measure_octave_fit(output, spec):
        raise AssumptionError(
            f"a port returned a {'x'.join(map(str, shape_of(output)))} {class_of(output)} to "
            f"standalone code that was migrated for {spec!r}"
        )
    return crossing.to_standalone(output, spec)


def _export_handle(layout: Layout, handle: Function, signatures: list[Signature]) -> Function:
    def call(count: int, *arguments: Value) -> Value:
        return calls.call(getattr(handle, "port_handle", handle), *arguments, nargout=count)

    exported = partial(_call_port, call, signatures, layout)
    vars(exported).update(port_handle=handle)
    with suppress(OctaveError):  # a port keeps a handle's text only where it may be shown
        vars(exported).update(__name__=calls.handle_text(handle))
    return exported


def _import_callable(layout: Layout, function: Function, signatures: list[Signature]) -> Value:
    if handle := getattr(function, "port_handle", None):
        return handle
    return _create_adapter(lambda: function, getattr(function, "__name__", ""), signatures, layout)


def _create_adapter(
    load: Callable[[], Function], name: str, signatures: list[Signature], layout: Layout
) -> Function:
    def adapter(*args: Value, nargout: int | None = None) -> Value:
        if nargout is not None:
            return _call_standalone(load(), signatures, layout, *args, nargout=nargout)
        count = max((len(results) for _, results in signatures), default=1)
        return _call_standalone(load(), signatures, layout, *args, nargout=count)

    adapter.__name__ = name
    vars(adapter).update(is_port=True, __wrapped__=load)  # as `oc.function` leaves them
    return adapter


def import_standalone(
    module_name: str, signatures: list[Signature], function_name: str = "", **layout: Any
) -> Function:
    """A function of a standalone file beside the caller's. It is imported at the first call."""
    file = sys._getframe(1).f_globals.get("__file__", module_name)  # a notebook has none
    directory = os.path.dirname(os.path.abspath(file))
    name = function_name or module_name

    @cache
    def load() -> Function:
        return getattr(search_path.load(os.path.join(directory, f"{module_name}.py")), name)  # type: ignore[no-any-return]

    adapter = _create_adapter(load, name, signatures, Layout(**layout))
    adapter.octave_name = octave_name(name)  # type: ignore[attr-defined]
    return adapter


def export(signatures: list[Signature], **layout: Any) -> Callable[[Function], Function]:
    """Make a port take and return standalone values, unless another port calls it."""

    def decorate(port: Function) -> Function:
        @wraps(port)
        def entry(*args: Any, nargout: int | None = None, **named: Any) -> Any:
            if named or _is_port_frame(sys._getframe(1)):
                return port(*args, nargout=nargout, **named)

            def call(count: int, *arguments: Value) -> Value:
                return port(*arguments, nargout=nargout)  # without `nargout`, all its outputs

            return _call_port(call, signatures, Layout(**layout), *args)

        vars(entry).update(vars(port), port_handle=port)
        return entry

    return decorate


def _is_port_frame(frame: FrameType) -> bool:
    """Whether `frame`, or else the code that called the runtime, is a port or an `eval`."""
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_RUNTIME_PACKAGES):
        frame = frame.f_back
    return "oc" in frame.f_globals
