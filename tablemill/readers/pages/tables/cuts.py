"""Where a table's rows and columns part. The second network votes at each phrase; here votes are pooled."""

from __future__ import annotations

from bisect import bisect
from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.model.graph import LINE, SAME_LINE, Graph
from tablemill.readers.pages.model.neighbours import DOWN, LEFT, UP
from tablemill.readers.pages.page import Flags, Floats, Indexes, clusters, starts_of
from tablemill.readers.pages.text.phrases import DIGIT_SHARE, Phrases

# The network's outputs. The first four say whether the neighbour on that side is in the same cell.
OPENS_ROW, SPANS_ROWS, SPANS_COLUMNS, BELONGS = range(4, 8)
OUTPUTS = 8

ENOUGH_VOTES = 0.25  # for a cut between columns; one sure pair of neighbours gives 1
COLUMN_GAP = 0.8  # ems of blank between columns that no pair of neighbours votes to part
FIGURE_DIGITS = 0.4  # the share of digits in a number or date
SURELY_APART = 0.5, 0.1  # the vote for one cell, below which stacked figures, and words, are two rows
OVERHANG = 0.25  # ems that a phrase may reach over a cut without lying on both sides


class Bands(NamedTuple):
    """The rows, or the columns."""

    first: Indexes  # for each phrase
    last: Indexes
    starts: Floats  # for each band, the reach of its text
    ends: Floats
    cuts: Floats  # one more than the bands: the table's edges too
    ruled: Flags  # for each cut between two bands


def find_rows(phrases: Phrases, graph: Graph, votes: Floats) -> Bands:
    """Gather the lines of text into rows. A phrase that spans rows may stand between them: it has no say."""
    top, bottom = phrases.boxes[:, 1], phrases.boxes[:, 3]
    y, reach = _line_places(phrases), SAME_LINE * np.minimum(phrases.sizes, graph.em)
    anchors = _in_one_row(graph, votes).nonzero()[0]
    anchors = anchors[y[anchors].argsort(kind="stable")]
    lines = clusters(y[anchors], reach[anchors])
    counts = np.bincount(lines)
    line_ys = np.bincount(lines, y[anchors]) / counts

    rule_ys = graph.rule_places[UP]
    under_rule = (
        np.bincount(lines, rule_ys[anchors] > np.concatenate([[np.inf], line_ys])[lines] - reach[anchors])
        / counts
    )

    opening, ruled = np.bincount(lines, votes[OPENS_ROW][anchors]) / counts > 0.5, under_rule > 0
    opening[0] = True
    _part_stacked_cells(opening, phrases, graph, votes, anchors, lines)

    rows = opening.cumsum()[lines] - 1
    firsts = starts_of(rows[1:] != rows[:-1])
    highest, lowest = y[anchors[firsts]], np.maximum.reduceat(y[anchors], firsts)
    above = np.maximum(highest.searchsorted(y + reach) - 1, 0)
    below = np.minimum(lowest.searchsorted(y - reach), len(firsts) - 1)
    first, last = np.minimum(above, below), np.maximum(above, below)
    first[anchors] = last[anchors] = rows
    starts, ends = np.minimum.reduceat(top[anchors], firsts), np.maximum.reduceat(bottom[anchors], firsts)
    ruled, places = ruled[opening][1:], np.maximum.reduceat(rule_ys[anchors], firsts)[1:]
    cuts = np.where(ruled, np.minimum(places, highest[1:]), (ends[:-1] + starts[1:]) / 2)
    return Bands(first, last, starts, ends, np.concatenate([[top.min()], cuts, [bottom.max()]]), ruled)


def _line_places(phrases: Phrases) -> Floats:
    """Each phrase's middle. Turned headings that rise from one line share theirs, whatever their lengths."""
    top, bottom = phrases.boxes[:, 1], phrases.boxes[:, 3]
    y, turned = (top + bottom) / 2, phrases.turns.nonzero()[0]
    if len(turned) > 1:
        feet = clusters(bottom[turned], SAME_LINE * phrases.sizes[turned])
        y[turned] = (np.bincount(feet, y[turned]) / np.bincount(feet))[feet]
    return y


def _in_one_row(graph: Graph, votes: Floats) -> Flags:
    """The phrases that span no rows: by their own vote, or as the cells above and below leave no room."""
    plain = votes[SPANS_ROWS] <= max(0.5, votes[SPANS_ROWS].min())
    others, lines = graph.neighbours[:LEFT], graph.groups[LINE]
    hemmed = (others >= 0) & plain[others] & (votes[:LEFT] < 0.5) & (abs(lines[others] - lines) == 1)
    return plain | (hemmed[UP] & hemmed[DOWN])


def _part_stacked_cells(
    opening: Flags, phrases: Phrases, graph: Graph, votes: Floats, anchors: Indexes, lines: Indexes
) -> None:
    """Open a row at each line with a phrase that is surely not in the same cell as the one above it."""
    line_of = np.full(len(votes[UP]) + 1, -1)
    line_of[anchors] = lines
    above = graph.neighbours[UP][anchors]
    figures = phrases.traits[DIGIT_SHARE] > FIGURE_DIGITS
    needed = np.where(figures[anchors] & figures[above], *SURELY_APART)
    apart = (
        (line_of[above] >= 0)
        & (np.maximum(votes[UP][anchors], votes[DOWN][above]) < needed)
        & ~opening[lines]
    )
    for upper, lower in zip(line_of[above[apart]].tolist(), lines[apart].tolist(), strict=True):
        opening[lower] |= upper < lower and not opening[upper + 1 : lower].any()


