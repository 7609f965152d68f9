"""A scan that has been recognised already: its hidden text is kept, and its pixels give the rules."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablemill.readers.pages.page import IMAGE, Page, centres, group_bounds, starts_of
from tablemill.readers.pages.sources.ocr.glyphs import evened_sizes
from tablemill.readers.pages.sources.ocr.ink import find_ink
from tablemill.readers.pages.sources.ocr.straighten import EM, Straightened


def straightened_page(page: Page, straight: Straightened) -> Page:
    frame, glyphs = straight.frame, page.glyphs
    middles = centres(glyphs.boxes)
    glyphs = glyphs._replace(
        boxes=(glyphs.boxes + np.tile(frame.straightened(middles) - middles, 2)).astype(np.float32),
        origins=frame.straightened(glyphs.origins).astype(np.float32),
        sizes=(evened_sizes(glyphs.sizes * frame.scale) / frame.scale).astype(np.float32),
    )
    far = abs(np.diff(middles, axis=0)).max(axis=1) > glyphs.sizes[glyphs.runs[1:]]
    words = frame.to_pixels(group_bounds(glyphs.boxes, starts_of(far | glyphs.spaced[1:])))
    text_boxes = (words + np.array([-1, -1, 1, 1]) * EM / 6).clip(0, frame.size * 2).astype(int)
    shapes = find_ink(straight.image, text_boxes[(text_boxes[:, 2:] > text_boxes[:, :2]).all(axis=1)]).shapes
    shapes[:, :4] = frame.to_points(shapes[:, :4])
    whole = np.array([[*frame.box, IMAGE, 0]], np.float32)
    return replace(page, glyphs=glyphs, shapes=np.concatenate([shapes, whole]))
