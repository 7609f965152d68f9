"""A tagged PDF's own word on its tables, used where the page bears it out.

Tags are often wrong: a spreadsheet's whole page is one table, a layout grid is a table, each line of a cell
is a row, spans are left out. So they are checked against the places of the text and against the cut.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.core.errors import Reason
from tablemill.core.grid import BOLD, HEADING, HEADS_COLUMN
from tablemill.readers.pages.page import Flags, Floats, Indexes, TaggedTable, View, bounds, lengths_of, middle
from tablemill.readers.pages.tables.cells import DIGIT_GROUP_GAP
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.spans import COLUMNS, ROWS, Cut
from tablemill.readers.pages.tables.tagged_cut import is_ordered, tagged_cut
from tablemill.readers.pages.text.characters import LOWER
from tablemill.readers.pages.text.phrases import DIGIT_SHARE, Phrases

MAX_PAIRS = 2**24  # of phrases and tagged cells on one page
TAGGED_SHARE = 0.6  # of a table's phrases; a head that is repeated on a later page is often not tagged
FULL_ROWS = 0.7  # the share of rows that have several cells, in tags that hold one table and nothing else
LAYOUT_CELLS = 0.5  # tags with fewer cells than this share of the cut's are layout, and raise no doubt
UNLIKELY = 0.2  # an unruled table in which the networks have less confidence is not saved by its tags
CONFIDENCE = 0.95  # in a table whose tags are believed
FIGURE = 0.5  # the share of digits in a phrase that is a figure
EDGE_REACH = 3  # points above and below the middle of a cell's text
WIDE_GAP = 3  # ems; text in one cell has none wider, even after a bullet

DISAGREE = Reason("unsure_cut", "the PDF's tags divide the cells differently")


class Breaks(NamedTuple):
    """Whether the tags say that a table has more rows on the page before, and on the next."""

    before: bool = False
    after: bool = False


class Verdict(NamedTuple):
    cut: Cut
    styles: Indexes | int = 0  # for each phrase, the bits that mark a heading
    breaks: Breaks = Breaks()


def with_cell_edges(uprights: Floats, tables: list[TaggedTable]) -> Floats:
    """The upright rules and one more before each tagged cell, so that no phrase runs from cell to cell."""
    tables = [table for table in tables if _is_one_table(table) and _has_true_columns(table)]
    if not tables:
        return uprights
    edges = [
        np.array([t.lefts, t.boxes[:, 1] - EDGE_REACH, t.lefts, t.boxes[:, 3] + EDGE_REACH]).T for t in tables
    ]
    rules = np.concatenate([uprights, *edges])
    return rules[rules[:, 0].argsort()]


class PageTags:
    """A page's tagged tables, matched to its phrases."""

    def __init__(self, tables: list[TaggedTable], phrases: Phrases, view: View) -> None:
        small = sum(len(table.boxes) for table in tables) * len(phrases) <= MAX_PAIRS
        self.tables = [table._replace(boxes=view.of(table.boxes)) for table in tables if small]
        self.tables = list(filter(_is_one_table, self.tables))
        self.phrases = phrases
        self.table_of, self.cell_of = np.full((2, len(phrases)), -1)
        self.fused = np.zeros(len(phrases), bool)  # it holds the text of several cells
        for number, table in enumerate(self.tables):
            self._match(number, table.boxes)

    def _match(self, number: int, cells: Floats) -> None:
        left, top, right, bottom = self.phrases.boxes.T[:, :, None]
        meets = (
            (left <= cells[:, 2]) & (right >= cells[:, 0]) & (top <= cells[:, 3]) & (bottom >= cells[:, 1])
        )
        own = meets.any(axis=1).nonzero()[0]
        meets, worded = meets[own], cells[:, 2] > cells[:, 0]  # a lone `$` or `)` rightly joins its figure
        self.table_of[own], self.cell_of[own] = number, (meets * (worded + np.uint8(1))).argmax(axis=1)
        self.fused[own] = (meets & worded).sum(axis=1) > 1

    def regions(self, found: list[Indexes]) -> list[Indexes]:
        """The regions that were found, with each tagged table made whole, or added if it was missed."""
        for number, table in enumerate(self.tables):
            own = self.table_of == number
            if not _has_true_columns(table) or 2 * np.count_nonzero(self.phrases.turns[own]) >= own.sum():
                continue
            others, whole = [], own & _in_full_rows(table)[self.cell_of * own]
            if self._has_text_between(whole, table, found):
                continue
            whole &= ~self._in_margin(own, found)
            for members in found:
                rest = members[~own[members]]
                if len(rest) == len(members) or (self.table_of[rest] >= 0).any():
                    others.append(rest)
                    whole[members[own[members]]] = True
                else:
                    whole[members] = True
            found = [*others, whole.nonzero()[0]]
        return [members for members in found if len(members)]

    def _has_text_between(self, own: Flags, table: TaggedTable, found: list[Indexes]) -> bool:
        """Whether the tags hold several regions with a title or prose between them, as two tables have."""
        regions = [members for members in found if np.count_nonzero(own[members])]
        if len(regions) < 2:
            return False
        loose, rows = own.copy(), table.ranges[:, 0]
        loose[np.concatenate(regions)] = False
        counts = np.bincount(rows)[rows]
        return bool((2 * counts[self.cell_of[loose]] <= middle(counts * 1.0)).any())

    def _in_margin(self, own: Flags, found: list[Indexes]) -> Flags:
        """Phrases beside the region that holds most of a table. A spreadsheet's tags take in its margins."""
        for members in found:
            if np.count_nonzero(own[members]) > TAGGED_SHARE * np.count_nonzero(own):
                left, _, right, _ = bounds(self.phrases.boxes_of(members))
                beside: Flags = (self.phrases.boxes[:, 2] < left) | (self.phrases.boxes[:, 0] > right)
                return beside
        return np.zeros_like(own)

    def judge(self, members: Indexes, phrases: Phrases, cut: Cut) -> Verdict:
        """The cut to use for these members, which are `phrases`: the tags' own if it is the more credible."""
        tables = self.table_of[members]
        number = int(np.bincount(tables + 1, minlength=2)[1:].argmax())
        if (tagged := tables == number).mean() < TAGGED_SHARE:
            return Verdict(cut)
        table, theirs = self.tables[number], np.where(tagged, self.cell_of[members], -1)
        ours = _cell_numbers(cut)
        disputed = _disputed(ours[tagged], theirs[tagged], len(cut.cells.starts))
        disputed[ours[self.fused[members]]] = True
        drawn = cut.rows.ruled.all() and cut.columns.ruled.all()  # then the rules show the spans
        agrees = not disputed.any() and (
            drawn or _same_grid(cut.cells.ranges[ours[tagged]], table.ranges[theirs[tagged]])
        )
        if not agrees:
            credible = not self.fused[members].any() and not _is_refuted(phrases, cut, ours, theirs, table)
            if credible and (own := tagged_cut(phrases, cut, ours, theirs, table)):
                cut, ours = own, _cell_numbers(own)
            elif disputed.any():
                is_layout = len(table.ranges) < LAYOUT_CELLS * len(disputed)
                doubts = {} if is_layout else dict.fromkeys(disputed.nonzero()[0].tolist(), DISAGREE)
                return Verdict(cut._replace(doubts=doubts | cut.doubts))
        styles = np.zeros(len(cut.cells.starts), np.intp)
        styles[ours[tagged]] = table.styles[theirs[tagged]]
        headings = _credible_headings(styles, phrases, cut)[ours]
        ruled = len(cut.rows.ruled) > 1 and cut.rows.ruled.mean() > 0.5
        confidence = max(cut.confidence, CONFIDENCE * (ruled or cut.confidence > UNLIKELY))
        cut = cut._replace(confidence=confidence, doubts={})
        return Verdict(cut, headings, Breaks(table.continues, table.goes_on))


