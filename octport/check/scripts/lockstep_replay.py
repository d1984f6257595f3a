"""Running a port in lockstep with Octave's calls, so that each is judged on Octave's arguments.

After each call the port continues with Octave's outputs. Rounding errors then cannot accumulate,
and a remaining difference is caused by the call in which it appears.
"""

import ast
import builtins
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from octport.check.forms import as_numbers
from octport.check.policy import ComparisonPolicy
from octport.check.rounding import STEP_NOISE, compute_max_magnitude, compute_relative_error
from octport.check.scripts.execution_trace import SAMPLE_STRIDE, TracedCall
from octport.check.scripts.replay_log import ReplayLog, capture_stdout, wrap_function
from octport.check.scripts.text import compare_text
from octport.check.scripts.values import substitute_graphics_handles, substitute_values
from octport.runtime.spelling import variable_name
from octport.runtime.values import Value, copy, decode, encode

# Arguments this close to Octave's are its arguments, with the rounding of the caller's sums.
_ARGUMENT_TOLERANCE = 1e-9
# A large array of Octave's is not stored, so it cannot replace the port's.
_SAMPLED_ARGUMENT_TOLERANCE = 1e-14
_MAX_MISMATCHES = 200
_HOOK = "__octport_wrap_function__"


class DivergentCall(NamedTuple):
    """A call that the port makes with other arguments than Octave."""

    key: int  # in the recording's calls
    args: tuple[Value, ...]


@dataclass
class Mismatch:
    """A call whose outputs or printed text were not Octave's, although its arguments were."""

    key: int  # in the recording's calls
    outputs: tuple[Value, ...]
    printed: str | None  # None if it is Octave's
    relative_error: float
    divergent_call: DivergentCall | None  # the first among its inner calls


@dataclass
class _Frame:
    key: int | None  # None in a call that Octave did not make, or did not trace
    name: str = ""
    divergent_call: DivergentCall | None = None


