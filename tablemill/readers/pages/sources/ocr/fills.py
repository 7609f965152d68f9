"""The shaded areas of an image."""

from __future__ import annotations

import cv2
import numpy as np

from tablemill.readers.pages.page import Floats, Indexes, Pixels
from tablemill.readers.pages.sources.ocr.straighten import EM, block, components, scaled

SHRINK = 4
SMALLEST_SIDE, SMALLEST_AREA = 0.7, 2.0  # ems
CONTRAST = 0.025  # of the paper's lightness
EDGE = 7  # grey levels within three of the shrunken pixels
RECTANGULAR = 0.7  # of its box


def find_fills(ground: Pixels) -> tuple[Indexes, Floats]:
    """The boxes and lightness of even areas that are darker than the paper, in an image without its ink."""
    small = cv2.medianBlur(scaled(ground, 1 / SHRINK), 5)
    lightness = small / _paper(small)
    even = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, block(3, 3)) < EDGE
    labels, boxes, areas = components(even & (lightness < 1 - CONTRAST))
    shades = np.bincount(labels.ravel(), lightness.ravel(), len(areas) + 1)[1:] / areas
    sides = boxes[:, 2:] - boxes[:, :2]
    ems = (sides + 2) * SHRINK / EM
    large = (ems.min(axis=1) > SMALLEST_SIDE) & (ems.prod(axis=1) > SMALLEST_AREA)
    kept = [
        index
        for index in np.flatnonzero(large & (areas > RECTANGULAR * sides.prod(axis=1))).tolist()
        if _has_edges(boxes[index], lightness)
    ]
    return (boxes[kept] + (-1, -1, 1, 1)) * SHRINK, shades[kept].round(1).clip(0, 0.95)


def _has_edges(box: Indexes, lightness: Floats) -> bool:
    """Whether the lightness takes a step at three of its sides. That of a shadow fades."""
    left, top, right, bottom = box.tolist()
    around = lightness[max(top - 3, 0) : bottom + 3, max(left - 3, 0) : right + 3]
    steps = [side[0] - side[4] for side in (around, around[::-1], around.T, around.T[::-1]) if len(side) > 4]
    return sum(abs(np.median(step)) > CONTRAST / 2 for step in steps) >= 3


def _paper(image: Pixels) -> Floats:
    """The lightness of bare paper at each pixel, as a smooth surface, since light is seldom even."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, side, dtype=np.float32) for side in image.shape), indexing="ij")
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    samples, values = terms[::6, ::6].reshape(-1, 6), image[::6, ::6].ravel().astype(np.float32)
    bare = values >= 0.85 * np.quantile(values, 0.9)
    for _ in range(4):
        weights = np.linalg.lstsq(samples[bare], values[bare])[0]
        bare = values >= (1 - CONTRAST) * (samples @ weights)
    return np.maximum(terms @ weights, 1)
