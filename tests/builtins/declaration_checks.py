"""Call builtins on awkward arguments, and print each way in which a declaration is wrong.

    python -m tests.builtins.declaration_checks [--calls COUNT] [--seed SEED] [NAME ...]

The calls change the runtime's settings and write files, so they get a process and a directory.
"""

import argparse
import contextlib
import gc
import io
import random
import sys
import tempfile
import warnings
from copy import deepcopy
from functools import reduce
from operator import or_
from pathlib import Path

import numpy as np

import octport as oc
from octport.analysis.live_types import get_exact_type
from octport.backends.python import representation as r
from octport.backends.python.builtin_calls import get_output_representation
from octport.backends.python.type_assertions import _FORMS, includes
from octport.builtins.effects import SIDE_EFFECTS, Effect
from octport.builtins.registry import get_builtin
from octport.builtins.rules.base import CallSite, Use, dynamic, never_returns, no_value
from octport.runtime import builtin_index
from octport.runtime.figures import viewer
from octport.runtime.values import Struct, form_of, with_form
from octport.types import value_type as t
from octport.types.formatting import format_type
from octport.types.lattice import join, join_all, widen
from tests.builtins.sample_arguments import (
    ROW,
    SCALARS,
    SQUARE,
    VALID_CALLS,
    VALUES,
    RecordingHandle,
)

# These end the process, wait for the user, or reach outside the working directory.
NOT_CALLED = {"exit", "quit", "menu", "yes_or_no", "cd", "chdir", "rmdir", "diary", "setenv"}
NOT_CALLED |= {"putenv", "print", "saveas", "gtext"}
_MAX_RESULT_SIZE = 2000
_WIDENING_COUNT = 6


def get_argument_type(value):
    if hasattr(value, "declaration"):
        return t.make_handle(value.__name__.removesuffix("_"))
    exact = get_exact_type(value)._replace(storage_origins=frozenset([0] if form_of(value) else []))
    if exact.classes == t.DOUBLE and exact.is_row and 2 <= exact.columns.low <= 4:
        items = tuple(map(get_exact_type, value.flat))
        return exact._replace(items=items if all(x.is_integer_scalar for x in items) else ())
    return exact


VALUE_TYPES = list(map(get_argument_type, VALUES))


def widen_randomly(exact, generator):
    """One of the less precise types that inference may have for a value of type `exact`."""
    other = generator.choice(VALUE_TYPES)
    if exact.classes == t.HANDLE:
        return exact
    match generator.randrange(12):
        case 0:
            return join(exact, other)
        case 1:
            return widen(exact, other)
        case 2:
            return t.make_elements(exact.classes, exact.complexity).with_shape_of(exact)
        case 3:
            return exact.with_shape(t.ANY_EXTENT, exact.columns, exact.is_2d)
        case 4:
            return exact.with_shape(exact.rows, t.ANY_EXTENT, exact.is_2d)
        case 5:
            return exact.with_shape(t.ANY_EXTENT, t.ANY_EXTENT, exact.is_2d)
        case 6:
            return join(exact, exact.with_shape_of(other))
        case 7:
            return join(exact, other.with_shape_of(exact))
        case 8:
            return generator.choice([t.UNKNOWN, exact.as_array()])
    return exact


def clone(value):
    """A copy in memory of its own, so that its reference count shows who retains it."""
    if isinstance(value, RecordingHandle):
        return RecordingHandle(value.function)
    if isinstance(value, str) or callable(value):
        return value
    duplicate = deepcopy(value)
    return with_form(duplicate, form_of(value)) if form_of(value) else duplicate


def get_form(value):
    return r.NUMPY if isinstance(value, np.generic) else _FORMS.get(type(value), 0)


def is_mutable(value):
    return isinstance(value, Struct) or (isinstance(value, np.ndarray) and value.size > 0)


def shares_memory(first, second):
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return np.shares_memory(first, second)
    return first is second and is_mutable(first)


def get_outputs(result):
    return result if isinstance(result, tuple) else (result,)


def get_contents(value):
    """What a cell array or struct holds, at any depth."""
    items = list(vars(value).values()) if isinstance(value, Struct) else []
    if isinstance(value, np.ndarray) and value.dtype.hasobject:
        columns = [value[name] for name in value.dtype.names or ()] or [value]
        items = [item for column in columns for item in column.flat]
    return items + [inner for item in items for inner in get_contents(item)]


def get_typed_contents(value, value_type):
    """The cells or fields of `value` whose types `value_type` gives."""
    if isinstance(value, Struct):
        return [(value[name], field) for name, field in value_type.fields if name in value]
    is_typed = value_type.content and oc.iscell(value)
    return [(item, value_type.content) for item in value.flat] if is_typed else []


def count_references(arguments):
    return [sys.getrefcount(value) if is_mutable(value) else 0 for value in arguments]


