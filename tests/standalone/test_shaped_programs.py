"""A sample of `python -m benchmarks.standalone_programs`."""

from tests.standalone.random_programs import Status, check_program, draw_seeded_program

SEEDS = range(40)


def test_random_programs_are_standalone_and_right(tmp_path):
    outcomes = {
        seed: check_program(tmp_path / str(seed), draw_seeded_program(seed)) for seed in SEEDS
    }
    wrong = {seed: reason for seed, (status, reason) in outcomes.items() if status is Status.WRONG}
    assert not wrong
    assert sum(status is Status.STANDALONE for status, _ in outcomes.values()) >= 0.9 * len(SEEDS)
