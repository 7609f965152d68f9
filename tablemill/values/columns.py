"""The cells that may have a value, a column at a time. The rest are never looked at again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.core.columns import take
from tablemill.core.grid import Grid, Ints
from tablemill.core.table import LabelPath
from tablemill.values.spelling import WORDS, Spelling

LONGEST_HEADING = 80  # characters that are read, from its end


class Texts(NamedTuple):
    """One table's cells, with what is known of them."""

    grid: Grid
    spellings: list[Spelling]
    is_data: NDArray[np.bool_]
    headings: list[LabelPath]  # they say what a cell is: its column's labels, or its key in a key-value table
    heading_of_cell: Ints
    title: str


@dataclass(slots=True)
class Column:
    """The cells with digits that stand in one column under one heading."""

    table: Texts
    place: tuple[int, int]  # of its table in the document, and of its column in the table
    heading: str  # the last label
    cells: Ints
    texts: Sequence[str]
    spellings: list[Spelling]
    counts: Counter[Spelling]

    def texts_of(self, wanted: set[Spelling]) -> list[str]:
        return [text for text, spelling in zip(self.texts, self.spellings, strict=True) if spelling in wanted]


def columns_with_digits(index: int, table: Texts) -> Iterator[Column]:
    grid = table.grid
    cells = (
        np.frombuffer(bytes(map(attrgetter("has_digits"), table.spellings)), bool)
        .nonzero()[0]
        .astype(np.int32)
    )
    if any(grid.cell_doubts):  # a misread figure must have no say in how the others are read
        misread = [cell for cell, doubt in enumerate(grid.cell_doubts) if doubt and doubt.cause == "ocr"]
        cells = cells[~np.isin(cells, misread)]
    if not len(cells):
        return
    keys = grid.columns[cells].astype(np.int64)
    keys <<= 32
    keys |= table.heading_of_cell[cells]
    order = keys.argsort(kind="stable")
    cells = cells[order]
    keys = keys[order]
    del order
    start = 0
    for end in [*((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist(), len(keys)]:
        own, (position, heading), start = cells[start:end], divmod(keys.item(start), 2**32), end
        spellings = list(map(table.spellings.__getitem__, own.data))
        if spellings[0].kind == WORDS and spellings.count(spellings[0]) == len(spellings):
            continue  # names with digits in them
        path = table.headings[heading]
        label = path[-1][-LONGEST_HEADING:] if path else ""
        yield Column(
            table, (index, position), label, own, take(grid.texts, own), spellings, Counter(spellings)
        )