def find_effect_violations(builtin, originals, arguments, outputs, printed):
    effects = builtin.effects
    if any(getattr(value, "calls", None) for value in arguments):
        if not effects & Effect.CALLS_FUNCTION:
            yield "lacks CALLS_FUNCTION"
    elif printed and not effects & (Effect.CONSOLE | Effect.CALLS_FUNCTION):
        yield "lacks CONSOLE"
    for original, value in zip(originals, arguments, strict=True):
        is_numeric = isinstance(value, np.ndarray) and not value.dtype.hasobject
        if is_numeric and (value.shape, value.tobytes()) != (original.shape, original.tobytes()):
            yield "writes to an argument"
    expects_array = effects & Effect.PRESERVES_ARRAY and isinstance(arguments[0], np.ndarray)
    if expects_array and not isinstance(outputs[0], np.ndarray):
        yield "is not PRESERVES_ARRAY"
    parts = [part for value in arguments for part in [value, *get_contents(value)]]
    for index, output in enumerate(outputs):
        if isinstance(output, np.ndarray) and output.size and not output.flags.writeable:
            yield "returns a read-only array"
        others = [*parts, *outputs[:index]]
        if effects & Effect.ALLOCATES and any(shares_memory(output, x) for x in others):
            yield "is not ALLOCATES"
        is_retaining = any(shares_memory(x, y) for x in get_contents(output) for y in arguments)
        if is_retaining and not effects & (Effect.RETAINS_ARGUMENTS | Effect.CALLS_FUNCTION):
            yield "lacks RETAINS_ARGUMENTS"


def find_ufunc_violations(builtin, arguments, result):
    if builtin.ufunc and len(arguments) == 1:
        operand = get_exact_type(arguments[0])
        if operand.classes == t.DOUBLE and operand.is_real and not np.iscomplexobj(result):
            expected = getattr(np, builtin.ufunc)(np.asarray(arguments[0], float))
            is_number = ~np.isnan(expected.ravel())
            actual, expected = np.ravel(result), expected.ravel()
            has_same_nans = (np.isnan(actual) == ~is_number).all()
            if not has_same_nans or actual[is_number].tobytes() != expected[is_number].tobytes():
                yield f"differs from np.{builtin.ufunc}"


def infer_outputs(builtin, types, nargout, invoke):
    inferred = builtin.type_rule.infer(CallSite(builtin.name, types, nargout, None, invoke))
    return [inferred] if isinstance(inferred, t.ValueType) else inferred or []


def find_type_violations(builtin, arguments, types, nargout, outputs, output_types):
    calls = getattr(arguments[0], "calls", []) if arguments else []
    covered, invocations = set(), []

    def invoke(handle, passed, count):
        (target,) = handle.targets
        if target != t.UNKNOWN_TARGET:
            return infer_outputs(get_builtin(target), passed, count, invoke)
        invocations.append(passed)
        results = []
        for index, (values, call_nargout, result) in enumerate(calls):
            is_counted = len(values) == len(passed) and call_nargout == count
            if is_counted and all(map(includes, passed, map(get_exact_type, values), strict=True)):
                covered.add(index)
                results += [map(get_exact_type, get_outputs(result))] * (result is not None)
        return list(map(join_all, zip(*results, strict=False)))

    inferred = infer_outputs(builtin, types, nargout, invoke)
    if invocations and len(covered) < len(calls):
        yield "does not report a call of its handle"
    results = zip(outputs, output_types, inferred, strict=False)
    for index, (output, actual, expected) in enumerate(results, 1):
        if output is None:
            if not nargout and not expected.may_be_undefined:
                yield f"has no value, but the rule gives {format_type(expected)}"
            continue
        items = map(get_exact_type, np.ravel(output)) if expected.items else ()
        has_items = all(map(includes, expected.items, items, strict=False))
        if not (expected.classes and includes(expected, actual) and has_items):
            yield f"output {index} is {format_type(actual)}, not {format_type(expected)}"
            continue
        if form_of(output) and not expected.storage_origins and expected.is_a(t.NUMERIC):
            yield f"output {index} has a storage that the rule omits"
        for item, item_type in get_typed_contents(output, expected):
            if get_form(item) & ~r.get_stored_representation(item_type).forms:
                yield f"output {index} holds a {type(item).__name__} for {format_type(item_type)}"
        argument_forms = reduce(or_, map(get_form, arguments), 0)
        if get_form(output) & ~get_output_representation(builtin, expected, argument_forms).forms:
            yield f"output {index} has the form {type(output).__name__}: {format_type(expected)}"


def call_builtin(builtin, arguments, nargout):
    """The outputs, or None if the call raises, and what it printed."""
    # A port passes nargout=0 only to the builtins that distinguish it from their default.
    passes_zero = builtin.effects & (Effect.CALLS_FUNCTION | Effect.DISTINGUISHES_STATEMENT)
    is_passed = builtin.default_nargout is not None and (nargout or passes_zero)
    sys.stdin = io.StringIO("1\n")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            result = builtin.implementation(*arguments, **{"nargout": nargout} if is_passed else {})
        except Exception:
            return None, ""
    return get_outputs(result), printed.getvalue()


