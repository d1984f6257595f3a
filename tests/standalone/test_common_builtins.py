"""The builtins that coursework calls most have a standalone form for a usual call.

`common_builtins.tsv` lists each core function that any of 36 public coursework repositories calls,
most used first, with one call.
"""

from pathlib import Path

TABLE = Path(__file__).with_name("common_builtins.tsv")
CALLS = dict(line.split("\t") for line in TABLE.read_text("utf-8").splitlines())
SETUP = "v = [1 2 3]; w = [2 5 4]; A = [4 1; 1 3]; s = 'a b'; record.a = 1; count_arguments(1);\n"
OPTIONS = {
    "files": {"data.txt": "1\n2\n"},
    "count_arguments": "function n = count_arguments(a, b)\nn = nargin + nargout;\nend\n",
}
UNSUPPORTED = set(
    "assignin dbstack dir evalin getframe gtext lasterror profshow sparse spdiags system typeinfo"
    " ver whos".split()
)


def test_at_least_300_builtins_migrate_and_run(migrate, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setenv("OCTPORT_TEST", "")
    supported = {name: call for name, call in CALLS.items() if name not in UNSUPPORTED}
    # These would change the meaning of the other calls: `inline` stays a call beside `class`.
    groups = [[supported.pop(name)] for name in ("inline", "eval")] + [list(supported.values())]
    for calls in groups:
        migrate(SETUP + "".join(f"close all; {call};\n" for call in calls), **OPTIONS).run()
    assert sum(map(len, groups)) >= 300
