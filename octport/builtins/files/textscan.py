"""`textscan`: text read into columns by a format."""

import math
import operator
import re
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.runtime import streams
from octport.runtime.calls import select_outputs
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.formats.scan_options import (
    FormatElement,
    ScanOptions,
    build_alternation,
    parse_format,
)
from octport.runtime.scanning import character_class
from octport.runtime.strings import is_char
from octport.runtime.values import (
    Array,
    Value,
    cast,
    cell_array,
    decode,
    encode,
    from_array,
    shape_of,
    to_text,
)

_FAST_PATH_OPTIONS = {"delimiter", "headerlines", "collectoutput"}
_OPTIONS = _FAST_PATH_OPTIONS | {"whitespace", "endofline", "commentstyle", "emptyvalue"}
_OPTIONS |= {"treatasempty", "multipledelimsasone", "returnonerror", "bufsize"}
_NUMBER = re.compile(
    rb"[-+]?(?:(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[ed][-+]?[0-9]++)?|inf|nan)", re.I
)
_IMAGINARY_PART = re.compile(rb"[ij]|[-+][0-9.]+(?:[eE][-+]?[0-9]+)?[ij]")
_QUOTED = re.compile(rb'"((?:[^"]++|"")*+)"?')
_MAX_NUMBER_LENGTH = 400
_BLOCK_LENGTH = 16384  # of fields: the temporaries of one block fit the processor's cache
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_POWERS_OF_TEN = np.array([*accumulate([1.0] + [10.0] * 309, operator.mul)])
_POWERS_OF_TENTH = np.array([*accumulate([1.0] + [0.1] * _MAX_NUMBER_LENGTH, operator.mul)])

Fields = Any  # a list or an array of the text of each field
Columns = list[Fields]  # one for each format element


def _check_number_length(length: int) -> None:
    if length > _MAX_NUMBER_LENGTH:
        raise NotSupported(f"textscan of a number of more than {_MAX_NUMBER_LENGTH} characters")


def _parse_numbers(fields: Fields, empty_value: float) -> Array:
    if isinstance(fields, list):
        _check_number_length(max(map(len, fields), default=0))
        fields = np.array(fields, "S")
    values = np.empty(len(fields))
    for start in range(0, len(fields), _BLOCK_LENGTH):
        block = slice(start, start + _BLOCK_LENGTH)
        values[block] = _parse_block(np.ascontiguousarray(fields[block]), empty_value)
    return values


@np.errstate(all="ignore")
def _parse_block(texts: Array, empty_value: float) -> Array:
    """Convert with the rounding of Octave's `textscan`, which accumulates digit by digit.

    So "0.3" is 3 * 0.1, not the nearest double. All fields advance one character at a time.
    """
    count = len(texts)
    codes = texts.view(np.uint8).reshape(count, texts.itemsize).T.copy()
    has_letters = codes.max() > ord("9")
    value, exponent = np.zeros((2, count))
    decimal_count = np.zeros(count, np.intp)
    in_fraction, in_exponent, is_reciprocal = np.zeros((3, count), bool)
    for code in codes:
        digit = code - np.uint8(ord("0"))
        is_digit = digit < 10
        is_mantissa = is_digit & ~in_exponent
        decimal_count += is_mantissa & in_fraction
        value *= (is_mantissa & ~in_fraction) * np.uint8(9) + np.uint8(1)
        value += (digit * is_mantissa) * _POWERS_OF_TENTH.take(decimal_count)
        in_fraction |= code == ord(".")
        if has_letters:
            if in_exponent.any():
                exponent = np.where(is_digit & in_exponent, exponent * 10 + digit, exponent)
                is_reciprocal |= in_exponent & (code == ord("-"))
            in_exponent |= code > ord("9")
    value *= 1.0 - 2.0 * (codes[0] == ord("-"))
    if has_letters:
        power = _POWERS_OF_TEN[np.minimum(exponent, 309).astype(int)]
        value = np.where(is_reciprocal, value / power, value * power)
        is_special = (codes | 0x20 == ord("n")).any(axis=0)  # Inf and NaN
        value[is_special] = texts[is_special].astype(float)
    value[codes[0] == 0] = empty_value
    return value


