"""`octport run`, and ports under plain `python`."""

import pytest

from tests import oracle
from tests.cli.test_port import listing, port, python, write

FAULTY = {
    "main.m": "disp('before')\n\nr = pick([1 2 3], 5);\n",
    "pick.m": "function r = pick(v, k)\n% One element.\nr = v(k);\nend\n",
}


def assert_shows_source_lines(message):
    for expected in ("pick.m:3", "r = v(k);", "main.m:3", "pick([1 2 3], 5);"):
        assert expected in message
    assert "Traceback" not in message and "runtime" not in message


def assert_shows_both_lines(message):
    assert_shows_source_lines(message)
    assert "r = v[0, oc.idx(k)]" in message


def test_a_source_runs_in_its_folder_and_leaves_nothing_behind(tmp_path):
    files = {"ex/main.m": "clc; pause; disp(twice(load('n.txt')))", "ex/n.txt": "4"}
    files |= {"ex/twice.m": "function y = twice(x)\ny = 2 * x;", "ex/twice.py": "raise SystemExit"}
    done = oracle.octport("run", "ex/main.m", folder=write(tmp_path, files))
    assert (done.returncode, done.stdout, done.stderr) == (0, b"8\n", b"")
    assert listing(tmp_path) == sorted(files)


def test_an_error_in_a_source_shows_source_lines(tmp_path):
    done = oracle.octport("run", write(tmp_path, FAULTY) / "main.m")
    assert (done.returncode, done.stdout) == (1, b"before\n")
    assert_shows_source_lines(done.stderr.decode())


@pytest.mark.parametrize("elsewhere", [False, True])
def test_an_error_in_an_edited_port_shows_both_lines_under_python(tmp_path, elsewhere):
    source = write(tmp_path / "source", FAULTY)
    target = tmp_path / "out" if elsewhere else source
    port(source, "-o", target)
    edited = (target / "pick.py").read_text().replace("\n\n\n", "\n\n# one\n# two\n\n")
    (target / "pick.py").write_text(edited)
    status, printed, message = python(target / "main.py")
    assert (status, printed) == (1, "before\n")
    assert_shows_both_lines(message)


def test_a_syntax_error_names_its_line(tmp_path):
    done = oracle.octport("run", write(tmp_path, {"s.m": "disp(1)\nx = [1 2\n"}) / "s.m")
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"s.m:2" in done.stderr and b"Traceback" not in done.stderr


def test_a_seed_gives_octaves_draws(tmp_path):
    write(
        tmp_path, {"draw.m": "printf('%.17g\\n', rand(1, 2))", "seeded.m": "rand('state', 7); draw"}
    )
    actual = oracle.octport("run", tmp_path / "draw.m", "--seed", 7)
    assert actual.stdout == oracle.in_octave(tmp_path / "seeded.m").stdout != b""


def test_figures_go_where_they_are_asked_to(tmp_path):
    write(tmp_path, {"ex/s.m": "plot(1:3)"})
    assert oracle.octport("run", "ex/s.m", "--no-figures", folder=tmp_path).returncode == 0
    assert listing(tmp_path) == ["ex/s.m"]
    done = oracle.octport("run", "ex/s.m", "--figures", "plots", folder=tmp_path)
    assert len(list(tmp_path.glob("plots/*.png"))) == 1
    assert done.stdout == b"" and b"plots" in done.stderr


def test_the_uploader_is_never_run(tmp_path):
    write(tmp_path, {"submit.m": "disp('sent')", "s.m": "submit"})
    for name, status in (("submit.m", 2), ("s.m", 1)):
        done = oracle.octport("run", tmp_path / name)
        assert (done.returncode, done.stdout) == (status, b"")
