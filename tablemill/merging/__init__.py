"""All the tables of one type as one table. Only one source table is in memory at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa

from tablemill.merging.columns import OWN_COLUMNS, Survey
from tablemill.merging.rows import LeftOut, Records, Rows, named_cells, named_rows
from tablemill.merging.tables import DATA, Origin, SourceTable

TABLES_THAT_TELL_THE_SHAPE = 50
NAMED_ROW_SHARE = 0.2  # with this many rows named, the definitions are about rows too
BATCH_ROWS = 50_000
MOST_HEADINGS = 10_000

# Why a whole table is left out.
DUPLICATE, MERGED_BEFORE = "duplicate", "merged before"
LEFT_OUT_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("reason", "text", "source", "source_table")),
        ("source_row", pa.int64()),
    ]
)


@dataclass
class Account:
    """What went into the merged table, and what did not."""

    tables: int = 0
    rows: int = 0
    duplicates: int = 0  # tables with the very cells of an earlier one
    left_out: list[pa.RecordBatch] = field(default_factory=list)  # of LEFT_OUT_SCHEMA
    unnamed_columns: Counter[str] = field(default_factory=Counter)
    unread: dict[str, int] = field(default_factory=dict)  # by column, the cells that gave no value or date
    with_hidden: dict[str, str] = field(
        default_factory=dict
    )  # by document, what its reader left out as hidden
    with_doubts: list[Origin] = field(default_factory=list)

    def add(self, rows: Rows) -> None:
        origin = rows.table.origin
        self.tables += 1
        self.rows += len(rows.indexes)
        if len(self.unnamed_columns) < MOST_HEADINGS:
            self.unnamed_columns.update(set(rows.unnamed_columns))
        self.leave_out(rows.table, rows.left_out)
        if origin.hidden:
            self.with_hidden[origin.address] = origin.hidden
        if origin.doubts:
            self.with_doubts.append(origin)

    def leave_out(self, table: SourceTable, rows: list[LeftOut]) -> None:
        if rows:
            reasons, texts, indexes = zip(*rows, strict=True)
            sources = [table.origin.address] * len(rows), [table.table_id] * len(rows)
            self.left_out.append(pa.record_batch([reasons, texts, *sources, indexes], LEFT_OUT_SCHEMA))


class Merge:
    """Reads the tables once to learn the columns and their types, and again for `batches`."""

    def __init__(self, tables: Callable[[], Iterator[SourceTable]], skip_duplicates: bool = False) -> None:
        self._tables, self._skip_duplicates = tables, skip_duplicates
        sample = islice(
            (table for table in tables() if not _is_own_output(table)), TABLES_THAT_TELL_THE_SHAPE
        )
        self._shape = _shape(sample)
        self.account, survey = Account(), Survey()
        for rows in self._rows(self.account):
            self.account.add(rows)
            survey.add(rows)
        self._columns, self.account.unread = survey.columns(), survey.unread()
        self.schema = pa.schema(list(self._columns))

    def batches(self) -> Iterator[pa.RecordBatch]:
        waiting, count = [], 0
        for rows in self._rows(Account()):
            waiting.append(pa.record_batch([fill(rows) for fill in self._columns.values()], self.schema))
            count += len(rows.indexes)
            if count >= BATCH_ROWS:
                yield pa.concat_batches(waiting)
                waiting, count = [], 0
        if count:
            yield pa.concat_batches(waiting)

    def _rows(self, account: Account) -> Iterator[Rows]:
        seen: set[str] = set()
        to_rows = self._shape or Records()
        for table in self._tables():
            is_duplicate = table.origin.content_hash in seen
            seen.add(table.origin.content_hash)
            account.duplicates += is_duplicate
            if _is_own_output(table):
                account.leave_out(table, [LeftOut(MERGED_BEFORE, table.origin.address, None)])
            elif is_duplicate and self._skip_duplicates:
                account.leave_out(table, [LeftOut(DUPLICATE, table.origin.address, None)])
            else:
                yield to_rows(table)


def _is_own_output(table: SourceTable) -> bool:
    """An earlier merge that was saved among the inputs would count everything twice."""
    headings = {label.rstrip("_") for column in table.columns for label in column.labels.printed}
    return headings.issuperset(OWN_COLUMNS)


def _shape(tables: Iterator[SourceTable]) -> Callable[[SourceTable], Rows] | None:
    """How tables become rows, by what the model names in them. None for records."""
    named = total = 0
    has_columns = False
    for table in tables:
        named += len(table.rows)
        total += len(np.unique(table.array("row_index")[table.array("role") == DATA]))
        has_columns |= bool(table.column_names())
        if total > BATCH_ROWS:
            break
    if named and not has_columns:
        return named_cells
    return named_rows if named > NAMED_ROW_SHARE * total else None
