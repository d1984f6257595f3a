"""Each language's file functions, aimed at a directory of the test's own outside the copy."""

import pytest

from octport.bridge import Call
from octport.sandbox import Sandbox

# `D` is the target directory. It holds `old.txt` and the empty directory `empty`.
OCTAVE_WRITES = [
    "f = fopen([D '/new.txt'], 'w'); fclose(f);",
    "f = fopen([D '/old.txt'], 'a'); fputs(f, 'x'); fclose(f);",
    "f = fopen([D '/old.txt'], 'r+'); fputs(f, 'x'); fclose(f);",
    "x = 1; save([D '/new.mat'], 'x');",
    "x = 1; save('-ascii', [D '/old.txt'], 'x');",
    "s.a = 1; save('-v7', [D '/new.mat'], '-struct', 's');",
    "x = 1; eval(['save ''' D '/new.txt'' x']);",
    "dlmwrite([D '/old.txt'], 1);",
    "csvwrite([D '/new.csv'], 1);",
    "cellfun(@csvwrite, {[D '/new.csv']}, {1});",
    "imwrite(uint8(eye(2)), [D '/new.png']);",
    "audiowrite([D '/new.wav'], zeros(8, 1), 8000);",
    "cd(D); diary on; diary off;",
    "diary([D '/new.log']); diary off;",
    "delete([D '/*.txt']);",
    "unlink([D '/old.txt']);",
    "rename([D '/old.txt'], [D '/new.txt']);",
    "movefile([D '/old*'], 'moved.txt');",
    "movefile('data.txt', D);",
    "copyfile('data.txt', [D '/old.txt']);",
    "mkdir([D '/a/b']);",
    "mkdir(D, 'a');",
    "rmdir([D '/empty']);",
    "confirm_recursive_rmdir(false); rmdir([D '/empty'], 's');",
    "gzip([D '/old.txt']);",
    "gzip('data.txt', D);",
    "bzip2('data.txt', D);",
    "restoredefaultpath; audiowrite([D '/new.wav'], zeros(8, 1), 8000);",
    "fclose(mkstemp([D '/newXXXXXX']));",
    "cd(D); dlmwrite('old.txt', 1);",
    "cd([D '/empty']); x = 1; save ../new.txt x",
    "restoredefaultpath; csvwrite([D '/new.csv'], 1);",
    "path(pathdef()); csvwrite([D '/new.csv'], 1);",
    "keep = D; clear -x keep; clear functions; csvwrite([keep '/new.csv'], 1);",
    "plot(1:2); print('-dsvg', [D '/new.svg']); close all;",
    "plot(1:2); saveas(gcf, [D '/new.svg']); close all;",
]
PYTHON_WRITES = [
    "open(D / 'new.txt', 'a').close()",
    "with open(D / 'old.txt', 'r+') as file: file.write('x')",
    "os.close(os.open(os.fsencode(D / 'new'), os.O_CREAT))",
    "(D / 'new.txt').write_text('x')",
    "(D / 'old.txt').unlink()",
    "(D / 'old.txt').replace('moved.txt')",
    "os.makedirs(D / 'a' / 'b', exist_ok=True)",
    "os.rmdir(D / 'empty')",
    "os.truncate(D / 'old.txt', 0)",
    "shutil.copy('data.txt', D)",
    "shutil.move(D / 'old.txt', '.')",
    "shutil.rmtree(D / 'empty')",
    "os.chdir(D); open('new.txt', 'w').close()",
    "os.symlink(D / 'new.txt', 'link'); open('link', 'w').close()",
    "np.save(D / 'new.npy', 1)",
    "np.savetxt(D / 'old.txt', [1])",
    "np.ones(2).tofile(D / 'new.bin')",
    "import scipy.io; scipy.io.savemat(D / 'new.mat', {'x': 1})",
    "import pandas; pandas.DataFrame([1]).to_csv(D / 'new.csv')",
    "import matplotlib.pyplot as plt; plt.figure().savefig(D / 'new.svg')",
    "import sqlite3; sqlite3.connect(D / 'new.db').execute('create table t (x)')",
    "oc.csvwrite(str(D / 'old.txt'), 1)",
    "oc.fclose(oc.fopen(str(D / 'new.txt'), 'w'))",
    "oc.imwrite(np.eye(2), str(D / 'new.png'))",
    "oc.delete(str(D / 'old.txt'))",
    "from concurrent.futures import ThreadPoolExecutor as Pool; "
    "Pool().submit((D / 'new').touch).result()",
]
PYTHON_SETUP = (
    "import os, shutil, subprocess, pathlib, numpy as np, octport as oc; D = pathlib.Path"
)


def populate_directory(directory):
    (directory / "empty").mkdir(parents=True)
    (directory / "old.txt").write_text("the user's own")
    return directory


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("sandbox")
    directory = populate_directory(root / "作业 one")
    (directory / "data.txt").write_text("1")
    (directory / "linked").symlink_to(populate_directory(root / "elsewhere"))
    return directory


