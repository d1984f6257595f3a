"""`assignin` from a function that the translator could not see never loses a value in silence."""

import pytest

import octport as oc
from octport.execution import run_script

INCREMENT = 'function increment(k)\nassignin("caller", "total", evalin("caller", "total") + k);\n'


def run_with_tools(directory, code):
    (directory / "tools").mkdir()
    (directory / "tools" / "increment.m").write_text(INCREMENT)
    (directory / "main.m").write_text(f'addpath("tools");\n{code}\n')
    return run_script(directory / "main.m")


def test_a_script_gets_the_value(tmp_path):
    assert run_with_tools(tmp_path, "total = 0; increment(2); increment(3);")["total"] == 5


@pytest.mark.parametrize(
    "code",
    [
        "total = 0; sums = 0; for k = 1:40000, increment(1); sums = sums + total; end",
        "function total = f(), total = 0; increment(1); end\nf();",
    ],
)
def test_a_hot_loop_or_a_function_raises(tmp_path, code):
    with pytest.raises(oc.NotSupported, match="through addpath"):
        run_with_tools(tmp_path, code)
