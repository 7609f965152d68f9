"""Sort the rows below the titles into heads and the lines of the body."""

from __future__ import annotations

from dataclasses import dataclass, field
from operator import attrgetter

from tablemill.structure.closing_totals import MOST_CLOSING_ROWS, closing_totals
from tablemill.structure.cuts import Cuts
from tablemill.structure.depth import Line
from tablemill.structure.later_heads import later_heads
from tablemill.structure.layout import Layout
from tablemill.text.sentences import PAGE_NUMBER
from tablemill.values.spelling import DATE, NUMBER, WORDS, is_year

PAGE_TOP_ROWS = 3  # a page's number, and perhaps the report's title again


@dataclass(slots=True)
class Rows:
    stub: int
    head: list[int]
    lines: list[Line] = field(default_factory=list)
    later_heads: set[int] = field(default_factory=set)  # rows of the body that repeat or replace the head
    page_numbers: set[int] = field(default_factory=set)  # rows of a printed report that are notes


def sort_rows(layout: Layout, cuts: Cuts) -> Rows:
    rows = Rows(cuts.stub, list(range(layout.top, cuts.body)))
    if rows.head:
        rows.later_heads = later_heads(layout, rows.head, cuts)
    rows.page_numbers = _page_numbers(layout, rows.later_heads, cuts.body)
    apart = rows.later_heads | rows.page_numbers
    rows.lines = [
        line_of(layout, row, cuts.stub) for row in range(cuts.body, layout.bottom) if row not in apart
    ]
    _label_totals_by_their_words(layout, rows)
    banners = [line for line in rows.lines if line.is_banner]
    if len(rows.head) > 1 and any(layout.slots[line.row][0] < 0 for line in banners):
        # One unit line under the head is a column label; with more in the body, each opens a section.
        last = layout.cells_in(rows.head[-1], cuts.stub)
        if len(last) == 1 and layout.grid.rows[last[0]] == rows.head[-1]:
            rows.lines.insert(0, Line(rows.head.pop(), last, has_values=False, is_banner=True))
    if (
        not rows.head
        and layout.top
        and banners
        and rows.lines[0].has_values
        and _styled_alike(layout, banners[0])
    ):
        rows.lines.insert(0, line_of(layout, layout.top - 1, cuts.stub))  # the first section, not a title
    if rows.later_heads and cuts.stub:
        rows.lines = sorted(rows.lines + _corner_sections(layout, rows), key=attrgetter("row"))
    return rows


def _label_totals_by_their_words(layout: Layout, rows: Rows) -> None:
    if rows.stub and rows.lines:
        labels = closing_totals(layout, rows.lines[0].row, rows.stub)
        for line in rows.lines[-MOST_CLOSING_ROWS:] if labels else ():
            if line.row in labels:
                line.labels, line.is_closing = [labels[line.row]], True


def _page_numbers(layout: Layout, heads: set[int], body: int) -> set[int]:
    """A lone "Page 1 of 2" just above a later head."""
    return {
        row
        for head in heads
        for row in range(max(head - PAGE_TOP_ROWS, body), head)
        if (cell := layout.only_cell(row)) is not None and PAGE_NUMBER.fullmatch(layout.grid.texts[cell])
    }


def _corner_sections(layout: Layout, rows: Rows) -> list[Line]:
    """Where each head has its own corner text, the corners name the parts of the table."""
    corners = {
        layout.slots[row][0]: row
        for row in [rows.head[-1], *sorted(rows.later_heads)]
        if row + 1 not in rows.later_heads
    }
    corners.pop(-1, None)
    if len({layout.grid.texts[cell] for cell in corners}) < max(len(corners), 2):
        return []
    return [Line(row, [cell], has_values=False, is_banner=True) for cell, row in corners.items()]


def _styled_alike(layout: Layout, banner: Line) -> bool:
    title = layout.slots[layout.top - 1][0]
    return title >= 0 and layout.grid.styles[title] == layout.grid.styles[banner.labels[0]]


def line_of(layout: Layout, row: int, stub: int) -> Line:
    slots = layout.slots[row]
    if stub == 1 and 0 <= slots[0] < slots[-1]:  # as nearly every row is
        return Line(row, [slots[0]], True)
    labels = layout.cells_in(row, 0, stub)
    if labels and max(slots) > max(labels):
        return Line(row, labels, has_values=True)
    values = set(slots[stub:]).difference(labels, (-1,))
    if not values:
        return Line(row, labels, has_values=False, is_banner=len(labels) == 1 and slots[-1] == labels[0])
    if not labels and len(values) == 1:
        (cell,) = values
        is_wide = 2 * slots.count(cell) > max(len(slots) - stub, 2)
        is_time = layout.spellings[cell].kind == DATE or is_year(layout.grid.texts[cell])
        is_words = layout.spellings[cell].kind == WORDS
        if (is_wide and is_time and stub > 0) or (
            is_words and (is_wide or _heads_figures(layout, row, stub))
        ):
            return Line(row, [cell], has_values=False, is_banner=True)
    return Line(row, labels, has_values=True)


def _heads_figures(layout: Layout, row: int, stub: int) -> bool:
    """Whether a lone cell is the first over a row of figures, as a banner is once its merge is lost."""
    below = layout.slots[min(row + 1, layout.bottom - 1)][stub : stub + 2]
    are_figures = [cell >= 0 and layout.spellings[cell].kind == NUMBER for cell in below]
    return stub > 0 and layout.slots[row][stub] >= 0 and are_figures == [True, True]
