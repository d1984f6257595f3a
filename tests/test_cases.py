"""Each script under cases/ prints, under `run` and as a port, byte for byte what Octave prints.

Ports follow Octave 7. Under another version, the lines that are marked for it are left out.
"""

import shutil
from pathlib import Path

import pytest

from octport.porting.writer import Options, port_path
from octport.runtime.port_files import find_port_file
from tests import oracle
from tests.forked import run_octport

CASES = Path(__file__).parent / "cases"
# The other groups test builtins, which `run` and ports share.
PORTED_GROUPS = ("aliasing", "core", "folder", "language", "loops", "rounding", "workspace")


def is_script(path):
    code = (line.strip() for line in path.read_text("utf-8", "replace").splitlines())
    return not next(line for line in code if line[:1] not in "%#").startswith("function")


SCRIPTS = [path.relative_to(CASES) for path in sorted(CASES.glob("*/*.m")) if is_script(path)]


def source_for_this_octave(path):
    is_seven = oracle.is_octave_7()
    lines = path.read_bytes().splitlines(True)
    return b"".join(line for line in lines if is_seven or b"% only in Octave 7" not in line)


def run_port(source):
    assert not port_path(source, Options()).failed
    port = find_port_file(source.parent, source.stem)
    port.write_text(port.read_text("utf-8") + "# Edited, so that it runs as written.\n", "utf-8")
    process = run_octport("run", "--no-figures", port)
    assert process.returncode == 0, process.stderr.decode()
    return process.stdout


@pytest.mark.parametrize("case", SCRIPTS, ids=Path.as_posix)
def test_prints_what_octave_prints(case, tmp_path):
    for side in ("octave", "python", "port"):
        shutil.copytree(CASES / case.parent, tmp_path / side)
        (tmp_path / side / case.name).write_bytes(source_for_this_octave(CASES / case))
    expected = oracle.in_octave(tmp_path / "octave" / case.name)
    assert expected.returncode == 0 and expected.stdout, expected.stderr.decode()
    actual = run_octport("run", "--no-figures", tmp_path / "python" / case.name)
    assert actual.returncode == 0, actual.stderr.decode()
    assert oracle.lines(actual.stdout) == oracle.lines(expected.stdout)
    if case.parent.name in PORTED_GROUPS:
        assert oracle.lines(run_port(tmp_path / "port" / case.name)) == oracle.lines(
            expected.stdout
        )
