"""Read the values of one document's tables."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import STACKED, Grid, Ints
from tablemill.core.table import LabelPath, Values
from tablemill.text.locales import language_defaults
from tablemill.values.conventions import DAY_FIRST, MONTH_FIRST, Votes
from tablemill.values.spelling import CODE, DATE, NUMBER, Spelling

_EPOCH = date(1970, 1, 1).toordinal()
_NO_NUMBERS, _NO_DATES = np.array([nan]), np.array(["NaT"], "datetime64[D]")
_NO_DATE = _NO_DATES.view(np.int64).item()
_NAMES_A_DATE = re.compile(
    r"(?:(?:\w+ )?(?!to |by |per )\w+ )?(?:date|datum|fecha)|date (?:paid|of \w+)", re.I
)
# A spreadsheet's day numbers for 1990 to 2049. No other common way to write a date falls among them.
_SERIAL_DAYS, _SERIAL_OF_1970 = range(32874, 54789), 25569
_NAMES_A_CODE = re.compile(
    r"\b(?:(?:post|zip|bar)?code|id|zip|(?:tele)?phone|tel|fax|isbn|ean|sku|ref|reference|plz"
    r"|(?:account|invoice|transaction|order|serial|registration|payment|(?:tele)?phone|vat)"
    r" (?:number|no))\W*$",
    re.I,
)


class Texts(NamedTuple):
    """One table's cells, with what is known of them."""

    grid: Grid
    spellings: list[Spelling]
    is_data: NDArray[np.bool_]
    headings: list[LabelPath]  # they say what a cell is: its column's labels, or its key in a key-value table
    heading_of_cell: Ints


@dataclass(slots=True)
class _Figures:
    """The cells of one table that may have a value, by column. The rest are never looked at again."""

    index: int  # of the table in its document
    table: Texts
    numbers: dict[int, list[int]]
    dates: dict[int, list[int]]
    codes: dict[int, list[int]]


def read_values(tables: Sequence[Texts], language: str) -> list[Values]:
    default_mark, default_order = language_defaults(language)
    marks, orders = Votes(default_mark), Votes(default_order)
    sorted_out = [_figures(index, table) for index, table in enumerate(tables)]
    for figures in sorted_out:
        _vote_on_marks(figures, marks)
        _vote_on_orders(figures, orders)
    return [_values(figures, marks, orders) for figures in sorted_out]


def _figures(index: int, table: Texts) -> _Figures:
    kinds: dict[int, dict[int, list[int]]] = {kind: defaultdict(list) for kind in (NUMBER, DATE, CODE)}
    columns = table.grid.columns.data
    for cell, spelling in enumerate(table.spellings):
        if spelling.kind in kinds:
            kinds[spelling.kind][columns[cell]].append(cell)
    return _Figures(index, table, kinds[NUMBER], kinds[DATE], kinds[CODE])


def _vote_on_marks(figures: _Figures, marks: Votes) -> None:
    """Labels have no say on decimals, being often clause numbers; nor has text made from a stored value."""
    spellings, stored, is_data = (
        figures.table.spellings,
        figures.table.grid.stored,
        figures.table.is_data.data,
    )
    for column, cells in figures.numbers.items():
        proved = [
            written.mark
            for cell in cells
            if (written := spellings[cell].number) and written.mark and is_data[cell] and stored[cell] is None
        ]
        marks.add(figures.index, column, proved)


def _vote_on_orders(figures: _Figures, orders: Votes) -> None:
    grid, spellings = figures.table.grid, figures.table.spellings
    for column, cells in figures.dates.items():
        proved = []
        for text, cell in {grid.texts[cell]: cell for cell in cells if grid.stored[cell] is None}.items():
            if (written := spellings[cell].date) and written.swappable:
                day_first, month_first = written.read(text), written.read(text, month_first=True)
                if (day_first is None) != (month_first is None):
                    proved.append(DAY_FIRST if day_first else MONTH_FIRST)
        orders.add(figures.index, column, proved)


