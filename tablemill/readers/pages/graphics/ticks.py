"""Ticks, crosses and check boxes that are drawn, not typed. They become text, as a form's fields do."""

from __future__ import annotations

import numpy as np

from tablemill.readers.pages.graphics.styles import MARK_SIZES, PALE_FROM
from tablemill.readers.pages.page import BOX, CROSS, SLASH, TICK, Field, Page, centres, within
from tablemill.readers.pages.text.characters import TICKED, UNTICKED

MAX_MARKS = 600  # more are the points of a plot


def drawn_marks(page: Page) -> list[Field]:
    boxes, kinds = page.shapes[:, :4], page.shapes[:, 4]
    if not 0 < np.count_nonzero(kinds >= BOX) <= MAX_MARKS:
        return []
    frames, sides = boxes[kinds == BOX], boxes[:, 2:] - boxes[:, :2]
    inked = (sides.max(axis=1) <= MARK_SIZES[1]) & (sides.min(axis=1) > 2) & (page.shapes[:, 5] < PALE_FROM)
    ticked = within(centres(boxes[inked & (kinds != BOX)][: 4 * MAX_MARKS]), frames).sum(axis=0) > 0
    written = np.concatenate([page.glyphs.boxes, np.reshape([field.box for field in page.fields], (-1, 4))])
    blank = within(centres(written), frames).sum(axis=0) == 0
    marks = [
        Field(box, TICKED if tick else UNTICKED)
        for box, tick in zip(frames[blank].tolist(), ticked[blank].tolist(), strict=True)
    ]
    loose, kinds = boxes[kinds > BOX], kinds[kinds > BOX]
    overlaps = within(centres(loose), loose)
    first = (overlaps.argmax(axis=1) == np.arange(len(loose))) if len(loose) else kinds > 0
    kinds = np.where((kinds == SLASH) & (overlaps.sum(axis=1) == 2), CROSS, kinds)
    shown = first & (kinds != SLASH) & ~within(centres(loose), frames).any(axis=1)
    signs = np.where(kinds[shown] == TICK, "✓", "✗").tolist()
    return marks + list(map(Field, loose[shown].tolist(), signs))
