"""Running random programs in Octave and in octport, and comparing their output."""

import io
import math
import os
import subprocess
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from hypothesis import HealthCheck, note, seed, settings

from octport.bridge import locate
from octport.execution import describe_error, run_script
from tests.ports import programs

ERROR, VALID = "0", "1"
END_OF_OUTPUT = "====="
VARIABLES = ", ".join([*programs.VARIABLES, "k"])
# Prints 1 for each statement that runs and keeps the values small, 0 for an error, 2 otherwise.
OCTAVE_FUNCTIONS = f"""
function is_small = has_small_values(x)
  if isstruct(x), x = {{x.f}}; end
  if iscell(x), is_small = all(cellfun(@has_small_values, x(:))); return; end
  is_small = numel(x) <= 40 && !any(abs(x(isfinite(x))) > 1e4);
end
function classify_statements(lines)
  eval(lines{{1}});
  for line = lines(2:end)
    saved = {{{VARIABLES}}};
    try
      eval(line{{1}});
      status = 2 - has_small_values({{a, b, c, d, g, s, t, q, r}});
    catch
      status = 0;
    end
    if status != 1, [{VARIABLES}] = saved{{:}}; end
    printf('%d', status);
  end
end
function run_program(path)
  try, source(path); catch, printf('error\\n'); end
end
"""


@contextmanager
def start_octave(directory):
    """Yield a function from code to its output. One process serves all examples."""
    executable = locate.require_command()
    with subprocess.Popen(
        executable.build_argv("-qf", "-H"),
        env=executable.build_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def evaluate(code):
            process.stdin.write(f"{code}\nprintf('\\n{END_OF_OUTPUT}\\n'); fflush(stdout);\n")
            process.stdin.flush()
            lines = []
            while (line := process.stdout.readline()) != END_OF_OUTPUT + "\n":
                assert line, f"Octave exited during {code}"
                lines.append(line)
            return "".join(lines).strip()

        definitions = directory / "definitions.m"
        definitions.write_text("warning('off', 'all');\n" + programs.FUNCTIONS + OCTAVE_FUNCTIONS)
        evaluate(f"source('{definitions}');")
        yield evaluate


def capture_output(script):
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()):
        try:
            run_script(script)
        except Exception as error:
            print("error")
            note(describe_error(error))
    return stdout.getvalue().strip()


def is_same_word(expected, actual):
    try:
        return expected == actual or math.isclose(
            float(expected), float(actual), rel_tol=1e-8, abs_tol=1e-12
        )
    except ValueError:
        return False


def is_same_text(expected, actual):
    expected_words, actual_words = expected.split(), actual.split()
    return len(expected_words) == len(actual_words) and all(
        map(is_same_word, expected_words, actual_words, strict=True)
    )


def assert_same_output(expected, actual):
    for lines in zip(expected.split("\n"), actual.split("\n"), strict=False):
        assert is_same_text(*lines), lines
    assert actual.count("\n") == expected.count("\n")


def classify_statements(evaluate_in_octave, setup, statements):
    """Each statement with its status in Octave, after the earlier ones that were VALID."""
    quoted = ", ".join(f'"{line}"' for line in [setup, *statements])
    statuses = evaluate_in_octave(f"classify_statements({{{quoted}}});")
    return zip(statements, statuses, strict=True)


def configure_examples(default_count):
    """Seed a Hypothesis test. OCTPORT_PROGRAMS=7:900 runs 900 examples from seed 7."""
    option = os.environ.get("OCTPORT_PROGRAMS", f"0:{default_count}")
    first_seed, count = map(int, option.split(":"))
    configure = settings(
        max_examples=count, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    return lambda test: seed(first_seed)(configure(test))
