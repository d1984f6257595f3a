"""`oc.Octave`: a session of real Octave that works in one directory."""

import os
import secrets
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from octport.bridge import wire
from octport.bridge.errors import CallError, Frame, OctaveCrashed, OctaveTimeout
from octport.bridge.guard import Guard
from octport.bridge.hooks import SESSION_HOOKS
from octport.bridge.install import helpers_in, stat_sources, write_function
from octport.bridge.locate import require_command
from octport.bridge.tagged import FunctionHandle
from octport.runtime.errors import OctaveError
from octport.runtime.values import Struct, Value, cell_array, to_text
lazy from octport.bridge.process import Process
lazy from octport.runtime import output

_HELPERS = Path(__file__).with_name("helpers")


class Call(NamedTuple):
    """One call of a batch. `nargout=None` asks for all declared outputs."""

    name: str
    args: Sequence[Value] = ()
    nargout: int | None = None


class Outcome(NamedTuple):
    """What became of a call. `printed` is lost when Octave crashed or ran out of time."""

    outputs: tuple[Value, ...] = ()
    printed: str = ""
    error: Exception | None = None
    warning: str = ""  # the last that the call gave


class _Connection:
    """The state of a session that belongs to one Python process."""

    def __init__(self) -> None:
        self.owner_pid = os.getpid()
        self.lock = threading.RLock()
        self.guard: Guard | None = None
        self.process: Process | None = None
        self.installed_sources: dict[str, str] = {}
        self.source_stamps: dict[str, tuple[int, int]] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Connection, ()

    def stop_process(self) -> None:
        process, self.process = self.process, None
        if process:
            process.stop()


