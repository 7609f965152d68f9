"""Heads and stubs that are obvious from markup or content. Most web tables need no trees for them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from string import ascii_lowercase

from tablemill.core.grid import BOLD, HEADING, HEADS_COLUMN
from tablemill.structure.features import MOST_HEAD_ROWS, SAMPLE_ROWS
from tablemill.structure.layout import Layout
from tablemill.values.spelling import DATE, FILLER, NUMBER, WORDS, is_year

_MARKED = HEADING | HEADS_COLUMN
_COLUMN_KEY = re.compile(r"(?:col(?:umn|\.)? ?)?[(\[]?(\d{1,3}|[a-z])[)\]]?(?: ?\(?=.{3,20})?", re.I)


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


def completed_head(layout: Layout, head: int) -> int:
    """The head that the trees chose, with any row after it that can only be a part of it."""
    if not head:
        return int(_is_bold_over_other_kinds(layout))
    while head < MOST_HEAD_ROWS and _divides_heading(layout, layout.top + head):
        head += 1
    row = layout.top + head
    return head + (numbers_columns(layout, row) or _is_unit_line(layout, row) or _gives_years(layout, row))


def _gives_years(layout: Layout, row: int) -> bool:
    """Whether years stand over other figures where the head leaves blanks, as in a pivot table."""
    if row + 1 >= layout.bottom or -1 not in layout.slots[row - 1][2:]:
        return False
    texts, spellings = layout.grid.texts, layout.spellings
    own, below = (
        [texts[cell] for cell in layout.cells_in(line, 1) if spellings[cell].kind == NUMBER]
        for line in (row, row + 1)
    )
    return len(set(own)) > 1 and all(map(is_year, own)) and bool(below) and not any(map(is_year, below))


def _is_unit_line(layout: Layout, row: int) -> bool:
    """A label, and beside it words in brackets over all the other columns: "Debts | (in millions)"."""
    slots = layout.slots[row]
    if row + 1 >= layout.bottom or len(slots) < 3 or not 0 <= slots[0] < slots[1] == slots[-1]:
        return False
    return layout.grid.texts[slots[1]][0] == "(" and layout.spellings[slots[1]].kind == WORDS


def _is_bold_over_other_kinds(layout: Layout) -> bool:
    """As "3 months" and "6 months" over ticks are, though they read as figures."""
    styles, spellings = layout.grid.styles.data, layout.spellings
    first = layout.cells_in(layout.top)
    if len(first) < 3 or not all(styles[cell] & BOLD for cell in first):
        return False
    body = [cell for row in body_sample(layout, layout.top + 1) for cell in row[1:] if cell >= 0]
    kinds = {spellings[cell].kind for cell in first[1:]}
    return bool(body) and not any(styles[cell] & BOLD or spellings[cell].kind in kinds for cell in body)


def _divides_heading(layout: Layout, row: int) -> bool:
    """Whether a row's dates, years or words tell apart the columns of figures under a merged heading."""
    above, own = layout.slots[row - 1], layout.slots[row]
    merged = [
        column for column in range(2, len(above)) if 0 <= above[column] == above[column - 1] != above[0]
    ]
    pairs = [(own[column - 1], own[column]) for column in merged]
    if not pairs or any(min(pair) < 0 or pair[0] == pair[1] for pair in pairs):
        return False
    texts, spellings = layout.grid.texts, layout.spellings

    def is_figure(cell: int) -> bool:
        return spellings[cell].kind == NUMBER and not is_year(texts[cell])

    names = [cell for pair in pairs for cell in pair]
    if not all(spellings[cell].kind in (WORDS, DATE) or is_year(texts[cell]) for cell in names):
        return False
    cells = [line[column] for line in body_sample(layout, row + 1) for column in merged]
    below = [is_figure(cell) for cell in cells if cell >= 0 and spellings[cell].kind != FILLER]
    return 2 * sum(below) > len(below) and all(texts[left] != texts[right] for left, right in pairs)


def numbers_columns(layout: Layout, row: int) -> bool:
    """Whether a row only numbers or letters the columns, as in official tables: "(1) (2) (3)=(1)+(2)"."""
    if row + 1 >= layout.bottom:
        return False
    texts, cells = layout.grid.texts, layout.cells_in(row)
    if len(cells) < 3 or not _COLUMN_KEY.fullmatch(texts[cells[1]]):
        return False
    keys = [found[1].lower() if (found := _COLUMN_KEY.fullmatch(texts[cell])) else "" for cell in cells]
    lettered = len(list(takewhile(str.isalpha, keys)))  # the stub may have letters, and the data numbers
    # A table that goes on from another page goes on with its numbers, in brackets.
    start = (
        int(keys[lettered]) if texts[cells[-1]][-1] == ")" and "".join(keys[lettered:][:1]).isdecimal() else 1
    )
    numbers = [str(number) for number in range(start, start + len(keys) - lettered)]
    if keys != [*ascii_lowercase[:lettered], *numbers]:
        return False
    if not texts[cells[-1]].isalnum():
        return start == 1 or layout.slots[row][0] < 0
    # Bare numbers or letters may be values, unless they stand over a column of names.
    below = layout.cells_in(row + 1)
    has_names = any(layout.spellings[cell].kind == WORDS and len(texts[cell]) > 1 for cell in below)
    return has_names and (layout.slots[row][0] >= 0 or layout.slots[row + 1][0] >= 0) and bool(numbers)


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


def with_grouped_columns(layout: Layout, head: int, stub: int) -> int:
    """Where merged or blank cells end the stub, the names that they group are in it, if figures follow."""
    if not 0 < stub < layout.width - 1:
        return stub
    rows, spellings = body_sample(layout, layout.top + head), layout.spellings
    if _names_rows_under_blanks(layout, rows, stub):
        return stub + 1
    if 3 * len({row[stub - 1] for row in rows}) > 2 * len(rows):
        return stub
    are_names = all(
        min(row[stub - 1 : stub + 2]) >= 0
        and spellings[row[stub]].kind == WORDS != spellings[row[stub + 1]].kind
        for row in rows
    )
    return stub + (are_names and len({row[stub] for row in rows}) == len(rows) > 1)


def _names_rows_under_blanks(layout: Layout, rows: list[Sequence[int]], column: int) -> bool:
    """As in a pivot table, which prints each group's name once."""
    unlabelled = [row for row in rows if max(row[:column]) < 0]
    if len(unlabelled) < 2 or rows[0] in unlabelled:
        return False
    kinds = [
        [layout.spellings[cell].kind if cell >= 0 else None for cell in row[column:]] for row in unlabelled
    ]
    return all(row[0] == WORDS and NUMBER in row and WORDS not in row[1:] for row in kinds)


def _has_marked_keys(layout: Layout, rows: list[Sequence[int]]) -> bool:
    styles = layout.grid.styles.data
    return bool(rows) and all(
        row[0] >= 0 and styles[row[0]] & HEADING and (row[1] < 0 or not styles[row[1]] & _MARKED)
        for row in rows
    )
