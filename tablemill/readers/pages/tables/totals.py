"""An invoice's totals: lines of a label and an amount, under the last column of its items.

They are often a block of their own, far below or with notes beside it, so their place shows what the
networks cannot see.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.model.graph import SAME_LINE, Graph
from tablemill.readers.pages.model.neighbours import LEFT, UP
from tablemill.readers.pages.page import Indexes, bounds, centres, touching
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.tables.regions import FARTHEST_ROW
from tablemill.readers.pages.tables.spans import Cells, Cut, gathered
from tablemill.readers.pages.tables.split_rows import is_figure
from tablemill.readers.pages.text.phrases import Phrases
from tablemill.text.total_words import hints_at_total

# In ems.
LAST_COLUMN = 4.0  # in from the table's right edge
ALIGNED_WITHIN = 0.2
LABEL_GAP = 0.7
NOTES_RISE = 0.4  # the middle of a note's first line may be this far above the first label

SET_IN = 0.3  # of the table's width, for a label
LONGEST_SIGN = 3  # characters of a currency's sign or code
MOST_LINES = 10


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
    _complete_labels(totals, phrases, graph.em)
    tops, middles = phrases.boxes[:, 1], centres(phrases.boxes)[:, 1]
    is_item = middles[members] < tops[totals[0].label[0]] - NOTES_RISE * graph.em
    own = phrases_of(totals)
    beside = np.setdiff1d(members[~is_item], own)
    in_line = abs(middles[beside, None] - middles[own]).min(axis=1) < SAME_LINE / 2 * graph.em
    if not is_item.any() or (len(beside) and in_line.all()):  # then they are whole rows
        return Region(members)
    return Region(members[is_item], totals)


def _last_lines(members: Indexes, phrases: Phrases, graph: Graph) -> tuple[TotalLine, ...]:
    """The lines that end the table's last column, or that come next under it."""
    (left, top, right, _), em = bounds(phrases.boxes_of(members)).tolist(), graph.em
    lefts, tops, rights, bottoms = phrases.boxes.T
    lane = ((rights > right - LAST_COLUMN * em) & (lefts < right + em) & (tops >= top)).nonzero()[0]
    column, own = lane[tops[lane].argsort(kind="stable")].tolist(), set(members.tolist())
    end = 1 + max(place for place, phrase in enumerate(column) if phrase in own)
    start, set_in = max(end - MOST_LINES, 1), left + SET_IN * (right - left)
    lines: list[TotalLine] = []
    for place in range(start, min(end + MOST_LINES, len(column))):
        line = _line(column[place], phrases, graph, set_in)
        is_far = bool(lines) and tops[column[place]] - bottoms[column[place - 1]] > FARTHEST_ROW * em
        if place >= end and (is_far or not line):
            break
        if not line:
            lines = []
        elif lines or place >= end or _names_total(line, phrases):
            lines.append(line)
    return tuple(lines) if any(_names_total(line, phrases) for line in lines) else ()


def _line(figure: int, phrases: Phrases, graph: Graph, set_in: float) -> TotalLine | None:
    """Before the amount may stand its currency, and before that a rate."""
    texts, before = phrases.texts, graph.neighbours[LEFT]
    label, amount, phrase = [], [figure], before.item(figure)
    if not is_figure(texts[figure]) or phrase < 0:
        return None
    is_sign = len(texts[phrase]) <= LONGEST_SIGN and not is_figure(texts[phrase])
    if is_sign and before[phrase] >= 0 and phrases.boxes[before[phrase], 0] > set_in:
        amount, phrase = [phrase, figure], before.item(phrase)
    if texts[phrase].endswith("%") and is_figure(texts[phrase]):
        label, phrase = [phrase], before.item(phrase)
    if phrase < 0 or is_figure(texts[phrase]) or phrases.boxes[phrase, 0] < set_in:
        return None
    return TotalLine([phrase, *label], amount)


def _complete_labels(totals: tuple[TotalLine, ...], phrases: Phrases, em: float) -> None:
    """Text that touches the block is the rest of a label that wraps, or that has a wide space in it."""
    own, middles = phrases_of(totals), centres(phrases.boxes)[:, 1]
    box = bounds(phrases.boxes_of(own))
    near = touching(phrases.boxes, box, LABEL_GAP * em) & (middles > box[1])
    heights = middles[[line.amount[-1] for line in totals]]
    for phrase in np.setdiff1d(near.nonzero()[0], own).tolist():
        distances = abs(heights - middles[phrase])
        if distances.min() < em and phrases.boxes[phrase, 0] > box[0] - LAST_COLUMN * em:
            totals[distances.argmin()].label.append(phrase)


def _names_total(line: TotalLine, phrases: Phrases) -> bool:
    return hints_at_total(phrases.texts[line.label[0]])


def _continues_column(label: int, phrases: Phrases, graph: Graph) -> bool:
    """Whether a label is in line with words above it, as an ordinary cell is."""
    above = graph.neighbours[UP][label]
    if above < 0 or is_figure(phrases.texts[above]):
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
        cells=Cells(*map(np.concatenate, zip(items.cells, added, strict=True))),
        rows=Bands(*map(np.concatenate, zip(items.rows, rows, strict=True))),
        columns=columns,
    )
