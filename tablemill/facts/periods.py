"""Pieces of a period, and such pieces joined and written in ISO 8601."""

from __future__ import annotations

import calendar
from datetime import date, timedelta
from typing import NamedTuple

from tablemill.values.dates import whole_date

MOST_COMPARATIVE_YEARS = 4


class Point(NamedTuple):
    """Zero for what is not given."""

    year: int = 0
    month: int = 0
    day: int = 0


class When(NamedTuple):
    """What one text says. It may be a piece, as "Three months ended" and "June 30" are."""

    end: Point = Point()
    start: Point | None = None
    months: int = 0  # the length of a period that ends at `end`; -1 if it names several
    weeks: int = 0
    part: tuple[int, int] | None = None  # the first and last month of a quarter or half year
    is_fiscal: bool = False
    is_mixed: bool = False  # it names several years, or one that may not be the figure's own
    is_bare: bool = False  # the text says nothing else
    is_led: bool = False  # as by "Balance at"
    is_opening: bool = False  # "at beginning of year": when the period before closed
    is_closing: bool = False  # "at end of year"
    opens_year: bool = False  # and not just a period
    is_year_before: bool = False  # "Prior year"
    may_be_month: bool = False  # 2011-12


def completed(near: When, far: When) -> When:
    """The nearer, with the pieces that it lacks and the farther has."""
    if near.is_year_before and not near.end.year:
        return years_earlier(far, 1) if far.end.year else near
    has_length = far.months > 0 or (far.start and far.start.year == far.end.year)
    if (
        has_length
        and far.end.month
        and 0 < far.end.year - near.end.year <= MOST_COMPARATIVE_YEARS
        and not near.end.month
    ):
        far = years_earlier(far, far.end.year - near.end.year)  # 2023 under "Year ended 31 March 2024"
    end, has_detail = near.end, near.end.month or near.part or near.start
    if not end.year and not near.is_mixed:
        if far.start and has_detail:  # "March" of 2024/25 is in one year or the other
            return near._replace(is_mixed=True)
        end = end._replace(year=far.end.year)
        start = near.start and near.start._replace(year=end.year - (near.start[1:] > end[1:]))
        near = near._replace(start=start or far.start, is_mixed=far.is_mixed)
    if far.end.year in (0, end.year) and not has_detail and not far.start:
        end, near = Point(end.year, *far.end[1:]), near._replace(part=None if far.is_mixed else far.part)
    elif near.part and not (end.month or far.start) and far.end[1:2] == near.part[1:]:
        end = Point(end.year, *far.end[1:])  # "First half" under "Periods ended June 30"
    if far.start and far.start.month and not has_detail and far.end.year == end.year == far.start.year:
        return near._replace(start=far.start, end=far.end)  # 2024 under "January to June 2024"
    if (
        not (near.months or near.weeks or near.part)
        and end.month
        and (not has_detail or not far.end.year or far.end == end)
    ):
        near = near._replace(months=far.months, weeks=far.weeks)
    return near._replace(end=end, is_fiscal=near.is_fiscal or far.is_fiscal)


def years_earlier(when: When, years: int) -> When:
    """A year of whole weeks ends on another day each time, so only the last day of a month is kept."""
    start, end = when.start, when.end
    day = whole_date(*end)
    if day and (day + timedelta(1)).day != 1:
        return When(Point(end.year - years), is_mixed=when.is_mixed)
    end = (
        Point(*_same_day_before(day, 12 * years).timetuple()[:3])
        if day
        else end._replace(year=end.year - years)
    )
    return when._replace(end=end, start=start and start._replace(year=start.year - years))


def between(opening: When, closing: When) -> When | None:
    """The time from one balance to the next."""
    start = whole_date(*opening.end)
    if not (start and closing.end.day):
        is_one_year = closing.end.year - opening.end.year == (not opening.is_opening)
        return When(Point(closing.end.year)) if is_one_year and not closing.is_opening else None
    if start.day != 1 or closing.end.day == 1:  # a balance "at 1 January" stands before that day's business
        start += timedelta(1)
    return When(closing.end, Point(start.year, start.month, start.day)) if opening.end < closing.end else None


def iso_period(when: When) -> str | None:
    end = when.end
    if when.is_mixed or not end.year:
        return None
    if when.is_opening:
        return _day_before(iso_period(when._replace(is_opening=False)), when)
    if when.part and not (when.months or when.is_fiscal or when.start) and end.month == when.part[1]:
        when = when._replace(months=when.part[1] - when.part[0] + 1)
    if when.start:
        return f"{_iso(when.start)}/{_iso(end)}" if when.start != end else _iso(end)
    if when.part and not end.month and not when.is_fiscal:
        return f"{end.year}-{when.part[0]:02}/{end.year}-{when.part[1]:02}"
    if when.months < 0:
        return None
    if not (end.month and (when.months or when.weeks)):
        return _iso(end)
    if not end.day:
        return f"{_iso(_months_before(end, when.months - 1))}/{_iso(end)}" if when.months > 1 else _iso(end)
    if not (last := whole_date(*end)):
        return None
    before = last - timedelta(weeks=when.weeks) if when.weeks else _same_day_before(last, when.months)
    return f"{before + timedelta(1)}/{last}"


def _day_before(period: str | None, when: When) -> str | None:
    """The end of the period before, as exactly as this one's start is known."""
    if not period:
        return None
    if when.end.day and "/" not in period:  # its length is not given
        return str(when.end.year - 1) if when.opens_year or when.end.month == 12 else None
    start = Point(*map(int, period.partition("/")[0].split("-")))
    if start.day:
        return str(date(*start) - timedelta(1))
    if when.start and not start.month:
        return f"{start.year - 1}/{start.year}"
    return _iso(_months_before(start, 1)) if start.month else str(start.year - 1)


def _months_before(point: Point, months: int) -> Point:
    year, month = divmod(point.year * 12 + point.month - 1 - months, 12)
    return Point(year, month + 1)


def _same_day_before(day: date, months: int) -> date:
    year, month, _ = _months_before(Point(day.year, day.month), months)
    length, is_last = calendar.monthrange(year, month)[1], (day + timedelta(1)).day == 1
    return date(year, month, length if is_last else min(day.day, length))


def _iso(point: Point) -> str:
    return "-".join(f"{each:02}" for each in point if each)
