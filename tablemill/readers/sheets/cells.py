"""A sheet's cells, gathered into one Grid."""

from __future__ import annotations

from itertools import chain
from typing import Any

import numpy as np

from tablemill.core.errors import DocumentError
from tablemill.core.grid import Grid, Ints
from tablemill.readers.sheets.addresses import Area
from tablemill.readers.sheets.contents import Content
from tablemill.readers.sheets.workbook import Workbook

SHEET_EDGE = 2**24  # the most rows that any spreadsheet program allows
MAX_COLUMNS = 2**14


class SheetCells:
    """A sheet's non-empty cells as they are read. Rows and columns are counted from 0."""

    def __init__(self, book: Workbook) -> None:
        self.book = book
        self.rows: list[int] = []
        self.columns: list[int] = []
        self.contents: list[Content] = []
        self.merges: list[Area] = []
        self.links: dict[tuple[int, int], str] = {}
        self.hidden_rows: list[tuple[int, int]] = []  # each a start and an exclusive end
        self.hidden_columns: list[tuple[int, int]] = []

    def add(self, row: int, column: int, content: Content) -> None:
        if content.text:
            self.rows.append(row)
            self.columns.append(column)
            self.contents.append(content)

    def to_grid(self) -> Grid:
        """What the sheet shows: hidden rows and columns are closed up, and counted in the workbook."""
        rows, columns = np.array(self.rows, np.int64), np.array(self.columns, np.int64)
        if len(rows) and not (
            min(rows.min(), columns.min()) >= 0 and max(rows.max(), columns.max()) < SHEET_EDGE
        ):
            raise DocumentError("corrupt", "a cell lies outside the sheet")
        fields: list[Any] = list(chain.from_iterable(self.contents))
        count = len(Content._fields)
        texts, styles, indents, marks, stored = (fields[first::count] for first in range(count))
        del fields
        grid = Grid.from_columns(
            texts,
            rows=rows.astype(np.int32),
            columns=columns.astype(np.int32),
            styles=np.array(styles, np.int32),
            indents=np.array(indents, np.float32),
            marks=marks,
            stored=stored,
            sheet_rows=rows.astype(np.int32) + 1,
            sheet_columns=columns.astype(np.int32) + 1,
        )
        if self.links:
            grid.links = list(map(self.links.get, zip(self.rows, self.columns, strict=True)))
        grid = _in_order(grid)
        if self.merges and len(grid):
            grid = _merged(grid, self.merges)
        hides = (self.hidden_rows or self.hidden_columns) and not self.book.keeps_hidden_lines
        return self._shown(grid) if hides else grid

    def _shown(self, grid: Grid) -> Grid:
        """A merged cell is shown as long as any part of it is."""
        grid.rows, grid.row_spans = _without(self.hidden_rows, grid.rows, grid.row_spans)
        grid.columns, grid.column_spans = _without(self.hidden_columns, grid.columns, grid.column_spans)
        self.book.hidden["row"] += len(np.unique(grid.sheet_rows[grid.row_spans == 0]))
        self.book.hidden["column"] += len(np.unique(grid.sheet_columns[grid.column_spans == 0]))
        return _in_order(grid.take(np.flatnonzero((grid.row_spans > 0) & (grid.column_spans > 0))))


def _without(hidden: list[tuple[int, int]], starts: Ints, spans: Ints) -> tuple[Ints, Ints]:
    """Positions and spans on one axis, once the hidden ranges are taken out."""
    if not hidden:
        return starts, spans
    edges = np.maximum.accumulate(np.array(sorted(hidden), np.int64).ravel())  # so that no ranges overlap
    sizes = np.diff(edges, prepend=0)
    sizes[::2] = 0
    first, end = (at - np.interp(at, edges, sizes.cumsum()).round() for at in (starts, starts + spans))
    return first.astype(np.int32), (end - first).astype(np.int32)


def _in_order(grid: Grid) -> Grid:
    places = _place(grid.rows, grid.columns)
    return grid.take(np.unique(places, return_index=True)[1]) if (places[1:] <= places[:-1]).any() else grid


def _place(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return rows.astype(np.int64) << 32 | columns


def _merged(grid: Grid, merges: list[Area]) -> Grid:
    """Gives each merge's first cell its span, and drops the values that the merge hides."""
    areas, places = np.array(merges, np.int64), _place(grid.rows, grid.columns)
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
