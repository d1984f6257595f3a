"""Port a folder of coursework, run each script on both sides, and compare what they print.

    python -m benchmarks.corpus FOLDER [--only 'ex[1-8]*.m'] [--cache DIR] [--static]

The scripts run with your rights, in scratch copies, seeded, without pauses or figure windows.
"""

import argparse
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import readability
from octport.bridge import locate
from octport.diagnostics import SourceError
from octport.runtime.spelling import module_name
from octport.syntax import coursework
from octport.syntax.parser import parse
from octport.syntax.source import read_source

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
SILENCED = ("pause", "clc", "drawnow")


def is_script(path: Path) -> bool:
    try:
        return not parse(read_source(path), str(path)).is_function_file
    except SourceError:
        return True  # Octave gets its chance at it too


def run(command: list[Any], folder: Path, timeout: float, env: Any = None) -> dict[str, Any]:
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
        )
        status, out, err = done.returncode, done.stdout, done.stderr
    except subprocess.TimeoutExpired:
        status, out, err = None, b"", b"timed out"
    stdout, stderr = out.decode("utf-8", "surrogateescape"), err.decode("utf-8", "replace")[-2000:]
    return {
        "status": status,
        "seconds": time.perf_counter() - start,
        "stdout": stdout,
        "stderr": stderr,
    }


def in_octave(script: Path, project: Path, timeout: float) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        for file in coursework.find_files(project):
            copy = Path(scratch, "work", file.relative_to(project))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        for name in SILENCED:
            Path(scratch, f"{name}.m").write_text(f"function {name}(varargin)\nend\n")
        quoted = script.name.replace("'", "''")
        code = (
            f"warning('off', 'Octave:shadowed-function'); addpath('{scratch}');"
            "set(0, 'defaultfigurevisible', 'off'); rand('state', 1); randn('state', 1);"
            f"source('{quoted}')"
        )
        octave = locate.require_command()
        folder = Path(scratch, "work", script.parent.relative_to(project))
        return run(
            octave.build_argv("-qf", "-H", "--eval", code),
            folder,
            timeout,
            octave.build_environment(),
        )


def as_port(script: Path, project: Path, timeout: float) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        octport = [sys.executable, "-m", "octport"]
        run([*octport, "port", project, "-o", scratch], Path(scratch), timeout)
        port = Path(scratch, script.parent.relative_to(project), module_name(script.stem) + ".py")
        return run([*octport, "run", port, "--seed", "1", "--no-figures"], Path(scratch), timeout)


def first_difference(octave: str, python: str) -> tuple[str, str]:
    """A verdict on two outputs, and the first lines that disagree."""
    if octave == python:
        return "same text", ""
    rows = [re.split("[\r\n]", text) for text in (octave, python)]
    for expected, actual in zip(rows[0] + ["(end)"], rows[1] + ["(end)"], strict=False):
        if expected != actual and not _same_numbers(expected, actual):
            return "differs", f"Octave: {expected[:100]!r}; port: {actual[:100]!r}"
    return "same but for rounding", ""


def _same_numbers(expected: str, actual: str) -> bool:
    """Whether two lines differ only in the last digits of numbers, or in noise around zero."""
    if NUMBER.sub("#", expected).split() != NUMBER.sub("#", actual).split():
        return False
    pairs = zip(NUMBER.findall(expected), NUMBER.findall(actual), strict=True)
    return all(math.isclose(float(a), float(b), rel_tol=1e-9, abs_tol=1e-9) for a, b in pairs)


def compare(script: Path, root: Path, options: argparse.Namespace) -> str:
    name = script.relative_to(root)
    # A script that reaches into other folders needs its whole repository.
    reaches_out = re.search(rb"addpath|\.\.[/\\]", script.read_bytes()) and len(name.parts) > 1
    project = root / name.parts[0] if reaches_out else script.parent
    cached = options.cache and options.cache / name.with_suffix(".json")
    if cached and cached.exists():
        octave = json.loads(cached.read_text())
    else:
        octave = in_octave(script, project, options.timeout)
        if cached:
            cached.parent.mkdir(parents=True, exist_ok=True)
            cached.write_text(json.dumps(octave))
    if octave["status"] != 0:
        return "Octave does not finish"
    python = as_port(script, project, options.timeout)
    verdict, detail = "fails", python["stderr"]
    if python["status"] == 0:
        verdict, detail = first_difference(octave["stdout"], python["stdout"])
    times = f"{octave['seconds']:.1f} s, port {python['seconds']:.1f} s"
    print(f"{verdict}: {name} (Octave {times})" + f"\n    {detail}" * bool(detail), flush=True)
    return verdict


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="*.m", help="the scripts to run, as a glob")
    parser.add_argument("--cache", type=Path, help="keep Octave's output here between runs")
    parser.add_argument("--static", action="store_true", help="measure the ports; run nothing")
    parser.add_argument("--timeout", type=float, default=600)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    root = options.folder.resolve()
    print(readability.report(readability.measure(root)), flush=True)
    if not options.static:
        scripts = [
            one
            for one in coursework.find_sources(root)
            if one.match(options.only) and is_script(one)
        ]
        with ThreadPoolExecutor(options.jobs) as pool:
            verdicts = Counter(pool.map(lambda script: compare(script, root, options), scripts))
        print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))


if __name__ == "__main__":
    main()
