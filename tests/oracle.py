"""Running a .m script in real Octave and through octport, each in a process of its own."""

import subprocess
import sys

from octport.bridge import locate


def _run(command, folder, env=None):
    return subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=600
    )


def in_octave(script):
    octave = locate.require_command()
    return _run(
        octave.build_argv("-qf", "-H", script.name), script.parent, octave.build_environment()
    )


def is_octave_7():
    """Ports follow that version, and later ones changed a few results."""
    return locate.get_major_version(locate.require_command()) == 7


def octport(*args, folder=None):
    return _run([sys.executable, "-m", "octport", *map(str, args)], folder)


def lines(output):
    return output.decode("utf-8", "backslashreplace").split("\n")
