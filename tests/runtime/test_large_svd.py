import numpy as np
from scipy import linalg

from octport.runtime.large_svd import quick_svd


def test_signs_are_those_of_gesvd():
    samples = np.random.default_rng(1).random((400, 220))
    for a in (samples.T @ samples, samples[:220]):
        u, s, vt = linalg.svd(a, lapack_driver="gesvd")
        for actual, expected in zip(quick_svd(a), (u, s, vt.T), strict=True):
            np.testing.assert_allclose(actual, expected, rtol=1e-10, atol=1e-10)


def test_repeated_singular_values_are_left_to_gesvd():
    samples = np.random.default_rng(1).random((50, 220))
    assert quick_svd(samples.T @ samples) is None
