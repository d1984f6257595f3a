"""Serial day numbers, date vectors and date strings."""

import re
from datetime import date

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed
from octport.builtins.rules.base import dynamic, returns
from octport.runtime.argument_kinds import (
    FLOAT32,
    INTEGER,
    LOGICAL,
    NON_NUMERIC,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.calls import select_outputs
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.formats.dates import WEEKDAYS, format_date, parse_date
from octport.runtime.strings import char_matrix, is_cell, is_char, texts_of
from octport.runtime.values import Array, Value, from_array, to_array, to_int, to_numeric, to_text
from octport.types import value_type as t

_SECONDS_PER_DAY = 86400
_UNIX_EPOCH = 719529  # the serial day of 1 January 1970
_NUMBERED_TEMPLATES = re.split(
    r"\|",
    "dd-mmm-yyyy HH:MM:SS|dd-mmm-yyyy|mm/dd/yy|mmm|m|mm|mm/dd|dd|ddd|d|yyyy|yy|mmmyy|HH:MM:SS"
    "|HH:MM:SS PM|HH:MM|HH:MM PM|QQ-yy|QQ|dd/mm|dd/mm/yy|mmm.dd,yyyy HH:MM:SS|mmm.dd,yyyy"
    "|mm/dd/yyyy|dd/mm/yyyy|yy/mm/dd|yyyy/mm/dd|QQ-yyyy|mmmyyyy|yyyy-mm-dd|yyyymmddTHHMMSS"
    "|yyyy-mm-dd HH:MM:SS",
)
_UNITS_PER_DAY = {"day": 1, "hour": 24, "minute": 1440, "second": 86400, "millisecond": 86400000}
_MONTHS_PER_UNIT = {"year": 12, "month": 1}


def _is_text(value: Value) -> bool:
    return is_char(value) or is_cell(value)


def _to_floats(value: Value) -> Array:
    return to_numeric(value).astype(float)


def _count_days(year: Array, month: Array, day: Array) -> Array:
    if (month % 1).any() or (year % 1).any():
        raise NotSupported("a date with a fractional, infinite or NaN year or month")
    months = ((year - 1970) * 12 + np.maximum(month, 1) - 1).astype(np.int64).astype("M8[M]")
    return months.astype("M8[D]").astype(float) + (_UNIX_EPOCH - 1) + day


def _parse_dates(strings: Value, template: Value = "", pivot_year: Value = "") -> list[Array]:
    """The six components of date strings, as columns. A number for `template` is `pivot_year`."""
    if not is_char(template) and to_array(template).size:
        template, pivot_year = "", template
    template = to_text(template, "datevec") if to_array(template).size else ""
    pivot = to_int(pivot_year, "datevec") if to_array(pivot_year).size else None
    vectors = [parse_date(text, template, pivot) for text in texts_of(strings, "datevec")]
    return list(np.array(vectors, float).reshape(-1, 6).T[..., None])


def _get_components(args: tuple[Value, ...], function_name: str) -> list[Array]:
    """The six components of date strings, of date vectors, or given one by one."""
    if 1 <= len(args) <= 3 and _is_text(args[0]):
        return _parse_dates(*args)
    components = list(map(_to_floats, args))
    components = list(components[0].T[..., None]) if len(args) == 1 else components
    if not 3 <= len(components) <= 6:
        raise OctaveError(
            f"{function_name}: expected date vector containing "
            "[YEAR, MONTH, DAY, HOUR, MINUTE, SECOND]"
        )
    return components + [np.zeros((1, 1))] * (6 - len(components))


def _split_serial_days(serial_days: Array) -> list[Array]:
    """The six components. They are NaN for a day that is not finite."""
    is_finite = np.isfinite(serial_days)
    serial_days = np.where(is_finite, serial_days, 0)
    whole_days, fraction = np.divmod(serial_days, 1)
    # Seconds are rounded to the power of two that the serial day can resolve.
    resolution = np.abs(np.finfo(float).eps * _SECONDS_PER_DAY * serial_days)
    scale = 2 ** np.floor(-np.log2(np.where(resolution, resolution, 1)))
    minutes, seconds = np.divmod(np.floor(_SECONDS_PER_DAY * fraction * scale + 0.5) / scale, 60)
    day = (whole_days - _UNIX_EPOCH).astype(np.int64).astype("M8[D]")
    month = day.astype("M8[M]")
    years, months = np.divmod(month.astype(float), 12)
    components = [years + 1970, months + 1, (day - month).astype(float) + 1]
    components += [*np.divmod(minutes, 60), seconds]
    return [np.where(is_finite, component, np.nan) for component in components]


@builtin(type_rule=dynamic, effects=Effect.STATE)
def datenum(*args: Value, nargout: int = 1) -> Value:
    """The serial day of date strings, or of a year, month, day, hour, minute and second."""
    reject_arguments("datenum", LOGICAL | INTEGER | FLOAT32, *args[:1])
    year, month, day, hour, minute, second = _get_components(args, "datenum")
    days = _count_days(year, month, day)
    serial_days = from_array(days + (hour + (minute + second / 60) / 60) / 24)
    if nargout < 2:
        return serial_days
    seconds = days * _SECONDS_PER_DAY + hour * 3600 + minute * 60 + second
    return select_outputs((serial_days, from_array(seconds)), nargout)


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[
        Pattern(
            "stop: row, start: row",
            "octave_compat.etime({start}, {stop})",
            "scalar",
            example="[2020 1 31 23 59 1.5], [2020 2 1 0 0 2]",
        )
    ],
)
def etime(stop: Value, start: Value) -> Value:
    """The seconds to one result of `clock` from another."""
    return datenum(stop, nargout=2)[1] - datenum(start, nargout=2)[1]


