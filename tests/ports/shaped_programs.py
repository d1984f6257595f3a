"""Random programs whose variables keep their shapes, as coursework's do. They stress what the
standalone back end must get right: views and copies, growth, containers, and the index base.

With `m` rows and `n` columns: `x`, `y` are scalars, `r`, `w` rows, `u`, `v` columns, `A`, `B`
matrices, and `i`, `j` valid subscripts. `g` and `H` grow. `Z` is a result of any shape and class,
and each statement has its own, as it has `e` and `q`. All numbers are exact in binary.
"""

import re
from typing import NamedTuple

from tests.ports.programs import derive

HELPERS = {
    "same": "function x = same(x)\n",
    "both": "function [p, q] = both(x)\np = x;\nq = p;\n",
    "poke": "function x = poke(x, value)\nx(1) = value;\n",
    "bump": "function y = bump(x)\ny = x;\ny(end) += 1;\n",
    "scaled": "function x = scaled(x)\nx *= 2;\n",
    "top": "function r = top(A)\nr = A(1, :);\n",
    "swap": "function A = swap(A, p, q)\nt = A(p, :);\nA(p, :) = A(q, :);\nA(q, :) = t;\n",
    "total": "function t = total(x)\nx(2) = 0;\nt = sum(x(:));\n",
    "where": "function [k, best] = where(x)\n[best, k] = max(x);\n",
    "touch": "function s = touch(s)\ns.r(1) = s.x;\ns.x = s.x + 1;\n",
    "wrap": "function s = wrap(r, A)\ns.x = 1;\ns.r = r;\ns.A = A;\n",
    "shift": "function c = shift(c)\nc{1}(end) = 5;\nc = c([2:end, 1]);\n",
    "hold_value": "function f = hold_value(x)\nf = @() x;\n",
    "apply": "function y = apply(f, x)\ny = f(x);\ny(1) = 0;\n",
}


def _list_vector_values(kind, other, names, length, line, axis):
    return [
        *[f"<{kind}name>"] * 5,
        *[line] * 3,
        f"(<{kind}> <operator> <{kind}>)",
        f"(<{kind}> <operator> <scalar>)",
        f"<{kind}name>(end:-1:1)",
        f"<{kind}name>(1:{length})",
        f"<{kind}name>([2:end, 1])",
        f"<{kind}name>''",
        f"<{other}>'",
        f"<elementwise>(<{kind}>)",
        f"<passing>(<{kind}>)",
        f"poke(<{kind}>, <scalar>)",
        f"<reduction>(<matrix>, {axis})",
        f"<vectorwise>(<{kind}>)",
        f"(<{kind}> > <number>)",
        f"f(<{kind}>)",
        *names,
    ]


