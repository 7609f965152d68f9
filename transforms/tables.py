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
from tablemill.workers.child import Child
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
    "tables_doubted": "tables/doubted",
    "cells": "cells",
}


class ExtractTables(beam.PTransform):
    """From `tablemill.archives.Document`s to `schemas.rows.Rows`, each the Arrow rows of several documents.

    A document that cannot be read is a row with its reason, and never fails the pipeline.
    """

    def __init__(self, model: LabelModel | None = None, settings: Settings | None = None) -> None:
        super().__init__()
        self._model_json, self._settings = (model or LabelModel()).to_json(), settings or Settings()

    def expand(self, documents: beam.PCollection) -> beam.PCollection:
        return (
            documents
            | beam.BatchElements(BATCH_BYTES, BATCH_BYTES, element_size_fn=_weight, record_metrics=False)
            | "MakeBatch"
            >> beam.Map(_batch, label_model(documents.pipeline, self._model_json)).with_output_types(Batch)
            | ExtractBatches(self._settings)
            | "Unwrap" >> beam.FlatMap(lambda batch: batch.content)
        )


def _weight(document: Document) -> int:
    return max(len(document.data), BATCH_BYTES // BATCH_DOCUMENTS)


def _batch(documents: list[Document], model: str) -> Batch[list[Document]]:
    return Batch(documents, sum(len(document.data) for document in documents), model=model)


def label_model(pipeline: beam.Pipeline, model_json: str) -> beam.pvalue.AsSingleton:
    """A side input for the step that makes the batches.

    Beam's portable runners never fuse a step that has a side input with the one before it. On a later step
    it would make them store every batch.
    """
    return beam.pvalue.AsSingleton(pipeline | "LabelModel" >> beam.Create([model_json]))


class ExtractBatches(beam.PTransform):
    """ExtractTables for documents that are in batches already."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return (
            batches
            | "DetectTables" >> beam.ParDo(DetectTables(self._settings)).with_output_types(Batch)
            | "ExtractCells" >> beam.ParDo(ExtractCells(self._settings)).with_output_types(Batch)
        )


class _Pending(NamedTuple):
    result: Future[Batch[Any]]
    size_bytes: int
    timestamp: Any
    window: Any


class _InChildren(beam.DoFn):
    """Hands batches to the children, and gives their results in the same order."""

    task: Callable[[Child, Batch[Any], Settings], Batch[Any]]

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

    def process(
        self, batch: Any, timestamp: Any = beam.DoFn.TimestampParam, window: Any = beam.DoFn.WindowParam
    ) -> Iterator[Any]:
        pending, result = self._pending, self._pool.submit(self.task, batch, self._settings)
        pending.append(_Pending(result, batch.size_bytes, timestamp, window))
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

    task = staticmethod(detect)


class ExtractCells(_InChildren):
    """Grids to labelled cells."""

    task = staticmethod(extract)

    def _next(self) -> WindowedValue:
        result = super()._next()
        for name, key in COUNTERS.items():
            Metrics.counter("tablemill", name).inc(result.value.tally.counts[key])
        return result


class _BatchCoder(beam.coders.Coder):
    def encode(self, value: Batch[Any]) -> bytes:
        return pickle.dumps(value)

    def decode(self, encoded: bytes) -> Batch[Any]:
        return pickle.loads(encoded)

    def estimate_size(self, value: Batch[Any]) -> int:
        """Runners sample the size of elements even between fused steps, by default through encoding them."""
        return value.size_bytes


beam.coders.registry.register_coder(Batch, _BatchCoder)
