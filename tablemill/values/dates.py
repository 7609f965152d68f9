"""The spellings of dates."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tablemill.text.locales import MONTH_FIRST, MONTHS, WEEKDAYS, YEAR_FIRST

BUDDHIST_YEARS, BUDDHIST_ERA = range(2400, 2700), 543  # 1857 to 2156, as Thailand counts them
OTHER_CALENDARS = range(1300, 1500)  # recent Hijri and Persian years, whose months are not ours
# The year before each era's first: those of Japan, with their initials, and that of Taiwan.
ERAS = {
    **{"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": 1911, "民国": 1911},
    **{"R": 2018, "H": 1988, "S": 1925},
}

_WEEKDAY = r"(?:(?P<weekday>[^\W\d]{2,12})\.?,? )?"
_TIME = (
    r"(?: ?[(（].[)）])?"  # the weekday, in East Asia
    r"(?:(?:T|,? (?:at |um |à )?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
    r"(?: ?[ap]\.?m\.?)?(?: ?[A-Z]{1,4}| ?[-+]\d\d:?\d\d)?)?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_NAME = r"(?P<month>[^\W\d]{3,12}|[\u0e00-\u0e7f.]{3,12}?)\.?"
_YEAR = r"(?P<year>\d{4})"
_ANY_YEAR = r"'?(?P<year>\d{4}|\d\d)"
_MONTH_AND_DAY = r" ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]"
_PATTERNS = [
    (re.compile(f"{_WEEKDAY}{pattern}{_TIME}" if weekday else pattern + _TIME, re.I), swappable)
    for pattern, weekday, swappable in (
        (rf"{_YEAR}(?P<gap>[-/.]) ?(?P<month>\d\d?)(?P=gap) ?(?P<day>\d\d?)\.?", False, False),
        (rf"{_YEAR}{_MONTH_AND_DAY}", False, False),
        (rf"(?:中華)?(?P<era>[^\W\d]{{2}}) ?(?P<year>\d{{1,3}}|元){_MONTH_AND_DAY}", False, False),
        (
            r"(?-i:(?P<era>[RHS]))(?P<year>\d\d?)(?P<gap>[./])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
            False,
            False,
        ),
        (rf"(?P<day>\d\d?)(?P<gap>[-/.]) ?(?P<month>\d\d?)(?P=gap) ?{_YEAR}", False, True),
        # With a short year, "1.2.10" is a version and "10-2-11" a team's record.
        (r"(?P<day>\d\d?)(?P<gap>/)(?P<month>\d\d?)/(?P<year>\d\d)", False, True),
        (r"(?P<day>\d\d)(?P<gap>[-.])(?P<month>\d\d)(?P=gap)(?P<year>\d\d)", False, True),
        (
            rf"{_DAY}(?: de | of |[-/ ])?{_NAME}(?: de |, | พ\.ศ\. |[-/ ])?{_ANY_YEAR}(?: ?г\.?| r\.)?",
            True,
            False,
        ),
        (rf"{_NAME}[- ]{_DAY}(?:, ?|[- ]){_YEAR}", True, False),
        (rf"{_YEAR}\.?[- ]{_NAME}[- ]{_DAY}", False, False),
    )
]
_IN_FIGURES = re.compile(r"(?<![\d./-])\d\d?([-/.])\d\d?\1(?:\d{4}|\d\d)(?![\d/])")


class DateSpelling(NamedTuple):
    year: slice
    month: slice | int  # a number where the month is named
    day: slice
    swappable: bool  # day and month are both figures, and may be the other way round
    has_points: bool
    era: int  # what its years are counted from

    @property
    def has_short_year(self) -> bool:
        return not self.era and bool(self.year.stop - self.year.start == 2)

    def parts(self, text: str, order: str | None = None) -> tuple[int, int, int]:
        """Year, month and day, which may make no date. A short year stays short."""
        year, day = self.era + int(text[self.year].replace("元", "1")), int(text[self.day])
        month = self.month if isinstance(self.month, int) else int(text[self.month])
        if year in OTHER_CALENDARS and not isinstance(self.month, int):
            return year, 0, 0
        if year in BUDDHIST_YEARS:
            year -= BUDDHIST_ERA
        if self.swappable and order == YEAR_FIRST and self.has_short_year:
            return day, month, year
        return (year, day, month) if self.swappable and order == MONTH_FIRST else (year, month, day)


def whole_date(year: int, month: int, day: int) -> date | None:
    """A short year is taken to be of this century, which is enough to tell whether the date exists."""
    try:
        return date(year if year > 99 else 2000 + year, month, day)
    except ValueError:
        return None


def date_spelling(text: str) -> DateSpelling | None:
    """How to read a date from this text and from any other with the same pattern of digits."""
    for pattern, swappable in _PATTERNS:
        if match := pattern.fullmatch(text):
            name, groups = match["month"], match.groupdict()
            month = slice(*match.span("month")) if name.isdecimal() else MONTHS.get(name.casefold())
            era = ERAS.get(groups["era"]) if "era" in groups else 0
            if month and era is not None and _is_weekday_or_none(groups.get("weekday")):
                year, day = slice(*match.span("year")), slice(*match.span("day"))
                return DateSpelling(year, month, day, swappable, groups.get("gap") == ".", era)
    return None


def dates_in(prose: str) -> Iterator[tuple[str, DateSpelling]]:
    """Those that are written in figures alone."""
    for found in _IN_FIGURES.finditer(prose):
        if spelling := date_spelling(found[0]):
            yield found[0], spelling


def _is_weekday_or_none(word: str | None) -> bool:
    """After any other word, as in "Before 3 May 2001", the date is not the cell's value."""
    return not word or word.casefold() in WEEKDAYS
