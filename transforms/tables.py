"""Documents to tables, as Beam transforms."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.utils.windowed_value import WindowedValue

from tablemill.archives import Document
from tablemill.labels import LabelModel
from tablemill.workers.pool import Pool
from transforms.batch import BATCH_BYTES, BATCH_DOCUMENTS, Batch, Settings
from transforms.detect import detect
from transforms.extract import extract

# On a crawl, unpacking, screening and writing are a third of the work. They fall to the DoFns' own threads.
CHILDREN_PER_THREAD = 4
# How far a stage may run ahead, for each child, so that one slow document does not leave the others idle.
AHEAD_BATCHES = 16
AHEAD_BYTES = 16 * 2**20

COUNTERS = {
    "documents": "documents/total",
    "documents_failed": "documents/by_status/error",
    "tables": "tables/kept",
    "tables_rejected": "tables/rejected",
    "cells": "cells",
}


class ExtractTables(beam.PTransform):
    """From `tablemill.archives.Document`s to `schemas.rows.Rows`, each the Arrow rows of several documents.

    A document that cannot be read is a row with its reason, and never fails the pipeline.
    """

    def __init__(self, model: LabelModel | None = None, settings: Settings | None = None) -> None:
        super().__init__()
        self._batches = ExtractBatches((model or LabelModel()).to_json(), settings or Settings())

    def expand(self, documents: beam.PCollection) -> beam.PCollection:
        return (
            documents
            | beam.BatchElements(BATCH_BYTES, BATCH_BYTES, element_size_fn=_weight, record_metrics=False)
            | "MakeBatch" >> beam.Map(_batch).with_output_types(Batch)
            | self._batches
            | "Unwrap" >> beam.FlatMap(lambda batch: batch.content)
        )


def _weight(document: Document) -> int:
    return max(len(document.data), BATCH_BYTES // BATCH_DOCUMENTS)


def _batch(documents: list[Document]) -> Batch[list[Document]]:
    return Batch(documents, sum(len(document.data) for document in documents))


class ExtractBatches(beam.PTransform):
    """ExtractTables for documents that are in batches already. The batches keep their order."""

    def __init__(self, model_json: str, settings: Settings) -> None:
        super().__init__()
        self._model_json, self._settings = model_json, settings

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        model = beam.pvalue.AsSingleton(batches.pipeline | "LabelModel" >> beam.Create([self._model_json]))
        return (
            batches
            | "DetectTables" >> beam.ParDo(DetectTables(self._settings)).with_output_types(Batch)
            | "ExtractCells" >> beam.ParDo(ExtractCells(self._settings), model).with_output_types(Batch)
        )


class _Pending(NamedTuple):
    result: Future[Batch[Any]]
    size_bytes: int
    timestamp: Any
    window: Any


class _InChildren(beam.DoFn):
    """Hands batches to the children, and gives their results in the same order."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def setup(self) -> None:
        self._pool = Pool.acquire(self._settings.children, self._settings.limits)

    def start_bundle(self) -> None:
        self._pending: deque[_Pending] = deque()

    def finish_bundle(self) -> Iterator[WindowedValue]:
        while self._pending:
            yield self._next()

    def teardown(self) -> None:
        self._pool.release()

    def _submit(
        self, task: Callable[..., Batch[Any]], batch: Batch[Any], argument: Any, timestamp: Any, window: Any
    ) -> Iterator[WindowedValue]:
        pending = self._pending
        pending.append(
            _Pending(self._pool.submit(task, batch, argument), batch.size_bytes, timestamp, window)
        )
        # With one child nothing runs ahead, so that a worker keeps to one core.
        children = min(self._settings.children, 2 * CHILDREN_PER_THREAD) if self._settings.children > 1 else 0
        while pending and (
            pending[0].result.done()
            or len(pending) > children * AHEAD_BATCHES
            or sum(item.size_bytes for item in pending) > children * AHEAD_BYTES
        ):
            yield self._next()

    def _next(self) -> WindowedValue:
        result, _, timestamp, window = self._pending.popleft()
        return WindowedValue(result.result(), timestamp, (window,))


class DetectTables(_InChildren):
    """Bytes to Grids."""

    def process(
        self, batch: Any, timestamp: Any = beam.DoFn.TimestampParam, window: Any = beam.DoFn.WindowParam
    ) -> Iterator[Any]:
        return self._submit(detect, batch, self._settings, timestamp, window)


class ExtractCells(_InChildren):
    """Grids to labelled cells, with the label model as a side input."""

    def process(
        self,
        batch: Any,
        model: str,
        timestamp: Any = beam.DoFn.TimestampParam,
        window: Any = beam.DoFn.WindowParam,
    ) -> Iterator[Any]:
        return self._submit(extract, batch, model, timestamp, window)

    def _next(self) -> WindowedValue:
        result = super()._next()
        for name, key in COUNTERS.items():
            Metrics.counter("tablemill", name).inc(result.value.tally.counts[key])
        return result


class _BatchCoder(beam.coders.PickleCoder):
    """Runners sample the size of elements even between fused steps, by default through encoding them."""

    def _create_impl(self) -> Any:
        return beam.coders.coder_impl.CallbackCoderImpl(
            pickle.dumps, pickle.loads, lambda batch: batch.size_bytes
        )


beam.coders.registry.register_coder(Batch, _BatchCoder)
