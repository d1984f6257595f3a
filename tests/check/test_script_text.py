"""The rules for printed text and for chaotic arrays, on values made here."""

import ast

import numpy as np
import pytest

from octport.check.results import Verdict, get_worst_verdict
from octport.check.rounding import compare_with_spread, has_drifted
from octport.check.scripts.messages import find_octave_messages, find_python_messages
from octport.check.scripts.text import align_last_digits, compare_text
from octport.check.scripts.text_values import PrintedText, compare_text_values
from octport.check.scripts.text_words import PrintedWords, compare_words
from octport.syntax.parser import parse

CLOSE, SENSITIVE, DIFFERS = Verdict.CLOSE, Verdict.SENSITIVE, Verdict.DIFFERS
UNCHECKED = Verdict.UNCHECKED


@pytest.mark.parametrize(
    "actual, expected, runs, verdict",
    [
        ("x = 0.1234567890123\n", "x = 0.1234567890124\n", [], CLOSE),
        ("  -0.0000   1.0000\n", "   0.0000   1.0000\n", [], CLOSE),
        ("x = 0.13\n", "x = 0.12\n", ["x = 0.12\n"], DIFFERS),
        ("x = 0.13\n", "x = 0.12\n", ["x = 0.13\n"], SENSITIVE),
        ("x = 1.50\n", "x = 1.5\n", [], DIFFERS),
        ("x =  1\n", "x = 1\n", [], DIFFERS),
        ("x = 1", "x = 1\n", [], DIFFERS),
        ("y = 1\n", "x = 1\n", ["x = 1\n"], DIFFERS),
        ("e 3.1e-16\n", "e 1.1e-16\n", ["e 2e-16\n"], CLOSE),
        ("e 3.1e-06\n", "e 1.1e-16\n", ["e 2e-16\n"], DIFFERS),
        ("i 1\ni 2\nend 5\n", "i 1\nend 5\n", ["i 1\ni 2\ni 3\nend 5\n"], SENSITIVE),
        ("i 1\ni 2\nend 6\n", "i 1\nend 5\n", ["i 1\ni 2\ni 3\nend 5\n"], DIFFERS),
        ("i 1\ni 2\nend 5\n", "i 1\nend 5\n", ["i 1\nend 5\n"], DIFFERS),
    ],
)
def test_a_generated_port_prints_the_same_but_for_rounding(actual, expected, runs, verdict):
    findings = compare_text(actual, expected, "text", runs)
    assert get_worst_verdict([CLOSE, *(finding.verdict for finding in findings)]) is verdict


@pytest.mark.parametrize(
    "actual, actual_source, expected, expected_source, agree",
    [
        ("cost 32.072733877455676", "", "J = 32.073", "", True),
        ("cost 32.08", ".2f", "J = 32.073", "", False),
        ("cost 32.07", "", "J = 32.073", "", True),
        ("0.5", "", "p = 0.5400", "", False),
        ("0.540", ".3f", "p = 0.5401", "", True),
        ("0", "", "p = 0.3000", "", False),
        ("[[1. 2.]\n [3. 4.]]", "", "A =\n\n   1   2\n   3   4\n", "", True),
        ("[[1. 3.]\n [2. 4.]]", "", "A =\n\n   1   2\n   3   4\n", "", False),
        ("[7 8]", "", " Columns 1 through 1:\n\n 7\n\n Column 2:\n\n 8", "", True),
        ("np.float64(2.5) True", "", "2.5000 1", "", True),
        ("4.5", "", "Expected about 32.07\n4.5000", "Expected about 32.07\\n", True),
        ("", "", "the count is 3", "the count is %d, of 3", False),
        ("1 2 3", "", "1 2", "", False),
        ("it is odd", "it is odd\nit is even", "even", "odd\neven", False),
        ("it is even", "it is odd\nit is even", "even", "odd\neven", True),
    ],
)
def test_a_hand_written_port_prints_the_same_numbers(
    actual, actual_source, expected, expected_source, agree
):
    findings = compare_text_values(
        PrintedText(actual, actual_source), PrintedText(expected, expected_source), "text"
    )
    assert (not findings) == agree


def iterate_logistic_map(start, rate=3.9):
    values = [start]
    for _ in range(300):
        values.append(rate * values[-1] * (1 - values[-1]))
    return np.array(values)


def test_chaos_excuses_rounding_and_not_a_wrong_constant():
    runs = [iterate_logistic_map(np.nextafter(0.3, towards)) for towards in (0, 1)]
    assert (
        compare_with_spread(
            iterate_logistic_map(0.3 + 4e-16), iterate_logistic_map(0.3), "x", runs
        ).verdict
        is SENSITIVE
    )
    assert (
        compare_with_spread(
            iterate_logistic_map(0.3, 3.900001), iterate_logistic_map(0.3), "x", runs
        ).verdict
        is DIFFERS
    )


