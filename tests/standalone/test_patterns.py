"""Each declared pattern gives Octave's values, in the representation that it states."""

import itertools
import types
import warnings
from typing import NamedTuple

import numpy as np
import pytest
import scipy

from octport.analysis.live_types import get_exact_type
from octport.analysis.observations import Observations
from octport.backends.common import code as py
from octport.backends.common.printer import format_expression
from octport.backends.numpy import compat
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.forms import patterns
from octport.backends.numpy.forms.registry import Call
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.values import Outputs, TypedExpression
from octport.builtins.effects import Effect
from octport.builtins.registry import get_builtin
from octport.ir import nodes as ir
from octport.runtime import builtin_index
from tests import oracle

# Two values of each shape, which successive parameters take in turn.
SAMPLES = {
    "scalar": ["3", "2"],
    "row": ["[3 8 1]", "[2 5 7]"],
    "column": ["[4; 2; 6]", "[1; 9; 3]"],
    "matrix": ["[4 1 2; 3 9 1; 2 5 7]", "[2 6 1; 1 3 8; 5 2 2]"],
    "nd": ["reshape(mod(1:18, 7) + 1, 3, 3, 2)", "reshape(mod(1:18, 5) + 1, 3, 3, 2)"],
    "text": ["'abcab'", "'ab'"],
    "cell": ["{'b', 'a'}", "{'a'}"],
}
SHAPES = {
    "vector": ["row", "column"],
    "array": ["scalar", "row", "column", "matrix", "nd"],
    "1d": ["scalar", "row", "column"],
    "2d": ["row", "matrix"],
    "int": ["scalar"],
    "strings": ["cell"],
}
VARIANTS = ["({})", "({} / 10)", "({} / 10 - 0.25)", "({} > 2)", "({} * (0.1 + 0.05i))"]
NDIMS = {Shape.SCALAR: 0, Shape.ROW: 1, Shape.COLUMN: 1, Shape.MATRIX: 2, Shape.ND: 3}
DTYPE_KINDS = {"bool": "b", "int": "i", "float": "if", "complex": "ifc"}


class Case(NamedTuple):
    name: str
    arguments: str
    nargout: int


def list_declared_builtins():
    builtins = map(get_builtin, sorted(builtin_index.get_names(), reverse=True))
    unique = {builtin.implementation: builtin for builtin in builtins}.values()
    is_repeatable = lambda builtin: not builtin.effects & (Effect.STATE | Effect.READS_FILES)  # noqa: E731
    return [item for item in unique if patterns.get_patterns(item) and is_repeatable(item)]


def list_choices(position, parameter, variant):
    if not parameter.name:
        return [
            repr(parameter.constant).replace("inf", "Inf")
            if parameter.constant != "inf"
            else "'inf'"
        ]
    if parameter.name == "axis":
        return ["1", "2", "3"]
    is_varied = "as_int" not in parameter.modifiers and parameter.alternatives != ["int"]
    shapes = [shape for word in parameter.alternatives for shape in SHAPES.get(word, [word])]
    return [
        (variant if is_varied and shape in NDIMS else "{}").format(SAMPLES[shape][position % 2])
        for shape in shapes
        if shape in SAMPLES
    ]


def generate_cases(builtin):
    for pattern in patterns.get_patterns(builtin):
        nargout = patterns.get_tuple_length(pattern) or len(patterns.get_templates(pattern))
        if pattern.example:
            yield Case(builtin.name, pattern.example, nargout)
            continue
        parameters = list(enumerate(patterns.parse_parameters(pattern.parameters)))
        for variant in VARIANTS:
            choices = [list_choices(*parameter, variant) for parameter in parameters]
            step = 1 if variant == VARIANTS[1] else 3
            for arguments in itertools.islice(itertools.product(*choices), 0, None, step):
                yield Case(builtin.name, ", ".join(arguments), nargout)


@pytest.fixture(scope="module")
def octave_results(tmp_path_factory):
    """The arguments and outputs of each case that Octave accepts."""
    directory = tmp_path_factory.mktemp("patterns")
    cases = sorted({case for item in list_declared_builtins() for case in generate_cases(item)})
    rows = "\n".join(f"'{name}', {{{arguments}}}, {nargout}" for name, arguments, nargout in cases)
    (script := directory / "evaluate_cases.m").write_text(f"""
        warning('off', 'all');
        cases = {{{rows}}};
        for k = 1:rows(cases)
          outputs = cell(1, cases{{k, 3}});
          try
            [outputs{{:}}] = feval(cases{{k, 1}}, cases{{k, 2}}{{:}});
            cases{{k, 3}} = cellfun(@(x) x(:, :, :), outputs, 'UniformOutput', false);
          catch
            cases{{k, 3}} = {{}};
          end
        end
        save('-v7', 'results.mat', 'cases');
    """)
    process = oracle.in_octave(script)
    assert process.returncode == 0, process.stderr
    path = directory / "results.mat"
    with warnings.catch_warnings(action="ignore"):
        classed = scipy.io.loadmat(path, mat_dtype=True)["cases"]  # drops imaginary parts
    stored = scipy.io.loadmat(path)["cases"]
    return {
        case: [
            list(map(to_value, classed[k, j].flat, stored[k, j].flat, strict=True)) for j in (1, 2)
        ]
        for k, case in enumerate(cases)
        if classed[k, 2].size
    }


