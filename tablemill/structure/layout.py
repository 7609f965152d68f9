"""A tidy grid, with the facts about it that every step of finding its structure reads."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tablemill.core.columns import LARGE_CELLS
from tablemill.core.grid import Grid
from tablemill.structure.cleanup import clean_up
from tablemill.values.spelling import WORDS, Spelling, spellings

LONGEST_LABEL = 80  # characters; a longer line alone at the foot is a note

_NOTE = re.compile(
    r"[*†‡#¹²³]|\(?\w\)|\d+[/ ]\D|[\w() ]{2,24} ?[:=：] ?\S|(?:foot)?notes?\b|sources?\b"
    r"|(?:all )?(?:amounts|figures|values) (?:are|in)\b",
    re.I,
)


@dataclass(slots=True)
class Layout:
    grid: Grid
    spellings: list[Spelling]
    slots: Sequence[array[int]]  # the cell that covers each row and column, or -1
    gaps: set[int]  # rows that had an empty row above them
    top: int  # the rows above are titles
    bottom: int  # the rows from here on are notes

    @property
    def width(self) -> int:
        return len(self.slots[0])

    def cells_in(self, row: int, start: int = 0, stop: int | None = None) -> list[int]:
        """The distinct cells that cover some columns of a row."""
        cells = dict.fromkeys(self.slots[row][start:stop])
        cells.pop(-1, None)
        return list(cells)

    def only_cell(self, row: int) -> int | None:
        cells = self.cells_in(row)
        return cells[0] if len(cells) == 1 else None


class _SlotRows(Sequence["array[int]"]):
    """Rows that are cut from one array as they are asked for."""

    def __init__(self, flat: array[int], width: int) -> None:
        self._flat, self._width, self._starts = flat, width, range(0, len(flat), width)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, row: Any) -> Any:
        start = self._starts[row]
        if type(start) is range:
            return [self._flat[each : each + self._width] for each in start]
        return self._flat[start : start + self._width]


def slot_rows(grid: Grid) -> Sequence[array[int]]:
    """Arrays read as lists do, in a fifth of the memory."""
    slots = grid.slots()
    rows = _SlotRows(array("i", slots.tobytes()), slots.shape[1])
    return rows[:] if slots.size < LARGE_CELLS else rows


def lay_out(grid: Grid) -> Layout:
    grid, gaps = clean_up(grid)
    slots = slot_rows(grid)
    layout = Layout(grid, spellings(grid.texts), slots, gaps, 0, len(slots))
    if layout.width > 1:
        layout.top = _title_rows(layout)
        layout.bottom = _first_note_row(layout)
    return layout


def _title_rows(layout: Layout) -> int:
    """A lone cell that starts right of the first column heads the columns below, unless it is set apart."""
    count = 0
    for row in range(len(layout.slots) - 1):
        cell = layout.only_cell(row)
        if cell is None:
            break
        if layout.slots[row][0] == cell or row + 1 in layout.gaps:
            count = row + 1
        elif layout.slots[row][-1] == cell:
            break
    return count


def _first_note_row(layout: Layout) -> int:
    """A short lone label at the foot is a row without values, unless something shows it to be a note."""
    grid = layout.grid
    first = len(layout.slots)
    for row in range(first - 1, layout.top, -1):
        cell = layout.only_cell(row)
        if cell is None or layout.spellings[cell].kind != WORDS:
            break
        text, span = grid.texts[cell], int(grid.column_spans[cell])
        reads_as_note = (
            len(text) > LONGEST_LABEL or _NOTE.match(text) or grid.marks[cell] or row in layout.gaps
        )
        if span == layout.width or (reads_as_note and layout.slots[row][0] == cell):
            first = row
    return first
