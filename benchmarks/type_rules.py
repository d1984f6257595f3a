"""The share of builtin calls in coursework that have a type rule, and that get a type from it.

    python -m benchmarks.type_rules DIRECTORY ...

Calls written by name count; operators and brackets do not. No source file is executed.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from octport.backends.python.modules import create_port_policy
from octport.builtins.registry import get_builtin
from octport.builtins.rules.base import dynamic
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.syntax import coursework
from octport.types import value_type as t


def find_calls(directory: Path) -> Iterator[tuple[str, bool | None]]:
    """Each call's builtin, and whether `port` infers its class. None if it is never reached."""
    policy = create_port_policy(directory)
    for function in policy.call_graph.functions:
        for node in get_index(function).nodes:
            if isinstance(node, ir.CallBuiltin) and not node.is_syntax:
                tables = policy.profile.get_tables(function, node)
                is_typed = all(table[node].classes != t.ANY_CLASS for table in tables)
                yield node.name, is_typed if tables else None


def format_share(description: str, misses: list[str], total: int) -> str:
    most_common = ", ".join(f"{name} {count}" for name, count in Counter(misses).most_common(20))
    share = 1 - len(misses) / max(total, 1)
    return f"{share:.1%} of {total} {description}. The others: {most_common}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path)
    roots = parser.parse_args().roots
    directories = {file.parent for root in roots for file in coursework.find_sources(root)}
    calls = [call for directory in sorted(directories) for call in find_calls(directory)]
    without_rule = [name for name, _ in calls if get_builtin(name).type_rule is dynamic]
    print(format_share("calls have a rule other than `dynamic`", without_rule, len(calls)))
    reached = [(name, is_typed) for name, is_typed in calls if is_typed is not None]
    untyped = [name for name, is_typed in reached if not is_typed]
    print(format_share("reached calls have a known class or no value", untyped, len(reached)))


if __name__ == "__main__":
    main()
