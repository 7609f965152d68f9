"""OpenDocument spreadsheets (ODS). They store the text that is shown beside each value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from tablemill.core.errors import DocumentError
from tablemill.core.grid import BOLD, CENTRED, POWER_SHIFT, RIGHT, SUMMED
from tablemill.readers.package import Element, Package, real, whole
from tablemill.readers.sheets.addresses import Area, is_total
from tablemill.readers.sheets.cells import MAX_COLUMNS, SheetCells
from tablemill.readers.sheets.contents import Content, Look, lift_marks, shading, text_content
from tablemill.readers.sheets.number_formats import number_content, value_of_words
from tablemill.readers.sheets.workbook import Workbook

OFFICE, STYLE, TABLE, TEXT, NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text", "datastyle")
)
XLINK = "{http://www.w3.org/1999/xlink}"
MAX_SPACES = 256

_ALIGNMENTS = {"center": CENTRED, "end": RIGHT, "right": RIGHT}
_EMS_PER_UNIT = {"cm": 2.83, "mm": 0.283, "in": 7.2, "pt": 0.1}  # at the usual font size of 10 points
_LENGTH = re.compile(r"(\d{0,4}\.?\d{1,9})(cm|mm|in|pt)")
_FORMULA_MARKUP = re.compile(r"^\w+:|(?<=[\[:])\.|[\[\]]")  # of:=SUM([.B2:.B4]) is =SUM(B2:B4)
_POWERS = {"1000": 3, "1000000": 6, "1000000000": 9}
_STYLE_TAGS = (STYLE + "style", NUMBER + "number-style", NUMBER + "currency-style")
_NOT_DIGITS = re.compile(r"\D")


def open_ods(package: Package) -> Workbook:
    manifest = "META-INF/manifest.xml"
    if manifest in package and package.tree(manifest).find(".//{*}encryption-data") is not None:
        raise DocumentError("locked", "the workbook is encrypted")
    book, styles = Workbook("ods"), _Styles()
    for style in package.tree("styles.xml").iter(_STYLE_TAGS) if "styles.xml" in package else ():
        styles.define(style)
    sheet = _Sheet(book, styles)
    tags = (*_STYLE_TAGS, TABLE + "table-column", TABLE + "table-row", TABLE + "table")
    for element in package.stream("content.xml", *tags):
        if element.tag == TABLE + "table-row":
            sheet.add_row(element)
        elif element.tag == TABLE + "table-column":
            sheet.add_column(element)
        elif element.tag in _STYLE_TAGS:
            styles.define(element)
        elif (parent := element.getparent()) is not None and parent.tag == OFFICE + "spreadsheet":
            if styles.properties(element.get(TABLE + "style-name")).get("display") == "false":
                book.hidden["sheet"] += 1
            else:
                book.sheets.append((element.get(TABLE + "name"), sheet.cells.to_grid))
                book.uncomputed += sheet.uncomputed
            sheet = _Sheet(book, styles)
    return book


class _Styles:
    def __init__(self) -> None:
        self._properties: dict[str | None, dict[str, str]] = {}
        self._looks: dict[str | None, Look] = {}

    def define(self, style: Element) -> None:
        own = {name.rpartition("}")[2]: value for group in style for name, value in group.items()}
        own |= self.properties(style.get(STYLE + "data-style-name"))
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
    style |= shading(properties.get("background-color", ""))
    margin = None if style & RIGHT else _LENGTH.match(properties.get("margin-left", ""))
    return Look(style, float(margin[1]) * _EMS_PER_UNIT[margin[2]] if margin else 0)


class _Sheet:
    def __init__(self, book: Workbook, styles: _Styles) -> None:
        self.book, self.styles, self.cells = book, styles, SheetCells(book)
        self.column_styles: list[str | None] = []
        self.row = self.uncomputed = 0

    def add_column(self, element: Element) -> None:
        first = len(self.column_styles)
        count = min(whole(element.get(TABLE + "number-columns-repeated", 1)), MAX_COLUMNS - first)
        if _is_hidden(element):
            self.cells.hidden_columns.append((first, first + count))
        self.column_styles += [element.get(TABLE + "default-cell-style-name")] * count

    def add_row(self, element: Element) -> None:
        row_count = whole(element.get(TABLE + "number-rows-repeated", 1))
        if _is_hidden(element):
            self.cells.hidden_rows.append((self.row, self.row + row_count))
        filled: list[tuple[int, Content]] = []
        column = 0
        for cell in element:
            count = whole(cell.get(TABLE + "number-columns-repeated", 1))
            if cell.tag == TABLE + "table-cell" and (len(cell) or cell.get(OFFICE + "value-type")):
                content = self._content(cell, column)
                if is_total(_FORMULA_MARKUP.sub("", cell.get(TABLE + "formula", "")), self.row, column):
                    content = content.styled(SUMMED)
                if content.text and row_count:
                    self.book.count_cells(count * row_count)
                    filled += [(column + offset, content) for offset in range(count)]
                    self._note_span_and_link(cell, column)
            elif cell.get(TABLE + "formula"):
                self.uncomputed += 1
            column += count
        for row in range(self.row, self.row + row_count) if filled else ():
            for column, content in filled:
                self.cells.add(row, column, content)
        self.row += row_count

    def _note_span_and_link(self, cell: Element, column: int) -> None:
        height, width = (whole(cell.get(f"{TABLE}number-{axis}-spanned", 1)) for axis in ("rows", "columns"))
        if height * width > 1:
            self.cells.merges.append(Area(self.row, column, self.row + height, column + width))
        for link in cell.iter(TEXT + "a"):
            self.cells.links.setdefault((self.row, column), link.get(XLINK + "href"))

    def _content(self, cell: Element, column: int) -> Content:
        default = self.column_styles[column] if column < len(self.column_styles) else None
        style = cell.get(TABLE + "style-name", default)
        look = self.styles.look(style)
        paragraphs = list(cell.iterchildren(TEXT + "p"))
        text, marks = lift_marks(run for p in paragraphs for run in (*self._runs(p, False), (" ", False)))
        number, day = cell.get(OFFICE + "value"), cell.get(OFFICE + "date-value")
        if number and not paragraphs:
            return number_content(real(number), "General", look)
        content = text_content(text or day or cell.get(OFFICE + "string-value", ""), look, marks)
        if day:
            with suppress(ValueError):  # a year before 1 or after 9999
                return content._replace(stored=date.fromisoformat(day[:10]))
        elif number and (kind := cell.get(OFFICE + "value-type")) != "string":
            power = _POWERS.get(self.styles.properties(style).get("display-factor", ""), 0)
            stored = _as_shown(real(number) / 10**power, kind, content.text)
            return content._replace(stored=stored, indent=look.indent).styled(power << POWER_SHIFT)
        return content

    def _runs(self, element: Element, is_raised: bool) -> Iterator[tuple[str, bool]]:
        yield element.text or "", is_raised
        for child in element:
            if child.tag in (TEXT + "s", TEXT + "tab", TEXT + "line-break"):
                yield " " * min(whole(child.get(TEXT + "c", 1)), MAX_SPACES), False
            else:
                yield from self._runs(
                    child, is_raised or self.styles.is_raised(child.get(TEXT + "style-name"))
                )
            yield child.tail or "", is_raised


def _is_hidden(line: Element) -> bool:
    return line.get(TABLE + "visibility") in ("collapse", "filter")


def _as_shown(number: float, kind: str, text: str) -> float | None:
    """The stored number on the scale of its text, or None where the text shows a code or another scale."""
    if not (digits := _NOT_DIGITS.sub("", text)):
        return value_of_words(number, text)
    if "%" in text:
        # Beside a plain number the sign may be a mere literal, so only the text tells the scale.
        return None if kind == "float" else float(f"{number * 100:.15g}")
    is_padded = text.startswith("0") and text[1:2].isdigit()
    is_scaled_down = "E" not in text and len(digits) < len(f"{abs(number) // 1:.0f}")
    return None if is_padded or is_scaled_down else number
