"""Which rows of a matrix of numbers add up which others, within rounding. For columns, transpose it.

Numbers also add up by chance, so a sum counts only if enough digits agree: few for a row whose label
says that it is a total, and more for any other, the more rows there are to try.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]

LONGEST_RUN = 32  # rows that a total is tried against, besides all above it and all since the last total
MOST_ROWS_ALL_TRIED = 400  # in a longer table, only the labelled rows and the two ends may be totals
MOST_LEVELS = 12  # of totals within totals; an income statement has about eight
ROWS_AT_ONCE = 1024  # bounds memory
DIGITS_IF_LABELLED = 0.3
DIGITS_BY_CHANCE = 2.5  # with the rows' own digits added, under one table in a hundred has a false sum
MOST_MIXED_PARTS = 6
MOST_DECIMALS = 6

_RUNS = np.arange(1, LONGEST_RUN + 1)
_POWERS = 10.0 ** np.arange(MOST_DECIMALS + 1)


class Sum(NamedTuple):
    total: int  # the row that holds it
    parts: Indexes  # the rows that it adds, ascending; a subtotal stands for its own parts
    holds: Flags  # for each column, whether it adds up there; rates and averages do not
    is_difference: bool  # the first part less the others, as a profit is

    @property
    def is_above(self) -> bool:
        """The total heads its parts, and does not close them."""
        return bool(self.total < self.parts[0])


def find_sums(numbers: Floats, labelled: Flags | None = None, tried: Flags | None = None) -> list[Sum]:
    """The totals among the rows of `numbers`, in order. An empty cell is NaN.

    `labelled` marks the rows whose label or look says that they may be totals. Only those can be
    differences: the numbers alone cannot tell "revenue, cost, profit" from "all, men, women".
    `tried` marks the only rows that may be totals, for a caller that can rule out the others.
    """
    is_filled = numbers == numbers
    rows = is_filled.any(axis=1).nonzero()[0]
    if len(rows) < 2:
        return []
    if labelled is None:
        labelled = np.zeros(len(numbers), bool)
    if len(rows) == 2 and not labelled.any():
        return []
    if tried is None:
        tried = labelled | (len(rows) <= MOST_ROWS_ALL_TRIED)
        tried[rows[[0, -1]]] = True
    table = _Table(np.where(is_filled, numbers, 0.0), labelled, tried, len(rows))
    if not table.tried.any():
        return []
    closing = table.totals_after_parts(rows)
    # A total that closes its parts stands for them under a total that heads it.
    heading = table.totals_after_parts(_without_parts(rows, closing, len(numbers))[::-1], is_upwards=True)
    return sorted(closing + heading, key=lambda found: found.total)


def find_mixed_sums(numbers: Floats, labelled: Flags, known: list[Sum]) -> list[Sum]:
    """Labelled totals that add some of the last rows, take off others and pass over the rest.

    So many sums are tried that they must hold exactly, and in many digits.
    """
    tried = sorted(set(labelled.nonzero()[0].tolist()) - {each.total for each in known})
    if not tried or len(numbers) > MOST_ROWS_ALL_TRIED:
        return []
    filled, steps, found = np.where(numbers == numbers, numbers, 0.0), last_digit(numbers), []
    closed_by = np.full(len(numbers), len(numbers))
    for each in known:
        closed_by[each.parts] = each.total
    for row in tried:
        above = ((closed_by[:row] >= row) & filled[:row].any(axis=1)).nonzero()[0][-MOST_MIXED_PARTS:]
        sizes = np.log10(np.maximum(abs(filled[row]) / steps, 1))
        signs = _signs(len(above))
        if len(above) < 2 or sizes.sum() < log10(len(signs)) + DIGITS_BY_CHANCE:
            continue
        holds = abs(signs @ filled[above] - filled[row]) < steps / 2
        digits = holds @ sizes
        if digits[best := digits.argmax()] >= log10(len(signs)) + DIGITS_BY_CHANCE:
            found.append(Sum(row, above[signs[best] != 0], holds[best], bool(signs[best].min() < 0)))
            closed_by[found[-1].parts] = row
    return found


@cache
def _signs(count: int) -> Floats:
    """Every way to add, take off or pass over so many rows, that uses two or more. The simplest first."""
    ways = [way for way in product((0, 1, -1), repeat=count) if count - way.count(0) > 1]
    return np.array(sorted(ways, key=lambda way: -way.count(0)), float).reshape(-1, max(count, 1))


def last_digit(numbers: Floats) -> Floats:
    """For each column, the worth of its last printed digit: 1, 0.1, 0.01 and so on."""
    sample = numbers[:MOST_ROWS_ALL_TRIED] * _POWERS[:, None, None]
    is_whole = np.asarray(~(abs(sample - np.rint(sample)) > 1e-4).any(axis=1))
    is_whole[-1] = True
    return 1 / _POWERS[is_whole.argmax(axis=0)]


def rounding_error(count: Floats | Indexes | int) -> Floats:
    """In last digits, how far a sum of so many rounded parts may be off: three standard deviations."""
    return np.sqrt(0.75 * (count + 1))


class _Table:
    def __init__(self, numbers: Floats, labelled: Flags, tried: Flags, row_count: int) -> None:
        self.numbers, self.labelled = numbers, labelled
        self.steps = last_digit(numbers)
        self.slack = np.where((numbers < 0).any(axis=0), np.inf, 2 * self.steps)
        self.needed = np.where(labelled, DIGITS_IF_LABELLED, DIGITS_BY_CHANCE + log10(row_count))
        self.digits = np.log10(np.maximum(abs(numbers) / self.steps, 1))
        # The digits of a total are the most that can agree, which rules out small figures at once.
        self.tried = tried & (self.digits.sum(axis=1) >= self.needed)
        self.is_total = np.zeros(len(numbers), bool)

    def totals_after_parts(self, rows: Indexes, is_upwards: bool = False) -> list[Sum]:
        """Each round finds the innermost totals, which then stand for their parts."""
        found: list[Sum] = []
        for _ in range(MOST_LEVELS):
            if len(rows) < 2 or not (level := self._level(rows, is_upwards)):
                break
            self.is_total[[each.total for each in level]] = True
            rows = _without_parts(rows, level, len(self.numbers))
            found += level
        return found

    def _level(self, rows: Indexes, is_upwards: bool) -> list[Sum]:
        level, free_from = [], 0
        for end, start, holds, is_difference in self._matches(rows, is_upwards):
            if start >= free_from:
                parts = rows[start:end][:: -1 if is_upwards else 1]
                level.append(Sum(int(rows[end]), parts, holds, is_difference))
                free_from = end + 1
        return level

    def _matches(self, rows: Indexes, is_upwards: bool) -> Iterator[tuple[int, int, Flags, bool]]:
        """For each total: its place in `rows`, that of its first part, its columns, and its kind."""
        numbers, labelled, is_total = self.numbers[rows], self.labelled[rows], self.is_total[rows]
        tried = (self.tried[rows] & ~is_total & self._may_close(numbers, labelled)).nonzero()[0]
        if not len(tried):
            return
        before = np.zeros((len(rows) + 1, numbers.shape[1]))
        numbers.cumsum(axis=0, out=before[1:])
        since_total = np.maximum.accumulate((labelled | is_total) * np.arange(1, len(rows) + 1))
        for first in range(0, len(tried), ROWS_AT_ONCE):
            ends = tried[first : first + ROWS_AT_ONCE]
            starts = np.zeros((len(ends), min(LONGEST_RUN, len(rows)) + 2), np.intp)
            starts[:, :-2] = np.maximum(ends[:, None] - _RUNS[: len(rows)], 0)
            starts[:, -2] = np.minimum(since_total[ends - 1], ends - 1)
            counts = ends[:, None] - starts
            sums = before[ends, None] - before[starts]
            # One part is a copy, which only a label makes a total, and only of the row above.
            counts[(counts < 2) & (is_upwards | ~labelled[ends, None])] = 0
            best = self._best(rows[ends], sums, counts)
            if not is_upwards and labelled[ends].any():
                counts[(counts < 2) | ~labelled[ends, None]] = 0
                differences = self._best(rows[ends], 2 * numbers[starts] - sums, counts, is_difference=True)
                best = differences | best
            for at, (run, holds, is_difference) in sorted(best.items()):
                yield int(ends[at]), int(starts[at, run]), holds, is_difference

    def _may_close(self, numbers: Floats, labelled: Flags) -> Flags:
        """Rules out most rows at once: in half of its columns, a sum is no less than its last two parts."""
        may_close = labelled.copy()
        may_close[0] = False
        reaches = (numbers[2:] + self.slack >= numbers[1:-1] + numbers[:-2]) & (numbers[2:] != 0)
        may_close[2:] |= (2 * reaches - (numbers[2:] != 0)).sum(axis=1) >= 0
        return may_close

    def _best(
        self, rows: Indexes, sums: Floats, counts: Indexes, is_difference: bool = False
    ) -> dict[int, tuple[int, Flags, bool]]:
        """For those of `rows` that are among their `sums`, the closest. A count of 0 rules a sum out."""
        totals = self.numbers[rows]
        errors = abs(sums - totals[:, None])
        holds = errors <= rounding_error(counts)[:, :, None] * self.steps
        sizes = self.digits[rows]
        at, run = (((holds @ sizes[:, :, None])[:, :, 0] >= self.needed[rows, None]) & (counts > 0)).nonzero()
        if not len(at):
            return {}
        holds, totals, labelled = holds[at, run], totals[at], self.labelled[rows[at]]
        agreeing = sizes[at] - np.log10(1 + 2 * errors[at, run] / self.steps)
        agreeing -= _trailing_zeros(totals / self.steps) * ~labelled[:, None]
        digits = (agreeing.clip(0) * holds).sum(axis=1)
        held, failed = (holds & (totals != 0)).sum(axis=1), (~holds & (totals != 0)).sum(axis=1)
        digits -= np.where(labelled, (failed - held).clip(0), failed)
        is_sum = (digits >= self.needed[rows[at]] + is_difference) & (labelled | (held >= failed))
        ranked = np.lexsort((-counts[at, run], digits.round(6)))  # the best last
        return {int(at[i]): (int(run[i]), holds[i], is_difference) for i in ranked[is_sum[ranked]].tolist()}


def _trailing_zeros(numbers: Floats) -> Indexes:
    """Round figures are common, and so add up more easily: 500 and 500 make 1000."""
    return (numbers.round()[:, :, None] % _POWERS[1:] == 0).sum(axis=2)


def _without_parts(rows: Indexes, sums: list[Sum], size: int) -> Indexes:
    if not sums:
        return rows
    is_part = np.zeros(size, bool)
    is_part[np.concatenate([each.parts for each in sums])] = True
    return rows[~is_part[rows]]
