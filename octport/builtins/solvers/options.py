"""Options of the solvers, and the user's function as a solver sees it."""

import math
from typing import Any

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.containers import option_struct
from octport.runtime import calls, output
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import EPS, flat, invalid_call, is_omitted, outputs, to_floating
from octport.runtime.values import (
    Array,
    Struct,
    Value,
    from_array,
    to_float,
    to_text,
    unwrap_scalar,
)

_SEARCH = {"Display": "notify", "FunValCheck": "off"}
_LIMITS = {"MaxFunEvals": None, "MaxIter": 400.0, "OutputFcn": None}
_TOLERANCES = {"TolFun": 1e-6, "TolX": 1e-6, "TypicalX": None}
_DIFFERENCES = {"FunValCheck": "off", "FinDiffType": "forward"}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "fminunc": {"AutoScaling": "off", **_DIFFERENCES, "GradObj": "off", **_LIMITS, **_TOLERANCES},
    "fminsearch": {**_SEARCH, **_LIMITS, "MaxIter": None, "TolFun": 1e-4, "TolX": 1e-4},
    "fminbnd": {**_SEARCH, **_LIMITS, "MaxFunEvals": 500.0, "MaxIter": 500.0, "TolX": 1e-4},
    "fzero": {**_SEARCH, **_LIMITS, "MaxFunEvals": math.inf, "MaxIter": math.inf, "TolX": EPS},
    "fsolve": {"AutoScaling": "off", "ComplexEqn": "off", **_DIFFERENCES, "Jacobian": "off"}
    | {**_LIMITS, "Updating": "off", **_TOLERANCES},
    "lsqnonneg": {"MaxIter": 1e5},
}
OPTIMISER_NAMES = sorted({name for defaults in _DEFAULTS.values() for name in defaults})
ODE_NAMES = """
    AbsTol BDF Events InitialSlope InitialStep JConstant JPattern Jacobian MStateDependence Mass
    MassSingular MaxOrder MaxStep MvPattern NonNegative NormControl OutputFcn OutputSel Refine
    RelTol Stats Vectorized
""".split()


def _full_name(name: str, known: list[str], who: str) -> str:
    """The option that `name` spells or abbreviates, in any case."""
    matches = [option for option in known if option.lower().startswith(name.lower())]
    if len(matches) == 1:
        return matches[0]
    if matches:
        output.warn(f"{who}: ambiguous option: {name} ({', '.join(matches)})")
    else:
        output.warn(f"{who}: unrecognized option: {name}")
    return name


def _collect(args: tuple[Value, ...], known: list[str], who: str) -> dict[str, Value]:
    """The options in structs, then in pairs of name and value."""
    options: dict[str, Value] = {}
    while args and isinstance(args[0], Struct):
        for name, value in vars(args[0]).items():
            if name not in options or not is_omitted(value):
                options[name] = value
        args = args[1:]
    if len(args) % 2:
        raise invalid_call(who)
    for name, value in zip(args[::2], args[1::2], strict=True):
        options[_full_name(to_text(name, who), known, who)] = value
    return options


def _filled(options: dict[str, Value]) -> Struct:
    return Struct(
        **{name: np.zeros((0, 0)) if v is None else unwrap_scalar(v) for name, v in options.items()}
    )


def _get(options: Value, name: Value, default: Value, known: list[str], who: str) -> Value:
    if not isinstance(options, Struct):
        raise invalid_call(who)
    value = vars(options).get(_full_name(to_text(name, who), known, who))
    if not is_omitted(value):
        return value
    return np.zeros((0, 0)) if default is None else default


@builtin(type_rule=option_struct(OPTIMISER_NAMES), effects=Effect.RETAINS_ARGUMENTS)
def optimset(*args: Value) -> Value:
    """Options for fminunc, fminsearch, fminbnd, fzero, fsolve and lsqnonneg."""
    if len(args) == 1 and isinstance(args[0], str):
        if args[0] not in _DEFAULTS:
            raise OctaveError(f"optimset: no defaults for function '{args[0]}'")
        return _filled(_DEFAULTS[args[0]])
    if not args:
        return _filled(dict.fromkeys(OPTIMISER_NAMES))
    return _filled(_collect(args, OPTIMISER_NAMES, "optimset"))


