"""The names of functions, and the imports that the names in a module need."""

import builtins
import importlib.util
import keyword
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.ir import nodes as ir

REFUSAL = "refusal"  # the `Code.function` of an atom that must not reach the output
SHARED_MODULE, HELPER_MODULE = "shared_state", "octave_compat"
_ALIASES = {"np": "numpy", "plt": "matplotlib.pyplot"}
_QUALIFIED = frozenset([SHARED_MODULE, *"json math os re string sys time warnings".split()])
_THIRD_PARTY = frozenset("numpy matplotlib mpl_toolkits scipy PIL".split())
_LOCAL = frozenset([SHARED_MODULE, HELPER_MODULE])
_RESERVED = frozenset([*keyword.kwlist, *dir(builtins), *_ALIASES, *_QUALIFIED, "rng", "scipy"])


def is_reserved(name: str) -> bool:
    return name in _RESERVED


def get_function_name(function: ir.Function) -> str:
    return function.name + "_" * (function.name in _RESERVED)


def emit_function_name(function: ir.Function) -> Code:
    return Code("atom", get_function_name(function), function=function)


def _walk_free(code: Code, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Code, bool]]:
    """Each atom, with whether a comprehension or a lambda that a form wrote binds its name."""
    if code.kind == "atom":
        yield code, code.text.partition(".")[0] in bound
    targets = (
        code.parts[1:2]
        if code.kind == "generator"
        else code.parts[:-1]
        if code.kind == "lambda"
        else ()
    )
    names = {
        part.text
        for target in targets
        for part in py.walk(target)
        if part.kind == "atom" and not part.function
    }
    for position, part in enumerate(code.parts):
        is_outside = code.kind == "generator" and position == 2
        yield from _walk_free(part, bound if is_outside else bound | names)


def _list_atoms(lines: Iterable[Line]) -> Iterator[tuple[Code, bool]]:
    for line in py.flatten_lines(lines):
        if line.code:
            yield from _walk_free(line.code)


def find_taken_names(lines: Iterable[Line]) -> set[str]:
    """The names that a variable in these lines cannot have."""
    names = set()
    for atom, is_bound in _list_atoms(lines):
        is_variable = atom.function is not None and not isinstance(atom.function, ir.Function)
        if is_variable == is_bound:
            names.add(atom.text.partition(".")[0])
    return names | ({"np"} if "rng" in names else set())


@cache
def _split_module(name: str) -> tuple[str, str]:
    """`scipy.stats` and `norm.cdf` for `scipy.stats.norm.cdf`."""
    module, *others = name.split(".")
    while len(others) > 1 and module not in _LOCAL and others[0].islower():
        parent = importlib.util.find_spec(module)
        if not (
            parent
            and parent.submodule_search_locations
            and importlib.util.find_spec(f"{module}.{others[0]}")
        ):
            break
        module += "." + others.pop(0)
    return module, ".".join(others)


class Imports:
    """What `lines` import, and the shorter names that this gives them."""

    def __init__(self, lines: list[Line]) -> None:
        atoms = list(_list_atoms(lines))
        taken = {atom.text.partition(".")[0] for atom, _ in atoms}
        free = {
            atom
            for atom, is_bound in atoms
            if not is_bound and (not atom.function or atom.text.startswith(f"{SHARED_MODULE}."))
        }
        self.modules: set[str] = set()
        self.members: dict[str, set[str]] = defaultdict(set)
        self.replacements: dict[Code, Code] = {}
        for atom in sorted(free, key=lambda atom: atom.text):
            root, _, remainder = atom.text.partition(".")
            if root in _ALIASES or (remainder and root in _QUALIFIED):
                self.modules.add(root)
            elif remainder and root in sys.stdlib_module_names | _THIRD_PARTY | _LOCAL:
                module, member = _split_module(atom.text)
                name = member.partition(".")[0]
                if name not in self.members[module] and name in (taken - {root}) | _RESERVED:
                    self.modules.add(module)
                else:
                    taken.add(name)
                    self.members[module].add(name)
                    self.replacements[atom] = py.atom(member)
        self.helpers = {
            atom.text.split(".")[1] for atom in free if atom.text.startswith(f"{HELPER_MODULE}.")
        }

    @property
    def packages(self) -> set[str]:
        modules = [*self.modules, *(module for module, names in self.members.items() if names)]
        return {_ALIASES.get(module, module).partition(".")[0] for module in modules} - _LOCAL

    def emit_lines(self) -> list[Line]:
        """The formatter sorts them."""
        lines = [
            f"import {_ALIASES[module]} as {module}" if module in _ALIASES else f"import {module}"
            for module in self.modules
        ]
        lines += [
            f"from {module} import {', '.join(sorted(names))}"
            for module, names in self.members.items()
            if names
        ]
        return list(map(Line, sorted(lines)))

    def shorten(self, lines: list[Line]) -> list[Line]:
        return [
            line._replace(
                code=line.code and py.substitute(line.code, self.replacements),
                body=line.body and self.shorten(line.body),
            )
            for line in lines
        ]
