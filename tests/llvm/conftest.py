import pytest

from octport.backends.llvm.kernel import Kernel


@pytest.fixture(autouse=True)
def isolate_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("OCTPORT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("OCTPORT_COMPILE", raising=False)


@pytest.fixture
def kernel_runs(monkeypatch):
    """How each run of a kernel ended, "finished" or "rolled back", and its iteration count."""
    runs, run = [], Kernel.run

    def record_run(kernel, variables, remaining):
        if result := run(kernel, variables, remaining):
            is_exhausted = remaining is not None and result.iteration_count == len(remaining)
            status = "finished" if result.has_exited or is_exhausted else "rolled back"
            runs.append((status, result.iteration_count))
        return result

    monkeypatch.setattr(Kernel, "run", record_run)
    return runs
