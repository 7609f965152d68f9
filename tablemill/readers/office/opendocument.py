"""OpenDocument texts and presentations (ODT and ODP)."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tablemill.core.errors import DocumentError
from tablemill.readers.office.document import CAPTION, TABLE, TEXT, Block, Cell, Document, Page, Row
from tablemill.readers.office.elements import (
    attributes,
    child,
    children,
    count,
    first,
    is_on,
    is_shaded,
    local,
    span,
)
from tablemill.readers.office.opendocument_styles import (
    Properties,
    Styles,
    alignment_of,
    has_lines,
    indent_of,
    list_items,
    look_of,
)
from tablemill.readers.office.text import (
    FOOTNOTE_MARK,
    PICTURE,
    PLAIN,
    UNDESCRIBED,
    UNKNOWN_SIGN,
    Paragraph,
    Run,
    in_font,
    paragraph,
    plain_text,
    points,
)
from tablemill.readers.package import Element, Package

MAX_SPACES = 100  # in one run; more say nothing more

_HOLDERS = ("section", "list", "list-item", "list-header", "numbered-paragraph", "text-box", "a", "g")
_SHAPES = ("frame", "custom-shape", "rect")
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")
_UNSHOWN = ("annotation", "ruby-text", "script", "hidden-paragraph", "number", "tracked-changes")
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_FURNITURE = ("footer", "header", "date-time", "page-number")
_CAPTION_STYLE = re.compile(r"\b(?:Caption|Table)\b")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def open_opendocument(package: Package) -> Document:
    manifest = "META-INF/manifest.xml"
    if manifest in package and b"encryption-data" in package.read(manifest):
        raise DocumentError("locked", "the document is encrypted")
    content = package.tree("content.xml")
    body = first(child(content, "body"), "text", "presentation")
    if body is None:
        raise DocumentError("unsupported", "an office document that is no text, presentation or workbook")
    document = Document("odt" if local(body.tag) == "text" else "odp")
    document.left_out["deletion"] = sum(1 for _ in body.iter("{*}deletion"))
    document.left_out["object"] = sum(1 for _ in body.iter("{*}object", "{*}object-ole"))
    if document.format == "odp":
        document.page_count = len(children(body, "page"))
    if next(body.iter("{*}table"), None) is not None:
        styles = Styles(content, package.tree("styles.xml") if "styles.xml" in package else None)
        _Reader(package, body, styles, document).read()
    return document


class _Reader:
    def __init__(self, package: Package, body: Element, styles: Styles, document: Document) -> None:
        self._package, self._body, self._styles, self._document = package, body, styles, document
        self._with_tables = {each for table in body.iter("{*}table") for each in table.iterancestors()}
        self._languages: Counter[tuple[str, str]] = Counter()  # characters in each

    def read(self) -> None:
        document, defaults = self._document, self._styles.of("paragraph", "")
        pages = enumerate(children(self._body, "page"), 1) if document.format == "odp" else [(0, self._body)]
        for number, page in pages:
            if page not in self._with_tables:
                continue
            if (
                self._styles.of("drawing-page", attributes(page).get("style-name")).get("visibility")
                == "hidden"
            ):
                document.left_out["slide"] += 1
                continue
            blocks = sorted(self._blocks(page), key=lambda block: number > 0 and block.kind != 1)
            document.pages.append(
                Page(document.body(blocks, lambda each: self._read(each, defaults)), number)
            )
        for parts, _ in self._languages.most_common(1):
            document.language = "-".join(part for part in parts if part not in ("", "none", "zxx"))

    @cached_property
    def _items(self) -> dict[Element, tuple[str, Properties]]:
        return list_items(self._body, self._styles)

    @cached_property
    def _check_boxes(self) -> dict[str | None, str]:
        boxes = map(attributes, self._body.iter("{*}checkbox"))
        return {box.get("id"): "☒" if box.get("current-state") == "checked" else "☐" for box in boxes}

    def _blocks(self, parent: Element) -> Iterator[Block]:
        is_drawn = local(parent.tag) in (
            "page",
            "g",
        )  # shapes are stored in the order in which they were drawn
        for element in (
            sorted(parent, key=lambda each: points(attributes(each).get("y"))) if is_drawn else parent
        ):
            name, stated = local(element.tag), attributes(element)
            if name == "table":
                yield Block(TABLE, element)
            elif name in ("p", "h"):
                yield Block(self._kind(element, stated), element)
            elif stated.get("display") == "none" or is_on(stated.get("is-hidden")):
                self._document.left_out["text"] += 1
            elif stated.get("class") == "title":
                yield from (Block(1, block.element) for block in self._blocks(element))
            elif name in _HOLDERS or (name in _SHAPES and stated.get("class") not in _FURNITURE):
                yield from self._blocks(element)

    def _kind(self, element: Element, stated: Properties) -> int:
        if element in self._with_tables:
            return TABLE
        if local(element.tag) == "h":
            return count(stated.get("outline-level"), 1)
        names = self._styles.of("paragraph", stated.get("style-name")).get("names", "")
        return CAPTION if _CAPTION_STYLE.search(names) else TEXT

    def _read(self, block: Block, outer: Properties) -> Paragraph:
        element = block.element
        if local(element.tag) == "table":
            return self._table(element)
        own = self._styles.of("paragraph", attributes(element).get("style-name"))
        found, runs, shapes = outer | own, list[Run](), list[Element]()
        if not any(
            is_on(attributes(each).get("is-hidden")) for each in children(element, "hidden-paragraph")
        ):
            self._add(runs, shapes, element, found, "")
        if local(element.getparent().tag) == "list-item" and (item := self._items.get(element)):
            found = outer | item[1] | own
            if item[0] and (
                runs or self._document.format == "odt"
            ):  # a slide shows no label on an empty item
                runs.insert(0, (item[0] + " ", PLAIN._replace(bold=bool(runs) and runs[0][1].bold)))
        boxes = "".join([f"<div>{html}</div>" for each in shapes if (html := self._content(each, {}).html)])
        return paragraph(runs, indent_of(found), alignment_of(found), boxes)

    def _content(self, parent: Element, outer: Properties) -> Paragraph:
        return self._document.cell(list(self._blocks(parent)), lambda block: self._read(block, outer))

    def _add(
        self, runs: list[Run], shapes: list[Element], parent: Element, found: Properties, link: str
    ) -> None:
        self._add_text(runs, parent.text, found, link)
        for element in parent:
            name, stated = local(element.tag), attributes(element)
            if found.get("display") == "none" and name != "span":
                pass
            elif name in _SHAPES and next(element.iter("{*}p", "{*}table"), None) is not None:
                shapes.append(element)
            elif (run := self._special(name, element, stated)) is not None:
                runs += [run] if run[0] else []
            elif name not in _UNSHOWN and not is_on(stated.get("is-hidden")):
                inner = found | self._styles.of("text", stated.get("style-name"))
                self._add(runs, shapes, element, inner, stated.get("href", link))
            self._add_text(runs, element.tail, found, link)

    def _add_text(self, runs: list[Run], text: str | None, found: Properties, link: str) -> None:
        if text and found.get("display") == "none":
            self._document.left_out["text"] += 1
        elif text := _WHITE_SPACE.sub(" ", text or "").lstrip("" if runs else " "):
            self._languages[found.get("language", ""), found.get("country", "")] += len(text)
            runs.append((in_font(text, found.get("font-name", "")), look_of(found, link)))

    def _special(self, name: str, element: Element, stated: Properties) -> Run | None:
        """What an element shows in place of its own text."""
        if name == "s" or name in _CHARACTERS:
            return _CHARACTERS.get(name) or " " * min(count(stated.get("c"), 1), MAX_SPACES), PLAIN
        if name == "note":
            mark, runs = getattr(child(element, "note-citation"), "text", None) or "", list[Run]()
            for each in (
                block.element for body in children(element, "note-body") for block in self._blocks(body)
            ):
                self._add(
                    runs, [], each, self._styles.of("paragraph", attributes(each).get("style-name")), ""
                )
                runs.append((" ", PLAIN))
            self._document.footnotes.append(f"{mark} {plain_text(runs)}".strip())
            return mark, FOOTNOTE_MARK
        if name == "control":
            return self._check_boxes.get(stated.get("control"), ""), PLAIN
        if name == "fieldmark":
            return _form_field(element, stated.get("type", "")), PLAIN
        if name == "frame" and (equation := self._equation(element)):
            return equation, PLAIN
        if name in _SHAPES:
            return "".join(each.text or "" for each in children(element, "desc")) or UNDESCRIBED, PICTURE
        return None

    def _equation(self, frame: Element) -> str:
        """As it was typed, such as `{1} over {2}`."""
        path = attributes(child(frame, "object")).get("href", "").removeprefix("./") + "/content.xml"
        root = self._package.tree(path) if path in self._package else None
        if root is None or local(root.tag) != "math":
            return ""
        self._document.left_out["object"] -= 1
        return getattr(child(root, "semantics", "annotation"), "text", None) or UNKNOWN_SIGN

    def _table(self, table: Element) -> Paragraph:
        stated, first_footnote = attributes(table), len(self._document.footnotes)
        template = self._styles.template(stated.get("template-name"))
        template = {
            part: style for part, style in template.items() if is_on(stated.get(f"use-{part}-styles"))
        }
        elements, rows = list(self._rows(table, False)), list[Row]()
        for number, (element, is_header) in enumerate(elements):
            part = "first-row" if not number else "last-row" * (number + 1 == len(elements))
            cells = list(self._cells(element, template.get(part), template.get("first-column")))
            is_header |= not number and is_on(stated.get("use-first-row-styles"))
            repeats = span(attributes(element).get("number-rows-repeated"))
            self._document.count_slots((repeats - 1) * sum(len(cell.content.html) + 1 for cell in cells))
            rows += [Row([replace(cell) for cell in cells], is_header) for _ in range(repeats - 1)]
            rows.append(Row(cells, is_header))
        corner = attributes(next(table.iter("{*}table-cell"), None)).get("style-name")
        is_ruled = self._document.format == "odp" or has_lines(self._styles.of("table-cell", corner))
        return self._document.table(rows, list(self._widths(table)), is_ruled, first_footnote)

    def _rows(self, parent: Element, is_header: bool) -> Iterator[tuple[Element, bool]]:
        for element in children(parent, "table-row", *_ROW_GROUPS):
            if (name := local(element.tag)) != "table-row":
                yield from self._rows(element, is_header or name == "table-header-rows")
            else:
                yield element, is_header

    def _cells(self, row: Element, of_row: str | None, of_first: str | None) -> Iterator[Cell]:
        """The styles are those that the template gives to this row, and to its first cell."""
        column, usual = 0, attributes(row).get("default-cell-style-name")
        for element in children(row, "table-cell", "covered-table-cell"):
            stated = attributes(element)
            repeats = span(stated.get("number-columns-repeated"))
            if local(element.tag) == "table-cell":
                templated = self._styles.of("table-cell", of_row or (None if column else of_first))
                found = templated | self._styles.of("table-cell", stated.get("style-name", usual))
                content = self._content(element, self._styles.of("paragraph", "") | found)
                shade = is_shaded(found.get("background-color") or found.get("fill-color"))
                width = span(stated.get("number-columns-spanned"))
                height = count(stated.get("number-rows-spanned")) or 1
                self._document.count_slots((repeats - 1) * (len(content.html) + 1))
                yield from (Cell(column + n, width, content, shade, height) for n in range(repeats))
            column += repeats

    def _widths(self, table: Element) -> Iterator[float]:
        for stated in map(attributes, children(table, "table-column")):
            width = points(self._styles.of("table-column", stated.get("style-name")).get("column-width"))
            yield from [width] * span(stated.get("number-columns-repeated"))


def _form_field(element: Element, kind: str) -> str:
    """A check box or a drop-down list that came from Word."""
    settings = [
        (each.get("name"), each.get("value", "")) for each in map(attributes, children(element, "param"))
    ]
    if kind.endswith("FORMCHECKBOX"):
        return "☒" if is_on(dict(settings).get("Checkbox_Checked")) else "☐"
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    return "".join(entries[count(dict(settings).get("Dropdown_Selected")) :][:1])
