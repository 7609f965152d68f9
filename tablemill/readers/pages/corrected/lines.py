"""A page's lines of text, as the columns of a table see them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tablemill.core.layouts import LineKind
from tablemill.readers.pages.corrected.cutting import crossed_words
from tablemill.readers.pages.corrected.page_text import PageText
from tablemill.readers.pages.page import Indexes, View, centres, clusters

# In ems.
SAME_LINE = 0.3
RUNNING_GAP = 0.45  # words that are closer read as one text

OPENING_WORDS = 3  # by which a line is known again


@dataclass(frozen=True, slots=True)
class Line:
    words: Indexes  # from the left
    y: float  # of its middle
    opening: str
    table: int  # the one that was found unaided around it, or -1
    row: int  # in that table
    kind: LineKind
    running: tuple[int, ...]  # the cuts over which its text runs on
    crossed: tuple[int, ...]  # those that run through one of its words


def words_by_line(text: PageText, view: View, left: float, right: float) -> list[Indexes]:
    x, y = centres(view.of(text.boxes)).T
    words = np.flatnonzero((x > left) & (x < right) & (text.words.turns == view.turn))
    if not len(words):
        return []
    numbers = clusters(y[words], SAME_LINE * text.em(words))
    order = np.lexsort((x[words], numbers))
    return np.split(words[order], np.flatnonzero(np.diff(numbers[order])) + 1)


def lines_of(text: PageText, view: View, xs: Sequence[float], em: float) -> list[Line]:
    """All those between the first and the last of the cuts `xs`, from the top of the page."""
    boxes, rules = view.of(text.boxes), text.drawing.seen(view).levels
    rule_ys = rules[np.minimum(rules[:, 2], xs[-1]) - np.maximum(rules[:, 0], xs[0]) > 2 * em, 1]
    lines: list[Line] = []
    for words in words_by_line(text, view, xs[0], xs[-1]):
        own, texts = boxes[words], [text.texts[word] for word in words.tolist()]
        columns = (np.searchsorted(xs, centres(own)[:, 0]) - 1).tolist()
        y, pattern = float(np.median(centres(own)[:, 1])), _pattern(texts, columns, len(xs) - 1)
        above, above_y = (lines[-1].kind.pattern, lines[-1].y) if lines else (" " * len(pattern), 0.0)
        is_ruled = bool(((rule_ys > above_y) & (rule_ys < y)).any())
        crossed = np.flatnonzero(crossed_words(own, xs[1:-1], em).any(axis=0)) + 1
        running = {
            cut
            for (one, other), gap in zip(pairwise(columns), own[1:, 0] - own[:-1, 2], strict=True)
            if gap < RUNNING_GAP * em
            for cut in range(one + 1, other + 1)
        }
        table, row = max(map(tuple, text.found_rows[words].tolist()))
        unaided = ""
        if lines and lines[-1].table == table >= 0:
            unaided = "continues" if lines[-1].row == row else "opens"
        kind = LineKind(pattern, above, round((y - above_y) / em, 1), is_ruled, unaided)
        opening = " ".join(texts[:OPENING_WORDS])
        lines.append(
            Line(
                words,
                y,
                opening,
                table,
                row,
                kind,
                tuple(running.union(crossed.tolist())),
                tuple(crossed.tolist()),
            )
        )
    return lines


def distance(one: LineKind, other: LineKind) -> float:
    """A column that is filled in only one counts 1, and so does a third of a line's height in the gap."""
    return (
        _unlike(one.pattern, other.pattern)
        + _unlike(one.above, other.above) / 2
        + 3 * min(abs(one.gap - other.gap), 1)
        + 3 * (one.ruled != other.ruled)
        + 2 * (one.unaided != other.unaided)
    )


def _unlike(one: str, other: str) -> float:
    return sum(1 if " " in (a, b) else 0.5 for a, b in zip(one, other, strict=True) if a != b)


def _pattern(texts: list[str], columns: list[int], count: int) -> str:
    """A column's first word says what it holds."""
    first = dict(zip(columns[::-1], texts[::-1], strict=True))
    return "".join(
        " " if column not in first else "0" if _is_figure(first[column]) else "a" for column in range(count)
    )


def _is_figure(word: str) -> bool:
    return word[0] == "0" or not any(map(str.isalpha, word))
