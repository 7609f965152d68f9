"""Lattices: rules that meet, as those of one ruled table do."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.graphics.drawing import Drawing
from tablemill.readers.pages.page import Floats, Indexes

MEETING = 2.5  # points by which rules may fall short of each other
MAX_ROUNDS = 8  # of passing names along rules; a table needs two or three


class Lattices(NamedTuple):
    """Rules are numbered through the levels and then the uprights, with a last place for "none"."""

    names: Indexes  # for each rule, its lattice, or 0
    crossings: Floats  # for each rule, how many others it meets
    sizes: Floats  # two rows: how many levels and uprights each lattice has

    def holding(self, nearest: Indexes) -> Indexes:
        """The lattice that holds each phrase, or 0, given its nearest rule on each side."""
        if self.sizes.shape[1] == 1:
            return np.zeros(nearest.shape[1], np.intp)
        up, down, before, after = self.names[nearest]
        names = before * ((before == after) | (before == up) | (before == down))
        np.putmask(names, (after == up) | (after == down), after)
        np.putmask(names, (up == down) & (up > 0), up)
        return names


def find_lattices(drawing: Drawing) -> Lattices:
    levels, uprights = drawing.levels, drawing.uprights
    count = len(levels) + len(uprights) + 1
    if not (len(levels) and len(uprights)):
        return Lattices(np.zeros(count, np.intp), np.zeros(count, np.float32), np.zeros((2, 1), np.float32))
    left, y, right, _ = levels.T[:, :, None]
    x, top, _, bottom = uprights.T
    meets = (left - MEETING < x) & (x < right + MEETING) & (top - MEETING < y) & (y < bottom + MEETING)
    meets = meets.astype(np.int16)
    of_level = np.arange(1, len(levels) + 1, dtype=np.int16)
    for _ in range(MAX_ROUNDS):
        of_upright = (meets * of_level[:, None]).max(axis=0)
        of_level, before = (meets * of_upright).max(axis=1), of_level
        if not np.count_nonzero(of_level - before):
            break
    sizes = np.array(
        [np.bincount(of, minlength=len(levels) + 1) for of in (of_level, of_upright)], np.float32
    )
    sizes[:, 0] = 0
    return Lattices(
        np.concatenate([of_level, of_upright, [0]]),
        np.concatenate([meets.sum(axis=1), meets.sum(axis=0), [0]], dtype=np.float32),
        sizes,
    )
