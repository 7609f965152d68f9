"""The merged table's columns, with the types that their cells turn out to have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from operator import truediv

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tablemill.merging.rows import VALUE, Rows

# Shares of the cells that have a digit. That for dates is low, as many leave day and month in doubt.
NUMBER_SHARE, DATE_SHARE = 0.6, 0.2
DIGIT_SHARE = 0.25  # of all cells but dashes; the rest of a column of values may be "n/a"

OWN_COLUMNS = ("source", "source_table", "source_row")  # every merged table has them

_TYPES = {"value": pa.float64(), "date": pa.date32(), "is_total": pa.bool_()}  # the others are text
_COUNTED = ("text", "dash", "digits", "number", "value", "date", "value_unit", "period", "is_total")
_LABELS = ("row", "section", "column")

Fill = Callable[[Rows], pa.Array | list | np.ndarray]


@dataclass
class Survey:
    """What a first pass over the rows finds."""

    counts: dict[str, np.ndarray] = field(
        default_factory=lambda: defaultdict(partial(np.zeros, len(_COUNTED)))
    )
    positions: dict[str, list[float]] = field(default_factory=lambda: defaultdict(lambda: [0, 0]))
    labels: set[str] = field(default_factory=set)
    has_sheets: bool = False
    has_pages: bool = False
    has_one_period: bool = True  # in each row

    def add(self, rows: Rows) -> None:
        cells = rows.table.cells
        special = {"digits": rows.table.has_digits(), "is_total": cells["is_total"].fill_null(False)}
        special["dash"] = rows.table.is_dash()
        special["number"] = rows.table.has("number") | rows.table.has("value")
        flags = np.array(
            [special[kind] if kind in special else rows.table.has(kind) for kind in _COUNTED], bool
        )
        self.has_one_period &= _shared_period(rows) is not None
        for position, (name, indexes) in enumerate(rows.cells.items()):
            self.counts[name] += flags[:, indexes[indexes >= 0]].sum(axis=1)
            self.positions[name][0] += position
            self.positions[name][1] += 1
        self.labels.update(rows.labels)
        self.has_sheets |= rows.table.origin.sheet is not None
        self.has_pages |= cells["page"].null_count < len(cells)

    def unread(self) -> dict[str, int]:
        """For each column of numbers or dates, how many cells have digits and yet gave none."""
        columns = {name: self._counts_of(name) for name in self.counts}
        gaps = {name: int(counts["digits"] - counts[_kind(counts)]) for name, counts in columns.items()}
        return {name: gap for name, gap in gaps.items() if gap > 0}

    def _counts_of(self, name: str) -> dict[str, float]:
        return dict(zip(_COUNTED, self.counts[name].tolist(), strict=True))

    def columns(self) -> dict[pa.Field, Fill]:
        """Canonical columns stand in the order that the sources have them, on average."""
        taken = set(self.counts)
        columns: dict[pa.Field, Fill] = {}

        def add_own(name: str, kind: pa.DataType, fill: Fill) -> None:
            while name in taken:
                name += "_"
            taken.add(name)
            columns[pa.field(name, kind)] = fill

        for name in filter(self.labels.__contains__, _LABELS):
            add_own(name, pa.string(), partial(_label, name))
        all_counts = {name: self._counts_of(name) for name in self.counts}
        # A record's date is its period.
        has_periods = not any(_kind(counts) == "date" for counts in all_counts.values())
        if has_periods and self.has_one_period and any(counts["period"] for counts in all_counts.values()):
            add_own("period", pa.string(), _shared_period)
        for name in sorted(self.counts, key=lambda name: (truediv(*self.positions[name]), name)):
            counts = all_counts[name]
            kind = _kind(counts)
            columns[pa.field(name, _TYPES.get(kind, pa.string()))] = partial(_values, name, kind)
            if kind == "value" and counts["value_unit"]:
                add_own(f"{name}_unit", pa.string(), partial(_values, name, "value_unit"))
            if kind == "value" and has_periods and counts["period"] and not self.has_one_period:
                add_own(f"{name}_period", pa.string(), partial(_values, name, "period"))
            if counts[kind] < counts["text"]:
                add_own(f"{name}_text", pa.string(), partial(_unread, name, kind))
            if name == VALUE and "row" in self.labels and counts["is_total"]:
                add_own("is_total", pa.bool_(), partial(_values, name, "is_total"))
        add_own("source", pa.string(), lambda rows: _repeat(rows.table.origin.address, rows))
        if self.has_sheets:
            add_own("source_sheet", pa.string(), lambda rows: _repeat(rows.table.origin.sheet, rows))
        if self.has_pages:
            add_own("source_page", pa.int64(), _pages)
        add_own("source_table", pa.string(), lambda rows: _repeat(rows.table.table_id, rows))
        add_own("source_row", pa.int64(), lambda rows: rows.indexes)
        return columns


def _kind(counts: dict[str, float]) -> str:
    if counts["digits"] < max(DIGIT_SHARE * (counts["text"] - counts["dash"]), 1):
        return "text"
    if counts["date"] >= max(DATE_SHARE * counts["digits"], counts["number"]):
        return "date"
    return "value" if counts["number"] >= NUMBER_SHARE * counts["digits"] else "text"


def _values(name: str, kind: str, rows: Rows) -> pa.Array:
    if name not in rows.cells:
        return pa.nulls(len(rows.indexes), _TYPES.get(kind, pa.string()))
    return rows.table.cells[kind].take(pa.array(rows.cells[name], mask=rows.cells[name] < 0))


def _shared_period(rows: Rows) -> pa.Array | None:
    """Each row's period, unless the cells of some row differ in theirs."""
    periods = [_values(name, "period", rows) for name in rows.cells]
    shared = pc.coalesce(pa.nulls(len(rows.indexes), pa.string()), *periods)
    return None if any(pc.any(pc.not_equal(own, shared)).as_py() for own in periods) else shared


def _unread(name: str, kind: str, rows: Rows) -> pa.Array:
    return pc.if_else(_values(name, kind, rows).is_null(), _values(name, "text", rows), None)


def _label(name: str, rows: Rows) -> list[str | None]:
    return rows.labels.get(name) or [None] * len(rows.indexes)


def _repeat(text: str | None, rows: Rows) -> pa.Array:
    return pa.repeat(pa.scalar(text, pa.string()), len(rows.indexes))


def _pages(rows: Rows) -> pa.Array:
    return rows.table.cells["page"].take(rows.table.array("row_index").searchsorted(rows.indexes))
