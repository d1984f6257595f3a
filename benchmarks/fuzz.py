"""Feed damaged input to the lexer, the parser, the translator and the file readers.

    python benchmarks/fuzz.py SECONDS [--seed N] [--only TARGET]

Every input must give a result or a diagnostic. Any other exception, or an input that takes more
than two seconds, is printed, and the exit status is 1.
"""

import argparse
import random
import re
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

import octport as oc
from octport.backends.python.modules import create_port_policy, emit_module
from octport.backends.python.policy import EmissionPolicy
from octport.diagnostics import SourceError
from octport.frontend.program import load_program
from octport.runtime import formats
from octport.runtime.formats import mat_writer, text_writer
from octport.runtime.values import cell_array, decode
from octport.syntax import nodes
from octport.syntax.lexer import KEYWORDS
from octport.syntax.parser import parse
from octport.syntax.source import read_source
from octport.syntax.unparse import expression_text

SLOW = 2.0

SOURCES = [
    b"function [a, b] = f(x, ~, n=2) % c\n  a = [1 -2; x' 3]; b = {@(t) t(end)', 'it''s'};\nend",
    b'for (i = 1:2:9) if i ~= 3, hold on; else s.(k){2} += "a\\n"; end, end\n%{\nnote\n%}',
    b"try, [~, p] = max(0x1F .^ -z); catch ME, disp(ME.message), end\ndo x++; until !x || 1e3i",
    b"switch a\ncase {1, 2} % c\n  print -dpng 'a b' ...\n c\notherwise\n global g\nend",
    b"unwind_protect\n while (1) break; end\nunwind_protect_cleanup\n y = [1 ... c\n 2];\nend",
]
TABLES = [
    b"a,b\n1,2.5\n-3,4e2\n",
    b"% c\n1 2\n\n3\tNaN\n",
    b"x;y\r\n1,5;2\r\n3;4,25\r\n",
    b'"1",,NA\n"2",,Inf\n',
    "1 2\n3 4\n".encode("utf-16"),
]
RARE_TYPES = (
    b"# name: r\n# type: double_range\n# base, limit, increment\n0 5 1\n\n"
    b"# name: p\n# type: permutation matrix\n# size: 2\n# orient: c\n2\n1\n\n"
    b"# name: d\n# type: diagonal matrix\n# rows: 2\n# columns: 2\n1\n1\n\n"
    b"# name: f\n# type: function handle\n@<anonymous>\n@(x) x\n"
)
TEMPLATES = [b"%d,%f", b"%s %*d %2c", b"%[^,],%x%%", b"%q %f32 a%d8"]
PIECES = [
    *(bytes([code]) for code in b"()[]{}'\"\\%#,;:.@~=+-*^&| \t\n\r019ex\0\x80\xff"),
    *(b"...", b"%{\n", b"\n%}\n", b"999999999", b"-1", b"NaN", b"\xff\xff\xff\x7f", b"\0\0\0\0"),
]
TOKEN = re.compile(rb"\w+|.", re.DOTALL)
OPERATORS = b"+ - * / ^ .^ .* \\ : , ; = += == < && || & | ! ' . ++".split()
OPERANDS = (
    b"x y a v s c end : [] {} '' 0 -1 1e308 0.5 Inf NaN 2i true nargin nargout varargin varargout "
    b"ans ~ c{:} s.a x(end) (x=1) x++ @sin @(x)x size size(x) zeros sum max load eval clear exist "
    b"feval reshape mod find numel struct break return lambda np 1:0 [1,2;3,4] fprintf bsxfun"
).split()
WORDS = [f" {word} ".encode() for word in sorted(KEYWORDS)]


def sample_variables() -> dict[str, object]:
    records = np.array([[(1.0,), ("b",)]], [("k", object)])
    return {
        "a": np.arange(6.0).reshape(2, 3),
        "z": np.array([[1j, 2]], np.complex64),
        "c": cell_array(["héllo", np.int8(3), np.ones((1, 2, 2), bool)]),
        "s": oc.Struct(inner=records, text=np.array([[b"a"], [b"b"]])),
    }


def damaged(rng: random.Random, samples: list[bytes], pieces: list[bytes]) -> bytes:
    data = bytearray(rng.choice(samples))
    for _ in range(rng.choice((1, 1, 2, 3, 8))):
        start = rng.randrange(len(data) + 1)
        piece = rng.choice(pieces)
        match rng.randrange(6):
            case 0:
                data[start:start] = piece
            case 1:
                data[start : start + len(piece)] = piece
            case 2:
                data[start : start + 1] = rng.randbytes(1)
            case 3:
                del data[start : start + rng.choice((1, 2, 8, 1000))]
            case 4:
                data[start:start] = data[start : start + rng.randrange(12)] * rng.choice((2, 300))
            case _:
                data[start:start] = rng.choice(samples)[rng.randrange(40) :][: rng.randrange(40)]
    return bytes(data)


