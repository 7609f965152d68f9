"""The nearest phrase, rule and edge of shading on each of a phrase's four sides.

The drawing is searched once for a page, and each of its tables takes its share.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.graphics.drawing import Drawing
from tablemill.readers.pages.graphics.lattices import Lattices, find_lattices
from tablemill.readers.pages.model.borders import borders_of
from tablemill.readers.pages.page import Flags, Floats, Indexes, bounds, centres, middle, touching
from tablemill.readers.pages.text.phrases import Phrases

UP, DOWN, LEFT, RIGHT = range(4)
OPPOSITE = np.array([DOWN, UP, RIGHT, LEFT])
OUTWARDS = np.array([[-1], [1], [-1], [1]], np.float32)  # makes coordinates grow towards each side
BOX_SIDES = np.array([1, 3, 0, 2])  # where a box has each side

# In ems.
STRIP = 0.3  # the width of the strips in which neighbours are sought
LEADING = 0.08  # of a box's top and bottom, which tightly set lines share
RULE_REACH = 3.0  # around a table, in which rules, shading and artwork are taken to be its own

MAX_STRIPS = 4096

_NO_RULE = np.array([[np.inf], [0], [0]], np.float32)


class Neighbours(NamedTuple):
    """The first three have a row for each side and a column for each phrase."""

    neighbours: Indexes  # -1 where there is none
    rules: Indexes  # numbered through the Drawing's levels and then its uprights; -1 where there is none
    edges: Floats  # the y or x of the nearest edge of shading, which is infinite where there is none
    shaded: Flags
    strips: Indexes  # the first and last that each phrase covers: two rows of each, along x and along y
    lines: Floats  # the place, start and end of each rule, with a last column for "none"
    lattices: Lattices
    art: Floats

    def of_table(self, members: Indexes, phrases: Phrases) -> Neighbours:
        """What the members, which are these phrases, see of each other and of the drawing near them."""
        box, reach = bounds(phrases.boxes), RULE_REACH * middle(phrases.sizes)
        limits = box[BOX_SIDES, None] * OUTWARDS + reach
        rules, edges = self.rules.take(members, axis=1), self.edges.take(members, axis=1)
        shaded, strips = self.shaded[members], _strips(phrases)
        rules[self.lines[0][rules] * OUTWARDS > limits] = -1
        return Neighbours(
            _neighbours(strips, centres(phrases.boxes)),
            rules,
            np.where(shaded | (edges * OUTWARDS <= limits), edges, np.inf * OUTWARDS),
            shaded,
            strips,
            self.lines,
            self.lattices,
            self.art[touching(self.art, box, reach)] if len(self.art) else self.art,
        )


def find_neighbours(phrases: Phrases, drawing: Drawing) -> Neighbours:
    middles, drawing = centres(phrases.boxes), borders_of(drawing, phrases)
    levels, uprights = drawing.levels.T.take((1, 0, 2), axis=0), drawing.uprights.T.take((0, 1, 3), axis=0)
    strips = _strips(phrases)
    return Neighbours(
        _neighbours(strips, middles),
        _nearest_lines(levels, uprights, *middles.T),
        *_shading(drawing.fills, *middles.T),
        strips,
        np.concatenate([levels, uprights, _NO_RULE], axis=1),
        find_lattices(drawing),
        drawing.art,
    )


def _strips(phrases: Phrases) -> Indexes:
    """Those along y are numbered after those along x, so that one pass serves both axes."""
    edges, trim = phrases.boxes.T.copy(), LEADING * phrases.sizes
    edges[1] += trim
    edges[3] -= trim
    extent = bounds(edges.T)[:, None]
    width = np.maximum((extent[2:] - extent[:2]) / MAX_STRIPS, STRIP * middle(phrases.sizes))
    first = ((edges[:2] - extent[:2]) / width + 0.5).astype(np.intp)
    last = np.maximum(first, ((edges[2:] - extent[:2]) / width - 0.5).astype(np.intp))
    strips = np.array([first, last])
    strips[:, 1] += last.item(last[0].argmax()) + 1
    return strips


def _neighbours(strips: Indexes, middles: Floats) -> Indexes:
    """Each phrase's nearest neighbour before and after it, among those that share one of its strips.

    Both axes are searched at once: each phrase is two items, which are ranked by y and by x.
    """
    count = len(middles)
    phrases = middles.T[::-1].argsort(kind="stable").ravel()
    items = phrases.copy()
    items[count:] += count
    first, last = strips.reshape(2, -1).take(items, axis=1)
    # Two that share any strip share the first of one of them, so the other strips can be left out.
    numbers = np.minimum(np.bincount(first), 1).cumsum()
    first = numbers[first]
    widths = numbers.take(last, mode="clip") - first + 1
    ranks = np.arange(2 * count).repeat(widths)
    strips = (np.arange(len(ranks)) + (first - widths.cumsum() + widths)[ranks]).astype(np.int16)
    by_strip = strips.argsort(kind="stable")
    ranks, strips = ranks[by_strip], strips[by_strip]
    pairs = (strips[1:] == strips[:-1]).nonzero()[0]
    earlier, later = ranks[pairs], ranks[1:][pairs]
    nearest = np.array([[-1], [2 * count]]).repeat(2 * count, axis=1)
    np.maximum.at(nearest[0], later, earlier)
    np.minimum.at(nearest[1], earlier, later)
    found = np.empty((2, 2 * count), np.intp)
    found[0, items], found[1, items] = np.concatenate([phrases, [-1]])[nearest]
    return np.concatenate([found[:, :count], found[:, count:]])


def _nearest_lines(levels: Floats, uprights: Floats, x: Floats, y: Floats) -> Indexes:
    """For each side, the nearest line that passes each point, numbered through the levels and the uprights.

    Both have rows of place, start and end, and are in order of place.
    """
    found, number = np.full((4, len(x)), -1), 0
    for side, lines, along, at in ((UP, levels, x, y), (LEFT, uprights, y, x)):
        if count := lines.shape[1]:
            place, start, end = lines[:, :, None]
            passing = (start <= along) & (along <= end)
            before = passing & (place < at)
            ranks = np.arange(1, count + 1, dtype=np.int16)[:, None]
            numbers = np.arange(number - 1, number + count + 1)
            numbers[0] = numbers[-1] = -1
            found[side] = numbers.take(np.maximum.reduce(before * ranks))
            found[side + 1] = numbers[::-1].take(np.maximum.reduce((passing ^ before) * ranks[::-1]))
            number += count
    return found


def _shading(fills: Floats, x: Floats, y: Floats) -> tuple[Floats, Flags]:
    """The nearest edge of a shaded area on each side of each point, and whether the point is shaded."""
    if not len(fills):
        return (np.inf * OUTWARDS).repeat(len(x), axis=1), np.zeros(len(x), bool)
    sides = fills.T.take((1, 3, 0, 0, 2, 2, 0, 2, 1, 1, 3, 3), axis=0).reshape(2, 3, -1)
    levels, uprights = (lines.take(lines[0].argsort(), axis=1) for lines in sides)
    nearest = _nearest_lines(levels, uprights, x, y)
    edges = np.where(nearest < 0, np.inf * OUTWARDS, np.concatenate([levels[0], uprights[0]])[nearest])
    left, top, right, bottom = fills.T[:, :, None]
    return edges, np.logical_or.reduce((left <= x) & (x <= right) & (top <= y) & (y <= bottom))
