"""The tables that a tagged PDF declares on a page. Whether they are true is judged in tables/tags.py."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from itertools import chain, compress, count
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from tablemill.core.grid import HEADING, HEADS_COLUMN
from tablemill.readers.pages.page import Glyphs, Indexes, TaggedTable, group_bounds, starts_of
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.objects import Objects

MAX_SIBLINGS = 10_000  # PDFium goes through all of an element's children for each page, which is quadratic
MAX_DEPTH = 32
MAX_SPAN = 1000
FRAME_CELLS = 4  # a table with fewer cells of text only frames those inside it; others that nest are not used

_ROW_GROUPS = "THead", "TBody", "TFoot"
_TEXT = set("P H H1 H2 H3 H4 H5 H6 Span Link TOC Figure Caption".split())  # these hold no table

_TYPE = ctypes.create_string_buffer(32)
_TYPE_SIZE = ctypes.c_ulong.from_param(len(_TYPE))
_NUMBER = ctypes.c_float()


class Tags:
    """A document's tags, read a page at a time."""

    def __init__(self) -> None:
        self.too_large = False

    def tables(self, page: Any, objects: Objects, glyphs: Glyphs, owners: Indexes) -> list[TaggedTable]:
        """`owners` has the object of each of the glyphs' runs."""
        tree = None if self.too_large else raw.FPDF_StructTree_GetForPage(page)
        if not tree:
            return []
        try:
            roots = calls.root_elements(
                range(raw.FPDF_StructTree_CountChildren(tree)), calls.as_argument(tree)
            )
            found = [self._cells(table) for root in roots if root for table in self._tables_in(root, 0)]
            for cells in found:  # it grows, as inner tables are found
                if len(set(cells.cell_of.values())) < FRAME_CELLS:
                    found += map(self._cells, cells.nested)
            found = [cells for cells in found if not cells.nested]
        finally:
            raw.FPDF_StructTree_Close(tree)
        if not found:
            return []
        ids = np.fromiter(calls.content_ids(objects.take(owners)), np.intp, len(owners))
        ids[objects.owners[owners] > 0] = -1  # a form object numbers its content afresh
        return [table for cells in found if (table := cells.placed(glyphs, ids))]

    def _children(self, element: calls.Handle) -> list[calls.Handle]:
        """Null for a child that is content, or has nothing on this page."""
        places = range(calls.child_count(element))
        self.too_large |= len(places) > MAX_SIBLINGS
        return list(calls.child_elements(places, element))

    def _tables_in(self, element: calls.Handle, depth: int) -> Iterator[calls.Handle]:
        kind = _type(element)
        if kind == "Table":
            yield element
        elif kind not in _TEXT and depth < MAX_DEPTH:
            for child in filter(None, self._children(element)):
                yield from self._tables_in(child, depth + 1)

    def _rows(self, element: calls.Handle, style: int) -> Iterator[tuple[calls.Handle, int] | None]:
        """Each row with the style that its group gives it, and None for each stretch on other pages."""
        children, start = self._children(element), 0
        for index in chain(compress(count(), children), [len(children)]):
            # A child that is content, not a row, is the table's rules.
            if any(calls.child_content_id(element, absent) < 0 for absent in range(start, index)):
                yield None
            start = index + 1
            kind = _type(children[index]) if index < len(children) else ""
            if kind in _ROW_GROUPS and _type(element) == "Table":
                yield from self._rows(children[index], HEADS_COLUMN if kind == "THead" else 0)
            elif kind == "TR":
                yield children[index], style

    def _cells(self, table: calls.Handle) -> _Cells:
        cells, rows = _Cells(), list(self._rows(table, 0))
        present = {place: row for place, row in enumerate(rows) if row}
        last_row = max(present, default=-1)
        cells.continues, cells.goes_on = len(present) <= last_row, last_row + 1 < len(rows)
        busy_until: dict[int, int] = {}  # for a column, the last row of the cell that reaches down it
        for row, (element, style) in present.items():
            column = 0
            for cell in self._children(element):
                while busy_until.get(column, -1) >= row:
                    column += 1
                down, across = _spans(cell) if cell else (1, 1)
                if down > 1:
                    busy_until.update(dict.fromkeys(range(column, column + across), row + down - 1))
                if cell:
                    cells.ranges.append((row, column, min(row + down - 1, last_row), column + across - 1))
                    cells.styles.append(style | (HEADING if _type(cell) == "TH" else 0))
                    cells.add_content(cell, 0)
                column += across
        return cells


class _Cells:
    def __init__(self) -> None:
        self.ranges: list[tuple[int, int, int, int]] = []
        self.styles: list[int] = []
        self.cell_of: dict[int, int] = {}  # by the number of a piece of marked content
        self.nested: list[calls.Handle] = []  # tables in its cells
        self.continues = self.goes_on = False

    def add_content(self, element: calls.Handle, depth: int) -> None:
        for index in range(calls.child_count(element)):
            if (number := calls.child_content_id(element, index)) >= 0:
                self.cell_of[number] = len(self.ranges) - 1
            elif depth < MAX_DEPTH and (child := calls.child_element(element, index)):
                if depth < 2 and _type(child) == "Table":
                    self.nested.append(child)
                else:
                    self.add_content(child, depth + 1)

    def placed(self, glyphs: Glyphs, ids: Indexes) -> TaggedTable | None:
        """The cells that have text, each with the bounds of its glyphs' middles."""
        cells = np.array([self.cell_of.get(number, -1) for number in ids.tolist()])[glyphs.runs]
        order = (cells >= 0).nonzero()[0]
        if not len(order):
            return None
        order = order[cells[order].argsort(kind="stable")]
        starts = starts_of(np.diff(cells[order]) > 0)
        boxes, kept = group_bounds(np.tile(glyphs.ink_points()[order], 2), starts), cells[order[starts]]
        ranges, styles = np.array(self.ranges)[kept], np.array(self.styles)[kept]
        lefts = np.minimum.reduceat(glyphs.boxes[order, 0], starts)
        return TaggedTable(boxes, lefts, ranges, styles, self.continues, self.goes_on)


def _type(element: calls.Handle) -> str:
    size = calls.element_type(element, _TYPE, _TYPE_SIZE)
    return _TYPE.raw[: size - 2 : 2].decode("latin-1") if 2 < size <= len(_TYPE) else "?"  # UTF-16 of ASCII


def _spans(cell: calls.Handle) -> tuple[int, int]:
    spans = [1, 1]
    for index in range(calls.attribute_count(cell)):
        attributes = calls.attributes(cell, index)
        for axis, name in enumerate((b"RowSpan", b"ColSpan")):
            if (value := calls.attribute(attributes, name)) and calls.attribute_number(
                value, ctypes.byref(_NUMBER)
            ):
                spans[axis] = int(min(max(1, _NUMBER.value), MAX_SPAN))
    return spans[0], spans[1]
