"""Times as structs of calendar fields, in the manner of C's library."""

import math
import re
import time

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.values import Struct, Value, to_float, to_int, to_text
from octport.types import value_type as t

# Conversions that some systems lack, in terms of those that all have.
_COMPOSITE = {"D": "%m/%d/%y", "F": "%Y-%m-%d", "R": "%H:%M", "T": "%H:%M:%S", "r": "%I:%M:%S %p"}
_COMPOSITE |= {"h": "%b", "n": "\n", "t": "\t"}
_SPACE_PADDED = {"e": "%d", "k": "%H", "l": "%I"}


def _fields(seconds: float, parts: time.struct_time, zone: str) -> Value:
    numbers = {
        "usec": round(seconds % 1 * 1e6),
        "sec": parts.tm_sec,
        "min": parts.tm_min,
        "hour": parts.tm_hour,
        "mday": parts.tm_mday,
        "mon": parts.tm_mon - 1,
        "year": parts.tm_year - 1900,
        "wday": (parts.tm_wday + 1) % 7,
        "yday": parts.tm_yday - 1,
        "isdst": parts.tm_isdst,
        "gmtoff": parts.tm_gmtoff,
    }
    return Struct(**{name: np.float64(number) for name, number in numbers.items()}, zone=zone)


def _parts(fields: Value, who: str) -> tuple[int, int, int, int, int, int, int, int, int]:
    if not isinstance(fields, Struct):
        raise OctaveError(f"{who}: TM_STRUCT argument must be a structure")
    names = ("year", "mon", "mday", "hour", "min", "sec", "wday", "yday", "isdst")
    year, month, day, hour, minute, second, weekday, yearday, summer = (
        to_int(vars(fields).get(name, 0), who) for name in names
    )
    return year + 1900, month + 1, day, hour, minute, second, (weekday - 1) % 7, yearday + 1, summer


@builtin(type_rule=dynamic, effects=Effect.STATE)
def gmtime(seconds: Value) -> Value:
    """The calendar fields in UTC of a time in seconds since 1970."""
    moment = to_float(seconds, "gmtime")
    return _fields(moment, time.gmtime(math.floor(moment)), "GMT")


@builtin(type_rule=dynamic, effects=Effect.STATE)
def localtime(seconds: Value) -> Value:
    """The local calendar fields of a time in seconds since 1970."""
    moment = to_float(seconds, "localtime")
    parts = time.localtime(math.floor(moment))
    return _fields(moment, parts, parts.tm_zone)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def mktime(fields: Value) -> Value:
    """The seconds since 1970 of local calendar fields."""
    whole = time.mktime(_parts(fields, "mktime"))
    return np.float64(whole + to_float(vars(fields).get("usec", 0), "mktime") / 1e6)


@builtin(type_rule=returns(t.STRING), effects=Effect.STATE)
def strftime(template: Value, fields: Value) -> Value:
    """Calendar fields as text, by a template such as "%Y-%m-%d"."""
    parts = _parts(fields, "strftime")

    def converted(match: re.Match[str]) -> str:
        if match[1] == "Z":
            return to_text(vars(fields).get("zone", ""), "strftime")
        if match[1] in _SPACE_PADDED:
            return f"{int(time.strftime(_SPACE_PADDED[match[1]], parts)):2}"
        if match[1] not in _COMPOSITE and match[1] not in "aAbBdHIjmMpSUwWxXyY%":
            raise NotSupported(f"strftime with {match[0]}")
        return time.strftime(_COMPOSITE.get(match[1], match[0]), parts)

    return re.sub("%(.)", converted, to_text(template, "strftime"))


@builtin(type_rule=dynamic, effects=Effect.STATE)
def asctime(fields: Value) -> Value:
    """Calendar fields as a line of text."""
    return strftime("%a %b %d %H:%M:%S %Y\n", fields)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def ctime(seconds: Value) -> Value:
    """A time in seconds since 1970 as a line of text."""
    return asctime(localtime(seconds))
