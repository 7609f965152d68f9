"""The rules and shading of a generated table."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from random import Random

from training.pdf.canvas import Canvas
from training.pdf.contents import Content, Entry
from training.pdf.styles import Style


@dataclass
class Borders:
    rng: Random
    canvas: Canvas
    style: Style
    content: Content
    entries: list[Entry]  # those that found room
    xs: list[float]
    ys: list[float]
    gaps: list[float]  # the blank at the top of each row
    em: float

    def draw(self) -> None:
        self._rule()
        self._shade()

    def _level(self, row: int, left: int = 0, right: int | None = None, trim: float = 0) -> None:
        """A rule above a row, but not through cells that span it."""
        blocked = {c for e in self.entries if e.top < row <= e.bottom for c in range(e.left, e.right + 1)}
        y = self.ys[row] + (self.gaps[row] / 2 if row < len(self.gaps) else 0)
        left, right = max(left, self.style.stub_outside), len(self.xs) - 2 if right is None else right
        for column in (c for c in range(left, right + 1) if c not in blocked):
            self.canvas.line(
                self.xs[column] + trim * (column == left),
                y,
                self.xs[column + 1] - trim * (column == right),
                y,
            )

    def _upright(self, column: int, first: int, last: int | None, shift: float) -> None:
        blocked = {r for e in self.entries if e.left < column <= e.right for r in range(e.top, e.bottom + 1)}
        for row in (r for r in range(first, len(self.ys) - 1 if last is None else last) if r not in blocked):
            self.canvas.line(self.xs[column] + shift, self.ys[row], self.xs[column] + shift, self.ys[row + 1])

    def _rule(self) -> None:
        rng, ruling, head = self.rng, self.style.ruling, min(self.content.head, len(self.ys) - 1)
        rows, columns = len(self.ys) - 1, len(self.xs) - 1
        accounts = self.content.kind == "accounts"
        groups = {row for row in self.content.groups if row < rows} if rng.random() < 0.5 else set()
        if rng.random() < 0.5:
            groups |= {entry.top + 1 for entry in self.entries if entry.section and groups}
        levels = {
            "grid": range(
                head if self.style.head_outside else rng.random() < 0.04, rows + (rng.random() > 0.04)
            ),
            "inner": range(1, rows),
            "levels": range(rng.choice((0, 0, 1)), rows + rng.choice((0, 1, 1))),
            "open": {rng.choice((0, 0, 0, 0, head)), head, rng.choice((rows,) * 7 + (head,)), *groups},
            "head": {head},
            "stripes": {head} if accounts and rng.random() < 0.8 else (),
            "columns": {*range(head + 1), rows, *groups},
        }.get(ruling, ())
        for row in levels:
            if ruling in ("head", "stripes") and (accounts or (self.style.pad > 0.4 and columns % 2)):
                for column in range(accounts, columns):
                    self._level(row, column, column, self.style.pad * self.em * 0.7)
            else:
                self._level(row)
        if ruling in ("open", "columns", "grid") and rng.random() < 0.2:
            for row in rng.sample((0, head, rows), 2):
                self.canvas.line(0, self.ys[row] - 2, self.xs[-1], self.ys[row] - 2)
        if ruling in ("open", "head", "none", "stripes"):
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
        if (self.style.dollars and ruling != "open") or self.content.kind == "accounts":
            totals = {e.top + step for e in self.entries if e.text.startswith("Total") for step in (0, 1)}
            for row in (totals or groups) | {len(self.ys) - 2, len(self.ys) - 1}:
                for column in range(1, len(self.xs) - 1):
                    self._level(row, column, column, pad * 0.8)
        if not groups and rng.random() < 0.4:
            for row in (e.top + step for e in self.entries if e.section and e.columns > 1 for step in (0, 1)):
                self._level(row)

    def _rule_columns(self, ruling: str, columns: int, head: int) -> None:
        rng, chosen = self.rng, set(range(1, columns))
        if (
            rng.random() < (0.5 if ruling == "columns" else 0.1) / (1 + 4 * bool(self.content.kind))
            and self.style.pad > 0.3
        ):
            chosen = (
                {1, *(e.left for e in self.entries if e.top == 0 and e.columns > 1 and e.left)}
                if head
                else set()
            )
        if ruling != "inner" and rng.random() < (0.85 if ruling == "grid" else 0.5):
            chosen |= {0, columns}
        head_only = head and self.style.pad > 0.3 and rng.random() < 0.08
        doubled = rng.randrange(columns) if rng.random() < 0.1 and self.style.pad > 0.4 else -1
        last = head if head_only else None
        if self.style.totals_gap and rng.random() < 0.6:  # the totals stand under the rules
            last = min(*self.content.groups, len(self.ys) - 1)
        for column in chosen - ({0} if self.style.stub_outside else set()):
            for shift in (-1, 1) if column == doubled else (0,):
                self._upright(column, head * self.style.head_outside, last, shift)

    def _shade(self) -> None:
        rng, xs, ys, head, ruling = self.rng, self.xs, self.ys, self.content.head, self.style.ruling
        count, office = len(ys) - 1, self.content.kind not in ("", "accounts")
        rows = set(range(head)) if rng.random() < (0.5 if office else 0.22) else set()
        if ruling == "stripes" or rng.random() < 0.1:
            rows |= set(range(head + rng.randint(0, 1), count, 2))
        elif rng.random() < 0.15:
            rows |= {entry.top for entry in self.entries if entry.section} or {rng.randrange(count)}
        elif rng.random() < 0.04:
            self.canvas.shape(0, 0, xs[-1], ys[-1], lightness=0.9)
        columns = {rng.choice((0, 0, len(xs) - 2, 1))} if rng.random() < 0.1 else set()
        if ruling == "tiles":
            rows = set(range(count))
        if ruling != "tiles" and rng.random() < 0.4:
            for row in rows & set(range(count)):
                self.canvas.shape(
                    0, ys[row] + self.gaps[row], xs[-1], ys[row + 1], lightness=0.8 if row >= head else 0.5
                )
            for column in columns:
                self.canvas.shape(xs[column], 0, xs[column + 1], ys[-1], lightness=0.85)
            return
        gap = rng.choice((0, 0.5, 1, 2)) * (ruling == "tiles")
        taken = {
            (r, c)
            for e in self.entries
            for r in range(e.top, e.bottom + 1)
            for c in range(e.left, e.right + 1)
        }
        blanks = [Entry(r, c, "") for r in range(count) for c in range(len(xs) - 1) if (r, c) not in taken]
        for cell in (e for e in self.entries + blanks if e.top in rows or e.left in columns):
            left, right, top = xs[cell.left], xs[cell.right + 1] - gap, ys[cell.top] + self.gaps[cell.top]
            edges = [left, right]
            if self.style.dollars and cell.left and cell.columns == 1 and right - left > 3 * self.em:
                pad = self.style.pad * self.em  # a page printed from HTML has a cell for the sign
                edges = [left, left + pad + 0.7 * self.em, right - pad, right]
            for start, end in pairwise(edges):
                self.canvas.shape(
                    start, top, end, ys[cell.bottom + 1] - gap, lightness=0.8 if cell.top >= head else 0.5
                )
