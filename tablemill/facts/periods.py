"""Pieces of a period, and such pieces joined and written in ISO 8601."""

from __future__ import annotations

import calendar
from datetime import date, timedelta
from typing import NamedTuple

from tablemill.values.dates import whole_date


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
    may_be_month: bool = False  # 2011-12


def completed(near: When, far: When) -> When:
    """The nearer, with the pieces that it lacks and the farther has."""
    end, has_detail = near.end, near.end.month or near.part or near.start
    if not end.year and not near.is_mixed:
        if far.start and has_detail:  # "March" of 2024/25 is in one year or the other
            return near._replace(is_mixed=True)
        end = end._replace(year=far.end.year)
        start = near.start and near.start._replace(year=end.year - (near.start[1:] > end[1:]))
        near = near._replace(start=start or far.start, is_mixed=far.is_mixed)
    if not has_detail and far.end.year in (0, end.year) and not far.start:
        end, near = Point(end.year, *far.end[1:]), near._replace(part=None if far.is_mixed else far.part)
    if (
        not (near.months or near.weeks or near.part)
        and end.month
        and (not has_detail or not far.end.year or far.end == end)
    ):
        near = near._replace(months=far.months, weeks=far.weeks)
    return near._replace(end=end, is_fiscal=near.is_fiscal or far.is_fiscal)


def iso_period(when: When) -> str | None:
    end = when.end
    if when.is_mixed or not end.year:
        return None
    if when.is_opening:
        return _day_before(iso_period(when._replace(is_opening=False)), when)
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
    if not period or (when.end.day and "/" not in period):
        return None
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
