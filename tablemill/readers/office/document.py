"""Tables, and the text around them, as HTML. Text far from any table is never read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice, takewhile
from typing import Any, NamedTuple

from tablemill.core.errors import Reason
from tablemill.core.limits import MAX_ELEMENTS, check_count
from tablemill.readers.office.text import Paragraph

# Kinds of block. A heading's kind is its level, from 1.
TEXT, TABLE, CAPTION, NOTE = 0, -1, -2, -3
LINES_ABOVE, LINES_BELOW = 5, 12  # that may lead into a table, or be its notes
SLIVER_POINTS = 8  # a narrower column is only the difference between two rows' ragged edges

_TABLE_NUMBER = re.compile(r"<table data-number=(\d+)")
_NAMES_A_FIGURE = re.compile(
    r"(?:<[^>]*>)*\s*(?:fig|abb|chart|graph|gráf|illustr|photo|imag|图|図|рис)", re.I
)
_LEFT_OUT = {
    "row": ("hidden", "hidden rows"),
    "text": ("hidden", "runs of hidden text"),
    "slide": ("hidden", "hidden slides"),
    "shape": ("hidden", "hidden shapes"),
    "deletion": ("tracked_changes", "tracked deletions"),
    "object": ("embedded", "embedded workbooks and other objects"),
}


class Block(NamedTuple):
    kind: int
    element: Any


@dataclass(slots=True)
class Cell:
    column: int
    column_span: int
    content: Paragraph
    is_shaded: bool = False
    row_span: int = 1


class Row(NamedTuple):
    cells: list[Cell]  # from left to right, without those that a merge covers
    is_header: bool = False  # marked as one, or to repeat on each page


class Table(NamedTuple):
    is_declared: bool  # its author drew or marked it as a table, so it is no mere layout
    footnotes: list[str]


class Page(NamedTuple):
    html: str
    number: int = 0  # of a slide. A word processor's pages exist only once it has laid them out


Reader = Callable[[Block], Paragraph]
_Read = tuple[Paragraph, list[str]]  # with its footnotes
_Content = Callable[[int], _Read]  # of the block at a place


@dataclass(slots=True)
class Document:
    """What a format gives, and what it gathers as it reads."""

    format: str
    pages: list[Page] = field(default_factory=list)
    page_count: int | None = None
    language: str = ""
    imported: list[bytes] = field(default_factory=list)  # web pages that it holds as they were given
    losses: list[Reason] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # by a key of _LEFT_OUT
    footnotes: list[str] = field(default_factory=list)  # those referred to so far
    _tables: list[Table] = field(default_factory=list)
    _slots: int = 0

    def remarks(self) -> list[Reason]:
        counted = [(*words, self.left_out[key]) for key, words in _LEFT_OUT.items()]
        return [Reason(cause, f"{what} were left out ({count:,})") for cause, what, count in counted if count]

    def tables_in(self, html: str) -> list[Table]:
        return [self._tables[int(number)] for number in _TABLE_NUMBER.findall(html)]

    def count_slots(self, more: int) -> None:
        self._slots += more
        check_count(self._slots, MAX_ELEMENTS, "cells")

    def table(self, rows: list[Row], widths: list[float], is_ruled: bool, first_footnote: int) -> Paragraph:
        """`widths` are the columns', in points. Footnotes from `first_footnote` on were met in its cells."""
        self.count_slots(sum(row.cells[-1].column + row.cells[-1].column_span for row in rows if row.cells))
        _drop_slivers(rows, widths)
        head = len(list(takewhile(lambda row: row.is_header, rows)))
        head *= 2 * head <= len(rows)  # authors often mark every row to repeat, which then means nothing
        footnotes = list(dict.fromkeys(self.footnotes[first_footnote:]))
        self._tables.append(Table(is_ruled or head > 0, footnotes))
        return Paragraph(
            "", "", f"<table data-number={len(self._tables) - 1}>{_rows_html(rows, head)}</table>"
        )

    def body(self, blocks: Sequence[Block], read: Reader) -> str:
        """The tables, the headings above them and the paragraphs next to them."""
        content = self._memory(blocks, read)
        tables = [place for place, block in enumerate(blocks) if block.kind == TABLE]
        shown = {place for place in range(tables[-1] if tables else 0) if blocks[place].kind > TEXT}
        for place in tables:
            shown.update(islice(_beside(blocks, content, place, -1), LINES_ABOVE), [place])
            shown.update(islice(_beside(blocks, content, place, 1), LINES_BELOW))
        return self._flow(blocks, content, sorted(shown))

    def cell(self, blocks: Sequence[Block], read: Reader) -> Paragraph:
        """All the blocks of a cell or a text box."""
        if len(blocks) == 1 and not (only := read(blocks[0])).boxes:
            return only
        content = self._memory(blocks, (lambda _: only) if len(blocks) == 1 else read)
        return Paragraph(self._flow(blocks, content, range(len(blocks))), "")

    def _memory(self, blocks: Sequence[Block], read: Reader) -> _Content:
        """Reads each block once, and gives it with the footnotes that it refers to."""
        known: dict[int, _Read] = {}

        def content(place: int) -> _Read:
            if place not in known:
                before = len(self.footnotes)
                known[place] = read(blocks[place]), self.footnotes[before:]
            return known[place]

        return content

    def _flow(self, blocks: Sequence[Block], content: _Content, shown: Sequence[int]) -> str:
        captions = _captions(blocks, content)
        taken, parts = set(captions.values()), []
        for place in shown:
            if place in taken:
                parts.append(content(place)[0].boxes)
                continue
            kind, (html, attributes, boxes) = blocks[place].kind, content(place)[0]
            if place in captions and (opening := _TABLE_NUMBER.match(boxes)):
                caption, footnotes = content(captions[place])
                self._tables[int(opening[1])] = Table(
                    True, footnotes + self._tables[int(opening[1])].footnotes
                )
                boxes = f"{opening[0]}><caption>{caption.html}</caption{boxes[opening.end() :]}"
            if html:
                tag = f"h{min(kind, 6)}" if kind > TEXT else "p"
                parts.append(f"<{tag}{attributes}{' class=table-note' * (kind == NOTE)}>{html}</{tag}>")
            parts.append(boxes)
        return "".join(parts)


