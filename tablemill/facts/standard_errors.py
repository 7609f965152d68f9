"""Brackets make an amount negative, but round a standard error they only set it off from its estimate."""

from __future__ import annotations

import re

import numpy as np

from tablemill.core.table import Table
from tablemill.facts.figures import DATA, MOST_LABELS_READ, ROW_LABEL
from tablemill.facts.quantities import names_an_error

_BRACKETED = re.compile(r"\([\d.,]+\)\**")


def unsign_errors(table: Table) -> None:
    grid, values = table.grid, table.values
    negative = ((values.figures < 0) & (table.roles == DATA)).nonzero()[0]
    if not len(negative) or grid.rows.item(-1) > MOST_LABELS_READ:
        return
    cells = np.array([cell for cell in negative.tolist() if _BRACKETED.fullmatch(grid.texts[cell])], np.intp)
    if len(cells):
        is_error = _in_rows_of_errors(table, cells)
        for paths in (table.row_paths, table.column_paths):
            is_error |= np.array([bool(p and names_an_error(p[-1])) for p in paths.labels])[
                paths.of_cell[cells]
            ]
        for numbers in (values.numbers, values.figures):
            numbers[cells[is_error]] = abs(numbers[cells[is_error]])


def _in_rows_of_errors(table: Table, cells: np.ndarray) -> np.ndarray:
    """Several rows have no label and only bracketed figures, each under a row with none in brackets."""
    grid = table.grid
    figures, bracketed, labels = (
        np.bincount(grid.rows[chosen], minlength=grid.rows.item(-1) + 1)
        for chosen in (
            ~np.isnan(table.values.figures) & (table.roles == DATA),
            cells,
            table.roles == ROW_LABEL,
        )
    )
    is_errors = (bracketed > 0) & (bracketed == figures) & (labels == 0)
    is_errors &= np.append(False, (figures > 0) & (bracketed == 0))[:-1]
    return np.asarray(is_errors[grid.rows[cells]] & (is_errors.sum() > 1))
