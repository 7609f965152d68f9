"""Where on a page a template fits, and the ruling that it gives there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from tablemill.core.layouts import Rect, Ruling, Template
from tablemill.readers.pages.corrected.cutting import crossed_words
from tablemill.readers.pages.corrected.lines import Line, distance, lines_of, words_by_line
from tablemill.readers.pages.corrected.page_text import PageText
from tablemill.readers.pages.corrected.tracing import MARGIN
from tablemill.readers.pages.page import View, bounds, centres

SAME_HEAD = 0.6  # of its words; the others may name the month
SAME_WORDS = 0.5
KNOWN_LINES = 0.5  # of a body's lines, which must be of a kind that the example has
GREATEST_SHIFT = 0.1  # of the page's width: margins differ between facing pages, and between scans

# In ems.
GREATEST_DRIFT = 3.0  # of a column against the others, where its width follows its content
NUDGES = sorted(np.arange(-1.5, 1.6, 0.25).tolist(), key=abs)  # by which a cut may get clear of the words
OVERHANG = 3.0  # of the text, past the edges of the example's table


class Head(NamedTuple):
    """A line that reads as a template's anchor."""

    template: Template
    view: View
    y: float
    xs: tuple[float, ...]  # the template's cuts, moved as its words have
    em: float
    fit: tuple[float, float]  # the greater the better


def heads_of(template: Template, text: PageText) -> Iterator[Head]:
    view, reach = View(template.turn, text.right_to_left), GREATEST_SHIFT * text.page.width
    middles = centres(view.of(text.boxes))
    wanted = {word for word, _ in template.anchor}
    for words in words_by_line(text, view, template.xs[0] - reach, template.xs[-1] + reach):
        seen = [(text.texts[word], middles[word, 0]) for word in words.tolist()]
        if len(wanted.intersection(word for word, _ in seen)) < SAME_HEAD * len(wanted):
            continue
        em = text.em(words)
        shift = float(np.median([new - old for old, new in _paired(template, seen, 0, reach)] or [0]))
        pairs = np.array(_paired(template, seen, shift, GREATEST_DRIFT * em)).reshape(-1, 2)
        among = sum(template.xs[0] < x - shift < template.xs[-1] for _, x in seen)
        if len(pairs) and (share := len(pairs) / max(len(template.anchor), among)) >= SAME_HEAD:
            moves = pairs[:, 1] - pairs[:, 0]
            xs = np.sort(template.xs + np.interp(template.xs, pairs[:, 0], moves))
            y = float(np.median(middles[words, 1]))
            yield Head(template, view, y, tuple(xs.tolist()), em, (share, -round(abs(moves).mean() / em, 1)))


def _paired(
    template: Template, seen: list[tuple[str, float]], shift: float, reach: float
) -> list[tuple[float, float]]:
    """The old and new x of each of the anchor's words that is within reach of its place."""
    pairs = []
    for word, old in template.anchor:
        near = [(abs(new - old - shift), new) for other, new in seen if other == word]
        if near and min(near)[0] < reach:
            pairs.append((old, min(near)[1]))
    return pairs


