"""The choice of a comparison policy."""

import runpy

import pytest

from octport.check.policy import GENERATED, HAND_WRITTEN, select_policy

HEADER = "# Ported from f.m by octport (0123456789ab).\n"


@pytest.mark.parametrize(
    "prefix, expected",
    [
        (HEADER, GENERATED),
        ("\ufeff" + HEADER, GENERATED),
        ("#!/usr/bin/env python\n\n" + HEADER, GENERATED),
        (HEADER + "def main():\n    pass\n", GENERATED),
        ("", HAND_WRITTEN),
        ("import math\n" + HEADER, HAND_WRITTEN),
    ],
)
def test_only_the_header_selects_the_policy_of_an_undecorated_function(tmp_path, prefix, expected):
    port = tmp_path / "f.py"
    port.write_text(prefix + "def f(x):\n    return x\n", encoding="utf-8")
    assert select_policy(port) is expected
    assert select_policy(runpy.run_path(str(port))["f"]) is expected


def test_a_builtin_is_hand_written():
    assert select_policy(abs) is HAND_WRITTEN
