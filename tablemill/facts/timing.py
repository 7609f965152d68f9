"""Each figure's period: from its column, its row, the corner, the title or the context."""

from __future__ import annotations

import re
from functools import lru_cache, reduce
from itertools import chain, islice

import numpy as np

from tablemill.core.table import Coded
from tablemill.facts.column_periods import column_periods
from tablemill.facts.figures import CORNER, DATA, Figures, combinations, last_sentence, numbered
from tablemill.facts.period_words import when_in
from tablemill.facts.periods import When, completed, iso_period
from tablemill.facts.row_periods import row_periods
from tablemill.facts.time_columns import with_time_columns
from tablemill.facts.vocabulary import TEXTS_REMEMBERED

LAST_ROWS_OF_A_SCHEDULE = 8  # "Thereafter", and then totals and interest
LONGEST_HEADING = 100  # characters; in a longer line, a year counts only after a word such as "at" or "for"

_NAMES_A_SCHEDULE = re.compile(r"thereafter|maturities|future|origination|^prior$", re.I)


def periods(figures: Figures) -> Coded:
    table = figures.table
    of_cell = np.zeros(len(table.grid), np.int32)
    columns, outer = column_periods(figures), _outer(figures)
    are_columns_dated = any(when.end.year for when in columns if when)
    rows, lines = row_periods(figures, are_columns_dated), table.row_paths.of_cell
    if not are_columns_dated:
        rows, lines = with_time_columns(table, rows)
    if outer and _is_schedule_at(outer, figures):
        rows, columns = _without_years(rows), _without_years(columns)
    if outer and _dates_a_forecast(outer, columns):
        outer = None
    if not (outer or any(columns) or any(rows)):
        return Coded([None], of_cell)
    (rows, row_of), (columns, column_of) = numbered(rows), numbered(columns)
    if outer and not (outer.end.day and outer.is_led) and _years([*rows, *columns]) > 1:
        # Beside labels with years, one without is a total or a change, and not of the title's year.
        outer = outer._replace(is_mixed=True)
    has_figures = np.zeros(len(column_of), bool)
    has_figures[figures.column_paths] = True
    cells = ((table.roles == DATA) & has_figures[table.column_paths.of_cell]).nonzero()[0]
    keys, places = combinations(row_of[lines[cells]], column_of[table.column_paths.of_cell[cells]])
    texts, text_of = numbered([None, *(_period(rows[row], columns[column], outer) for row, column in keys)])
    of_cell[cells] = text_of[1:][places]
    return Coded(texts, of_cell)


def _is_schedule_at(outer: When, figures: Figures) -> bool:
    """Debts at one day, by the year in which they fall due or arose, are all of that day."""
    if not (outer.end.day and outer.end.year) or outer.months or outer.start:
        return False
    table = figures.table
    paths = (*table.column_paths.labels, *figures.row_labels[-LAST_ROWS_OF_A_SCHEDULE:])
    lines = (*islice(figures.leads(), 2), *chain.from_iterable(paths))
    return any(map(_NAMES_A_SCHEDULE.search, lines))


def _dates_a_forecast(outer: When, columns: list[When | None]) -> bool:
    """A month above columns of later years is when they were foreseen, and the period of none."""
    is_month = outer.end.year and outer.end.month and not (outer.end.day or outer.months or outer.start)
    return bool(is_month) and any(when.end.year > outer.end.year for when in columns if when)


def _without_years(whens: list[When | None]) -> list[When | None]:
    """Two years may be this one and the last, and are no schedule."""
    return [None] * len(whens) if _years(whens) > 2 else whens


def _years(whens: list[When | None]) -> int:
    return len({when.end.year for when in whens if when} - {0})


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _period(row: When | None, column: When | None, outer: When | None) -> str | None:
    if row and row.is_mixed and column and column.end.year:
        row = None  # "Shares at 31 December 2024 and 2023"
    opening = next((when for when in (row, column) if when and when.is_opening), When())
    if row and row.end.day and row.end.year and (row.is_led or not column or not column.end.year):
        return iso_period(
            row._replace(is_opening=False)
        )  # "Balance at 1 January 2023", in whichever year's column it stands
    if row and column and row.end.year and column.end.year and row.end.year != column.end.year:
        if not (column.end.day or column.months):
            return None
        row = None  # as "2031" is under "Debt at 30 June 2025"
    nearest_first = (row, column) if row and row.end.day else (column, row)
    pieces = [when for when in (*nearest_first, outer) if when]
    if not pieces:
        return None
    when = reduce(completed, pieces)
    if row and row.end.day and not (row.months or row.weeks or row.start):
        return iso_period(when._replace(months=0, weeks=0, is_opening=False))
    if when.end.day and not opening.is_opening and any(each and each.is_closing for each in (row, column)):
        return iso_period(When(when.end, is_mixed=when.is_mixed))
    return iso_period(when._replace(is_opening=opening.is_opening, opens_year=opening.opens_year))


def _outer(figures: Figures) -> When | None:
    """What the corner, the title and the context say together. The nearest year ends the search."""
    table = figures.table
    head = table.roles[: figures.cells[0]]
    corner = " ".join(table.grid.texts[cell] for cell in (head == CORNER).nonzero()[0].tolist())
    whens = []
    for line in filter(None, (corner, *figures.leads())):
        sentence = line if line is table.title else last_sentence(line)
        is_heading = len(sentence) <= LONGEST_HEADING or line is table.title
        if (when := when_in(sentence)) and (when.is_led or is_heading or when.is_mixed):
            whens.append(when._replace(is_opening=False))
            if when.end.year or when.is_mixed:
                break
    return reduce(completed, whens) if whens else None
