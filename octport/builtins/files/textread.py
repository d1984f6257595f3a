"""`strread` and `textread`: words distributed over one output for each conversion."""

import math
import re

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.text.number_conversion import str2double
from octport.runtime import disk
from octport.runtime.calls import select_outputs
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.formats.scan_options import (
    FormatElement,
    ScanOptions,
    build_alternation,
    parse_format,
)
from octport.runtime.values import (
    Array,
    Value,
    cast,
    cell_array,
    decode,
    encode,
    from_array,
    to_numeric,
    to_text,
)

_OPTIONS = {"delimiter", "whitespace", "commentstyle", "emptyvalue", "multipledelimsasone"}
_OPTIONS |= {"bufsize"}
_COMMENT_MARKERS = {b"matlab": b"%", b"shell": b"#", b"c++": b"//"}
_CONVERSIONS = (b"s", b"f", b"n", b"d", b"u")
_DECIMAL = re.compile(rb"[-+]?[0-9]{1,20}\.?[0-9]*")


@builtin(type_rule=dynamic, effects=PURE)
def strread(text: Value, *args: Value, nargout: int = 1) -> Value:
    """Read the words of a string into one output for each conversion."""
    options = ScanOptions(args, _OPTIONS, "strread")
    data, delimiters = encode(to_text(text, "strread")), options.get_delimiters()
    if delimiters and b"\n" not in delimiters:
        data = data.lstrip(b"\r\n")
        if b"\n" in data.rstrip():
            raise NotSupported("strread of several lines with no \\n delimiter", "use textscan")
        delimiters.append(b"\n")
    return _read_columns(data, options, delimiters, nargout)


@builtin(type_rule=dynamic, effects=Effect.READS_FILES)
def textread(file: Value, *args: Value, nargout: int = 1) -> Value:
    """Read the words of a file into one output for each conversion."""
    options = ScanOptions(args, _OPTIONS | {"headerlines"}, "textread")
    data = disk.read_bytes(disk.to_path(file, "textread"), "textread")
    data = re.sub(rb"\r\n?", b"\n", data)
    data = data[options.skip_header(data) :]
    if not data:
        return select_outputs(tuple(np.zeros((0, 0)) for _ in range(max(1, nargout))), nargout)
    if not options.template:
        raise NotSupported("textread with an empty format", "use dlmread")
    if options.repeat_count < data.count(b"\n"):  # it also limits the number of lines
        data = b"".join(data.splitlines(keepends=True)[: int(options.repeat_count)])
    return _read_columns(data, options, [*(options.get_delimiters() or [b" "]), b"\n"], nargout)


def _read_columns(
    data: bytes, options: ScanOptions, delimiters: list[bytes], nargout: int
) -> Value:
    elements = parse_format(options.template or "%f" * max(1, nargout), options.function_name)
    if any(element.width or element.conversion not in _CONVERSIONS for element in elements):
        feature = f"{options.function_name} with the format '{options.template}'"
        raise NotSupported(feature, "use textscan")
    if sum(element.is_output for element in elements) != max(1, nargout):
        raise OctaveError(
            "strread: the number of output variables must match that specified by FORMAT"
        )
    data = _remove_comments(data, options)
    words = _split_words(data, options, delimiters, all(item.is_numeric for item in elements))
    words = words[: int(min(len(words), options.repeat_count * len(elements)))]
    if data.endswith(b"\n"):
        words += [b""] * (-len(words) % len(elements))
    empty_value = options.get_number("emptyvalue", math.nan)
    columns = [
        from_array(_build_column(words[index :: len(elements)], element, empty_value))
        for index, element in enumerate(elements)
        if element.is_output
    ]
    return select_outputs(tuple(columns), nargout)


def _remove_comments(data: bytes, options: ScanOptions) -> bytes:
    if not (style := options.get_strings("commentstyle")):
        return data
    if len(style) > 1 or style == [b"c"]:
        raise NotSupported(f"{options.function_name} with block comments", "use textscan")
    marker = re.escape(_COMMENT_MARKERS.get(style[0], style[0]))
    return re.sub(rb"(?m)^[ \t]*%s.*\n?|%s.*" % (marker, marker), b"", data)


def _split_words(
    data: bytes, options: ScanOptions, delimiters: list[bytes], is_numeric: bool
) -> list[bytes]:
    """A run of whitespace counts as one space, which separates words if all are numbers."""
    blanks = options.get_characters("whitespace", " \b\r\n\t")
    if blanks := [blank for blank in blanks if blank == b" " or blank not in delimiters]:
        data = re.sub(build_alternation(blanks) + b"+", b" ", data).strip(b" ")
    splits_at_space = not delimiters or b" " in delimiters or (is_numeric and bool(blanks))
    separator = build_alternation([delimiter for delimiter in delimiters if delimiter != b" "])
    if blanks:
        separator = b" ?%s ?" % separator
    words = re.split(separator + b"| " * splits_at_space, data)
    if options.get_number("multipledelimsasone"):
        return [word for word in words if word]
    return words if words[-1] else words[:-1]


def _build_column(words: list[bytes], element: FormatElement, empty_value: float) -> Array:
    if not element.is_numeric:
        return cell_array(map(decode, words), (len(words), 1))
    numbers = [_parse_number(word) if word else empty_value for word in words]
    return cast(to_numeric(np.array(numbers).reshape(-1, 1)), element.class_name)


def _parse_number(word: bytes) -> float | complex:
    return float(word) if _DECIMAL.fullmatch(word) else str2double(decode(word))
