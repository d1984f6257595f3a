"""Random programs through the standalone back end alone, against the exact tier.

No verification takes place, so none can hide a fault of the back end.
"""

import importlib
import random
import traceback
import warnings
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Shape
from octport.execution import run_script
from tests.ports.shaped_programs import build_sources, draw_program
from tests.standalone.migrated_program import SCRIPT_STEM, migrate_text


class Status(StrEnum):
    STANDALONE = auto()
    REFUSED = auto()
    WRONG = auto()  # other values, or an error, on the recorded arguments or on others
    INVALID = auto()  # the exact tier raises


class Outcome(NamedTuple):
    status: Status
    reason: str = ""


def draw_seeded_program(seed, statement_count=5):
    return draw_program(random.Random(seed).choice, statement_count)


def to_matrix(value, representation):
    """The Octave value that `value` stands for."""
    array = np.asarray([] if value is None else value)
    rank = {Shape.SCALAR: 0, Shape.MATRIX: 2, Shape.ND: 3}.get(representation.shape, 1)
    assert array.ndim == rank or value is None, f"{array.ndim}-D, as a {representation.shape}"
    return array[:, None] if representation.shape is Shape.COLUMN else np.atleast_2d(array)


def assert_same_matrix(name, actual, expected):
    """A 1-D array does not tell `[]` from `zeros(1, 0)`, so all empty arrays are equal."""
    expected = np.atleast_2d(expected)
    if actual.size or expected.size:
        is_same = actual.shape == expected.shape and np.allclose(actual, expected, 1e-9, 0, True)
        assert is_same, f"{name} is {actual.tolist()}, expected {expected.tolist()}"


def compute_expected(directory, program, arguments):
    """The results of the exact tier by name, or None if it raises."""
    script, names, functions = build_sources(program, arguments)
    directory.mkdir(parents=True, exist_ok=True)
    for stem, text in {SCRIPT_STEM: script, **functions}.items():
        (directory / f"{stem}.m").write_text(text)
    try:
        namespace = run_script(directory / f"{SCRIPT_STEM}.m")
    except Exception:
        return None
    return {name: namespace[name] for name in names}


def _check_script(migrated, expected):
    module, (_, namespace) = migrated.modules[SCRIPT_STEM], migrated.run()
    for name, value in expected.items():
        actual = to_matrix(namespace[module.python_names[name]], module.variables[name])
        assert_same_matrix(name, actual + (name in module.zero_based or False), value)


def _check_function(migrated, arguments, expected):
    (signature,) = migrated.modules["work"].signatures["work"]
    ((x,),), (r,), u, A = arguments
    if signature.parameters[0].dtype == "int" and not x.is_integer():
        return  # not of the annotated type
    x = int(x) if signature.parameters[0].dtype == "int" else x
    with migrated.import_modules():
        results = importlib.import_module("work").work(x, np.array(r), np.ravel(u), np.array(A))
    results = results if signature.results[1:] else [results]
    for name, value, held in zip(expected, results, signature.results, strict=False):
        assert_same_matrix(name, to_matrix(value, held), expected[name])


def check_program(directory, program, style=Style.IDIOMATIC):
    """Migrate `program` in `directory`, and run it on each of its argument sets."""
    recorded, *others = program.argument_sets
    with warnings.catch_warnings(action="ignore"):
        if (expected := compute_expected(directory, program, recorded)) is None:
            return Outcome(Status.INVALID)
        script, _, functions = build_sources(program, recorded)
        arguments = recorded
        try:
            migrated = migrate_text(directory, script, style=style, **functions)
            _check_script(migrated, expected)
            for index, arguments in enumerate(others):
                if expected := compute_expected(directory / f"set{index}", program, arguments):
                    _check_function(migrated, arguments, expected)
        except NoStandaloneForm as refusal:
            return Outcome(Status.REFUSED, refusal.reason)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            source = "" if isinstance(error, AssertionError) else f" in `{frame.line}`"
            origin = "" if arguments is recorded else f", for the arguments {arguments}"
            return Outcome(Status.WRONG, f"{type(error).__name__}: {error}{source}{origin}")
    return Outcome(Status.STANDALONE)
