"""A table too wide for its page goes on to the next, where its rows stand level but have no labels."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablemill.core.grid import Grid
from tablemill.readers.pages.page import Floats, Indexes
from tablemill.readers.pages.tables.layout import Part
from tablemill.readers.pages.tables.split_rows import is_figure

FEWEST_ROWS = 5
LEVEL_WITHIN = 0.4  # ems
WORDED_SHARE = 0.8  # of the rows, which have a label in the stub
FAR_LEFT = -1e4  # where the borrowed stub stands, for the parts of later pages


def with_borrowed_stub(part: Part, before: Part) -> Part | None:
    """The part under the labels and titles of the one on the page before, if it has its further columns."""
    grid, wide = part.grid, before.grid
    if grid.caption or part.view != before.view or not _lacks_stub(grid) or not _has_stub(wide):
        return None
    (ours, our_feet), (theirs, their_feet) = _rows_of_figures(grid), _rows_of_figures(wide)
    if len(ours) != len(theirs) or len(ours) != grid.row_count - ours[0]:
        return None
    if np.ptp(our_feet - their_feet) > LEVEL_WITHIN * part.em:
        return None
    first = wide.rows[(wide.columns > 0) & (wide.rows < theirs[0])].max(initial=-1) + 1  # with any sections
    stub = wide.take(((wide.columns == 0) & (wide.rows >= first)).nonzero()[0])
    rows = np.append(np.arange(ours[0]), theirs - first + ours[0]).astype(np.int32)
    both = Grid.concatenated(
        [
            replace(grid, rows=rows[grid.rows], columns=grid.columns + 1),
            replace(stub, rows=stub.rows - first + int(ours[0]), column_spans=np.ones_like(stub.rows)),
        ]
    )
    both = both.take(np.lexsort((both.columns, both.rows)))
    both.caption, both.heading, both.context = wide.caption, wide.heading, wide.context + grid.context
    starts, ends = (np.append(FAR_LEFT, side) for side in (part.columns.starts, part.columns.ends))
    return replace(part, grid=both, columns=part.columns._replace(starts=starts, ends=ends))


def _first_column(grid: Grid) -> list[str]:
    return [grid.texts[cell] for cell in ((grid.columns == 0) & (grid.rows > 0)).nonzero()[0].tolist()]


def _lacks_stub(grid: Grid) -> bool:
    """Its first column has figures, and not the years, dates or numbers in order that name rows."""
    texts = _first_column(grid)
    if any(character.isalpha() for text in texts[-FEWEST_ROWS:] for character in text):
        return False
    keys = [(len(text), text) for text in texts if is_figure(text)]
    return len(keys) >= FEWEST_ROWS and sorted(keys) not in (keys, keys[::-1])


def _has_stub(grid: Grid) -> bool:
    return sum(not is_figure(text) for text in _first_column(grid)) >= WORDED_SHARE * (grid.row_count - 2)


def _rows_of_figures(grid: Grid) -> tuple[Indexes, Floats]:
    """The rows with a figure or a dash, and how far down the page each ends."""
    feet = {
        row: box[3]
        for row, text, box in zip(grid.rows.tolist(), grid.texts, grid.cell_boxes, strict=True)
        if box and (is_figure(text) or not text.strip("-–—"))
    }
    return np.array(list(feet), np.intp), np.array(list(feet.values()))
