"""Sort the rows below the titles into heads and the lines of the body."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import reduce
from operator import and_, attrgetter

import numpy as np

from tablemill.core.grid import BOLD, HEADING, HEADS_COLUMN
from tablemill.structure.cuts import Cuts
from tablemill.structure.depth import Line
from tablemill.structure.layout import Layout
from tablemill.values.spelling import FILLER, NUMBER, WORDS, is_year
from tablemill.values.total_words import says_total

MOST_CLOSING_ROWS = 10  # subtotal, discount, delivery, taxes, total, payments and amount due
PAGE_TOP_ROWS = 3  # a page's number, and perhaps the report's title again

_PAGE_NUMBER = re.compile(r"(?:page|seite|p[aá]gina):? \d+(?: ?(?:of|von|de|di|sur|/) ?\d+)?", re.I)
_MARKED = HEADING | HEADS_COLUMN | BOLD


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
        rows.later_heads = _repeated_heads(layout, rows.head, cuts) | _new_heads(layout, rows.head, cuts)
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
    """An invoice sets "Subtotal", "Tax" and "Total" beside their amounts, and leaves the stub empty."""
    closing = []
    for line in reversed(rows.lines[1:][-MOST_CLOSING_ROWS:]):
        label, *values = layout.cells_in(line.row)
        kinds = [layout.spellings[cell].kind for cell in (label, *values)]
        if kinds[0] != WORDS or kinds[-1] != NUMBER or WORDS in kinds[1:]:
            break
        closing.append((line, label))
    unlabelled = [(line, label) for line, label in closing if not line.labels]
    if rows.stub and any(says_total(layout.grid.texts[label]) for _, label in unlabelled):
        for line, label in unlabelled:
            line.labels, line.is_closing = [label], True


def _page_numbers(layout: Layout, later_heads: set[int], body: int) -> set[int]:
    """A lone "Page 1 of 2" just above a later head."""
    return {
        row
        for head in later_heads
        for row in range(max(head - PAGE_TOP_ROWS, body), head)
        if (cell := layout.only_cell(row)) is not None and _PAGE_NUMBER.fullmatch(layout.grid.texts[cell])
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
        if layout.spellings[cell].kind == WORDS and (is_wide or _heads_figures(layout, row, stub)):
            return Line(row, [cell], has_values=False, is_banner=True)
    return Line(row, labels, has_values=True)


def _heads_figures(layout: Layout, row: int, stub: int) -> bool:
    """Whether a lone cell is the first over a row of figures, as a banner is once its merge is lost."""
    below = layout.slots[min(row + 1, layout.bottom - 1)][stub : stub + 2]
    are_figures = [cell >= 0 and layout.spellings[cell].kind == NUMBER for cell in below]
    return stub > 0 and layout.slots[row][stub] >= 0 and are_figures == [True, True]


def _repeated_heads(layout: Layout, head: list[int], cuts: Cuts) -> set[int]:
    """Rows in the head's own words. Figures may equal a head's by chance, so they need its corner too."""
    texts, stub = layout.grid.texts, cuts.stub
    wordings = {wording(layout, row, stub) for row in head}
    whole_wordings = {wording(layout, row, 0) for row in head}
    lasts = [max(layout.slots[row]) for row in head if len(layout.cells_in(row)) > 1]
    endings, kinds = {texts[cell] for cell in lasts}, {layout.spellings[cell].kind for cell in lasts}
    row_ends = layout.grid.rows.searchsorted(np.arange(cuts.body, layout.bottom, dtype=np.int32), "right")
    return {
        row
        for row, last in enumerate((row_ends - 1).data, cuts.body)
        if layout.spellings[last].kind in kinds  # quicker to ask than its text
        and texts[last] in endings
        and wording(layout, row, stub) in wordings
        and (wording(layout, row, 0) in whole_wordings or _reads_as_headings(layout, row, stub))
    }


def _new_heads(layout: Layout, head: list[int], cuts: Cuts) -> set[int]:
    """Rows of words above figures, marked as the head is and as few rows of the body are."""
    styles, stub = layout.grid.styles, cuts.stub
    marking = reduce(and_, [styles.item(cell) for cell in layout.cells_in(head[-1], stub)], _MARKED)
    if not marking:
        return set()
    marked_alike = (styles & marking == marking) & (layout.grid.columns >= stub)
    counts = np.bincount(layout.grid.rows[marked_alike])[cuts.body : layout.bottom - 1].tolist()
    marked = [row for row, count in enumerate(counts, cuts.body) if 2 * count > max(layout.width - stub, 2)]
    if 3 * len(marked) > layout.bottom - cuts.body:
        return set()
    return {
        row for row in marked if _reads_as_headings(layout, row, stub) and _has_figures(layout, row + 1, stub)
    }


def wording(layout: Layout, row: int, start: int) -> tuple[str, ...]:
    return tuple([layout.grid.texts[cell] for cell in layout.cells_in(row, start)])


def _reads_as_headings(layout: Layout, row: int, stub: int) -> bool:
    texts = layout.grid.texts
    kinds = [
        WORDS if is_year(texts[cell]) else layout.spellings[cell].kind for cell in layout.cells_in(row, stub)
    ]
    return (
        NUMBER not in kinds
        and 2 * kinds.count(FILLER) < len(kinds)
        and not says_total(wording(layout, row, 0)[0])
    )


def _has_figures(layout: Layout, row: int, stub: int) -> bool:
    return any(layout.spellings[cell].kind != WORDS for cell in layout.cells_in(row, stub))
