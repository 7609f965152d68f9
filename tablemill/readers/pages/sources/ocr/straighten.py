"""A first look at an image: whether it holds print, how large that is, and how far it leans."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from tablemill.readers.pages.page import Floats, Pixels, Rect

cv2.setNumThreads(1)

EM = 26  # pixels. Every image is scaled so that its text is about this size.
MAX_PIXELS = 12_000_000  # after scaling: A3 in small print

GLANCE_SCALE, GLANCE_PIXELS = 2.0, 2_500_000  # enough to see the letters of a whole page
MIN_CONTRAST = 28  # grey levels between ink and what is around it; the noise of a scan has less
MIN_LETTERS = 12  # fewer make a logo or an icon, and no table
PLAIN_GROUND = 0.25  # what is around a letter varies by less than this share of its contrast
EMS_PER_LETTER = 2.2  # measured on the narrow side of a letter
SIZE_SPREAD = 1.4  # the letters of one size of print differ by less
MAX_SKEW = 15.0  # degrees
SKEW_POINTS = 40_000


@dataclass(frozen=True, slots=True)
class Frame:
    """How a straightened image lies on its page. Its middle is that of the box that it shows."""

    box: Rect
    scale: float  # pixels to a point
    size: tuple[int, int]  # in pixels
    rotation: Floats  # 2 by 2

    def to_points(self, boxes: Floats) -> Floats:
        return (boxes / self.scale + self._offset()).astype(np.float32)

    def to_pixels(self, boxes: Floats) -> Floats:
        return (boxes - self._offset()) * self.scale

    def straightened(self, points: Floats) -> Floats:
        return (points - self._middle()) @ self.rotation.T + self._middle()

    def leaning(self, points: Floats) -> Floats:
        return (points - self._middle()) @ self.rotation + self._middle()

    def _middle(self) -> Floats:
        return np.add(self.box[:2], self.box[2:]) / 2

    def _offset(self) -> Floats:
        return np.tile(self._middle() - np.divide(self.size, 2 * self.scale), 2)


class Straightened(NamedTuple):
    image: Pixels
    frame: Frame


def straighten(draw: Callable[[float], Pixels], box: Rect, known_letters: int = 0) -> Straightened | None:
    """What a box shows, with its lines level or upright and its text EM high; or None if that is not print.

    `draw` gives the box with so many pixels to a point.
    """
    area = max(box[2] - box[0], 1) * max(box[3] - box[1], 1)
    glance_scale = min(GLANCE_SCALE, (GLANCE_PIXELS / area) ** 0.5)
    glance = draw(glance_scale)
    sample = glance[::4, ::4]
    negative = np.median(sample) < sample.mean() < 128  # light print on a dark screen
    ink, sizes = _letters(~glance if negative else glance)
    if len(sizes) < MIN_LETTERS + known_letters:
        return None
    # Weighted by size, since the specks of a dithered shade may outnumber the letters.
    small, usual = np.quantile(sizes, (0.2, 0.5), weights=np.minimum(sizes, 12) ** 2, method="inverted_cdf")
    usual = min(usual, SIZE_SPREAD * small)  # under a slide's large print, its table must stay legible
    scale = min(EM * glance_scale / (EMS_PER_LETTER * float(usual)), (MAX_PIXELS / area) ** 0.5)
    image = draw(scale)
    return _turned(~image if negative else image, _skew(ink), box, scale)


def scaled(image: Pixels, zoom: float) -> Pixels:
    size = [max(round(side * zoom), 1) for side in image.shape[::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)


def block(width: float, height: float) -> Pixels:
    """A kernel with odd sides, which shifts nothing."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def components(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pixel's component, numbered from 1, and the components' boxes and areas."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8, copy=False))
    boxes = stats[1:, :4].copy()
    boxes[:, 2:] += boxes[:, :2]
    return labels, boxes, stats[1:, 4]


def _letters(image: Pixels) -> tuple[np.ndarray, Floats]:
    """The ink on plain ground, and the narrow side of each mark that may be a letter.

    The marks of a photograph lie among other marks and shades, so few of them count.
    """
    ground = cv2.morphologyEx(image, cv2.MORPH_CLOSE, block(15, 15))
    contrast = ground - image
    strongest = cv2.dilate(contrast, block(9, 9))
    plain = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, block(15, 15)) < strongest * PLAIN_GROUND
    ink = (contrast > MIN_CONTRAST) & (contrast > strongest // 2)
    _, boxes, _ = components(ink)
    narrow, long = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1).T
    x, y = (boxes[:, :2] + boxes[:, 2:]).T // 2
    letters = plain[y, x] & (narrow >= 2) & (long >= 4) & (long < 8 * narrow)
    return ink, np.sqrt(narrow * np.minimum(long, 1.5 * narrow) / 1.3)[letters]


def _skew(ink: np.ndarray) -> float:
    """The angle in degrees at which the ink's projections are sharpest."""
    y, x = np.nonzero(ink)
    chosen = np.random.default_rng(0).integers(len(x), size=SKEW_POINTS)
    # Jitter, or else the pixels' own rows would favour the angle 0.
    x, y = np.array([x[chosen], y[chosen]]) + np.random.default_rng(1).random((2, SKEW_POINTS))

    def sharpness(degrees: float) -> float:
        sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        profiles = (np.bincount((p - p.min()).astype(int)) for p in (y * cos - x * sin, x * cos + y * sin))
        return sum(float(np.square(profile[2:] - profile[:-2]).sum()) for profile in profiles)

    best = max(np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 0.5), key=sharpness)
    best = max(best + np.arange(-0.4, 0.41, 0.04), key=sharpness)
    return float(best) if abs(np.radians(best)) * max(ink.shape) > 1 else 0.0


def _turned(image: Pixels, degrees: float, box: Rect, scale: float) -> Straightened:
    height, width = image.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    growth = ((abs(matrix[:, :2]) @ (width, height) - (width, height)) / 2).astype(int)
    margins = growth.clip(0) + EM  # the detector needs some
    matrix[:, 2] += margins
    size = width + 2 * margins.item(0), height + 2 * margins.item(1)
    paper = float(np.median(image[::8, ::8]))
    result = cv2.warpAffine(image, matrix, size, flags=cv2.INTER_LINEAR, borderValue=[paper])
    return Straightened(result, Frame(box, scale, size, matrix[:, :2]))
