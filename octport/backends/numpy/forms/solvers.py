"""Minimisers, root finders, quadrature and ODE solvers on SciPy, with their options folded in."""

from collections.abc import Sequence
from math import inf

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, handles, stores
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import edges
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import find_calls, get_constant_text
from octport.backends.numpy.representation import Representation, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.solvers.options import ODE_NAMES, OPTIMISER_NAMES
from octport.ir import nodes as ir

type Options = dict[str, TypedExpression]

# For each solver, SciPy's name for each numeric option.
_KEYWORDS = {
    "fminunc": {"MaxIter": "maxiter", "TolFun": "gtol", "TolX": "xrtol"},
    "fminsearch": {
        "MaxIter": "maxiter",
        "MaxFunEvals": "maxfev",
        "TolX": "xatol",
        "TolFun": "fatol",
    },
    "fminbnd": {"MaxIter": "maxiter", "TolX": "xatol"},
    "fzero": {"MaxIter": "maxiter", "TolX": "xtol"},
    "fsolve": {"MaxFunEvals": "maxfev", "TolX": "xtol"},
    "ode45": {
        "RelTol": "rtol",
        "AbsTol": "atol",
        "MaxStep": "max_step",
        "InitialStep": "first_step",
    },
}
_KEYWORDS["ode23"] = _KEYWORDS["ode45"]
# These steer the search and not its solution, so SciPy's defaults stand in for them.
_IGNORED_OPTIONS = {
    "Display",
    "MaxIter",
    "MaxFunEvals",
    "TolFun",
    "GradObj",
    "FinDiffType",
    "Refine",
}


@form("optimset", "odeset")
def emit_option_struct(call: Call) -> Result | None:
    """Only the options that are given are attributes."""
    known = OPTIMISER_NAMES if call.name == "optimset" else ODE_NAMES
    spellings = {name.lower(): name for name in known}
    old, pairs = (
        call.arguments[: len(call.arguments) % 2],
        call.arguments[len(call.arguments) % 2 :],
    )
    names = [get_constant_text(name) or "" for name in pairs[::2]]
    if (
        old
        and old[0].representation != r.STRUCT
        or not all(name.lower() in spellings for name in names)
    ):
        return None
    values = (py.ungroup(value.code) for value in pairs[1::2])
    options = {spellings[name.lower()]: value for name, value in zip(names, values, strict=True)}
    code = py.call(
        "copy.replace" if old else "types.SimpleNamespace", *(x.code for x in old), **options
    )
    return TypedExpression(code, r.STRUCT)


@form("lsode_options")
def emit_lsode_option(call: Call) -> Result | None:
    """`emit_lsode` passes the tolerances. The other options only steer the integration."""
    if len(call.arguments) != 2 or call.nargout:
        return None
    is_tolerance = _get_lsode_keyword(call.node)
    if is_tolerance and not isinstance(call.arguments[1].node, ir.Constant):
        raise NoStandaloneForm("a tolerance of lsode that is computed")
    return ()


def _get_lsode_keyword(call: ir.Node) -> str:
    match call:
        case ir.CallBuiltin([ir.String(name), _]):
            return {"rel": "rtol", "abs": "atol"}.get(name[:3].lower(), "")
    raise NoStandaloneForm("this call of lsode_options")


def _emit_lsode_tolerances(call: Call) -> dict[str, Code]:
    """The tightest that the program sets anywhere."""
    tolerances: dict[str, float] = {}
    for function in call.context.program.functions:
        for setting in find_calls(function, "lsode_options"):
            value = setting.arguments[-1] if setting.arguments else None
            if isinstance(value, ir.Constant) and (keyword := _get_lsode_keyword(setting)):
                tolerances[keyword] = min(abs(value.value), tolerances.get(keyword, inf))
    return {keyword: _emit_number(value) for keyword, value in tolerances.items()}


def _emit_number(value: float) -> Code:
    return py.atom(f"{value:.15g}".replace("e-0", "e-").replace("inf", "np.inf"))


