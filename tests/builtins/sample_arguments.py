"""Awkward arguments for builtins, and valid calls to start from where chance would find none."""

from math import inf, nan

import numpy as np

import octport as oc
from octport.runtime.calls import Handle, call
from octport.runtime.values import EMPTY_ROW, Struct, cell_array


class RecordingHandle(Handle):
    """Appends `(arguments, nargout, result)` of each call to `calls`."""

    def __init__(self, function):
        super().__init__(function, "@(x) x")
        self.calls = []

    def __call__(self, *args, nargout=1):
        self.calls.append([tuple(map(oc.copy, args)), nargout, None])
        record = self.calls[-1]
        record[2] = call(self.function, *args, nargout=nargout)
        return record[2]


def make_matrix(*rows, dtype=float):
    return np.array(rows, dtype)


def make_cells(*items):
    return cell_array(items)


ROW, COLUMN = make_matrix([1, 2, 4]), make_matrix([3], [1], [2])
SQUARE, WIDE = make_matrix([4, 1, 0], [1, 3, 1], [0, 1, 2]), make_matrix([1, -2, 3], [0, 0.5, 6])
PAIR, SPAN = make_matrix([2, 3]), make_matrix([0, 1])
RECORD = Struct(a=np.float64(1), b="text")
WORDS = make_cells("b", "ab", "")
IDENTITY = RecordingHandle(lambda x, *others: x)
PARABOLA = RecordingHandle(lambda x: oc.sumsq(oc.vec(oc.minus(x, 0.5))))
SHIFT = RecordingHandle(lambda x: oc.minus(x, 0.5))
SLOPE = RecordingHandle(lambda x, y: oc.minus(oc.times(0, x), y))
WITH_GRADIENT = RecordingHandle(lambda x: (oc.sumsq(oc.vec(x)), oc.times(2, x)))

# A scalar has several Python forms, and a builtin must give a canonical result for each.
SCALARS = [0, 1, 2, 3, -1, 0.0, -0.0, 1.0, 2.0, 0.5, -2.5, inf, -inf, nan, True, np.False_, 1 + 2j]
SCALARS += [np.float64(2), np.float64(-0.5), make_matrix([1]), make_matrix([2]), np.complex128(1j)]
SCALARS += [np.float32(1.5), np.int8(-3), np.uint8(2), make_matrix([True], dtype=bool)]
EMPTY_ARRAYS = [np.zeros(shape) for shape in [(0, 0), (1, 0), (0, 1), (0, 3), (3, 0), (2, 0, 2)]]
EMPTY_ARRAYS += [np.zeros((0, 0), bool), np.zeros((1, 0), bool), np.zeros((0, 0), np.float32)]
ARRAYS = [ROW, COLUMN, SQUARE, WIDE, PAIR, SPAN, WIDE.T, -ROW, ROW > 1, WIDE > 0, ROW * 1j + 1]
ARRAYS += [make_matrix([nan, -inf, 0]), make_matrix([inf], [-inf], [1]), np.zeros((1, 3))]
ARRAYS += [make_matrix([0, -1], [1, 0]), make_matrix([1, 2], [2, 4]), SQUARE + 1j * np.eye(3)]
ARRAYS += [np.arange(12.0).reshape(2, 3, 2), ROW.reshape(1, 1, 3), np.ones((1, 2, 2)), oc.eye(3)]
ARRAYS += [ROW.astype(np.int32), SQUARE.astype(np.float32), oc.int64(COLUMN), oc.colon(1, 3)]
TEXTS = ["", EMPTY_ROW, "a", " 1 b", "single", "int8", "%d", oc.char("ab", "c")]
CONTAINERS = [WORDS, make_cells(), oc.cell(0), make_cells(ROW), make_cells(1.0, "a", WIDE), RECORD]
CONTAINERS += [oc.struct("a", make_cells(1.0, ROW)), oc.Map("a", 1.0), IDENTITY]
VALUES = SCALARS + EMPTY_ARRAYS + ARRAYS + TEXTS + CONTAINERS

