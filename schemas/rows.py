"""Documents and Tables as rows of the output. A call costs far more than a row, so give it many."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.arrow import CELLS, COUNT, DOCUMENTS, RECTANGLE, TABLES, TEXT, TEXTS
from tablemill.core.columns import PackedTexts, encoded
from tablemill.core.errors import DocumentError
from tablemill.core.grid import Grid
from tablemill.core.limits import check_expanded
from tablemill.core.table import BOX_DECIMALS, ROLE_NAMES, Table, column_letters

ID_BYTES = 12  # no collision is to be expected among a trillion documents
CHUNK_CELLS = 2**16
COMPRESSED_FROM_CELLS = 500_000  # two processes hold the rows for a while, at 90 bytes a cell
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
    cell_count: int
    # Each has the cells' own columns and their places in `tables` and `_paths`, and the bounds of its slices.
    _chunks: list[tuple[pa.RecordBatch | pa.Buffer, list[int]]]
    _paths: pa.RecordBatch

    def cells(self) -> Iterator[pa.RecordBatch]:
        """The rows of CELLS, in slices of a bounded size."""
        tables = self.tables.select(["table_id", "doc_id", "table_type", "run_id"])
        for held, bounds in self._chunks:
            chunk = held if isinstance(held, pa.RecordBatch) else _decompressed(held)
            for start, end in pairwise(bounds):
                cells = chunk.slice(start, end - start)
                columns = _columns(cells) | _columns(tables.take(cells["table"]))
                columns["role"] = _ROLES.take(cells["role"])
                columns["address"] = _addresses(cells["sheet_row"], cells["sheet_column"])
                for axis in ("row", "column"):
                    paths = self._paths.take(cells[f"{axis}_path"])
                    columns[f"{axis}_labels"], columns[f"canonical_{axis}_labels"] = paths.columns
                yield pa.record_batch([columns[field.name].cast(field.type) for field in CELLS], schema=CELLS)


class _Piece(NamedTuple):
    """Some of a table's cells."""

    table: Table
    cells: slice
    place: int  # of the table, among all
    first_row_path: int
    first_column_path: int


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
    paths, first_paths = _paths(tables)
    path_bytes, count, size, chunks = _path_bytes(paths), sum(len(table.grid) for table in tables), 0, []
    for pieces in _in_chunks(tables, first_paths):
        columns = _own_columns(pieces)
        ends = (
            path_bytes[columns["row_path"]] + path_bytes[columns["column_path"]] + FIXED_CELL_BYTES
        ).cumsum()
        check_expanded(size := size + ends[-1])
        bounds = sorted({*np.searchsorted(ends, np.arange(0, ends[-1], SLICE_BYTES)).tolist(), len(ends)})
        chunk = pa.record_batch(columns)
        chunks.append((chunk if count < COMPRESSED_FROM_CELLS else _compressed(chunk), bounds))
    document_rows = _record_batch([document for document, _ in documents], DOCUMENTS)
    return Rows(document_rows, _record_batch(table_rows, TABLES), count, chunks, paths)


def _in_chunks(tables: Sequence[Table], first_paths: list[int]) -> Iterator[list[_Piece]]:
    """Many small tables together, or a large one a part at a time."""
    pieces, count = [], 0
    for place, table in enumerate(tables):
        for start in range(0, len(table.grid), CHUNK_CELLS):
            cells = slice(start, min(start + CHUNK_CELLS, len(table.grid)))
            pieces.append(_Piece(table, cells, place, *first_paths[2 * place : 2 * place + 2]))
            if (count := count + cells.stop - start) >= CHUNK_CELLS:
                yield pieces
                pieces, count = [], 0
    if pieces:
        yield pieces


def _compressed(chunk: pa.RecordBatch) -> pa.Buffer:
    sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, chunk.schema, options=options) as writer:
        writer.write_batch(chunk)
    return sink.getvalue()


def _decompressed(held: pa.Buffer) -> pa.RecordBatch:
    return pa.ipc.open_stream(held, options=pa.ipc.IpcReadOptions(use_threads=False)).read_next_batch()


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
    digest = hashlib.sha256()
    for number, lines in enumerate(encoded(grid.texts)):
        digest.update(b"\0" * (number > 0) + lines[:-1].replace(b"\n", b"\0"))
    for places in (grid.rows, grid.columns, grid.row_spans, grid.column_spans):
        digest.update(np.ascontiguousarray(places, "<i4").data)
    return digest.hexdigest()[: 2 * ID_BYTES]


