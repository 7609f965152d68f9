"""Read the values of one document's tables."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from math import nan

import numpy as np

from tablemill.core.columns import repeated
from tablemill.core.grid import STACKED
from tablemill.core.table import Form, Values
from tablemill.values.columns import Column, Texts, columns_with_digits
from tablemill.values.conventions import Customs, Votes
from tablemill.values.date_columns import names_a_date, read_dates, vote_in_prose, vote_on_orders
from tablemill.values.number_columns import read_numbers, vote_on_marks
from tablemill.values.spelling import CODE

_EPOCH = date(1970, 1, 1).toordinal()
_NO_NUMBERS, _NO_DATES = np.array([nan]), np.array(["NaT"], "datetime64[D]")
_NO_DATE = _NO_DATES.view(np.int64).item()
# A spreadsheet's day numbers for 1990 to 2049. No other common way to write a date falls among them.
_SERIAL_DAYS, _SERIAL_OF_1970 = range(32874, 54789), 25569
_VOIDING = ("ocr", "extra_fields")  # doubts of a misread figure, and of one that may be in another's column


def read_values(tables: Sequence[Texts], customs: Customs) -> list[Values]:
    marks, orders = Votes(), Votes()
    columns = [list(columns_with_digits(index, table)) for index, table in enumerate(tables)]
    for index, (table, own) in enumerate(zip(tables, columns, strict=True)):
        for column in own:
            vote_on_marks(column, marks)
            vote_on_orders(column, orders)
        if own:
            vote_in_prose([table.title, *table.grid.context, *table.grid.dated_lines], index, orders)
    return [_values(table, own, marks, orders, customs) for table, own in zip(tables, columns, strict=True)]


def _values(table: Texts, columns: list[Column], marks: Votes, orders: Votes, customs: Customs) -> Values:
    grid = table.grid
    figures, dates = _NO_NUMBERS.repeat(len(grid)), _NO_DATES.repeat(len(grid))
    days, form_of_cell = dates.view(np.int64), np.zeros(len(grid), np.int32)
    forms, estimated = {Form(): 0}, []
    for column in columns:
        cells = column.cells
        if _are_serial_dates(column):
            days[cells] = [int(text) - _SERIAL_OF_1970 for text in column.texts]
            continue
        numbers, own_forms = read_numbers(column, marks, customs)
        if numbers:
            places = dict.fromkeys(column.counts, 0)
            places.update((each, forms.setdefault(form, len(forms))) for each, form in own_forms.items())
            figures[cells] = numbers
            form_of_cell[cells] = np.fromiter(map(places.__getitem__, column.spellings), np.int32, len(cells))
            if any(each.estimate for each in own_forms):
                estimated += [cell for cell in cells.tolist() if table.spellings[cell].estimate]
        if any(each.date for each in column.counts):
            found = {text: _day(day) for text, day in read_dates(column, orders, customs).items()}
            days[cells] = [found.get(text, _NO_DATE) for text in column.texts]
    if grid.stored.count(None) < len(grid):
        _take_stored(table, figures, days)
    unsure = _unsure_cells(table)
    figures[unsure], days[unsure] = nan, _NO_DATE
    form_of_cell[figures != figures] = 0
    return _assembled(figures, dates, list(forms), form_of_cell, estimated)


def _assembled(
    figures: np.ndarray, dates: np.ndarray, forms: list[Form], form_of_cell: np.ndarray, estimated: list[int]
) -> Values:
    printed = [form.unit for form in forms]
    units = (
        list(map(printed.__getitem__, form_of_cell.data)) if any(printed) else repeated(len(figures), None)
    )
    numbers = figures.copy() if estimated else figures
    for cell in estimated:
        numbers[cell], units[cell] = nan, None
    return Values(numbers, units, dates, figures, forms, form_of_cell)


def _day(day: date | None) -> int:
    return day.toordinal() - _EPOCH if day else _NO_DATE


def _take_stored(table: Texts, figures: np.ndarray, days: np.ndarray) -> None:
    """A workbook's own value beats what its text says, unless that was taken for a code or a day."""
    for cell, stored in enumerate(table.grid.stored):
        if isinstance(stored, date):
            figures[cell], days[cell] = nan, _day(stored)
        elif stored is not None:
            spelling = table.spellings[cell]
            if spelling.kind != CODE and not (spelling.bare_digits and figures[cell] != figures[cell]):
                figures[cell] = stored


def _unsure_cells(table: Texts) -> list[int]:
    """Figures that their reader doubts, and two numbers on two lines that look like one."""
    grid = table.grid
    cells = [
        cell
        for cell in (grid.styles & STACKED).nonzero()[0].tolist()
        if (written := table.spellings[cell].number) and " " in written.separators
    ]
    if any(grid.cell_doubts):
        cells += [cell for cell, doubt in enumerate(grid.cell_doubts) if doubt and doubt.cause in _VOIDING]
    return cells


def _are_serial_dates(column: Column) -> bool:
    """Dates that lost their format on the way out of a spreadsheet: 45366 under "Payment date"."""
    written = {each for each in column.counts if each.number}
    if len(written) < len(column.counts) or any(each.bare_digits != 5 for each in written):
        return False
    is_named = names_a_date(column.heading) and column.heading.lower() != "data"  # a date only in Italian
    return is_named and all(text.isdecimal() and int(text) in _SERIAL_DAYS for text in column.texts)
