"""Optional parameters: `nargin` tests become tests for `None`, and those become defaults."""

from collections import Counter
from itertools import pairwise

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import TRAILING
from octport.backends.numpy import conditions, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
NARGIN, NARGOUT = (Code("atom", name, function=variables.LOCAL) for name in ("nargin", "nargout"))


def match_count_test(node: ir.Node, counter: str) -> tuple[str, int] | None:
    """For a comparison of the variable `counter` with a literal: the operator, and the literal."""
    if not is_builtin_call(node, *_MIRRORED):
        return None
    match node.arguments:
        case [ir.Variable(name), ir.Constant(float(count))] if name == counter:
            return node.name, int(count)
        case [ir.Constant(float(count)), ir.Variable(name)] if name == counter:
            return _MIRRORED[node.name], int(count)
    return None


def _get_thresholds(operator: str, count: int) -> list[int]:
    """The k of each `nargin >= k` that decides the comparison."""
    return {"lt": [count], "ge": [count], "le": [count + 1], "gt": [count + 1]}.get(
        operator, [count, count + 1]
    )


def count_required(function: ir.Function, recorded_counts: list[int]) -> int:
    """How many parameters have no default."""
    counts, index = [len(function.parameters), *recorded_counts], get_index(function)
    for node in index.nodes:
        if isinstance(node, ir.IsDefined):
            counts.append(function.parameters.index(node.name))
        elif test := match_count_test(node, "nargin"):
            counts += [max(threshold - 1, 0) for threshold in _get_thresholds(*test)]
        elif isinstance(node, ir.Variable) and node.name == "nargin":
            counts += [] if match_count_test(index.parents[node], "nargin") else [min(1, counts[0])]
    return min(counts)


def emit_is_passed(scope: Scope, name: str) -> Code:
    storage = scope.storages[scope.webs.parameters[name]]
    return py.binary("is not", variables.emit_name(storage, scope), py.NONE)


def emit_count_test(
    scope: Scope, node: ir.Node, operator: str, count: int
) -> TypedExpression | None:
    """None if only the count itself can tell."""
    function, tests = scope.function, []
    if function.is_variadic:
        return None
    is_in_loop = any(isinstance(outer, ir.Loop) for outer in scope.index.get_ancestors(node))
    for threshold in _get_thresholds(operator, count):
        if not 0 < threshold <= len(function.parameters):
            tests.append(conditions.TRUE if threshold <= 0 else conditions.FALSE)
            continue
        name = function.parameters[threshold - 1]
        targets = [
            item
            for item in scope.index.references.get(name, ())
            if item not in scope.webs[item].reads
        ]
        if name == "~" or any(
            is_in_loop or (item.line, item.column) < (node.line, node.column) for item in targets
        ):
            return None
        tests.append(emit_is_passed(scope, name))
    code = conditions.combine("and", tests[0], *map(conditions.negate, tests[1:]))
    return TypedExpression(
        conditions.negate(code) if operator in ("lt", "le", "ne") else code, r.BOOL
    )


def emit_argument_count(scope: Scope, names: list[Code], required_count: int) -> Code:
    count = fill(
        "sum(argument is not None for argument in {x})", x=py.tuple_of(names[required_count:])
    )
    terms = [count] * (required_count < len(names))
    if scope.function.is_variadic:
        terms.append(py.call("len", Code("atom", "varargin", function=variables.LOCAL)))
    code = py.integer(required_count) if required_count or not terms else terms.pop(0)
    for term in terms:
        code = py.binary("+", code, term)
    return code


def takes_nargout(function: ir.Function) -> bool:
    """Whether `nargout` does more than skip the work for outputs that are not requested."""
    index = get_index(function)
    for read in index.references.get("nargout", ()):
        comparison = index.parents[read]
        test, branch = match_count_test(comparison, "nargout"), index.parents.get(comparison)
        is_guard = test and test[0] in ("gt", "ge") and _get_thresholds(*test)[0] > 1
        statement = index.parents.get(branch) if isinstance(branch, ir.Branch) else None
        if not (is_guard and isinstance(statement, ir.If) and len(statement.branches) == 1):
            return True
    return False


def _is_default_value(code: Code) -> bool:
    if code.kind in ("binary", "prefix", "group"):
        return all(map(_is_default_value, code.parts))
    return code.kind.startswith("string") or (code.kind == "atom" and not code.function)


def _get_tested_name(line: Line) -> str:
    """The `name` of `if name is None`."""
    is_test = line.keyword == "if " and line.code and line.code[:2] == ("binary", "is")
    return line.code.parts[0].text if is_test and line.code else ""


def _find_constant_assignments(body: list[Line]) -> dict[str, Code]:
    """Empty if `body` does anything else."""
    values = {}
    for line in body:
        code = line.code
        if code and code[:2] == ("binary", "=") and _is_default_value(code.parts[1]):
            values[code.parts[0].text] = code.parts[1]
        elif code or line.keyword not in ("", "#", TRAILING):
            return {}
    return values


def extract_defaults(lines: list[Line], names: list[Code]) -> tuple[list[Line], dict[Code, Code]]:
    """Remove each `if name is None: name = constant`, where nothing else tests or precedes it."""
    defaults: dict[Code, Code] = {}
    by_text = {name.text: name for name in names}
    test_counts = Counter(
        code.parts[0].text
        for line in py.flatten_lines(lines)
        for code in (py.walk(line.code) if line.code else ())
        if code.kind == "binary" and code.text in ("is", "is not")
    )
    kept: list[Line] = []
    for line, following in pairwise([*lines, Line("")]):
        tested, values = _get_tested_name(line), _find_constant_assignments(line.body or [])
        if (
            tested == next((text for text in by_text if text in values), None)
            and values.keys() <= by_text.keys()
            and following.keyword not in ("elif ", "else")
            and all(test_counts[text] == (text == tested) for text in values)
            and values.keys().isdisjoint(atom.text for atom in py.find_atoms(kept))
        ):
            defaults |= {by_text[text]: value for text, value in values.items()}
            comments = (inner for inner in line.body or () if inner.keyword in ("#", TRAILING))
            kept += [comment._replace(keyword="#") for comment in comments]
        else:
            kept.append(line)
    return kept, defaults
