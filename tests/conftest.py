import os
import signal

import pytest

lazy from tests.ports import differential

# A background job ignores Ctrl-C and hands that on, but some tests interrupt their children.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache."""
    os.environ["OCTPORT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="module")
def evaluate_in_octave(tmp_path_factory):
    with differential.start_octave(tmp_path_factory.mktemp("octave")) as evaluate:
        yield evaluate
