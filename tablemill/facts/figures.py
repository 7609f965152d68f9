"""A table's figures, with where each stands and the lines of text that are said of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tablemill.core.columns import take
from tablemill.core.grid import Grid, Ints
from tablemill.core.table import LabelPath, Role, Table
from tablemill.values.spelling import is_year

MOST_LABELS_READ = 2000  # more rows than this are records, whose labels are names and not quantities
YEARS = (1900, 2100)  # the figures that may be one
LONGEST_NOTE = 200  # characters

DATA, ROW_LABEL, COLUMN_LABEL, SECTION, CORNER, TITLE, NOTE = map(int, Role)  # numpy is slow to take an enum

_DITTO = re.compile(r"[\"”„〃]|''|do\.?|ditto", re.I)
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}\.) (?=[A-Z][a-z]+ [a-z])")


@dataclass(slots=True)
class Figures:
    """The arrays run parallel to `cells`."""

    table: Table
    cells: NDArray[np.intp]  # the data cells that have a figure
    numbers: NDArray[np.float64]
    rows: Ints
    columns: Ints
    row_paths: Ints
    column_paths: Ints
    row_labels: list[LabelPath]  # for each row path, those of its labels that are worth reading

    @classmethod
    def of(cls, table: Table) -> Figures | None:
        figures, grid = table.values.figures, table.grid
        cells = ((figures == figures) & (table.roles == DATA)).nonzero()[0]
        if not len(cells):
            return None
        cells = cells[_years_that_head(table, cells) :]
        paths = table.row_paths.of_cell[cells], table.column_paths.of_cell[cells]
        return cls(
            table,
            cells,
            figures[cells],
            grid.rows[cells],
            grid.columns[cells],
            *paths,
            _labels_to_read(table),
        )

    @property
    def used_rows(self) -> list[int]:
        """The row paths that have figures, from top to bottom."""
        return np.bincount(self.row_paths).nonzero()[0].tolist()

    @property
    def used_columns(self) -> list[int]:
        """The column paths that have figures, from left to right."""
        return np.bincount(self.column_paths).nonzero()[0].tolist()

    def leads(self) -> Iterator[str]:
        """What is said of the whole table from outside its head, the nearest first."""
        table = self.table
        yield from filter(None, [table.title])
        for line in reversed(table.context):
            if line != table.title:
                yield line


def _years_that_head(table: Table, cells: NDArray[np.intp]) -> int:
    """The length of a first row of years, which heads the rest though it was taken for data."""
    texts, rows = table.grid.texts, table.grid.rows
    if not is_year(texts[cells.item(0)]):
        return 0
    count = int(rows[cells].searchsorted(rows[cells[0]], "right"))
    are_years = [is_year(texts[cell]) for cell in cells[: 2 * count].tolist()]
    return count if 1 < count < len(cells) and all(are_years[:count]) and not any(are_years[count:]) else 0


def last_sentence(prose: str) -> str:
    return _SENTENCE_END.split(prose)[-1]


def _labels_to_read(table: Table) -> list[LabelPath]:
    """The row paths. Of a very long table's, only the sections and the labels that end in a bracket."""
    paths = table.row_paths.labels
    if len(paths) <= MOST_LABELS_READ:
        return paths
    kept = {path[-1] for path in paths if path and path[-1][-1:] == ")"}
    kept.update(table.grid.texts[cell] for cell in (table.roles == SECTION).nonzero()[0].tolist())
    return [tuple(filter(kept.__contains__, path)) for path in paths] if kept else [()] * len(paths)


def cells_of_column(table: Table, path: int) -> NDArray[np.intp]:
    """The data cells under a column path."""
    return ((table.column_paths.of_cell == path) & (table.roles == DATA)).nonzero()[0]


def texts_by_row(grid: Grid, cells: np.ndarray) -> tuple[list[str], Ints]:
    """The distinct texts, and each row's place among them. A merged cell or a ditto mark holds on."""
    texts = ["", *take(grid.texts, cells)]
    dittos = set(filter(_DITTO.fullmatch, set(texts)))
    for at, text in enumerate(texts if dittos else ()):
        if text in dittos:
            texts[at] = texts[at - 1]
    distinct, places = numbered(texts)
    rows = np.arange(grid.row_count)
    above = grid.rows[cells].searchsorted(rows, "right")
    ends = np.append(0, grid.rows[cells] + grid.row_spans[cells])
    return distinct, places[above] * (rows < ends[above])


def numbered(items: list) -> tuple[list, Ints]:
    """The distinct items, and each item's place among them."""
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    return list(places), np.fromiter(map(places.__getitem__, items), np.int32, len(items))


def combinations(*columns: NDArray) -> tuple[list[tuple[int, ...]], Ints]:
    """The distinct rows of some columns of small whole numbers, and each row's place among them."""
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        if largest := column.item(column.argmax()):
            keys *= largest + 1
            keys += column
    order = keys.argsort()  # as np.unique would, in a third of the time on a small table
    keys, is_new, places = keys[order], np.ones(len(keys), bool), np.empty(len(keys), np.int32)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
    places[order], firsts = is_new.cumsum(dtype=np.int32) - 1, order[is_new]
    return list(zip(*[column[firsts].tolist() for column in columns], strict=True)), places
