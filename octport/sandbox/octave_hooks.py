"""Confining Octave by shadowing the functions through which all of its file changes pass.

`dlmwrite`, `imwrite`, `delete`, `mkdir`, `saveas`, `unix` and the rest of Octave's library call
these by name, and so need no wrapper of their own.
"""

from pathlib import Path

from octport.bridge.install import helpers_in
from octport.sandbox import policy as rules
from octport.sandbox.policy import SandboxPolicy

_HELPERS = Path(__file__).with_name("helpers")
_BUILTINS = (
    "fopen diary unlink rename __mkdir__ rmdir link symlink mkfifo mkstemp __magick_write__ "
    "urlwrite cd chdir system popen popen2 exec __open_with_system_app__"
).split()
_FUNCTION_FILES = "copyfile movefile print gzip bzip2 audiowrite".split()
_WRAPPER = """function varargout = {name} (varargin)
  varargin = octport_authorize ("{name}", varargin);
  {call}
end
"""
_CALL_BUILTIN = '[varargout{{1:nargout}}] = builtin ("{name}", varargin{{:}});'
_CALL_FUNCTION_FILE = '[varargout{{1:nargout}}] = octport_original ("{name}") (varargin{{:}});'
# `save` reads its caller's variables, so its arguments must get there without a variable.
_CALL_SAVE = """octport_arguments (varargin);
  code = "builtin ('save', octport_arguments (){:});";
  if (nargout)
    varargout = {builtin("evalin", "caller", code)};
  else
    builtin ("evalin", "caller", code);
  end"""


def generate_hooks(policy: SandboxPolicy) -> dict[str, str]:
    """The source of each Octave function that enforces `policy`, by name."""
    calls = {
        **{name: _CALL_BUILTIN.format(name=name) for name in _BUILTINS},
        **{name: _CALL_FUNCTION_FILE.format(name=name) for name in _FUNCTION_FILES},
        "save": _CALL_SAVE,
    }
    wrappers = {name: _WRAPPER.format(name=name, call=call) for name, call in calls.items()}
    return helpers_in(_HELPERS) | wrappers | {"octport_policy": _generate_policy_function(policy)}


def _generate_policy_function(policy: SandboxPolicy) -> str:
    paths = {name: path for name, path in vars(policy).items() if isinstance(path, Path)}
    fields = paths | {
        "read_only_command": rules.READ_ONLY_COMMAND,
        "device_path": rules.DEVICE_PATH,
        "write_message": rules.WRITE_MESSAGE.format("%s"),
        "command_message": rules.COMMAND_MESSAGE.format("%s"),
    }
    assignments = "".join(
        f"  policy.{name} = {_quote_bytes(str(value))};\n" for name, value in fields.items()
    )
    return f"function policy = octport_policy ()\n{assignments}end\n"


def _quote_bytes(text: str) -> str:
    """An ASCII string literal, which reads the same under any source encoding."""
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode("utf-8", "surrogateescape")) + '"'
