"""`--json` keeps the keys of `released_report.json`, which release 0.1.0 wrote."""

import json
from pathlib import Path

from click.testing import CliRunner

from octport.check.pairs import find_pairs
from octport.check.reports.as_json import to_json
from octport.check.runner import Checker
from octport.cli import main


def collect_types(value, path=""):
    """The JSON type at each key path. The entries of a list share one path."""
    types = {(path, type(value))}
    if isinstance(value, dict):
        return types.union(*(collect_types(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return types.union(*(collect_types(item, f"{path}[]") for item in value))
    return types


def write_pair(directory):
    (directory / "twice.m").write_text("function y = twice(x)\nfactor = 2;\ny = factor * x;\nend\n")
    (directory / "twice.py").write_text("def twice(x):\n    factor = 3\n    return factor * x\n")
    return directory / "twice.m"


def test_every_released_key_keeps_its_type(tmp_path):
    arguments = ["check", str(write_pair(tmp_path)), "--args", "[1 2; 3 4]", "--json"]
    actual = json.loads(CliRunner().invoke(main, arguments).stdout)
    expected = json.loads(Path(__file__).with_name("released_report.json").read_text())
    assert collect_types(expected) <= collect_types(actual)
    assert actual["counts"] == expected["counts"] == {"differs": 1}


def test_an_internal_error_keeps_its_traceback(tmp_path, monkeypatch):
    def raise_internal_error(*args, **options):
        raise KeyError("internal")

    monkeypatch.setattr("octport.check.functions.FunctionChecker.check", raise_internal_error)
    pairs = find_pairs(write_pair(tmp_path))
    with Checker(pairs, args=["1"]) as checker:
        result = checker.check(pairs[0])
    assert result.verdict == "unchecked"
    assert "in raise_internal_error" in result.describe()
    assert "in raise_internal_error" in json.loads(to_json([result]))["results"][0]["traceback"]
