"""What only a whole process shows: imports, the translation cache, and which file a port runs."""

import subprocess
import sys

import pytest

from tests import oracle
from tests.execution.test_tiers import HOT


@pytest.fixture(autouse=True)
def explain_in_own_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("OCTPORT_CACHE", str(cache_directory := tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("OCTPORT_EXPLAIN", "1")
    monkeypatch.delenv("OCTPORT_COMPILE", raising=False)
    return cache_directory


def run_python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("has_llvmlite", [False, True])
def test_warm_run_imports_no_compiler(has_llvmlite, tmp_path):
    """Nor does any run import the packages of `migrate`."""
    (tmp_path / "hot.m").write_text(HOT)
    code = "import sys; " + "sys.modules['llvmlite'] = None; " * (not has_llvmlite)
    code += "import atexit; atexit.register(lambda: print('octport.frontend' in sys.modules)); "
    code += "sys.modules['octport.backends.numpy'] = sys.modules['octport.migration'] = None; "
    code += "from octport.cli import main; main()"
    cold, warm = (run_python("-c", code, "run", tmp_path / "hot.m") for _ in range(2))
    assert (cold.stdout.split(), warm.stdout.split()) == (["210000", "True"], ["210000", "False"])
    assert cold.stderr == warm.stderr
    assert warm.stderr.endswith("loop compiled\n" if has_llvmlite else "loop specialised\n")


def test_cache_survives_damage_and_edits(tmp_path, explain_in_own_cache):
    (tmp_path / "main.m").write_text(HOT + "disp(scale(3))\n")
    (tmp_path / "scale.m").write_text("function y = scale(x)\ny = 2 * x;\n")

    def get_output():
        return oracle.octport("run", tmp_path / "main.m").stdout.split()

    def stamp_entries():
        return {path: path.stat().st_mtime_ns for path in explain_in_own_cache.glob("*/*")}

    assert get_output() == [b"210000", b"6"]
    stamps = stamp_entries()
    assert get_output() == [b"210000", b"6"] and stamp_entries() == stamps
    (tmp_path / "scale.m").write_text("function y = scale(x)\ny = 3 * x;\n")
    assert get_output() == [b"210000", b"9"]
    for path in stamps:
        path.write_bytes(path.read_bytes()[:-40])
    assert get_output() == [b"210000", b"9"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["main.m", "scale.m"]


def test_port_runs_from_its_source_until_either_is_edited(tmp_path):
    source, port = tmp_path / "work" / "hot.m", tmp_path / "ported" / "hot.py"
    source.parent.mkdir()
    source.write_text(HOT + "save('total.txt', 'total');\n")
    oracle.octport("port", source, "-o", port.parent)

    def run_port():
        process = oracle.octport("run", port)
        return process.stdout.strip(), b"hot.m:2: loop" in process.stderr

    assert run_port() == (b"210000", True)
    assert (port.parent / "total.txt").exists()
    original = port.read_text()
    port.write_text(original.replace("total = 0", "total = 1"))
    assert run_port() == (b"210001", False)
    port.write_text(original)
    source.write_text(HOT.replace("total = 0", "total = 2"))
    assert run_port() == (b"210000", False)
