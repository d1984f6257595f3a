"""Count the random programs that the standalone back end gets wrong, without verification.

    python -m benchmarks.standalone_programs COUNT [--seed N] [--octave] [--keep DIRECTORY]

Each program of tests/ports/shaped_programs.py is migrated, run, and compared with the exact tier.
A generated function is also called with two other sets of arguments, of other sizes. With
--octave, the exact tier's results on the recorded arguments are compared with Octave's too. The
exit status is 1 if anything differs.
"""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from tests.ports.differential import start_octave
from tests.standalone.migrated_program import SCRIPT_STEM
from tests.standalone.random_programs import (
    Status,
    assert_same_matrix,
    check_program,
    compute_expected,
    draw_seeded_program,
)

_PRINT_RESULT = "printf('%.17g ', size({0}), real(double({0})), imag(double({0}))); disp(';');"


def compare_with_octave(evaluate, directory: Path, program) -> str:
    """The first result in which the exact tier differs from Octave; empty if there is none."""
    expected = compute_expected(directory, program, program.argument_sets[0])
    printing = " ".join(map(_PRINT_RESULT.format, expected))
    output = evaluate(
        f"clear -v; cd('{directory}'); clear work;"
        f" try, source('{SCRIPT_STEM}.m'); {printing} catch, end"
    )
    results = output.split(";")[:-1]
    if len(results) != len(expected):
        return "Octave raises"
    for (name, value), result in zip(expected.items(), results, strict=True):
        numbers, rank = np.array(result.split(), dtype=float), max(np.ndim(value), 2)
        real, imaginary = np.split(numbers[rank:], 2)
        try:
            array = (real + 1j * imaginary).reshape(numbers[:rank].astype(int), order="F")
            assert_same_matrix(name, array, value)
        except (AssertionError, ValueError) as error:
            return f"in Octave, {error}"
    return ""


def count_outcomes(root: Path, seeds: range, evaluate) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed in seeds:
        program, directory = draw_seeded_program(seed), root / str(seed)
        status, reason = check_program(directory, program)
        counts[status] += 1
        if reason:
            print(f"{seed}: {status}: {reason}", flush=True)
        is_compared = evaluate and status is not Status.INVALID
        if is_compared and (difference := compare_with_octave(evaluate, directory, program)):
            counts["exact tier differs from Octave"] += 1
            print(f"{seed}: {difference}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--octave", action="store_true")
    parser.add_argument("--keep", type=Path, help="write each program to DIRECTORY/SEED")
    options = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        evaluate = stack.enter_context(start_octave(scratch)) if options.octave else None
        seeds = range(options.seed, options.seed + options.count)
        counts = count_outcomes((options.keep or scratch).resolve(), seeds, evaluate)
    print(", ".join(f"{count} {status}" for status, count in counts.most_common()))
    return int(not counts.keys() <= {Status.STANDALONE, Status.REFUSED, Status.INVALID})


if __name__ == "__main__":
    sys.exit(main())
