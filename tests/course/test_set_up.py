"""What `make` says on a machine where it cannot install. Package managers are stand-ins."""

import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("sh"), reason="make needs a POSIX shell")
SCRIPT = Path(__file__).parents[2] / "scripts" / "set-up.sh"


def set_up(folder, **programs):
    """Run the script with only `programs` on the path, as a user who is not root."""
    programs = {"id": "echo 1000", "uname": "echo Linux", "python3": "true", **programs}
    (folder / "bin").mkdir()
    for name, body in programs.items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / "bin" / name).chmod(0o755)
    for name in ("sh", "dirname", "grep"):
        (folder / "bin" / name).symlink_to(shutil.which(name))
    script = shutil.copy(SCRIPT, folder / "bin")
    return subprocess.run(
        [folder / "bin/sh", script],
        env={"PATH": str(folder / "bin")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("manager", "advice"),
    [
        ("apt-get", "sudo apt-get install -y --no-install-recommends octave gnuplot-nox"),
        ("dnf", "sudo dnf install -y octave gnuplot"),
        ("brew", "brew install octave gnuplot"),
        ("conda", "conda install -y -c conda-forge octave gnuplot"),
        ("none", "https://octave.org/download"),
    ],
)
def test_it_says_what_to_type(tmp_path, manager, advice):
    result = set_up(tmp_path, **{manager: "exit 1"})
    assert result.returncode != 0
    assert advice in result.stderr
    assert ("libopenblas0" in result.stderr) == (manager == "apt-get")
    assert not (tmp_path / ".venv").exists()


def test_an_old_python_is_named(tmp_path):
    assert "needs Python 3.15" in set_up(tmp_path, python3="exit 1").stderr
