"""`octport port`."""

import json
import os
import re
import subprocess
import sys

import nbformat
import pytest
from click.testing import CliRunner

from octport.cli import main
from tests.test_cases import CASES


def port(*args):
    return CliRunner().invoke(main, ["port", *map(str, args)])


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def listing(root):
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())


def python(script):
    done = subprocess.run(
        [sys.executable, "-B", script.name], cwd=script.parent, capture_output=True
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def scaler(factor):
    return f"function y = scale(x)\ny = {factor} * x;\nend\n"


def test_a_tree_resolves_functions_per_folder_and_takes_its_data_along(tmp_path):
    course = write(
        tmp_path / "我的 课程",
        {
            **{f"{name}/main.m": "disp(scale(load('n.txt')))\n" for name in ("ex1", "ex2")},
            **{"ex1/scale.m": scaler(2), "ex2/scale.m": scaler(3)},
            **{"ex1/n.txt": "5\n", "ex2/n.txt": "7\n"},
            **{"ex1/submit.m": "x", "ex1/lib/upload.m": "x", "ex1/token.mat": "secret"},
            **{"ex1/._main.m": b"\x00\x05", "ex2/ml_login_data.mat": "secret"},
        },
    )
    result = port(course, "-o", tmp_path / "out")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Ported 4 files" in result.stderr
    expected = [".octport-source", "main.py", "n.txt", "scale.py"]
    assert listing(tmp_path / "out") == [
        f"{ex}/{name}" for ex in ("ex1", "ex2") for name in expected
    ]
    assert [python(tmp_path / "out" / ex / "main.py")[1] for ex in ("ex1", "ex2")] == [
        "10\n",
        "21\n",
    ]


def test_one_file_brings_the_files_that_it_calls(tmp_path):
    write(tmp_path, {"main.m": "disp(scale(1))", "scale.m": scaler(2), "other.m": "1"})
    assert port(tmp_path / "main.m").exit_code == 0
    assert [path.name for path in sorted(tmp_path.glob("*.py"))] == ["main.py", "scale.py"]


def test_files_that_are_not_ours_or_were_edited_are_kept(tmp_path):
    write(tmp_path, {"a.m": "1", "b.m": "2", "c.m": "3", "a.py": "mine = 1\n"})
    assert port(tmp_path).exit_code == 1
    edited = (tmp_path / "b.py").read_text() + "# my note\n"
    write(tmp_path, {"b.py": edited, "b.m": "20", "c.m": "30"})
    result = port(tmp_path)
    assert "octport did not write it" in result.stderr and "it has been edited" in result.stderr
    assert (tmp_path / "a.py").read_text() == "mine = 1\n"
    assert (tmp_path / "b.py").read_text() == edited
    assert python(tmp_path / "c.py")[1] == "ans = 30\n"
    assert port(tmp_path, "--force").exit_code == 0
    assert python(tmp_path / "b.py")[1] == "ans = 20\n"


def test_clashing_names_are_renamed_and_listed(tmp_path):
    files = {"1.1.m": "lambda = 2; np = time(lambda); disp(np * [1 2])", "time.m": scaler(3)}
    result = port(write(tmp_path, files))
    for renamed in ("1.1.m -> m_1_1.py", "lambda -> lambda_", "np -> np_", "time.m -> time_.py"):
        assert renamed in result.stderr
    assert python(tmp_path / "m_1_1.py")[1] == "    6   12\n"


def test_a_script_and_a_function_with_like_names_are_both_ported(tmp_path):
    files = {"a-b.m": "disp(a_b(1))", "a_b.m": "function y = a_b(x)\ny = x + 1;"}
    assert port(write(tmp_path, files)).exit_code == 0
    assert python(tmp_path / "a_b_.py")[1] == "2\n"


def test_every_problem_is_reported_and_the_rest_is_ported(tmp_path):
    files = {
        "broken.m": "x = 1;\ny = (2;\n",
        "shape.m": "classdef shape\nend\n",
        "gaps.m": "disp(1)\ntry, sparse(2), catch e, disp(e.message), end\nif 0, system('x'), end",
        "deep.m": "".join(f"for k{depth} = 1\n" for depth in range(25)) + "end\n" * 25,
    }
    result = port(write(tmp_path, files))
    assert result.exit_code == 1
    for expected in ("broken.m:2: error", "y = (2;", "classdef", "gaps.m:2: warning: sparse"):
        assert expected in result.stderr
    assert "gaps.m:3: warning: system" in result.stderr
    assert re.search(r"deep\.m:2[12]: error", result.stderr)  # the limit depends on the Python
    status, printed, _ = python(tmp_path / "gaps.py")
    assert status == 0 and printed.startswith(
        "1\nsparse is not supported by octport: sparse matrices"
    )


@pytest.mark.parametrize(
    ("saved", "options"),
    [
        (lambda text: text.replace("\n", "\r\n").encode(), []),
        (lambda text: text.encode("utf-8-sig"), []),
        (lambda text: text.encode("gbk"), ["--encoding", "gbk"]),
    ],
)
def test_sources_as_people_save_them_give_the_same_port(tmp_path, saved, options):
    source = "% 梯度\nx = [1 2 ...\n 3]\n"
    write(tmp_path, {"clean/s.m": source, "saved/s.m": saved(source)})
    assert port(tmp_path / "clean").exit_code == port(tmp_path / "saved", *options).exit_code == 0
    assert (tmp_path / "saved/s.py").read_bytes() == (tmp_path / "clean/s.py").read_bytes()


def test_comments_in_another_encoding_are_noted_and_change_no_code(tmp_path):
    result = port(write(tmp_path, {"s.m": "x = 1\n% Größe\n".encode("latin-1")}))
    assert result.exit_code == 0
    assert "s.m:2: note" in result.stderr and "--encoding" in result.stderr
    assert python(tmp_path / "s.py")[1] == "x = 1\n"


def test_the_same_input_gives_the_same_output(tmp_path):
    for seed in "12":
        command = [
            sys.executable,
            "-m",
            "octport",
            "port",
            CASES / "language",
            "-o",
            tmp_path / seed,
        ]
        subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
    first, second = (
        {name: (tmp_path / seed / name).read_bytes() for name in listing(tmp_path / seed)}
        for seed in "12"
    )
    assert first == second and len(first) > 9


def test_a_notebook_has_a_cell_for_each_section(tmp_path):
    source = "%% Set up <b>\nx = scale(2);\n%% === Draw ===\nplot([1 x])\n"
    assert (
        port(write(tmp_path, {"lab.m": source, "scale.m": scaler(2)}), "--notebook").exit_code == 0
    )
    assert listing(tmp_path) == ["lab.ipynb", "lab.m", "scale.m", "scale.py"]
    notebook = nbformat.read(tmp_path / "lab.ipynb", 4)
    nbformat.validate(notebook)
    assert [cell.source for cell in notebook.cells[1:]] == [
        "## Set up &#60;b&#62;",
        "x = scale(2)",
        "## Draw",
        "oc.plot(np.array([[1, x]]))",
    ]
    notebook.cells[2].source = "x = 0"
    (tmp_path / "lab.ipynb").write_text(json.dumps(notebook))
    assert "it has been edited" in port(tmp_path, "--notebook").stderr


def test_bad_usage_is_status_2(tmp_path):
    write(tmp_path, {"submit.m": "1", "ok/a.m": "1"})
    assert port(tmp_path / "missing").exit_code == 2
    assert port(tmp_path / "submit.m").exit_code == 2
    assert port(tmp_path / "ok", "--encoding", "nonsense").exit_code == 2
