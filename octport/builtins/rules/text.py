"""Rules for functions that read, search or produce text."""

import re

from octport.builtins.rules.base import CallSite, Outputs, type_rule
from octport.types import value_type as t

_POSITIONS = t.make_integers(1, t.MAX_LENGTH).with_shape_of(t.STRING)
STRINGS = t.make_cells(t.STRING).as_matrix()
LINE = t.make_elements(t.CHAR | t.DOUBLE).with_shape_of(t.STRING)  # or -1 at the end of a file
# `regexp`'s outputs by the option that selects each, in their default order.
_MATCH_OUTPUTS = {
    "start": _POSITIONS,
    "end": _POSITIONS,
    "tokenextents": t.CELLS,
    "match": STRINGS,
    "tokens": t.make_cells(STRINGS).as_matrix(),
    "names": t.RECORD,
    "split": STRINGS,
}


@type_rule()
def edited_text(site: CallSite) -> Outputs:
    """Strings give strings, unless another argument is a cell."""
    has_cells = any(argument.classes & t.CELL for argument in site.arguments)
    is_string = site.arguments and site.arguments[0].is_string and not has_cells
    return (t.STRING, t.STRING) if is_string else None


@type_rule()
def joined_text(site: CallSite) -> Outputs:
    return t.STRING if all(argument.is_string for argument in site.arguments) else None


@type_rule()
def number_text(site: CallSite) -> Outputs:
    has_template = any(option.classes & t.CHAR for option in site.arguments[1:])
    is_line = site.arguments and site.arguments[0].is_row and not has_template
    return t.STRING if is_line else t.CHARS


@type_rule()
def character_test(site: CallSite) -> Outputs:
    if not site.arguments or not site.arguments[0].is_a(t.NUMERIC):
        return None
    return t.LOGICALS.with_shape_of(site.arguments[0])


@type_rule()
def text_positions(site: CallSite) -> Outputs:
    """`strfind`."""
    return _POSITIONS if site.has_arguments(t.CHAR, 2) else None


@type_rule()
def pattern_matches(site: CallSite) -> Outputs:
    """`regexp` on one string."""
    options = [(option.text or "").lower() for option in site.arguments[2:]]
    if not site.has_arguments(t.CHAR, 2, 9) or not all(options):
        return None
    selected = [option for option in options if option in _MATCH_OUTPUTS]
    selected += [option for option in _MATCH_OUTPUTS if option not in selected]
    outputs = {"match": t.STRING, "tokens": STRINGS} if "once" in options else _MATCH_OUTPUTS
    return [outputs.get(option, t.UNKNOWN) for option in selected]


@type_rule()
def parsed_number(site: CallSite) -> Outputs:
    """`str2double`."""
    numbers = t.make_doubles(complexity=t.RARELY_COMPLEX)
    return numbers.as_scalar() if site.arguments and site.arguments[0].is_string else numbers


@type_rule()
def scanned_values(site: CallSite) -> Outputs:
    """`sscanf` and `fscanf`. A size that is text selects one output for each conversion."""
    if len(site.arguments) < 2 or any(size.classes & t.CHAR for size in site.arguments[2:]):
        return None
    template = site.arguments[1].text
    is_numeric = template and re.fullmatch(r"([^%]*%\d*[lh]?[defgiu])+[^%]*", template)
    return t.make_elements(t.DOUBLE if is_numeric else t.DOUBLE | t.CHAR).as_matrix(), t.COUNT


@type_rule()
def user_input(site: CallSite) -> Outputs:
    """`input` evaluates the line, unless it has a second argument."""
    return t.STRING if len(site.arguments) == 2 else None


@type_rule()
def opened_file(site: CallSite) -> Outputs:
    """`fopen` with a mode. With a file id or `"all"` it describes the open files."""
    return (t.NUMBER, t.STRING) if site.arguments[1:] and site.arguments[0].is_a(t.CHAR) else None
