"""Functions with side effects: they plot, draw random numbers, solve, write files or keep state.

Their cases become a script on each side, and the script checker does the rest: it gives the port
Octave's draws, clock and solver results, and compares figures and files.
"""

import pickle
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from octport.bridge import Call
from octport.check.functions.cases import Case, InputCategory
from octport.check.functions.conventions import Convention
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.exclusions import CaseResult, find_new_anomalies
from octport.check.functions.explain import build_failing_input
from octport.check.functions.literals import format_octave_arguments
from octport.check.functions.locate import has_accidental_broadcast
from octport.check.functions.octave_side import compute_digest
from octport.check.functions.port_side import Target
from octport.check.functions.signature import Signature
from octport.check.functions.verdict import build_failing_result, evaluate_cases, summarize_cases
from octport.check.manifest import ManifestEntry
from octport.check.results import Result, Verdict
from octport.check.scripts import check_script, stubs
from octport.check.scripts.plot_stubs import is_plotting
from octport.runtime.spelling import variable_name
from octport.runtime.values import cell_array
from octport.sandbox import Sandbox

_NONDETERMINISTIC_FUNCTIONS = {*stubs.DRAWS, *stubs.CLOCKS, "randi", "randperm", "input"}
_FILE_WRITERS = {"save", "fopen", "csvwrite", "dlmwrite", "imwrite"}
_DRIVER_NAME = "calls_to_check"
_DRIVER_LOCATION = re.compile(rf" \((called from )?{_DRIVER_NAME}\.m:\d+\)")
_COPY_FILE_TEMPLATE = (
    "try, octport_text = fileread ({}); octport_copy = fopen ({}, 'w'); "
    "fwrite (octport_copy, octport_text); fclose (octport_copy); end"
)
_MAX_RERUN_COUNT = 3
_MAX_FILE_COUNT = 10


def has_plots(signature: Signature) -> bool:
    return any(map(is_plotting, signature.called_names))


def is_nondeterministic(signature: Signature) -> bool:
    """Whether the arguments alone do not determine the results."""
    return bool(signature.called_names & _NONDETERMINISTIC_FUNCTIONS) or signature.has_state


def has_effects(signature: Signature) -> bool:
    names = signature.called_names & {*_FILE_WRITERS, *stubs.SOLVERS}
    return bool(names) or is_nondeterministic(signature) or has_plots(signature)


def get_max_case_count(signature: Signature) -> int:
    """Of real calls, and as many of variations. Figures and solvers are slow."""
    return 2 if has_plots(signature) else 4 if signature.called_names & set(stubs.SOLVERS) else 20


def decide_by_script(test: DifferentialTest, cases: Sequence[Case]) -> Result:
    """Plain calls show which conventions the port accepts at all; a script then judges each."""
    cases = [case for case in cases if _is_in_domain(test, case)]
    rejected: dict[Convention, list[CaseResult]] = {}
    broadcasting: dict[Convention, list[CaseResult]] = {}
    first_failure: tuple[Result, list[CaseResult], Convention] | None = None
    for convention in test.list_conventions(cases):
        results = _call_without_comparing(test, cases, convention)
        if results[-1].is_wrong:
            rejected[convention] = results
            if results[-1].is_wrong_in_any_convention or results[-1].has_timed_out:
                break
        elif has_accidental_broadcast(test, cases[0], convention):
            broadcasting[convention] = results  # a last resort
        elif (result := _check_as_script(test, results, convention)).verdict.passes:
            return result
        elif first_failure is None:
            first_failure = result, results, convention
        elif (
            result.reason == first_failure[0].reason
            or convention.ints
            or not test.octave.remaining_seconds
        ):
            break
    for convention, results in list(broadcasting.items())[:1]:
        if (result := _check_as_script(test, results, convention)).verdict.passes:
            return result
        first_failure = first_failure or (result, results, convention)
    if first_failure:
        return _isolate_failing_case(test, *first_failure)
    convention = max(rejected, key=lambda option: len(rejected[option]))
    return build_failing_result(test, rejected[convention], convention, shrinks=False)


def _is_in_domain(test: DifferentialTest, case: Case) -> bool:
    """A script has one verdict, so it cannot skip a case afterwards."""
    if case.is_real or test.octave.expects_error(case) or test.policy.is_generated:
        return True
    return case.category < InputCategory.UNUSUAL_SHAPE and not find_new_anomalies(test.octave, case)


def _call_without_comparing(
    test: DifferentialTest, cases: Sequence[Case], convention: Convention
) -> list[CaseResult]:
    if "input" in test.signature.called_names:  # only the script checker can answer the prompts
        return [CaseResult(case) for case in cases if case in test.octave.outcomes]
    return evaluate_cases(test, cases, convention, compares_values=False)


