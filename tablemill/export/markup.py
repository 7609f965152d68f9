"""Tables as Markdown and as HTML. A document's text never becomes markup."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import numpy as np

from tablemill.core.table import PATH_SEPARATOR, Cell, Role, Table
from tablemill.export.display import depth, printable
from tablemill.export.layout import kept_rows, placed_cells

INDENT_EMS = 1.5  # for each label that a row stands under

_HEAD_ROLES = ("column_label", "corner")
_SAFE_LINK = re.compile(r"https?://|mailto:", re.I)
# A dollar sign begins a formula only where another can end it.
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<|~]|&(?=#?\w+;)|\$(?=.*\$)")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[-+#>=])")

Rows = list[list[Cell | None]]  # the cell that covers each slot


def _rows(table: Table) -> Rows:
    """Titles and notes are left out: they stand above and below."""
    kept = kept_rows(table)
    kept[table.grid.rows[table.roles >= Role.TITLE]] = False
    cells = placed_cells(table, kept)
    return [[cells.get(position) for position in row] for row in table.grid.slots()[kept].tolist()]


def _head_depth(rows: Rows) -> int:
    is_head = (all(cell.role in _HEAD_ROLES for cell in row if cell) for row in rows)
    return next((position for position, heads in enumerate(is_head) if not heads), len(rows))


def _titles(table: Table) -> list[str]:
    own = [table.grid.texts[cell] for cell in np.flatnonzero(table.roles == Role.TITLE).tolist()]
    return [text for text in [table.title, *(text for text in own if text not in table.title)] if text]


def markdown(table: Table, more_notes: Sequence[str] = ()) -> str:
    """Markdown has no spans, and one row of headings. So labels are written as their paths."""
    rows = _rows(table)
    top = _head_depth(rows)
    columns = [[row[column] for row in rows] for column in range(table.grid.column_count)]
    head = [
        PATH_SEPARATOR.join(map(_markdown_text, filter(None, dict.fromkeys(own[:top])))) for own in columns
    ]
    rule = ["---:" if _holds_numbers(own[top:]) else "---" for own in columns]
    body = ([_markdown_cell(cell, column) for column, cell in enumerate(row)] for row in rows[top:])
    lines = "\n".join(f"| {' | '.join(line)} |" for line in (head, rule, *body))
    titles = [f"**{_literal(title)}**" for title in _titles(table)]
    notes = [_BLOCK_START.sub(r"\1\\\2", _literal(note)) for note in (*table.notes, *more_notes)]
    return "\n\n".join([*titles, lines, *notes]) + "\n"


def _holds_numbers(column: list[Cell | None]) -> bool:
    data = [cell for cell in column if cell and cell.role == "data"]
    return 2 * sum(cell.number is not None for cell in data) > len(data)


def _markdown_cell(cell: Cell | None, column: int) -> str:
    if cell is None or (cell.role == "section" and column != cell.column_index):
        return ""
    text = _markdown_text(cell)
    if cell.role == "row_label":
        return PATH_SEPARATOR.join([*map(_literal, cell.row_labels[: depth(cell)]), text])
    return text if cell.role == "data" else f"**{text}**"


def _markdown_text(cell: Cell) -> str:
    return _literal(cell.text) + (f"<sup>{_literal(cell.marks)}</sup>" if cell.marks else "")


def _literal(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", printable(text))


def html_page(title: str, tables: Iterable[str]) -> Iterator[str]:
    yield f'<!doctype html>\n<meta charset="utf-8">\n<title>{_escaped(title)}</title>\n'
    yield "<style>table { border-collapse: collapse; margin-top: 2em } "
    yield "th, td { border: 1px solid #ccc; padding: 0.2em 0.5em } tbody th { text-align: left }</style>\n"
    yield from tables


def html(table: Table, more_notes: Sequence[str] = ()) -> str:
    """One `table` element, and a paragraph for each note."""
    rows = _rows(table)
    top = _head_depth(rows)
    if top < len(rows) and _is_spanned_into(rows[top], top):  # no span may cross from one group to another
        top = 0
    caption = "<br>".join(map(_escaped, _titles(table)))
    parts = ["<table>", f"<caption>{caption}</caption>"] if caption else ["<table>"]
    group = ""
    for position, row in enumerate(rows):
        begins = position in (0, top) or any(cell and cell.role == "section" for cell in row)
        if begins and not _is_spanned_into(row, position):
            parts += [f"</{group}>"] * bool(group)
            group = "thead" if position < top else "tbody"
            parts.append(f"<{group}>")
        cells = (_html_cell(cell, position, column) for column, cell in enumerate(row))
        parts.append(f"<tr>{''.join(cells)}</tr>")
    parts += [f"</{group}>"] * bool(group)
    notes = [f"<p>{_escaped(note)}</p>" for note in (*table.notes, *more_notes)]
    return "\n".join([*parts, "</table>", *notes]) + "\n"


def _is_spanned_into(row: list[Cell | None], position: int) -> bool:
    return any(cell.row_index < position for cell in row if cell)


def _html_cell(cell: Cell | None, row: int, column: int) -> str:
    if cell is None:
        return "<td></td>"
    if (cell.row_index, cell.column_index) != (row, column):
        return ""
    scope = {"column_label": "col", "corner": "col", "row_label": "row", "section": "rowgroup"}.get(cell.role)
    attributes = {
        "scope": scope,
        "rowspan": cell.row_span > 1 and cell.row_span,
        "colspan": cell.column_span > 1 and cell.column_span,
        "style": depth(cell) and f"padding-left: {0.5 + depth(cell) * INDENT_EMS:g}em",
    }
    text = _escaped(cell.text)
    if cell.link and _SAFE_LINK.match(cell.link):
        text = f'<a href="{_escaped(cell.link)}">{text}</a>'
    if cell.marks:
        text += f"<sup>{_escaped(cell.marks)}</sup>"
    tag = "th" if scope else "td"
    stated = "".join(f' {name}="{value}"' for name, value in attributes.items() if value)
    return f"<{tag}{stated}>{text}</{tag}>"


def _escaped(text: str) -> str:
    return escape(printable(text))