def _split_numbers(data: bytes, delimiter: bytes) -> Array:
    """The fields of a valid numeric table, with no Python object for each."""
    codes = np.frombuffer(b" " + data + b" " * (_MAX_NUMBER_LENGTH + 1), np.uint8)
    in_field = (codes > ord(" ")) & (codes != ord(delimiter or b" "))
    starts, stops = np.flatnonzero(in_field[1:] != in_field[:-1]).reshape(-1, 2).T + 1
    lengths = stops - starts
    _check_number_length(width := int(lengths.max()))
    windows = np.ndarray(len(codes) - width, f"S{width}", codes, strides=(1,))
    texts = windows[starts]
    characters = texts.view(np.uint8).reshape(-1, width)
    characters *= np.tri(width + 1, width, -1, np.uint8).take(lengths, 0)
    return texts


def _split_uniform_rows(data: bytes, conversions: list[FormatElement], delimiter: bytes) -> Fields:
    """All fields in order if each line has one for each conversion, and otherwise none."""
    if delimiter.strip(b",;|:\t ") or any(
        not item.is_numeric and item.conversion != b"s" for item in conversions
    ):
        return []
    splits_at_blanks = delimiter in (b"", b" ")
    # Text may contain spaces between delimiters, but does not start or end with one.
    word = rb"[^\x00-\x20%s]++" % re.escape(delimiter)
    text = word if splits_at_blanks else rb"%s(?: ++%s)*+" % (word, word)
    separator = (b" ++" if delimiter else rb"[ \t]++") if splits_at_blanks else re.escape(delimiter)
    patterns = [_NUMBER.pattern if item.is_numeric else text for item in conversions]
    row = b" *+" + (separator + b" *+").join(patterns)
    is_numeric = all(item.is_numeric for item in conversions)
    sample = data
    if is_numeric:  # lines that differ only in their digits need one match
        *lines, last_line = data.translate(_DIGITS_TO_ZERO).split(b"\n")
        sample = b"\n".join([*set(lines), last_line])
    if not re.fullmatch(rb"(?:%s(?:\r?\n|\Z))++" % row, sample, re.I):
        return []
    if is_numeric:
        return _split_numbers(data, delimiter)
    if splits_at_blanks:
        return data.split()
    fields = delimiter.join(data.splitlines()).split(delimiter)
    return [field.lstrip(b" ") for field in fields] if b" " in data else fields


