"""`--csv` replaces only a grade sheet, and loses nothing that a teacher has entered."""

import codecs

import pytest

from octport.grading.grades import Grade, Status
from octport.grading.sheet import SheetError, write_sheet
from octport.grading.submissions import find_submissions

# As release 0.1.0 writes it.
RELEASED_SHEET = codecs.BOM_UTF8 + (
    b'"student","right","out of","ex2/sigmoid","ex2/costFunction","ex2/predict",'
    b'"ex2/costFunctionReg"\r\n"ann",0,4,"wrong","missing","missing","missing"\r\n'
)
NEW_SHEET = RELEASED_SHEET.replace(b'0,4,"wrong"', b'1,4,"right"')


@pytest.fixture
def grades_by_student(write_files):
    (submission,) = find_submissions(write_files({"ann/sigmoid.m": ""}))
    return {"ann": [Grade(submission, Status.RIGHT)]}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"name,midterm,final\nann,71,88\n", "first columns"),
        (b"function g = sigmoid(z)\n", "first columns"),
        (b"\n" + RELEASED_SHEET, "first columns"),
        ("姓名,成绩\n".encode("gbk"), "UTF-8"),
        (RELEASED_SHEET.replace(b'Reg"', b'Reg","late"'), "column 'late'"),
        (RELEASED_SHEET.replace(b'"missing"\r', b'"missing","see me"\r'), "row 2"),
        (RELEASED_SHEET.replace(b'"wrong"', b'"wrong (half marks)"'), "row 2"),
        (RELEASED_SHEET.replace(b'"wrong"', b'"right"'), "row 2"),
        (RELEASED_SHEET.replace(b"0,4", b"0.5,4"), "row 2"),
        (RELEASED_SHEET + b"Ann has an extension\r\n", "row 3"),
    ],
)
def test_another_file_is_refused_before_grading(tmp_path, run_grade, monkeypatch, contents, cause):
    monkeypatch.setattr("octport.cli.grade.grade_students", pytest.fail)
    path = tmp_path / "grades.csv"
    path.write_bytes(contents)
    result = run_grade(tmp_path, "--csv", path)
    assert result.exit_code == 2
    assert str(path) in result.stderr
    assert cause in result.stderr
    assert path.read_bytes() == contents


def test_a_missing_directory_is_refused(tmp_path, run_grade):
    result = run_grade(tmp_path, "--csv", tmp_path / "absent/grades.csv")
    assert result.exit_code == 2
    assert "absent does not exist" in result.stderr


def test_a_file_that_appears_during_grading_is_not_replaced(tmp_path, grades_by_student):
    path = tmp_path / "grades.csv"
    path.write_text("name,final\n")
    with pytest.raises(SheetError, match="first columns"):
        write_sheet(path, grades_by_student)
    assert path.read_text() == "name,final\n"


@pytest.mark.parametrize("contents", [RELEASED_SHEET, NEW_SHEET, b""])
def test_an_unedited_sheet_is_replaced(tmp_path, grades_by_student, contents):
    path = tmp_path / "grades.csv"
    path.write_bytes(contents)
    assert write_sheet(path, grades_by_student) is None
    assert path.read_bytes() == NEW_SHEET


@pytest.mark.parametrize(
    "contents",
    [
        RELEASED_SHEET.replace(b'"', b""),
        RELEASED_SHEET.replace(b"ann", b"ann (late)"),
        RELEASED_SHEET + b'"bo",0,4,"failed","missing","missing","missing"\r\n',
        RELEASED_SHEET.replace(b"ex2/sigmoid", b"ex7/pca"),
    ],
    ids=["saved by a spreadsheet", "note in a name", "another student", "another exercise"],
)
def test_a_sheet_that_could_hold_other_data_is_backed_up(tmp_path, grades_by_student, contents):
    path = tmp_path / "grades.csv"
    path.write_bytes(contents)
    assert write_sheet(path, grades_by_student).read_bytes() == contents
    assert path.read_bytes() == NEW_SHEET
