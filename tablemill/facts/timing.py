"""Each figure's period: from its column, its row, the corner, the title or the context."""

from __future__ import annotations

import re
from datetime import timedelta
from functools import lru_cache, reduce
from itertools import pairwise

import numpy as np

from tablemill.core.grid import Ints
from tablemill.core.table import Coded, LabelPath
from tablemill.facts.figures import (
    CORNER,
    DATA,
    ROW_LABEL,
    Figures,
    combinations,
    labels_to_read,
    last_sentence,
    numbered,
)
from tablemill.facts.periods import Point, When, completed, iso_period, when_in
from tablemill.facts.units import TEXTS_REMEMBERED
from tablemill.values.dates import whole_date

LONGEST_HEADING = 100  # characters; in a longer line, a year counts only after a word such as "at" or "for"

_MIXED = When(is_mixed=True)
_BALANCE = re.compile(
    r"\b(?:balances?|outstanding|(?:un|non-?)vested|stand|solde|saldo)\b|^(?:as )?(?:at|of) ", re.I
)
_OPENING = re.compile(r"\b(?:beginning|opening|start)\b", re.I)
_SPANS_YEARS = re.compile(r"\b(?:thereafter|prior|later|beyond|change)\b", re.I)


def periods(figures: Figures) -> Coded:
    table = figures.table
    of_cell = np.zeros(len(table.grid), np.int32)
    columns = _axis(table.column_paths.labels, is_rows=False)
    rows = _rows(figures)
    outer = _outer(figures)
    if not (outer or any(columns) or any(rows)):
        return Coded([None], of_cell)
    has_years = [any(when and when.end.year for when in axis) for axis in (rows, columns)]
    if outer and any(has_years) and len({when.end.year for when in (*rows, *columns) if when} - {0}) > 1:
        # Beside labels that have years, one that has none is a total or a change, and not of the title's year.
        outer = (
            outer._replace(is_mixed=True) if has_years[1] or not _is_roll_forward(figures, rows) else outer
        )
    has_figures = np.zeros(len(columns), bool)
    has_figures[figures.column_paths] = True
    cells = ((table.roles == DATA) & has_figures[table.column_paths.of_cell]).nonzero()[0]
    (rows, row_of), (columns, column_of) = numbered(rows), numbered(columns)
    keys, places = combinations(
        row_of[table.row_paths.of_cell[cells]], column_of[table.column_paths.of_cell[cells]]
    )
    texts, text_of = numbered([None, *(_period(rows[row], columns[column], outer) for row, column in keys)])
    of_cell[cells] = text_of[1:][places]
    return Coded(texts, of_cell)


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _period(row: When | None, column: When | None, outer: When | None) -> str | None:
    if row and column and row.end.year and column.end.year and row.end.year != column.end.year:
        if row.is_led and row.end.day:  # "Balance at 1 January 2023" in the column of 2024
            column = None
        elif not (column.end.day or column.months):
            return None
    elif row and column and row.end.day and not column.end.day:
        row, column = column, row
    pieces = [when for when in (column, row) if when]
    if row and row.end.day and row.is_led and not column:
        return iso_period(completed(row, When(Point(outer.end.year)))) if outer else iso_period(row)
    pieces += filter(None, [outer])
    return iso_period(reduce(completed, pieces)) if pieces else None


def _axis(paths: list[LabelPath], is_rows: bool) -> list[When | None]:
    whens = [_of_path(path, is_rows) if path else None for path in paths]
    # 2011-12 is a fiscal year, unless it stands beside 2011-11.
    if any(when and when.may_be_month for when in whens) and any(when and when.end.month for when in whens):
        return [
            When(Point(w.start.year, w.end.year % 100)) if w and w.may_be_month and w.start else w
            for w in whens
        ]
    return whens


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _of_path(path: LabelPath, is_rows: bool) -> When | None:
    """A year in a row's label is often part of a name, so it must stand alone or follow "at"."""
    whens = [when for label in reversed(path) if (when := when_in(label))]
    if is_rows:
        whens = [
            when for when in whens if when.is_bare or (when.is_led and when.end.month) or _has_length(when)
        ]
        return reduce(completed, whens) if whens else None
    # A heading may be cut anywhere between two lines: "Year Ended December" and "31, 2024".
    if len(path) > 1 and (joined := when_in(" ".join(path))) and not joined.is_mixed and joined.end.day:
        return joined
    return reduce(completed, whens) if whens else None


def _has_length(when: When) -> bool:
    return bool(when.months or when.weeks or when.part)


def _rows(figures: Figures) -> list[When | None]:
    table = figures.table
    paths = labels_to_read(table.row_paths)
    whens = _axis(paths, is_rows=True)
    _take_dates(figures, whens)
    if _is_roll_forward(figures, whens):
        _fill_between_balances(paths, whens)
    return whens


def _take_dates(figures: Figures, whens: list[When | None]) -> None:
    """A label that is a whole date has been read already, with all that its column says of day and month."""
    table = figures.table
    dates = table.values.dates
    cells = ((dates == dates) & (table.roles == ROW_LABEL)).nonzero()[0][
        ::-1
    ]  # the leftmost has the last word
    days = dates[cells].tolist()
    of_day = {day: When(Point(day.year, day.month, day.day), is_bare=True) for day in set(days)}
    for path, day in zip(table.row_paths.of_cell[cells].tolist(), days, strict=True):
        whens[path] = of_day[day]


def _is_roll_forward(figures: Figures, whens: list[When | None]) -> bool:
    return any(_balances(labels_to_read(figures.table.row_paths), whens)) if any(whens) else False


def _balances(paths: list[LabelPath], whens: list[When | None]) -> Ints:
    """The rows that give a balance on a day."""
    return [
        at
        for at, when in enumerate(whens)
        if when
        and when.end.day
        and when.end.year
        and paths[at]
        and _BALANCE.search(paths[at][-1])
        and (own := when_in(paths[at][-1]))
        and own.end.day
    ]


def _fill_between_balances(paths: list[LabelPath], whens: list[When | None]) -> None:
    """The rows between two balances are what changed between their dates."""
    balances = _balances(paths, whens)
    for opening, closing in pairwise([*balances, len(whens)]):
        first, last = whens[opening], whens[closing] if closing < len(whens) else None
        assert first
        between = None
        if last and first.end < last.end and (start := whole_date(*first.end)):
            start += timedelta(0 if start.day == 1 and last.end.day != 1 else 1)
            between = When(last.end, Point(start.year, start.month, start.day))
        for at in range(opening + 1, closing):
            is_inherited = whens[at] and paths[opening][-1] in paths[at][:-1]
            if not whens[at] or is_inherited:
                whens[at] = between


def _outer(figures: Figures) -> When | None:
    """What the corner, the title and the context say together. The nearest year ends the search."""
    table = figures.table
    corner = " ".join(table.grid.texts[cell] for cell in (table.roles == CORNER).nonzero()[0][:6].tolist())
    whens = []
    for line in (corner, *figures.leads()):
        sentence = last_sentence(line)
        if (when := when_in(sentence)) and (when.is_led or len(sentence) <= LONGEST_HEADING or when.is_mixed):
            whens.append(when)
            if when.end.year or when.is_mixed:
                break
    return reduce(completed, whens) if whens else None
