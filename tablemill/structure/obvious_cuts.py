"""Heads and stubs that are obvious from markup or content. Most web tables need no trees for them."""

from __future__ import annotations

from collections.abc import Sequence

from tablemill.core.grid import BOLD, HEADING, HEADS_COLUMN
from tablemill.structure.features import MOST_HEAD_ROWS, SAMPLE_ROWS
from tablemill.structure.layout import Layout
from tablemill.values.spelling import WORDS

_MARKED = HEADING | HEADS_COLUMN


def marked_head(layout: Layout) -> int | None:
    """How many rows the head has, if the author marked it up and it gives each column its own heading."""
    styles, slots = layout.grid.styles.data, layout.slots
    for row in range(layout.top, min(layout.bottom, layout.top + MOST_HEAD_ROWS + 1)):
        cells = layout.cells_in(row)
        marked = [cell for cell in cells if styles[cell] & _MARKED]
        if len(cells) < 2 or len(marked) < len(cells):
            break
        has_figures = any(layout.spellings[cell].kind != WORDS for cell in cells)
        if row > layout.top and has_figures and not numbers_columns(layout, row):
            return None  # it may be a total, marked for emphasis
    else:
        return None
    if row == layout.top:
        pairs = body_sample(layout, row) if layout.width == 2 else []
        emphasis = {styles[pair[1]] & BOLD for pair in pairs}  # a bold first value may be a heading
        return 0 if len(emphasis) == 1 and _has_marked_keys(layout, pairs) else None
    headings, lead = slots[row - 1][1:], slots[row][0]
    opens_body = lead >= 0 and lead != slots[row - 1][0] and marked in ([], [lead])
    is_flat = -1 not in headings and len(set(headings)) == len(headings)
    return row - layout.top if opens_body and is_flat else None


def numbers_columns(layout: Layout, row: int) -> bool:
    """Whether a row is "1 2 3" or "(1) (2) (3)" from the first column on, as in official tables."""
    texts, first = layout.grid.texts, layout.slots[row][0]
    if first < 0 or texts[first] not in ("1", "(1)", "[1]") or row + 1 >= layout.bottom:
        return False
    written = [texts[cell] for cell in layout.cells_in(row)]
    if len(written) < 3 or written != [texts[first].replace("1", str(n + 1)) for n in range(len(written))]:
        return False
    # Among rows of bare numbers it may be one more of them.
    return texts[first] != "1" or any(
        layout.spellings[cell].kind == WORDS for cell in layout.cells_in(row + 1)
    )


def body_sample(layout: Layout, body: int) -> list[Sequence[int]]:
    """The first rows from `body` on, less the sections."""
    rows = layout.slots[body : min(layout.bottom, layout.top + SAMPLE_ROWS)]
    return [row for row in rows if max(row) > row[0]]


def first_column_suffices(layout: Layout, rows: list[Sequence[int]]) -> bool:
    """Whether it tells the rows apart by name, or is alone in being marked up as their headings."""
    texts, spellings = layout.grid.texts, layout.spellings
    firsts = [row[0] for row in rows if 0 <= row[0] != row[1]]
    names = {texts[cell] for cell in firsts if spellings[cell].kind == WORDS and texts[cell][0].isalpha()}
    return len(names) == len(rows) > 1 or _has_marked_keys(layout, rows)


def _has_marked_keys(layout: Layout, rows: list[Sequence[int]]) -> bool:
    styles = layout.grid.styles.data
    return bool(rows) and all(
        row[0] >= 0 and styles[row[0]] & HEADING and (row[1] < 0 or not styles[row[1]] & _MARKED)
        for row in rows
    )
