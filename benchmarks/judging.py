"""The corpus judge's measures, applied to Tables in memory."""

from __future__ import annotations

import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from tablemill import Table


class Judge:
    def __init__(self, folder: Path) -> None:
        sys.path.insert(0, str(folder))
        self._measures = import_module("measures").MEASURES
        self._table = import_module("output").Table

    def score(self, folder: Path, found: dict[str, list[Table]]) -> dict[str, float]:
        """`found` has the tables of each document of the set in `folder`, by file name."""
        pairs = {
            name: (
                json.loads((folder / "gold" / f"{name}.json").read_bytes()),
                list(map(self._convert, tables)),
            )
            for name, tables in found.items()
        }
        figures, _ = self._measures[(folder / "measure").read_text().strip()](pairs)
        return {key: round(value, 3) for key, value in figures.items()}

    def _convert(self, table: Table) -> Any:
        return self._table(
            table.grid.source_index, bool(table.doubts), [cell._asdict() for cell in table.cells()]
        )
