"""Corrections point at places on the page, and so outlast a change of cuts, which renumbers the cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tablemill.core.grid import STACKED, Grid
from tablemill.core.layouts import Place, Retyped

NEAR = 4.0  # points from a cell, as its old middle may be once it is split between two words


def place_of(grid: Grid, cell: int) -> Place:
    if box := grid.cell_boxes[cell]:
        return Place(int(grid.pages[cell]), round((box[0] + box[2]) / 2, 1), round((box[1] + box[3]) / 2, 1))
    return Place(0, int(grid.columns[cell]), int(grid.rows[cell]))


def cell_at(grid: Grid, place: Place) -> int | None:
    if not place.page:
        return next(iter(np.flatnonzero((grid.rows == place.y) & (grid.columns == place.x)).tolist()), None)
    cells = [cell for cell in np.flatnonzero(grid.pages == place.page).tolist() if grid.cell_boxes[cell]]
    boxes = np.array([grid.cell_boxes[cell] for cell in cells]).reshape(-1, 4)
    distances = np.maximum(boxes[:, :2] - place[1:], place[1:] - boxes[:, 2:]).max(axis=1)
    return cells[distances.argmin()] if distances.min(initial=np.inf) <= NEAR else None


def row_place(grid: Grid, row: int) -> Place:
    return _line_place(grid, grid.rows, grid.row_spans, row)


def slot_places(grid: Grid, row: int, column: int) -> tuple[Place, Place]:
    """The place of a cell twice; or for an empty slot, one in its row and one in its column."""
    cell = int(grid.slots()[row, column])
    if cell >= 0 and grid.cell_boxes[cell]:
        return place_of(grid, cell), place_of(grid, cell)
    return row_place(grid, row), _line_place(grid, grid.columns, grid.column_spans, column)


def _line_place(grid: Grid, starts: np.ndarray, spans: np.ndarray, line: int) -> Place:
    cells = np.flatnonzero(starts == line).tolist()
    return place_of(grid, min(cells, key=lambda cell: (not grid.cell_boxes[cell], spans[cell]), default=0))


def with_texts(grid: Grid, retyped: Sequence[Retyped]) -> Grid:
    """A person's word settles any doubt of a cell."""
    slots, texts = grid.slots(), dict[tuple[int, int], str]()
    for edit in retyped:
        in_row, in_column = cell_at(grid, edit.row), cell_at(grid, edit.column)
        if in_row is not None and in_column is not None:
            slot = int(grid.rows[in_row]), int(grid.columns[in_column])
            if texts.get(slot, grid.texts[slots[slot]] if slots[slot] >= 0 else "") == edit.was:
                texts[slot] = edit.text
    grid = replace(
        grid, texts=list(grid.texts), cell_doubts=list(grid.cell_doubts), styles=grid.styles.copy()
    )
    added = []
    for (row, column), text in texts.items():
        if (cell := slots[row, column]) >= 0:
            grid.texts[cell], grid.cell_doubts[cell] = text, None
            grid.styles[cell] &= ~STACKED
        else:
            added.append(Grid.from_cells([(row, column, text)], pages=grid.pages[grid.rows == row][:1]))
    grid = Grid.concatenated([grid, *added])
    return grid.take(
        np.array([cell for cell in np.lexsort((grid.columns, grid.rows)) if grid.texts[cell]], int)
    )
