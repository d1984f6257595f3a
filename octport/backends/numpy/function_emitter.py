"""A function's entry and exit, and the repetition of its emission until representations settle."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from octport.analysis.type_table import Callee
from octport.analysis.webs import Entry
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.numpy import arguments, assignments, conversions, copies, names, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.dead_stores import remove_dead_stores
from octport.backends.numpy.emitter import Emitter
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Kind, Representation
from octport.backends.numpy.scope import CompiledFunction, Project, Storage
from octport.backends.numpy.seeds import generalize, infer_seeded_types
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, TypedExpression
from octport.backends.numpy.with_blocks import introduce_with_blocks
from octport.ir import nodes as ir
from octport.ir.queries import find_closures
from octport.types import value_type as t
from octport.types.value_type import ValueType

_MAX_PASS_COUNT = 12


class Parameter(NamedTuple):
    representation: Representation | None  # None if no recorded call passed it
    observed: ValueType = t.NEVER
    may_be_empty: bool = False  # a recorded call passed `[]`
    normalization: str = ""  # a template that gives any recorded shape this representation


class Request(NamedTuple):
    """What to emit."""

    function: ir.Function
    parameters: Sequence[Parameter] = ()
    required_count: int = 0
    results: Sequence[Representation | None] = ()  # that callers rely on; others are free
    is_polymorphic: bool = False
    captured: Mapping[str, TypedExpression] = {}


class FunctionEmitter(Emitter):
    def __init__(self, project: Project, request: Request) -> None:
        function = request.function
        types = [
            generalize(item.observed, item.representation)._replace(
                may_be_undefined=index >= request.required_count
            )
            if item.representation
            else t.UNKNOWN.as_optional()
            for index, item in enumerate(request.parameters)
        ]
        types += [t.CELLS.with_shape(t.Extent(0, 1), t.ANY_EXTENT)] * function.is_variadic
        captured = tuple((name, value.type) for name, value in request.captured.items())
        table = infer_seeded_types(project.observations, Callee(function, captured), types)
        super().__init__(project, table, request.captured)
        self.request, self.is_polymorphic = request, request.is_polymorphic
        self.results: list[Representation] = []
        self.body = py.NONE  # of a closure

    def compile_closure(self, node: ir.Closure) -> tuple[CompiledFunction, Code]:
        captured = {
            variable.name: self.emit(variable)
            for variable in node.captures
            if variable.name in self.captured or variables.is_defined(self, variable)
        }
        compiled = self.project.compile_closure(node.function, captured, self)
        return compiled, compiled.scope.body

    def get_parameter_storages(self) -> list[Storage]:
        return [self.storages[self.webs.parameters[name]] for name in self.function.parameters]

    def get_parameter_names(self) -> list[Code]:
        return [
            Code("atom", f"_{index + 1}", function=variables.LOCAL)
            if storage.web.name == "~"
            else variables.emit_name(storage, self)
            for index, storage in enumerate(self.get_parameter_storages())
        ]

    def get_output_storages(self) -> list[Storage]:
        return [self.storages[web] for web in self.webs.outputs.values()]

    def emit_function(self) -> list[Line]:
        """Raises the first refusal that remains once nothing changes."""
        if "varargout" in self.function.outputs:
            raise NoStandaloneForm("varargout", self.function.line)
        for _ in range(_MAX_PASS_COUNT):
            before = self._get_state()
            self.refusals, self.setup, self.shared_values = [], [], {}
            lines = (
                self._emit_closure_body()
                if self.function.kind == "anonymous"
                else self._emit_body()
            )
            if self.function.kind != "anonymous":
                self.reserved_names |= names.find_taken_names(
                    [*lines, *self.setup, *self.project.list_nested_lines(lines)]
                ) & self.function.variables.union(
                    self.index.read_names,
                    *(closure.variables for closure in find_closures(self.function)),
                )
            if self._get_state() == before:
                break
        else:
            raise NoStandaloneForm("a variable keeps changing its shape", self.function.line)
        if self.refusals:
            raise self.refusals[0]
        for storage in self.storages.values():
            variables.verify_logical_stores(self, storage)
        for line in py.flatten_lines(lines):
            for atom in py.find_atoms([line._replace(body=None)]):
                if atom.function == names.REFUSAL:
                    raise NoStandaloneForm(f"{atom.text} has no standalone form", line.source_line)
        self.lines = introduce_with_blocks(remove_dead_stores(self, lines))
        return self.lines

    def _get_state(self) -> object:
        held = [
            (item.representation, item.may_be_none, item.is_unboxed, bool(item.int_definitions))
            for item in self.storages.values()
        ]
        return held, set(self.reserved_names)

    def _define_parameters(self) -> None:
        request = self.request
        storages = zip(self.get_parameter_storages(), request.parameters, strict=True)
        for index, (storage, parameter) in enumerate(storages):
            name = storage.web.name
            is_optional = index >= request.required_count
            storage.may_be_none |= is_optional or parameter.may_be_empty
            if not parameter.representation or name == "~":
                continue
            outer, self.lines = self.lines, []
            self._define_parameter(storage, parameter, parameter.representation)
            lines, self.lines = self.lines, outer
            if lines and is_optional:
                self.add_line(arguments.emit_is_passed(self, name), "if ", lines)
            else:
                self.lines += lines
        if self.function.is_variadic:
            storage = self.storages[self.webs.parameters["varargin"]]
            variables.contribute(self, storage, Entry("varargin"), r.LIST)
            if storage.web.stores and self.can_hoist:
                name_code = variables.emit_name(storage, self)
                self.add_line(py.assign(name_code, fill("copy.deepcopy(list({x}))", x=name_code)))

    def _define_parameter(
        self, storage: Storage, parameter: Parameter, representation: Representation
    ) -> None:
        key, name = Entry(storage.web.name), variables.emit_name(storage, self)
        if self.function.kind == "anonymous":
            variables.contribute(self, storage, key, representation)
            storage.int_definitions.add(key)
            return
        # It stands for the caller's value, which has no storage here.
        passed = Code("atom", name.text, function=copies.FOREIGN)
        value = TypedExpression(fill(parameter.normalization or "{x}", x=passed), representation)
        code = assignments.prepare_definition(self, storage, key, value)
        if code != passed and (storage.web.reads or storage.web.stores or storage.web.is_output):
            self.add_line(py.assign(name, code))

    def _emit_body(self) -> list[Line]:
        function, self.lines = self.function, []
        self.later, self.statement = self.at_entry, ir.Statement().at(function.line, 0)
        try:
            self._define_parameters()
        except NoStandaloneForm as refusal:
            self.refusals.append(NoStandaloneForm(refusal.reason, function.line))
        for name in self.webs.unset_outputs:
            storage = self.storages[self.webs.outputs[name]]
            if not storage.web.unset and name not in function.storage_classes:
                self.add_line(py.assign(variables.emit_name(storage, self), py.NONE))
        entry = self.lines
        self.lines = self.emit_block(function.body)
        code = [node for node in function.body if not isinstance(node, ir.Comment | ir.Blank)]
        self.statement = ir.Statement().at(function.end_line, 0)
        try:
            if function.is_script:
                self.call_form("end_script", [], self.statement)
            elif function.outputs and not (code and isinstance(code[-1], ir.Jump)):
                self.emit_return()
        except NoStandaloneForm as refusal:
            self.refusals.append(NoStandaloneForm(refusal.reason, function.end_line))
        if any(atom == arguments.NARGIN for atom in py.find_atoms(self.lines)):
            count = arguments.emit_argument_count(
                self, self.get_parameter_names(), self.request.required_count
            )
            entry.insert(0, Line("", py.assign(arguments.NARGIN, count), None, function.line))
        return entry + self.lines

    def _convert_result(self, value: TypedExpression, output: int) -> TypedExpression:
        results = self.request.results
        expected = results[output] if output < len(results) else None
        if value.kind is Kind.FUNCTION and expected:
            return conversions.convert(value, r.make_function(1))
        if expected and value.is_numeric and expected.kind is Kind.NUMERIC:
            if (
                value.dtype == "int"
                and not value.is_scalar
                or value.dtype == "bool" != expected.dtype
            ):
                value = conversions.to_dtype(value, "float")
            return conversions.convert(value, expected.with_dtype(value.dtype))
        return conversions.convert(value, expected) if expected else value

    def emit_return(self) -> None:
        if self.function.is_script:
            self.call_form("end_script", [], self.statement)
            return self.add_line(py.call("sys.exit"))
        values = [
            self._convert_result(variables.read_storage(self, storage), output)
            for output, storage in enumerate(self.get_output_storages())
        ]
        self.results = [value.representation for value in values]
        self.add_line(
            py.bare_tuple(value.code for value in values) if values else None,
            "return " if values else "return",
        )

    def _emit_closure_body(self) -> list[Line]:
        self._define_parameters()
        node = self.webs.resolve(self.function.body[0].value)  # type: ignore[attr-defined]
        calls = self.observations.calls.get(self.function, ())
        count = max((sum(map(bool, call.results)) for call in calls), default=1)
        is_action = (
            isinstance(node, ir.CallBuiltin) and not self.get_observed(node).classes and bool(calls)
        )
        outer_can_hoist, self.can_hoist = self.can_hoist, is_action
        try:
            result = self.emit_call(node, [True] * (0 if is_action else max(count, 1)))
        finally:
            self.can_hoist = outer_can_hoist
        if result == ():
            if len(self.lines) != 1 or self.lines[0].keyword:
                raise NoStandaloneForm("an anonymous function that needs statements")
            result, self.lines = TypedExpression(self.lines[0].code or py.NONE, r.MIXED), []
        if isinstance(result, Outputs):
            self.body, self.results = result.code, list(result.representations)
        else:
            values = [result] if isinstance(result, TypedExpression) else result
            values = [
                self._convert_result(self.annotate(value, node, output), output)
                for output, value in enumerate(values)
            ]
            self.body = (
                py.tuple_of(value.code for value in values)
                if values[1:]
                else py.ungroup(values[0].code)
            )
            self.results = [value.representation for value in values]
        normalizations = {
            name: fill(parameter.normalization, x=name)
            for name, parameter in zip(
                self.get_parameter_names(), self.request.parameters, strict=True
            )
            if parameter.normalization
        }
        self.body = py.substitute(self.body, normalizations)
        return [Line("", self.body, None, self.function.line)]
