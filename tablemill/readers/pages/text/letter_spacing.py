"""Text set with wide letter spacing, whose gaps are not spaces."""

from __future__ import annotations

import numpy as np

from tablemill.readers.pages.page import Flags, Floats, Indexes, middle
from tablemill.readers.pages.text.characters import COMMA, DIGIT, LOWER, STOP, UPPER, kinds_of

# Gaps in ems.
TRACKING = 0.09, 0.55  # kerning leaves the least; beyond the most, lone letters are a table's cells
FIGURE_TRACKING = 0.3  # the most between figures, which often stand alone in narrow columns
UNEVENNESS = 0.15  # by which a gap inside a word may exceed the usual one
WIDEST_SPACE = 0.5  # beyond the usual gap and as much again
SPACE = 0.25  # the gap that a space is narrowed to

MIN_GLYPHS = 4

_SPACED_KINDS = np.isin(np.arange(20), (LOWER, UPPER, DIGIT, STOP, COMMA))


def without_letter_spacing(
    codes: Indexes, lefts: Floats, rights: Floats, baselines: Floats, sizes: Floats, spaced: Flags
) -> Floats:
    """The glyphs' right edges, moved so that letter-spaced text has the gaps of ordinary text."""
    gaps = (lefts[1:] - rights[:-1]) / sizes[1:]
    loose = (gaps > TRACKING[0]) & (gaps < TRACKING[1]) & ~spaced[1:]
    seeds = (loose[:-2] & loose[1:-1] & loose[2:]).nonzero()[0].tolist()
    if not seeds:
        return rights
    kinds, rights, end = kinds_of(codes), rights.copy(), 0
    apart = (gaps > TRACKING[0]) & (baselines[1:] == baselines[:-1]) & (sizes[1:] == sizes[:-1])
    parted = np.concatenate([[True], (abs(gaps) > TRACKING[0]), [True]])  # from the glyph before
    for seed in seeds:
        own, usual = kinds[seed : seed + MIN_GLYPHS], middle(gaps[seed : seed + MIN_GLYPHS - 1])
        letters = np.count_nonzero(own <= UPPER)
        fits = _SPACED_KINDS[own].all() and apart[seed : seed + MIN_GLYPHS - 1].all()
        fits = fits and parted[seed] and parted[seed + MIN_GLYPHS]  # not so in `every 2 h after`
        if (
            seed < end
            or not fits
            or not (letters > 1 or (usual < FIGURE_TRACKING and np.count_nonzero(own == DIGIT) > 2))
        ):
            continue
        start, floor, end, widest = seed, end, seed, 2 * usual + WIDEST_SPACE
        while start > floor and apart[start - 1] and gaps[start - 1] < widest:
            start -= 1
        while end < len(gaps) and apart[end] and gaps[end] < widest:
            end += 1
        part = slice(start, end)
        is_space = spaced[1:][part] | (gaps[part] > usual + UNEVENNESS)
        rights[part] = lefts[1:][part] - is_space * SPACE * sizes[part]
    return rights
