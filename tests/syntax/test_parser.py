"""What the parser makes of source text, and how it reports mistakes."""

import pytest

from octport.diagnostics import SourceError
from octport.syntax import limits
from octport.syntax import nodes as n
from octport.syntax.parser import parse
from octport.syntax.source import read_source


def outline(item):
    """A tree in brief: a node is `(Kind field ...)`, an operation `(op operands)`."""
    match item:
        case n.Name(text) | n.Number(_, text):
            return text
        case n.String(value):
            return repr(value)
        case n.ExprStmt(value, shown):
            return outline(value) + ("" if shown else ";")
        case n.Comment(text, trailing):
            return ("<%" if trailing else "%") + text
        case n.Node():
            parts = [outline(getattr(item, name)) for name in item._fields]
            kind = [] if isinstance(item, n.Unary | n.Binary) else [type(item).__name__]
            return f"({' '.join(kind + [part for part in parts if part])})"
        case list():
            return f"[{' '.join(map(outline, item))}]"
    return "" if item is None else str(item)


def tree(source):
    return outline(parse(source, "a.m").body)[1:-1]


def errors(source):
    with pytest.raises(SourceError) as caught:
        parse(source, "a.m")
    return caught.value.diagnostics


TREES = {
    "-2^2": "(- (^ 2 2))",
    "2^-1^2": "(^ (^ 2 (- 1)) 2)",
    "!a == b": "(== (! a) b)",
    "a'^2": "(^ (' a) 2)",
    "a^b(1)'": "(' (^ a (Index b [1])))",
    "1:n+1 < 3": "(< (Range 1 (+ n 1)) 3)",
    "a|b&c||d&&e": "(|| (| a (& b c)) (&& d e))",
    "a.+b**c~=d": "(!= (+ a (^ b c)) d)",
    "1./x.*1.'": "(.* (./ 1 x) (.' 1))",
    "[1 -1, 1 - 1; a' (b) ...\n 'c']": "(Matrix [[1 (- 1) (- 1 1)] [(' a) (Group b) 'c']])",
    "[f(a -1) c{1 +2} ~d]": "(Matrix [[(Index f [(- a 1)]) (Brace c [(+ 1 2)]) (! d)]])",
    "{@(x) x +1, @a.b 2}": "(CellLiteral [[(Lambda [(Parameter x)] (+ x 1)) (HandleRef a.b) 2]])",
    "s.a.(k){end}(:, end')": "(Index (Brace (Field (Field s a) k) [(End)]) [(Colon) (' (End))])",
    "[a b] = f();": "(MultiAssign [a b] (Index f []));",
    "[~, _] = f": "(MultiAssign [(Ignored) _] f)",
    "a = b = 4": "(Assign a (Assign b 4))",
    "a .^= 2; a++; a--": "(Assign a 2 .^); (Assign a 1 +); (Step - a False)",
    "\"a\\tb\\x41\\101\"\"\\\nc\", 'it''s\\n'": "'a\\tbAA\"c' \"it's\\\\n\"",
    '"\\303\\251"': "'é'",
    "0x1F": "(Index uint8 [0x1F])",
    "hold on; axis image off": "(Index hold ['on']); (Index axis ['image' 'off'])",
    "print -dpng 'a b'.png % c": "(Index print ['-dpng' 'a b.png']) <% c",
    "f a(1, 2), pi -1": "(Index f ['a(1, 2)']) (- pi 1)",
    "f - 1, f (1)": "(- f 1) (Index f [1])",
    "try, a, catch err, b, end": "(Try [a] err [b])",
    "try, a, catch x = 1; end": "(Try [a] [(Assign x 1);])",
    "try, a, catch, b, end": "(Try [a] [b])",
    "do a, until b": "(DoUntil [a] b)",
    "parfor (i = 1:2, 4) a, end": "(For i (Range 1 2) [a])",
    "for [v, k] = s, end": "(For (Matrix [[v k]]) s [])",
    "unwind_protect a\nunwind_protect_cleanup b\nend": "(Protect [a] [b])",
    "global a b = 2": "(Declare global [(Parameter a) (Parameter b 2)])",
    "function f(x = 1, ~)\nfunction g\n": "(Function f [(Parameter x 1) (Parameter ~)] [] []) "
    "(Function g [] [] [])",
    "function f\nfunction g\nend\nend": "(Function f [] [] [(Function g [] [] [])])",
    "#!x\n\n%% A\n%{\n b\n%}\nc % d": "%!x (Blank) %% A % b c <% d",
    "if a % b\nelse % c\nend % d": "(If [(Branch a [<% b]) (Branch [<% c])]) <% d",
    "switch a % b\ncase 1 % c\nend": "(Switch a [<% b] [(Branch 1 [<% c])])",
    "[1 % a\n% b\n2 ... c\n];": "(Matrix [[1] [2]]); <% a <% b <% c",
    "function f\na\n\n% b\nfunction g": "(Function f [] [] [a]) (Blank) % b (Function g [] [] [])",
}


