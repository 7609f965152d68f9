"""One table's cells as the rows of an HTML table, coloured by role. Every view is built on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from html import escape
from itertools import takewhile
from typing import NamedTuple

from markupsafe import Markup

from tablemill.core.table import Cell
from tablemill.export.display import counted, depth, printable

LONG_TEXT = 28  # characters; shorter text is not wrapped
LONGEST_PREVIEW = 200  # characters of a cell or label, where the view has no script to show more
HEAD_ROLES = ("title", "corner", "column_label")

Describe = Callable[[Cell], tuple[str, str]]  # the text to show, and attributes in HTML


class Window(NamedTuple):
    """A table's size, and how much of it to show, from the top left."""

    row_count: int
    column_count: int
    most_rows: int
    most_columns: int

    @property
    def rows(self) -> int:
        return min(self.row_count, self.most_rows)

    @property
    def columns(self) -> int:
        return min(self.column_count, self.most_columns)

    def left_out(self) -> str:
        more = {"more row": self.row_count - self.rows, "more column": self.column_count - self.columns}
        return " and ".join(counted(number, noun) for noun, number in more.items() if number)


def preview_html(cells: Iterable[Cell], window: Window) -> Markup:
    """Needs no script: a cell's labels and value are its tooltip."""
    shown = takewhile(lambda cell: cell.row_index < window.rows, cells)
    rows = rows_html(shown, range(window.rows), window.columns, _with_tooltip)
    return _table(f"<tr>{row}</tr>" for row in rows)


def excerpt_html(
    cells: list[Cell], parts: Iterable[range], width: int, doubted: Collection[object]
) -> Markup:
    """A preview of some numbered rows, in which the cells at each (row, column) of `doubted` are marked."""

    def describe(cell: Cell) -> tuple[str, str]:
        text, tooltip = _with_tooltip(cell)
        return text, tooltip + " data-doubt" * ((cell.row_index, cell.column_index) in doubted)

    return _table(
        f'<tr><th class="n">{number + 1}</th>{row}</tr>'
        for rows in parts
        for number, row in zip(rows, rows_html(cells, rows, width, describe), strict=True)
    )


def rows_html(cells: Iterable[Cell], rows: range, width: int, describe: Describe) -> Iterator[str]:
    """The content of each row. A span is cut to these rows, so one that begins above them shows again."""
    by_row: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.column_index < width and cell.row_index + cell.row_span > rows.start:
            by_row[max(cell.row_index, rows.start)].append(cell)
    covered: dict[int, set[int]] = defaultdict(set)  # by spans from the rows above
    for row in rows:
        held, taken = sorted(by_row[row], key=lambda cell: cell.column_index), covered.pop(row, set())
        parts, column, role = [], 0, _row_role(held)
        for cell in held:
            start, bottom = cell.column_index, min(cell.row_index + cell.row_span, rows.stop)
            parts += _blanks(role, range(column, start), taken)
            column = min(start + cell.column_span, width)
            spans = f' colspan="{column - start}"' * (column - start > 1)
            spans += f' rowspan="{bottom - row}"' * (bottom - row > 1)
            for below in range(row + 1, bottom):
                covered[below].update(range(start, column))
            parts.append(_cell(cell, spans, describe))
        yield "".join(parts + _blanks(role, range(column, width), taken))


def meanings(cell: Cell) -> dict[str, str]:
    """What a cell's text says. The number as printed is given only where it is not the value."""
    number = None if cell.number == cell.value else cell.number
    known = {
        "number": number is not None and f"{_figure(number)} {cell.unit or ''}".rstrip(),
        "value": cell.value is not None and _figure(cell.value),
        "unit": cell.value_unit,
        "date": cell.date and cell.date.isoformat(),
        "period": cell.period,
        "total": cell.is_total and "sums other cells",
    }
    return {name: text for name, text in known.items() if text}


def safe(text: str) -> str:
    return escape(printable(text))


def _figure(number: float) -> str:
    return f"{number:.15g}"


def _table(rows: Iterable[str]) -> Markup:
    return Markup(f'<div class="tm-scroll"><table class="tm-grid">{"".join(rows)}</table></div>')


def _blanks(role: str, columns: range, taken: set[int]) -> list[str]:
    return [f'<td class="{role} e" data-at="{column}"></td>' for column in columns if column not in taken]


def _row_role(cells: list[Cell]) -> str:
    role = cells[-1].role if cells else "data"
    return {"corner": "column_label", "row_label": "data"}.get(role, role)


def _cell(cell: Cell, spans: str, describe: Describe) -> str:
    text, attributes = describe(cell)
    kind = " num" if cell.number is not None and cell.role == "data" else " long" * (len(text) > LONG_TEXT)
    if indent := depth(cell):
        attributes += f' style="--depth:{indent}"'
    marks = f"<sup>{safe(cell.marks)}</sup>" if cell.marks else ""
    return (
        f'<td class="{cell.role}{kind}{" total" * cell.is_total}"{spans}{attributes}>{safe(text)}{marks}</td>'
    )


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_PREVIEW else f"{text[:LONGEST_PREVIEW]}…"


def _with_tooltip(cell: Cell) -> tuple[str, str]:
    lines = {"row": " › ".join(cell.row_labels), "column": " › ".join(cell.column_labels)} | meanings(cell)
    tip = "&#10;".join(f"{name.capitalize()}: {safe(_short(text))}" for name, text in lines.items() if text)
    return _short(cell.text), f' title="{tip}"' if tip else ""
