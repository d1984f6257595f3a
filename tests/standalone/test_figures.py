"""The pyplot forms, against the exact tier's figure data through `check`'s comparison."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).with_name("figure_cases.txt").read_text("utf-8").strip().split("\n\n")[1:]
EXPECTATION = re.compile(r"\n%([>!]) (.*)")


def test_figures_and_code_are_as_expected():
    """One test, since one process runs all the cases."""
    process = subprocess.run(
        [sys.executable, "-m", "tests.standalone.figure_runner"],
        input=json.dumps([EXPECTATION.sub("", case) for case in CASES]),
        cwd=Path(__file__).parents[2],
        env=os.environ | {"MPLBACKEND": "Agg"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    failures = {}
    for case, (code, faults) in zip(CASES, json.loads(process.stdout), strict=True):
        expected = {"octave_compat": False}
        expected |= {text: mark == ">" for mark, text in EXPECTATION.findall(case)}
        faults += [text for text, is_present in expected.items() if (text in code) != is_present]
        if faults:
            failures[case] = (faults, code)
    assert failures == {}
