"""Input on which Octave's result is garbled or cannot be reproduced raises an error."""

import codecs

import pytest

import octport as oc
from tests.forked import run_octport


@pytest.mark.parametrize(
    ("reader", "data", "message"),
    [
        (oc.load, b"1;2\n3;4\n", "line 1 has the separator ';'"),
        (oc.csvread, b"1,2\r3,4\r", "CR line endings"),
        (oc.dlmread, "1,2\n".encode("utf-16"), "UTF-16"),
        (oc.importdata, codecs.BOM_UTF8 + b"1,2\n3,4\n", "byte-order mark"),
    ],
)
def test_garbled_table_is_rejected(tmp_path, reader, data, message):
    path = tmp_path / "table.txt"
    path.write_bytes(data)
    with pytest.raises(oc.OctaveError, match=message):
        reader(str(path))


@pytest.mark.parametrize(
    ("function", "args", "message"),
    [
        (oc.textscan, ("1,2\n\nx,y\n", "%f%f", "delimiter", ","), "'x,y' in line 3"),
        (oc.textscan, ("6,3\n1,6,2\n", "%f,%f,%f"), "'1,6,2' in line 2"),
        (oc.textscan, ("1 a\nb", "%f %s"), "'b' in line 2"),
        (oc.textscan, ("1,x,c\n", "%f%f%s", "delimiter", ",", "collectoutput", 1), "'x,c'"),
        (oc.datenum, ("2020-13-05", "yyyy-mm-dd"), "'2020-13-05' does not match"),
        (oc.datestr, ([[2020, 2, 31, 0, 0, 0]],), r"invalid date \[2020 2 31"),
        (oc.datestr, (737855, "dd MMM yyyy"), "MM is the minute"),
    ],
)
def test_mismatched_text_is_rejected(function, args, message):
    with pytest.raises(oc.OctaveError, match=message):
        function(*args)


@pytest.mark.parametrize("file_format", ["-text", "-v7"])
def test_loading_an_undeclared_global_fails_once_it_is_shared(tmp_path, file_format):
    (tmp_path / "write.m").write_text(f"global gain\ngain = 2;\nsave {file_format} data.mat gain\n")
    (tmp_path / "get_gain.m").write_text("function y = get_gain()\nglobal gain\ny = gain;\nend\n")
    (tmp_path / "read.m").write_text(
        "load data.mat\nprintf('%d %d', gain, isglobal('gain'));\ndisp(get_gain())\n"
    )
    assert run_octport("run", tmp_path / "write.m").returncode == 0
    result = run_octport("run", tmp_path / "read.m")
    assert (result.returncode, result.stdout) == (1, b"2 1")
    assert b"add `global gain` above the call of load" in result.stderr
