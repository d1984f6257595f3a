"""Migrating again keeps every edit, shows conflicts, and survives an interruption."""

import codecs
import json
import os
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from octport.migration.output.merge_base import BASE_NAME, MergeBase, MigrationError, read_base
from octport.migration.output.merging import merge_texts
from octport.migration.output.update import Action, UpdateRequest, update_directory
from octport.porting.notebooks import create_notebook, serialize_notebook

MODULE = "a = 1\nb = 2\nc = 3\nd = 4\ne = 5\n"
EDITED, UPDATED = MODULE.replace("a = 1", "a = 10"), MODULE.replace("e = 5", "e = 50")
MERGED = "a = 10\nb = 2\nc = 3\nd = 4\ne = 50\n"
CONFLICTING = MODULE.replace("a = 1", "a = -1")
SCRIPT = "# %% First\na = 1\nb = 2\n\n# %% Second\nc = 3\nd = 4\n"


@pytest.fixture
def update(tmp_path):
    def update(contents, **options):
        contents = {Path(name): content for name, content in contents.items()}
        request = UpdateRequest(contents, "lab/", ["f.m"], **options)
        updates = update_directory(tmp_path, read_base(tmp_path) or MergeBase(), request)
        return {path.as_posix(): update for path, update in updates.items()}

    return update


def list_files(directory):
    return sorted(path.name for path in directory.rglob("*") if path.name != BASE_NAME)


def test_an_unedited_file_is_replaced_and_then_left_alone(update, tmp_path):
    update({"f.py": MODULE})
    assert update({"f.py": UPDATED})["f.py"].action is Action.WRITTEN
    assert update({"f.py": UPDATED})["f.py"].action is Action.UNCHANGED
    assert (tmp_path / "f.py").read_text() == UPDATED
    assert list_files(tmp_path) == ["f.py"]


