"""Whole programs through the standalone back end: their output, and the idioms of their code.

In core_cases/, `%%% name` starts a program and `%% file stem` another of its files. The Python must
contain each text after `%>`, and none after `%!`.
"""

import io
import re
from pathlib import Path

import numpy as np
import pytest

from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm


def read_cases():
    for path in sorted(Path(__file__).with_name("core_cases").glob("*.m")):
        _, *parts = re.split(r"(?m)^%%% (\w+)\n", path.read_text("utf-8"))
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            yield pytest.param(text, id=f"{path.stem}-{name}")


def migrate_case(migrate, text, style):
    source = re.sub(r"(?m)^%[>!] .*\n", "", text)
    script, *files = re.split(r"(?m)^%% file (\w+)\n", source)
    return migrate(script, style=style, **dict(zip(files[::2], files[1::2], strict=True)))


@pytest.mark.parametrize("text", list(read_cases()))
def test_idiomatic_style(migrate, text):
    program = migrate_case(migrate, text, Style.IDIOMATIC)
    assert program.run()[0] == program.expected_output != ""
    python = "".join(module.text for module in program.modules.values())
    assert [item for item in re.findall(r"(?m)^%> (.*)", text) if item not in python] == []
    assert [item for item in re.findall(r"(?m)^%! (.*)", text) if item in python] == []


@pytest.mark.parametrize("text", list(read_cases()))
def test_helpers_style(migrate, text):
    program = migrate_case(migrate, text, Style.HELPERS)
    assert program.run()[0] == program.expected_output != ""


def test_script_that_reads_its_callers_variable_is_refused(migrate):
    with pytest.raises(NoStandaloneForm, match="n is not defined"):
        migrate("n = 3;\nwork\ndisp(total)", work="total = 2 * n;")


def test_fraction_that_a_test_reads_is_not_truncated(migrate):
    function = """function y = middle(x)
    half = numel(x) / 2;
    if mod(half, 1), y = -1; return; end
    y = x(half);"""
    program = migrate("disp(middle([1 2 3 4]))", middle=function)
    middle = program.run()[1]["middle"]
    assert (middle(np.arange(1.0, 5)), middle(np.arange(1.0, 4))) == (2, -1)


def test_every_comment_survives(migrate):
    script = """% c1

%{
c2
%}
clear; % c3
A = [1 2 % c4
     3 4]; % c5
b = A(1) + ... c6
    2;
if b > 1 % c7
  % c8
else % c9
  disp(1)
end % c10
switch b % c11
  % c12
  case 3 % c13
    printf('%g\\n', f(b)) # c14
end
%% c15"""
    function = """% c16

function y = f(x) % c17
  % c18 \"\"\" \\N
  if nargin < 1, x = 1; end % c19
  y = x;
end % c20"""
    program = migrate(script, f=function)
    python = "".join(module.text for module in program.modules.values())
    assert sorted(map(int, re.findall(r"\bc(\d+)", python))) == list(range(1, 21))
    assert program.run()[0] == "3\n"


def test_script_is_right_for_other_input(migrate, monkeypatch):
    script = "for k = 1:2, z = sqrt(input('') - 2 + k); end\nw = z;"
    monkeypatch.setattr("sys.stdin", io.StringIO("0\n4\n"))
    program = migrate(script)
    monkeypatch.setattr("sys.stdin", io.StringIO("0\n-4\n"))
    assert program.run()[1]["w"] == 2j


def test_unreached_store_enlarges_an_empty_cell(migrate):
    function = """function n = count(flag)
    n = 0;
    if flag
      labels = {};
      for k = 1:2, labels{k} = 'a'; end
      n = numel(labels);
    end"""
    assert migrate("disp(count(0))", count=function).run()[1]["count"](1) == 2


def test_literal_style_returns_the_counter_of_a_loop_that_never_ran(migrate):
    function = "function k = last(n)\nfor k = 1:n, end"
    last = migrate("disp(last(2))", style=Style.LITERAL, last=function).run()[1]["last"]
    assert (last(3), last(0)) == (3, None)


def test_unreached_array_call_of_a_scalar_handle_is_refused(migrate):
    script = "f = @(z) z * z; B = eye(2); if B(1), x = f(3); else x = f(B); end"
    with pytest.raises(NoStandaloneForm, match="takes an array here"):
        migrate(script)


def test_range_with_a_step_of_zero_is_empty(migrate):
    function = """function n = count(v)
    n = 0; step = (max(v) - min(v)) / 4;
    for x = min(v):step:max(v), n += 1; end"""
    count = migrate("disp(count([1 2.5]))", count=function).run()[1]["count"]
    assert (count(np.array([1, 2.0])), count(np.ones(2))) == (5, 0)
