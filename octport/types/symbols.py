"""Symbolic lengths: evidence that two dimensions are equal, or that a subscript is in bounds."""

from collections.abc import Hashable

from octport.types.value_type import LOGICAL, Extent, Symbol, ValueType


def add_symbols(value_type: ValueType, origin: Hashable) -> ValueType:
    """Name the value of an integer scalar or a mask, and each unknown length, after `origin`."""
    if value_type.is_scalar:
        is_named = value_type.symbol or not value_type.is_integer_valued
        return value_type if is_named else value_type._replace(symbol=(origin, 0))
    if value_type.classes == LOGICAL and not value_type.symbol:
        value_type = value_type._replace(symbol=(origin, 0))
    rows, columns = (
        extent
        if extent.symbol or extent.low == extent.high
        else Extent(extent.low, extent.high, ((origin, axis), 0))
        for axis, extent in enumerate((value_type.rows, value_type.columns))
    )
    is_unchanged = rows is value_type.rows and columns is value_type.columns
    return value_type if is_unchanged else value_type._replace(rows=rows, columns=columns)


def remove_symbols(value_type: ValueType) -> ValueType:
    """For a type that leaves its function, where the symbols mean nothing."""
    rows, columns = value_type.rows, value_type.columns
    has_symbols = rows.symbol or columns.symbol or value_type.symbol or value_type.upper_symbol
    if not (has_symbols or value_type.items):
        return value_type
    return value_type._replace(
        rows=Extent(rows.low, rows.high),
        columns=Extent(columns.low, columns.high),
        symbol=None,
        upper_symbol=None,
        items=tuple(map(remove_symbols, value_type.items)),
    )


def shift_symbol(symbol: Symbol | None, offset: int) -> Symbol | None:
    return symbol and (symbol[0], symbol[1] + offset)


def is_within(subscript: ValueType, extent: Extent) -> bool:
    """Whether, by the evidence, no element of a numeric subscript exceeds `extent`."""
    limit = extent.symbol
    return subscript.high <= extent.low or any(
        bound and limit and bound[0] == limit[0] and bound[1] <= limit[1]
        for bound in (subscript.symbol, subscript.upper_symbol)
    )
