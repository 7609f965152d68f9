"""Each figure's period: from its column, its row, the corner, the title or the context."""

from __future__ import annotations

from functools import lru_cache, reduce

import numpy as np

from tablemill.core.table import Coded, LabelPath
from tablemill.facts.figures import CORNER, DATA, Figures, combinations, last_sentence, numbered
from tablemill.facts.period_words import when_in
from tablemill.facts.periods import When, completed, iso_period
from tablemill.facts.row_periods import as_months, row_periods
from tablemill.facts.vocabulary import TEXTS_REMEMBERED

MOST_CELLS_OF_A_HEAD = 40
LONGEST_HEADING = 100  # characters; in a longer line, a year counts only after a word such as "at" or "for"


def periods(figures: Figures) -> Coded:
    table = figures.table
    of_cell = np.zeros(len(table.grid), np.int32)
    columns = _column_periods(figures)
    rows, outer = row_periods(figures), _outer(figures)
    if not (outer or any(columns) or any(rows)):
        return Coded([None], of_cell)
    (rows, row_of), (columns, column_of) = numbered(rows), numbered(columns)
    if outer and not (outer.end.day and outer.is_led) and _has_several_years([*rows, *columns]):
        # Beside labels with years, one without is a total or a change, and not of the title's year.
        outer = outer._replace(is_mixed=True)
    has_figures = np.zeros(len(column_of), bool)
    has_figures[figures.column_paths] = True
    cells = ((table.roles == DATA) & has_figures[table.column_paths.of_cell]).nonzero()[0]
    keys, places = combinations(
        row_of[table.row_paths.of_cell[cells]], column_of[table.column_paths.of_cell[cells]]
    )
    texts, text_of = numbered([None, *(_period(rows[row], columns[column], outer) for row, column in keys)])
    of_cell[cells] = text_of[1:][places]
    return Coded(texts, of_cell)


def _column_periods(figures: Figures) -> list[When | None]:
    """One for each column path. A date in a row of data above all the figures is said of its column."""
    table = figures.table
    whens = as_months([_of_column(path) if path else None for path in table.column_paths.labels])
    above = table.roles[: table.grid.rows.searchsorted(figures.rows[0])] == DATA
    for cell in above.nonzero()[0][:MOST_CELLS_OF_A_HEAD].tolist():
        path = table.column_paths.of_cell[cell]
        if table.column_paths.labels[path] and (when := when_in(table.grid.texts[cell])) and when.is_bare:
            whens[path] = completed(when, known) if (known := whens[path]) else when
    return whens


def _has_several_years(whens: list[When | None]) -> bool:
    return len({when.end.year for when in whens if when} - {0}) > 1


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _period(row: When | None, column: When | None, outer: When | None) -> str | None:
    is_opening = any(when and when.is_opening for when in (row, column))
    if row and row.end.day and row.end.year and (row.is_led or not column or not column.end.year):
        return iso_period(row)  # "Balance at 1 January 2023", in whichever year's column it stands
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
        return iso_period(when._replace(months=0, weeks=0))
    return iso_period(when._replace(is_opening=is_opening))


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _of_column(path: LabelPath) -> When | None:
    # A heading may be cut anywhere between two lines: "Year Ended December" and "31, 2024".
    if len(path) > 1 and (joined := when_in(" ".join(path))) and not joined.is_mixed and joined.end.day:
        return joined
    whens = [when for label in reversed(path) if (when := when_in(label))]
    return reduce(completed, whens) if whens else None


def _outer(figures: Figures) -> When | None:
    """What the corner, the title and the context say together. The nearest year ends the search."""
    table = figures.table
    head = table.roles[: figures.cells[0]]
    corner = " ".join(table.grid.texts[cell] for cell in (head == CORNER).nonzero()[0].tolist())
    whens = []
    for line in filter(None, (corner, *figures.leads())):
        sentence = last_sentence(line)
        if (when := when_in(sentence)) and (when.is_led or len(sentence) <= LONGEST_HEADING or when.is_mixed):
            whens.append(when._replace(is_opening=False))
            if when.end.year or when.is_mixed:
                break
    return reduce(completed, whens) if whens else None
