"""The rules that override the networks. Each rejects text that they at times take for a table's."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np

from tablemill.core.grid import SHADED, Grid
from tablemill.readers.pages.page import Floats, Indexes, touching
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.regions import MARGIN
from tablemill.readers.pages.tables.spans import Cut
from tablemill.readers.pages.text.phrases import Phrases

RUNNING_HEAD_GAP = 3.5  # ems, from it to the next line

SMALL_TABLE = 30  # cells
FIGURE_REACH = 3.0  # ems
SUSPECT_CONFIDENCE = 0.9

COMMENTED_SHARE = 0.3  # of a listing's rows
PITCH_SPREAD = 0.03  # in the width of a character, over the middle half of the phrases
ITEM_SHARE = 0.75  # of the cells under the first row; the rest may be the lists' titles

_COMMENT = re.compile(r"(?<!\S)(?:#|//|--|/\*)\s+(?!of\b)[^\W\d]")  # "# of" begins a count
_ITEM = re.compile(r"^(?:[•◦‣·▪■●–-]|\d\d?[.)]|[a-z]\))( |\n)(?=.*[^\W\d])", re.M)


def without_running_heads(members: Indexes, phrases: Phrases, page: Floats, em: float) -> Indexes:
    """Leave out a running head or foot: a few words in the page's margin, well away from the rest."""
    ys, margin = (
        (phrases.boxes[:, 1][members] + phrases.boxes[:, 3][members]) / 2,
        MARGIN * (page[3] - page[1]),
    )
    for outer in (ys < min(ys.min() + em, page[1] + margin), ys > max(ys.max() - em, page[3] - margin)):
        few = 0 < np.count_nonzero(outer) <= min(3, len(ys) / 8)
        if few and abs(ys[~outer] - ys[outer].mean()).min() > RUNNING_HEAD_GAP * em:
            return without_running_heads(members[~outer], phrases, page, em)
    return members


def is_convincing(grid: Grid, cut: Cut, box: Floats, art: Floats) -> bool:
    """A false table is mostly small and unruled, or part of a figure, so such a one needs more votes."""
    small = len(grid) < SMALL_TABLE and not np.count_nonzero(cut.columns.ruled)
    suspect = small or np.count_nonzero(touching(art, box, FIGURE_REACH * cut.em))
    return len(cut.columns.starts) > 1 and cut.confidence > (SUSPECT_CONFIDENCE if suspect else 0.5)


def is_listing(grid: Grid, rows: Bands, columns: Bands, phrases: Phrases, members: Indexes) -> bool:
    """Code, and lists side by side, stand in columns as neatly as a table does."""
    if np.count_nonzero(columns.ruled):
        return False
    texts = [phrases.texts[index] for index in members.tolist()]
    if _is_code(texts, phrases.boxes_of(members), len(rows.starts)):
        return True
    return not np.count_nonzero(rows.ruled) and _is_lists(grid)


def _is_code(texts: list[str], boxes: Floats, row_count: int) -> bool:
    """Whether these phrases have a comment for many of their rows, and their font is a typewriter's."""
    comments = len(_COMMENT.findall(" ".join(texts)))
    if comments < 2 or comments < COMMENTED_SHARE * row_count:
        return False
    pitches = (boxes[:, 2] - boxes[:, 0]) / list(map(len, texts))
    low, high = np.percentile(pitches, (25, 75))
    return bool(high - low < PITCH_SPREAD * high)


def _is_lists(grid: Grid) -> bool:
    """Whether nearly all the cells are items after bullets or numbers, in more than one list."""
    body = grid.texts[np.count_nonzero(grid.rows == 0) :]
    breaks = Counter(_ITEM.findall("\n".join(body)))  # a line break, where the marker has a cell of its own
    items, cells = breaks.total(), breaks.total() + breaks["\n"]
    return items > grid.row_count and cells >= ITEM_SHARE * len(body) and not (grid.styles & SHADED).any()
