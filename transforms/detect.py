"""A batch's bytes to Grids, in a child process.

A batch goes in one call. If that fails, each document gets a call of its own, which finds the one at fault.
"""

from __future__ import annotations

import contextlib
import hashlib
import io
import pickle
import time
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from zlib_ng import gzip_ng

from schemas.rows import DocumentRow, stable_id
from tablemill.archives import Document
from tablemill.archives.stream import GZIP_MAGIC
from tablemill.core.errors import DocumentError
from tablemill.core.formats import sniff
from tablemill.core.layouts import Template
from tablemill.core.reading import Reading, ReadOptions
from tablemill.engine import has_second_reader, read_in, with_soft_limit
from tablemill.labels import LabelModel
from tablemill.readers.documents import read_document
from tablemill.readers.html.prefilter import without_tables
from tablemill.workers.child import Child
from transforms.batch import BATCH_BYTES, Batch, Settings
from transforms.tally import Tally

COMPRESSED_FROM_BYTES = 16 * 2**20  # both processes hold a pickled Reading while its tables are built


class Detected(NamedTuple):
    """A document after detection. Its Reading stays pickled, since only another child will open it."""

    row: DocumentRow
    cause: str = ""  # of its failure, or of its first loss
    reading: bytes = b""  # empty when it has no table
    rejected_count: int = 0


Screened = Document | Detected  # still to be read, or settled already


def screen(document: Document, run_id: str) -> Screened:
    """Settle a page that has no table on the spot: sending it to a child would cost more than looking."""
    started = time.thread_time()
    if document.loss or len(document.data) > BATCH_BYTES or sniff(document.data) != "html":
        return document
    if (reading := without_tables(document.data)) is None:
        return document
    return _detected(document, run_id, reading, time.thread_time() - started)


def detect(child: Child, batch: Batch[list[Screened]], settings: Settings) -> Batch[list[Detected]]:
    settings = replace(settings, options=replace(settings.options, layouts=_layouts_of(batch.model)))
    fresh = _detect_in(child, [item for item in batch.content if isinstance(item, Document)], settings)
    tally = Tally().add(batch.tally)
    tally.counts["tables/rejected"] += sum(item.rejected_count for item in fresh)
    tally.spend("detect", sum(item.row.seconds for item in fresh))
    remaining = iter(fresh)
    found = [next(remaining) if isinstance(item, Document) else item for item in batch.content]
    return Batch(found, sum(len(item.reading) for item in fresh), batch.step, tally, batch.model)


@lru_cache(maxsize=2)
def _layouts_of(model: str) -> tuple[Template, ...]:
    return LabelModel.from_json(model).layouts if model else ()  # a reused unit's empty batch has none


def _detect_in(child: Child, documents: list[Document], settings: Settings) -> list[Detected]:
    if len(documents) > 1:
        with contextlib.suppress(DocumentError):
            return child.call(
                _detect_all, settings.run_id, documents, with_soft_limit(settings.options, child)
            )
    return [_detect_alone(child, document, settings) for document in documents]


def _detect_alone(child: Child, document: Document, settings: Settings) -> Detected:
    started = time.monotonic()
    try:
        return read_in(child, partial(_detect_one, settings.run_id), document, settings.options)
    except DocumentError as error:
        return _failed(document, settings.run_id, error, time.monotonic() - started)


def _detect_all(run_id: str, documents: list[Document], options: ReadOptions) -> list[Detected]:
    return [_detect_one(run_id, document, options) for document in documents]


def _detect_one(run_id: str, document: Document, options: ReadOptions) -> Detected:
    started = time.process_time()
    try:
        reading = read_document(document, options)
    except DocumentError as error:
        if has_second_reader(error, document, options):
            raise
        return _failed(document, run_id, error, time.process_time() - started)
    return _detected(document, run_id, reading, time.process_time() - started)


def _pickle(reading: Reading) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.fast = True  # a Reading has no cycles, and remembering every string doubles the cost
    pickler.dump(reading)
    if buffer.tell() < COMPRESSED_FROM_BYTES:
        return buffer.getvalue()
    return gzip_ng.compress(buffer.getbuffer(), 1)


def unpickle(data: bytes) -> Reading:
    return pickle.load(gzip_ng.open(io.BytesIO(data))) if data.startswith(GZIP_MAGIC) else pickle.loads(data)


def _detected(document: Document, run_id: str, reading: Reading, seconds: float) -> Detected:
    row = _row(
        document,
        run_id,
        seconds,
        format=reading.format,
        status="partial" if reading.losses else "ok",
        reason="; ".join(map(str, reading.losses + reading.remarks)) or None,
        page_count=reading.page_count,
        pages_without_text=reading.pages_without_text,
        table_count=len(reading.grids),
    )
    cause = reading.losses[0].cause if reading.losses else ""
    return Detected(row, cause, _pickle(reading) if reading.grids else b"", reading.rejected_count)


def _failed(document: Document, run_id: str, error: DocumentError, seconds: float) -> Detected:
    row = _row(document, run_id, seconds, format=sniff(document.data) if document.data else None)
    return Detected(row.failed(error), error.cause)


def _row(document: Document, run_id: str, seconds: float, **outcome: Any) -> DocumentRow:
    was_read = document.failure is None
    return DocumentRow(
        stable_id(document.uri, document.archive_offset, document.sequence),
        document.uri,
        document.archive_offset,
        document.url,
        document.fetched_at,
        size_bytes=len(document.data) if was_read else None,
        sha256=hashlib.sha256(document.data).hexdigest() if was_read else None,
        seconds=seconds,
        run_id=run_id,
        **outcome,
    )
