"""A table element to the grid that a browser draws."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from selectolax.lexbor import LexborNode

from tablemill.core.grid import FOOTER, HEADS_COLUMN, Grid
from tablemill.core.limits import check_slots
from tablemill.readers.html.cascade import Cascade
from tablemill.readers.html.elements import TableElement
from tablemill.readers.html.header_ids import indent_by_headers
from tablemill.readers.html.links import absolute_url
from tablemill.readers.html.styles import GONE, Attributes
from tablemill.readers.html.text import read_content

MAX_COLSPAN, MAX_ROWSPAN = 1000, 65534  # the HTML standard's
_HEAD_OR_FOOT = HEADS_COLUMN | FOOTER
_SPANS = frozenset(("rowspan", "colspan", "aria-rowspan", "aria-colspan"))
_INTEGER = re.compile(r"\s*\+?0*([0-9]{1,9})")


@dataclass(slots=True)
class _Row:
    node: LexborNode
    context: Cascade
    style: int
    indent: float  # of its first cell
    is_hidden: bool


class _Drawn(NamedTuple):
    cells: list[tuple]  # the fields of GridCell, which would take as long to make as a cell does to read
    starts: set[int]  # the columns in which a cell starts, empty or not
    named: dict[int, Attributes]  # by index in cells: those with an `id` or `headers`


@dataclass(slots=True)
class GridReader:
    """Reads the tables of one page."""

    base_url: str
    kept_ids: Container[int]  # tables in their own right, whose text is no part of a cell around them
    spanned_slots: int = 0
    hidden_rows: int = 0  # those with text

    def read(self, table: TableElement, context: Cascade) -> Grid:
        """`context` is the one in which the table stands."""
        drawn = _Drawn([], set(), {})
        first_row = 0
        for rows in self._shown_groups(table, context):
            self._read_group(table, rows, first_row, drawn)
            first_row += len(rows)
        grid = Grid.from_cells(drawn.cells, source_index=table.index, confidence=table.confidence)
        if any("headers" in attributes for attributes in drawn.named.values()):
            indent_by_headers(grid, drawn.named)
        _collapse_columns(grid, drawn.starts)
        return grid

    def _shown_groups(self, table: TableElement, context: Cascade) -> list[list[_Row]]:
        groups = list(_groups(table, context))
        hidden = [row for rows in groups for row in rows if row.is_hidden]
        body = (row for rows in groups for row in rows if not row.is_hidden and not row.style & _HEAD_OR_FOOT)
        is_collapsed = len(table.rows) - len(hidden) <= 1 or next(body, None) is None  # it opens on a click
        if is_collapsed or not hidden:
            return groups
        self.hidden_rows += sum(bool(row.node.text().strip()) for row in hidden)
        return [[row for row in rows if not row.is_hidden] for rows in groups]

    def _read_group(self, table: TableElement, rows: list[_Row], first_row: int, drawn: _Drawn) -> None:
        cells, starts, named = drawn
        free_from: dict[int, int] = {}  # by column: the first row that no cell above reaches
        end = first_row + len(rows)
        for index, row in enumerate(rows, first_row):
            column, enter, row_style = 0, row.context.enter, row.style
            for node in table.cells(row.node):
                attributes = node.attributes
                look, context = enter(node.tag or "", attributes)
                if look.shown == GONE:
                    continue
                while free_from and free_from.get(column, 0) > index:
                    column += 1
                height = width = reach = 1
                if attributes and not _SPANS.isdisjoint(attributes):
                    height, reach = _spans(attributes, end - index)
                    width = self._occupy(free_from, index, column, height, reach)
                starts.add(column)
                text, style, indent, marks, link = read_content(
                    node, context, row_style & look.keeps | look.sets, self.kept_ids
                )
                if text and not look.shown:
                    if attributes and ("id" in attributes or "headers" in attributes):
                        named[len(cells)] = attributes
                    link = link and absolute_url(self.base_url, link)
                    indent += look.indent if column else look.indent + row.indent
                    cells.append((index, column, text, height, width, style, indent, marks, link, 0, None))
                column += reach

    def _occupy(self, free_from: dict[int, int], row: int, column: int, height: int, reach: int) -> int:
        """Reserve a cell's slots, and give its width: it stops short of a cell that comes down from above."""
        self.spanned_slots += height * reach
        check_slots(self.spanned_slots)
        columns = range(column, column + reach)
        width = next((c - column for c in columns if free_from.get(c, 0) > row), reach)
        if height > 1:
            free_from.update({c: max(free_from.get(c, 0), row + height) for c in columns})
        return width


def _spans(attributes: Attributes, rows_left: int) -> tuple[int, int]:
    """Rows and columns. A rowspan ends with its row group, and one of zero runs to that end."""
    rowspan = _INTEGER.match(attributes.get("rowspan") or attributes.get("aria-rowspan") or "")
    colspan = _INTEGER.match(attributes.get("colspan") or attributes.get("aria-colspan") or "")
    height = min(int(rowspan[1]), MAX_ROWSPAN) or rows_left if rowspan else 1
    return min(height, rows_left), min(int(colspan[1]), MAX_COLSPAN) or 1 if colspan else 1


def _groups(table: TableElement, context: Cascade) -> Iterator[list[_Row]]:
    table_look, in_table = context.enter_node(table.node)
    for group in table.groups:
        group_look, in_group = in_table.enter_node(group.node)
        style = table_look.sets & group_look.keeps | group_look.sets
        rows = []
        for node in group.rows:
            attributes = node.attributes
            look, in_row = in_group.enter(node.tag or "", attributes)
            level = _INTEGER.match(attributes["aria-level"] or "") if "aria-level" in attributes else None
            indent = float(level[1]) if level else look.indent
            is_hidden = group_look.shown == GONE or bool(look.shown)
            rows.append(_Row(node, in_row, style & look.keeps | look.sets, indent, is_hidden))
        yield rows


def _collapse_columns(grid: Grid, starts: set[int]) -> None:
    """A column in which no cell starts has no width, as under a title with colspan="100"."""
    if grid.column_count > len(starts):
        edges = np.array(sorted(starts))
        ends = np.searchsorted(edges, grid.columns + grid.column_spans)
        grid.columns = np.searchsorted(edges, grid.columns).astype(np.int32)
        grid.column_spans = (ends - grid.columns).astype(np.int32)
