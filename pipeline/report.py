"""report.html: a run's metrics for people, with a few of its tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, takewhile
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from markupsafe import Markup
from pyarrow.parquet import ParquetFile

from pipeline.findings import Findings
from pipeline.parquet import batches, open_part
from tablemill.core.table import Cell
from tablemill.views.grid import HEAD_ROLES, Window, excerpt_html, preview_html
from tablemill.views.templates import render
from transforms.folder import OutputFolder

# The report must cost the same for any size of run, so samples come from the start of a few units.
UNITS_TRIED, UNITS_SAMPLED = 20, 3
CELLS_READ = 10_000  # from each
SAMPLES = 6
SAMPLE_ROWS, SAMPLE_COLUMNS = 10, 8
BYTES_SEARCHED = 128 * 2**20  # of cells, in each of the few units that are searched for doubted tables
DOUBTED_UNITS = 5
HEAD_ROWS, ROWS_AROUND, DOUBTED_COLUMNS = 3, 4, 15  # of a doubted table, that are shown

_CELL_COLUMNS = ["table_id", *Cell._fields]


class Sample(NamedTuple):
    document: dict[str, Any]  # its row of `documents`
    table: dict[str, Any]  # and of `tables`
    grid: Markup
    left_out: str


def report_html(metrics: dict[str, Any], folder: OutputFolder, units: Iterable[str]) -> bytes:
    """`metrics` are those of metrics.json, and `units` name the run's Parquet files."""
    units = sorted(units)
    findings = Findings.of(metrics, folder, units)
    of_units = (list(_samples(folder, unit)) for unit in units[:UNITS_TRIED])
    candidates = [sample for held in islice(filter(None, of_units), UNITS_SAMPLED) for sample in held]
    samples = [
        candidates[place] for place in _varied([(sample.document, sample.table) for sample in candidates])
    ]
    excerpts = dict(_excerpts(folder, metrics["doubted_examples"], findings.doubted_units))
    return render(
        "report.html", metrics=metrics, samples=samples, findings=findings, excerpts=excerpts
    ).encode()


def _excerpts(
    folder: OutputFolder, doubted: list[dict[str, Any]], units: dict[str, str]
) -> Iterator[tuple[str, Markup]]:
    """By table_id: the head of each doubted table, and the rows around its first doubt."""
    for unit in list(dict.fromkeys(units.values()))[:DOUBTED_UNITS]:
        examples = {row["table_id"]: row for row in doubted if units.get(row["doc_id"]) == unit}
        with open_part(folder, "cells", unit) as file:
            cells = pa.Table.from_batches(_cells_of(file, list(examples)))
        for table_id, example in examples.items():
            places = [tuple(place) for place in example.get("cells", [])]
            first = places[0][0] if places else 0
            near = range(max(first - ROWS_AROUND, 0), first + ROWS_AROUND + 1)
            row = pc.field("row_index")
            wanted = (pc.field("table_id") == table_id) & ((row < HEAD_ROWS) | row.isin(near))
            own = [Cell(**cell) for cell in cells.filter(wanted).select(Cell._fields).to_pylist()]
            if own and own[-1].row_index >= first:
                yield table_id, _excerpt(own, range(near.start, own[-1].row_index + 1), places)


def _cells_of(file: ParquetFile, table_ids: list[str]) -> Iterator[pa.RecordBatch]:
    searched = 0
    for batch in batches(file, _CELL_COLUMNS, CELLS_READ):
        yield batch.filter(pc.is_in(batch["table_id"], pa.array(table_ids)))
        if (searched := searched + batch.nbytes) > BYTES_SEARCHED:
            return


def _excerpt(cells: list[Cell], rows: range, doubted: list[tuple[int, ...]]) -> Markup:
    head = max((cell.row_index + 1 for cell in takewhile(lambda c: c.role in HEAD_ROLES, cells)), default=0)
    width = max([DOUBTED_COLUMNS, *(column + 1 for _, column in doubted[:1])])
    width = min(width, max(cell.column_index + cell.column_span for cell in cells))
    return excerpt_html(cells, [range(min(head, rows.start)), rows], width, doubted)


def _samples(folder: OutputFolder, unit: str) -> Iterator[Sample]:
    with open_part(folder, "cells", unit) as file:
        cells = next(batches(file, _CELL_COLUMNS, CELLS_READ), None)
    if not cells:
        return
    counts = {row["values"]: row["counts"] for row in cells["table_id"].value_counts().to_pylist()}
    starts = dict(zip(counts, accumulate(counts.values(), initial=0), strict=False))  # in order of appearance
    with open_part(folder, "tables", unit) as file:
        tables = next(file.iter_batches(len(counts), use_threads=False)).to_pylist()
    with open_part(folder, "documents", unit) as file:
        wanted = pa.array([table["doc_id"] for table in tables])
        read = batches(file, ["doc_id", "uri", "url", "format"])
        rows = [row for batch in read for row in batch.filter(pc.is_in(batch["doc_id"], wanted)).to_pylist()]
    documents = {row["doc_id"]: row for row in rows}
    pairs = [(documents[table["doc_id"]], table) for table in tables if table["table_id"] in counts]
    for place in _varied(pairs):
        document, table = pairs[place]
        own = cells.slice(starts[table["table_id"]], counts[table["table_id"]])
        window = Window(table["row_count"], table["column_count"], SAMPLE_ROWS, SAMPLE_COLUMNS)
        first = own.slice(0, SAMPLE_ROWS * table["column_count"]).select(Cell._fields).to_pylist()
        yield Sample(document, table, preview_html((Cell(**row) for row in first), window), window.left_out())


def _varied(pairs: list[tuple[dict[str, Any], dict[str, Any]]]) -> list[int]:
    """The places of a few tables: of different formats, types and documents, and otherwise at random."""
    seen: Counter[object] = Counter()
    ranks = []
    for place, (document, table) in sorted(enumerate(pairs), key=lambda item: item[1][1]["content_hash"]):
        kind = (document["format"], table["table_type"])
        ranks.append((seen[table["content_hash"]], seen[document["doc_id"]], seen[kind], place))
        seen.update([table["content_hash"], document["doc_id"], kind])
    return [place for *_, place in sorted(ranks)[:SAMPLES]]
