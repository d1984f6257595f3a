"""Reading Octave's text format, which is what a plain `save` writes."""

import math
import re

import numpy as np

from octport.runtime import ranges
from octport.runtime.errors import NotSupported
from octport.runtime.formats.closures import SavedHandle
from octport.runtime.formats.common import (
    MAX_NESTING,
    Unreadable,
    Wanted,
    checked_shape,
    struct_of,
)
from octport.runtime.values import (
    CHAR,
    DTYPES,
    INTEGER_CLASSES,
    MISSING,
    Array,
    Struct,
    Value,
    cell_array,
    class_of,
    decode,
    from_array,
    with_form,
)

_START = re.compile(rb"(?:[ \t]*+(?:[#%].*+)?\n)*?[#%] *name: .*+\n[#%] *type: ")
_KEYWORD = re.compile(rb"\s*+[#%] *(\w+): ?(.*+)\n?")
_LINE = re.compile(rb"\s*+(.*+)\n?")
_NUMBERS = re.compile(rb"[^#%]*+")
_NEXT_VARIABLE = re.compile(rb"^[#%] *name: ", re.MULTILINE)
_NUMERIC = re.compile(r"(float |bool ?|u?int\d+ )?(complex )?(diagonal )?(scalar|matrix|)")
_MOST_IMPLIED = 10**8  # elements that a range or a diagonal may stand for


def is_octave_text(data: bytes) -> bool:
    return bool(_START.match(data, 0, 65536))


def read_text(data: bytes, wanted: Wanted, most_implied: int | None) -> dict[str, Value]:
    reader = _Reader(data, most_implied or _MOST_IMPLIED)
    variables = {}
    while found := _NEXT_VARIABLE.search(data, reader.position):
        reader.position = found.start()
        try:
            name, value = reader.variable(0)
        except ValueError, OverflowError:
            raise reader.fault("a number is malformed, or some are missing") from None
        if wanted(name):
            if reader.refusal:
                raise reader.refusal
            variables[name] = value
        reader.refusal = None
    return variables


