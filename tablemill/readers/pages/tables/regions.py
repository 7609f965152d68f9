"""Where a page's tables are: the phrases that the first network picks, cut apart where it sees no link."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.graphics.drawing import Drawing
from tablemill.readers.pages.model.graph import LINE, Graph
from tablemill.readers.pages.model.neighbours import LEFT, RIGHT
from tablemill.readers.pages.page import Flags, Floats, Indexes, bounds, centres, clusters, inside, middle
from tablemill.readers.pages.text.phrases import DIGIT_SHARE, Phrases

# The network's outputs. The first four say whether the neighbour on that side is in the same table.
IN_TABLE = 4
DRAWN = 5  # its enclosure is exactly one cell of a table
OPENS_TABLE = 6  # it is on the first line
OUTPUTS = 7

# In ems.
SET_APART = 0.8  # wider than the spaces of justified text mostly are
PROSE_WIDTH = 14
MARKER_WIDTH = 1.8  # of a list's bullet or number
FARTHEST_ROW = 4.0  # from the one before, where no link joins them
TALLEST_HEAD, HEAD_GAP, NARROWEST_STUB = 6.0, 1.5, 4.0

LINE_VOTES = 1.0  # the weight, in links, of the votes on whether the line under a gap opens a table
BREAK_VOTES = 24.0  # for a cut, where prose stands in a gap, or a table opens under a wide one
SURELY_IN_TABLE = 0.9
ALONGSIDE = 0.8  # of a scrap's width, for it to lie over or under a table
WORDED = 0.2  # the most that digits make up of a label, as against a question's number
MARGIN = 0.1  # of the page at each edge, where running heads and page numbers stand


def may_hold_table(phrases: Phrases, drawing: Drawing) -> bool:
    """Whether two lines have text set apart, other than as a list or two columns of prose has it.

    This spares most pages without a table the network.
    """
    if np.count_nonzero(phrases.turns) > 3:
        return True
    em = middle(phrases.sizes)
    lines = clusters(phrases.boxes[:, 3], 0.7 * em)
    order = (lines * 1e5 + phrases.boxes[:, 0]).argsort()
    (left, _, right, _), lines = phrases.boxes_of(order).T / em, lines[order]
    apart = (lines[1:] == lines[:-1]) & ((left[1:] - right[:-1] > SET_APART) | (len(drawing.uprights) > 0))
    if len(drawing.levels) < 2 and len(drawing.fills) < 2:
        long, marker = right - left > PROSE_WIDTH, right - left < MARKER_WIDTH
        apart &= ~(long[1:] & (long | marker)[:-1])
    return len(set(lines[1:][apart].tolist())) + (len(drawing.uprights) > 1) >= 2


def find_regions(phrases: Phrases, graph: Graph, votes: Floats) -> list[Indexes]:
    """The phrases of each candidate table."""
    waiting, middles = [(votes[IN_TABLE] > 0.5).nonzero()[0]], centres(phrases.boxes)
    boxes: list[Floats] = []
    scraps: list[tuple[Floats, bool]] = []  # each with whether it is one line
    while waiting:
        members = waiting.pop()
        if len(members) < 2:
            continue
        upright, level = (_weakest_valley(phrases, graph, votes, members, axis) for axis in (0, 1))
        strength, before = min(upright, level, key=lambda valley: valley.strength)
        if strength < 0.5:
            waiting += [members[~before], members[before]]
            continue
        box = bounds(phrases.boxes_of(members))
        is_low = box[3] - box[1] < TALLEST_HEAD * graph.em and upright.strength != _NO_GAP
        if is_low and votes[IN_TABLE][members].mean() > SURELY_IN_TABLE:
            scraps.append((box, level.strength == _NO_GAP))
        else:
            boxes.append(box)
    for scrap, is_line in sorted(scraps, key=lambda each: each[1]):
        _add_scrap(scrap, is_line, boxes, graph.em)
    return [_with_lone_label(inside(middles, box), box, phrases, graph, votes) for box in boxes]


def _with_lone_label(members: Flags, box: Floats, phrases: Phrases, graph: Graph, votes: Floats) -> Indexes:
    """The only text to the left of a table is its stub, if it is surely in one or leads a row of figures."""
    _, tops, rights, bottoms = phrases.boxes.T
    beside = ((rights < box[0]) & (bottoms > box[1]) & (tops < box[3])).nonzero()[0]
    if len(beside) == 1 and phrases.traits[DIGIT_SHARE, (label := beside[0])] < WORDED:
        after = graph.neighbours[RIGHT, label]
        is_level = after >= 0 and graph.groups[LINE, after] == graph.groups[LINE, label]
        leads = is_level and phrases.traits[DIGIT_SHARE, after] > 0.5
        members[label] = leads or votes[IN_TABLE, label] > SURELY_IN_TABLE
    return members.nonzero()[0]


def _add_scrap(scrap: Floats, is_line: bool, boxes: list[Floats], em: float) -> None:
    """A lone line, or a head with no stub, is no table. If it is surely in one, that is the nearest."""
    gaps = {}
    for place, box in enumerate(boxes):
        is_alongside = min(box[2], scrap[2]) - max(box[0], scrap[0]) > ALONGSIDE * (scrap[2] - scrap[0])
        gap = max(box[1] - scrap[3], scrap[1] - box[3]) / em
        is_head = scrap[1] < box[1] and gap < HEAD_GAP and scrap[0] - box[0] > NARROWEST_STUB * em
        if is_alongside and (is_head or (is_line and gap < FARTHEST_ROW)):
            gaps[place] = gap
    if gaps:
        nearest = min(gaps, key=gaps.__getitem__)
        boxes[nearest] = bounds(np.array([boxes[nearest], scrap]))
    else:
        boxes.append(scrap)


class _Valley(NamedTuple):
    """A gap in a projection."""

    strength: float  # the mean vote of the links that cross it
    before: Flags  # for each member


_NO_GAP = np.inf


def _weakest_valley(phrases: Phrases, graph: Graph, votes: Floats, members: Indexes, axis: int) -> _Valley:
    """Of the gaps in the members' projection on x (0) or y (1)."""
    starts, ends = phrases.boxes[:, axis][members], phrases.boxes[:, axis + 2][members]
    if axis:  # the boxes of tightly set lines overlap
        trim = 0.2 * phrases.sizes[members]
        starts, ends = starts + trim, ends - trim
    order = starts.argsort()
    reach, following = np.maximum.accumulate(ends[order]), starts[order]
    is_gap = following[1:] > reach[:-1]
    gap_ends = following[1:][is_gap]
    if not len(gap_ends):
        return _Valley(_NO_GAP, starts > 0)
    sides = slice(0, LEFT) if axis else slice(LEFT, 4)
    middles = (phrases.boxes[:, axis] + phrases.boxes[:, axis + 2]) / 2
    targets = graph.neighbours[sides].take(members, axis=1)
    own, places = gap_ends.searchsorted(middles[members]), middles[targets]
    # A link to text that stands in a gap crosses it, from either side.
    theirs = np.array([gap_ends.searchsorted(places[0]), reach[:-1][is_gap].searchsorted(places[1])])
    crossing = (targets >= 0) & (own != theirs) & (places > following[0]) & (places < reach[-1])
    low, high, size = np.minimum(own, theirs)[crossing], np.maximum(own, theirs)[crossing], len(gap_ends) + 1
    sums, counts = (
        (np.bincount(low, weights, size) - np.bincount(high, weights, size)).cumsum()[:-1]
        for weights in (votes[sides].take(members, axis=1)[crossing], None)
    )
    if axis:  # a head that is centred over narrow figures may have no link to them
        below = np.bincount(own, 1 - votes[OPENS_TABLE][members], size) / np.maximum(
            np.bincount(own, None, size), 1
        )
        is_near = gap_ends - reach[:-1][is_gap] < FARTHEST_ROW * graph.em
        prose = np.bincount(gap_ends.searchsorted(_prose_among(phrases, graph, votes, members)), None, size)
        is_break = (prose[:-1] > 0) | (~is_near & (below[1:] < 0.5))
        sums, counts = (
            sums + LINE_VOTES * is_near * below[1:],
            counts + LINE_VOTES * is_near + BREAK_VOTES * is_break,
        )
    strengths = sums / np.maximum(counts, 1e-6)
    weakest = strengths.argmin()
    return _Valley(float(strengths[weakest]), own <= weakest)


def _prose_among(phrases: Phrases, graph: Graph, votes: Floats, members: Indexes) -> Floats:
    """How far down each long phrase stands that is within the members' bounds, and in no table."""
    is_long = phrases.boxes[:, 2] - phrases.boxes[:, 0] > PROSE_WIDTH * graph.em
    points = centres(phrases.boxes_of((is_long & (votes[IN_TABLE] < 0.5)).nonzero()[0]))
    return points[inside(points, bounds(phrases.boxes_of(members))), 1]
