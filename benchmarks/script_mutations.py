"""Does `octport check` catch a wrong port of a script? Mutate correct ports, and count.

    python -m benchmarks.script_mutations [--generated] [--count N] [--seed N] DIRECTORY...

Each DIRECTORY holds scripts with their ports beside them, as benchmarks/scripts does. With
--generated, `octport port` makes the ports in a scratch copy. A mutant that passes is compared with
the unmutated port: it changes behaviour if any printed character, variable of the script, figure
property or file differs. Every mutant that passes is printed for review.
"""

import argparse
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks.mutations import Mutant, generate_mutants
from octport.check.pairs import Pair, find_pairs, get_kind
from octport.check.rounding import iterate_leaves
from octport.check.scripts import check_script, runner
from octport.sandbox import Sandbox

TIMEOUT = 20  # seconds; a mutant may never terminate


def observe_port(pair: Pair) -> dict:
    """All that a run shows, as plain values. This uses none of the check's comparison rules."""
    script_runner = runner.ScriptRunner(pair.source, pair.port, TIMEOUT)
    run = script_runner.run_port()
    names = run.variables.keys() - script_runner.analysis.roles.loop_variables
    values = {
        "printed": run.printed,
        "variables": {name: run.variables[name] for name in names},
        "handles": {path: [sample.value for sample in run.handles[path]] for path in run.handles},
        "figures": tuple(tuple(snapshot.figures) for snapshot in run.snapshots),
        "files": run.files,
    }
    return {path: leaf for path, leaf in iterate_leaves(values) if not callable(leaf)}


def find_change(actual: dict, expected: dict) -> str:
    """The path of the first value that differs by more than rounding, or ""."""
    for path in expected | actual:
        first, second = (np.squeeze(side.get(path, "")) for side in (actual, expected))
        if first.dtype.kind in "biufc" and second.dtype.kind in "biufc":
            if first.shape != second.shape or not np.allclose(first, second, 1e-9, 0, True):
                return str(path)
        elif not np.array_equal(first, second):
            return str(path)
    return ""


def check_mutants(directory: Path, options: argparse.Namespace) -> Iterator[tuple[Mutant, str]]:
    """Each mutant with its outcome: its verdict, "equivalent", or "missed" and what changed."""
    pairs = [pair for pair in find_pairs(directory) if get_kind(pair.source) == "script"]
    mutants = [mutant for pair in pairs if pair.port for mutant in generate_mutants(pair)]
    indices = random.Random(options.seed).sample(
        range(len(mutants)), min(options.count, len(mutants))
    )
    for pair, group in groupby((mutants[index] for index in sorted(indices)), lambda m: m.pair):
        result = check_script(pair.source, pair.port, 10 * TIMEOUT)
        if not result.verdict.passes:
            print(f"skipped: {pair.name} is {result.verdict} before any mutation: {result.reason}")
            continue
        original, expected = pair.port.read_bytes(), observe_port(pair)
        for mutant in group:
            pair.port.write_text(mutant.source, encoding="utf-8")
            outcome = check_script(pair.source, pair.port, TIMEOUT).verdict
            if outcome.passes:
                change = find_change(observe_port(pair), expected)
                outcome = f"missed {change}" if change else "equivalent"
            yield mutant, str(outcome)
        pair.port.write_bytes(original)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--generated", action="store_true", help="port the .m files first")
    parser.add_argument("--count", type=int, default=40, help="mutants for each directory")
    parser.add_argument("--seed", type=int, default=0, help="selects the mutants")
    options = parser.parse_args()
    outcomes, kinds = Counter[str](), Counter[str]()
    for directory in options.directories:
        with Sandbox(directory) as sandbox:
            if options.generated:
                command = [sys.executable, "-m", "octport", "port", "--force"]
                subprocess.run([*command, sandbox.working_directory], capture_output=True)
            for mutant, outcome in check_mutants(sandbox.working_directory, options):
                outcomes[outcome.split()[0]] += 1
                kinds[mutant.kind] += 1
                if outcome not in ("differs", "failed"):
                    code = mutant.source.splitlines()[mutant.line - 1].strip()
                    location = f"{mutant.pair.port.name}:{mutant.line}"
                    print(f"{outcome}: {location}: {mutant.change}\n    {code}", flush=True)
    caught = outcomes["differs"] + outcomes["failed"]
    print(
        f"{caught} of {outcomes.total() - outcomes['equivalent']} behaviour-changing mutants caught"
    )
    print(f"outcomes: {dict(outcomes)}\nkinds: {dict(kinds)}")


if __name__ == "__main__":
    main()