def test_a_drift_that_has_only_begun_is_told_from_a_wrong_step():
    expected = np.array([[1.0], [1e-3], [-2.0]])
    runs = [expected + [[2e-10], [1e-11], [2e-10]]]
    assert compare_with_spread(expected + 3e-9, expected, "x", runs).verdict is SENSITIVE
    assert has_drifted(expected + 5e-8, expected, runs)
    assert not has_drifted(expected + 1e-5, expected, runs)
    assert not has_drifted(expected + 5e-8, expected, [np.nextafter(expected, 9)])


def test_an_entry_that_barely_drifts_is_excused_and_a_steady_one_is_not():
    expected = np.linspace(1, 2, 1000)[:, None]
    moves = np.full_like(expected, 1e-8)
    for move, verdict in ((1e-12, SENSITIVE), (4e-16, DIFFERS)):
        moves[7] = move
        assert (
            compare_with_spread(expected + 5e-8, expected, "x", [expected + moves]).verdict
            is verdict
        )


def test_only_the_last_digit_of_a_decimal_may_be_rounded_the_other_way():
    expected = "a 8.969e-02\rb 1.25\nc 7\nd 0.5\ne 0.50\n"
    actual = "a 8.968e-02\rb 1.27\nc 8\nD 0.5\ne 0.6\n"
    assert align_last_digits(actual, expected) == actual.replace("8.968", "8.969")


@pytest.mark.parametrize(
    "actual, literals, expected, verdict",
    [
        ("0", ".0f", "0.2371", UNCHECKED),
        ("0.237", ".3f", "0.2371", CLOSE),
        ("0.24", ".2f", "0.23", DIFFERS),
        ("3.2e-19", "", "q = 1.6000e-19", DIFFERS),
        ("[1.+2.j 3.-0.5j 4.+0.j]", "", "z =\n\n 1 + 2i 3 - 0.5000i 4 + 0i", CLOSE),
        ("(1-2j)", "", "z = 1 + 2i", DIFFERS),
        (
            "[[1 2 3]\n [4 5 6]]",
            "",
            " Columns 1 and 2:\n\n 1 2\n 4 5\n\n Column 3:\n\n 3\n 6",
            CLOSE,
        ),
        ("[[[1 3] [2 4]]]", "", "T =\n\nans(:,:,1) =\n\n 1 2\n\nans(:,:,2) =\n\n 3 4\n\n", CLOSE),
        ("[7, array([], shape=(0, 3))]", "", "{\n  [1,1] = 7\n  [1,2] = [](0x3)\n}", CLOSE),
        ("5", "", "x1 = 5", CLOSE),
    ],
)
def test_displayed_values_are_compared_in_any_layout(actual, literals, expected, verdict):
    findings = compare_text_values(
        PrintedText(actual, literals), PrintedText(expected, literals), ""
    )
    assert get_worst_verdict([CLOSE, *(finding.verdict for finding in findings)]) is verdict


PARITY = "if k, printf('%d is even\\n', n); else printf('%d is odd\\n', n); end"
PRIMALITY = "if k, disp('prime'); else disp('not prime'); end"


@pytest.mark.parametrize(
    "script, expected, port, actual, verdict",
    [
        (PARITY, "4 is even", "print('even number' if k else 'odd number')", "even number", CLOSE),
        (PARITY, "4 is even", "print('even number' if k else 'odd number')", "odd number", DIFFERS),
        (PARITY, "4 is even", "print('par' if k else 'impar')", "par", UNCHECKED),
        (PRIMALITY, "prime", "print('prime' if k else 'not prime')", "not prime", DIFFERS),
        (PRIMALITY, "not prime", "print('prime')", "prime", DIFFERS),
        ("c = {'Al', 'Bo'}; disp(c{k})", "Al", "print('Hi', ['Al', 'Bo'][k])", "Hi Bo", DIFFERS),
        ("disp(upper('abc'))", "ABC", "print('abc'[::-1])", "cba", DIFFERS),
        ("if k, disp('Converged'); end", "Converged", "if k: print('done')", "done", CLOSE),
        ("if k, disp('Converged'); end", "Converged", "if k: print('done')", "", UNCHECKED),
        ("printf('The sum is %d', s)", "The sum is 3", "print('total', s)", "total 3", CLOSE),
    ],
)
def test_words_that_depend_on_the_data_are_compared(script, expected, port, actual, verdict):
    findings = compare_words(
        PrintedWords(actual, find_python_messages([ast.parse(port)])),
        PrintedWords(expected, find_octave_messages([parse(script, "main.m")])),
        "text",
    )
    assert get_worst_verdict([CLOSE, *(finding.verdict for finding in findings)]) is verdict
