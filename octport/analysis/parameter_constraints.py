"""What the uses of a variable suggest about its type: `1:n` makes `n` a scalar."""

from collections.abc import Collection, Iterator

from octport.builtins.effects import Effect
from octport.builtins.registry import get_builtin
from octport.builtins.rules.base import Use
from octport.ir import nodes as ir
from octport.ir.queries import get_index, get_targets, is_builtin_call
from octport.types import value_type as t
from octport.types.value_type import ValueType

type Consumer = tuple[ir.Node, ir.Node]  # a node, and the child whose value it takes

_ORDERINGS = ("lt", "le", "gt", "ge")


def _find_consumers(function: ir.Function, name: str) -> Iterator[Consumer]:
    """Also within the anonymous functions that capture the variable."""
    index = get_index(function)
    for consumer, child in map(index.get_consumer, index.references.get(name, ())):
        if isinstance(consumer, ir.Closure):
            yield from _find_consumers(consumer.function, name)
        else:
            yield consumer, child


def _get_consumer(function: ir.Function, node: ir.Node) -> Consumer:
    index = get_index(function)
    return index.get_consumer(node) if node in index.parents else (node, node)


def _is_indexed(consumer: ir.Node, child: ir.Node) -> bool:
    return isinstance(consumer, ir.Index) and consumer.base is child


def _find_part_consumers(function: ir.Function, name: str) -> Iterator[Consumer]:
    """What takes the variable, or `name(...)`."""
    for consumer, child in _find_consumers(function, name):
        yield (
            _get_consumer(function, consumer) if _is_indexed(consumer, child) else (consumer, child)
        )


def _get_use(consumer: ir.Node, child: ir.Node) -> Use:
    builtin = get_builtin(consumer.name) if isinstance(consumer, ir.CallBuiltin) else None
    if builtin is None:
        return Use.NONE
    use, arguments = builtin.type_rule.use, consumer.arguments  # type: ignore[attr-defined]
    if use in (Use.SHAPE, Use.ARRAY_AND_SIZE):
        is_first = child is arguments[0]
        return (
            Use.SHAPE
            if is_first and use == Use.SHAPE
            else Use.NONE
            if is_first or use == Use.SHAPE
            else Use.SIZE
        )
    return use


def is_indexed(function: ir.Function, name: str) -> bool:
    return any(_is_indexed(*consumer) for consumer in _find_consumers(function, name))


def is_multiplied(function: ir.Function, name: str) -> bool:
    return any(
        is_builtin_call(consumer, "mtimes") for consumer, _ in _find_consumers(function, name)
    )


def is_computed_with(function: ir.Function, name: str) -> bool:
    """Whether a more precise type of the variable would let an operation be native."""
    return any(
        isinstance(consumer, ir.Index)
        or (
            isinstance(consumer, ir.CallBuiltin)
            and consumer.is_syntax
            and "cat" not in consumer.name
        )
        or _get_use(consumer, child) == Use.SIZE
        for consumer, child in _find_consumers(function, name)
    )


def _is_assigned_callable(function: ir.Function, name: str) -> bool:
    return any(
        isinstance(consumer, ir.Assign)
        and consumer.target is child
        and (
            isinstance(consumer.value, ir.Closure | ir.NamedHandle)
            or is_builtin_call(consumer.value, "inline", "str2func", "containers.Map")
        )
        for consumer, child in _find_consumers(function, name)
    )


def _is_subscript(
    function: ir.Function, consumer: ir.Node, child: ir.Node, callables: Collection[str]
) -> bool:
    """`callables` names the variables for which `name(x)` may be a call."""
    if not isinstance(consumer, ir.Index | ir.Content) or child is consumer.base:
        return False
    if not isinstance(base := consumer.base, ir.Variable):
        return False
    return isinstance(consumer, ir.Content) or not (
        base.name in callables or _is_assigned_callable(function, base.name)
    )


def _is_integer_literal(node: ir.Node) -> bool:
    return isinstance(node, ir.Constant) and node.text.isdigit()


def _preserves_fraction(consumer: ir.Node) -> bool:
    """Whether an operation needs integer operands to give an integer, unlike `seconds * rate`."""
    is_scaled = is_builtin_call(consumer, "mtimes") and any(
        map(_is_integer_literal, ir.children(consumer))
    )
    return is_scaled or is_builtin_call(consumer, "plus", "minus")


