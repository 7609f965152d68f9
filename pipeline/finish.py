"""The pipeline's last step. It runs on a worker, so a submitted job needs no launcher to finish."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import apache_beam as beam
import pyarrow as pa

from pipeline.job import Job
from pipeline.report import report_html
from pipeline.superseded import remove_superseded
from tablemill.core.errors import TablemillError
from tablemill.core.version import VERSION
from tablemill.export.files import write_csv
from transforms.batch import ABANDONED
from transforms.folder import METRICS, REPORT, SUCCESS, UNMATCHED_LABELS
from transforms.tally import Tally

# So that a reader of metrics.json finds these keys even when there was nothing to count.
_ALWAYS = (
    "inputs/total", "inputs/missing", "inputs/refused", "inputs/unavailable",
    "documents/total", "documents/with_tables", "documents/bytes", "documents/left_for_ocr",
    "documents/by_status/ok", "documents/by_status/partial",
    "documents/by_status/skipped", "documents/by_status/error",
    "tables/kept", "tables/rejected", "tables/doubted", "tables/by_ocr",
    "cells", "pages/total", "pages/without_text",
    "units/total", "units/reused",
)  # fmt: skip


@dataclass
class Totals:
    outcomes: dict[str, str] = field(default_factory=dict)  # by unit
    tally: Tally = field(default_factory=Tally)


class AddUp(beam.CombineFn):
    """The Results of all units, as Totals."""

    def create_accumulator(self) -> Totals:
        return Totals()

    def add_input(self, totals: Totals, result: Any) -> Totals:
        totals.outcomes[result.unit] = result.outcome
        totals.tally.add(result.tally)
        return totals

    def merge_accumulators(self, parts: Iterable[Totals]) -> Totals:
        totals = Totals()
        for part in parts:
            totals.outcomes |= part.outcomes
            totals.tally.add(part.tally)
        return totals

    def extract_output(self, totals: Totals) -> Totals:
        return totals


def finish(totals: Totals, job: Job) -> None:
    """Safe to repeat. Nothing older is removed unless every unit is whole."""
    outcomes = Counter(totals.outcomes.values())
    if outcomes[ABANDONED]:
        raise TablemillError(
            f"{outcomes[ABANDONED]:,} of {outcomes.total():,} work units are unfinished, as an input was "
            f"unavailable ({totals.tally.unavailable[0]}). Run again to retry, or pass --skip-unavailable."
        )
    remove_superseded(job.folder, totals.outcomes, totals.tally)
    metrics = _metrics(job, totals)
    if totals.tally.labels.tables:
        rows = _as_csv(totals.tally.labels.definition_rows())
        metrics["unmatched_labels_file"] = job.folder.write_draft(UNMATCHED_LABELS, rows)
    job.folder.write_json(METRICS, metrics)
    job.folder.write(REPORT, report_html(metrics, job.folder, totals.outcomes))
    job.folder.write(SUCCESS, b"")


def _metrics(job: Job, totals: Totals) -> dict[str, Any]:
    tally = totals.tally
    units = Counter(f"units/{outcome}" for outcome in totals.outcomes.values())
    counts = dict.fromkeys(_ALWAYS, 0) | dict(sorted(tally.counts.items()))
    counts |= {"units/total": units.total(), "units/reused": units["units/reused"]}
    metrics = _nested(counts)
    metrics["documents"].setdefault("by_cause", {})
    metrics["documents"].setdefault("by_format", {})
    metrics.setdefault("records_passed_over", {})
    return {
        "run_id": job.settings.run_id,
        "release": VERSION,
        "finished_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "arguments": job.sources.names(),
        "model": job.model_uri,
        **metrics,
        "labels": tally.labels.summary(),
        "cpu_seconds": {stage: round(seconds, 3) for stage, seconds in tally.seconds.items()},
        "slowest_documents": tally.slowest,
        "doubted_examples": tally.doubted,
        "failure_examples": dict(sorted(tally.failures.items())),
    }


def _as_csv(rows: list[tuple[str, ...]]) -> bytes:
    header, *body = rows
    schema = pa.schema(dict.fromkeys(header, pa.string()))
    file = io.BytesIO()
    write_csv(
        file,
        schema,
        [pa.RecordBatch.from_pylist([dict(zip(header, row, strict=False)) for row in body], schema)],
    )
    return file.getvalue()


def _nested(counts: dict[str, int]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for path, count in counts.items():
        *parents, leaf = path.split("/")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[leaf] = count
    return tree
