"""Tables whose cells the page draws, with rules or shading. They need no second network.

The first network says of each phrase whether its enclosure is exactly one cell. It is not where, say, figures
stand in rows between the same two rules.
"""

from __future__ import annotations

import numpy as np

from tablemill.readers.pages.model.graph import enclosures_of
from tablemill.readers.pages.model.neighbours import BOX_SIDES, OUTWARDS
from tablemill.readers.pages.page import Floats, Indexes, bounds, middle, starts_of
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.doubts import unsure_cells
from tablemill.readers.pages.tables.regions import DRAWN, IN_TABLE
from tablemill.readers.pages.tables.spans import Cut, gathered
from tablemill.readers.pages.text.phrases import Phrases

BELIEVED = 1.0  # the mean vote for a table's enclosures, plus that for the least likely of them
WALL_SLACK = 0.2  # ems by which the enclosures on the two sides of one border may overlap


def enclosed(phrases: Phrases, walls: Floats) -> tuple[Indexes, Floats]:
    """The number and walls of the enclosure of each of a table's phrases, within the bounds of its text."""
    limits = bounds(phrases.boxes)[BOX_SIDES, None] * OUTWARDS
    walls = np.minimum(walls * OUTWARDS, limits) * OUTWARDS
    return enclosures_of(walls)[1], walls


def band_numbers(starts: Floats, ends: Floats) -> tuple[Indexes, Indexes]:
    """The first and last band of each stretch, in the fewest bands that part all that do not overlap."""
    places = np.sort(starts)
    ended = np.sort(ends).searchsorted(places, "right")
    openings = places[starts_of(ended[1:] > ended[:-1])]
    return openings.searchsorted(starts, "right") - 1, openings.searchsorted(ends) - 1


def drawn_cut(phrases: Phrases, walls: Floats, votes: Floats) -> Cut | None:
    """The enclosures as cells; or None if the first network's votes are against it, or they make no grid."""
    overall = float(votes[DRAWN].sum()) / len(phrases)
    if overall < 0.5:
        return None
    enclosures, walls = enclosed(phrases, walls)
    beliefs = np.bincount(enclosures, votes[DRAWN]) / np.bincount(enclosures)
    if overall + beliefs.min() < BELIEVED:
        return None
    em = middle(phrases.sizes)
    cells = gathered(phrases, enclosures, em)
    (top, bottom, left, right), boxes = walls.take(cells.members[cells.starts], axis=1), cells.boxes
    rows = _bands(top, bottom, boxes[:, 1], boxes[:, 3], em)
    columns = _bands(left, right, boxes[:, 0], boxes[:, 2], em)
    ranges = np.array([rows.first, columns.first, rows.last, columns.last]).T
    if cells_overlap(ranges):
        return None
    rows, columns = (b._replace(first=b.first[enclosures], last=b.last[enclosures]) for b in (rows, columns))
    confidence = float(votes[IN_TABLE].sum()) / len(phrases)
    return Cut(cells._replace(ranges=ranges), rows, columns, em, confidence, unsure_cells(1 - beliefs))


def _bands(before: Floats, after: Floats, starts: Floats, ends: Floats, em: float) -> Bands:
    """Rows or columns, from each cell's two walls and the two ends of its text."""
    slack = np.minimum(WALL_SLACK * em, (after - before) / 3)
    first, last = band_numbers(before + slack, after - slack + 1e-3)
    cuts = np.full(first.max() + 2, after.max())
    np.minimum.at(cuts, first, before)
    lows, highs, plain = cuts[1:].copy(), cuts[:-1].copy(), first == last
    np.minimum.at(lows, first[plain], starts[plain])
    np.maximum.at(highs, first[plain], ends[plain])
    ruled = np.ones(len(cuts) - 2, bool)
    return Bands(first, last, np.minimum(lows, highs), np.maximum(lows, highs), cuts, ruled)


def cells_overlap(ranges: Indexes) -> bool:
    top, left, bottom, right = ranges.T
    covered = np.zeros((bottom.max() + 1, right.max() + 1), bool)
    covered[top, left] = True
    areas = (bottom - top + 1) * (right - left + 1)
    for cell in (areas > 1).nonzero()[0].tolist():
        covered[top[cell] : bottom[cell] + 1, left[cell] : right[cell] + 1] = True
    return bool(np.count_nonzero(covered) < areas.sum())