def try_source(path: Path, rng: random.Random) -> None:
    with suppress(SourceError):
        for node in nodes.walk(parse(read_source(path), path.name)):
            assert 1 <= node.line <= node.end_line, node
            if isinstance(node, nodes.ExprStmt):
                expression_text(node.value)


def try_port(path: Path, rng: random.Random) -> None:
    """Damage by whole words and operators, since only what parses reaches the translator."""
    tokens = TOKEN.findall(rng.choice(program_samples()))
    for at in rng.choices(range(len(tokens)), k=30):
        is_word = tokens[at][:1].isalnum() or tokens[at] in b" (),;\n"
        changed = [*tokens[:at], rng.choice(OPERANDS if is_word else OPERATORS), *tokens[at + 1 :]]
        tokens = changed if parses(b"".join(changed)) else tokens
    path.write_bytes(b"".join(tokens))
    path.with_suffix(".m").write_bytes(b"".join(tokens))
    try:
        if rng.random() < 0.5:
            emit_module(create_port_policy(path.parent, [path.stem]), path.stem)
        else:
            emit_module(EmissionPolicy(load_program(path.parent, [path.stem])), path.stem)
    except SourceError as error:
        assert not re.search("cannot express this: (?!too many)|fault in octport", str(error)), (
            error
        )


def parses(source: bytes) -> bool:
    with suppress(SourceError):
        return bool(parse(decode(source), "input.m"))
    return False


@cache
def program_samples() -> list[bytes]:
    """Runs of lines from the test cases, as scripts and as functions."""
    found = []
    for case in sorted(Path(__file__).parents[1].glob("tests/cases/*/*.m")):
        lines = case.read_bytes().splitlines(True)
        found += [b"".join(lines[at : at + 6]) for at in range(0, len(lines), 3)]
    found += [b"function [x, y] = input(a, v, varargin)\n" + body for body in found]
    return list(filter(parses, found))


def try_load(path: Path, rng: random.Random) -> None:
    formats.describe(path)
    with suppress(oc.OctaveError):
        oc.load(path)


def try_text(path: Path, rng: random.Random) -> None:
    text, template = decode(path.read_bytes()), rng.choice(TEMPLATES)
    template = decode(damaged(rng, TEMPLATES, PIECES) if rng.random() < 0.5 else template)
    for read in (
        lambda: oc.dlmread(path),
        lambda: oc.csvread(path),
        lambda: oc.importdata(path),
        lambda: oc.sscanf(text, template),
        lambda: oc.textscan(text, template, "delimiter", rng.choice(("", ",", ";\t"))),
        lambda: oc.textread(path, "%f %s", nargout=2),
    ):
        with suppress(oc.OctaveError):
            read()


def targets() -> dict[str, tuple[Callable[[Path, random.Random], None], list[bytes], list[bytes]]]:
    variables = sample_variables()
    mats = [
        mat_writer.HEADER + b"".join(mat_writer.write_mat(variables, z))
        for z in (False, False, True)
    ]
    texts = [b"".join(text_writer.write_text(variables)), RARE_TYPES]
    return {
        "source": (try_source, SOURCES, PIECES + WORDS),
        "port": (try_port, SOURCES, PIECES),
        "table": (try_load, TABLES, PIECES),
        "mat": (try_load, mats, PIECES),
        "octave-text": (try_load, texts, PIECES),
        "delimited": (try_text, TABLES, PIECES),
    }


def attempts(name: str, seed: int, folder: Path) -> Iterator[tuple[bytes, Exception | None]]:
    """Without end: an input, and the exception that it should not have raised."""
    attempt, samples, pieces = targets()[name]
    rng, path = random.Random(seed), folder / "input"
    while True:
        path.write_bytes(damaged(rng, samples, pieces))
        fault = None
        try:
            with warnings.catch_warnings(action="error"), np.errstate(all="ignore"):
                attempt(path, rng)
        except Exception as error:
            fault = error
        yield path.read_bytes(), fault


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, help="for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=targets())
    args = parser.parse_args()
    faults = set()
    for name in [args.only] if args.only else targets():
        with tempfile.TemporaryDirectory() as folder:
            start = latest = time.monotonic()
            for count, (data, error) in enumerate(attempts(name, args.seed, Path(folder)), 1):
                if time.monotonic() - latest > SLOW:
                    error = error or TimeoutError("too slow")
                if error and (fault := f"{name}: {error!r:.60}") not in faults:
                    faults.add(fault)
                    print(f"{fault}\n    input {count}: {data!r:.400}")
                if (latest := time.monotonic()) - start > args.seconds:
                    print(f"{name}: {count:,} inputs")
                    break
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