def to_value(classed, stored):
    """A loaded array as a value of octport's runtime."""
    if classed.dtype.kind == "U":
        return "".join(classed)
    if classed.dtype == object:
        return np.vectorize(to_value, otypes=[object])(classed, stored)
    return stored if stored.dtype.kind == "c" else classed


def to_argument(name, value):
    """The argument, and the Python value that its name stands for."""
    exact = get_exact_type(value)
    representation = r.get_representation(exact)
    if representation.kind is Kind.CELL:
        value = list(value.flat)
    elif representation.kind is Kind.NUMERIC:
        if representation.dtype == "float" and exact.is_integer_valued and np.isfinite(value).all():
            representation, value = representation.with_dtype("int"), value.astype(int)
        ndim = NDIMS.get(representation.shape, 1)
        value = value.item() if ndim == 0 else value.ravel() if ndim == 1 else value
    return TypedExpression(py.atom(name), representation, exact, exact), value


def make_call(case, arguments, outputs, is_script, style):
    function = ir.Function(None, "script" if is_script else "function", "f", ir.Node())
    context = types.SimpleNamespace(
        function=function,
        style=style,
        is_closed=is_script,
        is_in_loop=is_script,
        is_polymorphic=not is_script,
        observations=Observations(),
        bind=lambda value, name: value,
    )
    observed = [*map(get_exact_type, outputs)]
    is_used = [True] * case.nargout
    return Call(context, case.name, arguments, case.nargout, None, [], observed, is_used)


def evaluate_result(result, namespace):
    """Each output's value and representation."""
    if isinstance(result, Outputs):
        return zip(
            eval(format_expression(result.code), namespace), result.representations, strict=True
        )
    values = result if isinstance(result, list) else [result]
    return [
        (eval(format_expression(value.code), namespace), value.representation) for value in values
    ]


def assert_same_value(actual, representation, expected):
    if representation.kind is not Kind.NUMERIC:
        assert actual == (expected if isinstance(expected, str) else list(expected.flat))
        return
    assert np.ndim(actual) == NDIMS[representation.shape]
    assert not isinstance(actual, list) and (np.isscalar(actual) or actual.ndim)
    assert np.asarray(actual).dtype.kind in DTYPE_KINDS[representation.dtype]
    assert (representation.dtype == "bool") == (expected.dtype == bool)
    actual = np.reshape(actual, (-1, 1)) if representation.shape is Shape.COLUMN else actual
    actual, expected = np.atleast_3d(np.atleast_2d(actual)), np.atleast_3d(expected)
    if actual.size or expected.size:
        assert actual.shape == expected.shape
        np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-12)


@pytest.mark.skipif(not oracle.is_octave_7(), reason="the forms follow Octave 7")
@pytest.mark.parametrize("builtin", list_declared_builtins(), ids=lambda builtin: builtin.name)
def test_patterns_match_octave(builtin, octave_results, libraries):
    declared = patterns.get_patterns(builtin)
    examples = {
        pattern.example for pattern in declared if pattern.style
    }  # of what IDIOMATIC misses
    used, failures = set(), []
    for case in sorted(set(generate_cases(builtin)) & octave_results.keys()):
        inputs, outputs = octave_results[case]
        pairs = [to_argument(f"argument{k}", value) for k, value in enumerate(inputs)]
        namespace = libraries | {argument.code.text: value for argument, value in pairs}
        modes = [(False, Style.IDIOMATIC), (True, Style.IDIOMATIC)]
        if any(pattern.style for pattern in declared):
            modes = [(False, Style.HELPERS), *modes[: 2 * (case.arguments not in examples)]]
        calls = [make_call(case, [x for x, _ in pairs], outputs, *mode) for mode in modes]
        matches = {m.pattern: m for call in calls if (m := patterns.find_match(call, declared))}
        used |= matches.keys()
        for pattern, match in matches.items():
            try:
                with warnings.catch_warnings(action="ignore"):
                    results = evaluate_result(patterns.emit_match(match), namespace)
                for (actual, representation), expected in zip(results, outputs, strict=True):
                    assert_same_value(actual, representation, expected)
            except Exception as error:
                failures.append(f"{case.name}({case.arguments}) as {pattern.template}: {error!r}")
    assert not failures, "\n".join(failures)
    unused = [pattern for pattern in declared if pattern not in used]
    assert not [pattern for pattern in unused if pattern.parameters != "x: array"], unused


@pytest.fixture(scope="module")
def libraries():
    helpers = types.ModuleType("octave_compat")
    exec(compat.render_helpers(compat.load_helpers()), vars(helpers))
    modules = {name: __import__(name) for name in "itertools math os re scipy time".split()}
    return modules | {"np": np, "octave_compat": helpers}
