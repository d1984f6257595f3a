"""The verdict on code that the sandbox stopped."""

from pathlib import Path

from octport.check.results import Finding, Result, Verdict
from octport.sandbox import Violation


def report_violation(
    source: Path, port: Path | None, violation: Violation, kind: str = "script"
) -> Result:
    """Unchecked even if the code caught the error, since it then ran differently."""
    is_in_port = violation.file is not None and violation.file.suffix == ".py"
    message = f"{violation.message}. Nothing was changed. {violation.hint}"
    finding = Finding("the port" if is_in_port else "Octave", message, Verdict.UNCHECKED)
    if not is_in_port:
        finding.file, finding.line = violation.file, violation.line
    elif violation.file and port and violation.file.name == port.name:
        finding.port_line = violation.line
    return Result(source, port, Verdict.UNCHECKED, str(violation), kind, [finding])
