"""One block of a sheet as a table, with the lines above and below it as its caption and notes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablemill.core.formats import COMMENT_MARKS
from tablemill.core.grid import Grid, Ints
from tablemill.readers.sheets.lines import (
    HEAD_LINES,
    MAX_PREAMBLE_LINES,
    MAX_TITLE_LINES,
    SAMPLE_LINES,
    Block,
    Line,
    is_value,
)

MIN_VALUE_SHARE = 0.7  # of the lines of a table that has one column
MAX_CONTEXT_LINES = 8  # more would be a comment on the file, and not lead into the table
MAX_KEPT_GAP = 2  # empty rows or columns; more would say nothing more, and cost memory


def as_table(block: Block) -> Grid | None:
    """None for a block of prose. Only what a gap sets apart becomes caption and notes."""
    wide = np.flatnonzero(block.widths > 1).data
    first = next((line for line in wide if not block[line].is_prose()), None)
    if first is None:
        return _column_of_values(block)
    last = next(line for line in reversed(wide) if not block[line].is_prose())
    if first == last:  # rows of a number and a sentence look like footnotes, but here they are all there is
        last = wide[-1]
    if first == last and not any(line.has_values() for line in block.lines(first, first + HEAD_LINES)):
        return None
    gaps = block.after_gaps()
    start = _header_after_preamble(block, first)
    if start is None:
        margin = block[first].columns[0] + 1
        titled = (gap for gap in reversed(gaps) if gap <= first and block[gap - 1].columns[0] <= margin)
        start = _after_comment(block, next(titled, 0), first)
    end = next((gap for gap in gaps if gap > last and _only_notes(block, gap)), len(block))
    if last + 1 < end and _is_comment(block[last + 1]) and _only_notes(block, last + 1):
        end = last + 1
    if end - start < 2:
        return None
    above = block.lines(0, start)
    grid = _cut(block.part(start, end))
    is_long = min(start, *gaps[:1], *wide[:1]) > HEAD_LINES  # a comment, whose first line is its title
    title_end = 1 if is_long else min(MAX_TITLE_LINES, start, *gaps[:1], *wide[:1])
    grid.caption = " ".join(texts_of(above[:title_end]))
    grid.context = texts_of(above[:title_end] + above[title_end:][title_end - MAX_CONTEXT_LINES :])
    grid.notes = texts_of(above[title_end:] + block.lines(end))
    return grid


def _after_comment(block: Block, start: int, first: int) -> int:
    """A comment, or more lines than a title has, is no part of the table even where it touches the header."""
    lines = block.lines(max(start, first - HEAD_LINES - 1), first)
    at_margin = all(line.columns[0] <= block[first].columns[0] for line in lines)
    return first if lines and at_margin and (len(lines) > HEAD_LINES or _is_comment(lines[-1])) else start


def _is_comment(line: Line) -> bool:
    return line.texts[0].startswith(COMMENT_MARKS) and not line.texts[0].startswith(("# of ", "%"))


def _only_notes(block: Block, start: int) -> bool:
    return all(block[line].is_prose() for line in range(start, min(start + SAMPLE_LINES, len(block))))


def _header_after_preamble(block: Block, first: int) -> int | None:
    """The header that follows lines of names and values, such as `Month: | April`, if there are any."""
    widths = block.widths[first : first + MAX_PREAMBLE_LINES]
    start = first + int(np.argmax(widths > 2))
    if start == first or start + 1 == len(block):
        return None
    pairs = [line for line in block.lines(first, start) if len(line.texts) == 2]
    header, margin = block[start], pairs[0].columns[0]
    if header.has_values() or any(pair.columns[0] != margin for pair in pairs):
        return None
    is_announced = all(pair.texts[0].endswith((":", "-", "=")) or pair.texts[0][0] == "#" for pair in pairs)
    is_full = header.columns[0] == margin and len(header.texts) >= block.widths[start + 1] > 3
    is_set_off = block.rows[start] > block.rows[start - 1] + 1 or any(map(Line.has_values, pairs))
    return start if is_announced or (is_full and (len(pairs) > 1 or is_set_off)) else None


def _column_of_values(block: Block) -> Grid | None:
    lines = block.lines(0, SAMPLE_LINES)
    values = sum(is_value(line.texts[0]) for line in lines)
    return _cut(block) if values > 2 and values > MIN_VALUE_SHARE * len(lines) else None


def texts_of(lines: list[Line]) -> list[str]:
    """Rules drawn in asterisks or dashes are left out."""
    return [line.text for line in lines if any(map(str.isalnum, line.text))]


def _cut(block: Block) -> Grid:
    sheet = block.sheet
    grid = replace(sheet) if len(block.cells) == len(sheet) else sheet.take(block.cells)
    grid.rows, grid.row_spans = _closed_up(grid.rows, grid.row_spans)
    grid.columns, grid.column_spans = _closed_up(grid.columns, grid.column_spans)
    grid.notes, grid.context, grid.doubts = [], [], list(sheet.doubts)
    return grid


def _closed_up(starts: Ints, spans: Ints) -> tuple[Ints, Ints]:
    """Positions from 0 with long gaps shortened, and spans that stop at the last cell."""
    first = starts.min()
    starts = starts - first if first else starts
    is_used = np.zeros(starts.max() + 1, bool)
    is_used[starts] = True
    positions = np.arange(len(is_used))
    since_used = positions - np.maximum.accumulate(np.where(is_used, positions, 0))
    moved = np.append(0, np.cumsum(since_used <= MAX_KEPT_GAP)).astype(np.int32)
    if spans.max() == 1:
        return starts if is_used.all() else moved[starts], spans
    ends = moved[np.minimum(starts.astype(np.int64) + spans, len(is_used))]
    return moved[starts], ends - moved[starts]