class Octave:
    """Real Octave, working in `folder` (by default the current one).

        with oc.Octave("my/ex1") as octave:
            theta, history = octave.gradientDescent(X, y, theta, 0.01, 1500)

    `timeout` is in seconds, for each call. After a timeout, a crash or Ctrl-C the next call
    starts a new Octave, with an empty workspace. So does the first call in a child process.
    """

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, timeout: float | None = None
    ) -> None:
        self._command = require_command()
        self._directory = Path(folder or ".").expanduser().resolve()
        if not self._directory.is_dir():
            raise NotADirectoryError(f"{folder} is not a directory")
        self._timeout = timeout
        self._is_closed = False
        self._sessions_by_directory: dict[Path, Octave] = {}
        self._sources = helpers_in(_HELPERS).copy()
        self._environment: dict[str, str] = {}
        self._connection = _Connection()
        self.install_hooks(SESSION_HOOKS, {})

    def call(self, name: str | os.PathLike[str], *args: Value, nargout: int | None = None) -> Value:
        """Call a function, named or given as the path of its `.m` file; show what it prints.

        The user's functions return all their declared outputs, as a tuple if there are several.
        Octave's own return their first unless `nargout` says otherwise.
        """
        name = os.fspath(name)
        if name.endswith(".m"):
            session = self._get_session(self._directory / name)
            return session.call(Path(name).stem, *args, nargout=nargout)
        (outcome,) = self.batch([Call(name, args, nargout)])
        _print_outcome(outcome)
        if outcome.error:
            raise outcome.error
        return outcome.outputs if len(outcome.outputs) > 1 else next(iter(outcome.outputs), None)

    def batch(
        self, calls: Iterable[Call], timeout: float | None = None, *, restart: bool = True
    ) -> list[Outcome]:
        """Make many calls in one exchange. One that fails, crashes or hangs loses no other.

        `timeout` is for each call, and is the session's by default. Without `restart`, the
        outcomes end with the first crash or timeout.
        """
        if self._is_closed:
            raise ValueError("this Octave session is closed")
        requests = [_encode_call(call) for call in calls]
        valid_requests = [request for request in requests if isinstance(request, bytes)]
        timeout = self._timeout if timeout is None else timeout
        outcomes: list[Outcome] = []
        connection = self._get_connection()
        with connection.lock:
            while len(outcomes) < len(valid_requests) and (restart or not outcomes):
                outcomes += self._exchange(connection, valid_requests[len(outcomes) :], timeout)
        replies = iter(outcomes)
        merged = (next(replies, None) if isinstance(item, bytes) else item for item in requests)
        return [outcome for outcome in merged if outcome is not None]

    def eval(self, code: str, nargout: int = 0) -> Value:
        """Run code in the base workspace; with `nargout=1`, give the value of an expression."""
        value = self.call("builtin", "evalin", "base", code, nargout=nargout)
        return value if nargout else None

    def push(self, name: str, value: Value) -> None:
        """Set a variable of the base workspace."""
        self.call("builtin", "assignin", "base", name, value, nargout=0)

    def pull(self, name: str) -> Value:
        """The value of a variable of the base workspace."""
        return self.eval(name, nargout=1)

    def handle(self, text: str, /, **captured: Value) -> FunctionHandle:
        """A function handle from its text: `octave.handle("@(t) cost(t, X)", X=X)`."""
        return self.call("deal", FunctionHandle(text, **captured), nargout=1)

    def override(self, sources: dict[str, str]) -> None:
        """Define functions from source. They hide Octave's own, and survive `clear all`."""
        self._sources |= sources

    def install_hooks(self, sources: dict[str, str], environment: dict[str, str]) -> None:
        """Before the first call, define functions that `override` can shadow and still call."""
        self._sources |= {f"hooks/{name}": source for name, source in sources.items()}
        self._environment |= environment

    def close(self) -> None:
        """Stop Octave and remove its temporary directory."""
        self._is_closed = True
        connection = self._get_connection()
        try:
            for session in self._sessions_by_directory.values():
                session.close()
            connection.stop_process()
        finally:
            if connection.guard:
                connection.guard.close()

    def __enter__(self) -> Octave:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self.call, name)

    def _get_connection(self) -> _Connection:
        """A forked child must not share its parent's pipes and request file."""
        if self._connection.owner_pid != os.getpid():
            self._connection = _Connection()
        return self._connection

    def _get_session(self, file: Path) -> Octave:
        """Octave prefers the current directory even to an explicit path, so each gets a session."""
        if not file.is_file():
            raise FileNotFoundError(f"{file} does not exist")
        directory = file.parent.resolve()
        if directory == self._directory or self._is_closed:
            return self
        if directory not in self._sessions_by_directory:
            session = self._sessions_by_directory[directory] = Octave(directory, self._timeout)
            session._sources, session._environment = self._sources, self._environment
        return self._sessions_by_directory[directory]

    def _exchange(
        self, connection: _Connection, requests: list[bytes], timeout: float | None
    ) -> list[Outcome]:
        """The outcomes up to and including a call that ends Octave."""
        guard = connection.guard = connection.guard or Guard(self._command.get_temporary_root())
        if connection.process is None:
            connection.installed_sources = {}
            connection.process = Process(self._command, guard)
        nonce = "n" + secrets.token_hex(8)
        reply_file = guard.directory / f"{nonce}.reply"
        reply_file.write_bytes(wire.HEADER)
        stale_names = self._install_sources(connection, guard.directory)
        (guard.directory / "request").write_bytes(self._encode_request(requests, stale_names))
        failure: Exception = OctaveCrashed("Octave ended a call without an answer")
        try:
            get_size = partial(os.path.getsize, reply_file)
            connection.process.call_helper("octport_serve", nonce, timeout, get_size)
        except (OctaveCrashed, OctaveTimeout) as error:
            failure = error
            connection.stop_process()
        except BaseException:
            connection.stop_process()
            raise
        data = reply_file.read_bytes()
        reply_file.unlink()
        outcomes = [_decode_reply(reply) for _, reply in wire.read_variables(data, self.call)]
        return outcomes if len(outcomes) == len(requests) else [*outcomes, Outcome(error=failure)]

    def _install_sources(self, connection: _Connection, directory: Path) -> set[str]:
        """Write new helpers and overrides. Returns the functions that Octave must load again."""
        changed_sources = dict(self._sources.items() - connection.installed_sources.items())
        (directory / "hooks").mkdir(exist_ok=True)
        for name, source in changed_sources.items():
            write_function(directory / f"{name}.m", source)
        stamps = stat_sources(self._directory)
        stale_names = {name for name, _ in connection.source_stamps.items() ^ stamps.items()}
        stale_names = stale_names | set(changed_sources) if connection.installed_sources else set()
        connection.source_stamps = stamps
        connection.installed_sources |= changed_sources
        return stale_names

    def _encode_request(self, requests: list[bytes], stale_names: set[str]) -> bytes:
        writer = wire.Writer()
        writer.variable("directory", self._directory)
        writer.variable("environment", self._environment)
        writer.variable("stale", cell_array(stale_names))
        writer.begin_cell("calls", len(requests))
        return b"".join([wire.HEADER, *writer.parts, *requests])


def _encode_call(call: Call) -> bytes | Outcome:
    if isinstance(call.args, str) or not isinstance(call.args, Sequence):
        raise TypeError("the args of a Call are a tuple or a list: write Call(name, (x,))")
    writer = wire.Writer()
    try:
        writer.begin_cell(wire.ELEMENT, 4)
        writer.variable(wire.ELEMENT, call.name)
        writer.variable(wire.ELEMENT, -1 if call.nargout is None else call.nargout)
        writer.variable(wire.ELEMENT, cell_array(call.args))
        writer.variable(wire.ELEMENT, float(writer.tagged))
    except (TypeError, ValueError, OverflowError, OctaveError) as error:
        return Outcome(error=TypeError(f"an argument of {call.name}: {error}"))
    return b"".join(writer.parts)


def _decode_reply(reply: Value) -> Outcome:
    outputs, printed, failure, warning = reply.flat
    error = call_error(failure) if isinstance(failure, Struct) else None
    return Outcome(tuple(outputs.flat), str(printed), error, to_text(warning, "warning"))


def call_error(failure: Struct) -> CallError:
    """The exception for what the helper `octport_failure` made of an error."""
    stack = tuple(Frame(Path(file), int(line), name) for file, line, name in failure["stack"])
    return CallError(failure["message"], failure["identifier"], stack)


def _print_outcome(outcome: Outcome) -> None:
    if outcome.printed:
        output.write(outcome.printed)
    if outcome.warning:
        print(f"warning: {outcome.warning}", file=sys.stderr)
