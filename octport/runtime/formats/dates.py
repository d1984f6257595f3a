"""Dates as text: parsing and formatting by templates such as `dd-mmm-yyyy HH:MM`."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cache

from octport.runtime.errors import NotSupported, OctaveError

_MONTHS = re.findall(
    r"\w+", "January February March April May June July August September October November December"
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_CALENDAR_PERIOD = 400  # years; `datetime` has no year 0, so years are shifted by whole periods
_SYMBOL = re.compile(r"([yY]{4}|[yY]{2}|m{1,4}|[dD]{1,4}|HH|MM|[sS]{2}|FFF|[AP]M|[qQ]{2})")
_INVALID_SYMBOL = re.compile(r"%|M{3}|H{3}|[sS]{3}|F{4}|[yY]{5}|m{5}|[dD]{5}")
# Tried in this order when no template is given.
_DEFAULT_TEMPLATES = (
    *("mm/dd/yy", "mm/dd", "HH:MM:SS", "HH:MM:SS PM", "HH:MM", "HH:MM PM"),
    *("mm/dd/yyyy", "mm/dd/yyyy HH:MM", "yyyy/mm/dd", "mmmyy"),
    *(
        template + suffix
        for template in (
            *("dd-mmm-yyyy", "dd mmm yyyy", "dd.mmm.yyyy", "yyyy-mm-dd"),
            *("mmm-dd-yyyy", "mmm dd yyyy", "mmm.dd.yyyy", "mmm.dd,yyyy"),
        )
        for suffix in ("", " HH:MM:SS")
    ),
)
_NUMERIC_RANGES = {"yyyy": (0, 9999), "yy": (0, 99), "mm": (1, 12), "dd": (1, 31)}
_NUMERIC_RANGES |= {"HH": (0, 23), "MM": (0, 59), "ss": (0, 61)}
_DIGITS = re.compile(r"\s*([0-9]+)")


@cache
def _split_template(template: str) -> list[str]:
    """Literal text at even indices, and symbols in their canonical case at odd ones."""
    if match := _INVALID_SYMBOL.search(template):
        hint = "MM is the minute, mm the month's number and mmm its name"
        raise NotSupported(f"'{match[0]}' in the date format '{template}'", hint)
    parts = _SYMBOL.split(template)
    parts[1::2] = [part if part in ("HH", "MM") else part.lower() for part in parts[1::2]]
    return parts


def parse_date(text: str, template: str, pivot_year: int | None) -> list[float]:
    """The date vector of `text`. A two-digit year lies in the century from `pivot_year` on."""
    for candidate in [template] if template else _DEFAULT_TEMPLATES:
        if (fields := _match_template(text, candidate)) is not None:
            return _build_date_vector(fields, pivot_year)
    if template:
        raise OctaveError(f"datevec: DATE '{text}' does not match the format '{template}'")
    raise OctaveError(f"datevec: none of the standard formats match the DATE string '{text}'")


def _match_template(text: str, template: str) -> dict[str, int] | None:
    """Each symbol's value. Like C's `strptime`, it never backtracks."""
    parts, fields, offset = _split_template(template), {}, 0
    is_12_hour = "am" in parts[1::2] or "pm" in parts[1::2]
    for index, part in enumerate(parts):
        if index % 2 == 0:
            pattern = r"\s*".join(map(re.escape, re.split(r"\s+", part)))
            if not (match := re.compile(pattern).match(text, offset)):
                return None
            offset = match.end()
        elif result := _read_field(text, offset, part, is_12_hour):
            name, fields[name], offset = result
        else:
            return None
    if is_12_hour:
        fields["HH"] = fields.get("HH", 0) % 12 + 12 * fields["pm"]
    return None if text[offset:].strip() else fields


def _read_field(
    text: str, offset: int, symbol: str, is_12_hour: bool
) -> tuple[str, int, int] | None:
    """The field's name, its value and the offset after it."""
    if symbol in _NUMERIC_RANGES:
        low, high = (1, 12) if symbol == "HH" and is_12_hour else _NUMERIC_RANGES[symbol]
        if not (match := _DIGITS.match(text, offset)):
            return None
        digits = match[1][: 1 if int(match[1][0]) * 10 > high else len(symbol)]
        end = match.start(1) + len(digits)
        return (symbol, int(digits), end) if low <= int(digits) <= high else None
    if symbol == "fff":
        match = re.compile("[0-9]{1,3}").match(text, offset)
        return (symbol, int(match[0].ljust(3, "0")), match.end()) if match else None
    if symbol in ("am", "pm"):
        index = {"am": 0, "pm": 1}.get(text[offset : offset + 2].lower())
        return None if index is None else ("pm", index, offset + 2)
    if len(symbol) < 3:
        raise NotSupported(f"parsing a date with the format symbol '{symbol}'")
    field, names = ("mm", _MONTHS) if symbol[0] == "m" else ("weekday", WEEKDAYS)
    for number, full_name in enumerate(names, 1):
        for name in (full_name, full_name[:3]):
            if text[offset : offset + len(name)].lower() == name.lower():
                return field, number, offset + len(name)
    return None


