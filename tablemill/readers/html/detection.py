"""Genuine table or layout: boosted trees over features.py, rebuilt by training/html_detection.py."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from tablemill.core.trees import Trees
from tablemill.readers.html.elements import TableElement, holders
from tablemill.readers.html.features import FEATURES, describe

MODEL_PATH = Path(__file__).with_name("detection.json")
GENUINE = 0.5  # the probability from which a table is kept


def candidates(tables: list[TableElement]) -> dict[int, list[float]]:
    """The features of each table that has the shape of a grid, by its position in `tables`."""
    nesting = holders(table for table in tables if len(table.rows) > 1)  # one row only arranges a cell's text
    return {i: features for i, table in enumerate(tables) if (features := describe(table, nesting))}


def detect(tables: list[TableElement]) -> None:
    """Set the confidence of each table that has the shape of a grid."""
    if described := candidates(tables):
        scores = _model().probability(list(described.values())).tolist()
        for position, score in zip(described, scores, strict=True):
            tables[position].confidence = score


@cache
def _model() -> Trees:
    return Trees.load(MODEL_PATH, FEATURES)
