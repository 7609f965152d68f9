"""From a corrected table to the templates that will find it in the next file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tablemill.core.layouts import Ruling, Template
from tablemill.readers.pages.corrected.cutting import cell_ranges, slots_of_words, view_of
from tablemill.readers.pages.corrected.lines import Line, lines_of
from tablemill.readers.pages.corrected.page_text import PageText
from tablemill.readers.pages.page import Indexes, centres

TELLING_WORDS = 3  # a head with fewer may be that of any table
MOST_WORDS = 60
MOST_KINDS = 200


class _Part(NamedTuple):
    text: PageText
    ruling: Ruling
    words: Indexes
    lines: list[Line]
    rows: list[int]  # of each line
    below: list[Line]


def templates_of(
    texts: Mapping[int, PageText], rulings: Sequence[Ruling], head_rows: int, runs_on: bool | None
) -> tuple[Template, ...]:
    """One for each of the parts on the table's first page. Its other pages add to what they know."""
    parts = [part for ruling in rulings if (part := _part(texts[ruling.page], ruling))]
    later = [part for part in parts if part.ruling.page != parts[0].ruling.page]
    return tuple(
        replace(
            _template(
                part, [other for other in later if len(other.ruling.xs) == len(part.ruling.xs)], head_rows
            ),
            joins_previous=place > 0,
            runs_on=bool(later) or runs_on,
        )
        for place, part in enumerate(parts[: len(parts) - len(later)])
    )


def template_of_dropped(text: PageText, ruling: Ruling) -> Template:
    words, _, _ = slots_of_words(text, ruling)
    spelt = tuple(dict.fromkeys(text.texts[word] for word in words.tolist()))
    return Template(text.page.width, ruling.turn, (ruling.xs[0], ruling.xs[-1]), words=spelt, dropped=True)


def _part(text: PageText, ruling: Ruling) -> _Part | None:
    words, _, _ = slots_of_words(text, ruling)
    lines = lines_of(text, view_of(ruling), ruling.xs, text.em(words)) if len(words) else []
    own = [line for line in lines if ruling.ys[0] < line.y <= ruling.ys[-1]]
    rows = (np.searchsorted(ruling.ys, [line.y for line in own]) - 1).tolist()
    below = [line for line in lines if line.y > ruling.ys[-1]]
    return _Part(text, ruling, words, own, rows, below) if own else None


def _template(part: _Part, later: list[_Part], head_rows: int) -> Template:
    text, ruling, parts = part.text, part.ruling, [part, *later]
    rows = sorted(set(part.rows))  # but for those with no text
    head = [rows.index(row) for row in part.rows if row in rows[:head_rows]] or [0]
    anchor_line = max(range(len(head)), key=lambda line: len(_lettered(text, part.lines[line].words)))
    anchor = part.lines[anchor_line].words
    places = centres(view_of(ruling).of(text.boxes[anchor]))[:, 0].round(1).tolist()
    spans = {tuple(each) for each in cell_ranges(ruling)[rows[:head_rows]].reshape(-1, 4).tolist()}
    kinds = {
        (line.kind, row != row_above): None
        for each in parts
        for line, row, row_above in zip(each.lines[1:], each.rows[1:], each.rows, strict=False)
        if each is not part or row not in rows[:head_rows]
    }
    inner = {line.opening for each in parts for line in each.lines}
    says_enough = head_rows and len(_lettered(text, anchor)) >= TELLING_WORDS
    return Template(
        page_width=text.page.width,
        turn=ruling.turn,
        xs=ruling.xs,
        anchor=tuple(zip([text.texts[word] for word in anchor.tolist()], places, strict=True)),
        head=tuple(head) if head_rows else (),
        anchor_line=anchor_line,
        head_spans=tuple(
            (int(np.searchsorted(rows, top)), left, int(np.searchsorted(rows, bottom)), right)
            for top, left, bottom, right in sorted(spans)
            if (top, left) != (bottom, right)
        ),
        opening=tuple(kind for kind, opens in kinds if opens)[:MOST_KINDS],
        continuing=tuple(kind for kind, opens in kinds if not opens)[:MOST_KINDS],
        firm_cuts=tuple(sorted({cut for each in parts for cut in _firm_cuts(each)})),
        followers=tuple(sorted({line.opening for each in parts for line in each.below[:1]} - inner)),
        repeats_head=any(line.opening == part.lines[anchor_line].opening for line in part.lines[len(head) :]),
        words=() if says_enough else _lettered(text, part.words)[:MOST_WORDS],
    )


def _lettered(text: PageText, words: Indexes) -> tuple[str, ...]:
    spelt = (text.texts[word] for word in words.tolist())
    return tuple(dict.fromkeys(word for word in spelt if any(map(str.isalpha, word))))


def _firm_cuts(part: _Part) -> set[int]:
    ranges = cell_ranges(part.ruling)
    return {
        cut
        for line, row in zip(part.lines, part.rows, strict=True)
        for cut in line.running
        if ranges[row, cut, 1] == cut
    }
