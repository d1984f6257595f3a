"""Outputs, errors and printed text, and scripts that would confuse plain oct2py."""

import os

import pytest

import octport as oc
from octport.bridge import Call, CallError, OctaveCrashed, OctaveTimeout


def test_all_declared_outputs_are_returned(session):
    assert len(session.three()) == 3
    assert session.three(nargout=1).shape == (1, 2)
    assert session.call("three", nargout=2)[1] == "two"


def test_octaves_own_functions_give_their_first_output(session):
    assert session.unique([2, 1, 2]).tolist() == [[1], [2]]
    assert session.max([1, 5], nargout=2) == (5, 2)


def test_an_output_never_assigned_is_an_error(session):
    outcomes = session.batch([Call("half_done"), Call("nothing_done"), Call("half_done", (), 1)])
    assert [type(outcome.error) for outcome in outcomes[:2]] == [CallError, CallError]
    assert outcomes[2].outputs == (1,)


def test_an_error_has_its_file_and_line(session, folder, capsys):
    with pytest.raises(CallError, match=r"^inner\.m:3: .*out of bound") as raised:
        session.outer([1, 2])
    error = raised.value
    assert (error.file, error.line) == (folder / "inner.m", 3)
    assert [(frame.function, frame.line) for frame in error.stack] == [("inner", 3), ("outer", 3)]
    assert error.identifier == "Octave:index-out-of-bounds"
    assert capsys.readouterr().out == "before"


def test_a_syntax_error_has_its_file_and_line(session):
    with pytest.raises(CallError, match=r"^broken\.m:3: (parse|syntax) error"):
        session.broken()


def test_runaway_recursion_is_an_error(session):
    with pytest.raises(CallError, match="max_recursion_depth"):
        session.forever(1)


def test_printed_text_is_kept_exactly_and_warnings_apart(session):
    long, warned = session.batch(
        [Call("printf", ("%s", "x" * 2_000_000)), Call("eval", ("warning('w'); printf('中')",), 0)]
    )
    assert long.printed == "x" * 2_000_000
    assert (warned.printed, warned.warning) == ("中", "w")


@pytest.mark.parametrize(
    "code",
    [
        "restoredefaultpath",
        "printf('debug> ')",
        "system('echo \"debug> \"');",
        "clear all; fclose all;",
        "clear",
    ],
)
def test_later_calls_get_their_own_answers(session, code):
    outcomes = session.batch([Call("inverse", (2,)), Call("eval", (code,), 0), Call("three")])
    assert [outcome.error for outcome in outcomes] == [None] * 3
    assert outcomes[2].outputs[1] == "two"
    assert session.inverse(4) == 0.25


def test_nothing_waits_for_the_keyboard(session):
    calls = [
        Call("pause", (), 0),
        Call("pause", (500,), 0),
        Call("input", ("?",)),
        Call("keyboard"),
    ]
    errors = [outcome.error for outcome in session.batch(calls)]
    assert errors[:2] == [None, None]
    assert [error.identifier for error in errors[2:]] == ["octport:no-keyboard"] * 2


def test_a_crash_or_an_endless_loop_loses_no_other_call(session):
    good = Call("inverse", (2,))
    calls = [good, Call("exit"), Call("deal", (None,)), good, Call("chatter"), good]
    outcomes = session.batch(calls, timeout=1)
    kinds = [type(outcome.error) if outcome.error else outcome.outputs for outcome in outcomes]
    assert kinds == [(0.5,), OctaveCrashed, TypeError, (0.5,), OctaveTimeout, (0.5,)]


def test_an_edit_takes_effect_at_once(session, folder):
    file = folder / "edited.m"
    for value in (1, 2, 3):
        file.write_text(f"function r = edited()\nr = {value};\n")
        os.utime(file, ns=(10**18 + value,) * 2)  # all within one second
        assert session.edited() == value


def test_an_explicit_path_wins_over_the_current_folder(session, tmp_path):
    (tmp_path / "inverse.m").write_text("function r = inverse(m)\nr = -m;\n")
    assert session.call(tmp_path / "inverse.m", 4) == -4
    assert session.inverse(4) == 0.25


def test_users_functions_may_take_the_names_of_octaves(tmp_path):
    names = [
        "save",
        "load",
        "length",
        "numel",
        "full",
        "isempty",
        "cellfun",
        "struct",
        "exist",
        "evalc",
        "size",
    ]
    for name in names:
        (tmp_path / f"{name}.m").write_text(f"function r = {name}(varargin)\nr = {{'{name}'}};\n")
    with oc.Octave(tmp_path) as octave:
        assert [outcome.outputs[0][0, 0] for outcome in octave.batch(map(Call, names))] == names
        assert octave.plus([1, 2], 1).tolist() == [[2], [3]]
    with pytest.raises(ValueError, match="closed"):
        octave.plus(1, 1)
