"""`--dump-ir`: a file's IR, with the types and copies that its port is written for."""

from pathlib import Path

from octport.backends.python.modules import create_port_policy
from octport.frontend.program import allow_deep_recursion
from octport.ir import nodes as ir
from octport.ir.printer import Printer
from octport.transforms.copy_insertion import insert_copies
from octport.types import value_type as t
from octport.types.formatting import format_type


def dump_ir(path: Path, encoding: str | None = None) -> str:
    """Raises `SourceError` if the file cannot be parsed."""
    policy = create_port_policy(path.parent, None, encoding)
    texts = []
    for function in policy.program.get_module(path.stem).all_functions:
        with allow_deep_recursion():
            table = policy.compile_function(function).table

        def annotate(
            target: ir.Expression, assigned: dict[ir.Node, t.ValueType] = table.assigned
        ) -> str:
            return format_type(assigned.get(target, t.NO_VALUE))

        printer = Printer(annotate, insert_copies(table, policy.call_graph).nodes)
        texts.append(
            printer.format_function(function, map(format_type, table.invocation.parameters))
        )
    return "\n".join(texts)
