"""All of a page's words, kept so that its tables can be cut again without reading it again."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tablemill.core.grid import Grid
from tablemill.core.reading import ReadOptions
from tablemill.readers.pages.graphics.drawing import Drawing
from tablemill.readers.pages.page import Floats, Indexes, Page, View, centres, middle, turned, within
from tablemill.readers.pages.page_reading import read_page
from tablemill.readers.pages.sources.documents import opened
from tablemill.readers.pages.tables.hints import Hints
from tablemill.readers.pages.tables.layout import Layout
from tablemill.readers.pages.tables.unreadable import has_text_layer
from tablemill.readers.pages.text.phrases import ASCENT, DESCENT
from tablemill.readers.pages.text.superscripts import on_host_lines
from tablemill.readers.pages.text.words import Words, find_words

STRAIGHTENING_STEPS = 6  # each leaves a quarter of the error, at the greatest skew

_DIGITS = re.compile(r"\d[\d.,]*")


@dataclass(frozen=True)
class PageText:
    """Measures are on the straightened page, but for those of Grids, which are as it is shown."""

    number: int
    page: Page
    words: Words
    boxes: Floats  # of each word
    texts: list[str]  # as `masked` gives them
    drawing: Drawing
    right_to_left: bool
    found: list[Grid]  # the tables that were found unaided
    by_ocr: bool
    unsure: Floats  # points on the words that OCR may have misread
    lean: Callable[[Floats], Floats] | None

    @classmethod
    def of(cls, layout: Layout, number: int) -> PageText:
        page, unsure = layout.read_all() if layout.read_all else (layout.page, np.zeros((0, 2)))
        words, _ = find_words(page)
        spelt = words.codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        ends = words.starts + words.lengths
        return cls(
            number,
            page,
            words,
            _boxes(words),
            [masked(spelt[start:end]) for start, end in zip(words.starts, ends, strict=True)],
            layout.drawing,
            layout.right_to_left,
            [part.grid for part in layout.parts if part.genuine],
            bool(layout.read_all) or has_text_layer(page),
            unsure,
            layout.as_shown,
        )

    def shown(self, points: Floats) -> Floats:
        return self.lean(points) if self.lean else points

    def straightened(self, points: Floats) -> Floats:
        guess = points
        for _ in range(STRAIGHTENING_STEPS if self.lean else 0):
            guess = guess + points - self.shown(guess)
        return guess

    def view(self, words: Indexes) -> View:
        """That in which most of these words are upright."""
        return View(int(np.bincount(self.words.turns[words], minlength=1).argmax()), self.right_to_left)

    def em(self, words: Indexes) -> float:
        return middle(self.words.sizes[words])

    @cached_property
    def found_rows(self) -> Indexes:
        """For each word, the one of `found` that holds it and its row there, or -1 twice."""
        rows = np.full((len(self.boxes), 2), -1)
        for number, grid in enumerate(self.found):
            cells = self.cells_of_words(grid)
            rows[cells >= 0, 0], rows[cells >= 0, 1] = number, grid.rows[cells[cells >= 0]]
        return rows

    def cells_of_words(self, grid: Grid) -> Indexes:
        """For each word, the cell of this grid that holds it, or -1. Of two, the smaller does."""
        cells = np.flatnonzero(grid.pages == self.number)
        boxes = np.array([grid.cell_boxes[cell] or (0, 0, 0, 0) for cell in cells.tolist()]).reshape(-1, 4)
        order = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1).argsort()
        holds = within(self.shown(centres(self.boxes)), boxes[order])
        return np.append(cells[order], -1)[np.column_stack([holds, np.ones(len(holds), bool)]).argmax(axis=1)]


def masked(text: str) -> str:
    """The same from one issue of a document to the next."""
    return _DIGITS.sub("0", text.casefold())


def page_texts(data: bytes, options: ReadOptions, numbers: list[int]) -> list[PageText]:
    hints = Hints(ReadOptions())
    with opened(data, options) as (document, _):
        return [
            PageText.of(read_page(document, document.page(number), number, hints, options), number)
            for number in numbers
        ]


def _boxes(words: Words) -> Floats:
    if not len(words.starts):
        return np.zeros((0, 4))
    baselines, sizes, _ = on_host_lines(words)
    boxes = np.array([words.lefts, baselines - ASCENT * sizes, words.rights, baselines + DESCENT * sizes]).T
    for turn in set(words.turns.tolist()) - {0}:
        boxes[words.turns == turn] = turned(boxes[words.turns == turn], -turn)
    return boxes.astype(float)
