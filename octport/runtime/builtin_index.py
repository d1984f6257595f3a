"""The implementation behind each builtin's name, which is imported on first use.

The runtime calls functions by name, so this index lies below the packages that define them.
"""

import keyword
import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

_DEFINITION = re.compile(rb"\n@builtin\(([^=]*)=.*\n(?:[ )@].*\n)*def (\w+)")
# The builtins that need the compiler, such as `eval`, are defined above it.
_PACKAGES = ["builtins", "execution/library"]
_CONSTANTS = {"pi", "e", "Inf", "inf", "NaN", "nan", "eps"}


def scan_definitions() -> Iterator[tuple[str, tuple[str, str]]]:
    """Each name and alias, with the module and the Python function that define it."""
    # Reading the sources is far cheaper than importing every topic.
    root = os.path.dirname(os.path.dirname(__file__))
    directories = list(_PACKAGES)
    for directory in directories:
        for entry in os.listdir(f"{root}/{directory}"):
            if entry.endswith(".py") and entry != "__init__.py":
                module = f"octport.{directory.replace('/', '.')}.{entry[:-3]}"
                with open(f"{root}/{directory}/{entry}", "rb", buffering=0) as source:
                    definitions = _DEFINITION.findall(source.read())
                for aliases, function in definitions:
                    location = module, function.decode()
                    yield location[1].removesuffix("_"), location
                    for alias in aliases.split(b'"')[1::2]:
                        yield alias.decode(), location
            elif "." not in entry and entry not in ("__pycache__", "rules"):
                directories.append(f"{directory}/{entry}")


@cache
def _get_locations() -> dict[str, tuple[str, str]]:
    return dict(scan_definitions())


def get_names() -> list[str]:
    """The Octave name of every builtin."""
    return sorted(_get_locations())


def is_builtin(name: str) -> bool:
    return name in _get_locations()


def get_module_name(name: str) -> str:
    """Of the module that defines a builtin, without importing it; "" for any other name."""
    return _get_locations()[name][0] if is_builtin(name) else ""


@cache
def get_implementation(name: str) -> Callable[..., Any] | None:
    if not is_builtin(name):
        return None
    module, function = _get_locations()[name]
    return getattr(import_module(module), function)


def _is_reserved(name: str) -> bool:
    return keyword.iskeyword(name) or name == "index"  # `oc.index` is subscripting


def get_python_name(name: str) -> str:
    """What follows `oc.` for a builtin."""
    return name + "_" if _is_reserved(name) else name.rpartition(".")[2]


class _Constant(float):
    """`oc.pi` is a number, and `oc.pi(2, 3)` a matrix of it."""

    function: Callable[..., Any]

    def __call__(self, *args: Any) -> Any:
        return self.function(*args)


def get_attribute(name: str) -> Any:
    """The value of `oc.<name>`, or None."""
    is_escaped = _is_reserved(name[:-1]) and name[-1] == "_"
    function = get_implementation(name[:-1] if is_escaped else name)
    if function is None or name not in _CONSTANTS:
        return function
    constant = _Constant(function())
    constant.function = function
    return constant
