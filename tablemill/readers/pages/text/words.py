"""Glyphs to words: the text that a reader sees, apart from rules and leaders typed as characters."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.graphics.ticks import drawn_marks
from tablemill.readers.pages.page import (
    SLANTED,
    Flags,
    Floats,
    Glyphs,
    Indexes,
    Page,
    clusters,
    lengths_of,
    starts_of,
    turned,
)
from tablemill.readers.pages.text.accents import with_accents_joined
from tablemill.readers.pages.text.additions import with_fields, with_underscores
from tablemill.readers.pages.text.characters import is_right_to_left, is_shaped, repaired
from tablemill.readers.pages.text.inks import legible_glyphs
from tablemill.readers.pages.text.letter_spacing import without_letter_spacing
from tablemill.readers.pages.text.typed_rules import find_typed_rules
from tablemill.readers.pages.text.watermarks import with_headings_upright

# All in ems.
WORD_GAP = 0.19  # the narrowest space of tightly set text; kerning stays below it
BASELINE_STEP = 0.1
COPY_SHIFT = 0.15  # of a glyph that is printed again
BACKWARD_STEP = 0.35  # more than an accent or an italic letter reaches back


class Words(NamedTuple):
    """Words in drawing order. Each is measured on the page turned so that it stands upright."""

    codes: Indexes  # of all their glyphs
    starts: Indexes  # in `codes`
    lengths: Indexes
    lefts: Floats
    rights: Floats
    baselines: Floats
    sizes: Floats
    turns: Indexes
    looks: Indexes
    spaced: Flags  # a space came before it
    led: Flags  # a dot leader follows it


def find_words(page: Page) -> tuple[Words, Floats]:
    """The page's words, and as shapes the rules that were typed."""
    glyphs = legible_glyphs(page)
    if np.count_nonzero(glyphs.turns == SLANTED):
        glyphs = with_headings_upright(glyphs)
        glyphs = glyphs.only((glyphs.turns != SLANTED)[glyphs.runs])
    glyphs = with_accents_joined(_without_copies(glyphs))
    glyphs = with_fields(with_underscores(glyphs, page.shapes), page.fields + drawn_marks(page))
    typed, leader, rules = find_typed_rules(glyphs)
    led = leader[1:]
    if np.count_nonzero(typed):
        glyphs, led = glyphs.only(~typed), led[~typed]

    runs, spaced = glyphs.runs, glyphs.spaced
    lefts, rights, run_baselines = _upright(glyphs)
    turns, sizes, baselines = glyphs.turns[runs], glyphs.sizes[runs], run_baselines[runs]
    codes = repaired(glyphs.codes, glyphs.looks[runs])
    rights = without_letter_spacing(codes, lefts, rights, baselines, sizes, spaced)
    breaks = (
        spaced[1:]
        | (lefts[1:] - rights[:-1] > WORD_GAP * sizes[1:])
        | (lefts[1:] < lefts[:-1] - BACKWARD_STEP * sizes[1:])
        | (abs(baselines[1:] - baselines[:-1]) > BASELINE_STEP * sizes[1:])
        | (turns[1:] != turns[:-1])
    )
    backwards = is_right_to_left(codes)
    if np.count_nonzero(backwards):  # each letter is placed by itself, as files hold them in either order
        breaks |= backwards[1:] | backwards[:-1]
        alone = np.append(True, ~backwards[1:] | (lefts[1:] != lefts[:-1]))
        places = np.arange(len(codes))
        lefts = lefts - 0.01 * (places - np.maximum.accumulate(places * alone))  # a ligature's later letters
    starts = starts_of(breaks)[: len(codes)]
    lengths = lengths_of(starts, len(codes))
    words = Words(
        codes,
        starts,
        lengths,
        lefts[starts],
        np.maximum.reduceat(rights, starts),
        baselines[starts],
        np.maximum.reduceat(sizes, starts),
        turns[starts],
        glyphs.looks[runs[starts]],
        spaced[starts],
        led[starts + lengths - 1],
    )
    return words, rules


def _upright(glyphs: Glyphs) -> tuple[Floats, Floats, Floats]:
    """Each glyph's left and right and each run's baseline, on the page turned so that it stands upright."""
    lefts, rights, baselines = (
        glyphs.boxes[:, 0].copy(),
        glyphs.boxes[:, 2].copy(),
        glyphs.origins[:, 1].copy(),
    )
    for turn in set(glyphs.turns.tolist()) - {0, SLANTED} if np.count_nonzero(glyphs.turns) else ():
        runs = glyphs.turns == turn
        own = runs[glyphs.runs]
        lefts[own], _, rights[own], _ = turned(glyphs.boxes[own], turn).T
        baselines[runs] = turned(glyphs.origins[runs][:, [0, 1, 0, 1]], turn)[:, 1]
    return lefts, rights, baselines


def _without_copies(glyphs: Glyphs) -> Glyphs:
    """Without glyphs that print another again, to look bold or to give it a shadow."""
    lefts, rights, baselines = _upright(glyphs)
    lines = clusters(baselines + glyphs.turns * 1e5, COPY_SHIFT * glyphs.sizes)
    keys = (
        lines[glyphs.runs] * 2.0**16 + glyphs.codes % 2**16
    ) * 2**16 + lefts  # by line, character and place
    ranked = np.sort(keys)
    if not np.count_nonzero(ranked[1:] - ranked[:-1] < COPY_SHIFT * glyphs.sizes.max(initial=0)):
        return glyphs
    order = keys.argsort(kind="stable")
    widths = (rights - lefts)[order]
    reach = np.minimum(COPY_SHIFT * glyphs.sizes[glyphs.runs[order]], widths / 2)[1:]
    differs = (ranked[1:] - ranked[:-1] >= reach) | (abs(widths[1:] - widths[:-1]) > reach / 4)
    firsts = np.minimum.reduceat(order, starts_of(differs))
    kept = np.zeros(len(keys), bool)
    kept[firsts] = True
    codes = glyphs.codes[1:]
    doubles = (codes == ord("f")) | (codes == ord("l")) | (codes == ord("t")) | is_shaped(codes)
    shared = (glyphs.boxes[1:] == glyphs.boxes[:-1]).all(axis=1) & (doubles | (codes != glyphs.codes[:-1]))
    ligatures = starts_of(~shared)  # their letters share one box, and stay or go together
    return glyphs.only(kept[ligatures].repeat(lengths_of(ligatures, len(kept))))
