"""Phrases to cells: which share one, and how far over empty slots each cell reaches."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tablemill.core.errors import Reason
from tablemill.readers.pages.model.graph import SAME_LINE, Graph
from tablemill.readers.pages.model.neighbours import DOWN, LEFT
from tablemill.readers.pages.page import Flags, Floats, Indexes, bounds, clusters, group_bounds, starts_of
from tablemill.readers.pages.tables.cuts import SPANS_COLUMNS, SPANS_ROWS, Bands
from tablemill.readers.pages.text.phrases import DIGIT_SHARE, Phrases

ROWS, COLUMNS = 0, 1

# In ems, for rows and for columns: how far text may be from the middle of a span that it is centred on.
CENTRED_WITHIN = (0.45, 0.9)
ROUGHLY_CENTRED_WITHIN = (0.9, 3.0)
LEAST_DIGITS = 0.3  # of a figure's characters, as in "(6)"
MAX_SPAN = 200  # bands searched on each side of a cell


class Cells(NamedTuple):
    members: Indexes  # the phrases, cell by cell and in reading order
    starts: Indexes  # in `members`
    ranges: Indexes  # first row, first column, last row and last column
    boxes: Floats
    lines: Indexes  # numbers each phrase's line of text in its cell


class Cut(NamedTuple):
    """A table's phrases, put in rows, columns and cells."""

    cells: Cells
    rows: Bands
    columns: Bands
    em: float
    confidence: float  # that it is a table at all
    doubts: dict[int, Reason]  # by cell


def gathered(phrases: Phrases, owners: Indexes, em: float) -> Cells:
    """Cells with no ranges yet, in the order of the numbers that `owners` gives each phrase."""
    ys = (phrases.boxes[:, 1] + phrases.boxes[:, 3]) / 2
    lines = clusters(owners * 1e5 + ys, SAME_LINE * np.minimum(phrases.sizes, em))
    members = np.lexsort((phrases.boxes[:, 0], lines))
    starts = starts_of(owners[members[1:]] != owners[members[:-1]])
    return Cells(members, starts, starts[:0], group_bounds(phrases.boxes_of(members), starts), lines)


def find_cells(
    phrases: Phrases, graph: Graph, votes: Floats, lines: Floats, rows: Bands, columns: Bands
) -> Cells:
    ranges = np.array([rows.first, columns.first, rows.last, columns.last]).T
    slots = np.full((len(rows.starts), len(columns.starts)), -1)
    groups = _spanning_groups(graph, votes, ranges)
    owners = np.arange(len(phrases))
    plain = np.ones(len(phrases), bool)
    plain[[member for group in groups for member in group]] = False
    slots[rows.first[plain], columns.first[plain]] = owners[plain]
    owners[plain] = slots[rows.first[plain], columns.first[plain]]
    for group in groups:
        owners[group] = _claim(slots, ranges, group)

    cells = gathered(phrases, owners, graph.em)
    members, starts, boxes = cells.members, cells.starts, cells.boxes
    ranges = ranges.take(owners[members[starts]], axis=0)
    if np.count_nonzero(slots < 0):
        wishes = np.maximum.reduceat(votes[SPANS_ROWS : SPANS_COLUMNS + 1].take(members, axis=1).T, starts)
        rules = graph.rules.take(members[starts], axis=1)
        rules[DOWN] = np.maximum.reduceat(graph.rules[DOWN][members], starts)
        figures = np.minimum.reduceat(phrases.traits[DIGIT_SHARE][members], starts) > LEAST_DIGITS
        _Spreader(
            slots >= 0, ranges, boxes, wishes, figures, rules.T, lines, (rows, columns), graph.em
        ).spread()
    return cells._replace(ranges=ranges)


