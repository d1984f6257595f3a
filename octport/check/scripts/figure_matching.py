"""Figures of a port that uses pyplot: each of Octave's axes needs one that shows the same data.

Styles, layout, figure numbers and subplot positions are free.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from octport.check.results import Finding, Verdict
from octport.check.rounding import compute_relative_error
from octport.check.scripts import figures
from octport.check.scripts.execution_trace import FigureSnapshot
from octport.check.scripts.spread import compare_with_runs
from octport.runtime.figures.render import tex
from octport.runtime.values import Array, Value

_SCALES = ("xscale", "yscale", "zscale")
_AUTOMATIC_LEGEND_ENTRY = re.compile(r"data\d+|@\(.*")  # `fplot` shows the text of its function
_MAX_GUIDE_LINE_POINTS = 2  # such as an axis line, which a port may add
_ROUNDING_ERROR = 1e-12  # a candidate this near needs no search for a nearer one
_TEX_SYMBOL = re.compile(r"\\(" + "|".join(sorted(tex.SYMBOLS, key=len, reverse=True)) + ")")


class Additions(Enum):
    """What the port's figures may show besides what Octave's do."""

    NONE = auto()
    DECORATIONS = auto()  # labels, guide lines, and series that Octave draws in another frame


class _Mark(NamedTuple):
    """A series, bars, a grid, an image or a text, without its style."""

    name: str
    kind: str
    data: Value
    legend_entry: str | None  # None if it is not known which entry is this mark's
    coordinates: tuple[Array, ...] = ()  # x and y of a grid, or the positions of bars
    is_named: bool = False  # it has a display name, whether a legend shows it or not


class _Axes(NamedTuple):
    name: str
    figure_number: int
    snapshot_index: int
    data: figures.Data
    marks: list[_Mark]
    sibling_count: int  # the figure's axes that have contents


def compare_figure_data(
    actual: Sequence[FigureSnapshot],
    expected: Sequence[FigureSnapshot],
    runs: Sequence[Sequence[FigureSnapshot]],
    is_complete: bool = True,
    additions: Additions = Additions.DECORATIONS,
) -> list[Finding]:
    """The frames of one figure must appear in Octave's order. Stops at the first mismatch.

    `is_complete`: whether `expected` holds all of Octave's frames.
    """
    actual_axes, expected_axes, *run_axes = (
        list(_iterate_axes(snapshots)) for snapshots in (actual, expected, *runs)
    )
    if expected_axes and not actual_axes:
        return [Finding("figures", "Octave draws, and the port draws nothing")]
    runs_by_name = [{axes.name: axes for axes in run} for run in run_axes]
    findings: list[Finding] = []
    first_snapshots: dict[int, int] = {}  # by figure number: where the port's next frame can be
    frame_starts: dict[tuple[int, int], int] = {}
    last_matches: dict[int, _Axes] = {}
    for axes in expected_axes:
        frame = (axes.figure_number, axes.snapshot_index)
        start = frame_starts.setdefault(frame, first_snapshots.get(axes.figure_number, 0))
        candidates = [other for other in actual_axes if other.snapshot_index >= start]
        match = _find_best_match(axes, candidates, additions)
        first_snapshots[axes.figure_number] = match.snapshot_index
        last_matches[axes.figure_number] = match
        perturbed = [run[axes.name] for run in runs_by_name if axes.name in run]
        findings += _compare_axes(match, axes, perturbed, additions)
        if any(finding.verdict is Verdict.DIFFERS for finding in findings):
            return findings
    if findings or not is_complete or additions is not Additions.DECORATIONS:
        return findings
    return _find_extra_series(list(last_matches.values()), expected_axes)


def _iterate_axes(snapshots: Sequence[FigureSnapshot]) -> Iterator[_Axes]:
    for snapshot_index, name, figure in figures.iterate_frames(snapshots):
        count = sum(bool(axes["children"]) for axes in figure["axes"])
        for number, axes in enumerate(figure["axes"], 1):
            if axes["children"]:
                axes_name = f"{name}, axes {number}" if len(figure["axes"]) > 1 else name
                marks = list(_iterate_marks(axes))
                yield _Axes(axes_name, figure["number"], snapshot_index, axes, marks, count)


def _find_best_match(expected: _Axes, candidates: list[_Axes], additions: Additions) -> _Axes:
    """The first exact match, or else the axes with the nearest data and then labels."""
    if additions is Additions.NONE:
        candidates = [c for c in candidates if len(c.marks) == len(expected.marks)] or candidates
    errors = []
    for candidate in candidates:
        errors.append(sum(min(_find_nearest_mark(m, candidate)[0], 2.0) for m in expected.marks))
        if errors[-1] <= _ROUNDING_ERROR and not _compare_axes(candidate, expected, [], additions):
            return candidate
    nearest = [c for c, error in zip(candidates, errors, strict=True) if error == min(errors)]
    return min(nearest, key=lambda axes: len(_compare_axes(axes, expected, [], additions)))


def _find_nearest_mark(expected: _Mark, axes: _Axes) -> tuple[float, _Mark | None]:
    """The relative error and the mark. Of equal marks, one with the right legend entry."""
    marks = [mark for mark in axes.marks if mark.kind == expected.kind]
    marks.sort(key=lambda mark: mark.name != expected.name)
    scores = []
    for mark in marks:
        scores.append((_compute_error(mark, expected), not _has_legend_entry(mark, expected)))
        if scores[-1][0] <= _ROUNDING_ERROR and not scores[-1][1]:
            return scores[-1][0], mark
    return (min(scores)[0], marks[scores.index(min(scores))]) if scores else (np.inf, None)


def _compute_error(actual: _Mark, expected: _Mark) -> float:
    if expected.kind == "text":
        return float(_normalize_label(actual.data) != _normalize_label(expected.data))
    return compute_relative_error(*_align_samples(actual, expected), 0.0)


def _align_samples(actual: _Mark, expected: _Mark) -> tuple[Value, Value]:
    """The data of both marks, at the points that they share if `fplot` chose Octave's."""
    steps = _get_sample_steps(actual, expected)
    return (
        (actual.data[:: steps[0]], expected.data[:: steps[1]])
        if steps
        else (actual.data, expected.data)
    )


