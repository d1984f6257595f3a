"""One function, for one set of argument representations, to lines of standalone code."""

from collections.abc import Callable, Mapping, Sequence

from octport.analysis.liveness import get_liveness
from octport.analysis.type_table import TypeTable
from octport.analysis.webs import Unset, Webs
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import BLANK, TRAILING
from octport.backends.numpy import (
    access,
    arguments,
    assignments,
    calls,
    conditions,
    conversions,
    handles,
    integers,
    literals,
    loops,
    script_calls,
    statements,
    stores,
    subscripts,
    variables,
)
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.registry import Call, get_forms
from octport.backends.numpy.growth import plan_growth
from octport.backends.numpy.index_base import choose_zero_based
from octport.backends.numpy.names import emit_function_name
from octport.backends.numpy.orientation import VectorBranch, find_vector_branches
from octport.backends.numpy.program_analysis import CELL_SLOT
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.scope import Project, Scope, Storage
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression, get_first
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.types import value_type as t
from octport.types.lattice import join_all

_MAX_REPEATED_SIZE = 6  # of an expression that is written twice rather than named


class Emitter(Scope):
    """Expressions and statements. `functions` adds entry and exit."""

    def __init__(
        self, project: Project, table: TypeTable, captured: Mapping[str, TypedExpression]
    ) -> None:
        function = self.function = table.function
        self.project, self.table, self.captured = project, table, captured
        self.program, self.observations, self.cache = (
            project.program,
            project.observations,
            project.cache,
        )
        self.style = project.get_style(function)
        self.index, self.liveness = get_index(function), get_liveness(function)
        self.vector_branches = find_vector_branches(self.index, table)
        self.webs = Webs(
            function,
            captured,
            self.observations,
            self.vector_branches,
            self.style is Style.IDIOMATIC,
        )
        self.growth = plan_growth(
            function, self.webs, self.observations, self.style is Style.HELPERS, self.is_closed
        )
        is_visible = function.exports_variables or function.kind == "anonymous"
        zero_based = set() if is_visible else choose_zero_based(self.webs, self.index)
        self.storages = {
            web: Storage(
                web, is_zero_based=web in zero_based and web.name not in function.storage_classes
            )
            for web in self.webs.get_all()
        }
        self.at_entry = self.later = self.liveness.at_entry
        self.reserved_names: set[str] = set()
        self.is_polymorphic = self.is_in_loop = False
        self.can_hoist = function.kind != "anonymous"
        self.lines: list[Line] = []
        self.indexed: dict[ir.Node, TypedExpression] = {}
        self.shared_values: dict[Code, Code] = {}
        self.setup: list[Line] = []
        self.refusals: list[NoStandaloneForm] = []
        self.statement = ir.Statement().at(function.line, 0)
        self._temporaries: set[str] = set()
        for storage in self.storages.values():
            variables.seed_storage(self, storage)

    # What forms and the other parts call.

    def get_storage(self, variable: ir.Variable) -> Storage:
        return self.storages[self.webs[variable]]

    def add_line(
        self, code: Code | None, keyword: str = "", body: list[Line] | None = None
    ) -> None:
        if not self.can_hoist:
            raise NoStandaloneForm("this needs a statement, but is within an expression")
        self.lines.append(Line(keyword, code, body, self.statement.line))

    def require_setup(
        self, code: Code | None, keyword: str = "", body: list[Line] | None = None
    ) -> None:
        if (line := Line(keyword, code, body)) not in self.setup:
            self.setup.append(line)

    def read_variable(self, name: str) -> TypedExpression:
        variable = self.webs.named.get((self.statement, name))
        if not variable or not variables.is_defined(self, variable):
            raise NoStandaloneForm(f"the variable {name} is read by name")
        value = variables.read_variable(self, variable)
        types = [
            self.get_observed(node)
            for node in (*self.webs[variable].definitions, *self.webs[variable].stores)
        ]
        return value._replace(observed=join_all(types))

    def create_variable(self, name: str) -> Code:
        taken = (
            self.function.variables
            | self.index.read_names
            | self._temporaries
            | self.reserved_names
        )
        taken |= self.program.files.paths.keys() | self.captured.keys()
        candidates = (
            f"{name}_{count}" if count > 1 else name for count in range(1, len(taken) + 2)
        )
        self._temporaries.add(name := next(item for item in candidates if item not in taken))
        return Code("atom", name, function=variables.LOCAL)

    def bind(self, value: TypedExpression, name: str, is_required: bool = False) -> TypedExpression:
        is_pure = integers.is_pure(value.code) and not is_required
        if is_pure and (len(list(py.walk(value.code))) <= _MAX_REPEATED_SIZE or not self.can_hoist):
            return value
        variable = self.create_variable(name)
        self.add_line(py.assign(variable, py.ungroup(value.code)))
        return value._replace(code=variable._replace(function=value.code))

    def call_handle(
        self,
        handle: TypedExpression,
        arguments: Sequence[TypedExpression],
        results: Sequence[Representation],
    ) -> Code:
        return handles.call_handle(self, handle, arguments, results)

    def adapt_handle(
        self,
        handle: TypedExpression,
        arguments: Sequence[Representation],
        results: Sequence[Representation],
    ) -> Code:
        return handles.adapt_handle(self, handle, arguments, results)

    def get_definition(self, node: ir.Expression) -> ir.Expression:
        node = self.webs.resolve(node)
        if not isinstance(node, ir.Variable) or node.name in self.function.storage_classes:
            return node
        match [item for item in self.webs.reaching.get(node, ()) if not isinstance(item, Unset)]:
            case [ir.Variable() as target]:
                statement = self.index.parents.get(target)
                if isinstance(statement, ir.Assign) and statement.target is target:
                    return statement.value
        return node

    def annotate(
        self, value: TypedExpression, node: ir.Expression, output: int = 0
    ) -> TypedExpression:
        value = value._replace(
            type=self.get_type(node, output),
            observed=self.get_observed(node, output),
            node=None if output else node,
        )
        is_real = value.observed.classes and value.observed.complexity == t.REAL
        if value.dtype == "complex" and is_real and self.is_closed:
            return conversions.replace(value, py.attribute(value.code, "real"), dtype="float")
        return value

    def call_form(
        self,
        name: str,
        arguments: Sequence[TypedExpression],
        node: ir.Node,
        is_used: Sequence[bool] = (),
    ) -> Result:
        outputs = range(max(len(is_used), 1))
        is_call = not isinstance(node, ir.NamedHandle | ir.Variable)
        call = Call(
            self,
            name,
            arguments,
            len(is_used),
            node,  # type: ignore[arg-type]
            [self.get_expected(node, output) if is_call else None for output in outputs],
            [self.get_observed(node, output) if is_call else t.NEVER for output in outputs],
            is_used or [False],
        )
        for form in get_forms(name):
            if (result := form(call)) is not None:
                return result
        described = ", ".join(f"{argument.kind} {argument.shape}" for argument in arguments)
        raise NoStandaloneForm(f"{name}({described}) has no standalone form")

    def call_method(
        self, base: TypedExpression, name: str, arguments: Sequence[TypedExpression], node: ir.Node
    ) -> TypedExpression:
        """A method or a property of a `containers.Map` or of an error."""
        if base.kind is Kind.OPAQUE:
            return get_first(
                self.call_form(
                    "getfield", [base, TypedExpression(py.text(name), r.TEXT)], node, [True]
                )
            )
        return get_first(
            self.call_form("length" if name == "Count" else name, [base, *arguments], node, [True])
        )

    # Expressions.

    def emit(self, node: ir.Expression) -> TypedExpression:
        source = self.webs.resolve(node)
        value = self.annotate(get_first(self.emit_call(source, [True])), source)
        return value._replace(code=py.group(value.code)) if node.is_parenthesized else value

    def _emit_arguments(self, nodes: Sequence[ir.Expression]) -> list[TypedExpression]:
        return list(map(self.emit, nodes))

    def emit_call(self, node: ir.Expression, is_used: Sequence[bool]) -> Result:
        match node := self.webs.resolve(node):
            case ir.CallBuiltin(operands, _, name):
                test = arguments.match_count_test(node, "nargin")
                if test and (value := arguments.emit_count_test(self, node, *test)):
                    return value
                if arguments.match_count_test(node, "nargout") and not arguments.takes_nargout(
                    self.function
                ):
                    return conditions.emit_bool(True)
                return self.call_form(name, self._emit_arguments(operands), node, is_used)
            case ir.CallFunction(operands, _, function):
                return calls.emit_user_call(
                    self, node, function, self._emit_arguments(operands), len(is_used)
                )
            case ir.DynamicCall(operands):
                return calls.emit_unresolved_call(
                    self, node, self._emit_arguments(operands), len(is_used)
                )
            case ir.Index():
                return self._emit_index(node, is_used)
        return self._emit_value(node)

    def _emit_index(self, node: ir.Index, is_used: Sequence[bool]) -> Result:
        if (
            isinstance(node.base, ir.Field)
            and isinstance(node.base.name, str)
            and self.get_observed(node.base.base).classes == t.OBJECT
        ):
            owner = self.emit(node.base.base)
            if owner.kind is Kind.MAP:
                return self.call_method(
                    owner, node.base.name, self._emit_arguments(node.subscripts), node
                )
        base = self.emit(node.base)
        if base.kind is not Kind.FUNCTION:
            return access.emit_index(self, node, base)
        results = [self.get_expected(node, output) for output in range(len(is_used))]
        return handles.emit_handle_call(
            self, base, self._emit_arguments(node.subscripts), results, node
        )

    def _emit_value(self, node: ir.Expression) -> TypedExpression:
        match node:
            case ir.Variable(name) if name in self.captured:
                return self.captured[name]
            case ir.Variable("nargin" | "nargout" as name) if not self.webs[node].definitions:
                return TypedExpression(
                    arguments.NARGIN if name == "nargin" else arguments.NARGOUT, r.INT
                )
            case ir.Variable():
                return variables.read_variable(self, node)
            case ir.Constant() | ir.ConstantMatrix() | ir.String() | ir.Colon():
                return literals.emit_literal(node)
            case ir.End():
                return subscripts.emit_end(self, node)
            case ir.Content():
                return access.emit_content(self, node)
            case ir.Field():
                return access.emit_field(self, node)
            case ir.CellArray(rows):
                return self._emit_cell_array([self._emit_arguments(row) for row in rows if row])
            case ir.ShortCircuit():
                return conditions.emit_short_circuit(self, node)
            case ir.IsDefined(name):
                return TypedExpression(arguments.emit_is_passed(self, name), r.BOOL)
            case ir.Closure():
                return handles.emit_closure(self, node)
            case ir.NamedHandle():
                return handles.emit_named_handle(self, node)
            case ir.InlineAssign(ir.Assign(target, value), None) if self._is_chained(node):
                return self._emit_chained_assignment(target, self.emit(value))
            case ir.InlineAssign(ir.Assign(ir.Variable() as target, value), None):
                return self._emit_inline_assignment(target, value)
            case ir.Unsupported(description):
                raise NoStandaloneForm(description)
        raise NoStandaloneForm("this assignment within an expression")

    def _is_chained(self, node: ir.InlineAssign) -> bool:
        """As the right side of `a = b = 0`, so that it can be a statement of its own."""
        parent = self.index.parents.get(node)
        return self.can_hoist and isinstance(parent, ir.Assign) and parent.value is node

    def _emit_chained_assignment(
        self, target: ir.Expression, value: TypedExpression
    ) -> TypedExpression:
        if isinstance(target, ir.Variable):
            storage = self.get_storage(target)
            assignments.define_variable(self, storage, target, value)
            return variables.read_storage(self, storage)
        is_literal = not any(part.function for part in py.walk(value.code))
        value = self.bind(value, "value", is_required=not is_literal)
        stores.emit_store(self, target, value)
        return value

    def _emit_inline_assignment(self, target: ir.Variable, value: ir.Expression) -> TypedExpression:
        if variables.is_shared(self, target.name):
            raise NoStandaloneForm("an assignment to a global variable within an expression")
        storage = self.get_storage(target)
        code = assignments.prepare_definition(self, storage, target, self.emit(value))
        name, read = variables.emit_name(storage, self), variables.read_storage(self, storage)
        return read._replace(code=py.substitute(read.code, {name: py.binary(":=", name, code)}))

    def _emit_cell_array(self, rows: list[list[TypedExpression]]) -> TypedExpression:
        codes = [
            [
                item.code
                if item.code[:2] == ("prefix", "*")
                else stores.to_slot(self, CELL_SLOT, item)
                for item in row
            ]
            for row in rows
        ]
        if len(codes) <= 1:
            return TypedExpression(py.list_of(sum(codes, [])), r.LIST)
        if all(len(row) == 1 and row[0][:2] != ("prefix", "*") for row in codes):
            return TypedExpression(py.list_of(sum(codes, [])), r.LIST.with_shape(Shape.COLUMN))
        return TypedExpression(py.list_of(map(py.list_of, codes)), r.LIST.with_shape(Shape.MATRIX))

    # Statements.

    def emit_block(self, body: list[ir.Statement]) -> list[Line]:
        outer = self.lines, self.statement, self.later, self.can_hoist
        self.lines, self.can_hoist, has_emitted = [], True, True
        try:
            for node in body:
                if isinstance(node, ir.Comment):
                    keyword = TRAILING if node.is_trailing and has_emitted else "#"
                    self.lines.append(Line(keyword, source_line=node.line, comment=node.text))
                elif isinstance(node, ir.Blank):
                    self.lines.append(BLANK)
                else:
                    count = len(self.lines)
                    self._emit_guarded(node)
                    if not isinstance(node, ir.Invalidate):
                        has_emitted = len(self.lines) > count
            return self.lines
        finally:
            self.lines, self.statement, self.later, self.can_hoist = outer

    def _emit_guarded(self, node: ir.Statement) -> None:
        """A refusal may be due to a representation that has not settled, so emission goes on."""
        self.statement, temporaries = node, set(self._temporaries)
        self.later = self.liveness.after.get(node, self.later)
        if isinstance(node, ir.If | ir.Switch | ir.Loop):  # its tests precede its own statements
            self.later |= self.liveness.before[node]
        try:
            for web in self.growth.initializations.get(node, ()):
                assignments.emit_initialization(self, web)
            self.emit_statement(node)
            for web in self.growth.conversions.get(node, ()):
                assignments.emit_conversion(self, web)
        except NoStandaloneForm as refusal:
            refusal.line = refusal.line or node.line
            self.refusals.append(refusal)
        self._temporaries = temporaries

    def emit_statement(self, node: ir.Statement) -> None:
        match node:
            case ir.Evaluate() if script := script_calls.find_called_script(self, node):
                script_calls.emit_script_call(self, script, self._find_invalidation(node))
            case ir.Evaluate(ir.CallBuiltin(name="load") as call) if (
                after := self._find_invalidation(node)
            ):
                statements.emit_load(self, after, call)
            case ir.If([branch]) if node in self.vector_branches:
                self._emit_vector_branch(branch, self.vector_branches[node])
            case ir.Load(call):
                statements.emit_load(self, node, call)
            case ir.Display(variable):
                statements.emit_display(self, variable.name, self.emit(variable), node)
            case ir.Delete(target):
                stores.emit_deletion(self, target)
            case ir.UnwindProtect(body, cleanup):
                self.add_line(None, "try", self.emit_block(body))
                self.add_line(None, "finally", self.emit_block(cleanup))
            case ir.Define(function):
                self.add_line(emit_function_name(function), "function")
            case ir.Invalidate():
                pass
            case _:
                _STATEMENT_EMITTERS[type(node)](self, node)

    def _emit_vector_branch(self, branch: ir.Branch, match: VectorBranch) -> None:
        value = self.emit(match.vector)
        if not match.transposition:
            body = self.emit_block(branch.body)
            if value.is_vector:
                return self.add_line(fill("{x}.ndim == 1", x=value), "if ", body)
            return self.add_line(loops.emit_test(self, branch.test), "if ", body)  # type: ignore[arg-type]
        comments = [item for item in branch.body if isinstance(item, ir.Comment)]
        self.lines += [Line("#", source_line=item.line, comment=item.text) for item in comments]
        value = conversions.replace(value, conversions.to_1d(value).code, shape=match.shape)  # type: ignore[arg-type]
        target = match.transposition.target
        assignments.define_variable(self, self.get_storage(target), target, value)  # type: ignore[arg-type]

    def _find_invalidation(self, node: ir.Statement) -> ir.Invalidate | None:
        defined = self.observations.defined
        return next((item for item in defined if self.index.predecessors.get(item) is node), None)


_STATEMENT_EMITTERS: dict[type, Callable[..., None]] = {
    ir.Assign: assignments.emit_assignment,
    ir.MultiAssign: assignments.emit_multi_assignment,
    ir.AssignEach: assignments.emit_list_assignment,
    ir.Evaluate: statements.emit_evaluation,
    ir.If: statements.emit_if,
    ir.Switch: statements.emit_switch,
    ir.Try: statements.emit_try,
    ir.Jump: statements.emit_jump,
    ir.Declare: statements.emit_declaration,
    ir.For: loops.emit_for,
    ir.While: loops.emit_while,
    ir.DoUntil: loops.emit_do_until,
}
