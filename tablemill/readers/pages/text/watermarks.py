"""Watermarks and stamps, and the slanted headings that must not be taken for them."""

from __future__ import annotations

import numpy as np

from tablemill.readers.pages.page import (
    HIDDEN,
    PALE,
    SLANTED,
    WHITE,
    Flags,
    Glyphs,
    centres,
    lengths_of,
    middle,
    starts_of,
)

# In sizes of the page's usual text.
SLANTED_SIZE = 1.5  # slanted text larger than this is a stamp or watermark
WATERMARK_SIZE = 3  # and so is pale text larger than this
SMALL_PRINT = 0.85  # pale text smaller than this may be a footnote mark, which touches its word
COLLISION = 0.5  # two glyphs in a square of this side are printed over each other

MIN_COLLISIONS = 3  # for text of one style to be a watermark; the page's own text avoids other text


def find_watermarks(glyphs: Glyphs, shown: Flags) -> Flags:
    """The runs that are slanted or pale, and are either very large or printed over other text."""
    slanted, pale = glyphs.turns == SLANTED, glyphs.looks & PALE > 0
    if not np.count_nonzero(slanted | pale):
        return pale
    usual = max(middle(glyphs.sizes[glyphs.runs]), 1)
    sizes = glyphs.sizes / usual
    marks = (slanted & (pale | (sizes > SLANTED_SIZE))) | (pale & (sizes > WATERMARK_SIZE))
    faint = pale & (glyphs.looks & (WHITE | HIDDEN) == 0) & (sizes > SMALL_PRINT)
    suspects = (slanted | faint) & shown & ~marks
    plain = ((glyphs.turns == 0) & shown & ~pale)[glyphs.runs].nonzero()[0]
    if not np.count_nonzero(suspects) or not len(plain):
        return marks

    points, baselines = centres(glyphs.boxes), glyphs.origins[:, 1][glyphs.runs]
    points[:, 1] = np.where(
        glyphs.turns[glyphs.runs] == 0, baselines - glyphs.sizes[glyphs.runs] / 3, points[:, 1]
    )
    squares = np.floor(points / (COLLISION * usual)) @ np.array([1, 1e5])
    plain = plain[squares[plain].argsort()]
    own = suspects[glyphs.runs].nonzero()[0]
    met = plain.take(squares[plain].searchsorted(squares[own]), mode="clip")
    collided = own[(squares[met] == squares[own]) & (baselines[met] != baselines[own])]
    styles = (sizes * 20).round() * 2 + slanted
    found, counts = np.unique(styles[glyphs.runs[collided]], return_counts=True)
    return marks | (suspects & np.isin(styles, found[counts >= MIN_COLLISIONS]))


def with_headings_upright(glyphs: Glyphs) -> Glyphs:
    """Make headings that rise at a slant vertical, so that each stands over the column where it begins."""
    chosen = (glyphs.turns == SLANTED)[glyphs.runs].nonzero()[0]
    if len(chosen) < 2:
        return glyphs
    points, sizes = centres(glyphs.boxes[chosen]), glyphs.sizes[glyphs.runs[chosen]]
    steps = np.hypot(*np.diff(points, axis=0).T)
    starts = starts_of(steps > 1.6 * sizes[1:])
    lengths = lengths_of(starts, len(chosen))
    x, y = points[starts].repeat(lengths, axis=0).T
    tops = y - (np.arange(len(chosen)) - starts.repeat(lengths)) * sizes / 3
    rising = (points[starts + lengths - 1] - points[starts]) * (1, -1)
    kept = ((rising > 0).all(axis=1) & (rising[:, 1] > rising[:, 0] / 3)).repeat(lengths)
    boxes, runs = glyphs.boxes.copy(), glyphs.runs.copy()
    boxes[chosen] = np.array([x - sizes / 2, tops, x + sizes / 2, tops + sizes / 3]).T
    runs[chosen] = len(glyphs.sizes) + np.arange(len(chosen))
    return glyphs._replace(
        boxes=boxes,
        runs=runs,
        origins=np.concatenate([glyphs.origins, np.array([x + sizes / 3, y]).T]),
        sizes=np.append(glyphs.sizes, sizes),
        turns=np.append(glyphs.turns, np.where(kept, 3, SLANTED)),
        looks=np.append(glyphs.looks, glyphs.looks[glyphs.runs[chosen]]),
    )
