"""Tables set in type, with their rules and shading, and drawn in one of several orders."""

from __future__ import annotations

from itertools import accumulate, pairwise
from random import Random

from training.pdf.canvas import Canvas, Font, Owner, Text
from training.pdf.contents import Content, Entry
from training.pdf.styles import a_style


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
        wrap_head = rng.random() < 0.65
        for entry in (e for e in self.entries if e.columns == 1 and not self.is_upwards(e)):
            font, column, in_head = self.font_of(entry), entry.left, entry.top < self.content.head
            inset = entry.depth * style.indent * self.em + 1.2 * self.em * (
                style.dollars and not self.content.worded[column]
            )
            whole = max(map(font.width, entry.text.split("\n")))
            longest = (
                max(map(font.width, entry.text.split())) if in_head or self.content.worded[column] else whole
            )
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
        spare = (room - sum(most)) * rng.choice((0, 0, 0.3, 1, 1))
        shares = rng.choice(([1.0] * count, most, [count * 2.0] + [1.0] * (count - 1)))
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
                self.font_of(entry).width(own[0]) + em
                if self.is_upwards(entry)
                else len(own) * style.pitch * em
            )
            heights[entry.bottom] += max(
                0, need + style.lead * em - sum(heights[entry.top : entry.bottom + 1])
            )
        if style.ruling in ("grid", "levels", "tiles") and self.rng.random() < 0.2:  # as in a spreadsheet
            heights = [height + em * self.rng.choice((0, 0, 0, 0.3, 1.2)) for height in heights]
        head_gap = (
            self.rng.choice((0, 0.2, 0.5, 1.2)) * em * (style.ruling in ("open", "head", "none", "columns"))
        )
        self.gaps = [
            min(head_gap, 0.5 * em + em * (row == self.content.head))
            if row <= self.content.head
            else style.group_gap * em * (row in self.content.groups)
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
            end < self.content.head + 2 and style.ruling != "grid"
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
        self._rule()
        self._shade()
        return True

    def _room(self, entry: Entry) -> tuple[float, float]:
        inset = (self.style.pad + entry.depth * self.style.indent) * self.em
        left, right = self.xs[entry.left], self.xs[entry.right + 1]
        return left + inset, right - left - inset - self.style.pad * self.em

    def _lines(self, entry: Entry) -> list[str]:
        if self.is_upwards(entry):
            return [entry.text]
        style, hang = self.style, self.style.hang * self.em * (entry.top >= self.content.head)
        lines = self.font_of(entry).wrap(
            entry.text.replace("\n", "\n\n" if style.blank_lines else "\n"), self._room(entry)[1], hang
        )
        for index, (line, after) in enumerate(pairwise(lines)):
            if line[-1:].islower() and after[:1].islower() and self.rng.random() < style.hyphens:
                lines[index] = line[:-1] + "-"
        return lines

    def _write(self, entry: Entry, lines: list[str]) -> None:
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
        if style.loose and self.rng.random() < 0.3:
            level, align = self.rng.choice((0, 0.5, 1)), self.rng.choice((align, align, "l", "c", "r"))
        if style.loose and self.rng.random() < 0.1 and max(map(font.width, lines)) < room - em:
            lines = [line.replace(" ", "    ", 1) for line in lines]
        y = top + style.lead * em / 2 + level * (bottom - top - (style.lead + len(lines) * style.pitch) * em)
        y += (style.pitch / 2 + 0.28) * em
        if (
            style.dollars
            and figure
            and not in_head
            and entry.top in self.content.groups
            and entry.columns == 1
        ):
            canvas.write(x, y, "$", font)
        for index, line in enumerate(lines):
            hang = style.hang * em * (index > 0 and align == "l" and not in_head and line[:1] not in "•-")
            last = index == len(lines) - 1
            canvas.write(x + hang, y, line, font, "l" if align == "j" and last else align, room)
            dots = int((room - hang - font.width(line)) / font.width(". ")) - 1
            if (
                style.leaders
                and last
                and entry.left == 0
                and align == "l"
                and dots > 3
                and not (in_head or entry.section)
            ):
                canvas.write(x, y, " ".join("." * dots), font, "r", room)
            y += style.pitch * em

    def _level(self, row: int, left: int = 0, right: int | None = None, trim: float = 0) -> None:
        """A rule above a row, but not through cells that span it."""
        blocked = {c for e in self.entries if e.top < row <= e.bottom for c in range(e.left, e.right + 1)}
        y = self.ys[row] + (self.gaps[row] / 2 if row < len(self.gaps) else 0)
        right = len(self.xs) - 2 if right is None else right
        for column in (c for c in range(left, right + 1) if c not in blocked):
            self.canvas.line(
                self.xs[column] + trim * (column == left),
                y,
                self.xs[column + 1] - trim * (column == right),
                y,
            )

    def _upright(self, column: int, first: int = 0, last: int | None = None) -> None:
        blocked = {r for e in self.entries if e.left < column <= e.right for r in range(e.top, e.bottom + 1)}
        for row in (r for r in range(first, len(self.ys) - 1 if last is None else last) if r not in blocked):
            self.canvas.line(self.xs[column], self.ys[row], self.xs[column], self.ys[row + 1])

    def _rule(self) -> None:
        rng, ruling, head = self.rng, self.style.ruling, min(self.content.head, len(self.ys) - 1)
        rows, columns = len(self.ys) - 1, len(self.xs) - 1
        groups = {row for row in self.content.groups if row < rows} if rng.random() < 0.5 else set()
        if rng.random() < 0.5:
            groups |= {entry.top + 1 for entry in self.entries if entry.section and groups}
        levels = {
            "grid": range(rows + 1),
            "inner": range(1, rows),
            "levels": range(rng.choice((0, 0, 1)), rows + rng.choice((0, 1, 1))),
            "open": {rng.choice((0, 0, 0, 0, head)), head, rng.choice((rows,) * 7 + (head,)), *groups},
            "head": {head},
            "columns": {*range(head + 1), rows, *groups},
        }.get(ruling, ())
        for row in levels:
            if ruling == "head" and self.style.pad > 0.4 and columns % 2:
                for column in range(columns):
                    self._level(row, column, column, self.style.pad * self.em * 0.7)
            else:
                self._level(row)
        if ruling in ("open", "columns", "grid") and rng.random() < 0.2:
            for row in rng.sample((0, head, rows), 2):
                self.canvas.line(0, self.ys[row] - 2, self.xs[-1], self.ys[row] - 2)
        if ruling in ("open", "head", "none"):
            self._rule_parts(groups, head)
        elif ruling in ("grid", "columns", "inner"):
            self._rule_columns(ruling, columns, head)

    def _rule_parts(self, groups: set[int], head: int) -> None:
        """Short rules under headings and over totals, and rules around section rows."""
        rng, ruling, pad = self.rng, self.style.ruling, self.style.pad * self.em
        if rng.random() < (0.3 if ruling == "none" else 0.75):
            trim = rng.choice((0, 0.5, 0.9)) * pad
            for entry in (e for e in self.entries if e.columns > 1 and e.bottom < head - 1):
                self._level(entry.bottom + 1, entry.left, entry.right, trim)
        if self.style.dollars and ruling != "open":
            for row in groups | {len(self.ys) - 2, len(self.ys) - 1}:
                for column in range(1, len(self.xs) - 1):
                    self._level(row, column, column, pad * 0.8)
        if not groups and rng.random() < 0.4:
            for row in (e.top + step for e in self.entries if e.section and e.columns > 1 for step in (0, 1)):
                self._level(row)

    def _rule_columns(self, ruling: str, columns: int, head: int) -> None:
        rng, chosen = self.rng, set(range(1, columns))
        if rng.random() < (0.5 if ruling == "columns" else 0.1) and self.style.pad > 0.3:
            chosen = (
                {1, *(e.left for e in self.entries if e.top == 0 and e.columns > 1 and e.left)}
                if head
                else set()
            )
        if ruling != "inner" and rng.random() < (0.85 if ruling == "grid" else 0.5):
            chosen |= {0, columns}
        head_only = head and self.style.pad > 0.3 and rng.random() < 0.08
        for column in chosen:
            self._upright(column, last=head if head_only else None)

    def _shade(self) -> None:
        rng, xs, ys, head = self.rng, self.xs, self.ys, self.content.head
        rows = set(range(head)) if rng.random() < 0.25 else set()
        if rng.random() < 0.12:
            rows |= set(range(head + rng.randint(0, 1), len(ys) - 1, 2))
        elif rng.random() < 0.15:
            rows |= {entry.top for entry in self.entries if entry.section} or {rng.randrange(len(ys) - 1)}
        elif rng.random() < 0.04:
            self.canvas.shape(0, 0, xs[-1], ys[-1], lightness=0.9)
        tiles, by_cell = self.style.ruling == "tiles", rng.random() < 0.6
        for row in range(len(ys) - 1) if tiles else rows & set(range(len(ys) - 1)):
            if not (tiles or by_cell):
                self.canvas.shape(0, ys[row], xs[-1], ys[row + 1])
                continue
            crossing = {
                c: e for e in self.entries if e.top <= row <= e.bottom for c in range(e.left, e.right + 1)
            }
            for column in range(len(xs) - 1):
                entry = crossing.get(column) or Entry(row, column, "")
                if (entry.top, entry.left) == (row, column):
                    self.canvas.shape(
                        xs[column], ys[row], xs[entry.right + 1] - tiles, ys[entry.bottom + 1] - tiles
                    )