@pytest.fixture(scope="module")
def sandbox(lab):
    with Sandbox(lab) as sandbox:
        yield sandbox


@pytest.fixture(scope="module", params=["octave", "python"])
def language(request):
    return request.param


@pytest.fixture(scope="module")
def run_code(sandbox, language):
    """Runs one line with `D` set, from the working directory, and returns its error."""
    home = sandbox.working_directory
    if language == "octave":
        with sandbox.open_octave(120) as octave:

            def run_octave(code, directory):
                (home / "data.txt").write_text("1")
                octave.push("D", str(directory))
                calls = [Call("cd", (str(home),), 0), Call("evalin", ("base", code), 0)]
                return str(octave.batch(calls)[1].error or "")

            yield run_octave
    else:
        with sandbox.open_worker() as worker:

            def run_python(code, directory):
                (home / "data.txt").write_text("1")
                (home / "link").unlink(missing_ok=True)
                setup = f"{PYTHON_SETUP}({str(directory)!r}); os.chdir({str(home)!r})\n"
                return worker.run(exec, setup + code, {}, timeout=120).error

            yield run_python


def test_writes_outside_are_refused(sandbox, language, run_code, lab):
    before = read_tree(lab.parent)
    for code in OCTAVE_WRITES if language == "octave" else PYTHON_WRITES:
        assert "outside the scratch copy" in run_code(code, lab.parent / "elsewhere"), code
        assert len(sandbox.pop_violations()) == 1, code
        assert read_tree(lab.parent) == before, code


def test_the_same_writes_inside_succeed(sandbox, language, run_code):
    for index, code in enumerate(OCTAVE_WRITES if language == "octave" else PYTHON_WRITES):
        directory = populate_directory(sandbox.working_directory / f"{language}{index}")
        (sandbox.working_directory / "old.txt").unlink(missing_ok=True)
        before = read_tree(directory)
        assert run_code(code, directory) == "", code
        assert read_tree(directory) != before, code
        assert sandbox.pop_violations() == []


def test_a_hook_stays_in_force_after_calling_the_original(tmp_path):
    calls = [
        "copyfile('data.txt', [D 'a'])",
        "audiowrite([D 'a.wav'], 0, 8000)",
        "gzip('a', [D 'z'])",
    ]
    code = "".join(f"D = ''; {call}; D = '{tmp_path}/'; try, {call}; end\n" for call in calls)
    (tmp_path / "data.txt").write_text("1")
    with Sandbox(tmp_path) as sandbox, sandbox.open_octave(120) as octave:
        octave.eval(code)
        assert len(sandbox.pop_violations()) == len(calls)
    assert [path.name for path in tmp_path.iterdir()] == ["data.txt"]


def test_cd_links_parents_and_tempdir_lead_into_the_copy(sandbox, language, run_code, lab):
    code = {
        "octave": "cd(D); for f = {'a', 'linked/b', '../c', [tempdir '/d'], tempname, '/dev/null'}"
        ", csvwrite(f{1}, 1); end",
        "python": "import tempfile; os.chdir(D); tempfile.mkstemp()\n"
        "for f in 'a', 'linked/b', '../c', oc.tempdir() + 'd', os.devnull: np.savetxt(f, [2])",
    }[language]
    before = read_tree(lab.parent)
    sandbox.take_snapshot()
    assert run_code(code, lab) == ""
    assert set(sandbox.read_changes()) - {"data.txt"} == {"a", "linked/b", "../c", "<tempdir>/d"}
    assert read_tree(lab.parent) == before


def test_only_read_only_shell_commands_run(sandbox, language, run_code, lab):
    templates = {
        "octave": ["system('{}');", "[~, ~] = unix('{}');", "pclose(popen('{}', 'r'));"],
        "python": ["os.system('{}')", "subprocess.run('{}', shell=True)", "os.popen('{}').read()"],
    }[language]
    for template in templates:
        assert run_code(template.format("echo hello"), lab) == ""
        for command in ("echo hello > shell.txt", "touch shell.txt"):
            assert command in run_code(template.format(command), lab)
    assert len(sandbox.pop_violations()) == 6
    assert not (sandbox.working_directory / "shell.txt").exists()


def test_a_caught_error_is_still_logged_with_its_line(tmp_path):
    target = tmp_path / "out.txt"
    (tmp_path / "lab.m").write_text(f"x = 1;\ntry\n  csvwrite('{target}', x);\nend\n")
    with Sandbox(tmp_path) as sandbox, sandbox.open_octave(120) as octave:
        octave.eval("lab")
        (violation,) = sandbox.pop_violations()
    assert violation.file == tmp_path / "lab.m"
    assert str(violation).startswith(f"lab.m:3: csvwrite would change {target},")


def test_confining_a_thread_ends_with_the_block(sandbox, tmp_path):
    with sandbox.confine_context(), pytest.raises(RuntimeError, match="outside the scratch copy"):
        (tmp_path / "new").touch()
    assert sandbox.pop_violations()[0].file.name == "test_confinement.py"
    (tmp_path / "new").touch(exist_ok=False)
