"""The one seam: every reader gives Grids, and nothing after them knows the format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]

# Bits of Grid.styles. They are plain ints because IntFlag arithmetic is too slow to do for every cell.
HEADING = 1  # marked up as a heading, such as <th>
HEADS_COLUMN = 2  # the author says that it heads a column: <thead> or scope="col"
HEADS_ROW = 4  # the author says that it heads a row: scope="row"
FOOTER = 8  # stands in the table's foot: <tfoot>
BOLD = 16
ITALIC = 32  # only the PDF reader has a use for it
SHADED = 64
CENTRED = 128
RIGHT = 256  # aligned right
STACKED = 512  # a space between digits stands for a line break, so "12 345" is two numbers


class GridCell(NamedTuple):
    """One non-empty cell, as a reader hands it to `Grid.from_cells`."""

    row: int
    column: int
    text: str  # white space folded, footnote marks removed
    row_span: int = 1
    column_span: int = 1
    style: int = 0
    indent: float = 0.0  # in ems, leading spaces included; only differences within a column matter
    marks: str = ""
    link: str | None = None
    page: int = 0  # from 1; 0 where the format has no pages
    stored: float | date | None = None  # a workbook's own value, scaled as `text` shows it (7.5 for 7.5%)


class Box(NamedTuple):
    """A table's place on a page as it is shown, in points from the top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True)
class Grid:
    """A table's non-empty cells as parallel columns of GridCell's fields, by row and then by column.

    Cells do not overlap. Empty rows and columns may be left in: the structure step reads and removes them.
    """

    rows: Ints
    columns: Ints
    texts: list[str]
    row_spans: Ints
    column_spans: Ints
    styles: Ints
    indents: NDArray[np.float32]
    marks: list[str]
    links: list[str | None]
    pages: Ints
    stored: list[float | date | None]

    caption: str = ""  # the table's own title, from outside the grid
    heading: str = ""  # the nearest heading, which is the title when there is no caption or title row
    notes: list[str] = field(default_factory=list)  # from outside the grid
    confidence: float = 1.0
    source_index: int | None = None
    sheet: str | None = None
    boxes: list[Box] = field(default_factory=list)

    @classmethod
    def from_cells(cls, cells: Sequence[tuple[Any, ...]], **about: Any) -> Grid:
        """`cells` have the fields of GridCell, and are in order. `about` describes the whole table."""
        parts = list(zip(*cells, strict=True)) or [()] * len(GridCell._fields)
        rows, columns, texts, row_spans, column_spans, styles, indents, marks, links, pages, stored = parts
        whole_numbers = rows + columns + row_spans + column_spans + styles + pages
        ints = np.fromiter(whole_numbers, np.int32, len(whole_numbers)).reshape(6, len(texts))
        return cls(
            rows=ints[0],
            columns=ints[1],
            texts=list(texts),
            row_spans=ints[2],
            column_spans=ints[3],
            styles=ints[4],
            indents=np.array(indents, np.float32),
            marks=list(marks),
            links=list(links),
            pages=ints[5],
            stored=list(stored),
            **about,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Arrays go as bare bytes: numpy's own pickling costs more than all the rest of a small grid."""
        state = list(_ALL_FIELDS(self))
        for index, kind in _ARRAYS:
            state[index] = bytearray(state[index].astype(kind, copy=False).data)
        return _unpickle, (state,)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def row_count(self) -> int:
        return _largest(self.rows + self.row_spans)

    @property
    def column_count(self) -> int:
        return _largest(self.columns + self.column_spans)

    def take(self, indexes: NDArray[np.integer]) -> Grid:
        """A copy with only these cells, which keep their positions."""
        chosen = indexes.tolist()
        return replace(
            self,
            rows=self.rows[indexes],
            columns=self.columns[indexes],
            texts=[self.texts[i] for i in chosen],
            row_spans=self.row_spans[indexes],
            column_spans=self.column_spans[indexes],
            styles=self.styles[indexes],
            indents=self.indents[indexes],
            marks=[self.marks[i] for i in chosen],
            links=[self.links[i] for i in chosen],
            pages=self.pages[indexes],
            stored=[self.stored[i] for i in chosen],
        )

    def slots(self) -> Ints:
        """Spans expanded: for each row and column, the index of the cell that covers it, or -1."""
        bottoms, rights = self.rows + self.row_spans, self.columns + self.column_spans
        slots = np.full((_largest(bottoms), _largest(rights)), -1, np.int32)
        for cell in (self.row_spans * self.column_spans - 1).nonzero()[0].tolist():
            slots[self.rows[cell] : bottoms[cell], self.columns[cell] : rights[cell]] = cell
        slots[self.rows, self.columns] = np.arange(len(self), dtype=np.int32)
        return slots


def _largest(ends: Ints) -> int:
    return ends.item(ends.argmax()) if len(ends) else 0  # on a small array, `max` takes five times as long


def _unpickle(state: list[Any]) -> Grid:
    for index, kind in _ARRAYS:
        state[index] = np.frombuffer(state[index], kind)
    return Grid(*state)


_ALL_FIELDS = attrgetter(*(each.name for each in fields(Grid)))
_KINDS = {"Ints": np.dtype(np.int32), "NDArray[np.float32]": np.dtype(np.float32)}
_ARRAYS = [(index, _KINDS[each.type]) for index, each in enumerate(fields(Grid)) if each.type in _KINDS]
