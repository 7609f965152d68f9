"""OpenDocument spreadsheets (ODS). They store the text that is shown beside each value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date

from tablemill.core.errors import DocumentError
from tablemill.core.grid import BOLD, CENTRED, RIGHT, SHADED
from tablemill.readers.sheets.cells import Area, SheetCells
from tablemill.readers.sheets.contents import Content, Look, is_shade, lift_marks, text_content
from tablemill.readers.sheets.number_formats import number_content
from tablemill.readers.sheets.package import Element, Package
from tablemill.readers.sheets.workbook import Workbook

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
XLINK = "{http://www.w3.org/1999/xlink}"
MAX_COLUMNS = 2**14
MAX_SPACES = 256

_ALIGNMENTS = {"center": CENTRED, "end": RIGHT, "right": RIGHT}
_EMS_PER_UNIT = {"cm": 2.83, "mm": 0.283, "in": 7.2, "pt": 0.1}  # at the usual font size of 10 points
_LENGTH = re.compile(r"([\d.]+)(cm|mm|in|pt)")
_NOT_DIGITS = re.compile(r"\D")


def open_ods(package: Package) -> Workbook:
    manifest = "META-INF/manifest.xml"
    if manifest in package and package.tree(manifest).find(".//{*}encryption-data") is not None:
        raise DocumentError("locked", "the workbook is encrypted")
    book, styles = Workbook("ods"), _Styles()
    for style in package.tree("styles.xml").iter(STYLE + "style") if "styles.xml" in package else ():
        styles.define(style)
    sheet = _Sheet(book, styles)
    tags = (STYLE + "style", TABLE + "table-column", TABLE + "table-row", TABLE + "table")
    for element in package.stream("content.xml", *tags):
        if element.tag == TABLE + "table-row":
            sheet.add_row(element)
        elif element.tag == TABLE + "table-column":
            sheet.add_column(element)
        elif element.tag == STYLE + "style":
            styles.define(element)
        elif element.getparent().tag == OFFICE + "spreadsheet":
            if styles.properties(element.get(TABLE + "style-name")).get("display") == "false":
                book.hidden_count += 1
            else:
                book.sheets.append((element.get(TABLE + "name"), sheet.cells.to_grid))
            sheet = _Sheet(book, styles)
    return book


class _Styles:
    def __init__(self) -> None:
        self._properties: dict[str | None, dict[str, str]] = {}
        self._looks: dict[str | None, Look] = {}

    def define(self, style: Element) -> None:
        own = {name.rpartition("}")[2]: value for group in style for name, value in group.items()}
        inherited = self.properties(style.get(STYLE + "parent-style-name"))
        self._properties[style.get(STYLE + "name")] = inherited | own

    def properties(self, name: str | None) -> dict[str, str]:
        return self._properties.get(name, {})

    def is_raised(self, name: str | None) -> bool:
        position = self.properties(name).get("text-position", "0")
        return not position.startswith(("0", "-", "sub"))

    def look(self, name: str | None) -> Look:
        if name not in self._looks:
            self._looks[name] = _look(self.properties(name))
        return self._looks[name]


def _look(properties: dict[str, str]) -> Look:
    style = _ALIGNMENTS.get(properties.get("text-align", ""), 0)
    style |= BOLD * (properties.get("font-weight") in ("bold", "600", "700", "800", "900"))
    if (colour := properties.get("background-color", "")).startswith("#"):
        style |= SHADED * is_shade(*int(colour[1:7], 16).to_bytes(3))
    margin = None if style & RIGHT else _LENGTH.match(properties.get("margin-left", ""))
    return Look(style, float(margin[1]) * _EMS_PER_UNIT[margin[2]] if margin else 0)


class _Sheet:
    def __init__(self, book: Workbook, styles: _Styles) -> None:
        self.book, self.styles, self.cells = book, styles, SheetCells()
        self.column_styles: list[str | None] = []
        self.row = 0

    def add_column(self, element: Element) -> None:
        count = min(
            int(element.get(TABLE + "number-columns-repeated", 1)), MAX_COLUMNS - len(self.column_styles)
        )
        self.column_styles += [element.get(TABLE + "default-cell-style-name")] * count

    def add_row(self, element: Element) -> None:
        row_count = int(element.get(TABLE + "number-rows-repeated", 1))
        filled: list[tuple[int, Content]] = []
        column = 0
        for cell in element:
            count = int(cell.get(TABLE + "number-columns-repeated", 1))
            if cell.tag == TABLE + "table-cell" and (len(cell) or cell.get(OFFICE + "value-type")):
                content = self._content(cell, column)
                if content.text:
                    self.book.count_cells(count * row_count)
                    filled += [(column + offset, content) for offset in range(count)]
                    self._note_span_and_link(cell, column)
            column += count
        for row in range(self.row, self.row + row_count) if filled else ():
            for column, content in filled:
                self.cells.add(row, column, content)
        self.row += row_count

    def _note_span_and_link(self, cell: Element, column: int) -> None:
        height, width = (int(cell.get(f"{TABLE}number-{axis}-spanned", 1)) for axis in ("rows", "columns"))
        if height * width > 1:
            self.cells.merges.append(Area(self.row, column, self.row + height, column + width))
        for link in cell.iter(TEXT + "a"):
            self.cells.links.setdefault((self.row, column), link.get(XLINK + "href"))

    def _content(self, cell: Element, column: int) -> Content:
        default = self.column_styles[column] if column < len(self.column_styles) else None
        look = self.styles.look(cell.get(TABLE + "style-name", default))
        paragraphs = list(cell.iterchildren(TEXT + "p"))
        text, marks = lift_marks(run for p in paragraphs for run in (*self._runs(p, False), (" ", False)))
        number, day = cell.get(OFFICE + "value"), cell.get(OFFICE + "date-value")
        if number and not paragraphs:
            return number_content(float(number), "General", look)
        content = text_content(text or day or cell.get(OFFICE + "string-value", ""), look, marks)
        if day:
            return content._replace(stored=date.fromisoformat(day[:10]) if day[4:5] == "-" else None)
        if number and (kind := cell.get(OFFICE + "value-type")) != "string":
            return content._replace(stored=_as_shown(float(number), kind, content.text), indent=look.indent)
        return content

    def _runs(self, element: Element, is_raised: bool) -> Iterator[tuple[str, bool]]:
        yield element.text or "", is_raised
        for child in element:
            if child.tag in (TEXT + "s", TEXT + "tab", TEXT + "line-break"):
                yield " " * min(int(child.get(TEXT + "c", 1)), MAX_SPACES), False
            else:
                yield from self._runs(
                    child, is_raised or self.styles.is_raised(child.get(TEXT + "style-name"))
                )
            yield child.tail or "", is_raised


def _as_shown(number: float, kind: str, text: str) -> float | None:
    """The stored number on the scale of its text, or None where the text shows a code or another scale."""
    if "%" in text:
        # Beside a plain number the sign may be a mere literal, so only the text tells the scale.
        return None if kind == "float" else float(f"{number * 100:.15g}")
    digits = _NOT_DIGITS.sub("", text)
    is_padded = text.startswith("0") and text[1:2].isdigit()
    is_scaled_down = "E" not in text and 0 < len(digits) < len(f"{abs(number) // 1:.0f}")
    return None if is_padded or is_scaled_down else number
