import pytest
from click.testing import CliRunner

from octport.bridge import require_octave
from octport.cli import main


@pytest.fixture
def write_files(tmp_path):
    def write_files(contents_by_path, directory=tmp_path):
        for path, contents in contents_by_path.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            data = contents if isinstance(contents, bytes) else contents.encode()
            (directory / path).write_bytes(data)
        return directory

    return write_files


@pytest.fixture
def run_grade():
    runner = CliRunner(catch_exceptions=False)
    return lambda *arguments: runner.invoke(main, ["grade", *map(str, arguments)])


@pytest.fixture(params=["Octave", "translator"])
def engine(request, monkeypatch):
    require_octave()
    if request.param == "translator":
        monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-octave-here")
