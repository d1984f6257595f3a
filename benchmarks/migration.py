"""The figures of `octport migrate`.

    python -m benchmarks.migration projects [DIRECTORY ...] --output DIR [--environment DIR]
    python -m benchmarks.migration time DIRECTORY ...
    python -m benchmarks.migration speed [DIRECTORY] [--output DIR]

projects: migrate each directory, and give the levels and lines. With --environment, also run its
standalone scripts and its tests, with your rights, in an environment without octport, which pip
fills. Each result is kept in --output, and is not measured again; the total is of all of them.
time: the time of `migrate` against that of `check` on the ports of the same directory.
speed: the CPU time of each migrated workload against Octave's.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections import Counter
from pathlib import Path
from typing import Any

import psutil
from ruff import find_ruff_bin

from benchmarks import corpus, speed
from octport.bridge import locate
from octport.check.results import Verdict
from octport.migration.output.dependencies import DependencyGraph
from octport.migration.project import migrate
from octport.migration.report import FileReport, MigrationReport
from octport.migration.results import Level
from octport.sandbox.copying import copy_tree
from octport.syntax import coursework

type Record = dict[str, Any]  # of one directory, as it is stored

_HEADLESS = {**os.environ, "MPLBACKEND": "Agg", "PYTHONPATH": ""}
_PACKAGES = ("numpy", "scipy", "matplotlib", "pytest")
_ORACLE_FAILURE = re.compile("Octave (cannot run it|did not finish)")


def create_environment(directory: Path) -> Path:
    """Returns its interpreter."""
    python = directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(directory, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *_PACKAGES], check=True)
    return python


def copy_with_data(source: Path, target: Path, data_directories: list[Path]) -> None:
    """Add the files of `data_directories` that the code names and its directory lacks."""
    copy_tree(source, target)
    data_files = [file for directory in data_directories for file in directory.iterdir()]
    for directory in {file.parent for file in coursework.find_sources(target)}:
        code = b"".join(file.read_bytes() for file in coursework.list_sources(directory))
        for file in data_files:
            if file.stem.encode() in code and not (directory / file.name).exists():
                shutil.copyfile(file, directory / file.name)


def count_lines(path: Path) -> int:
    return sum(bool(line.strip()) for line in path.read_bytes().splitlines())


def describe_project(source: Path, report: MigrationReport) -> Record:
    counts, output = Counter[str](), report.output_directory
    files = [file for file in report.files if file.level]
    graph = DependencyGraph({file.path: (output / file.path).read_text("utf-8") for file in files})
    scripts = [file for file in files if file.is_script and not _ORACLE_FAILURE.match(file.reason)]
    drivers = [file for file in scripts if "octport" not in graph.find_packages(file.path)]
    for file in report.files:
        counts[file.level or "unparsed"] += 1
        counts["differing"] += bool(file.level) and file.verdict in (
            Verdict.DIFFERS,
            Verdict.FAILED,
        )
    for file in files:
        counts["source lines"] += count_lines(source / file.source)
        counts["lines"] += count_lines(output / file.path)
        counts["noqa"] += (output / file.path).read_bytes().count(b"# noqa")
    counts["lines"] += sum(map(count_lines, output.rglob("octave_compat.py")))
    for command in (["check"], ["format", "--check"]):
        process = corpus.run([find_ruff_bin(), *command, "--no-cache"], output, 60)
        counts["ruff failures"] += bool(process["status"])
    counts.update(files=len(report.files), finishing=len(scripts), standalone=len(drivers))
    return {
        "counts": counts,
        "test_count": report.test_count,
        "drivers": [file.path.as_posix() for file in drivers],
        "problems": [
            _format_problem(file)
            for file in report.files
            if file.level is Level.EXACT or not file.verdict.passes
        ],
    }


def _format_problem(file: FileReport) -> str:
    reason = file.reason.partition("\n")[0]
    return f"{file.source}:{file.line or ''} {file.level}, {file.verdict}: {reason}"


def run_without_octport(record: Record, project: Path, python: Path, options: Any) -> None:
    """The test of a file that needs octport is skipped, and so does not count as passed."""
    counts = record["counts"] = Counter(record["counts"])
    answers = "".join(f"{line}\n" for line in options.input_lines).encode()
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch, "project"))
        lines = corpus.run([python, "-m", "pytest", "-q"], copy, options.timeout, _HEADLESS)
        lines = lines["stdout"].strip().splitlines() or [""]
        counts["tests"] = record["test_count"]
        for outcome in ("passed", "skipped"):
            counts[f"{outcome} tests"] = sum(map(int, re.findall(rf"(\d+) {outcome}", lines[-1])))
        record["problems"] += [line for line in lines if line.startswith(("FAILED", "ERROR"))]
        for script in (copy / name for name in record["drivers"]):
            counts["drivers"] += 1
            try:
                subprocess.run(
                    [python, script],
                    cwd=script.parent,
                    env=_HEADLESS,
                    input=answers,
                    capture_output=True,
                    timeout=options.timeout,
                    check=True,
                )
                counts["passed drivers"] += 1
            except subprocess.SubprocessError as error:
                lines = (getattr(error, "stderr", None) or b"timed out").strip().splitlines()
                record["problems"].append(f"python {script.name}: {lines[-1]!r}")


def format_counts(counts: Counter[str]) -> str:
    def format_share(part: str, total: str) -> str:
        return f"{counts[part]} of {counts[total]} ({counts[part] / max(counts[total], 1):.1%})"

    levels = ", ".join(f"{counts[level] / max(counts['files'], 1):.1%} {level}" for level in Level)
    parts = [
        f"{counts['files']} files: {levels}",
        f"{counts['unparsed']} unparsed",
        f"{counts['differing']} differ or failed",
        f"{counts['lines'] / max(counts['source lines'], 1):.2f} times the lines",
        f"{counts['noqa']} noqa",
        f"{counts['ruff failures']} failed ruff commands",
        f"{format_share('standalone', 'finishing')} scripts that Octave finishes are standalone",
        f"{counts['seconds']:.0f} CPU seconds",
    ]
    if "tests" in counts:
        parts.append(
            f"without octport {format_share('passed drivers', 'drivers')} standalone scripts and "
            f"{format_share('passed tests', 'tests')} tests pass, "
            f"{counts['skipped tests']} are skipped"
        )
    return "; ".join(parts)


def get_cpu_seconds() -> float:
    """Of this process and its finished children."""
    return sum(psutil.Process().cpu_times()[:4])


def migrate_project(source: Path, directory: Path, options: argparse.Namespace) -> Record:
    shutil.rmtree(directory, ignore_errors=True)  # of an interrupted measurement
    copy = directory / source.name
    copy_with_data(source, copy, options.data)
    started = get_cpu_seconds()
    report = migrate(
        copy, directory / "migrated", input_lines=options.input_lines, timeout=options.timeout
    )
    seconds = get_cpu_seconds() - started
    record = describe_project(copy, report)
    record["counts"]["seconds"] = round(seconds)
    return record


def measure_projects(options: argparse.Namespace, scratch: Path) -> None:
    python = options.environment and create_environment(options.environment.absolute())
    root = options.output or scratch
    for source in map(Path.resolve, options.directories):
        if not coursework.find_sources(source):
            continue
        directory = root / re.sub(r"\W+", "-", "/".join(source.parts[-4:])).strip("-")
        file = directory / "result.json"
        if not file.exists():
            file.write_text(json.dumps(migrate_project(source, directory, options)))
        record = json.loads(file.read_text())
        if python and "tests" not in record["counts"]:
            run_without_octport(record, directory / "migrated", python, options)
            file.write_text(json.dumps(record))
        print(f"{source}: {format_counts(Counter(record['counts']))}")
        print("".join(f"  {problem}\n" for problem in record["problems"]), end="", flush=True)
    total, files = Counter[str](), list(root.glob("*/result.json"))
    for file in files:
        total.update(json.loads(file.read_text())["counts"])
    print(f"All {len(files)} directories: {format_counts(total)}")


def time_command(arguments: list[str | Path], cache: Path) -> tuple[float, float]:
    """The wall and CPU seconds of an octport command, with an empty cache."""
    process, started = psutil.Process(), time.perf_counter()
    cpu_before = sum(process.cpu_times()[2:4])  # of the children
    environment = {**os.environ, "OCTPORT_CACHE": tempfile.mkdtemp(dir=cache)}
    command = [sys.executable, "-m", "octport", *arguments]
    subprocess.run(command, env=environment, capture_output=True)
    return time.perf_counter() - started, sum(process.cpu_times()[2:4]) - cpu_before


def measure_time(options: argparse.Namespace, scratch: Path) -> None:
    print(
        "| Directory | `migrate` s | `check` s | Ratio | Ratio of CPU time |\n" + "|---" * 5 + "|"
    )
    for number, source in enumerate(options.directories):
        ports = scratch / f"ports-{number}"
        time_command(["port", source, "-o", ports], scratch)
        check_wall, check_cpu = time_command(["check", source, ports], scratch)
        wall, cpu = time_command(["migrate", source, "-o", scratch / f"out-{number}"], scratch)
        ratios = f"{wall / check_wall:.1f} | {cpu / check_cpu:.1f}"
        print(f"| {source} | {wall:.1f} | {check_wall:.1f} | {ratios} |", flush=True)


def time_workload(script: Path, output: Path, timeout: float) -> tuple[Level | None, float, float]:
    """Its level, and the CPU seconds of Octave and of the migrated script."""
    octave, report = locate.require_command(), migrate(script, output, timeout=timeout)
    file = next(file for file in report.files if file.source.name == script.name)
    command = octave.build_argv("-qf", "-H", script)
    octave_cpu = speed.measure(command, output, octave.build_environment()).cpu
    return file.level, octave_cpu, speed.measure([sys.executable, file.path], output, _HEADLESS).cpu


def measure_speed(options: argparse.Namespace, scratch: Path) -> None:
    ratios = []
    print("| Workload | Level | Octave s | Migrated s | Speedup |\n" + "|---" * 5 + "|")
    for directory in options.directories or [speed.ROOT / "benchmarks" / "workloads"]:
        for script in coursework.list_sources(directory.resolve()):
            output = (options.output or scratch) / script.stem
            if not (file := output / "speed.json").exists():
                file.write_text(json.dumps(time_workload(script, output, options.timeout)))
            level, octave_cpu, cpu = json.loads(file.read_text())
            ratios.append(octave_cpu / cpu)
            times = f"{octave_cpu:.2f} | {cpu:.2f} | {ratios[-1]:.1f}x"
            print(f"| {script.stem} | {level} | {times} |", flush=True)
    print(f"| Geometric mean | | | | **{statistics.geometric_mean(ratios):.1f}x** |")


def main() -> None:
    modes = {"projects": measure_projects, "time": measure_time, "speed": measure_speed}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("mode", choices=modes)
    parser.add_argument("directories", nargs="*", type=Path, metavar="DIRECTORY")
    parser.add_argument("--output", type=Path, metavar="DIR", help="keep the projects here")
    parser.add_argument("--environment", type=Path, metavar="DIR", help="created if it is missing")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for each run")
    parser.add_argument(
        "--data",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="has missing data files",
    )
    parser.add_argument("--input", type=Path, metavar="FILE", help="as for octport migrate")
    options = parser.parse_intermixed_args()
    options.input_lines = options.input.read_text().splitlines() if options.input else []
    if not options.directories and options.mode == "time":
        parser.error("time needs a DIRECTORY")
    with tempfile.TemporaryDirectory() as scratch:
        modes[options.mode](options, Path(scratch))


if __name__ == "__main__":
    main()
