"""One page from glyphs to tables. Each step's result is kept, so that it can be drawn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from tablemill.core.errors import Reason
from tablemill.core.grid import SHADED, Box, Grid
from tablemill.readers.pages.graphics.drawing import Drawing, find_drawing
from tablemill.readers.pages.model import network
from tablemill.readers.pages.model.graph import Graph, build_graph
from tablemill.readers.pages.model.neighbours import Neighbours, find_neighbours
from tablemill.readers.pages.page import Flags, Floats, Indexes, Page, Rect, View, bounds
from tablemill.readers.pages.tables.captions import Surroundings, find_surroundings
from tablemill.readers.pages.tables.cells import make_grid
from tablemill.readers.pages.tables.cuts import BELONGS, Bands, find_columns, find_rows
from tablemill.readers.pages.tables.doubts import edge_doubts, voted_doubts
from tablemill.readers.pages.tables.drawn_cells import drawn_cut
from tablemill.readers.pages.tables.hints import Hints
from tablemill.readers.pages.tables.links import add_links
from tablemill.readers.pages.tables.overrides import is_diagram, is_listing
from tablemill.readers.pages.tables.regions import IN_TABLE, find_regions, may_hold_table
from tablemill.readers.pages.tables.spans import Cut, find_cells
from tablemill.readers.pages.tables.tags import Breaks, PageTags, Verdict, with_cell_edges
from tablemill.readers.pages.tables.totals import Region, TotalLine, add_totals, find_totals, phrases_of
from tablemill.readers.pages.tables.unreadable import pictured_tables, why_unread
from tablemill.readers.pages.text.characters import mostly_right_to_left
from tablemill.readers.pages.text.phrases import Phrases, find_phrases
from tablemill.readers.pages.text.words import find_words

SIDEWAYS_SHARE = 0.2  # of the phrases, for the page to be read again turned their way

UNSURE = Reason("ocr", "the text may be misread")


@dataclass(slots=True)
class Part:
    """A table, or as much of one as stands on one page, measured with its text upright."""

    grid: Grid
    view: View
    box: Floats
    page_box: Floats
    em: float
    rows: Bands
    columns: Bands
    members: Indexes  # of the page's phrases
    genuine: bool
    breaks: Breaks
    surroundings: Surroundings = field(default_factory=Surroundings)


@dataclass(slots=True)
class Layout:
    page: Page
    drawing: Drawing
    phrases: Phrases | None = None
    scores: Floats = field(default_factory=lambda: np.zeros(0))  # the belief that each phrase is in a table
    parts: list[Part] = field(default_factory=list)
    right_to_left: bool = False
    unread: str = ""  # why the page's content cannot be read, where it cannot
    pictured_tables: list[Rect] = field(default_factory=list)  # pictures that have a table's caption
    no_print: bool = False  # OCR looked at it, and found nothing to read
    as_shown: Callable[[Floats], Floats] | None = None  # puts points of a straightened scan back
    # Of a scan: reads the lines that were passed over, and gives the page and points on its unsure words.
    read_all: Callable[[], tuple[Page, Floats]] | None = None


def read_text(page: Page) -> Layout:
    """The steps before any table is looked for."""
    words, typed_rules = find_words(page)
    layout = Layout(page, find_drawing(np.concatenate([page.shapes, typed_rules]), page.width * page.height))
    layout.unread = why_unread(page, words.codes)
    if len(words.codes):
        layout.phrases = find_phrases(words, with_cell_edges(layout.drawing.uprights, page.tags))
        layout.scores = np.zeros(len(layout.phrases))
        layout.right_to_left = mostly_right_to_left(words.codes)
    return layout


def lay_out(page: Page, number: int, hints: Hints | None = None) -> Layout:
    layout = read_text(page)
    if layout.phrases is None or layout.unread:
        return layout
    if hints or may_hold_table(layout.phrases, layout.drawing):
        for turn in _main_turns(layout.phrases)[: 1 if hints else None]:
            view = View(turn, layout.right_to_left)
            _add_parts(layout, layout.phrases.seen(view), view, page, number, hints)
    captions = [part.grid.caption for part in layout.parts]
    layout.pictured_tables = [] if hints else pictured_tables(page, layout.phrases, captions)
    return layout


def _main_turns(phrases: Phrases) -> list[int]:
    """The ways that much of the text faces, the commonest first."""
    counts = np.bincount(phrases.turns).tolist()
    turns = [turn for turn, count in enumerate(counts) if count >= SIDEWAYS_SHARE * len(phrases)]
    return sorted(turns, key=lambda turn: -counts[turn])


def _add_parts(
    layout: Layout, phrases: Phrases, view: View, page: Page, number: int, hints: Hints | None
) -> None:
    drawing, page_box = (
        layout.drawing.seen(view),
        view.of(np.array([0, 0, page.width, page.height], np.float32)),
    )
    tags = PageTags(page.tags, phrases, view) if page.tags else None
    around = find_neighbours(phrases, drawing)
    graph = build_graph(phrases, around)
    votes = network.predict(network.load("regions"), graph)
    layout.scores = np.where(phrases.turns == 0, votes[IN_TABLE], layout.scores)
    free = np.ones(len(phrases), bool)
    for part in layout.parts:
        free[part.members] &= not part.genuine
    upright = free & (phrases.turns == 0)
    regions = [r for r in find_regions(phrases, graph, votes) if _most(upright[r])]
    if hints:
        regions = hints.regions(phrases, regions, page_box, view)
    elif tags:
        regions = tags.regions(regions)
    seen, parts = _SeenPage(phrases, around, graph, votes, view, page_box, number, tags), []
    found = list(map(Region, regions)) if hints else find_totals(regions, phrases, graph)
    for members, totals in sorted(found, key=lambda region: -len(region.members)):
        if _most(free[members]):
            parts.append(seen.part(members[free[members]], totals, bool(hints)))
            free[parts[-1].members] = not parts[-1].genuine
    for part in parts:
        if part.genuine:
            text = part.surroundings = find_surroundings(phrases, free, part.box, part.em, page_box)
            part.grid.caption, part.grid.heading = text.caption, text.heading
            add_links(part.grid, page.links)
            part.grid.notes, part.grid.context = list(text.notes), list(text.context)
            part.grid.dated_lines = list(text.dated_lines)
            part.genuine = bool(hints or text.caption) or not (
                is_listing(part.grid, part.rows, part.columns, phrases, part.members)
                or is_diagram(part.grid, text.lines_below)
            )
    layout.parts += _in_reading_order(parts)


def _most(flags: Flags) -> bool:
    return 2 * int(np.count_nonzero(flags)) > len(flags)


@dataclass(frozen=True, slots=True)
class _SeenPage:
    """A page turned one way, with the first network's votes."""

    phrases: Phrases
    around: Neighbours
    graph: Graph
    votes: Floats
    view: View
    box: Floats
    number: int
    tags: PageTags | None

    def part(self, members: Indexes, totals: tuple[TotalLine, ...], sure: bool) -> Part:
        phrases = self.phrases.take(members)
        walls, votes = self.graph.walls.take(members, axis=1), self.votes.take(members, axis=1)
        cut = drawn_cut(phrases, walls, votes) or _voted_cut(phrases, self.around.of_table(members, phrases))
        cut, styles, breaks = self.tags.judge(members, phrases, cut) if self.tags else Verdict(cut)
        marked = styles | self.graph.shaded[members] * SHADED
        if totals and len(cut.columns.starts) > 1:
            added = phrases_of(totals)
            cut = add_totals(cut, totals, self.phrases.take(added))
            members, marked = np.append(members, added), np.append(marked, self.graph.shaded[added] * SHADED)
            phrases = self.phrases.take(members)
        grid = make_grid(phrases, cut, marked, self.view, self.number)
        box = bounds(phrases.boxes)
        grid.confidence = 1.0 if sure else round(cut.confidence, 3)
        grid.boxes = [Box(self.number, *(round(side, 1) for side in self.view.back(box).tolist()))]
        grid.doubts += [] if sure else edge_doubts(self.phrases, self.votes[IN_TABLE], members, box, cut.em)
        genuine = len(grid) > 0 and (sure or (len(cut.columns.starts) > 1 and cut.confidence > 0.5))
        return Part(grid, self.view, box, self.box, cut.em, cut.rows, cut.columns, members, genuine, breaks)


def _voted_cut(phrases: Phrases, around: Neighbours) -> Cut:
    graph = build_graph(phrases, around)
    votes = network.predict(network.load("cells"), graph)
    rows, columns = find_rows(phrases, graph, votes), find_columns(phrases, graph, votes)
    cells = find_cells(phrases, graph, votes, around.lines, rows, columns)
    confidence = float(votes[BELONGS].sum()) / len(phrases)
    return Cut(cells, rows, columns, graph.em, confidence, voted_doubts(cells, graph, votes))


def _in_reading_order(parts: list[Part]) -> list[Part]:
    """From the top, but on a page whose tables all keep to one half, the left half first."""

    def half(part: Part) -> int:
        gutter = (part.page_box[0] + part.page_box[2]) / 2
        return -1 if part.box[2] < gutter + 2 * part.em else int(part.box[0] > gutter - 2 * part.em)

    in_halves = all(map(half, parts))
    return sorted(parts, key=lambda part: (half(part) * in_halves, round(part.box[1] / 20), part.box[0]))