class _Scanner:
    """Reads one field after another."""

    def __init__(self, data: bytes, position: int, options: ScanOptions) -> None:
        self.data, self.position = data, position
        self.delimiters = options.get_delimiters()
        self.collects_output = bool(options.get_number("collectoutput"))
        blanks = options.get_characters("whitespace", " \b\t")
        blanks = [blank for blank in blanks if blank == b" " or blank not in self.delimiters]
        line_endings = options.get_strings("endofline")
        if line_endings in ([], [b"\r\n"]):
            line_endings = [b"\r\n", b"\n", b"\r"]
        self.ends_in_line_ending = data.endswith(tuple(line_endings))
        stop = build_alternation((self.delimiters or blanks) + line_endings)
        space = build_alternation(blanks)
        if comment := options.get_strings("commentstyle"):
            closer = re.escape(comment[1]) if len(comment) > 1 else rb"\n"
            space = rb"(?:%s|%s(?s:.*?)(?:%s|\Z))" % (space, re.escape(comment[0]), closer)
        merges_delimiters = options.get_number("multipledelimsasone")
        repeated = b"(?:%s|%s)*+" % (stop, space) if merges_delimiters else b""
        self.space = re.compile(space + b"*+")
        self.literal_prefix = re.compile(b"(?:%s|%s)*+" % (space, build_alternation(line_endings)))
        self.stop = re.compile(stop)
        self.separator = re.compile(rb"%s*+(?:%s%s)?" % (space, stop, repeated))
        self.word = re.compile(rb"(?s:(?!%s).)*+" % stop)
        self.empty_marker = re.compile(build_alternation(options.get_strings("treatasempty")))

    def consume(self, pattern: re.Pattern[bytes], width: int = 0) -> re.Match[bytes] | None:
        end = self.position + width if width else len(self.data)
        if match := pattern.match(self.data, self.position, end):
            self.position = match.end()
        return match

    def read_field(self, element: FormatElement) -> bytes | None:
        """The field's text, which is empty for a missing value. None if it does not match."""
        if element.literal:
            self.consume(self.literal_prefix)
            if self.data.startswith(element.literal, self.position):
                self.position += len(element.literal)
                return b""
            is_exhausted = self.position == len(self.data)
            return b"" if is_exhausted or self.stop.match(self.data, self.position) else None
        if element.is_numeric:
            return self.read_number(element.width)
        if element.conversion == b"q" and (match := self.consume(_QUOTED)):
            return match[1].replace(b'""', b'"')
        if element.conversion == b"c":
            start, self.position = self.position, self.position + (element.width or 1)
            return self.data[start : self.position]
        is_class = element.conversion[:1] == b"["
        pattern = re.compile(character_class(element.conversion) + b"*") if is_class else self.word
        match = self.consume(pattern, element.width)
        return match[0] if match else None

    def read_number(self, width: int) -> bytes | None:
        if match := self.consume(_NUMBER, width):
            if _IMAGINARY_PART.match(self.data, self.position):
                raise NotSupported("textscan of complex numbers", "use dlmread")
            return match[0]
        if self.consume(self.empty_marker) or self.stop.match(self.data, self.position):
            return b""
        if self.data[self.position] in b"+-.":  # a sign or point without digits is a missing value
            self.position += 1
            return b""
        return None

    def read_uniform_table(self, elements: list[FormatElement]) -> Columns | None:
        """Fast path for all remaining input, if it has a value in every field."""
        conversions, delimiters = elements, self.delimiters
        literals = {element.literal for element in elements[1::2]}
        if not delimiters and len(elements) % 2 and literals in ({b","}, {b";"}):
            conversions, delimiters = elements[::2], list(literals)  # as in "%f,%f"
        data, delimiter = self.data[self.position :], b"".join(delimiters)
        if len(delimiter) > 1 or any(item.width for item in conversions):
            return None
        if delimiter != b"".join(self.delimiters) and not all(
            item.is_numeric for item in conversions
        ):
            return None  # `%s` does not stop at a literal
        if not len(fields := _split_uniform_rows(data, conversions, delimiter)):
            return None
        self.position = len(self.data)
        columns = iter(fields[index :: len(conversions)] for index in range(len(conversions)))
        return [[] if element.literal else next(columns) for element in elements]

    def read_rows(self, elements: list[FormatElement], repeat_count: float) -> Columns:
        columns: Columns = [[] for _ in elements]
        skips_separator = [not element.literal for element in elements[1:]] + [True]
        while len(columns[0]) < repeat_count:
            row_start = self.position
            for index, element in enumerate(elements):
                self.consume(self.space)
                is_exhausted = self.position >= len(self.data)
                field = None if is_exhausted else self.read_field(element)
                if field is None:
                    if not is_exhausted:
                        self.check_mismatch(elements, columns, index)
                    self.pad_last_row(elements, columns, index, is_exhausted)
                    return columns
                columns[index].append(field)
                if skips_separator[index]:
                    self.consume(self.separator)
            if self.position == row_start:
                break
        return columns

    def check_mismatch(self, elements: list[FormatElement], columns: Columns, index: int) -> None:
        """Raise if Octave may read on after `elements[index]` fails, and so misalign columns."""
        remainder = self.data[self.position :]
        if elements[index].literal:
            may_continue = self.data[: self.position].rstrip(b" \t").endswith((b"\n", b"\r"))
        else:
            is_near_end = len(remainder) <= len("inf") or b"\n" not in remainder
            # A text conversion matches anything, as its empty `literal` does.
            has_later_match = any(
                not element.is_numeric and remainder.startswith(element.literal)
                for element in elements[index + 1 :]
            )
            may_continue = (
                (has_later_match and (is_near_end or self.collects_output))
                or (index > 0 and elements[0].is_numeric and not columns[0][-1])
                or remainder[0] in b"ij"  # read as an imaginary unit
            )
        if may_continue:
            line_number = self.data.count(b"\n", 0, self.position) + 1
            text = decode(remainder.splitlines()[0][:40])
            raise OctaveError(f"textscan: '{text}' in line {line_number} does not match the format")

    def pad_last_row(
        self, elements: list[FormatElement], columns: Columns, index: int, is_exhausted: bool
    ) -> None:
        """Add the empty fields that Octave adds to a row that stopped at `elements[index]`."""
        outputs = [number for number, element in enumerate(elements) if element.is_output]
        # `%[...]` and `%c` match at the end of the input, and so start a further row.
        matches_empty = any(elements[number].conversion[:1] in b"[c" for number in outputs)
        if is_exhausted and self.ends_in_line_ending and (index or matches_empty):
            padded = outputs
        elif is_exhausted and index and self.data.rstrip(b" ").endswith(tuple(self.delimiters)):
            padded = [index] if elements[index].is_output else []
        else:
            padded = outputs[:index]  # Octave counts literals and skipped fields as columns
        for number in padded:
            if number >= index:
                columns[number].append(b" " if elements[number].conversion == b"c" else b"")


