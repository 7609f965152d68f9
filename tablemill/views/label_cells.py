"""Which label of a table's paths each of its label cells stands for."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from tablemill.core.grid import Ints
from tablemill.core.table import LabelPath, Paths, Role, Table


class CellLabel(NamedTuple):
    axis: str
    path: LabelPath  # which ends with this label
    name: str  # canonical, or ""


class LabelCells:
    def __init__(self, table: Table) -> None:
        self._table = table

    def of(self, cell: int) -> CellLabel | None:
        """None for a cell that labels no other."""
        table, grid = self._table, self._table.grid
        if table.roles[cell] in (Role.ROW_LABEL, Role.SECTION):
            return _label("row", table.row_paths, [table.row_paths.of_cell[cell]], grid.texts[cell])
        if table.roles[cell] not in (Role.COLUMN_LABEL, Role.CORNER):
            return None
        left = grid.columns[cell]
        below = self._slots[grid.rows[cell] + 1 :, left : left + grid.column_spans[cell]]
        numbers = dict.fromkeys(table.column_paths.of_cell[below[below >= 0]].tolist())
        return _label("column", table.column_paths, list(numbers), grid.texts[cell])

    @cached_property
    def _slots(self) -> Ints:
        return self._table.grid.slots()


def _label(axis: str, paths: Paths, numbers: list[int], text: str) -> CellLabel | None:
    """The innermost label that is this text; or else that holds it, as one of several lines does."""
    fits = [
        (label != text, place, -level, number)
        for place, number in enumerate(numbers)
        for level, label in enumerate(paths.labels[number])
        if text in label
    ]
    if not fits:
        return None
    _, _, level, number = min(fits)
    return CellLabel(axis, paths.labels[number][: 1 - level], paths.canonical[number][-level])