def find_columns(phrases: Phrases, graph: Graph, votes: Floats) -> Bands:
    """Cut where most neighbours ask to be parted and fewest phrases are crossed, until none asks."""
    lefts, rights = phrases.boxes[:, 0], phrases.boxes[:, 2]
    edges = np.sort(np.concatenate([lefts, rights]))  # a cut may go between any one and the next
    opens, closes, size = edges.searchsorted(lefts), edges.searchsorted(rights), len(edges)

    def projection(starts: Indexes, ends: Indexes, weights: Floats) -> Floats:
        return (np.bincount(starts, weights, size) - np.bincount(ends, weights, size)).cumsum()[:-1]

    beside, rules = graph.neighbours[LEFT:], graph.rules[LEFT:]
    rule_xs = graph.rule_places[LEFT:]
    # A rule parts a phrase from its neighbour, or from whatever is beyond it where it has none.
    among = (rule_xs > edges[0]) & (rule_xs < edges[-1])
    walled = (beside < 0) & among
    parted = walled | ((beside >= 0) & (rules >= 0) & (rules != [rules[0][beside[0]], rules[1][beside[1]]]))
    walls = edges.searchsorted(rule_xs)
    starts = np.concatenate([np.where(walled[0], walls[0] - 1, closes[beside[0]]), closes])
    ends = np.concatenate([opens, np.where(walled[1], walls[1], opens[beside[1]])])
    wishes = np.where(parted, 0.5, (0.5 - votes[LEFT:4]) * (beside >= 0)).ravel() * (starts < ends)
    against = projection(starts, ends, np.maximum(-wishes, 0))
    against = against + projection(opens, closes, 1.05 - votes[SPANS_COLUMNS])
    widths = edges[1:] - edges[:-1]
    against += 1e6 * (widths == 0) - 0.01 * np.minimum(widths / graph.em, 5)  # of equals, the widest

    places, ruled = (edges[1:] + edges[:-1]) / 2, np.zeros(size - 1, bool)
    by_rule = parted & among
    places[walls[by_rule] - 1], ruled[walls[by_rule] - 1] = rule_xs[by_rule], True

    asking = (wishes > 0).nonzero()[0]
    starts, ends, wishes, weights, chosen = starts[asking], ends[asking], wishes[asking], ruled + 1.0, []
    while True:
        gains = projection(starts, ends, wishes) * weights - against
        best = int(gains.argmax())
        if gains[best] < ENOUGH_VOTES:
            break
        chosen.append(best)
        wishes[(starts <= best) & (best < ends)] = 0
    chosen.sort()
    gaps = (projection(opens, closes, votes[SPANS_COLUMNS] < 0.5) < 0.5) & (against < ENOUGH_VOTES)
    gaps &= widths > COLUMN_GAP * graph.em
    chosen = sorted(chosen + _between_figures(gaps, places, chosen, ruled, phrases))
    return _columns_between(places[chosen], ruled[chosen], phrases, votes[SPANS_COLUMNS] > 0.5, graph.em)


def _between_figures(
    gaps: Flags, places: Floats, chosen: list[int], ruled: Flags, phrases: Phrases
) -> list[int]:
    """Those gaps that part columns of figures which share no line, as debits and credits with no head do."""
    gaps[chosen] = False
    figures, found = phrases.boxes_of((phrases.traits[DIGIT_SHARE] > FIGURE_DIGITS).nonzero()[0]), []
    limits = np.concatenate([[-np.inf], places[chosen], [np.inf]])
    for gap in gaps.nonzero()[0].tolist():
        column = bisect(chosen, gap)
        if chosen and ruled[chosen[max(column - 1, 0) : column + 1]].all():
            continue
        before = figures[(figures[:, 0] > limits[column]) & (figures[:, 2] < places[gap]), 1]
        after = figures[(figures[:, 0] > places[gap]) & (figures[:, 2] < limits[column + 1]), 1]
        fewer, more = sorted((before, after), key=len)
        if len(fewer) and fewer.max() > more.min() and not np.isin(fewer, more).any():  # not just a heading
            found.append(gap)
    return found


def _columns_between(cuts: Floats, ruled: Flags, phrases: Phrases, spanning: Flags, em: float) -> Bands:
    lefts, rights = phrases.boxes[:, 0], phrases.boxes[:, 2]
    overhang = np.minimum(OVERHANG * em, (rights - lefts) / 2)
    first = cuts.searchsorted(lefts + overhang)
    last = np.maximum(first, cuts.searchsorted(rights - overhang))
    edges = np.concatenate([[lefts.min()], cuts, [rights.max()]])
    stray = (last == first + 1) & ~spanning  # too long for its column: it belongs where most of it is
    first[stray] = last[stray] = cuts.searchsorted((lefts + rights)[stray] / 2)
    plain = (first == last) & ~spanning & ~stray
    starts, ends = edges[1:].copy(), edges[:-1].copy()
    np.minimum.at(starts, first[plain], lefts[plain])
    np.maximum.at(ends, first[plain], rights[plain])
    return Bands(first, last, np.minimum(starts, ends), np.maximum(starts, ends), edges, ruled)
