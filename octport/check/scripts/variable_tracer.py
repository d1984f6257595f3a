"""Reading the variables of a running port."""

import ast
import sys
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from types import FrameType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from octport.check.forms import as_numbers, get_value_kind
from octport.check.scripts.execution_trace import Assignment
from octport.execution import run_script
from octport.runtime import workspace
from octport.runtime.spelling import variable_name
from octport.runtime.values import Value, copy

_MAX_ASSIGNMENT_BYTES = 2**20
_MAX_OTHER_VARIABLE_BYTES = 2**25


class VariableTracer:
    """Reads a script's globals and, with `reads_main`, the locals of its function `main`.

    With `traces_assignments` it also records what each top-level statement sets.
    """

    def __init__(
        self, port: Path, reads_main: bool, traces_assignments: bool, renamed: Mapping[str, str]
    ) -> None:
        self._renamed = renamed  # Python's names by Octave's
        self._port, self._reads_main = port, reads_main
        self._traces_assignments = traces_assignments
        self._scopes: list[dict[str, Any]] = []
        self._statement: ast.stmt | None = None
        self._statements_by_line: dict[int, ast.stmt] = {}
        self.assignments: list[Assignment] = []

    def run_script(self) -> None:
        statements = ast.parse(self._port.read_bytes(), self._port).body
        self._statements_by_line = {
            line: statement
            for statement in statements
            for line in range(statement.lineno, (statement.end_lineno or 0) + 1)
        }
        self._reads_main &= any(getattr(node, "name", "") == "main" for node in statements)
        sys.settrace(self._trace_call)
        try:
            run_script(self._port, seed=1)
        finally:
            sys.settrace(None)

    def _trace_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != str(self._port):
            return None
        if frame.f_code.co_name == "main" and self._reads_main:
            frame.f_trace_lines = False
            return self._trace_main
        if frame.f_code.co_name != "<module>" or self._scopes:
            return None
        self._scopes.append(frame.f_globals)
        if self._traces_assignments:
            return self._trace_line
        if not self._reads_main:
            sys.settrace(None)  # tracing slows every call
        return None

    def _trace_main(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "return":
            self._scopes.insert(0, dict(frame.f_locals))

    def _trace_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        current = self._statements_by_line.get(frame.f_lineno) if event != "return" else None
        previous, self._statement = self._statement, current
        if previous and previous is not current:
            for name in _find_assigned_names(previous):
                if (value := frame.f_globals.get(name)) is not None:
                    is_small = getattr(value, "nbytes", 0) <= _MAX_ASSIGNMENT_BYTES
                    copy_value = deepcopy if isinstance(value, SimpleNamespace | list) else copy
                    value = copy_value(value) if is_small and _is_data(value) else None
                    self.assignments.append(Assignment(previous.lineno, name, value))
        return self._trace_line

    def get_variables(self, octave_names: list[str]) -> dict[str, Value]:
        variables = {}
        for name in octave_names:
            for scope in self._scopes:
                value = None if name in self._renamed else workspace.lookup(scope, name)
                if value is None:  # a hand-written port may use a list, a dict or a `def`
                    python_name = self._renamed.get(name, variable_name(name))
                    module_name, _, attribute = python_name.rpartition(".")  # of a shared global
                    value = scope.get(python_name, scope.get(name))
                    value = (
                        getattr(scope.get(module_name), attribute, None) if module_name else value
                    )
                    value = value if _is_data(value) or _is_function(value) else None
                if value is not None:
                    variables[name] = value
                    break
        return variables

    def get_other_variables(self, octave_names: list[str]) -> dict[str, Value]:
        """The numbers and strings under other names, by their Python names."""
        excluded = {*octave_names, *map(variable_name, octave_names), *self._renamed.values()}
        return {
            name: value
            for scope in reversed(self._scopes)
            for name, value in scope.items()
            if name not in excluded and not name.startswith("_") and _is_data(value)
            if isinstance(value, str)
            or (
                (array := as_numbers(value)) is not None
                and array.nbytes <= _MAX_OTHER_VARIABLE_BYTES
            )
        }


def _find_assigned_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef):
        return [statement.name]
    names = []
    for node in ast.walk(statement):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            names += [node.id] if isinstance(node, ast.Name) else []
    return list(dict.fromkeys(names))


def _is_function(value: Value) -> bool:
    return callable(value) and not isinstance(value, type)


def _is_data(value: Value) -> bool:
    """Not a module, an open file or a matplotlib object that happens to have a variable's name."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        value = list(value.flat)
    if isinstance(value, list | tuple):
        return all(
            _is_data(item) or isinstance(item, FunctionType | np.ufunc | None) for item in value
        )
    package = type(value).__module__.partition(".")[0]
    return (
        package in ("builtins", "numpy", "octport", "pandas", "types")
        and not hasattr(value, "__spec__")
        and get_value_kind(value) in ("numbers", "text", "struct", "struct array")
    )
