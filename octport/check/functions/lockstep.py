"""Showing that a port is the same computation as a function that amplifies rounding error.

Octave runs the function again, and after each assignment takes the value that the port held, if
the two are equal but for rounding. Both sides then start each step from the same state, so error
cannot grow. A port that omits, adds or changes a step leaves Octave with no value to take.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from octport.bridge import Call, Outcome
from octport.check.functions.instrumentation import Instrumenter
from octport.check.functions.port_values import MAX_COPIED_SIZE, PortValues
from octport.check.functions.signature import (
    COMPARISON_FUNCTIONS,
    Signature,
    get_assigned_names,
)
from octport.check.tolerances import TOLERANCE
from octport.runtime.values import Value, cell_array
from octport.syntax import nodes as n

# Relative to the largest value of an assignment so far. The tighter one has fewer false matches.
STEP_TOLERANCES = (1e-13, 1e-11)
_LINEAR_SOLVERS = {"inv", "pinv", "det", "cond"}
_MIN_MATCH_COUNT = 3  # of an assignment that has a counterpart in the port


class Assignment(NamedTuple):
    file_stem: str
    line: int
    variable: str
    is_repeated: bool  # in a loop, or in a function that a loop may call


class Divergence(NamedTuple):
    """The step from which the port never again held the values of `assignment`."""

    assignment: Assignment
    match_count: int
    relative_error: float
    follows_tie: bool  # an earlier comparison was decided by rounding

    @property
    def is_fault(self) -> bool:
        """A gradual divergence, or one after a tie, may come from rounding."""
        return self.relative_error > TOLERANCE and not self.follows_tie


@dataclass
class LockstepRun:
    outcome: Outcome
    divergence: Divergence | None = None


class LockstepInstrumenter(Instrumenter):
    prefix = "octport_lockstep_"

    def __init__(self, signature: Signature) -> None:
        self._assignments: dict[int, Assignment] = {}
        self._site_count = self._loop_depth = 0
        super().__init__(signature)

    def build_calls(
        self, args: Sequence[Value], nargout: int, port: PortValues, tolerance: float, seed: int
    ) -> list[Call]:
        """A `seed` other than 0 adds one rounding error to each assigned value."""
        pool = np.r_[-np.inf, port.values, np.inf].reshape(-1, 1)
        settings = cell_array([pool, tolerance, float(seed), float(max(self._site_count, 2))])
        return [
            Call("octport_follow", (0.0, settings), 1),
            Call(self.entry_name, args, nargout),
            Call("octport_follow", (0.0,), 1),
        ]

    def decode_run(self, outcomes: Sequence[Outcome], port: PortValues) -> LockstepRun:
        _, outcome, statistics = outcomes
        if outcome.error or statistics.error:
            return LockstepRun(outcome)
        tie_step, table = statistics.outputs[0].flat
        match_counts, loss_steps, loss_errors = ([0, *row] for row in table.tolist())
        lost_sites = [site for site in self._assignments if loss_steps[site]]
        lost_sites = [site for site in lost_sites if self._assignments[site].is_repeated]
        state_names = port.state_names.union(self.signature.outputs if port.returns_state else ())
        sites = [site for site in lost_sites if match_counts[site] >= _MIN_MATCH_COUNT] or [
            site for site in lost_sites if self._assignments[site].variable in state_names
        ]
        if not sites:
            return LockstepRun(outcome)
        site = min(sites, key=loss_steps.__getitem__)
        follows_tie = bool(tie_step <= loss_steps[site])
        divergence = Divergence(
            self._assignments[site], int(match_counts[site]), loss_errors[site], follows_tie
        )
        return LockstepRun(outcome, divergence)

    def emit_block(self, body: Sequence[n.Stmt], owner: n.Node) -> list[str]:
        is_loop = isinstance(owner, n.For | n.While | n.DoUntil)
        self._loop_depth += is_loop
        lines = super().emit_block(body, owner)
        self._loop_depth -= is_loop
        return lines

    def emit_statement(self, statement: n.Stmt) -> list[str]:
        match statement:
            case n.ExprStmt(n.Assign(_, n.Matrix([]) | n.String())):  # may be a deletion
                pass
            case n.ExprStmt(n.Assign(_, value, "")) if not self.is_in_checked_file and _is_exact(
                value
            ):
                pass  # a probe costs as much as fifty such statements
            case n.ExprStmt(n.Assign(target, value, op) as assignment, is_shown):
                value = n.Binary(op, target, n.Group(value)) if op else value
                variable = "".join(get_assigned_names(assignment))
                text = self._emit_follow(statement.line, variable, self.emit_expression(value))
                followed = f"{self.emit_expression(target)} = {text}{'' if is_shown else ';'}"
                if isinstance(value, n.Name) and value.name in self.variable_names:
                    is_small = f"builtin('numel', {value.name}) <= {MAX_COPIED_SIZE}"
                    copied = super().emit_statement(statement)
                    return [f"if ({is_small})", followed, "else", *copied, "end"]
                return [followed]
            case n.ExprStmt(n.MultiAssign(targets, _)):
                names = [target.name for target in targets if isinstance(target, n.Name)]
                updates = [
                    f"{name} = {self._emit_follow(statement.line, name, name)};" for name in names
                ]
                return [*super().emit_statement(statement), *updates]
        return super().emit_statement(statement)

    def emit_expression(self, expression: n.Expr) -> str:
        match expression:
            case n.Binary(op, left, right) if op in COMPARISON_FUNCTIONS:
                operands = ", ".join(map(self.emit_expression, (left, right)))
                self._site_count += 1
                return (
                    f"octport_follow({-self._site_count}, @{COMPARISON_FUNCTIONS[op]}, {operands})"
                )
            case n.Binary("\\", matrix, right):
                return f"{self._emit_jitter(matrix)} \\ {self.emit_expression(right)}"
            case n.Index(n.Name(name), [matrix]) if name in _LINEAR_SOLVERS - self.variable_names:
                return f"{self.emit_expression(expression.base)}({self._emit_jitter(matrix)})"
        return super().emit_expression(expression)

    def _emit_jitter(self, matrix: n.Expr) -> str:
        """A solver rounds even if its matrix is exact or never assigned, as in `inv(hilb(n))`."""
        return f"octport_follow(Inf, {self.emit_expression(matrix)})"

    def _emit_follow(self, line: int, variable: str, value: str) -> str:
        self._site_count += 1
        is_repeated = self._loop_depth > 0 or self.function is not self.signature.function
        self._assignments[self._site_count] = Assignment(
            self.file_stem, line, variable, is_repeated
        )
        return f"octport_follow({self._site_count}, {value})"


def _is_exact(expression: n.Expr) -> bool:
    """Whether evaluating it certainly involves no rounding."""
    match expression:
        case n.Unary(_, operand) | n.Index(n.Name("size" | "length" | "numel"), [operand, *_]):
            return _is_exact(operand)
    return isinstance(expression, n.Name | n.Number)
