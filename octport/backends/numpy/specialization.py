"""One text for a function that was recorded with several shapes.

It is emitted for each. Where the texts are equal, as for `sigmoid`, that text serves them all.
Otherwise each parameter takes the representation that holds all of its shapes.
"""

from collections.abc import Iterator, Mapping, Sequence

from octport.analysis.observations import ObservedCall
from octport.analysis.type_table import Callee
from octport.backends.common import code as py
from octport.backends.common import printer
from octport.backends.common.code import Code, Line
from octport.backends.numpy import arguments, conversions, copies, integer_uses, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.function_emitter import FunctionEmitter, Parameter, Request
from octport.backends.numpy.interface import Signature
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.scope import CompiledFunction, Project, Scope, Storage
from octport.backends.numpy.seeds import get_observed_representation
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call
from octport.types import value_type as t
from octport.types.lattice import join_all

_MAX_VARIANT_COUNT = 6

type Variant = tuple[Representation | None, ...]


def render_text(lines: list[Line]) -> str:
    return "\n".join(row for row, _ in printer.render(lines))


class Specializer:
    def __init__(
        self,
        project: Project,
        function: ir.Function,
        calls: Sequence[ObservedCall],
        captured: Mapping[str, TypedExpression] = {},
        outer: Scope | None = None,
    ) -> None:
        self.project, self.function, self.calls = project, function, calls
        self.captured, self.outer = captured, outer
        self.required_count = arguments.count_required(
            function, [len(call.arguments) for call in calls]
        )
        self.is_recursive = project.analysis.is_recursive(function)
        self.is_indirect = (
            function.kind == "anonymous" or function in project.analysis.handle_targets
        )
        self.int_parameters: set[int] = set()
        self.variants: dict[Variant, list[ObservedCall]] = {}
        self.joined = tuple(map(self._join_parameter, range(len(function.parameters))))
        for call in calls:
            self.variants.setdefault(self._get_variant(call), []).append(call)
        self.text = ""

    def _list_arguments(self, index: int) -> list[t.ValueType]:
        """For a parameter that no recorded call passed: the values that the body gave it."""
        passed = [call.arguments[index] for call in self.calls if index < len(call.arguments)]
        if passed:
            return passed
        references = get_index(self.function).references.get(self.function.parameters[index], ())
        types = (self.project.observations.get_alternatives(node) for node in references)
        return [item for item in next(filter(None, types), ()) if item.classes == t.DOUBLE]

    def _join_parameter(self, index: int) -> Representation | None:
        joined = get_observed_representation(self._list_arguments(index))
        if joined == r.FUNCTION:
            return r.make_function(self._count_requested_outputs(index))
        return None if joined == r.EMPTY else joined

    def _count_requested_outputs(self, index: int) -> int:
        """The most outputs that the body requests of the handle that is parameter `index`."""
        body, counts = get_index(self.function), [1]
        for read in body.references.get(self.function.parameters[index], ()):
            match parent := body.parents[read]:
                case ir.Index(base, _, nargout) if base is read:
                    counts.append(nargout)
                case ir.CallBuiltin([first, *_], nargout, "feval") if first is read:
                    counts.append(nargout)
                case ir.CallFunction(operands, _, callee) if callee is not self.function:
                    parameters = self.project.get_interface(callee).signatures[0].parameters
                    counts += [
                        int(held.dtype or 1)
                        for operand, held in zip(operands, parameters, strict=False)
                        if operand is read and held.kind is Kind.FUNCTION
                    ]
                case _ if is_builtin_call(parent, "fminunc", "fsolve", "fminsearch"):
                    counts += [
                        sum(map(bool, call.results))
                        for handle in self._list_arguments(index)
                        for target in handle.targets
                        if isinstance(target, Callee)
                        for call in self.project.observations.calls.get(target.function, ())
                    ]
        return max(counts)

    def _list_passed_shapes(self, index: int, recorded: set[Shape]) -> set[Shape]:
        """As the callers hold the argument: `X(1:i, :)` is 2-D there, even if it has one row."""
        sites = self.project.analysis.call_sites.get(self.function, [])
        if self.is_indirect or any(map(_passes_list, sites)):
            return recorded
        get_alternatives = self.project.observations.get_alternatives
        passed = (
            get_observed_representation(get_alternatives(argument))
            for site in sites
            for argument in site.arguments[index : index + 1]
        )
        shapes = {item.shape for item in passed if item} - {Shape.EMPTY}
        return shapes or recorded

    def _get_variant(self, call: ObservedCall) -> Variant:
        variant = []
        for index, joined in enumerate(self.joined):
            own = (
                r.get_representation(call.arguments[index])
                if index < len(call.arguments)
                else r.EMPTY
            )
            is_own = joined and own.shape is not Shape.EMPTY and own.kind is not Kind.FUNCTION
            if is_own and joined and joined.kind is Kind.NUMERIC:
                own = own.with_dtype(joined.dtype)
            variant.append(own if is_own else joined)
        return tuple(variant)

    def _make_request(
        self, variant: Variant, calls: Sequence[ObservedCall], is_joined: bool = False
    ) -> Request:
        parameters = []
        for index, representation in enumerate(variant):
            types = self._list_arguments(index)
            filled = [
                item
                for item in types
                if r.get_shape(item) is not Shape.EMPTY or item.classes != t.DOUBLE
            ]
            shapes = self._list_passed_shapes(index, set(map(r.get_shape, filled)))
            normalization = (
                _get_normalization(representation, shapes) if is_joined and representation else ""
            )
            observed = join_all(
                types if representation and representation.shape is not Shape.SCALAR else filled
            )
            parameters.append(
                Parameter(
                    self._refine(index, representation),
                    observed,
                    len(filled) < len(types),
                    normalization,
                )
            )
        ranks = {
            tuple(item and (item.is_vector, item.shape is Shape.SCALAR) for item in other)
            for other in self.variants
        }
        results = (
            get_recorded_results(self.function, calls)
            if self.is_indirect or self.is_recursive
            else ()
        )
        is_polymorphic = (len(ranks) > 1 and not is_joined) or not self.calls
        return Request(
            self.function, parameters, self.required_count, results, is_polymorphic, self.captured
        )

    def _refine(self, index: int, representation: Representation | None) -> Representation | None:
        return (
            r.INT if index in self.int_parameters and representation == r.FLOAT else representation
        )

    def _emit(self, request: Request) -> tuple[FunctionEmitter, list[Line]]:
        emitter = FunctionEmitter(self.project, request)
        if self.outer:
            emitter.reserved_names, emitter.is_in_loop = self.outer.reserved_names, False
        lines = emitter.emit_function()
        if self.outer:
            for line in emitter.setup:
                self.outer.require_setup(line.code, line.keyword, line.body)
        return emitter, lines

    def get_recorded_interface(self) -> CompiledFunction:
        """For a call from within the function itself, and for a function that stays exact."""
        is_joined = self.is_recursive or not self.calls
        signatures = [
            Signature(
                tuple(self._refine(index, item) or r.MIXED for index, item in enumerate(variant)),
                tuple(item or r.MIXED for item in get_recorded_results(self.function, calls)),
            )
            for variant, calls in (
                {self.joined: self.calls} if is_joined else self.variants
            ).items()
        ]
        return CompiledFunction(
            signatures,
            [],
            [],
            [False] * len(self.function.outputs),
            self.is_recursive,
            arguments.takes_nargout(self.function),
        )

    def compile(self, assumed: Variant | None = None) -> CompiledFunction:
        """`assumed` stands for the calls, if none was recorded."""
        if not self.calls:
            padded = (*(assumed or ()), *[None] * len(self.joined))
            self.joined = padded[: len(self.joined)]
            self.variants = {self.joined: []}
        compiled = self._compile_variants()
        if not self.is_indirect and (needed := self._find_int_parameters(compiled)):
            self.int_parameters = needed
            compiled = self._compile_variants()
        return compiled

    def _compile_variants(self) -> CompiledFunction:
        emitted: list[tuple[FunctionEmitter, list[Line]]] = []
        if len(self.variants) <= (1 if self.is_recursive else _MAX_VARIANT_COUNT):
            try:
                emitted = [self._emit(self._make_request(*item)) for item in self.variants.items()]
            except NoStandaloneForm:
                if len(self.variants) == 1:
                    raise
        is_joined = len({render_text(lines) for _, lines in emitted}) != 1
        if is_joined:
            emitted = [self._emit(self._make_request(self.joined, self.calls, True))]
        emitter, lines = emitted[0]
        self.text = render_text(lines)
        signatures = [self._get_signature(item) for item, _ in emitted]
        if is_joined:
            signatures = list(
                dict.fromkeys([*self._list_accepted(emitter, signatures[0]), *signatures])
            )
        fresh = [
            all(flags)
            for flags in zip(*(_list_fresh_outputs(item) for item, _ in emitted), strict=True)
        ]
        names = emitter.get_parameter_names()
        if self.outer:  # a named function gets its defaults from `layout`
            names[self.required_count :] = [
                py.keyword(name.text, py.NONE) for name in names[self.required_count :]
            ]
        if self.function.is_variadic:
            storage = emitter.storages[emitter.webs.parameters["varargin"]]
            names.append(py.prefix("*", variables.emit_name(storage, emitter)))
        takes_nargout = arguments.takes_nargout(self.function)
        accepting = [
            index
            for index, storage in enumerate(emitter.get_parameter_storages())
            if not self.outer and integer_uses.accepts_int_array(emitter, storage.web)
        ]
        return CompiledFunction(
            signatures, lines, names, fresh, is_joined, takes_nargout, emitter, accepting
        )

    def _get_signature(self, emitter: FunctionEmitter) -> Signature:
        pairs = zip(emitter.request.parameters, emitter.get_parameter_storages(), strict=True)
        parameters = [
            parameter.representation or _get_default_representation(storage)
            for parameter, storage in pairs
        ]
        results = emitter.results or [
            storage.representation for storage in emitter.get_output_storages()
        ]
        return Signature(tuple(parameters), tuple(results))

    def _list_accepted(self, emitter: FunctionEmitter, joined: Signature) -> Iterator[Signature]:
        """The recorded shapes, as far as the function's first lines convert them."""
        for variant in self.variants:
            triples = zip(variant, emitter.request.parameters, joined.parameters, strict=True)
            parameters = tuple(
                own if own and (parameter.normalization or held.kind is Kind.MIXED) else held
                for own, parameter, held in triples
            )
            yield Signature(parameters, joined.results)

    def accept(
        self, compiled: CompiledFunction, representations: Sequence[Representation]
    ) -> Signature | None:
        if compiled.is_joined or self.is_recursive:
            return None
        first = next(iter(self.variants))
        widened = [
            item.with_dtype("float") if item.dtype == "int" else item for item in representations
        ]
        variant = (*widened, *first[len(widened) :])
        try:
            emitter, lines = self._emit(self._make_request(variant, ())._replace(results=()))
        except NoStandaloneForm:
            return None
        return self._get_signature(emitter) if render_text(lines) == self.text else None

    def _find_int_parameters(self, compiled: CompiledFunction) -> set[int]:
        """Those that the body converts to `int`, and that were integers in every call."""
        casts = (
            code
            for line in py.flatten_lines(compiled.lines)
            if line.code
            for code in py.walk(line.code)
            if conversions.get_callee_name(code) == "int"
        )
        needed: list[Storage] = [
            storage for cast in casts for storage in _find_cast_operands(cast.parts[1])
        ]
        for storage in needed:  # grows
            needed += storage.sources.difference(needed)
        return {
            index
            for index, storage in enumerate(compiled.scope.get_parameter_storages())
            if storage in needed
            and self.joined[index] == r.FLOAT
            and all(
                item.is_integer_valued and not item.may_be_nan and item.magnitude < t.FLINTMAX
                for item in self._list_arguments(index)
                if item.is_scalar
            )
        }