def _cell_numbers(cut: Cut) -> Indexes:
    """The cell of each phrase."""
    members, starts = cut.cells.members, cut.cells.starts
    numbers = np.empty(len(members), np.intp)
    numbers[members] = np.arange(len(starts)).repeat(lengths_of(starts, len(members)))
    return numbers


def _in_full_rows(table: TaggedTable) -> Flags:
    """Cells from the first well filled row to the last. Those outside may be a title or notes."""
    rows = table.ranges[:, 0]
    counts = np.bincount(rows)
    full = ((counts > 1) & (2 * counts >= middle(counts[rows] * 1.0))).nonzero()[0]
    return ((rows >= full[0]) & (rows <= full[-1])) | ((table.styles > 0) & (counts[rows] > 1))


def _is_one_table(table: TaggedTable) -> bool:
    """False of a spreadsheet's page, whose tags have blank rows, titles and prose between its tables."""
    rows = table.ranges[:, 0]
    body = rows[table.styles & HEADS_COLUMN == 0]  # rows of earlier pages are missing under a repeated head
    if len(body) and not np.bincount(body - body.min()).all():
        return False
    counts = np.bincount(rows)
    full = np.count_nonzero(counts > 1)
    enough = full >= max(FULL_ROWS * np.count_nonzero(counts), 1 if table.continues or table.goes_on else 2)
    return bool(enough and is_ordered(table.boxes, table.ranges, ROWS))