def check_call(builtin, originals, nargout, generator):
    """The violations, each with the argument types that show it. None if the call raises."""
    arguments = list(map(clone, originals))
    reference_counts = count_references(arguments)
    outputs, printed = call_builtin(builtin, arguments, nargout)
    if outputs is None or any(getattr(x, "size", 0) > _MAX_RESULT_SIZE for x in outputs):
        return None
    exact = list(map(get_argument_type, originals))
    messages = [*find_effect_violations(builtin, originals, arguments, outputs, printed)]
    messages += find_ufunc_violations(builtin, arguments, outputs[0]) if nargout == 1 else []
    violations = [(message, exact) for message in messages]
    trial_count = 0 if builtin.type_rule is dynamic else 1 + _WIDENING_COUNT
    output_types = list(map(get_argument_type, outputs)) if trial_count else []
    for trial in range(trial_count):
        types = (
            [
                widen_randomly(x, generator)._replace(storage_origins=x.storage_origins)
                for x in exact
            ]
            if trial
            else exact
        )
        messages = list(
            find_type_violations(builtin, arguments, types, nargout, outputs, output_types)
        )
        violations += [(message, types) for message in messages]
        if messages or builtin.type_rule.ignores_arguments:
            break
    del outputs
    may_retain = builtin.effects & (Effect.RETAINS_ARGUMENTS | Effect.CALLS_FUNCTION)
    if not may_retain and count_references(arguments) != reference_counts:
        gc.collect(0)
        if count_references(arguments) != reference_counts:
            violations.append(("lacks RETAINS_ARGUMENTS for hidden state", exact))
    return violations


def mutate_arguments(arguments, max_count, generator):
    index = generator.randrange(len(arguments) + (len(arguments) < max_count))
    value = generator.choice(SCALARS if index and generator.random() < 0.3 else VALUES)
    if len(arguments) == 1 == index and generator.random() < 0.2:
        value = arguments[0]
    return (*arguments[:index], value, *arguments[index + 1 :])


def has_text_size(arguments):
    """Character codes as sizes would ask for gigabytes."""
    texts = [value for value in arguments if oc.ischar(value) and np.size(value)]
    return len(arguments) > 2 and len(texts) > 1


def check_builtin(builtin, call_count, seed):
    """Yield a line for each violation. Most calls are mutations of an earlier one that returned."""
    generator = random.Random(f"{builtin.name} {seed}")
    max_count = min(builtin.max_argument_count, 5)
    pending = [*VALID_CALLS.get(builtin.name, []), ()]
    pending += [(value,) * count for count in (1, 2, 3) for value in (2, ROW, SQUARE, "a")]
    if builtin.type_rule is not dynamic and not builtin.effects & SIDE_EFFECTS:
        pending += [(value,) for value in generator.sample(VALUES, min(call_count, len(VALUES)))]
    valid = []
    for index in range(len(pending) + call_count * bool(max_count)):
        if index < len(pending):
            arguments = pending[index]
        else:
            start = generator.choice(valid or [generator.choices(VALUES, k=min(max_count, 2))])
            arguments = mutate_arguments(tuple(start), max_count, generator)
        if builtin.type_rule.use in (Use.SIZE, Use.ARRAY_AND_SIZE) and has_text_size(arguments):
            continue
        nargouts = [1] if index < len(pending) else []
        nargouts += [generator.choice([0, 1] if builtin.default_nargout is None else [0, 1, 2, 3])]
        for nargout in set(nargouts):
            violations = check_call(builtin, arguments, nargout, generator)
            valid += [arguments] * (violations is not None)
            for message, types in violations or []:
                actual = ", ".join(format_type(get_argument_type(x)) for x in arguments)
                given = ", ".join(map(format_type, types))
                widened = f" as ({given})" * (given != actual)
                yield f"{builtin.name}: {message}; nargout {nargout} of ({actual}){widened}"
    if not valid and builtin.type_rule not in (dynamic, no_value, never_returns):
        yield f"{builtin.name}: no call returned; add one to VALID_CALLS"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=20, help="random calls for each builtin")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    viewer.configure(enabled=False)
    declarations = map(get_builtin, options.names or builtin_index.get_names())
    builtins = {builtin.implementation: builtin for builtin in declarations}.values()
    status = 0
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        oc.imwrite(SQUARE / 4, "image.png")
        for builtin in builtins:
            if builtin.name not in NOT_CALLED:
                Path("table.txt").write_text("1,2\n3,4\n", "ascii")
                oc.fopen("table.txt")
                is_slow = builtin.effects & (Effect.GRAPHICS | Effect.CALLS_FUNCTION)
                call_count = options.calls // (5 if is_slow else 1)
                for line in check_builtin(builtin, call_count, options.seed):
                    print(line, flush=True)
                    status = 1
                oc.fclose("all")
                oc.close("all")
    return status


if __name__ == "__main__":
    sys.exit(main())
