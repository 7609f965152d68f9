"""One source table as rows of the merged table."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tablemill.core.table import PATH_SEPARATOR
from tablemill.facts.quantities import names_a_reference
from tablemill.merging.statements import BALANCE, Cells, as_statement, transactions
from tablemill.merging.tables import DATA, SECTION, Column, SourceTable
from tablemill.merging.totals import NOTE, TOTAL, Lines, headed_groups, other_rows

UNNAMED = "unnamed"
VALUE = "value"  # the one column of a key-value table, and of a model that names only rows


class LeftOut(NamedTuple):
    reason: str
    text: str
    row_index: int | None


@dataclass(slots=True)
class Rows:
    table: SourceTable
    indexes: np.ndarray  # each row's row_index in the source table
    cells: Cells
    labels: dict[str, list[str | None]]  # `row`, `section` and `column`, where the table has them
    left_out: list[LeftOut]
    unnamed_columns: list[str] = field(default_factory=list)


class Records:
    """Every row but totals and notes. The stub is a column like any other."""

    def __init__(self) -> None:
        # A statement may go on in its document's next table, under the last date of this one.
        self._last_date: tuple[str, pa.RecordBatch] | None = None

    def __call__(self, table: SourceTable) -> Rows:
        indexes, slots = _slots(table, table.array("role") != SECTION)
        cells, _ = _by_name(table, slots, table.column_names())
        if len(slots) and as_statement(table, cells):
            table.dissolve_sections()  # a line of a description is no section, and a date holds for its rows
            indexes, slots = _slots(table, table.array("role") != SECTION)
        others = _totals_and_notes(table, slots) if len(slots) else {}
        cells, unnamed = _by_name(table, slots, table.column_names())
        kept = np.setdiff1d(np.arange(len(slots)), [row for row, why in others.items() if why != NOTE])
        if len(kept) and (statement := as_statement(table, own := {n: c[kept] for n, c in cells.items()})):
            found = transactions(table, own, statement, self._date_in_force(table))
            others = {row: why for row, why in others.items() if why != NOTE}
            others |= dict.fromkeys(kept[found.balances].tolist(), BALANCE)
            others |= dict.fromkeys(kept[found.notes].tolist(), NOTE)
            kept, cells = kept[found.rows], found.cells
            if len(dates := own[statement.date][own[statement.date] >= 0]):
                self._last_date = table.origin.address, table.cells.slice(dates[-1], 1)
        else:
            has_names = np.any(
                [np.zeros(len(slots), bool), *(column >= 0 for column in cells.values())], axis=0
            )
            others = dict.fromkeys(np.flatnonzero(~has_names).tolist(), UNNAMED) | others
            kept = np.setdiff1d(kept, list(others))
            cells = {name: column[kept] for name, column in cells.items()}
        left_out = [
            LeftOut(why, _text(table, slots[row]), int(indexes[row])) for row, why in sorted(others.items())
        ]
        return Rows(table, indexes[kept], cells, _sections(table, indexes[kept]), left_out, unnamed)

    def _date_in_force(self, table: SourceTable) -> int:
        if not self._last_date or self._last_date[0] != table.origin.address:
            return -1
        cell = self._last_date[1]
        return int(table.add_cells({name: cell[name] for name in ("text", "date")})[0])


def _totals_and_notes(table: SourceTable, slots: np.ndarray) -> dict[int, str]:
    """Also gives the rows of a pivot table the name that heads them."""
    lines = Lines.of(slots, table.cells["text"], table.array("number"), table.has("date"))
    others = other_rows(lines)
    for group in headed_groups(lines):
        others[group.start], slots[group, 0] = TOTAL, slots[group.start, 0]
    return others


def _sections(table: SourceTable, indexes: np.ndarray) -> dict[str, list[str | None]]:
    sections = np.flatnonzero(table.array("role") == SECTION)
    if not len(sections):
        return {}
    texts = [None, *table.texts(sections)]
    above = np.searchsorted(table.array("row_index")[sections], indexes, "right")
    return {"section": [texts[position] for position in above.tolist()]}


def named_rows(table: SourceTable) -> Rows:
    """The rows that have a canonical name, totals included, with a column for each canonical column."""
    indexes, slots = _slots(table, table.array("role") == DATA)
    names = table.column_names()
    if slots.shape[1] == 1 and not any(column.labels.printed for column in table.columns):
        names = dict.fromkeys(table.columns, VALUE)
    is_kept = np.isin(indexes, list(table.rows))
    cells, unnamed = _by_name(table, slots[is_kept], names)
    kept = indexes[is_kept]
    return Rows(
        table, kept, cells, _row_labels(table, kept), _unnamed_rows(table, indexes[~is_kept]), unnamed
    )


def named_cells(table: SourceTable) -> Rows:
    """Where only rows have canonical names: a row for each of their cells, with its column as printed."""
    is_data, row_of_cell = table.array("role") == DATA, table.array("row_index")
    is_named = np.isin(row_of_cell, list(table.rows))
    last = [column.labels.printed[-1] if column.labels.printed else "" for column in table.columns]
    is_reference = np.array(list(map(names_a_reference, last)), bool)[table.array("column")]
    cells = np.flatnonzero(is_data & is_named & ~(is_reference & ~table.has("value")))
    labels = _row_labels(table, row_of_cell[cells])
    headings = [PATH_SEPARATOR.join(column.labels.printed) or None for column in table.columns]
    if any(own := [headings[column] for column in table.array("column")[cells].tolist()]):
        labels["column"] = own
    left_out = _unnamed_rows(table, np.unique(row_of_cell[is_data & ~is_named]))
    return Rows(
        table, row_of_cell[cells], {VALUE: cells}, labels, left_out, list(filter(names_a_reference, last))
    )


def _row_labels(table: SourceTable, indexes: np.ndarray) -> dict[str, list[str | None]]:
    paths = [table.rows[index].whole for index in indexes.tolist()]
    labels: dict[str, list[str | None]] = {"row": [path[-1] for path in paths]}
    if any(len(path) > 1 for path in paths):
        labels["section"] = [PATH_SEPARATOR.join(path[:-1]) or None for path in paths]
    return labels


def _unnamed_rows(table: SourceTable, indexes: np.ndarray) -> list[LeftOut]:
    row_of_cell = table.array("row_index")
    return [
        LeftOut(UNNAMED, _text(table, np.arange(*row_of_cell.searchsorted([index, index + 1]))), index)
        for index in indexes.tolist()
    ]


def _slots(table: SourceTable, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row indexes of the chosen cells, and the cell in each of those rows and their columns, or -1."""
    cells = np.flatnonzero(chosen).astype(np.int32)
    indexes, rows = np.unique(table.array("row_index")[cells], return_inverse=True)
    column_indexes, columns = np.unique(table.array("column_index")[cells], return_inverse=True)
    slots = np.full((len(indexes), len(column_indexes)), -1, np.int32)
    slots[rows, columns] = cells
    # A name merged over several rows belongs to each. A number does not, or sums would count it again.
    spans = table.array("row_span")[cells]
    for cell in np.flatnonzero((spans > 1) & np.isnan(table.array("number")[cells])).tolist():
        end = indexes.searchsorted(indexes[rows[cell]] + spans[cell])
        slots[rows[cell] : end, columns[cell]] = cells[cell]
    return indexes, slots


def _by_name(
    table: SourceTable, slots: np.ndarray, names: dict[Column, str]
) -> tuple[dict[str, np.ndarray], list[str]]:
    """Each row's cell under each name, and the headings that have none. A later head may move a name."""
    columns, number_of_cell = list(table.columns), np.append(table.array("column"), -1)
    named: dict[str, np.ndarray] = {}
    unnamed = []
    for cells in slots.T:
        numbers = number_of_cell[cells]
        for number in np.unique(numbers[cells >= 0]).tolist():
            column, own = columns[number], np.where(numbers == number, cells, -1)
            if column not in names:
                unnamed.append(column.labels.printed[-1] if column.labels.printed else "(no heading)")
                continue
            name, copy = names[column], 1
            while name in named and ((named[name] >= 0) & (own >= 0)).any():
                copy += 1
                name = f"{names[column]} ({copy})"
            named[name] = np.maximum(named.get(name, own), own)
    return named, unnamed


def _text(table: SourceTable, cells: np.ndarray) -> str:
    return " | ".join(table.cells["text"].take(cells[cells >= 0]).to_pylist())