GRAMMAR = {
    "number": "1 0 2 3 -1 -2 0.5 4 1.5 7".split(),
    "operator": ["+", "-", ".*", "+", "-"],
    "elementwise": "abs floor fix sign double real - +".split(),
    "vectorwise": ["cumsum", "sort", "flip"],
    "reduction": ["sum", "sum", "prod"],
    "passing": ["same", "bump", "scaled", "same"],
    "scalarname": ["x", "y"],
    "rowname": ["r", "w"],
    "columnname": ["u", "v"],
    "matrixname": ["A", "B"],
    "i": ["i", "i", "i", "1", "2", "end", "m", "m - i + 1", "end - 1", "mod(i, m) + 1"],
    "j": ["j", "j", "j", "1", "2", "end", "n", "max(j - 1, 1)", "end - j + 1"],
    "scalar": [
        *["<number>", "<scalarname>"] * 3,
        *["i", "j", "<rowname>(<j>)", "<columnname>(<i>)", "<matrixname>(<i>, <j>)"] * 2,
        *["(<scalar> <operator> <scalar>)", "sum(<row>)", "max(<column>)", "total(<matrix>)"],
        *["<matrixname>(i + j)", "(<row> * <row>')", "s.x", "t.r(<j>)", "c{1}(<j>)", "numel(g)"],
        *[
            "g(end)",
            "H(end, <j>)",
            "(<scalar> > <scalar>)",
            "f(<scalar>)",
            "p(2).r(1)",
            "size(H, 1)",
        ],
    ],
    "row": _list_vector_values(
        "row",
        "tallrow",
        ["s.r", "t.r", "c{<slot>}", "p(<slot>).r", "top(<matrix>)", "(1:n)", "zeros(1, n)"]
        + ["H(end, :)", "(<column>' * <matrix>)", "fliplr(<row>)", "apply(f, <row>)"]
        + ["[<rowname>(2:end), <scalar>]", "reshape(<tallrow>, 1, n)", "max(<matrix>)"],
        "n",
        "<matrixname>(<i>, :)",
        1,
    ),
    "tallrow": ["<rowname>(:)", "<row>'", "reshape(<row>, [], 1)", "<matrixname>(<i>, :)(:)"],
    "column": _list_vector_values(
        "column",
        "flatcolumn",
        ["(<matrix> * <row>')", "ones(m, 1)", "(1:m)'", "s.A(:, <j>)", "<columnname>(:)"]
        + ["<matrixname>(1:m)'", "[<scalar>; <columnname>(1:end - 1)]", "flipud(<column>)"],
        "m",
        "<matrixname>(:, <j>)",
        2,
    ),
    "flatcolumn": ["<column>'", "<columnname>(:).'", "reshape(<column>, 1, [])"],
    "matrix": [
        *["<matrixname>"] * 7,
        *["(<matrix> <operator> <matrix>)", "(<matrix> <operator> <scalar>)"],
        *["(<matrix> <operator> <row>)", "(<column> <operator> <matrix>)", "(<column> * <row>)"],
        *["<matrixname>(:, :)", "<matrixname>(end:-1:1, :)", "<matrixname>(:, [2:end, 1])"],
        *["(<matrix>')'", "reshape(<matrixname>(:), m, n)", "reshape(<matrix>', m, n)"],
        *["<elementwise>(<matrix>)", "<passing>(<matrix>)", "swap(<matrix>, i, 1)", "s.A", "t.A"],
        *["fliplr(<matrix>)", "flipud(<matrix>)", "repmat(<row>, m, 1)", "zeros(m, n)"],
        *["[<matrixname>(2:end, :); <row>]", "[<column>, <matrixname>(:, 1:end - 1)]"],
        *["(<matrix> > <number>)", "squeeze(<matrix>)", "f(<matrix>)", "poke(<matrix>, <scalar>)"],
    ],
    "slot": ["1", "2", "end"],
    "update": ["=", "=", "=", "+=", "-=", ".*="],
    "binding": [
        *["<rowname> = <row>;", "<columnname> = <column>;", "<matrixname> = <matrix>;"] * 3,
        *["<scalarname> = <scalar>;", "w = r;", "B = A;", "v = u;", "r = A(<i>, :);"],
        *["[r, w] = both(<row>);", "[A, B] = deal(B, A);", "[u, v] = deal(<column>);"],
        *["<rowname> += <row>;", "<matrixname> -= <scalar>;", "<columnname> *= <number>;"],
    ],
    "store": [
        *["<rowname>(<j>) <update> <scalar>;", "<columnname>(<i>) <update> <scalar>;"] * 2,
        *["<matrixname>(<i>, <j>) <update> <scalar>;", "<matrixname>(<i>, :) <update> <row>;"] * 2,
        *["<matrixname>(:, <j>) <update> <column>;", "<matrixname>(:, <j>) = <scalar>;"],
        *["r(2:end) = r(1:end - 1);", "A(2:end, :) += A(1:end - 1, :);", "<rowname>(:) = <row>;"],
        *["A([1, i], :) = A([i, 1], :);", "<matrixname>(<matrix> > <number>) = <scalar>;"],
        *["<rowname>(<row> > <number>) = <number>;", "<matrixname>(i + j) = <scalar>;"],
        *["<matrixname>(:) = <matrix>';", "[r(1), r(end)] = deal(r(end), r(1));"],
        *["[A(1, :), A(end, :)] = deal(A(end, :), A(1, :));", "u(1:2) = w(1:2);"],
    ],
    "container": [
        *["s.r = <row>;", "s.A = <matrix>;", "t = s;", "s = t;", "s.x = <scalar>;"],
        *["s.r(<j>) <update> <scalar>;", "t.A(<i>, :) = <row>;", "t.r(<j>) = <scalar>;"],
        *["t = touch(s);", "s = wrap(<row>, <matrix>);", "t = same(s);"],
        *["c{<slot>} = <row>;", "c{<slot>}(<j>) = <scalar>;", "d = c;", "c = {<row>, <row>};"],
        *["d{1}(<j>) = <scalar>;", "c{end + 1} = <row>;", "d = shift(c);", "d = c(1:2);"],
        *["[r, w] = c{1:2};", "c = cellfun(@(z) z, d, 'UniformOutput', false);", "c(1) = d(2);"],
        *["p(<slot>) = s;", "t = p(<slot>);", "p(<slot>).r = <row>;", "p(end + 1) = t;"],
        *["p(<slot>).r(<j>) = <scalar>;", "p(1).x = <scalar>;"],
    ],
    "closure": [
        *["f = @(z) z;", "f = @(z) z + <scalarname>;", "f = @(z) z * <rowname>(j);"],
        *["f = @(z) z - <matrixname>(i, 1);", "f = @(z) z + s.r(1);", "f = @(z) f(z) + 1;"],
    ],
    "growth": [
        *["g(end + 1) = <scalar>;", "g = [g, <scalar>];", "g = [g, <row>];", "g(j) = <scalar>;"],
        *["H = [H; <row>];", "H(end + 1, :) = <row>;", "H(i, :) = <row>;", "H(1, <j>) = <scalar>;"],
        *["g = <row>;", "H = <matrix>;", "g = [<scalar>, g];", "g = [];\ng(2) = <scalar>;"],
        *["g(end + 1) = i;\ng(1) = [];", "g = [1, find(<row> > <number>)];"],
        "g = [];\nfor j = 1:n\ng(j) = <scalar>;\nend",
        "H = [];\nfor i = 1:m\n<simple>\nH = [H; <row>];\nend",
    ],
    "subscript": [
        *["[~, i] = max(<column>);", "[y, j] = min(<row>);", "j = where(<row>);", "i = m;"],
        *["j = find(r == max(r), 1);", "i = mod(i, m) + 1;", "x = i;", "j = 2;"],
        *["[w, k] = sort(<row>);\nr = r(k);", "[~, k] = sort(<column>);\nA = A(k, :);\nv = k;"],
        *["k = find(<row> >= 1);\nw(k) = k;", "[i, j] = find(A == max(A(:)), 1);"],
        *["[~, k] = max(<matrix>, [], 2);\nu = r(k)';\nv = v + (k == 2);"],
    ],
    "simple": [
        *["<binding>"] * 5,
        *["<store>"] * 6,
        *["<container>"] * 4,
        *["<growth>", "<subscript>", "<subscript>", "<closure>"],
    ],
    "statement": [
        *["<simple>"] * 12,
        "if <scalar> > <scalar>\n<simple>\nelse\n<simple>\nend",
        "if <scalar> >= 1\n<statement>\nend",
        "for i = 1:m\n<simple>\n<statement>\nend",
        "for j = 1:n\n<simple>\n<simple>\nend",
        "for j = n:-1:2\n<simple>\nif <scalar> > 2, break; end\n<simple>\nend",
        "for v = <matrix>\n<simple>\n<simple>\nend",
        "for e = c\nw = e{1};\n<simple>\nend",
        "left = 2;\nwhile left > 0\n<simple>\n<simple>\nleft--;\nend",
    ],
}
# Arrays whose length depends on the data, so that they may have one element or none.
GRAMMAR |= {
    "comparison": [">", ">=", "<", "==", "~="],
    "rowmask": ["r > 1", "<row> <comparison> <number>", "~(<rowname> > 0)", "r > 0 & w < 3"],
    "columnmask": ["u > 1", "<column> <comparison> <number>", "any(<matrix> > 2, 2)"],
    "matrixmask": ["A > 1", "<matrix> <comparison> <number>", "A < 0 | B == 2"],
    "js": [
        *[":", "1:j", "j:n", "j + 1:end", "1:j - 1", "2:end - 1", "1:2:end", "end:-1:j"],
        *["n:-2:1", "[1, j]", "[j; 1; j]", "<rowmask>", "find(<rowmask>)", "[1:j - 1, j + 1:n]"],
        *["j - 1:-1:1", "1:floor(n / 2)", "(1:2) + n - 2", "end - 1:end", "1:j - 2"],
    ],
    "is": [
        *[":", "1:i", "i:m", "i + 1:end", "1:i - 1", "2:2:end", "end:-1:1", "[i, 1]", "(1:i)'"],
        *["<columnmask>", "find(<columnmask>)", "(1:m) ~= i", "ones(1, 2)", "end - i + 1:end"],
    ],
    "somerow": [
        *["r(2:end)", "<rowname>(1, <js>)", "<matrixname>(<i>, <js>)", "r(<rowmask>)"],
        *["find(<rowmask>)", "<rowname>(find(<rowmask>)')", "<somecolumn>'", "j:n", "0:0.5:j"],
        *["[<somerow>, <somerow>]", "[<scalar>, <somerow>]", "(<somerow> * <scalar>)"],
        *["<matrixname>(2:j + 2)", "n:-1:j", "zeros(1, j - 1)", "size(<somematrix>)"],
    ],
    "somecolumn": [
        *["u(2:end)", "<columnname>(<is>)", "<matrixname>(<is>, <j>)", "A(<matrixmask>)"],
        *["<matrixname>(find(<matrixmask>))", "[<somecolumn>; <scalar>]", "(<somerow>)'"],
        *["[<somecolumn>; <somecolumn>]", "<matrixname>(<is>, <js>)(:)", "(A(<is>, :) * r')"],
    ],
    "somematrix": [
        *["A(2:end, :)", "<matrixname>(<is>, <js>)", "<matrixname>(<is>, <js>)"],
        *["<somematrix>'", "(<somecolumn> * (<somerow>))", "(<somecolumn> + (<somerow>))"],
        *["[A(<is>, :); <row>]", "[<column>, B(:, <js>)]", "[A(<is>, :); B(<is>, :)]"],
        *["r([1, j; 2, 1])", "A([1, 2; i, 4])", "u(:, ones(1, j))", "r(ones(i, 1), :)"],
        *["(A(<is>, :) - <row>)", "(A(:, <js>) .* <column>)", "(A(<is>, :) * B(<is>, :)')"],
        *["[<scalar>, <row>; <column>, <matrix>]", "[x, 1; i, j]", "zeros(size(<somematrix>))"],
    ],
    "some": ["<somerow>", "<somecolumn>", "<somematrix>"],
    "full": ["<row>", "<column>", "<matrix>", "<scalar>"],
    "mask": ["<rowmask>", "<columnmask>", "<matrixmask>", "<scalar> > 1"],
    "class": ["uint8", "int8", "int32", "single"],
    "query": "numel length isempty rows columns ndims size".split(),
    "any": [
        *["<some>"] * 8,
        *["<query>(<some>)", "size(<some>, 1)", "size(<some>, 2)", "max(size(<full>))"],
        *["sum(<somerow>)", "sum(<somematrix>, 1)", "sum(<somematrix>, 2)", "-(<mask>)"],
        *["(<rowmask>) <operator> (<columnmask>)", "(<matrixmask>) * (<rowmask>)'", "!(<full>)"],
        *["(<mask>) .^ 2", "2 .^ -(1:n)", "(1:n) .^ (i - 2)", "(1:n) / 2", "j ^ -1", "x / 4"],
        *["<class>(<row>) <operator> <row>", "<class>(<matrix>) * 50", "[<class>(r), <scalar>]"],
        *["(<full> + 2i)'", "(<row> * 1i) * (r + 1i)'", "(A + 1i * B).'", "(x + 1i) ^ 2"],
        *["(<scalar>) && (<scalar>)", "(<scalar>) || any(<row>)", "(x > 0) + (y > 0)"],
        *["(<scalar>) | (<row>)", "x:i + 3", "(A * A') ^ 2", "2 \\ <full>", "x == 1 == y"],
    ],
    "result": [
        *["Z = <any>;"] * 14,
        *["Z = <row>;\nZ(<js>) = <scalar>;", "Z = <matrix>;\nZ(<is>, <js>) = <scalar>;"],
        *["Z = <matrix>;\nk = <columnmask>;\nZ(k, :) = B(k, :);\nZ(k, 1) += u(k);"],
        *["Z = <row>;\nk = find(<rowmask>);\nZ(k) = A(1, k)';", "Z = A;\nZ([1, 1], :) += 1;"],
        *["Z = <matrix>;\nk = <matrixmask>;\nZ(k) = 1:nnz(k);", "Z = A;\nZ(2:4) = u(1);"],
        *["Z = <matrix>;\nZ(end:-1:1, [1, 2]) = B(:, 1:2);", "Z = r;\nZ(n:-1:2) = w(2:n);"],
        *["Z = <row>;\nZ(<j>) = [];", "Z = <row>;\nZ(<rowmask>) = [];", "Z = A;\nZ(2:3) = [];"],
        *["Z = <matrix>;\nZ(<i>, :) = [];", "Z = <matrix>;\nZ(:, <rowmask>) = [];"],
        *["Z = <column>;\nZ(find(<columnmask>), :) = [];", "Z = u;\nZ(1:i - 1) = [];"],
        *["Z = <row>;\nZ(n + j) = <scalar>;", "Z = <matrix>;\nZ(m + 1, n + j) = <scalar>;"],
        *["Z = <matrix>;\nZ(:, end + 1) = <column>;", "Z = r;\nZ(end + 1:end + 2) = [x, 1];"],
        *["Z = <row>;\nZ(2, :) = <row>;", "Z = <scalar>;\nZ(j + 1) = 2;", "Z(i, j) = <scalar>;"],
        *["Z(:, 1) = <column>;\nZ(:, 2) = <column>;", "Z(2:n + 1) = <row>;"],
        *["Z = <rowmask>;\nZ(<j>) = <scalar>;", "Z = false(m, n);\nZ(<is>, <j>) = true;"],
        *["Z = 1:n;\nZ(<j>) = x / 4;", "Z = <row>;\nZ(<j>) = 1i;", "Z = 1:n;\nZ += <row> / 2;"],
        *["Z = <class>(<matrix>);\nZ(<i>, :) = <row> * 100;", "Z = r + 0;\nZ = Z + u;"],
        *["Z = zeros(m, n, 2);\nZ(:, :, 2) = <matrix>;\nZ(<i>, :, 1) = <row>;"],
        *["Z = cat(3, A, B);\nZ = Z(<is>, <js>, 2);", "Z = cat(3, A, B);\nZ = Z(<i>, <j>, :)(:);"],
        *["Z = 0;\nif <mask>, Z = 1; end", "Z = 0;\nif <some>, Z = 1; end"],
        *["Z = 0;\nfor k = 1:size(<column>)\nZ += u(k);\nend", "[y, Z] = size(<some>);"],
        *["Z = 0;\nfor k = <somerow>\nZ = Z * 2 + k;\nend"],
        *["Z = 0;\nfor j = 1:n\nZ = Z + <matrixname>(:, j);\nend"],
        *["Z = [];\nfor i = 1:m\nif u(i) > 0, Z = [Z; <row>]; end\nend"],
        *["Z = [];\nfor j = 1:n\nZ = [Z, <somerow>];\nend"],
        *["Z = [];\nfor j = 1:n\nZ(:, j) = <column>;\nend"],
    ],
    # Chains through which one array could come to have two names.
    "view": [
        *["r", "r(:)'", "r(end:-1:1)", "A(i, :)", "same(r)", "s.r", "c{1}", "p(1).r", "f(r)"],
        *["reshape(r, 1, n)", "top(A)", "+r", "[r]", "double(r)", "real(r)", "wrap(r, A).r"],
        *["{r}{1}", "c(1){1}", "struct('a', r).a", "hold_value(r)()", "H(1, :)", "r(1:n)"],
    ],
    "write": [
        *["r(j) = 9;", "A(i, :) = 9;", "s.r(j) = 9;", "c{1}(j) = 9;", "p(1).r(j) = 9;"],
        *["H(1, j) = 9;", "r += 1;", "A(:) = 9;", "r = r(:)';\nr(j) = 9;", "r = poke(r, 9);"],
        "for k = 1:2\nr = r(end:-1:1);\nr(k) = 9;\nend",
        "for k = 1:2\nA = A(:, :);\nA *= 2;\nend",
    ],
    "source": ["", "", "r = r * 2;\n", "A = A + 1;\n", "s.r = r;\n", "c = {r, r};\n"],
    "aliasing": [
        *["<source>Z = <view>;\n<write>", "<source>Z = <view>;\nZ(j) = 8;"] * 2,
        *["<source>e = <view>;\nZ = e;\n<write>", "<source>Z = <view>;\nZ += 1;"],
        *["<source>e = <view>;\n<write>\nZ = e + 1;", "<source>e = <view>;\nZ = e + 1;\n<write>"],
        *["<source>e = {<view>};\n<write>\nZ = e{1};", "e = {<view>};\ne{1}(j) = 8;\nZ = e{1};"],
        *["q = struct('r', <view>);\n<write>\nZ = q.r;", "q = wrap(<view>, A);\n<write>\nZ = q.r;"],
        *[
            "q = hold_value(<view>);\n<write>\nZ = q();",
            "e = <view>;\nq = @() e;\n<write>\nZ = q();",
        ],
        *["e = c<items>;\n<write>\nZ = e{1};", "e = c<items>;\ne{1}(j) = 8;\nZ = e{1};"],
        *["q = p<items>;\n<write>\nZ = q(1).r;", "q = p<items>;\nq(1).r(j) = 8;\nZ = q(1).r;"],
        *["e = [c, c];\n<write>\nZ = e{3};", "e = {p.r};\n<write>\nZ = e{1};"],
        *["e = {c{:}};\ne{1}(j) = 8;\nZ = e{1};", "[Z, e] = c{1:2};\n<write>"],
        *[
            "e = {r, 1; r, 2};\nq = e;\nq{1, 2} = 8;\nZ = e{1, 2};",
            "e = same(c);\n<write>\nZ = e{1};",
        ],
        *[
            "q = struct('a', s);\n<write>\nZ = q.a.r;",
            "q = struct('a', s);\nq.a.r(j) = 8;\nZ = q.a.r;",
        ],
        *["[p.r] = deal(<view>);\n<write>\nZ = p(2).r;", "c(:) = {<view>};\n<write>\nZ = c{2};"],
        *[
            "c([2, 1]) = c(1:2);\n<write>\nZ = c{2};",
            "[c{1:2}] = deal(<view>, w);\n<write>\nZ = c{1};",
        ],
        "Z = [];\nfor i = 1:2\nZ = [Z; <view>];\n<write>\nend",
        "e = {};\nfor i = 1:2\ne{end + 1} = <view>;\n<write>\nend\nZ = e{1};",
        "Z = 0;\nfor i = 1:2\ne = <view>;\n<write>\nZ = Z + e;\nend",
        "for e = c\nZ = e{1};\nend\n<write>",
        "for q = p\nq.r(j) = 8;\nZ = q.r;\nend",
    ],
    "items": ["(1)", "(1:2)", "([1, 2])", "(:)'", "([true, true])", "(end:-1:1)", ""],
    "top": [*["<statement>"] * 3, "<result>", "<result>", "<aliasing>"],
}
# Each is added where its variable is used.
_SETUP = {
    "y": "y = 2;",
    "w": "w = 1:n;",
    "v": "v = zeros(m, 1);",
    "B": "B = A;",
    "i": "i = 1;",
    "j": "j = 1;",
    "g": "g = r;",
    "H": "H = A;",
    "f": "f = @(z) 2 * z;",
    "s": "s.x = x;\ns.r = r;\ns.A = A;",
    "t": "t = s;",
    "p": "p = [s, s];",
    "c": "c = {r, r + 1};",
    "d": "d = c;",
}
_REPORTED = {"s": ["s.x", "s.r", "s.A"], "t": ["t.r", "t.A"], "p": ["p(1).r", "p(end).r"]}
_REPORTED |= {name: [f"{name}{{1}}", f"{name}{{end}}"] for name in "cd"}
PARAMETERS = ["x", "r", "u", "A"]


