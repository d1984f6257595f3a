"""Ports that earlier releases generated still run. Each NAME.out is what Octave printed."""

import shutil
from pathlib import Path

import pytest

from tests.forked import run_octport

RELEASED = Path(__file__).parent / "released"
OUTPUTS = sorted(path.relative_to(RELEASED) for path in RELEASED.rglob("*.out"))


@pytest.mark.parametrize("output", OUTPUTS, ids=Path.as_posix)
def test_a_released_port_prints_what_it_did(output, tmp_path):
    folder = shutil.copytree(RELEASED / output.parent, tmp_path / "ports")
    for frozen in folder.rglob("*.py.frozen"):  # named so that no formatter touches them
        frozen.rename(frozen.with_suffix(""))
    done = run_octport("run", "--no-figures", folder / f"{output.stem}.py")
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout == (RELEASED / output).read_bytes()
