"""Tables that follow one another with no empty row between them, as where files or reports were joined."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tablemill.readers.sheets.lines import (
    HEAD_LINES,
    MAX_PREAMBLE_LINES,
    MAX_TITLE_LINES,
    Block,
    Line,
    is_word,
)

MIN_SHARED_HEADINGS = 3  # fewer may recur in a row of data

# What a record may say in place of its figures.
_STATUS = re.compile(
    r"(?:not?|absent|missing|pending|closed|cancell?ed|void|withdrawn|retired|exempt|suppressed|confidential"
    r"|tb[acd]|dn[fqs]|un\w+(?:ed|able|own))\b",
    re.I,
)
_NUMBERED_TITLE = re.compile(r"(?:tab(?:le|leau|elle|ella|ela|el|la)|cuadro|quadro) ?[A-Z]?\d", re.I)


def touching_tables(block: Block, figures: NDArray[np.bool_]) -> Iterator[int]:
    """The first line of each table after the first. `figures` is `figure_cells` of the whole sheet."""
    top = _header_line(block)
    header = block[top]
    if header.has_values():
        return
    for position in _candidates(block, figures):
        if position < top + 2:
            continue
        above = block.lines(max(position - HEAD_LINES, top + 1), position)
        titles = _titles(above)
        rows = [line for line in above if len(line.texts) > 1]
        line, below = block[position], block[position + 1]
        if rows and not line.has_values() and line.texts != header.texts and not line.is_prose():
            is_flat = block[top + 1].has_values() or not any(map(Line.has_values, rows))
            if _repeats_changed(header, rows, line, below) or (
                is_flat and _heads_other_rows(header, rows, titles, line, below)
            ):
                top, header = position, line
                yield position - len(titles)


def _header_line(block: Block) -> int:
    widths = block.widths[:MAX_PREAMBLE_LINES]
    return int(np.argmax(widths >= min(MIN_SHARED_HEADINGS, np.median(widths).round())))


def _candidates(block: Block, figures: NDArray[np.bool_]) -> list[int]:
    """Lines of words as wide as the next, which are over figures, under a title or the widest so far."""
    widths = block.widths
    has_figures = np.logical_or.reduceat(figures[block.cells], block.starts[:-1])
    may_head = ~has_figures[1:-1] & (widths[1:-1] > 1) & (widths[1:-1] >= widths[2:] - 1) & (widths[2:] > 1)
    is_set_off = (widths[:-2] == 1) | (widths[1:-1] > np.maximum.accumulate(widths[:-2]))
    return list((np.flatnonzero(may_head & (has_figures[2:] | is_set_off)) + 1).tolist())


def _titles(above: list[Line]) -> list[Line]:
    """The lone lines at the end, less any notes of the table before."""
    titles: list[Line] = []
    for line in reversed(above[-MAX_TITLE_LINES:]):
        if len(line.texts) > 1 or not line.is_prose() or line.begins_note():
            break
        titles.insert(0, line)
    return titles


def _repeats_changed(header: Line, rows: list[Line], line: Line, below: Line) -> bool:
    """The header again, with its columns moved or some of them named otherwise."""
    shared = set(line.texts) & set(header.texts)
    places, known = (dict(zip(each.texts, each.columns, strict=True)) for each in (line, header))
    is_moved = any(places[text] != known[text] for text in shared)
    # Another corner alone names a part of the same table.
    is_renamed = line.texts[0] == header.texts[0] and not shared.issuperset(line.texts)
    return (
        len(shared) >= max(MIN_SHARED_HEADINGS * is_moved, len(line.texts) / 2)
        and (is_moved or is_renamed)
        and below.has_values()
        and any(map(Line.has_values, rows))
    )


def _heads_other_rows(header: Line, rows: list[Line], titles: list[Line], line: Line, below: Line) -> bool:
    """Other headings, one for each column of the row below, under a table whose head is a single line."""
    if not set(below.columns) <= set(line.columns) or line.columns[0] != below.columns[0]:
        return False
    if len(set(line.texts)) < len(line.texts) or line.texts[1:] == header.texts[-len(line.texts) + 1 :]:
        return False
    if any(_NUMBERED_TITLE.match(title.text) for title in titles):
        return True
    right = max(each.columns[-1] for each in (header, *rows))
    is_wider = min(line.columns[-1], below.columns[-1]) > right
    if not (below.has_values() and rows[-1].has_values()):
        return is_wider and len(rows) > 1
    # A record may have words for figures too, but few, or in lower case, or ones that its neighbours have.
    headed = below.value_columns()
    words = [text for column, text in zip(line.columns, line.texts, strict=True) if column in headed]
    is_record = any(set(line.texts) & set(each.texts) for each in (*rows, below))
    is_reshaped = is_wider or (bool(titles) and line.columns[-1] < right)
    is_named = len(words) > 1 and all(text[0].isupper() and not _STATUS.match(text) for text in line.texts)
    return all(map(is_word, words)) and not is_record and (is_reshaped or is_named)
