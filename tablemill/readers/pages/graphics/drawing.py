"""Shapes to what is drawn around text: rules, shaded areas and the artwork of figures."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.graphics.styles import WHITE_FROM
from tablemill.readers.pages.page import (
    CURVE,
    FILL,
    IMAGE,
    LINE,
    SLASH,
    Floats,
    View,
    centres,
    clusters,
    starts_of,
    within,
)

# In points.
SAME_LINE = 1.2  # pieces of one rule stray this much from each other
DASH_GAP = 3.0  # and may be this far apart
SHORTEST_RULE = 7.0

BACKDROP = 0.8  # of the page; a larger shape stands behind all of it

# The longest or largest are kept. Tables have fewer; maps and plots have many more.
MAX_RULES = 1500
MAX_FILLS = 1000


class Drawing(NamedTuple):
    levels: Floats  # horizontal rules as boxes without height, from the top
    uprights: Floats  # vertical rules as boxes without width, from the left
    fills: Floats
    art: Floats  # curves, slanted lines and images

    def seen(self, view: View) -> Drawing:
        if not any(view):
            return self
        levels, uprights, fills, art = map(view.of, self)
        if view.turn % 2:
            levels, uprights = uprights, levels
        return Drawing(levels[levels[:, 1].argsort()], uprights[uprights[:, 0].argsort()], fills, art)


def find_drawing(shapes: Floats, page_area: float) -> Drawing:
    columns = np.ascontiguousarray(shapes.T)
    edges, kinds, white = columns[:4], columns[4], columns[5] > WHITE_FROM
    widths, heights = edges[2:] - edges[:2]
    in_front = widths * heights <= BACKDROP * page_area
    fills = _outermost(columns.compress((kinds == FILL) & in_front & ~white, axis=1))
    lines = (kinds == LINE) & ~white
    if len(fills) and len(white_lines := ((kinds == LINE) & white).nonzero()[0][:MAX_RULES]):
        shaded = within(centres(shapes[white_lines]), fills + np.array([-2, -2, 2, 2]))
        lines[white_lines] = shaded.any(axis=1)  # they show only on or between shaded areas
    levels = _joined(edges.compress(lines & (widths >= heights), axis=1), 0)
    uprights = _joined(edges.compress(lines & (widths < heights), axis=1), 1)
    art = edges.compress(((kinds == CURVE) | (kinds == IMAGE) | (kinds == SLASH)) & in_front, axis=1)
    return Drawing(levels.T, uprights.T, fills, art.T)


def _joined(pieces: Floats, axis: int) -> Floats:
    """Pieces that run along x (0) or y (1), joined into whole rules. Both have a row for each edge."""
    if not pieces.size:
        return pieces
    places = (pieces[1 - axis] + pieces[3 - axis]) / 2
    offsets = clusters(places, SAME_LINE) * 1e5  # sets the lines end to end, so that one pass joins them all
    order = (offsets + pieces[axis]).argsort()
    starts, ends = pieces[axis][order], pieces[axis + 2][order]
    places, offsets = places[order], offsets[order]
    firsts = starts_of((offsets + starts)[1:] > np.maximum.accumulate(offsets + ends)[:-1] + DASH_GAP)
    rules = np.empty((4, len(firsts)), pieces.dtype)
    rules[axis], rules[axis + 2] = starts[firsts], np.maximum.reduceat(ends, firsts)
    rules[1 - axis :: 2] = (np.minimum.reduceat(places, firsts) + np.maximum.reduceat(places, firsts)) / 2
    lengths = rules[axis + 2] - rules[axis]
    longest = (-lengths).argsort()[: min(MAX_RULES, np.count_nonzero(lengths >= SHORTEST_RULE))]
    return rules.take(longest[rules[1 - axis][longest].argsort()], axis=1)


def _outermost(fills: Floats) -> Floats:
    """Without fills inside another of their colour: word processors shade a cell, then each line in it.

    They come with a row for each part of a shape, and leave as boxes.
    """
    if fills.shape[1] < 2:
        return fills[:4].T
    fills = fills.take(((fills[0] - fills[2]) * (fills[3] - fills[1])).argsort()[:MAX_FILLS], axis=1)
    left, top, right, bottom, _, lightness = fills
    held = (left[:, None] > left - 1) & (right[:, None] < right + 1) & (lightness[:, None] == lightness)
    held &= (top[:, None] > top - 1) & (bottom[:, None] < bottom + 1)
    return fills[:4].compress(held.argmax(axis=1) == np.arange(len(left)), axis=1).T
