"""What stands around a table and belongs to it: its caption, the nearest heading, and notes below."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tablemill.core.grid import BOLD, Grid
from tablemill.readers.html.cascade import Cascade
from tablemill.readers.html.elements import TableElement, holders, tag_ids
from tablemill.readers.html.text import fold, read_content

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
MAX_TITLE_LENGTH, MAX_NOTE_LENGTH = 300, 2000  # anything longer is the page's own prose
TITLE_LINES = 2  # a title may have one line under it, such as "(in thousands)"
MAX_NOTES = 50
MAX_STEPS = 12  # over line breaks, blank nodes and out of wrappers, from one neighbour to the next

_HEADING_TAG_IDS = tag_ids(*HEADINGS)
_NUMBERED_TITLE = re.compile(
    r"(?:tab(?:le|leau|elle|ella|ela|el|ell|la)?\.?|cuadro|quadro|exhibit|schedule|таблица|表|표)\s*"
    r"(?:[A-Z]?[-.]?\d+[\w.-]*|[IVX]+\b)(?!\s*(?-i:[a-z\d]))",  # not "Table 2 shows"
    re.I,
)
_NOTE_START = re.compile(
    r"(?:(?:foot)?not[ae]s?|sources?|quellen?|anmerkung(?:en)?|fuentes?|font[ei]|bron|källa|n\.?b|legend|key"
    r"|abbreviations|источник|примечани[ея]|注|出典|资料来源)(?:\(s\))?\s?\d?\s?[:：.–—]|[*†‡§¹²³]|\[\w\w?\]|\(\w\)",
    re.I,
)
_NOTE_CLASS = re.compile(r"foot-?note|table-?(?:note|foot|source)|legend", re.I)


class Line(NamedTuple):
    text: str
    is_bold: bool


def nearest_headings(kept: list[TableElement]) -> Iterator[LexborNode | None]:
    """For each kept table, the last heading before it that is not inside another."""
    kept_ids, nesting = {table.node.mem_id for table in kept}, holders(kept)
    heading = None
    for table in kept:
        earlier = _headings_before(table.node, kept_ids, nesting)
        heading = next((node for node in earlier if not _is_within(node, kept_ids)), heading)
        yield heading


def _headings_before(
    node: LexborNode, kept_ids: Container[int], nesting: Container[int]
) -> Iterator[LexborNode]:
    """The nearest first, and only back to the last kept table, so that nothing is searched twice."""
    while (previous := node.prev or node.parent) is not None:
        is_sibling, node = node.prev is not None, previous
        if is_sibling:
            while node.mem_id in nesting and node.mem_id not in kept_ids and node.last_child is not None:
                node = node.last_child
        if node.mem_id in kept_ids:
            return
        if is_sibling and node.is_element_node:
            yield from [inner for inner in node.traverse() if inner.tag_id in _HEADING_TAG_IDS][::-1]


def _is_within(node: LexborNode | None, ids: Container[int]) -> bool:
    for _ in range(MAX_STEPS):
        if node is None or node.mem_id in ids:
            return node is not None
        node = node.parent
    return False


def add_surroundings(
    grid: Grid, table: TableElement, heading: str, context: Cascade, nesting: Container[int]
) -> None:
    """`nesting` has the `mem_id` of elements that are or hold tables, where the surroundings end."""
    above = list(islice(_neighbours(table.node, "prev", nesting), TITLE_LINES))
    below = list(islice(_neighbours(table.node, "next", nesting), 1))
    if caption := table.caption or next((n for n in above + below if n.tag == "figcaption"), None):
        grid.caption = read_block(caption, context).text
    if _NOTE_START.match(grid.caption):
        grid.notes, grid.caption = [grid.caption], ""
    grid.heading = (
        _title_above(above, context) or heading or fold(table.node.attributes.get("aria-label") or "")
    )
    for node in islice(_neighbours(table.node, "next", nesting), MAX_NOTES):
        if node.tag == "figcaption":
            continue
        if not _is_note(node):
            break
        if note := read_block(node, context, with_marks=True).text:
            grid.notes.append(note)


def read_block(node: LexborNode, context: Cascade, with_marks: bool = False) -> Line:
    if not node.is_element_node:
        return Line(fold(node.text()), False)
    look, inner = context.enter_node(node)
    text, style, *_ = read_content(node, inner, look.sets, marks_apart=not with_marks)
    is_hidden = look.shown and node.tag not in ("caption", *HEADINGS)  # those still name the table
    return Line("" if is_hidden else text, bool(style & BOLD))


def _neighbours(node: LexborNode, direction: str, nesting: Container[int]) -> Iterator[LexborNode]:
    """The nodes with text that adjoin a table on one side, looking out of any wrappers around it."""
    steps = 0
    while steps < MAX_STEPS:
        steps += 1
        beside = getattr(node, direction)
        if beside is None:
            if node.parent is None or node.parent.tag in ("td", "body", "section", "article"):
                return
            node = node.parent
        elif beside.mem_id in nesting:
            return
        else:
            node = beside
            if (node.is_element_node or node.is_text_node) and node.text_lexbor().strip():
                steps = 0
                yield node


def _title_above(above: list[LexborNode], context: Cascade) -> str:
    for node in above:
        if node.tag in HEADINGS or len(node.text_lexbor().strip()) > MAX_TITLE_LENGTH:
            break
        line = read_block(node, context)
        if (line.is_bold or _NUMBERED_TITLE.match(line.text)) and not _NOTE_START.match(line.text):
            return line.text
    return ""


def _is_note(node: LexborNode) -> bool:
    text = node.text_lexbor().strip()
    if len(text) > MAX_NOTE_LENGTH or node.tag in HEADINGS:
        return False
    if _NOTE_START.match(text):
        return True
    if not node.is_element_node:
        return False
    opening = [element for element in islice(node.traverse(), 3) if element.tag in ("sup", "small")]
    is_marked = any(text.startswith(element.text().strip() or "\0") for element in opening)
    return (is_marked and node.tag != "sup") or bool(_NOTE_CLASS.search(node.attributes.get("class") or ""))