def _passes_list(call: ir.Call) -> bool:
    return any(getattr(argument, "nargout", 1) == ir.ALL_VALUES for argument in call.arguments)


def _list_fresh_outputs(emitter: FunctionEmitter) -> list[bool]:
    outputs = emitter.get_output_storages()
    return [copies.is_fresh(storage, outputs, emitter) for storage in outputs]


def _find_cast_operands(code: Code) -> set[Storage]:
    if code[:2] == ("binary", "/"):  # `n // 2` for `int(n / 2)`
        return set().union(*map(variables.find_summands, code.parts))
    return variables.find_summands(code)


def _get_default_representation(storage: Storage) -> Representation:
    return r.MIXED if storage.representation.shape is Shape.EMPTY else storage.representation


def _get_normalization(joined: Representation, shapes: set[Shape]) -> str:
    if (
        joined.kind is not Kind.NUMERIC
        or shapes <= {joined.shape}
        or {Shape.ROW, Shape.COLUMN} <= shapes
    ):
        return ""
    if joined.is_vector:
        return "np.atleast_1d({x})"
    if joined.shape is Shape.MATRIX and Shape.COLUMN in shapes:
        return (
            "np.atleast_2d(np.transpose({x})).T"
            if Shape.SCALAR in shapes
            else "{x}.reshape(len({x}), -1)"
        )
    return (
        "np.atleast_2d({x})"
        if joined.shape is Shape.MATRIX
        else "np.atleast_3d({x})" * shapes.isdisjoint((Shape.ROW, Shape.COLUMN))
    )


def get_recorded_results(
    function: ir.Function, calls: Sequence[ObservedCall]
) -> list[Representation | None]:
    count = (
        len(function.outputs)
        if function.kind == "function"
        else max((len(call.results) for call in calls), default=1)
    )
    return [
        get_observed_representation(
            item
            for call in calls
            for item in (call.results[output] if output < len(call.results) else ())
        )
        for output in range(count)
    ]