_VALID_CALLS = {
    "bsxfun": [(oc.plus, ROW, COLUMN), (oc.lt, WIDE, ROW), (oc.power, ROW, 2), (oc.max, ROW, 2)],
    "arrayfun": [(SHIFT, ROW), (SLOPE, ROW, ROW), (IDENTITY, ROW, "UniformOutput", False)],
    "cellfun": [
        (RecordingHandle(lambda x: make_matrix([2])), WORDS, "UniformOutput", False),
        (IDENTITY, make_cells(1.0, 2.0)),
        (IDENTITY, WORDS, "UniformOutput", False),
        (oc.isempty, WORDS),
        (oc.numel, WORDS),
        ("length", WORDS),
        (SHIFT, WORDS, "ErrorHandler", IDENTITY),
    ],
    "feval": [(IDENTITY, ROW), (WITH_GRADIENT, ROW)],
    "fminunc": [(PARABOLA, SPAN), (WITH_GRADIENT, COLUMN, oc.optimset("GradObj", "on"))],
    "fminsearch": [(PARABOLA, 1.0, oc.optimset("MaxIter", 5))],
    "fsolve": [(SHIFT, SPAN)],
    "fzero": [(SHIFT, SPAN), (SHIFT, 1.0)],
    "fminbnd quad quadl quadv quadgk quadcc integral": [(SHIFT, 0.0, 1.0)],
    "ode45 ode23": [(SLOPE, SPAN, 1.0), (SLOPE, ROW, COLUMN, oc.odeset())],
    "lsode": [(SLOPE, 1.0, ROW)],
    "optimset odeset": [
        ("MaxIter", 5.0, "tolx", ROW),
        ("RelTol", IDENTITY),
        ("fzero",),
        ("TolX", make_matrix([2])),
    ],
    "struct": [("a", ROW, "b", WORDS), ("a", make_matrix([2]))],
    "rmfield isfield getfield": [(RECORD, "a")],
    "setfield": [(RECORD, "a", ROW)],
    "cell2struct": [(make_cells(ROW), "a")],
    "keys values": [(oc.Map("a", 1.0),), (oc.Map(1.0, "a"),)],
    "isKey remove": [(oc.Map("a", 1.0), "a")],
    "isa cast": [(ROW, "single")],
    "horzcat vertcat": [(make_cells(1.0), make_matrix([2]))],
    "size": [(WIDE, 1), (WIDE, 1, 2)],
    "cat": [(1, ROW, ROW), (2, ROW, ROW), (3, WIDE, WIDE)],
    "reshape repmat": [(WIDE, 3, 2), (WIDE, PAIR), (WIDE, np.zeros((0, 0)), 1), (WIDE, 1, 3, 2)],
    "permute ipermute": [(WIDE, make_matrix([2, 1])), (WIDE, make_matrix([3, 1, 2]))],
    "sub2ind": [(PAIR, 1.0, 2.0), (PAIR, make_matrix([1, 2]), make_matrix([1, 3]))],
    "max min": [(WIDE, np.zeros((0, 0)), 2)],
    "std var": [(WIDE, 0, 2)],
    "sum": [(ROW > 1, "native")],
    "mean": [(WIDE, "g")],
    "sort": [(WIDE, "descend")],
    "norm": [(WIDE, "fro"), (WIDE, "rows"), (WIDE, 2, "columns")],
    "unique": [(WIDE, "rows")],
    "ismember union intersect setdiff setxor": [(WIDE, WIDE, "rows"), ("a", WORDS)],
    "eig": [(SQUARE, "vector"), (SQUARE, "matrix"), (SQUARE, SQUARE)],
    "lu": [(SQUARE, "vector")],
    "conv conv2": [(ROW, PAIR, "same")],
    "polyfit": [(ROW, ROW, 1)],
    "filter cross": [(ROW, ROW, ROW)],
    "interp1": [(ROW, ROW, 1.5), (ROW, ROW, WIDE, "spline"), (ROW, SQUARE, ROW, "linear", 0)],
    "spline pchip": [(ROW, ROW), (ROW, ROW, WIDE)],
    "ppval": [(oc.spline(ROW, ROW), ROW)],
    "strrep regexprep strncmp strncmpi": [("ab", "a", "c"), ("ab", "a", 1)],
    "regexp regexpi": [("ab", "a", "match"), ("ab", "(a)", "tokens", "once")],
    "bin2dec hex2dec": [("101",)],
    "base2dec dec2base": [("101", 2), (5, 2)],
    "input": [("", "s")],
    "pause": [("query",)],
    "warning": [("query", "a:b"), ("off", "a:b")],
    "rand randn": [("seed", 1), ("state",), ("seed",)],
    "eps": [("single",)],
    "fopen": [("table.txt", "r"), ("all",)],
    "fileread csvread dlmread": [("table.txt",)],
    "fscanf": [(3, "%d")],
    "fgetl fgets fskipl": [(3,)],
    "fseek": [(3, 0)],
    "substr": [("abc", 1, 2)],
    "sscanf": [("1 2", "%d"), ("ab", "%s"), ("1 a", "%d %s", "C")],
    "subplot": [(1, 2, 1)],
    "text plot3 scatter3 stem3 quiver fill": [(ROW, ROW, "r"), (ROW, ROW, ROW)],
    "axis xlim ylim zlim caxis": [("auto",), ("mode",), (SPAN,)],
    "ezmesh ezmeshc ezsurf ezsurfc ezcontour ezcontourf": [(SLOPE, SPAN, 3)],
    "plotyy": [(ROW, ROW, ROW, ROW)],
    "fill3": [(ROW, ROW, ROW, "r")],
    "ellipsoid": [(0, 0, 0, 1, 1, 1, 2)],
    "quiver3": [(ROW,) * 6],
    "trimesh triplot trisurf": [(oc.colon(1, 3), ROW, ROW), (oc.colon(1, 3), ROW, ROW, ROW)],
    "annotation": [("line", SPAN, SPAN)],
    "waitbar": [(0.5,)],
    "toc": [(oc.tic(nargout=1),)],
    "etime": [(np.ones((1, 6)), np.ones((1, 6))), (np.ones((2, 6)), np.ones((2, 6)))],
    "argnames": [(oc.inline("x + y"),)],
    "formula": [(oc.inline("x + y"),)],
    "strftime": [("%Y", oc.gmtime(0))],
    "fclose": [("all",)],
    "imread": [("image.png",)],
    "repelems": [(ROW, make_matrix([1, 2], [2, 1]))],
    "colormap": [("gray",), (SQUARE / 4,)],
}
VALID_CALLS = {name: calls for names, calls in _VALID_CALLS.items() for name in names.split()}
