"""Octave coursework in Python: ``import octport as oc``.

Names load on first use, so a port pays for neither the translator, oct2py nor matplotlib.
"""

import sys
from importlib import import_module
from typing import Any

from octport.runtime import builtin_index

__version__ = "0.1.0"

# The public names that are not Octave functions, by the module that defines them.
_EXPORTS = {
    "bridge": "Octave",
    "check.compare": "assert_same",
    "migration.project": "MigrationError migrate",
    "runtime.assignment": "append_columns append_rows assign check_conformant delete_at",
    "runtime.control": "as_bool each_column is_true matches steps",
    "runtime.display": "show",
    "runtime.boundary.standalone_calls": "export import_standalone",
    "runtime.calls": "Handle",
    "runtime.dynamic": "answer apply assign_each both each_field either first "
    "from_triplets load_variables resolve undefined unsupported",
    "runtime.functions": "Cell Column ComplexColumn ComplexMatrix ComplexNDArray ComplexRow Mask "
    "AnyClass ColumnOrMatrix Matrix NDArray Row RowOrMatrix "
    "anonymous cell_items cell_row count_given expect function keep_name scalar",
    "runtime.workspace": "declare globals variables",
    "execution.scripts": "Return script",
    "runtime.errors": "AssumptionError NotSupported OctaveError",
    "runtime.catching": "catchable caught",
    "runtime.indexing": "content end expand field idx index index_variable indices",
    "runtime.literals": "cells matrix",
    "runtime.values": "DoubleQuoted Struct copy copy_each",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        value = getattr(import_module(f"octport.{_HOMES[name]}"), name)
    elif (value := builtin_index.get_attribute(name)) is None:
        raise AttributeError(f"module 'octport' has no attribute {name!r}")
    sys.modules[__name__].__dict__[name] = value
    return value


def __dir__() -> list[str]:
    return sorted([*_HOMES, *map(builtin_index.get_python_name, builtin_index.get_names())])
