"""Web pages to Grids: parse as a browser does, keep the genuine tables, and read what a reader sees."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from tablemill.core.errors import Reason, left_out
from tablemill.core.grid import Grid
from tablemill.core.limits import MAX_PAGE_BYTES, check_count
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers.html import page, prefilter
from tablemill.readers.html.cascade import Cascade
from tablemill.readers.html.cells import GridReader
from tablemill.readers.html.context import ContextReader
from tablemill.readers.html.detection import GENUINE, detect, why_rejected
from tablemill.readers.html.elements import TableElement, find_tables, holders, is_empty_shell
from tablemill.readers.html.links import base_url
from tablemill.readers.html.neighbours import Neighbours, headings_between
from tablemill.readers.html.page import Outline
from tablemill.readers.html.split_tables import join_split_tables
from tablemill.text.decoding import decode


def read(source: Source, options: ReadOptions, declared: Container[int] = ()) -> Reading:
    """`declared` has the indexes of tables that are known to be no layout, if they have a grid's shape."""
    if settled := prefilter.without_tables(source.data):
        return settled
    check_count(len(source.data), MAX_PAGE_BYTES, "bytes of HTML")
    text = decode(source.data, source.charset, is_html=True)
    is_cut = page.ends_inside_table(text)
    tree = page.parse(text[: text.rfind("<")] if is_cut else text)  # half of a number would be a wrong one
    outline = page.outline(tree, prefilter.has_table_role(source.data))
    tables = join_split_tables(find_tables(outline.tables))
    detect(tables, declared)
    reading = Reading("html")
    _read_genuine(reading, tree, tables, outline, source.url)
    reading.rejected_count = len(tables) - len(reading.grids)
    if options.keep_rejected:
        reading.rejected = _read_rejected(tables, base_url(tree, source.url))
    if reading.grids or reading.rejected:
        reading.language = page.language(tree)
    if not reading.grids:
        reading.remarks.append(_why_none(tables, source.data))
    elif is_cut and tables[-1].confidence >= GENUINE:
        reading.losses.append(Reason("truncated", "the page ends in the middle of a table"))
    return reading


def _read_genuine(
    reading: Reading, tree: LexborHTMLParser, tables: list[TableElement], outline: Outline, url: str | None
) -> None:
    kept = [table for table in tables if table.confidence >= GENUINE]
    if not kept:
        return
    cascade = Cascade(outline.css)
    reader = GridReader(base_url(tree, url), cascade, {table.node.mem_id for table in kept})
    barriers = [table for table in tables if len(table.rows) > 1]  # one row may only arrange a title
    neighbours = Neighbours({part.mem_id for table in barriers for part in table.parts}, holders(barriers))
    context = ContextReader(cascade, neighbours, headings_between(outline.landmarks, kept))
    for position, table in enumerate(kept):
        grid = reader.read(table)
        context.add_to(grid, table, position)
        if len(grid):
            reading.grids.append(grid)
    if hidden := +reader.hidden:
        reading.remarks.append(left_out(hidden))


def _read_rejected(tables: list[TableElement], base: str) -> list[Grid]:
    reader = GridReader(base, Cascade(), {table.node.mem_id for table in tables})
    return [
        replace(reader.read(tables[position]), rejection=why)
        for position, why in why_rejected(tables).items()
    ]


def _why_none(tables: list[TableElement], data: bytes) -> Reason:
    if not tables:
        return prefilter.why_no_tables(data)
    if any(map(is_empty_shell, tables)) and prefilter.has_script(data):
        return prefilter.BUILT_BY_SCRIPT
    return Reason("no_tables", f"only layout tables, lists, forms or menus ({len(tables)})")
