"""Regions from what the user says of a table, in place of those that would be found."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tablemill.core.reading import ReadOptions
from tablemill.readers.pages.model.graph import SAME_LINE
from tablemill.readers.pages.page import Indexes, View, bounds, centres, clusters, inside
from tablemill.readers.pages.tables.regions import MARGIN
from tablemill.readers.pages.text.cell_text import finished, joined
from tablemill.readers.pages.text.phrases import Phrases


@dataclass(slots=True)
class Hints:
    """One document's hints. Its pages must come in order, as a table may begin and end on different ones."""

    options: ReadOptions
    running: bool = False  # a first row was seen on an earlier page, and no last row yet
    matched: bool = False

    def __bool__(self) -> bool:
        return bool(self.options.area or self.options.first_row or self.options.last_row)

    def regions(self, phrases: Phrases, found: list[Indexes], page: np.ndarray, view: View) -> list[Indexes]:
        """`found` are the regions without hints, which supply the edges that the hints leave open."""
        first_row, last_row = self.options.first_row, self.options.last_row
        middles = centres(phrases.boxes)
        area = view.of(np.array(self.options.area)) if self.options.area else page
        allowed = inside(middles, area).nonzero()[0]
        if not (first_row or last_row):
            self.matched |= len(allowed) > 0
            return [allowed] if len(allowed) else []
        lines = _lines(phrases, allowed)
        first = None if self.running else _line_with(phrases, lines, first_row, -np.inf)
        if first_row and first is None and not self.running:
            return []
        last = _line_with(phrases, lines, last_row, -np.inf if first is None else middles[first[0], 1])
        ends = [line for line in (first, last) if line is not None]
        if not ends and not self.running:
            return []
        near = [region for region in found if not ends or np.isin(np.concatenate(ends), region).any()]
        margin = MARGIN / 2 * (page[3] - page[1])
        box = (
            bounds(phrases.boxes[np.concatenate(near)]) if near else page + np.array([0, margin, 0, -margin])
        )
        if first is not None:
            box[1] = phrases.boxes[first, 1].min()
        if last is not None:
            box[3] = phrases.boxes[last, 3].max()
        self.matched, self.running = True, bool(last_row) and last is None
        members = allowed[inside(middles[allowed], box)]
        return [members] if len(members) else []


def _lines(phrases: Phrases, allowed: Indexes) -> list[Indexes]:
    numbers = clusters(centres(phrases.boxes[allowed])[:, 1], SAME_LINE * phrases.sizes[allowed])
    order = np.lexsort((phrases.boxes[allowed, 0], numbers))
    return np.split(allowed[order], np.diff(numbers[order]).nonzero()[0] + 1) if len(allowed) else []


def _line_with(phrases: Phrases, lines: list[Indexes], words: str | None, below: float) -> Indexes | None:
    """Of the lines that hold all the words, one that begins with them and has the fewest others."""
    wanted = (words or "").casefold().split()
    holders: list[tuple[bool, bool, int, int, Indexes]] = []
    for line in lines if wanted else ():
        text = finished(joined([phrases.line(line)]))[0].casefold()
        if phrases.boxes[line[0], 1] > below and all(word in text for word in wanted):
            is_prose, is_inner = len(line) < 2, not text.startswith(wanted[0])
            # Figures do not count, so of rows with the same label the first is taken.
            other_words = sum(word not in wanted and any(map(str.isalpha, word)) for word in text.split())
            holders.append((is_prose, is_inner, other_words, len(holders), line))
    return min(holders)[-1] if holders else None
