"""One document's tables that the model has templates for. They take the place of those found unaided."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tablemill.core.errors import Reason, named
from tablemill.core.grid import Box, Grid
from tablemill.core.layouts import Ruling, Template
from tablemill.core.reading import Reading
from tablemill.readers.pages.corrected.cutting import joined_grid, outside, ruled_grid, slots_of_words
from tablemill.readers.pages.corrected.matching import GREATEST_DRIFT, SAME_WORDS, Fitting, Head, heads_of
from tablemill.readers.pages.corrected.page_text import PageText, masked
from tablemill.readers.pages.page import bounds
from tablemill.readers.pages.tables.continuation import FOOT_OF_PAGE
from tablemill.readers.pages.tables.layout import Layout, Part
from tablemill.readers.pages.text.phrases import Phrases

SAME_WIDTH = 0.05  # of two pages; letter and A4 differ by less


@dataclass
class Taught:
    """Its pages must come in order."""

    templates: Sequence[Template]
    tables: list[list[Grid]] = field(default_factory=list)  # each as its parts
    pages: list[int] = field(default_factory=list)  # on which a template was used
    running: Head | None = None  # of the last table, if it may go on to the next page
    last_text: dict[int, Phrases | None] = field(default_factory=dict)  # of the last page, by its number

    def apply(self, layout: Layout, number: int) -> list[Part]:
        """The page's parts that are left to the usual way."""
        running, self.running = self.running if self.pages[-1:] == [number - 1] else None, None
        page_before, self.last_text = self.last_text.get(number - 1), {number: layout.phrases}
        templates = [template for template in self.templates if _may_fit(template, layout)]
        if not (templates or running) or layout.unread:
            return layout.parts
        text, boxes = PageText.of(layout, number), list[Box]()
        for head, ruling in _rulings(text, templates, running):
            if not len(grid := ruled_grid(text, ruling, page_before)):
                continue
            is_run_on = running and not boxes and running.template is head.template
            if self.tables and (is_run_on or (boxes and head.template.joins_previous)):
                self.tables[-1].append(grid)
            else:
                self.tables.append([grid])
            boxes += grid.boxes
            self.running = head if _may_run_on(head, ruling, text) else None
        parts = [replace(part, grid=rest) for part in layout.parts if (rest := outside(part.grid, boxes))]
        false = [part for part in parts if part.genuine and _is_dropped(part.grid, text, templates)]
        for part in false:
            part.genuine, part.grid.rejection = False, "an example of the model has one like it, and drops it"
        if boxes or false:
            self.pages.append(number)
        return parts

    def add_to(self, reading: Reading) -> None:
        if self.pages:
            for grid in map(joined_grid, self.tables):
                reading.grids.insert(place_among(reading.grids, grid), grid)
            detail = f"{named('page', self.pages)}: read as a corrected example shows"
            reading.remarks.append(Reason("layout", detail))


def place_among(grids: Sequence[Grid], grid: Grid) -> int:
    """Before the first that begins further down."""
    page, _, top, _, _ = grid.boxes[0]
    later = (
        place for place, other in enumerate(grids) if (other.boxes[0].page, other.boxes[0].top) > (page, top)
    )
    return next(later, len(grids))


def _may_fit(template: Template, layout: Layout) -> bool:
    """A quick look, which spares most pages the rest. Not all of a scan has been read yet."""
    if layout.phrases is None or abs(layout.page.width / template.page_width - 1) > SAME_WIDTH:
        return False
    wanted = [word for word, _ in template.anchor] or template.words
    spelt = masked(" ".join(layout.phrases.texts))
    return bool(layout.read_all) or sum(word in spelt for word in wanted) >= SAME_WORDS * len(wanted)


def _rulings(
    text: PageText, templates: list[Template], running: Head | None
) -> Iterator[tuple[Head, Ruling]]:
    """Of the templates that fit one line the best is used, and of equals that of the later example."""
    seen = (head for template in reversed(templates) if template.anchor for head in heads_of(template, text))
    fittings = [fitting for head in seen if (fitting := Fitting(head, text)).from_head(np.inf)]
    fittings.sort(
        key=lambda f: (f.head.template.joins_previous, round(f.head.y), [-each for each in f.head.fit])
    )
    heads = [fitting.head for fitting in fittings]
    rulings = [(f.head, f.from_head(_next_table(f.head, f.head.y, heads))) for f in fittings]
    if running:
        rulings.insert(
            0, (running, Fitting(running, text).without_head(_next_table(running, -np.inf, heads)))
        )
    taken = np.zeros(len(text.boxes), bool)
    for head, ruling in rulings:
        if ruling and not taken[words := slots_of_words(text, ruling)[0]].any():
            taken[words] = True
            yield head, ruling


def _next_table(head: Head, y: float, heads: list[Head]) -> float:
    """The top of the first head below `y` that is not just this table's again."""
    tops = (
        other.y - (other.template.anchor_line + 0.5) * other.em
        for other in heads
        if other.y > y + head.em and _overlap(head, other)
        if not (other.template is head.template and head.template.repeats_head and y > -np.inf)
    )
    return min(tops, default=np.inf)


def _overlap(one: Head, other: Head) -> bool:
    return one.xs[0] < other.xs[-1] and other.xs[0] < one.xs[-1]


def _may_run_on(head: Head, ruling: Ruling, text: PageText) -> bool:
    _, top, _, bottom = head.view.of(np.array([0, 0, text.page.width, text.page.height]))
    is_cut_short = bool(ruling.ys[-1] > top + FOOT_OF_PAGE * (bottom - top))
    return is_cut_short if head.template.runs_on is None else head.template.runs_on


def _is_dropped(grid: Grid, text: PageText, templates: list[Template]) -> bool:
    words = np.flatnonzero(text.cells_of_words(grid) >= 0)
    if not len(words):
        return False
    spelt = {text.texts[word] for word in words.tolist()}
    edges = bounds(text.view(words).of(text.boxes[words]))[::2]
    return any(
        template.dropped
        and abs(edges - template.xs).max() < GREATEST_DRIFT * text.em(words)
        and len(spelt.intersection(template.words)) >= SAME_WORDS * len(spelt.union(template.words))
        for template in templates
    )
