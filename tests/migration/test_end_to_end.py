"""`octport migrate` on a small course, as a user runs it, on a machine without Octave."""

import os
import subprocess
import sys

from ruff import find_ruff_bin

SOURCES = {
    "lab 1.m": (
        "%% Results\r\nn = input('n? ');\r\nv = load('data.txt');\r\n"
        "fprintf('%.1f\\n', v' * random(v, n));\r\n"
    ),
    "random.m": "function y = random(x, n)\n% Échelle\ny = n * x;\n\n\n% The end\n",
    "stops.m": "disp(random([1; 2], 2)')\nmissing(1)\n",
    "program.m": "function program\nfprintf('%d\\n', 6 * 7);\n",
    "damaged.m": "x = [1 2\nif\n",
    "submit.m": "error('the uploader ran')\n",
    "README.md": "Café\n",
    "data.txt": "1\n2\n3\n",
}


def run_python(directory, *arguments, stdin=""):
    environment = {**os.environ, "PATH": "", "OCTAVE_EXECUTABLE": "", "COLUMNS": "200"}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=directory, env=environment, input=stdin, capture_output=True, encoding="utf-8"
    )


def test_a_course_is_migrated_run_edited_and_migrated_again(tmp_path):
    source, output = tmp_path / "course", tmp_path / "project"
    source.mkdir()
    for name, text in SOURCES.items():
        (source / name).write_bytes(text.encode("latin-1"))
    command = "-m octport migrate course -o project --input -".split()

    process = run_python(tmp_path, *command, stdin="2\n")
    summary = " ".join(process.stdout.split())
    assert process.returncode == 1, process.stderr
    for expected in (
        "damaged.m none failed line 2",
        "lab 1.m pure identical",
        "random.m pure identical",
        "stops.m exact unchecked",
        "note on random.m: some of its text was lost",
        "3 of 5 verified against octport",
    ):
        assert expected in summary
    assert not list(output.glob("submit*"))
    assert run_python(output, "lab_1_.py", stdin="3\n").stdout == "n? 42.0\n"
    assert run_python(output, "program.py").stdout == "42\n"
    assert run_python(output, "-m", "pytest", "-p", "no:octport").returncode == 0
    for arguments in (["check"], ["format", "--check"]):
        subprocess.run([find_ruff_bin(), *arguments], cwd=output, check=True)

    module = output / "random_.py"
    module.write_text(module.read_text("utf-8").replace("The end", "My remark"), "utf-8")
    for name in ("stops.m", "damaged.m", "program.m"):
        (source / name).unlink()
    (source / "random.m").write_bytes(SOURCES["random.m"].replace("n * x", "x / n").encode())
    process = run_python(tmp_path, *command, stdin="2\n")
    assert process.returncode == 0, process.stdout
    assert "merged random_.py" in process.stdout
    assert all(text in module.read_text("utf-8") for text in ("Échelle", "x / n", "My remark"))
    assert not (output / "stops.py").exists()
