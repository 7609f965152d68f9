"""The one seam: every reader gives Grids, and nothing after them knows the format."""

from __future__ import annotations

import pickle
from collections import namedtuple
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from tablemill.core.columns import LARGE_CELLS, PackedTexts, Sparse, compact, constant, is_constant, take
from tablemill.core.errors import Reason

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
SUMMED = 1 << 20  # a workbook's formula sums other cells of its row or column
# These four bits hold the power of ten that a number format takes off: 6 where 12500000 shows as 12.5.
POWER_SHIFT = 24
POWER = 15 << POWER_SHIFT


class Box(NamedTuple):
    """A table's place on a page as it is shown, in points from the top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Rectangle(NamedTuple):
    """A cell's place on its page, measured as a Box is."""

    left: float
    top: float
    right: float
    bottom: float


def _column(name: str, default: object = None, kind: type | None = None) -> Any:
    """Declares a column of Grid: its name in GridCell, its default, and its numpy type if it has one."""
    return field(metadata={"name": name, "default": default, "kind": kind and np.dtype(kind)})


@dataclass(slots=True)
class Grid:
    """A table's non-empty cells as parallel columns, by row and then by column.

    Cells do not overlap. Empty rows and columns may be left in: the structure step reads and removes them.
    Once read, a large grid has its columns in the compact forms of columns.py: to change one, copy it.
    """

    rows: Ints = _column("row", 0, np.int32)
    columns: Ints = _column("column", 0, np.int32)
    texts: list[str] = _column("text", "")  # white space folded, footnote marks removed
    row_spans: Ints = _column("row_span", 1, np.int32)
    column_spans: Ints = _column("column_span", 1, np.int32)
    styles: Ints = _column("style", 0, np.int32)
    # In ems, leading spaces included. Only differences within a column matter.
    indents: NDArray[np.float32] = _column("indent", 0.0, np.float32)
    marks: list[str] = _column("marks", "")
    links: list[str | None] = _column("link")
    pages: Ints = _column("page", 0, np.int32)  # from 1; 0 where the format has no pages
    # A workbook's own value, scaled as the text shows it (7.5 for 7.5%).
    stored: list[float | date | None] = _column("stored")
    cell_boxes: list[tuple[float, float, float, float] | None] = _column("box")  # as in a Rectangle
    sheet_rows: Ints = _column("sheet_row", 0, np.int32)  # from 1; 0 where the format has no sheets
    sheet_columns: Ints = _column("sheet_column", 0, np.int32)
    cell_doubts: list[Reason | None] = _column("doubt")  # why a person should check this cell

    caption: str = ""  # the table's own title, from outside the grid
    heading: str = ""  # the nearest heading, which is the title when there is no caption or title row
    # The headings above it, outermost first, then the sentence or unit line that leads into it.
    context: list[str] = field(default_factory=list)
    # Any lines above it on its page that hold a year, nearest first. They settle dates that have none.
    dated_lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # from outside the grid
    doubts: list[Reason] = field(default_factory=list)  # those that belong to no cell
    confidence: float = 1.0
    rejection: str = ""  # of a table that is not genuine, why, in words
    by_ocr: bool = False
    source_index: int | None = None
    sheet: str | None = None
    boxes: list[Box] = field(default_factory=list)

    @classmethod
    def from_columns(cls, texts: list[str], **given: Any) -> Grid:
        """`given` has other columns and what describes the table. A column left out has its default."""
        count = len(texts)
        for name, default, kind in COLUMNS:
            if name not in given:
                given[name] = [default] * count if kind is None else _filled(count, default, kind)
        given["texts"] = texts
        return cls(**given)

    @classmethod
    def from_packed(cls, texts: PackedTexts, **given: Any) -> Grid:
        """As `from_columns`, but a large grid is compact from the start."""
        count = len(texts)
        if count < LARGE_CELLS:
            return cls.from_columns(texts[:], **{name: column.copy() for name, column in given.items()})
        unused: dict[str, Any] = {
            name: Sparse(count, default) if kind is None else constant(count, default, kind)
            for name, default, kind in COLUMNS
        }
        unused["texts"] = texts
        return cls(**unused | given)

    def compacted(self) -> Grid:
        if len(self) < LARGE_CELLS:
            return self
        columns: dict[str, Any] = {
            name: PackedTexts.of(self.texts) if name == "texts" else compact(getattr(self, name), default)
            for name, default, _ in COLUMNS
        }
        return replace(self, **columns)

    @classmethod
    def from_cells(cls, cells: Sequence[tuple[Any, ...]], **about: Any) -> Grid:
        """`cells` are in order, and each has the same first few fields of GridCell."""
        parts = list(zip(*cells, strict=True)) or [()] * len(COLUMNS)
        for (name, _, kind), part in zip(COLUMNS, parts, strict=False):
            about[name] = list(part) if kind is None else np.fromiter(part, kind, len(part))
        return cls.from_columns(**about)

    @classmethod
    def concatenated(cls, grids: Sequence[Grid]) -> Grid:
        """The cells of them all, which keep their positions, under the description of the first."""
        joined: dict[str, Any] = {}
        for name, _, kind in COLUMNS:
            parts = [getattr(grid, name) for grid in grids]
            joined[name] = list(chain.from_iterable(parts)) if kind is None else np.concatenate(parts)
        return replace(grids[0], **joined)

    def __reduce__(self) -> tuple[Any, ...]:
        """Arrays go as bare bytes: numpy's own pickling costs more than all the rest of a small grid."""
        state = list(_ALL_FIELDS(self))
        for index, kind in _ARRAYS:
            array = state[index].astype(kind, copy=False)
            state[index] = (len(array), array[0]) if is_constant(array) else bytearray(array.data)
        if type(self.stored) is list and any(self.stored):
            # So that each date goes once, even through a pickler that remembers nothing.
            state[_STORED] = pickle.dumps(self.stored, pickle.HIGHEST_PROTOCOL)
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
        taken: dict[str, Any] = {name: take(getattr(self, name), indexes) for name, _, _ in COLUMNS}
        return replace(self, **taken)

    def slots(self) -> Ints:
        """Spans expanded: for each row and column, the index of the cell that covers it, or -1."""
        bottoms, rights = self.rows + self.row_spans, self.columns + self.column_spans
        slots = np.full((_largest(bottoms), _largest(rights)), -1, np.int32)
        for cell in (self.row_spans * self.column_spans - 1).nonzero()[0].tolist():
            slots[self.rows[cell] : bottoms[cell], self.columns[cell] : rights[cell]] = cell
        slots[self.rows, self.columns] = np.arange(len(self), dtype=np.int32)
        return slots


