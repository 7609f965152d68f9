"""From a table that was found to the rulings that would give it, for a person to change."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby

import numpy as np

from tablemill.core.grid import Grid
from tablemill.core.layouts import Rect, Ruling
from tablemill.core.reading import ReadOptions
from tablemill.readers.pages.corrected.cutting import as_shown, view_of
from tablemill.readers.pages.corrected.page_text import PageText
from tablemill.readers.pages.page import Floats, Indexes, View, bounds, centres, inside
from tablemill.readers.pages.tables.hints import Hints
from tablemill.readers.pages.tables.layout import lay_out

MARGIN = 2.0  # points between a table's text and its edge
CROSSING_COST = 0.2  # of a word that a cut runs through, against one that it leaves on the wrong side


def traced(grid: Grid, text: PageText) -> Ruling | None:
    """For the part of the grid that is on this page, if it has any."""
    cells = text.cells_of_words(grid)
    words = np.flatnonzero(cells >= 0)
    if not len(words):
        return None
    cells = cells[words]
    view = _view(text, words, grid.rows[cells], grid.columns[cells])
    boxes = view.of(text.boxes)
    first_rows, first_columns = grid.rows[cells], grid.columns[cells]
    last_rows = np.minimum(first_rows + grid.row_spans[cells] - 1, first_rows.max())
    last_columns = first_columns + grid.column_spans[cells] - 1
    top = first_rows.min()
    xs = cuts_between(boxes[words][:, ::2], first_columns, last_columns, grid.column_count)
    ys = cuts_between(boxes[words][:, 1::2], first_rows - top, last_rows - top, last_rows.max() - top + 1)
    ranges = np.column_stack([first_columns, first_rows - top, last_columns + 1, last_rows - top + 1])
    widened = _widened(ranges, cells, np.searchsorted(xs[1:-1], centres(boxes[words])[:, 0]))
    spans = [(xs[a], ys[b], xs[c], ys[d]) for a, b, c, d in widened if (c - a) * (d - b) > 1]
    ruling = Ruling(text.number, xs, ys, tuple(spans), *view)
    return _with_row_for_the_rest(ruling, grid, text, words)


def drawn(text: PageText, area: Rect) -> Ruling | None:
    """For the text in an area of the page as it is shown, which is taken to be a table."""
    straight = bounds(np.tile(text.straightened(np.reshape(area, (2, 2)).astype(float)), 2))
    parts = lay_out(text.page, text.number, Hints(ReadOptions(area=tuple(straight.tolist())))).parts
    return traced(as_shown(parts[0].grid, text), text) if parts else None


def cuts_between(reaches: Floats, first: Indexes, last: Indexes, count: int) -> tuple[float, ...]:
    """The edges of `count` bands, from the start and end of each word and the bands that its cell covers."""
    low, high = reaches.min() - MARGIN, reaches.max() + MARGIN
    gaps = [_gap(reaches[last < band], reaches[first >= band], low, high) for band in range(1, count)]
    cuts = [low]
    for gap, same in groupby(gaps):  # bands with no text of their own share a gap
        cuts += np.linspace(*gap, len(list(same)) + 2)[1:-1].tolist()
    return tuple(np.sort([*cuts, high]).round(2).tolist())


def _view(text: PageText, words: Indexes, rows: Indexes, columns: Indexes) -> View:
    """That in which the rows run down and the columns across. Most words may be sideways, in its head."""

    def fit(view: View) -> float:
        middles = centres(view.of(text.boxes[words]))
        return float(((middles - middles.mean(axis=0)) * np.column_stack([columns, rows])).sum())

    turns = set(text.words.turns[words].tolist())
    return max((View(turn, text.right_to_left) for turn in turns), key=fit)


def _gap(before: Floats, after: Floats, low: float, high: float) -> tuple[float, float]:
    """Where the two overlap, the stretch that leaves the fewest words on the wrong side, or cut through."""
    start, end = before[:, 1].max(initial=low), after[:, 0].min(initial=high)
    if start < end:
        return start, end
    both = np.concatenate([before, after])
    edges = np.unique([*both.ravel(), *both.mean(axis=1)])
    places = (edges[1:] + edges[:-1]) / 2

    def passed(points: Floats) -> Indexes:
        return np.sort(points).searchsorted(places)

    wrong = len(before) - passed(before.mean(axis=1)) + passed(after.mean(axis=1))
    cost = wrong + CROSSING_COST * (passed(both[:, 0]) - passed(both[:, 1]))
    best = int(np.lexsort((-np.diff(edges), cost))[0])
    return edges[best], edges[best + 1]


def _widened(ranges: Indexes, cells: Indexes, columns: Indexes) -> list[list[int]]:
    """Each cell's left, top, right and bottom cut. One whose words run into empty slots spans them too."""
    owners = np.full(ranges[:, [3, 2]].max(axis=0), -1)
    boxes = dict(zip(cells.tolist(), ranges.tolist(), strict=True))
    for cell, (left, top, right, bottom) in boxes.items():
        owners[top:bottom, left:right] = cell
    for cell, column in zip(cells.tolist(), columns.tolist(), strict=True):
        left, top, right, bottom = boxes[cell]
        left, right = min(left, column), max(right, column + 1)
        if set(owners[top:bottom, left:right].ravel().tolist()) <= {cell, -1}:
            owners[top:bottom, left:right], boxes[cell] = cell, [left, top, right, bottom]
    return sorted(boxes.values())


def _with_row_for_the_rest(ruling: Ruling, grid: Grid, text: PageText, words: Indexes) -> Ruling:
    """The end of a row that began on the page before is in no cell of this page, and needs its own row."""
    (box,) = [box[1:] for box in grid.boxes if box.page == text.number][:1]
    is_rest = inside(text.shown(centres(text.boxes)), box)
    is_rest[words] = False
    if text.number == grid.boxes[0].page or not is_rest.any():
        return ruling
    boxes = view_of(ruling).of(text.boxes)
    top, bottom = boxes[is_rest, 1].min(), boxes[is_rest, 3].max()
    middles = centres(boxes[words])[:, 1]
    if ((middles > top) & (middles < bottom)).any():
        return ruling
    above, below = (
        middles[middles <= top].max(initial=-np.inf),
        middles[middles >= bottom].min(initial=np.inf),
    )
    kept = [y for y in ruling.ys if not above < y < below]
    return replace(ruling, ys=tuple(sorted([*kept, round(float(top), 2), round(float(bottom), 2)])))
