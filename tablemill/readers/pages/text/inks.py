"""Text that is on a page but leaves no mark that a reader reads."""

from __future__ import annotations

import numpy as np

from tablemill.readers.pages.page import (
    CURVE,
    FILL,
    HIDDEN,
    IMAGE,
    WHITE,
    Flags,
    Glyphs,
    Page,
    centres,
    inside,
    within,
)
from tablemill.readers.pages.text.watermarks import find_watermarks

SMALLEST_SIZE = 0.5  # points
MAX_BACKDROPS = 500  # that white text is looked for on; a page with more has one behind everything
MIN_OUTLINES = 50  # curves, for a page's letters to be drawn as shapes


def legible_glyphs(page: Page) -> Glyphs:
    """Without text that is off the page, has no ink, is white on white or is a watermark."""
    glyphs = page.glyphs
    looks, sizes = glyphs.looks, glyphs.sizes
    shown = sizes > SMALLEST_SIZE
    if np.count_nonzero(looks & HIDDEN):
        shown &= (looks & HIDDEN == 0) | _is_text_layer(glyphs, page)
    kept = (shown & ~find_watermarks(glyphs, shown))[glyphs.runs]
    kept &= inside(centres(glyphs.boxes), (0, 0, page.width, page.height))
    if np.count_nonzero(white := looks & (WHITE | HIDDEN) == WHITE):
        kinds, lightness = page.shapes[:, 4], page.shapes[:, 5]
        backdrops = page.shapes[
            (kinds == IMAGE) | (((kinds == FILL) | (kinds == CURVE)) & (lightness < 0.98))
        ]
        if len(backdrops) <= MAX_BACKDROPS:
            chosen = white[glyphs.runs].nonzero()[0]
            kept[chosen] &= within(glyphs.ink_points()[chosen], backdrops).any(axis=1)
    return glyphs if np.count_nonzero(kept) == len(kept) else glyphs.only(kept)


def _is_text_layer(glyphs: Glyphs, page: Page) -> Flags:
    """The inkless runs that say what a scan, or text drawn in outlines, shows. Others are hidden."""
    kinds, inkless = page.shapes[:, 4], glyphs.looks & HIDDEN > 0
    images = page.shapes[kinds == IMAGE][:MAX_BACKDROPS]
    pictured = np.any(within(glyphs.origins, images[:, :4] + np.array([-2, -2, 2, 2])), axis=1)
    pictured |= np.count_nonzero(kinds == CURVE) > max(MIN_OUTLINES, int(inkless.sum()))
    counts = np.bincount(inkless[glyphs.runs] * 1, pictured[glyphs.runs], 2)
    return pictured & inkless & (counts[1] >= counts[0])
