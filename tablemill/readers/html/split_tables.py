"""One table in several <table> elements: a scrolling table's head and foot, or an invoice's totals."""

from __future__ import annotations

import re
from itertools import pairwise

from selectolax.lexbor import LexborNode

from tablemill.readers.html.elements import TableElement
from tablemill.readers.html.text import fold, has_text

MAX_HEAD_ROWS = 4
MAX_TOTAL_ROWS = 10
MAX_STEPS = 16  # out of one table's wrappers and into the next one's
MAX_HEADING_LENGTH = 40  # of a cell that nothing marks as a heading

_TOTAL = re.compile(r"(?:sub-? ?|grand )?total\w?:?|(?:gesamt|zwischen)(?:summe|betrag):?", re.I)


def join_split_tables(tables: list[TableElement]) -> list[TableElement]:
    """The body's element stands for the whole."""
    absorbed = set()
    for upper, lower in pairwise(tables):
        if not upper.rows or not lower.rows or upper.node.mem_id in absorbed:
            continue
        if len(upper.cells(upper.rows[-1])) < 2:  # as in most tables that only lay a page out
            continue
        if (_is_foot(lower) and not _is_foot(upper) and _continues(upper, lower)) or _totals_up(upper, lower):
            skipped = max(_width(upper) - _width(lower), 0) * _is_totals(lower)
            upper.groups += [group._replace(skipped_columns=skipped) for group in lower.groups]
            upper.rows = upper.rows + lower.rows
            upper.parts.append(lower.node)
            absorbed.add(lower.node.mem_id)
        elif len(upper.rows) <= MAX_HEAD_ROWS and _heads(upper, lower) and _continues(upper, lower):
            # A script leaves a copy of the head in the body's table, at no height, to size the columns.
            body = [group for group in lower.groups if group.node.tag != "thead"]
            lower.groups = upper.groups + body
            lower.rows = [row for group in lower.groups for row in group.rows]
            lower.parts.insert(0, upper.node)
            lower.caption = upper.caption or lower.caption
            absorbed.add(upper.node.mem_id)
    return [table for table in tables if table.node.mem_id not in absorbed]


def _is_foot(table: TableElement) -> bool:
    return len(table.groups) == 1 and table.groups[0].node.tag == "tfoot"


def _is_totals(table: TableElement) -> bool:
    """Whether it only pairs a few labels with amounts, and one of them is "Total"."""
    if len(table.rows) > MAX_TOTAL_ROWS or len(table.cells(table.rows[-1])) != 2:
        return False
    rows = [[fold(cell.text_lexbor()) for cell in table.cells(row)] for row in table.rows]
    are_amounts = all(len(row) == 2 and any(map(str.isdigit, row[1])) for row in rows)
    return are_amounts and any(_TOTAL.fullmatch(row[0]) for row in rows)


def _totals_up(upper: TableElement, lower: TableElement) -> bool:
    """An invoice's totals stand in a small table below its items, whose last column is amounts."""
    last = upper.cells(upper.rows[-1])
    if len(last) < 3 or len(upper.rows) < 2 or not _is_totals(lower):
        return False
    return any(map(str.isdigit, last[-1].text_lexbor())) and _adjoin(upper.node, lower.node)


def _heads(upper: TableElement, lower: TableElement) -> bool:
    """Whether the upper table is only a head, and the lower has no other."""
    cells = upper.cells(upper.rows[-1])
    own_head = [row for group in lower.groups if group.node.tag == "thead" for row in group.rows]
    if _is_marked_head(upper):
        if own_head:
            return len(own_head) < len(lower.rows) and _words(own_head) in ("", _words(upper.rows))
        return any(cell.tag != "th" for cell in lower.cells(lower.rows[0]))
    if (
        len(upper.rows) > 1
        or len(lower.rows) < 2
        or own_head
        or upper.rows[0].css_first("a, input, img, table")
    ):
        return False
    texts = [cell.text_lexbor().strip() for cell in cells]
    is_names = all(0 < len(text) <= MAX_HEADING_LENGTH and not text[0].isdigit() for text in texts)
    return is_names and any(cell.text_lexbor().strip()[:1].isdigit() for cell in lower.cells(lower.rows[0]))


def _is_marked_head(table: TableElement) -> bool:
    return all(
        cell.tag == "th" or not has_text(cell)
        for group in table.groups
        if group.node.tag != "thead"
        for row in group.rows
        for cell in table.cells(row)
    ) and has_text(table.node)


def _words(rows: list[LexborNode]) -> str:
    return "".join("".join(row.text_lexbor() for row in rows).split())


def _continues(upper: TableElement, lower: TableElement) -> bool:
    """Whether they are as wide, but for a cell over the scroll bar, and no text stands between them."""
    first = upper.cells(upper.rows[0])
    spare = _width(upper) - _width(lower)
    is_as_wide = spare == 0 or (spare == 1 and bool(first) and not has_text(first[-1]))
    return is_as_wide and _adjoin(upper.node, lower.node)


def _width(table: TableElement) -> int:
    rows = table.rows[:MAX_HEAD_ROWS]
    return max(sum(_span(cell.attributes.get("colspan") or "") for cell in table.cells(row)) for row in rows)


def _span(written: str) -> int:
    return int(written) if written.isdecimal() and len(written) <= 4 else 1


def _adjoin(upper: LexborNode, lower: LexborNode) -> bool:
    wrappers, outer = set[int](), lower.parent
    while outer is not None and len(wrappers) < MAX_STEPS:
        wrappers.add(outer.mem_id)
        outer = outer.parent
    node = upper
    for _ in range(2 * MAX_STEPS):
        if (following := node.next) is None:
            if (parent := node.parent) is None:
                return False
            node = parent
            continue
        node = following
        while node.mem_id in wrappers and (child := node.first_child) is not None:
            node = child
        if node.mem_id == lower.mem_id:
            return True
        if not node.is_comment_node and has_text(node):
            return False
    return False
