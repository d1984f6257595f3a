"""Each builtin behaves as its type rule, its effects and its ufunc say."""

import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import octport as oc
from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.registry import builtin, get_builtin
from octport.builtins.rules.base import dynamic, returns
from octport.types import value_type as t
from tests.builtins.declaration_checks import check_call
from tests.builtins.sample_arguments import ROW, SHIFT

HIDDEN_STATE = []


def test_no_generated_call_contradicts_a_declaration():
    process = subprocess.run(
        [sys.executable, "-m", "tests.builtins.declaration_checks"],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert process.returncode == 0, process.stdout + process.stderr[-2000:]


@pytest.mark.parametrize(
    ("name", "changes", "arguments", "expected"),
    [
        ("sum", {"type_rule": returns(t.BOOLEAN)}, [ROW], "not logical"),
        ("transpose", {"effects": ALLOCATES}, [ROW], "is not ALLOCATES"),
        ("struct", {"effects": PURE}, ["a", ROW], "lacks RETAINS_ARGUMENTS"),
        ("arrayfun", {"effects": PURE}, [SHIFT, ROW], "lacks CALLS_FUNCTION"),
        ("display", {"effects": PURE}, [ROW], "lacks CONSOLE"),
        ("sin", {"ufunc": "cos"}, [ROW], "differs from np.cos"),
        ("sin", {"implementation": lambda x: 0.5}, [1.0], "has the form float"),
        ("sin", {"implementation": lambda x: np.sin(x, out=x)}, [ROW], "writes to an argument"),
        ("disp", {"implementation": HIDDEN_STATE.append, "default_nargout": None}, [ROW], "hidden"),
    ],
)
def test_a_wrong_declaration_is_reported(name, changes, arguments, expected):
    declaration = get_builtin(name)._replace(**changes)
    violations = check_call(declaration, arguments, 1, random.Random(0))
    assert any(expected in message for message, _ in violations)


@pytest.mark.parametrize("declared", [{}, {"effects": PURE}, {"type_rule": dynamic}])
def test_a_type_rule_and_effects_are_required(declared):
    with pytest.raises(TypeError, match="required keyword-only"):
        builtin(**declared)


def test_an_alias_shares_its_declaration():
    assert get_builtin("inverse")[1:] == get_builtin("inv")[1:]
    assert get_builtin("inverse").implementation is oc.inv