def _beside(blocks: Sequence[Block], content: _Content, place: int, step: int) -> Iterator[int]:
    """The paragraphs that show something, from a table up or down to the next heading or table."""
    place += step
    while 0 <= place < len(blocks) and blocks[place].kind in (TEXT, CAPTION, NOTE):
        if content(place)[0].html or content(place)[0].boxes:
            yield place
        place += step


def _captions(blocks: Sequence[Block], content: _Content) -> dict[int, int]:
    """By the place of each table, its caption's. One between two tables goes as the others do."""
    sides: list[dict[int, int]] = [{}, {}]
    for table in (place for place, block in enumerate(blocks) if block.kind == TABLE):
        for side, step in zip(sides, (-1, 1), strict=True):
            for place in islice(_beside(blocks, content, table, step), 1):
                if blocks[place].kind == CAPTION and not _NAMES_A_FIGURE.match(content(place)[0].html):
                    side[table] = place
    usual, other = sorted(sides, key=len, reverse=True)
    taken = set(usual.values())
    return {table: place for table, place in other.items() if place not in taken} | usual


def _drop_slivers(rows: list[Row], widths: list[float]) -> None:
    """Else a cell that starts a hair to the left of its heading would come under the one before."""
    slivers = {column for column, width in enumerate(widths) if 0 < width < SLIVER_POINTS}
    cells = [cell for row in rows for cell in row.cells] if slivers else []
    for cell in cells:
        if slivers.issuperset(range(cell.column, cell.column + cell.column_span)):
            slivers.discard(cell.column)
    end = max((cell.column + cell.column_span for cell in cells), default=0)
    moved = list(accumulate((column not in slivers for column in range(end)), initial=0))
    for cell in cells:
        start = moved[cell.column]
        cell.column, cell.column_span = start, moved[cell.column + cell.column_span] - start


def _rows_html(rows: list[Row], head: int) -> str:
    parts = []
    free_from: dict[int, int] = {}  # by column: the first row that no merged cell above reaches
    for number, row in enumerate(rows):
        parts.append("<tr>")
        opening, column = "<th scope=col" if number < head else "<td", 0
        for cell in row.cells:
            if cell.column < column or free_from.get(cell.column, 0) > number:
                continue
            if cell.column > column:  # as where a row starts late
                parts += ["<td>" for each in range(column, cell.column) if free_from.get(each, 0) <= number]
            column = cell.column + cell.column_span
            attributes = cell.content.attributes + " bgcolor=gray" * cell.is_shaded
            if cell.column_span > 1:
                attributes += f" colspan={cell.column_span}"
            if cell.row_span > 1:
                attributes += f" rowspan={cell.row_span}"
                free_from.update(dict.fromkeys(range(cell.column, column), number + cell.row_span))
            parts.append(f"{opening}{attributes}>{cell.content.html}")
    return "".join(parts)
