"""Work units to batches of documents."""

from __future__ import annotations

import io
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import apache_beam as beam

from schemas.rows import stable_id
from tablemill.archives import Document, PassedOver, read_documents
from tablemill.core.errors import DocumentError, Reason
from tablemill.storage import Missing, StorageError, Unavailable, is_local, storage
from tablemill.text.urls import public
from transforms.batch import ABANDONED, BATCH_BYTES, BATCH_DOCUMENTS, PROVISIONAL, READ, REUSED, Batch, Step
from transforms.detect import Screened, screen
from transforms.folder import OutputFolder
from transforms.tally import Tally
from transforms.unit import Input, weight

REQUESTS_AT_ONCE = 8  # within the ten connections that an HTTP client keeps open
FETCHED_AHEAD_BYTES = 4 * 2**20


class ReadDocuments(beam.DoFn):
    """Streams a unit's documents in batches, or gives only its last step if an earlier run finished it."""

    def __init__(self, folder: OutputFolder, run_id: str, recipe: str, skip_unavailable: bool) -> None:
        """`recipe` stands for all that decides a unit's rows besides its inputs."""
        self._folder, self._run_id, self._recipe = folder, run_id, recipe
        self._skip_unavailable = skip_unavailable

    def process(self, unit: Any, model: str) -> Iterator[Any]:
        inputs = _looked_up(unit.inputs())
        fingerprint = stable_id(self._recipe, *(item.identity() for item in inputs))
        if finished := self._folder.finished_unit(fingerprint):
            step = Step(fingerprint, 0, unit.weight, REUSED)
            return iter([Batch([], 0, step, Tally.from_dict(finished), model)])
        reader = _UnitReader(fingerprint, unit.weight, self._run_id, self._skip_unavailable)
        return (replace(batch, model=model) for batch in reader.batches(inputs))


def _looked_up(inputs: list[Input]) -> list[Input]:
    """With the sizes and versions that a manifest does not give."""
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
        uris = list({item.uri for item in inputs if not item.version})
        found = dict(zip(uris, threads.map(_look_up, uris), strict=True))
    return [_in_range(item if item.version else item._replace(**found[item.uri])) for item in inputs]


def _in_range(item: Input) -> Input:
    beyond = item.length and item.size is not None and item.offset >= item.size
    return (
        item._replace(fault=Reason(Missing.cause, "the file ends before this offset"))
        if beyond and item.version
        else item
    )


def _look_up(uri: str) -> dict[str, Any]:
    try:
        entry = storage(uri).stat(uri)
    except StorageError as error:
        return {"fault": error.reason}
    return entry._asdict()


def _fetched_ahead(inputs: list[Input]) -> Iterator[tuple[Input, Future[bytes] | None]]:
    """Waiting for a small remote file takes far longer than reading it, so several are fetched at once."""
    ahead: deque[tuple[Input, Future[bytes] | None]] = deque()
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
        for item in inputs:
            is_small = 0 < (item.length or item.size or 0) <= FETCHED_AHEAD_BYTES
            wanted = is_small and item.version and not item.fault and not is_local(item.uri)
            ahead.append((item, threads.submit(_fetch, item) if wanted else None))
            if len(ahead) > 2 * REQUESTS_AT_ONCE:
                yield ahead.popleft()
        yield from ahead


def _fetch(item: Input) -> bytes:
    with _open(item) as file:
        data = file.read(FETCHED_AHEAD_BYTES + 1)
    if len(data) > FETCHED_AHEAD_BYTES:
        raise Unavailable(item.uri, "it grew while it was being read")
    return data


def _open(item: Input) -> io.BufferedReader:
    return storage(item.uri).open(item.uri, item.offset, item.length)


class _UnitReader:
    def __init__(self, unit: str, unit_weight: int, run_id: str, skip_unavailable: bool) -> None:
        self._unit, self._unit_weight, self._skip_unavailable = unit, unit_weight, skip_unavailable
        self._run_id = run_id
        self._outcome = READ
        self._number = 0
        self._weight_read = self._weight_sent = 0
        self._start_batch()

    def batches(self, inputs: list[Input]) -> Iterator[Batch[list[Screened]]]:
        # Nothing is kept of a unit with an unavailable input, so if there is one let it come first.
        for item, fetched in _fetched_ahead(sorted(inputs, key=lambda item: not _is_unavailable(item))):
            for document in self._documents(item, fetched):
                screened = screen(document, self._run_id)
                size = len(document.data) if screened is document else 0
                # A large document goes alone: it should not share its time and memory limits.
                if self._batch.content and self._batch.size_bytes + size > BATCH_BYTES:
                    yield from self._send()
                self._batch.content.append(screened)
                self._batch.size_bytes += size
                if self._batch.size_bytes >= BATCH_BYTES or len(self._batch.content) >= BATCH_DOCUMENTS:
                    yield from self._send()
            if self._outcome == ABANDONED:
                break
        if self._batch.content:
            yield from self._send()
        self._weight_read = self._unit_weight
        yield from self._send(self._outcome)

    def _documents(self, item: Input, fetched: Future[bytes] | None) -> Iterator[Document]:
        self._batch.tally.counts["inputs/total"] += 1
        before = self._weight_read
        fault = item.fault
        if not fault:
            try:
                yield from self._read(item, fetched)
            except StorageError as error:  # even if it is missing now, it was there a moment ago
                fault = Reason(Unavailable.cause, error.detail)
        if fault:
            self._batch.tally.counts[f"inputs/{fault.cause}"] += 1
            if fault.cause == Unavailable.cause:
                self._outcome = PROVISIONAL if self._skip_unavailable else ABANDONED
            if self._outcome == ABANDONED:
                self._batch.tally.unavailable.append(f"{public(item.uri)}: {fault.detail}")
            else:
                yield _failed(item, fault)
        self._weight_read = before + weight(item)

    def _read(self, item: Input, fetched: Future[bytes] | None) -> Iterator[Document]:
        before = self._weight_read
        with io.BytesIO(fetched.result()) if fetched else _open(item) as file:
            for found in read_documents(file, item.uri, item.offset, item.url, item.charset):
                if isinstance(found, PassedOver):
                    self._batch.tally.counts[f"records_passed_over/{found.kind}"] += 1
                    continue
                self._weight_read = before + file.tell()
                yield found

    def _send(self, outcome: str = "") -> Iterator[Batch[list[Screened]]]:
        batch, read = self._batch, min(self._weight_read, self._unit_weight)
        batch.step = Step(self._unit, self._number, read - self._weight_sent, outcome)
        batch.tally.spend("read", time.thread_time() - self._started)
        self._number, self._weight_sent = self._number + 1, read
        yield batch
        self._start_batch()

    def _start_batch(self) -> None:
        self._batch: Batch[list[Screened]] = Batch([], 0)
        self._started = time.thread_time()


def _is_unavailable(item: Input) -> bool:
    return item.fault is not None and item.fault.cause == Unavailable.cause


def _failed(item: Input, fault: Reason) -> Document:
    # Its own sequence number, since a stream that broke may have given a document at this offset already.
    error = DocumentError(*fault)
    return Document(item.uri, archive_offset=item.offset if item.length else None, sequence=-1, failure=error)
