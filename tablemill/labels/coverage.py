"""How well a model's names cover what a run found."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tablemill.core.table import Paths, Role, Table
from tablemill.labels.definitions import COLUMNS

# A crawl's unmatched labels are endless. Past twice this many, the rarest are forgotten.
MOST_KEPT = 5000
MOST_SUGGESTED = 50  # for each table type and axis


@dataclass(slots=True)
class Coverage:
    """Tallies that add up over tables and over work units. Each key starts with the table type."""

    tables: Counter[tuple[str, ...]] = field(default_factory=Counter)
    colliding_cells: Counter[tuple[str, ...]] = field(default_factory=Counter)
    unmatched: Counter[tuple[str, ...]] = field(default_factory=Counter)  # then the axis and the label
    disputes: Counter[tuple[str, ...]] = field(default_factory=Counter)  # then the name and its claimants

    def add(self, table: Table) -> None:
        if table_type := table.table_type:
            self.tables[table_type,] += 1
            self.colliding_cells[table_type,] += colliding_cells(table)
            self.unmatched.update((table_type, *label) for label in set(table.unmatched))
            self.disputes.update((table_type, name, *labels) for name, labels in table.disputes)
            self._trim()

    def merge(self, other: Coverage) -> None:
        for name in self.__slots__:
            getattr(self, name).update(getattr(other, name))
        self._trim()

    def _trim(self) -> None:
        if len(self.unmatched) > 2 * MOST_KEPT:
            self.unmatched = Counter(dict(_commonest(self.unmatched)[:MOST_KEPT]))

    def to_json(self) -> dict[str, list[list[Any]]]:
        """Lossless, for a work unit to store."""
        return {
            name: [[*key, count] for key, count in _commonest(getattr(self, name))] for name in self.__slots__
        }

    @classmethod
    def from_json(cls, stored: dict[str, list[list[Any]]]) -> Coverage:
        return cls(
            **{name: Counter({tuple(row[:-1]): row[-1] for row in rows}) for name, rows in stored.items()}
        )

    def summary(self) -> dict[str, dict[str, Any]]:
        """By table type, for people to read."""
        types: dict[str, dict[str, Any]] = {
            key[0]: {
                "tables": count,
                "colliding_cells": self.colliding_cells[key],
                "unmatched": [],
                "disputes": [],
            }
            for key, count in _commonest(self.tables)
        }
        for (table_type, axis, label), count in self._suggested():
            types[table_type]["unmatched"].append({"axis": axis, "label": label, "tables": count})
        for (table_type, name, *labels), count in _commonest(self.disputes)[:MOST_KEPT]:
            types[table_type]["disputes"].append({"canonical": name, "labels": labels, "tables": count})
        return types

    def definition_rows(self) -> list[tuple[str, ...]]:
        """The commonest unmatched labels under a definitions file's header, with `canonical` left to fill."""
        return [
            COLUMNS,
            *((table_type, axis, "", label) for (table_type, axis, label), _ in self._suggested()),
        ]

    def _suggested(self) -> list[tuple[tuple[str, ...], int]]:
        taken: Counter[tuple[str, ...]] = Counter()
        suggested = []
        for key, count in _commonest(self.unmatched):
            taken[key[:2]] += 1
            if taken[key[:2]] <= MOST_SUGGESTED:
                suggested.append((key, count))
        return sorted(suggested, key=lambda item: item[0][:2])


def _commonest(counts: Counter[tuple[str, ...]]) -> list[tuple[tuple[str, ...], int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def colliding_cells(table: Table) -> int:
    """Data cells that share all their canonical labels with another: a look-up by name would find both."""
    is_data = table.roles == Role.DATA
    rows, columns = (
        _identities(paths)[paths.of_cell[is_data]] for paths in (table.row_paths, table.column_paths)
    )
    named = (rows >= 0) & (columns >= 0)
    if not any(table.column_paths.labels):
        named = rows >= 0  # a key-value table
    _, counts = np.unique(np.stack([rows[named], columns[named]]), axis=1, return_counts=True)
    return int(counts[counts > 1].sum())


def _identities(paths: Paths) -> np.ndarray:
    """A number for each distinct canonical path, and -1 where the last label has no name."""
    numbers: dict[tuple[str, ...], int] = {}
    return np.array(
        [
            numbers.setdefault(tuple(filter(None, path)), len(numbers)) if path and path[-1] else -1
            for path in paths.canonical
        ]
    )
