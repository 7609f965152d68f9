"""Where a page's tables are: the phrases that the first network picks, cut apart where it sees no link."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.graphics.drawing import Drawing
from tablemill.readers.pages.model.graph import BAND, LATTICE, Graph
from tablemill.readers.pages.model.neighbours import LEFT
from tablemill.readers.pages.page import Flags, Floats, Indexes, bounds, centres, clusters, inside, middle
from tablemill.readers.pages.text.phrases import Phrases

# The network's outputs. The first four say whether the neighbour on that side is in the same table.
IN_TABLE = 4
DRAWN = 5  # its enclosure is exactly one cell of a table
OUTPUTS = 6

# In ems.
SET_APART = 0.8  # wider than the spaces of justified text mostly are
PROSE_WIDTH = 14
MARKER_WIDTH = 1.8  # of a list's bullet or number
LATTICES_APART = 3.5  # so much blank between the text of two lattices parts them, whatever the votes
TABLES_APART = 9  # and so much parts any two tables
LONE_ROW_REACH = 4.5
FURNITURE_GAP = 3.5  # from a running head to the next line

MARGIN = 0.1  # of the page at each edge, where running heads and page numbers stand
FULL_ROW = 4  # phrases
BINDING_RULES = 3  # vertical ones through a valley; two may be only a frame
WEAK_LINK = 4  # times its vote, for a link that holds a phrase or two to a table
LATTICE_DOUBT = 8  # the power that a link over the edge of a lattice is raised to
STRANGER_VOTE = 0.25  # against a link, for each phrase of other text that it passes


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


def find_regions(
    phrases: Phrases, graph: Graph, votes: Floats, drawing: Drawing, page: Floats
) -> list[Indexes]:
    """The phrases of each candidate table."""
    waiting = [(votes[IN_TABLE] > 0.5).nonzero()[0]]
    if not len(waiting[0]):
        return []
    middles, bands, lattices = centres(phrases.boxes), graph.groups[BAND], graph.groups[LATTICE]
    # A table ends with its lattice, unless the network is sure; and a ruled row is not two tables.
    links = votes[:4].copy()
    if np.count_nonzero(lattices):
        links[lattices[graph.neighbours] != lattices] **= LATTICE_DOUBT
        links[LEFT:][(lattices > 0) & (bands[graph.neighbours[LEFT:]] == bands)] = 1
    strangers = middles.compress(votes[IN_TABLE] < 0.1, axis=0)
    cutter = _Cutter(phrases, middles, graph, links, strangers, drawing.uprights)
    regions: list[Indexes] = []
    while waiting:
        members = waiting.pop()
        if len(members) < 2:
            continue
        cut = min(cutter.weakest(members, 0), cutter.weakest(members, 1), key=lambda cut: cut.strength)
        if cut.strength < 0.5:
            waiting += [members[~cut.before], members[cut.before]]
        else:
            members = _without_side_text(members, phrases.turns[members] > 0, middles[:, 0][members], page)
            members = _without_furniture(members, middles[:, 1][members], page, graph.em)
            regions.append(inside(middles, bounds(phrases.boxes_of(members))).nonzero()[0])
    return regions


class _Cut(NamedTuple):
    strength: float
    before: Flags  # for each member


class _Valleys(NamedTuple):
    """The gaps in a projection."""

    starts: Floats
    ends: Floats
    before: Indexes  # how many members lie before each
    low: Indexes  # for each link that crosses any, the first that it crosses
    high: Indexes  # and the one after the last

    def total(self, weights: Floats | Flags | None) -> Floats:
        """For each valley, the sum over the links that cross it."""
        size = len(self.ends) + 1
        return (np.bincount(self.low, weights, size) - np.bincount(self.high, weights, size)).cumsum()[:-1]


@dataclass(frozen=True, slots=True)
class _Cutter:
    phrases: Phrases
    middles: Floats
    graph: Graph
    links: Floats
    strangers: Floats  # the middles of the phrases that are surely in no table
    uprights: Floats

    def weakest(self, members: Indexes, axis: int) -> _Cut:
        """The valley in the members' projection whose links have the least mean vote."""
        boxes = self.phrases.boxes_of(members)
        starts, ends = boxes[:, axis], boxes[:, axis + 2]
        if axis:  # the boxes of tightly set lines overlap
            trim = 0.2 * self.phrases.sizes[members]
            starts, ends = starts + trim, ends - trim
        order = starts.argsort()
        reach, following = np.maximum.accumulate(ends[order]), starts[order]
        before = (following[1:] > reach[:-1]).nonzero()[0] + 1
        if not len(before):
            return _Cut(1.0, starts > 0)
        sides, middles = slice(0, LEFT) if axis else slice(LEFT, None), self.middles[:, axis]
        targets = self.graph.neighbours[sides].take(members, axis=1)
        blocks, places = following[before].searchsorted(middles), middles[targets]
        own, theirs = blocks[members], blocks[targets]
        crossing = (targets >= 0) & (own != theirs) & (places > following[0]) & (places < reach[-1])
        low, high = np.minimum(own, theirs)[crossing], np.maximum(own, theirs)[crossing]
        valleys = _Valleys(reach[before - 1], following[before], before, low, high)
        votes = self.links[sides].take(members, axis=1)[crossing]
        strengths = valleys.total(votes) / np.maximum(valleys.total(None), 1)
        strengths[(before <= 2) | (before >= len(members) - 2)] *= WEAK_LINK
        if axis:
            blanks = (valleys.ends - valleys.starts) / self.graph.em
            too_wide = blanks > LATTICES_APART
            if np.count_nonzero(too_wide):
                ours, others = self.graph.groups[-1, members], self.graph.groups[-1, targets]
                shared = valleys.total(((ours == others) & (ours > 0))[crossing]) > 0
                boxed = valleys.total(((ours > 0) & (others > 0))[crossing]) > 0
                too_wide &= ~shared & (boxed | (blanks > TABLES_APART))
            self._overrule(strengths, valleys, too_wide, bounds(boxes), len(members))
        weakest = strengths.argmin()
        return _Cut(float(strengths[weakest]), own <= weakest)

    def _overrule(
        self, strengths: Floats, valleys: _Valleys, too_wide: Flags, box: Floats, count: int
    ) -> None:
        """Correct the votes on the valleys between lines by what plainly stands in them."""
        between = np.sort(self.strangers[:, 1][inside(self.strangers, box)])
        intruders = between.searchsorted(valleys.ends) - between.searchsorted(valleys.starts)
        parted = (strengths - STRANGER_VOTE * intruders < 0.5) | too_wide
        # Only just weak enough, so that tables side by side are cut apart first.
        strengths[parted] = np.minimum(strengths[parted], 0.49)
        for valley in ((strengths < 0.5) & (intruders == 0)).nonzero()[0].tolist():
            x, top, _, bottom = self.uprights.T
            through = (
                (box[0] < x) & (x < box[2]) & (top < valleys.starts[valley]) & (bottom > valleys.ends[valley])
            )
            # A row of headings or totals is no table by itself, though it stands in a box of its own.
            lone = {0: valleys.before[0], len(strengths) - 1: count - valleys.before[-1]}.get(valley, 0)
            close = valleys.ends[valley] - valleys.starts[valley] < LONE_ROW_REACH * self.graph.em
            if np.count_nonzero(through) >= BINDING_RULES or (lone >= FULL_ROW and close):
                strengths[valley] = 1


def _without_side_text(members: Indexes, sideways: Flags, xs: Floats, page: Floats) -> Indexes:
    """Leave out the running head or page number that stands sideways beside a table set across the page."""
    if not 0 < np.count_nonzero(sideways) < len(members):
        return members
    margin, upright = MARGIN * (page[2] - page[0]), xs[~sideways]
    outer = (xs < min(page[0] + margin, upright.min())) | (xs > max(page[2] - margin, upright.max()))
    return members[~outer] if outer.sum() == 1 else members


def _without_furniture(members: Indexes, ys: Floats, page: Floats, em: float) -> Indexes:
    """Leave out a running head or foot: a few words in the page's margin, well away from the rest."""
    margin = MARGIN * (page[3] - page[1])
    for outer in (ys < min(ys.min() + em, page[1] + margin), ys > max(ys.max() - em, page[3] - margin)):
        few = 0 < np.count_nonzero(outer) <= min(3, len(ys) / 8)
        if few and abs(ys[~outer] - ys[outer].mean()).min() > FURNITURE_GAP * em:
            return _without_furniture(members[~outer], ys[~outer], page, em)
    return members
