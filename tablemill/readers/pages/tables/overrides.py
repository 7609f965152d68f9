"""The rules that override the networks. Each rejects text that they at times take for a table's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tablemill.core.grid import SHADED, Grid
from tablemill.readers.pages.page import Floats, Indexes
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.doubts import UNSURE_EDGE
from tablemill.readers.pages.tables.split_rows import is_figure
from tablemill.readers.pages.text.keywords import FIGURE_CAPTION
from tablemill.readers.pages.text.phrases import Phrases

COMMENTED_SHARE = 0.3  # of a listing's rows
PITCH_SPREAD = 0.03  # in the width of a character, over the middle half of the phrases
ITEM_SHARE = 0.75  # of the cells under the first row; the rest may be the lists' titles
FILLED_SHARE = 0.7  # of a grid's slots

_COMMENT = re.compile(r"(?<!\S)(?:#|//|--|/\*)\s+(?!of\b)[^\W\d]")  # "# of" begins a count
_ITEM = re.compile(r"^(?:[•◦‣·▪■●–-]|\d\d?[.)]|[a-z]\))( |\n)(?=.*[^\W\d])", re.M)


def is_listing(grid: Grid, rows: Bands, columns: Bands, phrases: Phrases, members: Indexes) -> bool:
    """Code, and lists side by side, stand in columns as neatly as a table does."""
    if np.count_nonzero(columns.ruled):
        return False
    texts = [phrases.texts[index] for index in members.tolist()]
    if _is_code(texts, phrases.boxes_of(members), len(rows.starts)):
        return True
    return not np.count_nonzero(rows.ruled) and _is_lists(grid)


def is_diagram(grid: Grid, lines_below: Sequence[str]) -> bool:
    """The scattered labels of a drawing with a figure's caption, at whose edge the networks were unsure."""
    is_thin = grid.row_count <= 2 or len(grid) < FILLED_SHARE * grid.row_count * grid.column_count
    if UNSURE_EDGE not in grid.doubts or not is_thin or 2 * sum(map(is_figure, grid.texts)) > len(grid):
        return False
    first = next((line for line in lines_below if FIGURE_CAPTION.match(line) or line.endswith(".")), "")
    return bool(FIGURE_CAPTION.match(first))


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
