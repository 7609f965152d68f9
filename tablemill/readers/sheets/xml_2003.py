"""The XML spreadsheets of Excel 2003, which many web sites still offer as `.xls`."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from functools import partial

from tablemill.core.grid import BOLD, CENTRED, RIGHT, SUMMED
from tablemill.core.table import column_letters
from tablemill.readers.package import Element, stream, whole
from tablemill.readers.sheets.addresses import Area, is_total
from tablemill.readers.sheets.cells import MAX_COLUMNS, SheetCells
from tablemill.readers.sheets.contents import (
    INDENT_LEVEL_EMS,
    Content,
    Look,
    lift_marks,
    shading,
    text_content,
)
from tablemill.readers.sheets.date_formats import serial_of
from tablemill.readers.sheets.number_formats import BUILT_IN_FORMATS, number_content, number_of, text_shown
from tablemill.readers.sheets.workbook import Workbook

SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
EXCEL = "{urn:schemas-microsoft-com:office:excel}"

_ALIGNMENTS = {"Center": CENTRED, "CenterAcrossSelection": CENTRED, "Right": RIGHT}
_NAMED_FORMATS = {
    **{"General Number": "General", "Fixed": "0.00", "Standard": "#,##0.00", "Percent": "0.00%"},
    **{"Currency": "#,##0.00", "Euro Currency": "€#,##0.00", "Scientific": "0.00E+00"},
    **{"Short Date": BUILT_IN_FORMATS[14], "General Date": BUILT_IN_FORMATS[22]},
    **{"Medium Date": "dd-mmm-yy", "Long Date": "dddd, mmmm d, yyyy"},
    **{"Short Time": "h:mm", "Medium Time": "h:mm AM/PM", "Long Time": "h:mm:ss AM/PM"},
    **{pair: '"{0}";"{0}";"{1}"'.format(*pair.split("/")) for pair in ("Yes/No", "True/False", "On/Off")},
}
_REFERENCE = re.compile(r"R(?:\[(-?\d{1,7})]|(\d{1,7}))?C(?:\[(-?\d{1,5})]|(\d{1,5}))?(?![A-Z])")

Format = tuple[Look, str]


def open_xml_2003(data: bytes) -> Workbook:
    book = Workbook("xml")
    styles: dict[str | None, dict[str, str]] = {}
    formats: dict[str | None, Format] = {None: (Look(), "General")}
    sheet = _Sheet(book, formats)
    tags = [SS + name for name in ("Style", "Column", "Row", "Worksheet")] + [EXCEL + "Visible"]
    # The scripts that make these files often print a blank line first, which XML forbids.
    for element in stream(io.BytesIO(data.lstrip()), "the file", *tags):
        if element.tag == SS + "Row":
            sheet.add_row(element)
        elif element.tag == SS + "Column":
            sheet.add_column(element)
        elif element.tag == SS + "Style":
            own = {name: value for part in element for name, value in _attributes(part).items()}
            if (fill := element.find(SS + "Interior")) is not None:  # a font has a Color too
                own["Fill"] = _attributes(fill).get("Color", "")
            about = _attributes(element)
            styles[about.get("ID")] = styles.get(about.get("Parent", "Default"), {}) | own
            formats[about.get("ID")] = _format(styles[about.get("ID")])
        elif element.tag == EXCEL + "Visible":
            sheet.is_hidden = "Hidden" in (element.text or "")
        else:
            if sheet.is_hidden:
                book.hidden["sheet"] += 1
            else:
                book.sheets.append((_attributes(element).get("Name"), sheet.cells.to_grid))
                book.uncomputed += sheet.uncomputed
            sheet = _Sheet(book, formats)
    return book


def _attributes(element: Element) -> dict[str, str]:
    """By their bare names, as some writers leave out the prefix."""
    return {name.removeprefix(SS): value for name, value in element.items()}


def _format(style: dict[str, str]) -> Format:
    bits = _ALIGNMENTS.get(style.get("Horizontal", ""), 0) | BOLD * (style.get("Bold") == "1")
    bits |= shading(style.get("Fill", ""))
    indent = 0 if bits & RIGHT else whole(style.get("Indent", 0)) * INDENT_LEVEL_EMS
    code = style.get("Format", "General")
    return Look(bits, indent), _NAMED_FORMATS.get(code, code)


class _Sheet:
    def __init__(self, book: Workbook, formats: dict[str | None, Format]) -> None:
        self.cells, self.formats = SheetCells(book), formats
        self.column_styles: dict[int, str] = {}
        self.next_row = self.next_column = self.uncomputed = 0
        self.is_hidden = False

    def add_column(self, element: Element) -> None:
        about = _attributes(element)
        first, self.next_column = _extent(about, self.next_column, "Span")
        if about.get("Hidden") == "1":
            self.cells.hidden_columns.append((first, self.next_column))
        if "StyleID" in about:
            columns = range(first, min(self.next_column, MAX_COLUMNS))
            self.column_styles |= dict.fromkeys(columns, about["StyleID"])

    def add_row(self, element: Element) -> None:
        line = _attributes(element)
        row, self.next_row = _extent(line, self.next_row, "Span")
        if line.get("Hidden") == "1":
            self.cells.hidden_rows.append((row, self.next_row))
        end, before = 0, len(self.cells.contents)
        for cell in element.iterchildren(SS + "Cell"):
            about = _attributes(cell)
            column, end = _extent(about, end, "MergeAcross")
            data = next(cell.iterchildren(SS + "Data"), None)
            if data is None or not (data.text or len(data)):
                self.uncomputed += "Formula" in about and (data is None or _kind(data) != "String")
                continue
            style = about.get("StyleID") or line.get("StyleID") or self.column_styles.get(column, "Default")
            content = _content(data, *self.formats.get(style, self.formats[None]))
            formula = _REFERENCE.sub(partial(_address, row, column), about.get("Formula", ""))
            self.cells.add(row, column, content.styled(SUMMED) if is_total(formula, row, column) else content)
            if "MergeAcross" in about or "MergeDown" in about:
                self.cells.merges.append(Area(row, column, row + 1 + whole(about.get("MergeDown", 0)), end))
            if not about.get("HRef", "#").startswith("#"):
                self.cells.links[row, column] = about["HRef"]
        self.cells.book.count_cells(len(self.cells.contents) - before)


def _extent(about: dict[str, str], following: int, span: str) -> tuple[int, int]:
    """The start and the exclusive end of a row, column or cell, which may leave out its position."""
    first = whole(about["Index"]) - 1 if "Index" in about else following
    return first, first + 1 + (whole(about[span]) if span in about else 0)


def _address(row: int, column: int, match: re.Match[str]) -> str:
    """R[-2]C, seen from B7, is B5."""
    row = int(match[2]) if match[2] else row + 1 + int(match[1] or 0)
    column = int(match[4]) if match[4] else column + 1 + int(match[3] or 0)
    return f"{column_letters(max(column, 0))}{row}"


def _kind(data: Element) -> str | None:
    return _attributes(data).get("Type")


def _content(data: Element, look: Look, code: str) -> Content:
    kind, text = _kind(data), data.text or ""
    if kind == "Boolean":
        return text_content("FALSE" if text.strip() == "0" else "TRUE", look)
    if kind == "DateTime":
        if (serial := serial_of(text.strip(), False)) is None:
            return text_content(text.partition("T00:00:00")[0], look)
        dated = BUILT_IN_FORMATS[22 if serial % 1 else 14] if code == "General" else code
        return number_content(serial, dated, look)
    if kind == "Number" and (number := number_of(text)) is not None:
        return number_content(number, code, look)
    text, marks = lift_marks(_runs(data, False)) if len(data) else (text, "")
    return text_content(text_shown(text, code), look, marks)


def _runs(element: Element, is_raised: bool) -> Iterator[tuple[str, bool]]:
    yield element.text or "", is_raised
    for child in element.iterchildren("*"):
        yield from _runs(child, is_raised or child.tag.endswith("Sup"))
        yield child.tail or "", is_raised
