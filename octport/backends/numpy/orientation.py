"""Vectors that can stay 1-D, though their variable has another shape on another path.

if size(x, 1) == 1, x = x'; end           needs no code: x is a column from here on
if isvector(S), S = diag(S); end          tests `S.ndim`, and S is a matrix from here on
x = zeros(1, n);  x = A \\ b;  norm(x)     no read depends on which definition reached it
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

from octport.analysis.observations import Observations
from octport.analysis.type_table import TypeTable
from octport.backends.numpy.representation import Shape, get_shape
from octport.ir import nodes as ir
from octport.ir.queries import FunctionIndex, find_assigned, is_builtin_call
from octport.types import value_type as t

_OPERATORS: dict[str, Callable[..., float]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
} | {"not": operator.not_}
_INDIFFERENT_BUILTINS = "length numel isempty isvector norm sum prod mean max min any all".split()


class VectorBranch(NamedTuple):
    """An `if` on the size of one vector, whose body is taken to run always."""

    vector: ir.Variable
    transposition: ir.Assign | None = None  # the whole body
    shape: Shape | None = None  # after the `transposition`


def _evaluate(test: ir.Expression, shape: tuple[int, int]) -> float:
    """The value of `test` if its variable has `shape`; ValueError if that does not tell."""
    rows, columns = shape
    match test:
        case ir.Constant(1):
            return 1
        case ir.ShortCircuit(symbol, left, right):
            combine = any if "|" in symbol else all
            return combine([_evaluate(left, shape), _evaluate(right, shape)])
        case ir.CallBuiltin(operands, _, name) if name in _OPERATORS:
            return _OPERATORS[name](*(_evaluate(item, shape) for item in operands))
        case ir.CallBuiltin([ir.Variable(), ir.Constant(1 | 2 as axis)], _, "size"):
            return shape[axis == 2]
        case ir.CallBuiltin([ir.Variable()], _, "rows" | "columns" as name):
            return rows if name == "rows" else columns
        case ir.CallBuiltin([ir.Variable()], _, "isrow" | "iscolumn" | "isvector" as name):
            return {"isrow": rows, "iscolumn": columns, "isvector": min(shape)}[name] == 1
    raise ValueError(test)


def _match_transposition(body: list[ir.Statement], name: str) -> ir.Assign | None:
    match [item for item in body if not isinstance(item, ir.Comment | ir.Blank)]:
        case [ir.Assign(ir.Variable(target), ir.CallBuiltin([ir.Variable(read)]) as value) as node]:
            if target == read == name and is_builtin_call(value, "transpose", "ctranspose"):
                return node
    return None


def _match_vector_branch(branch: ir.Branch, table: TypeTable) -> VectorBranch | None:
    assert branch.test is not None
    reads = [item for item in ir.walk(branch.test) if isinstance(item, ir.Variable)]
    if len({read.name for read in reads}) != 1:
        return None
    vector = min(reads, key=lambda read: (read.line, read.column))
    proved = table.values.get(vector, t.UNKNOWN)
    if proved.classes != t.DOUBLE or get_shape(proved) not in (Shape.ROW, Shape.COLUMN):
        return None
    try:
        for_row, for_column, for_matrix = (
            bool(_evaluate(branch.test, shape)) for shape in ((1, 2), (2, 1), (2, 2))
        )
    except ValueError:
        return None
    if for_row and for_column and not for_matrix:
        return VectorBranch(vector) if vector.name in find_assigned(ir.walk(branch)) else None
    transposition = _match_transposition(branch.body, vector.name)
    if transposition and for_row != for_column and proved.is_real:
        return VectorBranch(vector, transposition, Shape.COLUMN if for_row else Shape.ROW)
    return None


def find_vector_branches(index: FunctionIndex, table: TypeTable) -> dict[ir.Node, VectorBranch]:
    return {
        node: found
        for node in index.nodes
        if isinstance(node, ir.If)
        and len(node.branches) == 1
        and (found := _match_vector_branch(node.branches[0], table))
    }


def ignores_orientation(index: FunctionIndex, observations: Observations, read: ir.Node) -> bool:
    match parent := index.parents.get(read):
        case ir.Index(base, [subscript]) if base is read:
            types = observations.get_alternatives(subscript)
            is_scalar = bool(types) and all(item.is_scalar for item in types)
            return is_scalar or isinstance(subscript, ir.Colon)
        case ir.CallBuiltin(arguments, _, name):
            return "printf" in name or (len(arguments) == 1 and name in _INDIFFERENT_BUILTINS)
    return isinstance(parent, ir.Display)