def _spanning_groups(graph: Graph, votes: Floats, ranges: Indexes) -> list[list[int]]:
    """The phrases that lie over a cut, each with those that the network puts in its cell."""
    top, left, bottom, right = ranges.T
    wide = (top != bottom) | (left != right)
    group_of = {index: [index] for index in wide.nonzero()[0].tolist()}
    spanning = votes.take((SPANS_ROWS, SPANS_ROWS, SPANS_COLUMNS, SPANS_COLUMNS), axis=0)
    partners = spanning.take(graph.neighbours + np.arange(0, spanning.size, len(wide))[:, None])
    likely = ((spanning + partners) > 0.8) | wide | wide[graph.neighbours]
    sides, sources = ((votes[:4] > 0.5) & (graph.neighbours >= 0) & likely).nonzero()
    for source, target in zip(sources.tolist(), graph.neighbours[sides, sources].tolist(), strict=True):
        ours, theirs = group_of.setdefault(source, [source]), group_of.setdefault(target, [target])
        if ours is not theirs:
            ours += theirs
            group_of.update(dict.fromkeys(theirs, ours))
    return list({id(group): group for group in group_of.values()}.values())


def _claim(slots: Indexes, ranges: Indexes, group: list[int]) -> int:
    """Give a group the free slots that it lies over, or else put it in the cell that is there."""
    top, left, bottom, right = bounds(ranges[group]).tolist()
    free = slots[top : bottom + 1, left : right + 1] < 0
    if not (room := np.count_nonzero(free)):
        return int(slots[top, left])
    if room < free.size:
        row, column = divmod(int(free.argmax()), free.shape[1])
        width = int(free[row, column:].cumprod().sum())
        height = int(free[row:, column : column + width].all(axis=1).cumprod().sum())
        top, left, bottom, right = top + row, left + column, top + row + height - 1, left + column + width - 1
    slots[top : bottom + 1, left : right + 1] = group[0]
    ranges[group[0]] = top, left, bottom, right
    return group[0]


