"""Rows of the body that repeat the head, or give the columns new headings."""

from __future__ import annotations

from functools import reduce
from operator import and_

import numpy as np

from tablemill.core.grid import BOLD, HEADING, HEADS_COLUMN
from tablemill.structure.cuts import Cuts
from tablemill.structure.layout import Layout
from tablemill.text.total_words import says_total
from tablemill.values.spelling import DATE, FILLER, NUMBER, WORDS, is_year

_MARKED = HEADING | HEADS_COLUMN | BOLD
MOST_ROWS_OF_A_REPORT = 300  # in a longer table, a head is looked for only in its own words or marking


def later_heads(layout: Layout, head: list[int], cuts: Cuts) -> set[int]:
    found = _repeated_heads(layout, head, cuts) | _marked_heads(layout, head, cuts)
    if cuts.stub and layout.bottom <= MOST_ROWS_OF_A_REPORT:
        found |= _unmarked_heads(layout, head, cuts)
    for row in sorted(found, reverse=True) if len(head) > 1 else ():
        # The line above may have changed, as a date over the same headings does.
        while row > cuts.body and _is_merged_like(layout, row - 1, head[:-1], cuts.stub):
            found.add(row := row - 1)
    return found


def _is_merged_like(layout: Layout, row: int, upper_head: list[int], stub: int) -> bool:
    """Whether its cells have the places and kinds of those of a row of merged headings."""

    def shape(row: int) -> list[tuple[int, int, int]]:
        columns, spans = layout.grid.columns.data, layout.grid.column_spans.data
        return [(columns[cell], spans[cell], layout.spellings[cell].kind) for cell in layout.cells_in(row)]

    own = shape(row)
    is_merged = any(column >= stub and span > 1 for column, span, _ in own)
    return is_merged and _reads_as_headings(layout, row, stub) and own in map(shape, upper_head)


def _unmarked_heads(layout: Layout, head: list[int], cuts: Cuts) -> set[int]:
    """Amid figures, a row of years or words like the head's, beside no label or beside one of units."""
    texts, stub, found = layout.grid.texts, cuts.stub, set()
    for row in range(cuts.body + 1, layout.bottom - 1):
        label = layout.slots[row][0]
        if label >= 0 and texts[label][-1] != ")":
            continue
        kinds = _kinds(layout, row, stub)
        is_like_head = (
            len(kinds) > 1 and set(kinds) in ({WORDS}, {DATE}) and kinds[0] in _kinds(layout, head[-1], stub)
        )
        is_varied = len(set(wording(layout, row, stub))) > 1  # unlike "n/a" in words, or a line of units
        has_units = label < 0 or "(in " in texts[label].lower() or "illion" in texts[label]
        if is_like_head and is_varied and has_units and _is_amid_figures(layout, row, stub):
            found.add(row)
    return found


def _kinds(layout: Layout, row: int, stub: int) -> list[int]:
    """A year is a date here."""
    texts = layout.grid.texts
    return [
        DATE if is_year(texts[cell]) else layout.spellings[cell].kind for cell in layout.cells_in(row, stub)
    ]


def _is_amid_figures(layout: Layout, row: int, stub: int) -> bool:
    above = set(_kinds(layout, row - 1, stub) or _kinds(layout, row - 2, stub))
    below = set(_kinds(layout, row + 1, stub) or _kinds(layout, min(row + 2, layout.bottom - 1), stub))
    return above - {FILLER} == below - {FILLER} == {NUMBER}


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


def _marked_heads(layout: Layout, head: list[int], cuts: Cuts) -> set[int]:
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
    kinds = _kinds(layout, row, stub)
    return (
        NUMBER not in kinds
        and 2 * kinds.count(FILLER) < len(kinds)
        and not says_total(wording(layout, row, 0)[0])
    )


def _has_figures(layout: Layout, row: int, stub: int) -> bool:
    return any(layout.spellings[cell].kind != WORDS for cell in layout.cells_in(row, stub))
