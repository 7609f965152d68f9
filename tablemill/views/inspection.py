"""The page that shows what was found in some documents, and why."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from tablemill.export.display import facts
from tablemill.extraction import Extraction, Found
from tablemill.views.figure import figure_html
from tablemill.views.grid import Window
from tablemill.views.live_grid import LiveGrid
from tablemill.views.templates import render
from tablemill.workers.child import Child

# A slot takes about 100 bytes, and a page's image 200 KB. These keep a page to what a browser opens quickly.
PAGE_SLOTS = 400_000  # shared out among the tables
FEWEST_SLOTS = 60  # that each table gets, however many there are
MOST_COLUMNS = 1000
REJECTED_ROWS, REJECTED_COLUMNS = 20, 12
MOST_FIGURES = 40
MOST_DOUBTS = 1000  # that a person can step through in one table


@dataclass
class Card:
    """A table as a template shows it."""

    document: int  # its place among the page's documents
    found: Found
    slots: int = PAGE_SLOTS  # that the page itself may hold
    is_served: bool = False  # so that the rest can be fetched

    @property
    def id(self) -> str:
        return f"table-{self.document}-{self.found.number}"

    @property
    def facts(self) -> list[str]:
        return facts(self.found.table)

    @cached_property
    def doubts(self) -> list[str]:
        return [] if self.found.rejected else self.found.table.doubts

    @property
    def doubted_cells(self) -> list[tuple[int, int]]:
        """The row and column of each."""
        grid = self.found.table.grid
        cells = islice((cell for cell, doubt in enumerate(grid.cell_doubts) if doubt), MOST_DOUBTS)
        return [(int(grid.rows[cell]), int(grid.columns[cell])) for cell in cells] if self.doubts else []

    @property
    def boxes(self) -> str:
        return json.dumps(self.found.table.grid.boxes)

    @property
    def rejection(self) -> str:
        """Where its reader gives no reason, its shape does."""
        grid = self.found.table.grid
        if grid.row_count == 1 or grid.column_count == 1:
            return grid.rejection or f"it has only one {'row' if grid.row_count == 1 else 'column'}"
        likeness = "its text reads as prose, a list, code or the labels of a figure"
        return grid.rejection or (likeness if grid.boxes else "no two of its rows fill the same two columns")

    @property
    def window(self) -> Window:
        rows, columns = self.found.table.grid.row_count, self.found.table.grid.column_count
        if self.found.rejected:
            return Window(rows, columns, REJECTED_ROWS, REJECTED_COLUMNS)
        if self.is_served:
            return Window(rows, columns, rows, MOST_COLUMNS)
        shown = min(columns, MOST_COLUMNS, self.slots // min(rows, 5))
        return Window(rows, columns, self.slots // shown, shown)

    @cached_property
    def grid(self) -> LiveGrid:
        return LiveGrid(self.found.table, self.window)


class Shown(NamedTuple):
    place: int  # among the page's documents
    extraction: Extraction
    genuine: list[Card]
    rejected: list[Card]  # the nearest misses first
    pages: list[int]  # that are drawn
    undrawn: int


def inspection_page(extractions: Sequence[Extraction], child: Child) -> str:
    documents = shown_documents(extractions, MOST_FIGURES)
    return render("inspect.html", documents=documents, figure=partial(figure_html, child))


def shown_documents(
    extractions: Sequence[Extraction], most_figures: int, is_served: bool = False
) -> list[Shown]:
    grids = [found.table.grid for extraction in extractions for found in extraction.genuine]
    slots = _fair_share([grid.row_count * grid.column_count for grid in grids])
    ranked = [(rank, place, page) for place, held in enumerate(extractions) for rank, page in _pages(held)]
    drawn: dict[int, list[int]] = defaultdict(list)
    for _, place, page in sorted(ranked)[:most_figures]:
        drawn[place].append(page)
    documents = []
    for place, extraction in enumerate(extractions):
        cards = [Card(place, found, slots, is_served) for found in extraction.tables]
        genuine, rejected = (
            [card for card in cards if card.found.rejected == is_so] for is_so in (False, True)
        )
        rejected.sort(key=lambda card: -card.found.table.grid.confidence)
        undrawn = len(list(_pages(extraction))) - len(drawn[place])
        documents.append(Shown(place, extraction, genuine, rejected, sorted(drawn[place]), undrawn))
    return documents


def _fair_share(sizes: list[int]) -> int:
    """The most slots that a table may show, once the smaller tables have shown all of theirs."""
    left = PAGE_SLOTS
    for done, size in enumerate(sorted(sizes)):
        if size > (share := left // (len(sizes) - done)):
            return max(share, FEWEST_SLOTS)
        left -= size
    return PAGE_SLOTS


def _pages(extraction: Extraction) -> Iterator[tuple[int, int]]:
    """The pages that were read, each after its rank: first those of doubted tables, last those with none."""
    ranks: dict[int, int] = {}
    for found in extraction.tables:
        first = 0 if found.table.grid.boxes and found.table.doubts else 1
        for later, box in enumerate(found.table.grid.boxes):
            ranks[box.page] = min(ranks.get(box.page, 4), 3 if found.rejected else 2 if later else first)
    chosen, count = extraction.options.pages, extraction.reading.page_count or 0
    for page in range(1, count + 1) if extraction.reading.format in ("pdf", "image") else ():
        if not chosen or page in ranks or any(page in pages for pages in chosen):
            yield ranks.get(page, 4), page