def _get_sample_steps(actual: _Mark, expected: _Mark) -> tuple[int, int] | None:
    """`fplot` halves 7 equal intervals until the curve is smooth, and a port may stop elsewhere."""
    if not expected.is_named or expected.kind != "series":
        return None
    counts = len(actual.data) - 1, len(expected.data) - 1
    if counts[0] == counts[1] or any(
        count % 7 or (count // 7).bit_count() != 1 for count in counts
    ):
        return None
    spacing = np.diff(expected.data[:, 0])
    is_uniform = np.allclose(spacing, spacing[0], atol=0)
    return (counts[0] // min(counts), counts[1] // min(counts)) if is_uniform else None


def _has_legend_entry(actual: _Mark, expected: _Mark) -> bool:
    if not expected.legend_entry or actual.legend_entry is None:
        return True
    return _normalize_label(actual.legend_entry) == _normalize_label(expected.legend_entry)


def _compare_axes(
    actual: _Axes, expected: _Axes, runs: list[_Axes], additions: Additions
) -> list[Finding]:
    findings = []

    def add_mismatch(part: str, actual_text: str, expected_text: str) -> None:
        message = f"Python has {actual_text!r} and Octave has {expected_text!r}"
        findings.append(Finding(f"{expected.name}, {part}", message))

    for mark in expected.marks:
        subject = f"{expected.name}, {mark.name}"
        error, match = _find_nearest_mark(mark, actual)
        if match is None:
            return [Finding(subject, f"the port draws no {mark.kind} in these axes")]
        if mark.kind == "text":
            if error:
                add_mismatch(mark.name, match.data, mark.data)
            continue
        perturbed = [other for run in runs for other in run.marks if other.name == mark.name]
        run_data = [_align_samples(match, other)[1] for other in perturbed]
        findings += compare_with_runs(*_align_samples(match, mark), subject, run_data).findings
        is_free = (
            mark.kind == "bars"
            and additions is not Additions.NONE
            and _are_bar_positions_free(actual, mark)
        )
        coordinates = () if is_free else match.coordinates[: len(mark.coordinates)]
        for index, values in enumerate(coordinates):
            run_data = [other.coordinates[index] for other in perturbed]
            name = f"{subject}, {'xy'[index]}data"
            findings += compare_with_runs(values, mark.coordinates[index], name, run_data).findings
        if not _has_legend_entry(match, mark):
            add_mismatch(f"{mark.name}, legend", match.legend_entry or "", mark.legend_entry or "")
    for name in figures.LABELS:
        labels = [actual.data[name], *([actual.data.get("suptitle", "")] * (name == "title"))]
        label = _normalize_label(expected.data[name])
        is_hidden = name == "zlabel" and np.ravel(expected.data["view"])[1] == 90
        is_required = (label or additions is Additions.NONE) and not is_hidden
        if is_required and label not in map(_normalize_label, labels[: None if label else 1]):
            add_mismatch(name, actual.data[name], expected.data[name])
    for name in figures.TICK_LABELS:
        # Numbers may be automatic labels in the port.
        has_words = any(map(str.isalpha, "".join(expected.data[name])))
        if has_words and not _has_tick_labels(actual.data[name], expected.data[name]):
            add_mismatch(name, ", ".join(actual.data[name]), ", ".join(expected.data[name]))
    entries = set(map(_normalize_label, actual.data["legend"]))
    for entry in expected.data["legend"]:
        if _normalize_label(entry) not in {*entries, ""} and not _is_automatic(entry):
            add_mismatch("legend", ", ".join(actual.data["legend"]), entry)
    for name in _SCALES:
        if actual.data.get(name, "linear") != expected.data[name]:
            add_mismatch(name, actual.data.get(name, "linear"), expected.data[name])
    if additions is Additions.NONE and not any(f.verdict is Verdict.DIFFERS for f in findings):
        findings += _compare_contents(actual, expected, runs)
    return findings


def _compare_contents(actual: _Axes, expected: _Axes, runs: list[_Axes]) -> list[Finding]:
    """The port shows nothing else, and agrees on the limits that it sets."""
    entries = [[*map(_normalize_label, axes.data["legend"])] for axes in (actual, expected)]
    counts = {
        "plots": (len(actual.marks), len(expected.marks)),
        "axes in the figure": (actual.sibling_count, expected.sibling_count),
        "legend entries": (len({*entries[0], *entries[1], ""}), len({*entries[1], ""})),
    }
    findings = [
        Finding(
            f"{expected.name}, {subject}",
            "Python has more than Octave" if pair[0] > pair[1] else "Python has fewer than Octave",
        )
        for subject, pair in counts.items()
        if pair[0] != pair[1]
    ]
    is_fitted = any(mark.kind in ("grid", "pie") for mark in expected.marks)
    for name in () if is_fitted else ("xlim", "ylim"):
        if actual.data.get(f"{name}mode") == "manual" == expected.data[f"{name}mode"]:
            limits = [np.ravel(axes.data[name]) for axes in (actual, expected, *runs)]
            if limits[0][0] > limits[0][1]:  # a reversed axis
                limits[0] = limits[0][::-1]
            is_set = ~np.isnan(limits[0]) & np.isfinite(limits[1])
            limits = [values[is_set] for values in limits]
            subject = f"{expected.name}, {name}"
            findings += compare_with_runs(limits[0], limits[1], subject, limits[2:]).findings
    return findings


def _are_bar_positions_free(actual: _Axes, expected: _Mark) -> bool:
    """The port names its bars, or Octave only numbers them."""
    is_numbered = np.array_equal(expected.coordinates, [np.arange(len(expected.data)) + 1])
    return is_numbered or any(actual.data[name] for name in figures.TICK_LABELS)


def _has_tick_labels(actual: list[str], expected: list[str]) -> bool:
    actual, expected = (
        list(filter(None, map(_normalize_label, labels))) for labels in (actual, expected)
    )
    return actual == expected


def _find_extra_series(matches: list[_Axes], expected_axes: list[_Axes]) -> list[Finding]:
    """A series in the port's final axes that Octave draws nowhere."""
    children = [child for axes in expected_axes for child in axes.data["children"]]
    if any(child["kind"] not in ("line", "scatter", "text") for child in children):
        return []  # the port may draw such an object with lines
    for axes in matches:
        for mark in axes.marks:
            is_data = mark.kind == "series" and len(mark.data) > _MAX_GUIDE_LINE_POINTS
            if is_data and all(_find_nearest_mark(mark, other)[0] for other in expected_axes):
                return [Finding(f"{axes.name}, {mark.name}", "only Python draws this series")]
    return []


def _normalize_label(label: str) -> str:
    """TeX and matplotlib's mathtext write the same label differently."""
    label = re.sub(r"\\(?:bf|it|sl|rm|math[a-z]+)", "", tex.SETTING.sub("", label))
    label = re.sub(r"^@\([\w, ]*\)", "", label)  # `fplot` names a curve by its handle or formula
    label = _TEX_SYMBOL.sub(lambda match: tex.SYMBOLS[match[1]], label)
    return re.sub(r"[\s$\\{}]", "", label).lower()


def _is_automatic(legend_entry: str) -> bool:
    return bool(_AUTOMATIC_LEGEND_ENTRY.fullmatch(legend_entry))


def _iterate_marks(axes: figures.Data) -> Iterator[_Mark]:
    children = _merge_pie_slices(axes["children"])
    has_one_bar_series = sum(child["kind"] == "bar" for child in children) == 1
    for number, child in enumerate(children, 1):
        if (content := _get_content(child)) and np.size(content[1]) and not _is_blank(child):
            entry = child.get("displayname")
            if entry and (
                entry.rstrip() not in map(str.rstrip, axes["legend"]) or _is_automatic(entry)
            ):
                entry = ""
            coordinates = [
                figures.get_grid_coordinates(np.asarray(child[name]), name).ravel()
                for name in ("xdata", "ydata")
                if content[0] == "grid" and name in child
            ]
            if child["kind"] == "bar" and has_one_bar_series:  # a group's offsets are layout
                coordinates = [np.ravel(child["xdata"])]
            elif content[0] == "bars" and child["kind"] == "patch":
                coordinates = [np.mean(child["xdata"], axis=0)]
            name, is_named = f"{child['kind']} {number}", bool(child.get("displayname"))
            yield _Mark(name, *content, entry, tuple(coordinates), is_named)
        if child["kind"] == "errorbar" and np.size(child.get("ldata", [])):
            centers, below, above = (np.ravel(child[name]) for name in ("ydata", "ldata", "udata"))
            bounds = np.column_stack([centers - below, centers + above])
            yield _Mark(f"errorbar {number}, bounds", "error bars", bounds, None)


def _merge_pie_slices(children: list[figures.Data]) -> list[figures.Data]:
    """Octave's pie chart is a text and a sector of radius 1 for each slice."""
    patches, texts = (
        [child for child in children if child["kind"] == kind] for kind in ("patch", "text")
    )
    if not patches or not len(patches) == len(texts) == len(children) / 2:
        return children
    fractions = []
    for patch in patches:
        vertices = np.ravel(patch["xdata"]) + 1j * np.ravel(patch["ydata"])
        arc = vertices[1:] - vertices[0]
        if not arc.size or not np.allclose(np.abs(arc), 1):
            return children
        fractions.append(np.ptp(np.unwrap(np.angle(arc))) / (2 * np.pi))
    return [{"kind": "pie", "fractions": np.array(fractions)}, *texts]


def _is_blank(child: figures.Data) -> bool:
    return child["kind"] == "text" and not child["string"].strip()


def _get_content(child: figures.Data) -> tuple[str, Value] | None:
    match child["kind"]:
        case "text":
            return "text", child["string"]
        case "image":
            pixels = np.asarray(child["cdata"])
            is_rgb_bytes = pixels.ndim == 3 and pixels.dtype.kind in "iu"
            pixels = pixels / (65535 if pixels.dtype == np.uint16 else 255) ** is_rgb_bytes
            return "image", pixels.clip(0, 1) if pixels.ndim == 3 else pixels
        case "contour" | "surface":
            is_pcolor = not np.any(child["zdata"]) and "cdata" in child
            return "grid", np.asarray(child["cdata" if is_pcolor else "zdata"])
        case "pie":
            return "pie", child["fractions"]
        case "error bounds":
            return "error bars", child["bounds"]
        case "bar":
            return "bars", np.ravel(child["ydata"])
        case "patch" if _is_histogram(child):
            return "bars", child["ydata"][1]
        case "rectangle" | "hggroup" | "light":
            return None
    names = ("xdata", "ydata", "zdata", "udata", "vdata")[: 2 if child["kind"] == "errorbar" else 5]
    if not np.any(child.get("zdata", [])):  # a flat series in a 3-D axes
        names = tuple(name for name in names if name != "zdata")
    columns = [np.ravel(child[name], "F") for name in names if np.size(child.get(name, []))]
    return ("series", np.column_stack(np.broadcast_arrays(*columns))) if columns else None


def _is_histogram(patch: figures.Data) -> bool:
    heights = np.atleast_2d(patch["ydata"])
    return len(heights) == 4 and not heights[[0, 3]].any() and (heights[1] == heights[2]).all()
