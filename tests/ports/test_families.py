"""Each builtin with a NumPy spelling or a shape rule: Octave, the runtime and the port agree."""

import pytest

from tests import oracle
from tests.forked import run_octport
from tests.ports.differential import is_same_text
from tests.ports.programs import FUNCTIONS

INPUTS = [
    *("0.5", "3", "-2.5", "[1 0 4]", "[0.25; 2; 9]", "[1 2; 3 5]", "[-1.5 2; 0 -3]"),
    *("[]", "zeros(0, 1)", "zeros(1, 0)", "[true false true]", "[1 NaN 3]", "[NaN; NaN]"),
]
REDUCTIONS = ("sum", "prod", "mean", "any", "all")
FAMILIES = {
    "elementwise": (
        "exp log log2 log10 sqrt sin cos tan asin acos atan sinh cosh tanh sind cosd tand "
        "sec csc cot deg2rad rad2deg gamma erf floor ceil fix round sign isnan isinf isfinite abs"
    ).split(),
    "reductions": [
        *REDUCTIONS,
        *(f"{name}(#, {dim})" for name in REDUCTIONS for dim in (1, 2)),
        *("max", "min", "max(#, 1)", "min(#, [], 2)", "sum(sum(#))", "mean((#)(:))", "cumsum"),
        *(
            "std",
            "var",
            "sumsq",
            "find",
            "sort",
            "unique",
            "mod(double(#), 2)",
            "rem(double(#), 2)",
        ),
    ],
    "shapes": [
        *("size", "size(#, 1)", "size(#, 2)", "numel", "length", "rows", "columns", "isempty"),
        *("zeros(size(#))", "ones(numel(#), 2)", "eye(rows(#))", "reshape(#, numel(#), 1)"),
        *("repmat(#, 2, 1)", "diag", "tril", "fliplr", "double", "bsxfun(@plus, #, [1; 2]')"),
    ],
    "algebra": ["pinv(double(#))", "norm(double(#))", "det(double(#))", "svd(double(#))"],
}


def script(calls, through_eval):
    # Arithmetic on the result shows a wrong fact about it, as well as a wrong value.
    lines = ["1;", FUNCTIONS]
    for number, call in enumerate(calls):
        value = f"eval('{call.replace(chr(39), chr(39) * 2)}')" if through_eval else call
        shown = (
            f"y = {value}; report('{number}', y); report('{number}', [size(y' * y), y(:)' > 0]);"
        )
        lines.append(f"try, {shown} catch, disp('{number} refused'); end")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("family", FAMILIES)
def test_octave_runtime_and_numpy_spelling_agree(family, tmp_path):
    forms = [form if "#" in form else form + "(#)" for form in FAMILIES[family]]
    calls = [form.replace("#", value) for form in forms for value in INPUTS]
    if not oracle.is_octave_7():
        calls = [call for call in calls if call not in ("mean(zeros(1, 0))", "mean([], 1)")]
    (tmp_path / "native.m").write_text(script(calls, through_eval=False))
    (tmp_path / "generic.m").write_text(script(calls, through_eval=True))

    def by_call(done):
        assert done.returncode == 0, done.stderr.decode()
        found = dict.fromkeys(calls, "")
        for line in filter(None, oracle.lines(done.stdout)):
            number, text = line.split(" ", 1)
            found[calls[int(number)]] += text + " "
        return found

    expected = by_call(oracle.in_octave(tmp_path / "native.m"))
    accepted = [call for call in calls if "refused" not in expected[call]]
    assert len(accepted) > len(calls) / 2
    # Cold code under `run` has few native forms. Without its source, the port runs as written.
    assert run_octport("port", tmp_path / "native.m").returncode == 0
    (tmp_path / "native.m").unlink()
    for name in ("native.py", "generic.m"):
        actual = by_call(run_octport("run", tmp_path / name))
        wrong = [
            f"{name}: {call} is {expected[call]}, not {actual[call]}"
            for call in accepted
            if not is_same_text(expected[call], actual[call])
        ]
        assert not wrong, "\n".join(wrong)


def test_results_that_the_translator_takes_for_fresh_share_no_memory(tmp_path):
    forms = [form for family in FAMILIES.values() for form in family]
    forms += [
        "# ^ 1",
        "# * 1",
        "# + 0",
        "# .^ 1",
        "[#; []]",
        "sum(#, 3)",
        "max(#, [], 3)",
        "cumsum(#, 3)",
    ]
    forms += [
        "real",
        "median(#, 3)",
        "inv",
        "meshgrid",
        "polyval([1 0], #)",
        "kron(#, 1)",
        "conv(#, 1)",
        "rref",
    ]
    calls = [(form if "#" in form else form + "(#)").replace("#", "x") for form in forms]
    lines = [
        f"try, x = {value}; y = {call}; y(1) = 77; if x(1) == 77, disp({number}), end, end"
        for value in ("[1 2; 3 5]", "[1; 2]")
        for number, call in enumerate(calls)
    ]
    (tmp_path / "s.m").write_text("\n".join([*lines, "disp('done')"]))
    *shared, last = run_octport("run", tmp_path / "s.m").stdout.decode().split()
    assert ([calls[int(number)] for number in shared], last) == ([], "done")
