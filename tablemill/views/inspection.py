"""The page that shows what was found in some documents, and why."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from tablemill.export.display import facts
from tablemill.extraction import Extraction, Found
from tablemill.views.figure import figure_html
from tablemill.views.grid import Window, live_html
from tablemill.views.templates import render
from tablemill.workers.child import Child

# A slot takes about 80 bytes, and a page's image 200 KB. These keep the page to what a browser opens quickly.
TABLE_SLOTS = 150_000
PAGE_SLOTS = 400_000  # shared out among the tables
FEWEST_SLOTS = 60  # that each table gets, however many there are
MOST_COLUMNS = 1000
REJECTED_ROWS, REJECTED_COLUMNS = 20, 12
MOST_FIGURES = 40


@dataclass(slots=True)
class Card:
    """A table as a template shows it."""

    document: int  # its place among the page's documents
    found: Found
    slots: int = TABLE_SLOTS

    @property
    def id(self) -> str:
        return f"{self.document}-{self.found.number}"

    @property
    def facts(self) -> list[str]:
        return facts(self.found.table)

    @property
    def window(self) -> Window:
        rows, columns = self.found.table.grid.row_count, self.found.table.grid.column_count
        if self.found.rejected:
            return Window(rows, columns, REJECTED_ROWS, REJECTED_COLUMNS)
        shown = min(columns, MOST_COLUMNS, self.slots // min(rows, 5))
        return Window(rows, columns, self.slots // shown, shown)

    @property
    def grid(self) -> Markup:
        return live_html(self.found.table.cells(), self.window)


class Spread(NamedTuple):
    """A PDF page and the tables that begin on it, or all the tables of a document with no pages."""

    page: int
    figure: Markup | None
    genuine: list[Card]
    rejected: list[Card]


class Shown(NamedTuple):
    extraction: Extraction
    spreads: list[Spread]
    undrawn: int  # pages that have no figure


Figures = Callable[[int, int], Markup]  # from a document's place and a page's number


def inspection_page(extractions: Sequence[Extraction], child: Child) -> str:
    def figure(document: int, page: int) -> Markup:
        return figure_html(child, extractions[document], page)

    return render("inspect.html", **page_values(extractions, figure, MOST_FIGURES))


def page_values(extractions: Sequence[Extraction], figure: Figures, most_figures: int) -> dict[str, Any]:
    slots = _fair_share(
        [
            found.table.grid.row_count * found.table.grid.column_count
            for extraction in extractions
            for found in extraction.genuine
        ]
    )
    pages = [
        (rank, document, page) for document, held in enumerate(extractions) for rank, page in _pages(held)
    ]
    drawn: dict[int, set[int]] = defaultdict(set)
    for _, document, page in sorted(pages)[:most_figures]:
        drawn[document].add(page)
    documents = []
    for document, extraction in enumerate(extractions):
        cards: dict[int, list[Card]] = defaultdict(list)
        for found in extraction.tables:
            cards[min((box.page for box in found.table.grid.boxes), default=0)].append(
                Card(document, found, slots)
            )
        spreads = [
            Spread(
                page,
                figure(document, page) if page in drawn[document] else None,
                [card for card in cards[page] if not card.found.rejected],
                sorted((card for card in cards[page] if card.found.rejected), key=_doubt),
            )
            for page in sorted(cards.keys() | drawn[document])
        ]
        documents.append(Shown(extraction, spreads, len(list(_pages(extraction))) - len(drawn[document])))
    return {"documents": documents}


def _doubt(card: Card) -> float:
    return -card.found.table.grid.confidence


def _fair_share(sizes: list[int]) -> int:
    """The most slots that a table may show, once the smaller tables have shown all of theirs."""
    left = PAGE_SLOTS
    for done, size in enumerate(sorted(min(size, TABLE_SLOTS) for size in sizes)):
        if size > (share := left // (len(sizes) - done)):
            return max(share, FEWEST_SLOTS)
        left -= size
    return TABLE_SLOTS


def _pages(extraction: Extraction) -> Iterator[tuple[int, int]]:
    """The pages that were read, each after its rank: first where a table begins, last where none is."""
    ranks: dict[int, int] = {}
    for found in extraction.tables:
        for later, box in enumerate(found.table.grid.boxes):
            ranks[box.page] = min(ranks.get(box.page, 3), 2 if found.rejected else min(later, 1))
    chosen = extraction.options.pages
    for page in range(1, (extraction.reading.page_count or 0) + 1):
        if not chosen or any(page in pages for pages in chosen):
            yield ranks.get(page, 3), page
