"""Glyphs to words: the text that a reader sees, apart from rules and leaders typed as characters."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.graphics.ticks import drawn_marks
from tablemill.readers.pages.page import (
    CURVE,
    FILL,
    HIDDEN,
    IMAGE,
    PALE,
    SLANTED,
    WHITE,
    Field,
    Flags,
    Floats,
    Glyphs,
    Indexes,
    Page,
    centres,
    inside,
    lengths_of,
    middle,
    starts_of,
    turned,
    within,
)
from tablemill.readers.pages.text.characters import is_right_to_left, repaired
from tablemill.readers.pages.text.typed_rules import find_typed_rules

# All in ems.
WORD_GAP = 0.19  # the narrowest space of tightly set text; kerning stays below it
BASELINE_STEP = 0.1
BACKWARD_STEP = 0.35  # more than an accent or an italic letter reaches back
SLANTED_SIZE = 1.5  # slanted text larger than this is a stamp or watermark
WATERMARK_SIZE = 3  # pale text this much larger than the page's own is a watermark
FIELD_ADVANCE = 0.45  # the width given to each character typed into a form field

MAX_BACKDROPS = 500  # that white text is looked for on; a page with more has one behind everything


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
    fields = page.fields + drawn_marks(page)
    glyphs = _with_fields(page.glyphs, fields) if fields else page.glyphs
    if np.count_nonzero(glyphs.turns == SLANTED):
        glyphs = _stood_up(glyphs)
    shown = _visible_runs(glyphs, page)[glyphs.runs]
    typed, leader, rules = find_typed_rules(glyphs, shown)
    kept = (shown & ~typed).nonzero()[0]
    runs, spaced = glyphs.runs[kept], glyphs.spaced[kept]
    turns, sizes, (lefts, rights, baselines) = glyphs.turns[runs], glyphs.sizes[runs], _upright(glyphs, kept)
    breaks = (
        spaced[1:]
        | (lefts[1:] - rights[:-1] > WORD_GAP * sizes[1:])
        | (lefts[1:] < lefts[:-1] - BACKWARD_STEP * sizes[1:])
        | (abs(baselines[1:] - baselines[:-1]) > BASELINE_STEP * sizes[1:])
        | (turns[1:] != turns[:-1])
    )
    codes = repaired(glyphs.codes[kept], glyphs.looks[runs])
    backwards = is_right_to_left(codes)
    if np.count_nonzero(backwards):  # each letter is placed by itself, as files hold them in either order
        breaks |= backwards[1:] | backwards[:-1]
        alone = np.append(True, ~backwards[1:] | (lefts[1:] != lefts[:-1]))
        places = np.arange(len(codes))
        lefts = lefts - 0.01 * (places - np.maximum.accumulate(places * alone))  # a ligature's later letters
    if len(echoes := _echoes(codes, lefts, rights, breaks)):
        kept, runs, codes = np.delete(kept, echoes), np.delete(runs, echoes), np.delete(codes, echoes)
        lefts, rights, baselines, sizes = np.delete([lefts, rights, baselines, sizes], echoes, axis=1)
        breaks = np.delete(breaks, echoes - 1)
    starts = starts_of(breaks)[: len(kept)]
    lengths = lengths_of(starts, len(kept))
    first = runs[starts]
    words = Words(
        codes,
        starts,
        lengths,
        lefts[starts],
        np.maximum.reduceat(rights, starts),
        baselines[starts],
        np.maximum.reduceat(sizes, starts),
        glyphs.turns[first],
        glyphs.looks[first],
        glyphs.spaced[kept[starts]],
        leader[kept[starts + lengths - 1] + 1],
    )
    return words, rules


def _upright(glyphs: Glyphs, chosen: Indexes) -> tuple[Floats, Floats, Floats]:
    """The left, right and baseline of these glyphs, each on the page turned so that it stands upright."""
    runs = glyphs.runs[chosen]
    lefts, rights = glyphs.boxes[:, 0][chosen], glyphs.boxes[:, 2][chosen]
    baselines = glyphs.origins[:, 1][runs]
    for turn in set(glyphs.turns.tolist()) - {0, SLANTED}:
        own = (glyphs.turns[runs] == turn).nonzero()[0]
        lefts[own], _, rights[own], _ = turned(glyphs.boxes[chosen[own]], turn).T
        baselines[own] = turned(glyphs.origins[runs[own]][:, [0, 1, 0, 1]], turn)[:, 1]
    return lefts, rights, baselines


def _echoes(codes: Indexes, lefts: Floats, rights: Floats, breaks: Flags) -> Indexes:
    """Glyphs that print the one before again, to fake bold. The letters of a ligature share one box."""
    again = ((codes[1:] == codes[:-1]) & ~breaks).nonzero()[0] + 1
    shifts, letters = abs(lefts[again] - lefts[again - 1]), codes[again]
    ligature = (shifts == 0) & ((letters == ord("f")) | (letters == ord("l")) | (letters == ord("t")))
    return again[(shifts < (rights[again] - lefts[again]) / 5) & ~ligature]


def _stood_up(glyphs: Glyphs) -> Glyphs:
    """Make headings that rise at a slant vertical, so that each stands over the column where it begins."""
    sizes = glyphs.sizes[glyphs.runs]
    slanted = (
        (glyphs.turns == SLANTED) & (glyphs.looks & PALE == 0) & (glyphs.sizes < SLANTED_SIZE * middle(sizes))
    )
    chosen = slanted[glyphs.runs].nonzero()[0]
    if len(chosen) < 2:
        return glyphs
    points, sizes = centres(glyphs.boxes[chosen]), sizes[chosen]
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


def _visible_runs(glyphs: Glyphs, page: Page) -> Flags:
    looks, sizes = glyphs.looks, glyphs.sizes
    shown = (
        (glyphs.turns != SLANTED)
        & (sizes > 0.5)
        & inside(glyphs.origins, (-1, -1, page.width + 1, page.height + 1))
    )
    if not np.count_nonzero(looks & (HIDDEN | PALE)):
        return shown
    hidden = looks & HIDDEN > 0
    if 2 * np.count_nonzero(hidden[glyphs.runs]) < len(glyphs.runs):  # more is the recognised text of a scan
        shown &= ~hidden
    shown &= ~((looks & PALE > 0) & (sizes > WATERMARK_SIZE * middle(sizes[glyphs.runs])))
    white = (looks & WHITE > 0).nonzero()[0]
    kinds, lightness = page.shapes[:, 4], page.shapes[:, 5]
    backdrops = page.shapes[(kinds == IMAGE) | (((kinds == FILL) | (kinds == CURVE)) & (lightness < 0.98))]
    if len(white) and len(backdrops) <= MAX_BACKDROPS:
        middles = glyphs.origins[white] + np.outer(sizes[white], (0.2, -0.3))
        shown[white] &= within(middles, backdrops).any(axis=1)
    return shown


def _with_fields(glyphs: Glyphs, fields: list[Field]) -> Glyphs:
    """Set each field's value as one line of text in the middle of its box."""
    usual = middle(glyphs.sizes) if len(glyphs.sizes) else 10
    parts = [glyphs]
    for run, ((left, top, right, bottom), text) in enumerate(fields, len(glyphs.sizes)):
        codes = np.array(list(map(ord, " ".join(text.split()))), np.uint32)
        advance = min(FIELD_ADVANCE * usual, 0.9 * (right - left) / len(codes))
        inked = (codes != 32).nonzero()[0]
        xs = (left + right - advance * len(codes)) / 2 + advance * inked
        y = (top + bottom) / 2 + 0.3 * usual
        boxes = np.stack(np.broadcast_arrays(xs, y - usual, xs + advance, y), axis=1).astype(np.float32)
        shared = (np.array([value]) for value in ((xs[0], y), usual, 0, 0))
        parts.append(Glyphs(codes[inked], boxes, codes[inked - 1] == 32, np.full(len(inked), run), *shared))
    return Glyphs(*map(np.concatenate, zip(*parts, strict=True)))