def _has_true_columns(table: TaggedTable) -> bool:
    return is_ordered(table.boxes, table.ranges, COLUMNS)


def _disputed(ours: Indexes, theirs: Indexes, count: int) -> Flags:
    """Which of our `count` groups of items are not exactly one of theirs."""
    ours, theirs = np.divmod(np.unique(ours * (theirs.max() + 1) + theirs), theirs.max() + 1)
    disputed = np.bincount(ours, minlength=count) > 1
    disputed[ours[np.bincount(theirs)[theirs] > 1]] = True
    return disputed


def _same_grid(ours: Indexes, theirs: Indexes) -> bool:
    """Whether the same phrases share rows and columns. Our spans stand unless the tags have their own."""
    if np.count_nonzero(theirs[:, 2:] > theirs[:, :2]):
        return False
    for axis in (0, 1):
        plain = ours[:, axis] == ours[:, axis + 2]
        if plain.any() and _disputed(ours[plain, axis], theirs[plain, axis], ours.max() + 1).any():
            return False
    return True


def _is_refuted(phrases: Phrases, cut: Cut, ours: Indexes, theirs: Indexes, table: TaggedTable) -> bool:
    figures = phrases.traits[DIGIT_SHARE] > FIGURE
    return _joins_cells(cut, ours, theirs, figures) or _splits_lines(phrases, cut, ours, theirs, table)


def _joins_cells(cut: Cut, ours: Indexes, theirs: Indexes, figures: Flags) -> bool:
    """Whether one tagged cell holds what a rule or a wide gap parts, or several figures."""
    top, left, bottom, right = cut.cells.ranges[ours].T
    tagged = (theirs >= 0).nonzero()[0]
    order = tagged[np.lexsort((ours[tagged], left[tagged], top[tagged], theirs[tagged]))]
    one, other = order[:-1], order[1:]
    joined = (theirs[one] == theirs[other]) & (ours[one] != ours[other])
    one, other = one[joined], other[joined]
    across = left[other] > right[one]
    gaps = cut.cells.boxes[ours[other], 0] - cut.cells.boxes[ours[one], 2]
    ruled = np.where(
        across, _ruled(cut.columns, right[one], left[other]), _ruled(cut.rows, bottom[one], top[other])
    )
    both = figures[one] & figures[other]
    apart = np.where(across, gaps > np.where(both, DIGIT_GROUP_GAP, WIDE_GAP) * cut.em, both)
    return bool((ruled | apart).any())


def _splits_lines(phrases: Phrases, cut: Cut, ours: Indexes, theirs: Indexes, table: TaggedTable) -> bool:
    """Whether the tags make rows of the wrapped lines of a cell."""
    figures = phrases.traits[DIGIT_SHARE] > FIGURE
    order = cut.cells.members[theirs[cut.cells.members] >= 0]
    one, other = order[:-1], order[1:]
    parted = (ours[one] == ours[other]) & (table.ranges[theirs[one], 0] != table.ranges[theirs[other], 0])
    if not parted.any() or (figures[one] & figures[other])[parted].any():
        return False
    boxed = cut.rows.ruled.all() and len(cut.rows.ruled) > 1
    lower, firsts = phrases.traits[LOWER] > 0, cut.cells.members[cut.cells.starts][ours[one]]
    return bool(boxed or (lower[other] & ~lower[firsts])[parted].mean() > 1 / 3)


def _ruled(bands: Bands, before: Indexes, after: Indexes) -> Flags:
    counts = np.append(0, bands.ruled).cumsum()
    return counts[after] > counts[before]


def _credible_headings(styles: Indexes, phrases: Phrases, cut: Cut) -> Indexes:
    """Word processors tag the first row as a head unless told not to, so it must also look like one."""
    rows, firsts = cut.cells.ranges[:, 0], cut.cells.members[cut.cells.starts]
    marked = styles > 0
    head = np.isin(rows, rows[~marked], invert=True)
    if not head.any() or head.all():
        return styles * (not head.all())
    bold, figures = phrases.looks[firsts] & BOLD > 0, phrases.traits[DIGIT_SHARE][firsts] > FIGURE
    stands_out = bold[head].mean() > bold[~head].mean() + 0.5
    is_worded = len(cut.columns.starts) > 2 and not figures[head].any()
    return np.where(head, (HEADING | styles & HEADS_COLUMN) * (stands_out or is_worded), styles & HEADING)
