import pytest

import octport as oc

SOURCES = {
    "computeCost": "function J = computeCost(X, y, theta)\n"
    "m = length(y); J = sum((X * theta - y) .^ 2) / (2 * m);",
    "inverse": "function r = inverse(m)\nr = 1 / m;",
    "three": "function [a, b, c] = three()\na = [1 2]; b = 'two'; c = true;",
    "half_done": "function [a, b] = half_done()\na = 1;",
    "nothing_done": "function a = nothing_done()\n",
    "outer": "function r = outer(x)\nprintf('before');\nr = inner(x);",
    "inner": "function r = inner(x)\n% comment\nr = x(5);",
    "broken": "function r = broken()\nr = 1;\nr = (1 +;",
    "adder": "function f = adder(a)\nf = @(x) hidden(x) + a;\nend\n"
    "function y = hidden(x)\ny = 10 * x;\nend",
    "chatter": "function chatter()\nwhile true, disp(1); end",
    "forever": "function r = forever(n)\nr = forever(n + 1);",
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bridge") / "作业 'one' {2}"
    folder.mkdir()
    for name, source in SOURCES.items():
        (folder / f"{name}.m").write_text(source + "\n", encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def session(folder):
    with oc.Octave(folder, timeout=60) as octave:
        yield octave
