"""report.html: a run's metrics for people, with a few of its tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from markupsafe import Markup

from pipeline.parquet import open_part
from tablemill.core.table import Cell
from tablemill.views.grid import Window, preview_html
from tablemill.views.templates import render
from transforms.folder import OutputFolder

# The report must cost the same for any size of run, so samples come from the start of a few units.
UNITS_TRIED, UNITS_SAMPLED = 20, 3
CELLS_READ = 10_000  # from each
SAMPLES = 6
SAMPLE_ROWS, SAMPLE_COLUMNS = 10, 8


class Sample(NamedTuple):
    document: dict[str, Any]  # its row of `documents`
    table: dict[str, Any]  # and of `tables`
    grid: Markup
    left_out: str


def report_html(metrics: dict[str, Any], folder: OutputFolder, units: Iterable[str]) -> bytes:
    """`metrics` are those of metrics.json, and `units` name the run's Parquet files."""
    of_units = (list(_samples(folder, unit)) for unit in sorted(units)[:UNITS_TRIED])
    candidates = [sample for held in islice(filter(None, of_units), UNITS_SAMPLED) for sample in held]
    samples = [
        candidates[place] for place in _varied([(sample.document, sample.table) for sample in candidates])
    ]
    return render("report.html", metrics=metrics, samples=samples).encode()


def _samples(folder: OutputFolder, unit: str) -> Iterator[Sample]:
    with open_part(folder, "cells", unit) as file:
        cells = next(
            file.iter_batches(CELLS_READ, columns=["table_id", *Cell._fields], use_threads=False), None
        )
    if not cells:
        return
    counts = {row["values"]: row["counts"] for row in cells["table_id"].value_counts().to_pylist()}
    starts = dict(zip(counts, accumulate(counts.values(), initial=0), strict=False))  # in order of appearance
    with open_part(folder, "tables", unit) as file:
        tables = next(file.iter_batches(len(counts), use_threads=False)).to_pylist()
    with open_part(folder, "documents", unit) as file:
        wanted = pa.array([table["doc_id"] for table in tables])
        batches = file.iter_batches(columns=["doc_id", "uri", "url", "format"], use_threads=False)
        rows = [
            row for batch in batches for row in batch.filter(pc.is_in(batch["doc_id"], wanted)).to_pylist()
        ]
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
