"""Columns of data that give each row its period, as in "Finland | 2021 | Q3 | 412"."""

from __future__ import annotations

import re
from functools import reduce

import numpy as np

from tablemill.core.grid import Ints
from tablemill.core.table import Table
from tablemill.facts.figures import DATA, cells_of_column, combinations, numbered, texts_by_row
from tablemill.facts.period_words import when_in, when_of_date
from tablemill.facts.periods import Point, When, completed
from tablemill.facts.row_periods import as_months

SHARE_OF_TIMES = 0.6  # of the distinct texts of such a column

# The whole heading must match, since "Year founded" and "Due date" are not when a row's figures hold.
_NAMES_TIME = re.compile(
    r"(?:(?:(?P<fiscal>fiscal|financial|tax|school|academic)|calendar|report(?:ing)?|ref(?:erence)?|time"
    r"|transaction|payment|posting)[ _]?)?"
    r"(?:(?P<date>date|datum|fecha|data|дата|日期|日付)|(?P<month>month|monat|mois|m[eê]se?|maand|месяц|月份?)"
    r"|(?P<quarter>quarter|qtr|quartal|trimestre|kwartaal|квартал|季度)"
    r"|(?P<period>p[eé]riod[eo]?|zeitraum|season|saison)"
    r"|(?P<year>year|fy|jahr|année|an[no]?o|año|jaar|år|rok|год|年[份度]?))\W*",
    re.I,
)
_MONTHS = {text: When(Point(0, n), is_bare=True) for n in range(1, 13) for text in (f"{n}", f"{n:02}")}
_QUARTERS = {f"{n}": When(part=(3 * n - 2, 3 * n), is_bare=True) for n in range(1, 5)}


def with_time_columns(table: Table, by_path: list[When | None]) -> tuple[list[When | None], Ints]:
    """Adds what such columns say to what each row path does. Gives each cell's place in the new list."""
    headings = [_NAMES_TIME.fullmatch(path[-1]) if path else None for path in table.column_paths.labels]
    named = {path: found for path, found in enumerate(headings) if found}
    # Two columns of years are those of two lists, or the ends of a range.
    if not named or len({found.lastgroup for found in named.values()}) < len(named):
        return by_path, table.row_paths.of_cell
    labelled, of_path = numbered(by_path)
    of_row, is_data = np.zeros(table.grid.row_count, np.int32), table.roles == DATA
    of_row[table.grid.rows[is_data]] = of_path[table.row_paths.of_cell[is_data]]
    has_years = any(found["year"] for found in named.values()) or any(
        each and each.end.year for each in labelled
    )
    columns = [(labelled, of_row), *(_column(table, path, found, has_years) for path, found in named.items())]
    keys, places = combinations(*(of_row for _, of_row in columns))
    whens = [_joined([said[at] for (said, _), at in zip(columns, key, strict=True)]) for key in keys]
    return whens, places[table.grid.rows]


def _joined(pieces: list[When | None]) -> When | None:
    whens = sorted(
        filter(None, pieces), key=lambda when: (not when.end.day, not when.end.month, not when.part)
    )
    if not whens:
        return None
    if not whens[0].end.year and (whens[-1].is_fiscal or whens[-1].start):
        return whens[-1]  # a month of a fiscal year may be in either calendar year
    return reduce(completed, whens)


def _column(
    table: Table, path: int, heading: re.Match[str], has_years: bool
) -> tuple[list[When | None], Ints]:
    """What its distinct texts say, and each row's place among them."""
    cells = cells_of_column(table, path)
    texts, text_of = texts_by_row(table.grid, cells)
    days = np.full(len(texts), None, object)  # as read with all that the column says of day and month
    dated = cells[~np.isnat(table.values.dates[cells])]
    days[text_of[table.grid.rows[dated]]] = table.values.dates[dated]
    numbers = {"month": _MONTHS, "quarter": _QUARTERS}.get(heading.lastgroup or "", {})
    if not has_years or any(text.isdigit() and text not in numbers for text in texts):
        numbers = {}  # the months of a loan, or the quarters of a match
    said = (
        when_of_date(day, text) if day else numbers.get(text) or when_in(text)
        for text, day in zip(texts, days.tolist(), strict=True)
    )
    whens = [when if when and when.is_bare else None for when in said]
    # "Year" may also head the amounts for the year, of which one is 2015.
    if sum(map(bool, whens)) < SHARE_OF_TIMES * (len(whens) - 1):
        return [None] * len(whens), text_of
    if heading["fiscal"] or heading[0].lower() == "fy":
        whens = [when and when._replace(is_fiscal=True) for when in whens]
    return as_months(whens), text_of
