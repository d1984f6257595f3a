import numpy as np
import pytest

from octport.analysis.observations import Growth
from octport.frontend.program import load_program
from octport.ir import nodes as ir
from octport.ir.printer import Printer
from octport.ir.queries import get_index
from octport.migration.recording import (
    RecordedHandle,
    Recorder,
    Status,
    record_in_process,
    record_program,
)
from octport.types.formatting import format_type

TYPES_SCRIPT = """
v = zeros(1, 3); grown = [];
for k = 1:3000
  v(2) = k;
  grown(end + 1) = 1;
  rare = [1 2];
  if k == 2999, rare = [1; 2]; number = NaN; else number = k; end
  copy = rare; other = number;
end
[low, where] = min([4 0.5 2]);
word = 'a';
for name = {'one', 'two'}, label = name{1}; fixed = 'same'; end
s.weights = [1 2; 3 4]; s.items = {1, 'text'};
t = s;
half = @(x) x / 2;
z = sqrt(half(-8));
load(['data' '.txt']);
r = arrayfun(@twice, 1:2) + direct(1, 2) + direct([1 2]);
if false, never = 1; end
"""
SOURCES = {
    "finishes": "save data.txt; y = scale([1; 2], @(x) 2 * x); pause; input('Enter');",
    "raises": "x = load('data.txt');\n\nfail(x);",
    "asks": "n = input('n? ');\nwhile true\n try, m = input('m? '); end\nend",
    "hangs": "x = 1;\nwhile true, end",
    "scale": "function [y, n] = scale(x, f)\ny = f(x); n = 1;",
    "fail": "function fail(x)\nif x == 5, error('bad value %d', x); end",
    "residual": "function r = residual(X, theta, y)\nr = square(X * theta - y);",
    "square": "function y = square(x)\ny = x .^ 2;",
    "sign_of": "function s = sign_of(x)\nif x > 0, s = 1; else s = -1; end",
    "broken": "function y = broken(x)\ny = missing(x);",
}


def load_sources(directory, sources):
    (directory / "data.txt").write_text("5")
    for stem, text in sources.items():
        (directory / f"{stem}.m").write_text(text)
    return load_program(directory, is_speculative=True)


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    sources = {
        "main": TYPES_SCRIPT,
        "twice": "function y = twice(x)\ny = 2 * x;",
        "direct": "function [y, unset] = direct(a, b)\ny = a;",
    }
    program = load_sources(tmp_path_factory.mktemp("types"), sources)
    return program, record_in_process(program, ["main"])


def find_node(program, text):
    nodes = get_index(program.get_module("main").main).nodes
    expressions = (node for node in nodes if isinstance(node, ir.Expression))
    return next(node for node in expressions if Printer().format_expression(node) == text)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("k", ["double integer 1..3000"]),
        ("colon(1, 3000)", ["double[1 x 3000] integer 1..3000"]),
        ("v[2]", ["double[1 x 3] integer 0..3000"]),
        ("copy", ["double[1 x 2] integer 1..2", "double[2 x 1] integer 1..2"]),
        ("where", ["double = 2"]),
        ("label", ["char[1 x 3]"]),
        ("fixed", ["char[1 x 4] = 'same'"]),
        ("z", ["complex double"]),
        ("never", []),
    ],
)
def test_types(observed, expression, expected):
    program, observations = observed
    alternatives = observations.get_alternatives(find_node(program, expression))
    assert list(map(format_type, alternatives)) == expected


def test_containers_and_growth(observed):
    program, observations = observed
    assert observations.get_alternatives(find_node(program, "other"))[0].may_be_nan
    (struct,) = observations.get_alternatives(find_node(program, "t"))
    fields = dict(struct.fields)
    assert fields["weights"].high == 4 and fields["items"].content.columns.high == 4
    grown = [node for node, growth in observations.growth.items() if Growth.APPEND in growth]
    resized = {Printer().format_expression(node).partition("[")[0] for node in grown}
    assert "grown" in resized and "v" not in resized
    lengths = [
        alternative.columns.high
        for node in grown
        for alternative in observations.get_alternatives(node)
    ]
    assert max(lengths) == 3000
    assert [list(names) for names in observations.defined.values()] == [["data"]]


def test_calls(observed):
    program, observations = observed
    calls = observations.calls[program.get_module("direct").main]
    assert [(len(call.arguments), call.results[1]) for call in calls] == [(2, ()), (1, ())]
    callbacks = {(function.kind, function.name) for function in observations.callbacks}
    assert callbacks == {("anonymous", "main"), ("function", "twice")}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sandboxed")
    program = load_sources(directory, SOURCES)
    scripts = ["finishes", "raises", "asks"]
    recording = record_program(program, scripts, timeout=60, input_lines=["3"])
    assert (directory / "data.txt").read_text() == "5"
    return program, recording


def test_outcomes(recorded):
    outcomes = recorded[1].outcomes
    assert outcomes["finishes"].status == Status.FINISHED
    assert outcomes["raises"] == (Status.RAISED, "bad value 5", "fail.m", 2, 3, 0)
    assert outcomes["asks"][::2] == (Status.WAITS_FOR_INPUT, "asks.m", 3)
    assert outcomes["asks"].input_count == 1


def test_timeout(tmp_path):
    program = load_sources(tmp_path, {"hangs": SOURCES["hangs"]})
    assert record_program(program, timeout=0.5).outcomes["hangs"].status == Status.TIMED_OUT


def test_samples(recorded):
    program, recording = recorded
    (sample,) = recording.samples[program.get_module("scale").main]
    assert sample.arguments[0].tolist() == [[1], [2]] and sample.nargout == 1
    assert sample.arguments[1] == RecordedHandle("@(x) 2 * x", {}) and sample.has_handles
    assert sample.origin == "the call at finishes.m:1"


def test_generated_calls(recorded):
    program, recording = recorded
    shapes = {
        function.name: [list(map(np.shape, sample.arguments)) for sample in samples]
        for function, samples in recording.samples.items()
    }
    assert shapes["residual"] == [[(7, 3), (3, 1), (7, 1)]]
    assert shapes["square"] == [[(7, 1)]] and shapes["sign_of"] == [[()]]
    assert len(recording.observations.calls[program.get_module("residual").main]) == 1
    ((function, reason),) = recording.unexercised.items()
    assert function.name == "broken" and "'missing' undefined" in reason


def test_hot_code_leaves_its_probes_but_keeps_its_last_and_new_types(tmp_path):
    script = """
    total = 0;
    for k = 1:200000
      total = total + twice(k);
      if k == 200000, last = [total; 1]; end
    end
    row = twice([1 2]);
    count = 0;
    while count < 100000, count = count + 1; end
    """
    sources = {"main": script, "twice": "function y = twice(x)\ny = 2 * x;"}
    recorder = Recorder(program := load_sources(tmp_path, sources))
    variables = recorder.run_script("main")
    assert (variables["last"][0, 0], variables["count"]) == (200000 * 200001, 100000)
    observations = recorder.collect_observations()
    scalar_call, row_call = observations.calls[program.get_module("twice").main]
    assert scalar_call.count < 20000 and row_call.arguments[0].is_row
    (target,) = get_index(program.get_module("main").main).references["last"]
    assert observations.get_alternatives(target)[0].is_column
