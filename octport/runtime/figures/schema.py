"""The properties of each kind of graphics object: name, default and check, under Octave's names."""

# ruff: noqa: SIM905

from typing import Any

import numpy as np

from octport.runtime.figures import converters as c
from octport.runtime.values import copy

# A converter of None marks a property that can only be read.
Table = dict[str, tuple[Any, c.Converter | None]]

EMPTY = np.empty((0, 0))
BLACK, WHITE, DARK = c.COLORS["k"], c.COLORS["w"], (0.15, 0.15, 0.15)
COLOR_ORDER = np.array(
    [
        [0, 0.447, 0.741],
        [0.85, 0.325, 0.098],
        [0.929, 0.694, 0.125],
        [0.494, 0.184, 0.556],
        [0.466, 0.674, 0.188],
        [0.301, 0.745, 0.933],
        [0.635, 0.078, 0.184],
    ]
)
MARKERS = "none + o * . x s square d diamond ^ v > < p pentagram h hexagram | _"
_SIDES = "north south east west northeast northwest southeast southwest best".split()
LOCATIONS = " ".join([*_SIDES, *(side + "outside" for side in _SIDES), "none"])


def _first_of(words: str) -> tuple[str, c.Converter]:
    return words.split()[0], c.choice(words)


def _each(names: str, entry: tuple[Any, c.Converter | None]) -> Table:
    return dict.fromkeys(names.split(), entry)


_ON, _OFF = ("on", c.choice("on off")), ("off", c.choice("on off"))
_MODE = _first_of("auto manual")
_INTERPRETER = _first_of("tex latex none")
_MAPPED = c.color("none flat interp")
_COMMON: Table = {
    **_each("type parent children", (None, None)),
    **_each("visible clipping hittest", _ON),
    "handlevisibility": _first_of("on off callback"),
    "tag": ("", c.string),
    "userdata": (EMPTY, lambda value, name: copy(value)),
}
_FONT: Table = {
    "fontname": ("*", c.string),
    "fontsize": (10.0, c.positive),
    "fontweight": _first_of("normal bold"),
    "fontangle": _first_of("normal italic oblique"),
    "fontunits": _first_of("points"),
}
_STROKE: Table = {"linestyle": _first_of("- -- : -. none"), "linewidth": (0.5, c.positive)}
_SERIES: Table = {**_STROKE, "displayname": ("", c.string)}
_MARKER: Table = {
    "marker": _first_of(MARKERS),
    "markersize": (6.0, c.positive),
    "markeredgecolor": ("auto", c.color("auto none flat")),
    "markerfacecolor": ("none", c.color("auto none flat")),
}
_LINE: Table = {**_SERIES, **_MARKER, "color": (BLACK, c.color())}
_FACE: Table = {
    **_SERIES,
    "facecolor": ("flat", _MAPPED),
    "edgecolor": (BLACK, _MAPPED),
    **_each("facealpha edgealpha", (1.0, c.fraction)),
}
REFLECTANCE: Table = {
    "ambientstrength": (0.3, c.fraction),
    "diffusestrength": (0.6, c.fraction),
    "specularstrength": (0.9, c.fraction),
    "specularexponent": (10.0, c.positive),
    "specularcolorreflectance": (1.0, c.fraction),
}
_LIT: Table = {
    **REFLECTANCE,
    "facelighting": _first_of("flat none gouraud phong"),
    "edgelighting": _first_of("none flat gouraud phong"),
}
_GRID: Table = _each("xdata ydata zdata", (EMPTY, c.real_array))
_COLORED: Table = {"cdata": (EMPTY, c.pixels), "cdatamapping": _first_of("scaled direct")}
_BASE: Table = {"basevalue": (0.0, c.number)}


def _axis(letter: str) -> Table:
    table: Table = {
        "lim": ((0.0, 1.0), c.interval),
        "tick": (EMPTY, c.row),
        "ticklabel": ([], c.tick_labels),
        "ticklabelrotation": (0.0, c.number),
        **_each("limmode tickmode ticklabelmode", _MODE),
        **_each("grid minorgrid minortick", _OFF),
        "scale": _first_of("linear log"),
        "dir": _first_of("normal reverse"),
        "color": (DARK, c.color()),
        "label": (None, None),
    }
    return {letter + name: entry for name, entry in table.items()}


