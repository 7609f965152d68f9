"""The dates, months and years that a label mentions."""

from __future__ import annotations

import re

from tablemill.facts.periods import (
    Point,
    When,
)
from tablemill.facts.vocabulary import words_in
from tablemill.text.locales import DAY_FIRST, MONTH_FIRST, MONTHS
from tablemill.values.dates import date_spelling, whole_date

LAST_SHORT_YEAR = 39  # FY24 is 2024, and FY98 is 1998
ENGLISH_MONTHS = frozenset("jan feb mar apr may jun jul aug sep oct nov dec".split())
_YEAR = r"(?:1[89]|20)\d\d(?![\d%]|[.,]\d)"
_DAY = r"(?:[0-3]?\d)(?!\d)"
NTH = r"(?:st|nd|rd|th|er|e|º|\.)?"
_NAME = r"[^\W\d]{3,12}"
# In the order in which they are tried. A name that is no month's gives way to the next pattern.
_POINTS = [
    re.compile(rf"(?<![\d$£€#.,]){pattern}")
    for pattern in (
        r"(?P<figures>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))(?!\d)",
        rf"\b(?P<name>{_NAME})(?=\.?(?: ?[-–] ?| to | bis ){_NAME}\.?,? {_YEAR})",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?= ?(?:[-–]|bis))",
        r"(?P<year>\d{4})年(?P<month>\d\d?)(?=[-–—~～至]\d\d?月)",
        r"(?P<year>\d{4}) ?[年년](?: ?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日일])?)?",
        rf"(?P<day>{_DAY}){NTH}(?: de | of |[- ])?(?P<name>{_NAME})\.?(?: de |,? ?|-)(?P<year>{_YEAR})",
        rf"\b(?P<name>{_NAME})\.? ?(?P<day>{_DAY}){NTH},? ?(?P<year>{_YEAR})",
        rf"(?P<day>{_DAY})[- ](?P<name>{_NAME})[- ](?P<short>\d\d)$",
        rf"\b(?P<name>{_NAME}) ?(?P<day>{_DAY})/(?P<short>\d\d)\b",
        rf"\b(?P<name>{_NAME})\.?(?: de |,? |[-/])?(?P<year>{_YEAR})",
        rf"\b(?P<name>{_NAME})(?:-| ?['’])(?P<short>\d\d)\b",
        rf"\b(?P<name>{_NAME})\.? (?P<day>{_DAY}){NTH}",
        rf"(?P<day>{_DAY}){NTH}(?: de | of |[- ])(?P<name>{_NAME})",
        rf"(?P<year>{_YEAR})(?:[-/–](?:(?<=/)(?:19|20))?(?P<next>\d\d)(?!\d)| ?m(?P<month>\d\d?)\b)",
        rf"(?P<month>[01]?\d)/(?P<year>{_YEAR})",
        r"\b(?:fy|cy) ?['’]?(?P<short>\d\d)(?:[-/](?P<next>\d\d))?\b",
        rf"(?<![a-z]{{3}})(?P<year>{_YEAR})",
        r"(?<=\0) ?['’]?(?P<short>\d\d)\b",
        r"(?P<month>\d\d?)月",
    )
]
DIGIT = re.compile(r"\d")


def points_in(text: str) -> tuple[list[tuple[int, int, When]], str]:
    """Each date, month or year with its place, and the text without them."""
    found, has_month = [], not MONTHS.keys().isdisjoint(words_in(text))
    for pattern in _POINTS:
        if not DIGIT.search(text):
            break
        at = 0 if has_month or "name" not in pattern.groupindex else len(text)
        while match := pattern.search(text, at):
            start, at = match.span()
            if point := _point(match.groupdict(), text):
                found.append((start, at, point))
                text = text[:start] + " " * (at - start) + text[at:]
            else:
                at = start + 1
    return sorted(found, key=lambda each: each[0]), text


def _point(groups: dict[str, str | None], text: str) -> When | None:
    if figures := groups.get("figures"):
        return _in_figures(figures)
    year, month, day = (int(groups.get(name) or 0) for name in ("year", "month", "day"))
    if short := groups.get("short"):
        year = int(short) + (2000 if int(short) <= LAST_SHORT_YEAR else 1900)
    if name := groups.get("name"):
        # Other languages shorten months to English words, such as "set" and "out".
        is_month = name in MONTHS and (len(name) > 3 or name in ENGLISH_MONTHS or len(text) < 16)
        if not is_month:
            return None
        month = MONTHS[name]
    if after := groups.get("next"):
        last = year - year % 100 + int(after) + 100 * (int(after) < year % 100)
        # 2007-11 is a month where it stands alone, and five years in a title.
        if last == year + 1 or int(after) > 12 or (last - year < 12 and len(text) > len("2007-11 (p)")):
            return When(Point(last), Point(year), may_be_month=0 < int(after) <= 12 and "-" in text)
        month = int(after)
    is_possible = month <= 12 and (not day or whole_date(year or 2000, month, day))
    return When(Point(year, month, day)) if is_possible else None


def _in_figures(text: str) -> When | None:
    if not (spelling := date_spelling(text)):
        return None
    orders = (DAY_FIRST,) if spelling.has_points else (DAY_FIRST, MONTH_FIRST)
    days = {day for order in orders if (day := whole_date(*spelling.parts(text, order)))}
    if not days or (max(days).year > 2000 + LAST_SHORT_YEAR and spelling.has_short_year):
        return When(is_mixed=True)
    return When(Point(*min(days).timetuple()[:3]) if len(days) == 1 else Point(min(days).year))
