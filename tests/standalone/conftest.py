import pytest

from tests.standalone.migrated_program import migrate_text


@pytest.fixture
def migrate(tmp_path):
    """`migrate(script, name=text of name.m, ...)` gives an unverified `MigratedProgram`."""
    directories = (tmp_path / f"program{index}" for index in range(1000))
    return lambda script, **options: migrate_text(next(directories), script, **options)
