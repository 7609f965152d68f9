"""Text that a page shows without glyphs of its own: form fields, drawn ticks and drawn underscores."""

from __future__ import annotations

import numpy as np

from tablemill.readers.pages.page import LINE, Field, Floats, Glyphs, middle
from tablemill.readers.pages.text.characters import DIGIT, kinds_of

# All in ems.
FIELD_ADVANCE = 0.45  # the width given to each character typed into a form field
UNDERSCORE_WIDTHS = 0.2, 0.7
UNDERSCORE_DEPTHS = -0.08, 0.2  # below the baseline
UNDERSCORE_GAP = 0.17  # to the letter beside it

SHORT_RULES = 1.5, 12  # points: the lengths of an underscore in the smallest and largest type
MAX_SHORT_RULES = 400  # more are the dashes of dashed lines


def with_fields(glyphs: Glyphs, fields: list[Field]) -> Glyphs:
    """Set each field's value as one line of text in the middle of its box."""
    if not fields:
        return glyphs
    usual = middle(glyphs.sizes[glyphs.runs]) if len(glyphs.runs) else 10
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


def with_underscores(glyphs: Glyphs, shapes: Floats) -> Glyphs:
    """TeX draws an underscore as a short rule on the baseline, in a gap inside a name."""
    left, top, right, bottom, kinds, _ = shapes.T
    widths = right - left
    short = (
        (kinds == LINE) & (widths > SHORT_RULES[0]) & (widths < SHORT_RULES[1]) & (bottom - top < widths / 3)
    ).nonzero()[0]
    if not (0 < len(short) <= MAX_SHORT_RULES and len(glyphs.codes)):
        return glyphs
    ems = glyphs.sizes[glyphs.runs]
    gaps = (glyphs.boxes[1:, 0] - glyphs.boxes[:-1, 2]) / ems[:-1]
    before_gap = np.append(abs(gaps) > UNDERSCORE_WIDTHS[0], True)
    ends = (before_gap & (kinds_of(glyphs.codes) <= DIGIT)).nonzero()[0]
    steps = (left[short, None] - glyphs.boxes[ends, 2]) / ems[ends]
    rules, places = (abs(steps) < UNDERSCORE_GAP).nonzero()
    rules, befores = short[rules], ends[places]
    runs, em = glyphs.runs[befores], ems[befores]
    depths = ((top + bottom)[rules] / 2 - glyphs.origins[runs, 1]) / em
    fits = (glyphs.turns[runs] == 0) & (depths > UNDERSCORE_DEPTHS[0]) & (depths < UNDERSCORE_DEPTHS[1])
    fits &= (widths[rules] > UNDERSCORE_WIDTHS[0] * em) & (widths[rules] < UNDERSCORE_WIDTHS[1] * em)
    nexts = glyphs.boxes[:, 0].take(befores + 1, mode="clip")
    fits &= abs(nexts - right[rules]) < UNDERSCORE_GAP * em  # else it may be a piece of a dashed line
    if not np.count_nonzero(fits):
        return glyphs
    befores, firsts = np.unique(befores[fits], return_index=True)
    boxes, spaced = glyphs.boxes[befores], glyphs.spaced.copy()
    boxes[:, 0], boxes[:, 2] = boxes[:, 2], nexts[fits][firsts]
    spaced[befores + 1] = False
    return glyphs._replace(
        codes=np.insert(glyphs.codes, befores + 1, ord("_")),
        boxes=np.insert(glyphs.boxes, befores + 1, boxes, axis=0),
        spaced=np.insert(spaced, befores + 1, False),
        runs=np.insert(glyphs.runs, befores + 1, glyphs.runs[befores]),
    )
