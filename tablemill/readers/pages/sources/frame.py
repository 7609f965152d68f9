"""From a PDF's own coordinates, in which y rises, to those of the page as it is shown."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.page import SLANTED, Floats, Indexes, Rect, turned

TILT = 0.06  # quarter turns up to which text counts as level, as on a crooked scan


class Frame(NamedTuple):
    crop: Rect  # left, bottom, right and top
    rotation: int  # quarter turns clockwise
    unit: float = 1.0  # points in one of the page's units

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.crop
        width, height = (right - left) * self.unit, (top - bottom) * self.unit
        return (height, width) if self.rotation % 2 else (width, height)

    def boxes(self, boxes: Floats) -> Floats:
        """Rows of left, bottom, right and top, as boxes on the page."""
        left, bottom, right, top = boxes.T
        x, y = self.crop[0], self.crop[3]
        shown: Floats = np.array([left - x, y - top, right - x, y - bottom], np.float32).T
        if self.rotation:
            page = turned(np.array([0, 0, self.crop[2] - x, y - self.crop[1]], np.float32), -self.rotation)
            shown = turned(shown, -self.rotation) - page[[0, 1, 0, 1]]
        return shown if self.unit == 1 else shown * np.float32(self.unit)

    def box(self, rect: Rect) -> list[float]:
        box: list[float] = self.boxes(np.array([rect]))[0].tolist()
        return box

    def points(self, xs: Floats, ys: Floats) -> Floats:
        return self.boxes(np.array([xs, ys, xs, ys]).T)[:, :2]

    def turns(self, across: Floats, up: Floats) -> Indexes:
        """The quarter turns of text that runs in this direction."""
        angles = np.arctan2(-up, across) / (np.pi / 2)
        nearest = np.rint(angles)
        return np.where(abs(angles - nearest) < TILT, (nearest.astype(np.intp) + self.rotation) % 4, SLANTED)


def ordered(x0: float, y0: float, x1: float, y1: float) -> Rect:
    """A rectangle from any two opposite corners."""
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
