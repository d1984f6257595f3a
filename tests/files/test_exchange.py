"""Files pass between octport and real Octave, in both directions, with class and shape."""

import os

import numpy as np
import pytest
from PIL import Image

import octport as oc
from octport.runtime import formats
from octport.runtime.values import class_of, shape_of, to_array
from tests import oracle

FORMATS = ["-text", "-v6", "-v7"]
# No char matrix has 3 or 4 elements: Octave 7.3 cannot read its own MAT file of one.
VALUES = r"""
a = pi; b = [1 NA; NaN -Inf]; c = 'hi'; d = sprintf("x\r\n# name: y\n"); e = ['abc'; 'def'];
f = true; g = [true; false]; h = int8([1 -2; 3 4]); i = intmax('uint64'); j = single(1.1);
k = single([1i 2]); l = 1 + 2i; m = {1, 'a'; {}, {2}}; n.a = 1; n.b.c = 'x';
o = struct('a', {1, 2; 3, 'x'}); p = 0:0.1:0.35; q = eye(2); r = reshape(1:12, 2, 3, 2); s = [];
t = ''; u = zeros(0, 3); v = cell(1, 1, 2); w = repmat('abc', [1 1 2]); x = eye(3)(:, [2 3 1]);
y = struct(); z = struct('a', {}); A = 'héllo 你好'; B = intmin('int64') + 1; C = true(1, 2, 2);
D = 1i * ones(1, 2, 2);
"""
COMPARE = """
function ok = same(x, y)
  ok = strcmp(class(x), class(y)) && isequal(size(x), size(y));
  if ok && isstruct(x)
    ok = same(struct2cell(orderfields(x)), struct2cell(orderfields(y)));
  elseif ok && iscell(x)
    ok = all(cellfun(@same, x, y)(:));
  elseif ok
    ok = isequaln(x, y) && (~isfloat(x) || isequal(isna(x), isna(y)));
  end
end
"""
RNG = np.random.default_rng(0)
COLOUR = RNG.integers(0, 256, (4, 5, 3), np.uint8)
PICTURES = {
    "colour.png": COLOUR,
    "colour.bmp": COLOUR,
    "colour.tif": COLOUR,
    "grey.png": COLOUR[..., 0],
    "grey.bmp": COLOUR[..., 0],
    "planes.png": COLOUR[..., [0, 0, 0]],
    "planes.tif": COLOUR[..., [0, 0, 0]],
    "pure.png": (COLOUR > 127) * np.uint8(255),
    "bits.png": COLOUR[..., 0] > 127,
    "deep.png": COLOUR / 300,
    "deep_grey.png": COLOUR[..., 0] / 300,
}


def run_octave(folder, script):
    (folder / "job.m").write_text(script, encoding="utf-8")
    done = oracle.in_octave(folder / "job.m")
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def save_struct(path, values, *options):
    oc.save(*options, path, "-struct", "values")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exchange")
    saves = "".join(f"save {form} theirs{form}.mat\n" for form in FORMATS)
    for name, pixels in PICTURES.items():
        oc.imwrite(pixels, folder / name)
        saves += f"image = imread('{name}'); save -v6 {name}.mat image\n"
    run_octave(folder, VALUES + saves + "imwrite(load('deep.png.mat').image, 'theirs.png');")
    return folder


@pytest.mark.parametrize("form", FORMATS)
def test_reads_what_octave_saved(folder, form):
    path = folder / f"theirs{form}.mat"
    got = oc.load(path)
    assert (got.a, got.c, got.d, got.A) == (np.pi, "hi", "x\r\n# name: y\n", "héllo 你好")
    assert (int(got.i), got.B.item()) == (2**64 - 1, 1 - 2**63)
    assert got.h.tolist() == [[1, -2], [3, 4]]
    assert got.r[1, 2, 0] == 6 and got.x[1, 0] == 1 and got.m[0, 1] == "a" and got.n.b.c == "x"
    assert formats.describe(path) == {
        name: (class_of(value), shape_of(value), name in "klD") for name, value in vars(got).items()
    }


