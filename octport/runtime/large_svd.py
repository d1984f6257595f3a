"""The SVD of a large square matrix at the speed of `gesdd`, with the signs of Octave's `gesvd`.

`gesvd` spends its time applying rotations to every row of U and V. Applied to two probes, the
same rotations cost little, and show which way each singular vector points.
"""

import ctypes
from typing import Any

import numpy as np
lazy from scipy import linalg
lazy from scipy.linalg import cython_lapack

from octport.runtime.values import Array

_SMALLEST = 200
_PROBES = 2
_AGREEMENT = 1e-7


def _lapack(name: str, *arguments: Any) -> None:
    """SciPy has these routines only for Cython. Every argument goes by reference."""
    capsule = cython_lapack.__pyx_capi__[name]
    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)
    open_with = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    signature = name_of(("PyCapsule_GetName", ctypes.pythonapi))(capsule)
    if signature.count(b" int *") < 3:
        raise np.linalg.LinAlgError(f"{name} takes integers of another size")
    address = open_with(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, signature)
    status = np.zeros(1, np.intc)
    held = [np.array(one, np.intc if type(one) is int else None, copy=None) for one in arguments]
    pointers = [one.ctypes.data for one in (*held, status)]
    ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(pointers))(address)(*pointers)
    if status[0]:
        raise np.linalg.LinAlgError(f"{name} failed")


def _probed(a: Array, probes: Array) -> tuple[Array, Array]:
    """`probes.T @ U` and `probes.T @ V`, as `gesvd` would make them."""
    n, factors = len(a), np.array(a, order="F")
    diagonal, above, left_scales, right_scales = np.zeros((4, n))
    left, right, work = (
        np.array(probes.T, order="F"),
        np.array(probes, order="F"),
        np.zeros(256 * n),
    )
    room = (work, len(work))
    _lapack("dgebrd", n, n, factors, n, diagonal, above, left_scales, right_scales, *room)
    _lapack(
        "dormbr", b"Q", b"R", b"N", _PROBES, n, n, factors, n, left_scales, left, _PROBES, *room
    )
    _lapack("dormbr", b"P", b"L", b"T", n, _PROBES, n, factors, n, right_scales, right, n, *room)
    sides = (right, n, left, _PROBES, np.zeros(1), 1)
    _lapack("dbdsqr", b"U", n, _PROBES, _PROBES, 0, diagonal, above, *sides, work)
    return left, right.T


def quick_svd(a: Array) -> tuple[Array, Array, Array] | None:
    """U, s and V; None for other matrices, or if the methods differ by more than signs."""
    if a.dtype != float or not _SMALLEST <= len(a) == a.shape[1]:
        return None
    probes = np.random.default_rng(0).standard_normal((len(a), _PROBES))
    try:
        u, s, vt = linalg.svd(a, lapack_driver="gesdd")
        wanted = _probed(a, probes)
    except np.linalg.LinAlgError:
        return None
    for vectors, expected in zip((u, vt.T), wanted, strict=True):
        vectors *= np.sign(((probes.T @ vectors) * expected).sum(axis=0))
        if not np.abs(probes.T @ vectors - expected).max() < _AGREEMENT:
            return None
    return u, s, vt.T
