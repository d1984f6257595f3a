import numpy as np
import pytest

import octport as oc
from octport.runtime import argument_kinds as kinds

INTEGERS = np.array([[1, 2, 4]], "int32")


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (1, kinds.FLOAT64 & kinds.SCALAR),
        (np.ones((2, 2), "int64"), kinds.FLOAT64 & kinds.MATRIX),
        (oc.int64(1), kinds.INTEGER & kinds.SCALAR),
        (INTEGERS, kinds.INTEGER & kinds.VECTOR),
        (np.True_, kinds.LOGICAL & kinds.SCALAR),
        (np.zeros((0, 3), "float32"), kinds.FLOAT32 & kinds.OTHER_EMPTY),
        ("", kinds.TEXT & kinds.NULL),
    ],
)
def test_a_value_has_exactly_one_kind(value, kind):
    kinds.reject_arguments("f", ~kind, value, None)
    with pytest.raises(oc.OctaveError, match=r"f: a \dx\d \w+ argument is invalid"):
        kinds.reject_arguments("f", kind, value)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("hilb", [np.int32(3)]),
        ("hamming", [np.int32(3)]),
        ("nthroot", [INTEGERS, 2]),
        ("cross", [INTEGERS, INTEGERS]),
        ("gammainc", [True, 2]),
        ("toeplitz", [INTEGERS, [1, 2]]),
        ("besselj", [np.zeros((0, 0)), 2]),
        ("fft2", [np.zeros((0, 3))]),
        ("repmat", [INTEGERS, np.zeros((0, 0)), 2]),
    ],
)
def test_irregular_results_are_not_supported(name, args):
    with pytest.raises(oc.NotSupported, match=name):
        getattr(oc, name)(*args)
