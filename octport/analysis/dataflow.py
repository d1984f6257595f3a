"""A forward pass over structured IR: what is known of each variable at one point of a function.

Type inference and the Python back end's choice of representations are both such passes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from octport.ir import nodes as ir

type Snapshot[T] = dict[str, T] | None  # None stands for a path that is never taken


class LoopJumps[T](NamedTuple):
    node: ir.Loop
    breaks: list[Snapshot[T]]
    continues: list[Snapshot[T]]


class ForwardPass[T](ABC):
    unassigned: T | None = None  # of a variable that a path lacks; None ignores that path

    def __init__(self) -> None:
        self.environment: dict[str, T] = {}
        self.is_reachable = True
        self.loops: list[LoopJumps[T]] = []
        self.loop_heads: dict[ir.Node, dict[str, T]] = {}
        self.returns: list[Snapshot[T]] = []
        self.error_environments: list[dict[str, T]] = []  # one for each open `try`

    @staticmethod
    @abstractmethod
    def join(first: T, second: T, /) -> T: ...

    @staticmethod
    @abstractmethod
    def widen(old: T, new: T, /) -> T: ...

    def define(self, name: str, value: T) -> None:
        self.environment[name] = value
        for environment in self.error_environments:
            environment[name] = self.join(environment.get(name, self.unassigned or value), value)

    def take_snapshot(self) -> Snapshot[T]:
        return dict(self.environment) if self.is_reachable else None

    def restore(self, snapshot: Snapshot[T]) -> None:
        """Continue from `snapshot`. Unreachable code keeps the current environment."""
        self.is_reachable = snapshot is not None
        self.environment = dict(self.environment if snapshot is None else snapshot)

    def merge(self, *paths: Snapshot[T], is_widening: bool = False) -> Snapshot[T]:
        """The environment where `paths` meet."""
        combine = self.widen if is_widening else self.join
        merged = None
        for path in paths:
            if path is None or merged is None:
                merged = merged if path is None else path
                continue
            first, merged = merged, merged | path
            for name in [name for name in merged if first.get(name) is not path.get(name)]:
                old, new = first.get(name, self.unassigned), path.get(name, self.unassigned)
                if old is not None and new is not None:
                    merged[name] = combine(old, new)
        return merged

    def record_jump(self, kind: str) -> None:
        """A path that leaves through "return", "break" or "continue"."""
        if kind == "return":
            self.returns.append(self.take_snapshot())
        else:
            loop = self.loops[-1]
            (loop.breaks if kind == "break" else loop.continues).append(self.take_snapshot())

    def find_fixed_point[R](
        self, node: ir.Loop, visit_iteration: Callable[[], R]
    ) -> tuple[R, Snapshot[T], Snapshot[T]]:
        """The last visit's result, and the environments after any iteration and any `break`."""
        head = self.take_snapshot()
        if head is not None:  # an enclosing loop may have been here before
            head = self.merge(self.loop_heads.get(node), head)
        while True:
            self.restore(head)
            self.loops.append(loop := LoopJumps[T](node, [], []))
            result = visit_iteration()
            self.loops.pop()
            repeated = self.merge(self.take_snapshot(), *loop.continues)
            widened = self.merge(head, repeated, is_widening=True)
            if head is None or widened == head:
                break
            head = widened
        if head is not None:
            self.loop_heads[node] = head
        return result, repeated, self.merge(*loop.breaks)

    def visit_protected(self, visit_body: Callable[[], None]) -> Snapshot[T]:
        """Continue from every point at which the body may raise. Returns its normal exit."""
        was_reachable = self.is_reachable
        self.error_environments.append(dict(self.environment))
        visit_body()
        finished, failed = self.take_snapshot(), self.error_environments.pop()
        self.restore(failed if was_reachable else None)
        return finished

    @contextmanager
    def visit_cleanup(self, visit_body: Callable[[], None]) -> Iterator[None]:
        """The body of an `unwind_protect`, whose cleanup is visited within this context."""
        pending_jumps = [self.returns, *(self.loops[-1][1:] if self.loops else ())]
        counts = list(map(len, pending_jumps))
        finished = self.visit_protected(visit_body)
        yield
        for jumps, count in zip(pending_jumps, counts, strict=True):
            if len(jumps) > count:  # those jumps went through the cleanup too
                jumps.append(self.take_snapshot())
        self.is_reachable = self.is_reachable and finished is not None
