"""What the builtins record. Agreement with Octave is in tests/cases/plotting."""

import numpy as np
import pytest

import octport as oc
from octport.runtime import figures


def test_snapshot_has_octaves_names_and_order():
    oc.figure(2)
    oc.subplot(1, 2, 2)
    oc.semilogy([1, 2], [3, 4], "rx")
    oc.hold("on")
    oc.scatter([5], [6])
    oc.legend("line", "points")
    oc.title(["two", "lines"])
    oc.grid("on")
    oc.subplot(1, 2, 1)
    oc.contour(np.eye(3), [0.5, 0.5])
    oc.colorbar()
    oc.figure(1)

    empty, full = figures.snapshot()
    assert (empty["number"], empty["axes"], full["number"]) == (1, [], 2)
    right, left = full["axes"]
    assert (right["title"], right["legend"]) == ("two\nlines", ["line", "points"])
    assert (right["xscale"], right["yscale"], right["xgrid"]) == ("linear", "log", "on")
    line, points = right["children"]
    assert (line["type"], line["ydata"].tolist(), line["marker"]) == ("line", [[3, 4]], "x")
    assert (points["type"], points["kind"]) == ("hggroup", "scatter")
    assert left["colorbar"] and left["children"][0]["levellist"].tolist() == [[0.5]]


@pytest.mark.parametrize(
    "draw, name",
    [("plot", "ydata"), ("imagesc", "cdata"), ("surf", "zdata"), ("bar", "ydata")]
    + [("stem", "ydata"), ("contour", "zdata"), ("area", "ydata"), ("pcolor", "cdata")],
)
def test_recorded_data_is_out_of_reach(draw, name):
    values = np.array([[1.0, 2.0], [3.0, 5.0]])
    getattr(oc, draw)(values)
    child = oc.get(oc.gca(), "children").flat[-1]
    before = oc.get(child, name).copy()
    values[:] = 0
    oc.get(child, name)[:] = 0
    figures.snapshot()[0]["axes"][0]["children"][0][name][:] = 0
    assert before.any() and np.array_equal(oc.get(child, name), before)


def test_a_refused_plot_leaves_the_earlier_one():
    oc.plot([1, 2])
    for args in (([1, 2], [1, 2, 3]), ([3, 4], "colour", "r")):
        with pytest.raises(oc.OctaveError):
            oc.plot(*args)
    assert figures.snapshot()[0]["axes"][0]["children"][0]["ydata"].tolist() == [[1, 2]]


def test_handles_are_told_from_data():
    handles = oc.plot(np.eye(2), nargout=1)
    oc.close()
    assert figures.is_handle(handles)
    assert not any(map(figures.is_handle, (1.0, -2.5, np.nan, -np.inf, "a", np.empty((0, 0)))))


def test_text_keeps_its_place_when_its_units_change():
    oc.axis([0, 10, 0, 4])
    label = oc.text(5, 1, "a", nargout=1)
    oc.set(label, "units", "normalized")
    assert oc.get(label, "position").tolist() == [[0.5, 0.25, 0]]


def test_default_properties_reach_new_objects():
    oc.set(0, "DefaultLineLineWidth", 2)
    assert oc.get(oc.plot([1, 2], nargout=1), "linewidth") == 2


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: oc.ginput(1),
        lambda: oc.gtext("a"),
        lambda: oc.set(oc.gcf(), "keypressfcn", print),
        lambda: oc.set(oc.gca(), "units", "pixels"),
        lambda: oc.get(oc.title("a", nargout=1), "position"),
        lambda: oc.contourc(np.array([[1, np.nan], [2, 3]])),
        lambda: oc.print(oc.gcf(), "-dtikz", "a.tex"),
        lambda: oc.print(oc.gcf(), "-append", "a.pdf"),
        lambda: oc.print(oc.gcf()),
    ],
)
def test_what_cannot_be_honoured_says_so(attempt):
    with pytest.raises(oc.NotSupported):
        attempt()


def test_clim_without_color_data_is_not_supported():
    oc.stem([1, 2, 3])
    with pytest.raises(oc.NotSupported, match="clim"):
        oc.get(oc.gca(), "clim")


def test_objects_behind_an_annotation_are_not_supported():
    handle = oc.annotation("line", [0, 1], [0, 1], nargout=1)
    for function, *args in [
        (oc.get, oc.gcf(), "children"),
        (oc.get, handle, "parent"),
        (oc.findall, oc.gcf()),
    ]:
        with pytest.raises(oc.NotSupported, match="annotation"):
            function(*args)


@pytest.mark.parametrize(
    ("plot_name", "primitive_type"),
    [("stem", "line"), ("errorbar", "line"), ("quiver", "line"), ("scatter", "patch")],
)
def test_findobj_rejects_the_primitives_of_a_plot(plot_name, primitive_type):
    getattr(oc, plot_name)([1, 2], [3, 4])
    assert np.size(oc.findobj(oc.gca(), "type", "hggroup")) == 1
    assert np.size(oc.findobj(oc.gca(), "-depth", 1, "type", primitive_type)) == 0
    assert np.size(oc.findobj(oc.gca(), "tag", "missing")) == 0
    for query in [("type", primitive_type), ()]:
        with pytest.raises(oc.NotSupported, match=f"{primitive_type} objects inside a {plot_name}"):
            oc.findobj(oc.gca(), *query)


def test_findobj_returns_a_bar_plot_for_its_patch():
    bars = oc.bar([1, 2], nargout=1)
    assert oc.findobj(oc.gca(), "type", "patch") == bars
    with pytest.raises(oc.NotSupported, match="ydata of a bar"):
        oc.get(bars, "ydata")
