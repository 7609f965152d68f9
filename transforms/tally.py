"""Metrics that add up: over a batch, a work unit and the whole run."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from tablemill.labels.coverage import Coverage

SLOWEST_KEPT = 20
FAILURES_KEPT = 5  # for each cause
DOUBTED_KEPT = 20


@dataclass(slots=True)
class Tally:
    counts: Counter[str] = field(default_factory=Counter)  # by a path such as "tables/kept"
    seconds: dict[str, float] = field(default_factory=dict)  # of CPU time, by stage
    slowest: list[dict[str, Any]] = field(default_factory=list)
    failures: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # examples, by cause
    labels: Coverage = field(default_factory=Coverage)
    doubted: list[dict[str, Any]] = field(default_factory=list)  # examples of tables with doubts
    unavailable: list[str] = field(default_factory=list)  # examples of what left a unit unfinished

    def add(self, other: Tally) -> Tally:
        """The order of adding does not change which examples are kept."""
        self.counts.update(other.counts)
        for stage, seconds in other.seconds.items():
            self.spend(stage, seconds)
        self.slowest = sorted(self.slowest + other.slowest, key=lambda row: -row["seconds"])[:SLOWEST_KEPT]
        for cause, rows in other.failures.items():
            rows = sorted(self.failures.get(cause, []) + rows, key=lambda row: row["doc_id"])
            self.failures[cause] = rows[:FAILURES_KEPT]
        self.doubted = sorted(self.doubted + other.doubted, key=lambda row: row["table_id"])[:DOUBTED_KEPT]
        self.labels.merge(other.labels)
        self.unavailable = sorted(self.unavailable + other.unavailable)[:FAILURES_KEPT]
        return self

    def spend(self, stage: str, seconds: float) -> None:
        self.seconds[stage] = self.seconds.get(stage, 0.0) + seconds

    def to_dict(self) -> dict[str, Any]:
        return {
            "counts": self.counts,
            "seconds": self.seconds,
            "slowest": self.slowest,
            "failures": self.failures,
            "labels": self.labels.to_json(),
            "doubted": self.doubted,
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Tally:
        labels = Coverage.from_json(data["labels"])
        return cls(
            Counter(data["counts"]),
            data["seconds"],
            data["slowest"],
            data["failures"],
            labels,
            data["doubted"],
        )
