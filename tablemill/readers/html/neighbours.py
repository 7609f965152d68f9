"""The nodes above and below a table, in the order in which a reader meets them going out from it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from tablemill.readers.html.elements import HEADINGS, TableElement, tag_ids
from tablemill.readers.html.text import has_text

MAX_STEPS = 12  # over line breaks, blank nodes and wrappers, from one neighbour to the next
MAX_RUN = 50  # inline nodes of one line

_HEADING_IDS = tag_ids(*HEADINGS)
_BLOCK_IDS = _HEADING_IDS | tag_ids("div", "p", "center", "header", "section", "ul", "ol", "nav", "form")
_WRAPPER_IDS = tag_ids("div", "center", "header", "font", "span")
_FURNITURE_IDS = tag_ids("nav", "form", "ul", "ol", "select", "button", "aside", "footer", "pre")
_INLINE_IDS = tag_ids(
    "a", "b", "strong", "i", "em", "span", "font", "code", "sup", "sub", "u", "small", "abbr"
)
_BREAK_IDS = tag_ids("br")
_FRAME_IDS = tag_ids("td", "body", "section", "article")


@dataclass(slots=True)
class Neighbours:
    barriers: set[int]  # the `mem_id` of each table, and of each note that a table has taken
    holders: Container[int]  # and of the elements that hold a table

    def above(self, node: LexborNode) -> Iterator[list[LexborNode]]:
        """The blocks, and the runs of inline nodes, back to a heading or a table. The nearest is first."""
        run: list[LexborNode] = []
        steps = 0
        while (steps := steps + 1) <= MAX_STEPS and len(run) < MAX_RUN:
            is_sibling, earlier = node.prev is not None, node.prev or node.parent
            if earlier is None or (not is_sibling and earlier.tag_id in _FRAME_IDS):
                break
            node = self._last_block(earlier) if is_sibling else earlier
            tag_id = node.tag_id
            if is_sibling and self._ends_context(node):
                break
            if is_sibling and (node.is_text_node or tag_id in _INLINE_IDS):
                run.insert(0, node)
                steps -= has_text(node)
            elif not node.is_comment_node:
                if any(map(has_text, run)):
                    yield run
                run = []
                if is_sibling and tag_id not in _BREAK_IDS and has_text(node):
                    steps = 0
                    yield [node]
        if any(map(has_text, run)):
            yield run

    def _last_block(self, node: LexborNode) -> LexborNode:
        """A wrapper stands for the blocks in it."""
        while node.tag_id in _WRAPPER_IDS and (last := node.last_child) is not None:
            if node.mem_id not in self.holders and _BLOCK_IDS.isdisjoint([c.tag_id for c in node.iter()]):
                break
            node = last
        return node

    def _ends_context(self, node: LexborNode) -> bool:
        is_table = node.mem_id in self.barriers or node.mem_id in self.holders
        return is_table or node.tag_id in _HEADING_IDS or node.tag_id in _FURNITURE_IDS

    def below(self, node: LexborNode) -> Iterator[LexborNode]:
        """The nodes with text that follow, looking out of any wrappers, up to the next table."""
        steps = 0
        while (steps := steps + 1) <= MAX_STEPS:
            if (following := node.next) is None:
                if (parent := node.parent) is None or parent.tag_id in _FRAME_IDS:
                    return
                node = parent
            elif following.mem_id in self.barriers or following.mem_id in self.holders:
                return
            else:
                node = following
                if (node.is_element_node or node.is_text_node) and has_text(node):
                    steps = 0
                    yield node


def headings_between(outline: list[LexborNode], kept: list[TableElement]) -> list[list[LexborNode]]:
    """For each kept table, the headings since the one before. `outline` has both, in the page's order."""
    kept_ids = {table.node.mem_id for table in kept}
    found: list[list[LexborNode]] = [[]]
    for node in outline:
        if node.mem_id in kept_ids:
            if len(found) == len(kept):
                break
            found.append([])
        elif node.tag_id in _HEADING_IDS and (len(found) == 1 or not _is_within(node, kept_ids)):
            found[-1].append(node)
    return found


def _is_within(node: LexborNode | None, ids: Container[int]) -> bool:
    for _ in range(MAX_STEPS):
        if node is None or node.mem_id in ids:
            return node is not None
        node = node.parent
    return False
