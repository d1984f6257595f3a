"""Calls that the translator does not see: the result is Octave's, or the port raises."""

import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

from octport.porting.writer import Options, port_path
from tests import oracle
from tests.forked import run_octport
from tests.ports.differential import capture_output
from tests.test_cases import CASES

TWICE = "function y = twice(x)\n  y = 2 * x;\nend"
PRODUCT = "1;\nfunction r = multiply(a, b)\n  r = a * b;\nend\n"


def test_empty_shape_and_negative_zero_match_octave(tmp_path):
    sources = {
        "main": "rest([1; 2; 3]); prodsign([1 2], [1 2 3]); positive([1; 2; 3]);",
        "rest": "function r = rest(v), r = v(2:end); end",
        "positive": "function r = positive(v), r = v(v > 0); end",
        "prodsign": "function r = prodsign(a, b), r = atan2(numel(a) * (numel(b) - 2), -1); end",
    }
    for name, source in sources.items():
        (tmp_path / f"{name}.m").write_text(source + "\n")
    assert run_octport("port", tmp_path).returncode == 0
    rest, positive, prodsign = (
        runpy.run_path(str(tmp_path / f"{name}.py"))[name] for name in list(sources)[1:]
    )
    assert np.shape(rest(7.0)) == (1, 0)
    assert np.shape(positive(-7.0)) == (0, 0)
    assert prodsign(np.zeros((1, 0)), np.ones((1, 1))) == -np.pi


def test_port_calls_a_function_file_written_at_run_time(tmp_path):
    script = shutil.copy(CASES / "workspace" / "called_script_clears.m", tmp_path)
    assert run_octport("port", script).returncode == 0
    actual = run_octport("run", tmp_path / "called_script_clears.py")
    assert actual.stdout == oracle.in_octave(Path(script)).stdout


def test_run_catches_the_message_of_octave(tmp_path):
    script = tmp_path / "main.m"
    script.write_text(PRODUCT + "try, multiply([1 2], [1 2 3]); catch e, disp(e.message); end\n")
    assert capture_output(script) == oracle.in_octave(script).stdout.decode().strip()


def port_with_function_files(directory, source):
    files = {
        "main": f"twice(3); twice2(3); half(3);\n{source}",
        "twice": TWICE,
        "twice2": TWICE.replace("twice", "twice2"),
        "half": "function y = half(x), y = x / 2; end",
        "apply": "function y = apply(name, x), y = feval(name, x); end",
        "spell": "function name = spell(k), name = ['twice' int2str(k)]; end",
    }
    for name, text in files.items():
        (directory / f"{name}.m").write_text(text + "\n")
    (directory / "name.txt").write_text("twice\n")
    assert not port_path(directory, Options()).failed


def run_port(port):
    port.write_text(port.read_text() + "# Edited, so that it runs as written.\n")
    return capture_output(port)


def test_port_calls_a_function_of_its_script_by_a_computed_name(tmp_path):
    script = tmp_path / "main.m"
    script.write_text(f"1;\n{TWICE}\ntwice(3);\nprintf('%d ', feval(['tw' 'ice'], [1 2 3]));\n")
    assert not port_path(script, Options()).failed
    assert run_port(tmp_path / "main.py") == "2 4 6"


@pytest.mark.parametrize(
    ("call", "keeps_other_ports"),
    [
        ("y = feval(['tw' 'ice'], v);", True),
        ("for k = 2:2:3, y = feval(sprintf('twice%d', k), v); end", True),
        ("f = str2func(strcat('tw', 'ice')); y = f(v);", True),
        ("y = cellfun(['tw' 'ice'], {v}, 'UniformOutput', false){1};", True),
        ("ends = {'ice', 'ice2'}; for k = 1:2, eval(['y = tw' ends{k} '(v);']); end", True),
        ("f = inline(['tw' 'ice(x)'], 'x'); y = f(v);", True),
        ("y = apply(spell(numel(v) - 1), v);", True),
        ("s.name = spell(2); f = @(x) feval(s.name, x); y = f(v);", True),
        ("for name = {'twice', 'twice2'}, y = feval(name{1}, v); end", True),
        ("y = twice(1) * v; for k = 1:2, eval(['x' num2str(k) ' = k;']); end", True),
        ("y = twice(1) * str2num(lower('[1 2 3]'));", True),
        ("y = feval(lower('TWICE'), v);", False),
        ("y = apply(strtrim(fileread('name.txt')), v);", False),
        ("files = dir('*e.m'); y = feval(files(1).name(1:end - 2), v);", False),
        ("y = cellfun(@(s) feval(s, v), {fliplr('eciwt')}, 'UniformOutput', false){1};", False),
    ],
)
def test_port_calls_a_function_file_by_a_computed_name(call, keeps_other_ports, tmp_path):
    port_with_function_files(tmp_path, f"v = [1 2 3];\n{call}\nprintf('%d ', y);")
    assert run_port(tmp_path / "main.py") == "2 4 6"
    assert ("x: float" in (tmp_path / "half.py").read_text()) == keeps_other_ports
