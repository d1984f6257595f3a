"""Static analysis of a function's source: which inputs it is written for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from octport.diagnostics import SourceError
from octport.syntax import nodes as n
from octport.syntax.parser import parse
from octport.syntax.source import read_source

COMPARISON_FUNCTIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
RAISING_FUNCTIONS = {"error", "print_usage", "assert", "validateattributes", "narginchk"}
NON_FINITE_PREDICATES = {"isnan", "isinf", "isfinite"}

_CONSTRUCTORS = {
    "zeros",
    "ones",
    "eye",
    "rand",
    "randn",
    "randperm",
    "cell",
    "true",
    "false",
    "nan",
}
_RESHAPES = {"reshape", "repmat"}
_SIZE_QUERIES = {"size", "length", "numel", "rows", "columns", "ndims"}
_REDUCTIONS = {"sum", "prod", "mean", "median", "std", "var", "cumsum", "sort", "norm", "diff"}
_REDUCTIONS |= {"find", "any", "all", "dot"}
_SQUARE_ONLY = {"inv", "det", "eig", "trace", "chol", "lu", "expm"}
_SHAPE_SENSITIVE = _SQUARE_ONLY | {"length", "pinv", "svd", "qr", "norm", "cov", "corr", "diag"}
_SHAPE_SENSITIVE |= {"find", "squeeze", "polyfit"}
# The position of the dimension argument; without it Octave takes the first dimension that is not 1.
_AXIS_POSITION = dict.fromkeys([*_REDUCTIONS, "sumsq", "cumprod", "mode", "flip", "trapz"], 2)
_AXIS_POSITION |= dict.fromkeys(["min", "max", "std", "var", "diff", "dot", "fft", "circshift"], 3)
_STRING_COMPARISONS = {"strcmp", "strcmpi", "strncmp", "strncmpi", "ismember", "isequal", "strfind"}
_COUNT_NAME = re.compile(r"num_\w+|\w*iter(s|ations)?|\w*_size", re.IGNORECASE)


@dataclass
class Constants:
    """The literals on which control flow depends."""

    thresholds: set[float] = field(default_factory=set)  # operands of comparisons, min and max
    moduli: set[float] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)

    def __or__(self, other: Constants) -> Constants:
        return Constants(
            self.thresholds | other.thresholds,
            self.moduli | other.moduli,
            self.strings | other.strings,
        )


@dataclass
class Signature:
    """`constants`, `called_names` and the flags include those of the function's callees."""

    path: Path
    function: n.Function
    call_graph: dict[str, n.File]  # this file and the function files that it reaches, by stem
    count_names: set[str] = field(default_factory=set)  # used as a size, range bound or subscript
    array_names: set[str] = field(default_factory=set)  # measured, indexed, transposed or reduced
    matrix_names: set[str] = field(default_factory=set)
    square_sizes: set[str] = field(default_factory=set)  # as n in zeros(n) or zeros(n, n)
    label_names: set[str] = field(default_factory=set)  # compared with ==
    non_finite_names: set[str] = field(default_factory=set)  # reach isnan, isinf or isfinite
    arities: dict[str, int] = field(default_factory=dict)  # `f(a, b)` gives f: 2
    fixed_sizes: set[int] = field(default_factory=set)  # sizes and subscripts that are literals
    constants: Constants = field(default_factory=Constants)
    called_names: set[str] = field(default_factory=set)
    # A matrix of one row or column changes the meaning, as in mean(X), or is rank deficient.
    is_shape_sensitive: bool = False
    has_loop: bool = False  # or recursion
    has_unbounded_loop: bool = False
    has_state: bool = False

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def outputs(self) -> list[str]:
        return self.function.outputs

    @property
    def named_outputs(self) -> list[str]:
        return [name for name in self.outputs if name != "varargout"]

    @property
    def declared_nargout(self) -> int:
        """-1 with `varargout`."""
        return -1 if "varargout" in self.outputs else len(self.outputs)

    @property
    def parameters(self) -> list[str]:
        return [parameter.name for parameter in self.function.parameters]

    @property
    def named_parameters(self) -> list[str]:
        return [name for name in self.parameters if name != "varargin"]

    @property
    def validates_arguments(self) -> bool:
        return bool(self.called_names & RAISING_FUNCTIONS)

    def get_parameter_name(self, position: int) -> str:
        names = self.named_parameters
        return names[position] if position < len(names) else f"argument {position + 1}"

    def find_last_assignment(self, variable: str) -> int:
        nodes = n.walk(self.function)
        lines = [node.line for node in nodes if variable in get_assigned_names(node)]
        return max(lines, default=self.function.line)


def parse_file(path: Path) -> n.File:
    return parse(read_source(path), str(path))


