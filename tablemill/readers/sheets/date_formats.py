"""The date and time codes of a number format, and the serial numbers that workbooks store dates as."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, datetime, time, timedelta

from tablemill.readers.sheets.calendars import Field, calendar_of, eastern_field

DATE_TOKEN = r"am/pm|a/p|\[(?:h+|m+|s+)]|y+|m+|d+|h+|s+(?:\.0+)?"
EASTERN_DATE_TOKEN = r"g+|e+|r+|b[12]|b+|a{3,4}"  # eras and their years, calendars, and weekdays

# Spelt out, as the calendar module follows the machine's locale.
MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

_DAY_ZERO = {False: datetime(1899, 12, 30), True: datetime(1904, 1, 1)}
_PHANTOM_LEAP_DAY = 60  # Excel counts a 29 February 1900
_LAST_SERIAL = {False: 2_958_465, True: 2_957_003}  # 31 December 9999
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}
_DAY = timedelta(days=1)


def serial_of(text: str, from_1904: bool) -> float | None:
    """Of a date or time in ISO 8601. None for one that a workbook cannot count."""
    try:
        if "-" not in text:
            return (datetime.combine(date.min, time.fromisoformat(text), None) - datetime.min) / _DAY
        serial = (datetime.fromisoformat(text).replace(tzinfo=None) - _DAY_ZERO[from_1904]) / _DAY
    except ValueError:
        return None
    skipped = not from_1904 and 1 <= serial <= _PHANTOM_LEAP_DAY
    return serial - skipped if serial >= 0 else None


def date_writer(
    tokens: list[tuple[str, bool]], locale: str
) -> Callable[[float, bool], tuple[str, date | None] | None]:
    """`tokens` pairs each piece with whether it is a code. The writer gives None off the calendar."""
    codes = [token.lower() for token, is_code in tokens if is_code]
    has_half_days = any("/" in code for code in codes)
    decimals = max(len(code.partition(".")[2]) for code in codes)
    kinds = iter(_minutes_told_from_months(codes))
    named = [(token, next(kinds) if is_code else None) for token, is_code in tokens]
    calendar = calendar_of(locale)
    fields = [
        (eastern_field(kind, calendar) or _field(kind, has_half_days)) if kind else token
        for token, kind in named
    ]
    shows_date = any(kind and kind[0] in "ymdebr" for _, kind in named)

    def write(serial: float, from_1904: bool) -> tuple[str, date | None] | None:
        if not 0 <= serial <= _LAST_SERIAL[from_1904]:
            return None
        seconds = round(serial * 86400, decimals)
        skipped = not from_1904 and serial < _PHANTOM_LEAP_DAY
        moment = _DAY_ZERO[from_1904] + timedelta(days=skipped, seconds=seconds)
        text = "".join([field if isinstance(field, str) else field(moment, seconds) for field in fields])
        return text, moment.date() if shows_date and (serial >= 1 or from_1904) else None

    return write


def _minutes_told_from_months(codes: list[str]) -> list[str]:
    """An m is minutes, renamed n, just after hours or just before seconds."""
    units = ["", *(code.lstrip("[")[0] for code in codes), ""]
    return [
        "n" * len(code) if code in ("m", "mm") and (units[i] == "h" or units[i + 2] == "s") else code
        for i, code in enumerate(codes)
    ]


def _field(code: str, has_half_days: bool) -> Field:
    unit, size = code[0], len(code)
    if unit == "[":
        return lambda _, seconds: str(int(seconds // _UNIT_SECONDS[code[1]])).zfill(size - 2)
    if unit == "a":
        return lambda moment, _: code.upper().split("/")[moment.hour >= 12]
    if unit == "y":
        return lambda moment, _: str(moment.year)[2 if size < 3 else 0 :]
    if unit == "m" and size > 2:
        return lambda moment, _: MONTHS[moment.month - 1][: {3: 3, 5: 1}.get(size)]
    if unit == "d" and size > 2:
        return lambda moment, _: WEEKDAYS[moment.weekday()][: 3 if size == 3 else None]
    if unit == "s":
        whole, _, decimals = code.partition(".")
        width = min(len(whole), 2) + size - len(whole)
        return lambda _, seconds: f"{seconds % 60:0{width}.{len(decimals)}f}"
    if unit == "h" and has_half_days:
        return lambda moment, _: str(moment.hour % 12 or 12).zfill(min(size, 2))
    part = {"m": "month", "d": "day", "h": "hour", "n": "minute"}[unit]
    return lambda moment, _: str(getattr(moment, part)).zfill(min(size, 2))
