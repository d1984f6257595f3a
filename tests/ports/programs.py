"""Hypothesis strategies for small Octave programs: indexing, aliasing, containers and calls.

Every choice lists its simplest alternative first, which is the one that a failure shrinks to.
"""

import re

from hypothesis import strategies as st

ARRAYS = list("abcdg")
VARIABLES = [*ARRAYS, "s", "t", "q", "r", "h"]
FUNCTIONS = """function report(name, x)
  if isstruct(x), printf('struct '); arrayfun(@(y) report(name, y.f), x); return; end
  if iscell(x), printf('cell '); cellfun(@(y) report(name, y), x); return; end
  printf('%s %s %s ', name, class(x), mat2str(size(x)));
  printf('%.9g ', real(x) + 0, imag(x)(imag(x) != 0)); printf('\\n');
end
function [y, x] = exchange(x, y), end
function [x, y] = duplicate(x), y = x; end
function [x, y] = box(x), x = x + 0; y = {x}; end
function varargout = forward(varargin), varargout = varargin; end
"""

# Each <symbol> expands to one of its alternatives. <x> is one array throughout a statement.
GRAMMAR = {
    "name": ARRAYS,
    "number": "1 0 2 1 2 3 4 -1 -2 0.5 1.5".split(),
    "complex": ["2i", "(1 - 1i)", "(0.5 + 2i)"],
    "dim": ["1", "2"],
    "literal": [
        "<number>",
        "[<number>, <number>]",
        "[<number>, <number>, <number>]",
        *["[<number>; <number>; <number>]"] * 2,
        *["[<number>, <number>; <number>, <number>]"] * 2,
        "[<number>, <number>, <number>; <number>, <number>, <number>]",
        "[<number>, 2, 3; 4, <number>, 6; 7, 8, <number>]",
        "[<number>, <complex>; <complex>, <number>]",
    ],
    "count": ["1", "2", "3", "numel(<name>)", "size(<name>, <dim>)", "k", "k", "k + 1", "k - 1"],
    "subscript": [
        *["<count>"] * 8,
        *[":"] * 6,
        *["end", "end - 1", "end + 1", "2:end", "1:end - 1", "end:-1:1", "1:2:end"],
        *["<count>:<count>", "[1, 2]", "[2; 1]", "[]", "[1, 1, 2]", "true", "[true, false]"],
        *["<x> > <number>", "<x>(:, 1) > <number>", "<name>"],
    ],
    "index": ["(<subscript>)", "(<subscript>, <subscript>)"],
    "line": ["(1, :)", "(end, :)", "(:, 1)", "(:, end)", "(:)"],
    "atom": [
        *["<name>"] * 6,
        *["<number>", "<number>", "k", "<complex>", "<x><index>", "<name><index>", "<name><line>"],
        *["s.f", "q{1}", "r(end).f"],
    ],
    "binary": "+ - .* ./ * * / + - == != < >= & |".split(),
    "unary": "abs floor ceil round fix sign sum prod max min cumsum any all find numel length size "
    "double isempty sort fliplr diag mean sqrt rows nnz real imag conj".split(),
    "operand": ["<atom>", "<atom>", "<value>"],
    "value": [
        *["<atom>"] * 2,
        *["(<operand> <binary> <operand>)"] * 6,
        *["<unary>(<operand>)"] * 4,
        *["h(<operand>, <atom>)", "(<operand>)'", "(-(<operand>))", "(!(<operand>))"],
        *["((<atom>) .^ 2)", "((<atom>) .^ 3)", "((<atom>) .^ -1)", "<literal>"],
        *["[<operand>, <atom>]", "[<operand>; <atom>]", "sum(<operand>, <dim>)"],
        *["max(<operand>, <atom>)", "min(<operand>, [], 2)", "mod(+(<operand>), 2)"],
        *["zeros(<count>, <count>)", "ones(size(<atom>))", "(1:<count>)", "sum(sum(<operand>))"],
        *["reshape(<atom>, <count>, <count>)", "repmat(<atom>, 1, 2)"],
    ],
    "target": ["<name>", "<name>", "<x><line>", "<x>(<count>)", "s.f", "q{<count>}", "r(2).f", "~"],
    "outputs": [
        *["deal(<atom>)", "deal(<value>)", "duplicate(<atom>)", "deal(q{[1, end]})", "q{[1, end]}"],
        *["deal(<atom>, <atom>)", "exchange(<atom>, <atom>)", "forward(<atom>, <atom>)"],
        *["max(<value>)", "size(<value>)", "sort(<value>)", "find(<atom>)", "meshgrid(<x>(:))"],
    ],
    "simple": [
        *["<x> = <value>;"] * 4,
        *["<x><index> = <operand>;", "<x>(<count>) = <number>;"] * 3,
        *["<x> = <atom>;", "<x> = <name>';", "<x><index> = [];"],
        *["<x><index> += <operand>;", "<x> -= <x>;", "<x> *= <number>;", "<x> += <number>;"],
        *["<x> = [<x>, <operand>];", "<x> = [<x>; <operand>];"],
        *["[<target>, <target>] = <outputs>;"] * 4,
        "[<x>(1, :), <x>(end, :)] = exchange(<x>(1, :), <x>(end, :));",
        *["[<x>, q] = box(<atom>);", "[s, t] = deal(s);", "[q{1:2}] = <outputs>;"],
        *["s.f = <atom>;", "t = s;", "s.f(<count>) = <number>;", "t.f<index> = <atom>;"],
        *["q{<count>} = <atom>;", "q = {<name>, <atom>};", "q{1}(<count>) = <number>;"],
        *["r(<count>).f = <atom>;", "r(1).f(<count>) = <number>;", "s = r(1);", "r(2) = t;"],
        *["h = @(x, y) x <binary> <name>;", "h = @(x, y) <name>;", "h = @(x, y) x;"],
    ],
    "statement": [
        *["<simple>"] * 12,
        "if <value>, <simple> else <simple> end",
        "if <count> > 1 && <atom> > 0, <statement> end",
        "for k = 1:<count>, <simple> <statement> end; k = 1;",
        "for k = <count>:-1:1, <simple> <simple> end; k = 2;",
        "for column = <name>, <x> = column; <simple> end",
    ],
}
MAX_DEPTH = 8


