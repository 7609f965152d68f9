"""One table's cells as an HTML table, coloured by role. Every view is built on it."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import groupby, takewhile
from typing import NamedTuple

from markupsafe import Markup

from tablemill.core.table import Cell, LabelPath
from tablemill.export.display import counted, depth, printable

# A browser lays out this many slots in a blink. The rest wait in templates until they are scrolled to.
SLOTS_AT_ONCE = 2000
FEWEST_ROWS_AT_ONCE = 12
MOST_PINNED_ROWS = 4  # a taller head would hide the body
LONG_TEXT = 28  # characters; shorter text is not wrapped
LONGEST_PREVIEW = 200  # characters of a cell or label, where the view has no script to show more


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
    rows = "".join(f"<tr>{row}</tr>" for row in _rows(_visible(cells, window), window, _preview_attributes))
    return Markup(f'<div class="tm-scroll"><table class="tm-grid">{rows}</table></div>')


def live_html(cells: Iterable[Cell], window: Window) -> Markup:
    """For pages with inspect.js, which finds a cell's label paths by number in `data-paths`."""
    shown = _visible(cells, window)
    paths = _PathNumbers(shown)
    rows = [
        f'<tr><th class="n">{number}</th>{row}</tr>'
        for number, row in enumerate(_rows(shown, window, paths.attributes), 1)
    ]
    ruler = "".join(f'<th class="n">{column_name(column)}</th>' for column in range(window.columns))
    pinned, step = _pinned_rows(shown), max(SLOTS_AT_ONCE // window.columns, FEWEST_ROWS_AT_ONCE)
    first, *later = ("".join(rows[start : start + step]) for start in range(pinned, len(rows) + 1, step))
    waiting = "".join(f"<template>{chunk}</template>" for chunk in later if chunk)
    return Markup(
        f'<div class="tm-scroll" tabindex="0"><table class="tm-grid" data-paths="{paths.attribute()}">'
        f'<thead><tr><th class="n"></th>{ruler}</tr>{"".join(rows[:pinned])}</thead>'
        f"<tbody>{first}</tbody></table>{waiting}</div>"
    )


def column_name(column: int) -> str:
    """As in a spreadsheet: A to Z, then AA."""
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _visible(cells: Iterable[Cell], window: Window) -> list[Cell]:
    rows, columns = window.rows, window.columns
    return [cell for cell in takewhile(lambda c: c.row_index < rows, cells) if cell.column_index < columns]


def _pinned_rows(cells: list[Cell]) -> int:
    """The head stays in sight, unless a span ties it to the body, which a browser would cut."""
    head = list(takewhile(lambda cell: cell.role in ("title", "corner", "column_label"), cells))
    bottom = max((cell.row_index + cell.row_span for cell in head), default=0)
    is_apart = len(head) < len(cells) and cells[len(head)].row_index >= bottom
    return bottom if is_apart and bottom <= MOST_PINNED_ROWS else 0


def _rows(cells: list[Cell], window: Window, describe: Describe) -> Iterator[str]:
    by_row = {row: list(held) for row, held in groupby(cells, lambda cell: cell.row_index)}
    width = window.columns
    covered: dict[int, set[int]] = defaultdict(set)  # by spans from the rows above
    for row in range(window.rows):
        held, taken = by_row.get(row, []), covered.pop(row, set())
        blank = f'<td class="{_row_role(held)} e"></td>'
        parts, column = [], 0
        for cell in held:
            start = cell.column_index
            if start > column:
                parts.append(blank * (start - column - len(taken.intersection(range(column, start)))))
            column = min(start + cell.column_span, width)
            spans = f' colspan="{column - start}"' if column - start > 1 else ""
            if cell.row_span > 1:
                spans += f' rowspan="{cell.row_span}"'
                for below in range(row + 1, min(row + cell.row_span, window.rows)):
                    covered[below].update(range(start, column))
            parts.append(_cell(cell, spans, describe))
        parts.append(blank * (width - column - len(taken.intersection(range(column, width)))))
        yield "".join(parts)


def _row_role(cells: list[Cell]) -> str:
    role = cells[-1].role if cells else "data"
    return {"corner": "column_label", "row_label": "data"}.get(role, role)


def _cell(cell: Cell, spans: str, describe: Describe) -> str:
    text, attributes = describe(cell)
    kind = " num" if cell.number is not None and cell.role == "data" else " long" * (len(text) > LONG_TEXT)
    if indent := depth(cell):
        attributes += f' style="--depth:{indent}"'
    marks = f"<sup>{_safe(cell.marks)}</sup>" if cell.marks else ""
    return f'<td class="{cell.role}{kind}"{spans}{attributes}>{_safe(text)}{marks}</td>'


def _safe(text: str) -> str:
    return escape(printable(text))


def _value(cell: Cell) -> str:
    if cell.number is not None:
        return f"{repr(cell.number).removesuffix('.0')} {cell.unit or ''}".rstrip()
    return cell.date.isoformat() if cell.date else ""


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_PREVIEW else f"{text[:LONGEST_PREVIEW]}…"


def _preview_attributes(cell: Cell) -> tuple[str, str]:
    lines = {
        "Row": " › ".join(cell.row_labels),
        "Column": " › ".join(cell.column_labels),
        "Value": _value(cell),
    }
    tip = "&#10;".join(f"{name}: {_safe(_short(text))}" for name, text in lines.items() if text)
    return _short(cell.text), f' title="{tip}"' if tip else ""


class _PathNumbers:
    """Each path, and each label in it, is written once, however many cells it governs."""

    def __init__(self, cells: list[Cell]) -> None:
        self._numbers: dict[tuple[LabelPath, LabelPath], int] = {((), ()): 0}
        rows = _names({(cell.row_labels, cell.canonical_row_labels) for cell in cells})
        columns = _names({(cell.column_labels, cell.canonical_column_labels) for cell in cells})
        self._names = {"row_label": rows, "section": rows, "column_label": columns, "corner": columns}

    def attributes(self, cell: Cell) -> tuple[str, str]:
        numbers = self._numbers
        row = numbers.setdefault((cell.row_labels, cell.canonical_row_labels), len(numbers))
        column = numbers.setdefault((cell.column_labels, cell.canonical_column_labels), len(numbers))
        attributes = f' data-at="{cell.column_index} {row} {column}"'
        if value := _value(cell):
            attributes += f' data-value="{_safe(value)}"'
        if cell.role in self._names and (name := self._names[cell.role].get(cell.text)):
            attributes += f' data-name="{_safe(name)}"'
        if cell.link:
            attributes += f' data-link="{_safe(cell.link)}"'
        return cell.text, attributes

    def attribute(self) -> str:
        labels: dict[tuple[str, str], int] = {}
        paths = [
            [labels.setdefault(named, len(labels)) for named in zip(*path, strict=True)]
            for path in self._numbers
        ]
        shown = [(printable(label), printable(name)) for label, name in labels]
        return escape(
            json.dumps({"labels": shown, "paths": paths}, ensure_ascii=False, separators=(",", ":"))
        )


def _names(paths: set[tuple[LabelPath, LabelPath]]) -> dict[str, str]:
    return {label: name for path in paths for label, name in zip(*path, strict=True) if name}