@pytest.mark.parametrize("prefix", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_merge_keeps_the_newlines_and_the_bom(update, tmp_path, prefix, newline):
    update({"f.py": MODULE})
    (tmp_path / "f.py").write_bytes(prefix + MODULE.replace("\n", newline).encode())
    assert update({"f.py": MODULE})["f.py"] == (Action.UNCHANGED, "", True)
    (tmp_path / "f.py").write_bytes(prefix + EDITED.strip().replace("\n", newline).encode())
    action, _, is_equivalent = update({"f.py": UPDATED})["f.py"]
    assert (action, is_equivalent) == (Action.MERGED, False)
    assert (tmp_path / "f.py").read_bytes() == prefix + MERGED.replace("\n", newline).encode()


def test_an_edit_to_comments_keeps_the_verdict(update, tmp_path):
    update({"f.py": MODULE})
    (tmp_path / "f.py").write_text("# mine\n" + MODULE)
    assert update({"f.py": UPDATED})["f.py"].is_equivalent


def test_a_conflict_stays_untouched_until_it_is_resolved(update, tmp_path):
    file = tmp_path / "f.py"
    update({"f.py": MODULE})
    file.write_text(EDITED)
    assert update({"f.py": CONFLICTING})["f.py"].action is Action.CONFLICT
    marked = file.read_text()
    assert marked.startswith(
        "<<<<<<< your edits\na = 10\n=======\na = -1\n>>>>>>> migrated again\n"
    )
    later = {"f.py": CONFLICTING.replace("e = 5", "e = 50")}
    assert update(later)["f.py"].action is Action.CONFLICT
    assert file.read_text() == marked
    file.write_text(EDITED)
    assert update(later)["f.py"].action is Action.MERGED
    assert file.read_text() == MERGED


def test_a_file_that_both_sides_added_is_a_conflict(update, tmp_path):
    (tmp_path / "f.py").write_text("mine = 1\n")
    assert update({"f.py": MODULE})["f.py"].action is Action.CONFLICT
    assert {"mine = 1", "e = 5"} < set((tmp_path / "f.py").read_text().splitlines())


def test_a_deleted_file_stays_deleted_until_it_is_restored(update, tmp_path):
    update({"f.py": MODULE})
    (tmp_path / "f.py").unlink()
    assert not update({"f.py": UPDATED})["f.py"].is_equivalent
    assert list_files(tmp_path) == []
    update({"f.py": UPDATED}, restores_deleted=True)
    assert (tmp_path / "f.py").read_text() == UPDATED


def test_a_deleted_source_removes_only_an_unedited_module(update, tmp_path):
    update({"old/f.py": MODULE, "g.py": MODULE, "unparsed.py": MODULE})
    (tmp_path / "g.py").write_text(EDITED)
    (tmp_path / "mine.py").write_text(MODULE)
    updates = update({}, retained={Path("unparsed.py")})
    assert (updates["old/f.py"].action, updates["g.py"].action) == (Action.REMOVED, Action.CONFLICT)
    assert list_files(tmp_path) == ["g.py", "mine.py", "unparsed.py"]
    assert update({"unparsed.py": UPDATED})["unparsed.py"].action is Action.WRITTEN


@pytest.mark.parametrize(("generated", "expected"), [(UPDATED, MERGED), (MODULE, EDITED)])
def test_edits_follow_a_renamed_source(update, tmp_path, generated, expected):
    update({"f.py": MODULE})
    (tmp_path / "f.py").write_text(EDITED)
    assert update({"g.py": generated, "h.py": "other = 0\n"})["g.py"].action is Action.MERGED
    assert list_files(tmp_path) == ["g.py", "h.py"]
    assert (tmp_path / "g.py").read_text() == expected


def test_an_update_follows_a_renamed_module(update, tmp_path):
    update({"f.py": MODULE})
    (tmp_path / "f.py").unlink()
    (tmp_path / "mine.py").write_text(EDITED)
    assert "renamed it mine.py" in update({"f.py": UPDATED})["f.py"].detail
    assert list_files(tmp_path) == ["mine.py"]
    assert (tmp_path / "mine.py").read_text() == MERGED


@pytest.mark.parametrize(
    ("name", "first", "edited", "second"),
    [("data.mat", b"1", b"2", b"3"), ("f.py", MODULE, EDITED.encode("utf-16"), UPDATED)],
)
def test_what_cannot_be_merged_gets_a_second_file(update, tmp_path, name, first, edited, second):
    update({name: first})
    (tmp_path / name).write_bytes(edited)
    assert update({name: first})[name].action is Action.KEPT
    for _ in range(2):
        assert update({name: second})[name].action is Action.CONFLICT
    alternative = tmp_path / f"{name}.migrated"
    assert alternative.read_bytes() == (second.encode() if name == "f.py" else second)
    alternative.unlink()
    assert update({name: second})[name].action is Action.KEPT
    assert (tmp_path / name).read_bytes() == edited


def test_a_rewritten_readme_gets_no_markers(update, tmp_path):
    options = {"advisory": {Path("README.md")}}
    update({"README.md": MODULE}, **options)
    (tmp_path / "README.md").write_text("Mine\n")
    assert update({"README.md": UPDATED}, **options)["README.md"].action is Action.KEPT
    assert (tmp_path / "README.md").read_text() == "Mine\n"


def test_a_directory_or_a_link_in_the_way_is_kept(update, tmp_path):
    (tmp_path / "f.py").mkdir()
    (tmp_path / "lab").write_text("mine")
    (tmp_path / "g.py").symlink_to("lab")
    updates = update({"f.py": MODULE, "lab/f.py": MODULE, "g.py": MODULE})
    assert {update.action for update in updates.values()} == {Action.CONFLICT}
    assert (tmp_path / "g.py").read_text() == "mine"


def test_a_notebook_keeps_its_cells_outputs_and_metadata(update, tmp_path):
    def generate(script):
        return {"lab.ipynb": serialize_notebook(create_notebook(script))}

    file = tmp_path / "lab.ipynb"
    update(generate(SCRIPT))
    notebook = nbformat.read(file, 4)
    notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="ran")]
    notebook.cells[3].metadata["tags"] = ["mine"]
    nbformat.write(notebook, file)
    assert update(generate(SCRIPT))["lab.ipynb"].action is Action.UNCHANGED
    notebook.cells.insert(2, nbformat.v4.new_markdown_cell("My notes"))
    nbformat.write(notebook, file)
    action, _, is_equivalent = update(generate(SCRIPT.replace("4", "40")))["lab.ipynb"]
    assert (action, is_equivalent) == (Action.MERGED, True)
    notebook.cells[4].source = "c = 3\nd = 40"
    assert nbformat.read(file, 4) == notebook

    file.write_text(file.read_text().replace("40", "41"))
    assert update(generate(SCRIPT.replace("4", "42")))["lab.ipynb"].action is Action.CONFLICT
    nbformat.validate(merged := nbformat.read(file, 4))
    assert "d = 41\n=======\nd = 42" in merged.cells[4].source


@pytest.mark.parametrize("replacement_count", range(5))
def test_an_interruption_loses_nothing(update, tmp_path, monkeypatch, replacement_count):
    update({"f.py": MODULE, "g.py": MODULE})
    (tmp_path / "f.py").write_text(EDITED)
    replace, remaining = os.replace, iter(range(replacement_count))

    def replace_or_interrupt(source, target):
        if next(remaining, None) is None:
            raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", replace_or_interrupt)
        update(dict.fromkeys(["f.py", "g.py"], MODULE.replace("e = 5", "e = 6")))
    update({"f.py": UPDATED, "g.py": UPDATED})
    assert list_files(tmp_path) == ["f.py", "g.py"]
    assert [(tmp_path / name).read_text() for name in ("f.py", "g.py")] == [MERGED, UPDATED]


@pytest.mark.parametrize("files", ["truncated", {"../f.py": ["0", None]}])
def test_a_damaged_base_is_refused(update, tmp_path, files):
    update({"f.py": MODULE})
    record = json.loads((tmp_path / BASE_NAME).read_text()) | {"files": files}
    (tmp_path / BASE_NAME).write_text(json.dumps(record))
    with pytest.raises(MigrationError, match="cannot be read"):
        update({})


texts = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n", "d\fe\n"]), max_size=8)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(texts, texts, st.integers(0, 8))
def test_a_line_that_the_user_added_is_in_every_merge(base, generated, index):
    edited = [*base[:index], "mine\n", *base[index:]]
    assert "mine\n" in merge_texts(*map("".join, (base, edited, generated)))
