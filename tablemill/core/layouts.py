"""Layouts that a person corrected: the cuts of one table, and the template that finds it in other files.

Measures are in points on the straightened page, turned and mirrored so that tables begin at the top left.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

Rect = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Ruling:
    """A table's cuts on one page. Each word belongs to the slot that holds its middle."""

    page: int
    xs: tuple[float, ...]  # rising, the table's edges included
    ys: tuple[float, ...]
    spans: tuple[Rect, ...] = ()  # the slots whose middles lie in one of these are one cell
    turn: int = 0  # quarter turns of its text on the page
    mirrored: bool = False  # for right-to-left writing

    @property
    def box(self) -> Rect:
        return self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Ruling:
        xs, ys = _rising(stored["xs"]), _rising(stored["ys"])
        spans = tuple((float(a), float(b), float(c), float(d)) for a, b, c, d in stored["spans"])
        return cls(int(stored["page"]), xs, ys, spans, int(stored["turn"]) % 4, bool(stored["mirrored"]))


class LineKind(NamedTuple):
    """What a line of a table's text looks like."""

    pattern: str  # for each column: "0" for figures, "a" for words, " " for nothing
    above: str  # the pattern of the line before
    gap: float  # in ems, from that line
    ruled: bool  # a rule is drawn between them
    unaided: str  # what it was found to do with no example: "opens" a row, "continues" one, or ""


@dataclass(frozen=True, slots=True)
class Template:
    """How to recognise a corrected table in another file of its kind, and cut it alike.

    Words are in lower case, and each run of digits in them is a 0.
    """

    page_width: float
    turn: int
    xs: tuple[float, ...]
    anchor: tuple[
        tuple[str, float], ...
    ] = ()  # the words of one line of its head, and the x of their middles
    head: tuple[int, ...] = ()  # the row of each line, from the first to the end of the head
    anchor_line: int = 0
    head_spans: tuple[tuple[int, ...], ...] = ()  # first row, first column, last row and last column
    opening: tuple[LineKind, ...] = ()  # lines of the body that begin a row
    continuing: tuple[LineKind, ...] = ()  # and those that do not
    firm_cuts: tuple[int, ...] = ()  # those of `xs` that part even running text
    followers: tuple[str, ...] = ()  # the first words of lines that stand just below it
    words: tuple[str, ...] = ()  # half of these must be in it; given where the anchor alone says too little
    dropped: bool = False  # it is no table
    joins_previous: bool = False  # it goes on from the table before it on its page
    repeats_head: bool = False  # further down its page
    runs_on: bool | None = None  # whether it goes on over a page break, if the example shows that

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Template:
        xs, head = _rising(stored["xs"]), tuple(map(int, stored["head"]))
        opening, continuing = (
            tuple(LineKind(str(a), str(b), float(c), bool(d), str(e)) for a, b, c, d, e in lines)
            for lines in (stored["opening"], stored["continuing"])
        )
        if any({len(line.pattern), len(line.above)} != {len(xs) - 1} for line in opening + continuing):
            raise ValueError("a layout's lines must have a sign for each column")
        spans = tuple((int(a), int(b), int(c), int(d)) for a, b, c, d in stored["head_spans"])
        return cls(
            page_width=float(stored["page_width"]),
            turn=int(stored["turn"]) % 4,
            xs=xs,
            anchor=tuple((str(word), float(x)) for word, x in stored["anchor"]),
            head=head,
            anchor_line=int(stored["anchor_line"]),
            head_spans=spans,
            opening=opening,
            continuing=continuing,
            firm_cuts=tuple(map(int, stored["firm_cuts"])),
            followers=tuple(map(str, stored["followers"])),
            words=tuple(map(str, stored["words"])),
            dropped=bool(stored["dropped"]),
            joins_previous=bool(stored["joins_previous"]),
            repeats_head=bool(stored["repeats_head"]),
            runs_on=None if stored["runs_on"] is None else bool(stored["runs_on"]),
        )


class Place(NamedTuple):
    """The middle of a cell as its page shows it. Where there are no pages: 0, its column and its row."""

    page: int
    x: float
    y: float


class Retyped(NamedTuple):
    """A text that a person typed, in the row of one cell and the column of another or the same."""

    row: Place
    column: Place
    was: str  # should other cuts put another text there, that is left alone
    text: str


@dataclass(frozen=True, slots=True)
class Corrections:
    """What a marked example holds besides its labels."""

    rulings: tuple[Ruling, ...] = ()  # one for each of the table's parts
    retyped: tuple[Retyped, ...] = ()
    templates: tuple[Template, ...] = ()
    dropped: bool = False
    roles: tuple[tuple[Place, str], ...] = ()  # given to the row that holds each place
    stub: int | None = None  # how many columns were said to hold row labels

    def __bool__(self) -> bool:
        return self != Corrections()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Corrections:
        return cls(
            tuple(map(Ruling.from_json, stored.get("rulings", ()))),
            tuple(
                Retyped(_place(*row), _place(*column), str(was), str(text))
                for row, column, was, text in stored.get("retyped", ())
            ),
            tuple(map(Template.from_json, stored.get("templates", ()))),
            bool(stored.get("dropped")),
            tuple((_place(*place), str(role)) for place, role in stored.get("roles", ())),
            None if stored.get("stub") is None else max(int(stored["stub"]), 0),
        )


def _place(page: int, x: float, y: float) -> Place:
    return Place(int(page), float(x), float(y))


def _rising(stored: list[float]) -> tuple[float, ...]:
    cuts = tuple(map(float, stored))
    if len(cuts) < 2 or list(cuts) != sorted(cuts):
        raise ValueError("a layout's cuts must be two or more rising numbers")
    return cuts
