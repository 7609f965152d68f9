"""What the detector knows of a table: its layout, its cells' content, and how alike neighbours are.

Only a sample of cells is looked at. Marks of an era (<font>, widths, how deep the table stands in others) are
left out on purpose: old pages are mostly layout, but their data tables are as genuine as any.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import filterfalse, islice, pairwise

from selectolax.lexbor import LexborNode

from tablemill.readers.html.elements import TableElement, is_empty_shell
from tablemill.readers.html.text import fold, has_text

HEAD_ROWS, SPREAD_ROWS, SAMPLED_COLUMNS = 3, 3, 4  # a larger sample costs more and detects no better
SAMPLED_ELEMENTS, SAMPLED_CHARACTERS = 20, 600  # of one cell
PROSE_LENGTH = 100

EMPTY, IMAGE, SYMBOL, NUMBER, MIXED, WORDS, PROSE, LINK, CONTROL, NEST = range(10)
_KINDS = ("empty", "image", "symbol", "number", "mixed", "words", "prose", "link", "control", "nest")

FEATURES = (
    *(f"{kind}_share" for kind in _KINDS),
    "rows", "columns", "full_row_share", "usual_width_share", "full_rows",
    "mean_length", "max_length", "first_column_length", "top_row_length",
    "linked_share", "pictured_share", "lines_per_cell", "sectioned_share", "distinct_share", "plain_columns",
    "column_kind_likeness", "column_length_likeness", "row_kind_likeness", "row_length_likeness",
    "heading_share", "top_row_strong", "first_column_strong", "body_strong", "top_row_words",
    "first_column_words", "first_column_colons", "first_column_bullets", "inner_colons", "value_numbers",
    "value_links", "value_words", "head_differs", "has_head", "usual_labels",
    "digit_share", "counts_lines", "counts_days",
    "has_caption", "has_border", "named_as_data", "named_as_layout",
)  # fmt: skip

_NUMBER = re.compile(r"\D{0,4}\d[\d\W]*\D{0,5}")
_DIGIT = re.compile(r"\d")
_DAY = re.compile(r"\d\d?")
_TIME = re.compile(r"\s*\d\d[:.]?\d\d\s*")
_BULLET = re.compile(r"\W{0,2}|o|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]+)[.):]")
_DATA_NAME = re.compile(
    r"data|wikitable|infobox|spec|stat|sort|compar|pric|result|strip|attrib|(?<!\S)table\b"
)
_LAYOUT_NAME = re.compile(
    r"nav|menu|layout(?<!fixed-layout)|calendar|footer|toc\b|login|pagin|pager|mbox|sidebar|highlight|gallery"
)
_USUAL_LABELS = frozenset(re.findall(r"\S+", """
    name title type date year time description value price cost amount total number no # code id status size
    weight colour color model brand country city state region location address category item product feature
    option parameter property default version quantity rank score team player result notes unit term example
    datum preis typ beschreibung nom prix nombre fecha precio tipo nome data naam название дата цена 名称 日期