def _find_names(text):
    return set(re.findall(r"(?<![.\w])[A-Za-z]\w*", text))


class ShapedProgram(NamedTuple):
    statements: list[str]
    hidden: frozenset[str]  # variables that are not read at the end, so they may be left aliased
    is_function: bool  # whether the statements are in `work.m`
    argument_sets: list[list]  # `PARAMETERS`, as rows of numbers; the first set is recorded


def _draw_arguments(choose):
    m, n = choose([(3, 2), (2, 3), (3, 3), (4, 3), (2, 5), (2, 2)])
    numbers = [1.0, 0.0, 2.0, 3.0, -1.0, 5.0, *choose([[], [0.5, -2.5]])]
    shapes = (1, 1), (1, n), (m, 1), (m, n)
    return [
        [[choose(numbers) for _ in range(columns)] for _ in range(rows)] for rows, columns in shapes
    ]


def draw_program(choose, statement_count=5):
    """`choose` picks one item of a list."""
    statements = [
        re.sub(r"\b[Zeq]\b", rf"\g<0>{index}", derive(GRAMMAR, "top", choose))
        for index in range(statement_count)
    ]
    hidden = frozenset(name for name in [*PARAMETERS, *_SETUP] if choose([0, 0, 0, 1]))
    is_function = choose([False, True])
    argument_sets = [_draw_arguments(choose) for _ in range(3 if is_function else 1)]
    return ShapedProgram(statements, hidden, is_function, argument_sets)


