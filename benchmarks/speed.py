"""Whole-process time and peak memory of ports against Octave, with their output compared.

    python -m benchmarks.speed [GROUP ...] [--course FOLDER] [--only GLOB] [--cache FOLDER]

Groups: small, tenfold, functions, startup, and drivers (the scripts of a --course folder, which
run with your rights, in scratch copies). Each port runs three ways: with an empty cache, a second
time, and with compiling off. The table is Markdown.
"""

import argparse
import compileall
import hashlib
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

import octport
from benchmarks.corpus import NUMBER
from octport.bridge import locate
from octport.syntax import coursework

ROOT = Path(__file__).parent.parent
GROUPS = ("small", "tenfold", "drivers", "functions", "startup")
MODES = ("first", "second", "plain")
VECTORISED = ("descent_large", "logistic")
# How a workload is made ten times as long, if not by its `scale`.
TENFOLD = {
    "backprop": ("step = 1:12", "step = 1:120"),
    "centroids": ("rand(8000,", "rand(80000,"),
    "descent_small": ("300000", "3000000"),
    "stochastic": ("epoch = 1:60", "epoch = 1:600"),
    "vocabulary": ("(1:1200)", "(1:12000)"),
}
DRIVERS = ("ex4.m", "ex6.m", "ex6_spam.m", "ex7.m", "ex7_pca.m")
SILENCED = """axis clc clf close colorbar colormap contour drawnow figure grid hold image imagesc
imshow legend line mesh pause plot plot3 scatter scatter3 set subplot surf title xlabel ylabel
zlabel"""
# Rows, columns, and the call that is timed.
FUNCTIONS = {
    "gradientDescent": (500_000, 10, "gradientDescent(X, y, theta, 0.1, 400)"),
    "normalEqn": (20_000, 600, "normalEqn(X, y)"),
}


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    output: str


def measure(command: list[Any], folder: Path, env: Any = None) -> Run:
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=printed, stderr=errors
        )
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            cpu = usage.ru_utime + usage.ru_stime
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        else:
            process.wait()
            cpu = megabytes = float("nan")
        wall = time.perf_counter() - start
        printed.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
        return Run(wall, cpu, megabytes, printed.read().decode(errors="replace"))


