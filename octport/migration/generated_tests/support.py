"""Running the project's code in a scratch copy, and comparing it with recorded results."""

import contextlib
import difflib
import io
import json
import math
import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np

__tracebackhide__ = True  # pytest shows the line of the test that failed
PROJECT = Path(__file__).parents[1]
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-6, 1e-9
NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]\d+)?)")


@contextlib.contextmanager
def enter_directory(name: str) -> Iterator[None]:
    """Work in, and import from, a copy of a directory, with seeded random numbers."""
    os.environ["MPLBACKEND"] = "Agg"
    code = b"".join(file.read_bytes() for file in (PROJECT / name).glob("*.*py*") if file.is_file())
    copied = "." if re.search(rb'"\.\.|\.parent', code) else name
    create_generator = np.random.default_rng
    with (
        tempfile.TemporaryDirectory() as scratch,
        mock.patch("numpy.random.default_rng", lambda seed=0: create_generator(seed)),
        warnings.catch_warnings(action="ignore"),
    ):
        root = Path(scratch, "project").resolve()
        ignored = shutil.ignore_patterns(".*", "__pycache__", "venv")
        shutil.copytree(PROJECT / copied, root / copied, ignore=ignored)
        modules = set(sys.modules)
        try:
            with contextlib.chdir(root / name), mock.patch("sys.path", [os.getcwd(), *sys.path]):
                yield
        finally:
            # Another directory may have modules of the same names.
            for module in sys.modules.keys() - modules:
                if (vars(sys.modules[module]).get("__file__") or "").startswith(str(root)):
                    del sys.modules[module]
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")


@contextlib.contextmanager
def capture_output(answers: str = "") -> Iterator[io.StringIO]:
    """Collect what is printed, and give the lines of `answers` to `input`."""
    with (
        contextlib.redirect_stdout(io.StringIO()) as output,
        mock.patch("sys.stdin", io.StringIO(answers)),
    ):
        yield output


def run_script(name: str, answers: str = "") -> tuple[io.StringIO, dict[str, Any]]:
    """Run a script or a notebook. Returns its output and its variables."""
    path = Path(name).resolve()
    code = path.read_text("utf-8-sig")
    if path.suffix == ".ipynb":
        cells = (cell for cell in json.loads(code)["cells"] if cell["cell_type"] == "code")
        code = "\n".join("".join(cell["source"]) for cell in cells)
        code = re.sub(r"(?m)^[%!].*", "", code)  # IPython's own commands
    variables = {"__name__": "__main__", "__file__": str(path)}
    with capture_output(answers) as output:
        try:
            exec(compile(code, path, "exec"), variables)
        except SystemExit as error:
            assert not error.code
    return output, variables


def load_recording(name: str) -> np.ndarray:
    return np.load(Path(__file__).parent / "recordings" / f"{name}.npy")


def assert_close(actual: Any, expected: Any) -> None:
    """The same shape and nearly the same values, through lists, dicts and namespaces."""
    if isinstance(expected, SimpleNamespace):
        assert_close(vars(actual), vars(expected))
    elif isinstance(expected, dict):
        assert actual.keys() == expected.keys()
        for key, value in expected.items():
            assert_close(actual[key], value)
    elif isinstance(expected, str) or expected is None:
        assert actual == expected
    elif isinstance(expected, list | tuple) and not isinstance(actual, np.ndarray):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_close(actual_item, expected_item)
    else:
        assert np.shape(actual) == np.shape(expected)
        np.testing.assert_allclose(actual, expected, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE)


def assert_statistics(array: Any, shape: tuple[int, ...], mean: float, std: float) -> None:
    """For an array that is too large to write out."""
    assert np.shape(array) == shape
    assert_close([np.mean(array), np.std(array)], [mean, std])


def assert_printed(output: io.StringIO, *lines: str) -> None:
    """Each of `lines` was printed, but for spacing and for digits that it does not show."""
    printed = output.getvalue().splitlines()
    for line in lines:
        if not any(is_same_line(other, line) for other in printed):
            nearest = difflib.get_close_matches(line, printed, n=1, cutoff=0)
            raise AssertionError(f"expected the line {line!r}; the nearest is {nearest}")


def is_same_line(actual: str, expected: str) -> bool:
    actual_parts, expected_parts = NUMBER.split(actual), NUMBER.split(expected)
    if " ".join(actual_parts[::2]).split() != " ".join(expected_parts[::2]).split():
        return False
    return len(actual_parts) == len(expected_parts) and all(
        map(is_same_number, actual_parts[1::2], expected_parts[1::2], strict=True)
    )


def is_same_number(actual: str, expected: str) -> bool:
    mantissa, _, exponent = expected.partition("e")
    decimals = mantissa.partition(".")[2]
    last_digit = float(f"1e{int(exponent or 0) - len(decimals)}") if decimals else 0
    tolerance = max(0.51 * last_digit, ABSOLUTE_TOLERANCE)
    return math.isclose(float(actual), float(expected), abs_tol=tolerance)


def summarize_plots() -> list[float]:
    """The number of coordinates and pixels in the open figures, and their mean."""
    arrays = [np.empty(0)]
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for number in pyplot.get_fignums():
            for axes in pyplot.figure(number).axes:
                arrays += [line.get_xydata() for line in axes.lines]
                arrays += [points.get_offsets() for points in axes.collections]
                arrays += [image.get_array() for image in axes.images]
    values = np.concatenate([np.ma.masked_invalid(array).compressed() for array in arrays])
    return [values.size, float(values.mean()) if values.size else 0]
