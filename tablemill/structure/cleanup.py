"""Remove what is only typesetting: spacers, signs set apart from their numbers, and typed marks."""

from __future__ import annotations

import re
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from tablemill.core.columns import changed, ending_in
from tablemill.core.grid import Grid, Ints
from tablemill.text.marks import is_mark

_OPENERS = frozenset(["$", "£", "€", "¥", "₹", "US$", "C$", "A$", "R$", "HK$", "(", "$(", "($", "$ ("])
_CLOSERS = frozenset([")", "%", "%)", ")%", "€"])
_SIGNS = _OPENERS | _CLOSERS
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED_ENDING = re.compile("(?<![⁰¹²³⁴-⁹⁺⁻])⁽?[⁰¹²³⁴-⁹]{1,2}⁾?$")
# The last byte of a sign or of a raised digit, at the end of a text. Not that of 7%, (7) or 7 €.
_LAST_BYTES = bytes(sorted({text.encode()[-1] for text in (*_SIGNS, *_RAISED_DIGITS, "⁾")}))
_SIGN_OR_RAISED = re.compile(rb"[%s](?<![0-9a-z].)(?<![0-9 ]%s)\n" % (re.escape(_LAST_BYTES), "€".encode()))
_AMOUNT = re.compile(r"[($£€¥]* ?(?:[-−]?[\d.][\d.,' ]*+\)?|[-–—])")


def clean_up(grid: Grid) -> tuple[Grid, set[int]]:
    """The grid without its spacers, and the rows that had an empty row above them."""
    if suspects := list(ending_in(grid.texts, _SIGN_OR_RAISED)):
        grid = _lift_marks(grid, suspects)
        if signs := [cell for cell in suspects if grid.texts[cell] in _SIGNS]:
            grid = _join_signs(grid, signs)
    rows, row_spans, gaps = _compact(grid.rows, grid.row_spans)
    columns, column_spans, _ = _compact(grid.columns, grid.column_spans)
    moved = rows is not grid.rows
    if moved or columns is not grid.columns:
        grid = replace(grid, rows=rows, row_spans=row_spans, columns=columns, column_spans=column_spans)
    if moved and row_spans.max() > 1:
        grid = grid.take(np.lexsort((columns, rows)))  # cells of two rows may now share one
    return grid, gaps


def _compact(starts: Ints, spans: Ints) -> tuple[Ints, Ints, set[int]]:
    """Keep a line only if it holds a set of cells that no neighbouring line holds too."""
    ends = starts + spans
    size = ends.item(ends.argmax())
    begins, finishes = np.zeros(size + 1, bool), np.zeros(size + 1, bool)
    begins[starts] = finishes[ends] = True
    if np.count_nonzero(begins) == np.count_nonzero(finishes) == size:
        return starts, spans, set()
    open_cells = np.cumsum(np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1))
    kept_before, gaps = [0], set()
    pending = False
    for begin, finish, covered in zip(
        begins.tolist(), finishes[1:].tolist(), open_cells.tolist(), strict=False
    ):
        if not covered and kept_before[-1]:
            gaps.add(kept_before[-1])
        pending |= begin
        kept_before.append(kept_before[-1] + (pending and finish))
        pending &= not finish
    position = np.array(kept_before, np.int32)
    return position[starts], position[ends] - position[starts], gaps


def _lift_marks(grid: Grid, suspects: list[int]) -> Grid:
    """A footnote mark may be typed as raised characters, which no reader sees as raised text."""
    texts, marks = {}, {}
    for cell in suspects:
        text = grid.texts[cell]
        if (found := _RAISED_ENDING.search(text)) and (before := text[: found.start()].rstrip()):
            is_power = before[-1].isdigit() and not any(separator in before for separator in ".,")
            if not is_power and is_mark(normalize("NFKC", found[0]), before, "", is_link=False):
                texts[cell], marks[cell] = before, found[0] + grid.marks[cell]
    return (
        replace(grid, texts=changed(grid.texts, texts), marks=changed(grid.marks, marks)) if texts else grid
    )


def _join_signs(grid: Grid, signs: list[int]) -> Grid:
    rows, columns, joined = grid.rows.data, grid.columns.data, dict[int, str]()
    # A column with content of its own is no column of signs: its "%" is a heading, and its "$" a currency.
    is_content = grid.column_spans == 1
    is_content[signs] = False
    own_content = set(np.bincount(grid.columns[is_content]).nonzero()[0].tolist())

    def text_of(cell: int) -> str:
        return joined.get(cell) or grid.texts[cell]

    def amount_at(cell: int, row: int) -> bool:
        return 0 <= cell < len(grid) and rows[cell] == row and bool(_AMOUNT.fullmatch(text_of(cell)))

    keep = np.ones(len(grid), bool)
    for cell in signs:
        sign, row = text_of(cell), rows[cell]
        if columns[cell] == 0 or (columns[cell] in own_content and sign not in "()"):
            continue
        if sign in _OPENERS and amount_at(cell + 1, row):
            joined[cell + 1], keep[cell] = sign + text_of(cell + 1), False
        elif sign in _CLOSERS and amount_at(cell - 1, row) and keep[cell - 1]:
            joined[cell - 1], keep[cell] = text_of(cell - 1) + sign, False
    return replace(grid, texts=changed(grid.texts, joined)).take(np.flatnonzero(keep)) if joined else grid
