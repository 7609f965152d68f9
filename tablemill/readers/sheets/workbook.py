"""What each spreadsheet format gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from tablemill.core.errors import Reason
from tablemill.core.grid import Grid
from tablemill.core.limits import MAX_WORKBOOK_CELLS, check_count


@dataclass(slots=True)
class Workbook:
    format: str
    sheets: list[tuple[str | None, Callable[[], Grid]]] = field(default_factory=list)
    hidden: Counter[str] = field(default_factory=Counter)  # by "sheet", "row" and "column"
    keeps_hidden_lines: bool = False  # for a caller that cannot report what was left out
    uncomputed: int = 0  # formulas with no result
    losses: list[Reason] = field(default_factory=list)
    cell_count: int = 0
    decimal_mark: str = ""

    def count_cells(self, more: int) -> None:
        self.cell_count += more
        check_count(self.cell_count, MAX_WORKBOOK_CELLS, "cells")
