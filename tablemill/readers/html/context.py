"""What stands around a table and belongs to it: its headings, caption and lead-in, and the notes below."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tablemill.core.grid import BOLD, CENTRED, Grid
from tablemill.readers.html.cascade import Cascade
from tablemill.readers.html.elements import HEADINGS, TableElement
from tablemill.readers.html.neighbours import Neighbours
from tablemill.readers.html.text import fold, read_content
from tablemill.text.sentences import DATED, leading_sentence
from tablemill.text.unit_words import STATES_UNITS

MAX_TITLE_LENGTH, MAX_NOTE_LENGTH = 300, 2000  # anything longer is the page's own prose
LINES_ABOVE = 5  # a company, a title, a period, a unit line and "(Unaudited)"
MAX_NOTES = 50
CELLS_THAT_MAY_BE_DAYS = 20
HEADINGS_PASSED = 2  # in search of the period of a statement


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
_DAY_WITHOUT_YEAR = re.compile(r"\n(?:\d\d?(?:/\d\d?|\.\d\d?\.|[- ]?[A-Z]\w{2,8})|[A-Z]\w\w\.? ?\d\d?)\n")
_NUMBERED_NOTE = re.compile(r"note \d", re.I)  # in accounts, the heading of a chapter
_NOTE_CLASS = re.compile(r"foot-?note|table-?(?:note|foot|source)|legend", re.I)
# A line under a title that gives its period or unit.
_SUBTITLE = re.compile(
    r"[(\[]|(?i:for the|as (?:of|at)|(?:[\w-]+ ){0,4}ended|(?:\S+ )?[ie]n (?:thous|mill|bill)\w+|unaudited)\b"
)
_INTRODUCES_TABLE = re.compile(r"[:：]$|\b(?:following table|tables? below)", re.I)
_INTRODUCES_SEVERAL = re.compile(
    r"\b(?:following tables|tables below)\b", re.I
)  # each under a heading of its own
_PAGE_FOOT = re.compile(
    r".{0,60} \| \d{1,3}|\d{1,3} \| .{0,60}|\d{1,3}|table of contents", re.I
)  # of a printed page


class Line(NamedTuple):
    text: str
    style: int


@dataclass(slots=True)
class ContextReader:
    """Reads around the tables of one page, which it takes in order."""

    cascade: Cascade
    neighbours: Neighbours
    headings: list[list[LexborNode]]  # for each table, those since the one before
    _outline: list[tuple[str, str]] = field(default_factory=list)  # the open headings' tags and texts

    def add_to(self, grid: Grid, table: TableElement, position: int) -> None:
        self._open(self.headings[position])
        above = list(islice(self.neighbours.above(table.parts[0]), LINES_ABOVE))
        below = self.neighbours.below(table.parts[-1])
        figure = [block[0] for block in above if block[0].tag == "figcaption"]
        for node in islice(below, MAX_NOTES):
            if node.tag == "figcaption":
                figure.append(node)
            elif not _is_note(node, grid.marks) or self._leads_on(node):
                break
            elif note := self._read([node], with_marks=True).text:
                grid.notes.append(note)
                self.neighbours.barriers.add(node.mem_id)
        if caption := table.caption or next(iter(figure), None):
            grid.caption = self._read([caption]).text
        if _NOTE_START.match(grid.caption):
            grid.notes, grid.caption = [grid.caption, *grid.notes], ""
        title, lines = self._lead_in([block for block in above if block[0].tag != "figcaption"])
        outline = [text for _, text in self._outline]
        grid.context = outline + lines
        grid.heading = title or "".join(outline[-1:]) or fold(table.node.attributes.get("aria-label") or "")
        if _DAY_WITHOUT_YEAR.search("\n".join(["", *grid.texts[:CELLS_THAT_MAY_BE_DAYS], ""])):
            for heading in self.headings[position][::-1][:HEADINGS_PASSED]:
                above += islice(self.neighbours.above(heading), LINES_ABOVE)
            texts = (self._read(block).text[:MAX_TITLE_LENGTH] for block in above)
            grid.dated_lines = list(filter(DATED.search, texts))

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
        """The title, and the lines in reading order: those set as headings, a sentence, a unit line."""
        titles, lines = list[str](), list[str]()
        has_heading = has_sentence = False
        for text, style in map(self._read, blocks):
            if not text or _PAGE_FOOT.fullmatch(text):
                continue
            if _NOTE_START.match(text) and not _is_introduction(text) and not _NUMBERED_NOTE.match(text):
                break
            is_sentence = len(text) > MAX_TITLE_LENGTH or (text[-1] in ".:。：" and text.count(" ") > 4)
            is_numbered = len(text) <= MAX_TITLE_LENGTH and _NUMBERED_TITLE.match(text)
            is_heading = bool(is_numbered or (style & (BOLD | CENTRED) and not is_sentence))
            if not is_heading and has_heading and not (text[-1] == ":" and _INTRODUCES_SEVERAL.search(text)):
                break
            if not is_heading and has_sentence:
                continue
            lines.append(leading_sentence(text) if is_sentence and not is_heading else text)
            if is_sentence and not is_heading:
                has_sentence = True
            elif not _SUBTITLE.match(text):
                has_heading |= is_heading
                # Where the page has true headings, only a heading line next to the table is a better title.
                if (is_heading and not has_sentence) or not (
                    self._outline or text[0].islower() or text[-1] in ".。"
                ):
                    titles.append(text)
        return "".join(titles[:1]), lines[::-1]

    def _read(self, nodes: list[LexborNode], with_marks: bool = False) -> Line:
        texts, shared = [], -1
        for node in nodes:
            if not node.is_element_node:
                text, style = node.text(), 0
            elif node.tag in HEADINGS and not next(node.iter(), None):  # no rule could hide a part of it
                text, style = node.text(), BOLD
            else:
                self.cascade.match(node)
                own = self.cascade.style_of(node)
                text, style, _, _, link = read_content(
                    node, self.cascade, own.sets, marks_apart=not with_marks
                )
                if node.tag not in ("caption", *HEADINGS):  # those name the table even if they are hidden
                    text = "" if own.shown or (len(nodes) == 1 and link and _is_links(node, text)) else text
            texts.append(text)
            shared &= style if text.strip() else -1
        return Line(fold("".join(texts)), max(shared, 0))

    def _leads_on(self, node: LexborNode) -> bool:
        """Whether what starts as a note is the heading or the introduction of what follows."""
        text = fold(node.text_lexbor())
        if STATES_UNITS.fullmatch(text):
            return _stands_over_table(node)
        if _NUMBERED_NOTE.match(text) and self._read([node]).style & BOLD:
            return True
        return _is_introduction(text) and next(self.neighbours.below(node), None) is None


def _stands_over_table(node: LexborNode) -> bool:
    following = node.next
    while following is not None and not following.is_element_node:
        following = following.next
    return following is not None and following.css_first("table") is not None


def _is_links(node: LexborNode, text: str) -> bool:
    """As "Back to top" and a trail of breadcrumbs are."""
    return 3 * sum(len(link.text_lexbor()) for link in node.css("a[href]")) > 2 * len(text)


def _is_introduction(text: str) -> bool:
    return bool(_INTRODUCES_TABLE.search(text)) and text.count(" ") > 4


def _is_note(node: LexborNode, marks: list[str]) -> bool:
    text = node.text_lexbor().strip()
    if len(text) > MAX_NOTE_LENGTH or node.tag in HEADINGS:
        return False
    if STATES_UNITS.fullmatch(text):
        return True
    first, _, rest = text.partition(" ")
    if _NOTE_START.match(text) or (rest[:1].isupper() and first in marks):  # as in "a Provisional."
        return True
    if not node.is_element_node:
        return False
    opening = [element for element in islice(node.traverse(), 3) if element.tag in ("sup", "small")]
    is_marked = any(text.startswith(element.text().strip() or "\0") for element in opening)
    return (is_marked and node.tag != "sup") or bool(_NOTE_CLASS.search(node.attributes.get("class") or ""))
