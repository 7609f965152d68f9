"""A table's cells as its tags give them."""

from __future__ import annotations

import numpy as np

from tablemill.readers.pages.page import Floats, Indexes, TaggedTable, centres
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.drawn_cells import cells_overlap
from tablemill.readers.pages.tables.spans import COLUMNS, ROWS, Cut, gathered
from tablemill.readers.pages.text.phrases import Phrases


def is_ordered(boxes: Floats, ranges: Indexes, axis: int) -> bool:
    """Whether the text of each row, or of each column, lies wholly before that of later ones."""
    ends = np.full(ranges[:, axis + 2].max() + 2, -np.inf)
    np.maximum.at(ends, ranges[:, axis + 2] + 1, boxes[:, 3 - axis])
    return bool((boxes[:, 1 - axis] > np.maximum.accumulate(ends)[ranges[:, axis]]).all())


def tagged_cut(phrases: Phrases, cut: Cut, ours: Indexes, theirs: Indexes, table: TaggedTable) -> Cut | None:
    """None if the tags make no grid on the page. `ours` and `theirs` give each phrase's cell in the two.

    Text with no tag, such as a form's entries or a repeated head, is put where it stands.
    """
    tagged = theirs >= 0
    used = np.unique(theirs[tagged])
    if not is_ordered(table.boxes[used], table.ranges[used], ROWS):
        return None
    declared = table.ranges.copy()
    if not is_ordered(table.boxes[used], declared[used], COLUMNS):  # spans were left out: take our columns
        declared[:, 1], declared[:, 3] = len(cut.columns.starts), 0
        np.minimum.at(declared[:, 1], theirs[tagged], cut.cells.ranges[ours[tagged], 1])
        np.maximum.at(declared[:, 3], theirs[tagged], cut.cells.ranges[ours[tagged], 3])
        if cells_overlap(declared[used]):
            return None
    ranges: Indexes = np.zeros((len(phrases), 4), np.intp)
    ranges[tagged] = _renumbered(declared[theirs[tagged]])
    if not tagged.all():
        ranges[~tagged] = _places(
            cut, ours[~tagged], phrases.boxes[tagged], ranges[tagged], phrases.boxes[~tagged]
        )
        ranges = _renumbered(ranges)
    _, firsts, owners = np.unique(
        ranges[:, 0] * (ranges.max() + 1) + ranges[:, 1], return_index=True, return_inverse=True
    )
    cells = gathered(phrases, owners, cut.em)._replace(ranges=ranges[firsts])
    if ranges[:, 1].max() == 0 or cells_overlap(cells.ranges):
        return None
    rows, columns = (
        _bands(phrases.boxes, cells.ranges[owners], axis, old)
        for axis, old in enumerate((cut.rows, cut.columns))
    )
    return Cut(cells, rows, columns, cut.em, cut.confidence, {})


def _renumbered(ranges: Indexes) -> Indexes:
    """Without the rows and columns in which no cell begins."""
    ranges = ranges.copy()
    for axis in (0, 1):
        ranges[:, axis::2] = np.unique(ranges[:, axis]).searchsorted(ranges[:, axis::2], "right") - 1
    return ranges


def _places(cut: Cut, cells: Indexes, known: Floats, ranges: Indexes, boxes: Floats) -> Indexes:
    """Ranges for phrases with these `boxes` and `cells` of the cut, among `known` ones that have `ranges`."""
    own, whole = cut.cells.ranges[cells], cut.cells.boxes[cells]
    rows, columns = (
        _bands(known, ranges, axis, old).cuts for axis, old in enumerate((cut.rows, cut.columns))
    )
    y = centres(boxes)[:, 1]
    row = rows[1:-1].searchsorted(y)
    row = np.where(
        y < rows[0], own[:, 0] - len(cut.rows.starts), np.where(y > rows[-1], own[:, 0] + len(rows), row)
    )
    middles = (cut.columns.starts + cut.columns.ends) / 2
    xs = np.where(own[:, 3] > own[:, 1], middles[own[:, 1::2].T], centres(whole)[:, 0])
    first, last = columns[1:-1].searchsorted(xs)
    return np.array([row, first, row, last]).T


def _bands(boxes: Floats, ranges: Indexes, axis: int, old: Bands) -> Bands:
    """The rows (axis 0) or columns of phrases. A cut is ruled if the `old` one nearest to it is."""
    first, last = ranges[:, axis], ranges[:, axis + 2]
    starts, ends = np.full(last.max() + 1, np.inf), np.full(last.max() + 1, -np.inf)
    np.minimum.at(starts, first, boxes[:, 1 - axis])
    np.maximum.at(ends, last, boxes[:, 3 - axis])
    ends = np.maximum(ends, starts)
    cuts = np.concatenate([starts[:1], (ends[:-1] + starts[1:]) / 2, ends[-1:]])
    nearest = ((old.cuts[1:] + old.cuts[:-1]) / 2).searchsorted(cuts[1:-1])
    return Bands(first, last, starts, ends, cuts, np.concatenate([[False], old.ruled, [False]])[nearest])
