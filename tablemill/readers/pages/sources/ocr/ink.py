"""Parts an image into the ink of its text, its rules, and the shades behind them."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from tablemill.readers.pages.page import FILL, LINE, Flags, Floats, Indexes, Pixels
from tablemill.readers.pages.sources.ocr.straighten import EM, MIN_CONTRAST, block, components, scaled

# In ems.
THICKEST_STROKE = 0.6
THICKEST_RULE = 0.35
SHORTEST_LEVEL, SHORTEST_UPRIGHT = 1.5, 1.1  # longer than a dash or a bracket
RULE_GAP = 0.25  # a faint rule breaks up
SMALLEST_FILL = 0.7

INKED = 0.42  # of the strongest ink nearby
RULE_CONTRAST = 12  # grey levels; less than a letter needs, since noise evens out along a rule
FILL_CONTRAST = 0.04  # of the paper's lightness
FILL_SHRINK = 4
FILL_EDGE = 7  # grey levels within three of the shrunken pixels

_STROKE = block(THICKEST_STROKE * EM, THICKEST_STROKE * EM)
_OPEN_AND_CLOSE = cv2.MORPH_OPEN, cv2.MORPH_CLOSE


class Ink(NamedTuple):
    strength: Pixels  # how far each pixel stands out from its ground, without the rules
    mask: Flags
    shapes: Floats  # as a Page has them, in pixels


def find_ink(image: Pixels, text_boxes: Indexes) -> Ink:
    plain = _without_light_text(image, text_boxes)
    ground = cv2.morphologyEx(plain, cv2.MORPH_CLOSE, _STROKE)
    with_rules = cv2.max(ground - plain, image - plain)

    levels, level_pixels = _rules(plain, text_boxes, SHORTEST_LEVEL)
    uprights, upright_pixels = _rules(cv2.transpose(plain), text_boxes[:, [1, 0, 3, 2]], SHORTEST_UPRIGHT)
    strength = cv2.subtract(with_rules, cv2.max(level_pixels, cv2.transpose(upright_pixels)))
    crossing = cv2.morphologyEx(strength, cv2.MORPH_CLOSE, block(1, THICKEST_RULE * EM))
    np.minimum(crossing, with_rules, out=strength, where=level_pixels > 0)  # a tail through an underline

    in_text = np.zeros(image.shape, bool)
    for left, top, right, bottom in text_boxes.tolist():
        in_text[top:bottom, left:right] = True
    strongest = cv2.dilate(strength, block(EM / 2, EM / 2))
    usual = np.median(strongest[in_text][::16]) if len(text_boxes) else 255
    least = np.where(in_text, np.uint8(MIN_CONTRAST), np.uint8(max(MIN_CONTRAST, INKED * usual)))
    mask = (strength > least) & (strength > cv2.convertScaleAbs(strongest, alpha=INKED))
    rules = np.concatenate([levels, uprights[:, [1, 0, 3, 2]]])
    return Ink(strength, mask, np.concatenate([as_shapes(rules, LINE, 0), _fills(ground)]))


def as_shapes(boxes: np.ndarray, kind: int, lightness: float | Floats) -> Floats:
    shapes = np.empty((len(boxes), 6), np.float32)
    shapes[:, :4], shapes[:, 4], shapes[:, 5] = boxes, kind, lightness
    return shapes


def _without_light_text(image: Pixels, text_boxes: Indexes) -> Pixels:
    """Text is light if taking away the light strokes of its box leaves it more even than the dark ones."""
    plain = image.copy()
    for left, top, right, bottom in text_boxes.tolist():
        area = np.s_[top:bottom, max(left - EM // 2, 0) : right + EM // 2]
        opened, closed = (cv2.morphologyEx(image[area], way, _STROKE) for way in _OPEN_AND_CLOSE)
        inner = np.s_[(bottom - top) // 8 : -(bottom - top) // 8, EM // 2 : -EM // 2 : 2]
        if opened[inner].size and _unevenness(opened[inner]) < _unevenness(closed[inner]):
            np.minimum(plain[area], opened, out=plain[area])
    return plain


def _unevenness(image: Pixels) -> float:
    return float(abs(image - np.median(image)).mean())


def _rules(image: Pixels, text_boxes: Indexes, shortest: float) -> tuple[Floats, Pixels]:
    """The level rules as boxes, and how much each pixel owes to them."""
    thin = cv2.morphologyEx(image, cv2.MORPH_BLACKHAT, block(1, THICKEST_RULE * EM))
    steady = cv2.morphologyEx(
        cv2.dilate(cv2.blur(thin, (3, 1)), block(1, 3)), cv2.MORPH_OPEN, block(0.9 * EM, 1)
    )
    found = (steady > RULE_CONTRAST) & (steady > cv2.dilate(steady, block(1, 7)) // 2)
    # Another rule that crosses this one is not thin in this direction, and leaves a gap.
    joined = cv2.morphologyEx(found.view(np.uint8), cv2.MORPH_CLOSE, block(RULE_GAP * EM + 3, 1))
    labels, boxes, areas = components(joined)
    lengths = boxes[:, 2] - boxes[:, 0]
    kept = (lengths > shortest * EM) & (areas < (THICKEST_RULE * EM + 2) * lengths)
    for index in np.flatnonzero(kept).tolist():
        kept[index] = not _is_of_letters(boxes[index], text_boxes, thin)
    own = cv2.dilate(np.append(False, kept)[labels].view(np.uint8), block(3, 3))
    # Half as much again covers the rule's own noise, and leaves a letter that crosses a faint one.
    return boxes[kept], cv2.convertScaleAbs(cv2.dilate(steady, block(EM, 3)), alpha=1.5) * own


def _is_of_letters(box: Indexes, text_boxes: Indexes, thin: Pixels) -> bool:
    """Whether a stroke is a tall letter, or the serifs and tops of letters that run together."""
    left, top, right, bottom = box.tolist()
    y = (top + bottom) / 2
    lefts, tops, rights, bottoms = text_boxes.T
    covered = (np.minimum(rights, right) - np.maximum(lefts, left)).clip(0) * ((tops < y) & (y < bottoms))
    if covered.sum() < 0.9 * (right - left):
        return False
    along = thin[top:bottom, left:right].max(axis=0)
    low, high = np.quantile(along, (0.15, 0.85))
    return bool(right - left < 2.5 * EM or low < 0.7 * high)


def _fills(ground: Pixels) -> Floats:
    """Even areas that are darker than the paper."""
    small = cv2.medianBlur(scaled(ground, 1 / FILL_SHRINK), 3)
    lightness = small / _paper(small)
    even = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, block(3, 3)) < FILL_EDGE
    labels, boxes, areas = components(even & (lightness < 1 - FILL_CONTRAST))
    sides = boxes[:, 2:] - boxes[:, :2]
    kept = (sides.min(axis=1) + 2 > SMALLEST_FILL * EM / FILL_SHRINK) & (areas > 0.6 * sides.prod(axis=1))
    kept &= (boxes[:, :2] > 0).all(axis=1) & (boxes[:, 2:] < small.shape[::-1]).all(
        axis=1
    )  # or it is a shadow
    shades = np.bincount(labels.ravel(), lightness.ravel(), len(areas) + 1)[1:] / areas
    return as_shapes((boxes[kept] + (-1, -1, 1, 1)) * FILL_SHRINK, FILL, shades[kept].round(1).clip(0, 0.95))


def _paper(image: Pixels) -> Floats:
    """The lightness of bare paper at each pixel, as a smooth surface, since light is seldom even."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, side, dtype=np.float32) for side in image.shape), indexing="ij")
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    samples, values = terms[::6, ::6].reshape(-1, 6), image[::6, ::6].ravel().astype(np.float32)
    bare = values >= 0.85 * np.quantile(values, 0.9)
    for _ in range(4):
        weights = np.linalg.lstsq(samples[bare], values[bare])[0]
        bare = values >= (1 - FILL_CONTRAST / 2) * (samples @ weights)
    return np.maximum(terms @ weights, 1)
