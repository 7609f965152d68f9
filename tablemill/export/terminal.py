"""A table as lines of text, fitted to a terminal."""

from __future__ import annotations

import textwrap
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import click

from tablemill.core.table import Cell, Table
from tablemill.export.display import counted, depth, in_frame, printable

GAP = 2  # spaces between columns
WIDEST_COLUMN = 60  # or one long cell would pad every line
NARROWEST_WRAPPED = 12  # in narrower columns, wrapped text is hard to read
DEEPEST_INDENT = 5

_HEAD_ROLES = ("column_label", "corner")
_BOLD_ROLES = (*_HEAD_ROLES, "section")


class _Piece(NamedTuple):
    """A cell as it is to be printed."""

    start: int
    stop: int
    text: str
    indent: int
    role: str


def table_text(table: Table) -> str:
    return click.unstyle("\n".join([*filter(None, [printable(table.title)]), *table_lines(table)]))


def table_lines(table: Table, width: int | None = None, most_rows: int | None = None) -> Iterator[str]:
    """Columns that do not fit in `width` follow in further blocks, each with the first column again."""
    rows: dict[int, list[_Piece]] = defaultdict(list)
    figures = [0] * table.grid.column_count
    for cell in table.cells():
        if most_rows is not None and cell.row_index >= most_rows:
            break
        if not in_frame(cell) or (cell.role == "title" and cell.text not in table.title):
            rows[cell.row_index].append(_piece(cell))
            figures[cell.column_index] += (cell.role == "data") * (-1 if cell.number is None else 1)
    lines = list(rows.values())
    widths = _widths(lines, table.grid.column_count, width)
    for position, block in enumerate(_blocks(widths, width)):
        yield from [""] * bool(position)
        yield from _block_lines(lines, block, widths, [count > 0 for count in figures])
    if most_rows is not None and table.grid.row_count > most_rows:
        yield click.style(f"… and {counted(table.grid.row_count - most_rows, 'more row')}", dim=True)
    for note in table.notes:
        yield from (click.style(line, dim=True) for line in _wrap(printable(note), width))


def _piece(cell: Cell) -> _Piece:
    text = printable(f"{cell.text}[{cell.marks}]" if cell.marks else cell.text)
    start = cell.column_index
    return _Piece(start, start + cell.column_span, text, 2 * min(depth(cell), DEEPEST_INDENT), cell.role)


def _widths(rows: list[list[_Piece]], count: int, room: int | None) -> list[int]:
    """As wide as the text, or else narrowed, the widest first, as far as whole words allow."""
    wanted, needed = [1] * count, [1] * count
    for piece in sorted((piece for row in rows for piece in row), key=lambda piece: piece.stop - piece.start):
        size = min(_width(piece.text) + piece.indent, WIDEST_COLUMN)
        fewest = min(size, NARROWEST_WRAPPED) * (piece.role not in _HEAD_ROLES)
        if size > needed[piece.start]:
            word = min(max(map(_width, piece.text.split()), default=1) + piece.indent, 2 * NARROWEST_WRAPPED)
            _widen(needed, piece, max(word, fewest))
        _widen(wanted, piece, size)
    if room is None:
        return wanted
    for cap in range(WIDEST_COLUMN, 0, -1):
        widths = [max(min(most, cap), least) for most, least in zip(wanted, needed, strict=True)]
        if sum(widths) + GAP * (count - 1) <= room:
            return widths
    # It takes several blocks anyway, so wrapping hard would gain nothing.
    return [max(min(most, room // 3), least) for most, least in zip(wanted, needed, strict=True)]


def _widen(widths: list[int], piece: _Piece, size: int) -> None:
    span = piece.stop - piece.start
    lacking = size - sum(widths[piece.start : piece.stop]) - GAP * (span - 1)
    for offset in range(span if lacking > 0 else 0):
        widths[piece.start + offset] += (lacking + offset) // span


def _blocks(widths: list[int], room: int | None) -> list[list[int]]:
    blocks, used = [[0]], widths[0]
    for column, width in enumerate(widths[1:], 1):
        if room is not None and used + GAP + width > room and len(blocks[-1]) > 1:
            blocks.append([0])
            used = widths[0]
        blocks[-1].append(column)
        used += GAP + width
    return blocks


def _block_lines(
    rows: list[list[_Piece]], columns: list[int], widths: list[int], right: list[bool]
) -> Iterator[str]:
    lefts, edge = {}, 0
    for column in columns:
        lefts[column], edge = edge, edge + widths[column] + GAP
    rule = click.style((" " * GAP).join("─" * widths[column] for column in columns), dim=True)
    first, last = columns[min(1, len(columns) - 1)], columns[-1]
    in_head = False
    for row in rows:
        was_in_head, in_head = in_head, row[-1].role in _HEAD_ROLES
        if was_in_head and not in_head:
            yield rule
        placed = []
        near = slice(max(bisect_left(row, (first,)) - 1, 1), bisect_left(row, (last + 1,)))
        for piece in [row[0], *row[near]]:
            if piece.start == 0 or (piece.start <= last and piece.stop > first):
                start = max(piece.start, first) if piece.start else 0
                end = min(piece.stop - 1, last) if piece.stop > first else 0
                room = lefts[end] + widths[end] - lefts[start]
                placed.append((lefts[start], room, _fitted(piece, room, right[start])))
        for level in range(max((len(lines) for _, _, lines in placed), default=0)):
            parts, used = [], 0
            for left, room, lines in placed:
                if level < len(lines):
                    parts += [" " * (left - used), lines[level]]
                    used = left + room
            yield "".join(parts).rstrip()


def _fitted(piece: _Piece, room: int, right: bool) -> list[str]:
    """Its lines, each padded to `room`."""
    lines = []
    for line in _wrap(piece.text, max(room - piece.indent, 1)):
        spare = room - _width(line)
        centred = piece.role == "column_label" and piece.stop - piece.start > 1
        before = spare // 2 if centred else spare if right and piece.role != "section" else piece.indent
        shown = click.style(line, bold=True) if piece.role in _BOLD_ROLES else line
        lines.append(" " * before + shown + " " * (spare - before))
    return lines


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    import wcwidth  # slow to import

    return max(wcwidth.wcswidth(text), 0)


def _wrap(text: str, width: int | None) -> list[str]:
    if width is None or (size := _width(text)) <= width:
        return [text]
    lines = textwrap.wrap(text, width)
    # textwrap counts characters, and those of East Asia take two places.
    if size > len(text) and any(_width(line) > width for line in lines):
        return textwrap.wrap(text, max(width // 2, 1))
    return lines
