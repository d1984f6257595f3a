"""The C library's mathematical functions as NumPy ufuncs.

Octave calls these functions. NumPy and SciPy substitute vectorised approximations for some of them
(`tanh`, `gamma`, `pow` with an exponent of 0.5, most single-precision ones), which round the last
bit differently.
"""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

from octport.runtime.values import Array

# Indices into NumPy's C API table for ufuncs, which are part of its stable ABI.
_FROM_FUNC_AND_DATA = 1
# By argument count: the generic loops that call a C function on floats and on doubles.
_GENERIC_LOOPS = {1: (6, 5), 2: (14, 15)}
_NO_IDENTITY = -1
# A ufunc borrows its loop, data, type and name buffers, so they must outlive it.
_BORROWED_BUFFERS: list[Any] = []


@cache
def get_ufunc(name: str, argument_count: int = 1) -> np.ufunc:
    """The C function `name` for doubles and its `f` variant for singles, on real arrays."""
    pointer, integer, text = ctypes.c_void_p, ctypes.c_int, ctypes.c_char_p
    get_pointer = ctypes.PYFUNCTYPE(ctypes.POINTER(pointer), ctypes.py_object, text)
    api = get_pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(
        _multiarray_umath._UFUNC_API, None
    )
    create_ufunc = ctypes.PYFUNCTYPE(
        ctypes.py_object, pointer, pointer, text, *[integer] * 4, text, text, integer
    )(api[_FROM_FUNC_AND_DATA])
    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    loops = (pointer * 2)(*(api[index] for index in _GENERIC_LOOPS[argument_count]))
    functions = (pointer * 2)(*(ctypes.cast(library[name + end], pointer) for end in ("f", "")))
    types = bytes(np.dtype(code).num for code in "fd" for _ in range(argument_count + 1))
    label = name.encode()
    _BORROWED_BUFFERS.append((loops, functions, types, label))
    return create_ufunc(loops, functions, types, 2, argument_count, 1, _NO_IDENTITY, label, None, 0)


def wrap_function(name: str, on_complex: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """A function that applies C's `name` to a real array and `on_complex` to a complex one."""
    return lambda array: on_complex(array) if array.dtype.kind == "c" else get_ufunc(name)(array)


def raise_to_power(base: Any, exponent: Any) -> Any:
    """C's `pow` of real operands, with no shortcut for any exponent."""
    return get_ufunc("pow", 2)(base, exponent)
