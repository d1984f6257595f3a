"""The keyboard, the terminal and the end of a program."""

import io

import pytest

import octport as oc


def test_input_evaluates_unless_asked_for_text(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("[1 2] * 2\n1 + 1\n\n7 8\n"))
    assert oc.input("a? ").tolist() == [[2, 4]]
    assert oc.input("b? ", "s") == "1 + 1"
    assert oc.input("").shape == (0, 0)
    assert (oc.scanf("%d", 1), oc.scanf("%d", 1)) == (7, 8)
    with pytest.raises(oc.OctaveError, match="reading user-input failed"):
        oc.input("")
    assert capsys.readouterr().out == "a? b? "


def test_off_a_terminal_pause_and_clc_do_nothing(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", keys := io.StringIO("kept\n"))
    monkeypatch.setattr("time.sleep", lambda _: pytest.fail("slept"))
    oc.pause(), oc.pause(100), oc.clc()
    assert (keys.read(), capsys.readouterr().out) == ("kept\n", "")


def test_diary_copies_output(tmp_path, capsys):
    oc.diary(str(tmp_path / "log"))
    oc.printf("one\n")
    oc.diary("off")
    oc.printf("two\n")
    assert ((tmp_path / "log").read_text(), capsys.readouterr().out) == ("one\n", "one\ntwo\n")


def test_exit_and_packages():
    with pytest.raises(SystemExit, match="3"):
        oc.quit(3.0)
    with pytest.raises(oc.NotSupported, match="toolboxes"):
        oc.pkg("load", "symbolic")
