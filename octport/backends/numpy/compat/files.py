"""Reading and writing files."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import TextIO

import numpy as np
import scipy.io
import scipy.io.wavfile
from numpy.typing import ArrayLike


def feof(file: TextIO) -> bool:
    """Whether no line is left to read."""
    position = file.tell()
    is_at_end = not file.readline()
    file.seek(position)
    return is_at_end


def fgetl(file: TextIO) -> str | int:
    """The next line without its newline, or -1 at the end of the file."""
    line = file.readline()
    return line.rstrip("\r\n") if line else -1


def load_variables(path: str) -> dict[str, np.ndarray]:
    """The arrays and strings in a MAT file or in Octave's text format, as from `loadmat`."""
    if Path(path).read_bytes().startswith(b"MATLAB"):
        return scipy.io.loadmat(path, mat_dtype=True)
    variables: dict[str, np.ndarray] = {}
    for entry in Path(path).read_text(errors="surrogateescape").split("# name: ")[1:]:
        name, kind, body = entry.split("\n", 2)
        rows = re.sub(r"(?m)^#.*\n", "", body).strip("\n").split("\n")
        if kind.endswith("string"):
            variables[name] = np.array(rows)
        elif kind.endswith("range"):
            start, stop, step = map(float, rows[0].split())
            variables[name] = start + step * np.arange((stop - start) / step + 1 - 1e-10)[None, :]
        else:
            variables[name] = np.loadtxt(rows, ndmin=2).astype(bool if "bool" in kind else float)
    return variables


def save_text(path: str, variables: dict[str, ArrayLike]) -> None:
    """Write strings and real 2-D arrays in Octave's text format."""
    with open(path, "w") as file:
        for name, value in variables.items():
            if isinstance(value, str):
                file.write(f"# name: {name}\n# type: string\n# elements: 1\n")
                file.write(f"# length: {len(value.encode())}\n{value}\n")
            else:
                matrix = np.atleast_2d(value)
                kind = "bool matrix" if matrix.dtype == bool else "matrix"
                file.write(f"# name: {name}\n# type: {kind}\n")
                file.write(f"# rows: {matrix.shape[0]}\n# columns: {matrix.shape[1]}\n")
                np.savetxt(file, matrix, fmt="%.17g")
            file.write("\n\n")


def audioread(path: str) -> tuple[np.ndarray, int]:
    """The samples of a WAV file between -1 and 1, 1-D for one channel, and their rate."""
    rate, samples = scipy.io.wavfile.read(path)
    if samples.dtype.kind == "f":
        return samples.astype(float), rate
    return samples / 2 ** (8 * samples.itemsize - 1) - (samples.dtype.kind == "u"), rate


def audiowrite(path: str, samples: np.ndarray, rate: float) -> None:
    """Write samples between -1 and 1 to a 16-bit WAV file."""
    levels = np.floor(np.nan_to_num(samples) * 2**15).clip(-(2**15), 2**15 - 1)
    scipy.io.wavfile.write(path, int(rate), levels.astype(np.int16))


def diary(path: str | None) -> None:
    """Append all that is printed from here on to the file `path` too. None stops that."""
    screen = sys.stdout = getattr(sys.stdout, "screen", sys.stdout)
    if path is None:
        return

    def write(text: str) -> int:
        with open(path, "a", errors="surrogateescape") as file:
            file.write(text)
        return screen.write(text)

    Path(path).touch()
    sys.stdout = SimpleNamespace(screen=screen, write=write, flush=screen.flush)