def _check_as_script(
    test: DifferentialTest, results: list[CaseResult], convention: Convention
) -> Result:
    summary, signature = summarize_cases(test, results, convention), test.signature
    if summary.verdict is Verdict.UNCHECKED:
        return summary
    assert test.port_file
    policy, oracle = test.policy, test.octave.sessions.oracle
    if policy.entry:  # the driver's variables are the function's outputs
        policy = replace(policy, entry=ManifestEntry("", "", policy.entry.level))
    with Sandbox(signature.path.parent, test.port_file.parent) as sandbox:
        port = sandbox.working_directory / f"{_DRIVER_NAME}.py"
        driver = _write_drivers(test, _get_script_cases(test, results), convention, port)
        timeout = max(test.octave.remaining_seconds, test.octave.timeout / 4)
        script_result = check_script(driver, port, timeout, policy, oracle, test.explains_failures)
    for finding in script_result.findings:
        finding.message = _DRIVER_LOCATION.sub("", finding.message)
        if finding.file and finding.file.name != driver.name:
            finding.file = signature.path.with_name(finding.file.name)
        else:
            is_output = finding.subject in signature.outputs
            finding.line = signature.find_last_assignment(finding.subject) if is_output else None
            finding.file = finding.port_line = None
    summary.verdict, summary.figures = script_result.verdict, script_result.figures
    # Each call gives much the same evidence for a pass.
    summary.findings = script_result.findings[: 1 if summary.verdict.passes else None]
    summary.reason = _DRIVER_LOCATION.sub("", script_result.reason)
    summary.notes += script_result.notes
    for noun in ("figure", "file", "solver call"):
        summary.compared[noun] = script_result.compared.get(noun, 0)
    return summary


def _get_script_cases(test: DifferentialTest, results: list[CaseResult]) -> list[Case]:
    return [
        result.case
        for result in results
        if not result.skip_reason and result.case in test.octave.outcomes
    ]


def _isolate_failing_case(
    test: DifferentialTest, summary: Result, results: list[CaseResult], convention: Convention
) -> Result:
    """The result for one case that fails by itself, if one does."""
    if summary.verdict is Verdict.UNCHECKED or not test.explains_failures:
        return summary
    cases = _get_script_cases(test, results)
    numbers = re.findall(r"_(\d+)\b", " ".join(finding.subject for finding in summary.findings))
    named_cases = [cases[int(number) - 1] for number in numbers if 0 < int(number) <= len(cases)]
    for case in (named_cases or cases)[:_MAX_RERUN_COUNT]:
        result = summary
        if len(cases) > 1:
            if not test.octave.remaining_seconds:
                break
            real_case = replace(
                case, category=InputCategory.REAL, nargout=test.octave.get_nargout(case)
            )
            test.octave.outcomes[real_case] = test.octave.outcomes[case]
            result = _check_as_script(test, [CaseResult(real_case)], convention)
        if result.verdict is summary.verdict:
            result.compared, result.unreached_lines = summary.compared, summary.unreached_lines
            result.notes = summary.notes
            result.failing_input = build_failing_input(test, case, convention)
            return result
    return summary


def _write_drivers(
    test: DifferentialTest, cases: list[Case], convention: Convention, port: Path
) -> Path:
    """Write the Python script `port`, and an Octave script, whose path is returned."""
    signature, target, octave = test.signature, test.port, test.octave
    assert isinstance(target, Target)
    if not target.module:
        target = target._replace(file=Path(target.file.name), root=Path())
    module_names = filter(str.isidentifier, (target.file.stem, signature.name))
    octave_lines = [f'octport_cases = load ("{_DRIVER_NAME}.bin").octport_cases;']
    python_lines = [
        f"from {__package__}.driver import PortDriver as _PortDriver",
        "if False:  # shows the script checker which source to read",
        *(f"    import {name}" for name in module_names),
        f'_driver = _PortDriver("{_DRIVER_NAME}.pickle")',
    ]
    writes_files = signature.called_names & _FILE_WRITERS
    written_files = octave.sessions.list_written_files()[:_MAX_FILE_COUNT] if writes_files else []
    for number, case in enumerate(cases, 1):
        nargout = octave.get_nargout(case)
        names = [*signature.named_outputs, *(f"output{k + 1}" for k in range(nargout))][:nargout]
        names = [f"{name}_{number}" if len(cases) > 1 else name for name in names]
        targets = f"[{', '.join(names)}] = " if names else ""
        octave_lines.append(f"{targets}{signature.name} (octport_cases{{{number}}}{{:}});")
        python_lines.append(
            f"[{', '.join(map(variable_name, names))}] = _driver.call_port({number - 1})"
        )
        for file in written_files if number < len(cases) else ():  # the next call overwrites it
            paths = str(file), str(file.with_name(f"call {number} {file.name}"))
            octave_lines.append(
                _COPY_FILE_TEMPLATE.format(*(format_octave_arguments([path]) for path in paths))
            )
            python_lines.append(f"_driver.copy_file{paths!r}")
        if has_plots(signature) and number < len(cases):
            octave_lines.append("close all;")
            python_lines.append("_driver.close_figures()")
    port.write_text("\n".join([*python_lines, ""]), encoding="utf-8")
    calls = [test.build_port_call(case, convention) for case in cases]
    port.with_suffix(".pickle").write_bytes(pickle.dumps((target, calls, has_plots(signature))))
    arguments = cell_array(cell_array(case.args) for case in cases)
    directory = octave.sessions.open_driver_directory(compute_digest((octave_lines, arguments)))
    if not (driver := directory / f"{_DRIVER_NAME}.m").exists():
        data_file = octave.sessions.working_directory / f"{_DRIVER_NAME}.bin"
        option = "-binary" if octave.sessions.oracle.uses_octave else "-text"
        save = Call("octport_save_cases", (option, str(data_file), arguments), 0)
        if error := octave.sessions.octave.batch([save], octave.timeout)[0].error:
            raise error
        data_file.move_into(directory)
        driver.write_text("\n".join([*octave_lines, ""]), encoding="utf-8")
    return driver
