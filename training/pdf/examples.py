"""Graphs with their right answers, from phrases whose cells are known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from tablemill.core.grid import Grid
from tablemill.readers.pages.graphics.drawing import Drawing
from tablemill.readers.pages.model.graph import SAME_LINE, Graph, build_graph
from tablemill.readers.pages.model.neighbours import DOWN, UP, Neighbours, find_neighbours
from tablemill.readers.pages.page import bounds, centres, inside
from tablemill.readers.pages.tables import cuts
from tablemill.readers.pages.tables.layout import read_text
from tablemill.readers.pages.text.phrases import Phrases
from training.pdf.pages import PageMaker

UNKNOWN = -1  # an answer that is not trained on, and the place of a phrase whose cell is not known
MAX_PHRASES = 1500


class Example(NamedTuple):
    features: np.ndarray
    neighbours: np.ndarray  # a row for each phrase, as in the other arrays
    groups: np.ndarray
    answers: np.ndarray


class Examples(NamedTuple):
    regions: list[Example]
    cells: list[Example]


def _example(graph: Graph, answers: np.ndarray) -> Example:
    features = np.ascontiguousarray(graph.features.T, np.float16)
    groups = np.array([np.unique(row, return_inverse=True)[1] for row in graph.groups])
    return Example(
        features, graph.neighbours.T.astype(np.int32), groups.T.astype(np.int32), answers.T.astype(np.int8)
    )


def region_example(phrases: Phrases, around: Neighbours, tables: np.ndarray) -> Example:
    """`tables` numbers each phrase's table from 1, and is negative outside tables."""
    graph = build_graph(phrases, around)
    same = np.where((graph.neighbours >= 0) & (tables > 0), tables[graph.neighbours] == tables, UNKNOWN)
    return _example(graph, np.vstack([same, tables > 0]))


def cell_example(phrases: Phrases, around: Neighbours, owners: np.ndarray, table: int) -> Example:
    """`owners` has a row of table, top, left, bottom and right for each phrase."""
    graph = build_graph(phrases, around)
    _, top, left, bottom, right = owners.T
    belongs = owners[:, 0] == table
    known = belongs & (top != UNKNOWN)
    answers = np.full((cuts.OUTPUTS, len(phrases)), UNKNOWN)
    same = (owners[graph.neighbours] == owners).all(axis=2)
    answers[:4] = np.where((graph.neighbours >= 0) & known & known[graph.neighbours], same, UNKNOWN)
    # Rows and columns in which nothing starts cannot be seen, so spans over them are none.
    tall, wide = (
        np.searchsorted(used := np.unique(first[known]), last, "right") - np.searchsorted(used, first) > 1
        for first, last in ((top, bottom), (left, right))
    )
    y, anchors = centres(phrases.boxes)[:, 1], known & ~tall
    highest = np.full(top.max() + 2, np.inf)
    np.minimum.at(highest, top[anchors], y[anchors])
    opens = y - highest[top] < SAME_LINE * np.minimum(phrases.sizes, graph.em)
    answers[cuts.OPENS_ROW, anchors] = opens[anchors]
    answers[cuts.SPANS_ROWS, known], answers[cuts.SPANS_COLUMNS, known] = tall[known], wide[known]
    answers[cuts.BELONGS] = belongs
    return _example(graph, answers)


def page_examples(
    rng: Random, phrases: Phrases, drawing: Drawing, owners: np.ndarray, into: Examples
) -> None:
    """The page, each of its tables, and some of its other blocks as candidates to reject."""
    tables, around = owners[:, 0], find_neighbours(phrases, drawing)
    into.regions.append(region_example(phrases, around, tables))
    for table in np.unique(tables).tolist():
        members = (tables == table).nonzero()[0]
        if table > 0 and rng.random() < 0.15:
            members = _overshot(rng, phrases, members)
        crowded = len(members) > 1.5 * len(np.unique(phrases.boxes[members, 1].round()))
        if len(members) > 2 and (table > 0 or (crowded and len(members) < 150 and rng.random() < 0.2)):
            own = phrases.take(members)
            into.cells.append(cell_example(own, around.of_table(members, own), owners[members], abs(table)))


def _overshot(rng: Random, phrases: Phrases, members: np.ndarray) -> np.ndarray:
    """A region that takes in a line or two too many."""
    box, em = bounds(phrases.boxes[members]), phrases.sizes[members].mean()
    side = rng.choice((UP, DOWN))
    box[1 + 2 * side] += (2 * side - 1) * em * rng.uniform(1, 3)
    return inside(centres(phrases.boxes), box).nonzero()[0]


def generated(seeds: range, grids: Sequence[Grid]) -> Examples:
    examples = Examples([], [])
    for rng, phrases, drawing, owners in _pages(seeds, grids):
        page_examples(rng, phrases, drawing, owners, examples)
    return examples


def _pages(seeds: range, grids: Sequence[Grid]) -> Iterator[tuple[Random, Phrases, Drawing, np.ndarray]]:
    for rng in map(Random, seeds):
        maker = PageMaker(rng, grids)
        canvas = maker.make()
        if not canvas.texts:
            continue
        page, owners = canvas.page(maker.width, maker.height, rng)
        layout = read_text(page)
        if layout.phrases is not None and 2 < len(layout.phrases) < MAX_PHRASES:
            # A phrase's owner is that of the glyph nearest to its first.
            boxes, glyphs = layout.phrases.boxes, page.glyphs.boxes
            starts = boxes[:, 0] + 1j * (boxes[:, 3] - 0.22 * layout.phrases.sizes)
            firsts = page.glyphs.spaced.nonzero()[0]
            nearest = abs(starts[:, None] - (glyphs[firsts, 0] + 1j * glyphs[firsts, 3])).argmin(axis=1)
            yield rng, layout.phrases, layout.drawing, owners[firsts[nearest]]
