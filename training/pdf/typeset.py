"""Tables set in type, and drawn in one of several orders."""

from __future__ import annotations

from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from tablemill.core.grid import BOLD
from training.pdf.borders import Borders
from training.pdf.canvas import Canvas, Font, Owner, Text
from training.pdf.contents import Content, Entry
from training.pdf.styles import a_style


class Line(NamedTuple):
    """One line of a cell. Lengths are in ems."""

    text: str
    look: int = 0
    gap: float = 0  # above it
    inset: float = 0
    marker: str = ""
    ends_paragraph: bool = True
    stroke: float = 0  # how far below its baseline it is underlined, or above it struck out


class Setter:
    """Sets one table with its top left corner at the origin."""

    def __init__(self, rng: Random, content: Content, font: Font, number: int, ruling: str = "") -> None:
        self.rng, self.content, self.font, self.number = rng, content, font, number
        self.style, self.em, self.entries = a_style(rng, content, ruling), font.size, content.entries
        self.canvas = Canvas()
        self.xs: list[float] = []
        self.ys: list[float] = []

    def font_of(self, entry: Entry) -> Font:
        if entry.top < self.content.head:
            return self.font.but(entry.look | self.style.head_look, self.style.head_scale)
        return self.font.but(entry.look)

    def is_upwards(self, entry: Entry) -> bool:
        heading = entry.bottom == self.content.head - 1 and entry.left > 0
        stub = entry.top >= self.content.head and entry.left == 0 and entry.rows > 2 and len(entry.text) < 15
        return self.style.upwards and entry.columns == 1 and (heading or stub)

    def fit(self, room: float) -> bool:
        """Choose the columns' widths, or say that the table is too wide."""
        rng, style, count = self.rng, self.style, len(self.content.worded)
        least, most = [self.em] * count, [self.em] * count
        wrap_head, widest = rng.random() < 0.65, room * rng.uniform(0.5, 1.5)
        signs = self.em * (1 + style.sign_gap if style.sign else 1.2 * style.dollars)
        for entry in (e for e in self.entries if e.columns == 1 and not self.is_upwards(e)):
            font, column, in_head = self.font_of(entry), entry.left, entry.top < self.content.head
            inset = entry.depth * style.indent * self.em + signs * (
                not self.content.worded[column] and not in_head
            )
            inset += (style.item_indent + style.item_hang + 1) * self.em * ("\t" in entry.text)
            whole = min(max(map(font.width, entry.text.split("\n"))), widest)
            wraps = in_head or (self.content.worded[column] and column not in self.content.unbroken)
            longest = font.width(max(entry.text.split(), key=len, default="")) if wraps else whole
            least[column] = max(least[column], longest + inset)
            most[column] = max(
                most[column], (max(longest, whole / 3) if in_head and wrap_head else whole) + inset
            )
        room -= 2 * style.pad * self.em * count
        if sum(least) > room:
            return False
        if sum(most) > room or rng.random() < 0.1:
            share = min((room - sum(least)) / (sum(most) - sum(least) + 1e-6), rng.uniform(0.4, 1.5), 1)
            most = [low + share * (high - low) for low, high in zip(least, most, strict=True)]
        self.inner = most[:]
        if rng.random() < 0.25:
            equal = max(
                (w for w, worded in zip(most, self.content.worded, strict=True) if not worded), default=0
            )
            evened = [w if worded else equal for w, worded in zip(most, self.content.worded, strict=True)]
            most = evened if sum(evened) < room else most
        spare = (room - sum(most)) * rng.choice((0.3, 1, 1, 1) if self.content.kind else (0, 0, 0.3, 1, 1))
        main = most.index(max(most)) if self.content.kind else 0
        shares = rng.choice(([1.0] * count, most, [count * 2.0 if c == main else 1.0 for c in range(count)]))
        widths = [
            w + spare * s / sum(shares) + 2 * style.pad * self.em for w, s in zip(most, shares, strict=True)
        ]
        self.xs = [0.0, *accumulate(widths)]
        return True

    def set(self, room: float) -> bool:
        """Set as many rows as fit in this height, or say that too few do."""
        style, em = self.style, self.em
        lines = [self._lines(entry) for entry in self.entries]
        heights = [0.0] * (max(entry.bottom for entry in self.entries) + 1)
        for entry, own in sorted(zip(self.entries, lines, strict=True), key=lambda pair: pair[0].rows):
            need = (
                self.font_of(entry).width(own[0].text) + em if self.is_upwards(entry) else self._height(own)
            )
            low = style.low_spans and entry.top < self.content.head
            heights[entry.top if low else entry.bottom] += max(
                0, need + style.lead * em - sum(heights[entry.top : entry.bottom + 1])
            )
        if style.ruling in ("grid", "levels", "tiles") and self.rng.random() < 0.2:  # as in a spreadsheet
            heights = [height + em * self.rng.choice((0, 0, 0, 0.3, 1.2, 2.4)) for height in heights]
        head_gap = (
            self.rng.choice((0, 0.2, 0.5, 1.2))
            * em
            * (style.ruling in ("open", "head", "none", "columns", "stripes"))
        )
        self.gaps = [
            min(head_gap, 0.5 * em + em * (row == self.content.head))
            if row <= self.content.head
            else (style.group_gap + style.totals_gap) * em * (row in self.content.groups)
            for row in range(len(heights))
        ]
        self.ys = [0.0, *accumulate(height + gap for height, gap in zip(heights, self.gaps, strict=True))]
        whole = set(range(len(self.ys))) - {
            row for e in self.entries for row in range(e.top + 1, e.bottom + 1)
        }
        end = max(row for row in whole if self.ys[row] <= max(room, 0))
        kept = [pair for pair in zip(self.entries, lines, strict=True) if pair[0].top < end]
        self.entries, self.ys, self.gaps = [entry for entry, _ in kept], self.ys[: end + 1], self.gaps[:end]
        # A lone row is a table only in its boxes.
        if len({entry.left for entry in self.entries}) < 2 or (
            end
            < self.content.head
            + 2
            - (self.content.kind in ("prose", "invoice") and self.content.head > 0 and style.ruling != "none")
            and style.ruling != "grid"
        ):
            return False
        for entry, own in sorted(kept, key=lambda pair: (pair[0].top, pair[0].left)):
            self._write(entry, own)
        order = self.rng.random()
        if order < 0.2:
            self.canvas.texts.sort(key=lambda text: (round(text.y), text.x))
        elif order < 0.27:
            self.canvas.texts.sort(key=lambda text: (text.owner.top >= self.content.head, text.owner.left))
        elif order < 0.3:
            self.rng.shuffle(self.canvas.texts)
        if style.ruling == "columns" and self.content.kind in ("transactions", "invoice"):
            self.ys[-1] += max(room - self.ys[-1], 0) * self.rng.choice((0, 0, 0.3, 0.9))  # a printed form
        Borders(
            self.rng, self.canvas, style, self.content, self.entries, self.xs, self.ys, self.gaps, em
        ).draw()
        return True

    def _room(self, entry: Entry) -> tuple[float, float]:
        inset = (self.style.pad + entry.depth * self.style.indent) * self.em
        left, right = self.xs[entry.left], self.xs[entry.right + 1]
        return left + inset, right - left - inset - self.style.pad * self.em

    def _height(self, lines: list[Line]) -> float:
        return sum(self.style.pitch + line.gap for line in lines) * self.em

    def _lines(self, entry: Entry) -> list[Line]:
        if self.is_upwards(entry):
            return [Line(entry.text)]
        rng, style, lines, paragraphs = self.rng, self.style, [], entry.text.split("\n")
        in_body, room = entry.top >= self.content.head, self._room(entry)[1]
        for index, paragraph in enumerate(paragraphs):
            marker, _, text = paragraph.rpartition("\t")
            opens = not index and len(paragraphs) > 1 and not marker and rng.random() < style.bold_openings
            font = self.font_of(entry).but(BOLD) if opens and in_body else self.font_of(entry)
            inset = style.item_indent + font.width(marker) / self.em + style.item_hang if marker else 0
            hang = style.hang * (in_body and not marker and style.aligns[entry.left] == "l")
            gap = (style.item_gap if marker else style.paragraph_gap) * (index > 0 and in_body)
            stroke = rng.choice((0.12, 0.12, -0.3)) * (rng.random() < style.underlines)
            own = self._hyphenated(font.wrap(text, room - inset * self.em, hang * self.em))
            lines.append(Line(own[0], font.look, gap, inset, marker, len(own) == 1, stroke))
            lines += [Line(line, font.look, 0, inset + hang, "", line is own[-1], stroke) for line in own[1:]]
        return lines

    def _hyphenated(self, lines: list[str]) -> list[str]:
        for index, (line, after) in enumerate(pairwise(lines)):
            if line[-1:].islower() and after[:1].islower() and self.rng.random() < self.style.hyphens:
                lines[index] = line[:-1] + "-"
        return lines

    def _write(self, entry: Entry, lines: list[Line]) -> None:
        style, em, canvas, font = self.style, self.em, self.canvas, self.font_of(entry)
        in_head, figure = entry.top < self.content.head, not self.content.worded[entry.left]
        canvas.owner = Owner(self.number, entry.top, entry.left, entry.bottom, entry.right)
        (x, room), align = self._room(entry), style.aligns[entry.left]
        top, bottom = self.ys[entry.top] + self.gaps[entry.top], self.ys[entry.bottom + 1]
        if self.is_upwards(entry):
            y = (
                (top + bottom + font.width(entry.text)) / 2
                if style.head_level == 0.5 or not in_head
                else bottom - em / 2
            )
            canvas.texts.append(Text(x + room / 2 + em / 3, y, entry.text, font, canvas.owner, 0, True))
            return
        if entry.columns > 1:
            align = style.section_align if entry.section else style.span_align
        elif in_head:
            align = (style.head_align if entry.left else "") or align.replace("d", "c").replace("j", "l")
        elif align == "d":  # figures in line on their right, in the middle of the column
            x, room, align = x + (room - self.inner[entry.left]) / 2, self.inner[entry.left] * 0.9, "r"
        level = style.head_level if in_head else style.span_level if entry.rows > 1 else style.level
        if style.low_spans and in_head:
            level = 1
        if entry.left in self.content.on_last_line and not in_head:
            level = 1
        if style.loose and self.rng.random() < 0.3:
            level, align = self.rng.choice((0, 0.5, 1)), self.rng.choice((align, align, "l", "c", "r"))
        if style.loose and self.rng.random() < 0.1 and font.width(lines[0].text) < room - 3 * em:
            lines[0] = lines[0]._replace(text=lines[0].text.replace(" ", "    ", 1))
        y = top + style.lead * em / 2 + level * (bottom - top - style.lead * em - self._height(lines))
        y += (style.pitch / 2 + 0.28) * em
        if figure and not in_head:
            room = self._write_signs(entry, x, y, room, align)
        for line in lines:
            y += line.gap * em
            self._write_line(line, x, y, room, font.but(line.look), align)
            y += style.pitch * em
        if style.leaders and entry.left == 0 and align == "l" and not (in_head or entry.section):
            dots = int((room - lines[-1].inset * em - font.width(lines[-1].text)) / font.width(". ")) - 1
            canvas.write(x, y - style.pitch * em, " ".join("." * dots * (dots > 3)), font, "r", room)

    def _write_signs(self, entry: Entry, x: float, y: float, room: float, align: str) -> float:
        """The currency or unit beside a figure that opens a group. Returns the room that is left."""
        style, font = self.style, self.font_of(entry)
        opens = entry.top in self.content.groups or entry.top - 1 == self.content.head
        if style.dollars and align == "r" and (opens or entry.look) and entry.columns == 1:
            self.canvas.write(x, y, "$", font)
        if not style.sign:
            return room
        if (opens or style.sign_gap < 0.3) and entry.columns == 1:
            self.canvas.write(x, y, style.sign, font, "r", room)
        return room - font.width(style.sign) - style.sign_gap * self.em

    def _write_line(self, line: Line, x: float, y: float, room: float, font: Font, align: str) -> None:
        inset = line.inset * self.em
        self.canvas.write(x + self.style.item_indent * self.em, y, line.marker, font)
        align = "l" if (align == "j" and line.ends_paragraph) or (inset and align != "j") else align
        self.canvas.write(x + inset, y, line.text, font, align, room - inset)
        if line.stroke and line.text:
            start, y = self.canvas.texts[-1].x, y + line.stroke * self.em
            self.canvas.line(start, y, x + room if align == "j" else start + font.width(line.text), y)