def read_signature(path: Path) -> Signature:
    """Raises `SourceError` if the file does not parse, and `ValueError` if it is a script."""
    tree = parse_file(path)
    if not tree.is_function_file:
        raise ValueError(f"{path} is a script, not a function")
    return _SignatureReader(path.parent).read_function(path, tree)


class _SignatureReader:
    """Analyses each function once. An argument takes the roles of the callee's parameter."""

    def __init__(self, source_directory: Path) -> None:
        self.source_directory = source_directory
        self.signatures: dict[n.Function, Signature] = {}
        self.call_graph: dict[str, n.File] = {}
        self.active_functions: set[n.Function] = set()

    def read_function(self, path: Path, tree: n.File, name: str = "") -> Signature:
        self.call_graph[path.stem] = tree
        functions = [node for node in tree.body if isinstance(node, n.Function)]
        function = next((node for node in functions if node.name == name), functions[0])
        if signature := self.signatures.get(function):
            signature.has_loop |= function in self.active_functions
            return signature
        signature = self.signatures[function] = Signature(path, function, self.call_graph)
        nodes, variables = list(n.walk(function)), get_variable_names(function)
        names = {node.name for node in nodes if isinstance(node, n.Name | n.HandleRef)} - variables
        signature.called_names |= names
        signature.count_names.update(filter(_COUNT_NAME.fullmatch, signature.parameters))
        signature.has_unbounded_loop = any(isinstance(node, n.While | n.DoUntil) for node in nodes)
        signature.has_loop = any(isinstance(node, n.While | n.DoUntil | n.For) for node in nodes)
        signature.has_state = any(isinstance(node, n.Declare) for node in nodes)
        self.active_functions.add(function)
        callees: dict[str, Signature] = {}
        for callee_name in sorted(names):
            if any(node.name == callee_name for node in functions):
                callees[callee_name] = self.read_function(path, tree, callee_name)
            elif callee_tree := self._parse_function_file(callee_name):
                callees[callee_name] = self.read_function(path.with_stem(callee_name), callee_tree)
        self.active_functions.remove(function)
        for callee in callees.values():
            signature.called_names |= callee.called_names
            signature.constants |= callee.constants
            signature.is_shape_sensitive |= callee.is_shape_sensitive
            signature.has_loop |= callee.has_loop
            signature.has_unbounded_loop |= callee.has_unbounded_loop
            signature.has_state |= callee.has_state
        for node in nodes:
            _analyze_node(signature, node, variables)
            match node:
                case n.Index(n.Name(callee_name), args) if callee_name in callees:
                    _inherit_roles(signature, callees[callee_name], args)
        for node in reversed(nodes):
            _propagate_roles(signature, node)
        return signature

    def _parse_function_file(self, name: str) -> n.File | None:
        try:
            tree = self.call_graph.get(name) or parse_file(self.source_directory / f"{name}.m")
        except SourceError, OSError:
            return None  # a builtin, or an error that Octave reports
        return tree if tree.is_function_file else None


def _propagate_roles(signature: Signature, node: n.Node) -> None:
    """From a variable to those that it is computed from: `last = n - 1` makes n a count too."""
    if not isinstance(node, n.Assign | n.For):
        return
    value = node.value if isinstance(node, n.Assign) else node.values
    if isinstance(node, n.Assign) and getattr(node.target, "name", "") in signature.count_names:
        signature.count_names.update(_find_value_sources(value))
    if signature.non_finite_names.intersection(get_assigned_names(node)):
        signature.non_finite_names.update(_find_names(value))


def _find_names(expression: n.Node) -> set[str]:
    return {node.name for node in n.walk(expression) if isinstance(node, n.Name)}


def _inherit_roles(caller: Signature, callee: Signature, args: list[n.Expr]) -> None:
    roles = ("count_names", "array_names", "matrix_names", "label_names", "non_finite_names")
    for arg, parameter in zip(args, callee.parameters, strict=False):
        if isinstance(arg, n.Name):
            for role in roles:
                if parameter in getattr(callee, role):
                    getattr(caller, role).add(arg.name)
            if parameter in callee.arities:
                caller.arities[arg.name] = callee.arities[parameter]
            if parameter in callee.array_names:
                caller.fixed_sizes |= callee.fixed_sizes


def get_assigned_names(node: n.Node) -> list[str]:
    if not isinstance(node, n.Assign | n.MultiAssign | n.For):
        return []
    names = []
    for target in node.targets if isinstance(node, n.MultiAssign) else [node.target]:
        while isinstance(target, n.Index | n.Brace | n.Field):
            target = target.base
        if isinstance(target, n.Name):
            names.append(target.name)
    return names


def get_variable_names(function: n.Function) -> set[str]:
    nodes = list(n.walk(function))
    parameters = {node.name for node in nodes if isinstance(node, n.Parameter)}
    return parameters.union(*map(get_assigned_names, nodes))


