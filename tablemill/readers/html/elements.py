"""Which elements are a page's tables, and their rows and cells."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ARIA_TABLES = ("table", "grid", "treegrid")
_ARIA_CELLS = ("cell", "gridcell", "columnheader", "rowheader")


def tag_ids(*tags: str) -> frozenset[int]:
    """A tag's number is read in a third of the time of its name."""
    document = LexborHTMLParser("")
    return frozenset(document.create_node(tag).tag_id for tag in tags)


_CELL_TAG_IDS, _ROW_TAG_IDS = tag_ids("td", "th"), tag_ids("tr")


class RowGroup(NamedTuple):
    node: LexborNode
    rows: list[LexborNode]
    skipped_columns: int = 0  # before its first cell


@dataclass(slots=True)
class TableElement:
    node: LexborNode
    index: int | None  # among the page's <table> elements; an ARIA table has none
    groups: list[RowGroup]  # in the order in which they are drawn
    rows: list[LexborNode]  # those of all the groups
    caption: LexborNode | None = None
    confidence: float = 0.0  # the probability that it is genuine
    columns: list[LexborNode] = field(default_factory=list)  # its <col> elements
    parts: list[LexborNode] = field(init=False)  # `node`, amid any that hold its head and foot

    def __post_init__(self) -> None:
        self.parts = [self.node]

    def cells(self, row: LexborNode) -> list[LexborNode]:
        if self.index is None:
            return _with_roles(row, _ARIA_CELLS)
        return [cell for cell in row.iter() if cell.tag_id in _CELL_TAG_IDS]


def find_tables(elements: list[LexborNode]) -> list[TableElement]:
    """The elements have the tag or the role of a table. A role counts only with rows."""
    tables, count = [], 0
    for node in elements:
        if node.tag == "table":
            tables.append(_native(node, count))
            count += 1
        elif rows := _with_roles(node, ("row",)):
            tables.append(TableElement(node, None, [RowGroup(node, rows)], rows))
    return tables


def _native(node: LexborNode, index: int) -> TableElement:
    """The parser has put every row in a group. The first head and foot are drawn first and last."""
    table = TableElement(node, index, [], [])
    ends: dict[str, list[RowGroup]] = {"thead": [], "tfoot": []}
    for child in node.iter():
        tag = child.tag
        if tag == "caption":
            table.caption = table.caption or child
        elif tag == "colgroup":
            table.columns += [column for column in child.iter() if column.tag == "col"] or [child]
        elif tag in ("tbody", "thead", "tfoot"):
            group = RowGroup(child, [row for row in child.iter() if row.tag_id in _ROW_TAG_IDS])
            (table.groups if tag == "tbody" or ends[tag] else ends[tag]).append(group)
    table.groups = ends["thead"] + table.groups + ends["tfoot"]
    table.rows = [row for group in table.groups for row in group.rows]
    return table


def _with_roles(node: LexborNode, roles: tuple[str, ...]) -> list[LexborNode]:
    """The outermost descendants with one of these roles, short of any table within."""
    found, stack = [], list(node.iter())[::-1]
    while stack:
        element = stack.pop()
        role = element.attributes.get("role") if element.is_element_node else None
        if role in roles:
            found.append(element)
        elif role not in ARIA_TABLES and element.tag != "table":
            stack += list(element.iter())[::-1]
    return found


def is_empty_shell(table: TableElement) -> bool:
    """A <thead> over no rows, or over one that says "Loading", which a script is meant to fill."""
    if not 0 < len(table.rows) <= 2 or table.groups[0].node.tag != "thead" or len(table.groups[0].rows) != 1:
        return False
    return len(table.rows) == 1 or len(table.cells(table.rows[1])) < 2


def holders(tables: Iterable[TableElement]) -> set[int]:
    """The `mem_id` of every element that has one of these tables within it."""
    found: set[int] = set()
    for table in tables:
        node = table.node.parent
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found
