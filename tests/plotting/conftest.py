import pytest

from octport.runtime import figures


@pytest.fixture(autouse=True)
def no_figures_or_display(tmp_path, monkeypatch):
    """Each test starts in an empty folder, with no figure, and saves rather than opens windows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    figures.reset()
    figures.configure(tmp_path / "out")
    yield
    figures.reset()
