"""The forms of numeric builtins, solvers, containers and handles, against real Octave."""

from pathlib import Path

import pytest

from octport.backends.numpy.errors import NoStandaloneForm
from tests import oracle
from tests.standalone.value_tables import assert_same_variables, evaluate_in_octave, read_cases

CASES = Path(__file__).with_name("value_cases")
# SciPy's solvers stop elsewhere than Octave's, whose default relative tolerance is at most 1e-3.
TOLERANCES = {"numbers": 1e-10, "containers": 1e-10, "handles": 1e-10, "solvers": 2e-3}


@pytest.mark.skipif(not oracle.is_octave_7(), reason="the forms follow Octave 7")
@pytest.mark.parametrize("topic", TOLERANCES)
def test_variables_equal_octaves(migrate, tmp_path, topic):
    cases, failures = read_cases(CASES / f"{topic}.m"), []
    for case, expected in zip(cases, evaluate_in_octave(tmp_path, cases), strict=True):
        try:
            assert isinstance(expected, dict), expected
            assert_same_variables(migrate(f"{case}\n"), expected, TOLERANCES[topic])
        except (AssertionError, NoStandaloneForm) as error:
            failures.append(f"{case}\n    {error}")
    assert not failures, "\n".join(failures)


def test_seed_governs_the_draws_of_every_module(migrate):
    program = migrate(
        "rand('seed', 1); a = [rand, draw()]; rand('seed', 1); b = [rand, draw()];",
        draw="function x = draw()\nx = rand;\nend\n",
    )
    _, variables = program.run()
    assert list(variables["a"]) == list(variables["b"])
    assert variables["a"][0] != variables["a"][1]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("f = @(x) x * x'; r = f([1 2]); s = f([1; 2]);", "both rows and columns"),
        ("r = cellfun(@rows, {[1 2], [1; 2]});", "values of several shapes"),
        ("r = cellfun(@sqrt, {4}, 'ErrorHandler', @(s, x) 0);", "this option of cellfun"),
        ("m = containers.Map('KeyType', 'char', 'ValueType', 'int32');", "containers.Map"),
    ],
)
def test_call_without_a_right_form_is_refused(migrate, script, reason):
    with pytest.raises(NoStandaloneForm, match=reason):
        migrate(script)


def test_parameters_of_uncalled_functions_follow_their_use(migrate):
    program = migrate("total = @(x) x(1) + x(2); initial = @(s) upper(s(1));")
    _, variables = program.run()
    assert variables["total"]([1, 2]) == 3
    assert variables["initial"]("ab") == "A"
