"""The rules in an image."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from tablemill.readers.pages.page import Indexes, Pixels
from tablemill.readers.pages.sources.ocr.straighten import EM, block, components

# In ems.
THICKEST = 0.35
SHORTEST_LEVEL, SHORTEST_UPRIGHT = 1.5, 1.1  # longer than a dash or a bracket
PIECE = 0.9  # longer than a capital is high
GAP = 0.36  # a faint rule breaks up, and one that is crossed is not thin there
LONGEST_LETTER = 2.5

CONTRAST = 12  # grey levels; less than a letter needs, since noise evens out along a rule
# The share of its usual darkness that a rule keeps all along. Blurred letters come near that, but not from
# one line to the next.
EVEN, EVEN_ACROSS = 0.82, 0.5


class Rules(NamedTuple):
    boxes: Indexes
    darkness: Pixels  # how much each pixel owes to them
    fringe: Pixels  # and how much it may, as their edges are ragged


def find_rules(image: Pixels, darkness: Pixels, text_boxes: Indexes) -> tuple[Rules, Rules]:
    """The level rules and the upright ones. `darkness` is that of every stroke against its ground."""
    swap = [1, 0, 3, 2]
    across = _level_rules(
        cv2.transpose(image), cv2.transpose(darkness), text_boxes[:, swap], SHORTEST_UPRIGHT
    )
    uprights = Rules(across.boxes[:, swap], cv2.transpose(across.darkness), cv2.transpose(across.fringe))
    return _level_rules(image, darkness, text_boxes, SHORTEST_LEVEL), uprights


def _level_rules(image: Pixels, darkness: Pixels, text_boxes: Indexes, shortest: float) -> Rules:
    thin = cv2.blur(cv2.morphologyEx(image, cv2.MORPH_BLACKHAT, block(1, THICKEST * EM)), (3, 1))
    steady = cv2.morphologyEx(cv2.dilate(thin, block(1, 3)), cv2.MORPH_OPEN, block(PIECE * EM, 1))
    found = (steady > CONTRAST) & (steady > cv2.dilate(steady, block(1, 7)) // 2)
    labels, boxes, areas = components(
        cv2.morphologyEx(found.view(np.uint8), cv2.MORPH_CLOSE, block(GAP * EM, 1))
    )
    lengths = boxes[:, 2] - boxes[:, 0]
    own, kept = np.zeros_like(image), []
    for index in np.flatnonzero((lengths > shortest * EM) & (areas < (THICKEST * EM + 2) * lengths)).tolist():
        if not _is_of_letters(boxes[index], text_boxes, darkness):
            left, top, right, bottom = box = _trimmed(boxes[index], text_boxes)
            own[top:bottom, left:right] |= labels[top:bottom, left:right] == index + 1
            kept.append(box)
    own = cv2.dilate(own, block(3, 3))
    exact = cv2.dilate(cv2.morphologyEx(darkness, cv2.MORPH_OPEN, block(PIECE * EM, 1)), block(EM / 2, 1))
    # Half as much again covers the rule's own noise, and leaves a letter that crosses a faint one.
    fringe = cv2.convertScaleAbs(cv2.dilate(cv2.max(steady, exact), block(EM, 3)), alpha=1.5)
    return Rules(
        np.array(kept, int).reshape(-1, 4), cv2.convertScaleAbs(exact, alpha=1.15) * own, fringe * own
    )


def _is_of_letters(box: Indexes, text_boxes: Indexes, darkness: Pixels) -> bool:
    """Whether a stroke is a tall letter, or the stems or serifs of letters that nearly run together."""
    left, top, right, bottom = box.tolist()
    y = (top + bottom) / 2
    lefts, tops, rights, bottoms = text_boxes.T
    covered = (np.minimum(rights, right) - np.maximum(lefts, left)).clip(0) * ((tops < y) & (y < bottoms))
    if covered.sum() < 0.75 * (right - left):
        return False
    low, usual = np.quantile(darkness[top:bottom, left:right].max(axis=0), (0.1, 0.7))
    along = covered[rights - lefts > bottoms - tops].sum() > covered.sum() / 2
    return bool(right - left < LONGEST_LETTER * EM or low < (EVEN if along else EVEN_ACROSS) * usual)


def _trimmed(box: Indexes, text_boxes: Indexes) -> tuple[int, int, int, int]:
    """Without an end in the midst of a line that runs across it, which is the stem of a letter."""
    left, top, right, bottom = box.tolist()
    lefts, tops, rights, bottoms = text_boxes.T
    across = (tops < top - EM) & (bottoms > bottom + EM)
    start = rights[across & (lefts <= left) & (left < rights)].max(initial=left)
    end = lefts[across & (lefts < right) & (right <= rights)].min(initial=right)
    return (int(start), top, int(end), bottom) if start < end else (left, top, right, bottom)
