"""The state that the core of the emitter shares: a function's variables, and the whole project."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from octport.analysis.liveness import Events
from octport.analysis.observations import Observations
from octport.analysis.webs import Web, Webs
from octport.backends.common.code import Code, Line
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.growth import GrowthPlan
from octport.backends.numpy.interface import Signature
from octport.backends.numpy.program_analysis import ProgramAnalysis
from octport.backends.numpy.representation import Representation
from octport.backends.numpy.seeds import get_observed_representation
from octport.backends.numpy.values import Result, TypedExpression
from octport.frontend.program import Program
from octport.ir import nodes as ir
from octport.ir.queries import FunctionIndex
from octport.types import value_type as t
from octport.types.lattice import join_all
from octport.types.value_type import ValueType


@dataclass(eq=False)
class Storage:
    """How one web is held. A variable's atom has it as its `function`."""

    web: Web
    # What each definition and store needs. Emission repeats until these settle.
    contributions: dict[Hashable, Representation] = field(default_factory=dict)
    representation: Representation = r.EMPTY
    is_zero_based: bool = False
    is_unboxed: bool = False  # the variable of a loop over a cell holds the content
    may_be_none: bool = False  # `None` stands for `[]`, or for an argument that is left out
    int_definitions: set[Hashable] = field(default_factory=set)  # "float", but perhaps of ints
    aliases: set[Storage | None] = field(default_factory=set)  # None: memory outside the function
    sources: set[Storage] = field(default_factory=set)  # of which it is a sum or a product


class CompiledFunction(NamedTuple):
    signatures: list[Signature]
    lines: list[Line]  # the body
    parameters: list[Code]
    fresh_outputs: Sequence[bool]  # whether each shares memory with nothing else
    is_joined: bool = False  # one text could not serve the recorded shapes, so it converts them
    takes_nargout: bool = False
    scope: Any = None  # of the first signature
    int_array_parameters: Collection[int] = ()  # where an "int" array needs no cast to "float"


class Project(ABC):
    program: Program
    observations: Observations
    analysis: ProgramAnalysis
    cache: dict[Any, Any]

    @abstractmethod
    def get_style(self, function: ir.Function) -> Style: ...

    @abstractmethod
    def compile_function(self, function: ir.Function) -> CompiledFunction:
        """Raises `NoStandaloneForm` if it has none."""

    @abstractmethod
    def get_interface(
        self, function: ir.Function, arguments: Sequence[Representation] | None = None
    ) -> CompiledFunction:
        """How to call `function`, whether it is standalone or not.

        `arguments` gives a function that no run reached its signature.
        """

    @abstractmethod
    def compile_closure(
        self, function: ir.Function, captured: Mapping[str, TypedExpression], outer: Scope
    ) -> CompiledFunction: ...

    @abstractmethod
    def list_nested_lines(self, lines: list[Line]) -> list[Line]:
        """The bodies of the functions that a script's `lines` define."""

    @abstractmethod
    def accepts(
        self, function: ir.Function, arguments: Sequence[Representation]
    ) -> Signature | None:
        """A further signature, if the text of `function` happens to serve it too."""


class Scope(Context):
    project: Project
    index: FunctionIndex
    webs: Webs
    growth: GrowthPlan
    storages: dict[Web, Storage]
    reserved_names: set[str]  # that the code needs for something other than a variable
    indexed: dict[ir.Node, TypedExpression]  # what each `end` measures
    later: Events  # what follows the current statement
    at_entry: Events
    can_hoist: bool
    shared_values: dict[Code, Code]  # the first value of each global and persistent variable

    @abstractmethod
    def emit_statement(self, node: ir.Statement) -> None: ...

    @abstractmethod
    def call_method(
        self, base: TypedExpression, name: str, arguments: Sequence[TypedExpression], node: ir.Node
    ) -> TypedExpression: ...

    @abstractmethod
    def emit_call(self, node: ir.Expression, is_used: Sequence[bool]) -> Result:
        """As many outputs as `is_used` has entries: none for a statement."""

    @abstractmethod
    def emit_block(self, body: list[ir.Statement]) -> list[Line]: ...

    @abstractmethod
    def emit_return(self) -> None: ...

    @abstractmethod
    def annotate(
        self, value: TypedExpression, node: ir.Expression, output: int = 0
    ) -> TypedExpression:
        """`value` with the types of `node`."""

    @abstractmethod
    def call_form(
        self,
        name: str,
        arguments: Sequence[TypedExpression],
        node: ir.Node,
        is_used: Sequence[bool] = (),
    ) -> Result: ...

    @abstractmethod
    def compile_closure(self, node: ir.Closure) -> tuple[CompiledFunction, Code]:
        """Also the body."""

    @abstractmethod
    def get_storage(self, variable: ir.Variable) -> Storage: ...

    def get_observed(self, node: ir.Node, output: int = 0) -> ValueType:
        return join_all(self.observations.get_alternatives(node, output))

    def get_expected(self, node: ir.Node, output: int = 0) -> Representation | None:
        """As recorded, or else as inferred; None if neither tells."""
        if found := get_observed_representation(self.observations.get_alternatives(node, output)):
            return found
        proved = self.get_type(node, output)
        found = r.get_representation(proved)
        is_certain = found.shape not in (r.Shape.MATRIX, r.Shape.ND) or not proved.may_be_scalar
        return found if found != r.MIXED and is_certain else None

    def get_type(self, node: ir.Node, output: int = 0) -> ValueType:
        outputs = self.table.outputs.get(node) or [self.table.values.get(node, t.UNKNOWN)]
        value_type = outputs[output] if output < len(outputs) else t.UNKNOWN
        return value_type.as_defined() if value_type.classes else t.UNKNOWN

    @property
    def is_closed(self) -> bool:
        return self.project.analysis.has_fixed_data(self.function)

    @property
    def can_add_lines(self) -> bool:
        return self.can_hoist

    @contextmanager
    def forbid_lines(self) -> Iterator[None]:
        outer, self.can_hoist = self.can_hoist, False
        try:
            yield
        finally:
            self.can_hoist = outer
