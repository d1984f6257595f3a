"""The files that a script writes, compared by their contents."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np
lazy from PIL import Image

from octport.check.policy import ComparisonPolicy
from octport.check.results import Finding
from octport.check.scripts.spread import compare_with_runs
from octport.check.scripts.text import compare_text
from octport.runtime import builtin_index, calls
from octport.runtime.errors import OctaveError
from octport.runtime.values import Value, decode

Files = dict[str, bytes | None]
# `save` writes the time and the name of the program into these.
_SAVE_HEADERS = (b"# Created by", b"# name: ", b"MATLAB 5", b"Octave-1-")
_IMAGE_SUFFIXES = (".png", ".bmp", ".tif", ".tiff", ".gif", ".jpg", ".jpeg", ".pgm", ".ppm")


def compare_files(
    actual: Files,
    expected: Files,
    figure_files: set[str],
    runs: Sequence[Files],
    policy: ComparisonPolicy,
) -> list[Finding]:
    """One of `figure_files` need only exist, in any format: figures are compared by their data."""
    figure_stems = set(map(_remove_suffix, figure_files))
    actual_stems = {_remove_suffix(name) for name, data in actual.items() if data}
    findings = []
    for name in sorted(actual.keys() | expected.keys()):
        subject, stem = f"the file {name}", _remove_suffix(name)
        actual_data, expected_data = actual.get(name), expected.get(name)
        if stem in figure_stems and (name in figure_files or name not in expected):
            if stem not in actual_stems:
                findings.append(Finding(subject, "only Octave saves this picture"))
        elif name not in expected:
            is_figure = name.lower().endswith((*_IMAGE_SUFFIXES, ".pdf", ".svg"))
            if not (policy.allows_other_figure_style and is_figure):
                findings.append(Finding(subject, "only Python changes it"))
        elif name not in actual:
            findings.append(Finding(subject, "only Octave changes it"))
        elif actual_data is None or expected_data is None:
            if actual_data is not expected_data:
                findings.append(Finding(subject, "only one side deletes it"))
        elif actual_data != expected_data:
            perturbed = [data for run in runs if (data := run.get(name))]
            findings += _compare_contents(name, actual_data, expected_data, perturbed, policy)
    return findings


def _remove_suffix(name: str) -> PurePosixPath:
    return PurePosixPath(name).with_suffix("")


def _compare_contents(
    name: str, actual: bytes, expected: bytes, runs: list[bytes], policy: ComparisonPolicy
) -> list[Finding]:
    subject, contents = f"the file {name}", [actual, expected, *runs]
    is_table = policy.allows_other_file_layout and _is_table(expected)
    try:
        if expected.startswith(_SAVE_HEADERS) or is_table:
            values = list(map(_load_values, contents))
        elif name.lower().endswith(_IMAGE_SUFFIXES):
            values = list(map(_load_pixels, contents))
        elif b"\0" in expected:
            values = [np.frombuffer(data, np.uint8) for data in contents]
        else:
            texts = [policy.normalize_text(decode(data)).replace("\r\n", "\n") for data in contents]
            return compare_text(texts[0], texts[1], subject, texts[2:])
    except (OctaveError, OSError, ValueError) as error:
        return [Finding(subject, f"the bytes differ, and it cannot be read back: {error}")]
    return compare_with_runs(values[0], values[1], subject, values[2:]).findings


def _is_table(data: bytes) -> bool:
    return bool(data.strip()) and not data.translate(None, b"0123456789+-.eE, \t\r\n")


def _load_values(data: bytes) -> Value:
    with tempfile.TemporaryDirectory(prefix="octport-") as directory:
        file = Path(directory, "saved.mat")
        file.write_bytes(data)
        return calls.call(builtin_index.get_attribute("load"), str(file))


def _load_pixels(data: bytes) -> Value:
    with Image.open(io.BytesIO(data)) as image:
        return np.asarray(image.convert("RGBA") if image.mode in ("1", "L", "P", "RGB") else image)
