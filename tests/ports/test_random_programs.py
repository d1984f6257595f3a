"""Random programs print the same in Octave, under `run`, and as the port that `port` writes."""

from hypothesis import given, note
from hypothesis import strategies as st

from octport.porting.writer import Options, port_path
from tests.ports import differential, programs
from tests.ports.differential import ERROR, VALID, assert_same_output, capture_output


@differential.configure_examples(40)
@given(
    setup=programs.setups,
    candidates=programs.statement_lists,
    split_index=st.integers(0, 12),
    ends_in_error=st.sampled_from([False, False, False, True]),
)
def test_random_programs_agree_with_octave(
    evaluate_in_octave, tmp_path_factory, setup, candidates, split_index, ends_in_error
):
    classified = differential.classify_statements(evaluate_in_octave, setup, candidates)
    statements = []
    for index, (statement, status) in enumerate(classified):
        # An error in Octave must stay an error.
        is_last = status == ERROR and ends_in_error and index >= len(candidates) // 2
        if status == VALID or is_last:
            statements.append(statement)
        if is_last:
            break

    directory = tmp_path_factory.mktemp("program")
    script = directory / "main.m"
    script.write_text(source := programs.build_program(setup, statements, split_index))
    note(source)
    expected = evaluate_in_octave(f"run_program('{script}');")
    assert ends_in_error or "error" not in expected
    assert_same_output(expected, capture_output(script))
    assert not port_path(script, Options(directory / "ported")).failed
    assert_same_output(expected, capture_output(directory / "ported" / "main.py"))
