"""Rules for functions that build cell arrays and structs, or take them apart."""

from collections.abc import Container

from octport.builtins.rules.base import CallSite, Outputs, TypeRule, type_rule
from octport.types import value_type as t
lazy from octport.types.lattice import join, limit_depth
lazy from octport.types.symbols import remove_symbols


@type_rule()
def struct_of_pairs(site: CallSite) -> Outputs:
    """`struct(name, value, ...)`, where no value is a cell that would make it an array."""
    names, values = [name.text for name in site.arguments[::2]], site.arguments[1::2]
    if len(names) != len(values) or not all(names):
        return t.make_elements(t.STRUCT)
    if any(value.classes & t.CELL for value in values):
        fields = {
            str(name): join(remove_symbols(value), value.content or t.UNKNOWN)
            for name, value in zip(names, values, strict=True)
        }
        return limit_depth(t.make_struct(fields)).as_array()
    fields = {str(name): remove_symbols(value) for name, value in zip(names, values, strict=True)}
    return limit_depth(t.make_struct(fields))


@type_rule()
def distributed(site: CallSite) -> Outputs:
    """`deal`."""
    if len(site.arguments) == 1:
        return [site.arguments[0]] * max(site.nargout, 1)
    return site.arguments


def option_struct(known_names: Container[str]) -> TypeRule:
    """As for `optimset(name, value, ...)`, which renames an option that is not in `known_names`."""

    def infer(site: CallSite) -> Outputs:
        names, values = [name.text or "" for name in site.arguments[::2]], site.arguments[1::2]
        if len(names) != len(values) or not all(name in known_names for name in names):
            return t.RECORD
        fields = dict(zip(names, map(remove_symbols, values), strict=True))
        return limit_depth(t.make_struct(fields, has_other_fields=True))

    return TypeRule(infer)


@type_rule()
def without_fields(site: CallSite) -> Outputs:
    """`rmfield`."""
    if not site.arguments or (struct := site.arguments[0]).classes != t.STRUCT:
        return None
    fields = tuple((name, field.as_optional()) for name, field in struct.fields)
    return struct._replace(fields=fields)


@type_rule()
def element_cells(site: CallSite) -> Outputs:
    """`num2cell`."""
    if not site.has_arguments(t.NUMERIC):
        return t.CELLS
    array = site.arguments[0]
    return t.make_cells(remove_symbols(array).as_scalar()).with_shape_of(array)


@type_rule()
def joined_cells(site: CallSite) -> Outputs:
    """`cell2mat`."""
    content = site.arguments[0].content if site.has_arguments(t.CELL) else None
    return content.as_array() if content and content.classes == t.DOUBLE else None