@form("optimget", "odeget")
def emit_option_query(call: Call) -> Result | None:
    spellings = {name.lower(): name for name in (*OPTIMISER_NAMES, *ODE_NAMES)}
    name = spellings.get((get_constant_text(call.arguments[1]) or "").lower())
    if len(call.arguments) != 3 or not name or call.arguments[0].representation != r.STRUCT:
        return None
    options, _, default = call.arguments
    result = r.FLOAT if default.is_scalar else default.representation
    return make_value(f'getattr({{x}}, "{name}", {{default}})', result, x=options, default=default)


def _read_options(call: Call, struct: TypedExpression | None) -> Options:
    """A constant option is its literal, and any other is read from `struct`."""
    if struct is None or struct.shape is Shape.EMPTY:
        return {}
    known = struct.observed if struct.observed.classes else struct.type
    if struct.representation != r.STRUCT or not known.fields:
        raise NoStandaloneForm(f"the options of {call.name} are unknown")
    proved, options = dict(struct.type.fields), {}
    for name, value_type in (dict(known.fields) | proved).items():
        if value_type.numel.high == 0:
            continue
        if name not in _IGNORED_OPTIONS and name not in _KEYWORDS[call.name]:
            raise NoStandaloneForm(f"the option {name} of {call.name} has no counterpart in SciPy")
        code = py.attribute(struct.code, name)
        if name in proved and value_type.is_real_scalar and value_type.low == value_type.high:
            code = _emit_number(value_type.low)
        options[name] = TypedExpression(code, r.get_representation(value_type), value_type)
    return options


def _emit_keywords(call: Call, options: Options) -> dict[str, Code]:
    keywords = {}
    for name, keyword in _KEYWORDS[call.name].items():
        if name in options and options[name].is_numeric and options[name].code.text != "np.inf":
            code = options[name].code
            is_count = keyword in ("maxiter", "maxfev") and py.get_integer_value(code) is None
            keywords[keyword] = py.call("int", code) if is_count else code
    return keywords


def _emit_option_dict(call: Call, options: Options) -> dict[str, Code]:
    pairs = [(py.text(key), value) for key, value in _emit_keywords(call, options).items()]
    return {"options": py.dict_of(pairs)} if pairs else {}


def _get_optional(call: Call, position: int) -> TypedExpression | None:
    return call.arguments[position] if position < len(call.arguments) else None


def _restore_shape(vector: Code, start: TypedExpression) -> TypedExpression:
    """SciPy's 1-D array of unknowns, in the shape of the initial guess."""
    template = "{x}[0]" if start.is_scalar else "{x}"
    template = '{x}.reshape({start}.shape, order="F")' if start.is_matrix else template
    return make_value(template, start.representation.with_dtype("float"), x=vector, start=start)


def _adapt_function(
    call: Call,
    parameters: Sequence[tuple[str, TypedExpression | None]],
    results: Sequence[Representation],
    extra: Sequence[TypedExpression] = (),
) -> Code:
    """A parameter has a name, and the initial guess if SciPy passes it as a 1-D array."""
    assert isinstance(context := call.context, Scope)
    handle = call.arguments[0]
    if not extra and all(start is None or start.is_vector for _, start in parameters):
        inputs = [x.representation.with_dtype("float") if x else r.FLOAT for _, x in parameters]
        return context.adapt_handle(handle, inputs, results)
    names = handles.get_lambda_parameters(py.ungroup(handle.code))[: len(parameters)]
    if len(names) < len(parameters) or extra:
        names = [context.create_variable(name) for name, _ in parameters]
    arguments = [
        _restore_shape(name, start) if start else TypedExpression(name, r.FLOAT)
        for name, (_, start) in zip(names, parameters, strict=True)
    ]
    with context.forbid_lines():
        return py.lambda_of(names, context.call_handle(handle, [*arguments, *extra], results))