_KINDS: dict[str, Table] = {
    "root": {
        "currentfigure": (None, None),
        "screensize": ((1.0, 1.0, 1920.0, 1080.0), None),
        "units": _first_of("pixels"),
    },
    "figure": {
        "name": ("", c.string),
        **_each("number currentaxes", (None, None)),
        **_each("numbertitle resize inverthardcopy graphicssmoothing", _ON),
        "color": (WHITE, c.color()),
        "colormap": (None, c.color_table),
        "position": ((300.0, 200.0, 560.0, 420.0), c.numbers(4)),
        "units": _first_of("pixels normalized inches centimeters points"),
        "paperposition": ((1.342, 3.319, 5.816, 4.362), c.numbers(4)),
        "paperpositionmode": _MODE,
        "papersize": ((8.5, 11.0), c.numbers(2)),
        "paperunits": _first_of("inches centimeters points"),
        "windowstyle": _first_of("normal docked"),
        "paperorientation": _first_of("portrait landscape"),
        "nextplot": _first_of("add"),
        "menubar": _first_of("figure none"),
        "toolbar": _first_of("auto figure none"),
        "renderer": _first_of("opengl painters"),
    },
    "axes": {
        **_axis("x"),
        **_axis("y"),
        **_axis("z"),
        **_FONT,
        **_each("title legend", (None, None)),
        **_each("climmode dataaspectratiomode plotboxaspectratiomode tickdirmode", _MODE),
        **_each("dataaspectratio plotboxaspectratio", ((1.0, 1.0, 1.0), c.ratios)),
        "box": _OFF,
        "clim": ((0.0, 1.0), c.interval),
        "color": (WHITE, c.color()),
        "colormap": (None, c.color_table),
        "colororder": (COLOR_ORDER, c.color_table),
        "colororderindex": (1.0, c.positive),
        "gridalpha": (0.15, c.fraction),
        "gridcolor": (DARK, c.color()),
        "gridlinestyle": _STROKE["linestyle"],
        "minorgridlinestyle": (":", _STROKE["linestyle"][1]),
        "minorgridalpha": (0.25, c.fraction),
        "minorgridcolor": ((0.1, 0.1, 0.1), c.color()),
        **_each("titlefontsizemultiplier labelfontsizemultiplier", (1.1, c.positive)),
        "titlefontweight": _first_of("bold normal"),
        "layer": _first_of("bottom top"),
        "linewidth": _STROKE["linewidth"],
        "nextplot": _first_of("replace add replacechildren"),
        "position": ((0.13, 0.11, 0.775, 0.815), c.numbers(4)),
        "projection": _first_of("orthographic perspective"),
        "tickdir": _first_of("in out both"),
        "ticklabelinterpreter": _INTERPRETER,
        "ticklength": ((0.01, 0.025), c.numbers(2)),
        "units": _first_of("normalized"),
        "view": ((0.0, 90.0), c.numbers(2)),
        "xaxislocation": _first_of("bottom top origin"),
        "yaxislocation": _first_of("left right origin"),
    },
    "legend": {
        **_FONT,
        "fontsize": (9.0, c.positive),
        "autoupdate": _ON,
        "box": _ON,
        "color": (WHITE, c.color()),
        "edgecolor": (DARK, c.color()),
        "textcolor": (BLACK, c.color()),
        "interpreter": _INTERPRETER,
        "location": ("northeast", c.choice(LOCATIONS)),
        "numcolumns": (1.0, c.positive),
        "orientation": _first_of("vertical horizontal"),
        "position": ((0.0, 0.0, 0.0, 0.0), c.numbers(4)),
        "string": ([], lambda value, name: c.strings(value)),
        "tag": ("legend", c.string),
        "textposition": _first_of("right left"),
        "linewidth": _STROKE["linewidth"],
        "units": _first_of("normalized"),
    },
    "colorbar": {
        **_FONT,
        **_each("title xlabel ylabel label", (None, None)),
        **_each("xtick ytick", (EMPTY, c.row)),
        **_each("xticklabel yticklabel", ([], c.tick_labels)),
        "position": ((0.0, 0.0, 0.0, 0.0), c.numbers(4)),
        "location": _first_of(
            "eastoutside east westoutside west northoutside north southoutside south"
        ),
        "tag": ("colorbar", c.string),
    },
    "text": {
        **_FONT,
        **_STROKE,
        **_each("backgroundcolor edgecolor", ("none", c.color())),
        "clipping": _OFF,
        "color": (BLACK, c.color()),
        "horizontalalignment": _first_of("left center right"),
        "verticalalignment": _first_of("middle top cap baseline bottom"),
        "interpreter": _INTERPRETER,
        "margin": (3.0, c.positive),
        "position": ((0.0, 0.0, 0.0), c.point),
        "rotation": (0.0, c.number),
        "string": ("", c.label),
        "units": _first_of("data normalized"),
    },
    "line": {**_LINE, **_each("xdata ydata zdata", (EMPTY, c.row))},
    "patch": {**_FACE, **_LIT, **_MARKER, **_GRID, **_COLORED, "facecolor": (BLACK, _MAPPED)},
    "surface": {
        **(_FACE | _LIT | _MARKER | _GRID | _COLORED),
        "meshstyle": _first_of("both row column"),
    },
    "light": {
        "color": (WHITE, c.color("")),
        "position": ((1.0, 0.0, 1.0), c.numbers(3)),
        "style": _first_of("infinite local"),
    },
    "annotation": {
        **_FONT,
        **_STROKE,
        **_each("color edgecolor textcolor", (BLACK, c.color())),
        **_each("backgroundcolor facecolor textbackgroundcolor textedgecolor", ("none", c.color())),
        **_each("headlength headwidth", (10.0, c.positive)),
        **_each("x y", ((0.3, 0.4), c.numbers(2))),
        "facealpha": (1.0, c.fraction),
        "fitboxtotext": _ON,
        "headstyle": _first_of("vback2 vback1 vback3 plain none"),
        "horizontalalignment": _first_of("left center right"),
        "verticalalignment": _first_of("middle top cap baseline bottom"),
        "interpreter": _INTERPRETER,
        "margin": (4.0, c.positive),
        "position": ((0.3, 0.3, 0.1, 0.1), c.numbers(4)),
        "string": ("", c.label),
        "textrotation": (0.0, c.number),
        "units": _first_of("normalized"),
    },
    "image": {
        **_COLORED,
        **_each("xdata ydata", (EMPTY, c.row)),
        "alphadata": (np.ones((1, 1)), c.real_array),
        "cdatamapping": _first_of("direct scaled"),
    },
    "area": {**_FACE, **_BASE, **_each("xdata ydata", (EMPTY, c.row))},
    "bar": {
        **_FACE,
        **_BASE,
        **_each("xdata ydata", (EMPTY, c.column)),
        "barlayout": _first_of("grouped stacked"),
        "barwidth": (0.8, c.positive),
        "horizontal": _OFF,
    },
    "contour": {
        **_SERIES,
        **_GRID,
        **_each("fill showtext", _OFF),
        **_each("levellist textlist", (EMPTY, c.row)),
        "contourmatrix": (None, None),
        "labelspacing": (144.0, c.positive),
        "linecolor": ("auto", c.color("auto none")),
        "zlevel": (0.0, c.number),
        "zlevelmode": _first_of("none auto manual"),
    },
    "errorbar": {**_LINE, **_each("xdata ydata ldata udata xldata xudata", (EMPTY, c.column))},
    "quiver": {
        **_LINE,
        **_GRID,
        **_each("udata vdata wdata", (EMPTY, c.real_array)),
        **_each("autoscale showarrowhead", _ON),
        "autoscalefactor": (0.9, c.positive),
        "maxheadsize": (0.2, c.positive),
    },
    "rectangle": {
        **_FACE,
        "facecolor": ("none", c.color()),
        "curvature": ((0.0, 0.0), c.numbers(1, 2)),
        "position": ((0.0, 0.0, 1.0, 1.0), c.numbers(4)),
    },
    "scatter": {
        **_SERIES,
        **_MARKER,
        **_each("xdata ydata zdata", (EMPTY, c.column)),
        **_each("markerfacealpha markeredgealpha", (1.0, c.fraction)),
        "cdata": (EMPTY, c.real_array),
        "marker": ("o", c.choice(MARKERS)),
        "markeredgecolor": ("flat", c.color("auto none flat")),
        "sizedata": (np.full((1, 1), 36.0), c.column),
    },
    "stair": {**_LINE, **_each("xdata ydata", (EMPTY, c.row))},
    "stem": {**_LINE, **_BASE, **_each("xdata ydata zdata", (EMPTY, c.column))},
}
SCHEMA = {kind: _COMMON | table for kind, table in _KINDS.items()}

# Octave builds these from lines or patches, and calls the whole an "hggroup".
GROUPS = dict.fromkeys(("area", "bar", "contour", "rectangle", "scatter"), "patch")
GROUPS |= dict.fromkeys(("errorbar", "quiver", "stair", "stem"), "line")

# Properties that Octave has and that nothing here acts on, by the start or end of their names.
UNSUPPORTED = (
    "(head[12]|textlinewidth|textmargin"
    "|alim|alpha|boxstyle|clippingstyle|colorscale|ambient|backface|baseline|busy|camera|context|current|diffuse|extent|facenormals"
    "|faces|facevertex|fontsmoothing|innerposition|interruptible|itemtoken|levelstep|linejoin"
    "|linestyleorder|looseinset|meshstyle|minorgrid|monitor|outerposition|paper|pickable|pointer"
    "|positionconstraint|activeposition|screen|select|show|sortmethod|specular|textstep|tightinset"
    "|title|vert|window|dock).*|.*(fcn|lighting|mode|multiplier|source)"
)
