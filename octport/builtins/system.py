"""The machine, the environment, and the Octave that ports stand in for."""

import operator
import os
import re
import sys
lazy import platform

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value, returns
from octport.runtime import output
from octport.runtime.calls import select_outputs
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.values import Struct, Value, struct_dtype, to_int, to_text
from octport.types import value_type as t

_VERSION, _DATE = "7.3.0", "2022-11-02"  # of the Octave whose behaviour the runtime follows


@builtin(
    type_rule=returns(t.STRING),
    effects=Effect.STATE,
    numpy=[Pattern("name: text", 'os.environ.get({name}, "")', "text")],
)
def getenv(name: Value) -> Value:
    """An environment variable, or an empty string."""
    return os.environ.get(to_text(name, "getenv"), "")


@builtin("putenv", type_rule=no_value, effects=Effect.STATE)
def setenv(name: Value, value: Value = "") -> None:
    """Set an environment variable."""
    os.environ[to_text(name, "setenv")] = to_text(value, "setenv")


@builtin(type_rule=returns(t.BOOLEAN), effects=PURE)
def ispc() -> Value:
    """Whether this is Windows."""
    return os.name == "nt"


@builtin(type_rule=returns(t.BOOLEAN), effects=PURE)
def isunix() -> Value:
    """Whether this is Linux, macOS or another Unix."""
    return os.name == "posix"


@builtin(type_rule=returns(t.BOOLEAN), effects=PURE)
def ismac() -> Value:
    """Whether this is macOS."""
    return sys.platform == "darwin"


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def computer(*, nargout: int = 0) -> Value:
    """The kind of machine, the most elements that an array can have, and the byte order."""
    processor = platform.machine().lower()
    processor = {"amd64": "x86_64", "arm64": "aarch64"}.get(processor, processor)
    linux = f"{'pc' if processor == 'x86_64' else 'unknown'}-linux-gnu"
    system = "w64-mingw32" if ispc() else f"apple-darwin{platform.release()}" if ismac() else linux
    if not nargout:
        output.write(f"{processor}-{system}\n")
        return None
    facts = f"{processor}-{system}", np.float64(sys.maxsize), sys.byteorder[0].upper()
    return select_outputs(facts, nargout)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def nproc() -> Value:
    """The number of processors."""
    return np.float64(os.cpu_count() or 1)


@builtin(type_rule=returns(t.STRING), effects=PURE)
def OCTAVE_VERSION() -> Value:
    """The version of Octave that the runtime follows."""
    return _VERSION


@builtin(type_rule=dynamic, effects=PURE)
def version(option: Value = None, *, nargout: int = 1) -> Value:
    """The version of Octave that the runtime follows, and its date."""
    if option is None:
        return select_outputs((_VERSION, _DATE), nargout)
    answers = {"-date": _DATE, "-description": "", "-release": ""}
    if (answer := answers.get(to_text(option, "version").lower())) is None:
        raise NotSupported(f"version {option}")
    return answer


_VERSION_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "~=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    "=<": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=>": operator.ge,
}


def _parse_version(value: Value) -> tuple[list[int], str]:
    """The numbers of a version without trailing zeros, and the text after them."""
    if not (text := to_text(value, "compare_versions")):
        raise OctaveError("compare_versions: given version strings are not valid")
    suffix = text.lstrip("0123456789.")
    numbers = [int(digits) for digits in re.findall(r"\d+", text.removesuffix(suffix))]
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers, suffix


@builtin(type_rule=dynamic, effects=PURE)
def compare_versions(first: Value, second: Value, relation: Value) -> Value:
    """Compare two version strings by a relation such as ">="."""
    symbol = to_text(relation, "compare_versions")
    if symbol not in _VERSION_RELATIONS:
        raise OctaveError(f'compare_versions: invalid OPERATOR "{symbol}"')
    return _VERSION_RELATIONS[symbol](_parse_version(first), _parse_version(second))


@builtin(type_rule=dynamic, effects=PURE)
def verLessThan(package: Value, required_version: Value) -> Value:
    """Whether the version of Octave that the runtime follows is below `required_version`."""
    if (name := to_text(package, "verLessThan")).lower() != "octave":
        raise OctaveError(f'verLessThan: package "{name}" is not installed')
    return compare_versions(_VERSION, required_version, "<")


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def ver(package: Value = "Octave", *, nargout: int = 0) -> Value:
    """The name and version of Octave; there are no packages."""
    if to_text(package, "ver").lower() != "octave":
        found = np.empty((0, 0), struct_dtype(["Name", "Version", "Release", "Date"]))
        return found if nargout else None
    if nargout:
        return Struct(Name="Octave", Version=_VERSION, Release=np.zeros((0, 0)), Date=_DATE)
    output.write(f"octport, following GNU Octave {_VERSION}\n")
    return None


@builtin(type_rule=no_value, effects=Effect.STATE)
def pkg(action: Value, *names: Value) -> None:
    """Octave's packages, which are out of scope."""
    words = [to_text(word, "pkg") for word in (action, *names)]
    if words[0] != "unload":
        raise NotSupported(f"pkg {' '.join(words)}", "toolboxes are out of scope")


@builtin(type_rule=no_value, effects=Effect.STATE)
def profile(action: Value) -> None:
    """Accept `on`, `off`, `resume` and `clear`; a port gathers no profile."""
    if (word := to_text(action, "profile")) not in ("on", "off", "resume", "clear"):
        raise NotSupported(f"profile {word}", "run the port under python -m cProfile")


@builtin("quit", type_rule=no_value, effects=Effect.STATE)
def exit_(status: Value = 0, force: Value = None) -> None:
    """End the program with a status."""
    if isinstance(status, str) and status not in ("force", "cancel"):
        raise OctaveError('quit: option must be string "cancel" or "force"')
    if not isinstance(status, str):
        raise SystemExit(to_int(status, "exit"))
    if status == "force":
        raise SystemExit(0)
