"""`pytest --octport DIR` makes each pair a test, and the `octave` fixture gives the bridge.

Every pytest run loads this file, so it imports nothing else until it is used.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

lazy from octport.bridge import Octave, OctaveNotFound, require_octave
lazy from octport.check.pairs import Pair, PairingError, find_pairs
lazy from octport.check.results import DEFAULT_TIMEOUT
lazy from octport.check.runner import Checker


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("octport", "checking ports of Octave code")
    group.addoption(
        "--octport",
        action="append",
        default=[],
        metavar="DIR",
        help="make a test of each .m file in DIR and its port (may be repeated)",
    )
    group.addoption(
        "--octport-port",
        metavar="PORT",
        help="the file, directory or module with the ports (default: beside the .m files)",
    )
    group.addoption(
        "--octport-timeout", type=float, metavar="S", help="the time limit for each pair"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "octport: a .m file checked against its port")
    if config.getoption("--octport"):
        config.pluginmanager.register(_PairPlugin(config), "octport-pairs")


@pytest.fixture(scope="module")
def octave(request: pytest.FixtureRequest) -> Iterator[Octave]:
    """Real Octave, working in the test file's directory."""
    with Octave(request.path.parent) as session:
        yield session


class _PairPlugin:
    """The hooks that exist only under --octport."""

    def __init__(self, config: pytest.Config) -> None:
        arguments = config.getoption("--octport")
        paths = [(config.invocation_params.dir / path).resolve() for path in arguments]
        try:
            require_octave()
            if missing := [str(path) for path in paths if not path.exists()]:
                raise PairingError(f"{missing[0]} does not exist")
            port = config.getoption("--octport-port")
            pairs = [pair for path in paths for pair in find_pairs(path, port)]
        except (PairingError, OctaveNotFound) as error:
            raise pytest.UsageError(f"--octport: {error}") from None
        self.pairs = {pair.source: pair for pair in pairs}
        self.ports = {pair.port for pair in pairs}
        self.checker = Checker(pairs, config.getoption("--octport-timeout") or DEFAULT_TIMEOUT)
        config.add_cleanup(self.checker.close)
        # Naming each file reaches directories that pytest would not enter, and imports no port.
        explicit_args = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        config.args = list(dict.fromkeys([*explicit_args, *map(str, self.pairs)]))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """From the reports, since under pytest-xdist the checks run in other processes."""
        for report in terminalreporter.stats.get("passed", []):
            if lines := dict(report.user_properties).get("unreached_lines"):
                numbers = ", ".join(map(str, lines))
                terminalreporter.write_line(f"{report.nodeid}: no input reached line {numbers}")

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """The port of test_fit.m is not a test module."""
        return collection_path in self.ports or None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        if file_path not in self.pairs:
            return None
        return _SourceFile.from_parent(parent, path=file_path, plugin=self)


class _SourceFile(pytest.File):
    def __init__(self, *, plugin: _PairPlugin, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        pair = self.plugin.pairs[self.path]
        yield _PairItem.from_parent(self, name=self.path.stem, pair=pair, plugin=self.plugin)


class _PairItem(pytest.Item):
    def __init__(self, *, pair: Pair, plugin: _PairPlugin, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pair, self.plugin = pair, plugin
        self.add_marker("octport")

    def runtest(self) -> None:
        result = self.plugin.checker.check(self.pair)
        self.user_properties.append(("verdict", str(result.verdict)))
        if result.unreached_lines:
            self.user_properties.append(("unreached_lines", result.unreached_lines))
        if not result.verdict.passes:
            pytest.fail(result.describe().encode(errors="replace").decode(), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.pair.name
