"""A batch's Grids to rows and their metrics, in a child process. A failure is traced as in detect.py."""

from __future__ import annotations

import heapq
import time
from functools import lru_cache
from itertools import islice

from schemas.rows import DocumentRow, Rows, to_rows
from tablemill.core import ocr
from tablemill.core.errors import DocumentError
from tablemill.core.table import Table
from tablemill.labels import LabelModel
from tablemill.tables import build_all
from tablemill.workers.child import Child
from transforms.batch import Batch, Settings
from transforms.detect import Detected, unpickle
from transforms.tally import DOUBTED_KEPT, SLOWEST_KEPT, Tally


def extract(child: Child, batch: Batch[list[Detected]], settings: Settings) -> Batch[list[Rows]]:
    tally = Tally().add(batch.tally)
    rows = []
    for part, part_tally in _extract_in(child, batch.content, batch.model) if batch.content else []:
        rows.append(part)
        tally.add(part_tally)
    return Batch(rows, batch.size_bytes, batch.step, tally)


def warm_up(child: Child) -> None:
    """Have the child load the code of both stages."""
    child.call(_count, [])


def _extract_in(child: Child, items: list[Detected], model: str) -> list[tuple[Rows, Tally]]:
    try:
        return [child.call(_extract_all, items, model)]
    except DocumentError as error:
        if len(items) == 1:
            return [_extract_all([Detected(items[0].row.failed(error), error.cause)], model)]
    return [part for item in items for part in _extract_in(child, [item], model)]


@lru_cache(maxsize=2)
def _load_model(text: str) -> LabelModel:
    return LabelModel.from_json(text)


def _extract_all(items: list[Detected], model: str) -> tuple[Rows, Tally]:
    started = time.process_time()
    documents = _with_tables(items, model)
    rows = to_rows(documents)
    tally = _count([item._replace(row=row) for item, (row, _) in zip(items, documents, strict=True)])
    for row, tables in documents:
        for position, table in enumerate(tables):
            tally.labels.add(table)
            tally.counts["tables/by_ocr"] += table.grid.by_ocr
            if doubts := table.doubts:
                tally.counts["tables/doubted"] += 1
                about = {"table_id": f"{row.doc_id}-{position}", "title": table.title[:200], "doubts": doubts}
                tally.doubted.append(_example(row) | about | {"cells": _doubted_cells(table)})
    tally.counts["cells"] += rows.cell_count
    tally.spend("extract", time.process_time() - started)
    return rows, tally


def _with_tables(items: list[Detected], model: str) -> list[tuple[DocumentRow, list[Table]]]:
    """Tables are built together, so the time that takes is shared out by the size of each Reading."""
    pickled = [item.reading for item in items if item.reading]
    started = time.process_time()
    built = iter(build_all(list(map(unpickle, pickled)), _load_model(model)) if pickled else [])
    rate = (time.process_time() - started) / (sum(map(len, pickled)) or 1)
    documents = []
    for row, _, reading, _ in items:
        tables = next(built) if reading else []
        if reading:
            row = row._replace(table_count=len(tables), seconds=row.seconds + rate * len(reading))
        documents.append((row, tables))
    return documents


def _count(items: list[Detected]) -> Tally:
    rows = [item.row for item in items]
    tally = Tally(
        slowest=[_example(row) for row in heapq.nlargest(SLOWEST_KEPT, rows, lambda row: row.seconds)]
    )
    counts = tally.counts
    for row, cause, *_ in items:
        counts["documents/total"] += 1
        counts[f"documents/by_status/{row.status}"] += 1
        counts[f"documents/by_format/{row.format or 'unknown'}/{row.status}"] += 1
        counts["documents/bytes"] += row.size_bytes or 0
        counts["documents/with_tables"] += row.table_count > 0
        counts["tables/kept"] += row.table_count
        counts["documents/left_for_ocr"] += ocr.NOT_INSTALLED in (row.reason or "")
        if row.page_count:
            counts["pages/total"] += row.page_count
            counts["pages/without_text"] += row.pages_without_text or 0
        if cause:
            counts[f"documents/by_cause/{cause}"] += 1
            tally.failures.setdefault(cause, []).append(_example(row))
    return tally


def _example(row: DocumentRow) -> dict[str, object]:
    names = "doc_id uri archive_offset url format size_bytes status reason table_count".split()
    return {name: getattr(row, name) for name in names} | {"seconds": round(row.seconds, 4)}


def _doubted_cells(table: Table) -> list[list[int]]:
    """The row and column of the first few, for the report to mark."""
    grid = table.grid
    cells = (cell for cell, doubt in enumerate(grid.cell_doubts) if doubt)
    return [[int(grid.rows[cell]), int(grid.columns[cell])] for cell in islice(cells, DOUBTED_KEPT)]
