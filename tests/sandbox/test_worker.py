import os
import sys

import psutil

from octport.sandbox import Sandbox, copying

FORK_AND_LOOP = """
import os, time
if (pid := os.fork()) == 0:
    time.sleep(60)
with open("pid", "w") as file:
    file.write(str(pid))
while True:
    print("on and on")
"""


def has_exited(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def list_copy(sandbox):
    return sorted(path.name for path in sandbox.root.rglob("*"))


def test_a_hang_or_a_crash_costs_one_call(tmp_path):
    with Sandbox(tmp_path) as sandbox, sandbox.open_worker() as worker:
        first_pid = worker.run(os.getpid, timeout=30).value
        assert worker.run(exec, FORK_AND_LOOP, {}, timeout=2).timed_out
        child_pid = int((sandbox.working_directory / "pid").read_text())
        assert has_exited(first_pid) and has_exited(child_pid)
        assert "status 7" in worker.run(os._exit, 7, timeout=30).error
        assert "SystemExit" in worker.run(sys.exit, timeout=30).error
        assert "EOFError" in worker.run(input, timeout=30).error
        assert worker.run(os.write, 1, b"not a reply", timeout=30).value == 11
        assert worker.run(print, "横坐标", timeout=30).printed == "横坐标\n"
        assert callable(worker.run(eval, "[lambda: 1]", timeout=30).value[0])
        last_pid = worker.run(os.getpid, timeout=30).value
    assert has_exited(last_pid)


def test_the_copy_excludes_logins_and_is_removed(tmp_path):
    for name in ("f.m", "token.mat", "data/x.txt", ".git/HEAD", "env/pyvenv.cfg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("1")
    with Sandbox(tmp_path) as sandbox:
        assert list_copy(sandbox) == ["data", "f.m", "x.txt"]
    assert not sandbox.directory.exists()


def test_only_the_small_top_level_files_of_a_huge_directory_are_copied(tmp_path, monkeypatch):
    monkeypatch.setattr(copying, "MAX_COPY_BYTES", 10_000)
    (tmp_path / "f.m").write_text("1")
    (tmp_path / "film.mp4").write_bytes(bytes(20_000))
    with Sandbox(tmp_path) as sandbox:
        assert list_copy(sandbox) == ["f.m"]
