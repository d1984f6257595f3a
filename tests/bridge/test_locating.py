"""Finding Octave. Flatpak, Snap and Windows installations are mocks."""

import os
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import octport as oc
from octport import bridge
from octport.bridge import locate
from octport.check.scripts import check_script

requires_shell = pytest.mark.skipif(os.name == "nt", reason="the mock is a shell script")
# Like the real launchers, it fails if it starts in a directory that Octave could not see.
LAUNCHER = """#!/bin/sh
case "$PWD" in {visible}/*) ;; *) echo "cannot see $PWD"; exit 1;; esac
for word in {words}; do [ "$1" = "$word" ] || exit 2; shift; done
exec {octave} "$@"
"""


def write_program(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def set_platform(monkeypatch, platform):
    monkeypatch.setattr(locate, "sys", SimpleNamespace(platform=platform))


@requires_shell
@pytest.mark.parametrize("launcher", ["flatpak", "snap"])
def test_a_confined_octave_works_in_a_directory_that_it_can_see(tmp_path, monkeypatch, launcher):
    home = tmp_path / "home"
    words = "run org.octave.Octave" if launcher == "flatpak" else ""
    visible = home / ("snap/octave/common" if launcher == "snap" else "")
    octave = shlex.join(locate.require_command().build_argv())
    text = LAUNCHER.format(visible=shlex.quote(str(visible)), words=words, octave=octave)
    program = write_program(tmp_path / "usr bin" / launcher, text)
    if launcher == "snap":  # /snap/bin/octave is a link to the snap command
        (tmp_path / "octave").symlink_to(program)
        program = tmp_path / "octave"
    monkeypatch.setenv("OCTAVE_EXECUTABLE", f'"{program}" {words}')
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    script = write_program(
        tmp_path / "lab/lab.m", f"x = strncmp(pwd, '{visible}', {len(str(visible))})"
    )
    port = write_program(tmp_path / "lab/lab.py", "x = True\nprint('x = 1')")
    assert bridge.find_octave() == program
    assert check_script(script, port, 120).verdict.passes
    assert not list(locate.require_command().get_temporary_root().iterdir())


@requires_shell
def test_a_flatpak_is_found_and_an_ordinary_path_is_not_taken_for_one(tmp_path, monkeypatch):
    program = write_program(tmp_path / "flatpak/exports/bin/org.octave.Octave")
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platformdirs.user_data_dir", lambda name: str(tmp_path / name))
    set_platform(monkeypatch, "linux")
    assert bridge.find_octave() == program
    assert locate.require_command().get_temporary_root()
    assert locate.OctaveCommand(tmp_path / "snapshots/octave-cli").get_temporary_root() is None


def test_windows_gets_the_newest_installation_with_its_tools(tmp_path, monkeypatch):
    for version in ("9.4.0", "10.3.0"):
        root = tmp_path / f"GNU Octave/Octave-{version}"
        program = write_program(root / "mingw64/bin/octave-cli.exe")
        (root / "usr/bin").mkdir(parents=True)
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    monkeypatch.setenv("PATH", "system32")
    set_platform(monkeypatch, "win32")
    assert bridge.find_octave() == program
    search_path = locate.require_command().build_environment()["PATH"].split(os.pathsep)
    assert search_path[:3] == [str(program.parent), str(root / "usr/bin"), "system32"]
    assert os.environ["PATH"] == "system32"

    windows_path = str(program).replace("/", "\\")
    monkeypatch.setenv("OCTAVE_EXECUTABLE", f'"{windows_path}" --traditional')
    assert locate.find_command() == (program, ("--traditional",))


@pytest.mark.parametrize(
    "platform, hint", [("linux", "apt install"), ("darwin", "brew"), ("win32", "winget")]
)
@pytest.mark.parametrize("setting", ["no-such-octave", "no-such-octave 'unclosed"])
def test_a_missing_octave_gets_a_hint(monkeypatch, platform, hint, setting):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", setting)
    assert bridge.find_octave() is None
    set_platform(monkeypatch, platform)
    with pytest.raises(bridge.OctaveNotFound, match=f"(?s)no-such-octave.*{hint}"):
        oc.Octave()


def test_octave_executable_is_used_and_must_be_octave(monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", sys.executable)
    assert bridge.find_octave() == Path(sys.executable)
    with pytest.raises(bridge.OctaveNotFound, match="did not start"), oc.Octave() as octave:
        octave.version()


def test_a_conda_build_gets_its_home(tmp_path):
    (tmp_path / "conda-meta").mkdir()
    environment = locate.OctaveCommand(tmp_path / "bin" / "octave-cli").build_environment()
    assert Path(environment["OCTAVE_HOME"]) == tmp_path.resolve()
