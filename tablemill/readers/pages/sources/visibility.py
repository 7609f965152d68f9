"""The geometry of text that cannot be seen: clipped away, painted over, or in its background's colour."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.page import (
    HIDDEN,
    WHITE,
    Flags,
    Floats,
    Glyphs,
    Indexes,
    starts_of,
    within,
)

SAME_SHADE = 0.04  # of lightness; a reader cannot tell closer ones apart
SCAN_COVER = 0.5  # of the page under images, for it to be a scan
SCAN_TEXT = 0.8  # of the text under those images, for it to be the scan's recognised text
MAX_PAIRS = 2**20  # of glyphs and areas compared at once, which bounds the memory

ON_TOP = 2**30  # the place in drawing order of an annotation
UNCLIPPED = -1e9, -1e9, 1e9, 1e9


class Areas(NamedTuple):
    """What is painted on a page and is large enough to hide a letter."""

    boxes: Floats
    orders: Indexes  # their places in drawing order
    shades: Floats  # lightness, or NaN where it has no single colour
    opaque: Flags
    images: Flags


def clipped(points: Floats, clips: Floats) -> Flags:
    """Which points lie outside their own clipping box."""
    x, y = points.T
    left, top, right, bottom = clips.T
    return (x < left) | (x > right) | (y < top) | (y > bottom)


def covered(
    glyphs: Glyphs, points: Floats, orders: Indexes, inks: Floats, areas: Areas, page: float
) -> Flags:
    """Which glyphs lie under a later area, or on one of their own shade.

    `orders` and `inks` give each run's place in drawing order and lightness, and `page` is the page's area.
    """
    hidden = np.zeros(len(points), bool)
    inks = np.where(glyphs.looks & (HIDDEN | WHITE), np.nan, inks)  # those are judged with the words
    suspects = _near_areas(glyphs, points, orders, inks, areas).nonzero()[0]
    if not len(suspects):
        return hidden
    under_image = hidden.copy()
    topmost_first = areas.orders.argsort(kind="stable")[::-1]
    areas = Areas._make(column[topmost_first] for column in areas)
    for chosen in np.array_split(suspects, 1 + len(suspects) * len(areas.orders) // MAX_PAIRS):
        runs, over = glyphs.runs[chosen], within(points[chosen], areas.boxes)
        later = areas.orders > orders[runs, None]
        above, below = over & later & areas.opaque, over & ~later
        blends = below.any(axis=1) & (abs(areas.shades[below.argmax(axis=1)] - inks[runs]) < SAME_SHADE)
        hidden[chosen] = blends | (above & ~areas.images).any(axis=1)
        under_image[chosen] = (above & areas.images).any(axis=1)
    pictures = areas.boxes[areas.images]
    is_scan = (pictures[:, 2:] - pictures[:, :2]).prod(axis=1).sum() > SCAN_COVER * page
    return hidden if is_scan and under_image.mean() > SCAN_TEXT else hidden | under_image


def _near_areas(glyphs: Glyphs, points: Floats, orders: Indexes, inks: Floats, areas: Areas) -> Flags:
    """The glyphs of runs that an area may hide. Whole runs are cheaper to test, and most pages have none."""
    starts = starts_of(glyphs.runs[1:] != glyphs.runs[:-1])
    runs = glyphs.runs[starts]
    lows, highs = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    near = np.zeros(len(orders), bool)
    step = 1 + MAX_PAIRS // len(starts)
    for first in range(0, len(areas.orders), step):
        part = slice(first, first + step)
        left, top, right, bottom = areas.boxes[part].T
        level = (lows[:, 1:] <= bottom) & (highs[:, 1:] >= top)
        ours, theirs = np.divmod(level.ravel().nonzero()[0], len(top))
        own, beside = runs[ours], (lows[ours, 0] > right[theirs]) | (highs[ours, 0] < left[theirs])
        later = areas.orders[part][theirs] > orders[own]
        near[own[~beside & (later | (abs(areas.shades[part][theirs] - inks[own]) < SAME_SHADE))]] = True
    return near[glyphs.runs]
