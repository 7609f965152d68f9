"""Parts an image into the ink of its text, its rules, and the shades behind them."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from tablemill.readers.pages.page import FILL, LINE, Flags, Floats, Indexes, Pixels
from tablemill.readers.pages.sources.ocr.fills import find_fills
from tablemill.readers.pages.sources.ocr.rules import THICKEST, find_rules
from tablemill.readers.pages.sources.ocr.straighten import EM, MIN_CONTRAST, block

THICKEST_STROKE = 0.6  # ems
INKED = 0.42  # of the strongest ink nearby
DARK_FILL = 0.65  # of the paper's lightness; a rule at the edge of a darker fill cannot be seen

_STROKE = block(THICKEST_STROKE * EM, THICKEST_STROKE * EM)
_OPEN_AND_CLOSE = cv2.MORPH_OPEN, cv2.MORPH_CLOSE


class Ink(NamedTuple):
    strength: Pixels  # how far each pixel stands out from its ground, without the rules
    mask: Flags
    shapes: Floats  # as a Page has them, in pixels


def find_ink(image: Pixels, text_boxes: Indexes) -> Ink:
    plain = _without_light_text(image, text_boxes)
    ground = cv2.morphologyEx(plain, cv2.MORPH_CLOSE, _STROKE)
    darkness = ground - plain
    strokes = cv2.max(darkness, image - plain)
    levels, uprights = find_rules(plain, darkness, text_boxes)
    strength = cv2.subtract(strokes, cv2.max(levels.darkness, uprights.darkness))
    crossing = cv2.morphologyEx(strength, cv2.MORPH_CLOSE, block(1, THICKEST * EM))
    np.minimum(crossing, strokes, out=strength, where=levels.darkness > 0)  # a tail through an underline
    mask = _inked(cv2.subtract(strokes, cv2.max(levels.fringe, uprights.fringe)), text_boxes)

    fills, shades = find_fills(ground)
    edges = fills[shades < DARK_FILL][:, [0, 1, 2, 1, 0, 3, 2, 3, 0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 4)
    rules = np.concatenate([levels.boxes, uprights.boxes, edges])
    return Ink(strength, mask, np.concatenate([as_shapes(rules, LINE, 0), as_shapes(fills, FILL, shades)]))


def _inked(strength: Pixels, text_boxes: Indexes) -> Flags:
    """Where the detector saw no text, only what is about as strong as text counts."""
    in_text = np.zeros(strength.shape, bool)
    for left, top, right, bottom in text_boxes.tolist():
        in_text[top:bottom, left:right] = True
    strongest = cv2.dilate(strength, block(EM / 2, EM / 2))
    usual = np.median(strongest[in_text][::16]) if in_text.any() else 255
    least = np.where(in_text, np.uint8(MIN_CONTRAST), np.uint8(max(MIN_CONTRAST, INKED * usual)))
    return (strength > least) & (strength > cv2.convertScaleAbs(strongest, alpha=INKED))


def as_shapes(boxes: np.ndarray, kind: int, lightness: float | Floats) -> Floats:
    shapes = np.empty((len(boxes), 6), np.float32)
    shapes[:, :4], shapes[:, 4], shapes[:, 5] = boxes, kind, lightness
    return shapes


def _without_light_text(image: Pixels, text_boxes: Indexes) -> Pixels:
    """Text is light if taking away the light strokes of its box leaves it more even than the dark ones."""
    plain = image.copy()
    for left, top, right, bottom in text_boxes.tolist():
        x, y = min(left, EM), min(top, EM)
        around = image[top - y : bottom + EM, left - x : right + EM]
        opened, closed = (cv2.morphologyEx(around, way, _STROKE) for way in _OPEN_AND_CLOSE)
        height, width = bottom - top, right - left
        inner = np.s_[y + height // 8 : y + height - height // 8, x : x + width : 2]
        if _unevenness(opened[inner]) < _unevenness(closed[inner]):
            area = plain[top:bottom, left - x // 2 : right + EM // 2]
            np.minimum(area, opened[y : y + height, x - x // 2 : x + width + EM // 2], out=area)
    return plain


def _unevenness(image: Pixels) -> float:
    return float(abs(image - np.median(image)).mean())
