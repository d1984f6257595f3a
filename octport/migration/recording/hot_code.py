"""Hot loops and functions leave their probes behind, and go on in the tiers of `octport run`.

Each first runs with probes for a fixed amount of work, which is counted and not timed, so that a
recording is reproducible. A `for` loop also runs its last iteration with probes, and a function
starts afresh for each new category of arguments.
"""

import sys
from collections import Counter
from collections.abc import Callable, Generator, Hashable
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from octport.backends.python.modules import emit_module
from octport.execution import hooks, tracebacks
from octport.execution.compiler import Compiler
from octport.execution.dispatcher import ClosureHook, FunctionHook, Variant
from octport.execution.hooks import Description
from octport.execution.tiering import Converter, LoopHook, LoopInfo
from octport.execution.type_keys import get_key
from octport.execution.units import TranslationUnit
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.migration.recording.emitter import ProbeEmitter, ProbePolicy
from octport.migration.recording.value_probes import get_value_key
from octport.runtime.calls import Handle
from octport.runtime.values import Value

_PROBED_WORK = 5_000_000  # in the unit of `hooks.COMPILE_THRESHOLD`
_MIN_PROBED_COUNT = 12
_UNREACHED_FACTOR = 4  # for code that has a statement which no run has reached


class _Quota:
    """How many iterations, or calls with one key, run with probes."""

    def __init__(self, cost: int, has_unreached: Callable[[], bool]) -> None:
        self._limit = max(_PROBED_WORK // cost, _MIN_PROBED_COUNT)
        self._has_unreached = has_unreached
        self._counts: Counter[Hashable] = Counter()

    def take(self, count: int = 1, key: Hashable = None) -> int:
        """Use up to `count`, and return the number that was left for that."""
        used = self._counts[key]
        is_extended = (
            self._limit <= used < _UNREACHED_FACTOR * self._limit and self._has_unreached()
        )
        granted = min(count, max(self._limit * (_UNREACHED_FACTOR if is_extended else 1) - used, 0))
        self._counts[key] = used + granted if granted else _UNREACHED_FACTOR * self._limit
        return granted


class _ProbedLoopHook(LoopHook):
    quota: _Quota

    def poll(self) -> bool:
        if not self.quota.take():
            vars(self)["poll"] = super().poll  # it reads its caller's frame, so it is not wrapped
        return True

    def _split(
        self, frame: FrameType, values: Any, convert: Converter
    ) -> Generator[Any, None, bool]:
        # An iteration at a time where the loop may exit, so that only those that ran are counted.
        while len(values) and (count := self.quota.take(1 if self.info.may_exit else len(values))):
            yield convert(values[:count])
            values = values[count:]
        if len(values) and self.quota.take(1, "last"):
            if (yield from super()._split(frame, values[:-1], convert)):
                return True
            yield convert(values[-1:])
            return False
        return (yield from super()._split(frame, values, convert))


class _ProbedFunctionHook(FunctionHook):
    quota: _Quota
    uses_nargout = False  # then its branches depend on more than its arguments

    def select(self, *arguments: Value) -> Variant | None:
        if self.uses_nargout or self.quota.take(1, tuple(map(get_value_key, arguments))):
            return None
        self.budget, keys = 0, tuple(map(get_key, arguments))
        return self.variants.by_keys.get(keys) or self.get_variant(keys, sys._getframe(1).f_globals)


class _ProbedClosureHook(ClosureHook):
    quota: _Quota

    def select_for(self, handle: Handle, arguments: tuple[Value, ...]) -> Variant | None:
        if self.quota.take(1, tuple(map(get_value_key, arguments))):
            return None
        self.budget = 0
        return super().select_for(handle, arguments)


class _MemoryCache:
    """The code depends on the recorder's own IR, so it does not belong in the disk cache."""

    def __init__(self) -> None:
        self.entries: dict[Hashable, Any] = {}
        self.add = self.entries.__setitem__


class ProbedUnit(TranslationUnit):
    """Tier 0 with probes, and the higher tiers of the same IR."""

    _matches_sources = True

    def __init__(self, policy: ProbePolicy) -> None:
        self.policy, self.mode, self._shared = policy, "", {}
        self.cache = _MemoryCache()  # type: ignore[assignment]
        self.compiler = Compiler.__new__(Compiler)
        self.compiler.program, self.compiler.policy = policy.program, policy

    def translate_module(self, path: Path) -> tuple[CodeType, list[str]]:
        """The code, and the stems of the files that it imports."""
        descriptions = self.policy.hooks = []
        module = emit_module(self.policy, path.stem, ProbeEmitter)
        file_name = f"<recording of {path}>"
        tracebacks.source_maps[file_name] = tracebacks.SourceMap(path, module.source_lines)
        created = list(map(self._create_hook, descriptions))
        code = hooks.bind_hooks(
            compile(module.text, file_name, "exec", dont_inherit=True),
            lambda index: self.policy.probes[~index] if index < 0 else created[index],
        )
        return code, module.imports

    def _create_hook(self, description: Description) -> Any:
        hook: Any
        match description:
            case ("loop", fields, forms, True):
                info = LoopInfo(*fields)
                hook = _ProbedLoopHook(self, self._get_loop_state(info.site), info, forms, True)
                function, loop = self.policy.loops[info.site]
                hook.quota = self._create_quota(info.cost, function, list(ir.walk(loop)))
            case ("function", site, cost):
                function, _ = self.policy.functions[site]
                hook = _ProbedFunctionHook(self, site, cost)
                hook.uses_nargout = function.uses_nargout
                hook.quota = self._create_quota(hook.cost, function, get_index(function).nodes)
            case ("closure", site, cost):
                hook = _ProbedClosureHook(self, site, cost)
                hook.quota = _Quota(hook.cost, lambda: False)
                hook = self._shared.setdefault(("closure", site), hook)
            case _:
                hook = super()._create_hook(description)
        return hook

    def _create_quota(self, cost: int, function: ir.Function, nodes: list[ir.Node]) -> _Quota:
        marked, reached = self.policy.marked, self.policy.get_call_probe(function).coverage.indices
        indices = {marked[node] for node in nodes if node in marked}
        return _Quota(cost, lambda: not indices <= reached)
