"""The builtins that a kernel computes itself. Importing a module here registers its primitives."""

from octport.backends.llvm.primitives import (  # noqa: F401
    concatenation,
    elementwise,
    products,
    random_numbers,
    ranges,
    reductions,
    shapes,
    text,
)
from octport.backends.llvm.primitives.registry import PRIMITIVES

__all__ = ["PRIMITIVES"]
