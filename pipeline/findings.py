"""The documents that a run's report lists, by cause, with what to do about each."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.parquet import batches, open_part
from tablemill.readers.html.prefilter import BUILT_BY_SCRIPT
from transforms.folder import OutputFolder

# A report must cost little for any size of run. Past these, it says that the `documents` table has the rest.
UNITS_READ = 100
MOST_LISTED = 1000  # for each cause

SCRIPT, NO_TABLE = "built by script", "no table found"
ADVICE = {
    "empty": "The file has no content. Fetch it again.",
    "unsupported": "Save it as PDF, HTML, XLSX, DOCX or CSV, or leave it out of the inputs.",
    "truncated": "Fetch it again, whole. The tables before the cut are kept.",
    "no_text": "These need OCR: install the extra `ocr`, and run again without `--no-ocr`.",
    "uncomputed": "Open it in a spreadsheet program and save it, which stores its formulas' results.",
    "corrupt": "Fetch it again, or open it in its own program and save a copy.",
    "locked": "Read a PDF with `tablemill extract --password`. Save any other file without its password.",
    "too_large": "If it ran out of memory, run again with a larger `--max-memory`. Otherwise split the file.",
    "too_slow": "Run again with a larger `--max-seconds`.",
    "crashed": "For a PDF, try `--pdf-reader pdfminer`. If the reason names a fault in tablemill, report it.",
    "missing": "Correct its path or address, or take it off the list, and run again.",
    "refused": "Get permission to read it, and run again.",
    "unavailable": "Run the same command again once its storage answers. Finished work is kept.",
    SCRIPT: "Open the page in a browser, save it as a complete web page or MHTML, and give that file.",
    NO_TABLE: "If one has a table, `tablemill inspect` says why it was rejected. In `tablemill serve` you "
    "can keep it or draw it.",
}
_COLUMNS = ["doc_id", "uri", "url", "status", "reason", "table_count"]


class Group(NamedTuple):
    cause: str
    total: int
    advice: str
    rows: list[dict[str, Any]]  # of `documents`


@dataclass
class Findings:
    read: int = 0  # documents that were looked at
    counts: Counter[str] = field(default_factory=Counter)
    rows: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    doubted_units: dict[str, str] = field(default_factory=dict)  # by doc_id

    @classmethod
    def of(cls, metrics: dict[str, Any], folder: OutputFolder, units: list[str]) -> Findings:
        findings = cls()
        doubted = pa.array([row["doc_id"] for row in metrics["doubted_examples"]], pa.string())
        for unit in units[:UNITS_READ]:
            with open_part(folder, "documents", unit) as file:
                for batch in batches(file, _COLUMNS):
                    findings._add(batch)
                    here = batch["doc_id"].filter(pc.is_in(batch["doc_id"], doubted)).to_pylist()
                    findings.doubted_units |= dict.fromkeys(here, unit)
        return findings

    def _add(self, batch: pa.RecordBatch) -> None:
        self.read += len(batch)
        reasons = batch["reason"].fill_null("")
        empty = pc.if_else(pc.match_substring(reasons, BUILT_BY_SCRIPT.detail), SCRIPT, NO_TABLE)
        causes = pc.if_else(
            pc.equal(batch["status"], "ok"),
            pc.if_else(pc.equal(batch["table_count"], 0), empty, ""),
            pc.list_element(pc.split_pattern(reasons, ":"), 0),
        )
        for cause in filter(None, causes.unique().to_pylist()):
            own = batch.filter(pc.equal(causes, cause))
            self.counts[cause] += len(own)
            self.rows[cause] += own.slice(0, MOST_LISTED - len(self.rows[cause])).to_pylist()

    def failures(self, metrics: dict[str, Any]) -> list[Group]:
        """The commonest cause first."""
        return [
            Group(
                cause,
                total,
                ADVICE.get(cause, ""),
                _sorted(self.rows[cause] or metrics["failure_examples"][cause]),
            )
            for cause, total in Counter(metrics["documents"]["by_cause"]).most_common()
        ]

    def without_tables(self) -> list[Group]:
        causes = (cause for cause in (SCRIPT, NO_TABLE) if self.counts[cause])
        return [
            Group(cause, self.counts[cause], ADVICE[cause], _sorted(self.rows[cause])) for cause in causes
        ]


def _sorted(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(rows, key=lambda row: row["url"] or row["uri"])