def test_octave_reads_back_the_same_through_every_pair_of_formats(folder):
    script = "1;" + COMPARE + VALUES
    for theirs in FORMATS:
        loaded = oc.load(folder / f"theirs{theirs}.mat")
        for ours in FORMATS:
            save_struct(folder / f"ours{theirs}{ours}.mat", loaded, ours)
            script += f"got = load('ours{theirs}{ours}.mat');\n"
            script += "".join(f"printf('%d', same(got.{v}, {v}));" for v in vars(loaded))
    assert run_octave(folder, script) == "1" * 30 * 9


@pytest.mark.parametrize("name", PICTURES)
def test_both_read_the_same_image(folder, name):
    ours, theirs = oc.imread(folder / name), oc.load(folder / f"{name}.mat").image
    # Some builds of Octave, such as conda-forge's, keep only 8 bits of a sample.
    is_shallow = name.startswith("deep") and theirs.dtype == np.uint8
    np.testing.assert_array_equal(
        (ours >> 8).astype(np.uint8) if is_shallow else ours, theirs, strict=True
    )
    full = {"b": 1, "f": 1, "u": 255}[PICTURES[name].dtype.kind]
    scaled = to_array(ours) / {"bool": 1, "uint8": 255, "uint16": 65535}[ours.dtype.name]
    assert np.abs(np.atleast_3d(scaled) - np.atleast_3d(PICTURES[name]) / full).max() < 1e-5


def test_reads_the_image_that_octave_wrote(folder):
    assert np.array_equal(oc.imread(folder / "theirs.png"), oc.load(folder / "deep.png.mat").image)


def test_indexed_and_transparent_images(tmp_path):
    oc.imwrite(np.array([[1.0, 2.0]]), np.array([[1, 0, 0], [0, 0.2, 0]]), tmp_path / "a.png")
    indices, colours = oc.imread(tmp_path / "a.png", nargout=2)
    assert (indices.tolist(), colours.tolist()) == ([[0, 1]], [[1, 0, 0], [0, 0.2, 0]])
    Image.fromarray(np.dstack([COLOUR, COLOUR[..., 0]])).save(tmp_path / "b.png")
    pixels, _, alpha = oc.imread(tmp_path / "b.png", nargout=3)
    assert np.array_equal(pixels, COLOUR) and np.array_equal(alpha, COLOUR[..., 0])


def test_text_format_survives_an_editor(folder, tmp_path):
    text = b"# Created by Octave\n# name: a\n# type: matrix\n# rows: 1\n# columns: 2\n 1 2\n"
    for data in (
        text.replace(b"\n", b"\r\n"),
        text.decode().encode("utf-8-sig"),
        text.decode().encode("utf-16"),
    ):
        (tmp_path / "a.mat").write_bytes(data)
        assert oc.load(tmp_path / "a.mat").a.tolist() == [[1, 2]]


def interrupt(*args):
    raise KeyboardInterrupt


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    path = tmp_path / "kept.mat"
    save_struct(path, oc.Struct(a=1.0), "-v7")
    with pytest.raises(oc.NotSupported):
        save_struct(path, oc.Struct(a=2.0, f=np.sin), "-v7")
    with pytest.raises(oc.NotSupported, match="-v7"):
        save_struct(path, oc.Struct(a=2.0), "-hdf5")
    with pytest.raises(oc.OctaveError, match="another format"):
        save_struct(path, oc.Struct(a=2.0), "-append")
    with pytest.raises(oc.OctaveError, match="no such variable 'misspelt'"):
        oc.save(path, "misspelt")
    monkeypatch.setattr(os, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save_struct(path, oc.Struct(a=2.0))
    assert oc.load(path).a == 1
    assert list(tmp_path.iterdir()) == [path]
