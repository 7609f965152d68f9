"""The text around a table: its caption, context and notes, and what parts it from the page's ends."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, dropwhile, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from tablemill.core.grid import BOLD
from tablemill.readers.pages.page import Flags, Floats, clusters, middle
from tablemill.readers.pages.tables.regions import MARGIN
from tablemill.readers.pages.text.cell_text import finished, joined
from tablemill.readers.pages.text.keywords import FIGURE_CAPTION, MENTION, NOTE, TABLE_CAPTION
from tablemill.readers.pages.text.phrases import Phrases
from tablemill.text.sentences import DATED, leading_sentence
from tablemill.text.unit_words import STATES_UNITS

# In ems.
CAPTION_REACH = 4.0  # from the table
NOTE_REACH = 2.5
LINE_GAP = 0.7  # the most between lines of one paragraph
CAPTION_GAP = 1.5  # between a caption's number, its title and its line of units
SIDE_GAP = 1.3  # a line is followed past the table's sides over gaps up to this

MAX_CAPTION_LINES = 6
MAX_NOTE_LINES = 20
MAX_CONTEXT_LINES = 16
MAX_HEADING_WORDS = 16

_LEADS_IN = re.compile(r"[:：]$|^[(（].*[)）]$")
_BRACKETED = re.compile(r"[(\[（].*[)\]）]")


class Line(NamedTuple):
    text: str
    gap: float  # in ems, from the table or from the line nearer to it
    size: float  # against the table's own text
    bold: bool
    in_margin: bool


class Surroundings(NamedTuple):
    caption: str = ""
    heading: str = ""
    notes: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    lines_above: tuple[str, ...] = ()  # of other text between the table and the margin, nearest first
    lines_below: tuple[str, ...] = ()
    dated_lines: tuple[str, ...] = ()


def find_surroundings(phrases: Phrases, free: Flags, box: Floats, em: float, page: Floats) -> Surroundings:
    """`free` marks the phrases that are in no table. `page` is the page's box."""
    above = list(islice(_lines(phrases, free, box, em, page, -1), MAX_CONTEXT_LINES))
    below = list(islice(_lines(phrases, free, box, em, page, 1), MAX_NOTE_LINES))
    caption, trailing = _caption_above(above[:MAX_CAPTION_LINES]), _caption_below(below)
    if trailing and _depth(trailing) + trailing[0].gap > _next_table(phrases, free, box, em, 1):
        trailing = []  # it is nearer the next table
    if caption and trailing:  # between tables that have theirs below, it is the one before's
        caption, trailing = ([], trailing) if trailing[0].gap < caption[-1].gap else (caption, [])
    small = max(0.95, min(1.02, 0.92 * middle(phrases.sizes) / em))
    notes = _notes(below[len(trailing) :], small)
    if notes and notes[-1][-1].text.endswith(":"):  # it leads into what follows
        notes.pop()
    if not notes and below and below[0].gap < NOTE_REACH and STATES_UNITS.fullmatch(below[0].text):
        is_nearer = 2 * below[0].gap + CAPTION_REACH < _next_table(phrases, free, box, em, 1)
        notes = [below[:1]] * is_nearer
    depths = accumulate(line.gap + line.size for line in above)
    reach = _next_table(phrases, free, box, em, -1)
    own = [line for line, depth in zip(above, depths, strict=True) if depth < reach + 1]
    heading = [] if caption or trailing else _heading(own)
    return Surroundings(
        _text(caption or trailing),
        _text(heading),
        tuple(map(_text, notes)),
        _context(own[len(caption) :], not caption),
        tuple(line.text for line in above[len(caption) :] if not line.in_margin),
        tuple(line.text for line in below[len(trailing) + sum(map(len, notes)) :] if not line.in_margin),
        tuple(line.text for line in above if DATED.search(line.text)),
    )


def picture_caption(phrases: Phrases, box: Floats, em: float, page: Floats) -> str:
    """The table's caption that a picture has, or "". With no table in sight, it must be beyond doubt."""
    free = np.ones(len(phrases), bool)
    above, below = (
        list(islice(_lines(phrases, free, box, em, page, way), MAX_CAPTION_LINES + 1)) for way in (-1, 1)
    )
    if any(line.gap < CAPTION_REACH and FIGURE_CAPTION.match(line.text) for line in above[:1] + below[:1]):
        return ""
    caption = _caption_above(above[:MAX_CAPTION_LINES])
    if 0 < len(caption) < len(above) and above[len(caption)].gap <= LINE_GAP:  # it is in a paragraph of prose
        caption = []
    text = _text(caption or _caption_below(below))
    return "" if MENTION.match(text) else text


def _depth(lines: list[Line]) -> float:
    return sum(line.gap + line.size for line in lines)


def _next_table(phrases: Phrases, free: Flags, box: Floats, em: float, way: int) -> float:
    """The distance in ems up (-1) or down (1) to another table."""
    left, top, right, bottom = phrases.boxes.T
    distances = top - box[3] if way > 0 else box[1] - bottom
    return (
        float(distances[~free & (distances > 0) & (left <= box[2]) & (right >= box[0])].min(initial=np.inf))
        / em
    )


def _text(lines: list[Line]) -> str:
    text, marks = finished(joined([line.text for line in lines]))
    return f"{marks} {text}" if marks and lines[0].text[0] < " " else text