def agree(expected: str, actual: str) -> bool:
    """The same text, and the same numbers but for the last printed digit."""
    if NUMBER.sub("#", expected).split() != NUMBER.sub("#", actual).split():
        return False
    pairs = zip(NUMBER.findall(expected), NUMBER.findall(actual), strict=True)
    return all(abs(float(a) - float(b)) <= 1.5e-6 * max(1, abs(float(a))) for a, b in pairs)


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.octave = locate.require_command()
        self.version = measure(self.octave.build_argv("--version"), scratch).output.split("\n")[0]
        self.stand_ins = scratch / "silenced"
        self.stand_ins.mkdir()
        for name in SILENCED.split():
            text = f"function varargout = {name}(varargin)\nvarargout = cell(1, nargout);\nend\n"
            (self.stand_ins / f"{name}.m").write_text(text)

    def seconds(self, run: Run) -> float:
        return run.cpu if self.options.cpu else run.wall

    def best(self, runs: list[Run]) -> Run:
        return min(runs, key=self.seconds)

    def in_octave(self, script: Path) -> Run:
        texts = [one.read_bytes() for one in coursework.find_sources(script.parent)]
        key = hashlib.sha256(repr((self.version, script.name, texts)).encode()).hexdigest()
        cache = self.options.cache and self.options.cache / f"{key}.json"
        if cache and cache.exists():
            return Run(*json.loads(cache.read_text()))
        code = (
            f"warning('off', 'Octave:shadowed-function'); addpath('{self.stand_ins}');"
            f"rand('state', 1); randn('state', 1); source('{script.name}')"
        )
        command = self.octave.build_argv("-qf", "-H", "--eval", code)
        run = measure(command, script.parent, self.octave.build_environment())
        if cache:
            cache.parent.mkdir(parents=True, exist_ok=True)
            cache.write_text(json.dumps(run))
        return run

    def as_port(self, script: Path, cache: str, mode: str) -> Run:
        env = {**os.environ, "OCTPORT_CACHE": cache, "OCTPORT_COMPILE": "never" * (mode == "plain")}
        command = [sys.executable, "-m", "octport", "run", script, "--no-figures"]
        return measure([*command, "--seed", "1"], script.parent, env)

    def compare(self, title: str, scripts: Iterator[Path]) -> None:
        modes = self.options.modes
        print(f"\n### {title}\n\n| Script | Octave s | {' | '.join(modes)} | MB | Output |")
        print("|---" * (len(modes) + 4) + "|")
        ratios: dict[str, list[float]] = {mode: [] for mode in modes}
        for script in scripts:
            if not fnmatch(script.stem, self.options.only):
                continue
            runs: dict[str, list[Run]] = {mode: [] for mode in ("octave", *modes)}
            for _ in range(self.options.repeat):
                runs["octave"].append(self.in_octave(script))
                with tempfile.TemporaryDirectory(dir=self.scratch) as cache:
                    for mode in modes:
                        runs[mode].append(self.as_port(script, cache, mode))
            octave, *ports = (self.best(one) for one in runs.values())
            cells = [script.stem, f"{self.seconds(octave):.2f}"]
            for mode, port in zip(modes, ports, strict=True):
                ratios[mode].append(self.seconds(octave) / self.seconds(port))
                cells.append(f"{self.seconds(port):.2f} s, {ratios[mode][-1]:.1f}x")
            cells.append(f"{max(port.megabytes for port in ports):.0f} / {octave.megabytes:.0f}")
            is_same = all(agree(octave.output, port.output) for port in ports)
            print("|", " | ".join([*cells, "same" if is_same else "differs"]), "|", flush=True)
        if all(ratios.values()):
            means = (f"**{statistics.geometric_mean(one):.1f}x**" for one in ratios.values())
            print("| Geometric mean | |", " | ".join(means), "| | |")

    def workloads(self, is_tenfold: bool) -> Iterator[Path]:
        for source in sorted((ROOT / "benchmarks" / "workloads").glob("*.m")):
            text = source.read_text()
            if is_tenfold:
                if source.stem in VECTORISED:
                    continue
                small, large = TENFOLD.get(source.stem, ("scale = 1;", "scale = 10;"))
                assert small in text, source
                text = text.replace(small, large)
            script = Path(tempfile.mkdtemp(dir=self.scratch), source.name)
            script.write_text(text)
            yield script

    def drivers(self) -> Iterator[Path]:
        for script in coursework.find_sources(self.options.course):
            if script.name in DRIVERS:
                folder = Path(tempfile.mkdtemp(dir=self.scratch))
                for file in coursework.find_files(script.parent):
                    if file.parent == script.parent:
                        shutil.copyfile(file, folder / file.name)
                yield folder / script.name

    def functions(self) -> None:
        print("\n### Hand-written ports\n\n| Call alone | Octave s | Port | MB | Output |")
        print("|---" * 5 + "|")
        for name, (rows, columns, call) in FUNCTIONS.items():
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            shutil.copytree(ROOT / "octave_scripts" / "ex1", folder, dirs_exist_ok=True)
            (folder / "timed.m").write_text(
                f"X = rand({rows}, {columns}); y = X * rand({columns}, 1) + rand({rows}, 1);\n"
                f"theta = zeros({columns}, 1);\ntic; theta = {call}; seconds = toc;\n"
                "printf('%.6f\\n', seconds, theta);\n"
            )
            (folder / "timed.py").write_text(
                f"import octport as oc\nfrom octport.course.ex1 import {name}\n"
                f"X = oc.rand({rows}, {columns})\n"
                f"y = X @ oc.rand({columns}, 1) + oc.rand({rows}, 1)\n"
                f"theta = oc.zeros({columns}, 1)\noc.tic()\nresult = {call}\n"
                "seconds = oc.toc(nargout=1)\n"
                "oc.printf('%.6f\\n', seconds, result[0] if type(result) is tuple else result)\n"
            )
            octave = self.in_octave(folder / "timed.m")
            port = self.as_port(folder / "timed.py", str(folder), "second")
            (theirs, expected), (ours, actual) = (
                one.output.split("\n", 1) for one in (octave, port)
            )
            print(
                f"| {name}, {rows:,} x {columns} | {float(theirs):.2f} "
                f"| {float(ours):.2f} s, {float(theirs) / float(ours):.1f}x "
                f"| {port.megabytes:.0f} / {octave.megabytes:.0f} "
                f"| {'same' if agree(expected, actual) else 'differs'} |"
            )

    def startup(self) -> None:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / "one.m").write_text("x = 1 + 1\n")
        commands = {"-c 'import numpy'": ["-c", "import numpy"]}
        commands |= {"first": ["-m", "octport", "run", "one.m"]}
        commands |= {"second": commands["first"]}
        runs: dict[str, list[Run]] = {name: [] for name in commands}
        for _ in range(9):
            env = {**os.environ, "OCTPORT_CACHE": tempfile.mkdtemp(dir=self.scratch)}
            for name, command in commands.items():
                runs[name].append(measure([sys.executable, *command], folder, env))
        numpy, *ours = (statistics.median(map(self.seconds, one)) for one in runs.values())
        print("\n### Start-up\n\n| `import numpy` s | One line, first | second |\n|---|---|---|")
        print(f"| {numpy:.3f} |", " | ".join(f"{s:.3f} s, {s / numpy:.2f}x" for s in ours), "|")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="all of them by default")
    parser.add_argument("--course", type=Path, help="a repository of the course's exercises")
    parser.add_argument("--only", default="*", help="the scripts whose names match")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keep Octave's results here")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--repeat", type=int, default=1, help="take the best of so many runs")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, on a busy machine")
    options = parser.parse_args()
    groups = options.groups or [one for one in GROUPS if one != "drivers" or options.course]
    if set(groups) - set(GROUPS) or ("drivers" in groups and not options.course):
        parser.error(f"the groups are {', '.join(GROUPS)}; drivers needs --course")
    compileall.compile_dir(Path(octport.__file__).parent, quiet=1)  # as pip does
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        print(f"{bench.version}; Python {platform.python_version()}; {os.cpu_count()} cores")
        print("MB is peak memory: the port's, then Octave's.")
        actions = {
            "small": lambda: bench.compare("Workloads", bench.workloads(False)),
            "tenfold": lambda: bench.compare("Loops at ten-fold size", bench.workloads(True)),
            "drivers": lambda: bench.compare("Course drivers", bench.drivers()),
            "functions": bench.functions,
            "startup": bench.startup,
        }
        for group in groups:
            actions[group]()


if __name__ == "__main__":
    main()
