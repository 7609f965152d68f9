"""Whole generated pages: tables amid other blocks, in one to three columns."""

from __future__ import annotations

from itertools import count
from random import Random

from tablemill.core.grid import BOLD, ITALIC
from training.pdf import blocks, contents, office, wording
from training.pdf.canvas import Canvas, Font, Owner, Text
from training.pdf.look import Look
from training.pdf.typeset import Setter

KINDS = {
    "article": 25,
    "report": 10,
    "form": 9,
    "slip": 6,
    "office": 21,
    "letter": 13,
    "filing": 13,
    "cutting": 5,
}
OFFICE_CONTENTS = {  # for each kind of page, how likely each is. The rest are tables of figures.
    "article": {office.prose: 0.08, office.accounts: 0.02},
    "report": {office.prose: 0.1, office.accounts: 0.05, office.ticks: 0.05},
    "form": {contents.questionnaire: 0.45, office.ticks: 0.3, office.pairs: 0.1},
    "slip": {contents.plain: 0.9, office.pairs: 0.05, office.ticks: 0.05},
    "office": {
        office.prose: 0.55, office.pairs: 0.08, office.ticks: 0.04, contents.questionnaire: 0.05,
        contents.plain: 0.08, office.accounts: 0.03,
    },
    "letter": {office.transactions: 0.78, office.invoice: 0.22},
    "filing": {office.accounts: 0.88, office.prose: 0.05},
    "cutting": {office.prose: 0.1, office.accounts: 0.1},  # a picture of a table alone
}  # fmt: skip


def a_font(rng: Random, size: float) -> Font:
    family = rng.choices(("Times", "Helvetica", "Courier"), (48, 48, 4))[0]
    if family == "Courier":
        return Font(family, size * 0.9, space=0.6)
    return Font(family, size, rng.uniform(0.85, 1.15), space=rng.uniform(0.21, 0.35))


