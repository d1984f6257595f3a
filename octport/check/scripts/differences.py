"""One run of a port against Octave's: variables, printed text, figures and files."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from octport.check.results import Finding, Verdict, get_worst_verdict
from octport.check.rounding import is_step_noise
from octport.check.scripts import figures
from octport.check.scripts.execution_trace import FigureSnapshot
from octport.check.scripts.figure_matching import Additions, compare_figure_data
from octport.check.scripts.files import compare_files
from octport.check.scripts.port_execution import PortRun
from octport.check.scripts.recording import Recording
from octport.check.scripts.source_analysis import SourceAnalysis
from octport.check.scripts.spread import compare_with_runs
from octport.check.scripts.text import NUMBER, align_last_digits, compare_text
from octport.check.scripts.text_displays import compare_outside_displays
from octport.check.scripts.text_values import (
    PrintedText,
    compare_text_values,
    count_computed_numbers,
)
from octport.check.scripts.text_words import PrintedWords, compare_words
from octport.check.scripts.variables import VariableComparison

_TEXT = "printed text"
_MAX_LISTED_NAMES = 12


@dataclass
class Differences:
    findings: list[Finding] = field(default_factory=list)
    is_exact: bool = True
    compared: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        best = Verdict.IDENTICAL if self.is_exact else Verdict.CLOSE
        return get_worst_verdict([best, *(finding.verdict for finding in self.findings)])

    @property
    def mismatches(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict is Verdict.DIFFERS]

    def add_note(self, text: str, names: list[str]) -> None:
        if names:
            omitted = len(names) - _MAX_LISTED_NAMES
            suffix = f" and {omitted} more" if omitted > 0 else ""
            self.notes.append(f"{text}: {', '.join(names[:_MAX_LISTED_NAMES])}{suffix}")


def find_differences(
    actual: PortRun, expected: Recording, analysis: SourceAnalysis, runs: Sequence[Recording] = ()
) -> Differences:
    """`runs` are Octave's perturbed runs, whose spread can explain a difference."""
    differences = Differences(list(map(copy, actual.findings)))
    variables = VariableComparison(actual, expected, analysis, runs)
    variables.compare(bool(expected.snapshots or expected.files or NUMBER.search(expected.printed)))
    differences.findings += variables.findings
    differences.is_exact = variables.is_exact and actual.printed == expected.printed
    differences.compared["variable"] = variables.count
    for text, names in variables.notes.items():
        differences.add_note(text, names)
    texts = [run.printed for run in runs]
    _compare_printed(
        differences, actual.printed, expected.printed, texts, analysis, variables.verified_values
    )
    _compare_figures(differences, actual, expected, analysis, runs)
    # A diary repeats the printed text, and Octave's stays empty as that is captured.
    actual_files, expected_files = (
        {name: data for name, data in run.files.items() if name not in analysis.diary_names}
        for run in (actual, expected)
    )
    differences.findings += compare_files(
        actual_files,
        expected_files,
        expected.figure_files,
        [run.files for run in runs],
        analysis.policy,
    )
    differences.compared |= {"file": len(expected_files), "solver call": actual.solver_call_count}
    answers = [repr(str(answer)) for answer in expected.logs.get("input", [])]
    differences.add_note("input was answered with", answers)
    has_results = expected.variables.keys() - {"ans"} or expected.printed.strip()
    if answers and not has_results and actual.input_call_count == len(answers):
        differences.compared["input call"] = len(answers)  # all that a replacement of `pause` does
    return differences


def remove_step_noise(actual: PortRun, expected: Recording) -> None:
    """Once every call has agreed, give `actual` Octave's values where they are almost equal.

    Any noise can change a last printed digit, and a perturbed run need not happen to do so.
    """
    actual.printed = align_last_digits(actual.printed, expected.printed)
    pairs = [(actual.variables, expected.variables)]
    frames = figures.get_frames(expected.snapshots)
    for name, figure in figures.get_frames(actual.snapshots).items():
        if name in frames:
            children = map(figures.list_children, (figure, frames[name]))
            pairs += zip(*children, strict=False)
    for actual_values, expected_values in pairs:
        for name in actual_values.keys() & expected_values.keys():
            if is_step_noise(actual_values[name], expected_values[name]):
                actual_values[name] = expected_values[name]