def is_count(function: ir.Function, name: str, callables: Collection[str] = ()) -> bool:
    """Whether a variable is used as a size, a subscript or the bound of a counting loop."""

    def needs_integer(consumer: ir.Node, child: ir.Node, visited: frozenset[str]) -> bool:
        while _preserves_fraction(consumer) and consumer is not child:
            consumer, child = _get_consumer(function, consumer)
        if not is_builtin_call(consumer, "colon"):
            return _get_use(consumer, child) == Use.SIZE or _is_subscript(
                function, consumer, child, callables
            )
        start, *bounds = ir.children(consumer)
        loop, operand = _get_consumer(function, consumer)
        if bounds[1:] or loop is consumer:
            return False
        if not isinstance(loop, ir.For):
            return needs_integer(loop, operand, visited)
        counter = loop.target.name
        uses = () if counter in visited else _find_consumers(function, counter)
        return _is_integer_literal(start) or any(
            needs_integer(*use, visited | {counter}) for use in uses
        )

    consumers = list(_find_consumers(function, name))
    is_rounded = any(
        isinstance(consumer, ir.Assign)
        and consumer.target is child
        and is_builtin_call(consumer.value, "ceil", "fix", "floor", "round")
        for consumer, child in consumers
    )
    return not is_rounded and any(
        needs_integer(*consumer, frozenset([name])) for consumer in consumers
    )


def is_used_as_mask(function: ir.Function, name: str, callables: Collection[str]) -> bool:
    """Whether a logical value must stay logical: it is a subscript, or is tested for its class."""
    return any(
        is_builtin_call(consumer, "islogical", "isbool")
        or _is_subscript(function, consumer, child, callables)
        for consumer, child in _find_part_consumers(function, name)
    )


def is_added(function: ir.Function, name: str) -> bool:
    return any(
        is_builtin_call(consumer, "plus", "minus")
        for consumer, _ in _find_consumers(function, name)
    )


def _find_destinations(function: ir.Function, name: str) -> Iterator[tuple[ir.Function, str]]:
    """The variables and parameters that are given the variable, or part of it."""
    for consumer, child in _find_part_consumers(function, name):
        if (
            isinstance(consumer, ir.Assign)
            and consumer.value is child
            and isinstance(consumer.target, ir.Variable)
        ):
            yield function, consumer.target.name
        elif isinstance(consumer, ir.CallFunction):
            pairs = zip(consumer.arguments, consumer.function.parameters, strict=False)
            yield from (
                (consumer.function, parameter) for argument, parameter in pairs if argument is child
            )


def find_flow(function: ir.Function, name: str) -> list[tuple[ir.Function, str]]:
    """The variable, and each one that it reaches through copies and calls."""
    reached = [(function, name)]
    for variable in reached:  # grows
        reached += [
            other for other in dict.fromkeys(_find_destinations(*variable)) if other not in reached
        ]
    return reached


def is_used_as_vector(function: ir.Function, name: str) -> bool:
    """Whether it is measured, indexed or compared like a vector, and never like a matrix."""
    is_vector = False
    for variable in find_flow(function, name):
        for consumer, child in _find_consumers(*variable):
            match consumer:
                case ir.CallBuiltin(_, _, "length" | "numel" | "eq" | "ne"):
                    is_vector = True
                case ir.Index(base, [subscript]) if base is child and not isinstance(
                    subscript, ir.Colon
                ):
                    is_vector = True
                case ir.Index(base, [_, _]) if base is child:
                    return False
                case ir.CallBuiltin([_, ir.Constant(2)], _, "size") | ir.CallBuiltin(
                    _, _, "horzcat"
                ):
                    return False
                case ir.CallBuiltin([ir.Variable() as left, _], _, "mtimes") if left is child:
                    return False
    return is_vector


