"""A sheet's cells, gathered into one Grid."""

from __future__ import annotations

from array import array
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from tablemill.core.grid import Grid, Ints
from tablemill.readers.sheets.contents import Content

SHEET_EDGE = 2**24  # the most rows that any spreadsheet program allows


class Area(NamedTuple):
    """A block of cells. The ends are exclusive."""

    top: int
    left: int
    bottom: int
    right: int


class SheetCells:
    """A sheet's non-empty cells as they are read."""

    def __init__(self) -> None:
        self.rows = array("i")
        self.columns = array("i")
        self.contents: list[Content] = []
        self.merges: list[Area] = []
        self.links: dict[tuple[int, int], str] = {}

    def add(self, row: int, column: int, content: Content) -> None:
        if content.text:
            self.rows.append(row)
            self.columns.append(column)
            self.contents.append(content)

    def to_grid(self) -> Grid:
        rows, columns = np.array(self.rows, np.int32), np.array(self.columns, np.int32)
        if len(rows) and not (
            min(rows.min(), columns.min()) >= 0 and max(rows.max(), columns.max()) < SHEET_EDGE
        ):
            raise ValueError("a cell lies outside the sheet")
        texts, styles, indents, marks, stored = (list(map(itemgetter(i), self.contents)) for i in range(5))
        grid = plain_grid(rows, columns, texts, np.array(indents, np.float32))
        grid.styles, grid.marks, grid.stored = np.array(styles, np.int32), marks, stored
        if self.links:
            grid.links = list(map(self.links.get, zip(self.rows, self.columns, strict=True)))
        places = _place(rows.astype(np.int64), columns)
        if (places[1:] <= places[:-1]).any():
            places, in_order = np.unique(places, return_index=True)
            grid = grid.take(in_order)
        return _merged(grid, places, self.merges) if self.merges and len(grid) else grid


def plain_grid(rows: Ints, columns: Ints, texts: list[str], indents: np.ndarray) -> Grid:
    return Grid.from_columns(
        rows=rows,
        columns=columns,
        texts=texts,
        indents=indents,
    )


def _place(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return rows << 32 | columns


def _merged(grid: Grid, places: np.ndarray, merges: list[Area]) -> Grid:
    """Gives each merge's first cell its span, and drops the values that the merge hides."""
    areas = np.array(merges, np.int64)
    firsts = np.searchsorted(places, _place(areas[:, 0], areas[:, 1])).tolist()
    ends = np.searchsorted(places, _place(areas[:, 2] - 1, areas[:, 3])).tolist()
    shown = np.ones(len(grid), bool)
    for area, first, end in zip(merges, firsts, ends, strict=True):
        # A merge with an empty first cell hides nothing: other programs show the value that it holds.
        if first < end and (grid.rows[first], grid.columns[first]) == area[:2]:
            grid.row_spans[first] = min(max(area.bottom - area.top, 1), SHEET_EDGE)
            grid.column_spans[first] = min(max(area.right - area.left, 1), SHEET_EDGE)
            if end > first + 1:
                columns = grid.columns[first + 1 : end]
                shown[first + 1 : end] &= (columns < area.left) | (columns >= area.right)
    return grid if shown.all() else grid.take(np.flatnonzero(shown))
