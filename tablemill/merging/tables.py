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

from tablemill.core.table import PATH_SEPARATOR, LabelPath

_KEPT = [
    *("page", "row_index", "column_index", "row_span", "text", "number", "date"),
    *("value", "value_unit", "period", "is_total"),
]
_PATHS = ("row_labels", "column_labels", "canonical_row_labels", "canonical_column_labels")
CELL_COLUMNS = ("table_id", "role", "unit", *_KEPT, *_PATHS)
_ROLES = pa.array(["data", "row_label", "section"])
_DASHES = pa.array(["-", "--", "–", "—", "−"])
DATA, ROW_LABEL, SECTION = range(3)


class Origin(NamedTuple):
    """Where a table came from."""

    address: str
    sheet: str | None
    content_hash: str
    hidden: str = ""  # what the reader of its document left out as hidden
    doubts: tuple[str, ...] = ()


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

    def has(self, column: str) -> np.ndarray:
        return self.cells[column].is_valid().to_numpy(zero_copy_only=False)

    def has_digits(self) -> np.ndarray:
        return pc.match_substring_regex(self.cells["text"], r"\d").to_numpy(zero_copy_only=False)

    def is_dash(self) -> np.ndarray:
        """It stands for nothing, as a blank does."""
        return pc.is_in(self.cells["text"], _DASHES).to_numpy(zero_copy_only=False)

    def texts(self, cells: np.ndarray) -> list[str]:
        """With "" for -1."""
        return self.cells["text"].take(pa.array(cells, mask=cells < 0)).fill_null("").to_pylist()

    def add_cells(self, given: dict[str, pa.Array]) -> np.ndarray:
        """Appends cells that stand in no row, and gives their indexes."""
        start, count = len(self.cells), len(given["text"])
        given = {"row_index": np.full(count, np.iinfo(np.int32).max), "role": [DATA] * count, **given}
        columns = [given.get(field.name, pa.nulls(count, field.type)) for field in self.cells.schema]
        self.cells = pa.concat_batches([self.cells, pa.record_batch(columns, self.cells.schema)])
        return np.arange(start, start + count)

    def dissolve_sections(self) -> None:
        """Makes each section cell a plain cell of the column in which it begins."""
        roles, columns, positions = (
            self.array("role"),
            self.array("column").copy(),
            self.array("column_index"),
        )
        at_position = dict(
            zip(positions[roles != SECTION].tolist(), columns[roles != SECTION].tolist(), strict=True)
        )
        for cell in np.flatnonzero(roles == SECTION).tolist():
            columns[cell] = at_position.get(positions[cell], columns[cell])
        for name, values in (("role", np.where(roles == SECTION, ROW_LABEL, roles)), ("column", columns)):
            at = self.cells.schema.get_field_index(name)
            self.cells = self.cells.set_column(at, name, pa.array(values, self.cells[name].type))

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
        batch = batch if "value" in batch.schema.names else _with_facts(batch)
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


def _with_facts(cells: pa.RecordBatch) -> pa.RecordBatch:
    """Release 0.1 wrote numbers as they are printed, and nothing of scale, period or totals."""
    added = {
        "value": cells["number"],
        "value_unit": cells["unit"],
        "period": pa.nulls(len(cells), pa.string()),
    }
    for name, column in (added | {"is_total": pa.nulls(len(cells), pa.bool_())}).items():
        cells = cells.append_column(name, column)
    return cells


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
