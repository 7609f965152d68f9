"""Tengli, Yang and Ma's measure: a data cell is right only if its text and all its labels are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tablemill.core.table import Table
from tablemill.engine import Engine
from tablemill.labels import LabelModel
from tablemill.labels.examples import Example, MarkedCell, MarkedTable, locate, mark
from tablemill.labels.wording import spelling_key

Key = tuple[str, tuple[str, ...], tuple[str, ...]]


@dataclass(slots=True)
class Score:
    right: int = 0
    found: int = 0
    marked: int = 0

    def __add__(self, other: Score) -> Score:
        return Score(self.right + other.right, self.found + other.found, self.marked + other.marked)

    @property
    def precision(self) -> float:
        return self.right / (self.found or 1)

    @property
    def recall(self) -> float:
        return self.right / (self.marked or 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.found + self.marked or 1)


@dataclass(slots=True)
class Comparison:
    """One marked table beside what was extracted."""

    document: Path
    table_type: str
    score: Score
    baseline: Score
    missed: list[MarkedCell] = field(default_factory=list)
    extra: list[MarkedCell] = field(default_factory=list)
    failure: str = ""  # why there is nothing to compare


def evaluate(examples: Iterable[Example], model: LabelModel) -> Iterator[Comparison]:
    """Tables that an example does not mark are not scored, so a document need not be marked in full."""
    for document, marked_tables in examples:
        extractions = list(Engine(model).extract(document))
        tables = [found.table for extraction in extractions for found in extraction.genuine]
        failure = "; ".join(str(extraction.failure) for extraction in extractions if extraction.failure)
        for marked in (marked for marked in marked_tables if not marked.corrections.dropped):
            table = _counterpart(marked, tables)
            found, simple = ([], []) if table is None else (mark(table).data_cells, baseline_cells(table))
            why = failure or ("no table was found where it is marked" if table is None else "")
            tables = [other for other in tables if other is not table]
            missed, extra = _lacking(marked.data_cells, found), _lacking(found, marked.data_cells)
            ours, baseline = score(marked.data_cells, found), score(marked.data_cells, simple)
            yield Comparison(document, marked.table_type, ours, baseline, missed, extra, why)


def _counterpart(marked: MarkedTable, tables: list[Table]) -> Table | None:
    """Of the tables that the locator allows, the one with most of the marked values."""
    texts = Counter(_value(cell.text) for cell in marked.data_cells)
    allowed = [table for table in tables if marked.locator.items() <= locate(table).items()]
    return max(
        allowed, key=lambda table: (texts & Counter(map(_value, table.grid.texts))).total(), default=None
    )


def baseline_cells(table: Table) -> list[MarkedCell]:
    """The paper's baseline: the first row and the first column are the labels."""
    grid, slots = table.grid, table.grid.slots().tolist()

    def label(cell: int) -> tuple[str, ...]:
        return (grid.texts[cell],) if cell >= 0 else ()

    return [
        MarkedCell(text, label(slots[row][0]), label(slots[0][column]))
        for text, row, column in zip(grid.texts, grid.rows.tolist(), grid.columns.tolist(), strict=True)
        if row and column
    ]


def score(marked: list[MarkedCell], found: list[MarkedCell]) -> Score:
    right = Counter(map(_key, marked)) & Counter(map(_key, found))
    return Score(right.total(), len(found), len(marked))


def _lacking(cells: list[MarkedCell], others: list[MarkedCell]) -> list[MarkedCell]:
    left = Counter(map(_key, others))
    lacking = []
    for cell in cells:
        left[key := _key(cell)] -= 1
        if left[key] < 0:
            lacking.append(cell)
    return lacking


def _value(text: str) -> str:
    return "".join(text.casefold().split())


def _key(cell: MarkedCell) -> Key:
    return (
        _value(cell.text),
        tuple(map(spelling_key, cell.row_labels)),
        tuple(map(spelling_key, cell.column_labels)),
    )
