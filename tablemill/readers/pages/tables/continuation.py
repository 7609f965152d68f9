"""Tables that run on from one page to the next."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from tablemill.core.grid import BOLD, Grid, Ints
from tablemill.readers.pages.tables.layout import Part
from tablemill.readers.pages.text.keywords import label_of

_CONTINUED = re.compile(
    r"\b(?:cont(?:inued|inuación|inuação|'?d|\.)|concluded|suite|fortsetzung)|续|続", re.I
)

FOOT_OF_PAGE = 0.7  # a table that ends above this share of the page was not cut short by it
STRAY_LINES = 3  # of running heads and feet outside the margins, allowed where the heading is repeated
COLUMN_SLACK = 1.0  # ems


class Chain:
    """The parts of one table. Only the newest is kept whole, so that a long file needs little memory."""

    def __init__(self, part: Part) -> None:
        self.grids = [part.grid]
        self.last: Part | None = part
        self.columns = part.columns

    def extend(self, part: Part) -> bool:
        """Add the first part of the next page, if it continues this table."""
        if self.last is None or part.view != self.last.view:
            return False
        first, before, after = self.grids[0], self.last.surroundings, part.surroundings
        repeated = _first_row(part.grid) == _first_row(first)
        said = _says_continued(first.caption, after.caption or after.heading)
        if after.caption and not said:
            return False
        adjacent = max(before.lines_below, after.lines_above) <= (STRAY_LINES if repeated else 0)
        _, top, _, bottom = self.last.page_box
        cut_short = self.last.box[3] > top + FOOT_OF_PAGE * (bottom - top)
        retitled = after.heading and first.heading and after.heading != first.heading and after.lines_above
        if not said and not (adjacent and cut_short and not retitled):
            return False
        if not repeated and _opens_with_heading(part.grid, self.last.grid):
            return False
        same_count = len(part.columns.starts) == len(self.columns.starts)
        if same_count and (repeated or said):
            self.grids.append(part.grid)
        elif (places := self._places(part)) is not None:
            grid = part.grid
            ends = places[grid.columns + grid.column_spans - 1]
            self.grids.append(
                replace(grid, columns=places[grid.columns], column_spans=ends - places[grid.columns] + 1)
            )
        else:
            return False
        self.last = part
        return True

    def _places(self, part: Part) -> Ints | None:
        """The table's column for each of the part's, if each lies in one of its own."""
        ours, theirs, slack = self.columns, part.columns, COLUMN_SLACK * part.em
        shifts = [0.0]
        if len(ours.starts) == len(theirs.starts):  # facing pages have different margins
            shifts.append(ours.starts[0] - theirs.starts[0])
        for shift in shifts:
            starts, ends = theirs.starts + shift, theirs.ends + shift
            places = np.maximum(ours.starts - ends[:, None], starts[:, None] - ours.ends).argmin(axis=1)
            near = (starts < ours.ends[places] + slack) & (ends > ours.starts[places] - slack)
            clear = (ends < np.append(ours.starts[1:], np.inf)[places] + slack) & (
                starts > np.append(-np.inf, ours.ends)[places] - slack
            )
            if (near & clear).all() and (np.diff(places) > 0).all() and 2 * len(places) >= len(ours.starts):
                return places.astype(np.int32)
        return None

    def joined(self) -> Grid:
        first = self.grids[0]
        if len(self.grids) == 1:
            return first
        offsets = np.cumsum([0] + [grid.row_count for grid in self.grids[:-1]]).tolist()
        grids = [
            replace(grid, rows=grid.rows + offset) for grid, offset in zip(self.grids, offsets, strict=True)
        ]
        return replace(
            Grid.concatenated(grids),
            notes=list(dict.fromkeys(note for grid in grids for note in grid.notes)),
            doubts=list(dict.fromkeys(doubt for grid in grids for doubt in grid.doubts)),
            boxes=[box for grid in grids for box in grid.boxes],
            by_ocr=any(grid.by_ocr for grid in grids),
        )


def _first_row(grid: Grid) -> str:
    return "".join("".join(grid.texts[: int((grid.rows == 0).sum())]).split())


def _says_continued(caption: str, next_caption: str) -> bool:
    label, next_label = label_of(caption), label_of(next_caption)
    return label == next_label if label and next_label else bool(_CONTINUED.search(next_caption))


def _opens_with_heading(grid: Grid, previous: Grid) -> bool:
    """Whether a part's first row is unlike both the rest of it and the rows that it would follow."""
    head = (grid.rows == 0) & (grid.columns > 0)
    tail = (previous.rows >= previous.row_count - 3) & (previous.columns > 0)
    if not head.any() or not tail.any():
        return False

    def figures(of: Grid, cells: np.ndarray) -> float:
        return float(np.mean([sum(map(str.isalpha, of.texts[i])) < 3 for i in cells.nonzero()[0].tolist()]))

    bold = (grid.styles[head] & BOLD).all() and not (grid.styles & BOLD).all()
    worded = figures(grid, head) < 0.3 and figures(previous, tail) > 0.6
    return bool(worded or (bold and figures(grid, head) < 0.5))
