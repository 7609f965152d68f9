"""Where a sheet's tables begin and end.

An empty row or column alone proves nothing, as authors use them for spacing. A gap is a boundary only when
what lies beyond it has a header, or a stub, of its own.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import Grid
from tablemill.readers.sheets.framing import as_table, texts_of
from tablemill.readers.sheets.lines import (
    HEAD_LINES,
    MAX_TITLE_LINES,
    SAMPLE_LINES,
    Block,
    Line,
    figure_cells,
    is_date,
    is_word,
    is_year,
)
from tablemill.readers.sheets.touching import touching_tables

CUTTING_ROUNDS = 2  # stacked, side by side, and each once more within the pieces
MIN_SHARED_ROWS = 0.7  # two sides of one table have about the same rows


def find_tables(sheet: Grid) -> list[Grid]:
    """Text that belongs to no table is kept among the notes of the one before it."""
    blocks = [Block(sheet, np.arange(len(sheet), dtype=np.int32))] if len(sheet) else []
    figures = figure_cells(sheet.texts)
    for _ in range(CUTTING_ROUNDS):
        pieces = [
            piece for block in blocks for row in _stacked(block, figures) for piece in _side_by_side(row)
        ]
        if len(pieces) == len(blocks):
            break
        blocks = pieces
    tables: list[Grid] = []
    strays: list[Block] = []
    for block in blocks:
        if (table := as_table(block)) is not None:
            tables.append(table)
        else:
            strays.append(block)
        while tables and strays:
            tables[-1].notes += texts_of(strays.pop(0).lines())
    return tables


def _stacked(block: Block, figures: NDArray[np.bool_]) -> list[Block]:
    gaps = block.after_gaps()
    wide = np.flatnonzero(block.widths > 1)
    cuts, header = [0], None
    # Each gap is judged at the first row of several cells below it.
    for position in np.unique(np.searchsorted(wide, gaps)).tolist():
        if not 0 < position < len(wide):
            continue
        above, below = int(wide[position - 1]), int(wide[position])
        line = block[below]
        is_row = line.has_values() and line.columns[0] <= block[above].columns[-1]
        if is_row and not _is_period_header(block, above, below):
            continue
        first = int(np.searchsorted(wide, cuts[-1]))
        header = block[wide[first]]
        body = [block[line] for line in wide[max(first, position - HEAD_LINES) : position]]
        head = [block[line] for line in wide[position : position + HEAD_LINES]]
        if _begins_table(header, body, head, is_titled=below > above + 1):
            cuts.append(_title_start(block, gaps, above, below))
    parts = [block.part(start, end) for start, end in pairwise([*cuts, len(block)])]
    return [
        part.part(*bounds)
        for part in parts
        for bounds in pairwise([0, *touching_tables(part, figures), len(part)])
    ]


def _is_period_header(block: Block, above: int, below: int) -> bool:
    """Whether a row of dates or numbers is set off as a header: stressed, titled and over plain rows."""
    if below == above + 1 or below + 1 == len(block):
        return False
    line, previous = block[below], block[above]
    is_stressed = line.is_stressed and not block[below + 1].is_stressed
    return line.columns != previous.columns and (is_stressed or line.columns[0] > block[below + 1].columns[0])


def _begins_table(header: Line, body: list[Line], head: list[Line], is_titled: bool) -> bool:
    """Whether the lines `head` begin a table, below one that has `header` and ends with `body`."""
    line = head[0]
    rows = [row for row in body if not row.is_prose()]
    if len(head) < 2 or not rows or line.is_prose():
        return False
    left, right = min(row.columns[0] for row in rows), max(row.columns[-1] for row in rows)
    if len(rows) > 1 and (line.columns[0] > right or line.columns[-1] < left):
        return True
    if line.texts == header.texts:
        return is_titled  # or else repeated for the reader's sake
    valued = [row for row in rows if row.has_values()]
    if not valued:  # a table of text, or a header that is not yet finished
        stands_out = line.is_stressed and not rows[-1].is_stressed and not head[1].is_stressed
        is_reshaped = is_titled and line.columns[-1] != right and line.columns == head[1].columns
        return len(rows) > 1 and (stands_out or is_reshaped)
    if line.has_values():
        return True
    return _heads_values(line, valued[-1], is_titled) and any(row.has_values() for row in head[1:])


def _heads_values(line: Line, last_row: Line, is_titled: bool) -> bool:
    """Whether a line has headings where the last row above it has values."""
    columns = last_row.value_columns()
    if len(columns) > 1:
        columns.discard(last_row.columns[0])
    over_values = [text for column, text in zip(line.columns, line.texts, strict=True) if column in columns]
    if not over_values:
        return is_titled or line.columns[-1] > last_row.columns[-1]
    if all(map(is_year, over_values)):
        return not any(map(is_year, last_row.texts[1:]))
    is_unit_line = len(over_values) > 1 and len(set(over_values)) == 1 and not is_titled
    is_record = len(columns) < len(last_row.columns) / 2 and bool(set(line.texts) & set(last_row.texts))
    headings = sum(is_word(text) or is_year(text) for text in over_values)
    return headings > len(over_values) / 2 and not is_unit_line and not is_record


def _title_start(block: Block, gaps: list[int], above: int, below: int) -> int:
    """Of the lone lines between two tables, the first that belongs to the lower one."""
    starts = gaps[bisect_right(gaps, above) : bisect_right(gaps, below)]
    for start in starts[-MAX_TITLE_LINES:]:
        rest = block.lines(start, below)
        if len(rest) <= MAX_TITLE_LINES and all(line.is_prose() and not line.begins_note() for line in rest):
            return start
    return starts[-1]


def _side_by_side(block: Block) -> list[Block]:
    sheet = block.sheet
    cells = block.cells[np.repeat(block.widths > 1, block.widths)]  # a long title may cross the gap
    if not len(cells):
        return [block]
    columns = sheet.columns[cells]
    ends = np.zeros(columns.max() + 1, np.int64)
    spans = sheet.column_spans[cells]
    ends[columns] = columns + 1
    np.maximum.at(ends, columns[spans > 1], (columns + spans)[spans > 1])
    used = np.flatnonzero(ends)
    edges = used[1:][used[1:] > np.maximum.accumulate(ends)[used[:-1]]].tolist()
    if not edges:
        return [block]
    strip_of = np.searchsorted(edges, sheet.columns[block.cells], "right")
    order = np.argsort(strip_of, kind="stable")
    strips = np.split(block.cells[order], np.searchsorted(strip_of[order], range(1, len(edges) + 1)))
    groups, left = [[strips[0]]], Block(sheet, strips[0])
    for strip in strips[1:]:
        right = Block(sheet, strip)
        if _stand_apart(left, right):
            groups.append([])
        if not groups[-1] or left.widths.max() < 2:
            left = Block(sheet, np.sort(np.concatenate([*groups[-1][-1:], strip])))
        groups[-1].append(strip)
    return [Block(sheet, np.sort(np.concatenate(group))) for group in groups]


def _stand_apart(left: Block, right: Block) -> bool:
    left_wide, right_wide = (np.flatnonzero(side.widths > 1) for side in (left, right))
    if len(left_wide) < 2:
        return False
    left_rows, right_rows = left.rows[left_wide], right.rows[right_wide]
    if np.isin(right.rows, left.rows).mean() < 1 - MIN_SHARED_ROWS:
        return True
    if len(right_wide) < 2 or _is_sparse_part(left, right):
        return False
    left_lines = [left[line] for line in left_wide[:SAMPLE_LINES]]
    right_lines = [right[line] for line in right_wide[:SAMPLE_LINES]]
    if _is_stub_and_values(right_lines) and _is_stub_and_values(left_lines):
        return True
    heads_every_column = left_lines[0].columns[0] == min(line.columns[0] for line in left_lines)
    if heads_every_column and left_lines[0].texts == right_lines[0].texts and left_rows[0] == right_rows[0]:
        return True
    has_names = sum(any(map(is_word, line.texts)) for line in right_lines) > MIN_SHARED_ROWS * len(
        right_lines
    )
    is_solid = right_rows[-1] - right_rows[0] < len(right_rows) / MIN_SHARED_ROWS
    shared = len(np.intersect1d(left_rows, right_rows)) / max(len(left_rows), len(right_rows))
    overhangs = right_rows[0] < left.rows[0] - 1 or right_rows[-1] > left.rows[-1] + 1
    return bool(has_names and is_solid and (shared < MIN_SHARED_ROWS or overhangs))


def _is_sparse_part(left: Block, right: Block) -> bool:
    """Columns headed in the same row as those on the left, with entries for only some of their rows."""
    tops = [side.rows[np.argmax(side.widths > 1)] for side in (left, right)]
    rows = right.rows[right.rows >= tops[1]]
    beside = np.count_nonzero((left.rows >= rows[0]) & (left.rows <= rows[-1]))
    filled = right.widths[-len(rows) :]
    is_sparse = len(rows) < beside or filled[1:].mean() <= MIN_SHARED_ROWS * filled[0]
    is_remarks = len(rows) < len(left) - 1 and not any(map(Line.has_values, right.lines(0, SAMPLE_LINES)))
    return bool(tops[0] == tops[1] and (is_sparse or is_remarks) and np.isin(rows, left.rows).all())


def _is_stub_and_values(lines: list[Line]) -> bool:
    """Names that differ, then figures. A name and a date, or a kind and an amount, are part of a record."""
    rows = [line for line in lines if line.has_values() and not all(map(is_date, line.texts[1:]))]
    if len({row.texts[0] for row in rows}) < len(rows) == len(lines) - 1:
        return False
    labelled = sum(
        (is_word(row.texts[0]) or is_year(row.texts[0])) and not any(map(is_word, row.texts[1:]))
        for row in rows
    )
    return labelled > MIN_SHARED_ROWS * len(rows)
