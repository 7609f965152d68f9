"""A table as the laid-out exports give it: with one head, and with the signs that only colour showed."""

from __future__ import annotations

import re
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from tablemill.core.table import Cell, Role, Table

_SHOWS_SIGN = re.compile(r"[-−–(<△▲▼↓]|\b[CD][Rr]\b")


def kept_rows(table: Table) -> NDArray[np.bool_]:
    """False for each row that only repeats the head, as on a new page."""
    grid = table.grid
    is_head = (table.roles == Role.COLUMN_LABEL) | (table.roles == Role.CORNER)
    heads: dict[int, list[tuple[int, str]]] = {}
    for cell in np.flatnonzero(is_head & ~np.isin(grid.rows, grid.rows[~is_head])).tolist():
        heads.setdefault(grid.rows.item(cell), []).append((grid.columns.item(cell), grid.texts[cell]))
    kept = np.ones(grid.row_count, bool)
    current: list[list[tuple[int, str]]] = []
    for _, pairs in groupby(enumerate(heads), lambda pair: pair[1] - pair[0]):
        rows = [row for _, row in pairs]
        if all(heads[row] in current for row in rows):
            kept[rows] = False
        else:
            current = [heads[row] for row in rows]
    return kept


def signed_texts(table: Table) -> list[str]:
    """A workbook may show a negative number in red, with no sign."""
    texts, stored = list(table.grid.texts), table.grid.stored
    for cell in np.flatnonzero(table.values.numbers < 0).tolist():
        if stored[cell] is not None and not _SHOWS_SIGN.search(texts[cell]):
            texts[cell] = "-" + texts[cell]
    return texts


def placed_cells(table: Table, kept: NDArray[np.bool_]) -> dict[int, Cell]:
    """The cells of the kept rows, closed up. The keys are their positions in the table's grid."""
    above = [0, *kept.cumsum().tolist()]
    placed = {}
    for position, (cell, text) in enumerate(zip(table.cells(), signed_texts(table), strict=True)):
        top = above[cell.row_index]
        if span := above[cell.row_index + cell.row_span] - top:
            is_changed = (top, span, text) != (cell.row_index, cell.row_span, cell.text)
            placed[position] = cell._replace(row_index=top, row_span=span, text=text) if is_changed else cell
    return placed
