"""Time `load` of a large table here and in Octave: python benchmarks/loading.py [ROWS]"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import octport as oc
from octport.bridge.locate import require_command


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    table = np.random.default_rng(0).normal(size=(rows, 10)).round(6)
    octave = require_command()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.txt")
        oc.dlmwrite(path, table, "precision", "%.6f")
        start = time.perf_counter()
        loaded = oc.load(path)
        ours = time.perf_counter() - start
        assert np.array_equal(loaded, table)
        command = octave.build_argv("-qf", "--eval", "tic; x = load('table.txt'); disp(toc)")
        done = subprocess.run(
            command, cwd=folder, env=octave.build_environment(), capture_output=True, check=True
        )
    theirs = float(done.stdout)
    print(f"{rows:,} x 10: octport {ours:.2f} s, Octave {theirs:.2f} s, {theirs / ours:.1f} times")


if __name__ == "__main__":
    main()
