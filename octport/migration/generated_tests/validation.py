"""Running proposed tests, to keep the assertions that hold without the oracle's help.

`check` replays the oracle's random numbers and solver results, which a standalone test cannot.
"""

import importlib
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np

from octport.migration.generated_tests.cases import Case
from octport.migration.generated_tests.literals import format_assertion
from octport.migration.output.merge_base import Content, write_content
from octport.sandbox import Sandbox

TIMEOUT_ERROR = "it takes longer than the timeout"


def validate_cases(
    cases: list[Case], contents: Mapping[Path, Content], package: str, timeout: float
) -> list[Case | str]:
    """For each case, the part of it that passes, or the error that running it raised."""
    with TemporaryDirectory() as empty_directory, Sandbox(Path(empty_directory)) as sandbox:
        root = sandbox.working_directory
        with sandbox.open_worker() as worker:
            for path, content in contents.items():
                write_content(root / path, content)
            replies = [
                worker.run(_run_case, case, root, package, timeout=timeout) for case in cases
            ]
    return [
        TIMEOUT_ERROR if reply.timed_out else reply.error.rpartition("\n")[2] or reply.value
        for reply in replies
    ]


def _run_case(case: Case, root: Path, package: str) -> Case | str:
    """This runs in the worker."""
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))  # as pytest does
    support = importlib.import_module(f"{package}.support")
    namespace: dict[str, Any] = {**vars(support), "np": np, "SimpleNamespace": SimpleNamespace}
    namespace["load_recording"] = lambda name: case.recordings[name].copy()

    def is_passing(statement: str) -> bool:
        with suppress(Exception):
            exec(statement, namespace)
            return True
        return False

    with support.enter_directory(case.source.parent.as_posix()):
        try:
            exec("\n".join(case.statements), namespace)
        except Exception as error:
            return traceback.format_exception_only(error)[-1].strip().partition("\n")[0]
        assertions = list(filter(is_passing, case.assertions))
        if case.compares_plots and (summary := support.summarize_plots())[0]:
            assertions.append(format_assertion("summarize_plots()", summary))
        lines = [
            line for line in case.printed_lines if is_passing(f"assert_printed(output, {line!r})")
        ]
    return replace(case, assertions=assertions, printed_lines=lines)
