"""Backups, and file names that are unusual or look like the course's uploader."""

import pytest

from octport.syntax.coursework import find_sources
from tests import oracle
from tests.cli.test_port import listing, port, python, write

UPLOADERS = {
    "submit.m": "x = 1;",
    "SUBMIT.M": "x = 1;",
    "submitWeb.m": "x = 1;",
    "submit_ex1.m": "conf.slug = 'a';\nsubmitWithConfiguration(conf);",
    "submit_old.m": "reply = urlread(address, 'post', parameters);",
    "submit_shell.m": "command = sprintf('curl -X POST %s', address);",
    "submit_all.m": "for part = 1:3\r\n  submit\r\nend",
}


def test_force_keeps_every_edit_in_a_backup(tmp_path):
    source, output = write(tmp_path / "lab", {"a.m": "x = 1", "d.txt": "1"}), tmp_path / "out"
    port(source, "-o", output)
    for edit in ("first = 1\n", "second = 2\n"):
        write(output, {"a.py": edit, "d.txt": edit})
        result = port(source, "-o", output, "--force")
    assert f"backup of {output / 'a.py'} as a.py.2.bak" in result.stderr
    write(source, {"a.m": "x = 2"})
    assert "backup" not in port(source, "-o", output, "--force").stderr
    assert {file.name: file.read_text() for file in output.glob("*.bak")} == {
        f"{name}{suffix}": edit
        for name in ("a.py", "d.txt")
        for suffix, edit in {".bak": "first = 1\n", ".2.bak": "second = 2\n"}.items()
    }


def test_only_a_real_uploader_is_skipped(tmp_path):
    homework = "% submit this by Friday\ndisp('ready to submit')\ncurl = 2;"
    for index, (name, code) in enumerate(UPLOADERS.items()):
        write(tmp_path / str(index), {name: code})
    write(tmp_path, {"hw/submit_hw.m": homework, "hw/lib/f.m": "1;", "hw/main.m": "run submit_hw"})
    assert [file.name for file in find_sources(tmp_path)] == ["main.m", "submit_hw.m", "f.m"]
    assert oracle.octport("run", tmp_path / "hw/main.m").stdout == b"ready to submit\n"
    assert port(tmp_path).exit_code == 0
    assert python(tmp_path / "hw/main.py")[1] == "ready to submit\n"


def test_an_upper_case_suffix_is_run_and_ported(tmp_path):
    files = {"LAB.M": "run('INIT.M'); disp(feval('TWICE', TWICE(x)))", "INIT.M": "x = 1;"}
    lab = write(tmp_path / "lab", files | {"TWICE.M": "function y = TWICE(x)\ny = 2 * x;"})
    assert oracle.octport("run", lab / "LAB.M").stdout == b"4\n"
    assert "Renamed" not in port(lab, "-o", tmp_path / "out").stderr
    assert listing(tmp_path / "out") == [".octport-source", "INIT.py", "LAB.py", "TWICE.py"]
    assert python(tmp_path / "out/LAB.py")[1] == "4\n"


def test_scripts_with_one_module_name_stay_apart(tmp_path):
    main = "run('lab-1.m'); run('lab 1.m');"
    write(tmp_path, {"lab 1.m": "disp(1)", "lab-1.m": "disp(2)", "main.m": main})
    assert "lab-1.m -> lab_1__.py" in port(tmp_path).stderr
    assert python(tmp_path / "main.py")[1] == "2\n1\n"
    assert oracle.octport("run", tmp_path / "main.m").stdout == b"2\n1\n"
    port(tmp_path, "--notebook", "-o", tmp_path / "notebooks")
    assert len(list(tmp_path.glob("notebooks/lab*.ipynb"))) == 2


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_name_that_the_console_cannot_encode_is_escaped(tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    process = oracle.octport("example", "ex1", tmp_path / "作业")
    assert (process.returncode, process.stderr) == (0, b"")
    assert (tmp_path / "作业/ex1.m").is_file()
