"""A batch's bytes to Grids, in a child process.

A batch goes in one call. If that fails, each document gets a call of its own, which finds the one at fault.
"""

from __future__ import annotations

import contextlib
import hashlib
import io
import pickle
import time
from functools import partial
from typing import NamedTuple

from zlib_ng import gzip_ng

from schemas.rows import DocumentRow, stable_id
from tablemill.archives import Document
from tablemill.archives.stream import GZIP_MAGIC
from tablemill.core.errors import DocumentError
from tablemill.core.formats import sniff
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers import read
from tablemill.readers.html.prefilter import without_tables
from tablemill.workers.child import Child
from transforms.batch import BATCH_BYTES, Batch, Settings
from transforms.tally import Tally

COMPRESSED_FROM_BYTES = 16 * 2**20  # both processes hold a pickled Reading while its tables are built


class Detected(NamedTuple):
    """A document after detection. Its Reading stays pickled, since only another child will open it."""

    row: DocumentRow
    reading: bytes = b""  # empty when it has no table
    rejected_count: int = 0


Screened = Document | Detected  # still to be read, or settled already


def screen(document: Document, run_id: str) -> Screened:
    """Settle a page that has no table on the spot: sending it to a child would cost more than looking."""
    started = time.thread_time()
    if len(document.data) > BATCH_BYTES or sniff(document.data) != "html":
        return document
    if (reading := without_tables(document.data)) is None:
        return document
    return _describe(document, run_id, _Found(reading, 0, b""), time.thread_time() - started)


def detect(child: Child, batch: Batch[list[Screened]], settings: Settings) -> Batch[list[Detected]]:
    fresh = _detect_in(child, [item for item in batch.content if isinstance(item, Document)], settings)
    tally = Tally().add(batch.tally)
    tally.counts["tables/rejected"] += sum(item.rejected_count for item in fresh)
    tally.spend("detect", sum(item.row.seconds for item in fresh))
    remaining = iter(fresh)
    found = [next(remaining) if isinstance(item, Document) else item for item in batch.content]
    return Batch(found, sum(len(item.reading) for item in fresh), batch.step, tally)


def _detect_in(child: Child, documents: list[Document], settings: Settings) -> list[Detected]:
    if len(documents) > 1:
        with contextlib.suppress(DocumentError):
            options = child.with_soft_limit(settings.options)
            return child.call(_detect_all, documents, options, settings.run_id)
    return [_detect_alone(child, document, settings) for document in documents]


def _detect_alone(child: Child, document: Document, settings: Settings) -> Detected:
    started = time.monotonic()
    if document.failure:
        return _describe(document, settings.run_id, document.failure, 0)
    try:
        outcome, seconds = child.read(_timed_read, _source(document), settings.options)
    except DocumentError as error:
        outcome, seconds = error, time.monotonic() - started
    return _describe(document, settings.run_id, outcome, seconds)


def _detect_all(documents: list[Document], options: ReadOptions, run_id: str) -> list[Detected]:
    return [
        _describe(document, run_id, document.failure, 0)
        if document.failure
        else _describe(document, run_id, *_timed_read(_source(document), options))
        for document in documents
    ]


class _Found(NamedTuple):
    summary: Reading  # without its grids
    table_count: int
    pickled: bytes


def _timed_read(source: Source, options: ReadOptions) -> tuple[_Found | DocumentError, float]:
    started = time.process_time()
    try:
        reading = read(source, options)
    except DocumentError as error:
        return DocumentError(error.cause, error.detail), time.process_time() - started
    pickled = _pickle(reading) if reading.grids else b""
    table_count, reading.grids = len(reading.grids), []
    return _Found(reading, table_count, pickled), time.process_time() - started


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


def _source(document: Document) -> Source:
    return Source(document.data, document.url, document.charset)


def _describe(document: Document, run_id: str, outcome: _Found | DocumentError, seconds: float) -> Detected:
    was_read = document.failure is None
    row = partial(
        DocumentRow,
        stable_id(document.uri, document.archive_offset, document.sequence),
        document.uri,
        document.archive_offset,
        document.url,
        document.fetched_at,
        size_bytes=len(document.data) if was_read else None,
        sha256=hashlib.sha256(document.data).hexdigest() if was_read else None,
        seconds=seconds,
        run_id=run_id,
    )
    if isinstance(outcome, DocumentError):
        if document.loss and outcome.cause in ("corrupt", "empty", "unsupported"):
            outcome = DocumentError(*document.loss)  # which is why it cannot be read
        return Detected(row(format=sniff(document.data) if document.data else None).failed(outcome))
    reading = outcome.summary
    losses = [document.loss, *reading.losses] if document.loss else reading.losses
    described = row(
        format=reading.format,
        status="partial" if losses else "ok",
        reason="; ".join(map(str, losses + reading.remarks)) or None,
        page_count=reading.page_count,
        pages_without_text=reading.pages_without_text,
        table_count=outcome.table_count,
    )
    return Detected(described, outcome.pickled, reading.rejected_count)