class PageMaker:
    def __init__(self, rng: Random) -> None:
        self.rng, self.canvas, self.numbers = rng, Canvas(), count(1)
        self.width, self.height = rng.choices(
            ((612, 792), (595, 842), (792, 612), (480, 680)), (4, 4, 1.5, 1)
        )[0]
        pitch = rng.uniform(1.1, 1.35) if rng.random() < 0.8 else rng.uniform(1.35, 2)
        self.look = Look(rng, a_font(rng, rng.uniform(8, 12)), pitch, rng.choice("lj"), wording.a_case(rng))
        self.table_share = rng.choice((0, 0.15, 0.25, 0.25, 0.5, 0.85))
        self.captions = rng.choice((0, 0.5, 1, 1))
        self.kind = rng.choices(list(KINDS), list(KINDS.values()))[0]
        self.blocks = blocks.BLOCKS if self.kind == "article" else blocks.OFFICE_BLOCKS
        self.contents = OFFICE_CONTENTS[self.kind]
        if self.kind in ("office", "letter", "filing"):
            self.captions = rng.choice((0, 0, 0.7)) * (self.kind == "office")
            self.table_share = rng.choice((0, 0.2, 0.4, 0.7, 0.95))
        self.table_seed = rng.random() if rng.random() < 0.4 else None  # for tables that look alike

    def make(self) -> Canvas:
        rng, em = self.rng, self.look.font.size
        margin, y, bottom = rng.uniform(30, 85), rng.uniform(20, 50), self.height - rng.uniform(45, 80)
        width = self.width - 2 * margin
        bare = rng.random() < {"report": 0.4, "slip": 0.6, "cutting": 1, "filing": 0.3}.get(self.kind, 0)
        if rng.random() < 0.7 and not bare:
            y += self._place(blocks.furniture, margin, y, width, self.height) + rng.uniform(0.5, 3) * em
        if rng.random() < 0.7 and not bare:
            self._place(blocks.furniture, margin, bottom + rng.uniform(4, 20), width, self.height)
        if rng.random() < 0.03:  # the running head of a page that is set sideways
            text = rng.choice((str(rng.randint(1, 300)), wording.words(rng, 3, "title")))
            x = rng.choice((margin - 12, self.width - margin + 22))
            self.canvas.texts.append(
                Text(x, rng.uniform(200, bottom), text, self.look.font, Owner(-1), 0, True)
            )
        if rng.random() < 0.2:
            bottom *= rng.uniform(0.3, 0.9)
        if self.kind in ("slip", "cutting"):  # one table, and nothing else
            self.captions *= rng.random() < 0.3
            self._table(margin, y + rng.choice((0, 0, 3 * em)), width, bottom)
            return self.canvas
        fills = {
            "form": self._fill_form,
            "report": self._fill_report,
            "letter": self._fill_letter,
            "filing": self._fill_filing,
        }
        if self.kind in fills:
            fills[self.kind](margin, y, width, bottom)
            return self.canvas
        columns = rng.choices((1, 2, 3), (46, 48, 6) if self.kind == "article" else (86, 12, 2))[0]
        gutter = rng.uniform(1, 3) * em
        if columns > 1 and rng.random() < 0.4:
            y = self._fill(
                margin, y, width, y + (bottom - y) * rng.uniform(0.2, 0.7), min(1, 2 * self.table_share)
            )
        step, ruled = (width + gutter) / columns, rng.random() < 0.08
        for column in range(columns):
            self._fill(margin + column * step, y, step - gutter, bottom, self.table_share)
            if column and ruled:
                self.canvas.line(
                    margin + column * step - gutter / 2, y, margin + column * step - gutter / 2, bottom
                )
        self._decorate(margin, bottom)
        return self.canvas

    def _fill_report(self, x: float, y: float, width: float, bottom: float) -> None:
        """A page that is little else than one or two tables."""
        for _ in range(self.rng.choice((0, 0, 1, 2, 3))):
            y += self._place(self.rng.choice((blocks.heading, blocks.furniture)), x, y, width, bottom) + 4
        for _ in range(self.rng.choice((1, 1, 2))):
            y += self._table(x, y, width, bottom) + self.look.font.size * self.rng.uniform(1.5, 4)

    def _fill_letter(self, x: float, y: float, width: float, bottom: float) -> None:
        """A statement or invoice: addresses, a summary, the items, and small print."""
        rng, em = self.rng, self.look.font.size
        self.contents = {office.pairs: 0.8, office.invoice: 0.2}
        for _ in range(rng.choice((0, 1, 1, 2, 3))):
            if rng.random() < 0.5:
                y += self._place(blocks.letterhead, x, y, width, bottom)
            else:
                left, right = rng.sample((x, x + 0.55 * width), 2)
                address = (
                    self._place(blocks.letterhead, left, y, 0.4 * width, bottom) if rng.random() < 0.6 else 0
                )
                y += max(address, self._table(right, y + rng.uniform(0, 20), 0.45 * width, y + 13 * em) + 20)
            y += em * rng.uniform(1, 5)
        if rng.random() < 0.4:
            y += self._place(blocks.heading, x, y, width, bottom) + em * rng.uniform(0, 1)
        self.contents = OFFICE_CONTENTS["letter"]
        y += self._table(x, y, width, bottom) + em * rng.uniform(0.7, 3)
        self._fill(x, y, width, min(bottom, y + rng.choice((0, 80, 200))), 0.1)

    def _fill_filing(self, x: float, y: float, width: float, bottom: float) -> None:
        """Financial statements, each under its titles or the sentence that leads into it."""
        rng, em = self.rng, self.look.font.size
        if rng.random() < 0.3:
            y = self._fill_notes(x, y, width, bottom)
        before = (
            [],
            [blocks.heading],
            [blocks.paragraph],
            [blocks.paragraph, blocks.heading],
            [blocks.listing],
        )
        for _ in range(rng.randint(1, 4)):
            chance = rng.random()
            lead = (
                [blocks.titles] if chance < 0.25 else [*rng.choice(before), blocks.lead_in] * (chance < 0.93)
            )
            for block in lead:
                y += self._place(block, x, y, width, bottom) + em * rng.uniform(0.1, 1.2)
            y += self._table(x, y, width, bottom) + em * rng.uniform(0.5, 2)
        self._fill(x, y, width, min(bottom, y + rng.choice((0, 80, 200))), 0)

    def _fill_notes(self, x: float, y: float, width: float, bottom: float) -> float:
        """Short statements with the same columns, in the type of the prose, and only a sentence between."""
        rng, font, seed = self.rng, self.look.font, self.rng.random()
        for _ in range(rng.randint(2, 4)):
            content = office.accounts(Random(seed), int(width / font.size / 3), rng.choice((1, 2, 4, 8)), rng)
            setter = Setter(Random(seed), content, font, next(self.numbers))
            if not (setter.fit(width) and setter.set(bottom - y - 8 * font.size)):
                break
            y += self._place(blocks.lead_in, x, y, width, bottom) + font.size * rng.uniform(0, 0.8)
            self.canvas.paste(setter.canvas, x, y)
            y += setter.ys[-1] + font.size * rng.uniform(0.5, 1.6)
        return y

    def _fill_form(self, x: float, y: float, width: float, bottom: float) -> None:
        """Questions and ruled tables close together, at times with the question's number beside each line."""
        rng, look, numbered = self.rng, self.look, self.rng.random() < 0.6
        inset = look.font.size * rng.uniform(2.2, 3.5)
        self.captions, every_line = 0, rng.random() < 0.7
        for question in range(rng.randint(1, 9), 30):
            first, number = len(self.canvas.texts), f"{'BCH'[int(inset) % 3]}{question}"
            for block in rng.sample((blocks.heading, blocks.question, blocks.question), rng.randint(1, 2)):
                y += self._place(block, x + inset, y, width - inset, bottom)
            if rng.random() < 0.62:
                y += self._table(x + inset, y + 2, width - inset, bottom)
            else:
                y += self._place(blocks.questions, x + inset, y + 2, width - inset, bottom)
            y += look.font.size * rng.uniform(0.5, 2)
            rows = {
                (text.owner.table, text.owner.top): text.y for text in reversed(self.canvas.texts[first:])
            }
            self.canvas.owner = Owner(-next(self.numbers))
            for baseline in sorted(rows.values())[: numbered * (99 if every_line else 1)]:
                self.canvas.write(x, baseline, number, look.font.but(BOLD))
            if y > bottom - 40:
                break

    def _decorate(self, margin: float, bottom: float) -> None:
        chance, font = self.rng.random(), self.look.font
        if chance < 0.02:
            for line in range(1, int((bottom - 60) / (font.size * self.look.pitch))):
                self.canvas.write(margin - 12, 60 + line * font.size * self.look.pitch, str(line), font, "r")
        elif chance < 0.06:
            self.canvas.frame(margin - 10, 15, self.width - margin + 10, self.height - 15)
        elif chance < 0.1:
            self.canvas.texts.sort(key=lambda text: (round(text.y), text.x))

    def _fill(self, x: float, y: float, width: float, bottom: float, table_share: float) -> float:
        rng, em, misses = self.rng, self.look.font.size, 0
        gap = rng.choice((0, 0.5, 1))
        while misses < 3 and y < bottom - em:
            if rng.random() < table_share:
                before = em * rng.uniform(0.3, 1.5 + self.look.pitch)
                height = self._tables(x, y + before, width, bottom)
                height += (before + em * rng.uniform(0.4, 2)) * bool(height)
            else:
                block = rng.choices(list(self.blocks), list(self.blocks.values()))[0]
                height = self._place(block, x, y, width, bottom)
                height += em * (gap if block is blocks.paragraph else rng.uniform(0.2, 1.5)) * bool(height)
            y, misses = y + height, misses + (not height)
        return y

    def _place(self, block, x: float, y: float, width: float, bottom: float) -> float:
        part = Canvas(owner=Owner(-next(self.numbers)))
        height = block(self.look, part, width)
        if y + height > bottom or any(not -3 < t.x < width + 3 - t.font.width(t.text) for t in part.texts):
            return 0
        self.canvas.paste(part, x, y)
        return height

    def _tables(self, x: float, y: float, width: float, bottom: float) -> float:
        """A table, at times with another or with prose beside it."""
        if width < 380 or self.rng.random() < 0.86:
            return self._table(x, y, width, bottom)
        gap = self.rng.uniform(6, 16)
        half, step = width / 2 - gap, width / 2 + gap
        first, second = self.rng.sample((x, x + step), 2)
        height = self._table(first, y, half, bottom)
        if height and self.rng.random() < 0.35:  # level with each other
            return max(height, self._table(second, y, half, bottom))
        return max(height, self._fill(second, y, half, y + height + 40, 0.7) - y) if height else 0

    def _table(self, x: float, y: float, width: float, bottom: float) -> float:
        rng, font = self.rng, self.look.font
        font = (
            font.but(scale=rng.choice((1, 1, 0.9, 0.8, 0.7)))
            if rng.random() < 0.7
            else a_font(rng, rng.uniform(6, 11))
        )
        font = self.look.font if self.kind == "form" else font
        rows = int((bottom - y) / font.size / 1.2)
        for _ in range(4 * (rows > 2)):
            style = Random(self.table_seed) if self.table_seed else rng
            ruling = "grid" if self.kind == "form" and rng.random() < 0.85 else ""
            ruling = rng.choice(("none", "none", "head", "")) if self.kind == "slip" else ruling
            setter = Setter(
                style, self._content(int(width / font.size / 3), rows), font, next(self.numbers), ruling
            )
            room = bottom - y - font.size * (6 * self.captions + 1)
            if len(setter.entries) > 2 and setter.fit(width) and setter.set(room):
                break
            font = font.but(scale=0.9)
        else:
            return 0
        part = Canvas(owner=Owner(-next(self.numbers)))
        height = self._surround(part, setter, width)
        if y + height > bottom + 10:
            return 0
        self.canvas.paste(part, x, y)
        return height

    def _content(self, columns: int, rows: int) -> contents.Content:
        rng = self.rng
        chance = rng.random()
        for make, share in self.contents.items():
            if (chance := chance - share) < 0:
                return make(rng, columns, rows)
        alike = Random(self.table_seed) if self.table_seed and rng.random() < 0.5 else rng
        content = contents.made_up(alike, columns, rows, self.kind == "report" and rng.random() < 0.6)
        return contents.headless(content) if self.kind == "report" and rng.random() < 0.22 else content

    def _surround(self, canvas: Canvas, setter: Setter, room: float) -> float:
        """The table with its caption and notes, which may share a frame with it."""
        rng, em, width = self.rng, setter.em, setter.xs[-1]
        look = Look(rng, setter.font, rng.uniform(1.1, 1.3), rng.choice("llj"))
        x, framed = (
            (room - width) * rng.choice((0, 0.5, 0.5)),
            rng.random() < 0.1 and width > 15 * em and not setter.content.kind,
        )
        if self.kind == "form":
            canvas.paste(setter.canvas, 0, 0)
            return setter.ys[-1] + 2
        left, span = (x + 3, width - 6) if framed or (rng.random() < 0.4 and width > 15 * em) else (0, room)
        captioned, above, y = rng.random() < self.captions, rng.random() < 0.8, 0.0
        if captioned and above:
            y = self._caption(look, canvas, left, y, span)
        canvas.paste(setter.canvas, x, y)
        y += setter.ys[-1]
        if captioned and not above:
            y = self._caption(look, canvas, left, y + em * rng.uniform(0.3, 1.2), span)
        if rng.random() < (0.12 if setter.content.kind else 0.4):
            y += em * rng.uniform(0, 0.7)
            font = setter.font.but(rng.choice((0, 0, 0, ITALIC)), rng.choice((1, 0.9, 0.8)))
            for _ in range(rng.choice((1, 1, 2, 4))):
                opening = rng.choice(
                    ("Note:", "Source:", "SOURCE:", "*", "^a", "^1", "†", "", "", f"{wording.code(rng)} =")
                )
                text, inset = wording.prose(rng, rng.choice((3, 6, 12, 30))), 0.0
                if opening and rng.random() < 0.25:
                    canvas.write(left, y + font.size, opening, font)
                    opening, inset = "", font.width(opening) + em * rng.uniform(0.5, 2)
                y = look.text(canvas, left + inset, y, span - inset, f"{opening} {text}".strip(), font)
        if framed:
            canvas.frame(x, -2, x + width, y + 2)
        return y + 2

    def _caption(self, look: Look, canvas: Canvas, x: float, y: float, width: float) -> float:
        rng, em = self.rng, look.font.size
        font, align = (
            look.font.but(rng.choice((0, BOLD, BOLD, ITALIC)), rng.choice((1, 1, 1.1, 1.25))),
            rng.choice("llcj"),
        )
        number = rng.choice(("1", "2.", "3:", "A-4.", "5.2", "IV"))
        name = f"{rng.choice(('Table', 'Table', 'TABLE', 'Exhibit'))} {number}"
        text, kind, inset = (
            wording.words(rng, rng.choice((2, 4, 7, 12, 22)), wording.a_case(rng)),
            rng.random(),
            0.0,
        )
        if kind < 0.45:
            text = f"{name} {text}"
        elif kind < 0.6:
            y = look.text(canvas, x, y, width, name, font, align)
        elif kind < 0.8:
            canvas.write(x, y + font.size, name, font.but(BOLD))
            inset, align = font.but(BOLD).width(name) + em * rng.uniform(0.5, 2.5), "l"
        y = look.text(canvas, x + inset, y, width - inset, text, font, align)
        if rng.random() < 0.15:
            y = look.text(
                canvas,
                x,
                y,
                width,
                f"({wording.words(rng, rng.randint(1, 5), 'lower')})",
                look.font,
                rng.choice("lcr"),
            )
        return y + em * rng.uniform(0.15, 1.2)
