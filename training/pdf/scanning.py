"""A page as OCR gives it, or as a file does that draws nothing but its text."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablemill.core.grid import BOLD
from tablemill.readers.pages.page import FILL, IMAGE, LINE, Glyphs, Page, lengths_of, middle, starts_of


def without_shapes(page: Page) -> Page:
    return replace(page, shapes=page.shapes[:0])


def scanned(page: Page, rng: np.random.Generator) -> Page:
    return replace(page, glyphs=_recognised(page.glyphs, rng), shapes=_traced(page.shapes, rng))


def _recognised(glyphs: Glyphs, rng: np.random.Generator) -> Glyphs:
    """Stretches of text come line by line across the page, each a little out of place, with no font."""
    sizes, boxes, runs = glyphs.sizes[glyphs.runs], glyphs.boxes, glyphs.runs
    baselines, noise = glyphs.origins[runs, 1], rng.uniform(0.3, 1.3)
    gaps = boxes[1:, 0] - boxes[:-1, 2]
    upright = glyphs.turns[runs] == 0
    apart = (abs(gaps) > 0.7 * sizes[1:]) | (abs(np.diff(baselines)) > 0.6 * sizes[1:])
    starts = starts_of(np.where(upright[1:] & upright[:-1], apart, runs[1:] != runs[:-1]))
    count, own, first = (
        len(starts),
        np.arange(len(starts)).repeat(lengths_of(starts, len(runs))),
        runs[starts],
    )
    em, size = middle(sizes), glyphs.sizes[first]
    size = np.where(abs(size / em - 1) < 0.2, em, size) * (
        1 + rng.normal(0, 0.1, count) * (rng.random(count) < 0.15)
    )
    shifts = rng.normal(0, 0.05 * noise * em, (count, 2))
    shifts[:, 1] += rng.normal(0, 0.0015) * boxes[starts, 0]  # what is left of the skew
    origins, boxes = glyphs.origins[first] + shifts, boxes + np.tile(shifts, 2)[own]
    looks = glyphs.looks[first] & BOLD * (rng.random(count) < rng.choice((0, 0, 0.8)))
    ranks = np.lexsort((boxes[starts, 0], (baselines[starts] / (0.6 * em)).round())).argsort()
    order = ranks[own].argsort(kind="stable")
    return glyphs._replace(
        codes=glyphs.codes[order],
        boxes=boxes[order].astype(np.float32),
        spaced=glyphs.spaced[order],
        runs=own[order],
        origins=origins.astype(np.float32),
        sizes=size.astype(np.float32),
        turns=glyphs.turns[first],
        looks=looks,
    )


def _traced(shapes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Dark rules, of which a few are missed, and at times shading and pictures."""
    kinds, places = shapes[:, 4], np.minimum(shapes[:, 2] - shapes[:, 0], shapes[:, 3] - shapes[:, 1])
    places = np.where(shapes[:, 2] - shapes[:, 0] > places, shapes[:, 1], shapes[:, 0]).astype(int) % 997
    seen = rng.random(997)[places] > rng.choice((0, 0, 0, 0.1))  # all the pieces of a rule share its fate
    kept = (kinds == LINE) & (shapes[:, 5] < 0.9) & seen
    kept |= (kinds == FILL) & (shapes[:, 5] < rng.choice((0, 0.6, 0.85)))
    return shapes[kept | ((kinds == IMAGE) & (rng.random() < 0.5))]
