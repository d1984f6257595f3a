import pytest

from octport.check.functions import FunctionChecker
from tests.check.coursework import FUNCTIONS, write_folder


@pytest.fixture(scope="session")
def check_coursework(tmp_path_factory):
    """Checks a port of one of the functions in coursework.py, all on one Octave."""
    with FunctionChecker(write_folder(tmp_path_factory.mktemp("coursework"))) as checker:

        def check(name, port, inputs=None, **options):
            inputs = [FUNCTIONS[name][0]] if inputs is None else inputs
            return checker.check(f"{name}.m", port, inputs, **options)

        yield check
