"""From a script and its port to a result."""

import time
from collections.abc import Sequence
from pathlib import Path

from octport.bridge import CallError
from octport.check.manifest import list_entries
from octport.check.oracle import OCTAVE, Oracle
from octport.check.policy import ComparisonPolicy
from octport.check.results import FigurePair, Finding, Picture, Result, Verdict
from octport.check.scripts import figures
from octport.check.scripts.call_mismatches import find_first_wrong_assignment
from octport.check.scripts.investigation import Investigation
from octport.check.scripts.port_execution import PortRun
from octport.check.scripts.recording import Recording
from octport.check.scripts.runner import ScriptRunner
from octport.check.violations import report_violation

_MAX_FINDINGS = 12


def check_script(
    m_file: Path,
    port: Path,
    timeout: float,
    policy: ComparisonPolicy | None = None,
    oracle: Oracle = OCTAVE,
    explains_errors: bool = True,
) -> Result:
    """Run a script in Octave and its port in Python, each within `timeout` seconds, and compare.

    With `explains_errors`, a port that raises runs again, to find an earlier wrong value.
    """
    start_time = time.monotonic()
    runner = ScriptRunner(m_file.resolve(), port.resolve(), timeout, policy, oracle)
    result = _check_pair(runner, explains_errors)
    result.source, result.port, result.seconds = m_file, port, time.monotonic() - start_time
    return result


def check_through_scripts(
    source: Path, port: Path, script_names: Sequence[str], kind: str, timeout: float
) -> Result:
    """The verdict on a migrated file that cannot run on its own, but does in the named scripts."""
    ports = {entry.source_name: entry.find_file(port.parent) for entry in list_entries(port.parent)}
    results = [
        check_script(source.with_name(name), ports[name], timeout)
        for name in script_names
        if name in ports and ports[name].is_file()
    ]
    if not results:
        reason = f"it is checked through {script_names[0]}, which has no port"
        return Result(source, port, Verdict.UNCHECKED, reason, kind)
    if all(
        item.verdict.passes and (port.name, kind) not in item.executed_files for item in results
    ):
        reason = f"it is checked through {results[0].name}, whose port does not call it"
        return Result(source, port, Verdict.UNCHECKED, reason, kind)
    worst = max(results, key=lambda result: list(Verdict).index(result.verdict))
    reason = f"as called by {worst.name}" + (f": {worst.reason}" if worst.reason else "")
    return Result(source, port, worst.verdict, reason, kind, compared=worst.compared)


def _check_pair(runner: ScriptRunner, explains_errors: bool) -> Result:
    script, port, expected = runner.script, runner.port, runner.expected
    if expected.violations:
        return report_violation(script, port, expected.violations[0])
    if expected.error:
        return _report_octave_error(script, port, expected.error)
    actual = runner.run_port()
    if actual.violations:
        return report_violation(script, port, actual.violations[0])
    if actual.error:
        return _report_port_error(runner, actual, explains_errors)
    differences = runner.compare(actual)
    if differences.mismatches:
        differences = Investigation(runner).explain_differences(actual, differences)
    verdict = differences.verdict
    findings = [finding for finding in differences.findings if finding.verdict is verdict]
    findings = (findings if not verdict.passes else differences.findings)[:_MAX_FINDINGS]
    result = Result(script, port, verdict, findings=findings, compared=differences.compared)
    result.notes, result.figures = differences.notes, _pair_figures(actual, expected)
    analysis, result.executed_files = runner.analysis, actual.executed_files
    has_own_draws = analysis.policy.allows_python_libraries and analysis.uses_python_random
    if verdict is Verdict.DIFFERS and has_own_draws and actual.has_unused_draws:
        result.verdict = Verdict.UNCHECKED
        result.reason = "the port draws random numbers in a way that cannot be given Octave's"
    elif verdict.passes and not (any(differences.compared.values()) or _is_empty_migration(runner)):
        result.verdict = Verdict.UNCHECKED
        result.reason = "no result could be compared, as a variable, text, figure or file"
    elif findings:
        first = findings[0]
        location = f" ({(first.file or script).name}:{first.line})" if first.line else ""
        result.reason = f"{first.subject}{location}: {first.message.splitlines()[0]}"
    return result


def _is_empty_migration(runner: ScriptRunner) -> bool:
    """Whether a migrated script has no results because its source has none, as with comments."""
    analysis = runner.analysis
    has_results = runner.expected.variables or analysis.defines_functions
    return bool(analysis.policy.entry) and not has_results


def _report_octave_error(script: Path, port: Path, error: Exception) -> Result:
    reason = str(error).strip().splitlines()[0]
    result = Result(script, port, Verdict.UNCHECKED, reason)
    if isinstance(error, CallError):
        file = error.file and script.with_name(error.file.name)
        result.reason = f"Octave cannot run it: {reason}"
        result.findings = [
            Finding("Octave", error.message, Verdict.UNCHECKED, file=file, line=error.line)
        ]
    return result


def _report_port_error(runner: ScriptRunner, actual: PortRun, is_explained: bool) -> Result:
    findings = [Finding("the port", actual.error, Verdict.FAILED)]
    if is_explained and actual.variables:  # it may have gone wrong before it raised
        lockstep = runner.run_port(runner.expected.calls)
        findings += find_first_wrong_assignment(lockstep, runner.expected, runner.analysis, [])
    reason = actual.error.strip().splitlines()[0].removeprefix("error: ")
    return Result(
        runner.script, runner.port, Verdict.FAILED, f"the port: {reason}", findings=findings
    )


def _pair_figures(actual: PortRun, expected: Recording) -> list[FigurePair]:
    sides = [figures.get_final_frames(run.snapshots) for run in (expected, actual)]
    return [
        FigurePair(name, *(Picture(side[name]) if name in side else None for side in sides))
        for name in sides[0] | sides[1]
    ]
