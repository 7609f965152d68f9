"""Word documents (DOCX)."""

from __future__ import annotations

from functools import cached_property

from tablemill.core.errors import DocumentError, Reason
from tablemill.readers.office.document import TABLE, Block, Cell, Document, Page, Row
from tablemill.readers.office.elements import (
    attributes,
    child,
    children,
    choose_alternatives,
    count,
    is_on,
    is_shaded,
    local,
    span,
)
from tablemill.readers.office.text import Paragraph, paragraph, points
from tablemill.readers.office.word_numbers import Item, list_items
from tablemill.readers.office.word_styles import (
    TWIP,
    Properties,
    Styles,
    alignment_of,
    heading_level,
    indent_of,
    look_of,
    properties,
    table_parts,
)
from tablemill.readers.office.word_text import Shown, TextReader, accept_changes
from tablemill.readers.package import Element, Package

_WEB_PAGES = (".htm", ".html", ".xhtml", ".mht", ".mhtml")
_CONTINUES = ("on", "continue")


def open_word(package: Package, path: str) -> Document:
    body = child(package.tree(path), "body")
    if body is None:
        raise DocumentError("unsupported", "an office document that is no text, presentation or workbook")
    document = Document("docx")
    choose_alternatives(body)
    document.left_out["deletion"] = accept_changes(body)
    document.left_out["object"] = sum(1 for _ in body.iter("{*}OLEObject"))
    _import_chunks(package, path, body, document)
    if next(body.iter("{*}tbl"), None) is not None:
        _WordReader(package, path, body, document).read()
    return document


def _import_chunks(package: Package, path: str, body: Element, document: Document) -> None:
    """Report generators put in whole files, which Word converts only when it opens the document."""
    for name in dict.fromkeys(attributes(chunk).get("id", "") for chunk in body.iter("{*}altChunk")):
        relation = package.relations(path).get(name)
        if relation and relation.target.lower().endswith(_WEB_PAGES):
            document.imported.append(package.read(relation.target))
        elif not document.losses:
            detail = "it holds other files that Word has yet to convert; open the document and save it"
            document.losses.append(Reason("unsupported", detail))


class _WordReader:
    def __init__(self, package: Package, path: str, body: Element, document: Document) -> None:
        self._package, self._path, self._body, self._document = package, path, body, document
        self._styles = Styles(self._part("styles"))
        self._text = TextReader(package, path, body, self._styles, document)
        self._with_tables = {each for table in body.iter("{*}tbl") for each in table.iterancestors("{*}p")}

    def read(self) -> None:
        defaults = self._styles.defaults
        html = self._document.body(self._blocks(self._body), lambda block: self._read(block, defaults))
        self._document.pages.append(Page(html))
        self._document.language = "".join(name for name, _ in self._text.languages.most_common(1))

    def _part(self, kind: str) -> Element | None:
        path = self._package.related(self._path, kind)
        return self._package.tree(path) if path in self._package else None

    @cached_property
    def _items(self) -> dict[Element, Item]:
        return list_items(self._body, self._part("numbering"), self._styles)

    def _blocks(self, parent: Element) -> list[Block]:
        """A paragraph's block has its own properties too."""
        blocks = []
        for element in parent:
            name = local(element.tag)
            if name == "p":
                first = next(iter(element), None)
                own = properties(first) if first is not None and local(first.tag) == "pPr" else {}
                kind = heading_level(own) if "outlineLvl" in own else self._styles.kind(own.get("pStyle"))
                blocks.append(Block(TABLE if element in self._with_tables else kind, (element, own)))
            elif name == "tbl":
                blocks.append(Block(TABLE, (element, None)))
        return blocks

    def _read(self, block: Block, outer: Properties) -> Paragraph:
        """`outer` has what the document's defaults and the table's style give."""
        element, own = block.element
        if own is None:
            return self._table(element)
        inherited, shown = outer | self._styles.of_paragraph(own.get("pStyle")), Shown()
        found = inherited | own
        self._text.add(shown, element, inherited)
        if found.get("numId", "0") != "0" and (item := self._items.get(element)):
            found = inherited | item.indents | own
            if item.label:
                is_bold = shown.runs[0][1].bold if shown.runs else is_on(inherited.get("b"))
                shown.runs.insert(0, (item.label + " ", look_of({}, "")._replace(bold=is_bold)))
        boxes = [self._content(box, self._styles.defaults) for box in shown.text_boxes]
        return paragraph(
            shown.runs,
            indent_of(found) if "left" in found or "first" in found else 0,
            alignment_of(found),
            "".join([f"<div>{box.html}</div>" for box in boxes if box.html]),
        )

    def _content(self, parent: Element, outer: Properties) -> Paragraph:
        return self._document.cell(self._blocks(parent), lambda block: self._read(block, outer))

    def _table(self, table: Element) -> Paragraph:
        first_footnote = len(self._document.footnotes)
        style = attributes(child(table, "tblPr", "tblStyle")).get("val")
        set_apart = table_parts(child(table, "tblPr"))
        stated = [(row, _own(row, "trPr")) for row in children(table, "tr")]
        shown = [(row, own) for row, own in stated if not is_on(own.get("hidden"))]
        self._document.left_out["row"] += len(stated) - len(shown)
        rows: list[Row] = []
        above: dict[int, Cell] = {}
        for number, (row, own) in enumerate(shown):
            parts = set_apart - {"firstRow" * (number > 0), "lastRow" * (number + 1 < len(shown))}
            cells, above = self._cells(row, min(count(own.get("gridBefore")), 63), above, style, parts)
            rows.append(Row(cells, is_on(own.get("tblHeader"))))
        widths = [
            points(attributes(each).get("w"), TWIP) for each in children(child(table, "tblGrid"), "gridCol")
        ]
        return self._document.table(rows, widths, self._styles.is_ruled(style, table), first_footnote)

    def _cells(
        self, row: Element, column: int, above: dict[int, Cell], style: str | None, parts: set[str]
    ) -> tuple[list[Cell], dict[int, Cell]]:
        """The cells that start in a row, and by column those that the next row may continue."""
        cells: list[Cell] = []
        merging: dict[int, Cell] = {}
        elements = children(row, "tc")
        of_row = tuple(part for part in ("lastRow", "firstRow") if part in parts)
        for element in elements:
            own = _own(element, "tcPr")
            width, upper = span(own.get("gridSpan")), above.get(column)
            if own.get("hMerge") in _CONTINUES and column:
                if cells and cells[-1].column + cells[-1].column_span == column:
                    cells[-1].column_span += width
            elif (
                upper and own.get("vMerge") in _CONTINUES and (upper.column_span == width or "hMerge" in own)
            ):
                upper.row_span += 1
                merging[column] = upper
            else:
                edge = "firstColumn" if element is elements[0] else "lastColumn" * (element is elements[-1])
                outer = self._styles.of_table(style, (edge, *of_row) if edge in parts else of_row)
                shade = is_shaded(own.get("fill", outer.get("fill")))
                cells.append(Cell(column, width, self._content(element, outer), shade))
                merging[column] = cells[-1]
            column += width
        return cells, merging


def _own(element: Element, name: str) -> Properties:
    """The properties of a row or a cell, which stand before its content."""
    for each in element:
        if (found := local(each.tag)) == name:
            return properties(each)
        if found in ("p", "tc"):
            break
    return {}
