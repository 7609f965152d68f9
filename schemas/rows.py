"""Documents and Tables as rows of the output. A call costs far more than a row, so give it many."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.arrow import CELLS, COUNT, DOCUMENTS, RECTANGLE, TABLES, TEXT, TEXTS
from tablemill.core.errors import DocumentError
from tablemill.core.grid import Grid
from tablemill.core.limits import check_expanded
from tablemill.core.table import BOX_DECIMALS, ROLE_NAMES, Coded, Paths, Table, column_letters

ID_BYTES = 12  # no collision is to be expected among a trillion documents
SLICE_BYTES = 16 * 2**20
FIXED_CELL_BYTES = 200  # ids, numbers and offsets


class DocumentRow(NamedTuple):
    """The columns of DOCUMENTS, in order."""

    doc_id: str
    uri: str
    archive_offset: int | None = None
    url: str | None = None
    fetched_at: datetime | None = None
    format: str | None = None
    size_bytes: int | None = None
    sha256: str | None = None
    status: str = "ok"
    reason: str | None = None
    page_count: int | None = None
    pages_without_text: int | None = None
    table_count: int = 0
    seconds: float = 0.0
    run_id: str = ""

    def failed(self, error: DocumentError) -> DocumentRow:
        status = "skipped" if error.cause in ("empty", "unsupported") else "error"
        return self._replace(status=status, reason=str(error), table_count=0)


@dataclass(slots=True)
class Rows:
    """The output for some documents. Cells are held compactly, with each id and label path once."""

    documents: pa.RecordBatch
    tables: pa.RecordBatch
    _cells: pa.RecordBatch  # the cells' own columns, and their places in `tables` and `_paths`
    _paths: pa.RecordBatch
    _slice_bounds: list[int]

    @property
    def cell_count(self) -> int:
        return self._cells.num_rows

    def cells(self) -> Iterator[pa.RecordBatch]:
        """The rows of CELLS, in slices of a bounded size."""
        tables = self.tables.select(["table_id", "doc_id", "table_type", "run_id"])
        for start, end in pairwise(self._slice_bounds):
            cells = self._cells.slice(start, end - start)
            columns = _columns(cells) | _columns(tables.take(cells["table"]))
            columns["role"] = _ROLES.take(cells["role"])
            columns["address"] = _addresses(cells["sheet_row"], cells["sheet_column"])
            for axis in ("row", "column"):
                paths = self._paths.take(cells[f"{axis}_path"])
                columns[f"{axis}_labels"], columns[f"canonical_{axis}_labels"] = paths.columns
            yield pa.record_batch([columns[field.name].cast(field.type) for field in CELLS], schema=CELLS)


_ROLES = pa.array(ROLE_NAMES, TEXT)
_NO_BOX = (np.nan,) * 4


def stable_id(*parts: object) -> str:
    text = "\0".join(map(str, parts))
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[: 2 * ID_BYTES]


def to_rows(documents: Sequence[tuple[DocumentRow, Sequence[Table]]]) -> Rows:
    tables = [table for _, found in documents for table in found]
    table_rows = [
        _table_row(table, index, document)
        for document, found in documents
        for index, table in enumerate(found)
    ]
    paths, row_paths, column_paths = _paths(tables)
    bounds = _slice_bounds(paths, row_paths, column_paths)
    cells = _own_columns(tables) | {"row_path": row_paths, "column_path": column_paths}
    return Rows(
        _record_batch([document for document, _ in documents], DOCUMENTS),
        _record_batch(table_rows, TABLES),
        pa.record_batch(cells),
        paths,
        bounds,
    )


def _table_row(table: Table, index: int, document: DocumentRow) -> tuple[Any, ...]:
    grid = table.grid
    pages = [box.page for box in grid.boxes] or [page for page in grid.pages[:1].tolist() if page]  # a slide
    return (
        f"{document.doc_id}-{index}",
        document.doc_id,
        grid.source_index,
        grid.sheet,
        min(pages, default=None),
        max(pages, default=None),
        grid.boxes,
        table.title or None,
        table.notes,
        grid.row_count,
        grid.column_count,
        grid.confidence,
        table.table_type,
        _content_hash(grid),
        table.context,
        table.doubts,
        grid.by_ocr,
        document.run_id,
    )


def _content_hash(grid: Grid) -> str:
    digest = hashlib.sha256("\0".join(grid.texts).encode(errors="replace"))
    places = np.concatenate([grid.rows, grid.columns, grid.row_spans, grid.column_spans], dtype="<i4")
    digest.update(places.data)
    return digest.hexdigest()[: 2 * ID_BYTES]


def _own_columns(tables: Sequence[Table]) -> dict[str, Any]:
    grids, values = [table.grid for table in tables], [table.values for table in tables]
    pages = _join((grid.pages for grid in grids), np.int32)
    numbers = _join((value.numbers for value in values), np.float64)
    facts = [table.facts for table in tables]
    scaled = _join((each.values for each in facts), np.float64)
    return {
        "table": np.repeat(np.arange(len(grids), dtype=np.int32), [len(grid) for grid in grids]),
        "page": pa.array(pages, mask=pages == 0),
        "row_index": _join((grid.rows for grid in grids), np.int32),
        "column_index": _join((grid.columns for grid in grids), np.int32),
        "row_span": _join((grid.row_spans for grid in grids), np.int32),
        "column_span": _join((grid.column_spans for grid in grids), np.int32),
        "role": _join((table.roles for table in tables), np.int8),
        "text": _array(list(chain.from_iterable(grid.texts for grid in grids)), TEXT),
        "marks": _optional([grid.marks for grid in grids]),
        "number": pa.array(numbers, mask=np.isnan(numbers)),
        "unit": _optional([value.units for value in values]),
        "date": pa.array(_join((value.dates for value in values), "datetime64[D]")),
        "link": _optional([grid.links for grid in grids]),
        "value": pa.array(scaled, mask=np.isnan(scaled)),
        "value_unit": _dictionary([each.units for each in facts]),
        "period": _dictionary([each.periods for each in facts]),
        "is_total": _join((each.is_total for each in facts), bool),
        "box": _boxes(grids),
        "sheet_row": _join((grid.sheet_rows for grid in grids), np.int32),
        "sheet_column": _join((grid.sheet_columns for grid in grids), np.int32),
    }


def _dictionary(parts: Sequence[Coded]) -> pa.Array:
    starts = np.cumsum([0, *(len(part.texts) for part in parts)], dtype=np.int32)[:-1]
    places = _join((part.of_cell for part in parts), np.int32)
    places = places + np.repeat(starts, [len(part.of_cell) for part in parts])
    return pa.DictionaryArray.from_arrays(
        places, _array([text for part in parts for text in part.texts], TEXT)
    )


def _boxes(grids: Sequence[Grid]) -> pa.Array:
    if not any(any(grid.cell_boxes) for grid in grids):
        return pa.nulls(sum(map(len, grids)))
    boxes = [box or _NO_BOX for grid in grids for box in grid.cell_boxes]
    sides = (
        np.fromiter(chain.from_iterable(boxes), float, 4 * len(boxes)).reshape(-1, 4).T.round(BOX_DECIMALS)
    )
    return pa.StructArray.from_arrays(list(sides), fields=list(RECTANGLE), mask=pa.array(np.isnan(sides[0])))


def _addresses(rows: pa.Array, columns: pa.Array) -> pa.Array:
    last = pc.max(columns).as_py()
    if not last:
        return pa.nulls(len(rows), TEXT)
    letters = pa.array([None, *map(column_letters, range(1, last + 1))], TEXT)
    return pc.binary_join_element_wise(letters.take(columns), rows.cast(TEXT), "")


def _paths(tables: Sequence[Table]) -> tuple[pa.RecordBatch, np.ndarray, np.ndarray]:
    """All the label paths, and each cell's row path and column path as places among them."""
    axes: list[Paths] = [table.row_paths for table in tables] + [table.column_paths for table in tables]
    starts = np.cumsum([0, *(len(axis.labels) for axis in axes)], dtype=np.int32)[:-1]
    places = _join((axis.of_cell for axis in axes), np.int32)
    places += np.repeat(starts, [len(axis.of_cell) for axis in axes])
    paths = {
        "labels": _array(list(chain.from_iterable(axis.labels for axis in axes)), TEXTS),
        "canonical": _array(list(chain.from_iterable(axis.canonical for axis in axes)), TEXTS),
    }
    row_paths, column_paths = np.split(places, 2)
    return pa.record_batch(paths), row_paths, column_paths


