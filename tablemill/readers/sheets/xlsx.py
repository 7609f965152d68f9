"""Office Open XML workbooks (XLSX, XLSM), in the transitional or the strict namespace."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, partial

from tablemill.core.errors import DocumentError
from tablemill.core.grid import BOLD, CENTRED, RIGHT, SHADED, SUMMED, Grid
from tablemill.readers.package import Element, Package, real, whole
from tablemill.readers.sheets.addresses import area_of, column_of, is_total
from tablemill.readers.sheets.cells import SheetCells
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

REMEMBERED_CELLS = 2**16
_ALIGNMENTS = {"center": CENTRED, "centerContinuous": CENTRED, "right": RIGHT}
_ESCAPE = re.compile(r"_x([0-9A-Ca-cE-Fe-f][0-9A-Fa-f]{3})_")  # surrogates, which begin with D, are no text
_DIGITS = "0123456789"
_TRUE = ("1", "true")
_PLAIN = (Look(), "General")


_Value = str | tuple[str, str]  # rich text comes with its footnote marks


def open_xlsx(package: Package) -> Workbook:
    path = package.related("", "officeDocument") or "xl/workbook.xml"
    if path not in package or not (root := package.tree(path)).tag.endswith("}workbook"):
        raise DocumentError("unsupported", "an office document that is not a workbook")
    book, relations = Workbook("xlsx"), package.relations(path)
    reader = _SheetReader(package, book, root, path)
    for sheet in root.iterfind("{*}sheets/{*}sheet"):
        relation = relations.get(_relation_id(sheet))
        if sheet.get("state", "visible") != "visible":
            book.hidden["sheet"] += 1
        elif relation and relation.kind == "worksheet":
            book.sheets.append((sheet.get("name"), partial(reader.read, relation.target)))
    return book


class _SheetReader:
    """Holds what a workbook's sheets share: strings, formats and the start of the calendar."""

    def __init__(self, package: Package, book: Workbook, root: Element, path: str):
        self.package, self.book = package, book
        self.from_1904 = any(each.get("date1904") in _TRUE for each in root.iterchildren("{*}workbookPr"))
        # A program that does not calculate asks Excel to, and may store 0 for each result until then.
        self.awaits_results = any(
            each.get("fullCalcOnLoad") in _TRUE for each in root.iterchildren("{*}calcPr")
        )
        styles, strings = (package.related(path, kind) for kind in ("styles", "sharedStrings"))
        self.formats = _cell_formats(package.tree(styles)) if styles in package else {}
        self.strings = list(map(_rich_text, package.stream(strings, "{*}si"))) if strings in package else []

    def read(self, path: str) -> Grid:
        cells, links = SheetCells(self.book), {}
        rows = _Rows(cells, lru_cache(REMEMBERED_CELLS)(self._content), self.awaits_results)
        for element in self.package.stream(path, "{*}row", "{*}col", "{*}mergeCell", "{*}hyperlink"):
            tag = element.tag
            if tag.endswith("row"):
                rows.add(element)
            elif tag.endswith("col"):
                if element.get("hidden") in _TRUE or element.get("width") == "0":
                    cells.hidden_columns.append(
                        (whole(element.get("min", 1)) - 1, whole(element.get("max", 0)))
                    )
            elif area := area_of(element.get("ref", "")):
                if tag.endswith("mergeCell"):
                    cells.merges.append(area)
                else:
                    links[area[:2]] = _relation_id(element)
        rows.finish()
        targets = self.package.relations(path) if links else {}
        cells.links = {place: targets[link].target for place, link in links.items() if link in targets}
        return cells.to_grid()

    def _content(self, kind: str | None, value: _Value, format_id: str) -> Content:
        look, code = self.formats.get(format_id, _PLAIN)
        if isinstance(value, tuple):
            text, marks = value
        elif kind == "s":
            if (position := whole(value)) >= len(self.strings):
                raise DocumentError("corrupt", "a cell's text is missing from the workbook")
            text, marks = self.strings[position]
        elif kind == "b":
            return text_content("FALSE" if value in ("0", "false") else "TRUE", look)
        elif (number := self._number(kind, value)) is not None:
            return number_content(number, code, look, self.from_1904)
        else:
            text, marks = _unescaped(value), ""
        return text_content(text_shown(text, code), look, marks)

    def _number(self, kind: str | None, value: str) -> float | None:
        if kind == "d":
            return serial_of(value, self.from_1904)
        return number_of(value) if kind in (None, "n") else None


