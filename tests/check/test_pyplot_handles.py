"""A pyplot object stands for a graphics handle of Octave's, and for no other number."""

import pytest

from octport.check.scripts.values import PYPLOT_HANDLE, substitute_graphics_handles


@pytest.mark.parametrize("expected", [-12.25, 1.0])
def test_pyplot_handle_matches_a_graphics_handle(expected):
    assert substitute_graphics_handles(PYPLOT_HANDLE, expected) == expected


@pytest.mark.parametrize("expected", [0.75, -3.0])
def test_pyplot_handle_matches_no_other_number(expected):
    assert substitute_graphics_handles(PYPLOT_HANDLE, expected) == PYPLOT_HANDLE
