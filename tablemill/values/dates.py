"""The spellings of dates."""

from __future__ import annotations

import re
from datetime import date
from typing import NamedTuple

from tablemill.text.locales import MONTHS, WEEKDAYS

# A two-digit year is read as 2000 to 2039 or 1960 to 1999. Between those, either century is likely.
LAST_SHORT_YEAR_OF_2000S = 39
FIRST_SHORT_YEAR_OF_1900S = 60

_WEEKDAY = r"(?:(?P<weekday>[^\W\d]{2,12})\.?,? )?"
_TIME = (
    r"(?:(?:T|,? (?:at |um |à )?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
    r"(?: ?[ap]\.?m\.?)?(?: ?[A-Z]{1,4}| ?[-+]\d\d:?\d\d)?)?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_NAME = r"(?P<month>[^\W\d]{3,12})\.?"
_YEAR = r"(?P<year>\d{4})"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
_PATTERNS = [
    (re.compile(f"{_WEEKDAY}{pattern}{_TIME}" if weekday else pattern + _TIME, re.I), swappable)
    for pattern, weekday, swappable in (
        (rf"{_YEAR}(?P<gap>[-/.]) ?(?P<month>\d\d?)(?P=gap) ?(?P<day>\d\d?)\.?", False, False),
        (rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]", False, False),
        (rf"(?P<day>\d\d?)(?P<gap>[-/.]) ?(?P<month>\d\d?)(?P=gap) ?{_YEAR}", False, True),
        # With a short year, "1.2.10" is a version and "10-2-11" a team's record.
        (r"(?P<day>\d\d?)/(?P<month>\d\d?)/(?P<year>\d\d)", False, True),
        (r"(?P<day>\d\d)(?P<gap>[-.])(?P<month>\d\d)(?P=gap)(?P<year>\d\d)", False, True),
        (rf"{_DAY}(?: de | of |[-/ ])?{_NAME}(?: de |, |[-/ ])?{_ANY_YEAR}(?: ?г\.?| r\.)?", True, False),
        (rf"{_NAME}[- ]{_DAY}(?:, ?|[- ]){_YEAR}", True, False),
        (rf"{_YEAR}\.?[- ]{_NAME}[- ]{_DAY}", False, False),
    )
]


class DateSpelling(NamedTuple):
    year: slice
    month: slice | int  # a number where the month is named
    day: slice
    swappable: bool  # day and month are both figures, and may be the other way round

    @property
    def has_short_year(self) -> bool:
        return bool(self.year.stop - self.year.start == 2)

    def read(self, text: str, month_first: bool = False) -> date | None:
        year, day = int(text[self.year]), int(text[self.day])
        month = self.month if isinstance(self.month, int) else int(text[self.month])
        if self.has_short_year:
            if LAST_SHORT_YEAR_OF_2000S < year < FIRST_SHORT_YEAR_OF_1900S:
                return None
            year += 2000 if year <= LAST_SHORT_YEAR_OF_2000S else 1900
        try:
            return date(year, day, month) if month_first else date(year, month, day)
        except ValueError:
            return None


def date_spelling(text: str) -> DateSpelling | None:
    """How to read a date from this text and from any other with the same pattern of digits."""
    for pattern, swappable in _PATTERNS:
        if match := pattern.fullmatch(text):
            name = match["month"]
            month = slice(*match.span("month")) if name.isdecimal() else MONTHS.get(name.casefold())
            if month and _is_weekday_or_none(match.groupdict().get("weekday")):
                return DateSpelling(slice(*match.span("year")), month, slice(*match.span("day")), swappable)
    return None


def _is_weekday_or_none(word: str | None) -> bool:
    """After any other word, as in "Before 3 May 2001", the date is not the cell's value."""
    return not word or word.casefold() in WEEKDAYS
