"""Generated modules become clean under ruff, and keep their behaviour and comments."""

import subprocess
from textwrap import dedent

import pytest
from ruff import find_ruff_bin

from octport.migration.formatting import format_modules

SOURCES = {
    "imports.py": """\
        from comments import count
        import numpy as np
        import os
        print(np.ones(count([])))
        """,
    "lab/imports.py": """\
        import numpy as np

        from sibling import f
        print(np.ones(f(0)))
        """,
    "comments.py": """\
        # !test
        # fmt: off
        # noqa
        def count(y):
            m = len(y)  # the number of training examples, which the rest of this file never reads
            n = len(y)  # the number of training examples, which nothing here reads
            if y:
                # why
                if y[0]:
                    return  1
            elif y is None:  # a comment that is too long to stay at the end of this line of code
                return 2
            return 0  #
        """,
    "numerics.py": """\
        def update(best, cost, a, b):
            rows, columns = a.shape
            if cost < best:
                best = cost
            if cost >= rows:
                rows = cost
            for k in range(0, 3):
                print(f"é")
            return best, rows, not a == b, k
        """,
    "invalid.py": "def  (",
}


@pytest.fixture(scope="module")
def formatted():
    return format_modules({name: dedent(text) for name, text in SOURCES.items()})


@pytest.mark.parametrize("options", [["--isolated"], ["--target-version=py315"]])
def test_ruff_finds_nothing(formatted, options, tmp_path):
    for name in formatted.keys() - {"invalid.py"}:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(formatted[name], "utf-8")
    for command in (["check"], ["format", "--check"]):
        process = subprocess.run(
            [find_ruff_bin(), *command, *options], cwd=tmp_path, capture_output=True, text=True
        )
        assert process.returncode == 0, process.stdout


def test_formatting_twice_changes_nothing(formatted):
    assert format_modules(formatted) == formatted


def test_comments_survive_and_split_no_code(formatted):
    assert formatted["comments.py"] == dedent("""\
        # %!test
        # %fmt: off
        # %noqa
        def count(y):
            # the number of training examples, which the rest of this file never reads
            m = len(y)  # noqa: F841
            # the number of training examples, which nothing here reads
            n = len(y)  # noqa: F841
            if y:
                # why
                if y[0]:
                    return 1
            elif y is None:
                # a comment that is too long to stay at the end of this line of code
                return 2
            return 0
        """)


def test_only_fixes_that_hold_for_arrays_and_nan_are_applied(formatted):
    assert formatted["numerics.py"] == dedent("""\
        def update(best, cost, a, b):
            rows, _columns = a.shape
            best = min(best, cost)
            if cost >= rows:  # noqa: PLR1730
                rows = cost
            for k in range(3):
                print("é")
            return best, rows, not a == b, k  # noqa: SIM201
        """)


def test_invalid_python_is_returned_unchanged(formatted):
    assert formatted["invalid.py"] == SOURCES["invalid.py"]
