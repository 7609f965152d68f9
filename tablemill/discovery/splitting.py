"""Part a family that is two. Long tables of one field share many words, whatever their kinds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from math import sqrt

import numpy as np

FEWEST_WORDS = 20  # of the mean table. Shorter ones that share half of their words are of one kind
FEWEST_TABLES = 2  # of each part
MOST_TABLES_COMPARED = 64
# Two parts are two families if tables across them are this much less alike than tables within either,
# and are not much alike anyway, as one kind of table is in the styles of two publishers.
RATIO_ACROSS_TO_WITHIN, MOST_COSINE_ACROSS = 0.8, 0.55
SEEDS_TRIED, STEPS = 4, 3


def split(tables: list[int], words_of: Callable[[int], list[int]]) -> Iterator[list[int]]:
    """The parts, each split again while it can be."""
    step = len(tables) // MOST_TABLES_COMPARED + 1
    sample = list(dict.fromkeys(frozenset(words_of(table)) for table in tables[::step]))
    if len(sample) < 2 * FEWEST_TABLES or sum(map(len, sample)) < FEWEST_WORDS * len(sample):
        yield tables
        return
    cosines = np.array([[1000 * len(a & b) // sqrt(len(a) * len(b)) for b in sample] for a in sample])
    np.fill_diagonal(cosines, 0)
    ratio, sides = min(_halvings(cosines), key=lambda found: found[0], default=(1.0, None))
    if sides is None or ratio > RATIO_ACROSS_TO_WITHIN:
        yield tables
        return
    halves = [[words for words, side in zip(sample, sides, strict=True) if side == own] for own in (0, 1)]
    counts = [Counter(chain.from_iterable(half)) for half in halves]
    lengths = [sqrt(sum(count**2 for count in held.values())) for held in counts]
    parts: tuple[list[int], list[int]] = [], []
    for table in tables:
        words = words_of(table)
        one, other = (sum(filter(None, map(counts[side].get, words))) / lengths[side] for side in (0, 1))
        parts[other > one].append(table)
    for part in parts:
        yield from split(part, words_of) if all(parts) else [part]


def _halvings(cosines: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
    """Two-means from several starts: each one's ratio, and each table's side. Cosines are in thousandths."""
    for seed in np.argsort(-cosines.sum(axis=1), kind="stable")[:: len(cosines) // SEEDS_TRIED]:
        sides = cosines[seed] < np.median(cosines[seed])
        sides[seed] = False
        for _ in range(STEPS):
            one, other = (cosines @ half / (half.sum() - half).clip(1) for half in (~sides, sides))
            sides = other > one
        if FEWEST_TABLES <= sides.sum() <= len(sides) - FEWEST_TABLES:
            within = min(
                cosines[half][:, half].sum() / (half.sum() * (half.sum() - 1)) for half in (~sides, sides)
            )
            across = cosines[sides][:, ~sides].mean()
            if across < 1000 * MOST_COSINE_ACROSS:
                yield across / max(within, 1), sides
