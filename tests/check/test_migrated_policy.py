"""`check` on a migrated project: what the manifest allows passes, and nothing else does."""

import json
from dataclasses import replace

import numpy as np
import pytest

from octport.backends.numpy import representation as r
from octport.backends.numpy.interface import ContainerLayout, Signature
from octport.check.functions import FunctionChecker
from octport.check.manifest import MANIFEST_NAME, ManifestEntry, find_entry, format_manifest
from octport.check.oracle import Oracle
from octport.check.pairs import PairingError, find_pairs
from octport.check.representations import can_represent, to_standalone
from octport.check.results import Verdict
from octport.check.scripts import check_script
from octport.runtime.values import Struct, cell_array

SCRIPT = """\
A = rand(3, 2);
v = [4 9 2]
[best, at] = max(v);
count = sum(v > 3);
unused = 1;
unused2 = v(at);
total = 0;
for k = 1:3
  total = total + A(k, 1);
end
fprintf('total: %8.3f\\n', total);
disp(['best is ' num2str(best)]);
fprintf('limits: %5.1f %f\\n', -Inf, NaN);
"""
SCRIPT_PORT = """\
import numpy as np

rng = np.random.default_rng()
A = rng.random((3, 2))
v = np.array([4.0, 9.0, 2.0])
print("v =", v)
at = np.argmax(v)
best = v[at]
count = np.sum(v > 3)
unused2 = v[at]
total = 0
for k in range(3):
    total = total + A[k, 0]
print(f"total: {total:8.3f}")
print(f"best is {best:g}")
print(f"limits: {-np.inf:5.1f} {np.nan:f}")
"""
FUNCTION = """\
function [z, at] = center(X, w)
  z = (X - mean(X)) * w;
  [~, at] = max(z);
  if numel(w) > 40, z = 2 * z; end
  w(1) = 0;
end
"""
FUNCTION_PORT = """\
import numpy as np


def center(X, w):
    z = (X - np.mean(X, axis=0)) @ w
    at = np.argmax(z) + 1
    if len(w) > 40:
        z = 2 * z
    return z, at
"""
ENTRIES = [
    ManifestEntry(
        "lab.py", "lab.m", "pure", zero_based=frozenset({"at", "k"}), absent=frozenset({"unused"})
    ),
    ManifestEntry(
        "center.py",
        "center.m",
        "pure",
        signatures=(Signature((r.MATRIX, r.COLUMN), (r.COLUMN, r.INT)),),
    ),
]
INPUTS = [(np.array([[1.5, 2], [4, 0.25], [7, 9], [3, 3.5], [8, 1]]), np.array([[0.5], [-2.0]]))]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sources")
    (directory / "lab.m").write_text(SCRIPT)
    (directory / "center.m").write_text(FUNCTION)
    return directory


@pytest.fixture(scope="module")
def checker(sources):
    with FunctionChecker(sources) as checker:
        checker.save_outcomes()
        yield checker


def write_port(directory, name, text, old="", new=""):
    assert old in text
    (directory / MANIFEST_NAME).write_text(format_manifest(ENTRIES, "Octave"))
    (directory / name).write_text(text.replace(old, new))
    return directory / name


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        ("", "", None),
        ("count =", "large_count =", None),
        ("for k in range(3):\n    total = total + A[k, 0]", "total = A[:, 0].sum()", None),
        ("count = np.sum(v > 3)", "count = np.sum(v > 3) - 1", "count"),
        ("unused2 = v[at]", "unused2 = v[at]\nat += 1", "at + 1"),
        ("unused2 = v[at]", "", "unused2"),
        (":8.3f", ":.3f", "printed text"),
        (":8.3f", ":8.4f", "printed text"),
        ("-np.inf", "np.inf", "printed text"),
        ("best is", "largest is", "printed text"),
        ('"v =", v', '"v =", v[::-1]', "printed text"),
    ],
)
def test_edit_of_script(sources, tmp_path, old, new, subject):
    port = write_port(tmp_path, "lab.py", SCRIPT_PORT, old, new)
    result = check_script(sources / "lab.m", port, 100)
    assert result.verdict.passes == (subject is None), result.describe()
    assert subject is None or subject in [finding.subject for finding in result.findings]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("", "", None),
        ("np.mean(X, axis=0)", "X.sum(axis=0) / len(X)", None),
        ("np.argmax(z) + 1", "np.argmax(z)", Verdict.DIFFERS),
        ("> 40", "> 41", Verdict.DIFFERS),
        ("    return", "    w[0] = 0\n    return", Verdict.DIFFERS),
        ("@ w", "@ w[:, :1]", Verdict.FAILED),  # right under a convention that is not documented
    ],
)
def test_edit_of_function(checker, tmp_path, old, new, verdict):
    port = write_port(tmp_path, "center.py", FUNCTION_PORT, old, new)
    result = checker.check("center.m", port, INPUTS)
    assert result.verdict is verdict if verdict else result.verdict.passes, result.describe()


@pytest.mark.parametrize(("old", "new"), [("", ""), ("+ A[k, 0]", "+ A[k, 1]")])
def test_script_without_octave(sources, tmp_path, old, new):
    port = write_port(tmp_path, "lab.py", SCRIPT_PORT, old, new)
    result = check_script(sources / "lab.m", port, 100, oracle=Oracle(uses_octave=False))
    assert result.verdict is Verdict.DIFFERS if old else result.verdict.passes, result.describe()


def test_function_without_octave(sources, tmp_path_factory):
    with FunctionChecker(sources, Oracle(uses_octave=False)) as checker:
        for old, new in [("", ""), ("> 40", "> 41")]:
            port = write_port(tmp_path_factory.mktemp("port"), "center.py", FUNCTION_PORT, old, new)
            result = checker.check("center.m", port, INPUTS)
            assert result.verdict is Verdict.DIFFERS if old else result.verdict.passes
            assert old or not result.unreached_lines


def test_manifest_round_trip(tmp_path):
    entry = replace(
        ENTRIES[1],
        path="week 1/center.py",
        input_lines=("[1 2]",),
        containers=ContainerLayout(frozenset({"X"}), frozenset({"y"}), True),
        checked_by=("lab.m",),
        renamed={"sum": "sum_"},
    )
    (tmp_path / MANIFEST_NAME).write_text(format_manifest([entry], "Octave"))
    assert find_entry(tmp_path / "week 1" / "center.py") == entry
    assert find_entry(tmp_path / "center.py") is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "is not a valid manifest"),
        (json.dumps({"version": 1, "files": {"lab.py": {}}}), "the key 'source' is missing"),
        (json.dumps({"version": 2}), "has version 2"),
    ],
)
def test_unreadable_manifest_is_reported(sources, tmp_path, text, message):
    port = write_port(tmp_path, "lab.py", SCRIPT_PORT)
    (tmp_path / MANIFEST_NAME).write_text(text)
    for path, target in [(sources, tmp_path), (sources / "lab.m", port)]:
        with pytest.raises(PairingError, match=message):
            find_pairs(path, str(target))


def test_values_in_standalone_representation():
    column, layout = np.array([[1.0], [2.0]]), ContainerLayout(matrix_fields=frozenset({"X"}))
    record = to_standalone(Struct(X=column, y=column, names=cell_array(["a", 2.0])), layout)
    assert (record.X.shape, record.y.shape, record.names) == ((2, 1), (2,), ["a", 2.0])
    assert to_standalone(column, layout, r.COLUMN.with_dtype("int")).dtype == int
    assert can_represent(r.MATRIX, column)
    assert not can_represent(r.ROW, column)
    assert not can_represent(r.INT, 2.5)