@dataclass(slots=True)
class _Spreader:
    """Spreads cells over the empty slots beside them, by rules where there are any and else by centring."""

    taken: np.ndarray
    ranges: Indexes
    boxes: Floats
    wishes: Floats  # the network's belief that each cell spans rows, and columns
    figures: Flags  # numbers and dates
    rules: Indexes  # the nearest on each side
    lines: Floats  # the place, start and end of each rule
    bands: tuple[Bands, Bands]
    em: float

    def spread(self) -> None:
        order = np.lexsort((self.ranges[:, 1], self.ranges[:, 0]))
        for axis in (COLUMNS, ROWS):
            floors, ceilings = self._between_rules(axis)
            firsts, lasts = self.ranges[:, axis], self.ranges[:, axis + 2]
            likely = (self.wishes[:, axis] > 0.5) | (firsts != lasts)
            # A rule that parts the cells beside this one but stops short of it shows a span too.
            ruled = np.concatenate([[0], self.bands[axis].ruled]).cumsum()
            gapped = (ruled[ceilings] - ruled[floors] == ceilings - floors) & (ceilings > floors)
            for cell in order[(likely | gapped)[order]].tolist():
                self._spread(cell, axis, int(floors[cell]), int(ceilings[cell]), likely[cell])

    def _between_rules(self, axis: int) -> tuple[Indexes, Indexes]:
        """The first and last band that each cell can reach without crossing a rule."""
        bands = self.bands[axis]
        before, after = self.rules.T[2 * axis : 2 * axis + 2]
        places = (bands.starts + bands.ends).searchsorted(2 * self.lines[0])
        floors, ceilings = places[before] * (before >= 0), places[after] - 1
        return np.minimum(floors, self.ranges[:, axis]), np.maximum(ceilings, self.ranges[:, axis + 2])

    def _spread(self, cell: int, axis: int, floor: int, ceiling: int, likely: bool) -> None:
        span = self.ranges[cell].tolist()
        first, last = span[axis], span[axis + 2]
        taken = (self.taken.T if axis else self.taken)[:, span[1 - axis] : span[3 - axis] + 1]
        low, high = first, last
        while low > max(floor, first - MAX_SPAN) and not np.count_nonzero(taken[low - 1]):
            low -= 1
        while high < min(ceiling, last + MAX_SPAN) and not np.count_nonzero(taken[high + 1]):
            high += 1
        if (low, high) == (first, last):
            return
        boxed = (low, high) == (floor, ceiling) and (axis == ROWS or self.rules[cell, LEFT:].max() >= 0)
        # A page's only credit is no value of the other rows, and a total none of the columns before it.
        is_unproven = not self.bands[ROWS].ruled[low:high].all() if axis == ROWS else not likely
        if (
            boxed
            and self.figures[cell]
            and is_unproven
            and self._aligned(cell, axis, low, high) != (low, high)
        ):
            return
        if not likely and not (boxed and self._placed_as_span(cell, axis, low, high)):
            return
        if not boxed:
            underlined = self._underlined(cell, low, high) if axis == COLUMNS else None
            low, high = underlined or self._aligned(cell, axis, low, high)
        low, high = min(low, first), max(high, last)
        self.ranges[cell, [axis, axis + 2]] = low, high
        taken[low : high + 1] = True

    def _placed_as_span(self, cell: int, axis: int, low: int, high: int) -> bool:
        """Whether text stands at an end or in the middle of these bands. If not, a rule was just left out."""
        cuts, (first, last) = self.bands[axis].cuts, self.ranges[cell, [axis, axis + 2]]
        error = abs(cuts[low] + cuts[high + 1] - self.boxes[cell, 1 - axis] - self.boxes[cell, 3 - axis]) / 2
        return bool(first == low or last == high or error < CENTRED_WITHIN[COLUMNS] * self.em)

    def _underlined(self, cell: int, low: int, high: int) -> tuple[int, int] | None:
        """The columns of a short rule just under a heading."""
        rule, row = self.rules[cell, DOWN], self.ranges[cell, 2]
        ends = self.bands[ROWS].ends
        if rule < 0 or row + 1 >= len(ends) or self.lines[0, rule] > ends[row + 1]:
            return None
        middles = (self.bands[COLUMNS].starts + self.bands[COLUMNS].ends) / 2
        first, last = middles.searchsorted(self.lines[1:, rule]).tolist()
        fits = low <= first < last <= high + 1 and last - first < len(middles)
        return (first, last - 1) if fits else None

    def _aligned(self, cell: int, axis: int, low: int, high: int) -> tuple[int, int]:
        """The widest span that the text is centred on, or else all that is free on the side it faces."""
        bands, first, last = self.bands[axis], int(self.ranges[cell, axis]), int(self.ranges[cell, axis + 2])
        start, end = self.boxes[cell, 1 - axis], self.boxes[cell, 3 - axis]
        lows, highs = np.arange(low, first + 1)[:, None], np.arange(last, high + 1)
        by_text = abs(bands.starts[lows] + bands.ends[highs] - start - end)
        by_cuts = abs(bands.cuts[lows] + bands.cuts[highs + 1] - start - end)
        errors = np.minimum(by_text, by_cuts) / (2 * self.em) + 1e3 * (lows == highs)
        flush = abs(start - bands.starts[first]) < 0.2 * self.em and low == first
        if errors.min() < CENTRED_WITHIN[axis] and not (flush and errors.argmin() == 0):
            best = ((highs - lows - errors) * (errors < CENTRED_WITHIN[axis])).argmax()
        elif self.figures[cell]:  # spread by a guess, it would be a wrong value in each further slot
            return first, last
        elif errors.min() < ROUGHLY_CENTRED_WITHIN[axis] and not flush:
            best = errors.argmin()
        else:
            return (first, high) if high > last else (low, last)
        row, column = divmod(int(best), len(highs))
        return low + row, last + column
