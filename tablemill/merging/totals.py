"""Which rows of a table of records are totals or notes.

A word is not enough, as Total Gas is a supplier. The row must also be thin, or add up the rows above it.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
import pyarrow as pa

from tablemill.values.total_words import says_only_total as is_bare_total
from tablemill.values.total_words import says_total as is_total

THIN_SHARE = 0.6  # of the cells that the table's usual row has
FEWEST_CELLS_TO_TELL_A_NOTE = 4  # in a narrower table, a lone name is a record with no values
SUM_TOLERANCE = 0.011  # printed amounts are rounded
LONGEST_RUN = 200  # rows that one subtotal is tried against, besides all those since the last


def other_rows(slots: np.ndarray, texts: pa.Array, numbers: np.ndarray) -> dict[int, str]:
    """The rows of `slots` that are no records, each as "total" or "note". A slot is a cell's index, or -1."""
    is_filled = slots >= 0
    values, worded, running = _figures(slots, numbers)
    filled = is_filled.sum(axis=1)
    usual = np.sort(filled)[len(filled) * 3 // 4]
    is_thin = filled <= THIN_SHARE * usual
    suspects = np.flatnonzero((filled < usual) | (worded <= 1))
    words = iter(texts.take(slots[suspects][is_filled[suspects] & np.isnan(values[suspects])]).to_pylist())

    in_totals, group_start = np.zeros(slots.shape[1]), 0
    others, shapes_of_records = {}, set()
    for row, count in zip(suspects.tolist(), worded[suspects].tolist(), strict=True):
        labels = [next(words) for _ in range(count)]
        says_total = any(map(is_total, labels))
        if not says_total and not is_thin[row]:
            continue
        sums = [running[row] - running[group_start], running[row] - in_totals]
        shape = is_filled[row].tobytes()
        is_announced = count == 1 and filled[row] > 1 and labels[0].endswith(":")  # as by "Count:"
        if says_total:
            is_sum = is_thin[row] or _is_among(values[row], sums) or (count == 1 and is_bare_total(labels[0]))
        elif is_announced or (not labels and row == len(slots) - 1):
            is_sum = True
        elif shape in shapes_of_records:  # blanks mean "as above" here, and such a row may add up by chance
            is_sum = not labels and _is_among(values[row], sums)
        elif not labels or (row and set(labels) <= _texts_of(texts, slots[row - 1])):
            # Often only a supplier with several lines has a subtotal, so it may cover any of the last rows.
            sums += list(running[row] - running[max(group_start, row - LONGEST_RUN) : max(row - 1, 0)])
            is_sum = _is_among(values[row], sums)
        else:
            is_several = row - group_start > 1 or (row == group_start and row > 2)
            is_sum = is_several and _is_among(values[row], sums)
        if is_sum:
            others[row], group_start = "total", row + 1
            in_totals += np.nan_to_num(values[row])
        elif filled[row] == count == 1 and usual >= FEWEST_CELLS_TO_TELL_A_NOTE:
            others[row] = "note"
        else:
            shapes_of_records.add(shape)
    below_the_first = running[-1] - running[1] - in_totals
    if len(slots) > 2 and is_thin[0] and not worded[0] and _is_among(values[0], [below_the_first]):
        others[0] = "total"
    return others


def headed_groups(slots: np.ndarray, numbers: np.ndarray) -> list[range]:
    """Rows that a pivot table sets under a name and their sum. That row is the first of each range."""
    starts = np.flatnonzero(slots[:, 0] >= 0)
    if len(starts) == len(slots):
        return []
    values, worded, running = _figures(slots, numbers)
    return [
        range(start, end)
        for start, end in pairwise([*starts.tolist(), len(slots)])
        if end > start + 1
        and worded[start] == 1
        and np.isnan(values[start, 0])
        and worded[start + 1]
        and _is_among(values[start], [running[end] - running[start + 1]])
    ]


def _figures(slots: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each slot's number, each row's count of other cells, and each column's sum before each row."""
    values = np.where(slots >= 0, numbers[slots], np.nan)
    worded = ((slots >= 0) & np.isnan(values)).sum(axis=1)
    return values, worded, np.vstack([np.zeros(slots.shape[1]), np.nancumsum(values, axis=0)])


def _is_among(values: np.ndarray, sums: list[np.ndarray]) -> bool:
    """Whether one of a row's values equals one of the sums for its column."""
    return bool(((abs(np.array(sums) - values) < SUM_TOLERANCE) & (np.array(sums) != 0)).any())


def _texts_of(texts: pa.Array, slots: np.ndarray) -> set[str]:
    return set(texts.take(slots[slots >= 0]).to_pylist())