@builtin(type_rule=dynamic, effects=PURE)
def optimget(options: Value, name: Value, default: Value = None) -> Value:
    """One option from what optimset made, or a default."""
    return _get(options, name, default, OPTIMISER_NAMES, "optimget")


@builtin(type_rule=option_struct(ODE_NAMES), effects=Effect.RETAINS_ARGUMENTS)
def odeset(*args: Value) -> Value:
    """Options for ode45 and ode23."""
    given = _collect(args, ODE_NAMES, "odeset")
    return _filled(given | {name: given.get(name) for name in ODE_NAMES})


@builtin(type_rule=dynamic, effects=PURE)
def odeget(options: Value, name: Value, default: Value = None) -> Value:
    """One option from what odeset made, or a default."""
    return _get(options, name, default, ODE_NAMES, "odeget")


class Options:
    """The options given to the solver `who`, over its defaults."""

    def __init__(self, given: Value, who: str, *, unsupported: str = "") -> None:
        if not isinstance(given, Struct) and not is_omitted(given):
            raise OctaveError(f"{who}: OPTIONS must be a structure")
        fields = vars(given) if isinstance(given, Struct) else {}
        self.who = who
        self.given = {name: value for name, value in fields.items() if not is_omitted(value)}
        self.values = _DEFAULTS.get(who, {}) | self.given
        for name in unsupported.split():
            if name in self.given and self.word(name) != "off":
                raise NotSupported(f"the option {name} of {who}")
        if "Display" in _DEFAULTS.get(who, {}) and self.word("Display") in ("iter", "final"):
            raise NotSupported(f'Display "{self.word("Display")}" in {who}')

    def word(self, name: str) -> str:
        value = self.values.get(name)
        return value.lower() if isinstance(value, str) else ""

    def number(self, name: str, default: float = math.inf) -> float:
        value = self.values.get(name)
        if value is None:
            return default
        if isinstance(value, str) and name in ("MaxIter", "MaxFunEvals"):
            return min(map(ord, value))  # Octave compares its count with every character's code
        return to_float(value, f"{self.who}: option {name}")

    def count(self, name: str, default: float = math.inf) -> int:
        return int(min(self.number(name, default), 2**31 - 1))

    def notify(self, message: str) -> None:
        if self.word("Display") == "notify":
            output.write(message)


def solver_outputs(who: str, nargout: int, *results: Value) -> Value:
    """The results of an optimiser, whose fourth is a report that cannot match Octave's."""
    if nargout > 3:
        message = f"{who}: the counts in OUTPUT are those of SciPy's method, not Octave's"
        output.warn(message, "octport:solver-counts")
    return outputs(nargout, *results)


class Objective:
    """The user's function of an array shaped like `start`, as a function of SciPy's vectors."""

    def __init__(self, function: Value, start: Value, options: Options, *extra: Value) -> None:
        self.who = options.who
        self.function = calls.to_function(function, self.who)
        self.checks_values = options.word("FunValCheck") == "on"
        self.extra = extra
        self.shape = to_floating(start).shape
        self.start = self._real(start)
        self.count = 0

    def _real(self, value: Value) -> Array:
        array = to_floating(value)
        if array.dtype.kind == "c":
            raise NotSupported(f"{self.who} with complex values")
        return flat(array).astype(float)

    def shaped(self, x: Any) -> Value:
        return from_array(np.array(x, float).reshape(self.shape, order="F"))

    def call(self, x: Any, nargout: int = 1) -> Value:
        self.count += 1
        return calls.call(self.function, self.shaped(x), *self.extra, nargout=nargout)

    def vector(self, result: Value) -> Array:
        values = self._real(result)
        if self.checks_values and np.isnan(values).any():
            raise OctaveError(f"{self.who}: NaN value encountered", f"Octave:{self.who}:isnan")
        return values

    def number(self, result: Value) -> float:
        values = self.vector(result)
        if values.size != 1:
            raise OctaveError(f"{self.who}: the function must return a scalar")
        return values.item()

    def __call__(self, x: Any) -> float:
        return self.number(self.call(x))
