"""The labels of one axis of a table, with what each row or column holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from tablemill.core.table import LabelPath, Role, Table
from tablemill.text.total_words import hints_at_total
from tablemill.values.spelling import DATE, FILLER, NUMBER, WORDS, spellings
from tablemill.values.sums import find_sums

MOST_ROWS_SUMMED = 400
CELLS_THAT_TELL_A_COLUMN = 200
SHARE_THAT_TELLS_A_COLUMN = 0.7


class Axis(NamedTuple):
    paths: list[LabelPath]  # the first is empty
    contents: Callable[[int], str]  # by path index; asked only of a table that may have a type


def row_axis(table: Table) -> Axis:
    """A row holds "values", a "total" or "nothing"."""
    held = cache(partial(_row_contents, table))
    return Axis(table.row_paths.labels, lambda path: held().get(path, "nothing"))


def _row_contents(table: Table) -> dict[int, str]:
    """The table's facts depend on its names, so its totals are not yet known."""
    grid, paths = table.grid, table.row_paths
    cells = np.flatnonzero(table.roles == Role.DATA)
    held = dict.fromkeys(paths.of_cell[cells].tolist(), "values")
    cells = cells[grid.rows[cells] < MOST_ROWS_SUMMED]
    _, firsts, rows = np.unique(grid.rows[cells], return_index=True, return_inverse=True)
    numbers = np.full((len(firsts), grid.column_count), np.nan)
    numbers[rows, grid.columns[cells]] = table.values.numbers[cells]
    of_row = paths.of_cell[cells[firsts]].tolist()
    hints = np.array([hints_at_total("".join(paths.labels[path][-1:])) for path in of_row], bool)
    sums = find_sums(numbers, hints) if hints.any() else []
    return held | {of_row[found.total]: "total" for found in sums if found.holds.any()}


def column_axis(table: Table) -> Axis:
    def contents(path: int) -> str:
        cells = np.flatnonzero(table.column_paths.of_cell == path)[:CELLS_THAT_TELL_A_COLUMN]
        return held_by([table.grid.texts[cell] for cell in cells.tolist()])

    return Axis(table.column_paths.labels, contents)


def held_by(texts: list[str]) -> str:
    """What most of a column's cells are: "text", "date", "integer", "decimal", "mixed" or "nothing"."""
    held: Counter[str] = Counter()
    for text, spelling in zip(texts, spellings(texts), strict=True):
        if spelling.kind == NUMBER:
            held["integer" if text.isdecimal() else "decimal"] += 1
        elif spelling.kind != FILLER:
            has_no_digits = spelling.kind == WORDS and not any(map(str.isdecimal, text))
            held["date" if spelling.kind == DATE else "text" if has_no_digits else "mixed"] += 1
    if not held:
        return "nothing"
    if held["decimal"]:
        held["decimal"] += held.pop("integer", 0)
    kind, count = held.most_common(1)[0]
    return kind if count >= SHARE_THAT_TELLS_A_COLUMN * held.total() else "mixed"
