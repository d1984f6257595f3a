"""`octport check` and its reports, as users run them."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from octport.check.pairs import find_pairs
from octport.check.reports.page import to_html
from octport.check.reports.terminal import show_results
from octport.check.results import Finding, Result, Verdict
from octport.cli import main
from octport.course import octave_folder

MARKUP = "</li><img src=x onerror=document.write(1)><script>document.title=1</script>[/bold]"
FILES = {
    "main.m": f"% {MARKUP}\nlabel = '{MARKUP}';\ny = halve([1 2.5]);\nplot(y);\ntitle('<b>');\n",
    "main.py": (
        "import numpy as np\nimport octport as oc\nfrom halve import halve\n"
        "label = '<script>'\ny = halve(np.array([1, 2.5]))\noc.plot(y)\noc.title('<b>')\n"
    ),
    "halve.m": "function y = halve(x)\ny = x / 2;\nend\n",
    "halve.py": "def halve(x):\n    return x * 0.5\n",
    "more/twice.m": "function y = twice(x)\nfactor = 2;\ny = factor * x;\nend\n",
    "more/twice.py": "def twice(x):\n    factor = 3\n    return factor * x\n",
    "more/alone.m": "x = 1;\n",
    "submit.m": "error('never run');\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def check(*words, **options):
    return CliRunner().invoke(main, ["check", *map(str, words)], catch_exceptions=False, **options)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    root = tmp_path_factory.mktemp("command")
    folder = write(root / "作业 1", FILES)
    return folder, check(folder, "--json", "--html", root / "report.html"), root / "report.html"


def test_json_has_every_pair_and_the_status(run):
    document = json.loads(run[1].stdout)
    results = {each["name"]: each for each in document["results"]}
    assert {name: each["verdict"] for name, each in results.items()} == {
        "halve.m": "identical",
        "main.m": "differs",
        "more/alone.m": "unchecked",
        "more/twice.m": "differs",
    }
    assert run[1].exit_code == document["status"] == 1
    assert results["halve.m"]["compared"]["call"] == 1 and not results["halve.m"]["notes"]
    first = results["more/twice.m"]["findings"][0]
    assert (first["subject"], first["line"], first["port_line"]) == ("factor", 2, 2)


def test_the_users_files_are_untouched(run):
    files = (path for path in run[0].rglob("*") if path.is_file())
    assert {f.relative_to(run[0]).as_posix(): f.read_text("utf-8") for f in files} == FILES


def test_the_page_in_a_browser(run, tmp_path):
    browser = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None
    )
    assert browser, "this test needs Chromium: sudo apt install chromium"
    command = [browser, "--headless", "--no-sandbox", f"--user-data-dir={tmp_path}", "--dump-dom"]
    command += ["--disable-background-networking", "--disable-component-update", run[2].as_uri()]
    page = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    assert "<title>octport check 作业 1</title>" in page
    assert "<script" not in page and "<b>" not in page
    assert page.count("&lt;script&gt;document.title=1&lt;/script&gt;") >= 2
    assert page.count("<img") == page.count('src="data:image/png;base64,') == 2
    assert page.count('<li class="marked">') >= 3
    assert "<figcaption>twice.m</figcaption>" in page and "<figcaption>twice.py<" in page


def test_reports_show_a_ports_text_as_text(capsys, tmp_path):
    text = "[/bold] \x1b[2J \udcff"
    result = Result(tmp_path / "f.m", None, Verdict.FAILED, text, findings=[Finding("x", text)])
    show_results([result])
    shown = capsys.readouterr().out
    assert shown.count(r"[/bold] \x1b[2J ?") == 2 and "0 of 1 pass: 1 failed" in shown
    assert b"[/bold]" in to_html([result])


def test_given_arguments_and_a_port_elsewhere(run, tmp_path):
    port = write(tmp_path, {"mine.py": "def twice(x):\n    return x + x\n"}) / "mine.py"
    done = check(run[0] / "more/twice.m", port, "--args", "ones (2, 3)", "--args", "-1")
    assert done.exit_code == 0 and "identical   2 calls" in done.stdout


def test_no_port_is_status_3(run):
    done = check(run[0] / "more/alone.m")
    assert done.exit_code == 3 and "there is no port" in done.stdout


def test_no_octave_gives_advice(run):
    done = check(run[0], env={"OCTAVE_EXECUTABLE": str(run[0] / "nothing")})
    assert done.exit_code == 3 and "To install Octave" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("halve.py", "not a .m file"),
        ("submit.m", "never run"),
        ("halve.m no.such.module", "neither a file"),
        ("halve.m main.m", "not a .py file"),
        ("main.m --args 1", "one function file"),
        ("halve.m --html halve.py", "not overwritten"),
        ("halve.m --timeout 0", "--timeout"),
    ],
)
def test_bad_usage(run, monkeypatch, words, message):
    monkeypatch.chdir(run[0])
    done = check(*words.split())
    assert done.exit_code == 2 and message in done.stderr


def test_pairing(tmp_path, monkeypatch):
    sources = dict.fromkeys(["m/time.m", "m/f.m", "m/in/g.m"], "")
    write(tmp_path, sources | {"p/time_.py": "", "p/in/g.py": "", "all.py": "def f(): pass"})
    monkeypatch.chdir(tmp_path)

    def ports(port):
        found = find_pairs(Path("m"), port)
        return {
            pair.name: pair.port.relative_to(tmp_path).as_posix() for pair in found if pair.port
        }

    assert ports("p") == {"time.m": "p/time_.py", "in/g.m": "p/in/g.py"}
    assert ports("all.py") == ports("all") == {"f.m": "all.py"}
    assert all(pair.port for pair in find_pairs(octave_folder("ex3"), "octport.course.ex3"))


@pytest.mark.skipif(os.name == "nt", reason="a test cannot press Ctrl-C for another process")
def test_ctrl_c_leaves_nothing_behind(tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    loop = "open('started', 'w').close()\nwhile True: pass\n"
    files = {"a.m": "while true\nend\n", "a.py": "", "b.m": "x = 1;\n", "b.py": loop}
    command = [sys.executable, "-m", "octport", "check", write(tmp_path / "work", files)]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}) as process:
        try:
            while not any(temporary.rglob("started")) and process.poll() is None:
                time.sleep(0.05)
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 1
        finally:
            process.kill()
    assert children and not psutil.wait_procs(children, 10)[1]
    assert not list(temporary.iterdir())


def test_the_pytest_plugin_under_xdist(tmp_path):
    test = "def test_bridge(octave):\n    assert octave.halve(3) == 1.5\n"
    names = ("halve.m", "halve.py", "more/twice.m", "more/twice.py")
    write(tmp_path, {f"ex/{name}": FILES[name] for name in names})
    write(tmp_path, {"own/test_own.py": test, "own/halve.m": FILES["halve.m"]})
    dead_branch = "function y = same(x)\ny = x;\nif false\n  y = 0;\nend\nend\n"
    write(tmp_path, {"ex/same.m": dead_branch, "ex/same.py": "def same(x):\n    return x\n"})
    command = [sys.executable, "-m", "pytest", "-n", "1", "own", "--octport", "ex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 3 passed" in done.stdout, done.stdout
    assert "same: no input reached line 4" in done.stdout
    assert "factor (twice.m:2)" in done.stdout
    assert not list((tmp_path / "ex").rglob("__pycache__"))


def test_the_plugin_costs_nothing_when_unused():
    code = "import sys, octport.check.pytest_plugin; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
