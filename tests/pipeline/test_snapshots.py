"""The typed IR of each script under snapshots/ equals the .ir file beside it.

After an intended change, run with OCTPORT_UPDATE_SNAPSHOTS=1 and review the diff.
"""

import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from octport.cli import main

SOURCES = sorted((Path(__file__).parent / "snapshots").glob("*.m"))


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_dumped_ir_equals_snapshot(source, tmp_path):
    copy = shutil.copy(source, tmp_path)
    result = CliRunner().invoke(main, ["port", "--dump-ir", copy])
    assert result.exit_code == 0, result.output
    if os.environ.get("OCTPORT_UPDATE_SNAPSHOTS"):
        source.with_suffix(".ir").write_text(result.stdout)
    assert result.stdout == source.with_suffix(".ir").read_text()
    assert os.listdir(tmp_path) == [source.name]


def test_dump_reports_a_syntax_error_with_its_line(tmp_path):
    (tmp_path / "broken.m").write_text("x = 1;\ny = (;\n")
    result = CliRunner().invoke(main, ["port", "--dump-ir", str(tmp_path / "broken.m")])
    assert result.exit_code == 1
    assert "broken.m:2" in result.stderr