def _slice_bounds(paths: pa.RecordBatch, row_paths: np.ndarray, column_paths: np.ndarray) -> list[int]:
    labels = paths["labels"]
    # Each label takes its bytes, its offset and that of its canonical name.
    ends = np.concatenate([[0], np.cumsum(pc.binary_length(labels.values).cast(COUNT).to_numpy() + 8)])
    path_bytes = np.diff(ends[labels.offsets.to_numpy()])
    sizes = (path_bytes + FIXED_CELL_BYTES)[row_paths]
    sizes += path_bytes[column_paths]
    np.cumsum(sizes, out=sizes)
    total = sizes[-1] if len(sizes) else 0
    check_expanded(total)
    return sorted({0, *np.searchsorted(sizes, np.arange(0, total, SLICE_BYTES)).tolist(), len(sizes)})


def _record_batch(rows: Sequence[tuple[Any, ...]], schema: pa.Schema) -> pa.RecordBatch:
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    arrays = [_array(column, kind) for column, kind in zip(columns, schema.types, strict=True)]
    return pa.record_batch(arrays, schema=schema)


def _columns(batch: pa.RecordBatch) -> dict[str, pa.Array]:
    return dict(zip(batch.schema.names, batch.columns, strict=True))


def _join(arrays: Iterable[np.ndarray], dtype: Any) -> np.ndarray:
    parts = list(arrays) or [np.empty(0, dtype)]
    if len(parts) == 1:  # as a very large table is, which is then not copied
        return np.asarray(parts[0], dtype)
    return np.concatenate(parts, dtype=dtype)


def _optional(lists: Sequence[Sequence[str | None]]) -> pa.Array:
    """With null for an empty string. Often there is nothing else."""
    if not any(map(any, lists)):
        return pa.nulls(sum(map(len, lists)), TEXT)
    return _array([text or None for text in chain.from_iterable(lists)], TEXT)


def _array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        return pa.array(_encodable(values), kind)


def _encodable(value: Any) -> Any:
    """Lone surrogates, from a broken font or file name, have no UTF-8 form."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value and [_encodable(item) for item in value]