def _analyze_node(signature: Signature, node: n.Node, variables: set[str]) -> None:
    signature.is_shape_sensitive |= isinstance(node, n.Binary) and node.op == "\\"
    match node:
        case n.Range(start, _, stop):
            signature.count_names.update(_find_value_sources(start), _find_value_sources(stop))
            _add_fixed_sizes(signature, [stop])
        case n.Index(n.Name(name), args) if name in variables:
            signature.arities[name] = len(args)
            if name not in signature.parameters or not is_handle_name(name):
                signature.array_names.add(name)
                signature.matrix_names.update([name] if len(args) > 1 else [])
                signature.count_names.update(*map(_find_value_sources, args))
                _add_fixed_sizes(signature, args)
        case n.Index(n.Name(name), args) if args:
            _analyze_call(signature, name, args)
        case n.Unary("'" | ".'", n.Name(name)):
            signature.array_names.add(name)
        case n.Binary("\\", n.Name(name), _):
            signature.array_names.add(name)
            signature.matrix_names.add(name)
        case n.Binary(op, left, right) if op in COMPARISON_FUNCTIONS:
            _add_constants(signature.constants, [left, right])
            if op in ("==", "!="):
                signature.label_names.update(_find_value_sources(left), _find_value_sources(right))
            for operand, other in ((left, right), (right, left)):
                # `x ~= x` tests for NaN, and `x == Inf` for infinity.
                is_self_comparison = op in ("==", "!=") and repr(left) == repr(right)
                if is_self_comparison or _find_names(other) & {"Inf", "inf"}:
                    signature.non_finite_names.update(_find_names(operand))
        case n.Switch(_, _, branches):
            _add_constants(signature.constants, [branch.test for branch in branches if branch.test])


def _analyze_call(signature: Signature, name: str, args: list[n.Expr]) -> None:
    first_names = [args[0].name] if isinstance(args[0], n.Name) else []
    lacks_axis = len(args) < _AXIS_POSITION.get(name, 0)
    signature.is_shape_sensitive |= name in _SHAPE_SENSITIVE or lacks_axis
    if name in _CONSTRUCTORS | _RESHAPES:
        sizes = args[name in _RESHAPES :]
        signature.count_names.update(*map(_find_value_sources, sizes))
        _add_fixed_sizes(signature, sizes)
        if len(sizes) == 1 or sum(not isinstance(size, n.Number) for size in sizes) > 1:
            signature.square_sizes.update(*map(_find_value_sources, sizes))
    elif name == "linspace":
        signature.count_names.update(*map(_find_value_sources, args[2:]))
    elif name in _SIZE_QUERIES | _REDUCTIONS | _SQUARE_ONLY:
        signature.array_names.update(first_names)
        if name in _SQUARE_ONLY or name == "columns":
            signature.matrix_names.update(first_names)
    elif name in {"min", "max", *_STRING_COMPARISONS}:
        signature.array_names.update(first_names if len(args) == 1 else [])
        _add_constants(signature.constants, args[:2])
    elif name in ("mod", "rem"):
        divisors = Constants()
        _add_constants(divisors, args[1:])
        signature.constants.moduli |= divisors.thresholds
    elif name in NON_FINITE_PREDICATES:
        signature.non_finite_names.update(_find_names(args[0]))
    elif name == "feval" and first_names:
        signature.arities[first_names[0]] = len(args) - 1


def _add_constants(constants: Constants, expressions: list[n.Expr]) -> None:
    for expression in expressions:
        match expression:
            case n.Number(float(value)):
                constants.thresholds.add(value)
            case n.Unary("-", n.Number(float(value))):
                constants.thresholds.add(-value)
            case n.String(text):
                constants.strings.add(text)
            case n.CellLiteral(rows) | n.Matrix(rows):
                _add_constants(constants, [item for row in rows for item in row])


def _add_fixed_sizes(signature: Signature, sizes: list[n.Expr]) -> None:
    for size in sizes:
        if isinstance(size, n.Number) and isinstance(size.value, float) and size.value % 1 == 0:
            signature.fixed_sizes.add(int(size.value))


def _find_value_sources(expression: n.Node) -> Iterator[str]:
    """The variables whose value, rather than size or sign, reaches `expression`."""
    match expression:
        case n.Name(name) | n.Index(n.Name(name), _):
            yield name
        case n.Binary("+" | "-" | "*") | n.Group() | n.Unary("-" | "'") | n.Matrix():
            for child in n.children(expression):
                yield from _find_value_sources(child)


def is_handle_name(name: str) -> bool:
    name = name.lower()
    return name in ("f", "g", "df", "fp", "fx", "dfdx", "fprime", "fn", "fcn") or "fun" in name
