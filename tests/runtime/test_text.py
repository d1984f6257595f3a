"""What the case scripts cannot show: Python's streams, Python's callers, and refusals."""

import contextlib
import io

import numpy as np
import pytest

import octport as oc
from octport.runtime import output


@pytest.fixture
def warning_states():
    saved = oc.warning(nargout=1)
    yield
    oc.warning(saved)


def test_raw_bytes_reach_a_stream_that_takes_them():
    stream = io.TextIOWrapper(io.BytesIO(), "utf-8", "surrogateescape", write_through=True)
    with contextlib.redirect_stdout(stream):
        oc.printf("%c|%s", 200, "é")
    assert stream.buffer.getvalue() == b"\xc8|\xc3\xa9"


def test_raw_bytes_do_not_break_a_strict_stream(capsys):
    oc.printf("%c|%c%c", 200, 0xC3, 0xA9)
    assert capsys.readouterr().out == "\ufffd|é"


def test_warnings_go_to_standard_error_until_turned_off(capsys, warning_states):
    output.warn("first", "a:b")
    oc.warning("off", "a:b")
    output.warn("second", "a:b")
    output.warn("third")
    oc.warning("off")
    output.warn("fourth")
    assert capsys.readouterr() == ("", "warning: first\nwarning: third\n")


def test_python_callers_may_pass_lists_and_integer_arrays():
    assert oc.sprintf("%d,", [1, 2], np.arange(2)) == "1,2,0,1,"
    assert oc.strjoin(["a", "b"], "+") == "a+b"
    assert oc.disp(np.array([[1, 2]]), nargout=1) == "   1   2\n"
    assert oc.Map(["a", "b"], [1, 2]).get_item("b") == 2


def test_setfield_leaves_its_argument_alone():
    original = oc.Struct(v=np.zeros((1, 2)))
    changed = oc.setfield(original, "v", oc.cells([2]), 5)
    assert changed.v.tolist() == [[0, 5]]
    assert original.v.tolist() == [[0, 0]]


def test_an_exception_can_be_made_and_thrown():
    # Octave 7.3 has no MException, so no case script can cover it.
    made = oc.MException("my:id", "value %d", 3)
    with pytest.raises(oc.OctaveError, match="^value 3$") as raised:
        oc.throw(made)
    assert raised.value.identifier == "my:id"
    assert oc.getReport(made) == "error: value 3"


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: oc.format("hex"),
        lambda: oc.regexp("ab", "(?<=a*)b"),
        lambda: oc.num2str(1 + 2j, "%d"),
        lambda: oc.rats(np.ones((1, 20))),
        lambda: oc.cellfun(oc.format, oc.cells(["hex"]), "ErrorHandler", print, nargout=0),
    ],
)
def test_what_is_not_supported_says_so(attempt):
    with pytest.raises(oc.NotSupported):
        attempt()
