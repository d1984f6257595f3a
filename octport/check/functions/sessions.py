"""The two processes of a function check, each in its own scratch copy of the directory."""

import contextlib
import io
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from octport.bridge import Call, Outcome
from octport.check.exact_session import ExactSession, Session
from octport.check.functions.port_side import CallResult, ErrorKind, Port, Target
from octport.check.oracle import OCTAVE, Oracle
from octport.sandbox import Sandbox, Violation, find_package_root

# These runs only show whether Octave accepts an input. The script check deals with the rest.
_STUBS = {
    "drawnow": "function drawnow (varargin)\nend\n",
    "input": """function result = input (prompt, as_text)
  persistent asked = 0;
  result = mod (asked++ + 3, 6);
  if (nargin > 1)
    result = sprintf ("%d", result);
  end
end
""",
}


class Sessions:
    """The oracle in `source_directory`, and a Python worker for the port that is being checked."""

    def __init__(self, source_directory: Path, oracle: Oracle = OCTAVE) -> None:
        self.source_directory, self.oracle = source_directory, oracle
        # By a digest of the call. With None, no outcome is reused in a later check.
        self.saved_outcomes: dict[bytes, Outcome] | None = None
        self._driver_side, self._driver_key = ExitStack(), b""
        self._octave_side, self._port_side = ExitStack(), ExitStack()
        self._is_open = False
        self._port_root: Path | None = None
        self._port_sources: dict[Path, bytes] = {}

    def close(self) -> None:
        self._is_open, self._port_root = False, None
        self._driver_key = b""
        with self._octave_side, self._port_side, self._driver_side:
            pass

    def start_octave(self) -> None:
        """Called first, so that starting Octave counts against no timeout."""
        if not self._is_open:
            self._octave_sandbox = sandbox = self._octave_side.enter_context(
                Sandbox(self.source_directory)
            )
            self.working_directory = sandbox.working_directory
            sandbox.take_snapshot()
            self.octave: Session = (
                self._octave_side.enter_context(sandbox.open_octave())
                if self.oracle.uses_octave
                else self._octave_side.enter_context(ExactSession(sandbox))
            )
            self.octave.override(_STUBS)
            self._is_open = True
        self.octave.batch([Call("builtin", ("pi",), 1)])

    def list_written_files(self) -> list[Path]:
        """The files that Octave has written in its working directory, as relative paths."""
        names = self._octave_sandbox.read_changes()
        files = [Path(name) for name in names if not name.startswith(("../", "<tempdir>/"))]
        return [file for file in files if self.oracle.uses_octave or file.suffix != ".m"]

    def open_driver_directory(self, key: bytes) -> Path:
        """A copy of the sources. It is kept while `key` is the same, and so are its recordings."""
        if key != self._driver_key:
            self._driver_side.close()
            self._driver_sandbox = self._driver_side.enter_context(Sandbox(self.source_directory))
            self._driver_key = key
        return self._driver_sandbox.working_directory

    def pop_violations(self) -> list[Violation]:
        """What the sandboxes have refused since the last call: Octave's first, then the port's."""
        violations = self._octave_sandbox.pop_violations() if self._is_open else []
        return violations + (self._port_sandbox.pop_violations() if self._port_root else [])

    def start_worker(self, port: Path, name: str) -> Target:
        """Start a worker for `port`, unless the one that runs has an up-to-date copy of it."""
        port = port.resolve()
        package_root = find_package_root(port)
        port_root, is_package = package_root or port.parent, package_root is not None
        sources = {file: file.read_bytes() for file in port.parent.glob("*.py") if file.is_file()}
        is_stale = any(self._port_sources.get(file, text) != text for file, text in sources.items())
        if port_root != self._port_root or is_stale or port not in self._port_sources:
            self._port_root = None
            self._port_side.close()
            enter = self._port_side.enter_context
            self._port_sandbox = sandbox = enter(
                Sandbox(self.source_directory, None if is_package else port_root)
            )
            self._copied_root = port_root if is_package else sandbox.working_directory
            self._worker = enter(sandbox.open_worker())
            self._port_root = port_root
        self._port_sources = sources
        file = self._copied_root / port.relative_to(port_root)
        if not is_package:
            return Target(file, name, self._copied_root)
        parts = file.relative_to(self._copied_root.parent).with_suffix("").parts
        return Target(
            file, name, self._copied_root.parent, ".".join(parts).removesuffix(".__init__")
        )

    def run_port(
        self, job: Callable[..., CallResult], port: Port, *args: Any, timeout: float
    ) -> CallResult:
        """Do one of `port_side`'s jobs. A port given as a function runs here, with no limit."""
        if not isinstance(port, Target):
            with (
                contextlib.chdir(self.working_directory),
                contextlib.redirect_stdout(io.StringIO()) as printed,
                self._octave_sandbox.confine_context(),
            ):
                result = job(port, *args)
            result.printed = printed.getvalue()
            return result
        reply = self._worker.run(job, port, *args, timeout=timeout)
        if reply.error:
            return CallResult(
                error=reply.error, error_kind=ErrorKind.TIMEOUT if reply.timed_out else None
            )
        reply.value.printed = reply.printed
        return reply.value
