"""Code from Python text with holes, so that precedence and names are still tracked.

Write a library's names in full, as `scipy.linalg.solve` or `octave_compat.num2str`: the imports
follow from them. `np`, `plt` and the generator `rng` need no prefix.
"""

import ast
import re
from functools import cache

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy.values import TypedExpression

_HOLE_PREFIX = "HOLE_"
_OPERATORS = dict(
    zip(
        "Add Sub Mult Div FloorDiv Mod Pow MatMult BitAnd BitOr BitXor LShift RShift And Or Eq"
        " NotEq Lt LtE Gt GtE Is IsNot In NotIn USub UAdd Invert Not".split(),
        "+,-,*,/,//,%,**,@,&,|,^,<<,>>,and,or,==,!=,<,<=,>,>=,is,is not,in,not in,-,+,~,not ".split(
            ","
        ),
        strict=True,
    )
)


def fill(template: str, /, **holes: Code | TypedExpression | int) -> Code:
    """`fill("np.sum({x}, axis={k} - 1)", x=value, k=2)`. Integer offsets are folded."""
    codes = {name: _to_code(value) for name, value in holes.items()}
    return _substitute(_parse(template), codes)


def _to_code(value: Code | TypedExpression | int) -> Code:
    if isinstance(value, int):
        return py.integer(value)
    return py.ungroup(value.code if isinstance(value, TypedExpression) else value)


def _substitute(code: Code, holes: dict[str, Code]) -> Code:
    if code.kind == "hole":
        return holes[code.text]
    parts = tuple(_substitute(part, holes) for part in code.parts)
    if code.kind == "binary" and code.text in ("+", "-") and code.parts[0].kind == "hole":
        offset = py.get_integer_value(code.parts[1])
        if offset is not None:
            return py.add_offset(parts[0], offset if code.text == "+" else -offset)
    return code._replace(parts=parts)


@cache
def _parse(template: str) -> Code:
    source = re.sub(r"\{(\w+)\}", _HOLE_PREFIX + r"\1", template)
    return _convert(ast.parse(source, mode="eval").body)


def _get_operator(node: ast.AST) -> str:
    return _OPERATORS[type(node).__name__]


def _convert(node: ast.AST) -> Code:
    match node:
        case ast.Name(name) if name.startswith(_HOLE_PREFIX):
            return Code("hole", name.removeprefix(_HOLE_PREFIX))
        case ast.Constant(str(value)):
            return py.text(value)
        case ast.Name() | ast.Constant():
            return py.atom(ast.unparse(node))
        case ast.Attribute(value, name):
            base = _convert(value)
            return (
                py.atom(f"{base.text}.{name}") if base.kind == "atom" else py.attribute(base, name)
            )
        case ast.Call(function, arguments, keywords):
            return py.call(_convert(function), *map(_convert, [*arguments, *keywords]))
        case ast.keyword(name, value):
            return py.keyword(name, _convert(value)) if name else py.prefix("**", _convert(value))
        case ast.Starred(value):
            return py.prefix("*", _convert(value))
        case ast.Subscript(value, index):
            indices = index.elts if isinstance(index, ast.Tuple) else [index]
            return py.subscript(_convert(value), *map(_convert, indices))
        case ast.Slice(lower, upper, step):
            return py.slice_of(
                *(_convert(bound) if bound else None for bound in (lower, upper, step))
            )
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return py.binary(_get_operator(operator), _convert(left), _convert(right))
        case ast.BoolOp(operator, [*others, last]):
            first = ast.BoolOp(operator, others) if others[1:] else others[0]
            return py.binary(_get_operator(operator), _convert(first), _convert(last))
        case ast.UnaryOp(operator, operand):
            return py.prefix(_get_operator(operator), _convert(operand))
        case ast.Tuple(items):
            return py.tuple_of(map(_convert, items))
        case ast.List(items):
            return py.list_of(map(_convert, items))
        case ast.Dict(keys, values):
            pairs = zip(filter(None, keys), values, strict=True)
            return py.dict_of((_convert(key), _convert(value)) for key, value in pairs)
        case ast.IfExp(test, body, alternative):
            return py.conditional(_convert(body), _convert(test), _convert(alternative))
        case ast.Lambda(ast.arguments(args=parameters), body):
            names = (_convert(ast.Name(parameter.arg)) for parameter in parameters)
            return py.lambda_of(names, _convert(body))
        case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]):
            target = _convert(loop.target)
            target = py.bare_tuple(target.parts) if target.kind == "sequence" else target
            clauses = map(_convert, (loop.iter, *loop.ifs))
            generator = py.generator(_convert(item), target, *clauses)
            return py.list_of([generator]) if isinstance(node, ast.ListComp) else generator
    raise ValueError(f"a template cannot hold {ast.unparse(node)}")