@pytest.mark.parametrize("source", TREES)
def test_tree(source):
    assert tree(source) == TREES[source]


def test_numbers():
    (row,) = parse("[1e3 1d-3 1_000 .5 2i]", "a.m").body[0].value.rows
    assert [number.value for number in row] == [1000, 0.001, 1000, 0.5, 2j]


def test_positions():
    loop = parse("\n  for i = 1:2\n    x = [1\n 2];\n  end\n", "a.m").body[1]
    matrix = loop.body[0].value.value
    assert (loop.line, loop.column, loop.end_line) == (2, 2, 5)
    assert (matrix.line, matrix.column, matrix.end_line) == (3, 8, 4)


def test_every_error_of_a_file_is_reported_once():
    found = errors("a = (1 + ;\nif b c(, d = 1; end\nok = 1;\ne = 'open\nf = 1 ， 2\n")
    assert [(d.line, d.column) for d in found] == [(1, 9), (2, 7), (4, 4), (5, 6)]
    assert all(d.advice and d.path == "a.m" for d in found)
    assert found[2].excerpt == "e = 'open"


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("x = 1;\nif x\ny = 2;\n", 2, "'if' is never closed"),
        ("x = 1;\nend", 2, "no open block"),
        ("x = 1;\nx +=1;", 2, "'x' is a variable"),
        ("x = [1 2\n", 1, "expected ']'"),
        ("% a\nclassdef A\nend", 2, "out of scope"),
        ("function f(x)\narguments\nx\n", 2, "never closed"),
        ("\nx = " + "(" * 10_000, 2, "nested more than"),
        ("if 1\n" * 10_000, limits.MAX_NESTING + 1, "nested more than"),
        ("\nx = " + "1 + " * 10_000 + "1", 2, "operations deep"),
        ("x = a" + "'" * 1000, 1, "operations deep"),
        (" " * (limits.MAX_SOURCE_SIZE + 1), 1, "longer than the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusal(source, line, message):
    (found,) = errors(source)
    assert found.line == line
    assert message in found.message


def test_token_limit(monkeypatch):
    monkeypatch.setattr("octport.syntax.lexer.MAX_TOKENS", 100)
    assert errors("a\n" * 100)[0].line == 51


def test_the_deepest_source_allowed_parses():
    depth = limits.MAX_NESTING - 2
    inner = "x = " + "a || b + [" * depth + "c" + "]" * depth
    assert parse("if 1\n" * limits.MAX_NESTING + inner + "\nend" * limits.MAX_NESTING, "a.m").body


CLEAN = "% 注释\nx = 'é';\n"


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (CLEAN.encode("utf-8-sig"), None),
        (CLEAN.replace("\n", "\r\n").encode(), None),
        (CLEAN.replace("\n", "\r").encode(), None),
        (CLEAN.encode("utf-16"), None),
        (CLEAN.encode("utf-16-le"), "utf-16-le"),
        (CLEAN.encode("gbk"), "gbk"),
    ],
)
def test_source_forms(tmp_path, data, encoding):
    (tmp_path / "a.m").write_bytes(data)
    assert read_source(tmp_path / "a.m", encoding) == CLEAN


def test_bytes_that_are_not_utf8_are_kept(tmp_path):
    (tmp_path / "a.m").write_bytes(b"'\xe9' % \xff")
    assert tree(read_source(tmp_path / "a.m")) == "'\ufffd' <% \ufffd"


def test_unmarked_utf16_names_the_option(tmp_path):
    (tmp_path / "a.m").write_bytes(CLEAN.encode("utf-16-le"))
    with pytest.raises(SourceError, match="--encoding"):
        read_source(tmp_path / "a.m")
