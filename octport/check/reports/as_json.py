"""The schema of `--json`. Its keys are public: add to them, but never rename or remove one."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from octport.check.reports import count_verdicts
from octport.check.results import Entry, FailingInput, Finding, Result, get_exit_status

type JsonObject = dict[str, Any]


def to_json(results: Sequence[Result]) -> str:
    """The report as ASCII text."""
    document = {
        "status": get_exit_status(results),
        "counts": count_verdicts(results),
        "results": [_encode_result(result) for result in results],
    }
    return json.dumps(document, indent=2)


def _encode_result(result: Result) -> JsonObject:
    return {
        "name": result.name,
        "source": _encode_path(result.source),
        "port": _encode_path(result.port),
        "verdict": result.verdict,
        "reason": result.reason,
        "kind": result.kind,
        "findings": [_encode_finding(finding) for finding in result.findings],
        "failing_input": result.failing_input and _encode_failing_input(result.failing_input),
        "convention": result.convention,
        "compared": result.compared,
        "notes": result.notes,
        "unreached_lines": result.unreached_lines,
        "figures": [figure.title for figure in result.figures],
        "seconds": round(result.seconds, 3),
        "passes": result.verdict.passes,
        "traceback": result.traceback,
    }


def _encode_finding(finding: Finding) -> JsonObject:
    return {
        "subject": finding.subject,
        "message": finding.message,
        "verdict": finding.verdict,
        "entry": finding.entry and _encode_entry(finding.entry),
        "cause": finding.cause,
        "file": _encode_path(finding.file),
        "line": finding.line,
        "port_line": finding.port_line,
    }


def _encode_entry(entry: Entry) -> JsonObject:
    return {
        "octave_subscript": entry.octave_subscript,
        "python_subscript": entry.python_subscript,
        "octave_value": entry.octave_value,
        "python_value": entry.python_value,
    }


def _encode_failing_input(failing_input: FailingInput) -> JsonObject:
    return {
        "origin": failing_input.origin,
        "octave": failing_input.octave,
        "python": failing_input.python,
        "command": failing_input.command,
    }


def _encode_path(path: Path | None) -> str | None:
    return None if path is None else str(path)
