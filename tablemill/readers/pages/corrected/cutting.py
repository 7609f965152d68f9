"""From a table's rulings to its Grid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tablemill.core.errors import Reason
from tablemill.core.grid import SHADED, Box, Grid
from tablemill.core.layouts import Ruling
from tablemill.readers.pages.corrected.page_text import PageText
from tablemill.readers.pages.page import (
    Flags,
    Floats,
    Indexes,
    View,
    bounds,
    centres,
    middle,
    moved_bounds,
    within,
)
from tablemill.readers.pages.tables.captions import context_at_foot, find_surroundings
from tablemill.readers.pages.tables.cells import make_grid
from tablemill.readers.pages.tables.continuation import repeated_rows, stacked
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.layout import UNSURE
from tablemill.readers.pages.tables.links import add_links
from tablemill.readers.pages.tables.spans import Cut, gathered
from tablemill.readers.pages.tables.split_rows import mended
from tablemill.readers.pages.text.phrases import Phrases, find_phrases

CUT_THROUGH = 0.5  # ems of a word that lie on each side of a cut, for it to be in doubt

CUT_WORD = Reason("cut", "a cut between columns runs through a word")


def view_of(ruling: Ruling) -> View:
    return View(ruling.turn, ruling.mirrored)


def cell_ranges(ruling: Ruling) -> Indexes:
    """For each row and column: the first row, first column, last row and last column of its cell."""
    xs, ys = (np.add(cuts[1:], cuts[:-1]) / 2 for cuts in (ruling.xs, ruling.ys))
    ranges = np.tile(np.indices((len(ys), len(xs))).transpose(1, 2, 0), 2)
    for left, top, right, bottom in ruling.spans:
        rows, columns = slice(*ys.searchsorted((top, bottom))), slice(*xs.searchsorted((left, right)))
        covered = ranges[rows, columns]
        if (covered[..., :2] == covered[..., 2:]).all():
            covered[:] = rows.start, columns.start, rows.stop - 1, columns.stop - 1
    return ranges


def slots_of_words(text: PageText, ruling: Ruling) -> tuple[Indexes, Indexes, Indexes]:
    """The words within a ruling, and the row and column of each."""
    x, y = centres(view_of(ruling).of(text.boxes)).T
    rows, columns = np.searchsorted(ruling.ys, y) - 1, np.searchsorted(ruling.xs, x) - 1
    is_in = (rows >= 0) & (rows < len(ruling.ys) - 1) & (columns >= 0) & (columns < len(ruling.xs) - 1)
    return is_in.nonzero()[0], rows[is_in], columns[is_in]


def crossed_words(boxes: Floats, xs: Sequence[float], em: float) -> Flags:
    """For each word and each cut, whether the cut runs through it."""
    return (boxes[:, :1] + CUT_THROUGH * em < xs) & (boxes[:, 2:3] - CUT_THROUGH * em > xs)


def joined_grid(parts: Sequence[Grid]) -> Grid:
    """The parts of one table, from top to bottom. Those with no text are left out."""
    grids: list[Grid] = []
    for part in filter(len, parts):
        is_on_next_page = grids and grids[-1].pages[0] != part.pages[0]
        grids[-1:] = (
            mended(grids[-1], part, repeated_rows(grids[0], part)) if is_on_next_page else [*grids[-1:], part]
        )
    return stacked(grids) if grids else Grid.from_columns([])


def ruled_grid(text: PageText, ruling: Ruling, page_before: Phrases | None = None) -> Grid:
    words, rows, columns = slots_of_words(text, ruling)
    if not len(words):
        return Grid.from_columns([])
    view, em, width = view_of(ruling), text.em(words), len(ruling.xs) - 1
    ranges = cell_ranges(ruling)
    own = ranges[rows, columns]
    slots = np.full(len(text.boxes), -1)
    slots[words] = own[:, 0] * width + own[:, 1]
    phrases = find_phrases(text.words, text.drawing.uprights, slots).seen(view)
    owners = slots[phrases.drawn[0]]
    members = np.flatnonzero(owners >= 0)

    taken = phrases.take(members)
    cells = gathered(taken, owners[members], em)
    corners = np.unique(owners[members])
    cells = cells._replace(ranges=ranges.reshape(-1, 4)[corners])
    crossed = crossed_words(view.of(text.boxes[words]), ruling.xs, em)
    cuts = np.arange(width + 1)
    is_cut = (crossed & ((cuts <= own[:, 1:2]) | (cuts > own[:, 3:]))).any(axis=1)
    is_cut &= rows > 0  # a heading often overhangs its column
    doubts = dict.fromkeys(corners.searchsorted(slots[words[is_cut]]).tolist(), CUT_WORD)
    bands = _bands(ruling.ys, cells.ranges[:, ::2]), _bands(ruling.xs, cells.ranges[:, 1::2])
    shaded = np.asarray(within(centres(taken.boxes), view.of(text.drawing.fills)).any(axis=1))
    grid = make_grid(taken, Cut(cells, *bands, em, 1.0, doubts), shaded * SHADED, view, ruling.page)
    grid.boxes = [Box(ruling.page, *view.back(bounds(taken.boxes)).tolist())]
    _add_surroundings(grid, text, phrases, members, view, page_before)
    add_links(grid, text.page.links)
    return as_shown(grid, text)


def as_shown(grid: Grid, text: PageText) -> Grid:
    """A grid that was cut on the straightened page, with its boxes put back and the doubts of OCR."""
    unsure = within(text.unsure, np.array(grid.cell_boxes, float).reshape(-1, 4)).sum(axis=0).tolist()
    return replace(
        grid,
        cell_doubts=[UNSURE if flag else own for flag, own in zip(unsure, grid.cell_doubts, strict=True)],
        cell_boxes=[*moved_bounds(grid.cell_boxes, text.shown)],
        boxes=[Box(box.page, *moved_bounds([box[1:]], text.shown)[0]) for box in grid.boxes],
        by_ocr=text.by_ocr,
    )


def outside(grid: Grid, boxes: Sequence[Box]) -> Grid | None:
    """What is left of a table when others take the cells in these boxes, if that is still a table."""
    middles = centres(np.array([box or (-1, -1, -1, -1) for box in grid.cell_boxes], float).reshape(-1, 4))
    places = np.array(boxes, float).reshape(-1, 5)
    is_taken = (within(middles, places[:, 1:]) & (grid.pages[:, None] == places[:, 0])).any(axis=1)
    if not is_taken.any():
        return grid
    rest = grid.take(np.flatnonzero(~is_taken))
    if len(set(rest.rows.tolist())) < 2 or len(set(rest.columns.tolist())) < 2:
        return None
    cells = np.array(rest.cell_boxes, float)
    rest.boxes = [
        Box(page, *bounds(cells[rest.pages == page]).tolist()) for page in sorted({*rest.pages.tolist()})
    ]
    rest.rows = rest.rows - rest.rows.min()
    return rest


def _bands(cuts: Sequence[float], ranges: Indexes) -> Bands:
    edges = np.array(cuts)
    return Bands(ranges[:, 0], ranges[:, 1], edges[:-1], edges[1:], edges, np.zeros(len(edges) - 2, bool))


def _add_surroundings(
    grid: Grid, text: PageText, phrases: Phrases, members: Indexes, view: View, page_before: Phrases | None
) -> None:
    found = np.array([other.boxes[0][1:] for other in text.found]).reshape(-1, 4)
    holds = within(text.shown(centres(view.back(phrases.boxes))), found)
    free = holds[:, ~holds[members].any(axis=0)].sum(axis=1) == 0
    free[members] = False
    page = view.of(np.array([0, 0, text.page.width, text.page.height]))
    box, em = bounds(phrases.boxes[members]), middle(phrases.sizes[members])
    around = find_surroundings(phrases, free, box, em, page)
    grid.caption, grid.heading = around.caption, around.heading
    grid.notes, grid.context = list(around.notes), list(around.context)
    grid.dated_lines = list(around.dated_lines)
    if page_before and not (around.lines_above or around.caption):
        grid.context += context_at_foot(page_before.seen(view), box, em, page)
