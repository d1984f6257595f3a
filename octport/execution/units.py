"""The code in each tier of one .m file and those that it reaches, cached or newly compiled."""

import os
import sys
from collections.abc import Callable, Hashable
from functools import cache, cached_property
from pathlib import Path
from types import CodeType
from typing import Any
lazy import pickle

from octport.backends.llvm.interface import CompiledLoop, LoopValues, UnsupportedError, Variables
from octport.execution import hooks, tracebacks
from octport.execution.dispatcher import ClosureHook, ClosureLink, FunctionHook, FunctionLink
from octport.execution.hooks import Artifact, Description, Site
from octport.execution.tiering import LoopHook, LoopInfo, LoopState
from octport.execution.translation_cache import TranslationCache, stamp_sources
from octport.execution.type_keys import Keys, resolve_handle
lazy from octport.backends.llvm.inputs import InputReader
lazy from octport.backends.llvm.kernel import Kernel
lazy from octport.execution.compiler import Compiler

_MAX_PLAN_COUNT = 16


class TranslationUnit:
    def __init__(self, root: Path, encoding: str | None) -> None:
        self.root, self.encoding, self.mode = root, encoding, hooks.get_mode()
        self.cache = TranslationCache(root, encoding, os.environ.get("OCTPORT_ASSERT_TYPES"))
        self._shared: dict[tuple[str, Site], Any] = {}  # what the hooks at one site have in common

    @cached_property
    def compiler(self) -> Compiler:
        _ = self._matches_sources  # evaluated when the compiler reads the files
        return Compiler(self.root, self.encoding)

    @cached_property
    def _matches_sources(self) -> bool:
        """A higher tier must not be compiled from a file that was edited during the run."""
        return stamp_sources(self.root.parent) == self.cache.source_stamps

    def has_module(self, path: Path) -> bool:
        if path.parent != self.root.parent:
            return False
        return (
            path == self.root or str(path) in self.cache.entries or self.compiler.has_module(path)
        )

    def load_module(self, path: Path) -> tuple[CodeType, dict[str, str]]:
        """Tier 0, and the .m file behind each module that it imports. May raise `SourceError`."""
        if str(path) not in self.cache.entries:
            self.cache.add(str(path), tuple(self.compiler.translate_module(path)))
        artifact = Artifact(*self.cache.entries[str(path)])
        return self._instantiate(artifact, path), artifact.imports

    def specialize(self, kind: str, site: Site, keys: Keys) -> CodeType | None:
        def compile_variant() -> tuple[Any, ...]:
            return tuple(self.compiler.specialize(kind, site, keys))

        entry = self._get_entry((kind, site, keys), compile_variant)
        _explain(site, kind, "specialised", entry)
        return None if type(entry) is str else self._instantiate(Artifact(*entry), Path(site[0]))

    def compile_loop(
        self, site: Site, variables: Variables, remaining: LoopValues
    ) -> CompiledLoop | None:
        def compile_plan() -> bytes:
            return pickle.dumps(self.compiler.compile_loop(site, variables, remaining))

        signatures = InputReader(variables, resolve_handle).describe_variables()
        key: Hashable = site, signatures, type(remaining).__name__
        kernel = None
        # The key leaves out fields, captured and global variables, on which a plan also depends.
        for index in range(_MAX_PLAN_COUNT):
            is_new = (key, index) not in self.cache.entries
            if type(entry := self._get_entry((key, index), compile_plan)) is str:
                break
            plan = pickle.loads(entry)
            if is_new or plan.accepts(InputReader(variables, resolve_handle), remaining):
                try:
                    kernel = Kernel(plan, resolve_handle)
                except UnsupportedError as error:
                    entry = str(error)
                break
        _explain(site, "loop", "compiled", entry)
        return kernel

    def _get_entry(self, key: Hashable, compile_entry: Callable[[], Any]) -> Any:
        """What `compile_entry` gives, now or in an earlier run; a `str` says why it failed."""
        if key not in self.cache.entries:
            if not self._matches_sources:
                return "an edit during the run"
            try:
                entry = compile_entry()
            except Exception as error:
                # Tier 0 is always right, so a fault in a higher tier need only cost time.
                # Python's limit on nested blocks is a `SyntaxError`.
                is_expected = isinstance(error, UnsupportedError | RecursionError | SyntaxError)
                if hooks.is_forced(self.mode) and not is_expected:
                    raise
                line = getattr(error, "line", 0)
                entry = f"{error} on line {line}" if line else str(error)
            self.cache.add(key, entry)
        return self.cache.entries[key]

    def _instantiate(self, artifact: Artifact, path: Path) -> CodeType:
        """The code, with each hook in place of its index."""
        source_map = tracebacks.SourceMap(path, artifact.source_lines)
        tracebacks.source_maps[artifact.code.co_filename] = source_map
        create_hook = cache(lambda index: self._create_hook(artifact.hooks[index]))
        return hooks.bind_hooks(artifact.code, create_hook)

    def _get_loop_state(self, site: Site) -> LoopState:
        return self._shared.setdefault(("loop", site), LoopState(self.mode))

    def _create_hook(self, description: Description) -> Any:
        match description:
            case ("loop", fields, forms, is_generic):
                info = LoopInfo(*fields)
                state = self._get_loop_state(info.site)
                state.parent = self._get_loop_state(info.parent) if info.parent else None
                return LoopHook(self, state, info, forms, is_generic)
            case ("function", site, cost):
                return FunctionHook(self, site, cost)
            case ("closure", site, cost):
                return self._shared.setdefault(("closure", site), ClosureHook(self, site, cost))
            case ("function link", *arguments):
                return FunctionLink(*arguments)
            case ("closure link", _, keys):
                return ClosureLink(keys)
        return Exception  # by name, a variable could hide it


def _explain(site: Site, kind: str, verb: str, entry: Any) -> None:
    if os.environ.get("OCTPORT_EXPLAIN"):
        outcome = f"not {verb} because of {entry}" if type(entry) is str else verb
        print(f"{site[0]}:{site[1]}: {kind} {outcome}", file=sys.stderr)
