"""What generated code and the hooks in it agree on.

A hook is a constant of the code that calls it, so it adds no name to the user's workspace. In the
text it is a bytes literal, `b"3".poll()`, which indexes the hook descriptions.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, Protocol

from octport.backends.llvm.interface import CompiledLoop, LoopValues, Variables
from octport.execution.type_keys import Keys, widen_keys

type Site = tuple[str, int, int]  # the file, line and column of a loop or a function
type Description = tuple[Any, ...]  # a hook's kind, then the arguments that create it

EXHAUSTED, EXITED, RETURNED = range(3)  # how a specialised loop ends
# Values of OCTPORT_COMPILE.
GENERIC, SPECIALIZED, ALWAYS, NEVER = "generic", "specialized", "always", "never"

# Work is in rough nanoseconds of specialised code. It is counted, not timed, so that a run changes
# tier at the same iteration every time, and rounds the same way.
SPECIALIZE_THRESHOLD = 6_000_000
COMPILE_THRESHOLD = 40_000_000
_MAX_VARIANT_COUNT, _MAX_KEY_COUNT = 8, 256


class Artifact(NamedTuple):
    """Generated code, as it is cached."""

    code: CodeType
    source_lines: list[int]  # for each line of the code, its line in the .m file, or 0
    hooks: list[Description]
    imports: dict[str, str]  # the .m file behind each module that it imports


class Specializer(Protocol):
    mode: str

    def specialize(self, kind: str, site: Site, keys: Keys) -> CodeType | None: ...

    def compile_loop(
        self, site: Site, variables: Variables, remaining: LoopValues
    ) -> CompiledLoop | None: ...


class ModuleSource(Protocol):
    """Translates .m files for the loader."""

    def has_module(self, path: Path) -> bool: ...

    def load_module(self, path: Path) -> tuple[CodeType, dict[str, str]]: ...


def bind_hooks(code: CodeType, get_hook: Callable[[int], Any]) -> CodeType:
    """`code`, with each hook in place of its index."""

    def replace(constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return bind_hooks(constant, get_hook)
        return get_hook(int(constant)) if type(constant) is bytes else constant

    return code.replace(co_consts=tuple(map(replace, code.co_consts)))


def get_mode() -> str:
    return os.environ.get("OCTPORT_COMPILE", "")


def is_forced(mode: str) -> bool:
    return mode in (SPECIALIZED, ALWAYS)


def is_observed(mode: str) -> bool:
    """Whether a debugger or profiler expects to see each line run."""
    return bool(sys.gettrace() or sys.getprofile()) and not is_forced(mode)


class Variants[T]:
    """The specialised code of one site, by the keys of its variables."""

    def __init__(self) -> None:
        self.by_keys: dict[Keys, T | None] = {}
        self._widest: Keys = ()
        self._count = 0

    def get(self, keys: Keys, create: Callable[[Keys], T | None]) -> T | None:
        if keys in self.by_keys:
            return self.by_keys[keys]
        widened = self._widest = widen_keys(self._widest, keys)
        if widened not in self.by_keys and self._count < _MAX_VARIANT_COUNT:
            self._count += 1
            self.by_keys[widened] = create(widened)
        variant = self.by_keys.get(widened)
        if len(self.by_keys) < _MAX_KEY_COUNT:
            self.by_keys[keys] = variant
        return variant
