"""What is drawn as a border, as against the underlines, highlights and bullets that belong to the text."""

from __future__ import annotations

import numpy as np

from tablemill.readers.pages.graphics.drawing import Drawing
from tablemill.readers.pages.page import Flags, Floats, middle
from tablemill.readers.pages.text.phrases import Phrases

# In ems.
BULLET_SIZE = 1.05  # a check box or drawn bullet is smaller than a line of text
HIGHLIGHT_HEIGHT = 1.6
UNDERLINE_DEPTH = 0.15  # below the box of its text
OVERHANG = 0.2, 0.45  # of an underline before and after its text, which may end in a space

TEXT_SHARE = 0.85  # of an underline's length


def borders_of(drawing: Drawing, phrases: Phrases) -> Drawing:
    levels, uprights, fills, art = drawing
    em = middle(phrases.sizes)
    if len(levels):
        levels = levels.compress(levels[:, 2] - levels[:, 0] > BULLET_SIZE * em, axis=0)
        levels = levels.compress(~_follow_text(levels, levels[:, 1], phrases, em), axis=0)
    if len(uprights):
        uprights = uprights.compress(uprights[:, 3] - uprights[:, 1] > BULLET_SIZE * em, axis=0)
    if len(fills):
        widths, heights = (fills[:, 2:] - fills[:, :2]).T / em
        highlights = _follow_text(fills, (fills[:, 1] + fills[:, 3]) / 2, phrases, em)
        bullets = np.maximum(widths, heights) < BULLET_SIZE
        fills = fills.compress(~(bullets | (highlights & (heights < HIGHLIGHT_HEIGHT))), axis=0)
    return Drawing(levels, uprights, fills, art)


def _follow_text(shapes: Floats, ys: Floats, phrases: Phrases, em: float) -> Flags:
    """The shapes that run through or just under a line of text, and no further than it does."""
    left, top, right, bottom = phrases.boxes.T
    near = (ys[:, None] > top + 0.3 * em) & (ys[:, None] < bottom + UNDERLINE_DEPTH * em)
    shape, phrase = np.divmod(near.ravel().nonzero()[0], len(left))
    starts, ends, left, right = shapes[:, 0][shape], shapes[:, 2][shape], left[phrase], right[phrase]
    shared = np.maximum(np.minimum(ends, right) - np.maximum(starts, left), 0)
    opens = (shared > 0) & (starts > left - OVERHANG[0] * em)
    closes = (shared > 0) & (ends < right + OVERHANG[1] * em)
    covered, opened, closed = (np.bincount(shape, each, len(shapes)) for each in (shared, opens, closes))
    return (covered > TEXT_SHARE * (shapes[:, 2] - shapes[:, 0])) & (opened * closed > 0)
