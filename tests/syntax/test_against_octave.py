"""The parser accepts what Octave accepts, and `expression_text` prints what it prints."""

import re
import subprocess
from itertools import islice
from pathlib import Path

import pytest

from benchmarks import fuzz
from octport.bridge.locate import require_command
from octport.diagnostics import SourceError
from octport.syntax import nodes as n
from octport.syntax.parser import parse
from octport.syntax.source import read_source
from octport.syntax.unparse import expression_text

VALID = [
    *("[,1,;;2,]", "[a .b]", "a.end = 1", "(1 +\n 2)", "1 + ...\n% c\n 2", "3(1)"),
    *("if 1 2, end", "if 1, if 1, end end", "while 0 end", "(a) = 1", "[a ~] = f", "1..^2"),
    *("switch 1 case {1} 2, otherwise 3, end", "switch 1, end", "f a) b"),
]
INVALID = [
    *("1 2", "1:2:3:4", "1--1", "1 + a = 3", "[1,,2]", "f(1,)", "[a; b] = f", "[a, b] += 1"),
    *("[1'2]", "{@(x) x 2}", "@() a = 1", "x = end", "break", "if 1, endfor", "if 1, end x", "1e"),
    *(
        "switch 1, otherwise, case 1, end",
        "a{1 2}",
        "x = 'a",
        "x = 1; clear x; x -1",
        "[] = 1",
        "f [1]",
    ),
]
# As Octave 7.3 prints them.
FUNCTIONS = {
    "@(x,~)[1,2;3 4]": "@(x, ~) [1, 2; 3, 4]",
    "@()1e3+1.50*2i-0x1F": "@() 1e3 + 1.50 * 2i - 1F",
    "@()a.b.(c){1,:}(end,2:3:end)'.'": "@() a.b.(c) {1, :} (end, 2:3:end)'.'",
    "@()~a~=b&&-c": "@() !a != b && -c",
    "@()[f(g(1)) (h(1)) b{2}]": "@() [f(g (1)), (h (1)), b{2}]",
    "@(x)@(y)x+y": "@(x) @(y)x + y",
    "@(){\"a\\n\\\"\",'b''c',@sin}": "@() {\"a\\n\\\"\", 'b'c', @sin}",
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("syntax")
    lines = ["disp(OCTAVE_HOME); disp(version);"]
    for number, source in enumerate(VALID + INVALID):
        (folder / f"s{number}.m").write_text(f"return\n{source}\n")
        lines.append(f"try, source s{number}.m; disp(1); catch, disp(0); end")
    lines += [f"disp(func2str({source}));" for source in FUNCTIONS]
    (folder / "main.m").write_text("\n".join(lines))
    octave = require_command()
    command = octave.build_argv("-qf", "main.m")
    done = subprocess.run(
        command, cwd=folder, env=octave.build_environment(), capture_output=True, text=True
    )
    return done.stdout.splitlines()


def accepts(source):
    try:
        return bool(parse(source, "a.m"))
    except SourceError:
        return False


def test_both_accept_and_reject_the_same(answers):
    expected = {source: source in VALID for source in VALID + INVALID}
    assert {source: accepts(source) for source in expected} == expected
    assert {s: answer == "1" for s, answer in zip(expected, answers[2:], strict=False)} == expected


def test_function_text(answers):
    expected = list(FUNCTIONS.values())
    assert [expression_text(parse(s, "a.m").body[0].value) for s in FUNCTIONS] == expected
    if answers[1].startswith("7."):
        assert answers[-len(expected) :] == expected


def test_octaves_library_parses_and_keeps_its_comments(answers):
    paths = list(Path(answers[0], "share", "octave", answers[1], "m").rglob("*.m"))
    assert len(paths) > 1000
    for path in paths:
        text = read_source(path)
        if re.search(r"^classdef", text, re.MULTILINE):
            continue
        kept = [node.line for node in n.walk(parse(text, str(path))) if type(node) is n.Comment]
        lines = enumerate(text.split("\n"), 1)
        written = {number for number, line in lines if re.match(r"\s*[%#](?![{}]\s*$)", line)}
        assert written <= set(kept), path
        assert len(kept) == len(set(kept)), path


def test_damaged_source_gives_a_tree_or_a_diagnostic(tmp_path):
    assert [found for found in islice(fuzz.attempts("source", 1, tmp_path), 1000) if found[1]] == []