"""))  # fmt: skip
_CONTROL_TAGS = frozenset(("input", "select", "textarea", "button"))
_LINE_TAGS = frozenset(("br", "p", "div", "li"))
_SECTION_TAGS = frozenset(("h1", "h2", "h3", "h4", "ul", "ol", "form", "hr", "pre", "blockquote", "iframe"))
_STRONG_TAGS = frozenset(("th", "b", "strong"))


@dataclass(slots=True)
class _Cell:
    kind: int
    text: str
    tags: list[str | None]  # its own first


def describe(table: TableElement, nesting: Container[int]) -> list[float] | None:
    """The FEATURES of a table, or None where it lacks two rows and two columns of content.

    `nesting` has the `mem_id` of the elements that hold other tables. Their text is not read.
    """
    if len(table.rows) < 2 or is_empty_shell(table):
        return None
    sampled = [table.cells(row) for row in _sample(table.rows, nesting)]
    width = max(map(len, sampled), default=0)
    if width < 2 or len(sampled) < 2:
        return None
    rows = [[_cell(node, nesting) for node in _spread(cells, nesting)] for cells in sampled]
    filled = [cells for row in rows if (cells := [cell for cell in row if cell.text])]
    full = [row for row in filled if len(row) > 1]
    if len(filled) < 2 or not full:
        return None
    kinds = [cell.kind for row in rows for cell in row]
    widths = list(map(len, sampled))
    return [
        *[kinds.count(kind) / len(kinds) for kind in range(len(_KINDS))],
        *(len(table.rows), width, len(full) / len(filled), max(map(widths.count, widths)) / len(widths)),
        len(full),
        *_content([cell for row in filled for cell in row], full),
        *_likeness(full),
        *_labels(full),
        width in (7, 8) and _counts_days(sampled, nesting),
        *_markup(table),
    ]


def _first_with_content(nodes: Iterable[LexborNode], count: int, nesting: Container[int]) -> list[LexborNode]:
    found = []
    for node in nodes:
        if node.mem_id in nesting or has_text(node):
            found.append(node)
            if len(found) == count:
                break
    return found


def _sample(rows: list[LexborNode], nesting: Container[int]) -> list[LexborNode]:
    """The first rows with content, and one from each part of the rest."""
    remaining = iter(rows)
    chosen = _first_with_content(remaining, HEAD_ROWS, nesting)
    rest = list(remaining)
    step = len(rest) // SPREAD_ROWS or 1
    for start in range(0, min(step * SPREAD_ROWS, len(rest)), step):
        chosen += _first_with_content(rest[start : start + step], 1, nesting)
    return chosen


def _spread(cells: list[LexborNode], nesting: Container[int]) -> list[LexborNode]:
    """Of a wide row, the first cells with content."""
    return cells if len(cells) <= SAMPLED_COLUMNS else _first_with_content(cells, SAMPLED_COLUMNS, nesting)


def _cell(node: LexborNode, nesting: Container[int]) -> _Cell:
    if node.mem_id in nesting:
        return _Cell(NEST, "", [])
    child = node.first_child
    whole = "" if child is None else child.text_content if child.next is None else None
    if whole is None:  # it holds more than a run of text
        whole, elements = node.text_lexbor(), list(islice(node.traverse(), SAMPLED_ELEMENTS))
        tags = [element.tag for element in elements]
    else:
        elements, tags = [node], [node.tag]
    text = fold(whole[:SAMPLED_CHARACTERS])
    if tags[0] not in ("td", "th") and "header" in (node.attributes.get("role") or ""):
        tags[0] = "th"
    if len(tags) > 1:
        if not _CONTROL_TAGS.isdisjoint(tags) and tags[0] != "th" and any(map(_is_control, elements)):
            return _Cell(CONTROL, text, tags)
        if not text and ("img" in tags or "svg" in tags):
            return _Cell(IMAGE, _picture_name(elements) if "a" not in tags else "", tags)
        if text and "a" in tags and _is_link(text, elements, tags):
            return _Cell(LINK, text, tags)
    return _Cell(_kind(text), text, tags)


def _kind(text: str) -> int:
    if len(text) > PROSE_LENGTH:
        return PROSE
    if _DIGIT.search(text):
        return NUMBER if _NUMBER.fullmatch(text) else MIXED
    return WORDS if len(text) > 1 or text.isalpha() else SYMBOL if text else EMPTY


def _is_control(element: LexborNode) -> bool:
    return element.tag in _CONTROL_TAGS and element.attributes.get("type") != "hidden"


def _picture_name(elements: list[LexborNode]) -> str:
    attributes = next(element for element in elements if element.tag in ("img", "svg")).attributes
    return (attributes.get("alt") or attributes.get("aria-label") or "").strip()


def _is_link(text: str, elements: list[LexborNode], tags: list[str | None]) -> bool:
    """Most of the text is that of links."""
    linked = 0
    for element, tag in zip(elements, tags, strict=True):
        if tag == "a" and "href" in element.attrs:
            linked += len(element.text_lexbor().strip())
    return 3 * linked > 2 * len(text)


def _content(cells: list[_Cell], full: list[list[_Cell]]) -> list[float]:
    count = len(cells)
    texts = [cell.text for cell in cells]
    linked = pictured = lines = sectioned = 0
    for cell in cells:
        if len(tags := cell.tags) > 1:
            linked += "a" in tags
            pictured += "img" in tags
            lines += sum(map(_LINE_TAGS.__contains__, tags))
            sectioned += not _SECTION_TAGS.isdisjoint(tags)
    return [
        sum(map(len, texts)) / count,
        max(map(len, texts)),
        sum([len(row[0].text) for row in full]) / len(full),
        sum([len(cell.text) for cell in full[0]]) / len(full[0]),
        *(linked / count, pictured / count, lines / count, sectioned / count),
        len(set(texts)) / count,
        len([cell for row in full for cell in row if NUMBER <= cell.kind <= PROSE]) / len(full),
    ]


def _likeness(full: list[list[_Cell]]) -> list[float]:
    """How like each cell is to the one below it, and to the one beside it, in kind and in length."""
    body = full[1:] if len(full) > 2 else full
    down = [pair for upper, lower in pairwise(body) for pair in zip(upper, lower, strict=False)]
    across = [pair for row in body for pair in pairwise(row)]
    likeness: list[float] = []
    for pairs in (down, across):
        kinds = lengths = 0.0
        for one, other in pairs:
            a, b = len(one.text), len(other.text)
            kinds += one.kind == other.kind
            lengths += a / b if a < b else b / a
        likeness += [kinds / len(pairs), lengths / len(pairs)] if pairs else [0, 0]
    return likeness


def _labels(full: list[list[_Cell]]) -> list[float]:
    """Whether the top row and the first column look like labels, and the rest like values."""
    top, first = full[0], [row[0] for row in full]
    values = [cell for row in full[1:] or full for cell in row[1:]]
    kinds = [cell.kind for cell in values]
    is_heading = [cell.tags[0] == "th" for cell in top + first]
    words = colons = bullets = inner_colons = 0
    for cell in first:
        words += cell.kind == WORDS
        colons += cell.text[-1] in ":："
        bullets += cell.kind == IMAGE or bool(_BULLET.fullmatch(cell.text))
        inner_colons += ": " in cell.text
    return [
        sum(is_heading) / len(is_heading),
        *map(_strong_share, (top, first[1:] or first, values)),
        [cell.kind for cell in top].count(WORDS) / len(top),
        *(words / len(first), colons / len(first), bullets / len(first), inner_colons / len(first)),
        kinds.count(NUMBER) / len(values),
        kinds.count(LINK) / len(values),
        kinds.count(WORDS) / len(values),
        sum([a.kind != b.kind or a.tags != b.tags for a, b in zip(top, full[-1], strict=False)]) / len(top),
        all(is_heading[: len(top)]) and full[-1][-1].tags[0] != "th",
        sum([cell.text.rstrip(".:").lower() in _USUAL_LABELS for cell in top + first[1:]]),
        (kinds.count(NUMBER) + kinds.count(MIXED)) / len(values),
        len(top) == 2 and [cell.text.rstrip(".):") for cell in first[:2]] == ["1", "2"],
    ]


def _strong_share(cells: list[_Cell]) -> float:
    return len([cell for cell in cells if not _STRONG_TAGS.isdisjoint(cell.tags)]) / len(cells)


def _counts_days(rows: list[list[LexborNode]], nesting: Container[int]) -> bool:
    """Two rows count up by one, as a calendar's weeks do."""
    weeks = 0
    for row in rows:
        texts = [cell.text() for cell in row if cell.mem_id not in nesting]
        days = [int(day[0]) for day in map(_DAY.search, filterfalse(_TIME.fullmatch, texts)) if day]
        weeks += sum(b - a == 1 for a, b in pairwise(days)) > 3
    return weeks > 1


def _markup(table: TableElement) -> list[float]:
    attributes = table.node.attributes
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()
    return [
        table.caption is not None,
        attributes.get("border", "0") != "0",
        bool(_DATA_NAME.search(names)),
        bool(_LAYOUT_NAME.search(names)) or attributes.get("role") in ("presentation", "none"),
    ]
