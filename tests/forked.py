"""The `octport` command in a fork of a process that has imported its modules already.

Each run has a process, and so a state, of its own, and saves up to a second of imports. Tests of
start-up, and of the command line itself, use `oracle.octport`.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from octport.cli import main
from octport.runtime.builtin_index import scan_definitions

TIMEOUT = 600
PRELOADED_MODULES = [
    *("__main__", __name__, "scipy.integrate", "scipy.io", "scipy.signal", "scipy.stats"),
    *("octport.cli.run", "octport.execution.compiler", "octport.porting.writer"),
    *("octport.backends.llvm.compiler", "octport.backends.llvm.kernel"),
    *sorted({module for _, (module, _) in scan_definitions()}),
]
HAS_FORK_SERVER = "forkserver" in multiprocessing.get_all_start_methods()
CONTEXT = multiprocessing.get_context("forkserver" if HAS_FORK_SERVER else "spawn")
CONTEXT.set_forkserver_preload(PRELOADED_MODULES)


def _run_main(arguments, environment, output_paths):
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate([os.devnull, *output_paths]):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    main(arguments, prog_name="octport")


def run_octport(*args):
    arguments = list(map(str, args))
    with tempfile.TemporaryDirectory() as directory:
        output_paths = [Path(directory, name) for name in ("stdout", "stderr")]
        process = CONTEXT.Process(
            target=_run_main, args=(arguments, dict(os.environ), output_paths)
        )
        process.start()
        process.join(TIMEOUT)
        process.kill()
        process.join()
        outputs = [path.read_bytes() for path in output_paths]
    return subprocess.CompletedProcess(arguments, process.exitcode, *outputs)
