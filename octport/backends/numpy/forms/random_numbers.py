"""Random numbers, from the module's generator `rng`."""

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.dimensions import get_dimensions, split_vector
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import find_calls, get_constant_text
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.frontend.program import Program
from octport.ir import nodes as ir

_METHODS = {"rand": "random", "randn": "standard_normal", "rande": "standard_exponential"}
_SEED_OPTIONS = ("seed", "state", "twister")


def _is_seeding(call: ir.CallBuiltin) -> bool:
    first = call.arguments[0] if call.arguments else None
    return call.name == "rng" or (isinstance(first, ir.String) and first.value in _SEED_OPTIONS)


def emit_generator(program: Program) -> py.Code:
    """The value of `rng`. In a program that sets a seed, all modules draw from one stream."""
    calls = (call for f in program.functions for call in find_calls(f, "rng", *_METHODS))
    is_seeded = any(map(_is_seeding, calls))
    return fill(f"np.random.default_rng({'np.random.get_bit_generator()' * is_seeded})")


def _emit_seed(call: Call, seed: TypedExpression) -> Result | None:
    if call.nargout:
        return None
    if seed.is_scalar:
        code = conversions.to_int(seed).code
    elif (name := get_constant_text(seed)) in ("default", "shuffle", "reset"):
        code = py.integer(0) if name == "default" else py.NONE
    else:
        return None
    call.context.add_line(fill("np.random.seed({seed})", seed=code))
    return ()


@form("rng")
def emit_rng(call: Call) -> Result | None:
    return _emit_seed(call, call.arguments[0]) if call.arguments else None


@form(*_METHODS)
def emit_draws(call: Call) -> Result | None:
    if call.arguments and call.arguments[0].is_text:
        option, *seeds = call.arguments
        return _emit_seed(call, seeds[0]) if seeds and option.text in _SEED_OPTIONS else None
    size, shape = get_dimensions(call, call.arguments)
    code = py.call(f"rng.{_METHODS[call.name]}", *filter(None, [size]))
    return TypedExpression(code, r.make_numeric(shape))


@form("randi")
def emit_integer_draws(call: Call) -> Result | None:
    limits, *sizes = call.arguments
    size, shape = get_dimensions(call, sizes)
    keywords = {"size": size} if size else {}
    if limits.is_scalar:
        code = py.call("rng.integers", py.ungroup(conversions.to_int(limits).code), **keywords)
        return TypedExpression(py.add_offset(code, 1), r.make_numeric(shape, "int"))
    if elements := split_vector(call, limits):
        bounds = [conversions.to_int(element).code for element in elements]
    else:
        bounds = [py.prefix("*", conversions.to_int(limits).code)]
    code = py.call("rng.integers", *bounds, **keywords, endpoint=py.atom("True"))
    return TypedExpression(code, r.make_numeric(shape, "int"))


@form("randperm")
def emit_permutation(call: Call) -> Result | None:
    n, *counts = (conversions.to_int(conversions.to_scalar(item)) for item in call.arguments)
    result = r.ROW.with_dtype("int")
    if not counts:
        return make_value("rng.permutation({n}) + 1", result, n=n)
    return make_value("rng.choice({n}, {k}, replace=False) + 1", result, n=n, k=counts[0])
