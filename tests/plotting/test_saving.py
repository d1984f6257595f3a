"""Where figures go: files, notebooks, or nowhere."""

import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import octport as oc
from octport.runtime import figures
from octport.runtime.figures import viewer


def python(folder, source):
    (folder / "homework.py").write_text("import octport as oc\n" + source, "utf-8")
    command = [sys.executable, "homework.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


def has(picture, rgb):
    source = io.BytesIO(picture) if isinstance(picture, bytes) else picture
    return bool((np.asarray(Image.open(source).convert("RGB")) == rgb).all(axis=2).any())


def test_a_plain_program_saves_its_figures_at_exit(tmp_path):
    done = python(tmp_path, "oc.plot([1, 2], 'r', 'linewidth', 3)")
    saved = tmp_path / "figures" / "homework-1.png"
    assert has(saved, (255, 0, 0))
    assert done.stdout == "" and done.stderr.strip().endswith(f"saved 1 figure as {saved}")


def test_without_figures_matplotlib_is_never_imported(tmp_path):
    source = """
import sys, numpy as np
from octport.runtime import figures
figures.configure(enabled=False)
oc.imagesc(np.eye(2)); oc.colormap(oc.gray()); oc.drawnow(); oc.contour(np.eye(3), nargout=1)
oc.figure(); oc.surf(np.eye(2)); oc.close(); figures.wait(0)
print(len(figures.snapshot()), figures.finish(), 'matplotlib' in sys.modules)
"""
    assert python(tmp_path, source).stdout.split() == ["1", "[]", "False"]
    assert not (tmp_path / "figures").exists()


def test_closed_and_drawn_over_figures_are_kept_but_not_animation_frames(capsys):
    oc.plot([1, 2], "r", "linewidth", 3)
    for color in "kkg":
        oc.plot([1, 2], color, "linewidth", 3)
    oc.close("all")
    oc.figure(2)
    oc.figure(3)
    oc.plot([1, 2], "b", "linewidth", 3)
    paths = figures.finish()
    assert [path.name for path in paths] == ["figure-1-01.png", "figure-1.png", "figure-3.png"]
    assert all(map(has, paths, [(255, 0, 0), (0, 255, 0), (0, 0, 255)], strict=True))
    assert capsys.readouterr().err.count("\n") == 1
    assert figures.finish() == []


def test_only_so_many_earlier_pictures_are_saved(monkeypatch, capsys):
    monkeypatch.setattr(viewer, "EARLIER_LIMIT", 1)
    for color in "krb":
        oc.plot([1, 2], color, "linewidth", 3)
        oc.close()
    (path,) = figures.finish()
    assert has(path, (0, 0, 255))
    assert "2 more" in capsys.readouterr().err


def test_only_our_own_untouched_files_are_replaced(tmp_path):
    def save():
        oc.plot([1, 2])
        oc.close()
        return figures.finish()[0]

    first = save()
    assert save() == first
    with Image.open(first) as image:
        edited = image.copy()
    edited.putpixel((0, 0), (1, 2, 3))
    edited.save(first)
    theirs = first.read_bytes()
    assert save().name == "figure-1_2.png"
    assert first.read_bytes() == theirs


def test_a_folder_that_cannot_be_made_is_reported(tmp_path, capsys):
    (tmp_path / "out").write_text("mine")
    oc.plot([1, 2])
    assert figures.finish() == []
    assert "figure 1 was not saved" in capsys.readouterr().err


@pytest.mark.parametrize(
    "args, name, start",
    [
        (("-dpng", "a"), "a.png", b"\x89PNG"),
        (("图 1.jpg",), "图 1.jpg", b"\xff\xd8"),
        (("a.pdf", "-dpdf"), "a.pdf", b"%PDF"),
        (("-dsvg", "a"), "a.svg", b"<?xml"),
        (("-depsc", "a"), "a.eps", b"%!PS"),
    ],
)
def test_print_writes_even_when_figures_are_off(tmp_path, args, name, start):
    figures.configure(enabled=False)
    oc.plot([1, 2])
    oc.title("标题 x^2")
    oc.print(*args)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).read_bytes().startswith(start)


def test_print_takes_a_figure_and_a_size():
    oc.plot([1, 2], "r", "linewidth", 3)
    oc.figure()
    oc.print(1, "-S300,200", "a.png")
    assert Image.open("a.png").size == (300, 200) and has("a.png", (255, 0, 0))
    with pytest.raises(oc.OctaveError, match="does not exist"):
        oc.saveas(1, "nowhere/a.png")


def test_a_notebook_shows_what_each_cell_changed(tmp_path):
    import base64

    from jupyter_client.manager import start_new_kernel

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok"
        assert not [message for message in messages if message["msg_type"] == "stream"]
        shown = [m["content"]["data"] for m in messages if m["msg_type"] == "display_data"]
        return [base64.b64decode(data["image/png"]) for data in shown]

    manager, client = start_new_kernel(cwd=str(tmp_path))
    try:
        (first,) = run("import octport as oc; oc.plot([5, 2]); oc.plot([1, 2], 'r', 'linew', 3)")
        assert run("oc.hold('on')") == []
        (second,) = run("oc.plot([2, 1], 'b', 'linewidth', 3)")
        assert len(run("oc.figure(); oc.bar([1, 2]); oc.close()")) == 1
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
    assert not has(first, (0, 0, 255))
    assert has(second, (255, 0, 0)) and has(second, (0, 0, 255))
    assert list(tmp_path.iterdir()) == []
