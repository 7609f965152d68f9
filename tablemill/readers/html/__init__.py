"""Web pages to Grids: parse as a browser does, keep the genuine tables, and read what a reader sees."""

from __future__ import annotations

from functools import cache

from selectolax.lexbor import LexborHTMLParser

from tablemill.core.errors import Reason
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers.html import page, prefilter
from tablemill.readers.html.cascade import Cascade
from tablemill.readers.html.cells import GridReader
from tablemill.readers.html.context import add_surroundings, nearest_headings, read_block
from tablemill.readers.html.detection import GENUINE, detect
from tablemill.readers.html.elements import TableElement, find_tables, holders
from tablemill.readers.html.links import base_url
from tablemill.text.decoding import decode


def read(source: Source, options: ReadOptions) -> Reading:
    if settled := prefilter.without_tables(source.data):
        return settled
    text = decode(source.data, source.charset, is_html=True)
    is_cut = page.ends_inside_table(text)
    tree = page.parse(text[: text.rfind("<")] if is_cut else text)  # half of a number would be a wrong one
    outline = page.outline(tree, prefilter.has_table_role(source.data))
    tables = find_tables(outline.tables)
    detect(tables)
    reading = Reading("html")
    _read_genuine(reading, tree, tables, outline.css, source.url)
    reading.rejected_count = len(tables) - len(reading.grids)
    if options.keep_rejected:
        reader = GridReader(base_url(tree, source.url), {table.node.mem_id for table in tables})
        context = Cascade.root("")
        reading.rejected = [reader.read(table, context) for table in tables if table.confidence < GENUINE]
    if reading.grids or reading.rejected:
        reading.language = page.language(tree)
    if not tables:
        reading.remarks.append(prefilter.why_no_tables(source.data))
    elif not reading.grids:
        reading.remarks.append(
            Reason("no_tables", f"only layout tables, lists, forms or menus ({len(tables)})")
        )
    elif is_cut and tables[-1].confidence >= GENUINE:
        reading.losses.append(Reason("truncated", "the page ends in the middle of a table"))
    return reading


def _read_genuine(
    reading: Reading, tree: LexborHTMLParser, tables: list[TableElement], css: str, url: str | None
) -> None:
    kept = [table for table in tables if table.confidence >= GENUINE]
    if not kept:
        return
    reader = GridReader(base_url(tree, url), {table.node.mem_id for table in kept})
    root = Cascade.root(css)
    contexts = root.of_nodes([table.node for table in kept])
    heading_text = cache(lambda node: read_block(node, root).text if node else "")
    with_tables = holders(tables) | {table.node.mem_id for table in tables}
    for table, context, heading in zip(kept, contexts, nearest_headings(kept), strict=True):
        grid = reader.read(table, context)
        if not len(grid):  # all hidden by the style sheet, so a script or a rule that is not simple shows it
            grid = reader.read(table, Cascade.root(""))
        if len(grid):
            add_surroundings(grid, table, heading_text(heading), context, with_tables)
            reading.grids.append(grid)
    if reader.hidden_rows:
        reading.remarks.append(
            Reason("hidden", f"rows that the page does not show were left out ({reader.hidden_rows})")
        )