@dataclass
class Fitting:
    """A template laid over a page, at a head on that page or on the one before."""

    head: Head
    text: PageText

    def __post_init__(self) -> None:
        head, template = self.head, self.head.template
        self.xs = (head.xs[0] - OVERHANG * head.em, *head.xs[1:-1], head.xs[-1] + OVERHANG * head.em)
        self.lines = lines_of(self.text, head.view, self.xs, head.em)
        self.kinds = template.opening + template.continuing
        self.patterns = {_filled(kind.pattern) for kind in self.kinds}
        self.widest_gap = max((kind.gap for kind in self.kinds), default=2.0)

    def from_head(self, limit: float) -> Ruling | None:
        """`limit` is the y at which another table begins."""
        template = self.head.template
        anchor = int(np.argmin([abs(line.y - self.head.y) for line in self.lines] or [0]))
        start = anchor - template.anchor_line
        end = start + max(len(template.head), 1)
        if start < 0 or end > len(self.lines):
            return None
        ruling, lines = self._ruling(start, template.head, limit)
        spelt = {self.text.texts[word] for line in lines for word in line.words.tolist()}
        has_words = len(spelt.intersection(template.words)) >= SAME_WORDS * len(template.words)
        body = lines[len(template.head) :]
        known = sum(map(self._is_known, body))
        return ruling if has_words and known >= max(1, KNOWN_LINES * len(body)) else None

    def without_head(self, limit: float) -> Ruling | None:
        """The rest of a table from the page before, if this page's first rows have no head above them."""
        for start, line in enumerate(self.lines):
            pattern = line.kind.pattern
            is_full = len(pattern.replace(" ", "")) >= min(3, len(pattern)) and "0" in pattern
            if is_full and not line.crossed and any(pattern == kind.pattern for kind in self.kinds):
                return self._ruling(start, (), limit)[0] if line.y < limit else None
            if line.table >= 0:
                return None
        return None

    def _ruling(self, start: int, head: tuple[int, ...], limit: float) -> tuple[Ruling, list[Line]]:
        """`head` has the rows of the first lines. The others get theirs for as long as they belong."""
        rows = list(head or [0])
        given, lines = len(rows), self.lines[start:]
        for line in lines[given:]:
            if line.y >= limit or not self._belongs(line):
                break
            rows.append(rows[-1] + (len(rows) == len(head) or self._opens(line)))
        while len(rows) > given and self._is_stray(lines[len(rows) - 1]):
            rows.pop()
        lines = lines[: len(rows)]
        inner = [(a.y + b.y) / 2 for (a, b), step in zip(pairwise(lines), np.diff(rows), strict=True) if step]
        ys = (lines[0].y - self.head.em / 2, *inner, lines[-1].y + self.head.em / 2)
        xs = self._clear_of(lines, len(head))
        spans = self._spans(lines, rows, len(head), xs, ys)
        return Ruling(self.text.number, xs, ys, spans, *self.head.view), lines

    def _is_known(self, line: Line) -> bool:
        return _filled(line.kind.pattern) in self.patterns

    def _is_stray(self, line: Line) -> bool:
        """Of a last line: it is in no table found unaided, and is new in kind or reads across the cuts."""
        is_seen = any(kind.pattern == line.kind.pattern for kind in self.kinds)
        runs_on = set(line.running).difference(self.head.template.firm_cuts)
        is_unlike = not is_seen and bool(runs_on or not self._is_known(line))
        return (line.table < 0 and is_unlike) or self._is_footer(line)

    def _is_footer(self, line: Line) -> bool:
        """It is set apart, and has no figure in any of the columns where the example has only figures."""
        columns = zip(line.kind.pattern, *(kind.pattern for kind in self.kinds), strict=True)
        own = {mark for mark, *shown in columns if set(shown) - {" "} == {"0"}}
        return line.kind.gap > self.widest_gap + 0.5 and "a" in own and "0" not in own

    def _belongs(self, line: Line) -> bool:
        if line.opening in self.head.template.followers:
            return False
        if line.kind.unaided:
            return True
        slack = 1 + self.widest_gap / 2 if self._is_known(line) else 0.5
        return line.kind.gap <= self.widest_gap + slack and (not line.crossed or len(line.running) < 2)

    def _opens(self, line: Line) -> bool:
        """As the example's most similar line does. Where it has none of the kind, as was found unaided."""
        alike = [kind for kind in self.kinds if _filled(kind.pattern) == _filled(line.kind.pattern)]
        if not alike and line.kind.unaided:
            return line.kind.unaided == "opens"
        nearest = min(alike or self.kinds, key=lambda kind: distance(kind, line.kind), default=None)
        return nearest not in self.head.template.continuing or nearest in self.head.template.opening

    def _clear_of(self, lines: list[Line], head: int) -> tuple[float, ...]:
        """The cuts, each moved a little if it would run through the body's figures, or else its words."""
        boxes, em = self.head.view.of(self.text.boxes), self.head.em
        body = [word for line in lines[head:] for word in line.words.tolist()]
        figures, words = boxes[[word for word in body if "0" in self.text.texts[word]]], boxes[body]

        def cleared(x: float) -> float:
            places = x + np.array(NUDGES) * em
            middles = centres(words)[:, :1]
            upset = crossed_words(words, places, em) | ((middles < places) != (middles < x))
            return float(
                places[np.lexsort((upset.sum(axis=0), crossed_words(figures, places, 0).sum(axis=0)))[0]]
            )

        inner = list(map(cleared, self.xs[1:-1]))
        left, _, right, _ = bounds(boxes[np.concatenate([line.words for line in lines])])
        return tuple(np.sort([min([left, *inner]) - MARGIN, *inner, max([right, *inner]) + MARGIN]).tolist())

    def _spans(
        self, lines: list[Line], rows: list[int], head: int, xs: tuple[float, ...], ys: tuple[float, ...]
    ) -> tuple[Rect, ...]:
        """Those of the example's head, and in the body any text that runs over a cut which lets it."""
        template = self.head.template
        ranges = list(template.head_spans if head else ())
        for line, row in list(zip(lines, rows, strict=True))[head:]:
            is_banner = rows.count(row) == 1 and "0" not in line.kind.pattern
            cuts = sorted(set(line.running if is_banner else line.crossed).difference(template.firm_cuts))
            for _, run in groupby(enumerate(cuts), lambda pair: pair[1] - pair[0]):
                own = [cut for _, cut in run]
                if "0" not in line.kind.pattern[own[0] : own[-1] + 1]:
                    ranges.append((row, own[0] - 1, row, own[-1]))
        return tuple(
            (xs[left], ys[top], xs[right + 1], ys[bottom + 1])
            for top, left, bottom, right in ranges
            if bottom + 1 < len(ys) and right + 1 < len(xs)
        )


def _filled(pattern: str) -> str:
    return pattern.replace("0", "a")
