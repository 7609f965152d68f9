"""Rows, wrapped labels and merged labels that a page break falls in."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablemill.core.grid import BOLD, Grid
from tablemill.readers.pages.page import Indexes

USUALLY = 0.8  # of a column's cells


def is_figure(text: str) -> bool:
    """A number, an amount or a date, as against words."""
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def mended(before: Grid, after: Grid, head: int) -> tuple[Grid, Grid]:
    """The parts on two pages, with the break healed. The second begins by repeating `head` rows."""
    if head >= after.row_count:
        return before, after
    slots = before.slots()
    rest = (after.rows == head).nonzero()[0]
    if _ends_row(before, slots, after, rest):
        before, after = _with_rest(before, slots[-1], after, rest), _without_row(after, head)
    return before, _with_merged_labels(before, slots[-1], after, head)


def _ends_row(before: Grid, slots: Indexes, after: Grid, rest: Indexes) -> bool:
    """Whether the cells `rest` are the last lines of those at the foot of the page before."""
    columns = after.columns[rest]
    if len(slots) < 2 or not len(rest) or columns.max() >= slots.shape[1] or after.row_spans[rest].max() > 1:
        return False
    above = slots[-1, columns]
    pairs = [(before.texts[a], after.texts[b]) for a, b in zip(above.tolist(), rest.tolist(), strict=True)]
    if (
        above.min() < 0
        or (before.column_spans[above] != after.column_spans[rest]).any()
        or any(is_figure(start) or is_figure(end) for start, end in pairs)
    ):
        return False
    # Each row of the table has these columns, and begins its cells with a capital.
    own_cells = (slots >= 0) & (before.rows[slots] == np.arange(len(slots))[:, None])
    missing = own_cells.mean(axis=0) >= USUALLY
    missing[columns] = False
    capitals = np.array([text[0].isupper() for text in before.texts])[slots[:, columns]]
    capitalised = capitals.sum(axis=0, where=slots[:, columns] >= 0) >= USUALLY * (
        slots[:, columns] >= 0
    ).sum(axis=0)
    runs_on = [end[0].islower() and usual for (_, end), usual in zip(pairs, capitalised, strict=True)]
    if missing[0] and columns[0] > 0:
        return any(runs_on) or not (after.styles[rest] & BOLD).all()
    return runs_on[0] and (missing.any() or all(runs_on))


def _with_rest(before: Grid, last_row: Indexes, after: Grid, rest: Indexes) -> Grid:
    texts, marks = list(before.texts), list(before.marks)
    for end in rest.tolist():
        start = last_row[after.columns[end]]
        texts[start] = f"{texts[start]}{'' if texts[start].endswith('-') else ' '}{after.texts[end]}"
        marks[start] = ",".join(filter(None, (marks[start], after.marks[end])))
    return replace(before, texts=texts, marks=marks)


def _without_row(grid: Grid, row: int) -> Grid:
    kept = grid.take((grid.rows != row).nonzero()[0])
    return replace(kept, rows=kept.rows - (kept.rows > row))


def _with_merged_labels(before: Grid, last_row: Indexes, after: Grid, head: int) -> Grid:
    """Labels merged over several rows are printed once. They are repeated for their rows on the new page."""
    slots, labels, heights = after.slots()[head:], [], []
    for column in range(min(len(last_row), slots.shape[1] - 1)):
        height, label = int((slots[:, column] < 0).cumprod().sum()), last_row[column]
        merges = any(((grid.columns == column) & (grid.row_spans > 1)).any() for grid in (before, after))
        if not (height and merges and label >= 0 and before.column_spans[label] == 1):
            break
        labels.append(label)
        heights.append(height)
    if not labels:
        return after
    rows, row_spans = np.array([[head] * len(labels), heights], np.int32)
    both = Grid.concatenated([after, replace(before.take(np.array(labels)), rows=rows, row_spans=row_spans)])
    return both.take(np.lexsort((both.columns, both.rows)))
