"""A run's cells, one source table at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tablemill.core.table import LabelPath
from tablemill.export.files import PATH_SEPARATOR

CELL_COLUMNS = (
    *("table_id", "page", "row_index", "column_index", "row_span", "role", "text", "number", "unit", "date"),
    *("row_labels", "column_labels", "canonical_row_labels", "canonical_column_labels"),
)
_KEPT = ["page", "row_index", "column_index", "row_span", "text", "number", "unit", "date"]
_ROLES = pa.array(["data", "row_label", "section"])
DATA, ROW_LABEL, SECTION = range(3)


class Origin(NamedTuple):
    """Where a table came from."""

    address: str
    sheet: str | None
    content_hash: str


class Labels(NamedTuple):
    printed: LabelPath
    canonical: LabelPath

    @property
    def whole(self) -> LabelPath:
        """Each label's name, or the label itself where it has none."""
        return tuple(name or text for text, name in zip(self.printed, self.canonical, strict=True))


class Column(NamedTuple):
    """A column under one head. A later head with other words makes another."""

    position: int  # its column_index
    labels: Labels


@dataclass(slots=True)
class SourceTable:
    """The data, row label and section cells of one table, by row and then by column."""

    table_id: str
    origin: Origin
    cells: pa.RecordBatch  # has the columns _KEPT, `role` as DATA, ROW_LABEL or SECTION, and `column`
    columns: dict[Column, int]  # to the number that stands in `column`
    rows: dict[int, Labels]  # by row_index, where the last label has a canonical name

    def array(self, column: str) -> np.ndarray:
        return self.cells[column].to_numpy(zero_copy_only=False)

    def column_names(self) -> dict[Column, str]:
        """The canonical names. Where two columns have the same, their other labels tell them apart."""
        named = [column for column in self.columns if any(column.labels.canonical)]
        paths = {column: tuple(filter(None, column.labels.canonical)) for column in named}
        claims = Counter(paths.values())
        return {
            column: PATH_SEPARATOR.join(path if claims[path] == 1 else column.labels.whole)
            for column, path in paths.items()
        }


def source_tables(batches: Iterable[pa.RecordBatch], origins: dict[str, Origin]) -> Iterator[SourceTable]:
    """The tables named in `origins`. A run writes each table's cells together and in order."""
    wanted = pa.array(list(origins), pa.string())
    pieces: list[SourceTable] = []
    for batch in batches:
        roles = pc.index_in(batch["role"], _ROLES)
        batch = batch.set_column(batch.schema.get_field_index("role"), "role", roles.cast(pa.int8()))
        batch = batch.filter(pc.and_(pc.is_in(batch["table_id"], wanted), pc.is_valid(roles)))
        runs = pc.run_end_encode(batch["table_id"])
        bounds = pairwise([0, *runs.run_ends.to_pylist()])
        for table_id, (start, end) in zip(runs.values.to_pylist(), bounds, strict=True):
            if pieces and pieces[0].table_id != table_id:
                yield _joined(pieces)
            columns = pieces[0].columns if pieces else {}
            pieces.append(_piece(table_id, origins[table_id], batch.slice(start, end - start), columns))
    if pieces:
        yield _joined(pieces)


def _piece(table_id: str, origin: Origin, cells: pa.RecordBatch, columns: dict[Column, int]) -> SourceTable:
    """Label paths are most of the bulk, so each is kept once for its row or column. Adds to `columns`."""
    paths = cells["canonical_row_labels"]
    is_named = np.zeros(len(cells), bool)
    is_named[pc.list_parent_indices(paths).to_numpy()[np.asarray(pc.not_equal(paths.flatten(), ""))]] = True
    named = np.flatnonzero(is_named & (cells["role"].to_numpy() == DATA))
    indexes, firsts = np.unique(cells["row_index"].to_numpy()[named], return_index=True)
    rows = zip(indexes.tolist(), _labels(cells, "row", named[firsts]), strict=True)
    return SourceTable(
        table_id,
        origin,
        cells.select([*_KEPT, "role"]).append_column("column", _column_numbers(cells, columns)),
        columns,
        {index: labels for index, labels in rows if labels.canonical[-1]},
    )


def _column_numbers(cells: pa.RecordBatch, columns: dict[Column, int]) -> pa.Array:
    positions = cells["column_index"].to_numpy()
    headings = pc.binary_join(cells["column_labels"], "\n").dictionary_encode().indices.to_numpy()
    pairs = pa.array(positions.astype(np.int64) << 32 | headings).dictionary_encode().indices.to_numpy()
    _, firsts = np.unique(pairs, return_index=True)
    found = map(Column, positions[firsts].tolist(), _labels(cells, "column", firsts))
    return pa.array([columns.setdefault(column, len(columns)) for column in found], pa.int32()).take(pairs)


def _labels(cells: pa.RecordBatch, axis: str, chosen: np.ndarray) -> Iterator[Labels]:
    printed, canonical = (
        map(tuple, cells[f"{kind}{axis}_labels"].take(chosen).to_pylist()) for kind in ("", "canonical_")
    )
    return map(Labels, printed, canonical)


def _joined(pieces: list[SourceTable]) -> SourceTable:
    """Empties `pieces`."""
    table = pieces[0]
    if len(pieces) > 1:
        table.cells = pa.concat_batches([piece.cells for piece in pieces])
        for piece in pieces[1:]:
            table.rows |= piece.rows
    pieces.clear()
    return table