def _get_start(call: Call, position: int) -> TypedExpression:
    start = call.arguments[position]
    if start.dtype not in ("int", "float") or start.shape is Shape.ND:
        raise NoStandaloneForm(f"the initial value of {call.name} is not a real matrix")
    return call.context.bind(start, "start") if start.is_matrix else start


def _flatten_start(start: TypedExpression) -> Code:
    return conversions.to_sequence(conversions.to_1d(start))


def _select_outputs(call: Call, solution: Code, templates: Sequence[str]) -> list[Code]:
    """Each template reads one output from the solver's `result`."""
    if any(call.is_used[len(templates) :]):
        raise NoStandaloneForm(f"output {len(templates) + 1} of {call.name} has no counterpart")
    if sum(call.is_used) > 1 or (call.context.can_add_lines and "." in templates[0]):
        value = TypedExpression(solution, r.make_opaque("solution"))
        solution = call.context.bind(value, "result").code
    codes = [fill(template, result=solution) for template in templates]
    return codes + [py.NONE] * (call.nargout - len(codes))


def _pair_outputs(call: Call, codes: list[Code], *representations: Representation) -> Result:
    padded = [*representations, *[r.MIXED] * len(codes)]
    values = [*map(TypedExpression, codes, padded, strict=False)][: max(call.nargout, 1)]
    return values if values[1:] else values[0]


_OPTIMUM = "{result}.x", "{result}.fun", "int({result}.success)"


@form("fminunc", "fminsearch")
def emit_minimization(call: Call) -> Result | None:
    start, options = _get_start(call, 1), _read_options(call, _get_optional(call, 2))
    keywords = {"method": py.text("Nelder-Mead")} if call.name == "fminsearch" else {}
    results = [r.FLOAT]
    if call.name == "fminunc" and "GradObj" in options:
        if (setting := options["GradObj"].type.text) is None:
            return None
        if setting.lower() == "on":
            keywords["jac"] = py.atom("True")
            results.append(
                start.representation.with_dtype("float") if start.is_vector else r.COLUMN
            )
    objective = _adapt_function(call, [("point", start)], results, call.arguments[3:])
    keywords |= _emit_option_dict(call, options)
    solution = py.call("scipy.optimize.minimize", objective, _flatten_start(start), **keywords)
    point, *others = _select_outputs(call, solution, _OPTIMUM)
    restored = _restore_shape(point, start)
    return _pair_outputs(call, [restored.code, *others], restored.representation, r.FLOAT, r.INT)


@form("fminbnd")
def emit_bounded_minimization(call: Call) -> Result | None:
    bounds = py.tuple_of(conversions.to_scalar(bound).code for bound in call.arguments[1:3])
    keywords = _emit_option_dict(call, _read_options(call, _get_optional(call, 3)))
    objective = _adapt_function(call, [("x", None)], [r.FLOAT])
    solution = py.call("scipy.optimize.minimize_scalar", objective, bounds=bounds, **keywords)
    return _pair_outputs(call, _select_outputs(call, solution, _OPTIMUM), r.FLOAT, r.FLOAT, r.INT)


def _split_interval(interval: TypedExpression) -> Sequence[Code]:
    sequence = conversions.to_sequence(interval)
    return sequence.parts if sequence.kind == "sequence" else [py.prefix("*", sequence)]


@form("fzero")
def emit_scalar_root(call: Call) -> Result | None:
    start = _get_start(call, 1)
    keywords = _emit_keywords(call, _read_options(call, _get_optional(call, 2)))
    code = _adapt_function(call, [("x", None)], [r.FLOAT])
    function = TypedExpression(code, r.FUNCTION)
    if start.is_scalar or any(call.is_used[1:2]):
        function = call.context.bind(function, "residual")
    if start.is_scalar:
        bracket = fill("octave_compat.find_bracket({f}, {x})", f=function, x=start)
        start = TypedExpression(bracket, r.ROW)
    root = py.call("scipy.optimize.brentq", function.code, *_split_interval(start), **keywords)
    root, *others = _select_outputs(call, root, ["{result}", "{result}", "1"])
    others[0] = py.call(function.code, root)
    return _pair_outputs(call, [root, *others], r.FLOAT, r.FLOAT, r.INT)