class _Reader:
    def __init__(self, data: bytes, most_implied: int) -> None:
        self.data = data
        self.most_implied = most_implied
        self.position = 0
        self.start = 0  # of the latest variable
        self.refusal: NotSupported | None = None  # matters only if the variable is wanted

    def fault(self, message: str) -> Unreadable:
        line = self.data.count(b"\n", 0, self.start) + 1
        return Unreadable(f"in the value at line {line}, {message}")

    def take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        found = pattern.match(self.data, self.position)
        assert found  # these patterns match anywhere
        self.position = found.end()
        return found

    def optional(self, keyword: str) -> str | None:
        found = _KEYWORD.match(self.data, self.position)
        if not found or decode(found[1]) != keyword:
            return None
        self.position = found.end()
        return decode(found[2]).strip()

    def required(self, keyword: str) -> str:
        if (text := self.optional(keyword)) is None:
            raise self.fault(f"'# {keyword}:' is missing")
        return text

    def shape(self) -> tuple[int, ...]:
        if self.optional("ndims"):
            return checked_shape([int(word) for word in self.take(_LINE)[1].split()])
        return checked_shape([int(self.required("rows")), int(self.required("columns"))])

    def variable(self, depth: int) -> tuple[str, Value]:
        if depth > MAX_NESTING:
            raise self.fault(f"cells or structs are nested more than {MAX_NESTING} deep")
        if not (name := self.required("name")):
            raise self.fault("a name is missing")
        self.start = self.position - 1
        kind = self.required("type").removeprefix("global ")
        if kind in ("string", "sq_string", "null_string", "null_sq_string"):
            return name, from_array(self.text())
        if kind == "cell":
            shape = self.shape()
            items = [self.variable(depth + 1)[1] for _ in range(math.prod(shape))]
            return name, cell_array(items, shape)
        if kind in ("struct", "scalar struct"):
            return name, self.struct(kind, depth)
        if kind in ("range", "double_range"):
            return name, self.range()
        if kind == "permutation matrix":
            return name, self.permutation()
        if kind == "function handle":
            return name, self.handle(depth)
        if found := _NUMERIC.fullmatch(kind.removeprefix("null_")):
            return name, self.numeric(*found.groups(""))
        advice = "save the file again without it"
        self.refusal = NotSupported(f"loading a variable of type '{kind}' ({name})", advice)
        if "sparse" not in kind:  # where it ends is not known
            raise self.refusal
        following = _NEXT_VARIABLE.search(self.data, self.position)
        self.position = following.start() if following else len(self.data)
        return name, None

    def numbers(self, count: int, class_name: str = "double") -> Array:
        text = self.take(_NUMBERS)[0]
        words = text.translate(bytes.maketrans(b"(,)", b"   ")).split()
        if len(words) != count:
            raise self.fault(f"{count} numbers are expected, but {len(words)} are there")
        if class_name in INTEGER_CLASSES:
            return np.array(list(map(int, words)), DTYPES[class_name])
        values = (
            [MISSING if w == b"NA" else float(w) for w in words]
            if b"NA" in text
            else map(float, words)
        )
        with np.errstate(all="ignore"):
            return np.fromiter(values, float, count).astype(DTYPES[class_name], copy=False)

    def numeric(self, prefix: str, complex_: str, diagonal: str, layout: str) -> Value:
        class_name = {"": "double", "float": "single", "bool": "logical"}.get(
            prefix.strip(), prefix.strip()
        )
        if class_name not in DTYPES or (complex_ and DTYPES[class_name].kind != "f"):
            raise self.fault("the type is unknown")
        by_rows = not self.data.startswith(b"ndims", self.position + 2)
        shape = self.shape() if layout == "matrix" else (1, 1)
        count = min(shape) if diagonal else math.prod(shape)
        flat = self.numbers(count * (2 if complex_ else 1), class_name)
        if complex_:
            flat = flat.view(np.result_type(flat.dtype, np.complex64))
        if not diagonal:
            return from_array(flat.reshape(shape, order="C" if by_rows else "F"))
        array = self.zeros(shape, flat.dtype)
        np.fill_diagonal(array, flat)
        return from_array(with_form(array, "diagonal"))

    def zeros(self, shape: tuple[int, ...], dtype: np.dtype) -> Array:
        if math.prod(shape) > self.most_implied:
            raise self.fault(f"the limit of {self.most_implied:,} elements is passed")
        return np.zeros(shape, dtype)

    def permutation(self) -> Value:
        size, by_columns = int(self.required("size")), self.required("orient") == "c"
        order = self.numbers(size, "int32") - 1
        if not np.array_equal(np.sort(order), np.arange(size)):
            raise self.fault("the numbers are no permutation")
        array = self.zeros((size, size), DTYPES["double"])
        array[np.arange(size), order] = 1
        return from_array(with_form(array.T if by_columns else array, "permutation"))

    def range(self) -> Value:
        self.take(_LINE)
        base, limit, step = self.numbers(3).tolist()
        if step and not (limit - base) / step < self.most_implied:
            raise self.fault(f"the limit of {self.most_implied:,} elements is passed")
        return ranges.build(base, step, limit)

    def characters(self, count: int) -> bytes:
        found = self.data[self.position : self.position + count]
        if len(found) != count:
            raise self.fault("the text is cut short")
        self.position += count
        return found

    def text(self) -> Array:
        if (elements := self.optional("elements")) is None:
            shape = self.shape()
            data = bytearray(self.characters(math.prod(shape)))
            return np.frombuffer(data, CHAR).reshape(shape, order="F")
        rows = [self.characters(int(self.required("length"))) for _ in range(int(elements))]
        if len(widths := set(map(len, rows))) > 1:
            raise self.fault("the rows of text differ in length")
        return np.frombuffer(bytearray().join(rows), CHAR).reshape(
            len(rows), max(widths, default=0)
        )

    def fields(self, count: str, depth: int) -> dict[str, Value]:
        return dict([self.variable(depth + 1) for _ in range(int(count))])

    def struct(self, kind: str, depth: int) -> Value:
        shape = self.shape()
        fields = self.fields(self.required("length"), depth)
        if kind == "scalar struct":
            return Struct(**fields)
        if any(value is None or class_of(value) != "cell" for value in fields.values()):
            raise self.fault("a struct array's field is not a cell array")
        return struct_of(fields, shape)

    def handle(self, depth: int) -> Value:
        for keyword in ("octaveroot", "path", "subtype"):
            self.optional(keyword)
        text = decode(self.take(_LINE)[1])
        captured = {}
        if text == "@<anonymous>":
            text = decode(self.take(_LINE)[1])
            captured = self.fields(self.optional("length") or "0", depth)
        return SavedHandle(text, captured)
