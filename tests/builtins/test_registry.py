"""The table of builtins is unambiguous, and covers what coursework calls."""

from pathlib import Path

import numpy as np
import pytest

import octport as oc
from octport.builtins.registry import get_builtin
from octport.runtime import builtin_index, unsupported
from scripts import function_table

# The core Octave functions that 36 public coursework repositories call.
CALLED = (Path(__file__).parent / "called_functions.txt").read_text("ascii").split()


def test_no_builtin_is_defined_twice():
    assert sorted(name for name, _ in builtin_index.scan_definitions()) == builtin_index.get_names()


def test_the_index_finds_every_declaration():
    sources = (path.read_text("utf-8") for path in Path(oc.__file__).parent.rglob("*.py"))
    declaration_count = sum(source.count("\n@builtin") for source in sources)
    implementations = {get_builtin(name).implementation for name in builtin_index.get_names()}
    assert len(implementations) == declaration_count


def test_no_builtin_is_hidden_by_another_public_name():
    spellings = set(map(builtin_index.get_python_name, builtin_index.get_names()))
    assert not spellings & set(oc._HOMES)
    assert oc.index_("banana", "an") == 2


def test_each_function_that_coursework_calls_is_a_builtin_or_out_of_scope():
    explained = " ".join(unsupported.OUT_OF_SCOPE.values()).split()
    assert len(CALLED) > 300
    assert [
        name for name in CALLED if not builtin_index.is_builtin(name) and name not in explained
    ] == []
    assert [name for name in explained if builtin_index.is_builtin(name)] == []


def test_a_refusal_gives_its_reason():
    assert "sparse matrices are out of scope" in str(unsupported.make_unsupported_error("spdiags"))
    assert unsupported.make_unsupported_error("no_such_function") is None


def test_catching_something_unsupported_is_not_silent(capsys):
    oc.caught(oc.NotSupported("sparse"))
    assert "sparse is not supported" in capsys.readouterr().err


def test_a_caught_error_is_a_struct_and_a_map_is_one_object():
    # Later Octaves differ from 7.3 here, so no case script can cover it.
    error = oc.caught(oc.OctaveError("late", "my:id"))
    assert getattr(oc, "class")(error) == "struct" and oc.isstruct(error)
    assert oc.struct2cell(error)[:2, 0].tolist() == ["late", "my:id"]
    assert (
        oc.numel(builtin_index.get_implementation("containers.Map")(oc.cells(["a", "b"]), [1, 2]))
        == 1
    )


@pytest.mark.parametrize("name", ["inv", "pinv"])
def test_the_inverse_of_an_array_is_an_array(name):
    assert getattr(oc, name)(np.array([[4.0]])).tolist() == [[0.25]]
    assert isinstance(getattr(oc, name)(4.0), float)


def test_menu_asks_until_the_answer_is_a_choice(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", iter(["3", "x", "2"]).__next__)
    assert oc.menu("Method", "bisection", "Newton") == 2
    assert capsys.readouterr().out.count("  [ 2] Newton\n") == 3


def test_the_page_of_supported_functions_is_current():
    page = function_table.PAGE.read_text("utf-8")
    assert page == function_table.format_page(), "run python scripts/function_table.py"
    assert "`polyfit`" in page and "`ginput`" not in page


def test_asking_for_a_solvers_counts_warns_that_they_differ(capsys):
    oc.fzero(np.cos, 1, nargout=3)
    assert not capsys.readouterr().err
    oc.fzero(np.cos, 1, nargout=4)
    assert "SciPy's method" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("residue", (2, 0)),
        ("schur", ([[1, np.nan], [0, 1]],)),
        ("logm", ([[1, np.nan], [0, 1]],)),
        ("spline", ([1j, 2, 3], [1, 2, 3])),
        ("prctile", ([1, 2], 1j)),
        ("bitshift", (2, 1j)),
        ("interpft", ([], 2)),
        ("kendall", ([],)),
        ("subspace", (2, 0)),
    ],
)
def test_odd_input_is_refused_in_words(name, args):
    with pytest.raises(oc.NotSupported):
        getattr(oc, name)(*args)