class LockstepReplay:
    def __init__(
        self,
        calls: dict[int, TracedCall],
        log: ReplayLog,
        policy: ComparisonPolicy,
        display_keys: frozenset[int],
    ) -> None:
        """The text of the calls in `display_keys` is left to the comparison of the whole output."""
        self._display_keys = display_keys
        self._calls, self._log, self._policy = calls, log, policy
        self.mismatches: list[Mismatch] = []
        self.call_count = 0
        self._stack = [_Frame(0)]
        self._pending_keys: dict[tuple[int | None, str], list[int]] = {}  # by parent and name
        for key, call in reversed(calls.items()):
            self._pending_keys.setdefault((call.parent, call.name), []).append(key)
        self._last_keys = {call.name: key for key, call in calls.items()}
        self._latest_key = 0

    def install(self, directory: Path) -> None:
        """Rewrite the Python files of the scratch `directory`. A hook takes a blank line."""
        setattr(builtins, _HOOK, self._wrap_function)
        octave_names = {variable_name(name): name for name in self._last_keys}
        for file in directory.glob("*.py") if octave_names else ():
            source = file.read_bytes()
            try:
                body = ast.parse(source).body
            except SyntaxError, ValueError:
                continue  # running the file reports the error
            lines = [*source.splitlines(), b""]
            for node in body:
                if isinstance(node, ast.FunctionDef) and node.name in octave_names:
                    index = node.end_lineno or 0
                    while lines[index].lstrip().startswith(b"#"):
                        index += 1
                    if not lines[index].strip():
                        hook = f"{node.name} = {_HOOK}({node.name}, {octave_names[node.name]!r})"
                        lines[index] = hook.encode()
            file.write_bytes(b"\n".join([*lines, b""]))

    def _wrap_function(self, function: Callable[..., Any], name: str) -> Callable[..., Any]:
        is_installed = True

        def call(*args: Value, **kwargs: Value) -> Value:
            nonlocal is_installed
            if is_installed and self._is_past_last_call(name):
                is_installed = False
                _uninstall_wrapper(wrapper, function)
            return self._call(name, function, args, kwargs)

        wrapper = wrap_function(function, call)
        return wrapper

    def _is_past_last_call(self, name: str) -> bool:
        has_same_order = not self._policy.allows_other_call_structure
        return has_same_order and self._latest_key >= self._last_keys[name]

    def _call(self, name: str, function: Callable[..., Any], args: Any, kwargs: Any) -> Value:
        frame = self._stack[-1]
        pending_keys = self._pending_keys.get((frame.key, name))
        is_recursive = any(caller.name == name for caller in self._stack)
        if not pending_keys or self._log.is_suspended or is_recursive:
            return function(*args, **kwargs)
        key = self._latest_key = pending_keys.pop()
        has_same_arguments = self._has_same_arguments(self._calls[key], args)
        if not has_same_arguments and not frame.divergent_call:
            frame.divergent_call = DivergentCall(key, tuple(map(copy, args)))
        self._stack.append(_Frame(key if has_same_arguments else None, name))
        tracer = sys.gettrace()
        sys.settrace(None)  # it is for the script's own lines, and prevents loop compilation
        try:
            if not has_same_arguments:
                return function(*args, **kwargs)
            with capture_stdout() as stream:
                result = function(*substitute_values(args, self._calls[key].args), **kwargs)
            return self._replay_result(key, result, decode(encode(stream.getvalue())))
        except Exception:
            sys.stdout.write(stream.getvalue() if has_same_arguments else "")
            raise
        finally:
            self._stack.pop()
            sys.settrace(tracer)

    def _has_same_arguments(self, call: TracedCall, args: tuple[Value, ...]) -> bool:
        if len(args) != len(call.args) and not self._policy.allows_other_call_structure:
            return False
        for position, sample in call.samples.items():
            array = as_numbers(args[position]) if position < len(args) else None
            if array is None:
                return False
            error = compute_relative_error(array.T.flat[::SAMPLE_STRIDE], sample)
            if error > _SAMPLED_ARGUMENT_TOLERANCE:
                return False
        pairs = [pair for pair in zip(args, call.args, strict=False) if pair[1] is not None]
        actual, expected = (tuple(pair[side] for pair in pairs) for side in (0, 1))
        actual = substitute_graphics_handles(actual, expected)
        return compute_relative_error(actual, expected) <= _ARGUMENT_TOLERANCE

    def _replay_result(self, key: int, result: Value, printed: str) -> Value:
        """Record how `result` differs from Octave's outputs, and return those in its form."""
        call = self._calls[key]
        outputs = result if isinstance(result, tuple) else () if result is None else (result,)
        expected = call.outputs[: len(outputs) if call.nargout == 0 else None]
        actual = substitute_graphics_handles(outputs, expected)[: len(expected)]
        if error := compute_relative_error(actual, expected, 0.0):
            noise = STEP_NOISE * compute_max_magnitude((call.args, expected))
            error = compute_relative_error(actual, expected, noise)
        policy = self._policy
        compares_text = not (policy.allows_other_text_layout or key in self._display_keys)
        printed = policy.normalize_text(printed) if compares_text else printed
        has_other_text = compares_text and bool(
            compare_text(printed, policy.normalize_text(call.printed), "", [])
        )
        if (error or has_other_text) and self._should_store(error):
            text, divergent_call = (
                printed if has_other_text else None,
                self._stack[-1].divergent_call,
            )
            self.mismatches.append(
                Mismatch(key, tuple(map(copy, actual)), text, error, divergent_call)
            )
        self.call_count += 1
        self._log.seek(call.log_lengths)
        sys.stdout.write(call.printed if compares_text else printed)
        replayed = substitute_values(outputs, expected)
        return replayed if isinstance(result, tuple) else replayed[0] if replayed else None

    def _should_store(self, error: float) -> bool:
        return len(self.mismatches) < _MAX_MISMATCHES or all(
            error > mismatch.relative_error for mismatch in self.mismatches
        )


def _uninstall_wrapper(wrapper: Callable[..., Any], function: Callable[..., Any]) -> None:
    """A loop that calls a wrapper cannot be compiled."""
    for module in list(sys.modules.values()):
        if isinstance(module, ModuleType) and vars(module).get(function.__name__) is wrapper:
            setattr(module, function.__name__, function)
