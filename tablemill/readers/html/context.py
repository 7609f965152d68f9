"""What stands around a table and belongs to it: its headings, caption and lead-in, and the notes below."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tablemill.core.grid import BOLD, CENTRED, Grid
from tablemill.readers.html.cascade import Cascade
from tablemill.readers.html.elements import HEADINGS, TableElement, tag_ids
from tablemill.readers.html.text import fold, has_text, read_content

MAX_TITLE_LENGTH, MAX_NOTE_LENGTH = 300, 2000  # anything longer is the page's own prose
MAX_SENTENCE_LENGTH = 600  # of a longer one, the end is kept
LINES_ABOVE = 5  # a company, a title, a period, a unit line and "(Unaudited)"
MAX_NOTES = 50
MAX_STEPS = 12  # over line breaks, blank nodes and wrappers, from one neighbour to the next

_HEADING_IDS = tag_ids(*HEADINGS)
_BLOCK_IDS = _HEADING_IDS | tag_ids("div", "p", "center", "header", "section", "ul", "ol", "nav", "form")
_WRAPPER_IDS = tag_ids("div", "center", "header", "font", "span")
_FURNITURE_IDS = tag_ids("nav", "form", "ul", "ol", "select", "button", "aside", "footer", "pre")
_INLINE_IDS = tag_ids("a", "b", "strong", "i", "em", "span", "font", "code", "sup", "sub", "u", "small", "abbr")
_BREAK_IDS = tag_ids("br")
_FRAME_IDS = tag_ids("td", "body", "section", "article")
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
_NUMBERED_NOTE = re.compile(r"note \d", re.I)  # in accounts, the heading of a chapter
_NOTE_CLASS = re.compile(r"foot-?note|table-?(?:note|foot|source)|legend", re.I)
# A line under a title that gives its period or unit.
_SUBTITLE = re.compile(
    r"[(\[]|(?i:for the|as (?:of|at)|(?:[\w-]+ ){0,4}ended|(?:\S+ )?[ie]n (?:thous|mill|bill)\w+|unaudited)\b"
)
_SENTENCE_END = re.compile(r"(?<=[\w)%”\"]{2}[.!?])(?<!Inc\.|Ltd\.|Mio\.|Mrd\.|Tsd\.)(?<!No\.) (?=[A-ZÀ-Þ])|(?<=。)(?=.)")
_INTRODUCES = re.compile(r"[:：]$|\b(?:tables?|tableau|tabelle|tabla|following|follows|below)\b", re.I)
_INTRODUCES_TABLE = re.compile(r"[:：]$|\b(?:following table|tables? below)", re.I)


class Line(NamedTuple):
    text: str
    style: int


@dataclass(slots=True)
class ContextReader:
    """Reads around the tables of one page, which it takes in order."""

    cascade: Cascade
    headings: list[list[LexborNode]]  # for each table, those since the one before
    barriers: Container[int]  # the `mem_id` of each table, at which the context of another ends
    holders: Container[int]  # and of the elements that hold one
    _outline: list[tuple[str, str]] = field(default_factory=list)  # the open headings' tags and texts
    _notes: set[int] = field(default_factory=set)  # the nodes that an earlier table has taken

    def add_to(self, grid: Grid, table: TableElement, position: int) -> None:
        self._open(self.headings[position])
        above = list(islice(self._blocks_above(table.parts[0]), LINES_ABOVE))
        below = self._blocks_below(table.parts[-1])
        figure = [block[0] for block in above if block[0].tag == "figcaption"]
        for node in islice(below, MAX_NOTES):
            if node.tag == "figcaption":
                figure.append(node)
            elif not _is_note(node) or self._leads_on(node):
                break
            elif note := self._read([node], with_marks=True).text:
                grid.notes.append(note)
                self._notes.add(node.mem_id)
        if caption := table.caption or next(iter(figure), None):
            grid.caption = self._read([caption]).text
        if _NOTE_START.match(grid.caption):
            grid.notes, grid.caption = [grid.caption, *grid.notes], ""
        title, lines = self._lead_in([block for block in above if block[0].tag != "figcaption"])
        outline = [text for _, text in self._outline]
        grid.context = outline + lines
        grid.heading = title or "".join(outline[-1:]) or fold(table.node.attributes.get("aria-label") or "")

    def _open(self, headings: list[LexborNode]) -> None:
        """Each heading closes those of its own level and below. Only those left open are read."""
        opened: list[tuple[str, str]] = []
        for node in reversed(headings):
            tag = node.tag or ""
            if (not opened or tag < opened[0][0]) and (text := self._read([node]).text):
                opened.insert(0, (tag, text[:MAX_TITLE_LENGTH]))
        if opened:
            self._outline = [outer for outer in self._outline if outer[0] < opened[0][0]] + opened

    def _lead_in(self, blocks: list[list[LexborNode]]) -> tuple[str, list[str]]:
        """The title, and the lines in reading order: lines that are set as headings, a sentence, a unit."""
        title, fallback, lines = "", "", list[str]()
        has_heading = has_sentence = False
        for block in blocks:
            text, style = self._read(block)
            if not text:
                continue
            if _NOTE_START.match(text) and not _is_introduction(text) and not style & BOLD:
                break
            is_short = len(text) <= MAX_TITLE_LENGTH
            is_sentence = text[-1] in ".:。：" and text.count(" ") > 4
            if is_short and (_NUMBERED_TITLE.match(text) or (style & (BOLD | CENTRED) and not is_sentence)):
                if not _SUBTITLE.match(text):
                    title, has_heading = title or text, True
                elif style & BOLD:
                    fallback = fallback or text
                lines.append(text)
            elif has_heading:
                break
            elif has_sentence:
                continue
            elif is_short and not is_sentence:
                lines.append(text)
            else:
                has_sentence = True
                lines.append(_leading_sentence(text))
        return title or ("" if self._outline else fallback), lines[::-1]

    def _read(self, nodes: list[LexborNode], with_marks: bool = False) -> Line:
        texts, shared = [], -1
        for node in nodes:
            if not node.is_element_node:
                text, style = node.text(), 0
            else:
                self.cascade.match(node)
                own = self.cascade.style_of(node)
                text, style, _, _, link = read_content(node, self.cascade, own.sets, marks_apart=not with_marks)
                if node.tag_id not in _HEADING_IDS and node.tag != "caption":  # those name it even if hidden
                    text = "" if own.shown or (len(nodes) == 1 and link and _is_links(node, text)) else text
            texts.append(text)
            shared &= style if text.strip() else -1
        return Line(fold("".join(texts)), max(shared, 0))

    def _blocks_above(self, node: LexborNode) -> Iterator[list[LexborNode]]:
        """The blocks, and the runs of inline nodes, back to a heading or a table. The nearest is first."""
        run: list[LexborNode] = []
        steps = 0
        while (steps := steps + 1) <= MAX_STEPS and len(run) < MAX_NOTES:
            is_sibling, earlier = node.prev is not None, node.prev or node.parent
            if earlier is None or (not is_sibling and earlier.tag_id in _FRAME_IDS):
                break
            node = self._last_block(earlier) if is_sibling else earlier
            tag_id = node.tag_id
            if is_sibling and (self._ends_context(node) or node.mem_id in self._notes):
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

    def _blocks_below(self, node: LexborNode) -> Iterator[LexborNode]:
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

    def _leads_on(self, node: LexborNode) -> bool:
        """Whether what starts as a note is the heading or the introduction of what follows."""
        text = fold(node.text_lexbor())
        if _NUMBERED_NOTE.match(text) and self._read([node]).style & BOLD:
            return True
        return _is_introduction(text) and next(self._blocks_below(node), None) is None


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


def _is_links(node: LexborNode, text: str) -> bool:
    """As "Back to top" and a trail of breadcrumbs are."""
    return 3 * sum(len(link.text_lexbor()) for link in node.css("a[href]")) > 2 * len(text)


def _is_introduction(text: str) -> bool:
    return bool(_INTRODUCES_TABLE.search(text)) and text.count(" ") > 4


def _leading_sentence(paragraph: str) -> str:
    """The last sentence that speaks of what follows, or else the last of all."""
    sentences = _SENTENCE_END.split(paragraph[-MAX_NOTE_LENGTH:])
    return next(filter(_INTRODUCES.search, reversed(sentences)), sentences[-1])[-MAX_SENTENCE_LENGTH:]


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
