"""Batches of rows to a work unit's Parquet files."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import apache_beam as beam
import pyarrow as pa
import pyarrow.parquet as pq
from apache_beam.transforms.window import GlobalWindows

from schemas.arrow import SCHEMAS
from schemas.rows import Rows
from transforms.batch import ABANDONED, READ, REUSED, Batch
from transforms.folder import OutputFolder, marker, part
from transforms.progress import progress
from transforms.tally import Tally

ROW_GROUP_BYTES = 64 * 2**20  # in memory; BigQuery advises at least 16 MiB
DICTIONARY_BYTES = 2**16  # past this a column's values seldom repeat, and zstd alone is smaller and quicker


class Result(NamedTuple):
    unit: str
    outcome: str
    tally: Tally


class _Part(NamedTuple):
    """Consecutive batches of a unit that one writer could not commit."""

    number: int  # of the first
    rows: list[tuple[str, pa.RecordBatch]]  # with their tables' names
    tally: Tally
    outcome: str


class WriteParquet(beam.PTransform):
    """Batches to one Result for each unit, whose files are then in place.

    Where the steps before it are fused, a unit's batches come together and in order, and only its Result is
    shuffled. No runner promises that, so any other batches are shuffled too, and written afterwards.
    """

    def __init__(self, folder: OutputFolder) -> None:
        super().__init__()
        self._folder = folder

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return (
            batches
            | "WriteInOrder" >> beam.ParDo(_WriteInOrder(self._folder)).with_output_types(tuple[str, Any])
            | "ByUnit" >> beam.GroupByKey()
            | "WriteTheRest" >> beam.Map(_write_the_rest, self._folder)
        )


class _WriteInOrder(beam.DoFn):
    def __init__(self, folder: OutputFolder) -> None:
        self._folder = folder

    def start_bundle(self) -> None:
        self._open: _UnitWriter | None = None
        self._due = 0  # the number of the open unit's next batch

    def process(self, batch: Any) -> Iterator[Any]:
        unit, number, _, outcome = batch.step
        _show(batch)
        if outcome == REUSED:
            yield unit, Result(unit, REUSED, batch.tally)
            return
        if number == 0 and not self._open:
            self._open, self._due = _UnitWriter(self._folder, unit), 0
        if not self._open or (self._open.unit, self._due) != (unit, number):
            yield unit, _Part(number, list(_named_rows(batch.content)), batch.tally, outcome)
            return
        self._open.add(_named_rows(batch.content), batch.tally)
        self._due += 1
        if outcome:
            writer, self._open = self._open, None
            yield unit, writer.finish(outcome)

    def finish_bundle(self) -> Iterator[Any]:
        if self._open:
            yield GlobalWindows.windowed_value((self._open.unit, self._open.taken_back()))


def _write_the_rest(group: Any, folder: OutputFolder) -> Any:
    unit, parts = group[0], list(group[1])
    if isinstance(parts[0], Result):
        return parts[0]
    parts.sort(key=lambda part: part.number)
    writer = _UnitWriter(folder, unit)
    for each in parts:
        writer.add(each.rows, each.tally)
    return writer.finish(parts[-1].outcome)


def _named_rows(content: list[Rows]) -> Iterator[tuple[str, pa.RecordBatch]]:
    for rows in content:
        yield "documents", rows.documents
        yield "tables", rows.tables
        yield from (("cells", cells) for cells in rows.cells())


def _show(batch: Batch[Any]) -> None:
    shown = progress()
    shown.weight += batch.step.weight if batch.step else 0
    shown.documents += batch.tally.counts["documents/total"]
    shown.tables += batch.tally.counts["tables/kept"]


class _UnitWriter:
    """Stages a unit's three files, and at the end publishes them and then its marker."""

    def __init__(self, folder: OutputFolder, unit: str) -> None:
        self._folder, self.unit = folder, unit
        self._files = {table: _ParquetFile(folder, schema) for table, schema in SCHEMAS.items()}
        self._tally = Tally()

    def add(self, rows: Iterable[tuple[str, pa.RecordBatch]], tally: Tally) -> None:
        started = time.thread_time()
        for table, some in rows:
            self._files[table].add(some)
        self._tally.add(tally).spend("write", time.thread_time() - started)

    def taken_back(self) -> _Part:
        """All that was added, for another writer to finish."""
        rows = []
        for table, file in self._files.items():
            file.close()
            with file.staged:
                rows += [
                    (table, some) for some in pq.read_table(file.staged, schema=SCHEMAS[table]).to_batches()
                ]
        return _Part(0, rows, self._tally, "")

    def finish(self, outcome: str) -> Result:
        started = time.thread_time()
        for file in self._files.values():
            file.close()
        if outcome == ABANDONED:
            for file in self._files.values():
                file.staged.close()
            return Result(self.unit, outcome, Tally(unavailable=self._tally.unavailable))
        self._folder.delete(marker(self.unit))  # an earlier one must not vouch for a mix of old and new
        for table, file in self._files.items():
            self._tally.counts[f"output_bytes/{table}"] += file.staged.tell()
            self._folder.publish(file.staged, part(table, self.unit))
        self._tally.spend("write", time.thread_time() - started)
        self._folder.write_json(marker(self.unit), {"final": outcome == READ, **self._tally.to_dict()})
        return Result(self.unit, outcome, self._tally)


class _ParquetFile:
    def __init__(self, folder: OutputFolder, schema: pa.Schema) -> None:
        self.staged = folder.stage()
        self._writer = pq.ParquetWriter(
            self.staged, schema, compression="zstd", dictionary_pagesize_limit=DICTIONARY_BYTES
        )
        self._waiting: list[pa.RecordBatch] = []
        self._waiting_bytes = 0

    def add(self, rows: pa.RecordBatch) -> None:
        if rows.num_rows:
            self._waiting.append(rows)
            self._waiting_bytes += rows.get_total_buffer_size()
        if self._waiting_bytes >= ROW_GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._writer.close()

    def _flush(self) -> None:
        if self._waiting:
            self._writer.write_table(pa.Table.from_batches(self._waiting))
        self._waiting, self._waiting_bytes = [], 0
