"""A table element to the grid that a browser draws."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from selectolax.lexbor import LexborNode

from tablemill.core.grid import FOOTER, HEADS_COLUMN, Grid
from tablemill.core.limits import check_slots
from tablemill.readers.html.cascade import Cascade
from tablemill.readers.html.elements import TableElement
from tablemill.readers.html.header_ids import indent_by_headers
from tablemill.readers.html.links import absolute_url
from tablemill.readers.html.styles import COLLAPSED, GONE, Attributes
from tablemill.readers.html.text import has_text, read_content

MAX_COLSPAN, MAX_ROWSPAN = 1000, 65534  # the HTML standard's
_HEAD_OR_FOOT = HEADS_COLUMN | FOOTER
_SPANS = frozenset(("rowspan", "colspan", "aria-rowspan", "aria-colspan"))
_INTEGER = re.compile(r"\s*\+?0*([0-9]{1,9})")


@dataclass(slots=True)
class _Row:
    node: LexborNode
    style: int
    indent: float  # of its first cell
    is_hidden: bool
    first_column: int


class _Drawn(NamedTuple):
    cells: list[tuple]  # the fields of GridCell, which would take as long to make as a cell does to read
    starts: set[int]  # the columns in which a cell starts, empty or not
    hidden: list[int]  # for each hidden cell with text, its position in its row
    named: dict[int, Attributes]  # by index in cells: those with an `id` or `headers`


@dataclass(slots=True)
class GridReader:
    """Reads the tables of one page."""

    base_url: str
    cascade: Cascade
    kept_ids: Container[int]  # tables in their own right, whose text is no part of a cell around them
    spanned_slots: int = 0
    hidden: Counter[str] = field(default_factory=Counter)  # rows, columns and other cells that have text

    def read(self, table: TableElement) -> Grid:
        for node in table.parts:
            self.cascade.match(node)
        grid = self._read(table)
        if len(grid):
            return grid
        return replace(self, cascade=Cascade())._read(table)  # the sheet hides it all, until a script runs

    def _read(self, table: TableElement) -> Grid:
        drawn = _Drawn([], set(), [], {})
        first_row = 0
        for rows in self._shown_groups(table):
            self._read_group(table, rows, first_row, drawn)
            first_row += len(rows)
        grid = Grid.from_cells(drawn.cells, source_index=table.index, confidence=table.confidence)
        if any("headers" in attributes for attributes in drawn.named.values()):
            indent_by_headers(grid, drawn.named)
        if table.columns:
            grid = self._without_collapsed(grid, table.columns)
        if drawn.hidden and len(grid):
            self._count_hidden(drawn.hidden, len(np.unique(grid.rows)))
        _drop_unused_columns(grid, drawn.starts)
        return grid

    def _count_hidden(self, positions: list[int], row_count: int) -> None:
        """A column is hidden where most rows hide their cell."""
        for count in Counter(positions).values():
            self.hidden.update({"column": 1} if 2 * count > row_count else {"cell": count})

    def _without_collapsed(self, grid: Grid, columns: list[LexborNode]) -> Grid:
        """`visibility: collapse` on a <col> hides the cells that start in it."""
        collapsed, start = list[int](), 0
        for column in columns:
            _, span = _spans({"colspan": column.attributes.get("span")}, 1)
            if self.cascade.style_of(column).shown == COLLAPSED:
                collapsed += range(start, start + span)
            start += span
        if not collapsed:
            return grid
        is_hidden = np.isin(grid.columns, collapsed) & (grid.column_spans == 1)
        self.hidden["column"] += len(np.unique(grid.columns[is_hidden]))
        return grid.take(np.flatnonzero(~is_hidden))

    def _shown_groups(self, table: TableElement) -> list[list[_Row]]:
        groups = list(_groups(table, self.cascade))
        hidden = [row for rows in groups for row in rows if row.is_hidden]
        if not hidden:
            return groups
        body = (row for rows in groups for row in rows if not row.is_hidden and not row.style & _HEAD_OR_FOOT)
        if len(table.rows) - len(hidden) <= 1 or next(body, None) is None:  # it opens on a click
            return groups
        self.hidden["row"] += sum(has_text(row.node) for row in hidden)
        return [[row for row in rows if not row.is_hidden] for rows in groups]

    def _read_group(self, table: TableElement, rows: list[_Row], first_row: int, drawn: _Drawn) -> None:
        cells, starts, hidden, named = drawn
        cascade, kept_ids = self.cascade, self.kept_ids
        free_from: dict[int, int] = {}  # by column: the first row that no cell above reaches
        end = first_row + len(rows)
        for index, row in enumerate(rows, first_row):
            column, row_style = row.first_column, row.style
            for position, node in enumerate(table.cells(row.node)):
                attributes = node.attributes
                own = cascade.style(node, node.tag or "", attributes)
                if own.shown:
                    hidden += [position] * has_text(node)
                    if own.shown == GONE:
                        continue
                while free_from and free_from.get(column, 0) > index:
                    column += 1
                height = width = reach = 1
                if attributes and not _SPANS.isdisjoint(attributes):
                    height, reach = _spans(attributes, end - index)
                    width = self._occupy(free_from, index, column, height, reach)
                starts.add(column)
                text, style, indent, marks, link = read_content(
                    node, cascade, row_style & own.keeps | own.sets, kept_ids
                )
                if text and not own.shown:
                    if attributes and ("id" in attributes or "headers" in attributes):
                        named[len(cells)] = attributes
                    link = link and absolute_url(self.base_url, link)
                    indent += own.indent if column else own.indent + row.indent
                    cells.append((index, column, text, height, width, style, indent, marks, link))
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


def _groups(table: TableElement, cascade: Cascade) -> Iterator[list[_Row]]:
    of_table = cascade.style_of(table.node)
    for group in table.groups:
        of_group = cascade.style_of(group.node)
        style = of_table.sets & of_group.keeps | of_group.sets
        rows = []
        for node in group.rows:
            attributes = node.attributes
            own = cascade.style(node, node.tag or "", attributes)
            level = _INTEGER.match(attributes["aria-level"] or "") if "aria-level" in attributes else None
            indent = float(level[1]) if level else own.indent
            is_hidden = of_group.shown in (GONE, COLLAPSED) or bool(own.shown)
            rows.append(_Row(node, style & own.keeps | own.sets, indent, is_hidden, group.skipped_columns))
        yield rows


def _drop_unused_columns(grid: Grid, starts: set[int]) -> None:
    """A column in which no cell starts has no width, as under a title with colspan="100"."""
    if grid.column_count > len(starts):
        edges = np.array(sorted(starts))
        ends = np.searchsorted(edges, grid.columns + grid.column_spans)
        grid.columns = np.searchsorted(edges, grid.columns).astype(np.int32)
        grid.column_spans = (ends - grid.columns).astype(np.int32)