def _own_columns(pieces: list[_Piece]) -> dict[str, Any]:
    lengths = [piece.cells.stop - piece.cells.start for piece in pieces]

    def parts(name: str) -> list[Any]:
        """Of the column that a Table has under this dotted name."""
        column_of = attrgetter(name)
        return [column_of(piece.table)[piece.cells] for piece in pieces]

    def joined(name: str) -> np.ndarray:
        return np.concatenate(parts(name))

    def each(numbers: Sequence[int]) -> np.ndarray:
        return np.repeat(np.array(numbers, np.int32), lengths)

    def coded(name: str) -> pa.Array:
        texts = [attrgetter(f"{name}.texts")(piece.table) for piece in pieces]
        places = joined(f"{name}.of_cell") + each([0, *accumulate(map(len, texts))][:-1])
        return pa.DictionaryArray.from_arrays(places, _array(list(chain.from_iterable(texts)), TEXT))

    def optional(name: str) -> pa.Array:
        """With null for an empty string. Often there is nothing else."""
        if not any(map(any, lists := parts(name))):
            return pa.nulls(sum(lengths))
        return _array([text or None for text in chain.from_iterable(lists)], TEXT)

    pages, numbers, values = joined("grid.pages"), joined("values.numbers"), joined("facts.values")
    return {
        "table": each([piece.place for piece in pieces]),
        "page": pa.array(pages, mask=pages == 0),
        "row_index": joined("grid.rows"),
        "column_index": joined("grid.columns"),
        "row_span": joined("grid.row_spans"),
        "column_span": joined("grid.column_spans"),
        "role": joined("roles"),
        "text": _texts(pieces),
        "marks": optional("grid.marks"),
        "number": pa.array(numbers, mask=np.isnan(numbers)),
        "unit": optional("values.units"),
        "date": pa.array(joined("values.dates")),
        "link": optional("grid.links"),
        "value": pa.array(values, mask=np.isnan(values)),
        "value_unit": coded("facts.units"),
        "period": coded("facts.periods"),
        "is_total": joined("facts.is_total"),
        "box": _boxes(parts("grid.cell_boxes")),
        "sheet_row": joined("grid.sheet_rows"),
        "sheet_column": joined("grid.sheet_columns"),
        "row_path": joined("row_paths.of_cell") + each([piece.first_row_path for piece in pieces]),
        "column_path": joined("column_paths.of_cell") + each([piece.first_column_path for piece in pieces]),
    }


def _texts(pieces: list[_Piece]) -> pa.Array:
    texts, cells = pieces[0].table.grid.texts, pieces[0].cells
    if len(pieces) == 1 and isinstance(texts, PackedTexts):
        return pa.StringArray.from_buffers(cells.stop - cells.start, *map(pa.py_buffer, texts.bare(cells)))
    return _array([text for piece in pieces for text in piece.table.grid.texts[piece.cells]], TEXT)


def _boxes(parts: list[Any]) -> pa.Array:
    if not any(map(any, parts)):
        return pa.nulls(sum(map(len, parts)))
    boxes = [box or _NO_BOX for part in parts for box in part]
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


def _paths(tables: Sequence[Table]) -> tuple[pa.RecordBatch, list[int]]:
    """All the label paths, and where those of each table's rows, and then of its columns, begin."""
    axes = [axis for table in tables for axis in (table.row_paths, table.column_paths)]
    paths = {
        "labels": _array(list(chain.from_iterable(axis.labels for axis in axes)), TEXTS),
        "canonical": _array(list(chain.from_iterable(axis.canonical for axis in axes)), TEXTS),
    }
    return pa.record_batch(paths), [0, *accumulate(len(axis.labels) for axis in axes)]


def _path_bytes(paths: pa.RecordBatch) -> np.ndarray:
    labels = paths["labels"]
    # Each label takes its bytes, its offset and that of its canonical name.
    ends = np.concatenate([[0], np.cumsum(pc.binary_length(labels.values).cast(COUNT).to_numpy() + 8)])
    return np.diff(ends[labels.offsets.to_numpy()])


def _record_batch(rows: Sequence[tuple[Any, ...]], schema: pa.Schema) -> pa.RecordBatch:
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    arrays = [_array(column, kind) for column, kind in zip(columns, schema.types, strict=True)]
    return pa.record_batch(arrays, schema=schema)


def _columns(batch: pa.RecordBatch) -> dict[str, pa.Array]:
    return dict(zip(batch.schema.names, batch.columns, strict=True))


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