def _infer_format(data: bytes, options: ScanOptions) -> list[FormatElement]:
    """One `%f` for each field in the first line."""
    elements = parse_format("%f", "textscan")
    line = re.split(rb"[\r\n]", data, maxsplit=1)[0]
    scanner = _Scanner(line, 0, options)
    if not (field_count := len(scanner.read_rows(elements, math.inf)[0])):
        raise OctaveError("textscan: No conversions specified")
    if scanner.position < len(line):
        raise NotSupported(f"textscan with an empty format of the text '{decode(line[:40])}'")
    return elements * field_count


def _build_column(fields: Fields, element: FormatElement, empty_value: float) -> Array:
    if element.is_numeric:
        return cast(_parse_numbers(fields, empty_value).reshape(-1, 1), element.class_name)
    return cell_array(map(decode, fields), (len(fields), 1))


@builtin(type_rule=dynamic, effects=Effect.READS_FILES | Effect.STATE)
def textscan(source: Value, *args: Value, nargout: int = 1) -> Value:
    """Read a file or string into a cell array of columns."""
    options = ScanOptions(args, _OPTIONS, "textscan")
    stream = None if is_char(source) else streams.find(source, "textscan")
    if not stream and shape_of(source)[0] > 1:
        raise NotSupported("textscan of a char matrix", "join its rows with newlines")
    start = stream.position if stream else 0
    data = stream.read_rest("textscan") if stream else encode(to_text(source, "textscan"))
    scanner = _Scanner(data, options.skip_header(data), options)
    elements = parse_format(options.template, "textscan")
    elements = elements or _infer_format(data[scanner.position :], options)
    columns = None
    if math.isinf(options.repeat_count) and options.values.keys() <= _FAST_PATH_OPTIONS:
        columns = scanner.read_uniform_table(elements)
    columns = columns or scanner.read_rows(elements, options.repeat_count)
    end, row_count = min(scanner.position, len(data)), len(columns[-1])
    has_failed = end < len(data) and row_count < options.repeat_count
    if has_failed and not options.get_number("returnonerror", 1):
        raise OctaveError(f"textscan: Read error in row {row_count + 1}")
    if stream:
        stream.position, stream.at_end = start + end, end == len(data)
    outputs = [pair for pair in zip(columns, elements, strict=True) if pair[1].is_output]
    if scanner.collects_output:
        row_count = max((len(fields) for fields, _ in outputs), default=0)
        for fields, _ in outputs:
            if len(fields) < row_count:
                fields.extend([b""] * (row_count - len(fields)))
    empty_value = options.get_number("emptyvalue", math.nan)
    arrays = [_build_column(fields, element, empty_value) for fields, element in outputs]
    if scanner.collects_output:
        groups = groupby(arrays, lambda array: array.dtype)
        arrays = [np.hstack(list(group)).view(dtype) for dtype, group in groups]
        arrays = [array if row_count else array[:, :1] for array in arrays]
    cells = cell_array(map(from_array, arrays))
    return select_outputs((cells, np.float64(start + end), ""), nargout)
