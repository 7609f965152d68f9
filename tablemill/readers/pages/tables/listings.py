"""Code and lists, which stand in columns so neatly that the networks take them for tables."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np

from tablemill.core.grid import SHADED, Grid
from tablemill.readers.pages.page import Floats

COMMENTED_SHARE = 0.3  # of a listing's rows
PITCH_SPREAD = 0.03  # in the width of a character, over the middle half of the phrases
ITEM_SHARE = 0.75  # of the cells under the first row; the rest may be the lists' titles

_COMMENT = re.compile(r"(?<!\S)(?:#|//|--|/\*)\s+(?!of\b)[^\W\d]")  # "# of" begins a count
_ITEM = re.compile(r"^(?:[•◦‣·▪■●–-]|\d\d?[.)]|[a-z]\))( |\n)(?=.*[^\W\d])", re.M)


def is_code(texts: list[str], boxes: Floats, row_count: int) -> bool:
    """Whether these phrases have a comment for many of their rows, and their font is a typewriter's."""
    comments = len(_COMMENT.findall(" ".join(texts)))
    if comments < 2 or comments < COMMENTED_SHARE * row_count:
        return False
    pitches = (boxes[:, 2] - boxes[:, 0]) / list(map(len, texts))
    low, high = np.percentile(pitches, (25, 75))
    return bool(high - low < PITCH_SPREAD * high)


def is_lists(grid: Grid) -> bool:
    """Whether nearly all the cells are items after bullets or numbers, in more than one list."""
    body = grid.texts[np.count_nonzero(grid.rows == 0) :]
    breaks = Counter(_ITEM.findall("\n".join(body)))  # a line break, where the marker has a cell of its own
    items, cells = breaks.total(), breaks.total() + breaks["\n"]
    return items > grid.row_count and cells >= ITEM_SHARE * len(body) and not (grid.styles & SHADED).any()
