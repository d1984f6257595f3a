"""Branch coverage of a function file, and the cost of a call in executed statements."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from octport.bridge import Call, Outcome
from octport.check.functions.instrumentation import Instrumenter, filter_code
from octport.check.functions.signature import COMPARISON_FUNCTIONS, RAISING_FUNCTIONS, Signature
from octport.check.scripts.plot_stubs import is_plotting
from octport.runtime.values import Value
from octport.syntax import nodes as n

NEAR_FRACTION = 0.01  # of the right operand: a changed threshold shows only this close to it
_PREDICATES = {"strcmp", "strcmpi", "any", "all"}
_MAX_MEASUREMENT_COUNT = 50  # of one comparison in one call
_MEASUREMENT_COST = 3  # in statements
_DECLARE_COUNTERS = "global octport_hits octport_budget octport_last_site;"


class Relation(Enum):
    """What was observed at a site."""

    ENTERED = auto()
    BELOW = auto()
    JUST_BELOW = auto()
    EQUAL = auto()  # or true, of a predicate
    JUST_ABOVE = auto()
    ABOVE = auto()  # or false


type Feature = tuple[int, Relation]


class Distance(NamedTuple):
    """Of a comparison's left operand from its right: the nearest on each side, or NaN."""

    below: float
    above: float
    is_equal: bool
    scale: float

    @property
    def nearest(self) -> float:
        differences = [value for value in (self.below, self.above) if not math.isnan(value)]
        return 0.0 if self.is_equal else min(differences, key=abs, default=math.nan)

    def get_relations(self) -> set[Relation]:
        def is_near(difference: float) -> bool:
            is_adjacent = abs(difference) == 1 and self.scale % 1 == 0
            return is_adjacent or abs(difference) <= NEAR_FRACTION * (self.scale or 1)

        observed = {
            Relation.BELOW: self.below < 0,
            Relation.JUST_BELOW: is_near(self.below),
            Relation.EQUAL: self.is_equal,
            Relation.JUST_ABOVE: is_near(self.above),
            Relation.ABOVE: self.above > 0,
        }
        return {relation for relation, is_observed in observed.items() if is_observed}


@dataclass
class Profile:
    """One call of the instrumented function. The default is that of straight-line code."""

    statement_count: int = 0
    block_hits: dict[int, int] = field(default_factory=dict)  # by site, in the checked file
    distances: dict[int, Distance] = field(default_factory=dict)
    exceeds_limit: bool = False
    has_raised: bool = False
    compares_nan: bool = False
    guard_location: tuple[str, int] | None = None  # file stem and line of the `error` that raised

    @property
    def features(self) -> set[Feature]:
        features = {(site, Relation.ENTERED) for site in self.block_hits}
        for site, distance in self.distances.items():
            features.update((site, relation) for relation in distance.get_relations())
        return features


