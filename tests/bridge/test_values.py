"""Values cross the bridge with their class and shape."""

import pickle

import numpy as np
import pytest

import octport as oc
from octport.bridge import Call, CallError, FunctionHandle
from octport.runtime.values import class_of, shape_of

EXPRESSIONS = [
    *("1:3", "0:0.1:1", "3:1", "eye(2)", "eye(3)(:, [2 1 3])", "find([1 0 1])", "sparse([1 0])"),
    *("[]", "zeros(0, 3)", "ones(2, 1, 2)", "ones(100) * 300", "-ones(100)", "1+2i", "[1 2i]"),
    *("single(1.5)", "single([1 2i])", "NaN", "true", "[true; false]", "false(0, 0)", "int8(-3)"),
    *("uint8([1 2])", "intmax('int64')", "intmax('uint64')", "''", "'a'", '"横坐标"', "{}"),
    *("char(zeros(1, 0))", "['ab'; 'cd']", "char([200 0 10])", "char('a', '', 'bcd')"),
    *("{1, 'a'; {true}, 1:2}", "struct()", "struct('a', {})", "struct('a', {1, 'b'}, 'c', 1:2)"),
    *("struct('lambda', struct('x', {{1}}))", "cell(2, 0)"),
]


def test_every_kind_of_value_comes_and_goes_unchanged(session):
    def ask(name, arguments):
        outcomes = session.batch(Call(name, args, 1) for args in arguments)
        assert [outcome.error for outcome in outcomes] == [None] * len(EXPRESSIONS)
        return [outcome.outputs[0] for outcome in outcomes]

    values = ask("eval", [(text,) for text in EXPRESSIONS])
    facts = ask("eval", [(f"{{class({text}), size({text})}}",) for text in EXPRESSIONS])
    same = "@(v) isequaln(v, {0}) && strcmp(class(v), class({0}))"
    checks = [FunctionHandle(same.format(text)) for text in EXPRESSIONS]
    verdicts = ask("feval", zip(checks, values, strict=True))
    for text, value, fact, verdict in zip(EXPRESSIONS, values, facts, verdicts, strict=True):
        assert (class_of(value), shape_of(value)) == (fact[0, 0], tuple(fact[0, 1].flat)), text
        assert verdict, text


def test_results_have_the_runtimes_forms(session):
    row, text, flag = session.three()
    assert row.tolist() == [[1, 2]] and row.dtype == np.float64 and row.flags.writeable
    assert (text, type(flag)) == ("two", np.bool_)
    assert session.reshape(np.arange(6), 2, 3).tolist() == [[0, 2, 4], [1, 3, 5]]


def test_text_arrives_whole(session):
    assert session.numel("图片标题") == 12
    text = 'it\'s "q" \\n {%d} \n); exit'
    assert session.deal(text) == text


def test_a_1d_array_is_a_column(session):
    X = np.array([[1, 1], [1, 2], [1, 3]])
    assert session.computeCost(X, np.array([1, 2, 3]), [0, 0]) == 14 / 6


def test_numpy_integers_are_numbers(session):
    assert session.inverse(np.int64(5)) == 0.2
    assert session.call("class", np.int32(5)) == "int32"


def test_a_handle_keeps_its_values_and_its_subfunction(session):
    add = session.adder(3)
    assert add.captured == {"a": 3}
    assert add(2) == 23
    assert session.arrayfun(add, [1, 2]).tolist() == [[13], [23]]


def test_a_handle_is_made_from_text_and_survives_pickling(session):
    scale = session.handle("@(x) k * x", k=4)
    assert session.feval(pickle.loads(pickle.dumps(scale)), 2) == 8
    assert session.feval(FunctionHandle("@inverse"), 4) == 0.25


def test_a_map_comes_and_goes(session):
    table = session.eval("containers.Map({'a', 'b'}, [1 2])", nargout=1)
    assert table.get_item("b") == 2
    session.push("table", table)
    assert session.eval("table('a') + double(table.Count)", nargout=1) == 3


def test_other_objects_can_be_passed_back(session):
    assert session.call("class", session.inputParser()) == "inputParser"


@pytest.mark.parametrize("value", [None, lambda x: x, np.array(["a", "b"]), {1, 2}])
def test_what_octave_cannot_hold_is_refused(session, value):
    with pytest.raises(TypeError, match="an argument of deal"):
        session.deal(value)


def test_the_workspace_lasts_between_calls(session):
    session.push("v", [1, 2])
    session.eval("sum(v);")
    assert session.pull("ans") == 3
    with pytest.raises(CallError, match="'absent' undefined") as raised:
        session.pull("absent")
    assert isinstance(raised.value, oc.OctaveError)
