"""An invoice's totals: lines of a label and an amount, under the last column of its items.

They are often a block of their own, far below or with notes beside it, so their place shows what the
networks cannot see.
"""

from __future__ import annotations

import re
from itertools import dropwhile, pairwise
from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.model.graph import SAME_LINE, Graph
from tablemill.readers.pages.model.neighbours import LEFT, UP
from tablemill.readers.pages.page import Indexes, bounds, centres, touching
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.regions import FARTHEST_ROW
from tablemill.readers.pages.tables.spans import Cells, Cut, gathered
from tablemill.readers.pages.text.phrases import Phrases
from tablemill.text.total_words import hints_at_total

# In ems.
LAST_COLUMN = 4.0  # in from the table's right edge
ALIGNED_WITHIN = 0.2
WORD_GAP = 0.7  # within a label
WRAP_REACH = 0.9  # from a line's edge to the middle of the next
NOTES_RISE = 0.4  # the middle of a note's first line may be this far above the first label

SET_IN = 0.3  # of the table's width, for a label
MOST_LINES = 10
MOST_PHRASES = 6  # before an amount

_SIGN = re.compile(r"[^\w\s]|[A-Z]{3}|[A-Z]{1,2}\$|kr\.?|zł")  # of a currency
_AMOUNT = re.compile(r"\D{0,4}\d[\d.,' ]*\D{0,4}")
_RATE = re.compile(r"\W?[\d.,]+ ?%\W?")
_WORD = re.compile(r"[^\W\d]{2}")


class TotalLine(NamedTuple):
    label: list[int]  # phrases
    amount: list[int]


class Region(NamedTuple):
    """The phrases of a candidate table."""

    members: Indexes
    totals: tuple[TotalLine, ...] = ()


def find_totals(found: list[Indexes], phrases: Phrases, graph: Graph) -> list[Region]:
    """Each table takes its totals from whichever region has them, and gives up the text beside them."""
    regions, waiting = [], sorted(found, key=lambda members: -phrases.boxes[members, 1].min())
    while waiting:
        members = waiting.pop()
        regions.append(region := _with_own_totals(members, phrases, graph))
        if region.totals:
            rests = [*waiting, np.setdiff1d(members, region.members)]
            waiting = [rest for each in rests if len(rest := np.setdiff1d(each, phrases_of(region.totals)))]
    return regions


def phrases_of(totals: tuple[TotalLine, ...]) -> Indexes:
    return np.array([phrase for line in totals for phrase in line.label + line.amount], np.intp)


def _with_own_totals(members: Indexes, phrases: Phrases, graph: Graph) -> Region:
    totals = _last_lines(members, phrases, graph)
    if not totals or _continues_column(totals[0].label[0], phrases, graph):
        return Region(members)
    _add_wrapped(totals, phrases, graph.em)
    own, middles = phrases_of(totals), centres(phrases.boxes)[:, 1]
    is_item = middles[members] < phrases.boxes[own, 1].min() - NOTES_RISE * graph.em
    beside = np.setdiff1d(members[~is_item], own)
    in_line = abs(middles[beside, None] - middles[own]).min(axis=1) < SAME_LINE / 2 * graph.em
    if not is_item.any() or (len(beside) and in_line.all()):  # then they are whole rows
        return Region(members)
    return Region(members[is_item], totals)


def _last_lines(members: Indexes, phrases: Phrases, graph: Graph) -> tuple[TotalLine, ...]:
    """Those that end the table's last column, or come next under it."""
    (left, top, right, _), em = bounds(phrases.boxes_of(members)).tolist(), graph.em
    lefts, tops, rights, bottoms = phrases.boxes.T
    lane = ((rights > right - LAST_COLUMN * em) & (lefts < right + 2 * em) & (tops >= top)).nonzero()[0]
    lane = lane[tops[lane].argsort()]
    column = [phrase for phrase in lane.tolist() if not _SIGN.fullmatch(phrases.texts[phrase])]
    own, set_in = set(members.tolist()), left + SET_IN * (right - left)
    start = end = max((place + 1 for place, phrase in enumerate(column) if phrase in own), default=0)
    lines: list[TotalLine] = []
    while start > max(end - MOST_LINES, 1) and (line := _line(column[start - 1], phrases, graph, set_in)):
        lines.insert(0, line)
        start -= 1
    if start and (len(lines) == MOST_LINES or not _AMOUNT.fullmatch(phrases.texts[column[start - 1]])):
        lines = list(dropwhile(lambda line: not _names_total(line, phrases), lines))  # items look the same
    for above, phrase in pairwise(column[end - 1 : end + MOST_LINES] if end else ()):
        is_far = bool(lines) and tops[phrase] - bottoms[above] > FARTHEST_ROW * em
        if is_far or not (line := _line(phrase, phrases, graph, set_in)):
            break
        lines.append(line)
    return tuple(lines) if any(_names_total(line, phrases) for line in lines) else ()


