"""Dates without a year, as bank statements print them, take it from the period that their document states."""

from __future__ import annotations

import calendar
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import groupby

import numpy as np

from tablemill.core.table import Table
from tablemill.facts.figures import ROW_LABEL
from tablemill.facts.period_words import when_in
from tablemill.facts.periods import Point, When
from tablemill.text.locales import DAY_FIRST, MONTH_FIRST, MONTHS
from tablemill.values.conventions import Customs
from tablemill.values.date_columns import names_a_date
from tablemill.values.dates import whole_date
from tablemill.values.spelling import is_year

CELLS_THAT_MAY_STATE_THE_PERIOD = 40  # of each table
MOST_TABLES_BACK = 12  # a statement of many pages gives its period on the first
DAYS_AFTER_AN_OPENING = timedelta(335)
DAYS_OF_GRACE = timedelta(10)  # a payment may be dated a little outside its statement

_SHORT_DATE = re.compile(
    r"(?:(?P<first>\d\d?)(?P<gap>[-/.])(?P<second>\d\d?)\.?"
    r"|(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- ]?(?P<name>[^\W\d]{3,12})\.?"
    r"|(?P<month>[^\W\d]{3,12})\.? ?(?P<last>\d\d?))"
)

Span = tuple[date, date]


def complete_dates(tables: Sequence[Table], customs: Customs) -> None:
    order = customs.document.order or customs.user.order
    for table in tables:
        for path, labels in enumerate(table.column_paths.labels):
            if labels and names_a_date(labels[-1]):
                is_undated = (table.column_paths.of_cell == path) & np.isnat(table.values.dates)
                cells = (is_undated & (table.roles <= ROW_LABEL)).nonzero()[0].tolist()
                for span, run in _by_span(table, cells, tables):
                    _set_dates(table, run, span, order)


def _by_span(table: Table, cells: list[int], tables: Sequence[Table]) -> Iterator[tuple[Span, list[int]]]:
    """The short dates, with the time that they fall in. A year in their column holds for those below it."""
    texts, columns = table.grid.texts, table.grid.columns
    is_short = {text: _SHORT_DATE.fullmatch(text) for text in {texts[cell] for cell in cells}}
    if not (cells := [cell for cell in cells if is_short[texts[cell]]]):
        return
    years = [cell for cell in (columns == columns[cells[0]]).nonzero()[0].tolist() if is_year(texts[cell])]
    for above, run in groupby(cells, partial(bisect, years)):
        year = When(Point(int(texts[years[above - 1]][:4]))) if above else None
        if span := _span(year) if year else _stated_span(table, tables) or _from_first_date(table, cells[0]):
            yield span, list(run)


def _set_dates(table: Table, cells: list[int], span: Span, order: str | None) -> None:
    texts = table.grid.texts
    found = {
        text: match for text in {texts[cell] for cell in cells} if (match := _SHORT_DATE.fullmatch(text))
    }
    of_text = _dates(found, span, order)
    days = {cell: of_text[texts[cell]] for cell in cells if texts[cell] in of_text}
    chosen = np.zeros(len(table.grid), bool)
    chosen[list(days)] = True
    table.values.forget(chosen)  # 15.03 was taken for a number
    table.values.dates[list(days)] = list(days.values())


def _dates(found: dict[str, re.Match[str]], span: Span, usual_order: str | None) -> dict[str, date]:
    """In the order that puts every date within the span. If both do, that of the language, or none."""
    readings = {
        order: {
            text: day
            for text, match in found.items()
            if (day := _within(*_month_and_day(match, order), span))
        }
        for order in (DAY_FIRST, MONTH_FIRST)
    }
    day_first, month_first = readings.values()
    if len(day_first) != len(month_first):
        return max(day_first, month_first, key=len)
    return readings.get(usual_order or "") or dict(day_first.items() & month_first.items())


def _month_and_day(match: re.Match[str], order: str) -> tuple[int, int]:
    if name := match["name"] or match["month"]:
        return MONTHS.get(name.casefold(), 0), int(match["day"] or match["last"])
    first, second = int(match["first"]), int(match["second"])
    return (first, second) if order == MONTH_FIRST and match["gap"] != "." else (second, first)


def _within(month: int, day: int, span: Span) -> date | None:
    days = [
        each for year in range(span[0].year - 1, span[1].year + 2) if (each := whole_date(year, month, day))
    ]
    for grace in (timedelta(0), DAYS_OF_GRACE):
        if inside := [each for each in days if span[0] - grace <= each <= span[1] + grace]:
            return inside[0] if len(inside) == 1 else None
    return None


def _stated_span(table: Table, tables: Sequence[Table]) -> Span | None:
    """The nearest stated range or month. Failing that, the half year up to the nearest stated day."""
    whens = [
        when
        for line in _lines(table, tables)
        if (when := when_in(line)) and when.end.year and not when.is_mixed
    ]
    when = min(whens, key=lambda each: (not each.start, not each.end.month), default=None)
    return _span(when) if when else None


def _lines(table: Table, tables: Sequence[Table]) -> Iterator[str]:
    at = tables.index(table)
    for each in reversed(tables[max(at - MOST_TABLES_BACK, 0) : at + 1]):
        yield from (each.title, *reversed(each.context), *each.grid.dated_lines)
        if each is not table:
            yield from each.grid.texts[:CELLS_THAT_MAY_STATE_THE_PERIOD]


def _from_first_date(table: Table, cell: int) -> Span | None:
    """A whole date above the short ones, as that of an opening balance, begins the year that they are in."""
    days = table.values.dates[:cell]
    days = days[days == days]
    return (days.item(-1), days.item(-1) + DAYS_AFTER_AN_OPENING) if len(days) else None


def _span(when: When) -> Span | None:
    start, end = when.start or when.end, when.end
    last_month = end.month or 12
    last = whole_date(end.year, last_month, end.day or calendar.monthrange(end.year, last_month)[1])
    if last and end.day and not when.start:
        return last - timedelta(183), last + timedelta(31)
    first = whole_date(start.year, start.month or 1, start.day or 1)
    return (first, last) if first and last else None
