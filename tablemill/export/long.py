"""The long form: one row for each data cell, with a column for each level of its label paths."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tablemill.core.table import BOX_DECIMALS, PATH_SEPARATOR, Paths, Role, Table, addresses
from tablemill.labels.wording import spelling_key

Columns = dict[str, list[Any]]

# Every other column holds text.
KINDS = {
    **dict.fromkeys(("table", "page", "row_index", "column_index", "row_span", "column_span"), "integer"),
    "number": "number",
    "value": "number",
    "is_total": "boolean",
    "date": "date",
}


@dataclass(frozen=True, slots=True)
class LongForm:
    """The columns that some tables share: as many levels as the deepest of them needs."""

    row_levels: int
    column_levels: int
    has_names: bool

    @classmethod
    def of(cls, tables: Sequence[Table]) -> LongForm:
        rows, columns = [table.row_paths for table in tables], [table.column_paths for table in tables]
        return cls(
            max((len(path) for axis in rows for path in axis.labels), default=0),
            max((len(path) for axis in columns for path in axis.labels), default=0),
            any(table.table_type for table in tables) or any(map(_renames, rows + columns)),
        )

    def columns(self, table: Table) -> Columns:
        cells = np.flatnonzero(table.roles == Role.DATA)
        grid, values, chosen = table.grid.take(cells), table.values, cells.tolist()
        columns = dict(self._levels("row", table.row_paths, cells, self.row_levels))
        columns |= self._levels("column", table.column_paths, cells, self.column_levels)
        return columns | {
            "text": grid.texts,
            "number": [number if number == number else None for number in values.numbers[cells].tolist()],
            "unit": [values.units[cell] for cell in chosen],
            "date": values.dates[cells].tolist(),
            "value": [value if value == value else None for value in table.facts.values[cells].tolist()],
            "value_unit": table.facts.units.take(cells),
            "period": table.facts.periods.take(cells),
            "is_total": table.facts.is_total[cells].tolist(),
            "marks": [marks or None for marks in grid.marks],
            "link": grid.links,
            "page": [page or None for page in grid.pages.tolist()],
            "row_index": grid.rows.tolist(),
            "column_index": grid.columns.tolist(),
            "row_span": grid.row_spans.tolist(),
            "column_span": grid.column_spans.tolist(),
            "address": list(addresses(grid)),
            "box": [
                box and ",".join(f"{round(side, BOX_DECIMALS):g}" for side in box) for box in grid.cell_boxes
            ],
            "context": [PATH_SEPARATOR.join(table.context) or None] * len(grid),
            "doubts": ["; ".join(table.doubts) or None] * len(grid),
        }

    def _levels(
        self, axis: str, paths: Paths, cells: np.ndarray, levels: int
    ) -> Iterator[tuple[str, list[str | None]]]:
        places = paths.of_cell[cells].tolist()
        kinds = {"": paths.labels, "canonical_": paths.canonical} if self.has_names else {"": paths.labels}
        for prefix, held in kinds.items():
            for level in range(levels):
                labels = [(path[level] or None) if level < len(path) else None for path in held]
                yield f"{prefix}{axis}_label_{level + 1}", [labels[place] for place in places]


def _renames(paths: Paths) -> bool:
    """Names that only respell their labels are not worth more columns."""
    return any(
        name and spelling_key(name) != spelling_key(label)
        for path, names in zip(paths.labels, paths.canonical, strict=True)
        for label, name in zip(path, names, strict=True)
    )