class _Rows:
    """Takes one sheet's rows into its cells."""

    def __init__(
        self, cells: SheetCells, content: Callable[[str | None, _Value, str], Content], awaits_results: bool
    ) -> None:
        self.cells, self.content, self.awaits_results = cells, content, awaits_results
        self.row = -1
        self.shared_totals: dict[str | None, bool] = {}  # a shared formula is spelt out only once
        self.zeros: list[tuple[int, int, Content]] = []  # results that may be mere placeholders
        self.computed_columns: set[int] = set()

    def add(self, element: Element) -> None:
        row = self.row = whole(element.get("r", self.row + 2)) - 1
        cells, content = self.cells, self.content
        if element.get("hidden") in _TRUE or element.get("ht") == "0":
            cells.hidden_rows.append((row, row + 1))
        value_tag, string_tag, formula_tag = _inner_tags(element.tag)
        columns, contents, column = [], [], -1
        for cell in element[:]:  # a slice costs less than an iterator
            reference = cell.get(b"r")  # and a name in bytes need not be encoded
            column = column_of(reference.rstrip(_DIGITS)) if reference else column + 1
            value = formula = None
            for child in cell[:]:
                if (tag := child.tag) == value_tag:
                    value = child.text or value
                elif tag == string_tag:
                    value = _rich_text(child)
                elif tag == formula_tag:
                    formula = child
            shown = content(cell.get(b"t"), value, cell.get(b"s", "0")) if value else None
            if formula is not None:
                shown = self._result(cell, column, formula, value, shown)
            if shown and shown.text:
                columns.append(column)
                contents.append(shown)
        cells.add_row(row, columns, contents)

    def _result(
        self, cell: Element, column: int, formula: Element, value: _Value | None, shown: Content | None
    ) -> Content | None:
        if formula.text:
            self.shared_totals[formula.get("si")] = is_total(formula.text, self.row, column)
        if shown is None:
            self.cells.book.uncomputed += cell.get("t") != "str"  # whose result may be the empty text
            return None
        if self.shared_totals.get(formula.get("si")):
            shown = shown.styled(SUMMED)
        if self.awaits_results and value == "0" and cell.get("t") in (None, "n"):
            self.cells.book.count_cells(1)
            self.zeros.append((self.row, column, shown))
            return None
        self.computed_columns.add(column)
        return shown

    def finish(self) -> None:
        """A result of 0 is believed where another formula of its column has a true result."""
        for row, column, content in self.zeros:
            if column in self.computed_columns:
                self.cells.add(row, column, content)
            else:
                self.cells.book.uncomputed += 1


@lru_cache(4)
def _inner_tags(row_tag: str) -> list[str]:
    return [row_tag.removesuffix("row") + name for name in ("v", "is", "f")]


def _rich_text(item: Element) -> tuple[str, str]:
    if len(item) == 1 and not len(only := item[0]):
        return _unescaped(only.text or ""), ""
    runs = [(item.findtext("{*}t") or "", False)]
    runs += [
        (run.findtext("{*}t") or "", run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None)
        for run in item.iterchildren("{*}r")
    ]
    return lift_marks((_unescaped(text), is_raised) for text, is_raised in runs)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _relation_id(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def _cell_formats(styles: Element) -> dict[str, tuple[Look, str]]:
    """The look and the number format for each value of a cell's `s` attribute."""
    codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()}
    codes |= {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/{*}numFmt")}
    bits = {
        name: {str(i): style_of(item) for i, item in enumerate(styles.iterfind(f"{{*}}{name}s/*"))}
        for name, style_of in (("font", _font_style), ("fill", _fill_style))
    }
    formats = {}
    for position, entry in enumerate(styles.iterfind("{*}cellXfs/*")):
        style = sum(of_id.get(entry.get(name + "Id"), 0) for name, of_id in bits.items())
        alignment: Element = next(entry.iterchildren("{*}alignment"), {})
        style |= _ALIGNMENTS.get(alignment.get("horizontal"), 0)
        indent = 0 if style & RIGHT else whole(alignment.get("indent", 0)) * INDENT_LEVEL_EMS
        formats[str(position)] = Look(style, indent), codes.get(entry.get("numFmtId"), "General")
    return formats


def _font_style(font: Element) -> int:
    return BOLD * any(flag.get("val") not in ("0", "false") for flag in font.iterchildren("{*}b"))


def _fill_style(fill: Element) -> int:
    colour = fill.find("{*}patternFill[@patternType='solid']/{*}fgColor")
    if colour is None:
        return 0
    if rgb := colour.get("rgb"):
        return shading(rgb)
    is_white = colour.get("theme") == "0" or colour.get("indexed") in ("1", "9", "64", "65")
    return 0 if is_white and not real(colour.get("tint", 0)) else SHADED
