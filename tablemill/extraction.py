"""All that came of one document, failures included, for the commands that show it to a person."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tablemill.core.errors import Reason
from tablemill.core.formats import sniff
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.core.table import Table


class Found(NamedTuple):
    """A table, and where it came from."""

    source: str
    number: int  # in its document, from 1; rejected tables follow the genuine ones
    table: Table
    rejected: bool = False


@dataclass(slots=True)
class Extraction:
    name: str
    source: Source
    options: ReadOptions
    reading: Reading = field(default_factory=lambda: Reading(""))
    tables: list[Found] = field(default_factory=list)
    failure: Reason | None = None  # why it could not be read at all

    @property
    def genuine(self) -> list[Found]:
        return [found for found in self.tables if not found.rejected]

    @property
    def exported_characters(self) -> int:
        return sum(_exported_characters(found.table) for found in self.tables)

    @property
    def is_pdf(self) -> bool:
        return sniff(self.source.data) == "pdf"

    @property
    def reasons(self) -> list[str]:
        """What went wrong or was left out, each worded `cause: detail`."""
        return (
            [str(self.failure)]
            if self.failure
            else list(map(str, self.reading.losses + self.reading.remarks))
        )


def _exported_characters(table: Table) -> int:
    """With the title and labels beside every cell, and each text in every slot that it spans."""
    grid = table.grid
    lengths = np.fromiter(map(len, grid.texts), np.int64, len(grid)) * grid.row_spans * grid.column_spans
    for paths in (table.row_paths, table.column_paths):
        lengths += np.array([sum(map(len, path)) for path in paths.labels])[paths.of_cell]
    return int(lengths.sum()) + len(table.title) * len(grid)