def _lines(phrases: Phrases, free: Flags, box: Floats, em: float, page: Floats, way: int) -> Iterator[Line]:
    """The lines above (-1) or below (1) a table, nearest first."""
    left, top, right, bottom = phrases.boxes.T
    distances = top - box[3] if way > 0 else box[1] - bottom
    chosen = (free & (distances > -em / 2) & (phrases.turns == 0)).nonzero()[0]
    lines = clusters(distances[chosen], em / 3)
    order = np.lexsort((left[chosen], lines))
    chosen, lines = chosen[order], lines[order]
    items = zip(*(values.tolist() for values in (lines, chosen, left[chosen], right[chosen])), strict=True)
    (table_left, _, table_right, _), (_, page_top, _, page_bottom) = box.tolist(), page.tolist()
    margin, reached = MARGIN * (page_bottom - page_top), 0.0
    for _, line in groupby(items, itemgetter(0)):
        if own := _over_table(line, table_left - em, table_right, SIDE_GAP * em):
            distance, size = distances.item(own[0]), phrases.sizes.item(own[0])
            in_margin = not page_top + margin < top.item(own[0]) + size / 2 < page_bottom - margin
            bold = bool(phrases.looks.item(own[0]) & BOLD)
            yield Line(phrases.line(own), (distance - reached) / em, size / em, bold, in_margin)
            reached = distance + size


def _over_table(
    line: Iterable[tuple[int, int, float, float]], left: float, right: float, gap: float
) -> list[int]:
    """The phrases of those stretches of a line that reach between `left` and `right`.

    Each comes as its line, its index and its two ends, in order from the left.
    """
    own: list[int] = []
    reached = -np.inf
    for _, index, start, end in line:
        if start - reached > gap:
            if reached <= left:
                own = []
            if start >= right:
                return own
        own.append(index)
        reached = end
    return own if reached > left else []


def _caption_above(lines: list[Line]) -> list[Line]:
    for index, line in enumerate(lines):
        if line.gap > (CAPTION_GAP if index else CAPTION_REACH):
            break
        if TABLE_CAPTION.match(line.text):
            return lines[index::-1]
    return []


def _paragraph(lines: list[Line]) -> list[Line]:
    """The first line, with those that run on from it."""
    for index, line in enumerate(lines[1:], 1):
        if line.gap > LINE_GAP or abs(line.size - lines[0].size) > 0.08 or NOTE.match(line.text):
            return lines[:index]
    return lines


def _caption_below(lines: list[Line]) -> list[Line]:
    found = lines and lines[0].gap < CAPTION_REACH and TABLE_CAPTION.match(lines[0].text)
    return _paragraph(lines[:MAX_CAPTION_LINES]) if found else []


def _notes(lines: list[Line], small: float) -> list[list[Line]]:
    """Paragraphs close below that open as notes do, or are in print smaller than `small`."""
    notes: list[list[Line]] = []
    while lines and lines[0].gap < NOTE_REACH:
        first, rest = lines[0], lines[len(_paragraph(lines)) :]
        before_note = bool(rest) and rest[0].gap < LINE_GAP and first.gap < 1 and NOTE.match(rest[0].text)
        if TABLE_CAPTION.match(first.text) or FIGURE_CAPTION.match(first.text):
            break
        if not (NOTE.match(first.text) or before_note or (first.size < small and not first.in_margin)):
            break
        notes.append(_paragraph(lines))
        lines = lines[len(notes[-1]) :]
    return notes


def _heading(lines: list[Line]) -> list[Line]:
    """The nearest short paragraph that is bold or large."""
    for index, line in enumerate(lines[:3]):
        if line.gap > CAPTION_REACH:
            break
        if _stands_out(line) and not _BRACKETED.fullmatch(line.text):
            heading = [other for other in _paragraph(lines[index:]) if other.bold == line.bold][:2]
            return heading[::-1] if len(line.text.split()) <= MAX_HEADING_WORDS else []
    return []


def _stands_out(line: Line) -> bool:
    return line.bold or line.size > 1.15


def context_at_foot(phrases: Phrases, box: Floats, em: float, page: Floats) -> tuple[str, ...]:
    """For a table that opens the next page, in `box`: what leads into it from the foot of this one."""
    foot = np.array([box[0], page[3], box[2], page[3]])
    found = _lines(phrases, np.ones(len(phrases), bool), foot, em, page, -1)
    lines = list(islice(dropwhile(_is_running_foot, found), MAX_CONTEXT_LINES))
    if not lines or not _LEADS_IN.search(lines[0].text):
        return ()
    return _context([lines[0]._replace(gap=0), *lines[1:]], True)


def _is_running_foot(line: Line) -> bool:
    return line.in_margin and not _LEADS_IN.search(line.text)


def _context(lines: list[Line], wants_lead: bool) -> tuple[str, ...]:
    """Headings, outermost first, and what leads into the table. The lines come nearest first."""
    found: list[str] = []
    size, adjoining = 0.0, True  # only titles have stood between it and the table
    for index, block in enumerate(_blocks(lines)):
        line, text = block[0], _text(block[::-1])
        adjoining &= line.gap < CAPTION_REACH
        short = len(text.split()) <= MAX_HEADING_WORDS and not text.endswith(".")
        if short and (_stands_out(line) or text.isupper()):
            if adjoining or line.size > size + 0.05:  # else it heads an earlier section
                found.append(text)
            size = max(size, line.size)
        elif adjoining and (_BRACKETED.fullmatch(text) or (short and index == 0 and not line.in_margin)):
            found.append(text)
        else:
            if adjoining and wants_lead and (index == 0 or (index == 1 and _LEADS_IN.search(text))):
                found.append(leading_sentence(text))
            adjoining = False
    return tuple(filter(None, reversed(found)))


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Paragraphs, each with its last line first. A line in brackets stands alone."""
    block: list[Line] = []
    for line in lines:
        if block and (
            line.gap > LINE_GAP
            or abs(line.size - block[0].size) > 0.08
            or line.bold != block[0].bold
            or (_BRACKETED.fullmatch(block[-1].text) and _stands_out(line))
        ):
            yield block
            block = []
        block.append(line)
    if block:
        yield block
