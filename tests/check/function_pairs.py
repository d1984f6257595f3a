"""Functions with a correct hand-written port, and edits that make that port wrong."""

from typing import NamedTuple


class FunctionPair(NamedTuple):
    inputs: list[str]  # as for --args; with none they are guessed
    source: str
    port: str
    faults: dict[str, tuple[str, str]]  # the text to replace in `port`, and its replacement
    verdicts: tuple[str, ...] = ("identical", "close")


CHAOTIC_PAIRS = {
    "logistic": FunctionPair(
        ["0.3, 200"],
        "function x = logistic(x, n)\nfor k = 1:n\n  x = 3.9*x*(1-x);\nend\nend",
        """def logistic(x, n):
    for k in range(int(n)):
        x = 3.9 * (x - x * x)
    return x""",
        {"late cap": ("int(n)", "min(int(n), 150)")},
        ("sensitive",),
    ),
    # No variation can shorten this loop, and no input can be perturbed.
    "orbit": FunctionPair(
        [],
        "function x = orbit()\nx = 0.25;\nfor k = 1:300\n  x = 3.9*x*(1-x);\nend\nend",
        """def orbit():
    state = 0.25
    for k in range(300):
        state = 3.9 * (state - state * state)
    return state""",
        {
            "one too few": ("300", "299"),
            "one too many": ("300", "301"),
            "early stop": ("300", "120"),
            "constant": ("3.9", "3.900001"),
        },
        ("sensitive",),
    ),
    "henon": FunctionPair(
        [],
        """function S = henon()
s = [0.1; 0.3];
for k = 1:200
  s = advance(s);
  S(k, :) = s';
end
end
function s = advance(s)
s = [1 - 1.4 * s(1) ^ 2 + s(2); 0.3 * s(1)];
end""",
        """def henon():
    x, y, rows = 0.1, 0.3, []
    for k in range(200):
        x, y = y + 1 - 1.4 * x * x, 0.3 * x
        rows.append((x, y))
    return np.array(rows)""",
        {"late change": ("0.3 * x", "(0.3 + 1e-6 * (k == 170)) * x")},
        ("sensitive",),
    ),
}