def _filled(count: int, value: Any, kind: np.dtype[Any]) -> np.ndarray:
    array = np.zeros(count, kind)  # which takes no memory until it is written to
    if value:
        array.fill(value)
    return array


def _largest(ends: Ints) -> int:
    return ends.item(ends.argmax()) if len(ends) else 0  # on a small array, `max` takes five times as long


def _unpickle(state: list[Any]) -> Grid:
    for index, kind in _ARRAYS:
        held = state[index]
        state[index] = constant(held[0], held[1], kind) if type(held) is tuple else np.frombuffer(held, kind)
    if type(state[_STORED]) is bytes:
        state[_STORED] = pickle.loads(state[_STORED])
    return Grid(*state)


_ALL_FIELDS = attrgetter(*(each.name for each in fields(Grid)))
_DECLARED = [each for each in fields(Grid) if each.metadata]
COLUMNS = [(each.name, each.metadata["default"], each.metadata["kind"]) for each in _DECLARED]
_ARRAYS = [(index, kind) for index, (_, _, kind) in enumerate(COLUMNS) if kind is not None]
_STORED = [name for name, _, _ in COLUMNS].index("stored")

_CELL_FIELDS = [each.metadata["name"] for each in _DECLARED]
# One non-empty cell, as a reader may hand it to `Grid.from_cells`.
GridCell: Any = cast(Any, namedtuple)("GridCell", _CELL_FIELDS, defaults=[each[1] for each in COLUMNS])
