"""A page that is typeset straight into the reader's page type, remembering what each piece of text is.

No PDF is written: with real font metrics the reader sees the same, at a tenth of the cost.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from reportlab.pdfbase.pdfmetrics import stringWidth

from tablemill.core.grid import BOLD
from tablemill.readers.pages.page import FILL, LINE, Glyphs, Page, turned

RAISED, LOWERED = "^", "~"  # the rest of a word after one of these is set small


@cache
def _advance(character: str, face: str) -> float:
    if 0x900 <= ord(character) < 0x980:
        return 0.55
    return 1.0 if ord(character) > 0x2E00 else stringWidth(character, face, 1)


@cache
def _word_width(word: str, face: str) -> float:
    plain, _, small = word.replace(LOWERED, RAISED).partition(RAISED)
    return sum(_advance(c, face) for c in plain) + 0.7 * sum(_advance(c, face) for c in small)


@dataclass(frozen=True)
class Font:
    family: str
    size: float
    stretch: float = 1.0
    look: int = 0
    space: float = 0.27

    @property
    def face(self) -> str:
        if self.look & BOLD:
            return f"{self.family}-Bold"
        return "Times-Roman" if self.family == "Times" else self.family

    def width(self, text: str) -> float:
        words = text.split(" ")
        letters = sum(map(_word_width, words, repeat(self.face)))
        return self.size * (letters * self.stretch + self.space * (len(words) - 1))

    def but(self, look: int = 0, scale: float = 1.0) -> Font:
        return Font(self.family, self.size * scale, self.stretch, self.look | look, self.space)

    def wrap(self, text: str, width: float, hang: float = 0) -> list[str]:
        lines = []
        for paragraph in text.split("\n"):
            line, used, room = [], 0.0, width
            for word in paragraph.split(" "):
                step = self.width(word)
                if line and used + step > room + 0.01:
                    lines.append(" ".join(line))
                    line, used, room = [], 0.0, width - hang
                line.append(word)
                used += step + self.space * self.size
            lines.append(" ".join(line))
        return lines


class Owner(NamedTuple):
    """The cell that text belongs to. Text outside tables has a negative `table`, one for each block."""

    table: int
    top: int = 0
    left: int = 0
    bottom: int = 0
    right: int = 0


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    font: Font
    owner: Owner
    spread: float = 0.0  # added to each space
    upwards: bool = False


@dataclass
class Canvas:
    texts: list[Text] = field(default_factory=list)
    shapes: list[tuple[float, ...]] = field(default_factory=list)
    owner: Owner = Owner(-1)  # noqa: RUF009

    def write(self, x: float, y: float, text: str, font: Font, align: str = "l", room: float = 0) -> None:
        """`align` places the text in the `room` right of x: left, centred, right or justified."""
        if not text.strip():
            return
        slack = room - font.width(text) if align != "l" else 0
        spread = slack / text.count(" ") if align == "j" and " " in text else 0
        self.texts.append(
            Text(x + slack * {"c": 0.5, "r": 1}.get(align, 0), y, text, font, self.owner, spread)
        )

    def line(self, x0: float, y0: float, x1: float, y1: float, lightness: float = 0) -> None:
        self.shapes.append((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1), LINE, lightness))

    def frame(self, x0: float, y0: float, x1: float, y1: float) -> None:
        for side in ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)):
            self.line(*side)

    def shape(
        self, x0: float, y0: float, x1: float, y1: float, kind: int = FILL, lightness: float = 0.8
    ) -> None:
        self.shapes.append((x0, y0, x1, y1, kind, lightness))

    def paste(self, other: Canvas, dx: float, dy: float) -> None:
        self.texts += [Text(t.x + dx, t.y + dy, *t[2:]) for t in other.texts]
        self.shapes += [(s[0] + dx, s[1] + dy, s[2] + dx, s[3] + dy, *s[4:]) for s in other.shapes]

    def owned_boxes(self) -> tuple[np.ndarray, np.ndarray]:
        """The box of each piece of text, and its Owner."""
        boxes = []
        for x, y, text, font, _, spread, upwards in self.texts:
            length = font.width(text) + spread * text.count(" ")
            boxes.append(
                (x - font.size / 2, y - length, x, y) if upwards else (x, y - font.size / 2, x + length, y)
            )
        return np.array(boxes), np.array([text.owner for text in self.texts])

    def page(self, width: float, height: float, rng: random.Random) -> Page:
        glyphs, runs = [], []
        jitter = rng.choice((0, 0, 0.01, 0.03))
        for text in self.texts:
            font, at = text.font, rng.gauss(0, jitter) * text.font.size
            face, turn = font.face, 3 * text.upwards
            x, y = (-text.y, text.x) if turn else (text.x, text.y)
            for word in text.text.split(" "):
                sign = LOWERED if LOWERED in word else RAISED
                plain, _, small = word.partition(sign)
                lift = font.size * (0.36 if sign == RAISED else -0.17)
                for piece, size, base in ((plain, font.size, y), (small, 0.7 * font.size, y - lift)):
                    for place, character in enumerate(piece):
                        end = at + _advance(character, face) * size * font.stretch
                        spaced = place == 0 and (piece is plain or not plain)
                        glyphs.append((x + at, base - size, x + end, base, ord(character), spaced, len(runs)))
                        at = end
                    if piece:
                        runs.append((*((base, -x) if turn else (x, base)), size, turn, font.look))
                at += font.space * font.size + text.spread
        table, shared = np.array(glyphs, np.float32).reshape(-1, 7), np.array(runs, np.float32).reshape(-1, 5)
        run, turns = table[:, 6].astype(np.intp), shared[:, 3].astype(np.intp)
        boxes = np.where(turns[run, None] > 0, turned(table[:, :4], 1), table[:, :4])
        looks = shared[:, 4].astype(np.intp)
        made = Glyphs(
            table[:, 4].astype(np.uint32),
            boxes,
            table[:, 5] > 0,
            run,
            shared[:, :2],
            shared[:, 2],
            turns,
            looks,
        )
        return Page(width, height, made, np.array(self.shapes, np.float32).reshape(-1, 6), [])
