"""Forms for text, the console and files, against real Octave."""

import re
from pathlib import Path

import pytest

from octport.backends.numpy.context import Style
from tests import oracle

CASES = Path(__file__).with_name("text_cases")
SEPARATOR = "=" * 8
DATA_FILES = {
    "words.txt": "1 apple\n2 pear\n",
    "commas.txt": "1.5,2\n3,4\n5,6\n",
    "spaces.txt": " 1 2  3\n4\t5 6.5\n",
    "column.txt": "1\n2\n3\n",
    "comments.txt": "% a comment\n1, 2 3\n",
    "header.csv": "a,b,c\n1,,3\n4,5,6\n",
    "octave.txt": "# Created by a test\n# name: grid\n# type: matrix\n# rows: 2\n# columns: 2\n"
    " 1 2\n 3 4\n\n\n# name: count\n# type: scalar\n3\n\n\n"
    "# name: steps\n# type: range\n# base, limit, increment\n0 1 0.25\n\n\n"
    "# name: title_text\n# type: string\n# elements: 1\n# length: 3\na b\n\n\n",
}


def read_cases(topic):
    """Each line is a case, unless `...` continues it."""
    return re.split(r"(?<!\.\.\.)\n", (CASES / f"{topic}.m").read_text("utf-8").strip())


@pytest.mark.parametrize("style", [Style.IDIOMATIC, Style.LITERAL])
@pytest.mark.parametrize("topic", ["printf", "strings", "files"])
def test_output_equals_octaves(migrate, topic, style):
    cases = read_cases(topic)
    script = "".join(f"{case}\ndisp('{SEPARATOR}');\n" for case in cases)
    program = migrate(script, style=style, files=DATA_FILES)
    actual, _ = program.run()
    expected = oracle.in_octave(program.directory / "main.m").stdout.decode()
    outputs = (dict(zip(cases, text.split(SEPARATOR), strict=False)) for text in (actual, expected))
    assert expected.count(SEPARATOR) == len(cases)
    assert next(outputs) == next(outputs)
