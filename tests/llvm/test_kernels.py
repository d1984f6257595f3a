"""A kernel leaves the variables that tier 0 does, and rolls back only where a guard must fail."""

import subprocess
import sys

import numpy as np
import pytest

from octport.execution import describe_error, run_script
from octport.runtime.values import form_of, to_array

# Each of these runs to its end in one call of a kernel.
COMPILED_LOOPS = {
    "integers beyond flintmax": "n = 1; for k = 1:90, n = n * 3 + k; end",
    "negative zero": "for k = 1:3, z = -(k - k); p = (k - 3) * -2; q = ones(1, k)(1:1) * -z; end",
    "logical or double": "x = 0; for k = 1:5, if mod(k, 2), x = k > 2; end, y = x; end",
    "slices that shrink to one element and to none": """
        M = rand(4, 5); x = zeros(4, 1);
        for i = 4:-1:1
          [largest, p] = max(abs(M(i:4, i)));
          M(i, i:end) = M(i, i:end) - 0.5 * M(p, i:end);
          x(i) = M(i, end) - M(i, i + 1:min(i + 1, 4)) * x(i + 1:min(i + 1, 4));
        end""",
    "masks": """
        A = rand(5, 4);
        for k = 1:3
          A(A > 0.9) = 0; rows = A(A(:, 1) > 0.1, :); corner = A(1:k + 1, 3:-1:1); flat = A(:)';
        end""",
    "growth from an empty array in an inner loop": """
        for trial = 1:3
          row = []; column = []; table = [];
          for k = 1:trial + 1
            row(end + 1) = k; column = [column; k]; table = [table; k, -k];
          end
          total = sum(row) + max(column) + sum(table(:, 1));
        end""",
    "growth just after a read": """
        x = [1 2]; n = 2;
        for k = 1:4, last = x(n); n++; x(n) = 2 * last; x(n + 1) = x(n); end""",
    "a scalar that becomes a row": """
        X = rand(3, 2);
        for k = 1:2, total = 0; for i = 1:3, total = total + X(i, :); end, end""",
    "a variable that the first iteration lacks": """
        for k = 1:4, if k > 1, change = k - previous; end, previous = k ^ 2; end""",
    "an unsupported branch that is not taken": """
        x = 1;
        for k = 1:4, if k > 9, x = inv(x); disp(x); end, x = x / 2; end""",
    "functions, handles, fields and globals": """
        function [count, x] = halve(x, scale)
          global limit
          if nargin < 2, scale = 2; end
          for count = 1:limit
            x = x / scale;
            if x < 1, return; end
          end
        end
        function d = rotate(y), d(1, 1) = y(2); d(2, 1) = -y(1); end
        global limit
        limit = 5; options.gain = 3; f = @(x) options.gain * x; g = @rotate; y = [1; 2];
        for k = 1:4, [count, x] = halve(f(k ^ 3)); y = g(y); end""",
    "a persistent variable": """
        function total = add_weights()
          persistent weights = [1 2 3];
          total = 0;
          for k = 1:3, total += weights(k); end
        end
        total = add_weights();""",
    "ranges": """
        for k = 1:3, r = 0:0.1:k; for j = k:2, end, for x = k:-0.3:0, end, end
        empty = j; last = x;""",
    "strings": """
        text = 'a b'; kept = 'xy'; words = {'b', 'ab'};
        for k = 1:3, kept = [kept upper(text(k))]; n = strcmp(text(k), words{1}); end""",
    "while": "n = 0; while n < 50, n += randi(3); end",
    "do": "n = 0; do, n++; if n < 3, continue; end, n *= 2; until n > 50",
}
# With the runs that each takes.
ROLLED_BACK_LOOPS = {
    "stores and draws are undone": (
        """
        A = zeros(5, 1); seen = false(1, 5);
        for k = 1:5
          A(1) += rand(); seen(k) = !seen(k);
          if k == 3, label = sprintf('%d', k); end
          A(k) += randn();
        end
        after = [rand(), randn()];""",
        [("rolled back", 2), ("finished", 2)],
    ),
    "more stores than the undo log holds": (
        "v = zeros(600000, 1); for k = 1:3, v(1:1 + 599999 * (k == 2)) += 1; end",
        [("rolled back", 1), ("finished", 1)],
    ),
}
FAILING_LOOPS = {
    "bounds": "v = ones(3, 1); for k = 1:5, x = v(k); end",
    "shapes": "v = ones(3, 1); for k = 3:5, x = v + ones(k, 1); end",
    "NaN as a condition": "for k = 2:-1:0, if k / k && true, x = k; end, end",
    "undefined variable": "for k = 1:3, if k > 2, x = y; end, if k > 5, y = 1; end, end",
}