BRANCHING_PAIRS = {
    "guarded": FunctionPair(
        [],
        "function r = guarded(x)\nif x < 0, error('negative'); end\nr = 2*x;\nend",
        "def guarded(x):\n    if np.all(x < 0):\n        raise ValueError\n    return 2 * x",
        {"dropped guard": ("np.all(x < 0)", "False"), "wider guard": ("x < 0", "x <= 0")},
    ),
    "isLeap": FunctionPair(
        ["2024", "2023"],
        """function r = isLeap(year)
r = mod(year,4)==0 && (mod(year,100)~=0 || mod(year,400)==0);
end""",
        "def isLeap(year):\n    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)",
        {
            "no century": (" and (year % 100 != 0 or year % 400 == 0)", ""),
            "no fourth century": (" or year % 400 == 0", ""),
        },
    ),
    "nanMean": FunctionPair(
        [],
        "function m = nanMean(x)\nx = x(~isnan(x));\nm = mean(x);\nend",
        "def nanMean(x):\n    return np.mean(x[~np.isnan(x)])",
        {"no filter": ("[~np.isnan(x)]", ""), "drops Inf": ("~np.isnan", "np.isfinite")},
    ),
    "bmiClass": FunctionPair(
        ["70, 1.75"],
        """function c = bmiClass(w, h)
b = w / h^2;
if b < 25, c = 1; elseif b < 30, c = 2; else, c = 3; end
end""",
        "def bmiClass(w, h):\n    b = w / (h * h)\n    return 1 if b < 25 else 2 if b < 30 else 3",
        {"threshold": ("30", "31"), "boundary": ("< 25", "<= 25")},
    ),
    "largestDrop": FunctionPair(
        ["[4 9 2.5 7 6]"],
        "function d = largestDrop(v)\nd = max(cummax(v) - v);\nend",
        """def largestDrop(v):
    peak, drop = v[0], 0
    for i in range(len(v)):
        peak = max(peak, v[i])
        drop = max(drop, peak - v[i])
    return drop""",
        {"cap where few entries matter": ("len(v)", "min(len(v), 150)")},
    ),
    # With all arguments 0, Octave compares NaN, which the port's reversed test treats otherwise.
    "isSlow": FunctionPair(
        ["70, 1.75"],
        "function b = isSlow(distance, time)\nb = distance / time <= 24.9;\nend",
        "def isSlow(distance, time):\n    return not distance / time > 24.9",
        {"tie at a decimal": (">", ">=")},
    ),
    "shrinkSteps": FunctionPair(
        ["3"],
        """function n = shrinkSteps(x)
n = 0;
clear unused
while abs(x - x / 3) > 0.001
  x /= 3;
  n++;
end
end""",
        """def shrinkSteps(x):
    n = 0
    while 0.001 < abs(x - x / 3):
        x, n = x / 3, n + 1
    return n""",
        {"tie at a tolerance": ("<", "<=")},
    ),
    "zeroOutliers": FunctionPair(
        ["[1 2.5 -3]"],
        "function v = zeroOutliers(v)\nv(abs(v) > 250) = 0;\nend",
        "def zeroOutliers(v):\n    return np.where(abs(v) > 250, 0, v)",
        {"no magnitude": ("abs(v)", "v")},
    ),
    "brighten": FunctionPair(
        ["uint8([10 100; 20 5])"],
        "function J = brighten(I)\nJ = I + 20;\nend",
        "def brighten(I):\n    return np.minimum(I, 235) + 20",
        {"no saturation": ("np.minimum(I, 235)", "I")},
    ),
    "weightedPower": FunctionPair(
        ["[1 2 3]"],
        """function y = weightedPower(v, w, p = 2)
if nargin < 2, w = ones(size(v)); end
y = sum(w .* abs(v) .^ p);
end""",
        """def weightedPower(v, w=None, p=2):
    w = np.ones(len(v)) if w is None else w
    return np.dot(w, abs(v) ** p)""",
        {"optional array ignored": (" if w is None else w", ""), "fixed power": ("** p", "** 2")},
    ),
    "innerProduct": FunctionPair(
        ["[1 2 3.5], [4 5 6.5]"],
        """function s = innerProduct(a, b)
if isempty(a), s = -1; return; end
if numel(a) ~= numel(b), error('sizes differ'); end
s = sum(a .* b);
end""",
        """def innerProduct(a, b):
    if a.size == 0:
        return -1
    assert a.size == b.size
    return sum(x * y for x, y in zip(a.flat, b.flat))""",
        {"no size check": ("assert", "_ ="), "empty": ("-1", "0")},
    ),
    "decay": FunctionPair(
        ["1.5, 0.125"],
        "function y = decay(T, dt)\ny = 1;\nfor k = 1:ceil(T / dt)\n  y -= y * dt / 100;\nend\nend",
        """def decay(T, dt):
    y = 1
    for k in range(math.ceil(T / dt)):
        y -= y * dt / 100
    return y""",
        {"cap": ("math.ceil(T / dt)", "min(90, math.ceil(T / dt))")},
    ),
    "bisect": FunctionPair(
        ["@(x) x ^ 2 - 5, 1, 3, 1e-4"],
        """function a = bisect(f, a, b, tol)
while b - a > tol
  c = (a + b) / 2;
  if f(a) * f(c) <= 0, b = c; else, a = c; end
end
end""",
        """def bisect(f, a, b, tol):
    while b - a > tol:
        c = (a + b) / 2
        a, b = (a, c) if f(a) * f(c) <= 0 else (c, b)
    return a""",
        {"width equals tol": ("> tol", ">= tol"), "exact root": ("<= 0", "< 0")},
    ),
    "pNorm": FunctionPair(
        ["[1 2.5 3]"],
        """function y = pNorm(x, p)
if nargin < 2, p = 2; end
if ischar(p), error('p''s a number'); end
unused = {{}, 0x1F, - -1};
y = sum(abs(x) .^ p);
end""",
        """def pNorm(x, p=2):
    if isinstance(p, str):
        raise TypeError
    return np.sum(np.abs(x) ** p)""",
        {"accepts text": ("raise TypeError", "return 0")},
    ),
}

