"""`load` of tables as people save them."""

from itertools import islice

import numpy as np
import pytest

import octport as oc
from benchmarks import fuzz
from octport.runtime import formats

TABLE = [[1.5, -2, 300], [4, 0.25, 6]]
CLEAN = "1.5,-2,3e2\n4,0.25,6\n"
FORMS = {
    "clean": (CLEAN.encode(), []),
    "CRLF": (CLEAN.replace("\n", "\r\n").encode(), []),
    "CR": (CLEAN.replace("\n", "\r").encode(), []),
    "tabs": (CLEAN.replace(",", "\t").encode(), []),
    "spaces": (b"  1.5   -2 300 \n  4 0.25\t6", []),
    "blank rows": (b"\n1.5,-2,300\n,,\n \n4, .25, 6,\n\n", []),
    "comments": (b"% caf\xe9\n1.5 -2 300; % a\n# b\n4 .25 6;\n", []),
    "empty column": (b"1.5,,-2,300\n4,,.25,6\n", []),
    "BOM": (CLEAN.encode("utf-8-sig"), ["a byte-order mark"]),
    "UTF-16": (CLEAN.encode("utf-16"), ["UTF-16 text"]),
    "header": (f"x1,x2,价格\n{CLEAN}".encode("gbk"), ["a header above the numbers"]),
    "title": (f"Houses in 2024\n\na,b,c\n{CLEAN}".encode(), ["a header above the numbers"]),
    "title alone": (f"Houses in 2024\n{CLEAN}".encode(), ["a header above the numbers"]),
    "decimal commas": (b"1,5;-2;300\r\n4;0,25;6\r\n", ["semicolons between the numbers"]),
    "semicolons": (b"1.5; -2; 300\n4; 0.25; 6\n", ["semicolons between the numbers"]),
    "quotes": (b'"1.5","-2","300"\n"4",".25","6"\n', ["quoted numbers"]),
}


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_clean_table(tmp_path, form):
    data, quirks = FORMS[form]
    path = tmp_path / "数据 1.txt"
    path.write_bytes(data)
    assert oc.load(str(path)).tolist() == TABLE
    assert formats.describe(path) == {"": ("double", (2, 3), False)}
    assert formats.quirks(path) == quirks


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"1,2\n\n3\n", "line 3 has 1 number, but line 1 has 2"),
        (b"a,b\n1,2\n3,x\n", "line 3 has 'x'"),
        (b"1,2x\n3,4\n", "line 1 has '2x'"),
        (b"a,b\nn/a,2\n3,4\n", "line 2 has 'n/a'"),
        (b"1,2\n#DIV/0!,4\n", "line 2 has '#DIV/0!'"),
        (b"1,2%\n3,4%\n", "line 1 has '2%'"),
        (b"1,,3\n4,5,\n", "line 2 has empty fields"),
        (b"1,5\t2,5\n", "line 1 has both commas and spaces"),
        (b"1.200;2,5\n", "decimal comma"),
        (b"2.104;399.900\n", "thousands"),
        (b"", "no numbers"),
        ("1 2\n".encode("utf-16-le"), "UTF-8"),
        (b"Octave-1-L\0", "save -v7"),
        (b"MATLAB 7.3 MAT-file", "save -v7"),
        (b"# name: a\n# type: matrix\n# rows: 2\n# columns: 1\n 1\n", "line 1, 2 numbers"),
    ],
)
def test_fault_is_named(tmp_path, data, message):
    path = tmp_path / "data.txt"
    path.write_bytes(data)
    with pytest.raises(oc.OctaveError, match=f"data.txt.*{message}"):
        oc.load(path)
    assert formats.describe(path) is None


def test_bare_load_names_a_table_as_octave_does(tmp_path):
    (tmp_path / "1 a-b.c.mat").write_text("7\n")
    (tmp_path / "for.mat").write_text("NaN -Inf\n")
    assert formats.read_variables(tmp_path / "1 a-b.c.mat") == {"X1_a_b_c": 7}
    assert formats.locate("for", tmp_path) == tmp_path / "for.mat"
    np.testing.assert_equal(formats.read_variables(tmp_path / "for"), {"Xfor": [[np.nan, -np.inf]]})


@pytest.mark.parametrize("target", ["table", "mat", "octave-text", "delimited"])
def test_damaged_file_gives_a_value_or_an_error(tmp_path, target):
    assert [found for found in islice(fuzz.attempts(target, 1, tmp_path), 300) if found[1]] == []


def test_a_struct_array_that_claims_a_huge_size_is_refused_unbuilt(tmp_path):
    field = "# name: k\n# type: cell\n# rows: 0\n# columns: 0\n"
    text = "# name: s\n# type: struct\n# ndims: 2\n999999999 2\n# length: 1\n" + field
    (tmp_path / "s.txt").write_text(text)
    with pytest.raises(oc.OctaveError, match="does not have the size of its struct array"):
        oc.load(tmp_path / "s.txt")
