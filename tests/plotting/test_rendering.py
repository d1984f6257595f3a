"""What ends up in the picture."""

import io
import random

import numpy as np
import pytest
from matplotlib import font_manager, mathtext
from PIL import Image

import octport as oc
from octport.runtime import figures
from octport.runtime.figures.render import fonts, tex

HEIGHTS = np.array([[8.0, 1, 6], [3, 5, 7], [4, 9, 2]])


def pixels():
    return np.asarray(Image.open(io.BytesIO(figures.render_png(1))).convert("RGB")).astype(int)


def test_every_kind_of_plot_leaves_colour_in_its_place():
    plots = [
        lambda: oc.loglog([1, 100], "r"),
        lambda: oc.plot3([0, 1], [0, 1], [0, 1]),
        lambda: oc.hist([1, 2, 2]),
        lambda: oc.barh(HEIGHTS, "stacked"),
        lambda: oc.scatter([1, 2], [1, 2], 90, [1, 2], "filled"),
        lambda: oc.scatter3([1, 2], [1, 2], [1, 2], 90, "r"),
        lambda: oc.surfc(HEIGHTS),
        lambda: oc.mesh(HEIGHTS),
        lambda: oc.pcolor(HEIGHTS),
        lambda: oc.contour(HEIGHTS, "showtext", "on"),
        lambda: oc.contourf(HEIGHTS),
        lambda: oc.image(HEIGHTS),
        lambda: oc.stem([1, 2]),
        lambda: oc.stairs([1, 2, 4]),
        lambda: oc.area(HEIGHTS),
        lambda: oc.errorbar([1, 2], [1, 1]),
        lambda: oc.quiver(HEIGHTS, HEIGHTS),
        lambda: oc.pie([1, 2]),
        lambda: oc.polar([0, 1, 2], [1, 2, 3]),
        lambda: oc.rectangle("facecolor", "g", "curvature", 1),
    ]
    for at, plot in enumerate(plots):
        oc.axes("position", [at % 5 / 5 + 0.03, 0.78 - at // 5 / 4, 0.14, 0.19])
        plot()
    is_coloured = np.ptp(pixels(), axis=2) > 60
    cells = [cell for row in np.array_split(is_coloured, 4) for cell in np.array_split(row, 5, 1)]
    assert [at for at, cell in enumerate(cells) if cell.sum() < 20] == []


def test_an_image_has_its_first_row_on_top_in_the_colour_map():
    oc.axes("position", [0, 0, 1, 1])
    oc.imagesc(np.array([[0.0, 1], [1, 1]]))
    oc.colormap(np.array([[1.0, 0, 0], [0, 0, 1]]))
    picture = pixels()
    assert picture[100, 100].tolist() == [255, 0, 0]
    assert picture[-100, 100].tolist() == picture[100, -100].tolist() == [0, 0, 255]


def test_many_lines_are_drawn_apart():
    oc.axes("position", [0, 0, 1, 1], "visible", "off")
    oc.hold("on")
    for y in range(200):
        oc.plot([0, 1], [y, y], "r", "linewidth", 3)
        oc.plot([2, 3], [y, y], "r", "linewidth", 3)
    left, middle, right = np.array_split(pixels(), 3, axis=1)
    assert left[300, 100].tolist() == right[300, 100].tolist() == [255, 0, 0]
    assert (middle[:, 20:-20] == 255).all()


@pytest.mark.parametrize("draw", ["plot", "semilogy"])
def test_the_costs_of_a_diverging_descent_can_be_drawn(draw):
    getattr(oc, draw)([*10.0 ** np.arange(0, 309, 4), np.inf, np.nan], "r", "linewidth", 3)
    assert (pixels() == (255, 0, 0)).all(axis=2).any()


def test_mismatched_data_is_skipped_with_a_warning(capsys):
    oc.set(oc.plot([1, 2], "r;a;", nargout=1), "ydata", [1, 2, 3])
    assert np.ptp(pixels(), axis=2).max() < 60
    assert "not drawn" in capsys.readouterr().err


@pytest.mark.parametrize(
    "markup, expected",
    [
        (r"\theta_0", r"θ$_{\mathdefault{0}}$"),
        ("x^23", r"x$^{\mathdefault{2}}$3"),
        (r"e^{-\pi}", r"e$^{\mathdefault{{-}}\mathdefault{π}}$"),
        (r"{\bfa}b", r"$\mathbf{a}$b"),
        (r"a\_b \{c\}", "a_b {c}"),
        ("$5 to $10, 5%", r"\$5 to \$10, 5%"),
        ("x^{2", "x^{2"),
        ("a} $", r"a} \$"),
        ("end_", "end_"),
    ],
)
def test_markup(markup, expected):
    assert tex.convert(markup) == expected


def test_no_label_is_too_odd_to_draw():
    generator, parser = random.Random(1), mathtext.MathTextParser("path")
    parts = [*"$%{}^_\\ a1#&~'", r"\bf", r"\alpha", r"\color{red}", r"\frac"]
    for _ in range(150):
        label = "".join(generator.choices(parts, k=generator.randint(1, 6)))
        converted = tex.convert(label, generator.choice(["tex", "tex", "latex"]))
        if "$" in converted.replace(r"\$", ""):
            assert parser.parse(converted).height >= 0


@pytest.fixture
def fresh_fonts(monkeypatch):
    """matplotlib knows only its own fonts, as when its cache is older than the Chinese font."""
    manager = font_manager.fontManager
    own = [font for font in manager.ttflist if font.name.startswith(("DejaVu", "STIX", "cm"))]
    monkeypatch.setattr(manager, "ttflist", own)
    monkeypatch.setattr(fonts, "_has_advised", False)
    caches = (fonts._installed, fonts._register, fonts._family_with)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


@pytest.mark.parametrize("suffix", ["", "_1"])
def test_chinese_characters_are_glyphs_and_not_boxes(fresh_fonts, capsys, suffix):
    oc.axis("off")
    oc.title("横" + suffix)
    first = pixels()
    oc.title("纵" + suffix)
    assert (first != pixels()).any()  # every box looks the same
    assert capsys.readouterr().err == ""


def test_without_a_chinese_font_one_message_says_what_to_install(fresh_fonts, monkeypatch, capsys):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    oc.xlabel("横坐标")
    oc.ylabel("纵坐标")
    pixels()
    (message,) = capsys.readouterr().err.splitlines()
    assert "no installed font" in message and "For Chinese" in message


def test_annotations_are_drawn_where_they_are_put():
    shapes = ["line", "arrow", "doublearrow", "textarrow", "textbox", "rectangle", "ellipse"]
    for at, shape in enumerate(shapes):
        place = [at / 7 + 0.04, 0.6, 0.06, 0.2]
        oc.annotation(shape, "position", place, "color", "r", "string", "W", "linewidth", 2)
    top, bottom = np.array_split(np.ptp(pixels(), axis=2) > 60, 2)
    assert all(cell.sum() > 20 for cell in np.array_split(top, 7, 1)) and not bottom.any()


def test_a_light_brightens_the_side_that_faces_it():
    oc.surf(*oc.sphere(nargout=3), "facecolor", "r", "edgecolor", "none")
    oc.view(0, 0)
    oc.light("position", [-1, 0, 0])
    picture = pixels()
    redness = picture[..., 0] - picture[..., 1]
    left, right = (half[half > 40].mean() for half in np.array_split(redness, 2, 1))
    assert left > right + 40


def test_a_waterfall_has_fewer_lines_than_its_mesh():
    inked = []
    for draw in (oc.waterfall, oc.meshz):
        draw(oc.peaks(12, nargout=1))
        inked.append((np.ptp(pixels(), axis=2) > 30).sum())
    assert 500 < inked[0] < inked[1]