def _line(figure: int, phrases: Phrases, graph: Graph, set_in: float) -> TotalLine | None:
    """Before the amount may stand its currency, and before that a rate."""
    texts, boxes, before = phrases.texts, phrases.boxes, list[int]()
    if not _AMOUNT.fullmatch(texts[figure]):
        return None
    phrase = graph.neighbours.item(LEFT, figure)
    while phrase >= 0 and boxes[phrase, 0] > set_in and len(before) < MOST_PHRASES:
        before.append(phrase)
        phrase = graph.neighbours.item(LEFT, phrase)
    amount = [figure, before.pop(0)] if len(before) > 1 and _SIGN.fullmatch(texts[before[0]]) else [figure]
    rate = [before.pop(0)] if len(before) > 1 and _RATE.fullmatch(texts[before[0]]) else []
    if not before or not _WORD.search(texts[before[0]]) or _is_sum_of_money(texts[before[0]]):
        return None
    label = before[:1]
    for phrase in before[1:]:
        if boxes[label[0], 0] - boxes[phrase, 2] < WORD_GAP * graph.em:
            label.insert(0, phrase)
    return TotalLine(label + rate, amount)


def _is_sum_of_money(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text)) and not text.endswith("%")


def _add_wrapped(totals: tuple[TotalLine, ...], phrases: Phrases, em: float) -> None:
    """Other text in the block is the rest of a label or of an amount."""
    own, middles = phrases_of(totals), centres(phrases.boxes)[:, 1]
    block, reach = bounds(phrases.boxes_of(own)), WRAP_REACH * phrases.sizes
    near = touching(phrases.boxes, block, WORD_GAP * em) & (middles > block[1]) & (middles < block[3] + reach)
    others = np.setdiff1d((near & (phrases.boxes[:, 0] > block[0] - LAST_COLUMN * em)).nonzero()[0], own)
    if any(_is_sum_of_money(phrases.texts[phrase]) for phrase in others.tolist()):
        return
    figures = middles[[line.amount[0] for line in totals]]
    amounts_begin = min(phrases.boxes[line.amount, 0].min() for line in totals)
    for phrase in others.tolist():
        line = totals[max(figures.searchsorted(middles[phrase] + reach[phrase]) - 1, 0)]
        is_sign = _SIGN.fullmatch(phrases.texts[phrase]) and phrases.boxes[phrase, 2] > amounts_begin
        (line.amount if is_sign else line.label).append(phrase)


def _names_total(line: TotalLine, phrases: Phrases) -> bool:
    return hints_at_total(phrases.line(line.label))


def _continues_column(label: int, phrases: Phrases, graph: Graph) -> bool:
    """Whether a label is in line with words above it, as an ordinary cell is."""
    above = graph.neighbours[UP][label]
    if above < 0 or _AMOUNT.fullmatch(phrases.texts[above]):
        return False
    left, _, right, _ = (phrases.boxes[label] - phrases.boxes[above]).tolist()
    return min(abs(left), abs(right), abs(left + right) / 2) < ALIGNED_WITHIN * graph.em


def add_totals(items: Cut, totals: tuple[TotalLine, ...], phrases: Phrases) -> Cut:
    """A row for each total, in the columns of the items. `phrases` are the totals' own."""
    owners = np.arange(2 * len(totals)).repeat([len(part) for line in totals for part in line])
    members, starts, _, boxes, lines = gathered(phrases, owners, items.em)
    count, first_row, last = len(items.cells.members), len(items.rows.starts), len(items.columns.starts) - 1
    _, tops, rights, bottoms = boxes[::2].T
    column = min(int(items.columns.cuts[1:-1].searchsorted(rights.min())), last - 1)
    slots = np.array([(first_row + row, at) for row in range(len(totals)) for at in (column, last)])
    added = Cells(members + count, starts + count, np.hstack([slots, slots]), boxes, lines + count)
    places = slots[owners].T
    rows = Bands(places[0], places[0], tops, bottoms, bottoms, np.zeros(len(totals), bool))
    columns = items.columns._replace(
        first=np.append(items.columns.first, places[1]), last=np.append(items.columns.last, places[1])
    )
    return items._replace(
        cells=Cells._make(map(np.concatenate, zip(items.cells, added, strict=True))),
        rows=Bands._make(map(np.concatenate, zip(items.rows, rows, strict=True))),
        columns=columns,
    )
