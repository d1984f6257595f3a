"""A session across processes, threads and settings, and leaving nothing behind."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import octport as oc
from octport import bridge

FORK = ["fork"] if os.name == "posix" else []
BUSY = """
import octport as oc
try:
    with oc.Octave() as octave:
        octave.eval("fclose(fopen('started', 'w')); while true, end")
except KeyboardInterrupt:
    print("interrupted")
"""


def add_offset(session, offset, results):
    with session:
        results.put((session.getpid(), [session.plus(value, offset) for value in range(20)]))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("ending", ["kill", "interrupt"] if os.name == "posix" else ["kill"])
def test_nothing_outlives_python(tmp_path, ending):
    temporary, work = tmp_path / "临时 'x' \\n", tmp_path / "work"
    temporary.mkdir(parents=True)
    work.mkdir()
    (work / "octave-workspace").write_text("the user's own")
    environment = os.environ | {"TMPDIR": str(temporary)}
    with psutil.Popen(
        [sys.executable, "-c", BUSY], cwd=work, env=environment, stdout=subprocess.PIPE, text=True
    ) as python:
        wait_until((work / "started").exists)
        children = python.children(recursive=True)
        assert children and any(temporary.iterdir())
        if ending == "kill":
            python.kill()
        else:
            python.send_signal(signal.SIGINT)
            assert python.stdout.read() == "interrupted\n"
    wait_until(lambda: not any(map(is_alive, children)) and not any(temporary.iterdir()))
    assert sorted(os.listdir(work)) == ["octave-workspace", "started"]
    assert (work / "octave-workspace").read_text() == "the user's own"


def test_a_timeout_and_closing_stop_only_our_own_octave(session, tmp_path, monkeypatch):
    pid = session.getpid()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before, environment = set(psutil.Process().children(recursive=True)), dict(os.environ)
    with pytest.raises(bridge.OctaveTimeout), oc.Octave(timeout=0.3) as octave:
        octave.eval("while true, end")
    assert set(psutil.Process().children(recursive=True)) == before
    assert list(tmp_path.iterdir()) == []
    assert dict(os.environ) == environment
    assert session.getpid() == pid


def test_importing_starts_nothing():
    code = (
        "import sys, psutil, octport.bridge\n"
        "assert not psutil.Process().children() and 'pexpect' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("start_method", multiprocessing.get_all_start_methods()[:1] + FORK)
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_each_process_gets_its_own_octave(session, start_method):
    parent_octave_pid = session.getpid()
    context = multiprocessing.get_context(start_method)
    results = context.Queue()
    workers = [
        context.Process(target=add_offset, args=(session, offset, results)) for offset in (0, 100)
    ]
    for worker in workers:
        worker.start()
    pids, sums = zip(*(results.get(timeout=120) for _ in workers), strict=True)
    for worker in workers:
        worker.join()
    assert sorted(sums) == [list(range(20)), list(range(100, 120))]
    assert len({*pids, parent_octave_pid}) == 3
    assert session.getpid() == parent_octave_pid


def test_threads_get_their_own_results(session):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(session.uminus, range(20))) == [-value for value in range(20)]


def test_console_and_path_settings_do_not_disturb_a_session(tmp_path):
    settings = [
        "PS1('>> ')",
        "PS2('')",
        "more on",
        "echo on all",
        "restoredefaultpath",
        "clear all",
    ]
    with oc.Octave(tmp_path, timeout=60) as octave:
        for index, code in enumerate(settings):
            octave.eval(code)
            assert octave.plus(index, 1) == index + 1
        with pytest.raises(bridge.CallError, match="nobody can answer"):
            octave.input("x")


def test_selecting_a_figure_again_leaves_it_invisible(session):
    session.eval("figure(1); figure(2, 'visible', 'on'); figure(1); h = figure('name', 'third');")
    assert list(session.eval("get([1, 2, h], 'visible')", 1).flat) == ["off"] * 3
    session.eval("figure(2);")
    assert session.gcf() == 2
    session.eval("close all")