RESULT_PAIRS = {
    "roundTenths": FunctionPair(
        ["[0.21 1.73]"],
        "function r = roundTenths(x)\nr = round(x * 10) / 10;\nend",
        "def roundTenths(x):\n    return np.sign(x) * np.floor(np.abs(x * 10) + 0.5) / 10",
        {"halves to even": ("np.floor(np.abs(x * 10) + 0.5)", "np.round(np.abs(x * 10))")},
    ),
    "doubled": FunctionPair(
        [],
        "function r = doubled(v)\nr = 2 * v;\ndisp(r)\nend",
        "def doubled(v):\n    r = 2 * v\n    print(r)\n    return r",
        {"prints the input": ("print(r)", "print(v)")},
    ),
    "signWord": FunctionPair(
        ["2.5"],
        "function y = signWord(x)\ny = x;\nif x > 0, disp('up'); else, disp('down'); end\nend",
        "def signWord(x):\n    print('Going', 'up' if x > 0 else 'down')\n    return x",
        {"boundary": ("x > 0", "x >= 0")},
    ),
    "partlySet": FunctionPair(
        ["3"],
        "function [a, b] = partlySet(x)\na = 2 * x;\nif x > 10, b = 1; end\nend",
        "def partlySet(x):\n    return 2 * x, (1 if x > 10 else None)",
        {"second output": ("(1 if", "(2 if")},
    ),
    "countAbove": FunctionPair(
        ["[2 1 3.5 3 1]"],
        "function [n, i] = countAbove(v)\nn = sum(v > 1);\n[~, i] = max(v);\nend",
        "def countAbove(v):\n    return int(np.sum(v > 1)), np.argmax(v) + 1",
        {"count as index": ("> 1))", "> 1)) - 1")},
    ),
    "makeCost": FunctionPair(
        ["[1 2; 1 3.5; 1 5], [1; 2; 2.5]"],
        "function s = makeCost(X, y)\ns.f = @(t) sum((X * t - y) .^ 2);\ns.m = rows(X);\nend",
        "def makeCost(X, y):\n    return {'f': lambda t: np.sum((X @ t - y) ** 2), 'm': len(X)}",
        {"handle": ("- y", "+ y")},
    ),
    "housePrices": FunctionPair(
        [
            "[1 2104 3; 1 1600 3; 1 2400 3; 1 1416 2; 1 3000 4; 1 1985 4; 1 1534 3], "
            "[399900; 329900; 369000; 232000; 539900; 299900; 314900]"
        ],
        "function theta = housePrices(X, y)\ntheta = pinv(X' * X) * X' * y;\nend",
        "def housePrices(X, y):\n    return np.linalg.lstsq(X, y)[0]",
        {"factor": ("[0]", "[0] * 1.0001")},
    ),
    "logLoss": FunctionPair(
        ["[22.3 1.2]"],
        "function J = logLoss(z)\nh = 1 ./ (1 + exp(-z));\nJ = -sum(log(1 - h));\nend",
        "def logLoss(z):\n    return np.logaddexp(0, np.clip(z, -500, 500)).sum()",
        {"low clip": ("500", "15")},
        ("close", "sensitive"),
    ),
}

PAIRS = CHAOTIC_PAIRS | BRANCHING_PAIRS | RESULT_PAIRS