def _is_one_number(function: ir.Function, name: str) -> bool:
    """Whether a variable bounds a range, is one of several sizes, or is compared in a test."""
    for consumer, child in () if _is_array(function, name) else _find_consumers(function, name):
        while is_builtin_call(consumer, "plus", "minus", "mtimes") and consumer is not child:
            consumer, child = _get_consumer(function, consumer)
        use = _get_use(consumer, child)
        is_test = isinstance(
            _get_consumer(function, consumer)[0], ir.Branch | ir.Loop | ir.ShortCircuit
        )
        if is_test and is_builtin_call(consumer, *_ORDERINGS) and not is_indexed(function, name):
            return True
        if use == Use.BOUND or (
            use == Use.SIZE
            and len(list(ir.children(consumer))) > 1
            and is_builtin_call(consumer, "zeros", "ones")
        ):
            return True
    return False


def _is_array(function: ir.Function, name: str) -> bool:
    """Whether a variable is measured, or indexed in a way that could be no call."""
    for consumer, child in _find_consumers(function, name):
        if _get_use(consumer, child) == Use.SHAPE:
            return True
        is_target = consumer in get_targets(_get_consumer(function, consumer)[0])
        has_extent = any(isinstance(node, ir.Colon | ir.End) for node in ir.walk(consumer))
        if _is_indexed(consumer, child) and (is_target or has_extent):
            return True
    return False


def _holds_numbers(function: ir.Function, name: str, follows_copies: bool = True) -> bool:
    """Whether a variable, or part of it, goes into a calculation. `f(x)` alone may be a call."""
    find = _find_part_consumers if _is_array(function, name) else _find_consumers
    for consumer, child in find(function, name):
        if _get_use(consumer, child) in (Use.NUMBERS, Use.COMPLEX_NUMBERS) or is_builtin_call(
            consumer, *_ORDERINGS
        ):
            return True
        match consumer:
            case ir.Assign(ir.Variable(copy), value) if follows_copies and value is child:
                if _holds_numbers(function, copy, follows_copies=False):
                    return True
    return False


def may_be_callable(function: ir.Function, name: str) -> bool:
    return not (_is_array(function, name) or _holds_numbers(function, name))


def may_be_non_numeric(function: ir.Function, name: str) -> bool:
    """Whether the code asks for a variable's class, or treats it as text or as a container."""
    return any(
        _get_use(consumer, child) == Use.CLASS
        or (isinstance(consumer, ir.Content | ir.Field) and consumer.base is child)
        or (
            isinstance(consumer, ir.CallBuiltin)
            and consumer.is_syntax
            and "cat" not in consumer.name
            and any(isinstance(operand, ir.String) for operand in consumer.arguments)
        )
        for consumer, child in _find_part_consumers(function, name)
    )


def _has_complex_numbers(function: ir.Function) -> bool:
    return any(
        (isinstance(node, ir.Constant) and isinstance(node.value, complex))
        or _get_use(node, node) == Use.COMPLEX_NUMBERS
        for node in get_index(function).nodes
    )


def treats_logical_as_number(function: ir.Function, name: str) -> bool:
    """Whether it makes no difference if a logical value is converted to double."""
    is_indifferent = all(
        isinstance(consumer, ir.Branch | ir.ShortCircuit)
        or (
            isinstance(consumer, ir.CallBuiltin)
            and consumer.is_syntax
            and "cat" not in consumer.name
        )
        or _get_use(consumer, child) == Use.SHAPE
        or is_builtin_call(consumer, "sum", "mean", "find", "double")
        for consumer, child in _find_part_consumers(function, name)
    )
    is_read_by_name = get_index(function).builtin_effects & Effect.READS_VARIABLES
    return is_indifferent and name not in function.outputs and not is_read_by_name


def guess_type(function: ir.Function, name: str) -> ValueType:
    if may_be_non_numeric(function, name):
        return t.UNKNOWN
    if _is_one_number(function, name):
        callables = [other for other in function.parameters if may_be_callable(function, other)]
        return t.NUMBER._replace(is_integer_valued=is_count(function, name, callables))
    if not _holds_numbers(function, name):
        return t.UNKNOWN
    return t.MATRIX._replace(complexity=t.COMPLEX if _has_complex_numbers(function) else t.REAL)


def guess_arguments(function: ir.Function) -> list[ValueType]:
    """For a function that nothing calls."""
    return [guess_type(function, name) for name in function.parameters]
