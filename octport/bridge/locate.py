"""Finding Octave without starting it, and what its kind of installation needs."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from glob import escape, glob
from pathlib import Path
from typing import NamedTuple

lazy import platformdirs

from octport.bridge.errors import OctaveNotFound

_FLATPAK_ID = "org.octave.Octave"
_INSTALL_COMMANDS = {
    "win32": ["winget install GNU.Octave", "or the installer at https://octave.org/download"],
    "darwin": ["brew install octave"],
    "linux": [
        "sudo apt install octave gnuplot-nox    (Debian, Ubuntu)",
        "sudo dnf install octave gnuplot        (Fedora)",
        "conda install -c conda-forge octave gnuplot",
    ],
}


class OctaveCommand(NamedTuple):
    """What starts Octave: its own executable, or a launcher such as `flatpak run ID`."""

    program: Path
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join(self.build_argv())

    def build_argv(self, *octave_arguments: str) -> list[str]:
        return [str(self.program), *self.arguments, *octave_arguments]

    def build_environment(self) -> dict[str, str]:
        """The variables that Octave's own launcher, or activating its conda prefix, would set."""
        environment = dict(os.environ, TERM="dumb")
        bin_directory = self.program.resolve().parent
        prefix = bin_directory.parent
        if (prefix / "conda-meta").is_dir():
            environment["OCTAVE_HOME"] = str(prefix)
        # Octave runs gnuplot, Ghostscript and Unix tools by name.
        search_path = [environment.get("PATH", os.defpath), str(bin_directory)]
        if sys.platform == "win32":  # ahead of Windows' own `find` and `sort`
            tool_directories = (bin_directory, prefix / "usr/bin", prefix.parent / "usr/bin")
            search_path[:0] = [str(path) for path in tool_directories if path.is_dir()]
        environment["PATH"] = os.pathsep.join(search_path)
        return environment

    def get_temporary_root(self) -> Path | None:
        """A directory that both Python and Octave see; None if the system's temporary one is.

        Flatpak and Snap give Octave a private `/tmp`, and Snap hides dot directories too.
        """
        names = {self.program.resolve().name, *(Path(word).name for word in self.arguments)}
        if "snap" in names or self.program.is_relative_to("/snap"):
            return Path.home() / "snap/octave/common/octport"
        if not names.isdisjoint({"flatpak", _FLATPAK_ID}):
            return platformdirs.user_cache_path("octport-sessions")
        return None


def find_command() -> OctaveCommand | None:
    """`OCTAVE_EXECUTABLE` if it is set; else Octave on the PATH or in its usual locations."""
    if setting := os.environ.get("OCTAVE_EXECUTABLE"):
        return _parse_command(setting)
    program = shutil.which("octave-cli") or shutil.which("octave") or _find_installation()
    return OctaveCommand(Path(program).absolute()) if program else None


def require_command() -> OctaveCommand:
    """Like `find_command`, but raises an `OctaveNotFound` that says what to do."""
    if command := find_command():
        return command
    setting = os.environ.get("OCTAVE_EXECUTABLE")
    problem = (
        f"OCTAVE_EXECUTABLE is {setting}, which is not a program. Correct or unset it."
        if setting
        else "GNU Octave was not found. If you have it, set OCTAVE_EXECUTABLE to its octave-cli."
    )
    commands = _INSTALL_COMMANDS.get(sys.platform, _INSTALL_COMMANDS["linux"])
    raise OctaveNotFound("\n    ".join([f"{problem}\nTo install Octave:", *commands]))


def find_octave() -> Path | None:
    """The program that starts Octave, if there is one."""
    return command.program if (command := find_command()) else None


def require_octave() -> Path:
    """The program that starts Octave, or an `OctaveNotFound` that says what to do."""
    return require_command().program


@cache
def get_version(command: OctaveCommand) -> str:
    """Such as "7.3.0"; "0" if it does not say."""
    argv, environment = command.build_argv("--version"), command.build_environment()
    process = subprocess.run(argv, env=environment, capture_output=True, check=False)
    match = re.search(rb"version (\d+(\.\d+)*)", process.stdout)
    return match[1].decode() if match else "0"


def get_major_version(command: OctaveCommand) -> int:
    return int(get_version(command).partition(".")[0])


def _parse_command(setting: str) -> OctaveCommand | None:
    """A path, which may hold spaces, or else a command line."""
    if program := shutil.which(os.path.expanduser(setting.strip('"'))):
        return OctaveCommand(Path(program).absolute())
    try:
        words = shlex.split(setting.replace("\\", "/") if sys.platform == "win32" else setting)
    except ValueError:  # an unclosed quotation
        return None
    if not (words and (program := shutil.which(os.path.expanduser(words[0])))):
        return None
    if Path(program).name == "xvfb-run":  # concurrent sessions need a display each
        words.insert(1, "--auto-servernum")
    return OctaveCommand(Path(program).absolute(), tuple(words[1:]))


def _find_installation() -> str | None:
    """The newest version in the first location that has one."""
    for pattern in _list_installation_patterns():
        if matches := glob(pattern):
            return max(matches, key=lambda path: [int(part) for part in re.findall(r"\d+", path)])
    return None


def _list_installation_patterns() -> list[str]:
    if sys.platform == "win32":
        roots = [
            os.environ.get("PROGRAMFILES", "C:/Program Files") + "/GNU Octave",
            os.environ.get("LOCALAPPDATA", "C:") + "/Programs/GNU Octave",
            "C:/Octave",
        ]
        return [f"{escape(root)}/Octave-*/mingw*/bin/octave-cli.exe" for root in roots]
    if sys.platform == "darwin":
        return [
            "/opt/homebrew/bin/octave-cli",
            "/usr/local/bin/octave-cli",
            "/opt/local/bin/octave-cli",
            "/Applications/Octave*.app/Contents/Resources/usr/bin/octave-cli",
        ]
    roots = [escape(platformdirs.user_data_dir("flatpak")), "/var/lib/flatpak"]
    return [*(f"{root}/exports/bin/{_FLATPAK_ID}" for root in roots), "/snap/bin/octave"]