def derive(grammar, symbol, choose, depth=0):
    """The text of one derivation of `symbol`. `choose` picks one item of a list."""
    alternatives = grammar[symbol][: 1 if depth > MAX_DEPTH else None]
    alternative = alternatives[0] if symbol == "x" else choose(alternatives)
    return re.sub(
        r"<([a-z]+)>", lambda match: derive(grammar, match[1], choose, depth + 1), alternative
    )


@st.composite
def expand_symbol(draw, symbol):
    def choose(alternatives):
        return draw(st.sampled_from(alternatives))

    return derive(GRAMMAR | {"x": [choose(ARRAYS)]}, symbol, choose)


def build_setup(*literals):
    arrays = " ".join(f"{name} = {text};" for name, text in zip(ARRAYS, literals, strict=True))
    return f"{arrays} s.f = a; t = s; q = {{b}}; r = s; h = @(x, y) x + y; k = 1;"


setups = st.builds(build_setup, *[expand_symbol("literal")] * len(ARRAYS))
# Statements that Octave rejects are dropped, so many are drawn.
statement_lists = st.lists(expand_symbol("statement"), min_size=24, max_size=24)


def build_program(setup, statements, split_index):
    """A script whose statements from `split_index` on are in a function with a signature."""
    variables = ", ".join(VARIABLES)

    def report_all(names):
        return " ".join(f"report('{name}', {name});" for name in names if name not in "hH")

    lines = [
        "1;",
        FUNCTIONS,
        f"function [{variables}] = run_remaining({variables}, k)",
        *statements[split_index:],
        "end",
        setup,
        *statements[:split_index],
        report_all(VARIABLES),
        f"[{variables.upper()}] = run_remaining({variables}, k);",
        report_all(VARIABLES),
        report_all(map(str.upper, VARIABLES)),
    ]
    return "\n".join(lines) + "\n"