@form("fsolve")
def emit_system_root(call: Call) -> Result | None:
    start = _get_start(call, 1)
    keywords = _emit_option_dict(call, _read_options(call, _get_optional(call, 2)))
    residual = call.expected[1] if call.nargout > 1 and call.expected[1] else r.COLUMN
    function = _adapt_function(call, [("point", start)], [r.FLOAT if start.is_scalar else r.COLUMN])
    solution = py.call("scipy.optimize.root", function, _flatten_start(start), **keywords)
    point, value, *others = _select_outputs(call, solution, _OPTIMUM)
    restored = _restore_shape(point, start)
    if start.is_scalar:
        value, residual = fill("np.ravel({x})[0]", x=value), r.FLOAT
    elif not residual.is_vector:
        return None
    codes = [restored.code, value, *others]
    return _pair_outputs(call, codes, restored.representation, residual, r.INT)


@form("quad", "quadcc", "quadgk", "quadl", "quadv", "integral")
def emit_quadrature(call: Call) -> Result | None:
    """SciPy's default tolerance is at least as tight as the usual ones."""
    limits, others = call.arguments[1:3], call.arguments[3:]
    names = [(get_constant_text(item) or "").lower() for item in others[::2]]
    is_tolerance = len(others) == 1 or set(names) <= {"abstol", "reltol"}
    is_array_valued = call.observed[0].classes and not call.observed[0].is_scalar
    has_status = call.name == "quad" and call.nargout == 2 and call.observed[1].constant == 0
    if not is_tolerance or (any(call.is_used[1:]) and not has_status) or is_array_valued:
        return None
    if not all(limit.representation in (r.INT, r.FLOAT) for limit in limits):
        return None
    result = r.COMPLEX if edges.has_complex_result(call) else r.FLOAT
    function = _adapt_function(call, [("x", None)], [result])
    option = ", complex_func=True" * (result == r.COMPLEX)
    template = f"scipy.integrate.quad({{f}}, {{a}}, {{b}}{option})[0]"
    code = fill(template, f=function, a=limits[0], b=limits[1])
    if has_status:
        return _pair_outputs(call, [code, py.integer(0)], result, r.INT)
    return _pair_outputs(call, [code] + [py.NONE] * call.nargout, result)


@form("integral2", "dblquad", "quad2d", "integral3", "triplequad")
def emit_multiple_quadrature(call: Call) -> Result | None:
    limits = call.arguments[1:]
    count = 3 if call.name in ("integral3", "triplequad") else 2
    if len(limits) == 2 * count == 4 and any(x.kind is r.Kind.FUNCTION for x in limits[2:]):
        return _emit_iterated_quadrature(call)
    if len(limits) != 2 * count or not all(x.representation in (r.INT, r.FLOAT) for x in limits):
        return None
    function = _adapt_function(call, [(name, None) for name in "xyz"[:count]], [r.FLOAT])
    ranges = [py.tuple_of(x.code for x in limits[k : k + 2]) for k in range(0, len(limits), 2)]
    return make_value(
        "scipy.integrate.nquad({f}, {r})[0]", r.FLOAT, f=function, r=py.list_of(ranges)
    )


def _emit_iterated_quadrature(call: Call) -> Result:
    """The limits of y are functions of x. SciPy passes y first."""
    assert isinstance(scope := call.context, Scope)
    handle, *limits = call.arguments
    x, y = handles.get_lambda_parameters(handle.code) or map(scope.create_variable, "xy")
    with scope.forbid_lines():
        arguments = [TypedExpression(name, r.FLOAT) for name in (x, y)]
        function = py.lambda_of([y, x], scope.call_handle(handle, arguments, [r.FLOAT]))
    bounds = [
        limit.code if limit.is_scalar else scope.adapt_handle(limit, [r.FLOAT], [r.FLOAT])
        for limit in limits
    ]
    return make_value("{x}[0]", r.FLOAT, x=py.call("scipy.integrate.dblquad", function, *bounds))