def _build_date_vector(fields: dict[str, int], pivot_year: int | None) -> list[float]:
    year, month, day = fields.get("yyyy"), fields.get("mm"), fields.get("dd")
    if "yy" in fields:
        pivot_year = date.today().year - 50 if pivot_year is None else pivot_year
        year = pivot_year + (fields["yy"] - pivot_year) % 100
    hour, minute, second = (fields.get(symbol, 0) for symbol in ("HH", "MM", "ss"))
    if year is not None and month and day:
        year, moment = _normalize_date([year, month, day, hour, minute, second])
        month, day, hour, minute, second = moment.timetuple()[1:6]
    elif year is not None and month:
        day = 1
    elif year is None and month and day:
        year = date.today().year
    elif year is None and not (month or day or "weekday" in fields):
        year, day = date.today().year, 1
    year = 1900 if year is None else year
    return [year, month or 1, day or 0, hour, minute, second + fields.get("fff", 0) / 1000]


def _normalize_date(date_vector: Sequence[float]) -> tuple[int, datetime]:
    """Carry overflowing components. Returns the year, and the same date in a shifted year."""
    year, month, day, hour, minute = map(int, date_vector[:5])
    shifted_year = year % _CALENDAR_PERIOD + _CALENDAR_PERIOD
    moment = datetime(shifted_year, month, 1) + timedelta(
        day - 1, hours=hour, minutes=minute, milliseconds=int(date_vector[5] * 1000 + 0.5)
    )
    return year + moment.year - shifted_year, moment


def format_date(date_vector: Sequence[float], template: str) -> str:
    """Seconds are rounded to milliseconds, and then truncated unless `template` shows those."""
    year, moment = _normalize_date(date_vector)
    month_name, weekday_name = _MONTHS[moment.month - 1], WEEKDAYS[moment.weekday()]
    parts = _split_template(template)
    is_12_hour = "am" in parts[1::2] or "pm" in parts[1::2]
    texts = {"yyyy": f"{year:04}", "yy": f"{year % 100:02}", "qq": f"Q{(moment.month + 2) // 3}"}
    for letter, number, name in (("m", moment.month, month_name), ("d", moment.day, weekday_name)):
        texts |= {letter: name[0], letter * 2: f"{number:02}", letter * 3: name[:3]}
        texts[letter * 4] = name
    texts["HH"] = f"{(moment.hour - 1) % 12 + 1:2}" if is_12_hour else f"{moment.hour:02}"
    texts |= {"MM": f"{moment.minute:02}", "ss": f"{moment.second:02}"}
    texts["fff"] = f"{moment.microsecond // 1000:03}"
    texts["am"] = texts["pm"] = "PM" if moment.hour >= 12 else "AM"
    return "".join(texts[part] if index % 2 else part for index, part in enumerate(parts))