def _build_body(program):
    """The statements after their setup, and the expressions that show their results."""
    text = "\n".join(program.statements)
    for name, setup in reversed(_SETUP.items()):
        if name in _find_names(text):
            text = f"{setup}\n{text}"
    names = _find_names(text) & {*PARAMETERS, *_SETUP} - program.hidden - {"f"}
    shown = sorted(names.union(re.findall(r"\bZ\d+", text))) or ["A"]
    results = [part for name in shown for part in _REPORTED.get(name, [name])]
    return f"[m, n] = size(A);\n{text}\n", results


def build_sources(program, arguments):
    """The text of a script, the variables that are its results, and by stem each function."""
    body, results = _build_body(program)
    script = "".join(
        f"{name} = [{'; '.join(', '.join(f'{item:g}' for item in row) for row in rows)}];\n"
        for name, rows in zip(PARAMETERS, arguments, strict=True)
    )
    functions = {name: text for name, text in HELPERS.items() if name in _find_names(body)}
    outputs = [f"out{index}" for index in range(len(results))]
    body += "".join(f"{name} = {result};\n" for name, result in zip(outputs, results, strict=True))
    if not program.is_function:
        return script + body, outputs, functions
    call = f"[{', '.join(outputs)}] = work({', '.join(PARAMETERS)})"
    functions["work"] = f"function {call}\n{body}"
    # The store shows whether the first output shares memory with an argument or another output.
    is_recorded = arguments is program.argument_sets[0]
    store = "if !isempty(out0), out0(1) = 1; end\n" * is_recorded
    return f"{script}{call};\n{store}", [*outputs, *PARAMETERS], functions
