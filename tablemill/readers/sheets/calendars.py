"""Dates in the calendars of Japan, Taiwan, Korea and Thailand, which differ from ours only in the year."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

Field = Callable[[datetime, float], str]  # takes the moment, and the seconds since day zero

# Each era's first day, and its name under the codes g, gg and ggg.
_JAPANESE_ERAS = [
    (datetime(2019, 5, 1), ("R", "令", "令和")),
    (datetime(1989, 1, 8), ("H", "平", "平成")),
    (datetime(1926, 12, 25), ("S", "昭", "昭和")),
    (datetime(1912, 7, 30), ("T", "大", "大正")),
    (datetime(1868, 1, 1), ("M", "明", "明治")),
]
_YEARS_AHEAD = {"buddhist": 543, "taiwanese": -1911, "korean": 2333}
_CALENDARS = {3: "japanese", 4: "taiwanese", 5: "korean", 7: "buddhist"}
_LANGUAGES = {0x411: "ja", 0x404: "zh-tw", 0x804: "zh-cn", 0x412: "ko", 0x41E: "th"}
_THAI_MONTHS = (
    "ม.ค. ก.พ. มี.ค. เม.ย. พ.ค. มิ.ย. ก.ค. ส.ค. ก.ย. ต.ค. พ.ย. ธ.ค.".split(),
    "มกราคม กุมภาพันธ์ มีนาคม เมษายน พฤษภาคม มิถุนายน กรกฎาคม สิงหาคม กันยายน ตุลาคม พฤศจิกายน ธันวาคม".split(),
)
_WEEKDAYS = {"zh": ("一二三四五六日", "周{}", "星期{}"), "ko": ("월화수목금토일", "{}", "{}요일")}
_JAPANESE_WEEKDAYS = ("月火水木金土日", "{}", "{}曜日")


class Calendar(NamedTuple):
    name: str  # "" for the Gregorian
    language: str


def calendar_of(locale: str) -> Calendar:
    """`locale` follows `[$-` in a format: a number such as 107041E, or a tag such as `th-TH,107`."""
    if re.fullmatch("[0-9A-Fa-f]{1,8}", locale):
        number = int(locale, 16)
        return Calendar(_CALENDARS.get(number >> 16 & 0x1F, ""), _LANGUAGES.get(number & 0xFFFF, "en"))
    tag, _, options = locale.lower().partition(",")
    number = int(options, 16) if re.fullmatch("[0-9a-f]{1,4}", options) else 0
    return Calendar(_CALENDARS.get(number & 0x1F, ""), tag)


def eastern_field(code: str, calendar: Calendar) -> Field | None:
    """None for a code that means here what it means in English."""
    unit, size, language = code[0], len(code), calendar.language
    if code in ("b1", "b2"):  # a choice of calendar: the Islamic one is shown as the Gregorian
        return lambda moment, _: ""
    if code in ("aaa", "aaaa"):
        days, *frames = _WEEKDAYS.get(language[:2], _JAPANESE_WEEKDAYS)
        return lambda moment, _: frames[size - 3].format(days[moment.weekday()])
    if unit == "m" and size in (3, 4) and language.startswith("th"):
        return lambda moment, _: _THAI_MONTHS[size - 3][moment.month - 1]
    if unit == "b":
        return _year("buddhist", size)
    if unit == "y":
        return _year(calendar.name, size) if calendar.name else None
    return _era_field(code, calendar) if unit in "ger" else None


def _era_field(code: str, calendar: Calendar) -> Field:
    unit, size, language = code[0], len(code), calendar.language
    if language.startswith("zh-tw"):
        return (lambda moment, _: "中華民國"[2 * (size < 3) :]) if unit == "g" else _year("taiwanese", size)
    if unit == "g":
        return lambda moment, _: _japanese_era(moment)[1][min(size, 3) - 1]
    if language and not language.startswith("ja") and calendar.name != "japanese":
        return _year(calendar.name, 4)
    year = _year("japanese", 2 if unit == "r" else size)
    if code == "rr":
        return lambda moment, _: _japanese_era(moment)[1][2] + year(moment, 0)
    if "gannen" in language:  # an era's first year has a name
        return lambda moment, _: "元" if int(year(moment, 0)) == 1 else year(moment, 0)
    return year


def _year(calendar: str, size: int) -> Field:
    if calendar == "japanese":
        return lambda moment, _: str(moment.year - _japanese_era(moment)[0].year + 1).zfill(min(size, 2))
    start = 2 if size < 3 and calendar != "taiwanese" else 0
    return lambda moment, _: str(moment.year + _YEARS_AHEAD.get(calendar, 0))[start:]


def _japanese_era(moment: datetime) -> tuple[datetime, tuple[str, str, str]]:
    return next(era for era in _JAPANESE_ERAS if moment >= era[0])
