"""What discovery needs of each table of a run: its labels, each with one value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tablemill.labels.label import LONGEST_LABEL

CELL_COLUMNS = ("table_id", "row_index", "column_index", "role", "text", "row_labels", "column_labels")
MOST_LINES = 150  # rows or columns. A longer table lists records, and its first cells are values
SHARE_OF_ROWS_DISTINCT = 0.9  # with fewer, likewise

_SEPARATOR = "\x1f"
_LETTER = re.compile(r"[^\W\d_]")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class Line(NamedTuple):
    """A row or a column."""

    text: str
    parent: str
    sample: str


@dataclass(slots=True)
class Profile:
    table_id: str
    rows: list[Line] = field(default_factory=list)  # none if they are records
    columns: list[Line] = field(default_factory=list)  # but for those headed by a period


def profiles(batches: Iterable[pa.RecordBatch]) -> Iterator[Profile]:
    """A run writes each table's cells together and in order, but a batch may end in the middle of one."""
    table_id = None
    rows: dict[int, tuple[str, str]] = {}
    columns: dict[int, tuple[str, str]] = {}
    for batch in filter(len, batches):
        runs = pc.run_end_encode(batch["table_id"])
        tables = np.repeat(np.arange(len(runs.values)), np.diff(runs.run_ends.to_numpy(), prepend=0))
        is_data, is_stub = (np.asarray(pc.equal(batch["role"], role)) for role in ("data", "row_label"))
        found = _firsts(batch, tables, "row", is_data), _firsts(batch, tables, "column", is_data | is_stub)
        for next_id, more_rows, more_columns in zip(runs.values.to_pylist(), *found, strict=True):
            if next_id == table_id:
                rows, columns = more_rows | rows, more_columns | columns
                continue
            if table_id:
                yield _profile(table_id, rows, columns)
            table_id, rows, columns = next_id, more_rows, more_columns
    if table_id:
        yield _profile(table_id, rows, columns)


def _firsts(
    batch: pa.RecordBatch, tables: np.ndarray, axis: str, wanted: np.ndarray
) -> Iterator[dict[int, tuple[str, str]]]:
    """For each table, the path and text of the first wanted cell of each row or column."""
    lines = batch[f"{axis}_index"].to_numpy()
    cells = np.flatnonzero(wanted & (lines <= MOST_LINES))
    cells = cells[np.unique(tables[cells] * (MOST_LINES + 1) + lines[cells], return_index=True)[1]]
    paths = pc.binary_join(batch[f"{axis}_labels"].take(cells), _SEPARATOR).fill_null("").to_pylist()
    held = list(zip(paths, batch["text"].take(cells).to_pylist(), strict=True))
    numbers = lines[cells].tolist()
    for start, end in pairwise(tables[cells].searchsorted(np.arange(tables[-1] + 2)).tolist()):
        yield dict(zip(numbers[start:end], held[start:end], strict=True))


def _profile(table_id: str, rows: dict[int, tuple[str, str]], columns: dict[int, tuple[str, str]]) -> Profile:
    are_records = MOST_LINES in rows or len(
        {path for path, _ in rows.values()}
    ) < SHARE_OF_ROWS_DISTINCT * len(rows)
    return Profile(
        table_id,
        [] if are_records else _lines(rows),
        [line for line in _lines(columns) if not _YEAR.search(line.text)],
    )


def _lines(held: dict[int, tuple[str, str]]) -> list[Line]:
    lines = []
    for _, (path, sample) in sorted(held.items()):
        parents, _, text = path.rpartition(_SEPARATOR)
        if len(text) <= LONGEST_LABEL and _LETTER.search(text):
            lines.append(Line(text, parents.rpartition(_SEPARATOR)[2][:LONGEST_LABEL], sample))
    return lines