@pytest.fixture
def run_source(tmp_path, monkeypatch):
    def run(source, mode):
        monkeypatch.setenv("OCTPORT_COMPILE", mode)
        (tmp_path / "main.m").write_text(f"1;\n{source}\n")
        variables = run_script(tmp_path / "main.m", seed=1)
        types = np.ndarray | np.generic | int | float | str
        return {name: value for name, value in variables.items() if isinstance(value, types)}

    return run


def assert_identical(actual, expected):
    assert actual.keys() == expected.keys()
    for name, value in expected.items():
        arrays = to_array(actual[name]), to_array(value)
        np.testing.assert_array_equal(*arrays, name, strict=True)
        assert form_of(actual[name]) == form_of(value), name
        if arrays[0].dtype == float:
            assert np.array_equal(*map(np.signbit, arrays)), name


@pytest.mark.parametrize("name", COMPILED_LOOPS)
def test_loop_runs_without_rollback(name, run_source, kernel_runs):
    expected = run_source(COMPILED_LOOPS[name], "generic")
    assert not kernel_runs
    assert_identical(run_source(COMPILED_LOOPS[name], "always"), expected)
    assert [status for status, _ in kernel_runs] == ["finished"]


@pytest.mark.parametrize("name", ROLLED_BACK_LOOPS)
def test_rolled_back_iteration_runs_once(name, run_source, kernel_runs):
    source, expected_runs = ROLLED_BACK_LOOPS[name]
    assert_identical(run_source(source, "always"), run_source(source, "generic"))
    assert kernel_runs == expected_runs


@pytest.mark.parametrize("name", FAILING_LOOPS)
def test_error_is_that_of_tier_0(name, run_source, kernel_runs):
    descriptions = []
    for mode in ("generic", "always"):
        with pytest.raises(Exception) as raised:  # noqa: B017
            run_source(FAILING_LOOPS[name], mode)
        descriptions.append(describe_error(raised.value))
    assert descriptions[0] == descriptions[1]
    assert kernel_runs[0][0] == "rolled back" and kernel_runs[0][1] > 0


def test_long_loop_switches_midway(run_source, kernel_runs):
    assert run_source("n = 0; while n < 3e6, n = n + 1; end", "")["n"] == 3_000_000
    assert kernel_runs == [("finished", 0)]


def test_endless_kernel_can_be_interrupted(tmp_path):
    loop = "while true, n++; doubled(1) += 2; end"
    cleanup = "disp(n > 1e5 && doubled(1) == 2 * n)"
    (tmp_path / "endless.m").write_text(
        f"n = 0; doubled = [0 0];\nunwind_protect\n{loop}\nunwind_protect_cleanup\n{cleanup}\nend\n"
    )
    code = """if True:
        import _thread, pathlib, signal, sys, threading, time
        from octport.execution import run_script
        def interrupt(main):
            while sys._current_frames()[main].f_code.co_name != '_serve_request':
                time.sleep(0.01)
            _thread.interrupt_main()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt, args=[threading.get_ident()], daemon=True).start()
        try:
            run_script(pathlib.Path('endless.m'))
        except KeyboardInterrupt:
            print('interrupted')
    """
    command = [sys.executable, "-c", code]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert process.stdout == "1\ninterrupted\n", process.stderr