class CoverageInstrumenter(Instrumenter):
    """Numbers the probe sites from 1. Callees only count statements and mark their guards."""

    prefix = "octport_profiled_"

    def __init__(self, signature: Signature) -> None:
        self.block_lines: dict[int, list[int]] = {}
        self.loop_sites: set[int] = set()
        self.comparison_sites: set[int] = set()
        self.sites_by_comparison: dict[n.Binary, int] = {}
        self.predicate_sites: set[int] = set()
        self._site_count, self._emits_probes = 0, True
        self._guard_locations: dict[int, tuple[str, int]] = {}
        super().__init__(signature)

    @property
    def is_straight_line(self) -> bool:
        has_conditions = self.comparison_sites or self.predicate_sites or self._guard_locations
        return len(self.block_lines) == 1 and not (has_conditions or self.signature.has_loop)

    def build_call(self, args: Sequence[Value], nargout: int, statement_limit: int) -> Call:
        settings = (self.entry_name, *map(float, (nargout, self._site_count, statement_limit)))
        return Call("octport_profile", (*settings, *args), 2)

    def decode_profile(self, outcome: Outcome, statement_limit: int) -> Profile:
        if outcome.error:  # a timeout or a crash
            return Profile(statement_limit, exceeds_limit=True, has_raised=True)
        measurements, has_raised = outcome.outputs
        budget, last_site, table = measurements.flat
        hits, below, above, equal, scale, has_nan = ([0, *row] for row in table.tolist())
        measurement_cost = _MEASUREMENT_COST * sum(hits[site] for site in self.comparison_sites)
        profile = Profile(int(statement_limit - budget + measurement_cost))
        profile.has_raised = bool(has_raised)
        profile.exceeds_limit = budget < 0
        profile.compares_nan = any(has_nan)
        profile.block_hits = {site: int(hits[site]) for site in self.block_lines if hits[site]}
        for site in sorted(self.comparison_sites | self.predicate_sites):
            distance = Distance(below[site], above[site], bool(equal[site]), scale[site])
            if not math.isnan(distance.nearest):
                profile.distances[site] = distance
        if has_raised and not profile.exceeds_limit:
            profile.guard_location = self._guard_locations.get(int(last_site))
        return profile

    def find_unreached_lines(self, profiles: Iterable[Profile]) -> list[int]:
        if self.is_straight_line:
            return []
        reached_sites = {site for profile in profiles for site in profile.block_hits}
        unreached_sites = self.block_lines.keys() - reached_sites
        return sorted({line for site in unreached_sites for line in self.block_lines[site]})

    def _add_site(self) -> int:
        self._site_count += 1
        return self._site_count

    def emit_block(self, body: Sequence[n.Stmt], owner: n.Node) -> list[str]:
        """A basic block ends after a compound statement, which may return, and around a guard."""
        basic_blocks: list[list[n.Stmt]] = [[]]
        for statement in filter_code(body):
            previous = basic_blocks[-1][-1:]
            if previous and (
                not isinstance(previous[0], n.ExprStmt)
                or any(map(_is_guard, [*previous, statement]))
            ):
                basic_blocks.append([])
            basic_blocks[-1].append(statement)
        lines = [_DECLARE_COUNTERS] if isinstance(owner, n.Function) else []
        for index, statements in enumerate(basic_blocks):
            site = self._add_site()
            lines += [
                f"octport_last_site = {site};",
                f"if ((octport_budget -= {len(statements) + 1}) < 0)",
                "error('octport:statement-limit', 'the statement limit was exceeded'); end",
            ]
            if self.is_in_checked_file:
                lines.append(f"octport_hits({site}) += 1;")
                self.block_lines[site] = [statement.line for statement in statements]
                if index == 0 and isinstance(owner, n.For | n.While | n.DoUntil):
                    self.loop_sites.add(site)
            lines += super().emit_block(statements, owner)
            if statements and _is_guard(statements[0]):
                self._guard_locations[site] = (self.file_stem, statements[0].line)
                lines.append("octport_last_site = 0;")  # an `assert` may return
        return lines

    def emit_statement(self, statement: n.Stmt) -> list[str]:
        name = _get_called_name(statement)
        is_builtin = name not in self.variable_names and name not in self.signature.call_graph
        if name and is_builtin and is_plotting(name):
            return []
        first_site = self._site_count + 1
        lines = super().emit_statement(statement)
        sites = set(range(first_site, self._site_count + 1))
        if isinstance(statement, n.ExprStmt) and sites and sites <= self.comparison_sites:
            # Calling a probe costs more than most statements, even once it measures nothing.
            self._emits_probes = False
            plain = super().emit_statement(statement)
            self._emits_probes = True
            is_measured = f"octport_hits([{' '.join(map(str, sorted(sites)))}])"
            lines = [
                f"if ({is_measured} >= {_MAX_MEASUREMENT_COUNT})",
                *plain,
                "else",
                *lines,
                "end",
            ]
        if name in ("clear", "clearvars"):
            return [
                "octport_probe(0, 'save');",
                *lines,
                _DECLARE_COUNTERS,
                "octport_probe(0, 'restore');",
            ]
        return lines

    def emit_condition(self, test: n.Expr) -> str:
        """A comparison that has been measured often enough avoids the call to its probe."""
        match test:
            case n.Group(value):
                return f"({self.emit_condition(value)})"
            case n.Binary("&&" | "||" as op, left, right):
                return f"{self.emit_condition(left)} {op} {self.emit_condition(right)}"
            case n.Binary(op, left, right) if op in COMPARISON_FUNCTIONS:
                if self.is_in_checked_file:
                    operands = self.emit_expression(left), self.emit_expression(right)
                    probe = self._emit_operator_probe(test, *operands)
                    hits = f"octport_hits({self.sites_by_comparison[test]})"
                    plain = f"({operands[0]}) {op} ({operands[1]})"
                    limit = _MAX_MEASUREMENT_COUNT
                    return f"({hits} >= {limit} && {plain} || {hits} < {limit} && {probe})"
        return super().emit_condition(test)

    def emit_switch_subject(self, statement: n.Switch) -> str:
        subject = super().emit_switch_subject(statement)
        tests = [branch.test for branch in statement.branches if branch.test]
        for label in n.walk(*tests) if self.is_in_checked_file else ():
            if isinstance(label, n.Number):
                subject = self._emit_comparison("@(left, right) left", subject, repr(label.value))
        return subject

    def emit_expression(self, expression: n.Expr) -> str:
        emit = self.emit_expression
        match expression:
            case _ if not (self.is_in_checked_file and self._emits_probes):
                pass
            case n.MultiAssign(targets, n.Index(base, args)):  # a probe returns one output
                call = n.Name(super().emit_expression(n.Index(base, args)))
                return super().emit_expression(n.MultiAssign(targets, call))
            case n.Binary(op, left, right) if op in COMPARISON_FUNCTIONS:
                return self._emit_operator_probe(expression, emit(left), emit(right))
            case n.Index(n.Name(name), _) if name in self.variable_names:
                pass
            case n.Index(n.Name("min" | "max" as name), [left, right]):
                return self._emit_comparison(f"@{name}", emit(left), emit(right))
            case n.Index(n.Name(name), _) if name.startswith("is") or name in _PREDICATES:
                self.predicate_sites.add(site := self._add_site())
                return f"octport_probe({-site}, {super().emit_expression(expression)})"
        return super().emit_expression(expression)

    def _emit_operator_probe(self, comparison: n.Binary, left: str, right: str) -> str:
        probe = self._emit_comparison(f"@{COMPARISON_FUNCTIONS[comparison.op]}", left, right)
        self.sites_by_comparison[comparison] = self._site_count
        return probe

    def _emit_comparison(self, operator: str, left: str, right: str) -> str:
        self.comparison_sites.add(site := self._add_site())
        return f"octport_probe({site}, {operator}, {left}, {right})"


def _get_called_name(statement: n.Stmt) -> str:
    match statement:
        case n.ExprStmt(n.Name(name) | n.Index(n.Name(name), _)):
            return name
    return ""


def _is_guard(statement: n.Stmt) -> bool:
    return _get_called_name(statement) in RAISING_FUNCTIONS
