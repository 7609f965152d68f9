"""Graphs with their right answers, from phrases whose cells are known."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.model.graph import SAME_LINE, Graph, build_graph
from tablemill.readers.pages.model.neighbours import DOWN, UP, Neighbours, find_neighbours
from tablemill.readers.pages.page import Page, View, bounds, centres, inside
from tablemill.readers.pages.tables import cuts
from tablemill.readers.pages.tables.drawn_cells import band_numbers, enclosed
from tablemill.readers.pages.tables.layout import read_text
from tablemill.readers.pages.text.phrases import Phrases
from training.pdf.canvas import Canvas
from training.pdf.pages import PageMaker
from training.pdf.scanning import scanned, without_shapes

UNKNOWN = -1  # an answer that is not trained on, and the place of a phrase whose cell is not known
MAX_PHRASES = 1500
SCANNED_SHARE, SHAPELESS_SHARE = 0.17, 0.04  # of the generated pages


class Example(NamedTuple):
    features: np.ndarray
    neighbours: np.ndarray  # a row for each phrase, as in the other arrays
    groups: np.ndarray
    answers: np.ndarray


class Examples(NamedTuple):
    regions: list[Example]
    cells: list[Example]


class Truth(NamedTuple):
    """Pieces of a page's text, as seen in `view`."""

    boxes: np.ndarray
    owners: (
        np.ndarray
    )  # table, top, left, bottom and right. Tables count from 1, and other blocks from -1 down
    view: View = View()

    def owners_of(self, phrases: Phrases) -> np.ndarray:
        """Those of the piece nearest to each phrase's first word."""
        x, y = centres(phrases.boxes).T
        x = np.where(phrases.turns == 0, phrases.boxes[:, 0] + phrases.first_words / 2, x)
        points = np.array([x, y]).T[:, None]
        outside = np.maximum(np.maximum(self.boxes[:, :2] - points, points - self.boxes[:, 2:]), 0)
        return self.owners[outside.sum(axis=2).argmin(axis=1)]


def _example(graph: Graph, answers: np.ndarray) -> Example:
    features = np.ascontiguousarray(graph.features.T, np.float16)
    groups = np.array([np.unique(row, return_inverse=True)[1] for row in graph.groups])
    return Example(
        features, graph.neighbours.T.astype(np.int16), groups.T.astype(np.int16), answers.T.astype(np.int8)
    )


def region_example(phrases: Phrases, around: Neighbours, owners: np.ndarray) -> Example:
    graph, tables = build_graph(phrases, around), owners[:, 0]
    same = np.where((graph.neighbours >= 0) & (tables > 0), tables[graph.neighbours] == tables, UNKNOWN)
    drawn = np.where(tables > 0, UNKNOWN, 0)
    opens, y = np.full(len(tables), UNKNOWN), centres(phrases.boxes)[:, 1]
    for table in np.unique(tables[tables > 0]):
        members = (tables == table).nonzero()[0]
        opens[members] = y[members] - y[members].min() < 0.7 * graph.em
        known = owners[members, 1] != UNKNOWN
        enclosures = enclosed(phrases.take(members), graph.walls[:, members])[0][known]
        cells = owners[members[known], 1] * 1000 + owners[members[known], 2]
        drawn[members[known]] = ((enclosures[:, None] == enclosures) == (cells[:, None] == cells)).all(axis=1)
    return _example(graph, np.vstack([same, tables > 0, drawn, opens]))


def cell_example(phrases: Phrases, around: Neighbours, owners: np.ndarray, table: int) -> Example:
    graph = build_graph(phrases, around)
    _, top, left, bottom, right = owners.T
    belongs = owners[:, 0] == table
    known = belongs & (top != UNKNOWN)
    answers = np.full((cuts.OUTPUTS, len(phrases)), UNKNOWN)
    same = (owners[graph.neighbours] == owners).all(axis=2)
    answers[:4] = np.where((graph.neighbours >= 0) & known & known[graph.neighbours], same, UNKNOWN)
    tall, wide = np.zeros((2, len(phrases)), bool)
    if known.any():  # a span over a row or column that has no cell of its own cannot be seen
        top = top.copy()
        top[known], last = band_numbers(top[known], bottom[known] + 1)
        tall[known], wide[known] = last > top[known], np.less(*band_numbers(left[known], right[known] + 1))
    y, anchors = centres(phrases.boxes)[:, 1], known & ~tall
    highest = np.full(top.max() + 2, np.inf)
    np.minimum.at(highest, top[anchors], y[anchors])
    opens = y - highest[top] < SAME_LINE * np.minimum(phrases.sizes, graph.em)
    answers[cuts.OPENS_ROW, anchors] = opens[anchors]
    answers[cuts.SPANS_ROWS, known], answers[cuts.SPANS_COLUMNS, known] = tall[known], wide[known]
    answers[cuts.BELONGS] = belongs
    return _example(graph, answers)


def add_examples(rng: Random, page: Page, truth: Truth, into: Examples) -> None:
    """The page, each of its tables, and some of its other blocks as candidates to reject."""
    layout = read_text(page)
    if layout.phrases is None or not 2 < len(layout.phrases) < MAX_PHRASES:
        return
    phrases = layout.phrases.seen(truth.view)
    owners, around = truth.owners_of(phrases), find_neighbours(phrases, layout.drawing.seen(truth.view))
    tables = owners[:, 0]
    into.regions.append(region_example(phrases, around, owners))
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


def generated_page(seed: int) -> tuple[Canvas, Page]:
    rng = Random(seed)
    maker = PageMaker(rng)
    while not (canvas := maker.make()).texts:
        maker = PageMaker(rng)
    page, chance = canvas.page(maker.width, maker.height, rng), rng.random()
    if chance < SCANNED_SHARE or (maker.kind == "cutting" and chance < 0.8):
        return canvas, scanned(page, np.random.default_rng(seed))
    return canvas, without_shapes(page) if chance < SCANNED_SHARE + SHAPELESS_SHARE else page


def generated(seeds: range) -> Examples:
    examples = Examples([], [])
    for seed in seeds:
        canvas, page = generated_page(seed)
        add_examples(Random(-seed), page, Truth(*canvas.owned_boxes()), examples)
    return examples
