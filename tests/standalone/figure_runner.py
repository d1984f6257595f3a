"""Runs figure cases in a process of its own, since `check`'s hooks patch matplotlib for good.

It reads a JSON list of scripts, and writes for each its Python and a list of faults.
"""

import json
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import matplotlib.pyplot as plt

from octport.check.policy import MIGRATED
from octport.check.scripts.figure_matching import Additions, compare_figure_data
from octport.check.scripts.port_execution import PortJob, install_figure_hooks
from octport.runtime import figures
from tests.standalone.migrated_program import migrate_text


class FigureRunner:
    def __init__(self, directory):
        self.directories = (directory / f"case{index}" for index in range(10_000))
        self.snapshots = []
        job = PortJob(directory / "main.py", MIGRATED, True, [], {}, None)
        install_figure_hooks(self.snapshots, job)

    def collect_snapshots(self):
        """The frames since the last call. Closes every figure."""
        snapshots = self.snapshots.copy()
        figures.reset()
        plt.close("all")
        plt.rcdefaults()
        self.snapshots.clear()
        return snapshots

    def run_case(self, script, **options):
        """The migrated text, and the differences from the exact tier's figures and output."""
        text = ""
        try:
            # The recorder closes the figures, so `drawnow` takes the last snapshot.
            program = migrate_text(next(self.directories), f"1;\n{script}\ndrawnow;", **options)
            text, expected = program.text, self.collect_snapshots()
            with warnings.catch_warnings(action="error"):
                output, _ = program.run()
        except Exception:
            self.collect_snapshots()
            return text, [traceback.format_exc(-2)]
        findings = compare_figure_data(
            self.collect_snapshots(), expected, [], additions=Additions.NONE
        )
        faults = [f"{finding.subject}: {finding.message}" for finding in findings]
        if not expected:
            faults.append("the exact tier drew nothing")
        if output != program.expected_output:
            faults.append(f"printed {output!r}, not {program.expected_output!r}")
        return text, faults


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory_name:
        runner = FigureRunner(Path(directory_name))
        json.dump(list(map(runner.run_case, json.load(sys.stdin))), sys.stdout)
