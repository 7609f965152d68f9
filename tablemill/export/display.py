"""What every export and view agrees on: how a table is named, and how its text is shown."""

from __future__ import annotations

import re

from tablemill.core.table import Cell, Table

# A terminal obeys these, XML forbids them, or (the overrides) they reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400


def printable(text: str) -> str:
    """With each control character as a visible sign, such as ␛."""
    return text if text.isprintable() else _UNPRINTABLE.sub(_sign, text)


def _sign(match: re.Match[str]) -> str:
    return chr(_CONTROL_PICTURES + ord(match[0])) if match[0] < " " else "\ufffd"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def place(table: Table) -> str:
    """Its pages or its sheet, if it has either."""
    pages = sorted({box.page for box in table.grid.boxes})
    if pages:
        return f"pages {pages[0]}-{pages[-1]}" if len(pages) > 1 else f"page {pages[0]}"
    return f"sheet {table.grid.sheet}" if table.grid.sheet else ""


def facts(table: Table) -> list[str]:
    size = f"{counted(table.grid.row_count, 'row')} × {counted(table.grid.column_count, 'column')}"
    return [fact for fact in (place(table), size, table.table_type and f"type {table.table_type}") if fact]


def depth(cell: Cell) -> int:
    """How far to indent a label of the first column: the number of labels that it stands under."""
    if cell.column_index or cell.role not in ("row_label", "section") or cell.text not in cell.row_labels:
        return 0
    return cell.row_labels.index(cell.text)


def in_frame(cell: Cell) -> bool:
    return cell.role in ("title", "note")
