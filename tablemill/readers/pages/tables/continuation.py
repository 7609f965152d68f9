"""Tables that run on from one page to the next."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tablemill.core.grid import BOLD, Grid, Ints
from tablemill.readers.pages.tables.layout import Part
from tablemill.readers.pages.tables.split_rows import is_figure, mended
from tablemill.readers.pages.text.keywords import label_of
from tablemill.readers.pages.text.phrases import Phrases
from tablemill.text.sentences import PAGE_NUMBER

_CONTINUED = re.compile(
    r"\b(?:cont(?:inued|inuación|inuação|'?d|\.)|concluded|suite|fortsetzung)|续|続", re.I
)
_BARE_NUMBER = re.compile(r"\W{0,2}\d{1,3}\W{0,2}")

FOOT_OF_PAGE = 0.7  # a table that ends above this share of the page was not cut short by it
STRAY_LINES = 3  # of running heads and feet outside the margins, allowed where the heading is repeated
COLUMN_SLACK = 1.0  # ems
TELLING_COLUMNS = 3  # so many in the same places, with no head, are one table whatever stands between
MAX_HEAD_ROWS = 6
MAX_REPEATED_CELLS = 40
CHANGED_SHARE = 0.3  # of the text of a table in a letterhead, which may hold the page's number


class Printed:
    """The text of a page. What stands on the next page too, such as a letterhead, does not part a table."""

    def __init__(self, phrases: Phrases | None) -> None:
        self.text = _unspaced(phrases.texts if phrases else ())

    def lacks(self, lines: Iterable[str]) -> list[str]:
        return [line for line in lines if _unspaced([line]) not in self.text and not _is_page_number(line)]

    def repeats(self, part: Part) -> bool:
        """Whether a table of the other page, such as an account's name and number, is on this one too."""
        texts = part.grid.texts
        if len(texts) > MAX_REPEATED_CELLS:
            return False
        changed = [text for text in texts if _unspaced([text]) not in self.text]
        return len(_unspaced(changed)) < CHANGED_SHARE * len(_unspaced(texts))


def _is_page_number(line: str) -> bool:
    return bool(PAGE_NUMBER.fullmatch(line) or _BARE_NUMBER.fullmatch(line))


def _unspaced(texts: Iterable[str]) -> str:
    return "".join(texts).replace(" ", "")


class Chain:
    """The parts of one table. Only the newest is kept whole, so that a long file needs little memory."""

    def __init__(self, part: Part) -> None:
        self.grids = [part.grid]
        self.last = part
        self.columns = part.columns

    def extend(self, part: Part, follows: bool, pages: tuple[Printed, Printed]) -> bool:
        """Add a part from the next page if it continues this table. `follows`: no table stands between."""
        head = repeated_rows(self.grids[0], part.grid)
        said = _says_continued(self.grids[0].caption, part.surroundings.caption or part.surroundings.heading)
        between = max(
            len(pages[1].lacks(self.last.surroundings.lines_below)),
            len(pages[0].lacks(part.surroundings.lines_above)),
        )
        tagged = self.last.breaks.after and part.breaks.before and between <= STRAY_LINES
        tagged = tagged and len(part.columns.starts) <= len(self.columns.starts)
        said = said or tagged
        if part.view != self.last.view or (part.surroundings.caption and not said):
            return False
        if not head and not tagged and _opens_with_heading(part.grid, self.last.grid):
            return False
        adjacent = follows and (
            said or (between <= STRAY_LINES * bool(head) and self._runs_on(part, head > 0, pages[0]))
        )
        if not (adjacent or (not head and self._lacks_head(part))):
            return False
        grid = part.grid
        if len(part.columns.starts) != len(self.columns.starts) or not (head or said):
            if (places := self._places(part, adjacent)) is None:
                return False
            ends = places[grid.columns + grid.column_spans - 1]
            grid = replace(grid, columns=places[grid.columns], column_spans=ends - places[grid.columns] + 1)
        self.grids[-1:] = mended(self.grids[-1], grid, head)
        self.last = part
        return True

    def _runs_on(self, part: Part, repeats_head: bool, page_before: Printed) -> bool:
        """Whether the page cut this table short, and nothing introduces the part as a new one."""
        heading, after = self.grids[0].heading, part.surroundings
        titled = heading and after.heading != heading and (after.lines_above or repeats_head)
        openings = [after.heading] if titled else []
        openings += [line for line in after.context[-1:] if line.endswith(":")]
        return self._reaches_foot() and not page_before.lacks(openings)

    def _reaches_foot(self) -> bool:
        _, top, _, bottom = self.last.page_box
        return bool(self.last.box[3] > top + FOOT_OF_PAGE * (bottom - top))

    def _lacks_head(self, part: Part) -> bool:
        """Whether a part opens with figures and this table with a head, as a statement under a letterhead."""
        first, heading = self.grids[0], part.surroundings.heading
        return (
            len(part.columns.starts) >= TELLING_COLUMNS
            and self._reaches_foot()
            and (not heading or heading == first.heading)
            and any(map(is_figure, _row(part.grid, 0)))
            and not any(map(is_figure, _row(first, 0)))
        )

    def _places(self, part: Part, may_shift: bool) -> Ints | None:
        """The table's column for each of the part's, if each lies in one of its own."""
        ours, theirs, slack = self.columns, part.columns, COLUMN_SLACK * part.em
        shifts = [0.0]
        if may_shift and len(ours.starts) == len(theirs.starts):  # facing pages have different margins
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
        return stacked(self.grids)


def stacked(parts: Sequence[Grid]) -> Grid:
    first = parts[0]
    if len(parts) == 1:
        return first
    offsets = np.cumsum([0] + [grid.row_count for grid in parts[:-1]]).tolist()
    grids = [replace(grid, rows=grid.rows + offset) for grid, offset in zip(parts, offsets, strict=True)]
    return replace(
        Grid.concatenated(grids),
        notes=list(dict.fromkeys(note for grid in grids for note in grid.notes)),
        doubts=list(dict.fromkeys(doubt for grid in grids for doubt in grid.doubts)),
        boxes=[box for grid in grids for box in grid.boxes],
        by_ocr=any(grid.by_ocr for grid in grids),
    )


def _row(grid: Grid, row: int) -> Sequence[str]:
    start, end = grid.rows.searchsorted((row, row + 1)).tolist()
    return grid.texts[start:end]


def repeated_rows(first: Grid, grid: Grid) -> int:
    """How many of the rows that open the table open this part too."""
    for row in range(MAX_HEAD_ROWS):
        ours, theirs = ("".join("".join(_row(each, row)).split()) for each in (first, grid))
        if ours != theirs or not ours:
            return row
    return MAX_HEAD_ROWS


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
