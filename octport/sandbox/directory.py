"""A scratch copy of a user's directory, and the processes that are confined to it."""

import os
import re
from contextlib import AbstractContextManager
from pathlib import Path
from weakref import WeakSet

from octport.bridge import Octave
from octport.bridge.guard import Guard
from octport.bridge.locate import find_command
from octport.sandbox.copying import copy_tree, find_copy_root
from octport.sandbox.octave_hooks import generate_hooks
from octport.sandbox.policy import SandboxPolicy, Violation, pop_violations, rebase_path
from octport.sandbox.python_hooks import confine_context
from octport.sandbox.worker import Worker

_ANCESTOR_COUNT = 3  # empty ancestors above the copy, so that a write to `../x` stays inside
_TEMPORARY_NAME = "tempdir"
# The temporary files of libraries, whose names are random.
_UNCOMPARED_TEMPORARY = re.compile(r"oct-|tmp|matplotlib-|\.")
_GENERATED_NAMES = {"__pycache__", "octave-workspace"}
_ANY_SANDBOX = re.compile(r"^.*?octport-[a-z0-9_]{8}[/\\]sandbox(?=[/\\]|$)")
_open_sandboxes: WeakSet[Sandbox] = WeakSet()


class Sandbox:
    """A scratch copy of `source_directory`, outside which the user's code changes nothing.

        with Sandbox(directory) as sandbox, sandbox.open_octave(timeout=60) as octave:
            octave.batch([Call("lab")])
            violations, files = sandbox.pop_violations(), sandbox.read_changes()

    The copy includes the ancestors that the code reaches by `../`. The files of `port_directory`
    are laid over it. `cd` to the original goes to the copy. A write elsewhere, or a shell command
    that could write, raises an error in the user's code and is logged as a `Violation`.
    """

    def __init__(self, source_directory: Path, port_directory: Path | None = None) -> None:
        source_directory = source_directory.resolve()
        port_directory = port_directory and port_directory.resolve()
        source_root = find_copy_root(source_directory)
        original_root = _find_original(source_root)
        self._guard = Guard((command := find_command()) and command.get_temporary_root())
        self.directory = self._guard.directory / "sandbox"  # everything under this is writable
        depth = len(source_directory.relative_to(source_root).parts)
        mirrored_parts = original_root.parts[1:][-max(_ANCESTOR_COUNT + 1 - depth, 1) :]
        self.root = self.directory.joinpath("files", *mirrored_parts)
        self.working_directory = rebase_path(source_directory, source_root, self.root)
        self._policy = SandboxPolicy(
            self.directory,
            self.directory / _TEMPORARY_NAME,
            original_root,
            self.root,
            self._map_import_directories(source_directory, port_directory),
            self._guard.directory / "violations",
        )
        self._snapshot: dict[Path, tuple[int, int]] = {}
        try:
            copy_tree(source_root, self.root)
            if not self.working_directory.exists():  # the tree above it is too large to copy
                copy_tree(source_directory, self.working_directory)
            if port_directory and port_directory != source_directory:
                self._overlay_ports(port_directory)
            self._policy.temporary_directory.mkdir()
            self._policy.log_file.touch()
        except BaseException:
            self.close()
            raise
        _open_sandboxes.add(self)

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Remove the copy. Close its Octave and its worker first."""
        _open_sandboxes.discard(self)
        self._guard.close()

    def open_octave(self, timeout: float | None = None) -> Octave:
        """A confined Octave session in the working directory."""
        temporary_directory = str(self._policy.temporary_directory)
        environment = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), temporary_directory)
        octave = Octave(self.working_directory, timeout)
        octave.install_hooks(generate_hooks(self._policy), environment)
        return octave

    def open_worker(self) -> Worker:
        """A confined Python process in the working directory."""
        return Worker(self.working_directory, self._policy)

    def confine_context(self) -> AbstractContextManager[None]:
        """Confine the calling thread for the length of a `with` block. `cd` is not redirected."""
        return confine_context(self._policy)

    def pop_violations(self) -> list[Violation]:
        """The operations refused since the last call, even those whose error was caught."""
        return pop_violations(self._policy)

    def take_snapshot(self) -> None:
        """Set the state that `read_changes` compares with."""
        self._snapshot = self._stat_files()

    def read_changes(self) -> dict[str, bytes | None]:
        """The contents of each changed file by `get_relative_name`; None if it was deleted."""
        changed = {path for path, _ in self._snapshot.items() ^ self._stat_files().items()}
        return {
            self.get_relative_name(path): path.read_bytes() if path.exists() else None
            for path in sorted(changed)
        }

    def get_relative_name(self, path: Path) -> str:
        """A name that is the same in every copy: `out.txt`, `../out.txt`, `<tempdir>/out.txt`."""
        if path.is_relative_to(self._policy.temporary_directory):
            return f"<tempdir>/{path.relative_to(self._policy.temporary_directory).as_posix()}"
        return path.relative_to(self.working_directory, walk_up=True).as_posix()

    def relocate_path(self, path: str) -> str:
        """This sandbox's equivalent of a path that was recorded in another."""
        return _ANY_SANDBOX.sub(lambda _: str(self.directory), path)

    def _overlay_ports(self, port_directory: Path) -> None:
        """A tree of ports that mirrors the sources, as `port -o` writes, is laid over all of it."""
        port_root, target_root = port_directory, self.working_directory
        while target_root != self.root and port_root.name == target_root.name:
            port_root, target_root = port_root.parent, target_root.parent
        if port_root != port_directory:
            copy_tree(port_root, target_root, is_overlay=True)
        copy_tree(port_directory, self.working_directory, is_overlay=True)

    def _map_import_directories(
        self, source_directory: Path, port_directory: Path | None
    ) -> tuple[tuple[Path, Path], ...]:
        """The working directory and the ancestors of it that `sys.path.append("..")` can name."""
        original = port_directory or source_directory
        for sandbox in list(_open_sandboxes):
            original = dict(sandbox._policy.import_directories).get(original, original)
        copies = [self.working_directory, *self.working_directory.parents]
        pairs = zip(copies, [original, *original.parents], strict=False)
        return tuple(pair for pair in pairs if pair[0].parent.is_relative_to(self.directory))

    def _stat_files(self) -> dict[Path, tuple[int, int]]:
        signatures = {}
        for parent, directory_names, file_names in self.directory.walk():
            for names in (directory_names, file_names):
                names[:] = [name for name in names if self._is_compared(parent, name)]
            for file in filter(os.path.isfile, (parent / name for name in file_names)):
                status = file.stat()
                signatures[file] = (status.st_mtime_ns, status.st_size)
        return signatures

    def _is_compared(self, parent: Path, name: str) -> bool:
        is_temporary = parent == self._policy.temporary_directory
        return not (name in _GENERATED_NAMES or is_temporary and _UNCOMPARED_TEMPORARY.match(name))


def _find_original(directory: Path) -> Path:
    """The user's own directory, if `directory` is in a sandbox and is being copied again."""
    for sandbox in list(_open_sandboxes):
        directory = rebase_path(directory, sandbox.root, sandbox._policy.original_root)
    return directory