@builtin(type_rule=dynamic, effects=Effect.STATE)
def datevec(
    dates: Value, template: Value = "", pivot_year: Value = "", *, nargout: int = 1
) -> Value:
    """The year, month, day, hour, minute and second of serial days or date strings."""
    if _is_text(dates):
        components = _parse_dates(dates, template, pivot_year)
    else:
        components = _split_serial_days(_to_floats(dates))
    if nargout > 1:
        return select_outputs(tuple(map(from_array, components)), nargout)
    return np.column_stack([component.ravel("F") for component in components])


def _is_date_vector(array: Array) -> bool:
    """Whether `datestr` takes the rows of `array` as date vectors rather than serial days."""
    if array.shape[1] != 6 or (array[:, :5] % 1).any():
        return False
    return bool((array[:, 1:] <= (12, 31, 23, 59, 60)).all())


def _reject_invalid_dates(vectors: Array) -> None:
    """Octave prints such components as they are, as in `31-Feb-2020`."""
    if not np.isfinite(vectors).all():
        raise NotSupported("datestr of NaN or Inf")
    year, month, day = vectors.T[:3]
    month_length = _count_days(year, month + 1, day) - _count_days(year, month, day)
    is_invalid = (vectors[:, 1:] < (1, 1, 0, 0, 0)).any(axis=1) | (day > month_length)
    for vector in vectors[is_invalid | (vectors[:, 5] >= 60)]:
        components = " ".join(f"{component:g}" for component in vector)
        raise NotSupported(f"datestr of the invalid date [{components}]", "pass it through datenum")


@builtin(type_rule=returns(t.CHARS), effects=Effect.STATE)
def datestr(dates: Value, template: Value = "", pivot_year: Value = "") -> Value:
    """Serial days, date vectors or date strings as text."""
    if not to_array(dates).size:
        return ""
    if _is_text(dates):
        vectors = datevec(dates, "", pivot_year)
    else:
        array = _to_floats(dates)
        vectors = array if _is_date_vector(array) else datevec(array)
    _reject_invalid_dates(vectors)
    if not to_array(template).size:
        seconds = vectors[:, 3:] @ (3600, 60, 1)
        is_midnight = ((seconds == 0) | (seconds >= _SECONDS_PER_DAY - 0.0005)).all()
        template = 1 if is_midnight else 16 if (vectors[:, :3] == (-1, 12, 31)).all() else 0
    if not isinstance(template, str):
        if not 0 <= (index := to_int(template, "datestr")) < len(_NUMBERED_TEMPLATES):
            raise OctaveError(f"datestr: invalid format number {index}")
        template = _NUMBERED_TEMPLATES[index]
    return char_matrix([format_date(vector, template) for vector in vectors.tolist()])


@builtin(type_rule=dynamic, effects=PURE)
def weekday(dates: Value, name_length: Value = "short", *, nargout: int = 1) -> Value:
    """The day of the week, from 1 for Sunday, and its name."""
    decline_arguments("weekday", LOGICAL | INTEGER | FLOAT32, dates)
    serial_days = _to_floats(datenum(dates) if _is_text(dates) else dates)
    if is_cell(dates):
        serial_days = serial_days.reshape(to_array(dates).shape, order="F")
    numbers = (np.floor(serial_days) + 5) % 7 + 1
    if nargout < 2:
        return from_array(numbers)
    if not np.isfinite(numbers).all():
        raise OctaveError("weekday: NaN and Inf have no weekday name")
    letter_count = None if to_text(name_length, "weekday").lower() == "long" else 3
    names = [WEEKDAYS[int(number) - 2][:letter_count] for number in numbers.ravel("F")]
    return select_outputs((from_array(numbers), char_matrix(names)), nargout)


@builtin(type_rule=dynamic, effects=PURE)
def addtodate(dates: Value, quantity: Value, unit: Value) -> Value:
    """Add years, months or a shorter unit to serial days."""
    unit = to_text(unit, "addtodate").lower().removesuffix("s")
    serial_days, quantity = np.broadcast_arrays(_to_floats(dates), _to_floats(quantity))
    if unit in _UNITS_PER_DAY:
        return from_array(serial_days + quantity * (1 / _UNITS_PER_DAY[unit]))
    if unit not in _MONTHS_PER_UNIT:
        raise OctaveError(f"addtodate: Invalid time unit: {unit}")
    year, month, day, *time_of_day = _split_serial_days(serial_days)
    year, month = np.divmod(year * 12 + month - 1 + quantity * _MONTHS_PER_UNIT[unit], 12)
    if unit == "month":
        day = np.minimum(day, eomday(year, month + 1))
    return datenum(year, month + 1, day, *time_of_day)


@builtin(type_rule=dynamic, effects=PURE)
def eomday(year: Value, month: Value) -> Value:
    """The last day of a month."""
    reject_arguments("eomday", NON_NUMERIC, year)
    years, months, day = _to_floats(year), _to_floats(month), np.zeros(1)
    if ((months < 1) | (months > 12)).any():
        raise OctaveError("eomday: MONTH must be from 1 to 12")
    return from_array(_count_days(years, months + 1, day) - _count_days(years, months, day))


@builtin(type_rule=dynamic, effects=PURE)
def is_leap_year(year: Value = None) -> Value:
    """Whether a year, by default the current one, has 366 days."""
    reject_arguments("is_leap_year", NON_NUMERIC, year)
    return eomday(date.today().year if year is None else year, 2) == 29