def _values(figures: _Figures, marks: Votes, orders: Votes) -> Values:
    grid = figures.table.grid
    values = Values(_NO_NUMBERS.repeat(len(grid)), [None] * len(grid), _NO_DATES.repeat(len(grid)))
    _read_numbers(figures, marks, values)
    _read_dates(figures, orders, values)
    if grid.stored.count(None) < len(grid):
        _take_stored(figures.table, values)
    for column, cells in figures.numbers.items():
        _drop_codes(figures, column, values)
        if _are_serial_dates(figures.table, cells):
            values.dates.view(np.int64)[cells] = values.numbers[cells] - _SERIAL_OF_1970
            values.numbers[cells] = nan
    return values


def _read_numbers(figures: _Figures, marks: Votes, values: Values) -> None:
    texts, spellings = figures.table.grid.texts, figures.table.spellings
    numbers, units = values.numbers, values.units
    for column, cells in figures.numbers.items():
        settled = marks.answer(figures.index, column)
        stray = marks.stray(figures.index, column, len(cells))
        for cell in cells:
            written = spellings[cell].number
            assert written
            if " " in written.separators and figures.table.grid.styles[cell] & STACKED:
                continue
            mark = settled if written.mark is None else written.mark or "."
            if mark and (written.mark != stray or written.certain or not stray):
                numbers[cell] = number = written.read(texts[cell], mark)
                if number == number:
                    units[cell] = written.unit


def _read_dates(figures: _Figures, orders: Votes, values: Values) -> None:
    texts, spellings = figures.table.grid.texts, figures.table.spellings
    for column, cells in figures.dates.items():
        distinct = {texts[cell]: spellings[cell] for cell in cells}
        if days := _days(distinct, orders.answer(figures.index, column)):
            values.dates.view(np.int64)[cells] = [days[texts[cell]] for cell in cells]


def _days(column: dict[str, Spelling], order: str | None) -> dict[str, int]:
    """Each text as days since 1970. None at all where a "45-12-99" shows that "10-11-12" is a code too."""
    days = {}
    for text, spelling in column.items():
        written = spelling.date
        assert written
        found = written.read(text)
        if written.swappable:
            swapped = written.read(text, month_first=True)
            if found and swapped and found != swapped:
                found = found if order == DAY_FIRST else swapped if order == MONTH_FIRST else None
            elif not (found := found or swapped) and written.has_short_year:
                return {}
        days[text] = found.toordinal() - _EPOCH if found else _NO_DATE
    return days


def _take_stored(table: Texts, values: Values) -> None:
    """A workbook's own value beats what its text says."""
    numbers, days = values.numbers, values.dates.view(np.int64)
    for cell, stored in enumerate(table.grid.stored):
        if isinstance(stored, date):
            numbers[cell], values.units[cell], days[cell] = nan, None, stored.toordinal() - _EPOCH
        elif stored is not None and table.spellings[cell].kind != CODE:
            numbers[cell] = stored


def _drop_codes(figures: _Figures, column: int, values: Values) -> None:
    """Runs of digits that their heading, or a like run with a leading zero, shows to be identifiers."""
    table, texts, cells = figures.table, figures.table.grid.texts, figures.numbers[column]
    heading_of_cell = table.heading_of_cell.data
    padded = {len(texts[cell]) for cell in figures.codes.get(column, ()) if texts[cell].isdecimal()}
    named = {
        heading
        for heading in {heading_of_cell[cell] for cell in cells}
        if (path := table.headings[heading]) and _NAMES_A_CODE.search(path[-1][-40:])
    }
    for cell in cells if named or padded else ():
        is_suspect = heading_of_cell[cell] in named or len(texts[cell]) in padded
        if is_suspect and texts[cell].replace(" ", "").isdecimal():
            values.numbers[cell] = nan


def _are_serial_dates(table: Texts, cells: list[int]) -> bool:
    """Dates that lost their format on the way out of a spreadsheet: 45366 under "Payment date"."""
    for cell in cells:
        text, path = table.grid.texts[cell], table.headings[table.heading_of_cell.item(cell)]
        if not (len(text) == 5 and text.isdecimal() and int(text) in _SERIAL_DAYS and path):
            return False
        if not _NAMES_A_DATE.fullmatch(path[-1]):
            return False
    return True