def _emit_states(template: str, solution: Code, start: TypedExpression) -> TypedExpression:
    """`template` has a row for each time."""
    if start.is_scalar:
        template = template.removesuffix(".T") + ("[0]" if template.endswith(".T") else "[:, 0]")
    return make_value(template, r.COLUMN if start.is_scalar else r.MATRIX, result=solution)


def _get_state(call: Call, position: int) -> tuple[TypedExpression, Representation]:
    """The initial state as the user's function gets it, and the representation of its slope."""
    start = _get_start(call, position)
    if start.is_scalar:
        return start, r.FLOAT
    return conversions.to_1d(start)._replace(representation=r.COLUMN), r.COLUMN


@form("ode45", "ode23")
def emit_initial_value_problem(call: Call) -> Result | None:
    if call.nargout not in (1, 2) or not call.arguments[1].is_vector:
        return None
    times, (start, slope), extra = call.arguments[1], _get_state(call, 2), call.arguments[3:]
    has_options = bool(extra) and extra[0].representation == r.STRUCT
    keywords = {"method": py.text("RK23")} if call.name == "ode23" else {}
    keywords |= _emit_keywords(call, _read_options(call, extra[0] if has_options else None))
    function = _adapt_function(call, [("t", None), ("y", start)], [slope], extra[has_options:])
    count = (times.observed if times.observed.classes else times.type).numel
    if count.low <= 2 < count.high or (call.nargout == 1 and count.low > 2):
        return None
    span = conversions.to_sequence(times)
    if span.kind != "sequence" or count.low > 2:
        is_long = count.low > 2 and times.code.kind != "atom" and call.context.can_add_lines
        span = call.context.bind(times, "times", is_long).code
    ends = (
        span.parts if span.kind == "sequence" else [fill(x, t=span) for x in ("{t}[0]", "{t}[-1]")]
    )
    if count.low > 2:
        keywords["t_eval"], span = span, py.tuple_of(ends)
    elif "max_step" not in keywords:  # Octave's default, which keeps a plot of the steps smooth
        length = "{b}" if py.get_integer_value(ends[0]) == 0 else "{b} - {a}"
        is_positive = times.type.low >= 0 and length == "{b}"
        template = "{b} / 10" if is_positive else f"abs({length}) / 10"
        keywords["max_step"] = fill(template, a=ends[0], b=ends[1])
    code = py.call("scipy.integrate.solve_ivp", function, span, _flatten_start(start), **keywords)
    solution = call.context.bind(TypedExpression(code, r.make_opaque("solution")), "solution").code
    if call.nargout == 1:
        scope, steps = call.context, make_value("{x}.t", r.ROW, x=solution)
        assert isinstance(scope, Scope)
        states = (
            make_value("{x}.y[0]", r.ROW, x=solution)
            if start.is_scalar
            else make_value("{x}.y", r.MATRIX, x=solution)
        )
        x, y = stores.to_slot(scope, "x", steps), stores.to_slot(scope, "y", states)
        return TypedExpression(
            py.call("types.SimpleNamespace", x=x, y=y, solver=py.text(call.name)), r.STRUCT
        )
    return [
        make_value("{x}.t", r.COLUMN, x=solution),
        _emit_states("{result}.y.T", solution, start),
    ]


@form("lsode")
def emit_lsode(call: Call) -> Result | None:
    if len(call.arguments) != 3 or call.nargout > 2:
        return None
    start, slope = _get_state(call, 1)
    function = _adapt_function(call, [("y", start), ("t", None)], [slope])
    times = conversions.to_1d(call.arguments[2]).code
    solution = py.call(
        "scipy.integrate.odeint",
        function,
        _flatten_start(start),
        times,
        **_emit_lsode_tolerances(call),
    )
    states = _emit_states("{result}", solution, start)
    if call.nargout < 2:
        return states
    return [states, make_value("2", r.INT)] if call.observed[1].constant == 2 else None