def _compare_printed(
    differences: Differences,
    actual: str,
    expected: str,
    runs: list[str],
    analysis: SourceAnalysis,
    verified_values: list[float],
) -> None:
    actual, expected, *runs = map(analysis.normalize_text, (actual, expected, *runs))
    findings = compare_text(actual, expected, _TEXT, runs)
    differences.compared["printed line"] = len(expected.splitlines())
    is_mismatch = not all(finding.verdict.passes for finding in findings)
    if is_mismatch and analysis.policy.allows_other_text_layout:
        expected_text = PrintedText(expected, analysis.octave_literals, tuple(runs))
        value_findings = compare_text_values(
            PrintedText(actual, analysis.python_literals), expected_text, _TEXT, verified_values
        )
        # With the same layout, the comparison by lines describes a mismatch better.
        has_same_layout = NUMBER.sub("#", actual) == NUMBER.sub("#", expected)
        if not has_same_layout or Differences(value_findings).verdict is not Verdict.DIFFERS:
            findings = value_findings + compare_words(
                PrintedWords(actual, analysis.python_messages),
                PrintedWords(expected, analysis.octave_messages),
                _TEXT,
            )
            number_count = count_computed_numbers(expected_text)
            differences.compared |= {"printed line": 0, "printed number": number_count}
            differences.notes.append(
                "of the printed text, the numbers and the words that depend on the data were "
                "compared, but not the layout or the constant wording"
            )
    elif is_mismatch and analysis.may_have_other_displays(expected):
        findings = compare_text_values(
            PrintedText(actual, analysis.python_literals),
            PrintedText(expected, analysis.octave_literals, tuple(runs)),
            _TEXT,
            verified_values,
        )
        findings += compare_outside_displays(actual, expected, analysis.printed_lines, _TEXT, runs)
    differences.findings += findings


def _compare_figures(
    differences: Differences,
    actual: PortRun,
    expected: Recording,
    analysis: SourceAnalysis,
    runs: Sequence[Recording],
) -> None:
    snapshots, perturbed = actual.snapshots, [run.snapshots for run in runs]
    if expected.snapshot_limit:
        differences.notes.append(
            f"of its many views of figures, the first {expected.snapshot_limit} were compared"
        )
    differences.compared["figure"] = len(figures.get_final_frames(expected.snapshots))
    if analysis.policy.allows_other_figure_style or analysis.uses_pyplot:
        # A notebook does not show a figure that a later cell adds to.
        is_strict = analysis.policy.entry and not analysis.is_notebook
        differences.findings += compare_figure_data(
            snapshots,
            expected.snapshots,
            perturbed,
            is_complete=not expected.snapshot_limit,
            additions=Additions.NONE if is_strict else Additions.DECORATIONS,
        )
        if snapshots or expected.snapshots:
            differences.is_exact = False
            differences.notes.append(
                "of the figures, the data, labels, legends and scales were compared, but not the "
                "styles or the layout"
            )
    else:
        if expected.has_stopped_plotting:
            snapshots = [snapshot for snapshot in snapshots if snapshot.event != "end"]
        _compare_figure_properties(differences, snapshots, expected.snapshots, perturbed)


def _compare_figure_properties(
    differences: Differences,
    actual: Sequence[FigureSnapshot],
    expected: Sequence[FigureSnapshot],
    runs: Sequence[Sequence[FigureSnapshot]],
) -> None:
    """Stops at the first mismatch, which later frames would repeat."""
    actual_frames, expected_frames, *run_frames = map(figures.get_frames, (actual, expected, *runs))
    for name in expected_frames | actual_frames:
        if name not in actual_frames or name not in expected_frames:
            side = "Python" if name in actual_frames else "Octave"
            differences.findings.append(Finding(name, f"only {side} shows it"))
            return
        actual_properties, expected_properties, *run_properties = (
            figures.get_properties(frames[name])
            for frames in (actual_frames, expected_frames, *run_frames)
            if name in frames
        )
        for key in expected_properties | actual_properties:
            if key not in expected_properties and key.endswith("lim"):
                continue  # versions of Octave differ in the limits that their own plots choose
            if key not in actual_properties or key not in expected_properties:
                side = "Python" if key in actual_properties else "Octave"
                differences.findings.append(Finding(f"{name}, {key}", f"only {side} sets it"))
                return
            perturbed = [properties[key] for properties in run_properties if key in properties]
            comparison = compare_with_runs(
                actual_properties[key], expected_properties[key], f"{name}, {key}", perturbed
            )
            differences.findings += comparison.findings
            differences.is_exact &= comparison.exact
            if not comparison.verdict.passes:
                return
