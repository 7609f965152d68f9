"""Cells as the Grid wants them: text, marks, style and indent."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from tablemill.core.grid import CENTRED, RIGHT, STACKED, Grid
from tablemill.readers.pages.page import Flags, Floats, Indexes, View, lengths_of
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.spans import Cells, Cut
from tablemill.readers.pages.text.cell_text import finished, is_finished, joined
from tablemill.readers.pages.text.phrases import ENDS_IN_DIGIT, OPENS_WITH_DIGIT, Phrases

DIGIT_GROUP_GAP = 0.7  # ems; the widest space between the thousands of one number
ALIGNED_WITHIN = 0.15  # ems
INDENT_STEP = 0.25  # ems; indents are rounded to it, since the first letter's shape moves a box a little


def make_grid(phrases: Phrases, cut: Cut, marked: Indexes, view: View, page: int) -> Grid:
    cells, columns, em = cut.cells, cut.columns, cut.em
    firsts = cells.members[cells.starts]
    top, left, bottom, right = cells.ranges.T
    alignments = _alignments(cells, columns, em)
    styles = np.bitwise_and.reduceat(phrases.looks[cells.members], cells.starts) | alignments
    styles |= marked[firsts]
    styles |= _stacked(phrases, cut) * STACKED
    indents = np.maximum(phrases.boxes[:, 0][firsts] - cells.boxes[:, 0].min(), 0) / em
    indents = _stepped(indents, left) * (alignments == 0)

    order = np.lexsort((left, top))
    texts, marks = _texts(phrases, cut, order)
    ints = np.array([top, left, bottom - top + 1, right - left + 1, styles], np.int32).take(order, axis=1)
    count, boxes = len(order), view.back(cells.boxes.take(order, axis=0)).astype(float).round(1)
    grid = Grid.from_columns(
        rows=ints[0],
        columns=ints[1],
        texts=texts,
        row_spans=ints[2],
        column_spans=ints[3],
        styles=ints[4],
        indents=indents[order].astype(np.float32),
        marks=marks,
        cell_doubts=[cut.doubts.get(cell) for cell in order.tolist()] if cut.doubts else [None] * count,
        pages=np.full(count, page, np.int32),
        cell_boxes=list(zip(*boxes.T.tolist(), strict=True)),
    )
    return grid if all(texts) else grid.take(np.flatnonzero(list(map(bool, texts))))


def _texts(phrases: Phrases, cut: Cut, order: Indexes) -> tuple[list[str], list[str]]:
    """The text and marks of each cell, in this order."""
    cells = cut.cells
    members, starts, counts = (
        cells.members,
        cells.starts[order],
        lengths_of(cells.starts, len(phrases))[order],
    )
    texts, marks = list(map(phrases.texts.__getitem__, members[starts].tolist())), [""] * len(starts)
    lines, turns = cells.lines.tolist(), phrases.turns.tolist()
    for cell, count in enumerate(counts.tolist()):
        if count > 1 or not is_finished(texts[cell]):
            own = members[starts[cell] :][:count].tolist()
            if turns[own[0]] % 2:  # its lines stand side by side
                way = (2 - turns[own[0]]) * (1 if phrases.mirrored else -1)
                drawn = [phrases.texts[own[i]] for i in (phrases.boxes[own, 0] * way).argsort(kind="stable")]
            else:
                drawn = [phrases.line(line) for _, line in groupby(own, lines.__getitem__)]
            texts[cell], marks[cell] = finished(joined(drawn))
    return texts, marks


def _stacked(phrases: Phrases, cut: Cut) -> Flags:
    """Cells in which figures follow each other on a new line or well apart, and so are not one number."""
    cells, em = cut.cells, cut.em
    ours, theirs, lines = cells.members[:-1], cells.members[1:], cells.lines
    gaps = abs(phrases.boxes[:, 0][theirs] - phrases.boxes[:, 2][ours])
    apart = (lines[ours] != lines[theirs]) | (gaps > DIGIT_GROUP_GAP * em)
    follows = np.zeros(len(lines), bool)
    follows[1:] = apart & (phrases.traits[ENDS_IN_DIGIT][ours] * phrases.traits[OPENS_WITH_DIGIT][theirs] > 0)
    follows[cells.starts] = False
    return np.logical_or.reduceat(follows, cells.starts)


def _alignments(cells: Cells, columns: Bands, em: float) -> Indexes:
    """CENTRED, RIGHT or 0 for each cell, by the edge that most of its column keeps in line."""
    top, left, _, right = cells.ranges.T
    places = np.array([cells.boxes[:, 0], (cells.boxes[:, 0] + cells.boxes[:, 2]) / 2, cells.boxes[:, 2]])
    order = np.lexsort((top, left))
    ranked, numbers = places.take(order, axis=1), left[order]
    agree = (abs(ranked[:, 1:] - ranked[:, :-1]) < ALIGNED_WITHIN * em) & (numbers[1:] == numbers[:-1])
    counts = np.array([np.bincount(numbers[1:], row, len(columns.starts)) for row in agree], float)
    counts[0, 0] += 1.5  # indents break the line of a stub's left edge
    alignments = np.array([0, CENTRED, RIGHT])[counts.argmax(axis=0)][left]
    off_middle = abs(places[1] - (columns.starts[left] + columns.ends[right]) / 2)
    centred = (off_middle < em) & (places[0] - columns.starts[left] > 2 * em) & (right > left)
    return np.where(centred, CENTRED, alignments)


def _stepped(offsets: Floats, columns: Indexes) -> Floats:
    """Offsets from the least in their column, with those that nearly agree made equal."""
    keys = columns * 1e4 + offsets.astype(np.float64)
    ranked = np.sort(keys)
    levels = ranked[np.concatenate([[True], ranked[1:] - ranked[:-1] > INDENT_STEP])]
    return (
        levels[levels.searchsorted(keys, "right") - 1] - levels[levels.searchsorted(columns * 1e4)]
    ).round(1)
