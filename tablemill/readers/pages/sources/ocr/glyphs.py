"""Words as a PDF would hold them: on shared baselines, in a few sizes, and glyph by glyph."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.page import INK_HEIGHT, Floats, Glyphs, Indexes, clusters, turned
from tablemill.readers.pages.sources.ocr.characters import CAPITAL
from tablemill.readers.pages.sources.ocr.lines import Line
from tablemill.readers.pages.sources.ocr.straighten import EM
from tablemill.readers.pages.sources.ocr.words import UNREAD, Word

# In ems.
BEARING = 0.04  # between a word's ink and its box in a PDF
X_HEIGHT = 0.5
RAISED_BY, RAISED_SIZE = 0.35, 0.65

SAME_SIZE = 0.16  # as a share; measured sizes stray so much from the true one


_DESCENDING = frozenset("gjpqyJQ()[]{}/|,;$@_µμβγχρφçfý" + UNREAD)
_SHORT = frozenset("acemnorsuvwxzgpqyα")


class Measures(NamedTuple):
    baseline: float  # in the line's own pixels
    size: float  # 0 where its characters do not show it
    stroke: float  # the width of its stems


def measure(line: Line, words: list[Word]) -> Measures:
    text = "".join(word.text for word in words)
    if not any(map(str.isalnum, text)):
        return Measures(line.margin + line.height / 2 + INK_HEIGHT * EM, 0, 0)
    bottom, profile = line.height, line.mask.sum(axis=1)[line.margin :][: line.height]
    if not _DESCENDING.isdisjoint(text):  # the baseline is where most stems end, in the line's lower half
        drops = profile - np.append(profile, [0, 0, 0])[3:]
        bottom = min(bottom // 2 + int(drops[bottom // 2 :].argmax()) + 2, bottom)
    height = X_HEIGHT if all(each in _SHORT for each in text if each.isalnum()) else CAPITAL
    edges = np.abs(np.diff(line.strength.astype(np.int16), axis=1)).sum()
    stroke = 2 * float(line.strength.sum()) / max(float(edges), 1)
    return Measures(line.margin + bottom, (bottom - int(np.argmax(profile > 0))) / height, stroke)


def as_glyphs(
    words: list[Word], spans: Floats, baselines: Floats, sizes: Floats, turns: Indexes, looks: Indexes
) -> Glyphs:
    """Each word as a run of glyphs of equal width. Its measures come as on the page turned its way."""
    raised = np.array([word.raised for word in words])
    baselines, sizes = baselines - raised * RAISED_BY * sizes, np.where(raised, RAISED_SIZE * sizes, sizes)
    lengths = np.array([len(word.text) for word in words])
    lefts = spans[:, 0] - BEARING * sizes
    advances = (spans[:, 1] + BEARING * sizes - lefts) / lengths
    runs = np.arange(len(words)).repeat(lengths)
    places = np.arange(len(runs)) - (lengths.cumsum() - lengths)[runs]
    x, y, em = lefts[runs] + places * advances[runs], baselines[runs], sizes[runs]
    boxes = np.array([x, y - 0.78 * em, x + advances[runs], y + 0.22 * em]).T
    origins = np.array([lefts, baselines] * 2).T
    for turn in set(turns.tolist()):
        boxes[turns[runs] == turn] = turned(boxes[turns[runs] == turn], -turn)
        origins[turns == turn] = turned(origins[turns == turn], -turn)
    codes = np.array([ord(character) for word in words for character in word.text], np.uint32)
    return Glyphs(codes, boxes, (places == 0) & ~raised[runs], runs, origins[:, :2], sizes, turns, looks)


def evened_sizes(sizes: Floats) -> Floats:
    """Sizes with those near the commonest made equal to it, then those near the next commonest."""
    known = sizes > 0.3 * EM
    even, left = np.full(len(sizes), np.median(sizes[known]) if known.any() else EM, float), known.copy()
    while left.any():
        usual = np.quantile(sizes[left], 0.5, method="nearest")
        near = left & (abs(np.log(np.maximum(sizes, 1) / usual)) < SAME_SIZE)
        even[near] = np.median(sizes[near])
        left &= ~near
    return even


def evened(values: Floats, gap: Floats) -> Floats:
    """Each value moved to the mean of those that follow it closely, unless that is far."""
    numbers = clusters(values, gap)
    means = (np.bincount(numbers, values) / np.bincount(numbers))[numbers]
    return np.where(abs(means - values) < 1.5 * gap, means, values)
